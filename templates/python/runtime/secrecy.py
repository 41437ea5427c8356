"""Values without their secret parts."""

from __future__ import annotations

from typing import Any

from .state import _Given


class _Secrets:
    """The secret parts of attributes.

    A part is the keys that lead to it, with None for any; `()` is the whole value.
    """

    def __init__(self, parts: dict[str, Any]) -> None:
        self.parts = parts

    def __contains__(self, name: str) -> bool:
        return name in self.parts

    def remove(self, section: dict[str, Any], given: _Given) -> None:
        """Take a value's secrets out of a config, and its key if nothing is left."""
        key, parts = given.argument.path, self.parts[given.action.dest]
        section[key] = _redacted(section[key], parts, [], None)
        if section[key] is None:
            del section[key]

    def texts(self, args: Any) -> list[str]:
        """Return how the secrets of a namespace would show inside a `repr`."""
        removed: list[Any] = []
        for name, parts in self.parts.items():
            _redacted(getattr(args, name, None), parts, removed, None)
        texts = []
        while removed:
            value = removed.pop()
            if isinstance(value, (list, tuple, dict)):
                removed += value.values() if isinstance(value, dict) else value
            elif value:
                texts.append(repr(str(value))[1:-1])
        return texts

    def show(self, args: Any, name: str, earlier: list[str] | None) -> str:
        """Return a value's `repr`, less its secrets.

        If a step has set it, `earlier` holds the secrets from before the steps.
        """
        value = _redacted(getattr(args, name), self.parts.get(name, ()), [], _Mask())
        text = repr(value)
        copied = [] if earlier is None else earlier + self.texts(args)
        return "***" if any(secret in text for secret in copied) else text


class _Mask:
    def __repr__(self) -> str:
        return "***"


def _redacted(value: Any, parts: Any, removed: list[Any], mask: Any) -> Any:
    """Return the value with `mask`, if any, for each part that goes to `removed`."""
    if not parts:
        return value
    if () not in parts:
        if isinstance(value, (list, tuple)):
            inner = [part[1:] for part in parts]
            return [_redacted(item, inner, removed, mask) for item in value]
        if isinstance(value, dict):
            kept = {}
            for key, item in value.items():
                inner = [part[1:] for part in parts if part[0] in (key, None)]
                kept[key] = _redacted(item, inner, removed, mask)
                if () in inner and mask is None:
                    del kept[key]
            return kept
        if value is None or isinstance(value, (int, float)):
            return value
    removed.append(value)  # a word, or what a converter made, may hold any part
    return mask
