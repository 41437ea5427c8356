"""Make schemas, modules and runs of the real command."""

import contextlib
import io
import json
import re
import subprocess
import sys
import types
from pathlib import Path
from unittest import mock

from argsmith import cli
from argsmith.execution.bare import compiled
from argsmith.render import python
from argsmith.schema.loader import load


def write_schema(folder, schema, name="demo"):
    """Save a schema; the version and `type` are filled in."""
    path = Path(folder, f"{name}.schema.json")
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps({"x-argsmith": 1, "type": "object", **schema}, indent=2)
    path.write_text(text, encoding="utf-8")
    return path


def model_of(folder, schema, name="demo"):
    return load(write_schema(folder, schema, name))


def write_module(folder, schema, name="demo"):
    """Save a schema and its generated module, and return the module's path."""
    path = Path(folder, f"{name}.py")
    path.write_text(python.source(model_of(folder, schema, name)), encoding="utf-8")
    return path


def import_file(path):
    return import_source(path.read_text(encoding="utf-8"), path)


def import_source(source, path):
    """Run a generated module by its definitions, so that each helper is compiled only once."""
    module = types.ModuleType(path.stem)
    module.__file__ = str(path)
    for part in re.split(r"\n\n\n(?=def _|class _)", source):
        exec(compiled(part), vars(module))  # noqa: S102
    return module


def module_of(folder, schema, name="demo"):
    """The generated module of a schema, imported."""
    return import_file(write_module(folder, schema, name))


def argsmith(*words, cwd="."):
    """Run the command in this process, which spares half a second of imports."""
    words = list(map(str, words))
    stdout, stderr = io.StringIO(), io.StringIO()
    with (
        contextlib.chdir(cwd),
        contextlib.redirect_stdout(stdout),
        contextlib.redirect_stderr(stderr),
        mock.patch.object(cli, "_prepare_process"),
        mock.patch.object(cli, "_collect_garbage_less"),
    ):
        try:
            status = cli.main(words)
        except SystemExit as stop:
            status = stop.code
    return subprocess.CompletedProcess(words, status, stdout.getvalue(), stderr.getvalue())


def argsmith_process(*words, cwd=None, env=None):
    """Run the command in a process of its own. It must never print a traceback."""
    command = [sys.executable, "-P", "-m", "argsmith", *map(str, words)]
    done = subprocess.run(
        command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", check=False
    )
    assert "Traceback (most recent call last)" not in done.stderr, done.stderr
    return done
