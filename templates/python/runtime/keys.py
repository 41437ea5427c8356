"""Handing each key that a source has written to the argument that it names."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Mapping
from typing import Any

from .entries import (
    _FILE,
    _FLAG,
    _MAPPING,
    _PRESET,
    _VARIABLE,
    _Entry,
    _FlagEntry,
    _is_same_data,
    _Setting,
    _settings,
)
from .errors import _show, _suggestion, _UsageError
from .settings import _typed


class _Scope:
    """The keys of one command. It has a `level` of the parse only if it was chosen."""

    def __init__(self, merge: Any, parser: Any, level: Any) -> None:
        self.merge = merge
        self.parser = parser
        self.level = level
        self.depth = level.chain.index(level) if level else -1
        self.actions = {
            setting: action for action, setting in _settings(parser).items()
        }
        self.commands = {p._command.name: p for p in parser._subcommands().values()}
        self.seen: dict[Any, _Entry] = {}
        self.extras: dict[Any, _Setting] = {}  # for the unknown keys that are kept

    def resolve(self, wholes: list[_Entry]) -> None:
        """Read all that the sources have for this command, and for those below it."""
        command = self.parser._command
        if self.level:
            wholes = [*wholes, *self.merge.entries_for(self.level), *self.flags()]
        entries = [each for whole in wholes for each in self.keyed(whole)]
        entries.sort(key=lambda entry: (entry.layer, entry.order))
        if command.history:
            entries = command.history.translate(self, entries)
        settings = self.named(command.members)
        routed, unknown = _route(entries, {**settings, **self.commands})
        for entry in unknown:
            if entry.key != "$schema":
                self.unknown(entry, settings, None)
        for name, own in routed.items():
            if name in settings:
                settings[name].resolve(self, own)
        self.resolve_subcommands(routed)

    def flags(self) -> Iterable[_Entry]:
        """Yield the entries of the flags that name a setting, and keep the others."""
        for given in self.level.given.values():
            if hasattr(given.action, "entries"):  # it has only collected its words
                yield from given.action.entries(self, given)
            elif isinstance(given.argument, _Setting):
                yield _FlagEntry(given)
            elif given.action.nargs != argparse.PARSER:
                self.add(_FlagEntry(given), given.argument, given.action)

    def keyed(self, entry: _Entry) -> list[_Entry]:
        """Return the entry, or its members if it holds all the values of the command."""
        if entry.key is not None:
            return [entry]
        if hasattr(entry.written, "items"):
            return entry.members(entry.written)
        if entry.written is not None:
            self.refuse_scalar(entry)
        return []

    def named(self, members: Iterable[Any]) -> dict[str, Any]:
        return {each.key: each for each in members if each in self.actions}

    def resolve_subcommands(self, routed: dict[str, list[_Entry]]) -> None:
        sections = {name: routed.get(name, []) for name in self.commands}
        chain = self.level.chain if self.level else []
        if chain and self.level is chain[-1]:
            self.choose_by_section(sections)
        below = chain[self.depth + 1 :]
        for name, parser in self.commands.items():
            level = below[0] if below and below[0].command.name == name else None
            if level or sections[name]:
                _Scope(self.merge, parser, level).resolve(sections[name])

    def choose_by_section(self, sections: dict[str, list[_Entry]]) -> None:
        """Choose the subcommand that alone has a section, in the highest kind of layer."""
        for kind in _MAPPING, _FILE, _PRESET:
            entries = [(name, each) for name in sections for each in sections[name]]
            found = {name: each for name, each in entries if each.layer[0] == kind}
            if len(found) == 1:
                name, entry = found.popitem()
                self.level.reader._read_subcommand(name, [], entry.source)
                return

    def add(self, entry: _Entry, setting: Any, action: Any = None) -> _Entry:
        """Make the entry, whose value is known, one of a setting's."""
        entry.scope, entry.argument = self, setting
        entry.action = action or self.actions[setting]
        if self.level:
            self.merge.entries.append(entry)
        return entry

    def read(self, entry: _Entry, setting: _Setting) -> bool:
        """Read the entry for a setting, and return whether that went well."""
        entry.scope, entry.argument, entry.action = self, setting, self.actions[setting]
        first = self.seen.setdefault((entry.layer, setting, entry.key), entry)
        try:
            if first is not entry and entry.layer[0] not in (_VARIABLE, _FLAG):
                raise _UsageError(f"{entry.source}: key {first.place} gives it too")
            entry.load(convert=not setting.opens_file or entry.written is None)
        except _UsageError as error:
            is_outdone = self.level and entry.action in self.level.given
            if not (is_outdone and entry.layer[0] == _VARIABLE):
                for fault in getattr(error, "faults", [str(error)]):
                    self.merge.refuse(fault)
            return False
        self.add(entry, setting)
        return True

    def refuse_scalar(self, entry: _Entry) -> None:
        written = getattr(entry.written, "value", entry.written)
        found = "null" if written is None else type(written).__name__
        problem = f"expected keys and values, not {found}"
        if entry.word is not None:
            problem = "expected keys and values, each key once, in JSON or as a Python literal"
        self.merge.refuse(f"{entry.where()}: {problem}")

    def unknown(self, entry: _Entry, known: dict[str, Any], section: Any) -> None:
        """Keep or refuse a key that names no setting of a section, or of the command."""
        dest = f"{self.actions[section].dest}.{entry.key}" if section else entry.key
        fixed = section.fixed() if section else self.parser._defaults
        # A dump of the defaults has every attribute, under the attribute's own name.
        if dest in fixed and _is_same_data(entry.written, fixed[dest]):
            return
        for setting in known.values() if dest in self.merge.attributes() else ():
            action = self.actions[setting]
            if action.dest == dest and _is_same_data(entry.written, action.default):
                entry.undoes = "attribute"
                self.add(entry, setting)
                return
        is_free = dest not in fixed and dest not in self.merge.attributes()
        if is_free and (section or self.parser._command).is_open:
            self.keep(entry, dest, section)
        else:
            hint = self.hint(entry, known, {} if section else self.commands)
            self.merge.refuse(f"{entry.origin}: unknown key {_show(entry.place)}{hint}")

    def keep(self, entry: _Entry, dest: str, section: Any) -> None:
        path = f"{section.path}.{entry.key}" if section else entry.key
        extra = self.extras.setdefault((section, dest), _Setting(path, path, _typed()))
        extra.key, extra.owner = entry.key, section
        self.actions.setdefault(extra, argparse.Action([], dest))
        self.read(entry, extra)

    def hint(
        self, entry: _Entry, known: dict[str, Any], commands: dict[str, Any]
    ) -> str:
        key = entry.key
        if homes := [name for name in commands if key in commands[name]._command.paths]:
            return f"\nput it under {' or '.join(homes)}"
        shown = [s for s, a in self.actions.items() if a.help != argparse.SUPPRESS]
        elsewhere = [setting.path for setting in shown if setting.key == key]
        if elsewhere and key not in known:
            return f"\ndid you mean {' or '.join(dict.fromkeys(elsewhere))}?"
        names = [setting.key for setting in shown if known.get(setting.key) is setting]
        if entry.layer[0] == _FILE and entry.place == key:
            names.append("extends")
        return _suggestion(key, [*names, *commands])


def _route(entries: list[_Entry], members: Mapping[str, Any]) -> Any:
    """Return the entries of each member by its name, and those that are for none."""
    routed: dict[str, list[_Entry]] = {}
    unknown = []
    for entry in entries:
        name = _member_named(entry.key, members)
        if name is None:
            unknown.append(entry)
        else:
            entry.key = None if name == entry.key else entry.key[len(name) + 1 :]
            routed.setdefault(name, []).append(entry)
    return routed, unknown


def _member_named(key: str, members: Mapping[str, Any]) -> str | None:
    """Return the member that the key names, or with which it starts if it is dotted."""
    if key in members:
        return key
    name = key[:1000]  # so that a key of a million dots takes no time
    while "." in name:
        name = name.rpartition(".")[0]
        if name in members and getattr(members[name], "has_keys", True):
            return name
    return None
