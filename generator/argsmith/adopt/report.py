"""What `adopt` prints: the diff, what there is to say of each script, and the table."""

import difflib
from collections.abc import Iterator, Sequence

from argsmith.adopt.adoption import Adoption, FileChange
from argsmith.adopt.editing.source_text import SourceText
from argsmith.adopt.outcomes import Outcome
from argsmith.analysis.wording import counted
from argsmith.diagnostics import printable
from argsmith.scan.repository import relative

_HEADS = ("Script", "Arguments", "Left behind", "Verdict", "Untested")
_MOST_PLACES = 10  # of one kind, for one script
_NEXT = """\
Next:
  argsmith generate    refreshes the modules after you edit a schema
  your formatter       must leave *_cli.py and _cli_runtime.py alone
  argsmith scan        finds the command lines and config files that no longer work
  pre-commit hooks     argsmith-generate and argsmith-scan keep modules and lines current
  argsmith hook bash   turns on Tab, with `eval "$(argsmith hook bash)"`; also zsh and fish"""


def review(adoption: Adoption) -> str:
    """Return the diff, the notes and the table."""
    parts = [
        "".join(map(_diff, (each for each in adoption.changes if not each.is_generated))),
        _lines(_generated_files(adoption.changes)),
        _lines(_listed("Ignored by git, so add them with `git add --force`", adoption.ignored)),
        *(_lines(_notes(outcome)) for outcome in adoption.outcomes),
        _lines(_table(adoption.outcomes)) if adoption.outcomes else "",
    ]
    return "".join(f"{part}\n" for part in parts if part)


def conclusion(adoption: Adoption, *, is_written: bool) -> str:
    """Return what has happened, or would, and what to do next."""
    before = len(adoption.adopted_before)
    earlier = f" {counted(before, 'script')} had a schema already." if before else ""
    if not adoption.outcomes:
        return f"No {'other ' * bool(before)}script builds a parser.{earlier}\n"
    adopted = sum(outcome.adopted is not None for outcome in adoption.outcomes)
    scripts = f"{adopted} of {counted(len(adoption.outcomes), 'script')}"
    files = counted(len(adoption.changes), "file")
    if not adoption.changes:
        return f"Adopted {scripts}, so nothing changes.{earlier}\n"
    if is_written:
        return f"Adopted {scripts}, and wrote {files}.{earlier}\n\n{_NEXT}\n"
    return f"Nothing was written. --write adopts {scripts}, in {files}.{earlier}\n\n{_NEXT}\n"


def _lines(lines: Iterator[str]) -> str:
    return "".join(f"{printable(line).rstrip()}\n" for line in lines)


def _diff(change: FileChange) -> str:
    old_name = "/dev/null" if change.old is None else f"a/{change.path}"
    old, new = (_text_lines(change, each) for each in (change.old, change.new))
    lines = difflib.unified_diff(old, new, old_name, f"b/{change.path}", lineterm="")
    return "".join("\t".join(map(printable, line.split("\t"))) + "\n" for line in lines)


def _text_lines(change: FileChange, content: bytes | None) -> list[str]:
    if not content:
        return []
    if change.path.suffix == ".py":
        return SourceText(content).lines_without_ends()
    return [line.decode("utf-8-sig") for line in content.splitlines()]


def _generated_files(changes: Sequence[FileChange]) -> Iterator[str]:
    generated = [each for each in changes if each.is_generated]
    if generated:
        yield "Generated from the schemas, and not shown:"
    for change in generated:
        yield f"  {change.path} ({counted(len(change.new.splitlines()), 'line')})"


def _notes(outcome: Outcome) -> Iterator[str]:
    left = [
        f"{relative(origin.path)}:{origin.line}: {text}" for origin, text in outcome.left.items()
    ]
    lines = [
        *outcome.reason.splitlines(),
        *_listed("Left behind", left),
        *_listed("Not tested", outcome.untested),
        *_listed("Notes", outcome.remarks),
    ]
    if lines:
        yield f"{outcome.script}:" if outcome.adopted else f"{outcome.script} is left alone:"
        yield from (f"  {line}" for line in lines)


def _listed(head: str, items: Sequence[object]) -> Iterator[str]:
    if items:
        yield f"{head}:"
        yield from (f"  {item}" for item in items[:_MOST_PLACES])
    if len(items) > _MOST_PLACES:
        yield f"  and {len(items) - _MOST_PLACES:,} more"


def _table(outcomes: Sequence[Outcome]) -> Iterator[str]:
    rows = [_HEADS, *map(_row, outcomes)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = []
        for head, cell, width in zip(_HEADS, row, widths, strict=True):
            cells.append(cell.ljust(width) if head in ("Script", "Verdict") else cell.rjust(width))
        yield "  ".join(cells)


def _row(outcome: Outcome) -> tuple[str, str, str, str, str]:
    script, verdict = printable(str(outcome.script)), outcome.verdict.value
    if outcome.adopted is None:
        return script, "-", "-", f"left alone: {verdict}", "-"
    untested = "all"
    if outcome.lines_tried:
        verdict += f" on {counted(outcome.lines_tried, 'command line')}"
        untested = str(len(outcome.untested))
    return script, str(outcome.adopted.arguments), str(len(outcome.left)), verdict, untested
