"""Maps, whose keys merge across the layers."""

from __future__ import annotations

from typing import Any

from .entries import _Entry, _Setting
from .literals import _data_of
from .records import _map_of


class _Map(_Setting):
    """An object whose keys are free. `item` and `word` read one value of it."""

    has_keys = True
    is_nullable = False
    word: Any = str

    def __init__(
        self, path: str, label: str, item: Any, variable: str = "", **details: Any
    ) -> None:
        super().__init__(path, label, None, variable, **details)
        self.item = item
        self.read = _map_of(item, self.is_nullable)

    def resolve(self, scope: Any, entries: list[_Entry]) -> None:
        for entry in entries:
            data = _data_of(entry) if entry.key is None else None
            if entry.key is not None:
                scope.read(_KeyEntry(entry, entry.origin), self)
            elif hasattr(data, "items"):
                scope.add(_KeyEntry(entry, entry.where()), self)
                for member in entry.members(data):
                    scope.read(_KeyEntry(member, entry.where()), self)
            elif data is None:
                null = _Entry(None, None, entry.origin, entry.layer, entry.place)
                null.word, null.order = entry.word, entry.order
                scope.read(null, self)
            else:
                scope.refuse_scalar(entry)

    def apply(self, merge: Any, entry: _Entry) -> None:
        if not isinstance(entry, _KeyEntry):
            merge.hold(entry)
            return
        holders = merge.holders.get(entry.action.dest)
        earlier = holders[-1] if holders else None
        merged = earlier if isinstance(earlier, _MergedMap) else _MergedMap(entry)
        if (
            entry.key is not None
            and entry.value is None
            and entry.key not in merged.value
        ):
            merge.note(entry, f"nothing before it has given the key {entry.key!r}")
        merged.take(entry)
        if merged is earlier:
            merge.drop(merged)
        merged.scope, merged.argument, merged.action = entry.scope, self, entry.action
        merge.hold(merged)


class _KeyEntry(_Entry):
    """One key of a map, with None to remove it. With no key, it says that there is a map."""

    argument: _Map

    def __init__(self, entry: _Entry, map_source: str) -> None:
        vars(self).update(vars(entry))
        self.map_source = map_source

    def read(self) -> Any:
        if self.word is None:
            return None if self.written is None else self.argument.item(self.written)
        return None if self.word in ("null", "None") else self.argument.word(self.word)

    def is_own_default(self) -> bool:
        return False


class _MergedMap(_Entry):
    """What the layers so far have given a map."""

    def __init__(self, first: _KeyEntry) -> None:
        super().__init__(None, {}, first.origin, first.layer)
        self.value = self.written
        self.sources: dict[str, str] = {}  # of each key
        self.map_sources: dict[str, None] = {}

    def take(self, entry: _KeyEntry) -> None:
        self.layer = entry.layer
        if entry.map_source not in self.map_sources:
            self.map_sources[entry.map_source] = None
            self.source = "; ".join(self.map_sources)
        if entry.value is not None:
            self.value[entry.key] = entry.value
            self.sources[entry.key] = entry.where()
        elif entry.key in self.value:
            del self.value[entry.key], self.sources[entry.key]
