"""Grow a probe into whole command lines that the old schema's rules accept."""

from collections.abc import Iterator, Mapping, Sequence

from argsmith.analysis.samples import combinations, tests_of
from argsmith.analysis.spelling import spell_command, spell_config
from argsmith.analysis.validation import accepts, given_problem
from argsmith.diff.change import Probe
from argsmith.diff.pairing import positionals
from argsmith.diff.probes import typed_values
from argsmith.execution.invocation import Invocation
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.values import Json

Given = dict[str, Json]

_CONFIG_FILE = "run.json"
_MOST_REPAIRS = 12


def complete(
    path: Sequence[Command],
    start: Given,
    fixed: Mapping[str, Json] | None = None,
    absent: frozenset[str] = frozenset(),
) -> Given | None:
    """Return `start` with what it takes to be valid, or None if no way is found.

    `fixed` are the values that the last command must get, and `absent` those that it must not.
    """
    command, *below = path
    if not below:
        values = {name: _whole(command.members[name], x) for name, x in (fixed or {}).items()}
        return _complete_command(command, start, values, absent)
    name = below[0].name
    inner = complete(below, start.get(name, {}), fixed, absent)
    return None if inner is None else _complete_command(command, start, {name: inner}, frozenset())


def examples_for(path: Sequence[Command]) -> list[Given]:
    """Return the schema's own examples that go down this path, as values of its first command."""
    command, *below = path
    if not below:
        return list(command.examples)
    name = below[0].name
    own = [example for example in command.examples if name in example]
    return own + [{name: example} for example in examples_for(below)]


def chain_of(command: Command, given: Given) -> tuple[Command, ...]:
    """Return the command, and each subcommand that these values choose."""
    for subcommand in command.subcommands:
        if subcommand.name in given:
            return command, *chain_of(subcommand, given[subcommand.name])
    return (command,)


def guessed(command: Command, given: Given, start: Given) -> Iterator[str]:
    """Yield the attributes whose values come neither from `start` nor from their examples."""
    for name, value in given.items():
        member = command.members[name]
        if isinstance(member, Command):
            yield from guessed(member, value, start.get(name, {}))
        elif value not in (start.get(name), *member.examples):
            yield member.dest


def invocation(root: Command, given: Given, probe: Probe | None = None) -> Invocation | None:
    """Return the run that gives these values, with those of the probe given in its own way."""
    argv: list[str] = []
    files = {}
    for command in chain_of(root, given):
        here = probe if probe and command is probe.path[-1] else Probe((command,))
        if command is not root:
            argv.append(here.alias or command.name)
            given = given[command.name]
        elsewhere = {subcommand.name for subcommand in command.subcommands}
        if here.spells_given:
            elsewhere.update(here.given)
        words = spell_command(command, {k: x for k, x in given.items() if k not in elsewhere})
        if words is None:
            return None
        argv += [*words, *here.words]
        if here.config is not None:
            files[_CONFIG_FILE] = spell_config(here.path, here.config)
            if not here.words:  # otherwise they end in the flag
                argv += root.options.config[:1]
            argv.append(_CONFIG_FILE)
    return Invocation(tuple(argv), probe.env if probe else {}, files)


def _complete_command(
    command: Command, start: Given, fixed: Given, absent: frozenset[str]
) -> Given | None:
    excluded = set(absent)
    for name in fixed:
        excluded.update(_rivals(command, name))
    given = {name: value for name, value in start.items() if name not in excluded} | fixed
    locked = excluded | set(fixed)
    for names in _required(command):
        _give_one(command, names, given, locked)
    for name in _earlier_positionals(command, given):
        _give_one(command, [name], given, locked)
    for _ in range(_MOST_REPAIRS):
        repaired = _repair(command, given, locked)
        if repaired is None:
            break
        given = repaired
    return None if given_problem(command, given) else given


def _whole(member: Argument | Command, value: Json) -> Json:
    """Return an argument's value as it is, and a subcommand's values completed."""
    if isinstance(member, Argument):
        return value
    return complete([member], value) or value


def _rivals(command: Command, name: str) -> list[str]:
    """Return the members that cannot be given beside this one."""
    member = command.members[name]
    if isinstance(member, Command):
        return [other.name for other in command.subcommands if other is not member]
    group = command.group_of(member)
    if not (group and group.exclusive):
        return []
    return [a.name for a in command.arguments if a.group == group.name and a is not member]


def _required(command: Command) -> Iterator[list[str]]:
    """Yield lists of names, of each of which one must be given."""
    for argument in command.arguments:
        if argument.required and not command.conditions(argument):
            yield [argument.name]
    for group in command.groups:
        if group.required and not group.when:
            yield [argument.name for argument in command.arguments if argument.group == group.name]
    if command.subparsers and command.subparsers.required:
        yield [subcommand.name for subcommand in command.subcommands]


def _earlier_positionals(command: Command, given: Given) -> list[str]:
    """Return the positionals that, if left out, would take a word that is meant for a later one."""
    names = [argument.name for argument in positionals(command)]
    _, *subcommands = chain_of(command, given)
    if any(positionals(subcommand) for subcommand in subcommands):
        return names
    last = max((index for index, name in enumerate(names) if name in given), default=0)
    return names[:last]


def _give_one(command: Command, names: list[str], given: Given, locked: set[str]) -> None:
    """Add a value for one of these members to `given`, unless it has one."""
    if any(name in given for name in names):
        return
    for name in names:
        if name not in locked and (values := _options(command, name)):
            given[name] = values[0]
            return


def _options(command: Command, name: str) -> list[Json]:
    member = command.members[name]
    if isinstance(member, Command):
        inner = complete([member], {})
        return [] if inner is None else [inner]
    tests = tests_of(name, *(rule.schema for rule in command.rules))
    return [typed.value for typed in typed_values(command, member, *tests)]


def _repair(command: Command, given: Given, locked: set[str]) -> Given | None:
    """Return values that meet the first broken rule; None if none is broken, or none are found."""
    rule = next((rule for rule in command.rules if not accepts(rule.schema, given)), None)
    if rule is None:
        return None
    options = {name: _options(command, name) for name in rule.names if name not in locked}
    others = {name: value for name, value in given.items() if name not in options}
    for extra in combinations(options):
        for attempt in (given | extra, others | extra):
            if accepts(rule.schema, attempt):
                return attempt
    return None
