"""The outcome of a search, and how it is printed."""

import difflib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from argsmith.diagnostics import printable
from argsmith.model.source import Location
from argsmith.verify.comparing import Mismatch
from argsmith.verify.trial import Difference, Tally

_MOST_SHOWN = 20


@dataclass(frozen=True)
class Gap:
    """A step that no line exercised."""

    location: Location
    text: str


@dataclass(frozen=True)
class Report:
    program: str
    entries: Sequence[str]
    tally: Tally
    difference: Difference | None = None
    steps: int = 0
    gaps: Sequence[Gap] = ()
    notes: Sequence[str] = ()

    def as_text(self) -> str:
        body = self._different(self.difference) if self.difference else self._same()
        notes = [f"note: {note}" for note in (*self._notes(), *self.notes)]
        return "".join(f"{printable(line)}\n" for line in (*body, *notes))

    def _same(self) -> Iterator[str]:
        lines, accepted = self.tally.lines, self.tally.accepted
        yield (
            f"No difference on {_count(lines, 'command line')} for {', '.join(self.entries)}: "
            f"{accepted:,} accepted, {lines - accepted:,} refused or answered alike."
        )
        if self.gaps:
            yield f"Never reached: {len(self.gaps)} of {_count(self.steps, 'step')}."
            yield from (f"  {gap.location}: {gap.text}" for gap in self.gaps)
        elif self.steps:
            yield f"Every step was reached ({self.steps})."

    def _different(self, found: Difference) -> Iterator[str]:
        case = found.case
        tried = _count(self.tally.lines, "command line")
        yield f"Difference in {found.entry}, after {tried}:"
        yield ""
        yield f"  {case.command_line(self.program)}"
        given = [f"{name}={value!r}" for name, value in case.kwargs.items()]
        given += [f"the namespace {dict(case.namespace)}"] if case.namespace is not None else []
        given += ["a caller's parser"] * (case.parser is not None)
        given += [f"the file {n}" + (f" holding {t}" if t else "") for n, t in case.files.items()]
        given += ["stand-ins that count as true"] * case.stand_ins_true
        yield from (f"    with {text}" for text in given)
        if case.then:
            yield f"    then {case.then}(args)"
        for mismatch in found.mismatches[:_MOST_SHOWN]:
            yield ""
            yield from _shown(mismatch)
        if len(found.mismatches) > _MOST_SHOWN:
            yield f"  and {len(found.mismatches) - _MOST_SHOWN} more"

    def _notes(self) -> Iterator[str]:
        tally = self.tally
        if tally.missing:
            names = sorted(n for n in tally.missing if n.rpartition(".")[0] not in tally.missing)
            yield f"stand-ins took the place of missing imports: {', '.join(names)}"
        if tally.skipped:
            (file, line), error = next(iter(tally.skipped.items()))
            yield (
                f"{_count(len(tally.skipped), 'top-level statement')} failed on stand-ins and "
                f"did not run; the first is {os.path.relpath(file)}:{line} ({error[:100]})"
            )
        for dest, text in tally.mended.items():
            yield (
                f"the script's `choices` for `{dest}` is the string {text!r}, of which argparse "
                "takes parts; it was compared as that one choice"
            )
        if tally.unsteady:
            names = sorted(tally.unsteady)
            yield f"compared by type alone, as the script itself varies them: {', '.join(names)}"
        if tally.early_usage:
            yield "some errors come from the script's first parser, with that one's usage block"
        if tally.broken_help:
            yield f"for --help, the script {tally.broken_help}; the module prints its help"


def _shown(mismatch: Mismatch) -> Iterator[str]:
    yield f"  {mismatch.aspect}"
    ours, theirs = mismatch.script, mismatch.module
    if mismatch.aspect == "usage" and ours and theirs:
        ours, theirs = (
            ours.replace(" [", "\n[").split("\n"),
            theirs.replace(" [", "\n[").split("\n"),
        )
    if isinstance(ours, list) and isinstance(theirs, list):
        changes = difflib.SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
        lines = []
        for kind, start, end, other_start, other_end in changes:
            if kind != "equal":
                place = f"(nothing after {ours[start - 1]!r})" if start else "(nothing)"
                lines += [f"    script: {text}" for text in ours[start:end] or [place]]
                lines += [
                    f"    module: {text}" for text in theirs[other_start:other_end] or [place]
                ]
        yield from lines[:_MOST_SHOWN]
        yield from ["    ..."] * (len(lines) > _MOST_SHOWN)
    else:
        yield from (f"    script: {_or_none(ours)}", f"    module: {_or_none(theirs)}")


def _or_none(value: object) -> object:
    return "(none)" if value in (None, "") else value


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
