"""Which word of a command names a Python script, whatever starts it."""

import itertools
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from argsmith.execution.shell.scopes import Items
from argsmith.execution.shell.text import MARK, MORE_WORDS, UNKNOWN, Text

# These start the script that follows them. So may a command that is in neither list.
_LAUNCHER = re.compile(
    r"(python|pypy)[\d.]*(\.exe)?|torchrun|accelerate|deepspeed|colossalai|composer|fabric"
    r"|srun|mpirun|mpiexec|horovodrun|jsrun|aprun|poprun|uv|poetry|pdm|pixi"
    r"|nohup|time|timeout|env|exec|sudo|nice|xvfb-run"
)
_LAUNCHER_MODULE = re.compile(
    r"torch\.distributed\.(run|launch)|torch_xla\..*|accelerate\.commands\..*|deepspeed\..*"
    r"|paddle\.distributed\.launch|apex\.parallel\.multiproc|cProfile|profile|debugpy|i?pdb"
)
# These take a script as a file to work on, or read its flags themselves.
_TOOL = re.compile(
    r"echo|printf|alias|cat|less|more|head|tail|wc|e?grep|rg|sed|awk|diff|patch|find|ls|cp|mv|rm"
    r"|ln|chmod|chown|touch|tar|zip|scp|rsync|wget|curl|git|vim?|nano|emacs|code|test|pkill|pgrep"
    r"|pip3?|black|isort|ruff|flake8|pylint|mypy|pyright|yapf|pytest|unittest|doctest|py_compile"
    r"|pyinstaller|jupytext|streamlit|modal|ipython3?|argsmith|usage:"
)
_CHANGES_FOLDER = ("-C", "-D", "--chdir", "--directory", "-w", "--workdir", "--pwd", "-wdir")
_MODULE = re.compile(r"[A-Za-z_][\w-]*(\.[\w-]+)*")


@dataclass(frozen=True)
class Launch:
    """A word that may name the script."""

    index: int
    paths: tuple[str, ...]  # the files that it may stand for
    is_module: bool
    is_sure: bool  # what stands before it is known to start it
    is_elsewhere: bool  # a launcher runs it in another folder


def mentions_script(words: Sequence[str]) -> bool:
    """Return whether a command is worth a closer look."""
    return any(word.endswith(".py") or word in ("-m", "--module") for word in words)


def launches(words: Sequence[str]) -> Iterator[Launch]:
    """Yield the modules that the command runs, and then its script.

    A module of another project may be a launcher itself, as `torch.distributed.run` is.
    """
    is_sure = "/" in words[0]  # a script may be the command itself
    is_for_tool = is_python = is_elsewhere = False
    for index, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        name = os.path.basename(word)
        is_module = before in ("-m", "--module") and bool(_MODULE.fullmatch(word))
        is_elsewhere |= word.partition("=")[0] in _CHANGES_FOLDER
        if word.endswith(".py") and not word.startswith("-"):
            is_value = not is_sure and before.startswith("-") and before != "--"
            if not is_for_tool and not is_value:
                yield Launch(index, (word,), False, is_sure, is_elsewhere)
            return
        if _TOOL.fullmatch(MARK.sub("", name)) and (is_module or not before.startswith("-")):
            if index == 0:
                return
            is_for_tool = True
        elif is_module and is_sure and not is_for_tool:
            stem = word.replace(".", "/")
            yield Launch(index, (f"{stem}.py", f"{stem}/__main__.py"), True, is_sure, is_elsewhere)
            is_sure, is_python = bool(_LAUNCHER_MODULE.fullmatch(word)), False
        elif _LAUNCHER.fullmatch(name) or (index == 0 and MARK.search(name)):
            is_sure, is_for_tool, is_python = True, False, name.startswith("python")
        elif is_python and word == "-c":
            return
        elif index == 0 or (is_python and "-" not in word + before and word.isascii()):
            is_sure = False


def script_words(words: Items, index: int) -> Items:
    """Return the words after the script. `xargs` and `parallel` fill in and add some."""
    before, after = [word.chars for word in words[:index]], words[index + 1 :]
    if not {"xargs", "parallel"} & set(before):
        return after
    replaced = re.search(r"(?:^| )-I ?(\S+)", " ".join(before))
    filled = []
    for word in itertools.takewhile(lambda word: not word.chars.startswith(":::"), after):
        is_filled_in = replaced and replaced[1] in word.chars
        filled.append(Text.made_at(UNKNOWN, word.offsets[0]) if is_filled_in else word)
    return *filled, Text.made_at(MORE_WORDS, words[index].offsets[0])
