"""Schema files as nodes, and the `$ref`s between them. No URL is ever opened."""

import json
import os
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from referencing import Anchor, Registry, Specification
from referencing.exceptions import Unresolvable

from argsmith.diagnostics import BadInput, Diagnostic, refusal, suggest
from argsmith.model.source import Location, Pointer
from argsmith.model.values import DIALECT, Json
from argsmith.schema import limits, metaschema
from argsmith.schema.parsing import read_json
from argsmith.schema.unused_keywords import unused_keywords

_ONE = {
    *("items", "contains", "unevaluatedItems", "propertyNames", "contentSchema"),
    *("additionalProperties", "unevaluatedProperties", "not", "if", "then", "else"),
}
_LISTS = {"allOf", "anyOf", "oneOf", "prefixItems"}
_MAPS = {
    *("$defs", "definitions", "properties", "patternProperties", "dependentSchemas"),
    *("x-parameters", "x-parsers"),
}


def _subschemas(data: Json) -> Iterator[tuple[Pointer, dict[str, Json]]]:
    """The schema objects directly inside `data`, which may not be valid."""
    for keyword, value in data.items() if isinstance(data, dict) else ():
        if keyword in _ONE and isinstance(value, dict):
            yield (keyword,), value
        elif keyword in _LISTS and isinstance(value, list):
            yield from (((keyword, i), v) for i, v in enumerate(value) if isinstance(v, dict))
        elif keyword in _MAPS and isinstance(value, dict):
            yield from (((keyword, k), v) for k, v in value.items() if isinstance(v, dict))


def _text(data: Json, keyword: str) -> str | None:
    value = data.get(keyword) if isinstance(data, dict) else None
    return value if isinstance(value, str) else None


# 2020-12, but it also looks inside our own keywords, and it survives invalid schemas.
_DIALECT: Specification[Any] = Specification(  # type: ignore[call-arg]
    name="argsmith",
    id_of=lambda data: _text(data, "$id"),
    subresources_of=lambda data: [schema for _, schema in _subschemas(data)],
    anchors_in=lambda dialect, data: [
        Anchor(name, dialect.create_resource(data))  # type: ignore[call-arg]
        for name in filter(None, [_text(data, "$anchor")])
    ],
    maybe_in_subresource=lambda segments, resolver, subresource: resolver,
)


@dataclass(eq=False)
class Node:
    """One schema. By the time anyone has it, `data` holds only well-formed keywords."""

    data: dict[str, Json]
    location: Location
    base: str = ""  # what `$id`s make of relative references
    folder: str = ""  # where `$id`s put the files that it refers to, from its own file's folder
    never: bool = False  # the schema `false`
    checked: bool = False
    used: set[str] = field(default_factory=set)  # the keywords that had an effect
    acts: bool = False  # it is a command, rule, argument or parameter, and not part of a value
    parent: "Node | None" = None

    @cached_property
    def weight(self) -> int:
        """About how many characters it has, without the schemas inside it."""
        inner = _ONE | _LISTS | {"$defs", "definitions"}
        own = {k: [*v] if k in _MAPS else v for k, v in self.data.items() if k not in inner}
        return len(json.dumps(own, ensure_ascii=False))

    def at(self, *steps: str | int, key: bool = False) -> Location:
        return self.location.child(*steps, key=key)


def _step_to(identifier: str, base: str) -> str:
    """Return the folder of an `$id`, from that of the base around it; none if it is elsewhere."""
    if not urlsplit(identifier).scheme and not identifier.startswith("/"):
        return posixpath.dirname(urlsplit(identifier).path)
    outer, inner = urlsplit(base), urlsplit(urljoin(base, identifier))
    if not outer.netloc or outer.netloc != inner.netloc:
        return ""
    return posixpath.relpath(
        posixpath.dirname(inner.path) or "/", posixpath.dirname(outer.path) or "/"
    )


def _file_of(node: Node, address: str) -> Path:
    """Return the file that a relative `$ref` names.

    Schemas of format 1 may ignore their own `$id`, so a file beside theirs is the second choice.
    """
    beside = node.location.source.path.parent
    standard = Path(os.path.normpath(beside / unquote(node.folder) / unquote(address)))
    plain = Path(os.path.normpath(beside / unquote(address)))
    return plain if os.path.isfile(plain) and not os.path.isfile(standard) else standard


