"""Change lines so that they reach what is still untested, and so that they are accepted there."""

import itertools
import math
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from argsmith.analysis.samples import words_around
from argsmith.verify.explorer import Effort, Explorer
from argsmith.verify.goals import Goal, Site
from argsmith.verify.influences import Lead, words_for
from argsmith.verify.inputs import Draft, Input, Use
from argsmith.verify.trials import Trial

_PRIMES = ("29", "5", "13", "3", "23", "11", "19", "17")
_MOST_INPUTS = len(_PRIMES)  # that are changed for one statement
_MOST_COMBINATIONS = 40
_MOST_ATTEMPTS = 4  # on one goal, each from another line
_LINES_FOR_GOALS = 600  # of a round, shared among the goals that are not met
_LEAST_FOR_A_GOAL, _MOST_FOR_A_GOAL = 40, 300
_FIRST_USES = 7  # of each input, before any gets its others
_MOST_REPAIRS = 12  # of one line, one after the other
_MOST_PARTNERS = 4  # accepted lines with which a refused one is joined


class Steering:
    """Steers one explorer."""

    def __init__(self, explorer: Explorer) -> None:
        self._explorer, self._campaign = explorer, explorer.campaign
        self._coverage = explorer.campaign.sides.bench.coverage
        self._random = random.Random(0)

    def inputs_read(self) -> set[str]:
        """Return the attributes and variables that the code after parsing is known to use."""
        return {name for site in self._coverage.sites() for name in self._lead(site).inputs}

    def cover(self) -> None:
        """Pursue each goal that is not met, and vary each statement, while that leads further."""
        known = None
        while known != len(self._explorer.novel):
            known = len(self._explorer.novel)
            for site in self._coverage.sites():
                self._vary(site)
            goals = [goal for goal in self._coverage.goals() if not self._coverage.is_met(goal)]
            near = [goal for goal in goals if goal.site.reached in self._explorer.best]
            share = _LINES_FOR_GOALS // (len(near) or 1)
            for goal in goals:
                self._pursue(goal, min(max(share, _LEAST_FOR_A_GOAL), _MOST_FOR_A_GOAL))
            self._explorer.run_all(self._effects_at_limits())
            for goal in self._coverage.goals():
                if goal.only_with is not None and goal.refusals:
                    self._let_limit_decide(goal)

    def repair(self, trial: Trial, keeps: Callable[[Trial], bool] = lambda trial: True) -> Trial:
        """Return an accepted line of which `keeps` holds, or else the one that got furthest."""
        reasons = {trial.summary}
        for _ in range(_MOST_REPAIRS):
            if trial.accepted:
                break
            better = (each for each in self._repairs(trial) if _is_better(each, trial, reasons))
            found = next(filter(keeps, better), None)
            if found is None:
                break
            trial = found
            reasons.add(trial.summary)
        return trial

    def combine(self, draft: Draft, inputs: Sequence[Input], words: Sequence[str]) -> list[Draft]:
        """Return every way to give these inputs together, or some random ways if there are many."""
        options: list[list[Use | None]] = [[None, *each.likely_uses(words)] for each in inputs]
        picks: Iterable[Sequence[Use | None]] = itertools.product(*options)
        if math.prod(map(len, options)) > _MOST_COMBINATIONS:
            picks = [list(map(self._random.choice, options)) for _ in range(_MOST_COMBINATIONS)]
        rest = draft.without(*(each.dest for each in inputs if not each.required))
        return [rest.plus(*filter(None, pick)) for pick in picks]

    def _pursue(self, goal: Goal, most_lines: int) -> None:
        """Try to meet a goal, from each line that came closest and is yet to be tried."""
        tally = self._campaign.sides.bench.tally
        effort = self._campaign.efforts.setdefault((goal, self._explorer.route.names), Effort())
        best, tried = self._explorer.best, effort.seeds
        for probe in (goal.probe, *goal.near, goal.site.reached, goal.probe):
            seed = best.get(probe)
            if self._coverage.is_met(goal) or len(tried) == _MOST_ATTEMPTS:
                return
            if seed is None or seed in tried:
                continue
            if probe == goal.site.reached and any(each in best for each in goal.near):
                continue
            tried.add(seed)
            if goal.probe in seed.hits:
                self.repair(seed, lambda trial: goal.probe in trial.hits)
            else:
                lead = self._lead(goal.site, goal)
                trials = self._variations(seed, lead, goal.site.comparisons)
                first_line, allowed = tally.lines, max(most_lines - effort.lines, _FIRST_USES)
                for _ in trials:
                    if self._coverage.is_met(goal) or tally.lines >= first_line + allowed:
                        break
                effort.lines += tally.lines - first_line

    def _vary(self, site: Site) -> None:
        """Give other values to what a statement reads, on a line where its effect shows."""
        seed = self._explorer.best.get(site.reached)
        if seed is None or not seed.accepted or not self._campaign.claim(site):
            return
        lead = self._lead(site)
        inputs = self._inputs_named(lead.inputs)
        # What only leads to the statement, or to its operands, is varied where it is read itself.
        for each in self._inputs_named(lead.direct) or inputs[:2]:
            self._explorer.run_all(map(seed.draft.plus, each.likely_uses(lead.words[:12])))
        # With another number in each input, none of them can stand in for another.
        numbers = [each for each in inputs if each.type_name in ("int", "float")]
        distinct = [each.likely_uses([_PRIMES[n]])[0] for n, each in enumerate(numbers)]
        self._explorer.run(seed.draft.plus(*distinct))

    def _effects_at_limits(self) -> Iterator[Draft]:
        """Yield each line on which a statement has an effect, with each case of the tests above it.

        A test that is off by one shows only on a line where the statement makes a difference.
        """
        shown: dict[Site, dict[Trial, None]] = {}
        for goal in self._coverage.goals():
            trial = self._explorer.best.get(goal.probe)
            if goal.focus and trial and trial.accepted:
                shown.setdefault(goal.site, {})[trial] = None
        for site, effects in shown.items():
            for guard in site.guards:
                deciding = self._lead(guard).inputs
                for effect, case in itertools.product(effects, shown.get(guard, ())):
                    yield effect.draft.taking(deciding, case.draft)

    def _let_limit_decide(self, limit: Goal) -> None:
        """Put a limit of a check on a line where the check's other operands would refuse."""
        best = self._explorer.best
        at_limit, refused = best.get(limit.probe), best.get(limit.refusals[0])
        if not at_limit or not refused or not self._campaign.claim("decide", limit):
            return
        deciding = self._lead(limit.site, limit).direct
        draft = refused.draft.taking(deciding, at_limit.draft)
        trial = self._explorer.run(draft)
        if trial.traceback != refused.traceback:  # a later check may hide which side got past it
            self.repair(trial, lambda other: set(draft.uses) <= set(other.draft.uses))

    def _repairs(self, trial: Trial) -> Iterator[Trial]:
        """Yield lines that may get past the place where this one was refused."""
        explorer, draft = self._explorer, trial.draft
        added = replace(draft, uses=tuple(draft.beyond(explorer.base)))
        partners = explorer.accepted[:_MOST_PARTNERS]
        yield from explorer.each(partner.draft.joined(added) for partner in partners)
        yield from explorer.each(explorer.with_files(trial))
        words = set(re.findall(r"[\w-]+", trial.summary))
        named = [each.dest for each in explorer.inputs if words & {each.dest, *each.flags}]
        if trial.refused_by_argparse:
            yield from self._variations(trial, Lead(tuple(named)), ())
            return
        for path, line in reversed(trial.traceback):
            for site in self._coverage.sites_at(path, line):
                lead = self._lead(site)
                comparisons = [n for each in (site, *site.guards) for n in each.comparisons]
                yield from self._variations(trial, lead, comparisons)
        yield from self._variations(trial, Lead(tuple(named)), ())

    def _variations(self, seed: Trial, lead: Lead, comparisons: Sequence[int]) -> Iterator[Trial]:
        """Yield a line with one input changed at a time, and then with several."""
        explorer = self._explorer
        # What the line itself adds is what brought it here, as into a converter.
        own = [use.dest for use in seed.draft.beyond(explorer.base)]
        inputs = self._inputs_named([*lead.inputs, *(own if len(own) <= 3 else ())])
        pairs = [pair for probe in comparisons for pair in seed.operands.get(probe, ())]
        compared = [word for pair in pairs for value in pair[::-1] for word in words_for(value)]
        words = [*lead.words[:12], *compared, *lead.words[12:]]
        further: list[Draft] = []
        for each in inputs:
            uses = each.likely_uses([*words[:3], *_extended(seed.draft, each, words), *words[3:]])
            further += map(seed.draft.plus, uses[_FIRST_USES:])
            drafts = [*map(seed.draft.plus, uses[:_FIRST_USES]), seed.draft.without(each.dest)]
            if each.type_name == "str" and seed.file_reads:  # a name that no other input has
                drafts.insert(0, seed.draft.plus(each.likely_uses([each.dest])[0]))
            trials = []
            for trial in explorer.each(drafts):
                yield trial
                trials.append(trial)
            yield from self._with_new_files(seed, trials)
            for probe in comparisons:
                yield from self._towards_equal(seed, each, probe, trials)
        together = self.combine(seed.draft, inputs[:4], words) if len(inputs) > 1 else []
        alternating = itertools.chain.from_iterable(itertools.zip_longest(further, together))
        yield from explorer.each(filter(None, alternating))

    def _with_new_files(self, seed: Trial, trials: Sequence[Trial]) -> Iterator[Trial]:
        asking = [each for each in trials if each.file_reads.keys() - seed.file_reads.keys()]
        for trial in asking[:2]:
            yield from self._explorer.each(self._explorer.with_files(trial))

    def _towards_equal(
        self, seed: Trial, target: Input, probe: int, trials: Sequence[Trial]
    ) -> Iterator[Trial]:
        """Yield lines with the number that makes a comparison's sides equal, by secants."""
        points = dict(filter(None, (_point(each, target, probe) for each in trials)))
        for _ in range(4):
            if len(points) < 2 or 0 in points:
                return
            (first, x), (second, y) = sorted(points.items(), key=lambda p: abs(p[0]))[:2]
            root = x - first * (y - x) / (second - first)
            if not abs(root) < 1e15:
                return
            is_whole = target.type_name == "int" or round(root, 9).is_integer()
            words = words_around(round(root) if is_whole else root)
            drafts = [seed.draft.plus(target.use(target.filled(word))) for word in words]
            for trial in self._explorer.each(drafts):
                yield trial
                points.update(filter(None, [_point(trial, target, probe)]))

    def _lead(self, site: Site, goal: Goal | None = None) -> Lead:
        influences = self._campaign.influences
        influences.read(self._coverage.sites())
        names = {each.dest for each in self._explorer.inputs}
        return influences.lead(site, names, goal.focus if goal else None)

    def _inputs_named(self, names: Iterable[str]) -> list[Input]:
        by_dest: dict[str, list[Input]] = {name: [] for name in names}
        for each in self._explorer.inputs:
            if each.dest in by_dest and not each.exits:
                by_dest[each.dest].append(each)
        return [each for sharing in by_dest.values() for each in sharing][:_MOST_INPUTS]


def _is_better(trial: Trial, last: Trial, reasons: set[str]) -> bool:
    """Return whether a line got further, or lacks another word than the lines before it."""
    if trial.progress == last.progress and trial.progress.read_all_words:
        return trial.refused_by_argparse and trial.summary not in reasons
    return trial.progress > last.progress


def _extended(draft: Draft, target: Input, words: Sequence[str]) -> list[str]:
    """Return the text that an input has, with one of the first words after it or before it."""
    given = [use.values[0] for use in draft.uses if use.dest == target.dest and use.values]
    pairs = itertools.product(given, words[:2])
    return [
        text for own, word in pairs for text in (own + word, word + own) if not word.isdecimal()
    ]


def _point(trial: Trial, target: Input, probe: int) -> tuple[float, float] | None:
    """Return by how much a comparison's sides differed, and the number that the input had."""
    given = [use.values for use in trial.draft.uses if use.dest == target.dest]
    try:
        ((word, *_),) = given
        left, right = trial.operands[probe][0]
        point = float(left - right), float(word)
    except (KeyError, TypeError, ValueError):
        return None
    return point if math.isfinite(sum(point)) else None
