import json
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

from argsmith.importers.description.notes import Notes
from argsmith.importers.from_argparse.running.runner import Runner
from argsmith.importers.from_argparse.whole_script import describe
from argsmith.importers.writer import write_schema
from argsmith.model.commands import Module
from argsmith.render import python
from argsmith.schema.loader import load
from argsmith.scripts import Script, resolve
from importer.kinds import HEAD
from support.importing import left_behind
from support.project import import_file


@dataclass
class Imported:
    script: Script
    schema: dict
    notes: Notes
    model: Module
    folder: Path

    @property
    def properties(self):
        return self.schema["properties"]

    def left(self):
        return left_behind(self.notes)

    def parse(self, *words):
        path = self.folder / "generated.py"
        path.write_text(python.source(self.model), encoding="utf-8")
        return vars(import_file(path).parse_args(list(words)))


@pytest.fixture
def save(tmp_path):
    """Write a script, or several files, and return the path of `train.py`."""

    def write(files):
        for name, text in ({"train.py": files} if isinstance(files, str) else files).items():
            (tmp_path / name).write_text(HEAD + textwrap.dedent(text), encoding="utf-8")
        return tmp_path / "train.py"

    return write


@pytest.fixture
def imported(save, tmp_path):
    def run_import(files, entry="", *, run=False):
        script = resolve(f"{save(files)}{entry}")
        result = write_schema(describe(script, Runner(script) if run else None))
        path = tmp_path / "train.schema.json"
        path.write_text(result.text, encoding="utf-8")
        return Imported(script, json.loads(result.text), result.notes, load(path), tmp_path)

    return run_import