class Documents:
    """The files of one schema, and what is wrong in them."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}
        self._nodes: dict[int, Node] = {}  # by the id of their data
        self._roots: dict[str, Node | None] = {}  # by real path
        self._registries: dict[object, Registry[Any]] = {}  # by source
        self._targets: dict[Node, Node | None] = {}
        self._bytes = 0
        self._subschemas = 0
        self._characters = 0
        self._names: set[tuple[object, ...]] = set()  # each `$id` and `$anchor`, with its scope
        self.damage = metaschema.Damage()
        self.has_cycle = False
        self.has_secrets = False  # whether any file says `writeOnly`, even one that is not JSON

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return list(self._found)

    def error(self, message: str, place: Location, help: str | None = None) -> None:
        self.report(Diagnostic(message, place, help))

    def unknown(self, name: str, message: str, place: Location, help: str | None) -> None:
        """An error about a name that is not declared, unless its declaration was dropped."""
        if not self.damage.hides(name):
            self.error(message, place, help)

    def is_damaged(self, node: Node) -> bool:
        """Whether it lost a keyword, or what its `$ref` should bring."""
        return id(node.data) in self.damage.objects or self.has_bad_ref(node)

    def has_bad_ref(self, node: Node) -> bool:
        return "$ref" in node.data and self.target(node) is None

    def report(self, diagnostic: Diagnostic) -> None:
        self._found[diagnostic] = None
        if len(self._found) >= limits.DIAGNOSTICS:
            raise refusal(f"stopped at the limit of {limits.DIAGNOSTICS} errors")

    def count(self, each: int, added: int, place: Location) -> None:
        """Hold one schema's size, and that of all so far, to the limits."""
        self._subschemas += added
        for size, limit in (each, limits.SUBSCHEMAS_EACH), (self._subschemas, limits.SUBSCHEMAS):
            if size > limit:
                message = f"more than the limit of {limit:,} subschemas after `$ref`s are followed"
                raise refusal(message, place, "look for `$ref`s that multiply at each level")

    def count_text(self, added: int, place: Location) -> None:
        self._characters += added
        if self._characters > limits.EXPANDED_TEXT:
            message = "schema text is over the limit of 16 MiB after `$ref`s are followed"
            raise refusal(message, place, "look for a large schema that many `$ref`s name")

    def open(self, path: Path, wanted_at: Location | None = None) -> Node | None:
        """The root of a file; None if it cannot be read, which is then reported."""
        key = os.path.realpath(path)
        if key not in self._roots:
            self._roots[key] = None
            if not os.path.isfile(path):
                nearby = path.parent.glob("*.json") if os.path.isdir(path.parent) else ()
                hint = suggest(path.name, (other.name for other in nearby))
                message = f"`$ref` leads to no file: `{path}`" if wanted_at else f"no file `{path}`"
                self.report(Diagnostic(message, wanted_at, hint))
                return None
            self._bytes += path.stat().st_size
            if self._bytes > limits.TEXT_BYTES:
                raise refusal(f"{path}: schema text is over the limit of 8 MiB", wanted_at)
            self.has_secrets |= b'"writeOnly"' in path.read_bytes()
            try:
                self._roots[key] = self._read(path)
            except BadInput as bad:
                self._found.update(dict.fromkeys(bad.diagnostics))
        return self._roots[key]

    def _read(self, path: Path) -> Node:
        source, data = read_json(path)
        place = Location(source)
        if not isinstance(data, dict | bool):
            raise refusal("a schema must be an object", place)
        version = data.get("x-argsmith") if isinstance(data, dict) else None
        if isinstance(version, int | float) and version > metaschema.FORMAT_VERSION:
            message = f"format {version} is newer than this argsmith reads"
            raise refusal(message, place.child("x-argsmith"), "upgrade argsmith")
        try:
            if isinstance(data, dict):
                self._index(data, place, None)
            registry: Registry[Any] = Registry().with_resource("", _DIALECT.create_resource(data))
            self._registries[source] = registry.crawl()
        except ValueError as error:
            raise refusal(f"an `$id` is not a valid URI: {error}", place) from None
        return self._node(data, place)

    def _index(self, data: dict[str, Json], place: Location, parent: Node | None) -> None:
        if len(self._nodes) > limits.SUBSCHEMAS:
            message = f"more than the limit of {limits.SUBSCHEMAS:,} subschemas"
            raise refusal(f"{message} (and at most {limits.ARGUMENTS:,} arguments)", place)
        base = parent.base if parent else ""
        folder = parent.folder if parent else ""
        if identifier := _text(data, "$id"):
            folder = posixpath.join(folder, _step_to(identifier, base))
            base = urljoin(base, identifier.rstrip("#"))
        node = self._nodes[id(data)] = Node(data, place, base, folder, parent=parent)
        for keyword, name in ("$id", identifier and base), ("$anchor", _text(data, "$anchor")):
            if name and (key := (place.source, base, keyword, name)) in self._names:
                self.error(f"another schema has the same `{keyword}`", node.at(keyword))
            elif name:
                self._names.add(key)
        for steps, schema in _subschemas(data):
            self._index(schema, place.child(*steps), node)

    def _node(self, data: Json, place: Location) -> Node:
        if isinstance(data, bool):
            return Node({}, place, never=not data, checked=True)
        node = self._nodes[id(data)]
        if not node.checked:
            node.checked = True
            for diagnostic in metaschema.clean(node.data, node.location, self.damage):
                self.report(diagnostic)
            dialect = node.data.get("$schema", "2020-12/schema").rstrip("#")
            if "://" in dialect and not dialect.endswith(("2020-12/schema", metaschema.FILE_NAME)):
                hint = f"use {DIALECT}"
                message = "`$schema` names a dialect that is not supported"
                self.error(message, node.at("$schema"), hint)
            if "#" in node.data.get("$id", "").rstrip("#"):
                self.error("`$id` cannot hold a `#name`", node.at("$id"), "use `$anchor`")
        return node

    def child(self, node: Node, *steps: str | int) -> Node:
        data: Any = node.data
        for step in steps:
            data = data[step]
        return self._node(data, node.at(*steps))

    def children(self, node: Node, keyword: str) -> list[Node]:
        return [self.child(node, keyword, i) for i in range(len(node.data.get(keyword, ())))]

    def target(self, node: Node) -> Node | None:
        """What the node's `$ref` names; None if it has none or a bad one."""
        if "$ref" not in node.data:
            return None
        if node not in self._targets:
            try:
                self._targets[node] = self._resolve(node, node.data["$ref"], node.at("$ref"))
            except ValueError as error:
                self._targets[node] = None
                self.error(f"`$ref` is not valid: {error}", node.at("$ref"))
        return self._targets[node]

    def _resolve(self, node: Node, reference: str, place: Location) -> Node | None:
        address, fragment = urldefrag(reference)
        source, base = node.location.source, node.base
        if address and urljoin(base, address) not in self._registries[source]:
            if urlsplit(address).scheme or address.startswith("/"):
                hint = "argsmith opens no URL: save a copy, and give its path from this file"
                self.error(f"`$ref` `{reference}` is not a relative path", place, hint)
                return None
            root = self.open(_file_of(node, address), place)
            if root is None or (not fragment and not root.data):
                return root
            source, base, reference = root.location.source, root.base, f"#{fragment}"
        try:
            data = self._registries[source].resolver(base).lookup(reference).contents
        except (Unresolvable, TypeError, ValueError):
            known = [n for n in self._nodes.values() if n.location.source is source][:2000]
            names = [n.location.json_pointer for n in known]
            names += filter(None, (_text(n.data, "$anchor") for n in known))
            near = suggest(f"{address}#{fragment}", [f"{address}#{name}" for name in names if name])
            self.error(f"`$ref` `{node.data['$ref']}` leads nowhere", place, near)
            return None
        if isinstance(data, bool) or id(data) in self._nodes:
            return self._node(data, place)
        self.error(f"`$ref` `{reference}` names something that is not a schema", place)
        return None

    def finish(self) -> None:
        """Refuse the keywords that had no effect, and check the schemas that nothing uses."""
        reached = [node for node in self._nodes.values() if node.checked]
        targets = set(self._targets.values())
        for node in () if self.has_cycle else reached:
            # A file may be opened only for something inside it.
            is_library = not node.parent and not node.used and node not in targets
            if not is_library and not self._may_be_misread(node):
                for diagnostic in unused_keywords(node.data, node.location, node.used, node.acts):
                    self.report(diagnostic)
        for node in list(self._nodes.values()):
            if not node.checked:
                self.target(self._node(node.data, node.location))

    def _may_be_misread(self, node: Node) -> bool:
        """Whether an error in it or around it may have hidden what it is for."""
        around = node.parent
        while around and around.parent:
            if id(around.data) in self.damage.objects:
                return True
            around = around.parent
        return self.is_damaged(node)
