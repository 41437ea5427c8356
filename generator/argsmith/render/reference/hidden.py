"""What the reference must not show: hidden arguments and subcommands, and whatever names them."""

import ast
import re
from collections.abc import Iterable, Iterator

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.steps import Expr
from argsmith.model.values import Json

# A flag or a name inside a sentence.
TOKEN = re.compile(r"(?<![\w-])(-{0,2}\w+(?:[.-]\w+)*)")


def is_hidden(member: Argument | Command) -> bool:
    """An argument that only some variants hide is documented, with that condition."""
    return member.hidden is True


def shown_paths(module: Module) -> Iterator[tuple[Command, ...]]:
    return (path for path in module.walk() if not any(map(is_hidden, path)))


def gives_hidden(command: Command, given: dict[str, Json]) -> bool:
    members = [(command.members[name], value) for name, value in given.items()]
    return any(
        is_hidden(member) or (isinstance(member, Command) and gives_hidden(member, value))
        for member, value in members
    )


class Hidden:
    """The attributes and words that belong to hidden things alone."""

    def __init__(self, module: Module) -> None:
        attributes: dict[bool, set[str]] = {True: set(), False: set()}  # by whether hidden
        words: dict[bool, set[str]] = {True: set(), False: set()}
        for path in module.walk():
            inside = any(map(is_hidden, path))
            words[inside].update([path[-1].name, *path[-1].aliases])
            for a in path[-1].arguments:
                hidden = inside or is_hidden(a)
                attributes[hidden].add(a.dest)
                words[hidden].update(a.flags, a.negative_flags, filter(None, [a.env]))
        self._attributes = attributes[True] - attributes[False]
        self._words = words[True] - words[False]

    def in_text(self, text: str) -> bool:
        """Whether it names a hidden flag. Other names are ordinary words too."""
        return any(word[0] == "-" and word in self._words for word in TOKEN.findall(text))

    def in_code(self, expressions: Iterable[Expr]) -> bool:
        return bool(self._attributes or self._words) and any(
            self._in_node(node) for expression in expressions for node in ast.walk(expression.tree)
        )

    def _in_node(self, node: ast.AST) -> bool:
        match node:
            case (
                ast.Attribute(ast.Name("args"), name)
                | ast.Call(_, [ast.Name("args"), ast.Constant(str(name)), *_])
                | ast.Subscript(_, ast.Constant(str(name)))
            ):
                return name in self._attributes
            case ast.Dict(keys):
                return any(
                    isinstance(k, ast.Constant) and k.value in self._attributes for k in keys
                )
            case ast.Constant(str(text)):
                return text in self._words or self.in_text(text)
        return False
