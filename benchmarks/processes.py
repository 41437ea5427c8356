"""Measure whole processes, in turns, so that a busy moment hits every contender alike."""

import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

Command = list[str]


@dataclass(frozen=True)
class Cost:
    seconds: float  # the median wall time
    megabytes: float  # the most resident memory


def interleaved(
    commands: Mapping[str, Command],
    folder: Path,
    rounds: int,
    reset: Callable[[], None] | None = None,
) -> dict[str, Cost]:
    """A first round, which caches bytecode, is not counted."""
    runs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, command in commands.items():
            if reset:
                reset()
            runs[name].append(_run(command, folder))
    return {
        name: Cost(statistics.median(c.seconds for c in costs[1:]), max(c.megabytes for c in costs))
        for name, costs in runs.items()
    }


def _environment() -> dict[str, str]:
    return {"PATH": os.environ["PATH"], "PYTHONHASHSEED": "0", "LANG": "C.UTF-8"}


def _run(command: Command, folder: Path) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, env=_environment(), stdout=subprocess.DEVNULL
    ) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def instructions(command: Command, folder: Path) -> int:
    _run(command, folder)
    counted = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={os.devnull}", *command]
    done = subprocess.run(
        counted, cwd=folder, env=_environment(), capture_output=True, text=True, check=True
    )
    return int(re.findall(r"Collected : (\d+)", done.stderr)[0])
