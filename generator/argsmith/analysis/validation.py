"""Test a JSON value against the model, as a generated module would."""

import operator
import re
from fractions import Fraction

from argsmith.analysis.wording import requirement
from argsmith.model import values as v
from argsmith.model.commands import Command
from argsmith.model.values import Json, ValueSchema

_COMPARE = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


def accepts(value: ValueSchema, data: Json) -> bool:
    return all(holds(constraint, data) for constraint in value.constraints)


def problem(value: ValueSchema, data: Json) -> str | None:
    """What is wrong with `data`, such as "must be at least 1"; None if nothing is."""
    failed = (leaf for c in value.constraints if not holds(c, data) for leaf in v.leaves(c))
    return next((requirement(leaf) for leaf in failed if not holds(leaf, data)), None)


def given_problem(command: Command, given: dict[str, Json]) -> str | None:
    """What is wrong with an object of given values, before any step runs."""
    for name, data in given.items():
        member = command.members.get(name)
        if isinstance(member, Command):
            found = given_problem(member, data) if isinstance(data, dict) else "must be an object"
        elif member is None or not member.stores:
            found = "is not an argument that can be given"
        else:
            found = problem(member.schema, data)
        if found:
            return f"`{name}`: {found}"
    for argument in command.arguments:
        if argument.required and argument.name not in given and not command.conditions(argument):
            return f"{argument.label} is required"
    for group in command.groups:
        used = [a.label for a in command.arguments if a.group == group.name and a.name in given]
        if group.exclusive and len(used) > 1:
            return f"{used[0]} cannot be used with {used[1]}"
        if group.required and not used and not group.when:
            return f"one argument of the group `{group.name}` is required"
    chosen = [c.name for c in command.subcommands if c.name in given]
    if len(chosen) > 1 or (command.subparsers and command.subparsers.required and not chosen):
        return "exactly one subcommand is needed"
    return next((rule.text for rule in command.rules if not accepts(rule.schema, given)), None)


def holds(constraint: v.Constraint, data: Json) -> bool:
    kind = v.type_of(data)
    numeric = kind in ("integer", "number")
    match constraint:
        case v.Types(names):
            return kind in names or (
                numeric and ("number" in names or ("integer" in names and data == int(data)))
            )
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
            return accepts(then if accepts(test, data) else otherwise, data)
    if kind == "array":
        return _holds_for_array(constraint, data)
    return kind != "object" or _holds_for_object(constraint, data)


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
            return all(accepts(value, m) for key, m in members.items() if holds(pattern, key))
        case v.OtherMembers(names, patterns, value):
            return all(
                key in names or any(holds(p, key) for p in patterns) or accepts(value, member)
                for key, member in members.items()
            )
    return True
