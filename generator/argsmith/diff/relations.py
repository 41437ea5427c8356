"""Rules about what ties arguments together: a schema's own rules, and exclusive groups."""

import itertools
from collections.abc import Iterable, Iterator

from argsmith.analysis.rules import branches
from argsmith.analysis.samples import combinations, facets, landmarks, tests_of
from argsmith.analysis.validation import accepts
from argsmith.diff import probes
from argsmith.diff.change import Change, Probe, Side, listing
from argsmith.diff.pairing import CommandPair
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Group, Rule
from argsmith.model.values import Json, ValueSchema

_TRIES = 5000  # combinations of given values for one rule
_LOGIC = (v.Not, v.AnyOf, v.OneOf, v.Conditional)
_BY_NAME = (v.HasKey, v.Member, v.Dependent)


def rule_added(pair: CommandPair) -> Iterator[Change]:
    gone = _not_in(pair.new, pair.old.rules, pair)
    for rule in _not_in(pair.old, pair.new.rules, pair):
        before = next((old for old in gone if _succeeds(rule, old, pair)), None)
        old = Side(before.text, before.location) if before else Side(None, pair.old.location)
        safe = _follows(rule, pair)
        message = "the rule changed" if before else "the rule is new"
        message += ", but refuses nothing that worked" if safe else ""
        new = Side(rule.text, rule.location)
        yield Change(not safe, pair.element("rule"), message, old, new, _breaking(rule, pair))


def rule_removed(pair: CommandPair) -> Iterator[Change]:
    added = _not_in(pair.old, pair.new.rules, pair)
    for rule in _not_in(pair.new, pair.old.rules, pair):
        if not any(_succeeds(new, rule, pair) for new in added):
            sides = Side(rule.text, rule.location), Side(None, pair.new.location)
            yield Change(False, pair.element("rule"), "the rule was removed", *sides)


def exclusion_added(pair: CommandPair) -> Iterator[Change]:
    before = {a.name: group for group, members in _exclusive(pair.old) for a in members}
    for group, members in _exclusive(pair.new):
        olds = _old_arguments(members, pair)
        homes = {id(before.get(old.name, old)) for old in olds}
        if len(homes) > 1:
            clashes = (
                (a, b)
                for a, b in itertools.combinations(olds, 2)
                if before.get(a.name, a) is not before.get(b.name, b)
            )
            first = list(itertools.islice(clashes, 10))
            a, b = first[0]
            message = f"`{a.label}` and `{b.label}` can no longer be used together"
            yield _group_change(pair, True, message, group.name, _together(pair, first))


def group_required(pair: CommandPair) -> Iterator[Change]:
    before = [(group, members) for group, members in _exclusive(pair.old) if group.required]
    for group, members in _exclusive(pair.new):
        names = {argument.name for argument in _old_arguments(members, pair)}
        met = any(
            old.when in (None, group.when) and {a.name for a in was} <= names for old, was in before
        )
        if group.required and not met:
            uses = probes.leaving_out(pair.old_path, *names, refused=True)
            yield _group_change(
                pair, True, "one of its arguments is now required", group.name, uses
            )


def group_loosened(pair: CommandPair) -> Iterator[Change]:
    after = {a.name: group for group, members in _exclusive(pair.new) for a in members}
    for group, members in _exclusive(pair.old):
        homes = [after.get(pair.new_names[a.name]) for a in members if a.name in pair.new_names]
        if len(homes) > 1 and (None in homes or any(home is not homes[0] for home in homes)):
            yield _group_change(pair, False, "its arguments can now be used together", group.name)
        elif group.required and not any(home and home.required for home in homes):
            yield _group_change(pair, False, "it is no longer required", group.name)


def _not_in(other: Command, rules: Iterable[Rule], pair: CommandPair) -> list[Rule]:
    """The rules that the other command does not have, about the very same arguments."""
    known = {repr(rule.schema) for rule in other.rules}
    renamed = {name for names in pair.new_names.items() if len(set(names)) > 1 for name in names}
    return [rule for rule in rules if repr(rule.schema) not in known or renamed & set(rule.names)]


def _succeeds(new: Rule, old: Rule, pair: CommandPair) -> bool:
    same_names = {pair.new_names.get(name) for name in old.names} == set(new.names)
    return same_names or old.location.pointer == new.location.pointer


def _follows(rule: Rule, pair: CommandPair) -> bool:
    """Whether no values that the old schema took can break the rule, found by trying them all."""
    olds = _old_rules(rule, pair)
    if not _decidable(rule.schema):
        return False
    for count, given in enumerate(combinations(_options(rule, olds, pair))):
        if count == _TRIES or _breaks(given, rule, olds, pair):
            return False
    return True


