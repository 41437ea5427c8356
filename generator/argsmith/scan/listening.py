"""A part for a generated parser that notes each mistake and goes on, and takes unknown values.

It overrides methods of argparse and of the run time (`templates/python/runtime/parser.py`).
"""

import argparse
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn, Self

from argsmith.execution.shell.text import MARK, UNKNOWN

_CAPITALS = re.compile(r"[A-Z][A-Z\d_-]*")


class Word(str):
    """A word of a command line that knows its position, wherever argparse hands it."""

    position: int

    def __new__(cls, text: str, position: int) -> Self:
        word = super().__new__(cls, text)
        word.position = position
        return word

    def __str__(self) -> str:
        return self  # as the run time calls `str` on the words that it passes on


def plain(word: str) -> str:
    """Return a word as a true `str`, which is what `pathlib` and other converters need."""
    return "".join(word) if isinstance(word, Word) else word


class _Anything(str):
    """A value that is not known. A generated check can work on it, to no effect."""

    def _no(self, _: object) -> bool:
        return False

    __lt__ = __le__ = __gt__ = __ge__ = append = extend = _no
    __hash__ = str.__hash__

    def __eq__(self, _: object) -> bool:
        return True

    def __mod__(self, _: object) -> Any:
        return 0


ANYTHING = _Anything(UNKNOWN)


def is_known(value: object) -> bool:
    """Return whether no part of a value is `ANYTHING`."""
    if isinstance(value, argparse.Namespace):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return all(map(is_known, value))
    return not (isinstance(value, str) and MARK.search(value))


class Stopped(Exception):
    """The parser cannot go on. The argument is its message, if it has one."""


@dataclass(frozen=True)
class Mistake:
    """Something wrong with one use of a flag or a positional."""

    rule: str
    message: str
    position: int | None  # of the word at fault
    action: argparse.Action
    new_flag: str | None = None  # of one that was renamed


@dataclass
class Hearing:
    """What one parse is told, and what it shows."""

    folder: Path  # that config files are relative to
    is_example: bool
    flags: dict[int, argparse.Action | None] = field(default_factory=dict)  # by position
    uses: dict[int, deque[Word]] = field(default_factory=dict)  # flags to come, by action id
    taken: set[int] = field(default_factory=set)  # positions of words that a flag had to take
    mistakes: list[Mistake] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # of the layers, in the run time's words
    warnings: list[str] = field(default_factory=list)
    problems: list[tuple[Any, Any]] = field(default_factory=list)  # each with its parser
    chain: list[Any] = field(default_factory=list)  # the run time's `_Parse` of each command
    files: list[Path] = field(default_factory=list)  # the config files that were named
    is_reading: bool = True  # argparse is still going through the words
    is_short: bool = False  # the flag that is being read has too few words
    has_left_out: bool = False  # a use that gives several values, or picks a variant
    bad_command: Word | None = None


