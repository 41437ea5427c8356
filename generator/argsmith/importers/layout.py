"""JSON as a person would lay it out: a short object or list on one line, a long one spread."""

import json
from typing import Any

_WIDTH = 100
_ALWAYS_SPREAD = ("properties", "x-steps", "steps", "x-functions", "x-groups", "x-imports")


def dumps(data: Any) -> str:
    return _laid_out(data, "", 0, spread=True) + "\n"


def _flat(data: Any) -> str:
    text = json.dumps(data, ensure_ascii=False)
    return text.encode("utf-8", "backslashreplace").decode("utf-8")  # lone surrogates


def _laid_out(data: Any, indent: str, used: int, *, spread: bool = False) -> str:
    if not isinstance(data, dict | list) or not data:
        return _flat(data)
    if not spread and len(indent) + used + len(flat := _flat(data)) < _WIDTH:
        return flat
    inner = indent + "  "
    if isinstance(data, list):
        lines = [inner + _laid_out(item, inner, 0) for item in data]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    lines = []
    for key, value in data.items():
        label = f"{_flat(key)}: "
        lines.append(
            inner + label + _laid_out(value, inner, len(label), spread=key in _ALWAYS_SPREAD)
        )
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
