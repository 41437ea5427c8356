"""Which names and attributes may stand for the same object, going by the assignments alone."""

import ast
from collections.abc import Iterable, Iterator

from argsmith.scripts import syntax

_IN_PLACE_OPERATORS = ast.Add | ast.Sub | ast.Mult | ast.BitOr | ast.BitAnd | ast.BitXor
_GIVE_PARTS = frozenset({"get", "items", "setdefault", "values"})  # methods of a container
_DISPLAYS = ast.List | ast.Tuple | ast.Set | ast.Dict
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Aliases:
    """The places of one body, such as `xs` and `args.xs`, that share an object or a part of one."""

    def __init__(self, body: Iterable[ast.stmt]) -> None:
        self._links: dict[str, list[ast.expr]] = {}  # by the source of a place
        for node in syntax.own_nodes(body):
            match node:
                case ast.Assign(targets=targets, value=value):
                    self._link([*targets, value])
                case ast.AnnAssign(target=target, value=ast.expr() as value):
                    self._link([target, value])
                case ast.For(target=target, iter=value):
                    self._link([target, value])

    def of(self, node: ast.expr) -> list[ast.expr]:
        """Return the other places through which a change of this one may show."""
        own = set(map(ast.unparse, _places(node)))
        found: dict[str, ast.expr] = {}
        waiting = sorted(own)
        while waiting:
            for other in self._links.get(waiting.pop(), ()):
                source = ast.unparse(other)
                if source not in own and source not in found:
                    found[source] = other
                    waiting.append(source)
        return list(found.values())

    def changed_by(self, statement: ast.stmt) -> list[ast.expr]:
        """Return the places that a statement may change under another name."""
        nodes = list(syntax.own_nodes([statement]))
        changed = [ast.Name(name) for name in sorted(syntax.names_changed(nodes))]
        found = []
        for name in changed:
            found += self.of(name)
        for node in nodes:
            if isinstance(node, ast.AugAssign) and may_work_in_place(node):
                found += self.of(node.target)
        return found

    def _link(self, sides: list[ast.expr]) -> None:
        places: list[ast.expr] = []
        for side in sides:
            places += _places(side)
        for place in places:
            self._links.setdefault(ast.unparse(place), []).extend(places)


def may_work_in_place(statement: ast.AugAssign) -> bool:
    """Return whether a statement such as `a += b` may change the object that `a` holds."""
    is_scalar = isinstance(statement.value, ast.Constant | ast.JoinedStr)
    if is_scalar and not isinstance(statement.op, ast.Mult):  # a list can be repeated
        return False
    return isinstance(statement.op, _IN_PLACE_OPERATORS)


def is_collection(node: ast.expr) -> bool:
    """Return whether an expression is a list, tuple, set, dict or generator that is written out."""
    return isinstance(node, _DISPLAYS | _COMPREHENSIONS)


def _places(node: ast.expr | None) -> Iterator[ast.expr]:
    """Yield the names and attributes whose object a value may be, hold, or be a part of."""
    parts: list[ast.expr] = []
    match node:
        case ast.Attribute(value=owner, attr="__dict__"):
            parts = [owner]
        case ast.Name() | ast.Attribute():
            yield node
        case ast.Subscript(value=owner, slice=index) if not isinstance(index, ast.Slice):
            parts = [owner]
        case ast.IfExp(body=yes, orelse=no):
            parts = [yes, no]
        case ast.BoolOp(values=values) | ast.Dict(values=values):
            parts = values
        case ast.List(elts=values) | ast.Tuple(elts=values):
            parts = values
        case ast.Call(func=ast.Name(id="vars" | "getattr"), args=[owner, *_]):
            parts = [owner]
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in _GIVE_PARTS:
            parts = [owner]
    for part in parts:
        yield from _places(part)
