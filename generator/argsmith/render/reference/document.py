"""The parts of a reference page. They hold plain text: each format does its own quoting."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

# Control characters, separators that end a line somewhere, and code points that are not text.
UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Code:
    """Something to type or to find in a program. `strong` marks the name being defined."""

    text: str
    strong: bool = False


@dataclass(frozen=True, slots=True)
class Link:
    """To a section of the same page."""

    label: str | Code
    anchor: str


Span = str | Code | Link
Text = Sequence[Span]


@dataclass(frozen=True, slots=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: Text


@dataclass(frozen=True, slots=True)
class Listing:
    """Lines that are shown as they are."""

    kind: ClassVar[str] = "listing"
    lines: Sequence[str]


@dataclass(frozen=True, slots=True)
class Facts:
    """Short statements, each after a label."""

    kind: ClassVar[str] = "facts"
    items: Sequence[tuple[Span, Text]]


@dataclass(frozen=True, slots=True)
class Item:
    path: tuple[int, ...]  # (3, 2) is the second item under the third
    text: Text

    @property
    def number(self) -> str:
        return ".".join(map(str, self.path))


@dataclass(frozen=True, slots=True)
class Outline:
    """Numbered items, each followed by those under it."""

    kind: ClassVar[str] = "outline"
    items: Sequence[Item]


Block = Paragraph | Listing | Facts | Outline


@dataclass(frozen=True, slots=True)
class Heading:
    title: str  # enough where the sections around it give the context
    unique: str  # no other heading of the page has the same anchor
    anchor: str


@dataclass(frozen=True, slots=True)
class Section:
    level: int  # from 1, under the page's title
    heading: Heading
    blocks: Sequence[Block]
    signature: Text = ()  # makes it an entry: an argument or a function


@dataclass(frozen=True, slots=True)
class Page:
    heading: Heading
    summary: str
    introduction: Sequence[Block]
    synopsis: Section
    sections: Sequence[Section]


def visible(text: str) -> str:
    r"""One line, with `\n` and the like written out."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def listed(spans: Iterable[Span], conjunction: str = "and") -> list[Span]:
    """`a`, `a and b`, `a, b and c`."""
    text = separated([[span] for span in spans], ", ")
    if len(text) > 1:
        text[-2] = f" {conjunction} "
    return text


def separated(texts: Iterable[Text], separator: str) -> list[Span]:
    return [span for text in texts if text for span in (separator, *text)][1:]
