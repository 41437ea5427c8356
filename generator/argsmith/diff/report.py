"""Changes as text, Markdown or JSON."""

import json
import shlex
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from argsmith.analysis.wording import counted
from argsmith.diagnostics import printable
from argsmith.diff.change import AffectedLine, Change, Example, Side
from argsmith.diff.verdict import Verdict
from argsmith.render.markdown.quoting import templates
from argsmith.render.reference.document import Code, Listing, Span

BySchema = Mapping[Path, Sequence[Change]]

_WIDEST = 200  # characters of an old or new value; JSON has all of it
_MOST_NAMED = 20  # elements in the line that says what is undecided
_UNDECIDED = "Could not decide whether these changes break anything: "
_TITLES = {
    Verdict.BREAKING: "Breaking changes",
    Verdict.MAY_BREAK: "Changes that may break",
    Verdict.SAFE: "Safe changes",
}


def as_text(changes: Sequence[Change]) -> str:
    """Return the report for a terminal."""
    lines = []
    if undecided := _undecided(changes):
        lines += [f"{_UNDECIDED}{', '.join(undecided)}.", ""]
    for change in changes:
        lines.append(f"{change.verdict.value}[{change.rule}]: {change.element}: {change.message}")
        for name, side in (("old", change.old), ("new", change.new)):
            lines.append(f"  {name}: {_short(side) or '(none)'}  ({side.location})")
        if example := change.example:
            lines += [f"  $ {command}" for command in _commands(example)]
            lines += [f"    before: {example.old}", f"    now:    {example.new}"]
        lines += [f"  {_effect(line)}: {line.location}: {line.text}" for line in change.lines]
        lines.append("")
    return "".join(f"{printable(line)}\n" for line in (*lines, _summary(changes)))


def as_markdown(changes: Sequence[Change]) -> str:
    """Return the report as a comment for a pull request."""
    sections = {
        title: [_entry(change) for change in changes if change.verdict is verdict]
        for verdict, title in _TITLES.items()
    }
    undecided: list[Span] = []
    for element in _undecided(changes):
        undecided += [", " if undecided else _UNDECIDED, Code(element)]
    template = templates().get_template("diff/report.md.j2")
    return template.render(summary=_summary(changes), undecided=undecided, sections=sections)


def as_json(changes: Sequence[Change]) -> str:
    """Return the report for another program."""
    return json.dumps(_as_data(changes), indent=2) + "\n"


def project_as_text(by_schema: BySchema) -> str:
    """Return the report on each schema that has changed, for a terminal."""
    changed = _changed(by_schema)
    parts = [f"{printable(f'== {path}')}\n{as_text(each)}\n" for path, each in changed.items()]
    return "".join(parts) + _project_summary(by_schema) + "\n"


def project_as_markdown(by_schema: BySchema) -> str:
    """Return the report on each schema that has changed, as a comment for a pull request."""
    changed = _changed(by_schema).items()
    reports = [{"title": [Code(str(path))], "text": as_markdown(each)} for path, each in changed]
    template = templates().get_template("diff/project.md.j2")
    return template.render(summary=_project_summary(by_schema), reports=reports)


def project_as_json(by_schema: BySchema) -> str:
    """Return the report on every schema, for another program."""
    changes = [change for each in by_schema.values() for change in each]
    report = {
        "breaking": any(change.breaking for change in changes),
        "verdict": _worst(changes).value,
        "schemas": [{"file": str(path), **_as_data(each)} for path, each in by_schema.items()],
    }
    return json.dumps(report, indent=2) + "\n"


def _as_data(changes: Sequence[Change]) -> dict[str, object]:
    return {
        "breaking": any(change.breaking for change in changes),
        "verdict": _worst(changes).value,
        "changes": [
            {
                "breaking": change.breaking,
                "verdict": change.verdict.value,
                "rule": change.rule,
                "element": change.element,
                "message": change.message,
                "old": _side(change.old),
                "new": _side(change.new),
                "example": _example(change.example) if change.example else None,
                **({"lines": list(map(_line, change.lines))} if change.lines else {}),
            }
            for change in changes
        ],
    }


