"""What became of each script."""

import enum
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from argsmith.importers.description.notes import Origin
from argsmith.importers.writer.json_tree import Traced
from argsmith.model.commands import Module
from argsmith.project.settings import VendorTarget
from argsmith.verify import Report
from argsmith.verify.report import gap_line


class Verdict(enum.Enum):
    """Why a script is switched over, or is not."""

    SAME = "same"
    SAME_VALUES = "same values"
    NOT_COMPARED = "not compared"
    DIFFERS = "differs"
    NO_EVIDENCE = "no evidence"
    NOT_IMPORTED = "not imported"
    NOT_EDITED = "cannot be edited"


@dataclass(frozen=True)
class Adopted:
    """What a script gets."""

    target: VendorTarget
    document: Traced  # its schema, before any of that is shared
    arguments: int
    content: bytes | None = None  # None: it keeps its library, and is not edited
    is_program: bool = True  # it is run, and not only imported


@dataclass(frozen=True)
class Outcome:
    """The verdict on one script. Without `adopted`, it is left alone."""

    script: Path
    verdict: Verdict
    adopted: Adopted | None = None
    reason: str = ""  # for any verdict but sameness; it may have several lines
    left: Mapping[Origin, str] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()
    lines_tried: int = 0
    untested: tuple[str, ...] = ()  # each with its place


def judged(report: Report, if_same: Outcome, shown: Callable[[str], str]) -> Outcome:
    """Return the outcome with its evidence, or else why the script is left alone.

    `shown` rewrites the paths in a text of the report.
    """
    script = if_same.script
    if report.difference:
        return Outcome(script, Verdict.DIFFERS, reason=shown(report.as_text()))
    if report.lacks_evidence:
        reason = "most of its arguments never appeared on a line that was accepted"
        return Outcome(script, Verdict.NO_EVIDENCE, reason=reason)
    untested = tuple(shown(gap_line(gap).strip()) for gap in report.gaps)
    return replace(if_same, lines_tried=report.tally.lines, untested=untested)


def count_arguments(module: Module) -> int:
    """Return how many arguments a user can give. One that several parsers have counts once."""
    found: set[object] = set()
    for commands in module.walk():
        subcommands = tuple(command.name for command in commands[1:])
        given = [each for each in commands[-1].arguments if not (each.read_only or each.section)]
        found.update((subcommands, each.path) for each in given)
    return len(found)
