"""`argsmith site` on some schemas, and on ten times as many. It also runs by itself."""

import shutil
import sys
import tempfile
from pathlib import Path

import workload
from processes import interleaved

COUNTS = (20, 200)
FLAGS = 20  # in each schema
ROUNDS = 3


def measure() -> dict[str, float]:
    """Return the median seconds for each number of schemas, the smaller first."""
    argsmith = str(Path(sys.executable).parent / "argsmith")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paths = [folder / f"train{number}.schema.json" for number in range(max(COUNTS))]
        schemas = [workload.write_schema(path, FLAGS).name for path in paths]
        commands = {f"{n} schemas": [argsmith, "site", *schemas[:n], "--out=out"] for n in COUNTS}
        costs = interleaved(commands, folder, ROUNDS, lambda: shutil.rmtree(folder / "out", True))
    return {label: cost.seconds for label, cost in costs.items()}


if __name__ == "__main__":
    seconds = measure()
    for label, cost in seconds.items():
        print(f"{label:<12} {cost:6.1f} s {cost / min(seconds.values()):5.1f} x")
