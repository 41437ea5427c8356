"""Find a command line that shows a break, by trying candidates on both schemas."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from argsmith.analysis.samples import is_opaque
from argsmith.diff import valid_lines
from argsmith.diff.change import Change, Example, Probe
from argsmith.diff.hazards import Hazards
from argsmith.diff.pairing import CommandPair
from argsmith.execution.in_process import BareParser, Outcome, has_conditions
from argsmith.execution.invocation import Invocation
from argsmith.model.commands import Command, Module

_MOST_PROBES = 60  # tried for one change
_MOST_STARTS = 3  # of a command's own `examples`
_MOST_WORDS = 400  # on a line


@dataclass(frozen=True)
class _Candidate:
    """A whole command line that holds a probe."""

    probe: Probe
    chain: tuple[Command, ...]  # the old commands that it runs
    line: Invocation
    control: Invocation  # without the probe; the steps are taken to accept it, but for `guessed`
    guessed: tuple[str, ...]  # the attributes whose values were made up


@dataclass(frozen=True)
class _Parsers:
    """The same command in both schemas."""

    old: BareParser
    new: BareParser


@dataclass(frozen=True)
class _Break:
    """What a line does before the change, and after it."""

    old: str
    new: str


class ExampleFinder:
    """Finds examples for the changes of one independent command."""

    def __init__(self, old: Module, new: Module, root: CommandPair) -> None:
        self._old, self._new = old, new
        self._root = root
        self._pairs = {id(pair.old): pair for pair in root.walk()}
        self._known_hazards: dict[tuple[int, int], Hazards] = {}

    def example(self, change: Change) -> Example | None:
        """Return the first line that is seen to show the change, if there is one."""
        for probe in itertools.islice(change.probes, _MOST_PROBES):
            for candidate in self._candidates(probe):
                breaks = [self._break(change, candidate, parsers) for parsers in self._parsers]
                if breaks[0] and all(breaks):
                    return self._example(candidate.line, breaks[0])
        return None

    def _example(self, line: Invocation, shown: _Break) -> Example:
        command = self._root.old
        parser = None if command is self._old.command else command.name
        prog = command.options.prog
        program = prog if prog and " " not in prog else f"{self._old.name}.py"
        return Example(parser, program, line, shown.old, shown.new)

    @cached_property
    def _parsers(self) -> list[_Parsers]:
        """Return the parsers to try. A line must work with and without conditional arguments."""
        old, new = self._root.old, self._root.new
        cases = (False, True) if has_conditions(old) or has_conditions(new) else (True,)
        return [
            _Parsers(BareParser(old, conditions_hold=case), BareParser(new, conditions_hold=case))
            for case in cases
        ]

    def _candidates(self, probe: Probe) -> Iterator[_Candidate]:
        """Yield the probe on top of the schema's examples, and on top of an empty line."""
        examples = valid_lines.examples_for(probe.path)[:_MOST_STARTS]
        steps_can_refuse = self._hazards(self._old, probe.path).can_refuse
        for start in [*examples, {}] if steps_can_refuse else [{}, *examples]:
            if candidate := self._candidate(probe, start):
                yield candidate

    def _candidate(self, probe: Probe, start: valid_lines.Given) -> _Candidate | None:
        root = self._root.old
        given = valid_lines.complete(probe.path, start, probe.given, probe.absent)
        if given is None:
            return None
        chain = valid_lines.chain_of(root, given)
        plain = valid_lines.complete(chain, start)
        if plain is None:
            return None
        line = valid_lines.invocation(root, given, probe)
        control = valid_lines.invocation(root, plain)
        if not (line and control and _can_be_pasted(line)):
            return None
        guessed = tuple(valid_lines.guessed(root, plain, start))
        return _Candidate(probe, chain, line, control, guessed)

    def _break(self, change: Change, candidate: _Candidate, parsers: _Parsers) -> _Break | None:
        """Return what happens before and after, if it is a break and this change is its cause."""
        old = parsers.old.run(candidate.line)
        if old.error is not None:
            return None
        if not self._steps_accept(candidate, old, parsers.old.run(candidate.control)):
            return None
        new = parsers.new.run(candidate.line)
        if new.error is not None:
            fails_anyway = new.error == parsers.new.run(candidate.control).error
            if fails_anyway and not candidate.probe.refused:
                return None
            return _Break("works", f"error: {new.error}")
        if old.values is None or new.values is None:
            return None if old.values == new.values else _Break(_ending(old), _ending(new))
        for dest in change.dests:
            before, after = _attribute(old, dest), _attribute(new, dest)
            differs = dest in old.values and before != after
            if differs and self._comes_through(candidate.chain, dest, in_both=dest in new.values):
                return _Break(before, after)
        return None

    def _steps_accept(self, candidate: _Candidate, outcome: Outcome, control: Outcome) -> bool:
        if outcome.values is None:
            return True
        hazards = self._hazards(self._old, candidate.chain)
        if control.values is None or hazards.refuse(control.values):
            return False
        # A guess is not known to work, so it must count as different from any value.
        working = {**control.values, **dict.fromkeys(candidate.guessed, NotImplemented)}
        return hazards.accept(outcome.values, working)

    def _comes_through(self, chain: Sequence[Command], dest: str, *, in_both: bool) -> bool:
        """Return whether a difference in this attribute is sure to be in the real modules too."""
        pairs = [self._pairs[id(command)] for command in chain if id(command) in self._pairs]
        new_chain = pairs[-1].new_path
        if in_both and any(_is_computed(command, dest) for command in (*chain, *new_chain)):
            return False
        old_steps, new_steps = self._hazards(self._old, chain), self._hazards(self._new, new_chain)
        return not (old_steps.may_hide(dest) or new_steps.may_hide(dest))

    def _hazards(self, module: Module, chain: Sequence[Command]) -> Hazards:
        key = id(module), id(chain[-1])
        if key not in self._known_hazards:
            self._known_hazards[key] = Hazards(module, chain)
        return self._known_hazards[key]


def _is_computed(command: Command, dest: str) -> bool:
    """Return whether the schema's own code may supply the attribute's value."""
    owners = [argument for argument in command.arguments if argument.dest == dest]
    return any(argument.default_expr or is_opaque(argument) for argument in owners)


def _can_be_pasted(line: Invocation) -> bool:
    texts = (*line.argv, *line.env.values(), *line.files.values())
    return len(line.argv) <= _MOST_WORDS and all(text.isprintable() for text in texts)


def _attribute(outcome: Outcome, dest: str) -> str:
    values = outcome.values or {}
    return f"args.{dest} is {values[dest]!r}" if dest in values else f"no args.{dest}"


def _ending(outcome: Outcome) -> str:
    return "prints and exits" if outcome.values is None else "runs"
