"""A given value as it was written, before any converter."""

from __future__ import annotations

from typing import Any

from .state import _Given


def _as_written(given: _Given) -> Any:
    """Return the words of an argument, arranged as its values are."""
    action, uses = given.action, given.written
    if given.source:
        return given.written
    if not uses:  # another parser has read them
        return _as_text(given.value)
    if given.argument.kind == "extend":
        return [word for words in uses for word in words]
    if action.nargs in (None, "?", 0):
        uses = [words[0] if words else action.const for words in uses]
    return uses if given.argument.kind == "append" else uses[-1]


def _as_text(value: Any) -> Any:
    return [str(item) for item in value] if isinstance(value, list) else str(value)
