"""The shell text in each kind of file."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from argsmith.execution.shell.text import Text
from argsmith.scan.snippets import docstrings, makefiles, pages
from argsmith.scan.snippets.snippet import Snippet

Reader = Callable[[str], Iterable[Snippet]]

_SHEBANG = re.compile(rb"(\xef\xbb\xbf)?#!.*\b(ba|z|da|k)?sh\b")
_SHELL_SUFFIXES = ".sh .bash .zsh .sbatch .slurm .slrm .sl .sub .job .pbs .lsf .sge"


def _whole_script(text: str) -> list[Snippet]:
    return [Snippet(Text.at(text))]


_BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys(_SHELL_SUFFIXES.split(), _whole_script),
    **dict.fromkeys((".md", ".markdown", ".mdx"), pages.in_markdown),
    ".rst": pages.in_rst,
    ".py": docstrings.in_python,
    ".mk": makefiles.in_makefile,
}


def reader_for(path: Path) -> Reader | None:
    """Return the function that finds the shell text in a file; None if its kind has none."""
    if path.name.lower() in ("makefile", "gnumakefile"):
        return makefiles.in_makefile
    if path.suffix or not path.is_file():
        return _BY_SUFFIX.get(path.suffix.lower())
    try:
        with path.open("rb") as file:
            return _whole_script if _SHEBANG.match(file.readline(200)) else None
    except OSError:
        return None
