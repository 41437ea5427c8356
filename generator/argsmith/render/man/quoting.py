"""Text as roff, in ASCII, so that every character shows as itself and flags can be pasted."""

import functools
import re

import jinja2

from argsmith.render.reference.document import Code, Fact, Link, Listing, Span, Text, visible
from argsmith.render.templating import environment

_NAMED = {
    "\\": r"\e",
    "-": r"\-",
    "'": r"\(aq",
    '"': r"\(dq",
    "`": r"\(ga",
    "^": r"\(ha",
    "~": r"\(ti",
}
_SPECIAL = re.compile(r"""[\\\-'"`^~]|[^ -~]""")
_FIXED_SPACE = re.compile(r"^ | $|(?<= ) | (?= )")
_LINE = re.compile(r"(\S.{0,73}|\S+)(?: +|$)")
_SENTENCE_END = re.compile(r"[.!?][)\]*]*$")


@functools.cache
def templates() -> jinja2.Environment:
    """Return the templates, with roff's quoting filters."""
    return environment(**{f.__name__: f for f in (word, signature, fact, tag, filled, unfilled)})


def word(text: str) -> str:
    """Return what may stand between the double quotes of a macro's argument."""
    return _SPECIAL.sub(_escape, visible(text))


def signature(text: Text) -> str:
    """Return the names in bold, and in italics the words that the user replaces."""
    return _lines("".join(_span(span, "I") for span in text))


def fact(item: Fact) -> str:
    """Return a fact as `Label: text`."""
    return filled([item.label, ": ", *item.text] if item.text else [item.label])


def tag(text: Text) -> str:
    """Return one line, however long. It starts with an escape, so it is never a request."""
    return r"\&" + "".join(map(_span, text))


def filled(text: Text) -> str:
    """Return short lines, which roff joins again."""
    return _lines("".join(map(_span, text)))


def unfilled(listing: Listing) -> str:
    """Return lines that roff keeps as they are."""
    return "\n".join(r"\&" + word(line.rstrip()) for line in listing.lines)


def _lines(quoted: str) -> str:
    return "\n".join(map(_guarded, _LINE.findall(quoted))) or r"\&"


def _guarded(line: str) -> str:
    """Return a line that neither starts a request nor ends a sentence, which adds a space."""
    line = line.rstrip()
    if line.startswith("."):
        line = r"\&" + line
    if _SENTENCE_END.search(line):
        line += r"\&"
    return line


def _span(span: Span, font: str = "B") -> str:
    if isinstance(span, Link):
        return _span(span.label)
    if isinstance(span, Code):
        text = _FIXED_SPACE.sub(r"\\~", word(span.text))
        return rf"\f{'B' if span.strong else font}{text}\fR"
    return word(span)


def _escape(found: re.Match[str]) -> str:
    return _NAMED.get(found[0]) or rf"\[u{ord(found[0]):04X}]"
