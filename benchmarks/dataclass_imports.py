"""Import public dataclass scripts, judge each schema, and print the table of docs/dataclasses.md.

    unshare -n python benchmarks/dataclass_imports.py CHECKOUTS ENVIRONMENTS [--only PATTERN]

CHECKOUTS holds a folder OWNER+NAME for each repository of dataclass_imports.tsv, at the listed
commit, and ENVIRONMENTS the virtual environments that it names. This executes the scripts, so run
it without a network.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from argsmith import execution
from argsmith.diagnostics import BadInput
from argsmith.execution.environment import Environment
from argsmith.importers.from_dataclasses import describe
from argsmith.importers.writer import write_schema
from argsmith.render import python as renderer
from argsmith.schema.loader import load
from argsmith.scripts import TypedScript, find_typed
from argsmith.verify import verify_typed

TABLE = Path(__file__).with_name("dataclass_imports.tsv")
JUDGE = Path(__file__).with_name("dataclass_judge.py")


@dataclass
class Row:
    """What was measured on one script."""

    label: str
    library: str
    right: int
    options: int
    verdict: str
    carried: int
    statements: int
    left: int

    def as_markdown(self) -> str:
        """Return its line of the table."""
        carried = f"{self.carried} of {self.statements}" if self.statements else "none"
        right = f"{self.right} of {self.options}" if self.options else "not judged"
        cells = [self.label, self.library, right, self.verdict, carried, str(self.left)]
        return f"| {' | '.join(cells)} |"


def without_steps(command: dict[str, Any]) -> dict[str, Any]:
    """Return a schema, or a part of one, with no steps in it or in its subcommands."""
    bare = {key: value for key, value in command.items() if key not in ("x-steps", "x-functions")}
    if "properties" in command:
        bare["properties"] = {k: without_steps(v) for k, v in command["properties"].items()}
    return bare


def judge(text: str, typed: TypedScript, root: Path, python: str, folder: Path) -> dict[str, Any]:
    """Return the faults of each option, by the real library; nothing if that cannot be asked."""
    schema, module = folder / "bare.schema.json", folder / "bare.py"
    schema.write_text(json.dumps(without_steps(json.loads(text))), encoding="utf-8")
    module.write_text(renderer.source(load(schema)), encoding="utf-8")
    words = [JUDGE, Path(execution.__file__).parent, root, typed.path, module]
    done = subprocess.run(
        [python, "-B", *map(str, words)], cwd=folder, capture_output=True, text=True, check=False
    )
    if done.returncode:
        print(done.stderr[-600:], file=sys.stderr)
        return {}
    verdicts: dict[str, Any] = json.loads(done.stdout.splitlines()[-1])
    return verdicts


def verdict_of(schema: Path, typed: TypedScript, python: str) -> str:
    """Return what `verify --values` says, in a few words."""
    try:
        report = verify_typed(load(schema), typed, python)
    except BadInput as bad:
        print(bad.diagnostics[0].message, file=sys.stderr)
        return "cannot run"
    print(report.as_text(), file=sys.stderr)
    if report.difference or report.lacks_evidence:
        return "differs" if report.difference else "no evidence"
    return f"same on {report.tally.lines} lines, {len(report.gaps)} not tested"


def measure(label: str, root: Path, script: str, python: str, folder: Path) -> Row:
    """Import one script, and have the result judged and verified."""
    typed = find_typed(root / script, root)
    assert typed, f"{script} gives no dataclass to a library"
    written = write_schema(describe(typed, python))
    schema = folder / "script.schema.json"
    schema.write_text(written.text, encoding="utf-8")
    verdicts = judge(written.text, typed, root, python, folder)
    for option, faults in verdicts.items():
        if faults:
            print(f"{option}: {'; '.join(faults[:3])}", file=sys.stderr)
    with Environment(python) as environment:
        version = environment.look_up(typed.library).version
    notes = written.notes
    return Row(
        label,
        f"{typed.library} {version}",
        right=sum(not faults for faults in verdicts.values()),
        options=len(verdicts),
        verdict=verdict_of(schema, typed, python),
        carried=len(notes.carried),
        statements=len(notes.carried | notes.uncarried),
        left=len(notes.left),
    )


def main() -> None:
    """Measure the listed scripts, and print the table."""
    parser = argparse.ArgumentParser(description="Import dataclass scripts and judge the results.")
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("environments", type=Path)
    parser.add_argument("--only", default="", help="the rows whose label matches this pattern")
    args = parser.parse_args()
    print("| Script | Library | Options right | `verify` | Carried | Left |")
    print("| --- | --- | --- | --- | --- | ---: |")
    rows = []
    for item in csv.DictReader(TABLE.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
        name, script = item["repository"], item["script"]
        label = f"[{name}](https://github.com/{name}) `{script}`"
        if re.search(args.only, label):
            root = args.checkouts.resolve() / name.replace("/", "+")
            python = str(args.environments.absolute() / item["environment"] / "bin" / "python")
            with tempfile.TemporaryDirectory() as folder:
                rows.append(measure(label, root, script, python, Path(folder)))
            print(rows[-1].as_markdown(), flush=True)
    whole = sum(0 < row.right == row.options for row in rows)
    print(f"\n{whole} of {len(rows)} scripts have every option right.")


if __name__ == "__main__":
    main()
