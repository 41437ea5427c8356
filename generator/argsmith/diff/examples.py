"""Find a command line that shows a break, by trying candidates on both schemas."""

import argparse
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from argsmith.diff import valid_lines
from argsmith.diff.change import Change, Example, Probe
from argsmith.diff.pairing import CommandPair
from argsmith.diff.secrecy import without_secrets
from argsmith.diff.trials import Trial, Trials
from argsmith.execution.in_process import COMPUTED, Outcome, commands_run
from argsmith.execution.invocation import Invocation
from argsmith.model.commands import Command, secrets_of

_MOST_PROBES = 60  # tried for one change
_MOST_STARTS = 3  # of a command's own `examples`
_MOST_WORDS = 400  # on a line
_MOST_CONDITIONS = 6  # different ones in `x-when`, of which every combination is tried

Namespace = Mapping[str, object]


@dataclass(frozen=True)
class _Candidate:
    """A whole command line that holds a probe."""

    probe: Probe
    chain: tuple[Command, ...]  # the old commands that it runs
    line: Invocation
    control: Invocation  # without the probe, but in the sections and variants that it needs


@dataclass(frozen=True)
class _Break:
    """What a line does before the change, and after it."""

    old: str
    new: str


class ExampleFinder:
    """Finds examples for the changes of one independent command."""

    def __init__(self, root: CommandPair) -> None:
        self._root = root
        self._pairs = {id(pair.old): pair for pair in root.walk()}
        self._old = Trials(root.modules.old, root.old)
        self._new = Trials(root.modules.new, root.new)

    def example(self, change: Change) -> Example | None:
        """Return the first line that is seen to show the change, if there is one."""
        if not (self._old.can_start and self._new.can_start and self._settings):
            return None
        for probe in itertools.islice(change.probes, _MOST_PROBES):
            for candidate in self._candidates(probe, dict(change.context)):
                breaks = (self._break(change, candidate, each) for each in self._settings)
                shown = next(breaks)
                if shown and all(other == shown for other in breaks):
                    return self._example(candidate.line, shown)
        return None

    def _example(self, line: Invocation, shown: _Break) -> Example:
        module, command = self._root.modules.old, self._root.old
        parser = None if command is module.command else command.name
        prog = command.options.prog
        program = prog if prog and " " not in prog else f"{module.name}.py"
        return Example(parser, program, line, shown.old, shown.new)

    @cached_property
    def _settings(self) -> list[frozenset[str]]:
        """Return each set of conditions that may hold. A line must do the same in all of them."""
        conditions = sorted(self._old.conditions | self._new.conditions)
        if len(conditions) > _MOST_CONDITIONS:
            return []
        truths = itertools.product((False, True), repeat=len(conditions))
        return [frozenset(itertools.compress(conditions, each)) for each in truths]

    def _candidates(self, probe: Probe, context: valid_lines.Given) -> Iterator[_Candidate]:
        """Yield the probe on top of an empty line, and on top of the schema's examples."""
        written = valid_lines.examples_for(probe.path)[:_MOST_STARTS]
        examples = [without_secrets(self._root.old, example) for example in written]
        has_steps = any(command.steps for command in probe.path)
        for start in [*examples, {}] if has_steps else [{}, *examples]:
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
        return _Candidate(probe, chain, line, setting or control)

    def _break(
        self, change: Change, candidate: _Candidate, holding: frozenset[str]
    ) -> _Break | None:
        """Return what happens before and after, if it is a break and this change is its cause."""
        old = self._old.run(candidate.line, holding)
        if old is None or old.outcome.error is not None:
            return None
        new = self._new.run(candidate.line, holding)
        if new is None:
            return None
        before, after = old.outcome, new.outcome
        if after.error is not None:
            control = None if candidate.probe.refused else self._new.run(candidate.control, holding)
            if control and control.outcome.error == after.error:
                return None
            return _Break("works", f"error: {after.error}")
        if before.values is None or after.values is None:
            return (
                None if before.values == after.values else _Break(_ending(before), _ending(after))
            )
        return self._difference(change.dests, candidate.chain, old, new)

    def _difference(
        self, dests: Sequence[str], chain: tuple[Command, ...], old: Trial, new: Trial
    ) -> _Break | None:
        """Return the first of these attributes that differs, and that no step sets."""
        *_, pair = (self._pairs[id(command)] for command in chain if id(command) in self._pairs)
        before, after = old.outcome.values or {}, new.outcome.values or {}
        secrets = secrets_of((*chain, *pair.new_path, *self._first_parsers))
        for dest in dests:
            moved = pair.moved_attributes.get(dest, dest)
            if dest not in before or (moved in after and _is_kept(before[dest], after[moved])):
                continue
            is_computed = before[dest] is COMPUTED or after.get(moved) is COMPUTED
            is_final = old.is_final(dest) and new.is_final(moved)
            is_secret = dest in secrets or moved in secrets
            if is_final and not is_computed and not is_secret:
                return _Break(_attribute(before, dest), _attribute(after, moved))
        return None

    @cached_property
    def _first_parsers(self) -> list[Command]:
        root = self._root
        _, *olds = commands_run(root.modules.old, root.old)
        _, *news = commands_run(root.modules.new, root.new)
        return olds + news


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
