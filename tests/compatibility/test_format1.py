"""The schemas in format1/ are as they were released, and so is promises.json. Never change them.

Every later argsmith must open them, and give modules with the same names and behaviour.
"""

import inspect
import json
import shlex
from pathlib import Path

import pytest

from argsmith import command_line
from argsmith.render import outputs, python
from argsmith.schema.loader import load
from golden import five
from support import needs
from support.project import argsmith, import_file

FIXTURES = Path(__file__).parent / "format1"
PROMISES = json.loads((FIXTURES.parent / "promises.json").read_text(encoding="utf-8"))


def module_of(name, folder):
    files = outputs.render(load(FIXTURES / f"{name}.schema.json"))
    (folder / f"{name}.py").write_text(files[Path("parsers", f"{name}.py")], encoding="utf-8")
    return import_file(folder / f"{name}.py")


def signatures(module):
    """Each public function and parser class, with its parameters and their defaults."""
    found = {}
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.isfunction(value) or hasattr(value, "add_argument"):
            parameters = inspect.signature(value).parameters.values()
            bare = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
            found[name] = str(inspect.Signature(bare))
        else:
            found[name] = None
    return found


def outcome(module, line):
    try:
        return repr(module.parse_args(shlex.split(line)))
    except SystemExit as stop:
        return stop.code


@pytest.mark.parametrize("name", PROMISES)
def test_a_released_schema_gives_the_same_names_and_results(name, tmp_path, monkeypatch):
    monkeypatch.chdir(FIXTURES)
    monkeypatch.setattr("os.environ", {})
    module = module_of(name, tmp_path)
    assert signatures(module).items() >= PROMISES[name]["names"].items()
    lines = PROMISES[name]["lines"]
    assert {line: outcome(module, line) for line in lines} == lines


@pytest.mark.thorough
@pytest.mark.parametrize("name", five.SCRIPTS)
def test_a_released_schema_still_replaces_its_original(name):
    assert five.unlike_recording(name, python.source(load(FIXTURES / f"{name}.schema.json"))) == {}


def test_no_command_or_flag_of_argsmith_is_broken():
    old, new = FIXTURES / "argsmith.schema.json", needs.ROOT / "schemas/argsmith.schema.json"
    changes = json.loads(argsmith("diff", old, new, "--format", "json").stdout)["changes"]
    unproved = [(each["verdict"], each["element"]) for each in changes if each["breaking"]]
    # Both are optional for the sake of `--against`. The next test tries them.
    assert unproved == [("may break", "diff old"), ("may break", "diff new")]


@pytest.mark.parametrize(
    "line",
    [
        "diff a b",
        "diff --format json a b",
        "diff a --format json b",
        "diff a b --format=json",
        "diff -- a -b",
        "diff a --format json -- -b",
    ],
)
def test_the_files_of_diff_may_stand_where_they_did(line, tmp_path):
    released = module_of("argsmith", tmp_path).parse_args(line.split())
    current = command_line.parse_args(line.split())
    assert vars(current).items() >= vars(released).items()


def test_every_keyword_and_step_of_format_1_is_still_accepted():
    schemas = sorted(FIXTURES.rglob("*.schema.json"))
    fragments = [*FIXTURES.glob("commands/*.json"), *FIXTURES.glob("common/*.json")]
    text = "".join(path.read_text(encoding="utf-8") for path in [*schemas, *fragments])
    meta_schema = json.loads((FIXTURES / "meta/argsmith-1.json").read_text(encoding="utf-8"))
    keywords = [key for part in meta_schema["$defs"].values() for key in part["properties"]]
    assert [key for key in keywords if f'"{key}":' not in text] == []

    done = argsmith("check", *schemas)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"checked {len(schemas)} schemas" in done.stdout + done.stderr
