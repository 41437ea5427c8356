"""Which sections are on and which variants chosen, and so which arguments are in use."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import Any

from .defaults import _copy
from .dotted import _KeyedFlags
from .entries import _all_actions, _settings
from .parser import _changed_copy
from .sections import _Fixed, _Section
from .state import _Parse


class _Presence(_KeyedFlags):
    """Knows what is in use, while the namespace is still flat."""

    _action_of: dict[Any, argparse.Action]

    def _copy_for(self, parse: _Parse) -> Any:
        actions = {setting: action for action, setting in _settings(self).items()}
        return _changed_copy(super()._copy_for(parse), _action_of=actions)

    def _value_of(self, setting: Any) -> Any:
        parse, action = self._state, self._action_of[setting]
        if action in parse.given:
            return parse.given[action].value
        return getattr(parse.args, action.dest, action.default)

    def _present(self, rows: Iterable[Any] | None = None) -> Iterable[Any]:
        """Yield the rows of the command, but none of a section or variant not in use."""
        for row in self._command.members if rows is None else rows:
            if row in self._action_of or isinstance(row, _Fixed):
                yield row
                if isinstance(row, _Section) and self._value_of(row) is not None:
                    yield from self._present(row.present(self._value_of))

    def _implied(self) -> dict[str, Any]:
        """Return what counts as given in any case: sections that are on, and selectors."""
        values: dict[str, Any] = {}
        for row in self._present():
            if isinstance(row, _Section) and self._value_of(row) is not None:
                values[row.path] = {}
                if row.selector and self._value_of(row.selector) is not None:
                    values[row.selector.path] = self._value_of(row.selector)
        return values

    def _values(self) -> dict[str, Any]:
        return {**self._implied(), **super()._values()}

    def _narrow(self) -> None:
        """Leave in the namespace, and in the parse's parser, only what is in use."""
        parse, present = self._state, dict.fromkeys(self._present())
        absent = {
            action for row, action in self._action_of.items() if row not in present
        }
        actions = [
            action for action in _all_actions(parse.parser) if action not in absent
        ]
        values = vars(parse.args)
        # The default of an attribute that variants share is not in the namespace yet.
        shared = {action.dest for action in actions if hasattr(action, "variant")}
        for dest in {action.dest for action in absent}.difference(
            shared, parse.attributes()
        ):
            values.pop(dest, None)
        for row in present:
            owner = row if isinstance(row, _Fixed) else self._action_of[row]
            if owner.default is not argparse.SUPPRESS:
                default = _copy(owner.default) if owner is row else owner.default
                values.setdefault(owner.dest, default)
        groups = parse.parser._mutually_exclusive_groups
        parse.parser = _changed_copy(
            parse.parser,
            _actions=actions,
            _mutually_exclusive_groups=[
                g for g in groups if not absent.issuperset(g._group_actions)
            ],
        )
