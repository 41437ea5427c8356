"""Describe a script, one entry point after the other."""

from dataclasses import dataclass, replace

from argsmith.diagnostics import refusal
from argsmith.importers.description.commands import Command, Description, EntryPoint
from argsmith.importers.description.notes import Notes, Origin, Reason
from argsmith.importers.from_argparse.describing.entry_points import (
    declare_printing_helpers,
    describe_entry_point,
    describe_lookaheads,
)
from argsmith.importers.from_argparse.entry_reading import Reading, read
from argsmith.importers.from_argparse.evaluator.evaluation import Hindsight
from argsmith.importers.from_argparse.evaluator.failures import ParametersPinned, ValueShared
from argsmith.importers.from_argparse.running.runner import Runner
from argsmith.importers.from_argparse.steps.library import Library
from argsmith.scripts import Entry, Script


def describe(script: Script, runner: Runner | None = None) -> Description:
    """Return the description of a script. Only with a runner is any of its code executed."""
    try:
        return _describe(script, runner)
    except RecursionError:
        raise refusal(f"{script.path} and its imports are nested too deeply") from None


@dataclass(frozen=True)
class _Outcome:
    """One reading of an entry point, and its description."""

    reading: Reading
    entry_point: EntryPoint
    lookaheads: list[EntryPoint]

    def improves_on(self, other: "_Outcome") -> bool:
        """Return whether it is whole, has more arguments, or has as many and leaves less behind."""
        gained = len(self.entry_point.main.command.arguments)
        gained -= len(other.entry_point.main.command.arguments)
        left = len(self.reading.notes.left)
        return left == 0 or gained > 0 or (gained == 0 and left < len(other.reading.notes.left))


def _describe(script: Script, runner: Runner | None) -> Description:
    library = Library(entry.export for entry in script.entries if entry.export)
    notes = Notes()
    entry_points = []
    lookaheads = []
    helpers: tuple[str, ...] = ()
    for entry in script.entries:
        outcome = _best_outcome(script, entry, library, runner)
        library = outcome.reading.translation.library
        if outcome.reading.translation.is_main and entry.kind != "program":
            helpers = declare_printing_helpers(outcome.reading)
        entry_points.append(outcome.entry_point)
        lookaheads += outcome.lookaheads
        notes.absorb(outcome.reading.notes)
    _note_uncalled_functions(script, entry_points, notes)
    _uncount_described_arguments(entry_points, notes)
    described = (*entry_points, *lookaheads)
    return Description(str(script.path), described, library.declarations, helpers, notes)


def _best_outcome(
    script: Script, entry: Entry, library: Library, runner: Runner | None
) -> _Outcome:
    """Take each parse as a real one. If arguments follow some, try those as looking ahead."""
    best = latest = _read_and_describe(script, entry, library, runner, Hindsight())
    lookaheads: frozenset[Origin] = frozenset()
    while not latest.reading.state.extended_after <= lookaheads:
        lookaheads |= latest.reading.state.extended_after
        hindsight = Hindsight(lookaheads=lookaheads)
        latest = _read_and_describe(script, entry, library, runner, hindsight)
        if latest.improves_on(best):
            best = latest
    return best


def _read_and_describe(
    script: Script, entry: Entry, library: Library, runner: Runner | None, hindsight: Hindsight
) -> _Outcome:
    """Start again each time that a parameter turns out to need holding, or a value keeping."""
    while True:
        trial = library.copy()
        try:
            reading = read(script, entry, trial, hindsight)
            if runner:
                runner.complete(reading)
            return _Outcome(reading, describe_entry_point(reading), describe_lookaheads(reading))
        except ParametersPinned as more:
            hindsight = replace(hindsight, pinned=hindsight.pinned | more.names)
        except ValueShared as value:
            hindsight = replace(hindsight, shared=hindsight.shared | {value.origin})


def _uncount_described_arguments(entry_points: list[EntryPoint], notes: Notes) -> None:
    """Stop counting an argument as missing if another way led to it, such as a run."""
    described = set()
    commands = [entry_point.main.command for entry_point in entry_points]
    while commands:
        command = commands.pop()
        described |= {_resolved(argument.origin) for argument in command.arguments}
        if command.subcommands:
            commands += [choice.command for choice in command.subcommands.choices]
    notes.missing = {origin for origin in notes.missing if _resolved(origin) not in described}


def _resolved(origin: Origin) -> Origin:
    return replace(origin, path=origin.path.resolve())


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
