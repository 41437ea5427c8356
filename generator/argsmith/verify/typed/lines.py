"""Command lines that are made of uses of flags, and what running one on both sides shows."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from argsmith.execution.observer.protocol import Case
from argsmith.verify.comparing import Mismatch, Observation
from argsmith.verify.shrinking import shrink
from argsmith.verify.side_by_side import Difference, Observations, SideBySide
from argsmith.verify.typed.flags import Flag, Route, Words


@dataclass(frozen=True)
class Line:
    """A use for each of some flags, along one route."""

    route: Route
    uses: Mapping[Flag, Words] = field(default_factory=dict)
    start: Case = field(default_factory=Case)  # the variables and files, and the user's words

    def plus(self, uses: Mapping[Flag, Words]) -> "Line":
        """Return it with these uses, in place of others of their flags."""
        return replace(self, uses={**self.uses, **uses})

    def case(self, *further: str) -> Case:
        """Return the case. Positionals come first and lists next, so that no list takes a word."""
        words = [*self.start.argv, *self.route.selection]
        for depth in range(len(self.route.commands) + 1):
            flags = [flag for flag in self.route.flags if flag.depth == depth and flag in self.uses]
            flags.sort(key=lambda flag: (bool(flag.flags), not flag.takes_all_words))
            for flag in flags:
                words += self.uses[flag]
            if flags and flags[-1].takes_all_words and depth < len(self.route.commands):
                words += self._end_of_list(depth)
            words += self.route.commands[depth : depth + 1]
        return replace(self.start, argv=(*words, *further))

    def _end_of_list(self, depth: int) -> Words:
        """Return a further flag, as in a module a list would take the word that picks a variant."""
        flags = [flag for flag in self.route.flags if flag.depth == depth and flag.flags]
        return next((flag.uses()[0] for flag in flags if not flag.takes_all_words), ())


class Runner:
    """Runs lines on both sides, and raises a `Difference` for the first on which they disagree."""

    def __init__(self, sides: SideBySide) -> None:
        self.sides = sides
        self.given: set[str] = set()  # the labels of the flags that were on an accepted line
        self._seen: dict[str, Observations] = {}

    def run(self, line: Line) -> Observation:
        """Return what the library made of a line."""
        seen = self.check(line.case()).script
        if seen.accepted:
            self.given.update(map(line.route.label, line.uses))
            self.given.update(line.route.selection[:1])
        return seen

    def probes_hit(self, line: Line) -> list[int]:
        """Return the probes that a line hits, on both sides."""
        seen = self.check(line.case())
        return [*seen.script.hits, *seen.module.hits]

    def check(self, case: Case) -> Observations:
        """Return what both sides did. The module must also refuse what a check refuses."""
        if repr(case) not in self._seen:
            seen = self._seen[repr(case)] = self.sides.check(case)
            if self._lacks_check(seen):
                smaller = shrink(case, lambda each: self._lacks_check(self.sides.check(each)))
                raise self.difference(smaller)
        return self._seen[repr(case)]

    def must_not_take_more(self, case: Case) -> None:
        """Raise a `Difference` if only the module accepts a case."""
        seen = self.check(case)
        if (
            seen.module.accepted
            and not seen.script.accepted
            and not self.got_past_words(seen.script)
        ):
            raise self.difference(case)

    def difference(self, case: Case, module: str | None = None) -> Difference:
        """Return the difference of a case that the library refuses."""
        seen = self.sides.check(case)
        mismatch = Mismatch("outcome", seen.script.summary, module or seen.module.summary)
        return Difference(self.sides.entry, case, [mismatch])

    def got_past_words(self, seen: Observation) -> bool:
        """Return whether the library took the words, and the script's own code failed on them."""
        coverage = self.sides.bench.coverage
        return any(coverage.sites_at(*place) for place in seen.traceback)

    def _lacks_check(self, seen: Observations) -> bool:
        if not seen.module.accepted or not seen.script.traceback:
            return False
        sites = self.sides.bench.coverage.sites_at(*seen.script.traceback[-1])
        return any(isinstance(site.node, ast.Raise | ast.Assert) for site in sites)
