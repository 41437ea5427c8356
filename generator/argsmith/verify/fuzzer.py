"""Draw command lines: first one argument at a time, then the combinations that matter."""

import itertools
import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from argsmith.verify import sweeps
from argsmith.verify.cases import Case
from argsmith.verify.coverage import StepCoverage
from argsmith.verify.explorer import Explorer
from argsmith.verify.hints import Hints, Inputs, ScriptCode
from argsmith.verify.inputs import Draft, Input, Position, Use
from argsmith.verify.routes import Route
from argsmith.verify.side_by_side import SideBySide

_MOST_FOR_A_CLUSTER = 36  # lines
_MOST_FOR_A_STAGE = 2500  # lines for all clusters, and again for the random stage
_PATIENCE = 120  # random lines in a row that may reach nothing new


@dataclass
class Campaign:
    """What the fuzzers of one entry point share."""

    sides: SideBySide
    code: ScriptCode
    coverage: StepCoverage
    done: set[object] = field(default_factory=set)  # the inputs and clusters that had their lines


@dataclass(frozen=True, order=True)
class _Progress:
    """How far the script got on a line. Greater is further."""

    past_argparse: bool
    blamed_word: int  # counted from the end, so never above 0
    arcs: int


class Fuzzer:
    """Searches one subcommand for a difference, which `SideBySide.check` raises."""

    def __init__(self, campaign: Campaign, route: Route, start: Case) -> None:
        self._campaign, self._route = campaign, route
        self._explorer = Explorer(campaign.sides, start, route.inputs)
        self._random = random.Random(0)
        self._base = Draft(route.names)  # what other drafts add to

    @property
    def has_accepted(self) -> bool:
        """Return whether the script has accepted one of its lines."""
        return bool(self._explorer.accepted)

    @property
    def base_case(self) -> Case:
        """Return the case on which the script got furthest in `skim`."""
        return self._base.case(self._explorer.start)

    @property
    def _inputs(self) -> list[Input]:
        return self._explorer.inputs

    def skim(self) -> None:
        """Run the few lines that show most differences: defaults, help, and every flag once."""
        asking_for_help = self._base.plus(Use("", ("--help",), Position(self._route.depth)))
        self._explorer.run_all([self._base, asking_for_help])
        self._base = self._find_base()
        if self.has_accepted:
            self._explorer.run_all(sweeps.every_flag(self._base, self._inputs))

    def call_afterwards(self, function: str) -> None:
        """Compare what a function of the namespace does with a few of the results."""
        accepted = self._explorer.accepted
        for draft in (*accepted[:1], *accepted[-3:]):
            self._campaign.sides.check(replace(draft.case(self._explorer.start), then=function))

    def search(self) -> None:
        """Run all the other lines."""
        base, run_all = self._base, self._explorer.run_all
        run_all(sweeps.missing_and_surplus_words(base, self._route))
        run_all(base.plus(*example) for example in self._route.examples)
        run_all(sweeps.related_flags(base, self._inputs))
        if not self.has_accepted:
            return
        untried = [each for each in self._inputs if self._claim("alone", [each])]
        self._combine()
        run_all(self._on_other_bases())
        run_all(sweeps.every_value(base, untried))
        for each in untried:
            run_all(sweeps.misuses(base, each, self._inputs, self._random))
        # Each stage may reach code that names further clusters.
        self._wander(self._combine())
        self._combine()
        run_all(self._two_faults())

    def _claim(self, stage: str, inputs: Iterable[Input]) -> bool:
        """Return whether these inputs are yet to have this stage, here or in another fuzzer."""
        names = self._route.names
        key = stage, *((each.dest, each.flags, names[: each.position.depth]) for each in inputs)
        new = key not in self._campaign.done
        self._campaign.done.add(key)
        return new

    def _find_base(self) -> Draft:
        """Return a draft that the script accepts. Failing that, the one that got furthest."""
        required = [each for each in self._inputs if each.required]
        best = self._base.plus(*(each.uses()[0] for each in required))
        best_progress = self._progress(best)
        examples = [best.plus(*example) for example in self._route.examples]
        for _ in range(len(required) + 4):
            if self.has_accepted:
                break
            before = best_progress
            for candidate in (*examples, *self._likely_repairs(best)):
                progress = self._progress(candidate)
                if self.has_accepted:
                    break
                if progress > best_progress:
                    best, best_progress = candidate, progress
            examples = []
            if best_progress == before:
                break
        return self._explorer.accepted[0] if self.has_accepted else best

    def _likely_repairs(self, draft: Draft) -> list[Draft]:
        tested = {name for cluster in self._clusters() for name in cluster}
        likely = [i for i in self._inputs if i.required or i.rivals or i.dest in tested]
        return [draft.plus(use) for each in likely for use in each.uses()]

    def _progress(self, draft: Draft) -> _Progress:
        seen = self._explorer.run(draft)
        if not seen.refused_by_argparse:
            return _Progress(True, 0, len(seen.arcs))
        argv = draft.case(self._explorer.start).argv
        blamed = next((i for i, word in enumerate(argv) if word in seen.blamed_flags), len(argv))
        return _Progress(False, blamed - len(argv), len(seen.arcs))

    def _clusters(self) -> list[Inputs]:
        """Return the inputs that interact, and teach each the constants that it is tested with."""
        hints = Hints({each.dest for each in self._inputs})
        hints.read_script(self._campaign.code, self._explorer.lines_run)
        for steps in self._campaign.coverage.bodies_reached(self._explorer.marks):
            hints.read_steps(steps)
        clusters = [*self._route.rules, *hints.clusters]
        for each in self._members(*clusters):
            if each.nargs != 0:
                each.add_for_conditions(hints.words[each.dest])
        return clusters

    def _members(self, *clusters: Inputs) -> list[Input]:
        dests = {name for cluster in clusters for name in cluster}
        return [each for each in self._inputs if each.dest in dests]

    def _combine(self) -> list[Input]:
        """Try the values of inputs that meet in one condition together. Return all such inputs."""
        clusters = self._clusters()
        tested = self._members(*clusters)
        fresh = [cluster for cluster in clusters if self._claim("mix", self._members(cluster))]
        for each in self._members(*fresh):
            self._explorer.run_all(map(self._base.plus, each.uses()))
        most = min(_MOST_FOR_A_CLUSTER, _MOST_FOR_A_STAGE // (len(fresh) or 1) + 1)
        required = {each.dest for each in tested if each.required}
        for cluster in fresh:
            options = [[None, *self._readable_uses(each)] for each in self._members(cluster)]
            if len(options) > 1:
                rest = self._base.without(*(set(cluster) - required))
                picks = self._picks(options, most)
                self._explorer.run_all(rest.plus(*filter(None, pick)) for pick in picks)
        return tested

    def _picks(self, options: list[list[Use | None]], most: int) -> Iterable[Sequence[Use | None]]:
        """Return every way to pick one of each, or `most` random ways if there are more."""
        if math.prod(map(len, options)) <= most:
            return itertools.product(*options)
        return [[self._random.choice(uses) for uses in options] for _ in range(most)]

    def _readable_uses(self, target: Input) -> list[Use]:
        """Return the uses that argparse lets through, one for each value that they give."""
        found: dict[object, Use] = {}
        for use in target.uses():
            seen = self._explorer.peek(self._base.plus(use))
            if not seen.word_was_refused:
                value = None if target.has_plain_type else seen.value_text(target.dest)
                found.setdefault(value or use, use)
        return list(found.values())

    def _on_other_bases(self) -> list[Draft]:
        """Return the refused novel drafts on other bases, in case the base got them refused."""
        accepted = self._explorer.accepted
        others = [draft for draft in accepted if self._base.beyond(draft)]
        shortest = sorted(others, key=lambda draft: len(draft.uses))[:3]
        refused = [draft for draft in self._explorer.novel if draft not in accepted]
        return [
            replace(draft, uses=other.uses).plus(*draft.beyond(self._base))
            for draft, other in itertools.product(refused, shortest)
        ]

    def _two_faults(self) -> list[Draft]:
        """Return drafts that fail in two places, which show the order of the checks."""
        pairs = itertools.combinations(self._explorer.failures.values(), 2)
        drafts = [first.plus(*second.beyond(self._base)) for first, second in pairs]
        return self._random.sample(drafts, min(len(drafts), _PATIENCE))

    def _wander(self, tested: list[Input]) -> None:
        """Change drafts that reached something new at random, for as long as that pays."""
        if not self._claim("wander", tested):
            tested = []
        favoured = [uses for each in tested if (uses := self._readable_uses(each))]
        ordinary = [each.uses()[:1] for each in self._inputs if not each.exits]
        if not (favoured or ordinary):
            return
        patience = _PATIENCE if tested else _PATIENCE // 8
        waited = 0
        for _ in range(_MOST_FOR_A_STAGE):
            known = len(self._explorer.novel)
            self._explorer.run(self._random_draft(favoured, ordinary))
            waited = 0 if len(self._explorer.novel) > known else waited + 1
            if waited > patience:
                return

    def _random_draft(self, favoured: list[list[Use]], ordinary: list[list[Use]]) -> Draft:
        """Return an earlier draft with a few uses changed. Each list holds one input's uses."""
        chance, explorer = self._random, self._explorer
        draft = chance.choice(chance.choice([explorer.novel or [self._base], explorer.accepted]))
        if draft.uses and chance.random() < 0.3:
            dropped = chance.choice(draft.uses)
            if dropped.dest:  # the name of a subcommand stays
                draft = draft.without(dropped.dest)
        for _ in range(chance.randint(1, 5)):
            pool = favoured or ordinary
            if favoured and ordinary and chance.random() >= 0.85:
                pool = ordinary
            draft = draft.plus(chance.choice(chance.choice(pool)))
        return draft
