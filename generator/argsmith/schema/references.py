"""What `$id`, `$anchor` and the address of a `$ref` mean, within a file and on the disk."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from referencing import Anchor, Registry, Specification

from argsmith.model.values import Json
from argsmith.schema.nodes import Node, string_at, subschemas


def _anchors_in(dialect: Specification[Any], data: Json) -> Iterator[Anchor[Any]]:
    if name := string_at(data, "$anchor"):
        yield Anchor(name, dialect.create_resource(data))  # type: ignore[call-arg]


# 2020-12, but it also looks inside our own keywords, and it survives invalid schemas.
_DIALECT: Specification[Any] = Specification(  # type: ignore[call-arg]
    name="argsmith",
    id_of=lambda data: string_at(data, "$id"),
    subresources_of=lambda data: [schema for _, schema in subschemas(data)],
    anchors_in=_anchors_in,
    maybe_in_subresource=lambda segments, resolver, subresource: resolver,
)


def registry_of(data: Json) -> Registry[Any]:
    """Return what a `$ref` can name in one file. Raises ValueError for an invalid `$id`."""
    registry: Registry[Any] = Registry().with_resource("", _DIALECT.create_resource(data))
    return registry.crawl()


def is_relative(address: str) -> bool:
    return not urlsplit(address).scheme and not address.startswith("/")


def folder_of(identifier: str, base: str) -> str:
    """Return the folder of an `$id`, from that of the base around it; none if it is elsewhere."""
    if is_relative(identifier):
        return posixpath.dirname(urlsplit(identifier).path)
    outer = urlsplit(base)
    inner = urlsplit(urljoin(base, identifier))
    if not outer.netloc or outer.netloc != inner.netloc:
        return ""
    inner_folder = posixpath.dirname(inner.path) or "/"
    outer_folder = posixpath.dirname(outer.path) or "/"
    return posixpath.relpath(inner_folder, outer_folder)


def file_of(node: Node, address: str) -> Path:
    """Return the file that a relative `$ref` names.

    Schemas of format 1 may ignore their own `$id`, so a file beside theirs is the second choice.
    """
    beside = node.location.source.path.parent
    standard = Path(os.path.normpath(beside / unquote(node.folder) / unquote(address)))
    plain = Path(os.path.normpath(beside / unquote(address)))
    return plain if os.path.isfile(plain) and not os.path.isfile(standard) else standard
