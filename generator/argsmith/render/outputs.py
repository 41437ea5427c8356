"""The kinds of output. A new one takes a module with `render`, its templates and a line here."""

import importlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from argsmith.model.commands import Module
from argsmith.render.checksum import seal


@dataclass(frozen=True)
class Kind:
    """One kind of output. Its files are called NAME and one of the suffixes."""

    renderer: str  # the module whose `render(module)` returns {file name: text}
    suffixes: tuple[str, ...]


# By folder under generated/.
KINDS = {
    "parsers": Kind("argsmith.render.python", (".py",)),
    "docs": Kind("argsmith.render.markdown", (".md",)),
    "man": Kind("argsmith.render.man", (".1",)),
    "completions": Kind("argsmith.render.completions", (".bash", ".zsh", ".fish")),
    "configs": Kind("argsmith.render.config_schema", (".config.json",)),
}


def render(module: Module, kinds: Iterable[str] = KINDS) -> dict[PurePosixPath, str]:
    """Return every file of these kinds, with its checksum, by its path under the output folder."""
    files = {}
    for kind in kinds:
        renderer = importlib.import_module(KINDS[kind].renderer)
        for name, text in renderer.render(module).items():
            files[PurePosixPath(kind, name)] = seal(text)
    return files
