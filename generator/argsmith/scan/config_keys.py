"""Where each key stands in a config file, and how to rename one."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from argsmith.model.source import Location, Source
from argsmith.scan.findings import Edit
from argsmith.scan.repository import Unreadable, read_source

_MOST_KEYS = 100_000  # of YAML, in which aliases may repeat a mapping
_STRING = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_TOML_NAME = re.compile(rf"[\w-]+|{_STRING}")
_TOML_KEY = rf"(?:{_TOML_NAME.pattern})(?:[ \t]*\.[ \t]*(?:{_TOML_NAME.pattern}))*"
_TOML_TOKEN = re.compile(
    rf"(?s:\"\"\".*?\"\"\"|'''.*?''')|#.*|^[ \t]*\[+[ \t]*(?P<table>{_TOML_KEY})[ \t]*\]"
    rf"|(?P<key>{_TOML_KEY})[ \t]*=[ \t]*(?P<inline>\{{)?|(?P<bracket>[{{}}])|{_STRING}|[\w.-]+",
    re.MULTILINE,
)
_WRITTEN_KEY = re.compile(rf"{_STRING}|[\w.-]+")


@dataclass(frozen=True)
class _Key:
    """One key as it is written."""

    parent: str  # the dotted path of the mapping that it is in, with a final dot
    name: str
    offset: int


class ConfigKeys:
    """The keys of one file, by their dotted paths."""

    def __init__(self, path: Path) -> None:
        self._is_toml = path.suffix.lower() == ".toml"
        try:
            self.source = read_source(path)
        except Unreadable:
            self.source = Source(path, "")
        self._renamed: dict[str, str] = {}  # the one old path that gets each new one
        self._keys: dict[str, list[_Key]] = {}
        try:
            for key in self._read(path.suffix.lower()):
                self._keys.setdefault(key.parent + key.name, []).append(key)
        except (ValueError, RecursionError, yaml.YAMLError):
            pass  # the parser reports that, in its own words

    def location(self, place: str) -> Location:
        """Return where a key is, or else the nearest one around it, or else the start."""
        while place and place not in self._keys:
            place = re.sub(r"(^|[.\[])[^.\[]*$", "", place)
        return Location(self.source, at=self._keys[place][0].offset if place else 0)

    def renaming(self, old: str, new: str) -> Edit | None:
        """Return the edit that gives a key its new path; None if the value would have to move."""
        keys = self._keys.get(old, [])
        if len(keys) != 1 or new in self._keys or not new.startswith(keys[0].parent):
            return None
        key, name = keys[0], new.removeprefix(keys[0].parent)
        pattern = _TOML_NAME if self._is_toml else _WRITTEN_KEY
        written = pattern.match(self.source.text, key.offset)
        if not written or written[0].strip("\"'") != key.name:
            return None
        if self._is_toml and "." in name and written[0] == key.name:
            name = f'"{name}"'  # a bare one would clash with the section's own table
        if self._renamed.setdefault(new, old) != old:
            return None
        location = Location(self.source, at=key.offset)
        return Edit(location, written[0], written[0].replace(key.name, name))

    def _read(self, suffix: str) -> Iterator[_Key]:
        if self._is_toml:
            return _toml_keys(self.source.text)
        if suffix in (".yaml", ".yml"):
            return _yaml_keys(self.source.text)
        return _json_keys(self.source, json.loads(self.source.text), ())


def _json_keys(source: Source, data: object, path: tuple[str, ...]) -> Iterator[_Key]:
    for name, value in data.items() if isinstance(data, dict) else ():
        parent = "".join(f"{step}." for step in path)
        yield _Key(parent, name, source.offset((*path, name), key=True))
        yield from _json_keys(source, value, (*path, name))


def _yaml_keys(text: str) -> Iterator[_Key]:
    pending = [("", yaml.compose(text, yaml.SafeLoader))]
    for _ in range(_MOST_KEYS):
        if not pending:
            return
        parent, node = pending.pop()
        for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
            if isinstance(key, yaml.ScalarNode) and len(parent) < 1000:
                yield _Key(parent, key.value, key.start_mark.index)
                pending.append((f"{parent}{key.value}.", value))


def _toml_keys(text: str) -> Iterator[_Key]:
    """Yield the keys of tables and of inline tables. `tomllib` gives no positions."""
    parents = [""]  # of the table, and of each inline table that is open
    for token in _TOML_TOKEN.finditer(text):
        if token["bracket"] == "{":
            parents.append(f"{parents[-1]}[].")  # an item of a list
        elif token["bracket"] and len(parents) > 1:
            parents.pop()
        elif token["table"] or token["key"]:
            group = "table" if token["table"] else "key"
            parent = "" if token["table"] else parents[-1]
            for part in _TOML_NAME.finditer(text, token.start(group), token.end(group)):
                name = part[0].strip("\"'")
                yield _Key(parent, name, part.start())
                parent = f"{parent}{name}."
            if token["table"]:
                parents = [parent]
            elif token["inline"]:
                parents.append(parent)
