"""Rules about a schema's own rules, which tie arguments together."""

from collections.abc import Iterable, Iterator

from argsmith.analysis.rules import branches
from argsmith.analysis.samples import can_try_all, combinations, flattened, landmarks, tests_of
from argsmith.analysis.validation import accepts, holds
from argsmith.diff.change import Change, Probe, Side
from argsmith.diff.pairing import CommandPair
from argsmith.diff.probes import typed_values
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Rule
from argsmith.model.values import Json, ValueSchema

_LOGIC = v.Not | v.AnyOf | v.OneOf | v.Conditional


def rule_added(pair: CommandPair) -> Iterator[Change]:
    """Report a new or changed rule, which is safe if it refuses nothing that worked."""
    gone = _not_in(pair.new, pair.old.rules, pair)
    for rule in _not_in(pair.old, pair.new.rules, pair):
        earlier = next((old for old in gone if _succeeds(rule, old, pair)), None)
        if earlier:
            message, before = "the rule changed", Side(earlier.text, earlier.location)
        else:
            message, before = "the rule is new", Side(None, pair.old.location)
        new_rule = _NewRule(rule, pair)
        safe = new_rule.refuses_nothing()
        if safe:
            message += ", but refuses nothing that worked"
        after = Side(rule.text, rule.location)
        yield Change(not safe, pair.element("rule"), message, before, after, new_rule.probes())


def rule_removed(pair: CommandPair) -> Iterator[Change]:
    """Report a rule that is gone, with none in its place."""
    added = _not_in(pair.old, pair.new.rules, pair)
    for rule in _not_in(pair.new, pair.old.rules, pair):
        if not any(_succeeds(new, rule, pair) for new in added):
            before, after = Side(rule.text, rule.location), Side(None, pair.new.location)
            yield Change(False, pair.element("rule"), "the rule was removed", before, after)


class _NewRule:
    """A rule of the new command, tried on values that the old command took."""

    def __init__(self, rule: Rule, pair: CommandPair) -> None:
        self._rule, self._pair = rule, pair
        names = [pair.old_names[name] for name in rule.names if name in pair.old_names]
        self._members = [pair.old.members[name] for name in names]
        # The old rules that can be decided from these members alone.
        self._old_rules = [
            old.schema
            for old in pair.old.rules
            if set(old.names) <= set(names) and _is_decidable(old.schema)
        ]

    def refuses_nothing(self) -> bool:
        """Return whether trying a value from every range proves that the rule breaks nothing."""
        if not _is_decidable(self._rule.schema):
            return False
        options = {member.name: self._values(member) for member in self._members}
        return can_try_all(options) and not any(map(self._breaks, combinations(options)))

    def probes(self) -> Iterator[Probe]:
        """Yield values that can be typed, that the old command took, and that the rule refuses."""
        options = {member.name: self._typed_values(member) for member in self._members}
        for given in filter(self._breaks, combinations(options)):
            absent = frozenset(options) - set(given)
            yield Probe(self._pair.old_path, given, absent, refused=True)

    def _breaks(self, given: dict[str, Json]) -> bool:
        renamed = {self._pair.new_names[name]: value for name, value in given.items()}
        if accepts(self._rule.schema, renamed):
            return False
        if any(self._was_required(each) and each.name not in given for each in self._members):
            return False
        return all(accepts(rule, given) for rule in self._old_rules)

    def _was_required(self, member: Argument | Command) -> bool:
        if isinstance(member, Command):
            return False
        return member.required and not self._pair.old.conditions(member)

    def _values(self, member: Argument | Command) -> list[Json]:
        """Return a value from each range that the rules tell apart."""
        if isinstance(member, Command):
            return [{}]
        tests = tests_of(self._pair.new_names[member.name], self._rule.schema)
        tests += tests_of(member.name, *self._old_rules)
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
        return [typed.value for typed in typed_values(self._pair.old, member, wanted)]


def _not_in(other: Command, rules: Iterable[Rule], pair: CommandPair) -> list[Rule]:
    """Return the rules that the other command does not have, about the very same arguments."""
    known = {repr(rule.schema) for rule in other.rules}
    renamed: set[str] = set()
    for old_name, new_name in pair.new_names.items():
        if old_name != new_name:
            renamed |= {old_name, new_name}
    return [rule for rule in rules if repr(rule.schema) not in known or renamed & set(rule.names)]


def _succeeds(new: Rule, old: Rule, pair: CommandPair) -> bool:
    """Return whether the new rule takes the place of the old one."""
    same_names = {pair.new_names.get(name) for name in old.names} == set(new.names)
    return same_names or old.location.pointer == new.location.pointer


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
