"""Prove that one schema accepts all that another does. What cannot be proved counts as tighter."""

import math
from fractions import Fraction

from argsmith.analysis.validation import accepts, holds
from argsmith.model import values as v
from argsmith.model.values import Json, ValueSchema


def implies(old: ValueSchema, new: ValueSchema) -> bool:
    """Return whether `new` is proved to accept every value that `old` does."""
    return not unproved(old, new)


def unproved(old: ValueSchema, new: ValueSchema) -> list[v.Constraint]:
    """Return the constraints of `new` that a value of `old` may break."""
    same = set(map(repr, old.constraints))  # `==` would take `true` for `1`
    return [c for c in new.constraints if repr(c) not in same and not _follows(old, c)]


def _follows(old: ValueSchema, constraint: v.Constraint) -> bool:
    """Return whether every value of `old` is proved to meet the constraint."""
    members = _members(old)
    if members is not None:
        return all(holds(constraint, member) for member in members)
    affected = _affected_types(constraint)
    if affected and old.types is not None and affected.isdisjoint(old.types):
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
            whole = _only_whole_numbers(old)
            return any(_tighter(bound, constraint, whole) for bound in old.all(v.Bound))
        case v.MultipleOf(factor):
            factors = [c.factor for c in old.all(v.MultipleOf)]
            if _only_whole_numbers(old):
                factors.append(1)
            return any(Fraction(str(f)) % Fraction(str(factor)) == 0 for f in factors)
        case v.Size(of, ">=", limit):
            least, _ = old.size(of)
            return least >= limit
        case v.Size(of, "<=", limit):
            _, most = old.size(of)
            return most is not None and most <= limit
        case v.Item(index, schema):
            return implies(old.item(index), schema)
        case v.Items(start, schema):
            _, most = old.size("array")
            ends = [old.prefix_length, start, *(c.start for c in old.all(v.Items))]
            indexes = [i for i in range(start, max(ends) + 1) if most is None or i < most]
            return all(implies(old.item(index), schema) for index in indexes)
        case v.Contains(schema, least, None):
            return any(c.least >= least and implies(c.schema, schema) for c in old.all(v.Contains))
        case v.Member(name, schema):
            known = sum((c.schema for c in old.all(v.Member) if c.name == name), v.ANYTHING)
            closed = [c for c in old.all(v.OtherMembers) if name not in c.names and not c.patterns]
            return implies(sum((c.schema for c in closed), known), schema)
        case v.OtherMembers(names, patterns, schema):
            return any(
                set(c.names) <= set(names)
                and set(c.patterns) <= set(patterns)
                and implies(c.schema, schema)
                for c in old.all(v.OtherMembers)
            )
        case v.Keys(schema):
            return any(implies(c.schema, schema) for c in old.all(v.Keys))
        case v.Not(schema):
            return any(implies(schema, c.schema) for c in old.all(v.Not))
        case v.AnyOf(options):
            return _fits_one(old, options) or _each_type_fits_one(old, options)
    return False


def _fits_one(old: ValueSchema, options: tuple[ValueSchema, ...]) -> bool:
    return any(implies(old, option) for option in options)


def _each_type_fits_one(old: ValueSchema, options: tuple[ValueSchema, ...]) -> bool:
    by_type = [old + ValueSchema((v.Types((name,)),)) for name in old.types or ()]
    return len(by_type) > 1 and all(_fits_one(part, options) for part in by_type)


def _only_whole_numbers(schema: ValueSchema) -> bool:
    return schema.types is not None and "number" not in schema.types


def _members(schema: ValueSchema) -> list[Json] | None:
    """Return every value that is accepted, if they can be listed."""
    if schema.choices is not None:
        return [choice for choice in schema.choices if accepts(schema, choice)]
    if schema.types is not None and set(schema.types) <= {"null", "boolean"}:
        return [member for member in (None, True, False) if accepts(schema, member)]
    return None


def _affected_types(constraint: v.Constraint) -> set[v.JsonType]:
    """Return the types that a constraint can refuse; none if it can refuse any."""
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
    same_side = _is_lower(old) == _is_lower(new)
    return same_side and _tightness(old, whole) >= _tightness(new, whole)


def _is_lower(bound: v.Bound) -> bool:
    return bound.operator in (">", ">=")


def _tightness(bound: v.Bound, whole: bool) -> tuple[float, bool]:
    """Return a key by which, among bounds on the same side, the tighter one is greater."""
    limit = bound.limit if _is_lower(bound) else -bound.limit
    strict = bound.operator in (">", "<")
    if whole:
        least = math.floor(limit) + 1 if strict else math.ceil(limit)
        return least, False
    return limit, strict