class Listener:
    """Goes before the class of a generated parser."""

    hearing: Hearing  # set on the class, as the run time copies parsers
    _state: Any
    _command: Any

    def _real(self) -> Any:
        return super()

    def error(self, message: str) -> NoReturn:
        raise Stopped(message)

    def print_help(self, file: object = None) -> None:
        """Spare the work of laying it out."""

    def _read(self, words: list[str]) -> None:
        self.hearing.chain = self._state.chain
        self._real()._read(words)
        self.hearing.is_reading = self._state is not self._state.chain[0]

    def _problems(self) -> Iterator[Any]:
        """Keep the problems of the last call, which is made with all layers in."""
        problems = [each for each in self.hearing.problems if each[0] is not self]
        self.hearing.problems = [*problems, *((self, p) for p in self._real()._problems())]
        return iter(())

    def _parse_optional(self, word: str) -> Any:
        found = self._real()._parse_optional(word)
        if found and isinstance(word, Word):
            action = (found[0] if isinstance(found, list) else found)[0]  # a list from 3.12.7 on
            self.hearing.flags[word.position] = action
            self.hearing.uses.setdefault(id(action), deque()).append(word)
        return found

    def _match_argument(self, action: argparse.Action, pattern: str) -> int:
        if isinstance(action.nargs, int):  # a newer Python would take a flag for a missing word
            pattern = pattern.partition("O")[0]
        try:
            return int(self._real()._match_argument(action, pattern))
        except argparse.ArgumentError as error:
            coming = self.hearing.uses.get(id(action))
            self._note("word-count", str(error), coming[0] if coming else None, action)
            self.hearing.is_short = True
            return len(pattern) - len(pattern.lstrip("A"))

    def _get_values(self, action: Any, words: list[str]) -> Any:
        hearing = self.hearing
        if not hearing.is_reading:
            return self._real()._get_values(action, words)
        if action.nargs == argparse.PARSER:
            return self._get_command(action, words)
        coming = hearing.uses.get(id(action))
        flag = coming.popleft() if coming else None
        is_short, hearing.is_short = hearing.is_short, False
        if action.option_strings:
            needed = {None: 1, "+": 1, "?": 0, "*": 0, "...": 0}.get(action.nargs, action.nargs)
            hearing.taken.update(w.position for w in words[:needed] if isinstance(w, Word))
        if not self._note_history(action, flag):
            return argparse.SUPPRESS
        if is_short or not is_known([flag, *words]):
            return self._stand_in(action, words)
        if type(action).__name__ == "_Request" and words and not action.choices:
            return self._get_config_file(action, words[0])
        return self._get_checked(action, words, flag)

    def _get_checked(self, action: Any, words: list[str], flag: Word | None) -> Any:
        try:
            return self._real()._get_values(action, list(map(plain, words)))
        except argparse.ArgumentError as error:
            shown = [word for word in words if repr(word) in error.message] or words
            # A converter that is not run gives a stand-in, which no check can judge.
            is_of_stand_in = ascii(UNKNOWN)[1:-1] in error.message
            if not is_of_stand_in and not (shown and self._is_placeholder(shown[0], action)):
                word = shown[0] if shown and isinstance(shown[0], Word) else flag
                self._note("bad-value", str(error), word, action)
            return self._stand_in(action, [])

    def _stand_in(self, action: Any, words: list[str]) -> Any:
        """Give the argument a value that fits anything, or else leave this use out."""
        argument = self._command.argument(action)
        is_selector = getattr(getattr(argument, "owner", None), "selector", None) is argument
        if is_selector or hasattr(action, "entries") or action.dest == argparse.SUPPRESS:
            self.hearing.has_left_out = True
            return argparse.SUPPRESS
        known = [word for word in words if is_known(word)]
        if known and action.nargs in ("+", "*") and known == words[: len(known)]:
            self._get_checked(action, known, None)
        self._real()._get_values(action, [ANYTHING])
        return argparse.SUPPRESS

    def _convert(self, action: argparse.Action, words: list[str]) -> Any:
        if words and words[0] is ANYTHING:
            setattr(self._state.args, action.dest, ANYTHING)
            return argparse.SUPPRESS
        return self._real()._convert(action, words)

    def _get_command(self, action: Any, words: list[Any]) -> Any:
        name = next((word for word in words if word != "--"), words[0])
        if name not in action.choices:
            self.hearing.bad_command = name
        return self._real()._get_values(action, words)

    def _get_config_file(self, action: argparse.Action, word: str) -> Any:
        """Read a file of the repository. One that is not there may be the user's to write."""
        path = self.hearing.folder / plain(word)
        if len(word) > 1000 or not path.is_file():
            return self._stand_in(action, [])
        self.hearing.files.append(path)
        return self._real()._get_values(action, [str(path)])

    def _note_history(self, action: Any, flag: Word | None) -> bool:
        """Note a flag that was renamed or removed, and return whether it still works."""
        written = flag.partition("=")[0] if flag else "".join(action.option_strings[:1])
        if hasattr(action, "reason"):
            self._note("removed", f"{written} was removed: {action.reason}", flag, action)
            return False
        if hasattr(action, "is_old"):
            new = _new_flag(action, written)
            self._note("renamed", f"{written} is now {new}", flag, action, new)
        return True

    def _is_placeholder(self, word: str, action: argparse.Action) -> bool:
        """Return whether an example has a word such as `N` or `BATCH_SIZE` for a value."""
        choices = [str(choice).lower() for choice in action.choices or ()]
        is_capitals = bool(_CAPITALS.fullmatch(word)) and word.lower() not in choices
        is_own_name = word.replace("-", "_") == action.dest
        is_list = "/" in word and set(word.lower().split("/")) <= set(choices)
        return self.hearing.is_example and (is_capitals or is_own_name or is_list)

    def _note(
        self, rule: str, message: str, word: Word | None, action: Any, new_flag: str | None = None
    ) -> None:
        position = None if word is None else word.position
        self.hearing.mistakes.append(Mistake(rule, message, position, action, new_flag))


def _new_flag(old: Any, written: str) -> str:
    """Return the flag that now does what an old one did."""
    new = old.original
    flags = sorted(new.option_strings, key=lambda flag: not flag.startswith("--"))
    if hasattr(old, "is_negative"):
        plain = written.replace("_", "-")
        declared = [flag for flag in old.option_strings if flag.replace("_", "-") == plain]
        is_negative = old.is_negative(declared[0]) if declared else ".no-" in plain
        flags = [flag for flag in flags if new.is_negative(flag) == is_negative] or flags
    key = getattr(old, "key", None)
    return f"{flags[0]}.{key}" if key else str(flags[0])
