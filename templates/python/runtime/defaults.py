"""Defaults: converting them, copying them, and setting them late."""

from __future__ import annotations

import argparse
from collections.abc import Mapping
from typing import Any

from .parser import _BaseParser, _copying_back
from .state import _Parse


class _LateDefaults(_BaseParser):
    """Reads a default that is a string as a word, but only if it is used."""

    def _convert(self, action: argparse.Action, words: list[str]) -> Any:
        if self._state.reading is None and isinstance(action.default, str):
            return argparse.SUPPRESS  # a positional was left out
        return super()._convert(action, words)

    def _get_value(self, action: argparse.Action, arg_string: str) -> Any:
        if hasattr(self, "_state"):
            reading = self._state.reading
            if not reading or reading.action is not getattr(action, "original", action):
                return arg_string
        return super()._get_value(action, arg_string)

    def _settle(self, convert: Any) -> None:
        parse = self._state
        for action in parse.parser._actions:
            is_word = isinstance(action.default, str) and action.type
            if is_word and action not in parse.given:
                is_used = getattr(parse.args, action.dest, self) is action.default
                if is_used and convert(self._command.argument(action)):
                    _set_default(parse, action, action.default)
        super()._settle(convert)


def _set_default(parse: _Parse, action: argparse.Action, value: Any) -> None:
    if isinstance(value, str) and parse.command.argument(action).converts_default:
        try:
            value = parse.parser._get_value(action, value)
        except argparse.ArgumentError as error:
            parse.parser.error(str(error))
    setattr(parse.args, action.dest, value)


class _FreshDefaults(_BaseParser):
    """Gives each parse its own copy of a default or constant that it may change."""

    def _settle(self, convert: Any) -> None:
        super()._settle(convert)
        args, given = self._state.args, self._state.attributes()
        for name in [*(action.dest for action in self._actions), *self._defaults]:
            if name not in given and hasattr(args, name):
                setattr(args, name, _copy(getattr(args, name)))
            elif name in given and isinstance(given[name].action.const, (list, dict)):
                given[name].value = _copy(given[name].value)
                setattr(args, name, given[name].value)


def _copy(value: Any) -> Any:
    if type(value) is dict:
        return {key: _copy(item) for key, item in value.items()}
    if type(value) is list:
        return [_copy(item) for item in value]
    return set(value) if type(value) is set else value


def _apply_defaults(parser: Any, args: Any, defaults: Mapping[str, Any]) -> None:
    """Leave `args` as if `set_defaults` had been called before the parse."""
    parse = parser._state
    given = parse.attributes()
    actions = {action.dest: action for action in reversed(parse.parser._actions)}
    for name, value in defaults.items():
        if name in actions and name not in given:
            _set_default(parse, actions[name], value)
        elif name not in given:
            setattr(args, name, value)


def _read_first(first: argparse.ArgumentParser) -> Any:
    """Return a stage in which `first` takes its words, and supplies the defaults."""

    def stage(parser: Any, words: Any) -> Any:
        import copy

        early, rest = first.parse_known_args(words)
        # The parser may be shared, so a copy gets them. Values are not copied.
        public = [value for name, value in vars(parser).items() if name[0] != "_"]
        kept = {id(value): value for value in [*public, *parser._defaults.values()]}
        kept.update((id(action), copy.copy(action)) for action in parser._actions)
        own = copy.deepcopy(parser, kept)
        own.set_defaults(**vars(early))
        own._copy_back = _copying_back(own, parser)
        return own, rest

    return stage


def _place(args: argparse.Namespace, name: str, before: str) -> None:
    """Move an attribute to its place in the namespace's order."""
    values = vars(args)
    if name in values and before in values and name != before:
        others = [other for other in values if other != name]
        for moved in [name, *others[others.index(before) :]]:
            values[moved] = values.pop(moved)
