"""Search each entry point of a script for a case on which the schema's module differs."""

import ast
import contextlib
import sys
from collections.abc import Sequence
from dataclasses import replace

from argsmith import scripts
from argsmith.diagnostics import refusal
from argsmith.execution.observer.protocol import Case, Subject
from argsmith.model.commands import Module
from argsmith.render import python as renderer
from argsmith.scripts import Entry, Script
from argsmith.verify import matching
from argsmith.verify.coverage import StepCoverage
from argsmith.verify.fuzzer import Campaign, Fuzzer
from argsmith.verify.hints import ScriptCode
from argsmith.verify.matching import Match
from argsmith.verify.observing import rewritten
from argsmith.verify.report import Report
from argsmith.verify.routes import RouteFinder
from argsmith.verify.side_by_side import Difference, SideBySide, Tally

_MODERN_NOTE = 'the modern style departs from argparse on purpose; try `"style": "stock"`'


def verify(
    module: Module,
    script: Script,
    *,
    exact: bool = False,
    cases: Sequence[Case] = (),
    python: str = sys.executable,
    time_limit: float = Subject.time_limit,
) -> Report:
    """Return the first difference that is found, or else what was tried and never reached."""
    matches = matching.match_entries(module, script)
    coverage = StepCoverage(module, [match.command for match in matches])
    generated = replace(_generated(coverage.module, script), python=python, time_limit=time_limit)
    with _Verification(module, script, coverage, generated, exact=exact) as verification:
        labels = [match.label for match in matches]
        report = Report(script.path.name, labels, verification.tally)
        try:
            verification.run(matches, cases)
        except Difference as difference:
            if any(match.command.modern for match in matches):
                verification.notes.append(_MODERN_NOTE)
            return replace(report, difference=difference, notes=verification.notes)
    gaps = coverage.gaps(report.tally.marks)
    return replace(report, steps=len(coverage.steps), gaps=gaps, notes=verification.notes)


