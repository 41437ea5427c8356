"""A finding of `diff`, and the command lines that go with it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from argsmith.model.commands import Command
from argsmith.model.source import Location
from argsmith.model.values import Json


@dataclass(frozen=True)
class Probe:
    """Something to try on top of a working command line. Names are those of the old schema."""

    path: tuple[Command, ...]
    given: Mapping[str, Json] = field(default_factory=dict)  # to the last command of the path
    absent: frozenset[str] = frozenset()
    # If any of these four is set, it is how the user gives `given`, in place of the usual words.
    words: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    config: Mapping[str, Json] | None = None
    alias: str | None = None  # of the last command
    refused: bool = False  # the new schema is known to refuse it, whatever else is on the line


@dataclass(frozen=True)
class Line:
    """One run of a generated module."""

    words: tuple[str, ...]
    environment: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Example:
    """A run that works with the old schema, and fails or means something else with the new."""

    parser: str | None  # the entry of `x-parsers`
    program: str
    line: Line
    old: str  # what happens, before any step
    new: str


@dataclass(frozen=True)
class Side:
    """An element in one of the two schemas, or with no text the place where it is missing."""

    text: str | None
    location: Location


@dataclass(frozen=True)
class Change:
    breaking: bool
    element: str  # "--lr", "fit --lr", "function print_args"
    message: str
    old: Side
    new: Side
    probes: Iterable[Probe] = ()  # lazy: most are never needed
    dests: tuple[str, ...] = ()  # the attributes in which the break may show
    rule: str = ""
    example: Example | None = None


def code(value: Json) -> str:
    """A value as the schema writes it."""
    return json.dumps(value, ensure_ascii=False)


def listing(items: Iterable[str]) -> str | None:
    return ", ".join(items) or None
