"""Objects inside a value. They are checked as they were given, and then filled in."""

from __future__ import annotations

import argparse
from typing import Any

from .errors import _expected, _invalid_choice, _suggestion
from .settings import _plain, _read_parts, _unwrapped


class _Record(dict):  # type: ignore[type-arg]
    """The keys that were given for one object. It knows the others, and their defaults."""

    readers: dict[str, Any]
    defaults: dict[str, Any]


def _keys_and_values(written: Any, null: bool) -> Any:
    data = (
        vars(written)
        if isinstance(written, argparse.Namespace)
        else _unwrapped(written)
    )
    if data is None and null:
        return None
    if not hasattr(data, "items"):
        raise _expected("keys and values", data)
    return {str(key): item for key, item in data.items()}


def _map_of(read_item: Any, null: bool = False) -> Any:
    """Return a reader of objects whose keys are free."""

    def read(written: Any) -> Any:
        data = _keys_and_values(written, null)
        if data is None:
            return None
        parts = [(read_item, item, f".{key}") for key, item in data.items()]
        return dict(zip(data, _read_parts(parts)))

    return read


def _record(
    readers: dict[str, Any],
    defaults: dict[str, Any],
    null: bool = False,
    is_open: bool = False,
) -> Any:
    """Return a reader of objects with these keys."""

    def read(written: Any) -> Any:
        data = _keys_and_values(written, null)
        if data is None:
            return None
        parts = {}
        for key, item in data.items():
            is_left_out = item is None and key in readers and defaults.get(key) is None
            if key not in readers and not is_open:
                parts[key] = refuse, key, ""
            elif not is_left_out or _takes_null(readers[key]):
                parts[key] = readers.get(key, _plain), item, f".{key}"
        record = _Record(zip(parts, _read_parts(parts.values())))
        record.readers, record.defaults = readers, defaults
        return record

    def refuse(key: str) -> Any:
        hint = _suggestion(key, list(readers))
        raise argparse.ArgumentTypeError(f"unknown key {key!r}{hint}")

    return read


def _takes_null(read: Any) -> bool:
    try:
        return read(None) is None
    except argparse.ArgumentTypeError:
        return False


def _one_of(selector: str, variants: dict[Any, Any], null: bool = False) -> Any:
    """Return a reader of objects of which the key `selector` picks the reader."""

    def pick(written: Any) -> Any:
        value = _plain(written)
        for name, read_variant in variants.items():
            if name in (value, written):  # an unquoted `no` may be meant as text
                return read_variant
        raise argparse.ArgumentTypeError(_invalid_choice(value, variants))

    def read(written: Any) -> Any:
        data = _keys_and_values(written, null)
        if data is None:
            return None
        if selector not in data:
            raise argparse.ArgumentTypeError(f"the key {selector!r} is required")
        (read_variant,) = _read_parts([(pick, data[selector], f".{selector}")])
        return read_variant(data)

    return read


def _filled(value: Any) -> Any:
    """Return the value with each record in it as a namespace that has all its keys."""
    if isinstance(value, list):
        return [_filled(item) for item in value]
    if not isinstance(value, _Record):
        is_map = isinstance(value, dict)
        return {key: _filled(item) for key, item in value.items()} if is_map else value
    namespace = argparse.Namespace()
    for key, read in value.readers.items():
        default = value.defaults.get(key)
        item = (
            value[key] if key in value else None if default is None else read(default)
        )
        setattr(namespace, key.replace("-", "_"), _filled(item))
    for key in value:
        if key not in value.readers:
            vars(namespace).setdefault(key, value[key])
    return namespace


def _to_dict(value: Any) -> Any:
    if isinstance(value, argparse.Namespace):
        value = vars(value)
    if type(value) is dict:
        return {key: _to_dict(item) for key, item in value.items()}
    return type(value)(map(_to_dict, value)) if type(value) in (list, tuple) else value
