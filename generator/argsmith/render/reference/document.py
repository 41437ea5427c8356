"""The parts of a reference page. They hold plain text: each format does its own quoting."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

# Control characters, separators that end a line somewhere, and code points that are not text.
UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
# A web address in a sentence, as the one group of the pattern.
ADDRESS = re.compile(r"(\bhttps?://[\w~:/?#@!$&*+,;=%.-]*[\w/=#])", re.ASCII)

EntryKind = Literal["option", "map", "argument", "derived value", "function", "preset"]


@dataclass(frozen=True, slots=True)
class Code:
    """Something to type or to find in a program. `strong` marks the name being defined."""

    text: str
    strong: bool = False
    is_example: bool = False  # a reader may want to copy it


@dataclass(frozen=True, slots=True)
class Link:
    """A link to a section of the same page."""

    label: str | Code
    anchor: str
    item: str | None = None  # the number of an item in its outline, where a format can link to one


Span = str | Code | Link
Text = Sequence[Span]


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Running text."""

    kind: ClassVar[str] = "paragraph"
    text: Text


@dataclass(frozen=True, slots=True)
class Listing:
    """Lines that are shown as they are."""

    kind: ClassVar[str] = "listing"
    lines: Sequence[str]
    is_example: bool = False  # it is one command, which runs as it stands


@dataclass(frozen=True, slots=True)
class Fact:
    """A short statement after a label."""

    label: Span
    text: Text
    variable: str | None = None  # the environment variable that it is about


@dataclass(frozen=True, slots=True)
class Facts:
    """A list of facts."""

    kind: ClassVar[str] = "facts"
    items: Sequence[Fact]


@dataclass(frozen=True, slots=True)
class OutlineItem:
    """One rule or step."""

    path: tuple[int, ...]  # (3, 2) is the second item under the third
    text: Text

    @property
    def number(self) -> str:
        """Return its whole number, such as `3.2`."""
        return ".".join(map(str, self.path))


@dataclass(frozen=True, slots=True)
class Outline:
    """Numbered items, each followed by those under it."""

    kind: ClassVar[str] = "outline"
    items: Sequence[OutlineItem]


@dataclass(frozen=True, slots=True)
class Row:
    """One argument in a command's table."""

    anchor: str  # of its entry; for the choice of a subcommand, of the command that has it
    names: Text
    default: Text
    help: Text
    is_required: bool = False  # so `default` only says that


@dataclass(frozen=True, slots=True)
class RowGroup:
    """The rows of the entries under one heading."""

    title: Link
    rows: Sequence[Row]


@dataclass(frozen=True, slots=True)
class Table:
    """A command's arguments at a glance."""

    kind: ClassVar[str] = "table"
    anchor: str  # of the command's heading
    groups: Sequence[RowGroup]


Block = Paragraph | Listing | Facts | Outline | Table


@dataclass(frozen=True, slots=True)
class Heading:
    """The wordings of one heading, and its anchor."""

    title: str  # enough where the sections around it tell what it belongs to
    local: str  # unlike any other heading of the same command
    command: str  # "remote add"; empty outside the chapter of a subcommand or another parser
    unique: str  # both together: no other heading of the page has the same anchor
    anchor: str


@dataclass(frozen=True, slots=True)
class Signature:
    """How an argument or a function is written."""

    kind: EntryKind
    names: Sequence[str]
    words: str | None = None  # that follow a flag
    variants: str = ""  # what tells it from others of its name, such as ` (sgd)`

    @property
    def text(self) -> Text:
        """Return the names, which are strong, and then the words."""
        names = separated(([Code(name, strong=True)] for name in self.names), ", ")
        return [*names, " ", Code(self.words)] if self.words else names


@dataclass(frozen=True, slots=True)
class Section:
    """A heading, and what stands between it and the next one."""

    level: int  # from 1, under the page's title
    heading: Heading
    blocks: Sequence[Block]
    signature: Signature | None = None  # makes it an entry: an argument or a function


@dataclass(frozen=True, slots=True)
class Page:
    """The reference of one module."""

    heading: Heading
    summary: str
    introduction: Sequence[Block]
    synopsis: Section
    sections: Sequence[Section]


def visible(text: str) -> str:
    r"""Return the text as one line, with `\n` and the like written out."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def as_text(text: Text) -> str:
    """Return what a reader sees of the spans, on one line."""
    labels = [span.label if isinstance(span, Link) else span for span in text]
    return visible("".join(each.text if isinstance(each, Code) else each for each in labels))


def one_line(text: str) -> str:
    """Return the text with single spaces between its words."""
    return " ".join(text.split())


def listed(spans: Iterable[Span], conjunction: str = "and") -> list[Span]:
    """Return the spans as `a`, `a and b` or `a, b and c`."""
    text = separated([[span] for span in spans], ", ")
    if len(text) > 1:
        text[-2] = f" {conjunction} "
    return text


def separated(texts: Iterable[Text], separator: str) -> list[Span]:
    """Return the texts that are not empty, with the separator between them."""
    spans: list[Span] = []
    for text in texts:
        if spans and text:
            spans.append(separator)
        spans += text
    return spans


def merged(text: Text) -> list[Span]:
    """Return the text with neighbouring strings made one, and likewise neighbouring code."""
    spans: list[Span] = []
    for span in filter(None, text):
        previous = spans[-1] if spans else None
        if isinstance(previous, str) and isinstance(span, str):
            spans[-1] = previous + span
        elif isinstance(previous, Code) and isinstance(span, Code):
            spans[-1] = Code(previous.text + span.text)
        else:
            spans.append(span)
    return spans
