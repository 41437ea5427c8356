"""Fit strings, calls and prose into lines. Black never splits a string or a comment."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from argsmith import pysource

WIDTH = 88
INDENT = "    "
_NARROWEST_PROSE = 40


def width_at(depth: int) -> int:
    """Return the columns that are left for code that stands `depth` levels in."""
    return WIDTH - len(INDENT) * depth


@dataclass(frozen=True)
class Field:
    """A `{...}` of an f-string."""

    source: str


@dataclass(frozen=True)
class Text:
    """A string literal or an f-string, which becomes several where it is too long."""

    parts: tuple[str | Field, ...]
    prefix: str = ""  # such as `help=`

    @classmethod
    def of(cls, text: str, prefix: str = "") -> "Text":
        """Return the literal for a plain text."""
        return cls((text,), prefix)

    def __str__(self) -> str:
        return self.prefix + _literal(self.parts)

    def lines(self, width: int) -> list[str]:
        """Return literals that Python joins into this one, each on a line of its own."""
        rows: list[list[str | Field]] = [[]]
        usable = width - len('f""')
        room = usable - len(self.prefix)
        for piece in self._pieces():
            length = len(piece.source if isinstance(piece, Field) else pysource.escape(piece))
            if rows[-1] and length > room:
                rows.append([])
                room = usable
            rows[-1].append(piece)
            room -= length
        first, *rest = map(_literal, rows)
        return [self.prefix + first, *rest]

    def _pieces(self) -> Iterator[str | Field]:
        """Yield the fields and the words, each word with the spaces that follow it."""
        for part in self.parts:
            if isinstance(part, Field):
                yield part
            else:
                yield from re.findall(r"[^ ]+ *| +", part)


def _literal(parts: Sequence[str | Field]) -> str:
    texts = [part for part in parts if isinstance(part, str)]
    if len(texts) == len(parts):
        return pysource.quote("".join(texts))
    sources = [p.source if isinstance(p, Field) else pysource.f_string_text(p) for p in parts]
    return f'f"{"".join(sources)}"'


def wrap_call(
    head: str, arguments: Sequence[str | Text], tail: str, comment: str, width: int
) -> list[str]:
    """Return `head(arguments)tail` as black lays it out: on one line, on three, or exploded.

    The comment ends the first line.
    """
    inside = ", ".join(map(str, arguments))
    whole = f"{head}({inside}){tail}{comment}"
    if len(whole) <= width or not arguments:
        return [whole]
    width -= len(INDENT)
    if len(inside) <= width:
        return [f"{head}({comment}", INDENT + inside, f"){tail}"]
    rows: list[str] = []
    for argument in arguments:
        if isinstance(argument, Text) and len(str(argument)) >= width:
            rows += argument.lines(width)
        else:
            rows.append(str(argument))
        is_lone_string = len(arguments) == 1 and len(rows) > 1
        if not is_lone_string:
            rows[-1] += ","
    return [f"{head}({comment}", *(INDENT + row for row in rows), f"){tail}"]


def wrap_comment(text: str, width: int) -> list[str]:
    """Return the lines of a comment, without their `#`."""
    # mypy, black and ruff obey some comments; prose must not turn into one of those.
    harmless = re.sub(r"(?i)\b(type|fmt|yapf|mypy|ruff|isort|pyright)(?=:)", r"\1 ", text)
    harmless = re.sub(r"(?i)\b(no)(qa)", r"\1-\2", harmless)
    return _wrap_prose(harmless, width - len("# "))


def wrap_docstring(paragraphs: Sequence[str], width: int) -> list[str]:
    """Return the lines of a docstring, with their quotes."""
    lines: list[str] = []
    for text in paragraphs:
        if lines:
            lines.append("")
        escaped = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
        lines += _wrap_prose(escaped, width - len('""""""'))
    if len(lines) == 1 and not lines[0].endswith('"'):
        return [f'"""{lines[0]}"""']
    return [f'"""{lines[0]}', *lines[1:], '"""']


def _wrap_prose(text: str, width: int) -> list[str]:
    return textwrap.wrap(
        pysource.visible(" ".join(text.split())),
        max(width, _NARROWEST_PROSE),
        break_long_words=False,
        break_on_hyphens=False,
    )
