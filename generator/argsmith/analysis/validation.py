"""Test a JSON value against the model, as a generated module would."""

import operator
import re
from fractions import Fraction

from argsmith.analysis.wording import requirement
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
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
    """Return what is wrong with an object of given values, before any step runs."""
    for name, data in given.items():
        if found := _member_problem(command.members.get(name), data):
            return f"`{name}`: {found}"
    return (
        _missing_argument(command, given)
        or _group_problem(command, given)
        or _subcommand_problem(command, given)
        or _broken_rule(command, given)
    )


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


def _group_problem(command: Command, given: dict[str, Json]) -> str | None:
    arguments = [argument for argument in command.arguments if argument.name in given]
    for group in command.groups:
        used = [argument.label for argument in arguments if argument.group == group.name]
        if group.exclusive and len(used) > 1:
            return f"{used[0]} cannot be used with {used[1]}"
        if group.required and not used and not group.when:
            return f"one argument of the group `{group.name}` is required"
    return None


def _subcommand_problem(command: Command, given: dict[str, Json]) -> str | None:
    chosen = [subcommand for subcommand in command.subcommands if subcommand.name in given]
    is_required = command.subparsers is not None and command.subparsers.required
    if len(chosen) > 1 or (is_required and not chosen):
        return "exactly one subcommand is needed"
    return None


def _broken_rule(command: Command, given: dict[str, Json]) -> str | None:
    for rule in command.rules:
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
        case v.Choices(choices):
            return any(v.same(data, choice) for choice in choices)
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
