"""Merging the layers of a parse: presets, files, variables, a mapping and the flags."""

from __future__ import annotations

import argparse
import itertools
from collections.abc import Iterable
from typing import Any, NoReturn

from .entries import _FLAG, _check_choices, _Entry, _Setting
from .errors import _UsageError
from .keys import _Scope
from .parser import _warn
from .state import _Parse

_MOST_FAULTS = 20


def _merging(*sources: Any, give_way: Any = None) -> Any:
    """Return the stage that merges the sources. `give_way` settles their clashes."""
    return lambda parse: _Merge(parse, sources, give_way).run()


class _Merge:
    """Reads the entries of every layer, and then lays them over each other in order."""

    def __init__(self, parse: _Parse, sources: Any = (), give_way: Any = None) -> None:
        self.parse = parse
        self.sources = sources  # each yields the entries that it has for a command
        self.give_way = give_way
        self.collected: dict[_Parse, list[_Entry]] = {}
        self.entries: list[_Entry] = []  # those that have been read
        self.holders: dict[str, list[_Entry]] = {}  # those in force, by attribute
        self.taken: set[str] = set()
        self.faults: list[str] = []

    def run(self) -> None:
        parse = self.parse
        has_entries = any(self.entries_for(level) for level in parse.chain)
        if has_entries or self.faults or parse.command.has_tree:
            _Scope(self, parse.parser, parse).resolve([])
            self.fold()
            self.store()
            self.report()

    def entries_for(self, level: _Parse) -> list[_Entry]:
        if level not in self.collected:
            found = [each for source in self.sources for each in source(self, level)]
            self.collected[level] = found
        return self.collected[level]

    def attributes(self) -> set[str]:
        """Return the attributes that arguments have, which no unknown key may take."""
        pending = [] if self.taken else [self.parse.parser]
        while pending:
            parser = pending.pop()
            self.taken.update(parser._defaults, (a.dest for a in parser._actions))
            pending += parser._subcommands().values()
        return self.taken

    def fold(self) -> None:
        for level in self.parse.chain:  # the flags come back as the highest layer
            given = level.given.items()
            level.given = {a: g for a, g in given if a.nargs == argparse.PARSER}
        self.entries.sort(key=lambda e: (e.layer, e.scope.depth, e.order))
        for layer, entries in itertools.groupby(self.entries, lambda e: e.layer):
            if self.give_way:
                self.give_way(self, layer, list(entries))
            else:
                self.apply(entries)

    def apply(self, entries: Iterable[_Entry]) -> None:
        for entry in entries:
            if isinstance(entry.argument, _Setting):
                entry.argument.apply(self, entry)
            else:
                self.hold(entry)

    def hold(self, entry: _Entry) -> None:
        """Put an entry in force, in place of those that it overrides."""
        holders = self.holders.setdefault(entry.action.dest, [])
        for other in list(holders):
            if _overrides(entry, other):
                self.drop(other)
        if not entry.undoes:
            holders.append(entry)
            entry.scope.level.give(entry)

    def drop(self, entry: _Entry) -> None:
        self.holders[entry.action.dest].remove(entry)
        del entry.scope.level.given[entry.action]

    def set_aside(self, entry: _Entry, reason: str) -> None:
        """Take an entry out of force, with those that hang on it, and say so."""
        self.drop(entry)
        self.note(entry, reason)
        self.set_aside_all(entry.scope, entry.argument.followers, reason)

    def set_aside_all(self, scope: Any, settings: Iterable[Any], reason: str) -> None:
        for setting in settings:
            if entry := scope.level.given.get(scope.actions.get(setting)):
                self.drop(entry)
                if not entry.is_implied:
                    self.note(entry, reason)

    def note(self, entry: _Entry, reason: str) -> None:
        text = f"{entry.argument.path} from {entry.where()} is set aside: {reason}"
        self.parse.requests.setdefault("set_aside", []).append(text)
        _warn(self.parse.parser, text)

    def store(self) -> None:
        """Test the choices of the entries in force, and fill in the namespace."""
        parse = self.parse
        winners = parse.attributes()
        for entry in [each for holders in self.holders.values() for each in holders]:
            if entry.is_stored:
                continue
            is_used = winners[entry.action.dest] is entry
            try:
                if entry.argument.opens_file and is_used and self.may_open(entry):
                    entry.load()
                _check_choices(entry, parse.is_secret(entry))
            except _UsageError as error:
                self.drop(entry)
                self.refuse(str(error))
            if is_used:
                setattr(parse.args, entry.action.dest, entry.value)
        for level in parse.chain if parse.command.has_tree else ():
            level.reader._narrow()

    def may_open(self, entry: _Entry) -> bool:
        is_dry = self.parse.requests.get("dry") and entry.layer[0] != _FLAG
        return not self.faults and not is_dry

    def refuse(self, fault: str) -> None:
        self.faults.append(fault)
        if len(self.faults) > _MOST_FAULTS:
            self.fail()

    def report(self) -> None:
        """Fail with all faults of the sources, unless the checks alone would find one."""
        had_faults = bool(self.faults)
        for level in self.parse.chain:
            given = level.reader._by_path()
            for problem in level.reader._problems():
                sources = [given[p].source for p in problem.paths if p in given]
                # A rule may fail only for want of a value that could not be read.
                if any(sources) and (problem.of_value or not had_faults):
                    self.refuse(level.reader._describe(problem))
        if had_faults or len(self.faults) > 1:
            self.fail()

    def fail(self) -> NoReturn:
        count, shown = len(self.faults), self.faults[:_MOST_FAULTS]
        if count == 1:
            self.parse.parser.error(shown[0])
        heading = f"{count}" if count == len(shown) else f"the first {len(shown)}"
        lines = [fault.replace("\n", "\n    ") for fault in shown]
        self.parse.parser.error("\n  ".join([f"{heading} problems:", *lines]))


def _overrides(entry: _Entry, other: _Entry) -> bool:
    """Return whether an entry takes the place of an earlier one for its attribute."""
    if other.action is entry.action:
        return True
    if entry.undoes:
        return entry.undoes == "attribute" and other.layer != entry.layer
    if other.layer[0] == _FLAG:
        return False
    return bool(entry.layer[0] == _FLAG or other.scope.depth > entry.scope.depth)
