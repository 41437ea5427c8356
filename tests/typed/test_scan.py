"""With a vendor table, `scan` refuses just the lines that the real library refuses."""

import json
import subprocess
import sys

import pytest

from support import needs
from support.scanning import scan
from typed.importing import import_script

FIELDS = """
    import {package}

    @dataclass
    class Adam:
        eps: float = 1e-8

    @dataclass
    class Sgd:
        momentum: float = 0.9

    @dataclass
    class Log:
        to_file: bool = True

    @dataclass
    class Args:
        batch_size: int = 64
        clip: float = 1.0
        use_amp: bool = True
        mode: Literal["a", "b"] = "a"
        seed: Optional[int] = None
        tags: List[str] = field(default_factory=list)
        names: Optional[List[str]] = None
        {more}

    {call}
"""
COMMON = [
    *("", "--batch_size 8", "--batch_size=8", "--batch_size 1e3", "--batch_size x", "--bach 8"),
    *(
        "--batch_size 2.5",
        "--clip inf",
        "--clip x",
        "--mode b",
        "--mode c",
        "--seed 3",
        "stray",
        "--tags a b",
    ),
    *("--use_amp", "--use_amp False", "--use_amp maybe", "--no_use_amp", "--no-use-amp"),
    *("--seed None", "--seed null", "--batch 8", "--config_path run.yaml"),
]
SECTION = "log: Log = field(default_factory=Log)"
UNION = "Adam | Sgd = field(default_factory=Adam)"
TABLE = '[[tool.argsmith.vendor]]\nschema = "train.schema.json"\nscript = "train.py"\n'
DASHED = ["--batch-size 8", "--use-amp"]
SCRIPTS = {
    "transformers": (
        "transformers.HfArgumentParser(Args).parse_args_into_dataclasses()",
        "",
        [*DASHED, "--use_amp y", "--tags"],
    ),
    "tyro": (
        "tyro.cli(Args)",
        f"{SECTION}; first: {UNION}; second: {UNION}",
        [
            *DASHED,
            *("--clip -1e-3", "--log.no-to-file", "--log.no_to_file", "--no-log.to-file", "--tags"),
            *("first:sgd --first.momentum 0", "second:sgd", "second:sgd first:sgd", "first:lion"),
            *("--tags a first:sgd", "first:adam --first.momentum 0"),
        ],
    ),
    "draccus": (
        "draccus.parse(Args)",
        "",
        [*DASHED, "--tags [a,b]", "--names [a,b]", "--config_path typo.yaml"],
    ),
    "draccus with a section": (
        "draccus.parse(Args)",
        SECTION,
        ["--log.to_file false", "--log.to_file", "--log.file true", "--config_path log.yaml"],
    ),
    "pyrallis": ("pyrallis.parse(Args)", "", [*DASHED, "--tags [a,b]"]),
}
FILES = {
    "run.yaml": "batch_size: 8\nseed: null\nclip: 1e-3\ntags: [a]\nuse_amp: false\n",
    "typo.yaml": "bach_size: 8\n",
    "log.yaml": "log:\n  to_file: false\n",
    "pyproject.toml": TABLE,
}
JUDGE = """
import contextlib, io, json, runpy, sys
refused = []
for line in json.loads(sys.argv[1]):
    sys.argv = ["train.py", *line.split()]
    with contextlib.redirect_stdout(io.StringIO()):
        try:
            runpy.run_path("train.py", run_name="__main__")
        except BaseException:
            refused.append(line)
print(json.dumps(refused))
"""


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_findings_are_the_lines_that_the_library_refuses(tmp_path, name):
    package = name.partition(" ")[0]
    needs.working_library(package)
    call, more, own_lines = SCRIPTS[name]
    lines = [*COMMON, *own_lines]
    text = FIELDS.format(package=package, more=more, call=call)
    if package == "pyrallis":  # it has no `Literal`, and takes any word as a truth value
        text = text.replace('Literal["a", "b"]', "str")
        lines.remove("--use_amp maybe")
    import_script(tmp_path, text).save()
    jobs = "".join(f"python train.py {line.replace('[a,b]', repr('[a,b]'))}\n" for line in lines)
    report = scan(tmp_path, FILES | {"jobs.sh": jobs})
    found = {lines[each["line"] - 1] for each in report["findings"] if each["file"] == "jobs.sh"}
    if any(each["file"] == "typo.yaml" for each in report["findings"]):
        found.add("--config_path typo.yaml")
    command = [sys.executable, "-c", JUDGE, json.dumps(lines)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    refused = set(json.loads(done.stdout))
    assert 5 < len(refused) < len(lines) - 5
    assert found == refused
