"""`argsmith verify` as users run it, and its files of cases."""

import json
import os
import subprocess
import sys
from unittest import mock

import pytest

from argsmith.diagnostics import BadInput
from argsmith.verify.cases import Case, read_cases
from support.project import argsmith, write_schema
from verify.scripts import LR, STOCK, function, write

RATE = "'--lr', type=float, default=0.1"


def run(folder, script, *words):
    write_schema(folder, {**STOCK, "properties": LR})
    write(folder, script)
    with mock.patch("tempfile.tempdir", str(folder)):  # a scratch folder left behind would show
        return argsmith("verify", "demo.schema.json", "train.py", *words, cwd=folder)


def test_agreement_says_how_many_lines_ran(tmp_path):
    done = run(tmp_path, function(RATE))
    assert done.returncode == 0
    assert int(done.stdout.removeprefix("No difference on ").split()[0]) > 10
    assert {path.name for path in tmp_path.iterdir()} == {"demo.schema.json", "train.py"}


def test_a_case_of_the_team_is_shrunk_and_both_results_are_shown(tmp_path):
    script = function(RATE, after="if str(args.lr)[::-1] == '0.8502': args.lr = None")
    write(tmp_path, "DEBUG=1 torchrun --nproc 2 train.py --lr 1 \\\n  --lr 2058\n", "lines.txt")
    done = run(tmp_path, script, "--cases", "lines.txt")
    assert done.returncode == 1
    assert done.stdout.split("\n")[2:] == [
        "  train.py --lr 2058",
        "",
        "  args.lr",
        "    script: None (NoneType)",
        "    module: 2058.0 (float)",
        "",
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--cases", "absent.txt"], "absent.txt"),
        (["--python", "python0"], "`python0` is not a"),
        (["--python", "echo"], "is not a plain Python"),
        (["--python", "false"], "could not load"),
    ],
)
def test_bad_input_exits_with_2(words, message, tmp_path):
    done = run(tmp_path, function(RATE), *words)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_lines_as_people_save_them(tmp_path):
    path = tmp_path / "lines.sh"
    text = "\ufeff# Nightly\r\n\r\n--name 'é #1' --init a.py\r\nA=1 B= python -u src/run.py x=1\r\n"
    path.write_bytes(text.encode())
    assert read_cases(path, "run.py") == [
        Case(("--name", "é #1", "--init", "a.py")),
        Case(("x=1",), {"A": "1", "B": ""}),
    ]


def test_json_cases(tmp_path):
    items = ["--a 1", ["--b", "2"], {"argv": ["-c"], "files": ["d/", "e"]}, {"files": {"f": "g"}}]
    assert read_cases(write(tmp_path, json.dumps(items), "cases.json")) == [
        Case(("--a", "1")),
        Case(("--b", "2")),
        Case(("-c",), files={"d/": "", "e": ""}),
        Case(files={"f": "g"}),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("c.txt", "--a 1\n--b 'open", "c.txt:2: no closing quotation"),
        ("c.json", "[", "not valid JSON"),
        ("c.json", "{}", "must hold a list"),
        ("c.json", "[3]", "case 1: `argv` must be a list of strings"),
        ("c.json", '[[], {"argv": [1]}]', "case 2: `argv` must be a list of strings"),
        ("c.json", '[{"argw": []}]', "did you mean `argv`"),
        ("c.json", '[{"files": ["../up"]}]', "outside the working directory"),
        ("c.json", '[{"files": ["a", "a/b"]}]', "both a file and a folder"),
        ("c.json", '[{"env": {"A=": ""}}]', "variable's name"),
    ],
)
def test_a_bad_case_is_refused_with_its_place(name, text, message, tmp_path):
    with pytest.raises(BadInput, match=message):
        read_cases(write(tmp_path, text, name))


def test_strict_fails_on_what_was_not_tested(tmp_path):
    script = function(RATE, after="if str(args.lr)[::-1] == '90417': args.lr = 0")
    usual, strict = run(tmp_path, script), run(tmp_path, script, "--strict")
    assert (usual.returncode, strict.returncode, usual.stdout) == (0, 1, strict.stdout)
    assert usual.stdout.startswith("Not tested (1):\n  train.py:7: never ran: args.lr = 0\n")
    assert run(tmp_path, function(RATE), "--strict").returncode == 0


def test_most_arguments_never_accepted_is_no_evidence(tmp_path):
    steps = [{"require": "len(sys.argv) == 1", "raise": "AssertionError"}]
    write_schema(tmp_path, {**STOCK, "properties": LR, "x-steps": steps})
    write(tmp_path, function(RATE, after="assert len(sys.argv) == 1"))
    done = argsmith("verify", "demo.schema.json", "train.py", cwd=tmp_path)
    assert done.returncode == 2
    assert "train.py:5: never given on a line that was accepted: --lr" in done.stdout
    assert "No evidence: 1 of 1 argument" in done.stdout
    assert "No difference" not in done.stdout


def test_values_and_exact_exclude_each_other(tmp_path):
    assert run(tmp_path, function(RATE, after="print(1)"), "--values").returncode == 0
    assert run(tmp_path, function(RATE), "--values", "--exact").returncode == 2


def test_progress_shows_only_on_a_terminal(tmp_path):
    assert run(tmp_path, function(RATE)).stderr == ""
    ours, theirs = os.openpty()
    words = [sys.executable, "-m", "argsmith", "verify", "demo.schema.json", "train.py"]
    subprocess.run(words, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert "Command lines: 1, accepted: 1" in shown
    assert shown.endswith("\r\x1b[K")
