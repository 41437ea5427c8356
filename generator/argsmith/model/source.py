"""Places in a schema file."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

Pointer = tuple[str | int, ...]

_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder(parse_int=str)


@dataclass(frozen=True, slots=True)
class Offsets:
    """Where a member starts. An item of a list has no key, so both are the same."""

    key: int
    value: int
    members: Mapping[str | int, "Offsets"] = field(default_factory=dict)  # in YAML only


_Members = dict[str | int, Offsets]


@dataclass(frozen=True, eq=False)
class Source:
    """The text of one schema file.

    A YAML file comes with the positions of its values. Those in a JSON file are worked out only
    when someone asks.
    """

    path: Path
    text: str = field(repr=False)
    root: Offsets | None = field(default=None, repr=False)
    _members: dict[int, _Members] = field(default_factory=dict, repr=False)

    def offset(self, pointer: Pointer, *, key: bool = False) -> int:
        """Return where the value at `pointer` (or its key) starts, or else its nearest ancestor."""
        start = self._skip_gap(0)
        found = self.root or Offsets(key=start, value=start)
        for step in pointer:
            members = found.members if self.root else self._members_at(found.value)
            if step not in members:
                return found.key
            found = members[step]
        return found.key if key else found.value

    def _members_at(self, start: int) -> _Members:
        if start not in self._members:
            self._members[start] = self._scan_members(start)
        return self._members[start]

    def _scan_members(self, start: int) -> _Members:
        """Return the offsets of each member of the value at `start`; `json` does the parsing."""
        bracket = self.text[start]
        if bracket not in "[{":
            return {}
        members: _Members = {}
        at = self._skip_gap(start + 1)
        while self.text[at] not in "]}":
            if bracket == "{":
                name, key_end = _DECODER.raw_decode(self.text, at)
                value_start = self._skip_gap(key_end)
            else:
                name = len(members)
                value_start = at
            members[name] = Offsets(key=at, value=value_start)
            _, value_end = _DECODER.raw_decode(self.text, value_start)
            at = self._skip_gap(value_end)
        return members

    def _skip_gap(self, at: int) -> int:
        """Return the next offset that is not white space, a comma or a colon."""
        gap = _GAP.match(self.text, at)
        return gap.end() if gap else at


@dataclass(frozen=True)
class Location:
    """A value in a schema file, or with `key` its name. `at` gives the offset outright."""

    source: Source
    pointer: Pointer = ()
    key: bool = False
    at: int | None = None

    def child(self, *steps: str | int, key: bool = False) -> "Location":
        return Location(self.source, (*self.pointer, *steps), key)

    @property
    def position(self) -> tuple[int, int]:
        """Return the line and the column, both from 1."""
        text = self.source.text
        at = self.source.offset(self.pointer, key=self.key) if self.at is None else self.at
        line = text.count("\n", 0, at) + 1
        column = at - text.rfind("\n", 0, at)
        return line, column

    @property
    def json_pointer(self) -> str:
        steps = [str(step).replace("~", "~0").replace("/", "~1") for step in self.pointer]
        return "".join(f"/{step}" for step in steps)

    def __str__(self) -> str:
        line, column = self.position
        return f"{self.source.path}:{line}:{column}"
