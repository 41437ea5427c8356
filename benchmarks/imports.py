"""Import public training scripts, verify each result, and print the table of docs/importing.md.

    unshare -n python benchmarks/imports.py CHECKOUTS [--only PATTERN] [--keep DIR] [--table FILE]

CHECKOUTS holds a folder OWNER+NAME for each repository of imports.tsv, at the listed commit.
This executes the scripts, so run it without a network.
"""

import argparse
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import public
from argsmith.diagnostics import BadInput
from argsmith.execution.observer.protocol import Subject
from argsmith.model.commands import Module
from argsmith.render import python
from argsmith.schema.loader import load
from argsmith.scripts import Script, program, resolve
from argsmith.verify import verify
from argsmith.verify.cases import Case
from argsmith.verify.observing import Observer
from argsmith.verify.probing import rewritten

_COMPARED = ("flags", "dest", "nargs", "required", "type", "choices", "default", "exclusive")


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
    untested: int = 0
    seconds: float = 0

    @property
    def passes(self) -> bool:
        """Whether every argument is right and `verify` found no difference."""
        return self.right == self.arguments > 0 and self.verdict.startswith("same")


def measure(label: str, script: Script, schema: Path) -> Row:
    """Import a script into the file `schema`, verify that, and return its row."""
    imported = public.import_to(schema, script)
    notes = imported.notes
    row = Row(label, "`--run`" if imported.was_run else "read", left=len(notes.left))
    row.carried, row.statements = len(notes.carried), len(notes.carried | notes.uncarried)
    module = load(schema)
    try:
        row.right, row.arguments = compare_arguments(script, module)
        start = time.monotonic()
        report = verify(module, script)
    except BadInput as bad:
        print(f"{label}: {bad}", file=sys.stderr)
        return row
    row.seconds, row.untested = time.monotonic() - start, len(report.gaps)
    row.verdict = f"same on {report.tally.lines:,} lines"
    if report.difference or report.lacks_evidence:
        row.verdict = "differs" if report.difference else "no evidence"
    print(f"{label}: {report.as_text()}", file=sys.stderr)
    return row


def compare_arguments(script: Script, module: Module) -> tuple[int, int]:
    """Return how many arguments are alike in the two real parsers, and how many either has."""
    entry = script.entries[0]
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
    cells = [row.label, row.mode, f"{row.right} of {row.arguments}", row.verdict]
    cells += [str(row.untested), f"{row.seconds:.0f}", carried, str(row.left)]
    return f"| {' | '.join(cells)} |"


def table(rows: list[Row]) -> str:
    """Return the table and its totals as Markdown."""
    lines = [
        "| Script | Mode | Arguments right | `verify` | Not tested | Seconds | Carried | Left |",
        "| --- | --- | --- | --- | ---: | ---: | --- | ---: |",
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
    parser.add_argument("--table", type=Path, default=public.TABLE, help="the scripts to measure")
    args = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for number, item in enumerate(public.listed(args.table, args.checkouts), 1):
            label = f"[{item.repository}](https://github.com/{item.repository}) `{item.script}`"
            if re.search(args.only, label):
                try:
                    script = resolve(item.target, item.root)
                    rows.append(measure(label, script, folder / f"script{number}.schema.json"))
                except BadInput as bad:
                    print(f"{label}: {bad}", file=sys.stderr)
                    rows.append(Row(label))
                print(table_line(rows[-1]), file=sys.stderr, flush=True)
    print(table(rows))


if __name__ == "__main__":
    main()
