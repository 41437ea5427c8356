"""What checks need in order to mean the same as JSON Schema."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .words import _is_finite

if TYPE_CHECKING:
    from typing import TypeGuard


def _is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def _is_integer(value: Any) -> TypeGuard[float]:
    return value.is_integer() if isinstance(value, float) else _is_number(value)


def _is_multiple(value: float, factor: float) -> bool:
    """Divide in exact decimal arithmetic, so that 0.3 is a multiple of 0.1."""
    from fractions import Fraction

    return _is_finite(value) and Fraction(str(value)) % Fraction(str(factor)) == 0


def _is_among(value: Any, choices: list[Any]) -> bool:
    return _identity(value) in map(_identity, choices)


def _is_unique(items: Sequence[Any]) -> bool:
    return len(set(map(_identity, items))) == len(items)


def _identity(value: Any) -> Any:
    """Return a key that is equal where JSON is: `1` is `1.0`, but not `true`."""
    if isinstance(value, (list, tuple)):
        return "array", *map(_identity, value)
    if isinstance(value, dict):
        return frozenset((key, _identity(item)) for key, item in value.items())
    return isinstance(value, bool), value
