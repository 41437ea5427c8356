"""Small repositories, their imported schemas, and what the real libraries say to those."""

import json
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

from argsmith.importers.description.notes import Notes
from argsmith.importers.from_dataclasses import describe
from argsmith.importers.writer import write_schema
from argsmith.schema.loader import load
from argsmith.scripts import TypedScript, find_typed
from argsmith.verify import verify_typed
from support import needs
from support.importing import left_behind
from support.project import import_file, write_module

HEAD = """\
import enum
import os
from dataclasses import InitVar, dataclass, field, replace
from pathlib import Path
from typing import *
"""


@dataclass
class Imported:
    typed: TypedScript
    schema: dict
    notes: Notes
    folder: Path

    @property
    def properties(self):
        return self.schema["properties"]

    def left(self):
        return left_behind(self.notes)

    def save(self):
        path = self.folder / "train.schema.json"
        path.write_text(json.dumps(self.schema, indent=2), encoding="utf-8")
        return path

    def parse(self, *words):
        return import_file(write_module(self.folder, self.schema)).parse_args(list(words))

    def verify(self):
        needs.installed(self.typed.library)
        return verify_typed(load(self.save()), self.typed)


def save(folder, files):
    """Write a script, or several files, and return the path of `train.py`."""
    for name, text in ({"train.py": files} if isinstance(files, str) else files).items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(HEAD + textwrap.dedent(text), encoding="utf-8")
    return next(folder.rglob("train.py"))


def import_script(folder, files, name="", python=sys.executable):
    (folder / "pyproject.toml").touch()
    typed = find_typed(save(folder, files), None, name)
    written = write_schema(describe(typed, python))
    return Imported(typed, json.loads(written.text), written.notes, folder)