FORMATS: dict[str, Callable[[Sequence[Change]], str]] = {
    "text": as_text,
    "markdown": as_markdown,
    "json": as_json,
}
PROJECT_FORMATS: dict[str, Callable[[BySchema], str]] = {
    "text": project_as_text,
    "markdown": project_as_markdown,
    "json": project_as_json,
}


def _changed(by_schema: BySchema) -> BySchema:
    return {path: changes for path, changes in by_schema.items() if changes}


def _project_summary(by_schema: BySchema) -> str:
    schemas = counted(len(by_schema), "schema")
    return f"Compared {schemas}, of which {len(_changed(by_schema))} changed."


def _effect(line: AffectedLine) -> str:
    return "breaks" if line.is_broken else "changes"


def _line(line: AffectedLine) -> dict[str, object]:
    number, column = line.location.position
    place = {"file": str(line.location.source.path), "line": number, "column": column}
    return {**place, "effect": _effect(line), "message": line.text}


def _summary(changes: Sequence[Change]) -> str:
    if not changes:
        return "No changes."
    counts = Counter(change.verdict for change in changes)
    listed = [each for each in Verdict if counts[each] or each is not Verdict.MAY_BREAK]
    return ", ".join(f"{counts[verdict]} {verdict.value}" for verdict in listed) + "."


def _worst(changes: Sequence[Change]) -> Verdict:
    found = {change.verdict for change in changes}
    return next((verdict for verdict in Verdict if verdict in found), Verdict.SAFE)


def _undecided(changes: Sequence[Change]) -> list[str]:
    """Return the elements of the changes that may break, or the first few and how many more."""
    elements = [change.element for change in changes if change.verdict is Verdict.MAY_BREAK]
    names = list(dict.fromkeys(elements))
    if len(names) > _MOST_NAMED:
        return [*names[:_MOST_NAMED], f"and {len(names) - _MOST_NAMED} more"]
    return names


def _commands(example: Example) -> list[str]:
    """Return the example as commands for a POSIX shell."""
    line = example.line
    files = [f"printf %s {shlex.quote(text)} > {name}" for name, text in line.files.items()]
    return [*files, line.command_line(example.program)]


def _short(side: Side) -> str | None:
    if side.text and len(side.text) > _WIDEST:
        return f"{side.text[:_WIDEST]}..."
    return side.text


def _entry(change: Change) -> dict[str, object]:
    parts = change.message.split("`")
    message = [Code(part) if index % 2 else part for index, part in enumerate(parts)]
    facts: dict[str, list[Span]] = {}
    for name, side in (("Old", change.old), ("New", change.new)):
        text = _short(side)
        facts[name] = [Code(text) if text else "none", " at ", Code(str(side.location))]
    listing = None
    if example := change.example:
        results = [f"# before: {example.old}", f"# now: {example.new}"]
        listing = Listing([*_commands(example), *results])
    title = [Code(change.element, strong=True), ": ", *message, f" ({change.rule})"]
    lines = [
        [f"{_effect(line).capitalize()} ", Code(str(line.location)), ": ", Code(line.text)]
        for line in change.lines
    ]
    return {"title": title, "facts": facts, "lines": lines, "listing": listing}


def _side(side: Side) -> dict[str, object]:
    place = side.location
    line, column = place.position
    return {
        "value": side.text,
        "file": str(place.source.path),
        "line": line,
        "column": column,
        "pointer": place.json_pointer,
    }


def _example(example: Example) -> dict[str, object]:
    return {
        "parser": example.parser,
        "argv": example.line.argv,
        "environment": example.line.env,
        "files": example.line.files,
        "shell": "\n".join(_commands(example)),
        "old": example.old,
        "new": example.new,
    }
