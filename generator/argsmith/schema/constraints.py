"""Standard JSON Schema keywords, turned into the model's constraints."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from argsmith.model import values as v
from argsmith.model.source import Location
from argsmith.model.values import ANYTHING, NOTHING, ValueSchema
from argsmith.schema.alternatives import simplified
from argsmith.schema.budget import check_nesting, check_size
from argsmith.schema.documents import Documents
from argsmith.schema.nodes import Node
from argsmith.schema.patterns import translate
from argsmith.schema.stack import SchemaStack, may_enter

_BOUNDS: dict[str, Literal[">=", ">", "<=", "<"]] = {
    "minimum": ">=",
    "exclusiveMinimum": ">",
    "maximum": "<=",
    "exclusiveMaximum": "<",
}
_SIZES: dict[str, tuple[Literal["string", "array", "object"], Literal[">=", "<="]]] = {
    "minLength": ("string", ">="),
    "maxLength": ("string", "<="),
    "minItems": ("array", ">="),
    "maxItems": ("array", "<="),
    "minProperties": ("object", ">="),
    "maxProperties": ("object", "<="),
}
# The type that a keyword is about. It holds for any value of another.
SUBJECTS: dict[str, v.JsonType] = {
    **{keyword: kind for keyword, (kind, _) in _SIZES.items()},
    **dict.fromkeys((*_BOUNDS, "multipleOf"), "number"),
    "pattern": "string",
    **dict.fromkeys(("prefixItems", "items", "uniqueItems", "contains"), "array"),
    **dict.fromkeys(("required", "properties", "patternProperties", "propertyNames"), "object"),
    **dict.fromkeys(("additionalProperties", "dependentRequired", "dependentSchemas"), "object"),
    "unevaluatedItems": "array",
    "unevaluatedProperties": "object",
}
_CONDITIONAL = ("anyOf", "oneOf", "if", "dependentSchemas")

# Every keyword that constrains, in the order of its checks.
KEYWORDS = (
    *("type", "enum", "const", *_BOUNDS, "multipleOf", *_SIZES, "pattern"),
    *("prefixItems", "items", "uniqueItems", "contains", "unevaluatedItems"),
    *("required", "properties", "patternProperties", "additionalProperties", "propertyNames"),
    *("unevaluatedProperties", "dependentRequired", "dependentSchemas"),
    *("not", "anyOf", "oneOf", "if"),
)
_ORDER = {keyword: position for position, keyword in enumerate(KEYWORDS)}


@dataclass(frozen=True)
class _Built:
    """A schema's value, and what each further `$ref` to it counts towards the limits."""

    value: ValueSchema
    size: int  # its subschemas, itself included
    depth: int  # the levels of subschemas below it
    weight: int  # its characters


