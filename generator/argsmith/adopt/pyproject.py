"""Add vendor tables to a pyproject.toml, and keep the rest of it as it is."""

import codecs
import os
from collections.abc import Iterable
from pathlib import Path

import tomlkit
from tomlkit.items import InlineTable, Table

from argsmith.diagnostics import refusal
from argsmith.project.settings import VendorTarget

_ONLY = "remove this line to have `argsmith generate` write reference pages too"


def with_targets(path: Path, targets: Iterable[VendorTarget], *, only_vendors: bool) -> bytes:
    """Return the file with a table for each target. `only_vendors` turns other outputs off."""
    content = path.read_bytes() if path.exists() else b""
    has_crlf = b"\n" in content and content.count(b"\r\n") == content.count(b"\n")
    text = content.decode("utf-8-sig")
    document = tomlkit.parse(text.replace("\r\n", "\n") if has_crlf else text)
    tools = document.setdefault("tool", tomlkit.table(is_super_table=True))
    if isinstance(tools, InlineTable) or not isinstance(tools, dict):
        raise refusal(f"{path}: `tool` cannot take a further table", help="write it as [tool]")
    if "argsmith" not in tools:
        tools["argsmith"] = _new_settings(only_vendors=only_vendors)
    settings = tools["argsmith"]
    empty = tomlkit.array() if isinstance(settings, InlineTable) else tomlkit.aot()
    vendor = settings.setdefault("vendor", empty)
    for target in targets:
        vendor.append(_table(target, path.parent))
    text = tomlkit.dumps(document)
    encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
    return (text.replace("\n", "\r\n") if has_crlf else text).encode(encoding)


def _new_settings(*, only_vendors: bool) -> Table:
    settings = tomlkit.table()
    if only_vendors:
        settings["only"] = tomlkit.array().comment(_ONLY)
        settings.add(tomlkit.nl())
    return settings


def _table(target: VendorTarget, folder: Path) -> dict[str, str]:
    paths = {
        "schema": target.schema,
        "file": target.file,
        "script": target.script,
        "runtime": target.runtime,
    }
    given = {key: path for key, path in paths.items() if path}
    return {key: Path(os.path.relpath(path, folder)).as_posix() for key, path in given.items()}
