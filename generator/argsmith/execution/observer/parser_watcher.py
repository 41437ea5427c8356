"""Watch argparse's parsers at work, and describe what they take."""

from __future__ import annotations

import argparse
import contextlib
import itertools
import sys
from collections.abc import Callable, Sequence
from typing import Any

PARSE_METHODS = ("parse_args", "parse_known_args", "parse_known_intermixed_args")
_MOST_CHOICES = 200


class ParserWatcher:
    """Notes each parser that parses, and the help that one prints."""

    def __init__(
        self, on_parse: Callable[[], None], one_choice: Sequence[str], *, describe: bool
    ) -> None:
        self.stage = 0  # how many independent parsers have parsed
        self.descriptions: list[dict[str, Any]] = []
        self.mended: dict[str, str] = {}  # see `Subject.one_choice`
        self.help: list[str] | None = None
        self.usage: str | None = None
        self._on_parse = on_parse
        self._one_choice = one_choice
        self._describe = describe
        self._known: list[argparse.ArgumentParser] = []

    def install(self) -> None:
        """Watch every parser for the rest of this process."""
        for name in PARSE_METHODS:
            _call_before(name, self._parsing)
        _call_before("print_help", self._printing_help)
        _call_before("error", lambda parser: sys.settrace(None))  # to save time

    def _parsing(self, parser: argparse.ArgumentParser) -> None:
        self._on_parse()
        for action in parser._actions:
            self._tidy_choices(action)
            if isinstance(action, argparse._SubParsersAction):
                self._known += action.choices.values()
        # A shallow copy of a parser shares its registries, and counts as that parser.
        if not any(parser._registries is other._registries for other in self._known):
            self._known.append(parser)
            self.stage += 1
            if self._describe:
                self.descriptions.append(_description(parser))

    def _tidy_choices(self, action: argparse.Action) -> None:
        if isinstance(action.choices, str) and action.choices in self._one_choice:
            self.mended[action.dest] = action.choices
            action.choices = [action.choices]
        if isinstance(action.choices, (set, frozenset)):  # its order is an accident
            with contextlib.suppress(TypeError):
                action.choices = sorted(action.choices)

    def _printing_help(self, parser: argparse.ArgumentParser) -> None:
        sys.settrace(None)
        self.help = _outline(parser)
        self.usage = parser.format_usage()


def _call_before(method_name: str, watcher: Callable[[argparse.ArgumentParser], None]) -> None:
    method = getattr(argparse.ArgumentParser, method_name)

    def watched(parser: argparse.ArgumentParser, /, *args: Any, **kwargs: Any) -> Any:
        watcher(parser)
        return method(parser, *args, **kwargs)

    setattr(argparse.ArgumentParser, method_name, watched)


def _outline(parser: argparse.ArgumentParser) -> list[str]:
    """Return the headings of --help, and the arguments under each."""
    lines = []
    for group in parser._action_groups:
        shown = [action for action in group._group_actions if action.help != argparse.SUPPRESS]
        if shown:
            title = "options" if group is parser._optionals else group.title
            lines.append(f"{title}:")
        for action in shown:
            lines.append(", ".join(action.option_strings) or str(action.metavar or action.dest))
    return lines


def _description(parser: argparse.ArgumentParser) -> dict[str, Any]:
    """Return what a parser takes, for drawing command lines from."""
    arguments, commands = [], {}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            commands = {name: _description(inner) for name, inner in action.choices.items()}
        else:
            arguments.append(_argument_description(parser, action))
    return {"arguments": arguments, "commands": commands}


def _argument_description(
    parser: argparse.ArgumentParser, action: argparse.Action
) -> dict[str, Any]:
    code = getattr(action.type, "__code__", None)
    # Some containers only answer `in`.
    choices = action.choices if hasattr(action.choices, "__iter__") else None
    exclusive = []
    for group in parser._mutually_exclusive_groups:
        if action in group._group_actions:
            exclusive += [member.dest for member in group._group_actions]
    return {
        "flags": action.option_strings,
        "dest": action.dest,
        "nargs": action.nargs,
        "required": action.required,
        "type": "str" if action.type is None else getattr(action.type, "__name__", ""),
        "converter": [code.co_filename, code.co_firstlineno] if code else None,
        "custom": type(action).__module__ != "argparse",
        "choices": [_word(choice) for choice in itertools.islice(choices or (), _MOST_CHOICES)],
        "default": _default_words(action.default),
        "exclusive": exclusive,
    }


def _default_words(default: object) -> list[str]:
    if default is None or default is argparse.SUPPRESS:
        return []
    items = default if isinstance(default, (list, tuple)) else [default]
    return [_word(item) for item in items]


def _word(value: object) -> str:
    is_enum_member = hasattr(type(value), "_member_map_")
    return str(getattr(value, "_value_", None) if is_enum_member else value)
