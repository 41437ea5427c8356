"""`finish`: the checks and steps, for a namespace that another parser made."""

from __future__ import annotations

import argparse
from typing import Any

from .parser import _check_given, _run_all_steps, _settle_defaults
from .state import _Given, _Parse


def _finish(parser: Any, args: Any) -> Any:
    parse = _Parse(parser, args)
    if parse.command.has_tree:
        parse.reader._take_apart()
    _infer_given(parse)
    if parse.command.has_tree:
        parse.reader._merge_flags()
    _check_given(parse)
    _settle_defaults(parse, convert=lambda argument: False)
    _run_all_steps(parse)
    return args


def _infer_given(parse: _Parse) -> None:
    """Count as given each value that differs from its default."""
    sharing: dict[str, list[argparse.Action]] = {}
    for action in parse.parser._actions:
        if hasattr(parse.args, action.dest):
            sharing.setdefault(action.dest, []).append(action)
    for name, actions in sharing.items():
        value = getattr(parse.args, name)
        could_store = (a for a in actions if a.nargs != 0 or a.const == value)
        action = next(could_store, actions[0])
        owner = next((a for a in actions if a.default != argparse.SUPPRESS), actions[0])
        is_needed = action.required and value is not None
        is_empty = value == [] and not action.option_strings
        if not is_empty and (is_needed or not _is_default(parse, owner, value)):
            given = _Given(action, parse.command.argument(action))
            given.value = value
            parse.reader._infer(given)


def _is_default(parse: _Parse, action: argparse.Action, value: Any) -> bool:
    default, argument = action.default, parse.command.argument(action)
    if isinstance(default, str) and default not in (value, argparse.SUPPRESS):
        if argument.opens_file:
            return default in (getattr(value, "name", None), str(value))
        try:
            default = parse.parser._get_value(action, default)
        except argparse.ArgumentError:
            return False
    return bool(value == default)
