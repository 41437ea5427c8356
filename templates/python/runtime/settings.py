"""Readers of the values in config files and mappings, which have types of their own."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from typing import Any

from .errors import _expected
from .words import _TRUTHS, _is_finite, _truth


class _Numeral(str):
    """A YAML scalar such as `-.5` or `08_000`: text or a number, as needed."""

    def number(self) -> float:
        digits = self.replace("_", "")
        return int(digits) if digits.lstrip("+-").isdigit() else float(digits)


class _Unquoted(str):
    """The text of a plain YAML scalar, with the `value` that YAML sees in it."""

    value: Any

    def __repr__(self) -> str:
        return repr(self.value)


def _typed(*kinds: str) -> Callable[[Any], Any]:
    """Return a reader of values of these JSON types; with none, of any."""

    def read(written: Any) -> Any:
        try:
            return _of_type(_unwrapped(written), kinds)
        except argparse.ArgumentTypeError:
            if isinstance(written, _Unquoted):  # it is read again, as a word
                if "boolean" in kinds and written.lower() in _TRUTHS:
                    return _truth(written)
                if "string" in kinds:
                    return "".join(written)
            raise

    return read


def _of_type(value: Any, kinds: tuple[str, ...]) -> Any:
    if isinstance(value, _Numeral) and kinds:
        is_number = "integer" in kinds or "number" in kinds
        value = value.number() if is_number else str(value)
    value = _plain(value)
    names = {bool: "boolean", int: "integer", float: "number", str: "string"}
    kind = {**names, list: "array", dict: "object"}.get(type(value), "null")
    if kind == "number" and "integer" in kinds and value.is_integer():
        return int(value)
    if kind == "integer" and "integer" not in kinds and "number" in kinds:
        return float(value)
    if kinds and kind not in kinds:
        quotes = " (in quotes)" if "string" in kinds and value is not None else ""
        raise _expected(f"the type {' or '.join(kinds)}{quotes}", value)
    return value


def _list_of(*readers: Callable[[Any], Any], null: bool = False) -> Any:
    """Return a reader of lists. The last of `readers` reads all further items."""

    def read(value: Any) -> Any:
        items = _unwrapped(value)
        if items is None and null:
            return None
        if not isinstance(items, list):
            raise _expected("a list", items)
        return _read_parts(
            (readers[min(index, len(readers) - 1)], item, f"[{index}]")
            for index, item in enumerate(items)
        )

    return read


def _read_parts(parts: Any) -> list[Any]:
    """Read each part of a value with its reader. An error lists all the `faults`."""
    values, faults = [], []
    for read, written, step in parts:
        try:
            values.append(read(written))
        except (argparse.ArgumentTypeError, TypeError, ValueError) as error:
            for fault in getattr(error, "faults", [error]):
                vars(fault).update(place=step + getattr(fault, "place", ""))
                faults.append(fault)
    if faults:
        vars(faults[0]).update(faults=faults)
        raise faults[0]
    return values


def _word_or(convert: Any, read: Any, infinite: bool = False) -> Any:
    """Return a reader that takes a string as a word; with `infinite`, infinity too."""

    def read_either(written: Any) -> Any:
        value = _unwrapped(written)
        if infinite and isinstance(value, float) and not _is_finite(value):
            value = str(value)
        if not isinstance(value, str):
            value = read(written)
        return convert("".join(value)) if isinstance(value, str) else value

    return read_either


def _const_or(const: Any, read: Any) -> Any:
    """Return a reader that also takes what the flag stores when it has no word."""

    def read_either(written: Any) -> Any:
        value = _unwrapped(written)
        return value if type(value) is type(const) and value == const else read(written)

    return read_either


def _if_true(const: Any, otherwise: Any = argparse.SUPPRESS) -> Any:
    """Return the reader of a key that says whether a flag is given."""
    return lambda written: const if _typed("boolean")(written) else otherwise


def _unwrapped(value: Any) -> Any:
    """Return the built-in value behind an enum, a path, an array or a sequence."""
    from collections import abc

    if isinstance(value, ValueError):  # YAML has left it in the place of a bad value
        raise value
    if isinstance(value, _Unquoted):
        return value.value
    value = getattr(value, "_value_", value)
    if hasattr(value, "tolist"):  # NumPy's and PyTorch's, scalars too
        return value.tolist()
    if isinstance(value, abc.Sequence) and not isinstance(
        value, (str, bytes, bytearray)
    ):
        return list(value)
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _plain(value: Any) -> Any:
    """Return the value as JSON would hold it."""
    value = _unwrapped(value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, _Numeral) and "_" not in value:
        return value.number()
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if hasattr(value, "items"):
        return {str(key): _plain(item) for key, item in value.items()}
    if hasattr(value, "__index__"):
        return int(value)
    if hasattr(value, "__float__") and _is_finite(float(value)):
        return float(value)
    raise _expected("a value that JSON can hold", value)
