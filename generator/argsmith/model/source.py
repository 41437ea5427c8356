"""Places in a schema file."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

Pointer = tuple[str | int, ...]

_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder(parse_int=str)


@dataclass(frozen=True, eq=False)
class Source:
    """The text of one JSON file. Positions are worked out only when someone asks."""

    path: Path
    text: str = field(repr=False)
    _members: dict[int, dict[str | int, tuple[int, int]]] = field(default_factory=dict, repr=False)

    def offset(self, pointer: Pointer, *, key: bool = False) -> int:
        """Where the value at `pointer` (or its key) starts, or else its nearest ancestor."""
        name = value = self._skip(0)
        for step in pointer:
            members = self._members_at(value)
            if step not in members:
                return name
            name, value = members[step]
        return name if key else value

    def _members_at(self, start: int) -> dict[str | int, tuple[int, int]]:
        """The offsets of each key and value of a container; `json` does the parsing."""
        if start not in self._members:
            found: dict[str | int, tuple[int, int]] = {}
            at = self._skip(start + 1)
            while self.text[start] in "[{" and self.text[at] not in "]}":
                name, value = len(found), at
                if self.text[start] == "{":
                    name, end = _DECODER.raw_decode(self.text, at)
                    value = self._skip(end)
                found[name] = at, value
                at = self._skip(_DECODER.raw_decode(self.text, value)[1])
            self._members[start] = found
        return self._members[start]

    def _skip(self, at: int) -> int:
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
        """Line and column, both from 1."""
        text = self.source.text
        at = self.source.offset(self.pointer, key=self.key) if self.at is None else self.at
        return text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)

    @property
    def json_pointer(self) -> str:
        return "".join("/" + str(s).replace("~", "~0").replace("/", "~1") for s in self.pointer)

    def __str__(self) -> str:
        line, column = self.position
        return f"{self.source.path}:{line}:{column}"
