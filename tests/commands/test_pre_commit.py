"""The hooks of .pre-commit-hooks.yaml, installed and run by the real pre-commit."""

import json
import os
import sys

import pytest

from support import needs
from support.project import argsmith, write_schema
from support.repositories import COMPILE_ON_IMPORT, commit_all, copy_of_argsmith, git, run

pytestmark = pytest.mark.thorough

SCHEMA = {"properties": {"lr": {"type": "number", "default": 0.1}}}
CHANGED = {"properties": {"lr": {"type": "number", "default": 0.2}}}
RENAMED = {"x-argsmith": 2, "properties": {"rate": {"type": "number", "x-formerly": ["lr"]}}}
SCRIPT = """
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("{flag}")
parser.parse_args()
"""
VENDOR_TABLE = """
[[tool.argsmith.vendor]]
schema = "schemas/demo.schema.json"
file = "options.py"
script = "train.py"
"""


@pytest.fixture(scope="module")
def with_hooks(tmp_path_factory):
    """Give a project some hooks, and return a function that commits. They are installed once."""
    needs.package("pre_commit")
    source = tmp_path_factory.mktemp("argsmith")
    revision = copy_of_argsmith(source)
    cache = tmp_path_factory.mktemp("cache")
    env = {**os.environ, "PRE_COMMIT_HOME": str(cache), **COMPILE_ON_IMPORT}

    def with_hooks(project, *hooks):
        config = {"repos": [{"repo": str(source), "rev": revision, "hooks": hooks}]}
        (project / ".pre-commit-config.yaml").write_text(json.dumps(config))
        commit_all(project)
        run(sys.executable, "-m", "pre_commit", "install", cwd=project, env=env)

        def commit(status):
            git(project, "add", "--all")
            words = ["commit", "--no-gpg-sign", "--message=Change"]
            return git(project, *words, status=status, env=env)

        return commit

    return with_hooks


def test_a_commit_needs_a_valid_schema_and_current_files(with_hooks, tmp_path):
    write_schema(tmp_path / "schemas", SCHEMA)
    argsmith("generate", cwd=tmp_path)
    hooks = [{"id": f"argsmith-{name}"} for name in ("check", "current", "generate")]
    commit = with_hooks(tmp_path, *hooks)
    write_schema(tmp_path / "schemas", {"properties": {"lr": {"type": "float"}}})
    assert "hook id: argsmith-check" in commit(1)
    write_schema(tmp_path / "schemas", CHANGED)
    failed = commit(1)
    assert "parsers/demo.py: stale" in failed and "files were modified by this hook" in failed
    assert commit(0).count("Passed") == 3


def test_scan_refuses_a_change_that_breaks_a_line_in_another_file(with_hooks, tmp_path):
    (tmp_path / "train.py").write_text(SCRIPT.format(flag="--lr"))
    (tmp_path / "job.sh").write_text("python train.py --lr 1\n")
    commit = with_hooks(tmp_path, {"id": "argsmith-scan"})
    (tmp_path / "train.py").write_text(SCRIPT.format(flag="--rate"))
    assert "job.sh:1:17: error[unknown-flag]" in commit(1)
    (tmp_path / "job.sh").write_text("python train.py --rate 1\n")
    assert "Passed" in commit(0)


def test_scan_with_fix_rewrites_a_line_and_asks_for_another_commit(with_hooks, tmp_path):
    (tmp_path / "pyproject.toml").write_text(VENDOR_TABLE)
    (tmp_path / "train.py").write_text("import options\noptions.parse_args()\n")
    (tmp_path / "job.sh").write_text("python train.py --lr 1\n")
    write_schema(tmp_path / "schemas", SCHEMA)
    commit = with_hooks(tmp_path, {"id": "argsmith-scan", "args": ["--fix"]})
    write_schema(tmp_path / "schemas", RENAMED)
    assert "files were modified by this hook" in commit(1)
    assert (tmp_path / "job.sh").read_text() == "python train.py --rate 1\n"
    assert "Passed" in commit(0)
