"""Text as Markdown. Nothing in it may become markup in CommonMark, on GitHub or in MyST."""

import functools
import re
from collections.abc import Sequence

import jinja2

from argsmith.render.reference.document import Code, Item, Link, Listing, Span, Text, visible
from argsmith.render.templating import environment

# An underscore between letters is harmless. A final `!` would make an image of a link after it.
_MARKUP = re.compile(r"[\\`*\[\]<>&|~${}#]|(?<![^\W_])_|_(?![^\W_])|!$")
# What opens a block: lists, rules, comments, targets and fences, MyST's included.
_OPENING = re.compile(r"^\d+(?=[.)](?:\s|$))|^(?=[-+=%:]|\(.*\)=$)")
_TICKS = re.compile(r"`+")
_DEEPEST = 6  # parsers drop what is nested much further; the numbers still show the structure


@functools.cache
def templates() -> jinja2.Environment:
    return environment(inline=inline, line=line, label=label, fenced=fenced, marker=marker)


def inline(text: Text) -> str:
    """Neighbours of one kind are joined first: two code spans that touch would read as one."""
    spans: list[Span] = []
    for span in [text] if isinstance(text, str) else filter(None, text):
        match spans[-1:], span:
            case [str(before)], str():
                spans[-1] = before + span
            case [Code(before)], Code(after):
                spans[-1] = Code(before + after)
            case _:
                spans.append(span)
    return "".join(map(_span, spans))


def line(text: Text) -> str:
    """What may stand at the start of a block."""
    return _OPENING.sub(lambda found: f"{found[0]}\\", inline(text), count=1)


def label(span: Span) -> str:
    return line([span])


def fenced(listing: Listing) -> str:
    lines: Sequence[str] = [visible(text) for text in listing.lines]
    fence = _longer_than_any("\n".join(lines), least=3)
    return "\n".join([fence + listing.language, *lines, fence])


def marker(item: Item) -> str:
    """Markdown would number inner items from 1 again, so they carry their whole number."""
    if len(item.path) == 1:
        return f"{item.number}."
    indent = len(f"{item.path[0]}. ") + 2 * (min(len(item.path), _DEEPEST) - 2)
    return f"{' ' * indent}- **{item.number}**"


def _span(span: Span) -> str:
    if isinstance(span, Link):
        return f"[{_span(span.label)}](#{span.anchor})"
    if isinstance(span, Code):
        return f"**{_code(span.text)}**" if span.strong else _code(span.text)
    return _MARKUP.sub(r"\\\g<0>", visible(span))


def _code(text: str) -> str:
    text = visible(text) or " "
    fence = _longer_than_any(text, least=1)
    padding = " " if text.strip() and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _longer_than_any(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _TICKS.findall(text))])
