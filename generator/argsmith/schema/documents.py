"""The files of one schema, and the `$ref`s between them. No URL is ever opened."""

import os
import posixpath
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urldefrag, urljoin

from referencing import Registry
from referencing.exceptions import Unresolvable

from argsmith.diagnostics import BadInput, Diagnostic, refusal, suggest
from argsmith.model.source import Location, Source
from argsmith.model.values import DIALECT, Json
from argsmith.schema import limits, metaschema, references
from argsmith.schema.budget import Budget
from argsmith.schema.errors import ErrorLog
from argsmith.schema.file_names import SUFFIXES, is_yaml
from argsmith.schema.nodes import Node, string_at, subschemas
from argsmith.schema.parsing import ParsedFile, read_json
from argsmith.schema.unused_keywords import unused_keywords

_MOST_SUGGESTED = 2000  # schemas that a misspelt `$ref` is compared with


class Documents:
    """Opens each file once, and checks each schema in it when it is first asked for."""

    def __init__(self, provide: Callable[[Path], None] | None = None) -> None:
        self._provide = provide
        self.errors = ErrorLog()
        self.budget = Budget()
        self.has_cycle = False
        self.has_secrets = False  # whether any file says `writeOnly`, even one that does not parse
        self._bytes = 0
        self._nodes: dict[int, Node] = {}  # by the id of their data
        self._roots: dict[str, Node | None] = {}  # by real path
        self._registries: dict[Source, Registry[Any]] = {}
        self._targets: dict[Node, Node | None] = {}
        self._names: set[tuple[object, ...]] = set()  # each `$id` and `$anchor`, with its scope

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return self.errors.diagnostics

    def open(self, path: Path, wanted_at: Location | None = None) -> Node | None:
        """Return the root of a file; None if it cannot be read, which is then reported."""
        key = os.path.realpath(path)
        if key in self._roots:
            return self._roots[key]
        self._roots[key] = None
        if self._provide:
            self._provide(path)
        if not os.path.isfile(path):
            self._report_missing(path, wanted_at)
            return None
        self._bytes += path.stat().st_size
        if self._bytes > limits.TEXT_BYTES:
            limit = limits.TEXT_BYTES // 2**20
            raise refusal(f"{path}: schema text is over the limit of {limit} MiB", wanted_at)
        keyword = b"writeOnly" if is_yaml(path) else b'"writeOnly"'
        if keyword in path.read_bytes():
            self.has_secrets = True
        try:
            self._roots[key] = self._read(path)
        except BadInput as bad:
            self.errors.extend_unlimited(bad.diagnostics)
        return self._roots[key]

    def child(self, node: Node, *steps: str | int) -> Node:
        data: Any = node.data
        for step in steps:
            data = data[step]
        return self._checked_node(data, node.at(*steps))

    def children(self, node: Node, keyword: str) -> list[Node]:
        return [self.child(node, keyword, i) for i in range(len(node.data.get(keyword, ())))]

    def target(self, node: Node) -> Node | None:
        """Return what the node's `$ref` names; None if it has none or a bad one."""
        if "$ref" not in node.data:
            return None
        if node not in self._targets:
            try:
                self._targets[node] = self._resolve(node)
            except ValueError as error:
                self._targets[node] = None
                self.errors.add(f"`$ref` is not valid: {error}", node.at("$ref"))
        return self._targets[node]

    def has_bad_ref(self, node: Node) -> bool:
        return "$ref" in node.data and self.target(node) is None

    def is_damaged(self, node: Node) -> bool:
        """Return whether it lost a keyword, or what its `$ref` should bring."""
        return self.errors.damage.lost_a_key(node.data) or self.has_bad_ref(node)

    def finish(self) -> None:
        """Refuse the keywords that had no effect, and check the schemas that nothing uses."""
        if not self.has_cycle:
            self._report_unused_keywords()
        for node in list(self._nodes.values()):  # a copy, as a `$ref` may open another file
            if not node.checked:
                self._check(node)
                self.target(node)

    def _report_missing(self, path: Path, wanted_at: Location | None) -> None:
        nearby = path.parent.glob("*") if os.path.isdir(path.parent) else ()
        hint = suggest(path.name, (other.name for other in nearby if other.suffix in SUFFIXES))
        message = f"`$ref` leads to no file: `{path}`" if wanted_at else f"no file `{path}`"
        self.errors.add(message, wanted_at, hint)

    def _parse(self, path: Path) -> ParsedFile:
        if not is_yaml(path):
            return read_json(path)
        from argsmith.schema.yaml_parsing import read_yaml  # here, as it is slow to import

        return read_yaml(path, room=limits.TEXT_BYTES - self._bytes)

    def _read(self, path: Path) -> Node:
        parsed = self._parse(path)
        self._bytes += parsed.aliased
        source, data = parsed.source, parsed.data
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
            self._registries[source] = references.registry_of(data)
        except ValueError as error:
            raise refusal(f"an `$id` is not a valid URI: {error}", place) from None
        return self._checked_node(data, place)

    def _index(self, data: dict[str, Json], place: Location, parent: Node | None) -> None:
        """Make a node, not yet checked, of a schema and of each one inside it."""
        if len(self._nodes) > limits.SUBSCHEMAS:
            message = f"more than the limit of {limits.SUBSCHEMAS:,} subschemas"
            raise refusal(f"{message} (and at most {limits.ARGUMENTS:,} arguments)", place)
        base = parent.base if parent else ""
        folder = parent.folder if parent else ""
        identifier = string_at(data, "$id")
        if identifier:
            folder = posixpath.join(folder, references.folder_of(identifier, base))
            base = urljoin(base, identifier.rstrip("#"))
        node = Node(data, place, base, folder, parent=parent)
        self._nodes[id(data)] = node
        if identifier and base:
            self._claim_name(node, "$id", base)
        if anchor := string_at(data, "$anchor"):
            self._claim_name(node, "$anchor", anchor)
        for steps, schema in subschemas(data):
            self._index(schema, place.child(*steps), node)

    def _claim_name(self, node: Node, keyword: str, name: str) -> None:
        key = (node.location.source, node.base, keyword, name)
        if key in self._names:
            self.errors.add(f"another schema has the same `{keyword}`", node.at(keyword))
        self._names.add(key)

    def _checked_node(self, data: Json, place: Location) -> Node:
        if isinstance(data, bool):
            return Node({}, place, never=not data, checked=True)
        node = self._nodes[id(data)]
        if not node.checked:
            self._check(node)
        return node

    def _check(self, node: Node) -> None:
        """Report and remove the keywords that are not well formed."""
        node.checked = True
        self.errors.extend(metaschema.clean(node.data, node.location, self.errors.damage))
        dialect = node.data.get("$schema", "2020-12/schema").rstrip("#")
        if "://" in dialect and not dialect.endswith(("2020-12/schema", *metaschema.FILE_NAMES)):
            message = "`$schema` names a dialect that is not supported"
            self.errors.add(message, node.at("$schema"), f"use {DIALECT}")
        if "#" in node.data.get("$id", "").rstrip("#"):
            self.errors.add("`$id` cannot hold a `#name`", node.at("$id"), "use `$anchor`")

    def _resolve(self, node: Node) -> Node | None:
        reference = node.data["$ref"]
        address, fragment = urldefrag(reference)
        if not address or urljoin(node.base, address) in self._registries[node.location.source]:
            return self._look_up(node, reference, start=node)
        if not references.is_relative(address):
            hint = "argsmith opens no URL: save a copy, and give its path from this file"
            self.errors.add(f"`$ref` `{reference}` is not a relative path", node.at("$ref"), hint)
            return None
        root = self.open(references.file_of(node, address), node.at("$ref"))
        if root is None or (not fragment and not root.data):
            return root
        return self._look_up(node, f"#{fragment}", start=root)

    def _look_up(self, node: Node, reference: str, *, start: Node) -> Node | None:
        """Return what `reference`, all or part of the node's `$ref`, names as seen from `start`."""
        source = start.location.source
        place = node.at("$ref")
        try:
            data = self._registries[source].resolver(start.base).lookup(reference).contents
        except (Unresolvable, TypeError, ValueError):
            written = node.data["$ref"]
            hint = self._suggest_reference(written, source)
            self.errors.add(f"`$ref` `{written}` leads nowhere", place, hint)
            return None
        if isinstance(data, bool) or id(data) in self._nodes:
            return self._checked_node(data, place)
        self.errors.add(f"`$ref` `{reference}` names something that is not a schema", place)
        return None

    def _suggest_reference(self, written: str, source: Source) -> str | None:
        address, fragment = urldefrag(written)
        nodes = [node for node in self._nodes.values() if node.location.source is source]
        candidates = []
        for node in nodes[:_MOST_SUGGESTED]:
            for name in node.location.json_pointer, string_at(node.data, "$anchor"):
                if name:
                    candidates.append(f"{address}#{name}")
        return suggest(f"{address}#{fragment}", candidates)

    def _report_unused_keywords(self) -> None:
        reached = [node for node in self._nodes.values() if node.checked]
        targets = set(self._targets.values())
        for node in reached:
            # A file may be opened only for something inside it.
            is_library = not node.parent and not node.used and node not in targets
            if not is_library and not self._may_be_misread(node):
                self.errors.extend(unused_keywords(node))

    def _may_be_misread(self, node: Node) -> bool:
        """Return whether an error in it or around it may have hidden what it is for."""
        around = node.parent
        while around and around.parent:
            if self.errors.damage.lost_a_key(around.data):
                return True
            around = around.parent
        return self.is_damaged(node)
