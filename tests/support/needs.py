"""What a test needs from outside the project. Without it the test skips, or in CI fails."""

import functools
import importlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
VERSIONS = ("3.8", "3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15")


def missing(what):
    if os.environ.get("ARGSMITH_CI"):
        pytest.fail(f"CI needs {what}", pytrace=False)
    pytest.skip(f"needs {what}")


def shared(*parts):
    """A path under ../shared, which holds the original scripts and public test files."""
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        missing(f"../shared/{'/'.join(parts)}")
    return path


def program(name):
    return shutil.which(name) or missing(f"the program `{name}`")


def package(name):
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        return missing(f"the Python package `{name}`")


def python(version):
    """The path of a real interpreter, such as "3.8"."""
    return find_python(version) or missing(f"Python {version}, on PATH or in pyenv")


def newest_python():
    return next(filter(None, map(find_python, reversed(VERSIONS))), sys.executable)


@functools.cache
def find_python(version):
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"), "versions")
    candidates = [*sorted(pyenv.glob(f"{version}.*/bin/python")), shutil.which(f"python{version}")]
    for candidate in filter(None, candidates):
        # A pyenv shim is on PATH even where it cannot start.
        if subprocess.run([candidate, "-V"], capture_output=True, check=False).returncode == 0:
            return str(candidate)
    return None


def working_library(name):
    """Require a library that reads dataclasses, and skip where it fails by itself."""
    installed(name)
    if name in ("draccus", "pyrallis") and sys.version_info >= (3, 14):
        pytest.skip(f"{name} cannot read an optional field from Python 3.14 on")


def installed(name):
    """Require a package that only a child process imports."""
    if importlib.util.find_spec(name) is None:
        missing(f"the Python package `{name}`")