def _breaking(rule: Rule, pair: CommandPair) -> Iterator[Probe]:
    olds = _old_rules(rule, pair)
    options = _options(rule, olds, pair)
    for name, values in options.items():
        member = pair.old.members[name]
        if isinstance(member, Argument):
            typed = probes.spellings(
                pair.old_path, member, ValueSchema((v.Choices(tuple(values)),))
            )
            options[name] = [value for value, _ in typed]
    for given in itertools.islice(combinations(options), _TRIES):
        if _breaks(given, rule, olds, pair):
            yield Probe(pair.old_path, given, frozenset(options) - set(given), refused=True)


def _old_names(rule: Rule, pair: CommandPair) -> list[str]:
    return [pair.old_names[name] for name in rule.names if name in pair.old_names]


def _old_rules(rule: Rule, pair: CommandPair) -> list[Rule]:
    """Those that can be decided from the arguments of the new rule alone."""
    names = set(_old_names(rule, pair))
    return [old for old in pair.old.rules if set(old.names) <= names and _decidable(old.schema)]


def _options(rule: Rule, olds: list[Rule], pair: CommandPair) -> dict[str, list[Json]]:
    """For each old argument, a value from each range that the rules tell apart."""
    options: dict[str, list[Json]] = {}
    for name in _old_names(rule, pair):
        member = pair.old.members[name]
        tests = tests_of(pair.new_names[name], rule.schema)
        tests += tests_of(name, *(old.schema for old in olds))
        if isinstance(member, Command) or not tests:
            options[name] = [{}] if isinstance(member, Command) or member.stores else []
            continue
        own = ValueSchema(
            tuple(c for c in member.schema.constraints if _by_landmarks(ValueSchema((c,))))
        )
        values = [x for x in landmarks([own, *tests], own.types) if accepts(own, x)]
        values += list(member.value_reader.named_words.values()) if member.value_reader else []
        parts = [c for test in tests for part in facets(test) for c in part.constraints]
        ranges = {tuple(accepts(ValueSchema((c,)), x) for c in parts): x for x in reversed(values)}
        options[name] = list(reversed(ranges.values()))
    return options


def _breaks(given: dict[str, Json], rule: Rule, olds: list[Rule], pair: CommandPair) -> bool:
    if accepts(rule.schema, {pair.new_names[name]: value for name, value in given.items()}):
        return False
    old = pair.old
    for member in map(old.members.get, _old_names(rule, pair)):
        needed = isinstance(member, Argument) and member.required and not old.conditions(member)
        if member and needed and member.name not in given:
            return False
    return all(accepts(each.schema, given) for each in olds)


def _decidable(rule: ValueSchema) -> bool:
    """Whether it asks only what a landmark of each range can answer."""
    constraints = [c for part in facets(rule) for c in part.constraints]
    return all(
        _by_landmarks(c.schema)
        if isinstance(c, v.Member)
        else isinstance(c, (*_BY_NAME, *_LOGIC, v.Types))
        for c in constraints
    )


def _by_landmarks(value: ValueSchema) -> bool:
    return all(
        all(map(_by_landmarks, branches(c)))
        if isinstance(c, _LOGIC)
        else isinstance(c, v.Types | v.Bound)
        or (isinstance(c, v.Choices) and not any(isinstance(x, list | dict) for x in c.values))
        for c in value.constraints
    )


def _exclusive(command: Command) -> list[tuple[Group, list[Argument]]]:
    groups = {g.name: (g, list[Argument]()) for g in command.groups if g.exclusive}
    for argument in command.arguments:
        if argument.group in groups:
            groups[argument.group][1].append(argument)
    return list(groups.values())


def _old_arguments(members: list[Argument], pair: CommandPair) -> list[Argument]:
    olds = (pair.old.members[pair.old_names[a.name]] for a in members if a.name in pair.old_names)
    return [old for old in olds if isinstance(old, Argument) and old.stores]


def _together(pair: CommandPair, clashes: list[tuple[Argument, Argument]]) -> Iterator[Probe]:
    for a, b in clashes:
        first, second = (list(probes.spellings(pair.old_path, x))[:3] for x in (a, b))
        for (x, _), (y, _) in itertools.product(first, second):
            yield Probe(pair.old_path, {a.name: x, b.name: y}, refused=True)


def _group_change(
    pair: CommandPair, breaking: bool, message: str, name: str, uses: Iterable[Probe] = ()
) -> Change:
    sides = []
    for command in (pair.old, pair.new):
        side = Side(None, command.location)
        for group, members in _exclusive(command):
            if group.name == name:
                amount = "exactly" if group.required else "at most"
                side = Side(f"{amount} one of {listing(a.label for a in members)}", group.location)
        sides.append(side)
    return Change(breaking, pair.element(f"group {name}"), message, sides[0], sides[1], uses)


RULES = (rule_added, rule_removed, exclusion_added, group_required, group_loosened)
