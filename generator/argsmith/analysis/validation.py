"""Test a JSON value against the model, as a generated module would."""

import operator
import re
from collections.abc import Iterable
from fractions import Fraction

from argsmith.analysis.tree import is_present, with_implied
from argsmith.analysis.types import enclosing_lists
from argsmith.analysis.wording import requirement
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Rule
from argsmith.model.readers import ValueReader
from argsmith.model.values import Json, ValueSchema

_COMPARE = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


def accepts(value: ValueSchema, data: Json) -> bool:
    return all(holds(constraint, data) for constraint in value.constraints)


def problem(value: ValueSchema, data: Json) -> str | None:
    """Return what is wrong with `data`, such as "must be at least 1"; None if nothing is."""
    for constraint in value.constraints:
        if holds(constraint, data):
            continue
        for leaf in v.leaves(constraint):
            if not holds(leaf, data):
                return requirement(leaf)
    return None


def given_problem(command: Command, given: dict[str, Json]) -> str | None:
    """Return what is wrong with a flat object of given values, before any step runs."""
    values = with_implied(command, given)
    for name, data in given.items():
        namesakes = command.namesakes.get(name, ())
        present = [argument for argument in namesakes if is_present(argument, values)]
        if namesakes and not present:
            return f"`{name}`: belongs to a variant or a section that is not in use"
        if found := _member_problem(present[0] if present else command.members.get(name), data):
            return f"`{name}`: {found}"
    return (
        _missing_argument(command, values)
        or _group_clash(command, given)
        or _missing_group(command, values)
        or _subcommand_problem(command, given)
        or _broken_rule(command.rules, values)
    )


def clash_in(command: Command, given: dict[str, Json]) -> str | None:
    """Return a clash between two of these values, which no further value could settle."""
    pairs = [rule for rule in command.rules if isinstance(rule.schema.constraints[0], v.Not)]
    about_presence = [rule for rule in pairs if _only_forbids_keys(rule)]
    return _group_clash(command, given) or _broken_rule(about_presence, given)


def _only_forbids_keys(rule: Rule) -> bool:
    [negation] = rule.schema.all(v.Not)
    return all(isinstance(each, v.HasKey) for each in negation.schema.constraints)


def literal_problem(reader: ValueReader, data: Json) -> str | None:
    """Return what is wrong with a value that this reader reads."""
    return _unknown_key(reader, data) or problem(reader.schema, data)


def unknown_key(argument: Argument, data: Json) -> str | None:
    """Return a complaint about a key, at any depth of the value, that its record does not have."""
    reader = argument.value_reader
    if reader is None:
        return None
    values = [data]
    for _ in enclosing_lists(argument):
        values = [item for value in values if isinstance(value, list) for item in value]
    return next(filter(None, (_unknown_key(reader, value) for value in values)), None)


def _unknown_key(reader: ValueReader, data: Json) -> str | None:
    parts: list[tuple[ValueReader, Json]] = []
    match reader, data:
        case r.ListReader(parts=readers) | r.ItemsReader(parts=readers), list():
            parts = [(readers[min(i, len(readers) - 1)], item) for i, item in enumerate(data)]
        case r.MapReader(item=item_reader), dict():
            parts = [(item_reader, item) for item in data.values()]
        case r.RecordReader() as record, dict():
            fields = {each.key: each.reader for each in record.fields_of(data.get(record.selector))}
            unknown = [key for key in data if key not in fields]
            if unknown and not record.is_open:
                return f"has no key `{unknown[0]}`"
            parts = [(fields[key], item) for key, item in data.items() if key in fields]
    return next(filter(None, (_unknown_key(*part) for part in parts)), None)


def _member_problem(member: Argument | Command | None, data: Json) -> str | None:
    if isinstance(member, Command):
        return given_problem(member, data) if isinstance(data, dict) else "must be an object"
    if member is None or not member.stores:
        return "is not an argument that can be given"
    return problem(member.schema, data)


def _missing_argument(command: Command, given: dict[str, Json]) -> str | None:
    for argument in command.arguments:
        if argument.required and argument.name not in given and not command.conditions(argument):
            return f"{argument.label} is required"
    return None


