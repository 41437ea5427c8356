"""The parser of a command with sections. Its namespace is flat until the steps run."""

from __future__ import annotations

import argparse
from collections.abc import Mapping
from typing import Any

from .defaults import _apply_defaults
from .entries import _Setting
from .layers import _Merge
from .presence import _Presence
from .records import _filled
from .sections import _Section


class _Tree(_Presence):
    """Goes between dotted attributes and a namespace for each section."""

    def _read(self, words: list[str]) -> None:
        self._take_apart()
        super()._read(words)

    def _take_apart(self) -> None:
        """Flatten the sections that a caller's namespace already has."""
        values = vars(self._state.args)
        for setting, action in self._action_of.items():
            section = values.get(action.dest)
            if isinstance(setting, _Section) and isinstance(
                section, argparse.Namespace
            ):
                values[action.dest] = {}
                for name, value in vars(section).items():
                    values[f"{action.dest}.{name}"] = value

    def _merge_flags(self) -> None:
        _Merge(self._state).run()

    def _nested(self, flat: dict[str, Any]) -> dict[str, Any]:
        """Return the keys of a config, given by dotted path, inside their sections."""
        rows = {row.path: row for row in self._present()}
        rows.update((g.argument.path, g.argument) for g in self._state.given.values())
        tree: dict[str, Any] = {}
        sections: dict[Any, Any] = {None: tree}
        for path, row in rows.items():
            if isinstance(row, _Section) and self._value_of(row) is not None:
                sections[row] = sections[row.owner][row.key] = {}
            elif path in flat:
                sections[row.owner][row.key] = flat[path]
        return tree

    def _assemble(self) -> None:
        """Move the attributes of each section into a namespace of its own."""
        parse = self._state
        if "namespaces" in parse.requests:
            return
        namespaces = parse.requests["namespaces"] = {}
        owners: dict[str, str] = {}
        for level in parse.chain:
            level.reader._make_namespaces(namespaces, owners)
        values = vars(parse.args)
        values.update(namespaces)
        for dest, owner in owners.items():
            if dest in values:
                setattr(namespaces[owner], dest[len(owner) + 1 :], values.pop(dest))

    def _make_namespaces(
        self, namespaces: dict[str, Any], owners: dict[str, str]
    ) -> None:
        """Note the namespace of each section, and the section of each attribute."""
        parse = self._state
        values, given = vars(parse.args), parse.attributes()
        dests = {
            row: getattr(self._action_of.get(row), "dest", row.path)
            for row in self._present()
        }
        dests.update((each.argument, each.action.dest) for each in parse.given.values())
        for row, dest in dests.items():
            if getattr(row, "owner", None):
                owners[dest] = dests[row.owner]
            if isinstance(row, _Section):
                is_on = self._value_of(row) is not None
                namespaces[dest] = argparse.Namespace() if is_on else None
            elif isinstance(row, _Setting) and row.has_records and values.get(dest):
                value = values[dest]
                values[dest] = _filled(value if dest in given else row.read(value))

    def _flat(self) -> argparse.Namespace:
        """Return the assembled namespace with a dotted name for each value in it."""
        sections = self._state.requests["namespaces"]
        flat = argparse.Namespace()

        def add(namespace: argparse.Namespace, prefix: str) -> None:
            for name, value in vars(namespace).items():
                if prefix + name in sections and isinstance(value, argparse.Namespace):
                    add(value, f"{prefix}{name}.")
                else:
                    setattr(flat, prefix + name, value)

        add(self._state.args, "")
        return flat


def _apply_nested_defaults(parser: Any, args: Any, defaults: Mapping[str, Any]) -> None:
    """Do as `_apply_defaults` does, also for dotted keys and for mappings of a section."""
    namespaces = parser._state.chain[0].requests.get("namespaces", {})
    for name, value in defaults.items():
        if name in namespaces:
            members = {f"{name}.{key}": item for key, item in (value or {}).items()}
            _apply_nested_defaults(parser, args, members)
            continue
        _apply_defaults(parser, args, {name: value})
        section, _, attribute = name.rpartition(".")
        is_inside = any(name.startswith(f"{each}.") for each in namespaces)
        if is_inside and name in vars(args):
            value = vars(args).pop(name)
            if namespaces.get(section) is not None:
                setattr(namespaces[section], attribute, value)
