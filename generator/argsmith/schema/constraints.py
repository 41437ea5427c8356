"""Standard JSON Schema keywords, turned into the model's constraints."""

from collections.abc import Iterator
from typing import Any, Literal

from argsmith.model import values as v
from argsmith.model.source import Location
from argsmith.model.values import ANYTHING, NOTHING, ValueSchema
from argsmith.schema.alternatives import simplified
from argsmith.schema.documents import Documents, Node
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


class Constraints:
    """Builds each schema's Value once, however many `$ref`s lead to it."""

    def __init__(self, documents: Documents) -> None:
        self.documents = documents
        self._built: dict[
            Node, tuple[ValueSchema, int, int, int]
        ] = {}  # with size, depth and weight
        self._path: list[Node] = []
        self._size = 0  # subschemas met so far under the outermost one
        self._depth = 0  # the deepest level met so far under the current one
        self._weight = 0  # characters met so far

    def of(self, stack: SchemaStack) -> ValueSchema:
        self._size = 0
        return sum(map(self._value, stack.tops), ANYTHING)

    def of_keyword(self, node: Node, keyword: str) -> list[v.Constraint]:
        """The rules of one keyword, each of which is held to the limit alone."""
        self._size = 0
        found = []
        for constraint in self._keyword(node, keyword, node.data[keyword]):
            found.append(constraint)
            self._size = 0
        return found

    def _value(self, node: Node) -> ValueSchema:
        if not may_enter(self.documents, node, self._path):
            return ANYTHING
        level, top = len(self._path), (*self._path, node)[0]
        if node in self._built:
            value, size, depth, weight = self._built[node]
            may_enter(self.documents, node, [*self._path, *[Node({}, node.location)] * depth])
            self._depth = max(self._depth, level + depth)
            self._count(size, weight, top)
            return value
        size, weight, outer, self._depth = self._size, self._weight, self._depth, level
        self._count(1, node.weight, top)
        self._path.append(node)
        value = NOTHING if node.never else self._build(node)
        self._path.pop()
        self._built[node] = value, self._size - size, self._depth - level, self._weight - weight
        self._depth = max(outer, self._depth)
        return value

    def _count(self, size: int, weight: int, top: Node) -> None:
        self._size += size
        self._weight += weight
        self.documents.count(self._size, size, top.location)
        self.documents.count_text(weight, top.location)

    def _build(self, node: Node) -> ValueSchema:
        keywords = sorted(_ORDER.keys() & node.data.keys(), key=_ORDER.__getitem__)
        found = [
            c for keyword in keywords for c in self._keyword(node, keyword, node.data[keyword])
        ]
        secret = False
        default_at = node.at("default") if "default" in node.data else None
        for inner in (self.documents.target(node), *self.documents.children(node, "allOf")):
            if inner is not None:
                included = self._value(inner)
                found += included.constraints
                secret = secret or included.secret
                default_at = default_at or included.default_at
        types_first = sorted(found, key=lambda c: not isinstance(c, v.Types))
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
            self.documents.error(f"`{keyword}` cannot be used: {error}", place, hint)
            return v.Pattern(source, "")

    def _key_patterns(self, node: Node) -> list[v.Pattern]:
        keyword = "patternProperties"
        sources = node.data.get(keyword, ())
        return [self._pattern(s, node.at(keyword, s, key=True), keyword) for s in sources]

    def _keyword(self, node: Node, keyword: str, data: Any) -> Iterator[v.Constraint]:
        if keyword in _BOUNDS:
            yield v.Bound(_BOUNDS[keyword], data)
        elif keyword in _SIZES:
            yield v.Size(*_SIZES[keyword], int(data))
        match keyword:
            case "type":
                yield v.Types((data,) if isinstance(data, str) else tuple(data))  # type: ignore[arg-type]
            case "enum" | "const":
                yield v.Choices(tuple(data) if keyword == "enum" else (data,))
            case "multipleOf":
                yield v.MultipleOf(data)
            case "pattern":
                yield self._pattern(data, node.at(keyword), keyword)
            case "prefixItems":
                yield from (v.Item(i, self._inner(node, keyword, i)) for i in range(len(data)))
            case "items":
                yield v.Items(len(node.data.get("prefixItems", ())), self._inner(node, keyword))
            case "uniqueItems" if data:
                yield v.Unique()
            case "contains":
                least, most = node.data.get("minContains", 1), node.data.get("maxContains")
                yield v.Contains(
                    self._inner(node, keyword), int(least), None if most is None else int(most)
                )
            case "required":
                yield from map(v.HasKey, data)
            case "properties":
                yield from (v.Member(name, self._inner(node, keyword, name)) for name in data)
            case "patternProperties":
                for pattern in self._key_patterns(node):
                    yield v.MatchingMembers(pattern, self._inner(node, keyword, pattern.source))
            case "additionalProperties":
                yield self._other_members([node], self._inner(node, keyword))
            case "unevaluatedItems" | "unevaluatedProperties":
                yield from self._unevaluated(node, keyword)
            case "propertyNames":
                yield v.Keys(self._inner(node, keyword))
            case "dependentRequired":
                yield from (
                    v.Dependent(n, ValueSchema(tuple(map(v.HasKey, data[n])))) for n in data
                )
            case "dependentSchemas":
                yield from (v.Dependent(name, self._inner(node, keyword, name)) for name in data)
            case "not":
                yield v.Not(self._inner(node, keyword))
            case "anyOf" | "oneOf":
                options = tuple(self._inner(node, keyword, i) for i in range(len(data)))
                yield from simplified(v.AnyOf(options) if keyword == "anyOf" else v.OneOf(options))
            case "if":
                yield v.Conditional(*(self._inner(node, part) for part in ("if", "then", "else")))

    def _other_members(self, nodes: list[Node], value: ValueSchema) -> v.OtherMembers:
        names = dict.fromkeys(name for node in nodes for name in node.data.get("properties", ()))
        patterns = [pattern for node in nodes for pattern in self._key_patterns(node)]
        return v.OtherMembers(tuple(names), tuple(patterns), value)

    def _unevaluated(self, node: Node, keyword: str) -> Iterator[v.Constraint]:
        """Where the other keywords cover the same items or keys whatever the value is."""
        nodes = SchemaStack(self.documents, [node]).nodes
        value = self._inner(node, keyword)
        items = keyword == "unevaluatedItems"
        rest = "items" if items else "additionalProperties"
        covered = any(rest in n.data or (n is not node and keyword in n.data) for n in nodes)
        if covered or not value.constraints:
            return
        varying = (*_CONDITIONAL, "contains") if items else _CONDITIONAL
        if other := next((k for n in nodes for k in varying if k in n.data), None):
            message = f"`{keyword}` is not supported beside `{other}`"
            self.documents.error(message, node.at(keyword, key=True), f"use `{rest}`")
        elif items:
            yield v.Items(max(len(n.data.get("prefixItems", ())) for n in nodes), value)
        else:
            yield self._other_members(nodes, value)
