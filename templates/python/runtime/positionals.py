"""The modern style for words that no flag takes: positionals, `--` and subcommands."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import Any

from .defaults import _LateDefaults
from .errors import _invalid_choice, _Problem
from .modern import _Modern, _shown_flags
from .required import _LateRequirements, _missing
from .state import _label
from .subcommands import _Subcommands


class _Separator(str):
    """The first `--` of a command line."""


class _Positionals(_Modern, _LateRequirements, _LateDefaults):
    """Reads positionals and `--` alike on every Python."""

    def _read(self, words: list[str]) -> None:
        if "--" in words:
            words[words.index("--")] = _Separator("--")
        self._words = words
        super()._read(words)

    def _match_arguments_partial(self, actions: Any, arg_strings_pattern: str) -> Any:
        """Let an optional positional wait for a word that comes after a flag."""
        counts = super()._match_arguments_partial(actions, arg_strings_pattern)
        if arg_strings_pattern[sum(counts) :].startswith("O"):
            while counts and not counts[-1]:
                counts.pop()
        return counts

    def _get_values(self, action: argparse.Action, arg_strings: list[str]) -> Any:
        """Drop the first `--` and no other, unless it is for someone else."""
        end = {argparse.REMAINDER: 0, argparse.PARSER: 1}.get(str(action.nargs))
        own = [word for word in arg_strings[:end] if not isinstance(word, _Separator)]
        passed_on = [] if end is None else [str(word) for word in arg_strings[end:]]
        return super()._get_values(action, own + passed_on)

    def _convert(self, action: argparse.Action, words: list[str]) -> Any:
        if not words and not action.option_strings and action.nargs != "...":
            return argparse.SUPPRESS  # a positional that was left out keeps its default
        return super()._convert(action, words)


class _GreedyFlags(_Positionals):
    """Explains that a flag may have taken the word that a positional lacks."""

    def _convert(self, action: argparse.Action, words: list[str]) -> Any:
        try:
            return super()._convert(action, words)
        except argparse.ArgumentError as error:
            if "\n" not in error.message:
                error.message += self._advice([action])
            raise

    def _describe(self, problem: _Problem) -> str:
        flagged = [given for given in self._state.given.values() if not given.source]
        if not _missing(self._state):
            flagged = [
                given for given in flagged if given.argument.path in problem.paths
            ]
        return super()._describe(problem) + self._advice([g.action for g in flagged])

    def _advice(self, suspects: list[argparse.Action]) -> str:
        parse = self._state
        greedy = [
            a for a in suspects if a.option_strings and a.nargs in ("?", "*", "+")
        ]
        absent = [a for a in parse.parser._actions if a not in parse.given]
        waiting = [action for action in absent if not action.option_strings]
        if not greedy or not waiting:
            return ""
        flag, name = _label(greedy[-1]), _label(waiting[0])
        return f"\n{flag} takes what follows it: put -- before {name}"


class _ModernSubcommands(_Positionals, _Subcommands):
    """Keeps what was given before a subcommand, and says where a flag belongs."""

    _stores_alias = False

    def _match_arguments_partial(self, actions: Any, arg_strings_pattern: str) -> Any:
        """Take a word for the subcommand that it names, unless a later word does."""
        kinds, commands = [action.nargs for action in actions], self._subcommands()
        rest = self._words[len(self._words) - len(arg_strings_pattern) :]
        naming = [index for index, word in enumerate(rest) if word in commands]
        if naming == [0] and argparse.PARSER in kinds:
            return [0] * kinds.index(argparse.PARSER) + [len(rest)]
        return super()._match_arguments_partial(actions, arg_strings_pattern)

    def _convert(self, action: Any, words: list[str]) -> Any:
        if action.nargs == argparse.PARSER and words[0] not in action.choices:
            problem = _invalid_choice(words[0], _listed(action))
            before = self._words[: -len(words)]
            if taken := [word for word in before if word in action.choices]:
                problem = f"{taken[-1]} was read as a value of the flag before it"
            raise argparse.ArgumentError(action, problem)
        return super()._convert(action, words)

    def _read_subcommand(self, name: str, words: list[str], source: str = "") -> None:
        super()._read_subcommand(name, words, source)
        for attribute, given in self._state.attributes().items():
            if hasattr(self._state.args, attribute):
                setattr(self._state.args, attribute, given.value)

    def _problems(self) -> Iterable[_Problem]:
        missing = _missing(self._state)
        if missing and missing[0].nargs == argparse.PARSER:
            yield _Problem(f"a command is required: {', '.join(_listed(missing[0]))}")
        yield from super()._problems()

    def _hint(self, flag: str) -> str:
        chain = self._state.chain
        above = chain[: chain.index(self._state)]
        if above and flag in _shown_flags(above[-1].parser):
            return f"\n{flag} goes before {self._command.name}"
        for parser in self._subcommands().values():
            if flag in _shown_flags(parser):
                return f"\n{flag} goes after {parser._command.name}"
        return super()._hint(flag)


def _listed(subparsers: Any) -> list[str]:
    """Return the names that help lists: no alias, and no hidden subcommand."""
    names: dict[Any, str] = {}
    for name, parser in subparsers.choices.items():
        if not (isinstance(parser, _Modern) and parser._command.hidden):
            names.setdefault(parser, name)
    return list(names.values())
