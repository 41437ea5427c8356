"""The two sides as programs that stop with their values, by dotted name."""

import ast
from dataclasses import replace

from argsmith.execution.observer.protocol import Subject
from argsmith.model.commands import Module
from argsmith.scripts import PARAMETERS, STOP, TypedScript, syntax
from argsmith.scripts.library_calls import HF_PARSER

_HELPER = "_argsmith_typed"
_IMPORT_HELPER = f"import _argsmith_execution.observer.typed as {_HELPER}"
_PARSER = "_argsmith_parser"
# The library is loaded before any stand-in exists, so that it takes none for a real package.
_FIRST_IMPORTS = {
    "transformers": f"from transformers import {HF_PARSER} as _, TrainingArguments as _"
}


def script_tree(typed: TypedScript) -> ast.Module:
    """Return the script up to where it hands its options to the library, and then that call."""
    body = typed.preparation()
    start = sum(getattr(each, "module", None) == "__future__" for each in body)
    start += bool(start) and ast.get_docstring(typed.script.tree) is not None
    first = ast.parse(_FIRST_IMPORTS.get(typed.library, f"import {typed.library} as _")).body
    ending = ast.parse("\n".join([_IMPORT_HELPER, *_calling(typed)]))
    ast.increment_lineno(
        ending, typed.script.tree.body[-1].end_lineno or 0
    )  # past the script's own
    return ast.Module([*body[:start], *first, *body[start:], *ending.body], [])


def _calling(typed: TypedScript) -> list[str]:
    call = typed.call
    roots = [str(typed.path.resolve()), *map(str, typed.script.search_path)]
    library = f"{_HELPER}.Library({call.package!r}, {roots!r}, **{PARAMETERS})"
    keywords = [f"{name}={ast.unparse(node)}" for name, node in call.keywords.items()]
    given = ", ".join([ast.unparse(call.target), *keywords])
    if call.package == "tyro":
        return [f"{STOP}({library}.tyro({call.function!r}, {given}))"]
    if call.package != "transformers":
        return [f"{STOP}({library}.draccus({given}))"]
    usual = f"__import__('transformers').{HF_PARSER}"
    lines = [
        f"{_PARSER} = {ast.unparse(call.parser_class) if call.parser_class else usual}({given})"
    ]
    for method in filter(syntax.is_declaration, call.methods):
        on_parser = ast.Attribute(ast.Name(_PARSER), syntax.last_name(method.func))
        lines.append(ast.unparse(ast.Call(on_parser, method.args, method.keywords)))
    return [*lines, f"{STOP}({library}.transformers({_PARSER}, {call.keeps_unknown}))"]


def with_flat_result(generated: Subject, module: Module, typed: TypedScript) -> Subject:
    """Return the schema's module as a program. The names of variants and commands are dropped."""
    dropped = []
    for *_, command in module.command.walk():
        selectors = {each.section.selector for each in command.arguments if each.section}
        dropped += [each.dest for each in command.arguments if each.name in selectors]
        if command.subparsers and command.subparsers.dest:
            dropped.append(command.subparsers.dest)
    ending = f"{STOP}({_HELPER}.flattened(parse_args(), {typed.library!r}, {dropped!r}))"
    return replace(generated, source=f"{generated.source}\n{_IMPORT_HELPER}\n{ending}")
