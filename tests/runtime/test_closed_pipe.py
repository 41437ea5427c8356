"""A reader that has gone away, as `head` does, is no reason for a message."""

import os
import subprocess

import pytest

from support import needs
from support.project import write_module

PARSER = {"print_config": True, "config": True, "explain": True, "version": "1"}
PROPERTIES = {"lr": {"type": "number", "default": 0.1}, "fit": {"x-command": {}}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    for style in ("stock", "modern"):
        schema = {"x-parser": {**PARSER, "style": style}, "properties": PROPERTIES}
        write_module(folder, schema, style)
    return folder


@pytest.mark.parametrize("version", [needs.VERSIONS[0], needs.VERSIONS[-1]])
@pytest.mark.parametrize(
    ("style", "line"),
    [
        ("stock", "--print-config"),
        ("stock", "--explain"),
        ("modern", "--print-config"),
        ("modern", "--explain"),
        ("modern", "--help"),
        ("modern", "fit --help"),
        ("modern", "--version"),
    ],
)
def test_printing_into_a_closed_pipe_is_silent(folder, version, style, line):
    code = f"import {style}; {style}.parse_args()"
    command = [needs.python(version), "-S", "-B", "-E", "-c", code, *line.split()]
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        done = subprocess.run(command, cwd=folder, stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (141, b"")
