"""Search each entry point of a script for a case on which the schema's module differs."""

import ast
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Self

from argsmith import scripts
from argsmith.diagnostics import refusal
from argsmith.execution.observer.protocol import Case, Subject
from argsmith.model.commands import Module
from argsmith.scripts import Entry, Script
from argsmith.verify import matching
from argsmith.verify.converters import ConverterCode
from argsmith.verify.edits import EditedScript
from argsmith.verify.explorer import Campaign
from argsmith.verify.goals import ProbeNumbers
from argsmith.verify.helpers import Helpers
from argsmith.verify.marking import probed_module
from argsmith.verify.matching import Match
from argsmith.verify.pool import ObserverPool
from argsmith.verify.probing import probed
from argsmith.verify.report import Report, circumstances
from argsmith.verify.routes import RouteFinder
from argsmith.verify.search import Search
from argsmith.verify.side_by_side import Bench, Difference, SideBySide, Strictness, Tally
from argsmith.verify.starting import case_that_parses
from argsmith.verify.untested import untested

_MODERN_DIFFERS = "the modern style departs from argparse on purpose; try --values"
_MODERN_REFUSES = "no line had `nan` or an abbreviated flag, which the modern style refuses"


def verify(
    module: Module,
    script: Script,
    *,
    exact: bool = False,
    values: bool = False,
    cases: Sequence[Case] = (),
    python: str = sys.executable,
    time_limit: float = Subject.time_limit,
    on_line: Callable[[Tally], None] = lambda tally: None,
) -> Report:
    """Return the first difference that is found, or else what was tested and what was not."""
    strictness: Strictness = "values" if values else "exact" if exact else "usual"
    with Verifier(module, python, time_limit) as verifier:
        return verifier.verify(script, strictness=strictness, cases=cases, on_line=on_line)


class Verifier:
    """Verifies versions of one script against one schema, and loads their imports only once."""

    def __init__(
        self, module: Module, python: str = sys.executable, time_limit: float = Subject.time_limit
    ) -> None:
        self.module, self.python, self.time_limit = module, python, time_limit
        self.numbers = ProbeNumbers()
        self.generated = probed_module(module, self.numbers)
        self._helpers = Helpers(self.numbers)
        self.pool = ObserverPool()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.pool.close()

    def verify(
        self,
        script: Script,
        *,
        strictness: Strictness = "usual",
        cases: Sequence[Case] = (),
        on_line: Callable[[Tally], None] = lambda tally: None,
        edited: EditedScript | None = None,
    ) -> Report:
        """Return the report on one version of the script.

        With `edited`, that is the other side, and the schema only suggests command lines.
        """
        bench = Bench(self.pool, self._helpers, strictness, on_line)
        if edited:
            matches = matching.match_every_entry(self.module, script)
        else:
            matches = matching.match_entries(self.module, script)
            bench.coverage.add(self.generated)
        for file in self._helpers.files.values():
            bench.coverage.add(file)
        run = _Run(self, script, bench, edited)
        labels = [match.label for match in matches]
        report = Report(script.path.name, labels, bench.tally, strictness, notes=run.notes)
        is_modern = any(match.command.modern for match in matches)
        try:
            searches = run.search(matches, cases)
        except Difference as difference:
            if is_modern and strictness != "values":
                run.notes.append(_MODERN_DIFFERS)
            return replace(report, difference=difference)
        if is_modern and strictness == "values":
            run.notes.append(_MODERN_REFUSES)
        return replace(report, untested=untested(script, self.module, matches, searches, bench))


