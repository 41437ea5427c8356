"""The kinds of output. A new one takes a module with `render`, its templates and a line here."""

import importlib
from collections.abc import Iterable
from pathlib import PurePosixPath

from argsmith.model.commands import Module

# Folder under generated/ -> module whose `render(module)` returns {file name: text}.
KINDS = {
    "parsers": "argsmith.render.python",
    "docs": "argsmith.render.markdown",
    "man": "argsmith.render.man",
    "completions": "argsmith.render.completions",
    "configs": "argsmith.render.config_schema",
}


def render(module: Module, kinds: Iterable[str] = KINDS) -> dict[PurePosixPath, str]:
    """Every file of these kinds, by its path under the output folder."""
    return {
        PurePosixPath(kind, name): text
        for kind in kinds
        for name, text in importlib.import_module(KINDS[kind]).render(module).items()
    }
