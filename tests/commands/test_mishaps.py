"""Closed streams, loops of links, signals and missing folders."""

import os
import shlex
import subprocess
import sys

import pytest

from support.project import argsmith, argsmith_process, write_schema

SCHEMA = {"properties": {"lr": {"type": "number", "default": 0.1}}}
COMMAND = f"{shlex.quote(sys.executable)} -P -m argsmith"

# Sends itself a signal when the first draft is about to be renamed.
INTERRUPTED = """
import os, sys
from argsmith.cli import main

def interrupt(event, details):
    if event == "os.rename":
        os.kill(os.getpid(), int(sys.argv[1]))

sys.addaudithook(interrupt)
sys.exit(main(["generate"]))
"""


@pytest.fixture
def project(tmp_path):
    write_schema(tmp_path / "schemas", SCHEMA)
    return tmp_path


def in_shell(line, folder):
    return subprocess.run(
        f"{COMMAND} {line}", shell=True, cwd=folder, capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize("line", ["generate --check", "check --format json", "hook bash"])
@pytest.mark.parametrize("redirection", [">&-", ">/dev/full"])
def test_output_that_goes_nowhere_is_one_error(line, redirection, project):
    done = in_shell(f"{line} {redirection}", project)
    assert done.returncode == 2
    assert done.stderr.startswith("argsmith: error: ") and done.stderr.count("\n") == 1


def test_a_closed_standard_error_changes_no_result(project):
    done = in_shell("check 2>&-", project)
    assert (done.returncode, done.stdout) == (0, "checked 1 schema: 0 errors, 0 warnings\n")


@pytest.mark.parametrize(
    "line",
    [
        "generate --out loop",
        "generate --out loop/inside",
        "generate loop.json",
        "check loop.json",
        "vendor schemas/demo.schema.json loop.py",
        "vendor schemas/demo.schema.json options.py --runtime loop/helpers.py",
        "import train.py --out loop/train.schema.json",
        "import loop.py --out train.schema.json",
        "import train.py --root loop --out train.schema.json",
        "verify schemas/demo.schema.json loop.py",
    ],
)
def test_a_loop_of_links_is_named(line, project):
    (project / "train.py").write_text("import argparse\nargparse.ArgumentParser().parse_args()\n")
    for name in ("loop", "loop.json", "loop.py"):
        (project / name).symlink_to(name)
    done = argsmith(*line.split(), cwd=project)
    assert done.returncode == 2 and "loop" in done.stderr.splitlines()[0].replace(str(project), "")
    assert not (project / "options.py").exists()


def interrupted(project, signal):
    command = [sys.executable, "-B", "-c", INTERRUPTED, str(signal)]
    return subprocess.run(command, cwd=project, capture_output=True, check=False)


def test_sigterm_leaves_no_draft(project):
    done = interrupted(project, 15)
    assert (done.returncode, done.stderr) == (143, b"")
    assert not list(project.rglob("*.tmp"))


def test_the_next_run_removes_the_drafts_of_a_killed_one(project):
    interrupted(project, 9)
    assert list(project.rglob("*.tmp"))
    assert argsmith_process("generate", cwd=project).returncode == 0
    assert not list(project.rglob("*.tmp"))


def test_old_drafts_go_even_if_all_is_current_and_those_of_a_running_command_stay(project):
    argsmith("generate", cwd=project)
    old, new = (project / f"generated/docs/.argsmith-{name}.tmp" for name in ("0a", "0b"))
    old.touch()
    new.touch()
    os.utime(new, (2**32, 2**32))
    argsmith_process("generate", cwd=project)
    assert (old.exists(), new.exists()) == (False, True)


def test_a_vendor_target_in_a_missing_folder_gets_a_warning(tmp_path):
    platform = tmp_path / "platform"
    write_schema(platform / "schemas", SCHEMA)
    target = 'schema = "schemas/demo.schema.json"\nfile = "../speech/cli/options.py"\n'
    (platform / "pyproject.toml").write_text(f"[[tool.argsmith.vendor]]\n{target}")
    done = argsmith("generate", cwd=platform)
    assert done.returncode == 0
    assert done.stderr.startswith("argsmith: warning: made the folder ../speech, which was missing")
    assert argsmith("generate", cwd=platform).stderr == ""
