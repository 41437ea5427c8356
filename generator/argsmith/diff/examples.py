"""Find a command line that shows a break, by trying candidates on both schemas."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from argsmith.diff import lines
from argsmith.diff.change import Change, Example, Line, Probe
from argsmith.diff.hazards import Hazards
from argsmith.diff.pairing import CommandPair
from argsmith.diff.probes import opaque
from argsmith.diff.trial import Outcome, Trial, has_conditions
from argsmith.model.commands import Command, Module

_PROBES = 60  # tried for one change
_STARTS = 3  # of a command's own `examples`
_LONGEST = 400  # words on a line


@dataclass(frozen=True)
class _Candidate:
    probe: Probe
    chain: tuple[Command, ...]  # the old commands that it runs
    line: Line
    control: Line  # without the probe; the steps are taken to accept it, but for `guessed`
    guessed: tuple[str, ...]


class Finder:
    """Examples for one independent command."""

    def __init__(self, old: Module, new: Module, pair: CommandPair) -> None:
        self._modules = old, new
        self._pair = pair
        self._pairs = {id(each.old): each for each in pair.walk()}
        self._known: dict[tuple[int, int], Hazards] = {}

    def example(self, change: Change) -> Example | None:
        root, module = self._pair.old, self._modules[0]
        for probe in itertools.islice(change.probes, _PROBES):
            for candidate in self._candidates(probe):
                shown = [self._show(change, candidate, trials) for trials in self._trials]
                if shown[0] and None not in shown:
                    parser = None if root is module.command else root.name
                    prog = root.options.prog or ""
                    program = prog if prog and " " not in prog else f"{module.name}.py"
                    return Example(parser, program, candidate.line, *shown[0])
        return None

    @cached_property
    def _trials(self) -> list[tuple[Trial, Trial]]:
        """A line must show the break whether or not the conditional arguments exist."""
        old, new = self._pair.old, self._pair.new
        cases = (False, True) if has_conditions(old) or has_conditions(new) else (True,)
        return [(Trial(old, present=case), Trial(new, present=case)) for case in cases]

    def _candidates(self, probe: Probe) -> Iterator[_Candidate]:
        root = self._pair.old
        starts: list[lines.Given] = [*lines.examples_for(probe.path)[:_STARTS], {}]
        if not self._hazards(0, probe.path).can_refuse:
            starts.insert(0, starts.pop())
        for start in starts:
            given = lines.complete(probe.path, start, probe.given, probe.absent)
            chain = lines.chain_of(root, given) if given is not None else ()
            plain = lines.complete(chain, start, {}, frozenset()) if chain else None
            if given is not None and plain is not None:
                line, control = lines.write(root, given, probe), lines.write(root, plain)
                if line and control and _can_be_pasted(line):
                    guessed = tuple(lines.guessed(root, plain, start))
                    yield _Candidate(probe, chain, line, control, guessed)

    def _show(
        self, change: Change, candidate: _Candidate, trials: tuple[Trial, Trial]
    ) -> tuple[str, str] | None:
        """What happens before and after, if it is a break and this change is its cause."""
        probe, chain = candidate.probe, candidate.chain
        old, new = (trial.run(candidate.line) for trial in trials)
        old_control, new_control = (trial.run(candidate.control) for trial in trials)
        if old.error is not None or not self._steps_accept(candidate, old, old_control):
            return None
        if new.error is not None:
            if probe.refused or new.error != new_control.error:
                return "works", f"error: {new.error}"
        elif old.values is None or new.values is None:
            if old.values != new.values:
                return _ending(old), _ending(new)
        else:
            for dest in filter(old.values.__contains__, change.dests):
                before, after = _attribute(old, dest), _attribute(new, dest)
                if before != after and self._comes_through(chain, dest, dest in new.values):
                    return before, after
        return None

    def _steps_accept(self, candidate: _Candidate, outcome: Outcome, control: Outcome) -> bool:
        if outcome.values is None:
            return True
        hazards = self._hazards(0, candidate.chain)
        if control.values is None or hazards.refuse(control.values):
            return False
        working = {**control.values, **dict.fromkeys(candidate.guessed, NotImplemented)}
        return hazards.accept(outcome.values, working)

    def _comes_through(self, chain: Sequence[Command], dest: str, in_both: bool) -> bool:
        """Whether a difference in this attribute is sure to be there in the real modules too."""
        pairs = [self._pairs[id(command)] for command in chain if id(command) in self._pairs]
        chains = chain, pairs[-1].new_path
        owners = (a for each in chains for c in each for a in c.arguments if a.dest == dest)
        if in_both and any(a.default_expr or opaque(a) for a in owners):
            return False
        return not any(self._hazards(i, each).may_hide(dest) for i, each in enumerate(chains))

    def _hazards(self, side: int, chain: Sequence[Command]) -> Hazards:
        key = side, id(chain[-1])
        if key not in self._known:
            self._known[key] = Hazards(self._modules[side], chain)
        return self._known[key]


def _can_be_pasted(line: Line) -> bool:
    texts = (*line.words, *line.environment.values(), *line.files.values())
    return len(line.words) <= _LONGEST and all(text.isprintable() for text in texts)


def _attribute(outcome: Outcome, dest: str) -> str:
    values = outcome.values or {}
    return f"args.{dest} is {values[dest]!r}" if dest in values else f"no args.{dest}"


def _ending(outcome: Outcome) -> str:
    return "prints and exits" if outcome.values is None else "runs"
