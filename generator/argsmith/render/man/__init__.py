"""The reference as a man page."""

import contextlib
import datetime
import re

from argsmith.model.commands import Module
from argsmith.render.man.quoting import templates
from argsmith.render.reference.page import describe
from argsmith.render.stamp import stamp

# A page must have a date, and the same schema must give the same bytes on any machine and day.
_UNDATED = datetime.date(1970, 1, 1)


def render(module: Module) -> dict[str, str]:
    """Return the page by its file name."""
    template = templates().get_template("docs/page.1.j2")
    text = template.render(
        page=describe(module),
        stamp=stamp(module),
        name=module.name,
        title=re.sub(r"[^A-Z0-9_.+-]", "_", module.name.upper()),
        date=_date(module.command.options.version or "").isoformat(),
    )
    return {f"{module.name}.1": text}


def _date(version: str) -> datetime.date:
    """Return the date in a version such as `train 1.2 (2024-05-17)`."""
    for text in re.findall(r"\b(?:19[7-9]\d|20\d\d)-\d\d-\d\d\b", version, re.ASCII):
        with contextlib.suppress(ValueError):
            return datetime.date.fromisoformat(text)
    return _UNDATED
