"""Text as Markdown. Nothing in it may become markup in CommonMark, on GitHub or in MyST."""

import functools
import re

import jinja2

from argsmith.render.reference.document import (
    ADDRESS,
    Code,
    Link,
    Listing,
    OutlineItem,
    Span,
    Text,
    merged,
    visible,
)
from argsmith.render.templating import environment

# An underscore between letters is harmless. A final `!` would make an image of a link after it.
# GitHub would make a link of what follows `www.` or `://`, backslashes and all.
_MARKUP = re.compile(r"[\\`*\[\]<>&|~${}#]|(?<![^\W_])_|_(?![^\W_])|!$|(?<=www)\.|:(?=//)")
# What opens a block: lists, rules, comments, targets and fences, MyST's included.
_OPENING = re.compile(r"^\d+(?=[.)](?:\s|$))|^(?=[-+=%:]|\(.*\)=$)")
_TICKS = re.compile(r"`+")
_DEEPEST = 6  # parsers drop what is nested much further; the numbers still show the structure


@functools.cache
def templates() -> jinja2.Environment:
    """Return the templates, with Markdown's quoting filters."""
    filters = (plain, inline, line, label, cell, fenced, marker)
    return environment(**{f.__name__: f for f in filters})


def plain(text: str) -> str:
    """Return the text for a heading, or the label of a link."""
    return _MARKUP.sub(r"\\\g<0>", visible(text))


def inline(text: Text) -> str:
    """Return Markdown for use inside a line. Two code spans that touched would read as one."""
    spans = merged(text)
    return "".join(_prose(span) if isinstance(span, str) else _span(span) for span in spans)


def line(text: Text) -> str:
    """Return Markdown that may stand at the start of a block."""
    return _OPENING.sub(lambda found: f"{found[0]}\\", inline(text), count=1)


def label(span: Span) -> str:
    """Return the label of a fact, which starts a list item."""
    return line([span])


def cell(text: Text) -> str:
    """Return Markdown for a table, where a bar ends the cell even inside a code span."""
    return inline(text).replace("|", "\\|")


def fenced(listing: Listing) -> str:
    """Return a listing as a fenced block."""
    lines = [visible(text) for text in listing.lines]
    fence = _longer_than_any("\n".join(lines), least=3)
    language = "sh" if listing.is_example else "text"
    return "\n".join([fence + language, *lines, fence])


def marker(item: OutlineItem) -> str:
    """Return what starts an item. An inner one carries its whole number, as Markdown cannot."""
    if len(item.path) == 1:
        return f"{item.number}."
    indent = len(f"{item.path[0]}. ") + 2 * (min(len(item.path), _DEEPEST) - 2)
    return f"{' ' * indent}- **{item.number}**"


def _prose(text: str) -> str:
    """Return quoted text, in which each web address is a link."""
    parts = enumerate(ADDRESS.split(text))
    return "".join(f"<{part}>" if index % 2 else plain(part) for index, part in parts)


def _span(span: Span) -> str:
    if isinstance(span, Link):
        return f"[{_span(span.label)}](#{span.anchor})"
    if isinstance(span, Code):
        return f"**{_code(span.text)}**" if span.strong else _code(span.text)
    return plain(span)


def _code(text: str) -> str:
    text = visible(text) or " "
    fence = _longer_than_any(text, least=1)
    padding = " " if text.strip() and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _longer_than_any(text: str, least: int) -> str:
    if "`" not in text:
        return "`" * least
    return "`" * max([least, *(len(run) + 1 for run in _TICKS.findall(text))])