class Constraints:
    """Builds each schema's ValueSchema once, however many `$ref`s lead to it."""

    def __init__(self, documents: Documents) -> None:
        self.documents = documents
        self._built: dict[Node, _Built] = {}
        self._path: list[Node] = []  # the schemas being built, outermost first
        self._size = 0  # subschemas met so far under the outermost one
        self._deepest = 0  # the deepest level met so far under the current one
        self._weight = 0  # characters met so far

    def of(self, stack: SchemaStack) -> ValueSchema:
        self._size = 0
        return sum(map(self._value, stack.tops), ANYTHING)

    def of_keyword(self, node: Node, keyword: str) -> list[v.Constraint]:
        """Return the rules of one keyword, each of which is held to the limit alone."""
        self._size = 0
        found = []
        for constraint in self._keyword(node, keyword):
            found.append(constraint)
            self._size = 0
        return found

    def _value(self, node: Node) -> ValueSchema:
        if not may_enter(self.documents, node, self._path):
            return ANYTHING
        if node in self._built:
            self._count_again(node)
        else:
            self._built[node] = self._build_and_measure(node)
        return self._built[node].value

    def _build_and_measure(self, node: Node) -> _Built:
        level = len(self._path)
        size_before = self._size
        weight_before = self._weight
        deepest_before = self._deepest

        self._deepest = level
        self._count(node, size=1, weight=node.weight)
        self._path.append(node)
        value = NOTHING if node.never else self._build(node)
        self._path.pop()

        depth = self._deepest - level
        self._deepest = max(deepest_before, self._deepest)
        return _Built(value, self._size - size_before, depth, self._weight - weight_before)

    def _count_again(self, node: Node) -> None:
        """Count a schema that is already built as if it were written out here."""
        built = self._built[node]
        deepest = len(self._path) + built.depth
        check_nesting(deepest, node.location)
        self._deepest = max(self._deepest, deepest)
        self._count(node, size=built.size, weight=built.weight)

    def _count(self, node: Node, *, size: int, weight: int) -> None:
        self._size += size
        self._weight += weight
        outermost = self._path[0] if self._path else node
        check_size(self._size, outermost.location)
        self.documents.budget.count_subschemas(size, outermost.location)
        self.documents.budget.count_text(weight, outermost.location)

    def _build(self, node: Node) -> ValueSchema:
        found: list[v.Constraint] = []
        for keyword in sorted(_ORDER.keys() & node.data.keys(), key=_ORDER.__getitem__):
            found += self._keyword(node, keyword)
        secret = False
        default_at = node.at("default") if "default" in node.data else None
        for inner in (self.documents.target(node), *self.documents.children(node, "allOf")):
            if inner is not None:
                included = self._value(inner)
                found += included.constraints
                secret = secret or included.secret
                default_at = default_at or included.default_at
        types_first = sorted(found, key=lambda constraint: not isinstance(constraint, v.Types))
        secret = node.data.get("writeOnly", secret)
        return ValueSchema(tuple(types_first), secret=secret, default_at=default_at)

    def _inner(self, node: Node, *steps: str | int) -> ValueSchema:
        if steps[0] not in node.data:
            return ANYTHING
        return self._value(self.documents.child(node, *steps))

    def _pattern(self, source: str, place: Location, keyword: str) -> v.Pattern:
        try:
            return v.Pattern(source, translate(source), place)
        except ValueError as error:
            hint = "patterns are ECMA-262, without Unicode properties or inline flags"
            self.documents.errors.add(f"`{keyword}` cannot be used: {error}", place, hint)
            return v.Pattern(source, "")

    def _key_patterns(self, node: Node) -> list[v.Pattern]:
        keyword = "patternProperties"
        sources = node.data.get(keyword, ())
        return [self._pattern(key, node.at(keyword, key, key=True), keyword) for key in sources]

    def _keyword(self, node: Node, keyword: str) -> Iterator[v.Constraint]:
        """Yield the constraints of one keyword, building each only when it is asked for."""
        data = node.data[keyword]
        if keyword in _BOUNDS:
            yield v.Bound(_BOUNDS[keyword], data)
        elif keyword in _SIZES:
            kind, operator = _SIZES[keyword]
            yield v.Size(kind, operator, int(data))
        elif keyword in ("unevaluatedItems", "unevaluatedProperties"):
            yield from self._unevaluated(node, keyword)
        elif SUBJECTS.get(keyword) == "array":
            yield from self._array_keyword(node, keyword, data)
        elif SUBJECTS.get(keyword) == "object":
            yield from self._object_keyword(node, keyword, data)
        else:
            yield from self._other_keyword(node, keyword, data)

    def _array_keyword(self, node: Node, keyword: str, data: Any) -> Iterator[v.Constraint]:
        match keyword:
            case "prefixItems":
                for index in range(len(data)):
                    yield v.Item(index, self._inner(node, keyword, index))
            case "items":
                yield v.Items(_prefix_length(node), self._inner(node, keyword))
            case "uniqueItems" if data:
                yield v.Unique()
            case "contains":
                least = int(node.data.get("minContains", 1))
                most = int(node.data["maxContains"]) if "maxContains" in node.data else None
                yield v.Contains(self._inner(node, keyword), least, most)

    def _object_keyword(self, node: Node, keyword: str, data: Any) -> Iterator[v.Constraint]:
        match keyword:
            case "required":
                yield from map(v.HasKey, data)
            case "properties":
                for name in data:
                    yield v.Member(name, self._inner(node, keyword, name))
            case "patternProperties":
                for pattern in self._key_patterns(node):
                    yield v.MatchingMembers(pattern, self._inner(node, keyword, pattern.source))
            case "additionalProperties":
                yield self._other_members([node], self._inner(node, keyword))
            case "propertyNames":
                yield v.Keys(self._inner(node, keyword))
            case "dependentRequired":
                for name, needed in data.items():
                    yield v.Dependent(name, ValueSchema(tuple(map(v.HasKey, needed))))
            case "dependentSchemas":
                for name in data:
                    yield v.Dependent(name, self._inner(node, keyword, name))

    def _other_keyword(self, node: Node, keyword: str, data: Any) -> Iterator[v.Constraint]:
        match keyword:
            case "type":
                yield v.Types(stated_types(node))
            case "enum":
                yield v.Choices(tuple(data))
            case "const":
                yield v.Choices((data,))
            case "multipleOf":
                yield v.MultipleOf(data)
            case "pattern":
                yield self._pattern(data, node.at(keyword), keyword)
            case "not":
                yield v.Not(self._inner(node, keyword))
            case "anyOf" | "oneOf":
                options = tuple(self._inner(node, keyword, i) for i in range(len(data)))
                yield from simplified(v.AnyOf(options) if keyword == "anyOf" else v.OneOf(options))
            case "if":
                test = self._inner(node, "if")
                yield v.Conditional(test, self._inner(node, "then"), self._inner(node, "else"))

    def _other_members(self, nodes: list[Node], value: ValueSchema) -> v.OtherMembers:
        names: list[str] = []
        patterns: list[v.Pattern] = []
        for node in nodes:
            names += node.data.get("properties", ())
            patterns += self._key_patterns(node)
        return v.OtherMembers(tuple(dict.fromkeys(names)), tuple(patterns), value)

    def _unevaluated(self, node: Node, keyword: str) -> Iterator[v.Constraint]:
        """Yield a constraint on the items or keys that the other keywords leave.

        That is supported only where they leave the same ones whatever the value is.
        """
        nodes = SchemaStack(self.documents, [node]).nodes
        value = self._inner(node, keyword)
        of_items = keyword == "unevaluatedItems"
        catch_all = "items" if of_items else "additionalProperties"
        has_catch_all = any(catch_all in each.data for each in nodes)
        is_repeated = any(keyword in each.data for each in nodes if each is not node)
        if has_catch_all or is_repeated or not value.constraints:
            return
        varying = (*_CONDITIONAL, "contains") if of_items else _CONDITIONAL
        if other := _first_keyword(nodes, varying):
            message = f"`{keyword}` is not supported beside `{other}`"
            self.documents.errors.add(message, node.at(keyword, key=True), f"use `{catch_all}`")
        elif of_items:
            yield v.Items(max(map(_prefix_length, nodes)), value)
        else:
            yield self._other_members(nodes, value)


def stated_types(node: Node) -> tuple[v.JsonType, ...]:
    """Return the types that the schema's own `type` names."""
    stated = node.data.get("type", [])
    return tuple(stated) if isinstance(stated, list) else (stated,)


def _prefix_length(node: Node) -> int:
    return len(node.data.get("prefixItems", ()))


def _first_keyword(nodes: list[Node], keywords: tuple[str, ...]) -> str | None:
    """Return the first of the keywords in the nearest schema that has any."""
    for node in nodes:
        for keyword in keywords:
            if keyword in node.data:
                return keyword
    return None
