"""Watch argparse's parsers at work, and describe what they take."""

from __future__ import annotations

import argparse
import contextlib
import enum
import itertools
import json
import sys
from collections.abc import Callable, Sequence
from typing import Any

PARSE_METHODS = ("parse_args", "parse_known_args", "parse_known_intermixed_args")
_MOST_CHOICES = 200


class ParserWatcher:
    """Notes each parser that parses, and the help that one prints."""

    def __init__(
        self,
        on_parse: Callable[[argparse.ArgumentParser], None],
        one_choice: Sequence[str],
        is_own: Callable[[str], bool],
    ) -> None:
        self.parsers: list[argparse.ArgumentParser] = []  # the independent ones that have parsed
        self.mended: dict[str, str] = {}  # see `Subject.one_choice`
        self.had_empty_group = False  # which makes some Pythons crash in every usage block
        self.help: list[str] | None = None
        self.usage: str | None = None
        self._on_parse = on_parse
        self._one_choice = one_choice
        self._is_own = is_own
        self._tidied: set[object] = set()
        self._places: dict[argparse.Action, list[Any]] = {}  # file and line
        self._replaced: dict[tuple[str, ...], list[str]] = {}  # declared defaults, by the flags
        self._known: list[argparse.ArgumentParser] = []

    def install(self) -> None:
        """Watch every parser for the rest of this process."""
        for name in PARSE_METHODS:
            _call_before(name, self._parsing)
        _call_before("print_help", self._printing_help)
        real_init = argparse.Action.__init__

        def init(action: argparse.Action, /, *args: Any, **kwargs: Any) -> None:
            real_init(action, *args, **kwargs)
            frame = sys._getframe(1)
            while frame.f_back and not self._is_own(frame.f_code.co_filename):
                frame = frame.f_back
            self._places[action] = [frame.f_code.co_filename, frame.f_lineno]

        setattr(argparse.Action, "__init__", init)  # noqa: B010
        real_set_defaults = argparse.ArgumentParser.set_defaults

        def set_defaults(parser: argparse.ArgumentParser, /, **defaults: Any) -> None:
            for action in parser._actions if self.parsers else ():
                if action.dest in defaults:
                    declared = _default_words(action.default)
                    self._replaced.setdefault(tuple(action.option_strings), declared)
            real_set_defaults(parser, **defaults)

        setattr(argparse.ArgumentParser, "set_defaults", set_defaults)  # noqa: B010

    def descriptions(self) -> list[dict[str, Any]]:
        """Return what each parser takes by now, for drawing command lines from."""
        return [_Describer(self._places, self._replaced).parser(each) for each in self.parsers]

    def _parsing(self, parser: argparse.ArgumentParser) -> None:
        if _state_of(parser) not in self._tidied:
            self._tidied.add(_state_of(parser))
            self._tidy(parser)
        self._on_parse(parser)
        # A shallow copy of a parser shares its registries, and counts as that parser.
        if not any(parser._registries is other._registries for other in self._known):
            self._known.append(parser)
            self.parsers.append(parser)

    def remember_usage(self, parser: argparse.ArgumentParser) -> None:
        """Format a parser's usage block now, so that the errors of many cases need not."""
        format_usage, state = argparse.ArgumentParser.format_usage, _state_of(parser)
        try:
            usage = format_usage(parser)
        except Exception:  # noqa: BLE001
            return  # the case that needs it will show that

        def remembered(other: argparse.ArgumentParser) -> str:
            return usage if _state_of(other) == state else format_usage(other)

        setattr(argparse.ArgumentParser, "format_usage", remembered)  # noqa: B010

    def _tidy(self, parser: argparse.ArgumentParser) -> None:
        for action in parser._actions:
            self._tidy_choices(action)
            if isinstance(action, argparse._SubParsersAction):
                self._known += action.choices.values()
        groups = parser._mutually_exclusive_groups
        if not all(group._group_actions or group.required for group in groups):
            self.had_empty_group = True
            groups[:] = [group for group in groups if group._group_actions or group.required]

    def _tidy_choices(self, action: argparse.Action) -> None:
        if isinstance(action.choices, str) and action.choices in self._one_choice:
            self.mended[action.dest] = action.choices
            action.choices = [action.choices]
        if isinstance(action.choices, (set, frozenset)):  # its order is an accident
            with contextlib.suppress(TypeError):
                action.choices = sorted(action.choices)

    def _printing_help(self, parser: argparse.ArgumentParser) -> None:
        self.help = _outline(parser)
        self.usage = parser.format_usage()


