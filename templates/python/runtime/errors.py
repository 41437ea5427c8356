"""Mistakes of the user's, as data."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable
from typing import Any


class _UsageError(argparse.ArgumentTypeError):
    """A mistake of the user's. The parser prints it and exits with 2."""


def _reporting(steps: Callable[[Any, Any], None]) -> Any:
    """Return the same steps, for which a function's `_UsageError` is the parser's."""

    def run(parser: argparse.ArgumentParser, args: Any) -> None:
        try:
            steps(parser, args)
        except _UsageError as error:
            parser.error(str(error))

    return run


class _Problem:
    """What a check has found. `paths` are the arguments at fault, the cause first."""

    of_value = False  # the parser adds the flag and the value
    index: int | None = None  # of the item at fault, if the value is a list
    giving_way: Any = ()  # the paths whose value a higher layer may set aside

    def __init__(self, message: str, *paths: str, **details: Any) -> None:
        vars(self).update(details)
        self.message = message
        self.paths = paths


def _bad_value(path: str, message: str, index: int | None = None) -> _Problem:
    return _Problem(message, path, of_value=True, index=index)


def _refusal(problem: str, value: Any, form: str = "{} (got {})") -> Exception:
    """Return a reader's error. Its `problem` says why, without showing the value."""
    error = argparse.ArgumentTypeError(form.format(problem, _show(value)))
    vars(error).update(problem=problem)
    return error


def _expected(what: str, value: Any) -> Exception:
    return _refusal(f"expected {what}", value, "{}, not {}")


def _show(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def _suggestion(word: str, known: list[str]) -> str:
    """Return a second line for an error, if one of the known words is near."""
    import difflib

    names = {name.lstrip("-").lower(): name for name in known}
    plain = word.lstrip("-").lower()
    longer = [name for name in names if plain and name.startswith(plain)]
    near = difflib.get_close_matches(plain, longer or names, 1, 0 if longer else 0.6)
    return f"\ndid you mean {names[near[0]]}?" if near else ""


def _invalid_choice(value: Any, choices: Iterable[Any], note: str = "") -> str:
    words = [_as_word(choice) for choice in choices]
    hint = _suggestion(str(value), words)
    return f"invalid choice: {value!r} (choose from {', '.join(words)}){note}{hint}"


def _as_word(choice: Any) -> str:
    names = {"None": "null", "True": "true", "False": "false"}
    return _printable(names.get(repr(choice), str(choice)))


def _printable(word: str) -> str:
    return word if word and word.isprintable() else repr(word)


def _secret(read: Callable[[Any], Any], choices: Any = None) -> Any:
    """Return a reader like `read`, whose errors do not show the value."""

    def secret(written: Any) -> Any:
        try:
            value = read(written)
        except (argparse.ArgumentTypeError, TypeError, ValueError) as error:
            problem = getattr(error, "problem", "invalid value")
            raise argparse.ArgumentTypeError(problem) from None
        if choices is not None and value not in choices:
            raise argparse.ArgumentTypeError("invalid choice")
        return value

    return secret
