"""The class of a module's parsers: argparse's own, or one made of the parts that it needs."""

from dataclasses import dataclass
from typing import Literal

from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.render.python import code
from argsmith.render.python.argument_table import default_is_no_word
from argsmith.render.python.context import ModuleContext


@dataclass(frozen=True)
class ParserClass:
    """A `stock` class only runs steps. A `recording` one also knows what was given."""

    kind: Literal["argparse", "stock", "recording"]
    source: str


def recording_class(context: ModuleContext) -> ParserClass:
    """Return the simplest class for this module that knows what was given."""
    parts = _parts(context.module)
    is_joined = len(parts) > 1
    return ParserClass("recording", context.parser_class if is_joined else context.helper(parts[0]))


def joined_classes(context: ModuleContext) -> list[code.Class]:
    """Return the class that joins the parts of the run time, if the module needs several."""
    parts = _parts(context.module)
    if len(parts) == 1:
        return []
    bases = ", ".join(map(context.helper, parts))
    return [code.Class(context.parser_class, bases, (), "The parts that this command line needs.")]


def tests_requirements_late(module: Module) -> bool:
    """Return whether the run time, and not argparse, tests `required` and exclusive groups."""
    return module.command.modern or "_LateRequirements" in _stock_parts(module)


def _parts(module: Module) -> list[str]:
    parts = _modern_parts(module) if module.command.modern else _stock_parts(module)
    if any(_has_old_flags(path[-1]) for path in module.walk()):
        parts.insert(0, "_OldFlags")
    return parts


def _stock_parts(module: Module) -> list[str]:
    commands = [path[-1] for path in module.walk()]
    parts = []
    if any(command.subcommands for command in commands):
        parts.append("_Subcommands")
    has_other_sources = any(command.has_other_sources for command in module.commands)
    if has_other_sources or any(map(_has_old_flags, commands)):
        if any(map(_has_requirements, commands)):
            parts.append("_LateRequirements")
        parts.append("_LateDefaults")
    return parts or ["_BaseParser"]


def _modern_parts(module: Module) -> list[str]:
    commands = [path[-1] for path in module.walk()]
    arguments = [argument for command in commands for argument in command.arguments]
    parts = _word_parts(commands, arguments)
    if not parts:  # else they bring these with them
        parts.append("_Modern")
        if any(map(_has_requirements, commands)):
            parts.append("_LateRequirements")
        has_other_sources = any(command.has_other_sources for command in module.commands)
        if has_other_sources or any(map(default_is_no_word, arguments)):
            parts.append("_LateDefaults")
    if any(isinstance(a.reader, r.Append | r.AppendConst | r.Extend) for a in arguments):
        parts.append("_Appending")
    if any(map(_may_share_a_container, arguments)):
        parts.append("_FreshDefaults")
    extensions = _extensions(commands, arguments)
    return [*extensions, *(part for part in parts if part != "_Modern" or not extensions)]


def _extensions(commands: list[Command], arguments: list[Argument]) -> list[str]:
    """Return the parts that let the modern style take dotted flags and whole lists."""
    parts = []
    if any(command.has_tree for command in commands):
        parts.append("_Tree")
    elif any(command.removals for command in commands):
        parts.append("_KeyedFlags")
    if any(isinstance(a.reader, r.WordsReader) and a.reader.takes_literal for a in arguments):
        parts.append("_WholeLists")
    return parts


def _has_old_flags(command: Command) -> bool:
    return any(old.flags for argument in command.arguments for old in argument.formerly)


def _word_parts(commands: list[Command], arguments: list[Argument]) -> list[str]:
    """Return the parts for words that no flag takes."""
    has_subcommands = any(command.subcommands for command in commands)
    if not has_subcommands and not any(argument.positional for argument in arguments):
        return []
    parts = []
    if any(argument.flags and argument.nargs in ("?", "*", "+") for argument in arguments):
        parts.append("_GreedyFlags")
    if has_subcommands:
        parts.append("_ModernSubcommands")
    return parts or ["_Positionals"]


def _has_requirements(command: Command) -> bool:
    if command.subparsers and command.subparsers.required:
        return True
    has_required = any(argument.required for argument in command.arguments)
    return has_required or any(group.exclusive for group in command.groups)


def _may_share_a_container(argument: Argument) -> bool:
    """Return whether its default or its constant may be something that a step can change."""
    if argument.default_expr:
        return True
    if argument.section:
        return False
    literals = filter(None, (argument.default, argument.const))
    return any(isinstance(literal.value, list | dict) for literal in literals)
