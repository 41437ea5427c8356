"""Generate a module without black, and ask it about command lines."""

import contextlib
import io
import types
from dataclasses import dataclass

from argsmith.render import python
from support.project import model_of


@dataclass
class Outcome:
    values: dict | None  # None after a usage error
    error: str = ""  # what follows "error: "


def imported(model):
    module = types.ModuleType(model.name)
    module.__file__ = f"{model.name}.py"
    module.source = python.draft(model)
    exec(compile(module.source, module.__file__, "exec"), vars(module))  # noqa: S102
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
