"""`argsmith verify` as users run it, and its files of cases."""

import json
import os

import pytest

from argsmith.diagnostics import BadInput
from argsmith.verify.cases import Case, read_cases
from support.project import argsmith, write_schema
from verify.scripts import LR, STOCK, function, write

RATE = "'--lr', type=float, default=0.1"


def run(folder, script, *words):
    write_schema(folder, {**STOCK, "properties": LR})
    write(folder, script)
    env = {**os.environ, "TMPDIR": str(folder)}  # so that a scratch folder left behind would show
    return argsmith("verify", "demo.schema.json", "train.py", *words, cwd=folder, env=env)


def test_agreement_says_how_many_lines_ran(tmp_path):
    done = run(tmp_path, function(RATE))
    assert done.returncode == 0
    assert int(done.stdout.removeprefix("No difference on ").split()[0]) > 10
    assert {path.name for path in tmp_path.iterdir()} == {"demo.schema.json", "train.py"}


def test_a_case_of_the_team_is_shrunk_and_both_results_are_shown(tmp_path):
    script = function(RATE, after="if args.lr * 3 == 6174: args.lr = None")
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
