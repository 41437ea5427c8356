"""The fine-tuning schema with two YAML files and three flags, beside three other tools.

The others get the options as nested dataclasses: only those in use, with no bounds or rules. tyro
reads no files, so its script merges them itself.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

from argsmith.analysis.tree import present_arguments
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.render import python
from argsmith.schema.loader import load
from argsmith.schema.yaml_parsing import read_yaml
from processes import interleaved

SCHEMA = Path(__file__).parents[1] / "schemas" / "finetune.schema.yaml"
PEERS = ("tyro", "jsonargparse", "hydra")
BASE = {
    "model": {"name": "base-7b", "dtype": "bf16", "attention": "flash"},
    "lora": {"r": 16, "alpha": 32.0, "targets": ["q_proj", "k_proj", "v_proj"]},
    "data": {"max_length": 4096, "workers": 8},
    "optimizer": {"lr": 0.0002, "weight_decay": 0.01, "betas": [0.9, 0.95]},
    "train": {"batch_size": 128, "devices": 8},
    "output_dir": "runs/base",
}
EXPERIMENT = {"lora": {"r": 64}, "schedule": {"warmup": 0.1}, "output_dir": "runs/rank64"}
FLAGS = {"optimizer.lr": "0.0001", "data.workers": "2", "seed": "7"}
# Each script prints a value from each layer, and they must agree.
REPORT = "print(args.model.attention, args.lora.r, args.lora.alpha, args.optimizer.lr, args.seed)"
WANTED = "flash 64 32.0 0.0001 7\n"

_TYRO = """
import tyro, yaml
from config import Config
default = Config()
for path in "base.yaml", "experiment.yaml":
    for key, value in yaml.safe_load(open(path)).items():
        if isinstance(value, dict):
            vars(getattr(default, key)).update(value)
        else:
            setattr(default, key, value)
args = tyro.cli(Config, default=default)
"""
_JSONARGPARSE = """
import jsonargparse
from config import Config
parser = jsonargparse.ArgumentParser()
parser.add_argument("--config", action="config")
parser.add_class_arguments(Config)
args = parser.parse_args()
"""
_HYDRA = f"""
import hydra.core.config_store
from config import Config
hydra.core.config_store.ConfigStore.instance().store(name="schema", node=Config)
@hydra.main(config_path=".", config_name="hydra_main", version_base=None)
def main(args):
    {REPORT}
main()
"""
_HYDRA_MAIN = {
    "defaults": ["schema", "base", "experiment", "_self_"],
    "hydra": {"output_subdir": None, "run": {"dir": "."}},
}
_IN_PROCESS = """
import importlib, sys, timeit, yaml
module = importlib.import_module(sys.argv[1])
print(min(timeit.repeat(lambda: module.parse_args(sys.argv[2:]), number=1, repeat=30)))
"""


def _annotation(argument: Argument) -> str:
    types = set(argument.schema.types or ()) - {"null"}
    names = {"boolean": "bool", "integer": "int", "number": "float", "string": "str"}
    if types == {"array"}:
        item = (argument.schema.item().types or ("object",))[0]
        name = f"list[{names.get(item, 'typing.Any')}]"
    else:
        name = names.get(types.pop(), "dict[str, float]")
    has_default = argument.default is not None and argument.default.value is not None
    return name if has_default else f"typing.Optional[{name}]"


def _dataclasses(command: Command) -> str:
    present = [each for each in present_arguments(command, {"lora": {}}) if each.stores]
    classes = ["import dataclasses, typing"]
    for section in [*(each for each in present if each.section), None]:
        classes += [
            "@dataclasses.dataclass",
            f"class {section.key.title() if section else 'Config'}:",
        ]
        members = [each for each in command.inside(section) if each in present]
        for member in members:
            if member.section:
                kind = factory = member.key.title()
            else:
                kind = _annotation(member)
                factory = f"lambda: {member.default.value if member.default else None!r}"
            default = f"dataclasses.field(default_factory={factory})"
            classes.append(f"    {member.key}: {kind} = {default}")
        if not members:
            classes.append("    pass")
    return "\n".join(classes)


def measure() -> dict[str, float]:
    """Return the median seconds of a whole process, by contender."""
    module = load(SCHEMA)
    flags = [f"--{key}={word}" for key, word in FLAGS.items()]
    with_files = ["--config=base.yaml", "--config=experiment.yaml", *flags]
    files = {
        "options.py": python.source(module),
        "config.py": _dataclasses(module.command),
        "base.yaml": yaml.safe_dump(BASE),
        "experiment.yaml": yaml.safe_dump(EXPERIMENT),
        "hydra_main.yaml": yaml.safe_dump(_HYDRA_MAIN),
        "run_argsmith.py": f"import options\nargs = options.parse_args()\n{REPORT}",
        "run_tyro.py": _TYRO + REPORT,
        "run_jsonargparse.py": _JSONARGPARSE + REPORT,
        "run_hydra.py": _HYDRA,
    }
    words = {
        "argsmith": with_files,
        "tyro": flags,
        "jsonargparse": with_files,
        "hydra": [flag.removeprefix("--") for flag in flags],
    }
    commands = {name: [sys.executable, f"run_{name}.py", *words[name]] for name in words}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file_name, text in files.items():
            (folder / file_name).write_text(text)
        for contender, command in commands.items():
            printed = subprocess.check_output(command, cwd=folder, text=True)
            if printed != WANTED:
                raise SystemExit(f"{contender} printed {printed!r}, not {WANTED!r}")
        return {name: cost.seconds for name, cost in interleaved(commands, folder, 25).items()}


def _copies(count: int) -> dict[str, Any]:
    """Return a schema that has the fine-tuning options in each of this many sections."""
    schema = read_yaml(SCHEMA, room=0).data
    rate = schema["properties"]["optimizer"]["properties"]["lr"]
    del rate["x-flags"], rate["x-formerly"]  # they would clash among the copies
    section = {"type": "object", "properties": schema["properties"]}
    properties = {f"run{number}": section for number in range(count)}
    kept = {key: schema[key] for key in ("x-argsmith", "x-parser", "$defs")}
    return kept | {"properties": properties}


def measure_growth() -> dict[str, float]:
    """Return the seconds of one parse, without Python's start, as options, keys and flags grow."""
    commands = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for count in 1, 10:
            runs = [f"run{number}" for number in range(count)]
            path = folder / f"options{count}.schema.json"
            path.write_text(json.dumps(_copies(count)))
            (folder / f"options{count}.py").write_text(python.source(load(path)))
            for file_name, values in ("base.yaml", BASE), ("experiment.yaml", EXPERIMENT):
                text = yaml.safe_dump(json.loads(json.dumps(dict.fromkeys(runs, values))))
                (folder / f"{count}{file_name}").write_text(text)
            words = [f"--config={count}base.yaml", f"--config={count}experiment.yaml"]
            words += [f"--{run}.{key}={word}" for run in runs for key, word in FLAGS.items()]
            command = [sys.executable, "-c", _IN_PROCESS, f"options{count}", *words]
            commands[f"{count} x the options"] = command
        seconds: dict[str, list[float]] = {label: [] for label in commands}
        for _ in range(9):  # in turns, as the machine's speed drifts
            for label, command in commands.items():
                seconds[label].append(float(subprocess.check_output(command, cwd=folder)))
    return {label: statistics.median(each) for label, each in seconds.items()}
