"""Constant folding: what an expression comes to, where all that it reads is known plain data.

Nothing of the schema's is compiled or called, and no value is changed. What cannot be folded, or
would raise an exception, is `Unproved`.
"""

import argparse
import ast
import operator
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from argsmith.analysis.effects.aliases import is_environ
from argsmith.execution.in_process import COMPUTED

_MOST_WORK = 50_000  # nodes and parts of values, for one command line
_LARGEST = 10_000  # characters of a string, or bits of an integer
_SHORT_FORMAT = re.compile(r"(\d{0,2}\D)*\d{0,2}")  # which cannot ask for a huge width

_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_BUILT_INS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (abs, all, any, bool, float, int, len, max, min, repr, str, sum)
}


class Unproved(Exception):
    """Folding cannot tell how the code ends, or can tell that it fails."""


class Budget:
    """A limit on the work of folding, which the loops of a schema could make endless."""

    def __init__(self) -> None:
        self._left = _MOST_WORK

    def spend(self) -> None:
        """Count one unit of work."""
        self._left -= 1
        if self._left < 0:
            raise Unproved


@dataclass(frozen=True)
class Folder:
    """Folds expressions in one scope."""

    names: Mapping[str, Any]  # `args`, and the locals that are set
    taken: frozenset[str]  # the module's own names, which may hide a built-in
    variables: Mapping[str, str]  # those that the command line sets
    budget: Budget

    def value(self, node: ast.expr) -> Any:
        """Return what the node comes to."""
        self.budget.spend()
        try:
            return self._fold(node)
        except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
            raise Unproved from error

    def items(self, node: ast.expr) -> list[Any]:
        """Return what a loop over the node goes through."""
        value = self.value(node)
        if not isinstance(value, list | tuple | dict | str):
            raise Unproved
        return list(value)

    def _fold(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self.names[name]
            case ast.Attribute(owner, name):
                return _known(self.attributes(owner)[name])
            case ast.Subscript(owner, key):
                return self.value(owner)[self.value(key)]
            case ast.List(items):
                return [self.value(item) for item in items]
            case ast.Tuple(items):
                return tuple(self.value(item) for item in items)
            case ast.Dict(keys, values):
                return dict(map(self._entry, keys, values))
            case ast.ListComp():
                return list(self._comprehension(node))
            case ast.UnaryOp(ast.Not(), operand):
                return not self.value(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return -self.value(operand)
            case ast.BoolOp():
                return self._logic(node)
            case ast.IfExp(test, first, second):
                return self.value(first if self.value(test) else second)
            case ast.BinOp():
                return self._arithmetic(node)
            case ast.Compare():
                return self._comparison(node)
            case ast.JoinedStr(parts):
                return self._plain("".join(self.value(part) for part in parts))
            case ast.FormattedValue():
                return self._formatted(node)
            case ast.Call(callee, given, []):
                return self._call(callee, given)
        raise Unproved

    def attributes(self, node: ast.expr) -> dict[str, Any]:
        """Return the attributes of the namespace that the node comes to."""
        value = self.value(node)
        if not isinstance(value, argparse.Namespace):
            raise Unproved
        return vars(value)

    def _entry(self, key: ast.expr | None, value: ast.expr) -> tuple[Any, Any]:
        if key is None:
            raise Unproved
        return self._operand(key), self.value(value)

    def _operand(self, node: ast.expr) -> Any:
        return self._plain(self.value(node))

    def _plain(self, value: Any) -> Any:
        """Return a value that is small, and of which every part is known."""
        self.budget.spend()
        match value:
            case list() | tuple():
                parts = list(value)
            case dict():
                parts = [*value, *value.values()]
            case argparse.Namespace():
                parts = list(vars(value).values())
            case str() if len(value) <= _LARGEST:
                parts = []
            case int() if value.bit_length() <= _LARGEST:
                parts = []
            case PurePath():
                parts = [str(value)]
            case float() | None:
                parts = []
            case _:
                raise Unproved
        for part in parts:
            self._plain(part)
        return value

    def _logic(self, node: ast.BoolOp) -> Any:
        *firsts, last = node.values
        for each in firsts:
            value = self.value(each)
            if bool(value) == isinstance(node.op, ast.Or):
                return value
        return self.value(last)

    def _arithmetic(self, node: ast.BinOp) -> Any:
        left, right = self._operand(node.left), self._operand(node.right)
        are_numbers = isinstance(left, int | float) and isinstance(right, int | float)
        if not are_numbers and not isinstance(node.op, ast.Add | ast.Div):
            raise Unproved
        return self._plain(_ARITHMETIC[type(node.op)](left, right))

    def _comparison(self, node: ast.Compare) -> bool:
        left = self.value(node.left)
        for comparison, other in zip(node.ops, node.comparators, strict=True):
            right = self.value(other)
            if not isinstance(comparison, ast.Is | ast.IsNot):
                self._plain([left, right])
            elif not isinstance(right, bool | None):  # else it is up to the interpreter
                raise Unproved
            if not _COMPARISONS[type(comparison)](left, right):
                return False
            left = right
        return True

    def _formatted(self, node: ast.FormattedValue) -> str:
        value = self._operand(node.value)
        layout = self.value(node.format_spec) if node.format_spec else ""
        if not _SHORT_FORMAT.fullmatch(layout):
            raise Unproved
        if node.conversion != -1:
            value = {"a": ascii, "r": repr, "s": str}[chr(node.conversion)](value)
        return format(value, layout)

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Iterator[Any]:
        match node.generators:
            case [ast.comprehension(ast.Name(name), source, tests)]:
                for item in self.items(source):
                    inner = replace(self, names={**self.names, name: item})
                    if all(map(inner.value, tests)):
                        yield inner.value(node.elt)
            case _:
                raise Unproved

    def _call(self, callee: ast.expr, given: list[ast.expr]) -> Any:
        match callee, given:
            case ast.Name(name), _ if name in self.taken or name in self.names:
                raise Unproved
            case ast.Name("hasattr"), [owner, key]:
                attributes = self.attributes(owner)
                name = self._attribute_name(key)
                _known(attributes.get(name))  # a computed default may leave the attribute out
                return name in attributes
            case ast.Name("getattr"), [owner, key, fallback]:
                attributes = self.attributes(owner)
                return _known(attributes.get(self._attribute_name(key), self.value(fallback)))
            case ast.Name("all" | "any" | "max" | "min" | "sum" as name), [
                ast.GeneratorExp() as loop
            ]:
                return _BUILT_INS[name](self._plain(list(self._comprehension(loop))))
            case ast.Name(name), _ if name in _BUILT_INS:
                return self._plain(_BUILT_INS[name](*map(self._operand, given)))
            case ast.Attribute(owner, "get"), _ if is_environ(owner) and "os" not in self.taken:
                return self._variable(*map(self.value, given))
        raise Unproved

    def _attribute_name(self, node: ast.expr) -> str:
        name = self.value(node)
        if not isinstance(name, str) or name.startswith("_"):
            raise Unproved
        return name

    def _variable(self, name: str, fallback: Any = None) -> Any:
        """Return a variable of the command line's. One that the user has set is not known."""
        if name not in self.variables and name in os.environ:
            raise Unproved
        return self.variables.get(name, fallback)


def _known(value: Any) -> Any:
    if value is COMPUTED:
        raise Unproved
    return value
