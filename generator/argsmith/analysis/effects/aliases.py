"""Which places a value may come from, so that changing it in place is seen to change them."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from argsmith import pysource
from argsmith.analysis.effects.events import ANY_ATTRIBUTE, ANY_VARIABLE, Place, Space
from argsmith.analysis.effects.sections import Sections

# These give a new container, which holds the same items as those that they are given.
_COPYING_FUNCTIONS = ("dict", "enumerate", "list", "reversed", "sorted", "tuple", "zip")
_COPYING_METHODS = ("copy", "items", "values")
_CONTAINERS = ast.List | ast.Tuple | ast.Dict | ast.BinOp


@dataclass(frozen=True)
class _Origin:
    """The value of a place, or with `deep` also whatever that value holds."""

    place: Place
    deep: bool


class Aliases:
    """The assignments seen so far in one list of steps. None is ever forgotten."""

    def __init__(self, sections: Sections | None) -> None:
        """`sections` are those of the namespace, or None where `args` is no namespace."""
        self._has_namespace = sections is not None
        self.sections = sections or {}
        self._assigned: dict[_Origin, list[_Origin]] = {}

    def place_of(self, node: ast.AST) -> Place | None:
        """Return the place that a node names outright, as `args.x` and `os.environ["X"]` do."""
        match node:
            case ast.Name() | ast.Call(ast.Name("vars"), [_]) if self._is_namespace(node):
                return ANY_ATTRIBUTE
            case ast.Name(name):
                return Place(Space.LOCAL, name)
            case ast.Attribute(owner, name) if self.is_args(owner):
                return Place(Space.ATTRIBUTE, name)
            case ast.Call(ast.Name("getattr"), [owner, key, *_]) if self.is_args(owner):
                return named_by(key, Space.ATTRIBUTE)
            case ast.Attribute(owner, str(name)) | ast.Call(
                ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]
            ) if section := self.section_of(owner):
                return Place(Space.ATTRIBUTE, f"{section}.{name}")
            case ast.Attribute() if is_environ(node):
                return ANY_VARIABLE
            case ast.Subscript(owner, key) if is_environ(owner):
                return named_by(key, Space.VARIABLE)
        return None

    def section_of(self, node: ast.AST) -> str | None:
        """Return the attribute of the section that a node names outright, if it names one."""
        place = self.place_of(node) if self.sections else None
        is_section = place and place.space is Space.ATTRIBUTE and place.name in self.sections
        return place.name if place and is_section else None

    def member_of(self, owner: ast.expr, key: ast.expr) -> Place | None:
        """Return the place that `getattr(owner, key)` names, in the namespace or in a section."""
        if self.is_args(owner):
            return named_by(key, Space.ATTRIBUTE)
        return self.place_of(ast.Call(ast.Name("getattr"), [owner, key], []))

    def is_args(self, node: ast.AST) -> bool:
        """Return whether the node is the name `args`, and that is the namespace here."""
        return self._has_namespace and isinstance(node, ast.Name) and node.id == "args"

    def assign(self, target: ast.expr, value: ast.expr, *, unpacks: bool = False) -> None:
        """Note that the target gets this value, or with `unpacks` one of its items."""
        if isinstance(target, ast.Tuple | ast.List):
            for index, part in enumerate(target.elts):
                if not unpacks and _is_parallel(target, value):
                    self.assign(part, _items(value)[index])
                else:
                    self.assign(part, value, unpacks=True)
        elif place := self.place_of(target):
            self._link(_Origin(place, deep=False), value, deep=unpacks)
            self._link(_Origin(place, deep=True), value, deep=True)
        else:  # an item: its container now holds the value
            for container in list(self._origins(target, deep=False)):
                self._link(container, value, deep=True)

    def places(self, value: ast.AST, *, deep: bool = False) -> list[Place]:
        """Return the places that may change with this value, or with `deep` with a part of it."""
        found: dict[_Origin, None] = {}
        pending = list(self._origins(value, deep=deep))
        while pending:
            origin = pending.pop()
            if origin not in found:
                found[origin] = None
                pending += self._assigned.get(origin, [])
        return list(dict.fromkeys(origin.place for origin in found))

    def _is_namespace(self, node: ast.Name | ast.Call) -> bool:
        return self.is_args(node.args[0] if isinstance(node, ast.Call) else node)

    def _link(self, origin: _Origin, value: ast.expr, *, deep: bool) -> None:
        self._assigned.setdefault(origin, []).extend(self._origins(value, deep=deep))

    def _origins(self, node: ast.AST, *, deep: bool) -> Iterator[_Origin]:
        if place := self.place_of(node):
            if place.space is not Space.VARIABLE or place == ANY_VARIABLE:  # text cannot change
                yield _Origin(place, deep)
            return
        for alternative in _alternatives(node):
            yield from self._origins(alternative, deep=deep)
        owner = _owner(node)
        if owner and not is_environ(owner):
            yield from self._origins(owner, deep=True)
        if deep:
            for content in _contents(node):
                yield from self._origins(content, deep=True)


def named_by(key: ast.expr, space: Space) -> Place:
    """Return the place whose name is the value of `key`."""
    if isinstance(key, ast.Constant) and isinstance(key.value, str):
        return Place(space, key.value)
    return Place(space, computed_by=pysource.unparse(key))


def is_environ(node: ast.AST) -> bool:
    """Return whether the node is `os.environ`."""
    match node:
        case ast.Attribute(ast.Name("os"), "environ"):
            return True
    return False


def _alternatives(node: ast.AST) -> list[ast.expr]:
    """Return the expressions of which the node gives one."""
    match node:
        case ast.IfExp(_, first, second):
            return [first, second]
        case ast.BoolOp(_, values):
            return values
    return []


def _owner(node: ast.AST) -> ast.expr | None:
    """Return the expression of whose value the node gives a part."""
    match node:
        case ast.Subscript(_, ast.Slice()):
            return None
        case (
            ast.Subscript(owner)
            | ast.Attribute(owner)
            | ast.Starred(owner)
            | ast.Call(ast.Attribute(owner, "get" | "setdefault"))
            | ast.Call(ast.Name("getattr"), [owner, *_])
        ):
            return owner
    return None


def _contents(node: ast.AST) -> list[ast.AST]:
    """Return the expressions whose values or items a new container holds."""
    match node:
        case ast.Subscript(owner, ast.Slice()):
            return [owner]
        case ast.Call(ast.Name(name), given, keywords) if name in _COPYING_FUNCTIONS:
            return [*given, *(keyword.value for keyword in keywords)]
        case ast.Call(ast.Attribute(owner, method), given) if method in _COPYING_METHODS:
            return [owner, *given]
        case ast.ListComp(item) | ast.GeneratorExp(item) | ast.DictComp(_, item):
            return [item]
    return list(ast.iter_child_nodes(node)) if isinstance(node, _CONTAINERS) else []


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple | ast.List) else []


def _is_parallel(target: ast.expr, value: ast.expr) -> bool:
    """Return whether each target has a value written for it, as in `a, b = x, y`."""
    has_star = any(isinstance(item, ast.Starred) for item in _items(value))
    return len(_items(target)) == len(_items(value)) and not has_star
