"""Which files are scanned, the output, and bad input."""

import os

import pytest

from support.project import argsmith
from support.repositories import commit_all
from support.scanning import SCRIPT, VENDORED, found, run, scan, write

STALE = "python train.py --data d --num-epochs 3\n"


def files_of(report):
    return [each["file"] for each in report["findings"]]


def test_in_git_only_tracked_files_count_unless_named(tmp_path):
    write(tmp_path, {"train.py": SCRIPT, "a.sh": STALE, "gone.sh": STALE, "jobs/b.sh": STALE})
    commit_all(tmp_path)
    (tmp_path / "gone.sh").unlink()
    assert files_of(scan(tmp_path, {"new.sh": STALE})) == ["a.sh", "jobs/b.sh"]
    assert files_of(scan(tmp_path, {}, "new.sh", "jobs")) == ["jobs/b.sh", "new.sh"]
    assert files_of(scan(tmp_path / "jobs", {})) == ["b.sh"]


def test_outside_git_environments_are_left_out(tmp_path):
    files = {"env/pyvenv.cfg": "", "env/a.sh": STALE, ".cache/a.sh": STALE, "a.sh": STALE}
    assert files_of(scan(tmp_path, {"train.py": SCRIPT, **files})) == ["a.sh"]


def test_another_folder_is_scanned_with_its_own_settings(tmp_path):
    write(tmp_path / "repo", {**VENDORED, "configs/a.yaml": "epoch: 1", "job.sh": STALE})
    (tmp_path / "here").mkdir()
    report = scan(tmp_path / "here", {}, "../repo")
    assert files_of(report) == ["../repo/configs/a.yaml", "../repo/job.sh"]


def test_the_text_report(tmp_path):
    write(tmp_path, {"train.py": SCRIPT, "job.sh": f"{STALE}python gone.py\npython gone.py\n"})
    done = argsmith("scan", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.splitlines() == [
        "job.sh:1:26: error[unknown-flag]: unknown flag --num-epochs",
        "  1 | python train.py --data d --num-epochs 3",
        "    |                          ^",
        "  help: did you mean `--epochs`?",
        "",
        "checked 1 command line, skipped 2: 1 finding",
        "  2 skipped: the script is not found in the repository (such as job.sh:2)",
    ]


def test_annotations_keep_text_as_text(tmp_path):
    write(tmp_path, {"train.py": SCRIPT, "a,b.sh": "python train.py --data d --lr '5%\n::x::'\n"})
    first, summary = run(tmp_path, "scan", "--format", "github")[1].splitlines()
    place = "::error file=a%2Cb.sh,line=1,col=32,title=argsmith bad-value::"
    assert first == f"{place}argument --lr: invalid float value: '5%25\\n::x::'"
    assert summary.startswith("checked 1")


DOUBLING = "A=xxxxxxxx\n" + 'A="$A $A"\n' * 60
HOSTILE = {
    "binary.sh": b"\0\1python train.py --x",
    "wide.md": STALE.encode("utf-16"),
    "huge.sh": STALE * 30_000,
    "deep.sh": "( " * 5000 + STALE.replace("--num-epochs 3", "") + " )" * 5000,
    "broken.sh": "if (( fi }} `\npython train.py --data 'd\n",
    "doubling.sh": DOUBLING + "python train.py $A\n",
    "eval.sh": "export A='eval $A $A # train.py'\neval $A\n",
    "Makefile": "A = $(A)\nB = $(A) $(B)\nall:\n\tpython train.py $(B) $(\n",
    "bomb.yaml": "program: train.py\nparameters: &a\n  data: {parameters: *a}\ncommand: 3\nx: [\n",
    "odd.py": '"""python train.py"""\ndef (\n',
}


def test_no_file_stops_a_scan(tmp_path):
    os.mkfifo(tmp_path / "pipe.sh")
    (tmp_path / "loop.sh").symlink_to("loop.sh")
    report = scan(tmp_path, {**HOSTILE, "train.py": SCRIPT, "z.sh": STALE})
    assert found(tmp_path, report) == ["unknown-flag --num-epochs"]
    assert {each["file"]: each["reason"] for each in report["skipped_files"]} == {
        "binary.sh": "it is not UTF-8 text",
        "wide.md": "it is not UTF-8 text",
        "huge.sh": "it is over the limit of 1 MiB",
        "deep.sh": "it is nested too deeply",
        "pipe.sh": "it is not a regular file",
        "loop.sh": "it is not a regular file",
    }
    assert [each["reason"] for each in report["skipped"]] == ["the line is not valid shell"]


@pytest.mark.parametrize(
    ("files", "words", "message"),
    [
        ({}, ["nowhere"], "there is no file or folder `nowhere`"),
        ({"train.schema.yaml": "x-argsmith: 2\nminimun: 1\n"}, [], "train.schema.yaml:2:1"),
        ({"pyproject.toml": VENDORED["pyproject.toml"].replace('["conf', '[1, "')}, [], "strings"),
    ],
)
def test_bad_input(tmp_path, files, words, message):
    write(tmp_path, {**VENDORED, "job.sh": STALE, **files})
    done = argsmith("scan", *words, cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr
