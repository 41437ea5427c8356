"""What the observer is told: once which module to run, and then each case to run it on."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ..invocation import Invocation

if TYPE_CHECKING:
    from pathlib import Path

SCRATCH = "/scratch"  # stands for the working directory in an observation
PROBES = "__probes__"  # the built-in name under which a subject finds a `probes.Probes`
COMPARISONS = ("Eq", "NotEq", "Lt", "LtE", "Gt", "GtE", "In", "NotIn")  # probes go by the index


@dataclass(frozen=True)
class Rewritten:
    """The source to run in place of a file's own."""

    path: str
    source: str
    lines: tuple[int, ...]  # each statement's line in the file


@dataclass(frozen=True)
class Subject:
    """A module to observe, and how to run it."""

    source: str
    path: str
    name: str  # its `__name__`
    search_path: tuple[str, ...]  # the first comes before the standard library, the rest after it
    package: str = ""
    program: str = "prog.py"  # `sys.argv[0]`
    lines: tuple[int, ...] = ()  # each statement's line in `path`, if `source` was rewritten
    helpers: tuple[Rewritten, ...] = ()  # for some of the modules that it imports
    aliases: tuple[str, ...] = ()  # other modules whose classes count as its own
    late_imports: tuple[str, ...] = ()  # modules that it imports only when it needs them
    entry: str | None = None  # what to call; None: it calls `Setup.stop` with its result
    extends: bool = False  # whether the entry point is passed a parser
    ignore_unknown: bool = False  # how a parser that it returns is used
    one_choice: tuple[str, ...] = ()  # `choices` that are one of these strings become a list
    stand_ins: bool = False
    lenient: bool = False  # skip its own top-level statements that trip over a stand-in
    site: bool = True  # whether installed packages can be imported
    preload: bool = True
    python: str = sys.executable
    time_limit: float = 20  # seconds for a case; its imports get six times as long

    @property
    def process(self) -> Subject:
        """Return what an observer is bound to for good. The rest it can load anew."""
        blank = replace(self, source="", lines=(), helpers=())
        return replace(blank, entry=None, extends=False, ignore_unknown=False)

    @classmethod
    def of_file(cls, path: Path, root: Path) -> Subject:
        """Return a module as it is, with only the standard library and `root` to import from."""
        source = path.read_text(encoding="utf-8")
        folders = tuple(dict.fromkeys([str(root), str(path.parent)]))
        return cls(source, str(path), "subject", folders, site=False)


@dataclass(frozen=True)
class Setup:
    """The first message, and each later one that brings another subject for the same process."""

    subject: Subject
    scratch: str  # the only folder that the subject may change
    # The names of two globals that the subject gets.
    stop: str  # a function that ends the run with a result
    parameters: str  # `Case.kwargs`

    def encode(self) -> str:
        """Return the message as one line."""
        return json.dumps(asdict(self))


@dataclass(frozen=True)
class Case(Invocation):
    """An invocation, and how the subject's Python caller takes part in it."""

    entry: str | None = None  # what to call, if not the subject's own entry point
    kwargs: Mapping[str, Any] = field(default_factory=dict)  # of that call
    then: str | None = None  # a function of the module, to call with the namespace afterwards
    parser: tuple[str, ...] | None = None  # the flags of a caller's parser, which is passed in
    namespace: Mapping[str, Any] | None = None  # passed in, where `entry` does not parse
    folders: tuple[str, ...] = ()  # outside the working directory; they only seem to exist
    stand_ins_true: bool = False  # what stand-ins count as in a condition
    name: str = field(default="", compare=False)  # a label for readers


@dataclass(frozen=True)
class Request:
    """A message that gets an answer."""

    case: Case
    explore: bool = False  # also report what ran, what was read, and what was left changed
    describe: bool = False  # also report what each parser takes
    afresh: bool = False  # run all of the subject, and not only from where it reads its words
    odd_draw: int | None = None  # see `chance.py`

    def encode(self) -> str:
        """Return the message as one line."""
        return json.dumps({**vars(self), "case": {**vars(self.case), "name": ""}})


def decode(line: bytes) -> Setup | Request:
    """Return the message that the line holds."""
    fields = json.loads(line)
    if "case" in fields:
        return Request(Case(**fields.pop("case")), **fields)
    subject = fields.pop("subject")
    helpers = tuple(Rewritten(**each) for each in subject.pop("helpers"))
    return Setup(Subject(**subject, helpers=helpers), **fields)
