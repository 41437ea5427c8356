"""The stages of the search of one subcommand. `SideBySide.check` raises any difference."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import replace

from argsmith.verify import sweeps
from argsmith.verify.cases import Case
from argsmith.verify.explorer import Campaign, Explorer
from argsmith.verify.inputs import Draft, Input, Position, Use
from argsmith.verify.routes import Route
from argsmith.verify.steering import Steering
from argsmith.verify.sweeps import Sweep

_MOST_GUESSES = 30  # arguments that are tried blindly on a line that is refused
_MOST_JOINED = 30  # lines that are made of two others, of each sort


class Search:
    """Searches one subcommand, with one set of keyword arguments."""

    def __init__(self, campaign: Campaign, route: Route, start: Case) -> None:
        self.explorer = Explorer(campaign, route, start)
        self._campaign, self._route = campaign, route
        self._steering = Steering(self.explorer)
        self._random = random.Random(0)

    @property
    def has_accepted(self) -> bool:
        """Return whether the script has accepted one of its lines."""
        return bool(self.explorer.accepted)

    @property
    def base_case(self) -> Case:
        """Return the case on which the script got furthest in `skim`."""
        return self.explorer.base.case(self.explorer.start)

    def skim(self) -> None:
        """Run the few lines that show most differences: defaults, help, and every flag once."""
        explorer = self.explorer
        asking_for_help = explorer.base.plus(Use("", ("--help",), Position(self._route.depth)))
        explorer.run_all([explorer.base, asking_for_help])
        explorer.base = self._find_base()
        if self.has_accepted:
            present = [each for each in explorer.inputs if not each.variable]
            Sweep(explorer, explorer.base).every_flag(present)

    def call_afterwards(self, function: str) -> None:
        """Compare what a function of the namespace does with a few of the results."""
        accepted = self.explorer.accepted
        drafts = [trial.draft for trial in (*accepted[:1], *accepted[-3:])]
        self.explorer.run_all(replace(draft, then=function) for draft in drafts)

    def search(self) -> None:
        """Run all the other lines."""
        explorer, base = self.explorer, self.explorer.base
        explorer.run_all(sweeps.missing_and_surplus_words(base, self._route))
        explorer.run_all(base.plus(*example) for example in self._route.examples)
        explorer.run_all(sweeps.related_flags(base, explorer.inputs))
        if not self.has_accepted:
            return
        self._sweep()
        explorer.run_all(self._for_rules())
        self._steering.cover()
        self._sweep()  # of the arguments that have turned up meanwhile
        self._give_the_rest()
        explorer.run_all(self._joined())
        self._steering.cover()

    def _find_base(self) -> Draft:
        """Return a draft that the script accepts. Failing that, the one that got furthest."""
        explorer = self.explorer
        required = [each.uses()[0] for each in explorer.inputs if each.required]
        least = explorer.base.plus(*required)
        best = explorer.run(least)
        if not self.has_accepted:
            explorer.run_all(least.plus(*example) for example in self._route.examples)
        if not self.has_accepted:
            best = self._steering.repair(best)
        # The line may be refused only for being empty, or for a reason that names nothing.
        for each in [each for each in explorer.inputs if not each.exits][:_MOST_GUESSES]:
            if not self.has_accepted and best.progress.read_all_words:
                explorer.run(best.draft.plus(each.uses()[0]))
        return explorer.accepted[0].draft if self.has_accepted else best.draft

    def _claim(self, stage: str, each: Input) -> bool:
        """Return whether an input is yet to have this stage, here or in another search."""
        above = self._route.names[: each.position.depth]
        return self._campaign.claim(stage, above, each.dest, each.flags, each.kind)

    def _sweep(self) -> None:
        explorer = self.explorer
        by_base: dict[int, list[Input]] = {}
        for each in explorer.inputs:
            if not each.variable and self._claim("sweep", each):
                by_base.setdefault(id(each.base), []).append(each)
        for inputs in by_base.values():
            base = explorer.base
            if own_base := inputs[0].base:
                base = self._steering.repair(explorer.run(base.joined(own_base))).draft
            Sweep(explorer, base).every_word(inputs, self._steering.inputs_read())

    def _for_rules(self) -> Iterator[Draft]:
        """Yield the values of the arguments in each rule of the schema together."""
        for rule in self._route.rules:
            members = [each for each in self.explorer.inputs if each.dest in rule]
            if self._campaign.claim("rule", *((each.dest, each.kind) for each in members)):
                yield from self._steering.combine(self.explorer.base, members, ())

    def _give_the_rest(self) -> None:
        """Look for an accepted line for each argument that has had none."""
        explorer = self.explorer
        for each in explorer.inputs:
            if each.variable or each.exits or explorer.has_given(each):
                continue
            if self._claim("give", each):
                self._give(each)

    def _give(self, target: Input) -> None:
        explorer = self.explorer
        for use in target.likely_uses()[:3]:
            trial = explorer.run(explorer.base.joined(target.base or Draft()).plus(use))
            if trial.progress.read_all_words and not explorer.has_given(target):
                self._steering.repair(trial, lambda other: _gives(other.draft, target))

    def _joined(self) -> Iterator[Draft]:
        """Yield pairs of lines as one: to show the order of the checks, and of the effects."""
        explorer = self.explorer
        is_exact = self._campaign.sides.bench.strictness == "exact"
        failures = itertools.combinations(explorer.failures.values(), 2)
        two_faults = [(a, b) for a, b in failures if is_exact or a.outcome != b.outcome]
        two_effects = list(itertools.combinations(explorer.accepted[1:], 2))
        for pairs in two_faults, two_effects:
            for first, second in self._random.sample(pairs, min(len(pairs), _MOST_JOINED)):
                added = replace(second.draft, uses=tuple(second.draft.beyond(explorer.base)))
                yield first.draft.joined(added)


def _gives(draft: Draft, target: Input) -> bool:
    """Return whether a draft has a use of this very argument."""
    uses = [use for use in draft.uses if use.dest == target.dest and use.words]
    return any(not target.flags or use.words[0].partition("=")[0] in target.flags for use in uses)
