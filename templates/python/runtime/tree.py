"""The parser of a command with sections. Its namespace is flat until the steps run."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Mapping
from typing import Any

from .defaults import _apply_defaults, _copy
from .entries import _Setting, _settings
from .layers import _Merge
from .modern import _Modern
from .parser import _changed_copy
from .records import _filled
from .sections import _Fixed, _Section
from .state import _Parse


class _KeyedFlags(_Modern):
    """Reads `--mix.web`, where `--mix` takes keys, and `--model.no-compile`."""

    def _read(self, words: list[str]) -> None:
        known = {f.replace("_", "-"): a for f, a in self._option_string_actions.items()}
        keyed = {}
        for flag in [word.partition("=")[0] for word in words if word[:2] == "--"]:
            start = plain = flag.replace("_", "-")
            while "." in start and plain not in known and flag not in keyed:
                start = start.rpartition(".")[0]
                action, key = known.get(start), flag[len(start) + 1 :]
                if key and getattr(action, "has_keys", False):
                    original = getattr(action, "original", action)
                    keyed[flag] = _changed_copy(action, original=original, key=key)
        if keyed:
            self._option_string_actions = {**self._option_string_actions, **keyed}
        super()._read(words)

    def _declared(self, flag: str) -> str:
        declared = super()._declared(flag)
        section, dot, last = flag[2:].rpartition(".")
        if (
            dot
            and last[:3] in ("no-", "no_")
            and declared not in self._option_string_actions
        ):
            negative = super()._declared(f"--no-{section}.{last[3:]}")
            return negative if negative in self._option_string_actions else declared
        return declared


class _Tree(_KeyedFlags):
    """Knows which sections are on, and in the end makes a namespace of each."""

    def _copy_for(self, parse: _Parse) -> Any:
        actions = {setting: action for action, setting in _settings(self).items()}
        return _changed_copy(super()._copy_for(parse), _action_of=actions)

    _action_of: dict[Any, argparse.Action]

    def _read(self, words: list[str]) -> None:
        self._take_apart()
        super()._read(words)

    def _take_apart(self) -> None:
        """Flatten the sections that a caller's namespace already has."""
        values = vars(self._state.args)
        for setting, action in self._action_of.items():
            section = values.get(action.dest)
            if isinstance(setting, _Section) and isinstance(
                section, argparse.Namespace
            ):
                values[action.dest] = {}
                for name, value in vars(section).items():
                    values[f"{action.dest}.{name}"] = value

    def _merge_flags(self) -> None:
        _Merge(self._state).run()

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
        """Leave in the namespace, and in each command's parser, only what is in use."""
        for level in self._state.chain:
            level.reader._narrow_own()

    def _narrow_own(self) -> None:
        parse, present = self._state, list(self._present())
        values, given = vars(parse.args), parse.attributes()
        in_use = {self._action_of.get(row) for row in present}
        absent = {action for action in self._action_of.values() if action not in in_use}
        actions = [
            a
            for each in parse.parser._actions
            for a in getattr(each, "namesakes", [each])
        ]
        actions = [
            a
            for a in dict.fromkeys(actions)
            if a not in absent and not hasattr(a, "is_old")
        ]
        kept = {a.dest for a in actions if hasattr(a, "variant")}
        for action in absent:
            if action.dest not in given and not (
                hasattr(action, "variant") and action.dest in kept
            ):
                values.pop(action.dest, None)
        for action in actions:
            if (
                action.default is not argparse.SUPPRESS
                and action.dest is not argparse.SUPPRESS
            ):
                values.setdefault(action.dest, action.default)
        for row in present:
            if isinstance(row, _Fixed):
                values.setdefault(row.dest, _copy(row.default))
        groups = parse.parser._mutually_exclusive_groups
        groups = [
            group for group in groups if not absent.issuperset(group._group_actions)
        ]
        parse.parser = _changed_copy(
            parse.parser, _actions=actions, _mutually_exclusive_groups=groups
        )

    def _nested(self, flat: dict[str, Any]) -> dict[str, Any]:
        """Return the keys of a config, given by dotted path, inside their sections."""
        rows = {row.path: row for row in self._present()}
        rows.update((g.argument.path, g.argument) for g in self._state.given.values())
        tree: dict[str, Any] = {}
        sections: dict[Any, Any] = {None: tree}
        for path, row in rows.items():
            if isinstance(row, _Section) and self._value_of(row) is not None:
                sections[row] = {}
                if path in flat or row.saves_default:
                    sections[row.owner][row.key] = sections[row]
            elif path in flat:
                sections[row.owner][row.key] = flat[path]
        return tree

    def _assemble(self) -> None:
        """Move the attributes of each section into a namespace of its own."""
        parse = self._state
        if "namespaces" in parse.requests:
            return
        namespaces = parse.requests["namespaces"] = {}
        owners: dict[str, str] = {}
        for level in parse.chain:
            level.reader._make_namespaces(namespaces, owners)
        values = vars(parse.args)
        values.update(namespaces)
        for dest, owner in owners.items():
            if dest in values:
                setattr(namespaces[owner], dest[len(owner) + 1 :], values.pop(dest))

    def _make_namespaces(
        self, namespaces: dict[str, Any], owners: dict[str, str]
    ) -> None:
        """Note the namespace of each section, and the section of each attribute."""
        parse = self._state
        values, given = vars(parse.args), parse.attributes()
        dests = {
            row: getattr(self._action_of.get(row), "dest", row.path)
            for row in self._present()
        }
        dests.update((each.argument, each.action.dest) for each in parse.given.values())
        for row, dest in dests.items():
            if getattr(row, "owner", None):
                owners[dest] = dests[row.owner]
            if isinstance(row, _Section):
                is_on = self._value_of(row) is not None
                namespaces[dest] = argparse.Namespace() if is_on else None
            elif isinstance(row, _Setting) and row.has_records and values.get(dest):
                value = values[dest]
                values[dest] = _filled(value if dest in given else row.read(value))

    def _flat(self) -> argparse.Namespace:
        """Return the assembled namespace with a dotted name for each value in it."""
        sections = self._state.requests["namespaces"]
        flat = argparse.Namespace()

        def add(namespace: argparse.Namespace, prefix: str) -> None:
            for name, value in vars(namespace).items():
                if prefix + name in sections and isinstance(value, argparse.Namespace):
                    add(value, f"{prefix}{name}.")
                else:
                    setattr(flat, prefix + name, value)

        add(self._state.args, "")
        return flat


def _apply_nested_defaults(parser: Any, args: Any, defaults: Mapping[str, Any]) -> None:
    """Do as `_apply_defaults` does, also for dotted keys and for mappings of a section."""
    namespaces = parser._state.chain[0].requests.get("namespaces", {})
    for name, value in defaults.items():
        if name in namespaces:
            members = {f"{name}.{key}": item for key, item in (value or {}).items()}
            _apply_nested_defaults(parser, args, members)
            continue
        _apply_defaults(parser, args, {name: value})
        section, _, attribute = name.rpartition(".")
        is_inside = any(name.startswith(f"{each}.") for each in namespaces)
        if is_inside and name in vars(args):
            value = vars(args).pop(name)
            if namespaces.get(section) is not None:
                setattr(namespaces[section], attribute, value)
