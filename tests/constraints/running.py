"""Generate a module without black, and ask it about command lines."""

import contextlib
import io
from dataclasses import dataclass
from pathlib import Path

from argsmith.render import python
from support.project import import_source, model_of


@dataclass
class Outcome:
    values: dict | None  # None after a usage error
    error: str = ""  # what follows "error: "


def imported(model):
    source = python.draft(model)
    module = import_source(source, Path(f"{model.name}.py"))
    module.source = source
    return module


def drafted(folder, schema):
    return imported(model_of(folder, schema))


def run(module, words):
    with contextlib.redirect_stderr(io.StringIO()) as stderr:
        try:
            return Outcome(vars(module.parse_args(words)))
        except SystemExit as stop:
            assert stop.code == 2
    return Outcome(None, stderr.getvalue().partition("error: ")[2].partition("\n")[0])
