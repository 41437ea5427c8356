"""Grow a probe into whole command lines that the old schema's rules accept."""

from collections.abc import Iterator, Mapping, Sequence

from argsmith.analysis.samples import combinations, tests_of
from argsmith.analysis.spelling import spell_command, spell_config
from argsmith.analysis.tree import candidates, enabling, is_present, with_implied
from argsmith.analysis.validation import accepts, given_problem
from argsmith.diff.change import Probe
from argsmith.diff.pairing import is_needed, is_selector, positionals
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
        elsewhere |= _sections_in_use(command, given)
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
    fixed = _with_guards(command, fixed)
    excluded = set(absent)
    for name in fixed:
        excluded.update(_rivals(command, name))
    given = {name: value for name, value in start.items() if name not in excluded} | fixed
    locked = excluded | set(fixed)
    for name in _misplaced(command, given):
        if name not in fixed:
            del given[name]
    for names in _required(command, given):
        _give_one(command, names, given, locked)
    for name in _earlier_positionals(command, given):
        _give_one(command, [name], given, locked)
    for _ in range(_MOST_REPAIRS):
        repaired = _repair(command, given, locked)
        if repaired is None:
            break
        given = repaired
    return None if given_problem(command, given) else given


def _sections_in_use(command: Command, given: Given) -> set[str]:
    """Return the sections that are on by one of their members, and so need no flag."""
    paths = [each.path for name in given for each in command.namesakes.get(name, ())]
    return {".".join(path[:end]) for path in paths for end in range(1, len(path))}


def _with_guards(command: Command, fixed: Given) -> Given:
    """Return the values with those that turn on their sections and pick their variants."""
    values = dict(fixed)
    for name in fixed:
        for argument in candidates(command, name, values)[:1]:
            values = enabling(argument) | values
    return values


def _misplaced(command: Command, given: Given) -> list[str]:
    """Return the names whose section is off, or whose value is meant for another variant."""
    values = with_implied(command, given)
    found = []
    for name, value in given.items():
        present = [each for each in command.namesakes.get(name, ()) if is_present(each, values)]
        if name in command.namesakes and not any(accepts(each.schema, value) for each in present):
            found.append(name)
    return found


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


def _required(command: Command, given: Given) -> Iterator[list[str]]:
    """Yield lists of names, of each of which one must be given.

    The caller adds to `given` meanwhile, and a selector that it adds may call for more.
    """
    values = with_implied(command, given)
    for argument in command.arguments:
        if (
            is_needed(argument)
            and is_present(argument, values)
            and not command.conditions(argument)
        ):
            yield [argument.name]
            if argument.section or is_selector(command, argument):
                values = with_implied(command, given)
    for group in command.groups:
        if group.required and not group.when:
            members = [argument for argument in command.arguments if argument.group == group.name]
            yield [argument.name for argument in members if is_present(argument, values)]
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
        if name not in locked and (values := _options(command, name, given)):
            given[name] = values[0]
            return


def _options(command: Command, name: str, given: Given) -> list[Json]:
    member = command.members[name]
    if isinstance(member, Command):
        inner = complete([member], {})
        return [] if inner is None else [inner]
    tests = tests_of(name, *(rule.schema for rule in command.rules if name in rule.names))
    possible = candidates(command, name, given)
    if len(possible) > 1:
        values = with_implied(command, given)
        possible = [each for each in possible if is_present(each, values)]
    return [typed.value for each in possible for typed in typed_values(command, each, *tests)]


def _repair(command: Command, given: Given, locked: set[str]) -> Given | None:
    """Return values that meet the first broken rule; None if none is broken, or none are found."""
    values = with_implied(command, given)
    rule = next((rule for rule in command.rules if not accepts(rule.schema, values)), None)
    if rule is None:
        return None
    options = {name: _options(command, name, given) for name in rule.names if name not in locked}
    others = {name: value for name, value in given.items() if name not in options}
    for extra in combinations(options):
        for attempt in (given | extra, others | extra):
            if accepts(
                rule.schema, with_implied(command, attempt) if command.has_tree else attempt
            ):
                return attempt
    return None
