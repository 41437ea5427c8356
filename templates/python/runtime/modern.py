"""The modern style: one behaviour on every Python, and short errors with a hint."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any, NoReturn

from .errors import _invalid_choice, _printable, _suggestion
from .output import _write
from .parser import _BaseParser
from .words import _TRUTHS


class _Modern(_BaseParser):
    """Reads flags alike on every Python, with no abbreviations."""

    def __init__(self, *args: Any, **options: Any) -> None:
        if not args:
            options.setdefault("prog", os.path.basename(sys.argv[0]))
        # argparse would import `locale`, which is slow, to translate three phrases.
        translate = vars(argparse)["_"]
        is_spared = "locale" not in sys.modules and translate is not str
        if is_spared:
            vars(argparse)["_"] = str
        try:
            super().__init__(*args, **options)
        finally:
            if is_spared:
                vars(argparse)["_"] = translate
        self.allow_abbrev = self.color = False

    def add_argument(self, *flags: Any, **options: Any) -> argparse.Action:
        # A parser would build a help formatter for each call, and import shutil for it.
        is_flag = flags and flags[0].startswith("-")
        section = self._optionals if is_flag else self._positionals
        return section.add_argument(*flags, **options)

    def _read(self, words: list[str]) -> None:
        """First refuse the mistakes that argparse would take for something else."""
        ahead = words[: words.index("--")] if "--" in words else words
        wants_help = self.add_help and ("-h" in ahead or "--help" in ahead)
        own = self._own_words(ahead)
        for before, word, after in zip(["", *own], own, [*ahead[1:], ""]):
            if self._is_switch(word) and after.lower() in _TRUTHS:
                self.error(f"{word} takes no separate word: write {word}={after}")
            if self._state.strict and not wants_help and self._is_unknown(word, before):
                self._refuse([word])
        super()._read(words)

    def _own_words(self, words: list[str]) -> list[str]:
        """Return the words before any that a subcommand or a remainder may take."""
        if any(a.nargs in (argparse.PARSER, argparse.REMAINDER) for a in self._actions):
            commands = self._subcommands()
            for index, word in enumerate(words):
                if word in commands or not (commands or _looks_like_flag(word)):
                    return words[:index]
        return words

    def _declared(self, flag: str) -> str:
        """Return the flag as declared: in a long one, `-` and `_` are the same."""
        known, plain = self._option_string_actions, flag.replace("_", "-")
        if flag in known or not flag.startswith("--"):
            return flag
        return next((name for name in known if name.replace("_", "-") == plain), flag)

    def _action(self, flag: str) -> argparse.Action | None:
        return (
            None
            if "=" in flag
            else self._option_string_actions.get(self._declared(flag))
        )

    def _is_switch(self, flag: str) -> bool:
        return hasattr(self._action(flag), "is_negative")  # as a `_Switch` has

    def _is_unknown(self, word: str, before: str) -> bool:
        flag = word.partition("=")[0]
        if not _looks_like_flag(word) or self._action(flag) or " " in flag:
            return False
        if " " in word and getattr(self._action(before), "nargs", 0) != 0:
            return False  # a value, as in --sbatch "--time=1 --mem=2"
        return not self._get_option_tuples(word)

    def _parse_optional(self, arg_string: str) -> Any:
        flag, equals, value = arg_string.partition("=")
        if not self._action(flag) and not _looks_like_flag(arg_string):
            return (
                None if arg_string[:1] == "-" else super()._parse_optional(arg_string)
            )
        word, switch = self._declared(flag) + equals + value, self._action(flag)
        if switch and equals and self._is_switch(flag):  # which reads its own word
            self._option_string_actions = {**self._option_string_actions, word: switch}
        return super()._parse_optional(word)

    def _get_option_tuples(self, option_string: str) -> Any:
        """Read `-vn5` as `-v -n 5`, but nothing as an abbreviation."""
        for letter in option_string[1:]:
            action = self._action(f"-{letter}")
            if action is None:
                return []
            if action.nargs != 0:
                break
        matches = super()._get_option_tuples(option_string)
        return [match for match in matches if match[1] == option_string[:2]]

    def _match_argument(self, action: Any, arg_strings_pattern: str) -> int:
        """End a flag's words at `--` and at the next flag, as newer Pythons may not."""
        own = arg_strings_pattern.partition("-")[0]
        if action.nargs != argparse.REMAINDER:
            own = own.partition("O")[0]
        return super()._match_argument(action, own)

    def _convert(self, action: argparse.Action, words: list[str]) -> Any:
        if not words or action.nargs in (argparse.PARSER, argparse.REMAINDER):
            return super()._convert(action, words)
        values = [self._get_value(action, word) for word in words]
        for value in values:
            if action.choices is not None and value not in action.choices:
                raise argparse.ArgumentError(
                    action, _invalid_choice(value, action.choices)
                )
        return values[0] if action.nargs in (None, "?") else values

    def _refuse(self, unknown: list[str]) -> NoReturn:
        flag = unknown[0].partition("=")[0] if unknown[0].startswith("-") else ""
        words = " ".join(map(_printable, unknown))
        self.error(f"unrecognized arguments: {words}{self._hint(flag)}")

    def _hint(self, flag: str) -> str:
        shown, positive = _shown_flags(self), flag.replace("--no-", "--", 1)
        if positive in shown and self._is_switch(positive):
            return f"\ndid you mean {positive}=false?"
        return _suggestion(flag, shown)

    def error(self, message: str) -> NoReturn:
        hint = f"Try '{self.prog} --help'.\n" if self.add_help else ""
        self.exit(2, f"{self.prog}: error: {message}\n{hint}")

    def _print_message(self, message: str, file: Any = None) -> None:
        if file is sys.stdout:
            _write(message)
        else:
            super()._print_message(message, file)


def _looks_like_flag(word: str) -> bool:
    """Return whether it starts with `-`, but not as `-1e-3` and `-1,-2` do."""
    digits = word[2:] if word.startswith("-.") else word[1:]
    is_number = digits[:1].isdigit() or word.lower() in ("-inf", "-infinity", "-nan")
    return word.startswith("-") and len(word) > 1 and not is_number


def _shown_flags(parser: argparse.ArgumentParser) -> list[str]:
    actions = [each for a in parser._actions for each in getattr(a, "namesakes", [a])]
    shown = [action for action in actions if action.help != argparse.SUPPRESS]
    return [flag for action in shown for flag in action.option_strings]
