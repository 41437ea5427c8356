"""Import public training scripts, verify each result, and print the table of docs/importing.md.

    unshare -n python benchmarks/imports.py CHECKOUTS [--only PATTERN] [--keep DIR] [--minutes N]

CHECKOUTS holds a folder OWNER+NAME for each repository of imports.tsv, at the listed commit.
This executes the scripts, so run it without a network.
"""

import argparse
import csv
import re
import signal
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from argsmith.diagnostics import BadInput
from argsmith.execution.observer.protocol import Subject
from argsmith.importers.description.notes import Cause, Notes
from argsmith.importers.from_argparse.running.runner import Runner
from argsmith.importers.from_argparse.whole_script import describe
from argsmith.importers.writer import write_schema
from argsmith.model.commands import Module
from argsmith.render import python
from argsmith.schema.loader import load
from argsmith.scripts import Script, program, resolve
from argsmith.verify import verify
from argsmith.verify.cases import Case
from argsmith.verify.observing import Observer
from argsmith.verify.probing import rewritten

_COMPARED = ("flags", "dest", "nargs", "required", "type", "choices", "default", "exclusive")


class OutOfTime(Exception):
    """One `verify` has taken longer than its limit."""


def out_of_time(*_: object) -> None:
    """Handle the alarm signal."""
    raise OutOfTime


@dataclass
class Row:
    """What was measured on one script."""

    label: str
    mode: str = "read"
    right: int = 0
    arguments: int = 0
    verdict: str = "refused"
    carried: int = 0
    statements: int = 0
    left: int = 0

    @property
    def passes(self) -> bool:
        """Whether every argument is right and `verify` found no difference."""
        return self.right == self.arguments > 0 and self.verdict.startswith("same")


def needs_running(notes: Notes) -> bool:
    """Return whether anything was left behind that only running the script shows."""
    for reasons in notes.left.values():
        if any(reason.cause is Cause.NEEDS_RUNNING for reason in reasons):
            return True
    return False


def measure(label: str, script: Script, schema: Path, minutes: int) -> Row:
    """Import a script into the file `schema`, verify that, and return its row."""
    row = Row(label)
    description = describe(script)
    if needs_running(description.notes):
        row.mode, description = "`--run`", describe(script, Runner(script))
    result = write_schema(description)
    notes = result.notes
    row.carried, row.statements = len(notes.carried), len(notes.carried | notes.uncarried)
    row.left = len(notes.left)
    schema.write_text(result.text, encoding="utf-8")
    module = load(schema)
    try:
        row.right, row.arguments = compare_arguments(script, module)
        signal.alarm(minutes * 60)
        report = verify(module, script)
    except OutOfTime:
        row.verdict = f"not finished in {minutes} minutes"
        return row
    except BadInput as bad:
        print(f"{label}: {bad}", file=sys.stderr)
        return row
    finally:
        signal.alarm(0)
    row.verdict = "differs" if report.difference else f"same on {report.tally.lines:,} lines"
    if report.difference:
        print(f"{label}: {report.as_text()}", file=sys.stderr)
    return row


def compare_arguments(script: Script, module: Module) -> tuple[int, int]:
    """Return how many arguments are alike in the two real parsers, and how many either has."""
    (entry,) = script.entries
    file = rewritten(str(script.path.resolve()), program(script, entry))
    folders = tuple(map(str, script.search_path))
    generated = Subject(python.source(module), "<generated>", "generated", folders, stand_ins=True)
    original = replace(
        generated,
        source=file.source,
        lines=file.lines,
        path=file.path,
        name=script.module if entry.definition else "__main__",
        package=script.module.rpartition(".")[0],
        lenient=True,
    )
    ours, theirs = arguments_of(original), arguments_of(replace(generated, entry="parse_args"))
    wrong = [key for key in ours | theirs if not alike(ours.get(key), theirs.get(key))]
    if module.command.options.first:
        # The original may be seen before its first parser has changed the defaults.
        command = replace(module.command, options=replace(module.command.options, first=None))
        source = python.source(replace(module, command=command))
        before = arguments_of(replace(generated, source=source, entry="parse_args"))
        wrong = [key for key in wrong if not alike(ours.get(key), before.get(key))]
    for key in wrong[:5]:
        print(f"{script.path}: {ours.get(key)} became {theirs.get(key)}", file=sys.stderr)
    return len(ours | theirs) - len(wrong), len(ours | theirs)


