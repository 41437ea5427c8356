"""Subcommands, each read within the parse of the command above it."""

from __future__ import annotations

import argparse
from typing import Any

from .finishing import _infer_given
from .parser import _BaseParser
from .state import _Argument, _Given, _Parse


class _Subcommands(_BaseParser):
    """Reads a subcommand within its parent's parse."""

    _stores_alias = True

    def _subcommands(self) -> dict[str, Any]:
        """Return them by name and alias, except those that a caller has added."""
        named: Any = [a.choices for a in self._actions if a.nargs == argparse.PARSER]
        parsers = named[0].items() if named else ()
        return {
            n: p for n, p in parsers if isinstance(p, _BaseParser) and p._command.name
        }

    def _get_values(self, action: argparse.Action, arg_strings: list[str]) -> Any:
        words = super()._get_values(action, arg_strings)
        if action.nargs != argparse.PARSER or words[0] not in self._subcommands():
            return words
        self._state.reading = None
        self._read_subcommand(words[0], words[1:])
        return argparse.SUPPRESS  # so that argparse does not do the same

    def _read_subcommand(self, name: str, words: list[str], source: str = "") -> None:
        parse, child = self._state, self._choose(name, None, source)
        child.reader._read(words)
        parse.unknown += child.unknown
        for attribute, value in vars(child.args).items():
            setattr(parse.args, attribute, value)
        for level in parse.chain[parse.chain.index(child) :]:
            level.args = parse.args

    def _infer(self, given: _Given) -> None:
        if given.action.nargs == argparse.PARSER and given.value in self._subcommands():
            _infer_given(self._choose(given.value, self._state.args))
        else:
            super()._infer(given)

    def _choose(self, name: str, args: Any, source: str = "") -> _Parse:
        """Note that a subcommand was given, and return its parse."""
        parse = self._state
        child = _Parse(self._subcommands()[name], args, parse.strict)
        child.chain = parse.chain
        parse.chain.append(child)
        path = str(child.command.name)
        action = next(a for a in self._actions if a.nargs == argparse.PARSER)
        argument = _Argument(path, path, deprecated=child.command.deprecated)
        argument.checked_as = lambda given: child.reader._values()
        given = _Given(action, argument, source)
        given.value = name if self._stores_alias else path
        parse.give(given)
        if action.dest != argparse.SUPPRESS:
            setattr(parse.args, action.dest, given.value)
        return child

    def _by_path(self) -> dict[str, _Given]:
        """Add what a subcommand was given, under paths such as `fit.lr`."""
        found, chain = super()._by_path(), self._state.chain
        if self._state is not chain[-1]:
            child = chain[chain.index(self._state) + 1]
            for path, given in child.reader._by_path().items():
                found.setdefault(f"{child.command.name}.{path}", given)
        return found
