"""Which parts of a value are secrets (`writeOnly`), and the value without them."""

from collections.abc import Iterator

from argsmith.model import values as v
from argsmith.model.values import Json, ValueSchema

# The keys that lead from a value to a part of it. None stands for every key or item.
Part = tuple[str | None, ...]
WHOLE: Part = ()


def secret_parts(value: ValueSchema) -> tuple[Part, ...]:
    """Return the parts inside a value that some subschema marks as secret."""
    found: list[Part] = []
    for constraint in value.constraints:
        found += _secrets_in(constraint)
    return (WHOLE,) if WHOLE in found else tuple(dict.fromkeys(found))


def _secrets_in(constraint: v.Constraint) -> Iterator[Part]:
    match constraint:
        case v.Member(name, inner):
            yield from ((name, *part) for part in _secrets_of(inner))
        case v.MatchingMembers(_, inner) | v.OtherMembers(_, _, inner):
            yield from ((None, *part) for part in _secrets_of(inner))
        case v.Item(_, inner) | v.Items(_, inner) | v.Contains(inner):
            # An item cannot be left out without moving the others, so its whole list goes.
            yield from ((None, *part) if part else WHOLE for part in _secrets_of(inner))
        case v.Keys(inner) if inner.secret:
            yield WHOLE
        case v.Not(inner) | v.Dependent(_, inner):
            yield from _secrets_of(inner)
        case v.AnyOf(options) | v.OneOf(options):
            for option in options:
                yield from _secrets_of(option)
        case v.Conditional(test, then, otherwise):
            for branch in (test, then, otherwise):
                yield from _secrets_of(branch)


def _secrets_of(value: ValueSchema) -> tuple[Part, ...]:
    return (WHOLE,) if value.secret else secret_parts(value)


def holds_a_secret(data: Json, parts: tuple[Part, ...]) -> bool:
    """Return whether showing this value would show one of the secret parts."""
    return any(_has_part(data, part) for part in parts)


def _has_part(data: Json, part: Part) -> bool:
    if part == WHOLE:
        return data is not None
    key, rest = part[0], part[1:]
    if isinstance(data, dict):
        return any(_has_part(data[name], rest) for name in data if key in (None, name))
    return isinstance(data, list) and any(_has_part(item, rest) for item in data)
