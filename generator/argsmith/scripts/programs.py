"""A script as a program that runs one entry point, and stops where its post-processing ends."""

import ast
import copy

from argsmith.scripts import syntax
from argsmith.scripts.entries import Cut, Entry, Script

# Two globals that whoever runs the program supplies.
STOP = "_argsmith_stop"  # called with the namespace, or with a parser that is yet to parse
PARAMETERS = "_argsmith_parameters"  # a dict of keyword arguments for the entry point

_START = """
import argparse as _argparse, inspect as _inspect, sys as _sys
def _made(kind):
    initialiser = kind.__init__ if _inspect.isfunction(kind.__init__) else lambda self: None
    parameters = list(_inspect.signature(initialiser).parameters.values())[1:]
    named = [each for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    return kind(*[None for each in named if each.default is each.empty])
_parser = _argparse.ArgumentParser() if {extends} else None
_subparsers = _parser.add_subparsers() if {adds_subcommands} else None
_object = {owner}
_result = {call}
_position = {position}
if _position is not None and isinstance(_result, tuple):
    _result = _result[_position]
if _subparsers and len(set(_subparsers.choices.values())) == 1:
    _result = next(iter(_subparsers.choices.values()))
    _result.prog = _parser.prog
elif _subparsers:
    _result = _parser
if {parses} and isinstance(_result, _argparse.ArgumentParser):
    raise TypeError("it returns a parser in place of the namespace")
_parts = [*(_result if isinstance(_result, tuple) else [_result]), _parser]
for _part in [*_parts, *getattr(_object, "__dict__", {{}}).values()]:
    if isinstance(_part, _argparse.Namespace) and (_part is _result or {parses}):
        {stop}(_part)
    if isinstance(_part, _argparse.ArgumentParser) and not {parses}:
        {stop}(_part)
{stop}(_argparse.Namespace(**_result) if isinstance(_result, dict) else _result)
"""
_EMPTY_PARENT = "_argparse.ArgumentParser(add_help=False)"


def program(script: Script, entry: Entry) -> ast.Module:
    """Return the tree to compile and execute, with the script's own line numbers.

    `__name__` must be `__main__` if the entry has no definition, and `script.module` otherwise.
    """
    tree = shortened(script, entry)
    if entry.variable:
        body = [statement for statement in tree.body if not syntax.is_main_guard(statement)]
        return ast.Module([*body, *ast.parse(f"{STOP}({entry.variable})").body], [])
    if entry.definition is None:
        return tree
    unused = _unused_settings(tree.body, entry)
    body = [statement for statement in tree.body if statement not in unused]
    start = ast.Module(_start(entry, entry.definition), [])
    ast.increment_lineno(start, script.tree.body[-1].end_lineno or 0)  # past the script's own
    return ast.Module([*body, *start.body], [])


def shortened(script: Script, entry: Entry) -> ast.Module:
    """Return the script without the program's work. Only the nodes that change are copies."""
    body = script.tree.body
    if entry.definition is not None:
        body = _without_parsing_on_import(body)
    if entry.cut:
        body = _replaced(body, entry.cut.statement, _ending(entry.cut))
    return ast.Module(body, [])


def _start(entry: Entry, definition: ast.FunctionDef | ast.ClassDef) -> list[ast.stmt]:
    """Return the statements that call an entry point, and stop with what it gives."""
    kind, _, method = entry.name.partition(".")
    decorators = set(map(syntax.last_name, definition.decorator_list))
    owner, callee = "None", entry.name
    if method and not decorators & {"staticmethod", "classmethod"}:
        is_bare = method == "__init__" or entry.skips_init
        owner = f"{kind}.__new__({kind})" if is_bare else f"_made({kind})"
        callee = f"_object.{method}"
    source = _START.format(
        extends=entry.requires(entry.parser_parameter),
        adds_subcommands=entry.requires(entry.subparsers_parameter),
        owner=owner,
        call=f"{callee}({', '.join(_arguments(entry))})",
        position=entry.position,
        parses=entry.kind == "parse",
        stop=STOP,
    )
    return ast.parse(source).body


