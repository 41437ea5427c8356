"""Turn a value of the running script into something that can leave its process."""

import contextlib
import enum
import sys
import types
from collections.abc import KeysView, Sequence
from pathlib import Path, PurePath
from typing import Any

from argsmith.execution import standins
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.running.messages import (
    EnumMember,
    OwnDefinition,
    PathValue,
    Variation,
)

_ITEMS = 10_000  # in a container
_DEPTH = 4  # containers within containers


def capture(roots: Sequence[str], value: Any, depth: int = 0) -> Value:
    """Return a value as data, or `Unknown`. `roots` are where the user's own code lies."""
    kind = type(value)
    if kind is standins.StandIn or (kind is str and standins.came_from_stand_in(value)):
        return sym.unknown(Variation.STAND_INS.value)
    if kind in sym.SCALARS:
        return value
    if isinstance(value, enum.Enum):
        return EnumMember(capture(roots, kind), value.name)
    if isinstance(value, PurePath):
        return PathValue(capture(roots, str(value)))
    if isinstance(value, type | types.FunctionType | types.BuiltinFunctionType):
        return _definition(roots, value, depth)
    if isinstance(value, KeysView) and kind.__module__ == "builtins":
        return capture(roots, list(value), depth)
    is_container = isinstance(value, dict) or kind in sym.SEQUENCES
    if is_container and len(value) < _ITEMS and depth < _DEPTH:
        if not isinstance(value, dict):
            items = [capture(roots, item, depth + 1) for item in value]
            return kind(items) if kind in (list, tuple) or sym.is_plain(items) else items
        if all(type(key) in sym.SCALARS for key in value):
            return {key: capture(roots, item, depth + 1) for key, item in value.items()}
    return sym.unknown(f"it is a `{kind.__name__}` object, which a schema cannot hold")


def _definition(roots: Sequence[str], value: Any, depth: int) -> Value:
    """Return a function or a class as its place in the user's code, or as an import."""
    module, name = value.__module__ or "", value.__qualname__
    if isinstance(value, types.FunctionType):
        code = value.__code__
        if standins.is_own(code.co_filename, roots):
            closure = _closure(roots, value) if depth < _DEPTH else {}
            return OwnDefinition(module, Path(code.co_filename), name, code.co_firstlineno, closure)
    elif module in sys.modules:
        file = vars(sys.modules[module]).get("__file__")
        if file and standins.is_own(file, roots):
            return OwnDefinition(module, Path(file), name)
    if not module or "<" in name:
        return sym.unknown(f"`{name}` cannot be imported")
    first, *path = name.split(".")
    return sym.Imported(module, first, tuple(path))


def _closure(roots: Sequence[str], function: types.FunctionType) -> dict[str, Value]:
    closure = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # a cell that is not filled yet
            closure[name] = capture(roots, cell.cell_contents, _DEPTH)
    return closure
