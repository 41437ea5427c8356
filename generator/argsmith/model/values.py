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

_BOUND_KEYWORDS = {
    ">=": "minimum",
    ">": "exclusiveMinimum",
    "<=": "maximum",
    "<": "exclusiveMaximum",
}


def type_of(value: Json) -> JsonType:
    """Return the type as written: `1.0` is a number here, though it passes for an integer."""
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

    @cached_property
    def identities(self) -> frozenset[Hashable]:
        """Return the `identity` of each value."""
        return frozenset(map(identity, self.values))


@dataclass(frozen=True)
class Bound:
    operator: Literal[">=", ">", "<=", "<"]  # value OPERATOR limit
    limit: int | float

    @property
    def keyword(self) -> str:
        """Return the keyword of JSON Schema that states it."""
        return _BOUND_KEYWORDS[self.operator]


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
        """Return the types that `type`, `enum` and alternatives leave; None if none limits them."""
        limits = self._type_limits()
        if not limits:
            return None
        named = set().union(*limits)
        return tuple(
            name
            for name in JSON_TYPES
            if name in named and all(_allows_type(limit, name) for limit in limits)
        )

    def _type_limits(self) -> list[set[JsonType]]:
        """Return the types that each constraint allows. Choices count only if nothing else does."""
        limits = [set(types.names) for types in self.all(Types)]
        for constraint in self.constraints:
            if isinstance(constraint, AnyOf | OneOf):
                allowed = _types_of_any(constraint.options)
                if allowed is not None:
                    limits.append(allowed)
        if limits:
            return limits
        return [set(map(type_of, choices.values)) for choices in self.all(Choices)]

    @property
    def is_nullable(self) -> bool:
        """Return whether null is among its types."""
        return "null" in (self.types or ())

    @cached_property
    def choices(self) -> tuple[Json, ...] | None:
        """Return the values that every `enum` and `const` lists; None if it has neither."""
        lists = [choices.values for choices in self.all(Choices)]
        if not lists:
            return None
        common, *others = lists
        for other in others:
            listed = set(map(identity, other))
            common = tuple(value for value in common if identity(value) in listed)
        return common

    def size(self, of: Literal["string", "array", "object"]) -> tuple[int, int | None]:
        """Return the least and the most characters, items or keys."""
        sizes = [size for size in self.all(Size) if size.of == of]
        minimums = [size.limit for size in sizes if size.operator == ">="]
        maximums = [size.limit for size in sizes if size.operator == "<="]
        if of == "array":
            maximums += [items.start for items in self.all(Items) if items.schema.types == ()]
        return max(minimums, default=0), min(maximums, default=None)

    @cached_property
    def _prefix_items(self) -> dict[int, list["ValueSchema"]]:
        by_index: dict[int, list[ValueSchema]] = {}
        for constraint in self.all(Item):
            by_index.setdefault(constraint.index, []).append(constraint.schema)
        return by_index

    @cached_property
    def _rest_items(self) -> list[Items]:
        return self.all(Items)

    @cached_property
    def _sole_list_forms(self) -> list["ValueSchema"]:
        """Return the alternatives that any list must meet."""
        return [_list_forms(c)[0] for c in self.constraints if has_one_list_form(c)]

    @cached_property
    def prefix_length(self) -> int:
        """Return how many leading items have a schema of their own."""
        lengths = [index + 1 for index in self._prefix_items]
        lengths += [form.prefix_length for form in self._sole_list_forms]
        return max(lengths, default=0)

    def item(self, index: int | None = None) -> "ValueSchema":
        """Return what one item must meet; with no index, an item past the prefix."""
        if index is None:
            index = self.prefix_length
        parts = list(self._prefix_items.get(index, ()))
        parts += [items.schema for items in self._rest_items if items.start <= index]
        parts += [form.item(index) for form in self._sole_list_forms]
        return sum(parts, ANYTHING)


ANYTHING = ValueSchema()
NOTHING = ValueSchema((Types(()),))


def _allows_type(types: set[JsonType], name: JsonType) -> bool:
    return name in types or (name == "integer" and "number" in types)


def _types_of_any(options: tuple[ValueSchema, ...]) -> set[JsonType] | None:
    """Return the types that some option allows; None if an option does not limit them."""
    allowed: set[JsonType] = set()
    for option in options:
        if option.types is None:
            return None
        allowed.update(option.types)
    return allowed


def leaves(constraint: Constraint) -> Iterator[Constraint]:
    """Yield a constraint on the parts of a value as several that each ask one thing."""
    if isinstance(constraint, Items | Item | Member):
        for inner in constraint.schema.constraints:
            for leaf in leaves(inner):
                yield replace(constraint, schema=ValueSchema((leaf,)))
    else:
        yield constraint


def _list_forms(constraint: Constraint) -> list[ValueSchema]:
    options = constraint.options if isinstance(constraint, AnyOf | OneOf) else ()
    return [option for option in options if option.types is None or "array" in option.types]


def has_one_list_form(constraint: Constraint) -> bool:
    """Return whether just one of its alternatives can be a list, as in "a list or null"."""
    return len(_list_forms(constraint)) == 1


def looks_at_items(constraint: Constraint, *, jointly: bool = False) -> bool:
    """Return whether it needs a list's items. With `jointly`, checks of one item do not count."""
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
    for schema in inner:
        if any(looks_at_items(part, jointly=jointly) for part in schema.constraints):
            return True
    return False


def same(a: Json, b: Json) -> bool:
    """Return whether two values are equal in JSON: `1` equals `1.0`, and `true` equals neither."""
    return bool(a == b) and identity(a) == identity(b)


def identity(value: Json) -> Hashable:
    """Return a key that is equal for values that are the `same`."""
    if isinstance(value, list):
        return "array", *map(identity, value)
    if isinstance(value, dict):
        return frozenset((key, identity(item)) for key, item in value.items())
    return isinstance(value, bool), value
