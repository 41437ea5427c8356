"""Arguments that were renamed or removed."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import Any

from .entries import _VARIABLE, _Entry
from .literals import _data_of
from .parser import _BaseParser, _changed_copy, _warn
from .state import _label


class _History:
    """The old paths of one command's arguments, for keys and for variables."""

    def __init__(
        self,
        renamed: dict[str, str],
        removed: dict[str, str],
        variables: dict[str, str],
    ) -> None:
        self.renamed = renamed  # the new path, by the old one
        self.removed = removed  # the reason
        self.variables = variables  # the old path, by the old variable

    def translate(self, scope: Any, entries: list[_Entry]) -> list[_Entry]:
        """Return the entries under today's paths, without those that have none."""
        return [new for entry in entries for new in self.current(scope, entry)]

    def current(self, scope: Any, entry: _Entry) -> Iterable[_Entry]:
        key, is_in_use = entry.key, entry.key in scope.parser._command.paths
        olds = [] if is_in_use else [*self.renamed, *self.removed]
        old = max(
            (old for old in olds if f"{key}.".startswith(f"{old}.")),
            key=len,
            default="",
        )
        if old in self.removed:
            text = (
                f"{entry.where()} is set aside: {old} was removed: {self.removed[old]}"
            )
            scope.merge.parse.requests.setdefault("set_aside", []).append(text)
            _warn(scope.parser, text)
        elif members := self.members_on_the_way(entry):
            if is_in_use or old:  # the section is on, whatever becomes of its keys
                path = self.renamed[old] + key[len(old) :] if old else key
                section = _Entry(path, {}, entry.origin, entry.layer, entry.place)
                section.order = entry.order
                yield section
            for member in members:
                member.key = f"{key}.{member.key}"
                yield from self.current(scope, member)
        else:
            if old:
                entry.key = self.renamed[old] + key[len(old) :]
                _warn(scope.parser, f"{entry.where()} is now {_new_name(scope, entry)}")
            yield entry

    def members_on_the_way(self, entry: _Entry) -> list[_Entry]:
        """Return the members of an entry, if an old path leads through it."""
        olds = [*self.renamed, *self.removed]
        if entry.is_stored or not any(old.startswith(f"{entry.key}.") for old in olds):
            return []
        data = _data_of(entry)
        return entry.members(data) if hasattr(data, "items") else []


def _new_name(scope: Any, entry: _Entry) -> str:
    variables = [row.variable for row in scope.actions if row.path == entry.key]
    is_variable = entry.layer[0] == _VARIABLE and not entry.place
    return str(variables[0] if is_variable and variables else entry.key)


def _add_old_flags(parser: Any, new: str, *old: str) -> None:
    """Add hidden flags that do what the flag `new` does, if the parser has that."""
    if action := parser._option_string_actions.get(new):
        hidden = {
            "help": argparse.SUPPRESS,
            "default": argparse.SUPPRESS,
            "required": False,
        }
        own = {"option_strings": list(old), "original": action, "is_old": True}
        parser._add_action(_changed_copy(action, **hidden, **own))


class _OldFlags(_BaseParser):
    """Warns of a flag that has a new name."""

    def _get_values(self, action: Any, arg_strings: list[str]) -> Any:
        if hasattr(action, "is_old"):
            _warn(self, f"{_label(action)} is now {_label(action.original)}")
        return super()._get_values(action, arg_strings)


class _Removed(argparse.Action):
    """A flag that is gone. Using it is an error that gives the reason."""

    has_keys = True  # it may have been a section

    def __init__(self, reason: str, **options: Any) -> None:
        options.update(dest=argparse.SUPPRESS, default=argparse.SUPPRESS)
        super().__init__(nargs="*", help=argparse.SUPPRESS, **options)
        self.reason = reason

    def __call__(self, parser: Any, args: Any, words: Any, flag: Any = "") -> None:
        parser.error(f"{_label(self)} was removed: {self.reason}")
