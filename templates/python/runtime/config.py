"""Config files and mappings as a source."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import Any

from .errors import _suggestion, _UsageError
from .formats import _read_config
from .layers import _Entry, _settings
from .state import _Parse


def _from_config(parser: Any, mapping: Any) -> Any:
    return parser._parse([], None, strict=True, mapping=mapping)[0]


def _file_entries(parse: _Parse) -> list[_Entry]:
    """Read the files. Where no subcommand was named, a lone section chooses one."""
    files = [
        (f"file {path}", _read_config(path)) for path in parse.requests.get("files", ())
    ]
    entries = [
        e for origin, data in files for e in _entries(parse.parser, data, origin)
    ]
    _choose_by_section(parse, [[("mapping", parse.requests.get("mapping"))], files])
    return entries


def _mapping_entries(parse: _Parse) -> Iterable[_Entry]:
    return _entries(parse.parser, parse.requests.get("mapping"), "mapping")


def _entries(parser: Any, data: Any, origin: str, prefix: str = "") -> Iterable[_Entry]:
    """Yield the keys of a config file, and then those of its sections."""
    if data is None:
        return
    if not hasattr(data, "items"):
        place = f"{origin}, key {prefix[:-1]}" if prefix else origin
        raise _UsageError(
            f"{place}: expected keys and values, not {type(data).__name__}"
        )
    settings = _settings(parser)
    actions = {setting.path: action for action, setting in settings.items()}
    commands = {sub._command.name: sub for sub in parser._subcommands().values()}
    for key, written in sorted(data.items(), key=lambda item: item[0] in commands):
        if key in actions:
            entry = _Entry(
                actions[key], settings[actions[key]], f"{origin}, key {prefix}{key}"
            )
            entry.written = written
            yield entry
        elif key in commands:
            yield from _entries(commands[key], written, origin, f"{prefix}{key}.")
        elif key != "$schema":
            shown = [
                name for name in actions if actions[name].help != argparse.SUPPRESS
            ]
            hint = _suggestion(str(key), [*shown, *commands])
            if homes := [name for name, sub in commands.items() if _has_key(sub, key)]:
                hint = f"\nput it under {' or '.join(homes)}"
            raise _UsageError(f"{origin}: unknown key {prefix + str(key)!r}{hint}")


def _has_key(parser: Any, key: str) -> bool:
    return any(setting.path == key for setting in _settings(parser).values())


def _choose_by_section(parse: _Parse, layers: list[Any]) -> None:
    """Choose the subcommand that alone has a section, in the first layer with one."""
    level: Any = parse.chain[-1]
    above = [str(each.command.name) for each in parse.chain[1:]]
    names = {sub._command.name for sub in level.parser._subcommands().values()}
    for documents in layers:
        found = {}
        for origin, data in documents:
            for name in above:
                data = dict(data.items()).get(name) if hasattr(data, "items") else None
            for name, _ in data.items() if hasattr(data, "items") else ():
                if name in names:
                    found[name] = f"{origin}, key {'.'.join([*above, name])}"
        if len(found) == 1:
            name, source = found.popitem()
            level.reader._read_subcommand(name, [], source)
            return _choose_by_section(parse, layers)
