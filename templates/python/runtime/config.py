"""Config files, presets and mappings as sources."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from .entries import _FILE, _MAPPING, _PRESET, _Entry
from .errors import _UsageError
from .formats import _read_config
from .state import _Parse

_DEEPEST_BASE = 32


def _from_config(parser: Any, mapping: Any) -> Any:
    return parser._parse([], None, strict=True, mapping=mapping)[0]


def _mapping_entries(merge: Any, level: _Parse) -> Iterable[_Entry]:
    if level.requests.get("mapping") is not None:
        yield _Entry(None, level.requests["mapping"], "mapping", (_MAPPING, 0))


def _preset_entries(merge: Any, level: _Parse) -> Iterable[_Entry]:
    for index, (owner, name) in enumerate(merge.parse.requests.get("presets", ())):
        if owner is level:
            values = level.command.presets[name]
            yield _Entry(None, values, f"preset {name}", (_PRESET, index))


def _file_entries(merge: Any, level: _Parse) -> Iterable[_Entry]:
    if "files" in level.requests:
        files = _Files(merge)
        for path in level.requests["files"]:
            files.read(path, [])
        yield from files.entries


class _Files:
    """Reads config files, each after the files that it extends."""

    def __init__(self, merge: Any) -> None:
        self.merge = merge
        self.entries: list[_Entry] = []
        self.done: set[str] = set()
        parser = merge.parse.parser
        self.has_bases = "extends" not in (
            *parser._command.paths,
            *parser._subcommands(),
        )

    def read(self, path: str, above: list[str]) -> None:
        """Read a file. `above` are the files that led to it, each extending the next."""
        try:
            data = _read_config(path)
        except _UsageError as error:
            place = f"file {above[-1]}, key extends: " if above else ""
            self.merge.refuse(f"{place}{error}")
            return
        if self.has_bases and isinstance(data, dict):
            self.read_bases(data.pop("extends", None), [*above, path])
        self.done.add(os.path.realpath(path))
        layer = (_FILE, len(self.entries))
        self.entries.append(_Entry(None, data, f"file {path}", layer))

    def read_bases(self, bases: Any, above: list[str]) -> None:
        """Read what the last of `above` extends. A base that has been read counts once."""
        place = f"file {above[-1]}, key extends"
        for base in (
            bases if isinstance(bases, list) else [] if bases is None else [bases]
        ):
            if not isinstance(base, str) or "\0" in base:
                self.merge.refuse(f"{place}: expected a path, or a list of paths")
                continue
            path = os.path.join(os.path.dirname(above[-1]), "".join(base))
            real = os.path.realpath(path)
            if real in map(os.path.realpath, above):
                self.merge.refuse(f"{place}: a cycle: {' -> '.join([*above, path])}")
            elif len(above) > _DEEPEST_BASE:
                self.merge.refuse(f"{place}: deeper than the limit of {_DEEPEST_BASE}")
            elif real not in self.done:
                self.read(path, above)
