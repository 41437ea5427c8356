"""The script and the module side by side: run a case on both, and compare what they did."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Literal

from argsmith.diagnostics import refusal
from argsmith.execution.observer.protocol import Case, Request, Subject
from argsmith.verify.comparing import Mismatch, Observation, mismatches, value_mismatches
from argsmith.verify.coverage import Coverage
from argsmith.verify.helpers import Helpers
from argsmith.verify.pool import ObserverPool
from argsmith.verify.shrinking import shrink

Strictness = Literal["values", "usual", "exact"]

_MOST_UNFINISHED = 3
_MOST_REMEMBERED = 64  # answers
_MOST_DRAWS = 30  # that are changed in turn
_LINES_FOR_A_WORKER = 50  # a further pair of observers is not worth starting any sooner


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
    missing: set[str] = field(default_factory=set)  # the modules that were stood in for
    skipped: dict[tuple[str, int], str] = field(default_factory=dict)  # errors, by file and line
    mended: dict[str, str] = field(default_factory=dict)  # see `Subject.one_choice`
    unsteady: set[str] = field(default_factory=set)  # attributes and files that both sides vary
    early_usage: bool = False  # whether a first parser refused a line in its own way
    had_empty_group: bool = False
    broken_help: str | None = None  # how the script's --help fails


@dataclass(frozen=True)
class Bench:
    """What all the entry points of one verification share."""

    pool: ObserverPool
    helpers: Helpers
    strictness: Strictness
    on_line: Callable[[Tally], None]
    tally: Tally = field(default_factory=Tally)
    coverage: Coverage = field(default_factory=Coverage)


@dataclass(frozen=True)
class Observations:
    """What each side did on one case."""

    script: Observation
    module: Observation

    @property
    def file_reads(self) -> Mapping[str, str]:
        """Return the files that either side asked for."""
        return {**self.script.file_reads, **self.module.file_reads}


class SideBySide:
    """One entry point of the script and of the module."""

    def __init__(self, entry: str, script: Subject, module: Subject, bench: Bench) -> None:
        self.entry, self.module, self.bench = entry, module, bench
        self._script = script
        self._tally = bench.tally
        self._answers: dict[object, list[Future[Observation]]] = {}  # the latest
        self._checked: set[str] = set()
        self._draws_compared: set[tuple[int, int]] = {(0, 0)}
        self._unfinished = 0
        self._most_stages = 0

    @property
    def script(self) -> Subject:
        """Return the script, with probes in the files that it is known to call."""
        return replace(self._script, helpers=self.bench.helpers.sources)

    def check(self, case: Case) -> Observations:
        """Return what both sides did, or raise a shrunk `Difference` if they disagree."""
        request = Request(case, explore=True)
        seen = self._observe(request)
        if repr(case) in self._checked:
            return seen
        self._checked.add(repr(case))
        self._tally.lines += 1
        if seen.script.unfinished:
            self._count_unfinished(case, seen.script.unfinished)
        if self._compare(case):
            if not (seen.script.unfinished or seen.module.unfinished):
                case = shrink(case, lambda each: self._still_differs(each, seen))
            raise Difference(self.entry, case, self._compare(case))
        self._compare_draws(case, seen)
        if self._probe_helpers(seen.script.entered):
            seen = self._observe(request)
        self._tally.accepted += seen.script.accepted
        self.bench.coverage.record(seen.script, seen.module)
        self.bench.on_line(self._tally)
        return seen

    def ahead_of(self, cases: Iterable[Case | None]) -> Iterator[Case | None]:
        """Yield the cases, while idle observers start on the next ones. None takes no work."""
        waiting: deque[Case | None] = deque()
        for case in cases:
            waiting.append(case)
            if case:
                self._submit(Request(case, explore=True))
            workers = min(self.bench.pool.width, 1 + self._tally.lines // _LINES_FOR_A_WORKER)
            if len(waiting) > min(2 * workers, _MOST_REMEMBERED // 2):
                yield waiting.popleft()
        yield from waiting

    def describe(self, case: Case) -> Observations:
        """Return what both sides did, with descriptions of their parsers, and compare nothing."""
        seen = self._observe(Request(case, explore=True, describe=True))
        if seen.script.parsed or case.argv or seen.script.unfinished:
            return seen
        # Some scripts print their help for an empty command line, and never parse that.
        with_a_word = self.describe(replace(case, argv=("--",)))
        return with_a_word if with_a_word.script.parsed else seen

    def _probe_helpers(self, paths: Iterable[str]) -> bool:
        """Put probes into these files, and return whether any got some."""
        files = self.bench.helpers.add(paths)
        for file in files:
            self.bench.coverage.add(file)
        return bool(files)

    def _count_unfinished(self, case: Case, how: str) -> None:
        self._unfinished += 1
        if self._unfinished > _MOST_UNFINISHED:
            line = case.command_line(self.script.program)
            raise refusal(f"the script {how} on several lines, the last being `{line}`")

    def _submit(self, request: Request, *, preload: bool = True) -> list[Future[Observation]]:
        key = (request.encode(), preload, len(self.bench.helpers.sources))
        if key not in self._answers:
            if len(self._answers) == _MOST_REMEMBERED:
                del self._answers[next(iter(self._answers))]
            sides = [replace(side, preload=preload) for side in (self.script, self.module)]
            self._answers[key] = [self.bench.pool.submit(side, request) for side in sides]
        return self._answers[key]

    def _observe(self, request: Request, *, preload: bool = True) -> Observations:
        script, module = (each.result() for each in self._submit(request, preload=preload))
        self._tally.missing.update(script.missing)
        self._tally.skipped |= {(file, line): error for file, line, error in script.skipped}
        self._tally.had_empty_group |= script.had_empty_group
        self._tally.mended |= script.mended
        self._most_stages = max(self._most_stages, script.stage)
        return Observations(script, module)

    def _compare(self, case: Case) -> list[Mismatch]:
        """Return the mismatches that are still there once false alarms are ruled out."""
        request = Request(case, explore=True)
        seen = self._observe(request)
        found = self._mismatches(case, seen)
        if found and seen.script.accepted and seen.module.accepted:
            # A value that neither side repeats, such as a process's number, proves nothing.
            again = self._observe(replace(request, afresh=True))
            varying = _differing(seen.script, again.script)
            self._tally.unsteady |= varying & _differing(seen.module, again.module)
            found = self._mismatches(case, seen)
        if found and (case.env or case.files or case.stand_ins_true):
            # A preloaded import has not seen this case's surroundings.
            whole = replace(request, afresh=True)
            found = self._mismatches(case, self._observe(whole, preload=False))
        return found

    def _still_differs(self, case: Case, first: Observations) -> bool:
        """Return whether a smaller case differs, and not just for want of what precedes parsing."""
        parses = self._observe(Request(case, explore=True)).script.parsed
        return parses == first.script.parsed and bool(self._compare(case))

    def _mismatches(self, case: Case, seen: Observations) -> list[Mismatch]:
        script, module, tally = seen.script, seen.module, self._tally
        if self.bench.strictness == "values":
            return value_mismatches(script, module, tally.unsteady)
        if script.help is not None and script.exit == 1 and module.exit == 0:
            tally.broken_help = script.summary
            script = replace(module, help=script.help, usage=script.usage or module.usage)
        printing, exact = case.then is not None, self.bench.strictness == "exact"
        found = mismatches(script, module, printing=printing, exact=exact, unsteady=tally.unsteady)
        if script.exit and module.exit and 0 < script.stage < self._most_stages and not exact:
            if module.refused_by_argparse and not script.error:
                # The script has failed on its config file before it read the other words.
                tally.early_usage = True
                return []
            # The usage block of a parser that only looks for a config file is not the command's.
            tally.early_usage |= any(mismatch.aspect == "usage" for mismatch in found)
            return [mismatch for mismatch in found if mismatch.aspect != "usage"]
        return found

    def _compare_draws(self, case: Case, seen: Observations) -> None:
        """Raise a `Difference` if the clock or chance reaches other attributes on each side."""
        counts = (seen.script.draws, seen.module.draws)
        if not seen.script.accepted or counts in self._draws_compared:
            return
        self._draws_compared.add(counts)
        of_script, of_module = set(), set()
        for draw in range(min(max(counts), _MOST_DRAWS)):
            odd = self._observe(Request(case, explore=True, afresh=True, odd_draw=draw))
            of_script.add(self._sharing(seen.script, odd.script))
            of_module.add(self._sharing(seen.module, odd.module))
        if of_script - {""} != of_module - {""} and max(counts) <= _MOST_DRAWS:
            aspect = "attributes that share one reading of the clock or one random draw"
            shares = [sorted(filter(None, each)) for each in (of_script, of_module)]
            raise Difference(self.entry, case, [Mismatch(aspect, *shares)])

    def _sharing(self, usual: Observation, odd: Observation) -> str:
        changed = _differing(usual, odd) - self._tally.unsteady
        return ", ".join(sorted(name for name, _, _ in odd.namespace or () if name in changed))


def _differing(first: Observation, second: Observation) -> set[str]:
    """Return the attributes and files in which two runs of one side differ."""
    texts = second.texts
    return {name for name, text in first.texts.items() if texts.get(name) != text}
