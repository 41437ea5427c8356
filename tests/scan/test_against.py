"""`argsmith diff --against`."""

import json

import pytest

from support.project import argsmith
from support.repositories import commit_all, git
from support.scanning import VENDORED, run, write

SCHEMA = """\
x-argsmith: 2
x-parser: {config: true}
$ref: common/base.yaml
properties:
  epochs: {type: integer, default: 90}
  amp: {type: boolean}
  scale: {type: number, x-flags: [-s, --scale]}
  token: {type: string, writeOnly: true, default: hunter1}
"""
BASE = "properties:\n  lr: {type: number, default: 0.1}\n"
JOB = """\
python train.py --lr 1 --epochs 200
python train.py -s 2 --epochs 5
python train.py --lr 1 --stale-before
"""


@pytest.fixture
def project(tmp_path):
    files = {"train.schema.yaml": SCHEMA, "common/base.yaml": BASE, "job.sh": JOB}
    write(tmp_path, {**VENDORED, **files, "configs/a.yaml": "lr: 2\nscale: 3\n"})
    commit_all(tmp_path)
    return tmp_path


def affected(folder, files):
    """Return the lines of each change, by its rule."""
    write(folder, files)
    status, printed = run(folder, "diff", "--against", "HEAD", "--format", "json")
    report = json.loads(printed)
    assert status == report["breaking"]
    return {
        change["rule"]: [f"{x['effect']} {x['file']}:{x['line']}" for x in change.get("lines", [])]
        for schema in report["schemas"]
        for change in schema["changes"]
    }


def test_no_change(project):
    assert run(project, "diff", "--against", "HEAD") == (
        0,
        "Compared 1 schema, of which 0 changed.\n",
    )


def test_a_default_in_a_fragment_changes_the_lines_that_rely_on_it(project):
    lines = affected(project, {"common/base.yaml": BASE.replace("0.1", "0.2")})
    assert lines == {"default-changed": ["changes job.sh:2"]}


def test_each_change_gets_its_own_lines(project):
    schema = SCHEMA.replace("default: 90", "default: 9, maximum: 100")
    schema = schema.replace("  scale: {type: number, x-flags: [-s, --scale]}\n", "")
    lines = affected(project, {"train.schema.yaml": schema})
    assert lines.pop("argument-removed") == ["breaks job.sh:2", "breaks configs/a.yaml:2"]
    assert lines.pop("default-changed") == []
    assert list(lines.values()) == [["breaks job.sh:1"]]


def test_a_new_rule(project):
    lines = affected(project, {"train.schema.yaml": SCHEMA + "dependentRequired: {scale: [amp]}\n"})
    assert list(lines.values()) == [["breaks job.sh:2"]]


def test_a_safe_rename_affects_no_line(project):
    schema = SCHEMA.replace("epochs: {", "passes: {x-formerly: [epochs], ")
    assert affected(project, {"train.schema.yaml": schema}) == {"argument-renamed": []}


@pytest.mark.parametrize("format", ["text", "markdown", "json"])
def test_each_format_names_the_lines_and_shows_no_secret(project, format):
    write(project, {"train.schema.yaml": SCHEMA.replace("hunter1", "hunter2")})
    status, printed = run(project, "diff", "--against", "HEAD", "--format", format)
    assert status == 1 and "job.sh" in printed and "token has another value" in printed
    assert "hunter" not in printed


def test_schemas_that_are_new_moved_or_gone(tmp_path):
    names = ["schemas/gone.schema.yaml", "schemas/moved.schema.yaml"]
    flat = SCHEMA.replace("$ref: common/base.yaml\n", "")
    write(tmp_path, {names[0]: "x-argsmith: 2\ntitle: Gone\n", names[1]: flat})
    commit_all(tmp_path)
    git(tmp_path, "rm", "--quiet", names[0])
    git(tmp_path, "mv", names[1], "schemas/there.schema.yaml")
    write(tmp_path, {"schemas/new.schema.yaml": "x-argsmith: 2\n"})
    report = json.loads(run(tmp_path, "diff", "--against", "HEAD", "--format=json")[1])
    assert {
        each["file"]: [c["message"] for c in each["changes"]] for each in report["schemas"]
    } == {
        "schemas/gone.schema.yaml": ["it was removed"],
        "schemas/new.schema.yaml": ["it is new"],
        "schemas/there.schema.yaml": [],
    }


def test_it_works_from_a_folder_below_and_changes_nothing(project):
    write(project, {"common/base.yaml": BASE.replace("0.1", "0.2")})
    before = git(project, "status", "--porcelain", "--ignored")
    status, printed = run(project / "configs", "diff", "--against", "HEAD")
    assert status == 1 and "changes: ../job.sh:2:1: lr was 0.1, is 0.2" in printed
    assert git(project, "status", "--porcelain", "--ignored") == before


def test_bad_input(project, tmp_path_factory):
    done = argsmith("diff", "--against=--nothing", cwd=project)
    assert done.returncode == 2 and "git knows no revision `--nothing`" in done.stderr
    done = argsmith("diff", "--against", "HEAD", cwd=tmp_path_factory.mktemp("plain"))
    assert done.returncode == 2 and "needs a git repository" in done.stderr
