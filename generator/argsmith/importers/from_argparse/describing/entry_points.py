"""The reading of an entry point as a part of the description."""

import ast
from dataclasses import replace

from argsmith.diagnostics import BadInput, refusal
from argsmith.importers.description.code import codes_in
from argsmith.importers.description.commands import Command, EntryPoint, Export, Stage
from argsmith.importers.from_argparse.describing.commands import describe_command
from argsmith.importers.from_argparse.entry_reading import Reading
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.parser_records import record_parser
from argsmith.importers.from_argparse.steps.carrying import declare_function
from argsmith.importers.from_argparse.steps.lookaheads import call_of_lookahead
from argsmith.importers.from_argparse.steps.naming import code_of
from argsmith.importers.from_argparse.steps.translation import Translation
from argsmith.model.commands import ExportKind
from argsmith.scripts import Entry, syntax

_EXPORT_KINDS: dict[str, ExportKind] = {
    "parse": "parse",
    "build": "build",
    "extend": "build",
    "subcommand": "build",
    "class": "class",
}
# These words are in the name of nearly every entry point.
_NOISE = ("", "get", "parse", "build", "make", "create", "add", "args", "arguments", "parser")


def describe_entry_point(reading: Reading) -> EntryPoint:
    """Return an entry point. Raises `BadInput` if no parser was found."""
    if reading.parser is None:
        raise _no_parser(reading)
    translation, last_parse = reading.translation, reading.state.last_parse
    main = Stage(
        _looking_ahead(translation, describe_command(translation, reading.parser)),
        tuple(translation.statements),
        ignores_unknown=last_parse is not None and last_parse.ignores_unknown,
    )
    first = None
    if translation.first:
        record = record_parser(translation.first.parser, reading.origin)
        statements = tuple(translation.first.statements)
        first = Stage(describe_command(translation, record), statements, ignores_unknown=True)
    return EntryPoint(
        origin=reading.origin,
        name=_short_name(reading.entry),
        main=main,
        first=first,
        parameters=tuple(reading.parameters),
        export=_export(reading),
    )


def describe_lookaheads(reading: Reading) -> list[EntryPoint]:
    """Return a further entry point for each parse that only looks ahead."""
    entry_points = []
    for lookahead in reading.translation.lookaheads:
        command = describe_command(reading.translation, lookahead.parser)
        entry_point = EntryPoint(
            origin=lookahead.parse.origin,
            name="early",
            main=Stage(command, ignores_unknown=lookahead.parse.ignores_unknown),
            parameters=tuple(reading.parameters),
            export=Export(lookahead.name, "parse"),
            looks_ahead=True,
        )
        entry_points.append(entry_point)
    return entry_points


def _looking_ahead(translation: Translation, command: Command) -> Command:
    """Return a command that makes each early parse even if nothing needs its result.

    Such a parse still ends the program for `--help`, and for a mistake.
    """
    read: set[str] = set()
    for code in codes_in(command):
        read |= code.names_read()
    unused = [each.name for each in translation.lookaheads if each.name not in read]
    free = [argument for argument in command.arguments if argument.when is None]
    if not unused or not free:
        return command
    calls = [call_of_lookahead(translation, name) for name in unused]
    when = code_of(translation, ast.BoolOp(ast.And(), calls) if len(calls) > 1 else calls[0])
    last = free[-1]
    arguments = [replace(each, when=when) if each is last else each for each in command.arguments]
    return replace(command, arguments=tuple(arguments))


def declare_printing_helpers(reading: Reading) -> tuple[str, ...]:
    """Carry the functions that print a namespace, as callers import them with the parser.

    Return their names in the description.
    """
    frame = reading.module.frame
    names = []
    for function in list(frame.names.values()):
        is_own = isinstance(function, sym.Function) and function.frame is frame
        if not is_own or not syntax.is_printing_helper(function.node):
            continue
        fixed = dict.fromkeys(syntax.parameters(function.node), sym.Namespace(None))
        try:
            names.append(declare_function(reading.translation, function, fixed))
        except CannotTranslate as error:
            reading.notes.leave(frame.origin(function.node), error.reason)
    return tuple(names)


def _no_parser(reading: Reading) -> BadInput:
    message = f"reading `{reading.entry.name}` in {reading.origin.path} finds no parser"
    if reading.notes.left:
        origin = min(reading.notes.left)
        message += f"; line {origin.line}: {reading.notes.left[origin][0].text}"
    return refusal(message, help="try --run, or set --root")


def _export(reading: Reading) -> Export | None:
    """Return how the module offers the entry point, or None if a standard name does."""
    entry = reading.entry
    if entry.export is None:
        return None
    # The standard `parse_args` takes its parameters by keyword alone.
    is_standard = entry.export == "parse_args" and entry.kind == "parse" and not reading.parameters
    if is_standard and reading.translation.is_main:
        return None
    return Export(entry.export, _EXPORT_KINDS[entry.kind])


def _short_name(entry: Entry) -> str:
    """Return `cnn` for `get_cnn_args`."""
    words = (entry.export or entry.name.rpartition(".")[2]).split("_")
    return "_".join(word for word in words if word not in _NOISE) or "other"
