"""The script and the module side by side, and the shortest case on which they differ."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from argsmith.diagnostics import refusal
from argsmith.execution.observer.protocol import Case, Request, Subject
from argsmith.verify.comparing import Mismatch, Observation, mismatches
from argsmith.verify.observing import Observer

_MOST_UNFINISHED = 3
_LONGEST_USE = 5  # words; shorter runs are cut from every position, and longer ones only in steps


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
    marks: set[int] = field(default_factory=set)  # that the schema's steps reported
    missing: set[str] = field(default_factory=set)  # the modules that were stood in for
    skipped: dict[tuple[str, int], str] = field(default_factory=dict)  # errors, by file and line
    mended: dict[str, str] = field(default_factory=dict)  # see `Subject.one_choice`
    unsteady: set[str] = field(default_factory=set)  # attributes that the script itself varies
    early_usage: bool = False  # whether an error came with the usage block of a first parser
    broken_help: str | None = None  # how the script's --help fails


@dataclass(frozen=True)
class Observations:
    """What each side did on one case."""

    script: Observation
    module: Observation

    @property
    def file_reads(self) -> Mapping[str, str]:
        """Return the files that either side asked for."""
        return {**self.script.file_reads, **self.module.file_reads}


class SideBySide(contextlib.ExitStack):
    """One entry point of the script and of the module. Closing it ends their observers."""

    def __init__(
        self, entry: str, script: Subject, module: Subject, tally: Tally, *, exact: bool = False
    ) -> None:
        super().__init__()
        self.entry, self.script, self.module = entry, script, module
        self._tally, self._exact = tally, exact
        self._observers: dict[bool, tuple[Observer, Observer]] = {}  # by `preload`
        self._checked: set[str] = set()
        self._unfinished = 0
        self._most_stages = 0

    def check(self, case: Case) -> Observations:
        """Return what both sides did, or raise a shrunk `Difference` if they disagree."""
        seen = self._observe(Request(case, explore=True))
        if repr(case) in self._checked:
            return seen
        self._checked.add(repr(case))
        self._tally.lines += 1
        if seen.script.unfinished:
            self._count_unfinished(case, seen.script.unfinished)
        if self._compare(case):
            if not (seen.script.unfinished or seen.module.unfinished):
                case = shrink(case, self._compare)
            raise Difference(self.entry, case, self._compare(case))
        if seen.script.accepted:
            self._tally.accepted += 1
        self._tally.marks.update(seen.module.marks)
        return seen

    def describe(self, case: Case) -> Observations:
        """Return what both sides did, with descriptions of their parsers, and compare nothing."""
        return self._observe(Request(case, explore=True, describe=True))

    def _count_unfinished(self, case: Case, how: str) -> None:
        self._unfinished += 1
        if self._unfinished > _MOST_UNFINISHED:
            line = case.command_line(self.script.program)
            raise refusal(f"the script {how} on several lines, the last being `{line}`")

    def _observe(self, request: Request, *, preload: bool = True) -> Observations:
        if preload not in self._observers:
            self._observers[preload] = (
                self.enter_context(Observer(replace(self.script, preload=preload))),
                self.enter_context(Observer(replace(self.module, preload=preload))),
            )
        script_observer, module_observer = self._observers[preload]
        module_observer.send(request)  # so that both work at once
        script = script_observer.answer(request)
        self._tally.missing.update(script.missing)
        self._tally.skipped |= {(file, line): error for file, line, error in script.skipped}
        self._tally.mended |= script.mended
        self._most_stages = max(self._most_stages, script.stage)
        return Observations(script, module_observer.answer(request))

    def _compare(self, case: Case) -> list[Mismatch]:
        """Return the mismatches that are still there once false alarms are ruled out."""
        request = Request(case, explore=True)
        seen = self._observe(request)
        if not self._mismatches(case, seen):
            return []
        if seen.script.namespace is not None:
            # A value that the script itself does not repeat, such as a UUID, proves nothing.
            again = self._observe(replace(request, again=True)).script
            for name, type_name, text in again.namespace or ():
                if [name, type_name, text] not in seen.script.namespace:
                    self._tally.unsteady.add(name)
        if case.env or case.files or case.stand_ins_true:
            # A preloaded import has not seen this case's surroundings.
            seen = self._observe(request, preload=False)
        return self._mismatches(case, seen)

    def _mismatches(self, case: Case, seen: Observations) -> list[Mismatch]:
        script, module, tally = seen.script, seen.module, self._tally
        if script.help is not None and script.exit == 1 and module.exit == 0:
            tally.broken_help = script.summary
            script = replace(module, help=script.help, usage=script.usage or module.usage)
        printing = case.then is not None
        found = mismatches(
            script, module, printing=printing, exact=self._exact, unsteady=tally.unsteady
        )
        if script.error and script.stage < self._most_stages and not self._exact:
            # The usage block of a parser that only looks for a config file is not the command's.
            tally.early_usage |= any(mismatch.aspect == "usage" for mismatch in found)
            return [mismatch for mismatch in found if mismatch.aspect != "usage"]
        return found


def shrink(case: Case, differs: Callable[[Case], object]) -> Case:
    """Return the case without all that the difference does not need."""
    while smaller := next(filter(differs, _smaller_cases(case)), None):
        case = smaller
    return case


def _smaller_cases(case: Case) -> Iterator[Case]:
    if case.then:
        yield replace(case, then=None)
    if case.stand_ins_true:
        yield replace(case, stand_ins_true=False)
    argv = case.argv
    halves = [len(argv) >> shift for shift in range(len(argv).bit_length())]
    for size in sorted({*halves, *range(1, _LONGEST_USE + 1)}, reverse=True):
        step = size if size > _LONGEST_USE else 1
        for start in range(0, len(argv) - size + 1, step):
            yield replace(case, argv=argv[:start] + argv[start + size :])
    for name in case.env:
        yield replace(case, env={key: text for key, text in case.env.items() if key != name})
    for name in case.files:
        yield replace(case, files={key: text for key, text in case.files.items() if key != name})
