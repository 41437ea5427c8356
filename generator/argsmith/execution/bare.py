"""A schema's parser without any of the schema's own code, loaded into this process."""

import __future__

import ast
import functools
from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from types import CodeType
from typing import Any

from argsmith.analysis.samples import is_opaque, literal_items
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.source import Location
from argsmith.model.steps import Expr
from argsmith.render import python

_MOST_PARTS = 1000  # a few times as many as the run time has helpers


@dataclass(frozen=True)
class StandIns:
    """What a bare module has in place of the schema's expressions."""

    choices: Container[object]  # for those that are computed
    converter: Callable[[str], Callable[[object], object]]  # gets the code of an `x-converter`
    default: Callable[[str], object]  # gets the code of an `x-default`
    holds: Callable[[str], bool]  # gets the code of an `x-when`


def load_bare(command: Command, *others: Command, stand_ins: StandIns) -> dict[str, Any]:
    """Return the globals of the module of some commands that `bare_command` has made."""
    module = Module("bare", "bare.json", command, others, functions=(), enums=(), imports=())
    names = {f"bare_{name}": value for name, value in vars(stand_ins).items()}
    names["__name__"] = "bare"
    for part in python.draft_in_parts(module):
        exec(compiled(part), names)  # noqa: S102
    return names


@functools.lru_cache(maxsize=_MOST_PARTS)
def compiled(part: str) -> CodeType:
    """Return the code of a part of a module. Most parts are helpers that every module has."""
    code: CodeType = compile(part, "<bare>", "exec", __future__.annotations.compiler_flag)
    return code


def bare_command(command: Command) -> Command:
    """Return the command with no steps, and stand-ins for its expressions. Subcommands stay."""
    return replace(
        command,
        options=replace(command.options, prog="program"),
        arguments=tuple(map(_bare_argument, command.arguments)),
        groups=tuple(replace(group, when=_condition(group.when)) for group in command.groups),
        description_expr=None,
        steps=(),
        parameters=(),
        exports=(),
    )


def _bare_argument(argument: Argument) -> Argument:
    reader, default, place = argument.reader, argument.default_expr, argument.location
    if isinstance(reader, r.WordsReader) and is_opaque(argument):
        reader = replace(reader, value_reader=_bare_reader(reader.value_reader))
        if reader.choices_expr and literal_items(reader.choices_expr) is None:
            reader = replace(reader, choices_expr=expression("bare_choices", place))
    return replace(
        argument,
        reader=reader,
        when=_condition(argument.when),
        default_expr=default and expression(f"bare_default({default.code!r})", place),
        description_expr=None,
        annotation=None,
        hidden=False,
    )


def _bare_reader(reader: r.ValueReader) -> r.ValueReader:
    """Return the reader with a stand-in for each converter, at any depth."""
    match reader:
        case r.ConverterReader(converter=converter):
            stand_in = expression(f"bare_converter({converter.code!r})", converter.location)
            return replace(reader, converter=stand_in)
        case r.ListReader() | r.ItemsReader():
            return replace(reader, parts=tuple(map(_bare_reader, reader.parts)))
        case r.MapReader():
            return replace(reader, item=_bare_reader(reader.item))
        case r.RecordReader():
            variants = [replace(each, fields=_bare_fields(each.fields)) for each in reader.variants]
            return replace(reader, fields=_bare_fields(reader.fields), variants=tuple(variants))
    return reader


def _bare_fields(fields: tuple[r.Field, ...]) -> tuple[r.Field, ...]:
    return tuple(replace(each, reader=_bare_reader(each.reader)) for each in fields)


def _condition(condition: Expr | None) -> Expr | None:
    if condition is None:
        return None
    return expression(f"bare_holds({condition.code!r})", condition.location)


def expression(code: str, location: Location) -> Expr:
    """Return code of ours as an expression of the model."""
    tree = ast.parse(code, mode="eval").body
    names = tuple(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
    return Expr(code, code, tree, names, (), location)
