"""Run drafts on both sides, remember what they reached, and follow up what is new."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from argsmith.analysis.samples import WORDS_FOR_VARIABLES
from argsmith.verify.cases import Case
from argsmith.verify.influences import Influences
from argsmith.verify.inputs import Draft, Input
from argsmith.verify.routes import Route, RouteFinder
from argsmith.verify.side_by_side import Observations, SideBySide
from argsmith.verify.trials import Trial, trial_of
from argsmith.verify.wanted_files import kinds_of_reads, with_files

_MOST_FOLLOW_UPS = 500  # at a time


@dataclass
class Effort:
    """What has been spent on one goal."""

    seeds: set[Trial] = field(default_factory=set)  # the lines that were changed for it
    lines: int = 0


@dataclass
class Campaign:
    """What the searches of one entry point share."""

    sides: SideBySide
    finder: RouteFinder
    keeps_to_plain_lines: bool  # none that the modern style refuses on purpose
    influences: Influences = field(default_factory=Influences)
    efforts: dict[object, Effort] = field(default_factory=dict)  # by goal and subcommand
    done: set[object] = field(default_factory=set)  # the work that one of them has claimed

    def claim(self, *work: object) -> bool:
        """Return whether this work is yet to be done, and note that it will be."""
        is_new = work not in self.done
        self.done.add(work)
        return is_new


class Explorer:
    """What the drafts for one subcommand have shown. Each is added to the case `start`."""

    def __init__(self, campaign: Campaign, route: Route, start: Case) -> None:
        self.campaign, self.route, self.start = campaign, route, start
        self.inputs = list(route.inputs)  # more are added as they turn up
        self.base = Draft(route.names)  # what other drafts add to
        self.novel: list[Trial] = []  # each reached something new
        self.best: dict[int, Trial] = {}  # that reported each probe: the furthest, then the least
        self.failures: dict[object, Trial] = {}  # by outcome and place
        self.given: set[str] = set()  # the flags and positionals of the accepted lines
        self._sides = campaign.sides
        self._trials: dict[str, Trial] = {}
        self._features: set[object] = set()
        self._variables: set[str] = set()
        self._sizes: set[object] = set()
        self._follow_ups: deque[Draft] = deque()

    @property
    def accepted(self) -> list[Trial]:
        """Return the accepted lines that reached something new, the least first."""
        return sorted((each for each in self.novel if each.accepted), key=lambda t: t.draft.size)

    def run(self, draft: Draft) -> Trial:
        """Run a draft and all that it leads to."""
        trial = self._run_one(draft)
        for _ in range(_MOST_FOLLOW_UPS):
            if not self._follow_ups:
                break
            self._run_one(self._follow_ups.popleft())
        return trial

    def each(self, drafts: Iterable[Draft]) -> Iterator[Trial]:
        """Run the drafts as their trials are asked for. None may depend on an earlier one's."""
        if self.campaign.keeps_to_plain_lines:
            drafts = map(_without_nan, drafts)
        ours, ahead = itertools.tee(drafts)
        cases = (draft.case(self.start) for draft in ahead)
        unknown = (None if repr(case) in self._trials else case for case in cases)
        for _, draft in zip(self._sides.ahead_of(unknown), ours, strict=True):
            yield self.run(draft)

    def run_all(self, drafts: Iterable[Draft]) -> list[Trial]:
        """Run each of the drafts."""
        return list(self.each(drafts))

    def with_files(self, trial: Trial) -> Iterator[Draft]:
        """Yield a line again, with the files and folders that it looked for in vain."""
        roots = self._sides.script.search_path
        return with_files(trial.draft, trial.file_reads, self.inputs, roots)

    def has_given(self, target: Input) -> bool:
        """Return whether an argument was on an accepted line."""
        return not self.given.isdisjoint(target.flags or [target.dest])

    def _run_one(self, draft: Draft) -> Trial:
        case = draft.case(self.start)
        key = repr(case)
        if key not in self._trials:
            seen = self._sides.check(case)
            self._trials[key] = trial_of(draft, case.argv, seen)
            self._remember(self._trials[key], case, seen)
        return self._trials[key]

    def _remember(self, trial: Trial, case: Case, seen: Observations) -> None:
        draft = trial.draft
        for name in (*seen.script.env_reads, *seen.module.env_reads):
            self._add_variable(name, draft)
        self._add_arguments(draft, case, seen)
        for probe in trial.hits:
            best = self.best.setdefault(probe, trial)
            if (trial.progress, best.draft.size) > (best.progress, draft.size):
                self.best[probe] = trial
        if trial.accepted:
            self.given.update(word.partition("=")[0] for word in case.argv)
            self.given.update(use.dest for use in draft.uses if not use.variable)
        elif seen.script.help is None:
            self.failures.setdefault((trial.outcome, trial.traceback), trial)
        # What a statement did shows only on a line that is accepted, so that counts as new too.
        features = {(trial.accepted, probe) for probe in (None, *trial.hits)}
        features_of_files = kinds_of_reads(draft, trial.file_reads)
        if not (features <= self._features and features_of_files <= self._features):
            self._features.update(features, features_of_files)
            self.novel.append(trial)
            self._follow_ups += self.with_files(trial)
            if seen.script.missing:
                self._follow_ups.append(replace(draft, stand_ins_true=True))

    def _add_variable(self, name: str, draft: Draft) -> None:
        if name not in self._variables:
            self._variables.add(name)
            variable = Input(name, variable=True, words=list(WORDS_FOR_VARIABLES))
            self.inputs.append(variable)
            self._follow_ups += map(draft.plus, variable.uses())

    def _add_arguments(self, draft: Draft, case: Case, seen: Observations) -> None:
        """Learn of the arguments that a parser has only on some lines."""
        sizes = (tuple(seen.script.sizes), tuple(seen.module.sizes))
        if sizes in self._sizes:
            return
        self._sizes.add(sizes)
        known = {(each.flags, each.position) for each in self.inputs if not each.variable}
        for route in self.campaign.finder.routes(self._sides.describe(case)):
            for each in route.inputs if route.names == self.route.names else ():
                if (each.flags, each.position) not in known:
                    each.base = draft
                    self.inputs.append(each)


def _without_nan(draft: Draft) -> Draft:
    return draft.without(*(use.dest for use in draft.uses if {"nan", "inf"} & {*use.values}))
