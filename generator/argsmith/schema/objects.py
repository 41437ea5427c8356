"""What kind of object a schema describes: one with properties, with variants, or a map."""

from dataclasses import dataclass, field

from argsmith.model.values import Json, identity
from argsmith.schema.constraints import stated_types
from argsmith.schema.nodes import Node
from argsmith.schema.stack import SchemaStack

_UNIONS = ("oneOf", "anyOf")
_DEEPEST_UNION = 8  # of unions that only wrap another; a cycle of them ends here too
_CLOSING = ("additionalProperties", "unevaluatedProperties")


@dataclass(frozen=True)
class Union:
    """One `oneOf` or `anyOf`."""

    node: Node
    keyword: str


@dataclass(frozen=True)
class Branch:
    """The schema of one variant."""

    value: Json  # of the selector
    stack: SchemaStack


@dataclass(frozen=True)
class Form:
    """A schema, looked at without the null that it may allow."""

    stack: SchemaStack  # with the one branch of each union that is not null
    is_nullable: bool
    selector: str | None = None
    branches: tuple[Branch, ...] = ()
    unions: frozenset[Union] = field(default_factory=frozenset)  # those that it accounts for

    @property
    def has_properties(self) -> bool:
        """Return whether it is an object with declared keys, its own or its variants'."""
        has_keys = "properties" in self.stack or bool(self.branches)
        return has_keys and self._other_types <= {"object"}

    @property
    def is_map(self) -> bool:
        """Return whether it is an object that declares no key."""
        has_other_forms = any(union not in self.unions for union in _unions(self.stack))
        return self._other_types == {"object"} and not self.has_properties and not has_other_forms

    @property
    def is_open(self) -> bool:
        """Return whether it says outright that it takes unknown keys."""
        variants_say = [says_open(branch.stack) for branch in self.branches]
        return says_open(self.stack) or (bool(variants_say) and all(variants_say))

    @property
    def _other_types(self) -> set[str]:
        stated = [set(stated_types(node)) for node in self.stack.nodes if "type" in node.data]
        return set(set.intersection(*stated) - {"null"}) if stated else set()


def says_open(stack: SchemaStack) -> bool:
    """Return whether the nearest word on unknown keys lets them all in."""
    for node in stack.nodes:
        for keyword in _CLOSING:
            if keyword in node.data:
                return node.data[keyword] in (True, {})
    return False


def form_of(stack: SchemaStack) -> Form:
    """Return what a schema is, apart from null."""
    allows_null = ["null" in stated_types(node) for node in stack.nodes if "type" in node.data]
    explained: set[Union] = set()
    for _ in range(_DEEPEST_UNION):
        union = next((each for each in _unions(stack) if _only_wraps(stack, each, explained)), None)
        if union is None:
            break
        explained.add(union)
        [other] = _other_than_null(stack, union)
        if len(union.node.data[union.keyword]) > 1:
            allows_null.append(True)
        stack = SchemaStack(stack.documents, [*stack.tops, *other.tops])
    for union in _unions(stack):
        options = _other_than_null(stack, union)
        selector = None if union in explained else _selector(union, options)
        if selector is not None:
            if len(options) < len(union.node.data[union.keyword]):
                allows_null.append(True)
            branches = tuple(Branch(_fixed_values(each)[selector], each) for each in options)
            is_nullable = bool(allows_null) and all(allows_null)
            return Form(stack, is_nullable, selector, branches, frozenset({*explained, union}))
    return Form(stack, bool(allows_null) and all(allows_null), unions=frozenset(explained))


def _unions(stack: SchemaStack) -> list[Union]:
    return [Union(node, word) for node in stack.nodes for word in _UNIONS if word in node.data]


def _other_than_null(stack: SchemaStack, union: Union) -> list[SchemaStack]:
    """Return the branches of a union, but for those that allow null alone."""
    documents = stack.documents
    nodes = documents.children(union.node, union.keyword)
    branches = [SchemaStack(documents, [node]) for node in nodes]
    return [branch for branch in branches if not any(map(_is_null, branch.nodes))]


def _is_null(node: Node) -> bool:
    return stated_types(node) == ("null",) or node.data.get("const", False) is None


def _only_wraps(stack: SchemaStack, union: Union, explained: set[Union]) -> bool:
    """Return whether a union has one branch besides null, and that one is no lone variant."""
    if union in explained:
        return False
    options = _other_than_null(stack, union)
    return len(options) == 1 and "discriminator" not in union.node.data


def _fixed_values(branch: SchemaStack) -> dict[str, Json]:
    """Return the value of each property that has a `const`, or an `enum` of one."""
    fixed = {}
    for name, member in branch.named("properties"):
        if "const" in member:
            fixed[name] = member.get("const")
        elif len(member.get("enum", ())) == 1:
            fixed[name] = member.get("enum")[0]
    return {name: value for name, value in fixed.items() if not isinstance(value, list | dict)}


def _selector(union: Union, options: list[SchemaStack]) -> str | None:
    """Return the property to which each branch gives a value of its own."""
    fixed = [_fixed_values(option) for option in options]
    named = union.node.data.get("discriminator", {}).get("propertyName")
    for name in fixed[0] if fixed else ():
        values = {identity(each[name]) for each in fixed if name in each}
        if len(values) == len(options) and named in (None, name):
            return name
    return None