def _arguments(entry: Entry) -> list[str]:
    """Return the source of what an entry point is called with."""
    arguments = []
    if entry.requires(entry.subparsers_parameter):
        arguments.append(f"{entry.subparsers_parameter}=_subparsers")
    elif entry.requires(entry.parser_parameter):
        arguments.append(f"{entry.parser_parameter}=_parser")
    for name, is_list in entry.parent_parameters.items():
        arguments.append(f"{name}={'[]' if is_list else _EMPTY_PARENT}")
    if entry.requires(entry.words_parameter):
        arguments.append(f"{entry.words_parameter}=_sys.argv[1:]")
    return [*arguments, f"**{PARAMETERS}"]


def _without_parsing_on_import(body: list[ast.stmt]) -> list[ast.stmt]:
    """Return top-level code with only definitions and imports from its parse call on."""
    kept = syntax.Definition | ast.Import | ast.ImportFrom
    for index, statement in enumerate(body):
        parses = any(map(syntax.is_parse_call, syntax.calls([statement])))
        if parses and not syntax.is_main_guard(statement):
            return [*body[:index], *(each for each in body[index:] if isinstance(each, kept))]
    return body


def _ending(cut: Cut) -> list[ast.stmt]:
    """Return the statements that parse, post-process and stop."""
    statements: list[ast.stmt] = []
    result: ast.expr = cut.call
    if cut.namespace:
        statements = [cut.statement, *cut.moved]
        result = ast.Name(cut.namespace, ast.Load())
    elif cut.keeps_unknown:
        result = ast.Subscript(cut.call, ast.Constant(0), ast.Load())
    stop = ast.Expr(ast.Call(ast.Name(STOP, ast.Load()), [result], []))
    return [*statements, ast.fix_missing_locations(ast.copy_location(stop, cut.statement))]


def _unused_settings(body: list[ast.stmt], entry: Entry) -> set[ast.stmt]:
    """Return the top-level reads of the environment that only the program's own work needs."""
    settings = set(filter(_is_setting, body))
    needed = {entry.name.partition(".")[0]}
    for statement in body:
        if isinstance(statement, ast.FunctionDef):
            needed |= syntax.names_read_by([statement.args, *statement.decorator_list])
            if syntax.is_printing_helper(statement):
                needed.add(statement.name)
        elif statement not in settings and not syntax.is_main_guard(statement):
            needed |= syntax.names_read(statement)
    unreached = settings | {each for each in body if isinstance(each, ast.FunctionDef)}
    while reached := {each for each in unreached if syntax.names_bound([each]) & needed}:
        needed |= syntax.names_read_by(reached)
        unreached -= reached
    return settings & unreached


def _is_setting(statement: ast.stmt) -> bool:
    """Return whether a statement only sets names from the environment."""
    if not isinstance(statement, ast.Assign):
        return False
    only_names = all(isinstance(target, ast.Name) for target in statement.targets)
    mentioned = map(syntax.last_name, ast.walk(statement))
    return only_names and not {"environ", "getenv"}.isdisjoint(mentioned)


def _replaced(block: list[ast.stmt], last: ast.stmt, ending: list[ast.stmt]) -> list[ast.stmt]:
    """Return the block with `ending` in place of `last` and all after it, at whatever depth."""
    if last in block:
        return [*block[: block.index(last)], *ending]
    result = list(block)
    for index, statement in enumerate(block):
        if syntax.covers(statement, last.lineno):
            result[index] = changed = copy.copy(statement)
            for field in ("body", "orelse", "finalbody"):
                if hasattr(statement, field):
                    setattr(changed, field, _replaced(getattr(statement, field), last, ending))
    return result
