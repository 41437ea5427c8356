"""The scan of a list of files."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from argsmith.execution.shell.text import Text
from argsmith.model.source import Location, Source
from argsmith.project.settings import find_project
from argsmith.render.stamp import has_stamp
from argsmith.scan.calls import Call, Line, LineFinder, Target
from argsmith.scan.config_keys import ConfigKeys
from argsmith.scan.findings import Finding, Skip, Skipped
from argsmith.scan.ignoring import Ignored
from argsmith.scan.judging import Context, Verdict, judge
from argsmith.scan.programs import Program, Programs, UnknownFlags
from argsmith.scan.repository import Repository, Unreadable, read_source, relative
from argsmith.scan.snippets import reader_for
from argsmith.scan.snippets.snippet import Snippet
from argsmith.scan.sweeps import sweep_command
from argsmith.schema.loader import load

_FOR_ONE_COMMAND = re.compile(r"^[ \t$]*(\w+=[^\s;]*[ \t]+)+(?=[\w$./])", re.MULTILINE)
_SOURCES_A_FILE = re.compile(r"^[ \t]*(source|\.)[ \t]", re.MULTILINE)


@dataclass(frozen=True)
class Checked:
    """A command line or a listed config file, and how it fared."""

    line: Line
    verdicts: tuple[Verdict | None, ...] = ()  # one for each call
    findings: tuple[Finding, ...] = ()
    skip: Skip | None = None
    is_config: bool = False


@dataclass
class Scan:
    """What a scan has found."""

    checked: list[Checked] = field(default_factory=list)
    unread: dict[Path, str] = field(default_factory=dict)  # why each file was passed over

    @property
    def findings(self) -> list[Finding]:
        """Return each finding once, in the order of the files."""
        unique = {
            (str(each.location.source.path), each.location.at or 0, each.message): each
            for checked in self.checked
            for each in checked.findings
        }
        return [unique[key] for key in sorted(unique)]


def scan_repository(repository: Repository, show: Callable[[str], None]) -> Scan:
    """Scan the files that were selected. `show` is told how far that has come."""
    vendor = find_project(repository.start).vendor
    scanner = Scanner(repository, Programs(repository, vendor, functools.cache(load)))
    scan = Scan()
    paths = repository.selected()
    for done, path in enumerate(paths):
        show(f"Scanned {done:,} of {len(paths):,} files")
        scanner.scan_file(path, scan)
    selected = set(paths)
    for target in vendor:
        configs = [path for path in map(relative, target.configs) if path in selected]
        scan.checked += [scanner.check_config(path, target.schema) for path in configs]
    return scan


class Scanner:
    """Checks the command lines and the config files among some files."""

    def __init__(self, repository: Repository, programs: Programs) -> None:
        self._repository = repository
        self._programs = programs
        self._keys_of = functools.cache(ConfigKeys)
        self._ignored = functools.cache(Ignored)
        self._names_in = functools.lru_cache(1)(_names_in)

    def scan_file(self, path: Path, scan: Scan) -> None:
        """Add the lines of one file to the scan."""
        try:
            lines = list(self._lines_in(path))
        except Unreadable as problem:
            scan.unread[path] = str(problem)
        except RecursionError:
            scan.unread[path] = "it is nested too deeply"
        else:
            scan.checked += map(self.check, lines)

    def check(self, line: Line) -> Checked:
        """Return what the scripts make of a line."""
        if self._ignored(line.source).touches(line.start, line.end):
            return Checked(line, skip=Skip.IGNORED)
        if line.skip:
            return Checked(line, skip=line.skip)
        verdicts: list[Verdict | None] = []
        skip = None
        for call in line.calls:
            try:
                verdicts.append(self._best_verdict(call))
            except Skipped as skipped:
                verdicts.append(None)
                skip = skipped.reason
        findings = tuple(_with_command(each, line) for each in self._heard(verdicts))
        return Checked(line, tuple(verdicts), findings, None if any(verdicts) else skip)

    def check_config(self, path: Path, schema: Path) -> Checked:
        """Return what a schema makes of a config file, which other values may complete."""
        source = self._keys_of(path).source
        line = Line(source, 0, 0)
        try:
            program = self._programs.of_schema(schema)[0]
            calls = list(_calls_with_config(program, source))
            verdicts = [self._judge(call, call.targets[0], program) for call in calls]
        except Skipped as skipped:
            return Checked(line, skip=skipped.reason, is_config=True)
        if not verdicts:
            return Checked(line, skip=Skip.NO_CONFIG, is_config=True)
        best = min(verdicts, key=_badness)
        return Checked(line, (best,), self._heard([best]), is_config=True)

    def _lines_in(self, path: Path) -> Iterator[Line]:
        if path.suffix.lower() in (".yaml", ".yml"):
            yield from self._sweep_lines(read_source(path))
        elif reader := reader_for(path):
            source = read_source(path)
            is_our_completion = path.suffix in (".bash", ".zsh") and has_stamp(source.text)
            if not is_our_completion:
                yield from LineFinder(self._repository, source).lines_in(reader(source.text))

    def _sweep_lines(self, source: Source) -> Iterator[Line]:
        if command := sweep_command(source.text):
            finder = LineFinder(self._repository, source)
            for line in finder.line_of(command, Snippet(command.source)):
                calls = [replace(call, is_sweep=True) for call in line.calls]
                yield replace(line, calls=tuple(calls))

    def _best_verdict(self, call: Call) -> Verdict:
        """Return the mildest verdict of the scripts that the call may be for."""
        likeliest, *others = call.targets
        programs = self._programs.of_script(likeliest.script)
        best = min((self._judge(call, likeliest, each) for each in programs), key=_badness)
        for target in others if _badness(best) else ():
            try:
                programs = self._programs.of_script(target.script)
                decided = [p for p in programs if p.unknown_flags is not UnknownFlags.MAY_BE_USED]
                best = min([best, *(self._judge(call, target, p) for p in decided)], key=_badness)
            except Skipped:
                continue
        return best

    def _judge(self, call: Call, target: Target, program: Program) -> Verdict:
        def may_be_set(variables: frozenset[str]) -> bool:
            names = self._names_in(call.place.source) if variables else frozenset()
            return names is None or not names.isdisjoint(variables)

        return judge(call, target, program, Context(self._keys_of, may_be_set))

    def _heard(self, verdicts: Sequence[Verdict | None]) -> tuple[Finding, ...]:
        """Return the findings that no comment silences."""
        found = [each for verdict in verdicts if verdict for each in verdict.findings]
        return tuple(each for each in dict.fromkeys(found) if not self._is_ignored(each.location))

    def _is_ignored(self, location: Location) -> bool:
        return self._ignored(location.source).touches(location.at or 0, location.at or 0)


def _with_command(finding: Finding, line: Line) -> Finding:
    """Return the finding, which names the command if it is about a variable that this uses."""
    place = finding.location
    is_earlier = place.source is line.source and (place.at or 0) < line.start
    is_of_sweep = line.calls[0].is_sweep
    return replace(finding, command=line.location) if is_earlier and not is_of_sweep else finding


def _badness(verdict: Verdict) -> int:
    return sum(finding.is_error for finding in verdict.findings)


def _names_in(source: Source) -> frozenset[str] | None:
    """Return the words of a file, and so the variables that it may set; None if it may set any."""
    if _SOURCES_A_FILE.search(source.text):
        return None
    return frozenset(re.findall(r"\w+", _FOR_ONE_COMMAND.sub("", source.text)))


def _calls_with_config(program: Program, source: Source) -> Iterator[Call]:
    """Yield a call that gives the file to the command, or else to each subcommand that can."""
    command = program.parsers[-1].command
    for path in [(command,)] if command.options.config else command.walk():
        if flags := path[-1].options.config:
            words = [*(each.name for each in path[1:]), f"{flags[0]}={source.path}"]
            yield Call(
                place=Location(source, at=0),
                words=tuple(Text.made_at(word, 0) for word in words),
                targets=(Target(source.path, Path()),),
                is_open=True,
            )
