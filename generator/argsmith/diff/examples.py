"""Find a command line that shows a break, by trying candidates on both schemas."""

import argparse
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from argsmith.analysis.samples import is_opaque
from argsmith.diff import valid_lines
from argsmith.diff.change import Change, Example, Probe
from argsmith.diff.hazards import Hazards, Namespace
from argsmith.diff.pairing import CommandPair
from argsmith.diff.secrecy import without_secrets
from argsmith.execution.in_process import BareParser, Outcome, has_conditions
from argsmith.execution.invocation import Invocation
from argsmith.model.commands import Command, Module, secrets_of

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
    setting: Invocation  # the control, in the sections and variants that the probe needs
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
            for candidate in self._candidates(probe, dict(change.context)):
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

    def _candidates(self, probe: Probe, context: valid_lines.Given) -> Iterator[_Candidate]:
        """Yield the probe on top of the schema's examples, and on top of an empty line."""
        written = valid_lines.examples_for(probe.path)[:_MOST_STARTS]
        examples = [without_secrets(self._root.old, example) for example in written]
        steps_can_refuse = self._hazards(self._old, probe.path).can_refuse
        for start in [*examples, {}] if steps_can_refuse else [{}, *examples]:
            if candidate := self._candidate(probe, start, context):
                yield candidate

    def _candidate(
        self, probe: Probe, start: valid_lines.Given, context: valid_lines.Given
    ) -> _Candidate | None:
        root = self._root.old
        given = valid_lines.complete(probe.path, start, {**context, **probe.given}, probe.absent)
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
        in_context = valid_lines.complete(probe.path, plain, context) if context else None
        setting = valid_lines.invocation(root, in_context) if in_context else None
        guessed = tuple(valid_lines.guessed(root, plain, start))
        return _Candidate(probe, chain, line, control, setting or control, guessed)

    def _break(self, change: Change, candidate: _Candidate, parsers: _Parsers) -> _Break | None:
        """Return what happens before and after, if it is a break and this change is its cause."""
        old = parsers.old.run(candidate.line)
        if old.error is not None:
            return None
        if not self._steps_accept(candidate, old, parsers.old.run(candidate.control)):
            return None
        new = parsers.new.run(candidate.line)
        if new.error is not None:
            fails_anyway = new.error == parsers.new.run(candidate.setting).error
            if fails_anyway and not candidate.probe.refused:
                return None
            return _Break("works", f"error: {new.error}")
        if old.values is None or new.values is None:
            return None if old.values == new.values else _Break(_ending(old), _ending(new))
        return self._difference(change.dests, candidate.chain, old.values, new.values)

    def _difference(
        self, dests: Sequence[str], chain: tuple[Command, ...], old: Namespace, new: Namespace
    ) -> _Break | None:
        """Return the first of these attributes that is sure to differ in the real modules too."""
        *_, pair = (self._pairs[id(command)] for command in chain if id(command) in self._pairs)
        old_steps = self._hazards(self._old, chain)
        new_steps = self._hazards(self._new, pair.new_path)
        if new_steps.may_crash(new):
            return None
        secrets = secrets_of((*chain, *pair.new_path))
        for dest in dests:
            moved = pair.moved_attributes.get(dest, dest)
            if dest not in old or (moved in new and _is_kept(old[dest], new[moved])):
                continue
            is_computed = _is_computed(chain, dest) or _is_computed(pair.new_path, moved)
            is_hidden = old_steps.may_hide(dest) or new_steps.may_hide(moved)
            is_secret = dest in secrets or moved in secrets
            if not (is_hidden or is_secret or (is_computed and moved in new)):
                return _Break(_attribute(old, dest), _attribute(new, moved))
        return None

    def _steps_accept(self, candidate: _Candidate, outcome: Outcome, control: Outcome) -> bool:
        if outcome.values is None:
            return True
        hazards = self._hazards(self._old, candidate.chain)
        if control.values is None or hazards.refuse(control.values):
            return False
        if hazards.may_crash(outcome.values):
            return False
        # A guess is not known to work, so it must count as different from any value.
        working = {**control.values, **dict.fromkeys(candidate.guessed, NotImplemented)}
        return hazards.accept(outcome.values, working)

    def _hazards(self, module: Module, chain: Sequence[Command]) -> Hazards:
        key = id(module), id(chain[-1])
        if key not in self._known_hazards:
            self._known_hazards[key] = Hazards(module, chain)
        return self._known_hazards[key]


def _is_computed(chain: Sequence[Command], dest: str) -> bool:
    """Return whether the schema's own code may supply the attribute's value."""
    owners = [each for command in chain for each in command.arguments if each.dest == dest]
    return any(argument.default_expr or is_opaque(argument) for argument in owners)


def _is_kept(old: object, new: object) -> bool:
    """Return whether the values are the same, but for attributes that a namespace has gained."""
    match old, new:
        case argparse.Namespace(), argparse.Namespace():
            return _is_kept(vars(old), {name: x for name, x in vars(new).items() if name in old})
        case dict() as olds, dict() as news if olds.keys() == news.keys():
            return all(_is_kept(olds[key], news[key]) for key in olds)
        case list() as olds, list() as news if len(olds) == len(news):
            return all(map(_is_kept, olds, news))
    return repr(old) == repr(new)


def _can_be_pasted(line: Invocation) -> bool:
    texts = (*line.argv, *line.env.values(), *line.files.values())
    return len(line.argv) <= _MOST_WORDS and all(text.isprintable() for text in texts)


def _attribute(values: Namespace, dest: str) -> str:
    return f"args.{dest} is {values[dest]!r}" if dest in values else f"no args.{dest}"


def _ending(outcome: Outcome) -> str:
    return "prints and exits" if outcome.values is None else "runs"
