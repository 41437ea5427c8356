"""Grow a probe into whole command lines that the old schema's rules accept."""

import itertools
import json
from collections.abc import Iterator, Mapping, Sequence

from argsmith.analysis.samples import combinations, tests_of
from argsmith.analysis.spelling import spell_command
from argsmith.analysis.validation import accepts, given_problem
from argsmith.diff import probes
from argsmith.diff.change import Line, Probe
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.values import Json

Given = dict[str, Json]

CONFIG_FILE = "run.json"
_TRIES = 300  # ways to meet one rule
_REPAIRS = 12


def complete(
    path: Sequence[Command], start: Given, fixed: Mapping[str, Json], absent: frozenset[str]
) -> Given | None:
    """Add to `start` what it takes to be valid. `fixed` and `absent` are about the last command."""
    command, *below = path
    if below:
        inner = complete(below, start.get(below[0].name, {}), fixed, absent)
        if inner is None:
            return None
        fixed, absent = {below[0].name: inner}, frozenset()
    else:
        fixed = {name: _value(command.members[name], value) for name, value in fixed.items()}
    rivals = {rival for name in fixed for rival in _rivals(command, name)}
    given = {k: x for k, x in start.items() if k not in absent and k not in rivals} | dict(fixed)
    locked = absent | rivals | set(fixed)
    for names in _wanted(command, given):
        if not any(name in given for name in names):
            free = ((n, x) for n in names if n not in locked for x in _options(command, n))
            given |= dict(itertools.islice(free, 1))
    for _ in range(_REPAIRS):
        given = _repair(command, given, locked)
    return None if given_problem(command, given) else given


def examples_for(path: Sequence[Command]) -> list[Given]:
    """The schema's own examples that go down this path, as values of its first command."""
    command, *below = path
    if not below:
        return list(command.examples)
    name = below[0].name
    own = [example for example in command.examples if name in example]
    return own + [{name: example} for example in examples_for(below)]


def chain_of(command: Command, given: Given) -> tuple[Command, ...]:
    """The command, and each subcommand that these values choose."""
    for subcommand in command.subcommands:
        if subcommand.name in given:
            return command, *chain_of(subcommand, given[subcommand.name])
    return (command,)


def guessed(command: Command, given: Given, start: Given) -> Iterator[str]:
    """The attributes whose values come neither from `start` nor from the argument's examples."""
    for name, value in given.items():
        member = command.members[name]
        if isinstance(member, Command):
            yield from guessed(member, value, start.get(name, {}))
        elif value not in (start.get(name), *member.examples):
            yield member.dest


def write(root: Command, given: Given, probe: Probe | None = None) -> Line | None:
    """The line for these values, with those of the probe given in its own way."""
    words: list[str] = []
    files = {}
    for command in chain_of(root, given):
        here = probe if probe and command is probe.path[-1] else None
        if command is not root:
            words.append(here.alias if here and here.alias else command.name)
            given = given[command.name]
        special = here and (here.words or here.environment or here.config is not None)
        elsewhere = here.given if here and special else {}
        members = command.members
        own = {
            k: x
            for k, x in given.items()
            if isinstance(members[k], Argument) and k not in elsewhere
        }
        spelled = spell_command(command, own)
        if spelled is None:
            return None
        words += [*spelled, *(here.words if here else ())]
        if here and here.config is not None:
            nested: Json = dict(here.config)
            for parent in reversed(here.path[1:]):
                nested = {parent.name: nested}
            files[CONFIG_FILE] = json.dumps(nested, ensure_ascii=False)
            words += [*(() if here.words else root.options.config[:1]), CONFIG_FILE]
    return Line(tuple(words), probe.environment if probe else {}, files)


def _value(member: Argument | Command, value: Json) -> Json:
    if isinstance(member, Argument):
        return value
    return complete([member], value, {}, frozenset()) or value


def _rivals(command: Command, name: str) -> list[str]:
    """The members that cannot be given beside this one."""
    member = command.members[name]
    if isinstance(member, Command):
        return [other.name for other in command.subcommands if other is not member]
    group = command.group_of(member)
    if not (group and group.exclusive):
        return []
    return [a.name for a in command.arguments if a.group == group.name and a is not member]


def _wanted(command: Command, given: Given) -> Iterator[list[str]]:
    """Lists of names, of each of which one must be given."""
    yield from ([a.name] for a in command.arguments if a.required and not command.conditions(a))
    for group in (group for group in command.groups if group.required and not group.when):
        yield [a.name for a in command.arguments if a.group == group.name]
    if command.subparsers and command.subparsers.required:
        yield [subcommand.name for subcommand in command.subcommands]
    # An optional positional would take a word that is meant for one after it.
    order = [argument.name for argument in command.arguments if argument.positional]
    chosen = chain_of(command, given)[1:]
    below = any(argument.positional for each in chosen for argument in each.arguments)
    last = max((index for index, name in enumerate(order) if name in given), default=0)
    yield from ([name] for name in (order if below else order[:last]))


def _options(command: Command, name: str) -> list[Json]:
    member = command.members[name]
    if isinstance(member, Command):
        inner = complete([member], {}, {}, frozenset())
        return [] if inner is None else [inner]
    tests = tests_of(name, *(rule.schema for rule in command.rules))
    return [value for value, _ in probes.spellings((command,), member, *tests)]


def _repair(command: Command, given: Given, locked: frozenset[str]) -> Given:
    """Meet the first rule that is broken, by adding or changing as few values as it takes."""
    rule = next((rule for rule in command.rules if not accepts(rule.schema, given)), None)
    if rule is None:
        return given
    options = {name: _options(command, name) for name in rule.names if name not in locked}
    bare = {name: value for name, value in given.items() if name not in options}
    for extra in itertools.islice(combinations(options), _TRIES):
        for attempt in (given | extra, bare | extra):
            if accepts(rule.schema, attempt):
                return attempt
    return given
