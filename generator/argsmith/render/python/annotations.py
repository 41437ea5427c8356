"""The `Args` class: what a type checker knows about the namespace."""

import ast
import re
from collections.abc import Iterable

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Parameter
from argsmith.model.readers import ValueReader
from argsmith.model.steps import Unset, attribute_name
from argsmith.model.values import Json, ValueSchema, type_of
from argsmith.pysource import is_identifier
from argsmith.render.python.context import Context
from argsmith.render.python.formatting import settle
from argsmith.render.python.shapes import converter_result

_NAMES = {
    "null": "None",
    "boolean": "bool",
    "integer": "int",
    "number": "float",
    "string": "str",
    "object": "dict[str, Any]",
}


def attributes(context: Context, command: Command) -> list[str]:
    """A `name: type` line for each attribute that Python can spell."""
    found: dict[str, list[str]] = {}
    stated: dict[str, list[str]] = {}
    for *_, level in command.walk():
        if level.subparsers and level.subparsers.dest:
            found[level.subparsers.dest] = ["str"] + ["None"] * (not level.subparsers.required)
        for argument in level.arguments:
            if argument.annotation:
                stated.setdefault(argument.dest, []).append(context.annotation(argument.annotation))
            if argument.stores or argument.read_only:
                first = level.default_owners[argument.dest] is argument
                found.setdefault(argument.dest, []).extend(_of_argument(context, argument, first))
    removals = [step for step in command.steps if isinstance(step, Unset) and not step.when]
    removed = {attribute_name(target.tree) for step in removals for target in step.targets}
    types = {
        n: union(stated.get(n, t))
        for n, t in found.items()
        if is_identifier(n) and n not in removed
    }
    # An attribute called `list` would hide the built-in from the annotations after it.
    hidden = types.keys() & {"bool", "dict", "float", "int", "list", "str", "tuple"}
    if hidden:
        pattern = re.compile(rf"(?<![\w.])({'|'.join(hidden)})\b")
        types = {name: pattern.sub(r"builtins.\1", text) for name, text in types.items()}
    if any("builtins." in text for text in types.values()):
        context.type_imports.add("import builtins")
    lines = {f"{name}: {text}": name in stated for name, text in types.items()}
    return [line if written else settle([line], 2)[0] for line, written in lines.items()]


def declaration(parameter: Parameter) -> str:
    """A build-time parameter with its type."""
    nullable = parameter.default is not None and parameter.default.value is None
    return f"{parameter.name}: {union(of_value(parameter.schema) + ['None'] * nullable)}"


def union(types: Iterable[str]) -> str:
    names = dict.fromkeys(types)
    if "Any" in names or not names:
        return "Any"
    if "float" in names:
        names.pop("int", None)
    return " | ".join(sorted(names, key=lambda name: name == "None"))


def of_value(value: ValueSchema) -> list[str]:
    items = f"list[{union(of_value(value.item()))}]" if "array" in (value.types or ()) else ""
    items = "list[Any]" if value.prefix_length else items
    return [_NAMES.get(name, items) for name in value.types or ()] or ["Any"]


def _of_data(data: Json, beside: list[str]) -> list[str]:
    if isinstance(data, list):
        return [] if any(name.startswith("list[") for name in beside) else ["list[Any]"]
    return [_NAMES[type_of(data)]]


def _of_word(context: Context, word: ValueReader) -> list[str]:
    if word.parts:
        types = [f"list[{union(t for part in word.parts for t in _of_word(context, part))}]"]
    elif word.converter and (result := converter_result(context.module, word)):
        returns = next(
            (f.returns for f in context.module.functions if f.name == word.converter.code), None
        )
        types = [context.annotation(returns) if returns else result]
        context.type_imports |= {"import pathlib"} if result == "pathlib.Path" else set()
    elif word.checks_text:
        types = ["Any"]
    else:
        types = (
            of_value(word.schema)
            if word.json or word.converter
            else [_NAMES[t] for t in word.types]
        )
    return types + [
        name for result in word.named_words.values() for name in _of_data(result, types)
    ]


def _of_argument(context: Context, argument: Argument, sets_default: bool) -> list[str]:
    word = argument.value_reader
    if word:
        types = _of_word(context, word)
        for _ in range(argument.list_depth):
            types = [f"list[{union(types)}]"]
        if argument.nargs == "?" and not argument.positional and argument.action == "store":
            const = argument.const.value if argument.const else None
            types += [] if isinstance(const, str) else _of_data(const, types)
    else:
        plain = {"switch": ["bool"], "count": ["int"]}
        types = plain.get(argument.action) or of_value(argument.schema)
    types += ["None"] * ("null" in (argument.schema.types or ()))
    if argument.default_expr:
        parts = ast.walk(argument.default_expr.tree)
        may_be_none = any(isinstance(part, ast.Constant) and part.value is None for part in parts)
        return types + ["None"] * may_be_none
    default = argument.default.value if argument.default else None
    always_a_list = argument.positional and (
        argument.nargs == "..." or (argument.nargs == "*" and not context.modern)
    )
    if default is None:
        absent = argument.required or always_a_list or (argument.read_only and not argument.default)
        return types + ["None"] * (sets_default and not absent)
    return types if isinstance(default, str) else types + _of_data(default, types)
