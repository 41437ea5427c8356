"""Run `argsmith adopt --write` on copies of public repositories, and check what it leaves.

    unshare -n python benchmarks/adoptions.py CHECKOUTS

CHECKOUTS holds a folder OWNER+NAME for each repository of adoptions.tsv. None of them is changed.
"""

import argparse
import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

TABLE = Path(__file__).with_name("adoptions.tsv")
_ROW = re.compile(r"^\S+\.py  +([\d-]+)  +([\d-]+)  +(.+?)  +([\d-]+|all)$", re.MULTILINE)


@dataclass(frozen=True)
class Scanned:
    """What `scan` says of a repository."""

    checked: int
    findings: frozenset[str]


def argsmith(folder: Path, *words: str) -> subprocess.CompletedProcess[str]:
    """Run the command in a folder."""
    command = [sys.executable, "-P", "-m", "argsmith", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def git(folder: Path, *words: str) -> str:
    """Run git in a folder, and return what it printed."""
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    return subprocess.check_output(["git", *identity, *words], cwd=folder, text=True)


def commit_all(folder: Path) -> None:
    """Commit every file, also those that the repository ignores."""
    git(folder, "add", "--all", "--force")
    git(folder, "commit", "--quiet", "--allow-empty", "--message=All")


def scanned(folder: Path) -> Scanned:
    """Return the scan. A finding has no line, as an edit moves a script's docstring."""
    report = json.loads(argsmith(folder, "scan", "--format=json").stdout)
    findings = [f"{each['file']}: {each['message']}" for each in report["findings"]]
    return Scanned(len(report["checked"]), frozenset(findings))


def measure(folder: Path) -> tuple[list[object], list[str]]:
    """Adopt a repository, and return the cells of its row and what went wrong."""
    git(folder, "init", "--quiet")
    commit_all(folder)
    before = scanned(folder)
    start = time.perf_counter()
    done = argsmith(folder, "adopt", "--write")
    seconds = time.perf_counter() - start
    commit_all(folder)
    after = scanned(folder)

    rows = _ROW.findall(done.stdout)
    switched = [row for row in rows if row[2].startswith("same on")]
    arguments, left, untested = (sum(int(row[n]) for row in switched) for n in (0, 1, 3))
    new = after.findings - before.findings
    faults = [done.stderr] if done.returncode else []
    faults += [f"new finding: {each}" for each in new]
    if argsmith(folder, "generate", "--check").returncode:
        faults.append("generate --check fails")
    argsmith(folder, "adopt", "--write")
    if changed := git(folder, "status", "--porcelain", "--ignored"):
        faults.append(f"a second run changed:\n{changed}")
    counts: list[object] = [f"{len(switched)} of {len(rows)}", arguments, left, untested]
    return [*counts, f"{before.checked}, {after.checked}", len(new), f"{seconds:.0f}"], faults


def main() -> int:
    """Print the table, and return 1 if a check has failed."""
    parser = argparse.ArgumentParser(description="Measure argsmith adopt.")
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--table", type=Path, default=TABLE)
    args = parser.parse_args()
    heads = "Switched | Arguments | Left behind | Untested | Lines scanned | New findings | Seconds"
    print(f"| Repository | {heads} |\n| --- |" + " ---: |" * 7)
    all_faults = []
    for row in csv.DictReader(args.table.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
        name = row["repository"]
        with tempfile.TemporaryDirectory() as temporary:
            checkout, copy = args.checkouts / name.replace("/", "+"), Path(temporary, name)
            shutil.copytree(checkout, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            cells, faults = measure(copy)
        print(f"| {' | '.join(map(str, [name, *cells]))} |", flush=True)
        all_faults += [f"{name}: {fault}" for fault in faults]
    for fault in all_faults:
        print(fault)
    return 1 if all_faults else 0


if __name__ == "__main__":
    sys.exit(main())
