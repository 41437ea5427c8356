"""Actions that argparse lacks. They also work in a parser that is not ours."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import Any

from .parser import _BaseParser
from .words import _Items, _truth


class _Switch(argparse.Action):
    """A flag that stores `const`. Its `--no-` form stores the opposite."""

    def __init__(self, const: bool = True, null: bool = False, **options: Any) -> None:
        options.setdefault("default", not const)
        super().__init__(nargs=0, const=const, **options)
        self.null_words = ("null", "None") if null else ()

    def __call__(self, parser: Any, args: Any, words: Any, flag: Any = "") -> None:
        flag, equals, word = flag.partition("=")  # as in `--amp=false`
        if word in self.null_words:
            return setattr(args, self.dest, None)
        try:
            on = _truth(word) if equals else True
        except argparse.ArgumentTypeError as error:
            raise argparse.ArgumentError(self, str(error)) from None
        if self.is_negative(flag):
            on = not on
        setattr(args, self.dest, on == self.const)

    def is_negative(self, flag: str) -> bool:
        return flag.startswith("--no-") and f"--{flag[5:]}" in self.option_strings

    def format_usage(self) -> str:
        flags = self.option_strings
        return " | ".join(flags) if any(map(self.is_negative, flags)) else flags[0]


class _Extend(argparse.Action):
    """Adds items to those that were given so far, and never to the default."""

    def __call__(self, parser: Any, args: Any, items: Any, flag: Any = "") -> None:
        earlier = getattr(args, self.dest, None)
        if hasattr(parser, "_state"):
            is_first = all(action.dest != self.dest for action in parser._state.given)
        else:
            is_first = earlier is parser.get_default(self.dest)
        setattr(args, self.dest, [*([] if is_first else earlier or []), *items])


class _Append(_Extend):
    """Adds one item: the value, or `const` for a flag that takes no word."""

    def __call__(self, parser: Any, args: Any, value: Any, flag: Any = "") -> None:
        item = self.const if self.nargs == 0 else value
        is_whole_list = type(item) is _Items
        super().__call__(parser, args, item if is_whole_list else [item])


class _AppendConst(_Append):
    def __init__(self, **options: Any) -> None:
        super().__init__(nargs=0, **options)


class _Appending(_BaseParser):
    """Gives these actions to the arguments that a caller adds, too."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.register("action", "append", _Append)
        self.register("action", "append_const", _AppendConst)
        self.register("action", "extend", _Extend)


class _Gather(argparse.Action):
    """Reads all the words of one use together. `catch` are the user's mistakes."""

    def __init__(
        self,
        read: Callable[[Any], Any],
        catch: Any = (argparse.ArgumentTypeError, TypeError, ValueError),
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.read = read
        self.catch = catch

    def __call__(self, parser: Any, args: Any, words: Any, flag: Any = "") -> None:
        if words is self.default:  # a positional that was left out
            return
        try:
            setattr(args, self.dest, self.read(words))
        except self.catch as error:
            raise argparse.ArgumentError(self, str(error)) from None
