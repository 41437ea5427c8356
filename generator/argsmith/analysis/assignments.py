"""What a command's steps may put into each attribute, at any depth."""

import ast
from collections.abc import Iterator

from argsmith.analysis.effects import Access, Effects, Space, Verb
from argsmith.model import steps as s
from argsmith.model.commands import Command, Module
from argsmith.model.values import Json, JsonLiteral

# The attributes that lead to a value from `args`, with ITEM for an item of a list or a map.
AttributePath = tuple[str, ...]
ITEM = "[]"


class Assignments:
    """The assignments of one independent command, its subcommands and the functions they call."""

    def __init__(self, module: Module, command: Command) -> None:
        # By attribute: each value that a step gives it, or None for one that is no constant.
        self._values: dict[AttributePath, list[JsonLiteral | None]] = {}
        self._by_alias: set[tuple[AttributePath, str]] = set()  # that name, somewhere in there
        self._changed: set[AttributePath] = set()  # anything in these may change

        commands = [path[-1] for path in command.walk()]
        for first in module.parsers:
            if first.name == command.options.first:  # its results are the command's defaults
                commands.append(first)
                for argument in first.arguments:
                    self._note(tuple(argument.dest.split(".")), None)
        self._effects = Effects(module, commands)
        owners: list[Command | s.Function] = [*commands, *self._effects.functions.values()]
        for owner in owners:
            for step in s.walk(owner.steps):
                self._add_step(step)

    def is_named(self, path: AttributePath) -> bool:
        """Return whether a step sets this very attribute."""
        by_alias = any((holder, path[-1]) in self._by_alias for holder in _holders(path))
        return by_alias or path in self._values

    def values(self, path: AttributePath) -> list[Json] | None:
        """Return the values that steps may put there; None if they may put any."""
        for holder in _holders(path):
            if holder in self._changed or (holder, path[-1]) in self._by_alias:
                return None
            if None in self._values.get(holder, ()):
                return None
        literals = self._values.get(path, [])
        return None if None in literals else [each.value for each in literals if each]

    def _note(self, path: AttributePath, value: JsonLiteral | None) -> None:
        self._values.setdefault(path, []).append(value)

    def _add_step(self, step: s.Step) -> None:
        for expression in step.expressions:
            accesses = [
                access
                for access in self._effects.accesses([expression])
                if access.place.space is Space.ATTRIBUTE and not access.reads
            ]
            if isinstance(step, s.Set) and expression is step.target and accesses:
                self._add_assignment(step, accesses)
            elif not isinstance(step, s.Unset):
                for access in accesses:
                    self._add_access(access)

    def _add_assignment(self, step: s.Set, accesses: list[Access]) -> None:
        target = step.target.tree
        if named := attributes_to(target):
            for value in _constants(step.value.tree):
                self._note(named, value)
        elif isinstance(target, ast.Attribute):
            for path in map(_path_of, accesses):
                holder = path[:-1] if path[-1:] == (target.attr,) else path
                self._by_alias.add((holder, target.attr))
        else:
            for access in accesses:
                self._add_access(access)

    def _add_access(self, access: Access) -> None:
        path = _path_of(access)
        if access.verb is Verb.SET and path:
            self._note(path, None)
        elif access.verb is not Verb.REMOVE:
            self._changed.add(path)


def attributes_to(node: ast.AST) -> AttributePath | None:
    """Return the attributes, if the node is of the form `args.a.b`."""
    dotted = s.attribute_path(node)
    return tuple(dotted.split(".")) if dotted else None


def _path_of(access: Access) -> AttributePath:
    return tuple(access.place.name.split(".")) if access.place.name else ()


def _holders(path: AttributePath) -> Iterator[AttributePath]:
    """Yield the path of each value around this one, from that of `args` itself."""
    return (path[:end] for end in range(len(path)))


def _constants(node: ast.expr) -> list[JsonLiteral | None]:
    """Return the values that an expression may have, with None for one that is no constant."""
    match node:
        case ast.IfExp(_, first, second):
            return [*_constants(first), *_constants(second)]
        case ast.Constant(None | str() | int() | float() as value):
            return [JsonLiteral(value)]
    return [None]
