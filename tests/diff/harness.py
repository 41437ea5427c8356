"""Compare two schemas, and run command lines on their real generated modules."""

import contextlib
import io
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from unittest import mock

from argsmith.diff import compare
from argsmith.render import python
from argsmith.schema.loader import load
from support.project import import_file, write_schema


@dataclass
class Version:
    path: Path

    @classmethod
    def of(cls, folder, schema):
        folder.mkdir(exist_ok=True)
        return cls(write_schema(folder, schema))

    @cached_property
    def model(self):
        return load(self.path)

    @cached_property
    def module(self):
        target = self.path.with_name("real.py")
        target.write_text(python.draft(self.model), encoding="utf-8")
        return import_file(target)

    def run(self, words, environment=(), files=(), parser=None):
        """The attributes as text; or "exits" after help; or "fails"."""
        for name, text in dict(files).items():
            self.path.with_name(name).write_text(text, encoding="utf-8")
        command = next((c for c in self.model.parsers if c.name == parser), None)
        name = command.exports[0][0] if command else "parse_args"
        parameters = {p.name: False for p in self.model.command.parameters if not p.default}
        with (
            mock.patch.dict(os.environ, environment) if environment else contextlib.nullcontext(),
            contextlib.chdir(self.path.parent),
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            try:
                args = getattr(self.module, name)(argv=list(words), **parameters)
            except SystemExit as stop:
                return "fails" if stop.code else "exits"
            except AttributeError:  # a step reads what only another subcommand has
                return "fails"
        return {name: repr(value) for name, value in vars(args).items()}


def survives(before, after):
    """Whether a working run still gives each attribute that it gave."""
    if isinstance(before, dict) and isinstance(after, dict):
        return before.items() <= after.items()
    return before == after


def checked_changes(old, new):
    """The changes, once each example has been seen to work before and to break now."""
    changes = compare(old.model, new.model)
    for change in changes:
        if example := change.example:
            line = example.line
            run = line.argv, line.env, line.files, example.parser
            before, after = old.run(*run), new.run(*run)
            assert change.breaking
            assert before != "fails", change
            assert not survives(before, after), change
            assert after == "fails" or not example.new.startswith("error"), change
    return changes
