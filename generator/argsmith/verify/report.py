"""The outcome of a search, and how it is printed."""

import difflib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from argsmith.diagnostics import printable
from argsmith.verify.cases import Case
from argsmith.verify.comparing import Mismatch
from argsmith.verify.coverage import Gap
from argsmith.verify.side_by_side import Difference, Strictness, Tally
from argsmith.verify.untested import Untested

_MOST_SHOWN = 20


@dataclass(frozen=True)
class Report:
    """The difference that was found, or else how much was tried."""

    program: str
    entries: Sequence[str]
    tally: Tally
    strictness: Strictness
    difference: Difference | None = None
    untested: Untested = field(default_factory=Untested)
    notes: Sequence[str] = ()

    @property
    def gaps(self) -> list[Gap]:
        """Return what was not tested."""
        return self.untested.gaps

    @property
    def lacks_evidence(self) -> bool:
        """Return whether most arguments were never on a line that was accepted."""
        return 2 * len(self.untested.of_arguments) > self.untested.arguments

    def as_text(self) -> str:
        """Return the report for a terminal."""
        body = self._different(self.difference) if self.difference else self._same()
        notes = [f"note: {note}" for note in (*_tally_notes(self.tally), *self.notes)]
        return "".join(f"{printable(line)}\n" for line in (*body, *notes))

    def _same(self) -> Iterator[str]:
        untested, gaps = self.untested, self.gaps
        if gaps:
            yield f"Not tested ({len(gaps)}):"
            yield from map(gap_line, gaps)
        if self.lacks_evidence:
            never = f"{len(untested.of_arguments)} of {_count(untested.arguments, 'argument')}"
            yield f"No evidence: {never} never appeared on a line that was accepted."
            yield "Give a line that works with --cases FILE."
            return
        lines, accepted = self.tally.lines, self.tally.accepted
        is_of_values = self.strictness == "values"
        yield (
            f"No difference {'in values ' * is_of_values}on {_count(lines, 'command line')} "
            f"for {', '.join(self.entries)}: {accepted:,} accepted, {lines - accepted:,} "
            f"{'refused by the script' if is_of_values else 'refused or answered alike'}."
        )
        if not gaps:
            code = ", and every statement and branch after parsing" if untested.goals else ""
            yield f"Every argument was tested ({untested.arguments}){code}."

    def _different(self, found: Difference) -> Iterator[str]:
        case = found.case
        yield f"Difference in {found.entry}, after {_count(self.tally.lines, 'command line')}:"
        yield ""
        yield f"  {case.command_line(self.program)}"
        yield from (f"    with {text}" for text in circumstances(case))
        if case.then:
            yield f"    then {case.then}(args)"
        for mismatch in found.mismatches[:_MOST_SHOWN]:
            yield ""
            yield f"  {mismatch.aspect}"
            yield from (f"    {line}" for line in _both_sides(mismatch))
        if len(found.mismatches) > _MOST_SHOWN:
            yield f"  and {len(found.mismatches) - _MOST_SHOWN} more"


def gap_line(gap: Gap) -> str:
    """Return the line of a report that names something untested."""
    place = gap.place
    lines = f"{place.line}-{place.last_line}" if place.last_line > place.line else place.line
    return f"  {_shown(place.path)}:{lines}: {gap.lack}: {gap.code}".removesuffix(": ")


def _shown(path: str) -> str:
    return min(os.path.relpath(path), path, key=len)


def circumstances(case: Case) -> Iterator[str]:
    """Yield what a case holds besides its command line."""
    for name, value in case.kwargs.items():
        yield f"{name}={value!r}"
    if case.namespace is not None:
        yield f"the namespace {dict(case.namespace)}"
    if case.parser is not None:
        yield "a caller's parser"
    for name, text in case.files.items():
        kind = "folder" if name.endswith("/") else "file"
        yield f"the file {name} holding {text[:200]}" if text else f"the {kind} {name}"
    for name in case.folders:
        yield f"the folder {name}"
    if case.stand_ins_true:
        yield "stand-ins that count as true"


def _tally_notes(tally: Tally) -> Iterator[str]:
    if tally.missing:
        outermost = [name for name in tally.missing if name.rpartition(".")[0] not in tally.missing]
        yield f"stand-ins took the place of missing imports: {', '.join(sorted(outermost))}"
    if tally.skipped:
        (file, line), error = next(iter(tally.skipped.items()))
        yield (
            f"{_count(len(tally.skipped), 'top-level statement')} failed on stand-ins and "
            f"did not run; the first is {_shown(file)}:{line} ({error[:100]})"
        )
    for dest, text in tally.mended.items():
        yield (
            f"the script's `choices` for `{dest}` is the string {text!r}, of which argparse "
            "takes parts; it was compared as that one choice"
        )
    if tally.early_usage:
        yield "on some lines that both refuse, the script's error comes from its first parser"
    if tally.had_empty_group:
        yield "an empty exclusive group of the script, on which some Pythons crash, was left out"
    if tally.broken_help:
        yield f"for --help, the script {tally.broken_help}; the module prints its help"


def _both_sides(mismatch: Mismatch) -> list[str]:
    script, module = mismatch.script, mismatch.module
    if mismatch.aspect == "usage" and script and module:
        script, module = _usage_parts(script), _usage_parts(module)
    if not (isinstance(script, list) and isinstance(module, list)):
        return [f"script: {_or_none(script)}", f"module: {_or_none(module)}"]
    lines = list(_differing_items(script, module))
    return [*lines[:_MOST_SHOWN], "..."] if len(lines) > _MOST_SHOWN else lines


def _usage_parts(usage: str) -> list[str]:
    return usage.replace(" [", "\n[").split("\n")


def _differing_items(script: list[str], module: list[str]) -> Iterator[str]:
    matcher = difflib.SequenceMatcher(None, script, module, autojunk=False)
    for tag, start, end, module_start, module_end in matcher.get_opcodes():
        if tag != "equal":
            nothing = f"(nothing after {script[start - 1]!r})" if start else "(nothing)"
            for item in script[start:end] or [nothing]:
                yield f"script: {item}"
            for item in module[module_start:module_end] or [nothing]:
                yield f"module: {item}"


def _or_none(value: object) -> object:
    return "(none)" if value in (None, "") else value


def _count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
