"""Start Python, parse five flags of 60 with their bounds, and exit."""

import sys
import tempfile
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import workload
from argsmith.render import python
from argsmith.schema.loader import load
from processes import Command, instructions, interleaved

FLAGS = 60
BASELINE = "hand-written argparse"
OURS = {
    "argsmith": {},
    "argsmith, config and environment on": {
        "config": True,
        "print_config": True,
        "explain": True,
        "env_prefix": "TRAIN",
    },
}


@contextmanager
def _scripts() -> Iterator[tuple[Path, dict[str, Command]]]:
    """Each parser is a module of its own, so that its bytecode is cached."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        modules = {BASELINE: workload.argparse_module(FLAGS)}
        for contender, settings in OURS.items():
            schema = workload.write_schema(folder / "train.schema.json", FLAGS, **settings)
            modules[contender] = python.source(load(schema))
        modules["click"] = workload.click_module(FLAGS)
        modules["jsonargparse"] = workload.argparse_module(FLAGS, "jsonargparse")
        modules["tyro"] = workload.tyro_module(FLAGS)
        modules["hydra"] = workload.hydra_module(FLAGS)
        lines = {}
        for number, (contender, text) in enumerate(modules.items()):
            (folder / f"options{number}.py").write_text(text)
            script = folder / f"train{number}.py"
            script.write_text(f"import options{number}\noptions{number}.parse_args()\n")
            spelled = {
                f.name if contender == "hydra" else f.flag: w for f, w in workload.GIVEN.items()
            }
            lines[contender] = [script.name, *(f"{name}={word}" for name, word in spelled.items())]
        yield folder, lines


def count_instructions() -> dict[str, float]:
    """In an empty virtual environment, where no package adds to the start of Python."""
    with _scripts() as (folder, lines):
        venv.create(folder / "empty", symlinks=True)
        interpreter = str(folder / "empty" / "bin" / "python")
        return {
            name: instructions([interpreter, *lines[name]], folder) for name in (BASELINE, *OURS)
        }


def measure() -> dict[str, float]:
    """The median seconds, by contender."""
    with _scripts() as (folder, lines):
        commands = {name: [sys.executable, *line] for name, line in lines.items()}
        return {name: cost.seconds for name, cost in interleaved(commands, folder, 25).items()}
