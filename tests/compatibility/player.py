"""Play cases on generated modules, in a process that has only the standard library and PyYAML.

It reads a list of module names and cases as JSON, and prints a result for each. The modules are
on `sys.path`, and the current folder is empty. This file runs on Python 3.8.
"""

import argparse
import contextlib
import copy
import importlib
import io
import json
import os
import shlex
import sys
from pathlib import Path

import callers


class Case:
    """An entry point and its input. A recording leaves out the fields that are empty."""

    def __init__(self, fields):
        self.entry = fields.get("entry", "parse_args")
        self.argv = shlex.split(fields.get("line", ""))
        self.files = fields.get("files", {})
        self.env = fields.get("env", {})
        self.parameters = fields.get("parameters", {})
        self.values = copy.deepcopy(fields.get("values", {}))
        self.printed = fields.get("printed")


@contextlib.contextmanager
def surroundings(case):
    """Provide the files and variables of a case, and no others."""
    sys.argv[:] = ["script.py", "--not-for-this-parser"]
    os.environ.clear()
    os.environ.update(case.env)
    for name, text in case.files.items():
        Path(name).write_bytes(text.encode())
    try:
        yield
    finally:
        for name in case.files:
            Path(name).unlink()


def describe(namespace):
    """Return text that shows the class, and the order, types and values of the attributes."""
    attributes = ", ".join(f"{name}={value!r}" for name, value in vars(namespace).items())
    if type(namespace) is argparse.Namespace:
        return attributes
    return f"{type(namespace).__name__}: {attributes}"


def call(module, case):
    """Return how the call ends: with a namespace, an exit status or an exception."""
    try:
        with surroundings(case), contextlib.redirect_stderr(io.StringIO()):
            returned = getattr(callers, case.entry)(module, case)
    except SystemExit as stop:
        return {"status": stop.code or 0}
    except Exception as error:  # noqa: BLE001
        return {"raised": type(error).__name__}
    if isinstance(returned, tuple):
        namespace, unknown = returned
        return {"args": describe(namespace), "unknown": unknown}
    return {"args": describe(returned)}


def load(module, case, text):
    """Return what a run gives that has only this text, as a config file."""
    fields = {
        "line": "--config printed.json",
        "files": {"printed.json": text},
        "parameters": case.parameters,
    }
    return call(module, Case(fields))


def play(module, case):
    """Return the result of a case, and the config that it printed if it asked for one.

    `replay` is what the config that was printed just now loads to. `old_replay` is the same for
    the config that the release printed, and it is there only if the two differ.
    """
    with contextlib.redirect_stdout(io.StringIO()) as output:
        result = call(module, case)
    if "--print-config" not in case.argv or result != {"status": 0}:
        return {"result": result}
    printed = output.getvalue()
    with contextlib.redirect_stdout(io.StringIO()):
        result["replay"] = load(module, case, printed)
        if case.printed is not None:
            old_replay = load(module, case, json.dumps(case.printed))
            if old_replay != result["replay"]:
                result["old_replay"] = old_replay
    return {"result": result, "printed": printed}


def main():
    answers = []
    for job in json.load(sys.stdin):
        module = importlib.import_module(job["module"])
        answers.append(play(module, Case(job["case"])))
    json.dump(answers, sys.stdout)
