"""Words that hold a whole list or object, in JSON or as a Python literal."""

from __future__ import annotations

import argparse
from typing import Any

from .errors import _expected
from .modern import _Modern
from .settings import _of_type, _plain, _Unquoted, _unwrapped
from .words import _Items, _parse_json


def _literal(word: str) -> Any:
    import json

    try:
        try:
            return _parse_json(word)
        except json.JSONDecodeError:
            return _plain(_python_literal(word))
    except (argparse.ArgumentTypeError, ValueError, RecursionError) as error:
        raise _expected(f"JSON or a Python literal ({error})", word) from None


def _python_literal(word: str) -> Any:
    import ast
    import warnings

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # as of the backslash in '\\d'
            return ast.literal_eval(word.strip())
    except (MemoryError, SyntaxError, TypeError, ValueError):
        raise ValueError("mind the quotes and the brackets") from None


def _literal_or_text(word: str, *kinds: str) -> Any:
    """Return the literal, if the word is one of these types or there are none."""
    try:
        return _of_type(_literal(word), kinds)
    except (argparse.ArgumentTypeError, OverflowError):
        return word


def _read_literal(read: Any, word: str) -> Any:
    """Read a word as `read` reads a value of a config file."""
    try:
        return read(_literal(word))
    except argparse.ArgumentTypeError as error:
        if place := getattr(error, "place", "").lstrip("."):
            error.args = (f"{place}: {error}",)
        raise


def _data_of(entry: Any) -> Any:
    """Return what an entry holds for an argument that takes keys and values."""
    if entry.word is not None:
        return _literal_or_text(entry.word)
    written = entry.written
    if isinstance(written, _Unquoted) and written == "None":
        return None
    if isinstance(written, argparse.Namespace):
        return vars(written)
    return written if isinstance(written, ValueError) else _unwrapped(written)


def _item_words(word: str, of_lists: bool = False) -> _Items | None:
    """Return a word for each item, if the word is a whole list of such items."""
    items = _literal_or_text(word) if word.lstrip()[:1] in ("[", "(") else None
    if not isinstance(items, list):
        return None
    if of_lists and not all(isinstance(item, list) for item in items):
        return None
    import json

    return _Items(item if isinstance(item, str) else json.dumps(item) for item in items)


def _whole(*null_words: str, of_lists: bool = False) -> Any:
    """Return a function from a list's words to its items' words, or to None for null.

    It hands back the very list that it got, unless that is one word for the whole.
    """

    def unpack(words: list[str]) -> Any:
        if len(words) != 1:
            return words
        if words[0] in null_words:
            return None
        items = _item_words(words[0], of_lists)
        return words if items is None else items

    return unpack


class _WholeLists(_Modern):
    """Takes one word for a whole list, as sweeps write it."""

    def _match_argument(self, action: Any, arg_strings_pattern: str) -> int:
        is_one_word = arg_strings_pattern[:2] in ("A", "AO", "A-")
        actions = getattr(action, "namesakes", [action])
        if is_one_word and any(self._command.argument(a).whole for a in actions):
            return 1
        return super()._match_argument(action, arg_strings_pattern)

    def _convert(self, action: argparse.Action, words: list[str]) -> Any:
        argument = self._command.argument(action)
        if not argument.whole or not words:
            return super()._convert(action, words)
        items = argument.whole(words)
        if items is None:
            setattr(self._state.args, action.dest, None)
            return argparse.SUPPRESS
        if action.nargs is None and items is not words:  # each would be a use
            convert = super()._convert
            return _Items(convert(action, [item]) for item in items)
        count = len(items)
        if isinstance(action.nargs, int) and count != action.nargs:
            raise argparse.ArgumentError(action, f"expected {action.nargs} arguments")
        if not count and action.nargs == "+" and argument.kind != "extend":
            raise argparse.ArgumentError(action, "expected at least one argument")
        return super()._convert(action, list(items)) if count else []