def _group_clash(command: Command, given: dict[str, Json]) -> str | None:
    arguments = [each for each in command.arguments if each.name in given]
    active = [each for each in arguments if not _is_off(each, given[each.name])]
    for group in command.groups:
        used = [argument.label for argument in active if argument.group == group.name]
        if group.exclusive and len(used) > 1:
            return f"{used[0]} cannot be used with {used[1]}"
    return None


def _is_off(argument: Argument, value: Json) -> bool:
    return isinstance(argument.reader, r.Switch) and value is not argument.reader.const


def _missing_group(command: Command, values: dict[str, Json]) -> str | None:
    for group in command.groups:
        if group.required and not group.when:
            members = [each for each in command.arguments if each.group == group.name]
            present = [each for each in members if is_present(each, values)]
            if (present or not members) and not any(each.name in values for each in present):
                return f"one argument of the group `{group.name}` is required"
    return None


def _subcommand_problem(command: Command, given: dict[str, Json]) -> str | None:
    chosen = [subcommand for subcommand in command.subcommands if subcommand.name in given]
    is_required = command.subparsers is not None and command.subparsers.required
    if len(chosen) > 1 or (is_required and not chosen):
        return "exactly one subcommand is needed"
    return None


def _broken_rule(rules: Iterable[Rule], given: dict[str, Json]) -> str | None:
    for rule in rules:
        if not accepts(rule.schema, given):
            return rule.text
    return None


def holds(constraint: v.Constraint, data: Json) -> bool:
    """Return whether `data` meets the constraint. One about another type always holds."""
    kind = v.type_of(data)
    numeric = kind in ("integer", "number")
    match constraint:
        case v.Types(names):
            return _has_type(data, names)
        case v.Choices():
            return v.identity(data) in constraint.identities
        case v.Bound(comparison, limit) if numeric:
            return bool(_COMPARE[comparison](data, limit))
        case v.MultipleOf(factor) if numeric:
            return Fraction(str(data)) % Fraction(str(factor)) == 0
        case v.Size(of, comparison, limit) if of == kind:
            return bool(_COMPARE[comparison](len(data), limit))
        case v.Pattern() if kind == "string":
            return re.search(constraint.python, data) is not None
        case v.Not(value):
            return not accepts(value, data)
        case v.AnyOf(options):
            return any(accepts(option, data) for option in options)
        case v.OneOf(options):
            return sum(accepts(option, data) for option in options) == 1
        case v.Conditional(test, then, otherwise):
            branch = then if accepts(test, data) else otherwise
            return accepts(branch, data)
    if kind == "array":
        return _holds_for_array(constraint, data)
    if kind == "object":
        return _holds_for_object(constraint, data)
    return True


def _has_type(data: Json, names: tuple[v.JsonType, ...]) -> bool:
    """Return whether `data` has one of the types. An integer is a number, and `1.0` an integer."""
    kind = v.type_of(data)
    if kind in names:
        return True
    if kind == "integer":
        return "number" in names
    return kind == "number" and "integer" in names and data == int(data)


def _holds_for_array(constraint: v.Constraint, items: list[Json]) -> bool:
    match constraint:
        case v.Unique():
            return len(set(map(v.identity, items))) == len(items)
        case v.Item(index, value):
            return len(items) <= index or accepts(value, items[index])
        case v.Items(start, value):
            return all(accepts(value, item) for item in items[start:])
        case v.Contains(value, least, most):
            count = sum(accepts(value, item) for item in items)
            return count >= least and (most is None or count <= most)
    return True


def _holds_for_object(constraint: v.Constraint, members: dict[str, Json]) -> bool:
    match constraint:
        case v.HasKey(name):
            return name in members
        case v.Member(name, value):
            return name not in members or accepts(value, members[name])
        case v.Dependent(name, then):
            return name not in members or accepts(then, members)
        case v.Keys(value):
            return all(accepts(value, key) for key in members)
        case v.MatchingMembers(pattern, value):
            return all(accepts(value, members[key]) for key in members if holds(pattern, key))
        case v.OtherMembers(schema=value):
            others = (key for key in members if _is_additional(key, constraint))
            return all(accepts(value, members[key]) for key in others)
    return True


def _is_additional(key: str, constraint: v.OtherMembers) -> bool:
    if key in constraint.names:
        return False
    return not any(holds(pattern, key) for pattern in constraint.patterns)