def _call_before(method_name: str, watcher: Callable[[argparse.ArgumentParser], None]) -> None:
    method = getattr(argparse.ArgumentParser, method_name)

    def watched(parser: argparse.ArgumentParser, /, *args: Any, **kwargs: Any) -> Any:
        watcher(parser)
        return method(parser, *args, **kwargs)

    setattr(argparse.ArgumentParser, method_name, watched)


def _state_of(parser: argparse.ArgumentParser) -> tuple[object, ...]:
    """Return what a parser has in common with a copy of itself, until either gets more."""
    return id(parser._actions), len(parser._actions), parser.prog, parser.usage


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


class _Describer:
    """Describes one parser and its subparsers."""

    def __init__(
        self, places: dict[argparse.Action, list[Any]], replaced: dict[tuple[str, ...], list[str]]
    ) -> None:
        self._places = places
        self._replaced = replaced
        self._converters: dict[int, int] = {}  # a number for each, by its identity

    def parser(self, parser: argparse.ArgumentParser) -> dict[str, Any]:
        """Return a parser's arguments and subcommands."""
        rivals: dict[argparse.Action, list[str]] = {}
        for group in parser._mutually_exclusive_groups:
            for action in group._group_actions:
                rivals.setdefault(action, []).extend(each.dest for each in group._group_actions)
        arguments, commands, place = [], {}, None
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                commands = {name: self.parser(inner) for name, inner in action.choices.items()}
                place = self._places.get(action)
            else:
                arguments.append({**self._argument(action), "exclusive": rivals.get(action, [])})
        return {
            "arguments": arguments,
            "commands": commands,
            "commands_place": place,
            "file_prefixes": parser.fromfile_prefix_chars or "",
        }

    def _argument(self, action: argparse.Action) -> dict[str, Any]:
        code = getattr(action.type, "__code__", None)
        # Some containers only answer `in`.
        choices = action.choices if hasattr(action.choices, "__iter__") else None
        listed = list(itertools.islice(choices or (), _MOST_CHOICES))
        return {
            "flags": action.option_strings,
            "dest": action.dest,
            "nargs": action.nargs,
            "required": action.required,
            "action": type(action).__name__,
            "const": _word(action.const),
            "type": "str" if action.type is None else getattr(action.type, "__name__", ""),
            "type_number": self._converters.setdefault(id(action.type), len(self._converters)),
            "converter": [code.co_filename, code.co_firstlineno] if code else None,
            "custom": type(action).__module__ != "argparse",
            "choices": [_word(each) for each in listed],
            "names": [each.name for each in listed if isinstance(each, enum.Enum)],
            "default": _default_words(action.default),
            # The declared one, if it was replaced after an earlier parse, as by a config file.
            "replaced_default": self._replaced.get(tuple(action.option_strings)),
            "place": self._places.get(action),
        }


def _default_words(default: object) -> list[str]:
    if default is None or default is argparse.SUPPRESS:
        return []
    if isinstance(default, dict):
        with contextlib.suppress(TypeError, ValueError):
            return [json.dumps(default)]
    items = default if isinstance(default, (list, tuple)) else [default]
    return [_word(item) for item in items]


def _word(value: object) -> str:
    return str(value.value if isinstance(value, enum.Enum) else value)
