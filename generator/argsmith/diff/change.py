"""A finding of `diff`, and the command lines that go with it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from argsmith.diff.verdict import Verdict
from argsmith.execution.invocation import Invocation
from argsmith.model.commands import Command
from argsmith.model.source import Location
from argsmith.model.steps import Expr
from argsmith.model.values import Json


@dataclass(frozen=True)
class Probe:
    """Something to try on top of a working command line. Names are those of the old schema."""

    path: tuple[Command, ...]
    given: Mapping[str, Json] = field(default_factory=dict)  # to the last command of the path
    absent: frozenset[str] = frozenset()
    # If any of these three is set, it is how the user gives `given`, in place of the usual words.
    words: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    config: Mapping[str, Json] | None = None
    alias: str | None = None  # what chooses the last command, in place of its name
    refused: bool = False  # the new schema is known to refuse it, whatever else is on the line

    @property
    def spells_given(self) -> bool:
        """Return whether the probe has its own way of giving its values."""
        return bool(self.words or self.env or self.config is not None)


@dataclass(frozen=True)
class Example:
    """A run that works with the old schema, and fails or means something else with the new."""

    parser: str | None  # the entry of `x-parsers`
    program: str
    line: Invocation
    old: str  # what was seen to happen
    new: str


@dataclass(frozen=True)
class Side:
    """An element in one of the two schemas, or with no text the place where it is missing."""

    text: str | None
    location: Location


@dataclass(frozen=True)
class AffectedLine:
    """A command line or a config file of the repository that fails now, or has another value."""

    location: Location
    text: str
    is_broken: bool


@dataclass(frozen=True)
class Change:
    """One difference between the two schemas."""

    verdict: Verdict
    element: str  # "--lr", "fit --lr", "function print_args"
    message: str
    old: Side
    new: Side
    probes: Iterable[Probe] = ()  # lazy: most are never needed
    dests: tuple[str, ...] = ()  # the attributes in which the break may show
    # The values that turn on the sections, and pick the variants, in which the break may show.
    context: Mapping[str, Json] = field(default_factory=dict)
    rule: str = ""
    example: Example | None = None
    lines: tuple[AffectedLine, ...] = ()  # under `--against`

    @property
    def breaking(self) -> bool:
        """Return whether it breaks something, or may."""
        return self.verdict is not Verdict.SAFE

    def unless(self, doubt: str | None) -> "Change":
        """Return the change, which is no longer safe if there is a reason for doubt."""
        if doubt is None or self.breaking:
            return self
        return replace(self, verdict=Verdict.MAY_BREAK, message=f"{self.message}; but {doubt}")


def code(value: Json) -> str:
    """Return a value as the schema writes it."""
    return json.dumps(value, ensure_ascii=False)


def shown(value: Json | Expr) -> str | None:
    """Return a keyword's value as text, or None if it is not set."""
    if isinstance(value, Expr):
        return value.code
    return code(value) if value else None


def listing(items: Iterable[str]) -> str | None:
    """Return the items with commas between them, or None if there are none."""
    return ", ".join(items) or None
