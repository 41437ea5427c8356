"""What JSON Schema says about a value, as a list of constraints that must all hold.

`$ref` and `allOf` are gone by now. As in JSON Schema, a constraint about one type (a bound,
a pattern, a key) holds for every value of another type.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

from argsmith.model.source import Location

DIALECT = "https://json-schema.org/draft/2020-12/schema"

Json = Any
JsonType = Literal["null", "boolean", "integer", "number", "string", "array", "object"]

# The order in which a word is tried against several types.
JSON_TYPES: tuple[JsonType, ...] = (
    "null",
    "boolean",
    "integer",
    "number",
    "string",
    "array",
    "object",
)


def type_of(value: Json) -> JsonType:
    """The type as written: `1.0` is a number here, though it passes for an integer."""
    kinds: dict[type, JsonType] = {
        bool: "boolean",
        int: "integer",
        float: "number",
        str: "string",
        list: "array",
        dict: "object",
    }
    return kinds.get(type(value), "null")


@dataclass(frozen=True)
class JsonLiteral:
    """A JSON value that the schema gives, which may be null."""

    value: Json


@dataclass(frozen=True)
class Types:
    names: tuple[JsonType, ...]  # none: the schema `false`


@dataclass(frozen=True)
class Choices:
    """`enum` or `const`; or an `anyOf` or a `oneOf` that only lists values."""

    values: tuple[Json, ...]
    from_alternatives: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Bound:
    operator: Literal[">=", ">", "<=", "<"]  # value OPERATOR limit
    limit: int | float


@dataclass(frozen=True)
class MultipleOf:
    factor: int | float


@dataclass(frozen=True)
class Size:
    """The number of characters, items or keys."""

    of: Literal["string", "array", "object"]
    operator: Literal[">=", "<="]
    limit: int


@dataclass(frozen=True)
class Pattern:
    source: str  # ECMA-262, as written
    python: str  # the same for `re.search`
    location: Location | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Unique:
    """`uniqueItems`."""


@dataclass(frozen=True)
class Item:
    """One entry of `prefixItems`."""

    index: int
    schema: "ValueSchema"


@dataclass(frozen=True)
class Items:
    """Every item from `start` on."""

    start: int
    schema: "ValueSchema"


@dataclass(frozen=True)
class Contains:
    schema: "ValueSchema"
    least: int
    most: int | None


@dataclass(frozen=True)
class HasKey:
    """One entry of `required`. In a rule: this argument was given."""

    name: str


@dataclass(frozen=True)
class Member:
    """One entry of `properties`: it holds where the key is absent."""

    name: str
    schema: "ValueSchema"


@dataclass(frozen=True)
class MatchingMembers:
    """One entry of `patternProperties`."""

    pattern: Pattern
    schema: "ValueSchema"


@dataclass(frozen=True)
class OtherMembers:
    """`additionalProperties`: every key that is not named and matches no pattern."""

    names: tuple[str, ...]
    patterns: tuple[Pattern, ...]
    schema: "ValueSchema"


@dataclass(frozen=True)
class Keys:
    """`propertyNames`."""

    schema: "ValueSchema"


@dataclass(frozen=True)
class Not:
    schema: "ValueSchema"


@dataclass(frozen=True)
class AnyOf:
    options: tuple["ValueSchema", ...]


@dataclass(frozen=True)
class OneOf:
    options: tuple["ValueSchema", ...]


@dataclass(frozen=True)
class Conditional:
    """`if`, `then` and `else`."""

    test: "ValueSchema"
    then: "ValueSchema"
    otherwise: "ValueSchema"


@dataclass(frozen=True)
class Dependent:
    """One entry of `dependentRequired` or `dependentSchemas`."""

    name: str
    then: "ValueSchema"


Constraint = (
    Types
    | Choices
    | Bound
    | MultipleOf
    | Size
    | Pattern
    | Unique
    | Item
    | Items
    | Contains
    | HasKey
    | Member
    | MatchingMembers
    | OtherMembers
    | Keys
    | Not
    | AnyOf
    | OneOf
    | Conditional
    | Dependent
)

_C = TypeVar("_C", bound=Constraint)


@dataclass(frozen=True)
class ValueSchema:
    constraints: tuple[Constraint, ...] = ()
    secret: bool = field(default=False, compare=False)  # `writeOnly`
    default_at: Location | None = field(default=None, compare=False, repr=False)  # if it has one

    def __add__(self, other: "ValueSchema") -> "ValueSchema":
        return ValueSchema(
            self.constraints + other.constraints,
            secret=self.secret or other.secret,
            default_at=self.default_at or other.default_at,
        )

    def all(self, kind: type[_C]) -> list[_C]:
        return [c for c in self.constraints if isinstance(c, kind)]

    @cached_property
    def types(self) -> tuple[JsonType, ...] | None:
        """The types that `type`, `enum` and alternatives leave; None if nothing limits them."""
        limits = [set(c.names) for c in self.all(Types)]
        for constraint in self.constraints:
            if isinstance(constraint, AnyOf | OneOf):
                options = [option.types for option in constraint.options]
                if None not in options:
                    limits.append({name for types in options for name in types or ()})
        if not limits:
            limits = [{type_of(value) for value in c.values} for c in self.all(Choices)]
        if not limits:
            return None
        return tuple(
            name
            for name in JSON_TYPES
            if any(name in limit for limit in limits)
            and all(name in limit or (name == "integer" and "number" in limit) for limit in limits)
        )

    @property
    def is_nullable(self) -> bool:
        """Return whether null is among its types."""
        return "null" in (self.types or ())

    @cached_property
    def choices(self) -> tuple[Json, ...] | None:
        """The values that every `enum` and `const` lists; None if there is no such keyword."""
        lists = [c.values for c in self.all(Choices)]
        if not lists:
            return None
        others = [set(map(identity, values)) for values in lists[1:]]
        return tuple(v for v in lists[0] if all(identity(v) in other for other in others))

    def size(self, of: Literal["string", "array", "object"]) -> tuple[int, int | None]:
        """The least and the most characters, items or keys."""
        sizes = [c for c in self.all(Size) if c.of == of]
        most = [c.limit for c in sizes if c.operator == "<="]
        if of == "array":
            most += [c.start for c in self.all(Items) if c.schema.types == ()]
        least = max((c.limit for c in sizes if c.operator == ">="), default=0)
        return least, min(most, default=None)

    @cached_property
    def _prefix(self) -> dict[int, list["ValueSchema"]]:
        by_index: dict[int, list[ValueSchema]] = {}
        for constraint in self.all(Item):
            by_index.setdefault(constraint.index, []).append(constraint.schema)
        return by_index

    @cached_property
    def _rests(self) -> list[Items]:
        return self.all(Items)

    @cached_property
    def _forms(self) -> list["ValueSchema"]:
        """The alternatives that any list must meet."""
        return [_list_forms(c)[0] for c in self.constraints if has_one_list_form(c)]

    @cached_property
    def prefix_length(self) -> int:
        """How many leading items have a schema of their own."""
        lengths = [index + 1 for index in self._prefix] + [f.prefix_length for f in self._forms]
        return max(lengths, default=0)

    def item(self, index: int | None = None) -> "ValueSchema":
        """What one item must meet; with no index, an item past the prefix."""
        index = self.prefix_length if index is None else index
        parts = [*self._prefix.get(index, ()), *(c.schema for c in self._rests if c.start <= index)]
        return sum([*parts, *(form.item(index) for form in self._forms)], ANYTHING)


ANYTHING = ValueSchema()
NOTHING = ValueSchema((Types(()),))


def leaves(constraint: Constraint) -> Iterator[Constraint]:
    """A constraint on the parts of a value, as several that each ask one thing."""
    if isinstance(constraint, Items | Item | Member):
        inner = (leaf for whole in constraint.schema.constraints for leaf in leaves(whole))
        yield from (replace(constraint, schema=ValueSchema((leaf,))) for leaf in inner)
    else:
        yield constraint


def _list_forms(constraint: Constraint) -> list[ValueSchema]:
    options = constraint.options if isinstance(constraint, AnyOf | OneOf) else ()
    return [option for option in options if option.types is None or "array" in option.types]


def has_one_list_form(constraint: Constraint) -> bool:
    """Whether it gives alternatives of which just one can be a list, as in "a list or null"."""
    return len(_list_forms(constraint)) == 1


def looks_at_items(constraint: Constraint, *, jointly: bool = False) -> bool:
    """Whether it needs a list's items. With `jointly`, checks of one item alone do not count."""
    match constraint:
        case Item() | Items():
            return not jointly
        case Not(value):
            inner: tuple[ValueSchema, ...] = (value,)
        case AnyOf(options) | OneOf(options):
            inner = options
        case Conditional(test, then, otherwise):
            inner = test, then, otherwise
        case _:
            return isinstance(constraint, Unique | Contains | Choices)
    jointly = jointly and has_one_list_form(constraint)
    return any(looks_at_items(c, jointly=jointly) for value in inner for c in value.constraints)


def same(a: Json, b: Json) -> bool:
    """JSON equality: `1` equals `1.0`, and `true` equals neither."""
    return bool(a == b) and identity(a) == identity(b)


def identity(value: Json) -> Hashable:
    """A key that is equal for values that are the `same`."""
    if isinstance(value, list):
        return "array", *map(identity, value)
    if isinstance(value, dict):
        return frozenset((key, identity(item)) for key, item in value.items())
    return isinstance(value, bool), value
