"""A program that says what a name of an installed package is: a dataclass, an enum, or neither.

It runs on the user's interpreter: Python 3.8 or later, and only the standard library. It answers
each line that holds a dotted name with a line of JSON. Types and defaults are given as Python
expressions, in which each name is written in full.
"""

from __future__ import annotations

import dataclasses
import enum
import importlib
import importlib.metadata
import importlib.util
import inspect
import json
import math
import os
import pathlib
import sys
import types
import typing
from typing import Any

_UNKNOWN = "..."  # stands for what no expression gives


def describe(dotted: str) -> dict[str, Any]:
    """Return what a name stands for. Of a bare package, only the version is read."""
    try:
        if "." not in dotted:
            return {"version": importlib.metadata.version(dotted)}
        found = _imported(dotted)
        if isinstance(found, type) and dataclasses.is_dataclass(found):
            return {"lineage": list(map(_declared_by, found.__mro__[:-1]))}
    except ModuleNotFoundError as error:
        return {"missing": error.name or dotted}
    except Exception as error:  # noqa: BLE001
        return {"error": f"{type(error).__name__}: {error}"}
    if isinstance(found, enum.EnumMeta):
        members: list[enum.Enum] = list(found)
        return {"members": {member.name: _expression(member.value) for member in members}}
    return {}


def _imported(dotted: str) -> object:
    first, *rest = dotted.split(".")
    found = importlib.import_module(first)
    for name in rest:
        if isinstance(found, types.ModuleType) and not hasattr(found, name):
            if importlib.util.find_spec(f"{found.__name__}.{name}") is None:
                raise ImportError(f"`{found.__name__}` has no `{name}`")
            importlib.import_module(f"{found.__name__}.{name}")
        found = getattr(found, name)
    return found


def _declared_by(kind: type) -> dict[str, Any]:
    """Return the fields that a class adds to those of its bases, and where it stands."""
    fields = []
    if "__dataclass_fields__" in vars(kind):
        hints = typing.get_type_hints(kind)
        own = inspect.get_annotations(kind) if sys.version_info >= (3, 10) else kind.__annotations__
        fields = [_field(each, hints) for each in dataclasses.fields(kind) if each.name in own]
    path = getattr(sys.modules[kind.__module__], "__file__", None)
    return {"name": kind.__name__, "path": path, "fields": fields}


def _field(field: dataclasses.Field[Any], hints: dict[str, Any]) -> dict[str, Any]:
    """Return a field's type, and the call that would make it."""
    keywords = {"init": repr(field.init), "metadata": _expression(dict(field.metadata))}
    if field.default is not dataclasses.MISSING:
        keywords["default"] = _expression(field.default)
    if field.default_factory is not dataclasses.MISSING:
        keywords["default_factory"] = f"lambda: {_expression(field.default_factory())}"
    passed = ", ".join(f"{key}={value}" for key, value in keywords.items())
    annotation = _type(hints[field.name])
    return {"name": field.name, "type": annotation, "value": f"dataclasses.field({passed})"}


def _type(hint: Any) -> str:
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Literal:
        return f"typing.Literal[{', '.join(map(_expression, parts))}]"
    if origin in (typing.Union, getattr(types, "UnionType", typing.Union)):
        return f"typing.Union[{', '.join(map(_type, parts))}]"
    if origin and parts:
        return f"{_type(origin)}[{', '.join(map(_type, parts))}]"
    if hint is type(None):
        return "None"
    if hint is typing.Any:
        return "typing.Any"
    return _expression(origin or hint)


def _expression(value: Any) -> str:
    if isinstance(value, enum.Enum):
        return f"{_expression(type(value))}.{value.name}"
    if isinstance(value, float) and not math.isfinite(value):
        return f"builtins.float('{value}')"
    if value is None or type(value) in (bool, int, float, str):
        return repr(value)
    if isinstance(value, pathlib.PurePath):
        return f"pathlib.Path({str(value)!r})"
    if isinstance(value, dict):
        pairs = [f"{_expression(key)}: {_expression(item)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, (list, tuple, type({}.keys()))):
        items = "".join(f"{_expression(item)}, " for item in value)
        return f"({items})" if isinstance(value, tuple) else f"[{items}]"
    if isinstance(value, type):
        return _UNKNOWN if "<" in value.__qualname__ else f"{value.__module__}.{value.__qualname__}"
    if dataclasses.is_dataclass(value):
        names = [each.name for each in dataclasses.fields(value) if each.init]
        passed = ", ".join(f"{name}={_expression(getattr(value, name))}" for name in names)
        return f"{_expression(type(value))}({passed})"
    return _UNKNOWN


def _serve() -> None:
    del sys.path[0]  # the files beside this one are no packages of the user's
    with open(os.dup(1), "w", encoding="ascii") as answers:
        os.dup2(2, 1)  # a package may print as it loads
        for line in sys.stdin:
            print(json.dumps(describe(json.loads(line))), file=answers, flush=True)


if __name__ == "__main__":
    _serve()
