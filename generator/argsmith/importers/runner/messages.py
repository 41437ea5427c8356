"""What the importer and its child process tell each other."""

from dataclasses import dataclass, field
from pathlib import Path

from argsmith.importers.snapshot import Parser
from argsmith.importers.values import Site, Value
from argsmith.scripts import Entry, Script


@dataclass(frozen=True)
class Request:
    script: Script
    entry: Entry
    parameters: dict[str, Value]
    last_parse: Site | None  # where to stop, if reading found the place
    # A run is repeated with something changed, to see which values depend on it.
    other_surroundings: dict[str, str] | None = None  # another clock, and these variables
    other_stand_ins: bool = False


@dataclass(frozen=True)
class Defined:
    """A function or class of the user's own code."""

    module: str
    path: Path
    name: str  # qualified
    line: int  # of a function
    closure: tuple[tuple[str, Value], ...] = ()


@dataclass(frozen=True)
class Member:
    """A member of an enum."""

    owner: Value
    name: str


@dataclass
class Call:
    """One call of `add_argument`."""

    module: str
    names: dict[str, Value]  # the caller's variables
    overridden: set[str]  # the keywords whose values were changed afterwards


@dataclass
class Answer:
    parser: Parser | None = None
    error: str | None = None  # why there is none
    calls: dict[tuple[Site, tuple[str, ...], str], Call] = field(default_factory=dict)
    declaring: set[Site] = field(default_factory=set)  # the lines that led to a declaration
    variables: dict[str, str | None] = field(default_factory=dict)  # read from the environment
    readings: dict[str, Value] = field(default_factory=dict)  # by the expressions that read those
    missing: list[str] = field(default_factory=list)  # the modules that were stood in for
    stand_in_reads: dict[Site, str] = field(default_factory=dict)  # where one became plain data
