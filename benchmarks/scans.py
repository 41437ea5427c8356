"""Scan public repositories, and time `argsmith scan` on made-up ones of growing size.

    python benchmarks/scans.py CHECKOUTS KNOWN

CHECKOUTS holds a folder OWNER+NAME for each repository of scans.tsv. KNOWN is a table of lines
that were given to their scripts' real parsers, with the columns repo, file, line and verdict
(`rejected` or `false alarm`) and why.
"""

import argparse
import contextlib
import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from argsmith.scan.repository import Repository
from argsmith.scan.scanner import Scan, scan_repository

TABLE = Path(__file__).with_name("scans.tsv")
SIZES = (100, 1_000, 10_000)

SCRIPT = "import argparse\nparser = argparse.ArgumentParser()\n{}parser.parse_args()\n"
JOB = """\
#!/bin/bash
#SBATCH --gpus=8
set -euo pipefail
cd "$(dirname "$0")/.."
OUT=${{1:-runs/{number}}}
ARGS=(--option-1 {number} --option-2 "$SEED")
if [ -n "$RESUME" ]; then ARGS+=(--option-3 1); fi
mkdir -p "$OUT"
for size in 1 2 4; do
    srun torchrun --nproc-per-node 8 train.py "${{ARGS[@]}}" \\
        --option-4 $size --option-{last} 1 2>&1 | tee "$OUT/log"
done
"""
PAGE = (
    "# Run {number}\n\n"
    + "Some words on the run, with `code` and a [link](a.md).\n\n" * 20
    + "```bash\npython train.py --option-1 {number} \\\n    --option-{last} <N>\n```\n"
)


def rows_of(table: Path) -> list[dict[str, str]]:
    """Return the rows of a table with tabs between its columns."""
    return list(csv.DictReader(table.read_text(encoding="utf-8").splitlines(), delimiter="\t"))


def stale_lines(scan: Scan) -> set[tuple[str, int]]:
    """Return the file and the first line of each command line that has a finding."""
    stale = [each.line.location for each in scan.checked if each.findings]
    return {(str(place.source.path), place.position[0]) for place in stale}


def public_repositories(checkouts: Path, known: list[dict[str, str]]) -> bool:
    """Print a row for each repository, and return whether every known verdict was matched."""
    print("| Repository | Checked | Skipped | Stale | Known stale lines found | Seconds |")
    print("| --- |" + " ---: |" * 5)
    wrong = []
    for row in rows_of(TABLE):
        name = row["repository"]
        with contextlib.chdir(checkouts / name.replace("/", "+")):
            start = time.perf_counter()
            scan = scan_repository(Repository([]), show=lambda text: None)
            seconds = time.perf_counter() - start
        stale = stale_lines(scan)
        own = [each for each in known if each["repo"] == name and "cosmetic" not in each["why"]]
        raised = [each for each in own if (each["file"], int(each["line"])) in stale]
        rejected = [each for each in own if each["verdict"] == "rejected"]
        wrong += [each for each in own if (each in raised) != (each in rejected)]
        skipped = sum(bool(each.skip) for each in scan.checked)
        found = f"{sum(each in raised for each in rejected)} of {len(rejected)}" if rejected else ""
        cells = [name, len(scan.checked) - skipped, skipped, len(stale), found, f"{seconds:.1f}"]
        print(f"| {' | '.join(map(str, cells))} |")
    for each in wrong:
        print(f"not matched: {each['repo']} {each['file']}:{each['line']} ({each['verdict']})")
    return not wrong


def seconds_for(files: int) -> float:
    """Return the wall time of the command on this many files, of which every tenth is stale."""
    flags = "".join(f"parser.add_argument('--option-{n}', type=int)\n" for n in range(60))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "train.py").write_text(SCRIPT.format(flags))
        Path(folder, "runs").mkdir()
        for number in range(files):
            text, suffix = (JOB, "sh") if number % 2 else (PAGE, "md")
            last = 99 if number % 20 < 2 else 59
            Path(folder, "runs", f"{number}.{suffix}").write_text(
                text.format(number=number, last=last)
            )
        command = [sys.executable, "-m", "argsmith", "scan"]
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - start
    if f"skipped 0: {files // 10} findings" not in done.stdout.replace(",", ""):
        raise RuntimeError(f"the scan went wrong:\n{done.stdout[-500:]}{done.stderr}")
    return seconds


def main() -> int:
    """Print both tables."""
    parser = argparse.ArgumentParser(description="Measure argsmith scan.")
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("known", type=Path)
    args = parser.parse_args()
    is_right = public_repositories(args.checkouts, rows_of(args.known))
    print("\n| Files | Seconds |\n| ---: | ---: |")
    for files in SIZES:
        print(f"| {files:,} | {seconds_for(files):.1f} |")
    return 0 if is_right else 1


if __name__ == "__main__":
    sys.exit(main())
