"""Files that the first release vendored are stale at worst, and Tab still reads its table.

vendored/ holds what commit b71e3c6 wrote, byte for byte, for
`argsmith vendor trainer.schema.json train_args.py --script train.py`. Never change them.
"""

import json
import shutil
from pathlib import Path

import pytest

from completions.terminal import Terminal, write
from support.project import argsmith

HERE = Path(__file__).parent
MODULE = "train_args.py"
TABLE = ".train.py.completions"
RELEASED = {
    MODULE: (HERE / "vendored/train_args.py.txt").read_bytes(),
    TABLE: (HERE / "vendored/train.py.completions.txt").read_bytes(),
}
SCHEMA = "format1/trainer.schema.json"
VENDOR = ("vendor", SCHEMA, MODULE, "--script", "train.py")
PROJECT = f"""
[[tool.argsmith.vendor]]
schema = "{SCHEMA}"
file = "{MODULE}"
script = "train.py"
"""
COMPLETIONS = {
    "--log-l": "--log-level ",
    "--log-level d": "debug ",
    "exp": "export ",
    "train --optimizer a": "adamw ",
    "fit -m v": "vit_small ",
    "--seed 1 train --no-a": "--no-augment ",
    "train --pretrained la": "last.pt ",
    "eval la": "last.pt ",
    "export last.pt --format=t": "--format=torchscript ",
    "export --optim": "--optim",
}


def make_repository(folder, change_schema):
    shutil.copytree(HERE / "format1", folder / "format1")
    write(folder / "train.py")
    write(folder / "pyproject.toml", PROJECT)
    write(folder / "schemas/other.schema.json", '{"x-argsmith": 1}')
    if change_schema:
        schema = json.loads((folder / SCHEMA).read_text(encoding="utf-8"))
        schema["properties"]["added"] = {"type": "boolean"}
        write(folder / SCHEMA, json.dumps(schema))


def check_out(folder, files, newline=b"\n"):
    for name, content in files.items():
        (folder / name).write_bytes(content.replace(b"\n", newline))


def contents(folder):
    return {name: (folder / name).read_bytes().replace(b"\r\n", b"\n") for name in RELEASED}


def states(done):
    """Return what a check said of the two files. `generate` lists none that is current."""
    found = dict.fromkeys(RELEASED, "current")
    for line in done.stdout.splitlines():
        name, _, state = line.partition(": ")
        if name in found:
            found[name] = state
    return found


@pytest.mark.parametrize(
    ("newline", "change_schema"),
    [(b"\n", False), (b"\r\n", False), (b"\r\n", True)],
    ids=["lf", "crlf", "crlf and a changed schema"],
)
def test_released_files_are_stale_if_they_differ_and_are_replaced(newline, change_schema, tmp_path):
    make_repository(tmp_path, change_schema)
    assert argsmith(*VENDOR, cwd=tmp_path).returncode == 0
    today = contents(tmp_path)
    expected = {name: "current" if today[name] == RELEASED[name] else "stale" for name in RELEASED}
    if change_schema:
        assert expected == {MODULE: "stale", TABLE: "stale"}
    check_out(tmp_path, RELEASED, newline)

    checked = argsmith(*VENDOR, "--check", cwd=tmp_path)
    assert states(checked) == expected
    assert checked.returncode == (1 if "stale" in expected.values() else 0), checked.stderr
    checked = argsmith("generate", "--check", "--only=parsers", cwd=tmp_path)
    assert states(checked) == expected
    assert checked.returncode == 1, checked.stderr  # generated/ is missing in any case
    assert contents(tmp_path) == RELEASED

    replaced = argsmith(*VENDOR, cwd=tmp_path)
    assert replaced.returncode == 0, replaced.stderr
    assert contents(tmp_path) == today


@pytest.mark.parametrize("name", RELEASED)
def test_an_edited_copy_of_a_released_file_is_refused(name, tmp_path):
    make_repository(tmp_path, change_schema=False)
    edited = {**RELEASED, name: RELEASED[name].replace(b"resnet18", b"resnet34")}
    check_out(tmp_path, edited)

    assert states(argsmith(*VENDOR, "--check", cwd=tmp_path))[name] == "edited by hand"
    assert argsmith(*VENDOR, cwd=tmp_path).returncode == 2
    assert contents(tmp_path) == edited


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_the_hook_completes_from_a_released_table(shell, tmp_path):
    hook = write(tmp_path / f"hook.{shell}", argsmith("hook", shell).stdout)
    for name in ("train.py", "last.pt", "last.txt"):
        write(tmp_path / name)
    check_out(tmp_path, RELEASED)

    terminal = Terminal(shell, tmp_path, f"source {hook}")
    try:
        completed = {typed: terminal.tab(f"torchrun train.py {typed}") for typed in COMPLETIONS}
    finally:
        terminal.close()
    assert completed == COMPLETIONS