class _Run:
    """The work on one version of the script."""

    def __init__(
        self, verifier: Verifier, script: Script, bench: Bench, edited: EditedScript | None = None
    ) -> None:
        self.notes: list[str] = []
        self._edited = edited
        self._verifier, self._module = verifier, verifier.module
        self._script, self._bench = script, bench
        self._generated = generated_subject(verifier, script)

    def search(self, matches: Sequence[Match], cases: Sequence[Case]) -> list[Search]:
        """Run the user's cases and then draw more, until one raises a `Difference`."""
        for entry in self._script.entries:
            if not any(match.entry in (entry, entry.whole) for match in matches):
                self.notes.append(f"the schema has no parser for `{entry.name}`")
        direct = [case for case in cases if not any(_is_for(case, each) for each in matches)]
        if direct:
            self._run_direct(direct, matches[0].entry)
        # Every entry point is skimmed before any is searched, so most differences show at once.
        searches: list[Search] = []
        of_functions: list[Search] = []  # a script that is run whole has no caller to use helpers
        for match in matches:
            own_cases = [replace(case, entry=None) for case in cases if _is_for(case, match)]
            skimmed = self._skim(match, own_cases)
            searches += skimmed
            if match.entry.definition and self._bench.strictness != "values":
                of_functions += skimmed
        helpers = matching.namespace_helpers(self._module, self._script)
        for search in of_functions:
            for name in helpers:
                search.call_afterwards(name)
        for search in searches:
            search.search()
        return searches

    def _run_direct(self, cases: Sequence[Case], entry: Entry) -> None:
        """Run the cases that say themselves what to call, and how."""
        shared = matching.shared_names(self._module, self._script)
        original = self._original(scripts.shortened(self._script, entry), entry)
        for name in dict.fromkeys(case.entry for case in cases):
            if name not in shared:
                self.notes.append(f"cases for `{name}` were left out: only one side has it")
                continue
            label = f"{self._script.path.name}:{name}"
            sides = SideBySide(label, original, self._generated, self._bench)
            for case in cases:
                if case.entry == name:
                    sides.check(case)

    def _skim(self, match: Match, cases: Sequence[Case]) -> list[Search]:
        """Run the user's cases, and return a search for each subcommand and set of keywords."""
        campaign = self._campaign(match)
        sides = campaign.sides
        keywords = matching.keyword_sets(match.command.parameters)
        least = case_that_parses(sides, Case(kwargs=keywords[0]))
        if needs := [*least.env, *circumstances(replace(least, kwargs={}))]:
            self.notes.append(f"the script stops before it parses without {', '.join(needs)}")
        given = [_with_start(case, least) for case in cases]
        working = [case for case in given if sides.check(case).script.accepted]
        searches = []
        for each in keywords:
            searches += _skim_from(replace(least, kwargs=each), campaign)
            if searches and any(each[n] is not keywords[0].get(n) for n in _switches(each)):
                sides.check(replace(least, kwargs=each))  # in case only the script fails with it
        if not any(search.has_accepted for search in searches) and working:
            searches = _skim_from(working[0], campaign)
        if not any(search.has_accepted for search in searches):
            last = sides.check(searches[-1].base_case).script
            raise refusal(
                f"{match.label} accepted none of the command lines that were tried; "
                f"it {last.summary}",
                help="give one that works with --cases FILE",
            )
        for search in searches:
            search.explorer.given.update(w.partition("=")[0] for c in working for w in c.argv)
        return searches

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
        if self._edited:
            generated = self._edited.subject(self._script, match.entry, original)
        sides = SideBySide(match.label, original, generated, self._bench)
        code = ConverterCode(original.path, tree, self._module.functions)
        keeps_to_plain_lines = match.command.modern and self._bench.strictness == "values"
        return Campaign(sides, RouteFinder(match.command, code), keeps_to_plain_lines)

    def _original(self, tree: ast.Module, entry: Entry) -> Subject:
        """Return the script as a subject with probes, in the same surroundings as the module."""
        path, numbers = str(self._script.path.resolve()), self._verifier.numbers
        file = probed(path, tree, numbers, top_level=entry.definition is None)
        self._bench.coverage.add(file, entry.cut.statement.lineno if entry.cut else None)
        return replace(
            self._generated,
            source=file.rewritten.source,
            lines=file.rewritten.lines,
            late_imports=(),
            path=path,
            name=self._script.module if entry.definition else "__main__",
            lenient=True,
        )


def _skim_from(start: Case, campaign: Campaign) -> list[Search]:
    seen = campaign.sides.describe(start)
    if not seen.script.parsed:
        return []  # the script does not take these keywords
    top = Search(campaign, next(campaign.finder.routes(seen)), start)
    top.skim()
    # A parser with subcommands may be made only on the line that got furthest.
    _, *routes = campaign.finder.routes(campaign.sides.describe(top.base_case))
    searches = [Search(campaign, route, start) for route in routes]
    for search in searches:
        search.skim()
    return [top, *searches]


def _switches(keywords: Mapping[str, object]) -> list[str]:
    """Return the keywords whose value is true or false. Any other value may be a bad guess."""
    return [name for name, value in keywords.items() if isinstance(value, bool)]


def _with_start(case: Case, start: Case) -> Case:
    """Return a case of the user's, with what every run needs."""
    return replace(
        case,
        kwargs={**start.kwargs, **case.kwargs},
        env={**start.env, **case.env},
        files={**start.files, **case.files},
        folders=start.folders,
        stand_ins_true=start.stand_ins_true,
    )


def generated_subject(verifier: Verifier, script: Script) -> Subject:
    """Return the schema's module as a subject that stands where the script does."""
    module, file = verifier.module, verifier.generated.rewritten
    one_choice = []
    for path in module.walk():
        for argument in path[-1].arguments:
            match argument.choices:
                case (str(only),):
                    one_choice.append(only)
    return Subject(
        file.source,
        file.path,
        "generated",
        tuple(map(str, script.search_path)),
        package=script.module.rpartition(".")[0],
        program=script.path.name,
        aliases=(script.module,),
        late_imports=tuple(dict.fromkeys(each.module for each in module.imports)),
        one_choice=tuple(one_choice),
        stand_ins=True,
        python=verifier.python,
        time_limit=verifier.time_limit,
    )


def _is_for(case: Case, match: Match) -> bool:
    """Return whether the case is an ordinary run of this entry point."""
    if case.entry is None:
        return True
    return case.entry == match.entry.name and case.parser is None and case.namespace is None
