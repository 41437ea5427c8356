"""Converters: each reads one word of a command line."""

from __future__ import annotations

from typing import Any

from .errors import _expected

_TRUTHS = ("true", "yes", "on", "1", "false", "no", "off", "0")


def _truth(word: str) -> bool:
    if word.lower() not in _TRUTHS:
        raise _expected("true or false", word)
    return word.lower() in ("true", "yes", "on", "1")


def _boolean(word: str) -> bool:
    if word.lower() not in ("true", "false"):
        raise _expected("true or false", word)
    return word.lower() == "true"


def _null(word: str) -> None:
    if word != "null":
        raise _expected("null", word)


def _integer(word: str, expected: str = "an integer") -> int:
    try:
        return int(word)
    except ValueError:
        import decimal  # `1.0` and `1e3` are integers too

    try:
        number = decimal.Decimal(word)
        if number.adjusted() < 1000 and number == number.to_integral_value():
            return int(number)
    except ArithmeticError:
        pass
    raise _expected(expected, word)


def _number(word: str, expected: str = "a number") -> float:
    try:
        number = float(word)
    except ValueError:
        raise _expected(expected, word) from None
    if not _is_finite(number):
        raise _expected(f"{expected} that is finite", word)
    return number


def _is_finite(number: float) -> bool:
    return abs(number) < float("inf")


def _json(word: str) -> Any:
    try:
        return _parse_json(word)
    except (ValueError, RecursionError) as error:
        raise _expected(f"JSON ({error})", word) from None


def _parse_json(text: str) -> Any:
    import json

    def finite(word: str) -> float:
        if not _is_finite(float(word)):
            raise ValueError(f"{word} is not a finite number")
        return float(word)

    return json.loads(
        text, parse_float=finite, parse_constant=finite, object_pairs_hook=_unique_keys
    )


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"the key {key!r} appears twice")
        members[key] = value
    return members


class _Items(list):  # type: ignore[type-arg]
    """The items of a list that was written as one word."""
