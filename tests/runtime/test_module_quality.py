"""Whichever helpers a module needs, it passes black, ruff and mypy, and it parses."""

import itertools
import sys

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
BODIES = [
    {},
    {"properties": {"a": {"type": "integer"}}},
    {"properties": {"a": {"deprecated": True}}, **FAILING, "x-steps": [{"call": "check()"}]},
    {
        "properties": {
            "a": {"x-command": {}, "x-steps": [{"defaults": "{}"}, {"call": "check()"}]}
        },
        **FAILING,
    },
    SCHEMA,
    NESTED,
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    schemas = [schema for schema, _ in CASES.values()]
    for style, settings, body in itertools.product(("modern", "stock"), SETTINGS, BODIES):
        schemas.append({**body, "x-parser": {"style": style, **settings}})
    for number, schema in enumerate(schemas):
        write_module(folder, schema, f"module{number}")
    return folder


def test_black_changes_nothing(folder):
    for path in folder.glob("*.py"):
        text = path.read_text(encoding="utf-8")
        assert black.format_str(text, mode=black.Mode()) == text, path


def test_ruff_and_mypy_find_nothing(folder):
    needs.package("ruff"), needs.package("mypy")
    assert "All checks passed" in run(
        sys.executable, "-m", "ruff", "check", "--isolated", cwd=folder
    )
    assert "Success" in run(sys.executable, "-m", "mypy", "--strict", ".", cwd=folder)


@pytest.mark.parametrize("version", ["3.8", "3.14"])
def test_each_parses_and_finishes(version, folder):
    code = """
import glob, importlib
for name in glob.glob("*.py"):
    module = importlib.import_module(name[:-3])
    for line in [], ["a"], ["--a", "1"], ["x", "--explain"], ["x", "--print-config"], ["-h"]:
        try:
            module.finish(module.parse_args(line))
        except SystemExit as stop:
            assert stop.code in (0, 2)
"""
    done = run_code(version, folder, code)
    assert done.returncode == 0, done.stderr[-2000:]
