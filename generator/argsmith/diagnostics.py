"""Errors and warnings as data, and how they are printed."""

import bisect
import difflib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from argsmith.model.source import Location

_EXCERPT = 100  # characters of a source line to show
_MARGIN = 20  # characters of an excerpt that are kept for what follows the caret
_LINE = 1000  # characters of a line to print; a name in it may have any length
_CANDIDATES = 200  # names that a suggestion is picked from


@dataclass(frozen=True)
class Diagnostic:
    """One finding. Messages are short and lower case, with names in backticks."""

    message: str
    location: Location | None = None
    help: str | None = None
    severity: Literal["error", "warning"] = "error"
    rule: str | None = None  # the lint rule's name
    quotes_source: bool = True  # false where the line could hold a secret

    def as_text(self) -> str:
        label = f"{self.severity}[{self.rule}]" if self.rule else self.severity
        head = f"{self.location or 'argsmith'}: {label}: {self.message}"
        if self.location and self.location.pointer:
            head += f" (at {self.location.json_pointer})"
        lines = [head]
        if self.location and self.quotes_source:
            lines += _excerpt(self.location)
        if self.help:
            lines.append(f"  help: {self.help}")
        return "\n".join(printable(_shortened(line)) for line in lines)

    def as_json(self) -> dict[str, object]:
        place = self.location
        line, column = place.position if place else (None, None)
        return {
            "severity": self.severity,
            "rule": self.rule,
            "file": str(place.source.path) if place else None,
            "line": line,
            "column": column,
            "pointer": place.json_pointer if place else None,
            "message": self.message,
            "help": self.help,
        }


class BadInput(Exception):
    """Input that argsmith refuses. The command prints the diagnostics and exits with 2."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(diagnostic.as_text() for diagnostic in self.diagnostics)


def refusal(message: str, location: Location | None = None, help: str | None = None) -> BadInput:
    """Return the exception for a single error."""
    return BadInput(Diagnostic(message, location, help))


def suggest(word: str, known: Iterable[str]) -> str | None:
    """Return a help line that offers the nearest known name, if one is near."""
    names = sorted(known)
    if len(names) > 2 * _CANDIDATES:  # comparing is slow: keep the alphabetical neighbours
        start = max(0, bisect.bisect(names, word) - _CANDIDATES // 2)
        names = names[start : start + _CANDIDATES]
    recased = [name for name in names if name != word and name.lower() == word.lower()]
    nearest = recased or difflib.get_close_matches(word[:200], names, n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else None


def printable(text: str) -> str:
    """Return the text as one line that is safe for a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _shortened(line: str) -> str:
    if len(line) <= _LINE:
        return line
    half = _LINE // 2
    return f"{line[:half]}...{line[-half:]}"


def _width(character: str) -> int:
    """Return the columns that it takes in a terminal."""
    if unicodedata.combining(character):
        return 0
    is_wide = unicodedata.east_asian_width(character) in ("W", "F")
    return 2 if is_wide else 1


def _excerpt(location: Location) -> list[str]:
    """Return the source line, and a line with a caret under the location."""
    number, column = location.position
    line = location.source.text.split("\n", number)[number - 1].replace("\t", " ")
    if not line.strip():
        return []
    start = 0
    if column > _EXCERPT - _MARGIN:
        start = column - _EXCERPT // 2
    shown = line[start : start + _EXCERPT].rstrip()
    before_caret = printable(line[start : column - 1])
    indent = " " * sum(map(_width, before_caret))
    gutter = " " * len(str(number))
    return [f"  {number} | {shown}", f"  {gutter} | {indent}^"]
