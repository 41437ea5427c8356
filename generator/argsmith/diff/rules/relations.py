"""Rules about a schema's own rules, which tie arguments together."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from argsmith.analysis.rules import branches
from argsmith.analysis.samples import (
    argument_samples,
    can_try_all,
    combinations,
    flattened,
    is_opaque,
    landmarks,
    tests_of,
)
from argsmith.analysis.tree import guard_test, is_present, with_implied
from argsmith.analysis.validation import accepts, holds
from argsmith.diff.change import Change, Probe, Side
from argsmith.diff.pairing import CommandPair, is_selector
from argsmith.diff.probes import typed_values
from argsmith.diff.renaming import renamed_rule
from argsmith.diff.verdict import Verdict
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Rule
from argsmith.model.values import Json, ValueSchema

_MOST_TRIES = 20  # of the values that a rule refuses, to find some that the old command took
_LOGIC = v.Not | v.AnyOf | v.OneOf | v.Conditional


def rule_added(pair: CommandPair) -> Iterator[Change]:
    """Report a new or changed rule, which is safe if it refuses nothing that worked."""
    gone = _Counterparts(_gone(pair), pair.new_names)
    for rule in _added(pair):
        earlier = gone.of(rule)
        if earlier:
            message, before = "the rule changed", Side(earlier.text, earlier.location)
        else:
            message, before = "the rule is new", Side(None, pair.old.location)
        new_rule = _NewRule(rule, pair)
        if new_rule.refuses_nothing():
            verdict = Verdict.SAFE
            message += ", but refuses nothing that worked"
        elif new_rule.refuses_a_known_value():
            verdict = Verdict.BREAKING
        else:
            verdict = Verdict.MAY_BREAK
            message += ", and could not be proved to follow from the old ones"
        after = Side(rule.text, rule.location)
        yield Change(verdict, pair.element("rule"), message, before, after, new_rule.probes())


def rule_removed(pair: CommandPair) -> Iterator[Change]:
    """Report a rule that is gone, with none in its place."""
    added = _Counterparts(_added(pair), pair.old_names)
    for rule in _gone(pair):
        if rule.giving_way and pair.has_layers:  # see `clash_changed`
            continue
        if added.of(rule) is None:
            before, after = Side(rule.text, rule.location), Side(None, pair.new.location)
            yield Change(Verdict.SAFE, pair.element("rule"), "the rule was removed", before, after)


class _Counterparts:
    """Rules of one command, one of which may stand in the place of a rule of the other."""

    def __init__(self, rules: list[Rule], other_names: Mapping[str, str]) -> None:
        self._by_names: dict[frozenset[str | None], Rule] = {}
        self._by_place = {rule.location.pointer: rule for rule in reversed(rules)}
        for rule in rules:
            self._by_names.setdefault(frozenset(map(other_names.get, rule.names)), rule)

    def of(self, other: Rule) -> Rule | None:
        """Return the rule that is about the same members, or else is written in the same place."""
        same_names = self._by_names.get(frozenset(other.names))
        return same_names or self._by_place.get(other.location.pointer)


class _NewRule:
    """A rule of the new command, tried on values that the old command took."""

    def __init__(self, rule: Rule, pair: CommandPair) -> None:
        self._rule, self._pair = rule, pair
        deciding = [*rule.names, *_guards_of(pair.new, rule.names)]
        names = [pair.old_names[name] for name in deciding if name in pair.old_names]
        names = list(dict.fromkeys([*names, *_guards_of(pair.old, names)]))
        self._members = [pair.old.members[name] for name in names]
        # The old rules that can be decided from these members alone.
        self._old_rules = [
            old.schema
            for old in pair.old_index.rules_about(names)
            if set(old.names) <= set(names) and _is_decidable(old.schema)
        ]

    def refuses_nothing(self) -> bool:
        """Return whether trying a value from every range proves that the rule breaks nothing."""
        if not _is_decidable(self._rule.schema):
            return False
        options = {member.name: self._values(member) for member in self._members}
        return can_try_all(options) and not any(map(self._breaks, combinations(options)))

    def refuses_a_known_value(self) -> bool:
        """Return whether it refuses values that can be typed, and that the old checks take."""
        arguments = [each for each in self._members if isinstance(each, Argument)]
        if any(map(is_opaque, arguments)):
            return False
        old = self._pair.old
        rules = self._pair.old_index.rules_about(member.name for member in self._members)
        for probe in itertools.islice(self.probes(), _MOST_TRIES):
            values = _implied(old, dict(probe.given))
            groups = [old.group_of(each) for each in arguments if each.name in probe.given]
            rivals = [group.name for group in groups if group and group.exclusive]
            has_clash = len(set(rivals)) < len(rivals)
            if not has_clash and all(accepts(rule.schema, values) for rule in rules):
                return True
        return False

    def probes(self) -> Iterator[Probe]:
        """Yield values that can be typed, that the old command took, and that the rule refuses."""
        options = {member.name: self._typed_values(member) for member in self._members}
        for given in filter(self._breaks, combinations(options)):
            absent = frozenset(options) - set(given)
            yield Probe(self._pair.old_path, given, absent, refused=True)

    def _breaks(self, given: dict[str, Json]) -> bool:
        pair = self._pair
        kept = [name for name in given if name in pair.new_names]
        renamed = {pair.new_names[name]: given[name] for name in kept}
        if accepts(self._rule.schema, _implied(pair.new, renamed)):
            return False
        given = _implied(pair.old, given)
        if not all(self._exists(name, given) for name in kept):
            return False
        if any(self._was_required(each) and each.name not in given for each in self._members):
            return False
        return all(accepts(rule, given) for rule in self._old_rules)

    def _exists(self, name: str, values: dict[str, Json]) -> bool:
        """Return whether the old command has this member, in the variants that are picked."""
        namesakes = self._pair.old.namesakes.get(name)
        return namesakes is None or any(is_present(each, values) for each in namesakes)

    def _was_required(self, member: Argument | Command) -> bool:
        if isinstance(member, Command):
            return False
        return member.required and not self._pair.old.conditions(member)

    def _values(self, member: Argument | Command) -> list[Json]:
        """Return a value from each range that the rules tell apart."""
        if isinstance(member, Command):
            return [{}]
        namesakes = self._pair.old.namesakes[member.name]
        values = [value for each in namesakes for value in self._argument_values(each)]
        return list({v.identity(value): value for value in values}.values())

    def _argument_values(self, member: Argument) -> list[Json]:
        if member.section:
            return argument_samples(member)
        if is_selector(self._pair.old, member):
            return list(member.choices or ())
        new_name = self._pair.new_names.get(member.name, "")
        tests = tests_of(new_name, self._rule.schema)
        tests += tests_of(member.name, *self._old_rules)
        for new in self._pair.new.namesakes.get(new_name, ()):
            if is_selector(self._pair.new, new):  # each variant is a range
                tests += [ValueSchema((v.Choices((each,)),)) for each in new.choices or ()]
        if not tests:
            return [{}] if member.stores else []  # only its presence counts
        own = ValueSchema(tuple(filter(_landmarks_decide, member.schema.constraints)))
        values = [value for value in landmarks([own, *tests], own.types) if accepts(own, value)]
        if member.value_reader:
            values += member.value_reader.named_words.values()
        questions = flattened(*tests).constraints
        by_answers: dict[tuple[bool, ...], Json] = {}
        for value in values:
            by_answers.setdefault(tuple(holds(question, value) for question in questions), value)
        return list(by_answers.values())

    def _typed_values(self, member: Argument | Command) -> list[Json]:
        values = self._values(member)
        if isinstance(member, Command):
            return values
        wanted = ValueSchema((v.Choices(tuple(values)),))
        old = self._pair.old
        uses = [
            use for each in old.namesakes[member.name] for use in typed_values(old, each, wanted)
        ]
        return [typed.value for typed in uses]


def _added(pair: CommandPair) -> list[Rule]:
    """Return the rules that the old command does not have, about the very same arguments."""
    known = {repr(renamed_rule(pair, rule.schema)) for rule in pair.old.rules}
    unsure = _renamed_without_notice(pair)
    rules = _written_rules(pair, pair.new)
    return [rule for rule in rules if repr(rule.schema) not in known or unsure & set(rule.names)]


def _gone(pair: CommandPair) -> list[Rule]:
    """Return the rules that the new command does not have, about the very same arguments."""
    known = {repr(rule.schema) for rule in pair.new.rules}
    unsure = _renamed_without_notice(pair)
    return [
        rule
        for rule in _written_rules(pair, pair.old)
        if repr(renamed_rule(pair, rule.schema)) not in known or unsure & set(rule.names)
    ]


def _renamed_without_notice(pair: CommandPair) -> set[str]:
    """Return both names of each member that has another one, with no `x-formerly`."""
    names: set[str] = set()
    for old_name, new_name in pair.new_names.items():
        if old_name != new_name and old_name not in pair.renames:
            names |= {old_name, new_name}
    return names


def _written_rules(pair: CommandPair, command: Command) -> list[Rule]:
    """Return the rules of either command, but for those that other findings cover.

    Those say that a member of a section is required, or are about an object that changed its kind.
    """
    required = set()
    for argument in command.arguments:
        if argument.required_if_present:
            needed = ValueSchema((v.HasKey(argument.name),))
            required.add(repr(v.Conditional(guard_test(argument.guards), needed, v.ANYTHING)))
    reshaped = [each for each in pair.arguments if bool(each.old.section) != bool(each.new.section)]
    prefixes = tuple(f"{side.name}." for each in reshaped for side in (each.old, each.new))
    return [
        rule
        for rule in command.rules
        if repr(rule.schema.constraints[0]) not in required
        and not any(f"{name}.".startswith(prefixes) for name in rule.names)
    ]


def _guards_of(command: Command, names: Sequence[str]) -> list[str]:
    """Return the optional sections and the selectors that decide whether these members exist."""
    arguments = [each for name in names for each in command.namesakes.get(name, ())]
    return [guard.selector or guard.section for each in arguments for guard in each.guards]


def _implied(command: Command, given: dict[str, Json]) -> dict[str, Json]:
    return with_implied(command, given) if command.has_tree else given


def _is_decidable(rule: ValueSchema) -> bool:
    """Return whether a rule asks only what a landmark of each range can answer."""
    for constraint in flattened(rule).constraints:
        if isinstance(constraint, v.Member):
            if not all(map(_landmarks_decide, constraint.schema.constraints)):
                return False
        elif not isinstance(constraint, _LOGIC | v.HasKey | v.Dependent | v.Types):
            return False
    return True


def _landmarks_decide(constraint: v.Constraint) -> bool:
    """Return whether the landmarks have a value from each range that it tells apart."""
    if isinstance(constraint, _LOGIC):
        inner = [each for branch in branches(constraint) for each in branch.constraints]
        return all(map(_landmarks_decide, inner))
    if isinstance(constraint, v.Choices):
        return not any(isinstance(value, list | dict) for value in constraint.values)
    return isinstance(constraint, v.Types | v.Bound)


RULES = (rule_added, rule_removed)
