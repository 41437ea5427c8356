"""The Jinja set-up that every output shares."""

from collections.abc import Callable
from typing import Any

import jinja2


def environment(**filters: Callable[..., Any]) -> jinja2.Environment:
    """Return the templates, with one language's quoting filters. Comments are `{## ... ##}`."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("argsmith.templates", ""),
        undefined=jinja2.StrictUndefined,
        finalize=_refuse_none,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        # The usual `{#` also opens `${#words[@]}` in bash.
        comment_start_string="{##",
        comment_end_string="##}",
    )
    templates.filters.update(filters)
    return templates


def _refuse_none(value: object) -> object:
    if value is None:
        raise jinja2.TemplateRuntimeError("a template tried to print None")
    return value
