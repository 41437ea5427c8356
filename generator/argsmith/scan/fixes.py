"""`--fix`: rewrite renamed flags and keys, and leave every other byte alone."""

import io
import itertools
from collections.abc import Sequence
from pathlib import Path

from argsmith.files import write_all
from argsmith.scan.calls import Call
from argsmith.scan.findings import Edit, Finding
from argsmith.scan.judging import Verdict
from argsmith.scan.scanner import Scan

_BOM = "\ufeff"

_Place = tuple[Path, int | None]


def fixable(scan: Scan) -> list[Finding]:
    """Return the findings whose edit suits every line and schema that shares their text."""
    wanted: dict[_Place, set[str | None]] = {}
    for checked in scan.checked:
        for call, verdict in itertools.zip_longest(checked.line.calls, checked.verdicts):
            for place, new in _wishes(call, verdict).items():
                wanted.setdefault(place, set()).add(new)
    return [each for each in scan.findings if each.fix and len(wanted[_place(each.fix)]) == 1]


def _wishes(call: Call | None, verdict: Verdict | None) -> dict[_Place, str | None]:
    """Return what one call wants each of its words to become; None for one that is to stay."""
    wishes: dict[_Place, str | None] = {}
    for word in call.words if call else ():
        if call and word.offsets:
            wishes[call.place.source.path, word.offsets[0]] = None
    fixes = [each.fix for each in verdict.findings if each.fix] if verdict else []
    return wishes | {_place(fix): fix.new for fix in fixes}


def apply_fixes(findings: Sequence[Finding]) -> None:
    """Write all the files that the findings' edits change, or none."""
    by_file: dict[Path, dict[int | None, Edit]] = {}
    for edit in (each.fix for each in findings if each.fix):
        by_file.setdefault(edit.location.source.path, {})[edit.location.at] = edit
    write_all({path: _edited(path, list(edits.values())) for path, edits in by_file.items()})


def _place(edit: Edit) -> _Place:
    return edit.location.source.path, edit.location.at


def _edited(path: Path, edits: Sequence[Edit]) -> bytes:
    text = path.read_bytes().decode("utf-8", "surrogateescape")
    bom = _BOM if text.startswith(_BOM) else ""
    lines = io.StringIO(text.removeprefix(bom), newline="").readlines()  # with their own ends
    for edit in sorted(edits, key=lambda edit: edit.location.at or 0, reverse=True):
        number, column = edit.location.position
        line = lines[number - 1]
        rest = line[column - 1 :]
        lines[number - 1] = line[: column - 1] + rest.replace(edit.old, edit.new, 1)
    return (bom + "".join(lines)).encode("utf-8", "surrogateescape")
