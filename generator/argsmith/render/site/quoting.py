"""Text as HTML, and data as a script, for the parts of a page that are not Sphinx's nodes."""

import functools
import html
import json

import jinja2

from argsmith.model.values import Json
from argsmith.render.reference.document import Code, Link, Span, Text, merged, visible
from argsmith.render.templating import environment


@functools.cache
def templates() -> jinja2.Environment:
    """Return the templates, with HTML's quoting filters."""
    return environment(plain=plain, inline=inline)


def plain(text: str) -> str:
    """Return the text for an element, or for an attribute in quotes."""
    return html.escape(visible(text))


def inline(text: Text, ids: dict[str, str]) -> str:
    """Return HTML for use inside a line. `ids` has the element's id for each anchor."""
    return "".join(_span(span, ids) for span in merged(text))


def script_data(data: Json) -> str:
    """Return JSON that nothing in its strings can take out of a `<script>`."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _span(span: Span, ids: dict[str, str]) -> str:
    if isinstance(span, Link):
        return f'<a href="#{plain(ids[span.anchor])}">{_span(span.label, ids)}</a>'
    return f"<code>{plain(span.text)}</code>" if isinstance(span, Code) else plain(span)
