"""Whether a function that parses returns the namespace itself, or something more."""

import ast
from collections.abc import Mapping

from argsmith.scripts import syntax

_NOT_NAMESPACES = frozenset({"vars", "dict", "edict", "list", "tuple", "str"})


class Results:
    """The results of one function, given its calls that give the namespace."""

    def __init__(
        self, function: ast.FunctionDef, calls: list[ast.Call], definitions: Mapping[str, ast.stmt]
    ) -> None:
        self._calls = calls
        self._definitions = definitions
        self._holders: set[str] = set()
        nodes = list(syntax.own_nodes(function.body))
        for node in nodes:
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                self._follow(syntax.targets_of(node), node.value)
        self._values = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]

    def are_only_the_namespace(self) -> bool:
        """Return whether each result is the namespace, with nothing beside or around it."""
        return all(map(self._is_namespace, self._values))

    def position(self) -> int | None:
        """Return where the namespace stands in a tuple that is returned, if it does."""
        for value in self._values:
            if isinstance(value, ast.Tuple):
                for position, part in enumerate(value.elts):
                    if self._is_namespace(part):
                        return position
        return None

    def _follow(self, targets: list[ast.expr], value: ast.expr) -> None:
        for target in targets:
            if isinstance(target, ast.Tuple) and value in self._calls:
                self._holders.add(ast.unparse(target.elts[0]))
            elif self._is_namespace(value):
                self._holders.add(ast.unparse(target))
            elif isinstance(value, ast.Call) and self._converts(value):
                self._holders.discard(ast.unparse(target))

    def _is_namespace(self, value: ast.expr) -> bool:
        match value:
            case ast.Call(func=function) if value in self._calls:
                return "known" not in syntax.last_name(function)
            case ast.Call(args=[inner, *_]):  # `checked(args)`
                return self._is_namespace(inner) and not self._converts(value)
            case ast.Subscript(value=inner):
                return inner in self._calls
            case ast.IfExp(body=yes, orelse=no):
                return self._is_namespace(yes) and self._is_namespace(no)
        return ast.unparse(value) in self._holders

    def _converts(self, call: ast.Call) -> bool:
        """Return whether a call plainly gives something other than a namespace."""
        definition = self._definitions.get(getattr(call.func, "id", ""))
        if not isinstance(definition, ast.FunctionDef):
            return is_no_namespace(call)
        nodes = syntax.own_nodes(definition.body)
        return any(is_no_namespace(node.value) for node in nodes if isinstance(node, ast.Return))


def is_no_namespace(value: ast.expr | None) -> bool:
    """Return whether an expression is plainly data, or an object of another class."""
    if isinstance(value, ast.Call):
        name = syntax.last_name(value.func)
        return name in _NOT_NAMESPACES or (name[:1].isupper() and name != "Namespace")
    return isinstance(value, ast.Constant | ast.Dict | ast.DictComp | ast.List | ast.Tuple)
