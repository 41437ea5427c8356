"""Required arguments and exclusive groups, tested once all values are in."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import Any

from .errors import _Problem
from .parser import _BaseParser, _changed_copy
from .state import _label, _Parse


class _LateRequirements(_BaseParser):
    """Tests `required` and exclusive groups once all values are in."""

    def _copy_for(self, parse: _Parse) -> Any:
        return _changed_copy(
            super()._copy_for(parse),
            _actions=[_not_required(action) for action in self._actions],
            _mutually_exclusive_groups=[],
            format_help=self.format_help,
            format_usage=self.format_usage,
        )

    def _problems(self) -> Iterable[_Problem]:
        parse = self._state
        if missing := ", ".join(map(_label, _missing(parse))):
            yield _Problem(f"the following arguments are required: {missing}")
        for group in parse.parser._mutually_exclusive_groups:
            members = group._group_actions
            given = [parse.given[a] for a in members if a in parse.given]
            used = [each.argument for each in given if not each.is_off()]
            if len(used) > 1:
                message = f"{used[0].label} cannot be used with {used[1].label}"
                yield _Problem(message, used[1].path, used[0].path)
            elif group.required and not given:
                shown = [_label(a) for a in members if a.help != argparse.SUPPRESS]
                yield _Problem(f"give one of {', '.join(shown)}")
        yield from super()._problems()


def _not_required(action: argparse.Action) -> Any:
    """Return the action, or a copy if argparse would insist on it or change it."""
    if action.option_strings and not action.required:
        return action
    return _changed_copy(action, required=False, original=action)


def _missing(parse: _Parse) -> list[argparse.Action]:
    absent = [a for a in parse.parser._actions if a.required and a not in parse.given]
    return [a for a in absent if a.option_strings or a.nargs not in ("*", "...")]
