"""Whichever helpers a module needs, it passes black, ruff and mypy, and it parses."""

import itertools
import json
import shlex
import sys
from dataclasses import dataclass

import black
import pytest

from runtime.argparse_cases import CASES
from runtime.test_configuration import NESTED, SCHEMA
from support import needs
from support.interpreters import run_code
from support.project import write_module
from support.repositories import run

SETTINGS = [{}, {"env_prefix": "T"}, {"explain": True}, {"config": True, "print_config": True}]
FAILING = {"x-functions": {"check": {"steps": [{"require": "os.getpid()", "message": "no"}]}}}


@dataclass
class Sample:
    """A schema, a command line that it accepts, and some attributes that the line gives."""

    schema: dict
    line: str
    attributes: dict


BODIES = [
    Sample({}, "", {}),
    Sample({"properties": {"a": {"type": "integer"}}}, "--a 1", {"a": 1}),
    Sample(
        {"properties": {"a": {"deprecated": True}}, **FAILING, "x-steps": [{"call": "check()"}]},
        "--a 1",
        {"a": "1"},
    ),
    Sample(
        {
            "properties": {
                "a": {"x-command": {}, "x-steps": [{"defaults": "{}"}, {"call": "check()"}]}
            },
            **FAILING,
        },
        "a",
        {"command": "a"},
    ),
    Sample(SCHEMA, "x --decay 2", {"decay": 2.0, "label": "2.0"}),
    Sample(NESTED, "--seed 3 fit --lr 1", {"seed": 3, "command": "fit", "lr": 1.0}),
]


def samples():
    """Return a sample for each module. A case that accepts no command line is left to `-h`."""
    found = []
    for schema, expectations in CASES.values():
        accepted = [line for line, result in expectations.items() if isinstance(result, dict)]
        if accepted:
            line = accepted[-1]
            found.append(Sample(schema, line, expectations[line]))
        else:
            found.append(Sample(schema, "-h", {}))
    for style, settings, body in itertools.product(("modern", "stock"), SETTINGS, BODIES):
        schema = {**body.schema, "x-parser": {"style": style, **settings}}
        found.append(Sample(schema, body.line, body.attributes))
    return {f"module{number}": sample for number, sample in enumerate(found)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    for name, sample in samples().items():
        write_module(folder, sample.schema, name)
    return folder


@pytest.mark.thorough
def test_black_changes_nothing(folder):
    for path in folder.glob("*.py"):
        text = path.read_text(encoding="utf-8")
        assert black.format_str(text, mode=black.Mode()) == text, path


@pytest.mark.thorough
def test_ruff_and_mypy_find_nothing(folder):
    needs.package("ruff"), needs.package("mypy")
    assert "All checks passed" in run(
        sys.executable, "-m", "ruff", "check", "--isolated", cwd=folder
    )
    assert "Success" in run(sys.executable, "-m", "mypy", "--strict", ".", cwd=folder)


PARSE_AND_FINISH = """
import contextlib, importlib, io, json, sys

def outcome(module, words, names):
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            args = module.finish(module.parse_args(words))
    except SystemExit as stop:
        return stop.code
    return repr({name: getattr(args, name) for name in names})

jobs = json.load(sys.stdin)
print(json.dumps([outcome(importlib.import_module(job.pop("module")), **job) for job in jobs]))
"""


def expected_outcomes(sample):
    """Return for some command lines the exit status, or else the repr of the attributes."""
    if sample.line == "-h":
        return {"-h": 0}
    outcomes = {sample.line: repr(sample.attributes), "-h": 0}
    settings = sample.schema["x-parser"]
    if settings.get("unknown") != "ignore":
        outcomes[f"--no-such-flag {sample.line}"] = 2
    if settings.get("explain"):
        outcomes[f"--explain {sample.line}"] = 0
    if settings.get("print_config"):
        outcomes[f"--print-config {sample.line}"] = 0
    return outcomes


@pytest.mark.parametrize("version", ["3.8", "3.14"])
def test_each_parses_and_finishes(version, folder):
    jobs = []
    expected = {}
    for name, sample in samples().items():
        for line, outcome in expected_outcomes(sample).items():
            words = shlex.split(line)
            jobs.append({"module": name, "words": words, "names": list(sample.attributes)})
            expected[f"{name}: {line}"] = outcome
    done = run_code(version, folder, PARSE_AND_FINISH, stdin=json.dumps(jobs))
    assert done.returncode == 0, done.stderr[-2000:]
    assert dict(zip(expected, json.loads(done.stdout), strict=True)) == expected
