"""A scan as text, as JSON, or as annotations for GitHub Actions."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from argsmith.analysis.wording import counted
from argsmith.diagnostics import printable
from argsmith.model.source import Location
from argsmith.scan.findings import Finding
from argsmith.scan.repository import relative
from argsmith.scan.scanner import Checked, Scan


@dataclass(frozen=True)
class Report:
    """A scan, and what became of its findings."""

    scan: Scan
    findings: Sequence[Finding]  # those that remain
    fixed: Sequence[Finding]
    fixable: int  # of those that remain
    root: Path

    @property
    def lines(self) -> list[Checked]:
        """Return the command lines that were checked."""
        return [each for each in self.scan.checked if not each.skip and not each.is_config]

    @property
    def skipped(self) -> list[Checked]:
        """Return what was not checked."""
        return [each for each in self.scan.checked if each.skip]

    @property
    def partly_checked(self) -> list[Checked]:
        """Return the lines with a flag that the script may or may not have."""
        return [
            line
            for line in self.lines
            if any(verdict and verdict.has_unchecked_flags for verdict in line.verdicts)
        ]

    @property
    def config_files(self) -> set[Path]:
        """Return the config files that were checked."""
        verdicts = [verdict for each in self.scan.checked for verdict in each.verdicts if verdict]
        return {relative(path) for verdict in verdicts for path in verdict.config_files}


def as_text(report: Report) -> str:
    """Return the report for a terminal."""
    findings = "".join(f"{each.as_diagnostic().as_text()}\n\n" for each in report.findings)
    return findings + _summary(report)


def as_github(report: Report) -> str:
    """Return a workflow command for each finding, which GitHub shows at its line."""
    commands = []
    for finding in report.findings:
        line, column = finding.location.position
        path = finding.location.source.path.resolve()
        root = report.root.resolve()
        file = path.relative_to(root) if path.is_relative_to(root) else path
        place = f"file={_property(str(file))},line={line},col={column}"
        message = "\n".join(printable(text) for text in (finding.message, finding.help) if text)
        level = "error" if finding.is_error else "warning"
        commands.append(f"::{level} {place},title=argsmith {finding.rule}::{_data(message)}\n")
    return "".join(commands) + _summary(report).replace("::", ": :").replace("##[", "## [")


def as_json(report: Report) -> str:
    """Return the report for another program."""
    partly = {id(each) for each in report.partly_checked}
    data = {
        "findings": [_finding(each) for each in report.findings],
        "fixed": [_finding(each) for each in report.fixed],
        "checked": [
            {**_place(each.line.location), "all_flags": id(each) not in partly}
            for each in report.lines
        ],
        "config_files": sorted(map(str, report.config_files)),
        "skipped": [
            {**_place(each.line.location), "reason": each.skip.value}
            for each in report.skipped
            if each.skip
        ],
        "skipped_files": [
            {"file": str(path), "reason": reason} for path, reason in report.scan.unread.items()
        ],
    }
    return json.dumps(data, indent=2) + "\n"


FORMATS: dict[str, Callable[[Report], str]] = {
    "text": as_text,
    "json": as_json,
    "github": as_github,
}


def _summary(report: Report) -> str:
    checked = counted(len(report.lines), "command line")
    if report.config_files:
        checked += f" and {counted(len(report.config_files), 'config file')}"
    outcome = counted(len(report.findings), "finding")
    if report.fixed:
        outcome += f", and {len(report.fixed)} fixed"
    elif report.fixable:
        outcome += f", of which --fix rewrites {report.fixable}"
    lines = [f"checked {checked}, skipped {len(report.skipped)}: {outcome}"]
    if partly := report.partly_checked:
        reason = "the script may have flags that reading does not show"
        lines.append(f"  {len(partly)} checked only in part: {reason} ({_first(partly)})")
    for skip, count in Counter(each.skip for each in report.skipped if each.skip).most_common():
        example = _first([each for each in report.skipped if each.skip is skip])
        lines.append(f"  {count} skipped: {skip.value} ({example})")
    lines += [f"  skipped the file {path}: {why}" for path, why in report.scan.unread.items()]
    return "".join(f"{printable(line)}\n" for line in lines)


def _first(lines: Sequence[Checked]) -> str:
    location = lines[0].line.location
    place = f"{location.source.path}:{location.position[0]}"
    return place if len(lines) == 1 else f"such as {place}"


def _place(location: Location) -> dict[str, object]:
    line, column = location.position
    return {"file": str(location.source.path), "line": line, "column": column}


def _finding(finding: Finding) -> dict[str, object]:
    data = finding.as_diagnostic().as_json()
    del data["pointer"]
    return data


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
