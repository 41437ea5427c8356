"""The script and the module side by side, and the shortest case on which they differ."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from argsmith.diagnostics import refusal
from argsmith.verify.cases import Case
from argsmith.verify.comparing import Mismatch, Observation, mismatches
from argsmith.verify.process import Observer, Subject

_MOST_UNFINISHED = 3


@dataclass
class Difference(Exception):
    """A case on which the two disagree. Raising it ends the search."""

    entry: str
    case: Case
    mismatches: list[Mismatch]


@dataclass
class Tally:
    """What all the cases so far have shown."""

    lines: int = 0
    accepted: int = 0
    module_arcs: set[tuple[int, int]] = field(default_factory=set)
    missing: set[str] = field(default_factory=set)
    skipped: dict[tuple[str, int], str] = field(default_factory=dict)
    mended: dict[str, str] = field(default_factory=dict)
    unsteady: set[str] = field(default_factory=set)
    early_usage: bool = False
    broken_help: str | None = None


class Pair(contextlib.ExitStack):
    """Calling it with a case returns both observations, or raises a shrunk `Difference`."""

    def __init__(
        self, entry: str, script: Subject, module: Subject, tally: Tally, *, exact: bool = False
    ) -> None:
        super().__init__()
        self.entry, self.tally, self.exact = entry, tally, exact
        self.subjects = script, module
        self._observers: dict[bool, list[Observer]] = {}
        self._judged: set[str] = set()
        self._unfinished = 0
        self._stages = 0

    def observe(
        self, case: Case, *, preload: bool = True, **wishes: bool
    ) -> tuple[Observation, Observation]:
        if preload not in self._observers:
            subjects = [replace(subject, preload=preload) for subject in self.subjects]
            self._observers[preload] = [self.enter_context(Observer(s)) for s in subjects]
        script, module = self._observers[preload]
        module.ask(case, explore=True, **wishes)
        seen = script.observe(case, explore=True, **wishes)
        self.tally.missing.update(seen.missing)
        self.tally.skipped |= {(file, line): error for file, line, error in seen.skipped}
        self.tally.mended |= seen.mended
        self._stages = max(self._stages, seen.stage)
        return seen, module.observe(case, explore=True, **wishes)

    def __call__(self, case: Case) -> tuple[Observation, Observation]:
        script, module = self.observe(case)
        if repr(case) in self._judged:
            return script, module
        self._judged.add(repr(case))
        self.tally.lines += 1
        self._unfinished += bool(script.unfinished)
        if self._unfinished > _MOST_UNFINISHED:
            line = case.command_line(self.subjects[0].program)
            raise refusal(
                f"the script {script.unfinished} on several lines, the last being `{line}`"
            )
        if self.compare(case):
            small = case if script.unfinished or module.unfinished else shrink(case, self.compare)
            raise Difference(self.entry, small, self.compare(small))
        self.tally.accepted += script.accepted
        path = self.subjects[1].path
        self.tally.module_arcs |= {(a, b) for file, a, b in module.arcs if file == path}
        return script, module

    def compare(self, case: Case) -> list[Mismatch]:
        script, module = self.observe(case)
        if not self._mismatches(case, script, module):
            return []
        if script.accepted:
            # A value that the script itself does not repeat, such as a UUID, proves nothing.
            again = self.observe(case, again=True)[0].namespace or ()
            self.tally.unsteady |= {row[0] for row in again if row not in (script.namespace or ())}
        if case.env or case.files or case.stand_ins_true:
            # A preloaded import has not seen this case's surroundings.
            script, module = self.observe(case, preload=False)
        return self._mismatches(case, script, module)

    def _mismatches(self, case: Case, script: Observation, module: Observation) -> list[Mismatch]:
        if script.help is not None and script.exit == 1 and module.exit == 0:
            self.tally.broken_help = script.summary
            script = replace(module, help=script.help, usage=script.usage or module.usage)
        printing, unsteady = case.then is not None, self.tally.unsteady
        found = mismatches(script, module, printing=printing, exact=self.exact, unsteady=unsteady)
        if script.error and script.stage < self._stages and not self.exact:
            # The usage block of a parser that only looks for a config file is not the command's.
            self.tally.early_usage |= any(mismatch.aspect == "usage" for mismatch in found)
            return [mismatch for mismatch in found if mismatch.aspect != "usage"]
        return found


def shrink(case: Case, differs: Callable[[Case], object]) -> Case:
    """Take away all that the difference does not need."""
    while smaller := next(filter(differs, _smaller(case)), None):
        case = smaller
    return case


def _smaller(case: Case) -> Iterator[Case]:
    if case.then:
        yield replace(case, then=None)
    if case.stand_ins_true:
        yield replace(case, stand_ins_true=False)
    argv = case.argv
    halves = [len(argv) >> shift for shift in range(len(argv).bit_length())]
    for size in sorted({*halves, 5, 4, 3, 2, 1}, reverse=True):
        for start in range(0, len(argv) - size + 1, size if size > 5 else 1):
            yield replace(case, argv=argv[:start] + argv[start + size :])
    for name in case.env:
        yield replace(case, env={key: text for key, text in case.env.items() if key != name})
    for name in case.files:
        yield replace(case, files={key: text for key, text in case.files.items() if key != name})
