"""One argument or command, as the stack of schemas that `$ref` and `allOf` make of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from argsmith.model.source import Location
from argsmith.schema.budget import check_nesting, check_size
from argsmith.schema.documents import Documents
from argsmith.schema.errors import ErrorLog
from argsmith.schema.nodes import Node


@dataclass(frozen=True)
class Entry:
    """The value of one key of an object-valued keyword, such as `x-parser`."""

    value: Any
    place: Location


def may_enter(documents: Documents, node: Node, path: list[Node]) -> bool:
    """Return whether the node closes no cycle. `path` holds the schemas on the way here.

    A cycle is reported, and nesting past the limit raises BadInput.
    """
    check_nesting(len(path), node.location)
    if node not in path:
        return True
    closing = next((step for step in reversed(path) if "$ref" in step.data), node)
    documents.has_cycle = True
    hint = "a schema cannot contain itself"
    documents.errors.add("this `$ref` closes a cycle", closing.at("$ref"), hint)
    return False


class SchemaStack:
    """Schemas that all apply, nearest first. For a single-valued keyword the nearest wins."""

    def __init__(self, documents: Documents, nodes: list[Node], *, fragments: bool = True) -> None:
        self.documents = documents
        self.tops = nodes  # the schemas that bring in all the others
        self._fragments = fragments
        self.size = 0  # with each `$ref` counted as often as it is met
        flattened: list[Node] = []
        for node in nodes:
            flattened += self._flatten(node, [])
        self.nodes = list(dict.fromkeys(flattened))
        self._holders: dict[str, list[Node]] = {}
        for node in self.nodes:
            for keyword in node.data:
                self._holders.setdefault(keyword, []).append(node)

    @classmethod
    def bare(cls, documents: Documents, place: Location) -> "SchemaStack":
        """Return a schema that says nothing, at this place."""
        return cls(documents, [Node({}, place)])

    def _flatten(self, node: Node, path: list[Node]) -> Iterator[Node]:
        self.size += 1
        outermost = path[0] if path else node
        check_size(self.size, outermost.location)
        if not may_enter(self.documents, node, path):
            return
        yield node
        fragments = self.documents.children(node, "allOf") if self._fragments else []
        for inner in (self.documents.target(node), *fragments):
            if inner is not None:
                yield from self._flatten(inner, [*path, node])

    @property
    def errors(self) -> ErrorLog:
        return self.documents.errors

    @property
    def location(self) -> Location:
        """Return where the nearest schema is."""
        return self.nodes[0].location

    def without_fragments(self) -> "SchemaStack":
        """Return it without the `allOf` entries, which give a command no title or description."""
        return SchemaStack(self.documents, self.tops, fragments=False)

    def __contains__(self, keyword: str) -> bool:
        return keyword in self._holders

    def holders(self, keyword: str) -> list[Node]:
        """Return the schemas that have the keyword, which now counts as having had an effect."""
        for node in self._holders.get(keyword, ()):
            node.used.add(keyword)
        return self._holders.get(keyword, [])

    def get(self, keyword: str, fallback: Any = None) -> Any:
        holders = self.holders(keyword)
        return holders[0].data[keyword] if holders else fallback

    def at(self, keyword: str, *steps: str | int) -> Location:
        """Return where the keyword's value is; where the schema is, if it has no such keyword."""
        holders = self._holders.get(keyword)
        return holders[0].at(keyword, *steps) if holders else self.location

    def entries(self, keyword: str) -> dict[str, Entry]:
        """Return the keys of an object-valued keyword in all the schemas. The nearest wins."""
        merged: dict[str, Entry] = {}
        for node in self.holders(keyword):
            for name, value in node.data[keyword].items():
                if name not in merged:
                    merged[name] = Entry(value, node.at(keyword, name))
        return merged

    def named(self, keyword: str) -> Iterator[tuple[str, "SchemaStack"]]:
        """Yield each name in a map of schemas, with every schema that the stack gives it."""
        owners: dict[str, list[Node]] = {}
        for node in self.holders(keyword):
            for name in node.data[keyword]:
                owners.setdefault(name, []).append(node)
        for name, nodes in owners.items():
            schemas = [self.documents.child(node, keyword, name) for node in nodes]
            yield name, SchemaStack(self.documents, schemas)

    def item(self, index: int | None = None) -> "SchemaStack":
        """Return the schemas of one item of an array; with no index, of one past the prefix."""
        nodes = []
        for node in self.nodes:
            if index is not None and index < len(node.data.get("prefixItems", ())):
                nodes.append(self.documents.child(node, "prefixItems", index))
            elif "items" in node.data:
                nodes.append(self.documents.child(node, "items"))
        if not nodes:
            return SchemaStack.bare(self.documents, self.location)
        return SchemaStack(self.documents, nodes)

    def bases_first(self, keyword: str) -> list[Node]:
        """Return the schemas that have the keyword, each after those that it brings in."""
        ordered: dict[Node, None] = {}
        started: set[Node] = set()

        def visit(node: Node) -> None:
            started.add(node)
            for inner in (self.documents.target(node), *self.documents.children(node, "allOf")):
                if inner is not None and inner not in started:
                    visit(inner)
            ordered[node] = None

        for top in reversed(self.tops):
            visit(top)
        holders = set(self.holders(keyword))
        return [node for node in ordered if node in holders]

    @property
    def damaged(self) -> bool:
        """Return whether something was dropped as faulty, so that the rest may not make sense."""
        return any(map(self.documents.is_damaged, self.nodes))

    @property
    def locations(self) -> dict[str, Location]:
        return {keyword: nodes[0].at(keyword) for keyword, nodes in self._holders.items()}

    @property
    def nolint(self) -> frozenset[str]:
        names: set[str] = set()
        for node in self.holders("x-nolint"):
            names.update(node.data["x-nolint"])
        return frozenset(names)
