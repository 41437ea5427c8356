"""Describe a script, one entry point after the other."""

from argsmith.diagnostics import refusal
from argsmith.importers.description.commands import Command, Description, EntryPoint
from argsmith.importers.description.notes import Notes, Origin, Reason
from argsmith.importers.from_argparse.describing.entry_points import (
    declare_printing_helpers,
    describe_entry_point,
)
from argsmith.importers.from_argparse.entry_reading import Reading, read
from argsmith.importers.from_argparse.evaluator.failures import ParametersPinned
from argsmith.importers.from_argparse.running.runner import Runner
from argsmith.importers.from_argparse.steps.library import Library
from argsmith.scripts import Entry, Script


def describe(script: Script, runner: Runner | None = None) -> Description:
    """Return the description of a script. Only with a runner is any of its code executed."""
    try:
        return _describe(script, runner)
    except RecursionError:
        raise refusal(f"{script.path} and its imports are nested too deeply") from None


def _describe(script: Script, runner: Runner | None) -> Description:
    library = Library(entry.export for entry in script.entries if entry.export)
    notes = Notes()
    entry_points = []
    helpers: tuple[str, ...] = ()
    for entry in script.entries:
        reading, entry_point = _read_and_describe(script, entry, library, runner)
        if reading.translation.is_main and entry.kind != "program":
            helpers = declare_printing_helpers(reading)
        entry_points.append(entry_point)
        notes.absorb(reading.notes)
    _note_uncalled_functions(script, entry_points, notes)
    return Description(str(script.path), tuple(entry_points), library.declarations, helpers, notes)


def _read_and_describe(
    script: Script, entry: Entry, library: Library, runner: Runner | None
) -> tuple[Reading, EntryPoint]:
    """Start with every parameter open, and again each time that one turns out to need holding."""
    pinned: set[str] = set()
    while True:
        try:
            reading = read(script, entry, library, pinned)
            if runner:
                runner.complete(reading)
            return reading, describe_entry_point(reading)
        except ParametersPinned as more:
            pinned |= more.names


def _note_uncalled_functions(script: Script, entry_points: list[EntryPoint], notes: Notes) -> None:
    """Report each function that adds to a parser, but from which no entry point has anything."""
    lines: set[int] = set()
    for entry_point in entry_points:
        lines |= _declaring_lines(entry_point.main.command)
    for entry in script.passed_over:
        node = entry.definition
        if node and lines.isdisjoint(range(node.lineno, (node.end_lineno or 0) + 1)):
            text = f"no entry point calls `{entry.name}`; import it as SCRIPT:{entry.name}"
            notes.leave(Origin(script.path, node.lineno), Reason(text))


def _declaring_lines(command: Command) -> set[int]:
    lines = {argument.origin.line for argument in command.arguments}
    if command.subcommands:
        lines.update(choice.command.origin.line for choice in command.subcommands.choices)
    return lines
