"""Merging what the other sources give into a parse."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable
from typing import Any

from .defaults import _copy
from .errors import _invalid_choice, _UsageError
from .state import _Argument, _Given, _label, _Parse


class _Setting(_Argument):
    """An argument that a config file or a variable can give."""

    saves_default = True  # its default may stand in a printed config

    def __init__(
        self, path: str, label: str, read: Any, variable: str = "", **details: Any
    ) -> None:
        super().__init__(path, label, **details)
        self.read = read
        self.variable = variable


def _settings(parser: Any) -> dict[argparse.Action, _Setting]:
    """Return the settings that the parser has, by their actions."""
    found = {a: parser._command.arguments.get(_label(a)) for a in parser._actions}
    return {a: setting for a, setting in found.items() if isinstance(setting, _Setting)}


class _Entry(_Given):
    """What a source has written for one argument."""

    argument: _Setting

    def read(self) -> Any:
        """Read it as a config file's value. A replayed default of 30 is not 30.0."""
        value, default = self.argument.read(self.written), self.action.default
        is_default = repr(self.written) == repr(default) and value == default
        return _copy(default) if is_default and not isinstance(default, str) else value

    def unconverted(self) -> Any:
        return self.written

    def load(self, convert: bool) -> None:
        try:
            self.value = self.read() if convert else self.unconverted()
        except argparse.ArgumentError as error:
            raise _UsageError(f"{self.source}: {error.message}") from None
        except (argparse.ArgumentTypeError, TypeError, ValueError) as error:
            raise _UsageError(f"{self.source}: {error}") from None
        except (OverflowError, RecursionError):
            raise _UsageError(
                f"{self.source}: too large, or nested too deeply"
            ) from None


def _merging(*sources: Callable[[_Parse], Iterable[_Entry]]) -> Any:
    """Return the stage that fills in what no flag gave. A later source wins."""

    def merge(parse: _Parse) -> None:
        try:
            if entries := [entry for source in sources for entry in source(parse)]:
                _merge(parse, entries)
        except _UsageError as error:
            parse.parser.error(str(error))

    return merge


def _merge(parse: _Parse, entries: list[_Entry]) -> None:
    flagged = parse.attributes()
    depths = {
        a: i for i, level in enumerate(parse.chain) for a in level.parser._actions
    }
    usable = [e for e in entries if e.action in depths and e.action.dest not in flagged]
    winners = {entry.action.dest: entry for entry in usable}
    for entry in entries:
        is_used = entry is winners.get(entry.action.dest)
        may_open = is_used and not parse.requests.get("dry")
        entry.load(convert=may_open or not entry.argument.opens_file)
    for entry in usable:
        name, depth = entry.action.dest, depths[entry.action]
        setattr(parse.args, name, entry.value)
        parse.chain[depth].give(entry)
        for below in parse.chain[depth + 1 :]:
            below.given = {
                a: given for a, given in below.given.items() if a.dest != name
            }
    for level in parse.chain:
        for given in level.given.values():
            if isinstance(given, _Entry):
                _check_choices(parse, given, given.value)


def _check_choices(parse: _Parse, given: _Given, value: Any) -> None:
    """Test a value that no flag gave as argparse tests a flag's."""
    action = given.action
    if action.choices is None or (action.nargs == "?" and value is action.const):
        return
    if isinstance(value, list):
        for item in value:
            _check_choices(parse, given, item)
    elif value not in action.choices and not (
        given.value is None and _takes_list(given)
    ):
        problem = _invalid_choice(value, action.choices, given.note())
        if parse.is_secret(given):
            problem = f"invalid choice{given.note()}"
        raise _UsageError(str(argparse.ArgumentError(action, problem)))


def _takes_list(given: _Given) -> bool:
    return given.action.nargs not in (None, "?") or given.argument.kind != "store"
