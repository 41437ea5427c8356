"""Changes as text, Markdown or JSON."""

import json
import shlex
from collections.abc import Callable, Sequence

from argsmith.diagnostics import printable
from argsmith.diff.change import Change, Example, Side
from argsmith.render.markdown.quoting import templates
from argsmith.render.reference.document import Code, Listing, Span

_WIDEST = 200  # characters of an old or new value; JSON has all of it


def as_text(changes: Sequence[Change]) -> str:
    """Return the report for a terminal."""
    lines = []
    for change in changes:
        label = "breaking" if change.breaking else "safe"
        lines.append(f"{label}[{change.rule}]: {change.element}: {change.message}")
        for name, side in (("old", change.old), ("new", change.new)):
            lines.append(f"  {name}: {_short(side) or '(none)'}  ({side.location})")
        if example := change.example:
            lines += [f"  $ {command}" for command in _commands(example)]
            lines += [f"    before: {example.old}", f"    now:    {example.new}"]
        lines.append("")
    return "".join(f"{printable(line)}\n" for line in (*lines, _summary(changes)))


def as_markdown(changes: Sequence[Change]) -> str:
    """Return the report as a comment for a pull request."""
    sections = {
        "Breaking changes": [_entry(change) for change in changes if change.breaking],
        "Safe changes": [_entry(change) for change in changes if not change.breaking],
    }
    template = templates().get_template("diff/report.md.j2")
    return template.render(summary=_summary(changes), sections=sections)


def as_json(changes: Sequence[Change]) -> str:
    """Return the report for another program."""
    report = {
        "breaking": any(change.breaking for change in changes),
        "changes": [
            {
                "breaking": change.breaking,
                "rule": change.rule,
                "element": change.element,
                "message": change.message,
                "old": _side(change.old),
                "new": _side(change.new),
                "example": _example(change.example) if change.example else None,
            }
            for change in changes
        ],
    }
    return json.dumps(report, indent=2) + "\n"


FORMATS: dict[str, Callable[[Sequence[Change]], str]] = {
    "text": as_text,
    "markdown": as_markdown,
    "json": as_json,
}


def _summary(changes: Sequence[Change]) -> str:
    breaking = sum(change.breaking for change in changes)
    return f"{breaking} breaking, {len(changes) - breaking} safe." if changes else "No changes."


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
    return {"title": title, "facts": facts, "listing": listing}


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
