"""One argument or command, as the stack of schemas that `$ref` and `allOf` make of it."""

from collections.abc import Iterator
from typing import Any

from argsmith.diagnostics import refusal
from argsmith.model.source import Location
from argsmith.schema import limits
from argsmith.schema.documents import Documents, Node


def may_enter(documents: Documents, node: Node, path: list[Node]) -> bool:
    """Refuse a cycle, and nesting past the limit. `path` holds the schemas on the way here."""
    if len(path) >= limits.NESTING:
        message = f"nesting is deeper than the limit of {limits.NESTING} after `$ref`s are followed"
        raise refusal(message, node.location)
    if node in path:
        closing = next((step for step in reversed(path) if "$ref" in step.data), node)
        documents.has_cycle = True
        hint = "a schema cannot contain itself"
        documents.error("this `$ref` closes a cycle", closing.at("$ref"), hint)
    return node not in path


class SchemaStack:
    """Schemas that all apply, nearest first. For a single-valued keyword the nearest wins."""

    def __init__(self, documents: Documents, nodes: list[Node], *, fragments: bool = True) -> None:
        self.documents = documents
        self.tops = nodes
        self._fragments = fragments
        self.size = 0  # with each `$ref` counted as often as it is met
        self.nodes = list(dict.fromkeys(n for node in nodes for n in self._flatten(node, [])))
        self._holders: dict[str, list[Node]] = {}
        for node in self.nodes:
            for keyword in node.data:
                self._holders.setdefault(keyword, []).append(node)

    def _flatten(self, node: Node, path: list[Node]) -> Iterator[Node]:
        self.size += 1
        self.documents.count(self.size, 0, (*path, node)[0].location)
        if may_enter(self.documents, node, path):
            yield node
            fragments = self.documents.children(node, "allOf") if self._fragments else []
            for inner in (self.documents.target(node), *fragments):
                if inner is not None:
                    yield from self._flatten(inner, [*path, node])

    def without_fragments(self) -> "SchemaStack":
        """For a command's own title and description, which `allOf` entries do not supply."""
        return SchemaStack(self.documents, self.tops, fragments=False)

    def __contains__(self, keyword: str) -> bool:
        return keyword in self._holders

    def holders(self, keyword: str) -> list[Node]:
        """The schemas that have the keyword, which now counts as having had an effect."""
        for node in self._holders.get(keyword, ()):
            node.used.add(keyword)
        return self._holders.get(keyword, [])

    def get(self, keyword: str, fallback: Any = None) -> Any:
        holders = self.holders(keyword)
        return holders[0].data[keyword] if holders else fallback

    def at(self, keyword: str, *steps: str | int) -> Location:
        """Where the keyword's value is; where the schema is, if it has no such keyword."""
        holders = self._holders.get(keyword)
        return holders[0].at(keyword, *steps) if holders else self.nodes[0].location

    def entries(self, keyword: str) -> dict[str, tuple[Any, Location]]:
        """The keys of an object-valued keyword across all stack, each with its place."""
        merged: dict[str, tuple[Any, Location]] = {}
        for node in self.holders(keyword):
            for name, value in node.data[keyword].items():
                merged.setdefault(name, (value, node.at(keyword, name)))
        return merged

    def named(self, keyword: str) -> Iterator[tuple[str, "SchemaStack"]]:
        """For a map of schemas: each name, with every schema that the stack give it."""
        owners: dict[str, list[Node]] = {}
        for node in self.holders(keyword):
            for name in node.data[keyword]:
                owners.setdefault(name, []).append(node)
        for name, nodes in owners.items():
            schemas = [self.documents.child(node, keyword, name) for node in nodes]
            yield name, SchemaStack(self.documents, schemas)

    def item(self, index: int | None = None) -> "SchemaStack":
        """The schemas of one item of an array; with no index, of one past the prefix."""
        nodes = []
        for node in self.nodes:
            if index is not None and index < len(node.data.get("prefixItems", ())):
                nodes.append(self.documents.child(node, "prefixItems", index))
            elif "items" in node.data:
                nodes.append(self.documents.child(node, "items"))
        return SchemaStack(self.documents, nodes or [Node({}, self.nodes[0].location)])

    @property
    def damaged(self) -> bool:
        """Whether something in it was dropped as faulty, so that the rest may not make sense."""
        return any(map(self.documents.is_damaged, self.nodes))

    @property
    def locations(self) -> dict[str, Location]:
        return {keyword: nodes[0].at(keyword) for keyword, nodes in self._holders.items()}

    @property
    def nolint(self) -> frozenset[str]:
        return frozenset(name for n in self.holders("x-nolint") for name in n.data["x-nolint"])
