"""Time `argsmith verify` on made-up scripts of growing size.

    python benchmarks/verification.py

A script has the flags of `workload`, with no checks or with a check for each number.
"""

import tempfile
import time
from pathlib import Path

import public
import workload
from argsmith.schema.loader import load
from argsmith.scripts import resolve
from argsmith.verify import verify

SIZES_WITHOUT_CHECKS = (60, 600)
SIZES_WITH_CHECKS = (60, 240)


def cost_of(source: str) -> str:
    """Return the lines and the seconds that verify takes on a script, as cells of a table."""
    with tempfile.TemporaryDirectory() as folder:
        path, schema = Path(folder, "train.py"), Path(folder, "train.schema.json")
        path.write_text(source, encoding="utf-8")
        script = resolve(str(path), Path(folder))
        public.import_to(schema, script)
        start = time.perf_counter()
        report = verify(load(schema), script)
        seconds = time.perf_counter() - start
    if report.difference or report.lacks_evidence:
        raise RuntimeError(f"the script does not pass:\n{report.as_text()}")
    return f"{report.tally.lines:,} | {seconds:.1f}"


def main() -> None:
    """Print a row for each size."""
    print("| Arguments | Checks | Lines | Seconds |\n|" + " ---: |" * 4)
    for count in SIZES_WITHOUT_CHECKS:
        print(f"| {count} | 0 | {cost_of(workload.argparse_module(count, has_checks=False))} |")
    for count in SIZES_WITH_CHECKS:
        checks = sum(flag.bounds is not None for flag in workload.flags(count))
        print(f"| {count} | {checks} | {cost_of(workload.argparse_module(count))} |")


if __name__ == "__main__":
    main()
