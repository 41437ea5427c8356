"""Sections, as settings that hand keys on to their members."""

from __future__ import annotations

import itertools
from typing import Any

from .entries import _Entry, _Setting
from .keys import _route
from .literals import _data_of
from .parser import _warn
from .state import _Argument


class _Fixed(_Argument):
    """An attribute of a section that has a default, and that nobody can give."""

    def __init__(self, dest: str, default: Any) -> None:
        super().__init__(dest, dest)
        self.dest = dest
        self.default = default


class _Section(_Setting):
    """An object with declared keys. Its own value is `{}` while it is on, else None."""

    has_keys = True
    is_open = False  # unknown keys are kept
    is_optional = False
    selector: Any = None
    once: str | None = None  # the member that was given here, before this was a section

    def __init__(
        self,
        path: str,
        label: str,
        members: list[Any],
        variable: str = "",
        **details: Any,
    ) -> None:
        super().__init__(path, label, lambda written: written, variable, **details)
        self.members = members
        self.inside = self.followers = self.adopt(members)

    def adopt(self, members: list[Any]) -> list[Any]:
        """Become the owner of these members, and return them with all inside them."""
        for member in members:
            member.owner, member.key = self, member.path[len(self.path) + 1 :]
        return [each for member in members for each in (member, *member.inside)]

    def present(self, value_of: Any) -> list[Any]:
        """Return the members that it has while it is on."""
        return self.members

    def fixed(self) -> dict[str, Any]:
        return {row.dest: row.default for row in self.inside if isinstance(row, _Fixed)}

    def resolve(self, scope: Any, entries: list[_Entry]) -> None:
        runs: list[list[_Entry]] = [[]]  # the members' entries, between turnings off
        states = {}
        for layer, own in itertools.groupby(entries, lambda entry: entry.layer):
            state, members = self.read_layer(scope, list(own))
            if state:
                states[layer] = scope.add(state, self)
                if state.value is None:
                    runs.append([])
                runs[-1] += members
        self.resolve_members(scope, runs, states)

    def read_layer(self, scope: Any, entries: list[_Entry]) -> Any:
        """Return an entry that turns it on or off, and the entries for its members."""
        last = off = None
        members = []
        for entry in entries:
            data = _data_of(entry) if entry.key is None else None
            if entry.key is not None or self.take_as_member(scope, entry, data):
                members.append(entry)
            elif hasattr(data, "items"):
                members += entry.members(data)
            elif data is None and self.is_optional:
                off = entry
            else:
                scope.refuse_scalar(entry)
                continue
            last = entry
        if off and members:
            problem = f"{off.where()} turns {self.path} off"
            scope.merge.refuse(f"{members[0].where()} cannot be used: {problem}")
        if not last or (off and members):
            return None, []
        state = _Entry(None, None, last.origin, last.layer, last.place)
        state.value = state.written = None if last is off else {}
        state.source, state.is_implied = last.source, bool(members)
        return state, members

    def take_as_member(self, scope: Any, entry: _Entry, data: Any) -> bool:
        """Hand a value that is no object to the member that it stands for, if any."""
        is_object = hasattr(data, "items") or (entry.word or "").startswith("{")
        if is_object or data is None:
            return False
        if self.selector and self.once in (None, self.selector.key):
            is_name = entry.word is not None or isinstance(data, str)
            entry.key = self.selector.key if is_name else None
        elif self.once:
            entry.key = self.once
            _warn(scope.parser, f"{entry.where()} is now {self.path}.{self.once}")
        return entry.key is not None

    def resolve_members(self, scope: Any, runs: list[Any], states: Any) -> None:
        for run in runs:
            for entry in _hand_out(scope, run, self.members):
                scope.unknown(entry, scope.named(self.members), self)

    def apply(self, merge: Any, entry: _Entry) -> None:
        if entry.value is None:
            reason = f"{entry.where()} turns {self.path} off"
            merge.set_aside_all(entry.scope, self.followers, reason)
        merge.hold(entry)


def _hand_out(scope: Any, entries: list[_Entry], members: list[Any]) -> list[_Entry]:
    """Let each member read its entries, and return those that are for none."""
    named = scope.named(members)
    routed, others = _route(entries, named)
    for key, own in routed.items():
        named[key].resolve(scope, own)
    return list(others)
