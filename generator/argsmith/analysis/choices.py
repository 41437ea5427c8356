"""Types that list their values, and what becomes of them where another value may turn up."""

from collections.abc import Iterable

from argsmith.analysis.types import (
    ANY,
    BuiltIn,
    DictOf,
    Exactly,
    ListOf,
    Namespace,
    PythonType,
    Union,
    class_of,
    json_type,
)
from argsmith.model.values import AnyOf, Json, JsonType, OneOf, ValueSchema, type_of


def exactly(value: Json) -> Exactly | BuiltIn:
    """Return the narrowest type of a scalar. Python has no literal type for a float."""
    kind = class_of(type_of(value))
    return Exactly(value, kind) if isinstance(value, str | int) else kind


def listed_type(schema: ValueSchema, kinds: tuple[JsonType, ...]) -> Union:
    """Return the type of the values of these kinds that a schema allows; Any if there are none."""
    found: list[PythonType] = []
    for kind in kinds:
        is_listable = kind == "string" or (kind == "integer" and "number" not in kinds)
        values = _listed(schema, kind) if is_listable else None
        if kind == "array" and not schema.prefix_length:
            found.append(ListOf(listed_type(schema.item(), schema.item().types or ())))
        elif kind == "array":
            found.append(ListOf((ANY,)))
        elif values is None:
            found.append(class_of(kind))
        else:
            found += map(exactly, values)
    return tuple(found) or (ANY,)


def _listed(schema: ValueSchema, kind: JsonType) -> list[Json] | None:
    """Return the texts or the integers that a schema allows; None if it does not list them."""
    if schema.choices is not None:
        values = [
            int(each) if isinstance(each, float) and each.is_integer() else each
            for each in schema.choices
        ]
        return [value for value in values if type_of(value) == kind]
    alike = {kind, "number"} if kind == "integer" else {kind}
    if schema.types is not None and alike.isdisjoint(schema.types):
        return []
    for constraint in schema.constraints:
        if isinstance(constraint, AnyOf | OneOf):
            lists = [_listed(option, kind) for option in constraint.options]
            if None not in lists:
                return [value for each in lists for value in each or ()]
    return None


def without_literals(union: Union) -> Union:
    """Return the type with the class of each literal in its place, also in lists and maps."""
    found: list[PythonType] = []
    for member in union:
        if isinstance(member, Exactly):
            found.append(member.of)
        elif isinstance(member, ListOf | DictOf):
            found.append(type(member)(without_literals(member.item)))
        else:
            found.append(member)
    return tuple(dict.fromkeys(found))


def admitting(union: Union, values: Iterable[Json], *, as_words: bool = False) -> Union:
    """Return a type that has these values too. One that is no choice ends the literals.

    With `as_words` a string adds no type of its own, since it is read as a word.
    """
    for value in values:
        if value is not None and not _admits(union, value):
            union = without_literals(union)
        if not _admits(union, value) and not (as_words and isinstance(value, str)):
            union = _with_class_of(union, value)
    return union


def _with_class_of(union: Union, value: Json) -> Union:
    if not isinstance(value, list):
        return (*union, class_of(type_of(value)))
    has_a_list = any(json_type(member) == "array" for member in union)
    return union if has_a_list else (*union, ListOf((ANY,)))


def _admits(union: Union, value: Json) -> bool:
    return any(_is_instance(value, member) for member in union)


def _is_instance(value: Json, member: PythonType) -> bool:
    match member:
        case ListOf(item):
            return isinstance(value, list) and all(_admits(item, each) for each in value)
        case DictOf(item):
            return isinstance(value, dict) and all(_admits(item, each) for each in value.values())
        case Namespace():
            return isinstance(value, dict)
        case Exactly():
            return member == exactly(value)
        case BuiltIn("float"):
            return type_of(value) in ("integer", "number")
    return member in (ANY, class_of(type_of(value)))
