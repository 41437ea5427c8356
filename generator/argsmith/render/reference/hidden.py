"""What the reference must not show: hidden arguments and subcommands, and whatever names them."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from argsmith.analysis.tree import present_arguments
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.steps import Expr, attribute_path
from argsmith.model.values import Json

# A flag or a name inside a sentence.
TOKEN = re.compile(r"(?<![\w-])(-{0,2}\w+(?:[.-]\w+)*)")


def is_hidden(member: Argument | Command) -> bool:
    """Return whether it is always hidden. One that only some variants hide is documented."""
    return member.hidden is True


def shown_paths(module: Module) -> Iterator[tuple[Command, ...]]:
    """Return the path to each command that is not hidden, nor below a hidden one."""
    return (path for path in module.walk() if not any(map(is_hidden, path)))


def gives_hidden(command: Command, given: dict[str, Json]) -> bool:
    """Return whether an example gives a hidden argument or subcommand."""
    arguments = [each for each in present_arguments(command, given) if each.name in given]
    return any(map(is_hidden, arguments)) or any(
        is_hidden(subcommand) or gives_hidden(subcommand, given[subcommand.name])
        for subcommand in command.subcommands
        if subcommand.name in given
    )


@dataclass
class _Names:
    """What some arguments and commands are called."""

    attributes: set[str] = field(default_factory=set)  # dotted inside a section
    keys: set[str] = field(default_factory=set)  # those, and the last part of each
    words: set[str] = field(default_factory=set)  # flags, variables and subcommands

    def add(self, argument: Argument) -> None:
        self.attributes.add(argument.dest)
        self.keys.update([argument.dest, argument.dest.rpartition(".")[2]])
        self.words.update(argument.flags, argument.negative_flags)
        self.words.update(flag for old in argument.formerly for flag in old.flags)
        if argument.env:
            self.words.add(argument.env)


class Hidden:
    """The attributes and words that belong to hidden things alone."""

    def __init__(self, module: Module) -> None:
        hidden, shown = _Names(), _Names()
        for path in module.walk():
            command = path[-1]
            of_command = hidden if any(map(is_hidden, path)) else shown
            of_command.words.update([command.name, *command.aliases])
            for argument in command.arguments:
                names = hidden if is_hidden(argument) else of_command
                names.add(argument)
        self._attributes = hidden.attributes - shown.attributes
        self._keys = hidden.keys - shown.keys
        self._words = hidden.words - shown.words

    def in_text(self, text: str) -> bool:
        """Return whether it names a hidden flag. Other names are ordinary words too."""
        return any(word[0] == "-" and word in self._words for word in TOKEN.findall(text))

    def in_code(self, expressions: Iterable[Expr]) -> bool:
        """Return whether any of the expressions names something hidden."""
        if not (self._attributes or self._words):
            return False
        return any(
            self._in_node(node) for expression in expressions for node in ast.walk(expression.tree)
        )

    def _in_node(self, node: ast.AST) -> bool:
        match node:
            case ast.Attribute():
                return attribute_path(node) in self._attributes
            case ast.Call(_, [ast.Name("args"), ast.Constant(str(name)), *_]):
                return name in self._attributes
            case ast.Call(_, [holder, ast.Constant(str(name)), *_]) if attribute_path(holder):
                return f"{attribute_path(holder)}.{name}" in self._attributes
            case ast.Subscript(_, ast.Constant(str(name))):
                return name in self._keys
            case ast.Dict(keys):
                return any(isinstance(k, ast.Constant) and k.value in self._keys for k in keys)
            case ast.Constant(str(text)):
                return text in self._words or self.in_text(text)
        return False
