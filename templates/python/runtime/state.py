"""What a parser knows of its command, and what one parse has found so far."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from .errors import _Problem

if TYPE_CHECKING:
    from .parser import _BaseParser


class _Argument:
    """An argument that checks name by its path. `label` finds its action."""

    exists = True  # false if, in this parser, another argument has its flag
    kind = "store"  # argparse's name for the action
    deprecated = False
    converts_default = True  # a default that is a string is read as a word
    opens_file = False  # so its converter may run only on a value that is used
    checked_as: Any = None  # gives what checks see, if that is not the value
    whole: Any = None  # reads a list's only word, which may be the whole list
    variant = ""  # tells it from another variant's argument with the same flag
    inside: Sequence[_Argument] = ()  # of a section: its members, at any depth

    def __init__(self, path: Any, label: str, **details: Any) -> None:
        vars(self).update(details)
        self.path = path
        self.label = label


class _Command:
    """What a command has besides its `add_argument` calls."""

    name: str | None = None  # of a subcommand
    hidden = deprecated = ignore_unknown = has_tree = is_open = False
    first: Any = None  # reads the words before this command does
    merge: Callable[[_Parse], None] | None = None  # adds values from other sources
    check: Callable[[dict[str, Any]], Iterable[_Problem]] | None = None
    steps: Callable[[Any, Any], None] | None = None
    secrets: Any = ()  # holds the attributes that are never printed
    presets: Any = ()  # the values of each, by name
    history: Any = None  # knows the old names of arguments

    def __init__(self, arguments: Sequence[_Argument] = (), **details: Any) -> None:
        vars(self).update(details)
        self.members = arguments
        rows = [*arguments, *(inner for each in arguments for inner in each.inside)]
        self.paths = {row.path for row in rows}
        self.arguments = {row.label + row.variant: row for row in rows if row.exists}

    def argument(self, action: argparse.Action) -> _Argument:
        """Return an action's argument. `--batch-size` need not list `batch_size`."""
        action = getattr(action, "original", action)
        label = _label(action)
        if row := self.arguments.get(label + getattr(action, "variant", "")):
            return row
        is_usual = label.replace("-", "_") in (f"__{action.dest}", action.dest)
        return _Argument(
            action.dest if is_usual and action.dest not in self.paths else None, label
        )


def _label(action: argparse.Action) -> str:
    """Return the first long flag, or else the first flag, or else the name."""
    long = [flag for flag in action.option_strings if flag.startswith("--")]
    return [*long, *action.option_strings, action.dest][0]


class _Given:
    """A value that the user gave. It has a `source` unless a flag gave it."""

    def __init__(self, action: Any, argument: _Argument, source: str = "") -> None:
        self.action: argparse.Action = getattr(action, "original", action)
        self.argument = argument
        self.source = source
        self.value: Any = None
        self.written: Any = []  # as its source has it; of a flag, the words of each use
        self.order: Any = ()  # its place within its source

    def checked(self) -> Any:
        checked_as = self.argument.checked_as
        return checked_as(self) if checked_as else self.value

    def is_off(self) -> bool:
        """Return whether it is a switch that is off."""
        action = self.action
        return (
            action.nargs == 0
            and type(action.const) is bool
            and self.value != action.const
        )

    def where(self) -> str:
        return self.source or f"flag {self.argument.label}"

    def note(self) -> str:
        return f" [{self.argument.label} is from {self.source}]" if self.source else ""


class _Parse:
    """The state of one parse by one command. A subcommand gets one of its own."""

    def __init__(self, parser: _BaseParser, args: Any, strict: bool = False) -> None:
        self.parser = parser
        self.command = parser._command
        self.args = argparse.Namespace() if args is None else args
        self.strict = strict  # unknown words are a mistake
        self.given: dict[argparse.Action, _Given] = {}  # the latest last
        self.reading: _Given | None = None  # what argparse is about to store
        self.uses = 0  # of flags and positionals, so far
        self.unknown: list[str] = []
        self.chain = [self]  # of the top command and the chosen subcommands
        self.requests: dict[str, Any] = {}  # what was asked of the parser itself
        self.reader = parser._copy_for(self)

    def give(self, given: _Given) -> None:
        self.given.pop(given.action, None)
        self.given[given.action] = given

    def note_stored(self) -> None:
        """Note what the last action stored, before the next can overwrite it."""
        if self.reading:
            self.reading.value = getattr(self.args, self.reading.action.dest, None)
            self.give(self.reading)
            self.reading = None

    def attributes(self) -> dict[str, _Given]:
        """Return what was given last for each attribute, to any command."""
        return {g.action.dest: g for level in self.chain for g in level.given.values()}

    def is_secret(self, given: _Given) -> bool:
        return given.action.dest in self.chain[-1].command.secrets
