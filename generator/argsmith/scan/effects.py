"""What the changes of a schema do to the repository's own command lines and config files."""

import argparse
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from argsmith.diff.change import AffectedLine, Change, Side
from argsmith.diff.verdict import Verdict as DiffVerdict
from argsmith.model.commands import Command, Module
from argsmith.model.secrets import Part
from argsmith.scan.judging import Verdict
from argsmith.scan.listening import is_known
from argsmith.scan.scanner import Checked

_NAME = re.compile(r"-*[A-Za-z_][\w.-]*")
_FLAG = re.compile(r"(?<![\w-])--?[A-Za-z][\w.-]*")
_TOGETHER = "the changes affect these lines, though no single one is known to"


@dataclass(frozen=True)
class Effect:
    """One thing that has become different for one line."""

    line: AffectedLine
    names: frozenset[str]  # of the arguments concerned, as `_key` spells them
    is_of_default: bool = False  # the line does not give the value


def effects(before: Checked, after: Checked) -> Iterator[Effect]:
    """Yield what has changed for a line that was checked with the old schema and the new."""
    known = {(each.rule, each.location.at) for each in before.findings if each.is_error}
    errors = [each for each in after.findings if each.is_error]
    for error in errors:
        if (error.rule, error.location.at) not in known:
            line = AffectedLine(error.location, error.message, is_broken=True)
            yield Effect(line, frozenset(map(_key, error.names)))
    for old, new in zip(before.verdicts, after.verdicts, strict=False):
        if old and new and old.values and new.values and not errors and not known:
            yield from _other_meanings(after, old, new)


def with_effects(changes: Sequence[Change], found: Iterable[Effect], old: Module) -> list[Change]:
    """Return the changes, each with the lines that it affects."""
    names = [_names_of(change, old) if change.breaking else set() for change in changes]
    lines: list[dict[AffectedLine, None]] = [{} for _ in changes]
    unexplained: dict[AffectedLine, None] = {}
    for effect in found:
        near = [index for index, each in enumerate(names) if _overlap(each, effect.names)]
        alike = [i for i in near if ("default" in changes[i].rule) == effect.is_of_default]
        for index in alike or near:
            lines[index][effect.line] = None
        if not near:
            unexplained[effect.line] = None
    result = [replace(c, lines=tuple(each)) for c, each in zip(changes, lines, strict=True)]
    if unexplained:
        side = Side(None, old.command.location)
        together = Change(DiffVerdict.BREAKING, "the command", _TOGETHER, side, side)
        result.insert(0, replace(together, rule="lines", lines=tuple(unexplained)))
    return result


def _other_meanings(checked: Checked, old: Verdict, new: Verdict) -> Iterator[Effect]:
    """Yield an effect for each attribute that has another value, before any step runs."""
    command = new.program.parsers[-1].command
    before, after = dict(_flat(old.values, "")), dict(_flat(new.values, ""))
    moved, secrets = _moved_attributes(command), _secrets(command)
    secrets |= _secrets(old.program.parsers[-1].command)
    for name, was in before.items():
        new_name = name if name in after else moved.get(name, name)
        now = after.get(new_name, was)
        if is_known([was, now]) and (was != now or type(was) is not type(now)):
            is_secret = any(f"{name}.".startswith(f"{secret}.") for secret in secrets)
            text = f"{name} has another value" if is_secret else f"{name} was {was!r}, is {now!r}"
            if old.is_open and name not in old.given and not checked.is_config:
                text += ", unless a value that reading does not show sets it"
            line = AffectedLine(checked.line.location, text, is_broken=False)
            yield Effect(line, frozenset([_key(name)]), name not in old.given)


def _flat(values: object, prefix: str) -> Iterator[tuple[str, object]]:
    for name, value in vars(values).items():
        if isinstance(value, argparse.Namespace):
            yield prefix + name, "on"
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _moved_attributes(command: Command) -> dict[str, str]:
    arguments = [argument for path in command.walk() for argument in path[-1].arguments]
    return {_key(old.name): each.dest for each in arguments for old in each.formerly}


def _secrets(command: Command) -> dict[str, tuple[Part, ...]]:
    arguments = [argument for path in command.walk() for argument in path[-1].arguments]
    return {each.dest: each.secrets for each in arguments if each.secrets}


def _names_of(change: Change, old: Module) -> set[str]:
    """Return every spelling of the arguments that a change is about."""
    names = [*change.dests, *_NAME.findall(change.element)[-1:], *_FLAG.findall(change.element)]
    if not change.dests:  # such as a rule, whose text names its flags
        names += _FLAG.findall(f"{change.old.text} {change.new.text}")
    for path in old.walk():
        for argument in path[-1].arguments:
            if argument.dest in change.dests:
                names += [argument.name, *argument.flags, *argument.negative_flags]
    return set(map(_key, names))


def _overlap(names: set[str], others: frozenset[str]) -> bool:
    """Return whether two sets share a name, or one has a section and the other its member."""
    pairs = ((f"{name}.", f"{other}.") for name in names for other in others)
    return any(a.startswith(b) or b.startswith(a) for a, b in pairs)


def _key(name: str) -> str:
    return name.lstrip("-").replace("-", "_")
