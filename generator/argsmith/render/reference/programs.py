"""The words that start a command: the script, and the flag that picks one of its parsers."""

import re

from argsmith.analysis.spelling import spell_argument
from argsmith.model.commands import Command, Module
from argsmith.render.reference.hidden import is_hidden


def program(module: Module, top: Command) -> list[str]:
    """Return the words before the arguments of an independent command."""
    words = [top.options.script] if top.options.script else _named_by_prog(module, top)
    if words[0].endswith(".py"):
        words.insert(0, "python")
    return [*words, *_picking(module, top)]


def script_name(module: Module, top: Command) -> str:
    """Return what people call the command's script, such as `train.py`."""
    return top.options.script or " ".join(_named_by_prog(module, top))


def _named_by_prog(module: Module, top: Command) -> list[str]:
    """Return the words of `prog`. With none, or only a phrase, the script has the schema's name."""
    prog = top.options.prog or ""
    words = prog.split()
    is_phrase = len(words) > 1 and words[0] != module.name and not re.search(r"\.| -", prog)
    return words if words and not is_phrase else [f"{module.name}.py"]


def _picking(module: Module, top: Command) -> list[str]:
    """Return the words with which the main parser hands the line to another: `--type cnn`.

    That takes two parsers that leave each other's words alone, and a choice of the other's name.
    """
    main = module.command
    if top is main or not (main.options.ignore_unknown and top.options.ignore_unknown):
        return []
    for argument in main.arguments:
        if top.name in (argument.schema.choices or ()) and not is_hidden(argument):
            return spell_argument(argument, top.name, modern=main.modern) or []
    return []
