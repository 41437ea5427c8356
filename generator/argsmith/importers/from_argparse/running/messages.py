"""What the importer and the process that runs the script tell each other."""

import enum
from dataclasses import dataclass, field
from pathlib import Path

from argsmith.importers.description.notes import Origin
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.parser_records import ParserRecord
from argsmith.scripts import Entry, Script


class Variation(enum.Enum):
    """What is changed for a further run, and what is said of a value that changes with it."""

    SURROUNDINGS = "it depends on the clock, chance or the environment, and has no expression"
    STAND_INS = "it came from a stand-in for a missing import"


@dataclass(frozen=True)
class RunRequest:
    """What to run, and how."""

    script: Script
    entry: Entry
    parameters: dict[str, Value]
    last_parse: Origin | None  # where to stop, if reading found the place
    only_looks_ahead: bool = False  # it builds on after each of its parses, so none ends the run
    variation: Variation | None = None
    variables: dict[str, str] = field(default_factory=dict)  # to set in the environment


@dataclass(frozen=True)
class OwnDefinition:
    """A function or class of the user's own code."""

    module: str
    path: Path
    name: str  # qualified
    line: int = 0  # of a function
    closure: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class EnumMember:
    """A member of an enum."""

    owner: Value
    name: str


@dataclass(frozen=True)
class PathValue:
    """A path of `pathlib`."""

    text: Value


@dataclass(frozen=True)
class CallKey:
    """What tells one call of `add_argument` from the others, in any run."""

    origin: Origin
    first_flag: tuple[str, ...]  # empty for a positional
    dest: str


@dataclass(frozen=True)
class SeenCall:
    """The circumstances of one call of `add_argument`."""

    module: str
    names: dict[str, Value]  # the caller's variables
    overridden: frozenset[str] = frozenset()  # the keywords whose values were changed afterwards


@dataclass
class RunAnswer:
    """What one run showed."""

    parser: ParserRecord | None = None
    error: str | None = None  # why there is none
    calls: dict[CallKey, SeenCall] = field(default_factory=dict)
    declaring: set[Origin] = field(default_factory=set)  # the lines that led to a declaration
    variables: dict[str, str | None] = field(default_factory=dict)  # read from the environment
    readings: dict[str, Value] = field(default_factory=dict)  # by the expressions that read those
    missing: list[str] = field(default_factory=list)  # the modules that were stood in for
    stand_in_reads: set[Origin] = field(default_factory=set)  # where one became plain data


@dataclass(frozen=True)
class Runs:
    """All the runs of one entry point."""

    plain: RunAnswer
    varied: dict[Variation, RunAnswer]