class _Verification(contextlib.ExitStack):
    """One run of `verify`. Closing it ends its observers."""

    def __init__(
        self,
        module: Module,
        script: Script,
        coverage: StepCoverage,
        generated: Subject,
        *,
        exact: bool,
    ) -> None:
        super().__init__()
        self.tally = Tally()
        self.notes: list[str] = []
        self._module, self._script, self._coverage = module, script, coverage
        self._generated, self._exact = generated, exact

    def run(self, matches: Sequence[Match], cases: Sequence[Case]) -> None:
        """Run the user's cases and then draw more, until one raises a `Difference`."""
        for entry in self._script.entries:
            if not any(entry is match.entry for match in matches):
                self.notes.append(f"the schema has no parser for `{entry.name}`")
        direct = [case for case in cases if not any(_is_for(case, each) for each in matches)]
        self._run_direct(direct, matches[0].entry)
        # Every entry point is skimmed before any is searched, so most differences show at once.
        fuzzers: list[Fuzzer] = []
        of_functions: list[Fuzzer] = []  # a script that is run whole has no caller to use helpers
        for match in matches:
            own_cases = [replace(case, entry=None) for case in cases if _is_for(case, match)]
            skimmed = self._skim(match, own_cases)
            fuzzers += skimmed
            if match.entry.definition:
                of_functions += skimmed
        helpers = matching.namespace_helpers(self._module, self._script)
        for fuzzer in of_functions:
            for name in helpers:
                fuzzer.call_afterwards(name)
        for fuzzer in fuzzers:
            fuzzer.search()

    def _run_direct(self, cases: Sequence[Case], entry: Entry) -> None:
        """Run the cases that say themselves what to call, and how."""
        shared = matching.shared_names(self._module, self._script)
        original = self._original(scripts.shortened(self._script, entry), entry)
        for name in dict.fromkeys(case.entry for case in cases):
            if name not in shared:
                self.notes.append(f"cases for `{name}` were left out: only one side has it")
                continue
            label = f"{self._script.path.name}:{name}"
            with self._sides(label, original, self._generated) as sides:
                for case in cases:
                    if case.entry == name:
                        sides.check(case)

    def _skim(self, match: Match, cases: Sequence[Case]) -> list[Fuzzer]:
        """Run the user's cases, and return a fuzzer for each subcommand and set of keywords."""
        campaign = self._campaign(match)
        sides = campaign.sides
        starts = [Case(kwargs=each) for each in matching.keyword_sets(match.command.parameters)]
        _check_that_it_parses(sides, starts[0])
        given = [replace(case, kwargs={**starts[0].kwargs, **case.kwargs}) for case in cases]
        working = [case for case in given if sides.check(case).script.accepted]
        fuzzers = []
        for start in starts:
            fuzzers += self._skim_from(start, match, campaign)
        if any(fuzzer.has_accepted for fuzzer in fuzzers):
            return fuzzers
        if working:
            return self._skim_from(working[0], match, campaign)
        last = sides.check(fuzzers[-1].base_case).script
        raise refusal(
            f"{match.label} accepted none of the command lines that were tried; it {last.summary}",
            help="give one that works with --cases FILE",
        )

    def _skim_from(self, start: Case, match: Match, campaign: Campaign) -> list[Fuzzer]:
        seen = campaign.sides.describe(start)
        if not seen.script.parsed:
            return []  # the script does not take these keywords
        finder = RouteFinder(campaign.code, self._module.functions)
        fuzzers = []
        for route in finder.routes([*seen.script.parsers, *seen.module.parsers], match.command):
            fuzzer = Fuzzer(campaign, route, start)
            fuzzer.skim()
            fuzzers.append(fuzzer)
        return fuzzers

    def _campaign(self, match: Match) -> Campaign:
        tree = scripts.program(self._script, match.entry)
        ignore_unknown = match.command.options.ignore_unknown
        original = replace(self._original(tree, match.entry), ignore_unknown=ignore_unknown)
        generated = replace(
            self._generated,
            entry=match.function,
            extends=match.extends,
            ignore_unknown=ignore_unknown,
        )
        sides = self.enter_context(self._sides(match.label, original, generated))
        return Campaign(sides, ScriptCode(original.path, tree), self._coverage)

    def _sides(self, label: str, original: Subject, generated: Subject) -> SideBySide:
        return SideBySide(label, original, generated, self.tally, exact=self._exact)

    def _original(self, tree: ast.Module, entry: Entry) -> Subject:
        """Return the script as a subject, in the same surroundings as the module."""
        source, lines = rewritten(tree)
        return replace(
            self._generated,
            source=source,
            lines=lines,
            late_imports=(),
            path=str(self._script.path.resolve()),
            name=self._script.module if entry.definition else "__main__",
            lenient=True,
        )


def _generated(module: Module, script: Script) -> Subject:
    """Return the schema's module as a subject that stands where the script does."""
    one_choice = []
    for path in module.walk():
        for argument in path[-1].arguments:
            match argument.choices:
                case (str(only),):
                    one_choice.append(only)
    return Subject(
        renderer.draft(module),
        "<generated module>",
        "generated",
        tuple(map(str, script.search_path)),
        package=script.module.rpartition(".")[0],
        program=script.path.name,
        aliases=(script.module,),
        late_imports=tuple(dict.fromkeys(each.module for each in module.imports)),
        one_choice=tuple(one_choice),
        stand_ins=True,
    )


def _is_for(case: Case, match: Match) -> bool:
    """Return whether the case is an ordinary run of this entry point."""
    if case.entry is None:
        return True
    return case.entry == match.entry.name and case.parser is None and case.namespace is None


def _check_that_it_parses(sides: SideBySide, case: Case) -> None:
    seen = sides.describe(case).script
    if seen.unfinished:
        detail = f" after {sides.script.time_limit:g} s" if seen.unfinished == "timed out" else ""
        hint = "if it goes on to train, name the function that parses, as SCRIPT:ENTRY"
        raise refusal(f"{sides.entry} {seen.unfinished}{detail}", help=hint)
    if not seen.parsed:
        place = f" at {seen.raised_at}" if seen.raised_at else ""
        hint = "check --root, and use --python for the environment that the script runs in"
        raise refusal(f"before it parses, {sides.entry} {seen.summary}{place}", help=hint)