def arguments_of(subject: Subject) -> dict[tuple[str, ...], dict[str, Any]]:
    """Return the arguments of the real parser, by their commands, flags and attribute."""
    with Observer(subject) as observer:
        runs = [observer.observe(Case(), describe=True).parsers for _ in range(2)]
    first, second = (dict(chain.from_iterable(map(described, parsers))) for parsers in runs)
    for key, argument in first.items():
        if argument != second[key]:
            argument["default"] = 0  # one that is drawn at random is alike if both sides draw it
    return first


def described(parser: Any, *above: str) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    """Yield the key and the facts of each argument of a parser and its subcommands."""
    for argument in parser["arguments"]:
        # The observer itself gives `-h` to a parser that has no help flag.
        if argument["dest"] != "help" and (argument["flags"], argument["nargs"]) != (["-h"], 0):
            yield (*above, *argument["flags"], argument["dest"]), argument
    for name, inner in parser["commands"].items():
        yield from described(inner, *above, name)


def alike(original: dict[str, Any] | None, generated: dict[str, Any] | None) -> bool:
    """Return whether both sides have an argument, and agree on it."""
    if original is None or generated is None:
        return False
    # A switch never uses its `type`, and what a custom action does is for verify to try.
    untyped = original["custom"] or original["nargs"] == 0
    keys = [key for key in _COMPARED if key != "type" or not untyped]
    # Converters are compared by name. A module numbers namesakes, and wraps an imported one.
    original, generated = (
        side | {"type": re.sub(r"^_|_\d+$", "", side["type"])} for side in (original, generated)
    )
    return all(original[key] == generated[key] for key in keys)


def table_line(row: Row) -> str:
    """Return one row as Markdown."""
    carried = f"{row.carried} of {row.statements}" if row.statements else "none"
    cells = [row.label, row.mode, f"{row.right} of {row.arguments}", row.verdict, carried]
    return f"| {' | '.join(cells)} | {row.left} |"


def table(rows: list[Row]) -> str:
    """Return the table and its totals as Markdown."""
    lines = [
        "| Script | Mode | Arguments right | `verify` | Statements carried | Left behind |",
        "| --- | --- | --- | --- | --- | --- |",
    ]
    lines += map(table_line, rows)
    done, total = sum(row.carried for row in rows), sum(row.statements for row in rows)
    passing, share = sum(row.passes for row in rows), done / (total or 1)
    lines += [
        "",
        f"{passing} of {len(rows)} scripts have every argument right and pass `verify`.",
        f"{done} of {total} post-processing statements were carried ({share:.0%}).",
    ]
    return "\n".join(lines)


def main() -> None:
    """Measure the listed scripts, and print the table."""
    parser = argparse.ArgumentParser(description="Import public scripts and verify the results.")
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--only", default="", help="the rows whose label matches this pattern")
    parser.add_argument("--keep", type=Path, help="a folder to leave the schemas in")
    parser.add_argument("--minutes", type=int, default=15, help="the limit for one verify")
    args = parser.parse_args()
    signal.signal(signal.SIGALRM, out_of_time)
    listed = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for number, item in enumerate(csv.DictReader(listed, delimiter="\t"), 1):
            name = item["repository"]
            label = f"[{name}](https://github.com/{name}) `{item['script']}`"
            root = args.checkouts / name.replace("/", "+") / item["root"]
            if re.search(args.only, label):
                try:
                    script = resolve(str(root / item["script"]), root)
                    schema = folder / f"script{number}.schema.json"
                    rows.append(measure(label, script, schema, args.minutes))
                except BadInput as bad:
                    print(f"{label}: {bad}", file=sys.stderr)
                    rows.append(Row(label))
                print(table_line(rows[-1]), file=sys.stderr, flush=True)
    print(table(rows))


if __name__ == "__main__":
    main()
