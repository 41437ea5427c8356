"""Prove that one schema accepts all that another does. What cannot be proved counts as tighter."""

import math
from fractions import Fraction

from argsmith.analysis.validation import accepts, holds
from argsmith.model import values as v
from argsmith.model.values import Json, ValueSchema


def implies(old: ValueSchema, new: ValueSchema) -> bool:
    return not unproved(old, new)


def unproved(old: ValueSchema, new: ValueSchema) -> list[v.Constraint]:
    """The constraints of `new` that a value of `old` may break."""
    same = set(map(repr, old.constraints))  # `==` would take `true` for `1`
    return [c for c in new.constraints if repr(c) not in same and not _follows(old, c)]


def _follows(old: ValueSchema, constraint: v.Constraint) -> bool:
    members = _members(old)
    if members is not None:
        return all(holds(constraint, member) for member in members)
    about = _about(constraint)
    if about and old.types is not None and not about & set(old.types):
        return True
    alternatives = [c for c in old.constraints if isinstance(c, v.AnyOf | v.OneOf)]
    if len(alternatives) == 1:
        rest = ValueSchema(tuple(c for c in old.constraints if c is not alternatives[0]))
        if all(_follows(rest + option, constraint) for option in alternatives[0].options):
            return True
    return repr(constraint) in map(repr, old.constraints) or _follows_by_kind(old, constraint)


def _follows_by_kind(old: ValueSchema, constraint: v.Constraint) -> bool:
    match constraint:
        case v.Types(names) if old.types is not None:
            return all(t in names or (t == "integer" and "number" in names) for t in old.types)
        case v.Bound():
            whole = old.types is not None and "number" not in old.types
            return any(_tighter(bound, constraint, whole) for bound in old.all(v.Bound))
        case v.MultipleOf(factor):
            factors = [c.factor for c in old.all(v.MultipleOf)]
            factors += [1] if old.types is not None and "number" not in old.types else []
            return any(Fraction(str(f)) % Fraction(str(factor)) == 0 for f in factors)
        case v.Size(of, comparison, limit):
            least, most = old.size(of)
            return least >= limit if comparison == ">=" else most is not None and most <= limit
        case v.Item(index, value):
            return implies(old.item(index), value)
        case v.Items(start, value):
            most = old.size("array")[1]
            ends = [old.prefix_length, start, *(c.start for c in old.all(v.Items))]
            indexes = [i for i in range(start, max(ends) + 1) if most is None or i < most]
            return all(implies(old.item(index), value) for index in indexes)
        case v.Contains(value, least, None):
            return any(c.least >= least and implies(c.schema, value) for c in old.all(v.Contains))
        case v.Member(name, value):
            known = sum((c.schema for c in old.all(v.Member) if c.name == name), v.ANYTHING)
            closed = [c for c in old.all(v.OtherMembers) if name not in c.names and not c.patterns]
            return implies(sum((c.schema for c in closed), known), value)
        case v.OtherMembers(names, patterns, value):
            return any(
                set(c.names) <= set(names)
                and set(c.patterns) <= set(patterns)
                and implies(c.schema, value)
                for c in old.all(v.OtherMembers)
            )
        case v.Keys(value):
            return any(implies(c.schema, value) for c in old.all(v.Keys))
        case v.Not(value):
            return any(implies(value, c.schema) for c in old.all(v.Not))
        case v.AnyOf(options):
            return any(implies(old, option) for option in options) or _split(old, constraint)
    return False


def _split(old: ValueSchema, constraint: v.AnyOf) -> bool:
    """Whether each type of `old` fits one of the options."""
    kinds = [old + ValueSchema((v.Types((name,)),)) for name in old.types or ()]
    return len(kinds) > 1 and all(any(implies(k, o) for o in constraint.options) for k in kinds)


def _members(value: ValueSchema) -> list[Json] | None:
    """Every value that is accepted, if they can be listed."""
    if value.choices is not None:
        return [choice for choice in value.choices if accepts(value, choice)]
    if value.types is not None and set(value.types) <= {"null", "boolean"}:
        return [member for member in (None, True, False) if accepts(value, member)]
    return None


def _about(constraint: v.Constraint) -> set[v.JsonType]:
    """The types that a constraint can refuse, unless it can refuse any."""
    match constraint:
        case v.Bound() | v.MultipleOf():
            return {"integer", "number"}
        case v.Size(of):
            return {of}
        case v.Pattern():
            return {"string"}
        case v.Unique() | v.Item() | v.Items() | v.Contains():
            return {"array"}
        case v.HasKey() | v.Member() | v.MatchingMembers() | v.OtherMembers() | v.Keys():
            return {"object"}
    return set()


def _tighter(old: v.Bound, new: v.Bound, whole: bool) -> bool:
    return old.operator[0] == new.operator[0] and _floor(old, whole) >= _floor(new, whole)


def _floor(bound: v.Bound, whole: bool) -> tuple[float, bool]:
    """A bound as a lower one, mirrored if need be, so that greater is tighter."""
    limit = bound.limit if bound.operator[0] == ">" else -bound.limit
    strict = "=" not in bound.operator
    if whole:
        return math.floor(limit) + 1 if strict else math.ceil(limit), False
    return limit, strict
