"""The public scripts that a table lists, and a schema for each as `argsmith import` writes it."""

import csv
from dataclasses import dataclass
from pathlib import Path

from argsmith.importers.description.notes import Cause, Notes
from argsmith.importers.from_argparse.running.runner import Runner
from argsmith.importers.from_argparse.whole_script import describe
from argsmith.importers.writer import write_schema
from argsmith.scripts import Script

TABLE = Path(__file__).with_name("imports.tsv")


@dataclass(frozen=True)
class Listed:
    """One row of a table."""

    repository: str
    script: str  # as SCRIPT[:ENTRY], within the root
    root: Path

    @property
    def target(self) -> str:
        """Return what the commands take as SCRIPT[:ENTRY]."""
        return str(self.root / self.script)


@dataclass(frozen=True)
class Imported:
    """How a script was imported."""

    was_run: bool
    notes: Notes


def listed(table: Path, checkouts: Path) -> list[Listed]:
    """Return the rows. `checkouts` holds a folder OWNER+NAME for each repository."""
    found = []
    for row in csv.DictReader(table.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
        root = checkouts / row["repository"].replace("/", "+") / row["root"]
        found.append(Listed(row["repository"], row["script"], root))
    return found


def import_to(schema: Path, script: Script) -> Imported:
    """Write the schema. The script is run if reading leaves something that only running shows."""
    description = describe(script)
    reasons = [reason for each in description.notes.left.values() for reason in each]
    needs_running = any(reason.cause is Cause.NEEDS_RUNNING for reason in reasons)
    if needs_running:
        description = describe(script, Runner(script))
    result = write_schema(description)
    schema.write_text(result.text, encoding="utf-8")
    return Imported(needs_running, result.notes)
