"""The JSON of a schema while it is being written, and its layout as text."""

import json
from collections.abc import Container
from typing import Any

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.notes import Origin

Keywords = dict[str, Any]  # JSON, in which a `PythonCode` stands for its source

_WIDTH = 100
_ALWAYS_SPREAD = ("properties", "oneOf", "x-steps", "steps", "x-functions", "x-groups", "x-imports")


class Traced(Keywords):
    """An object of the schema that knows which lines of the script it was made from."""

    def __init__(self, origin: Origin, members: Keywords) -> None:
        super().__init__(members)
        self.origin = origin


def without_none(keywords: Keywords) -> Keywords:
    """Return the keywords that have a value."""
    return {key: value for key, value in keywords.items() if value is not None}


def without_empty(command: Keywords) -> Keywords:
    """Return the keywords of a command that say something. It always has `properties`."""
    return {key: value for key, value in command.items() if value or key == "properties"}


def unique(wanted: str, taken: Container[str]) -> str:
    """Return the wanted name, with a number after it if it is taken."""
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}_{number}"
    return name


def dumps(data: Keywords) -> str:
    """Return JSON as a person would lay it out: what is short on one line, the rest spread."""
    return _laid_out(data, "", 0, spread=True) + "\n"


def _source(code: PythonCode) -> str:
    return code.source


def _on_one_line(data: object) -> str:
    text = json.dumps(data, ensure_ascii=False, default=_source)
    return text.encode("utf-8", "backslashreplace").decode("utf-8")  # lone surrogates


def _laid_out(data: object, indent: str, label_width: int, *, spread: bool = False) -> str:
    if not isinstance(data, dict | list) or not data:
        return _on_one_line(data)
    if not spread:
        line = _on_one_line(data)
        if len(indent) + label_width + len(line) < _WIDTH:
            return line
    inner = indent + "  "
    if isinstance(data, list):
        lines = [inner + _laid_out(item, inner, 0) for item in data]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    lines = []
    for key, value in data.items():
        label = f"{_on_one_line(key)}: "
        text = _laid_out(value, inner, len(label), spread=key in _ALWAYS_SPREAD)
        lines.append(inner + label + text)
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
