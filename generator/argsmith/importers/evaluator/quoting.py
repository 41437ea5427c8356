"""From values, and from expressions in a scope, to syntax that needs no scope."""

import argparse
import ast
import math
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from argsmith.importers import values as v
from argsmith.importers.values import Scope, Stuck, Value
from argsmith.scripts import syntax

if TYPE_CHECKING:
    from argsmith.importers.evaluator.machine import Machine

NAMESPACE = "args"
_LONG = 200  # characters; a longer constant of another module is imported, not copied


def reference(value: Value) -> ast.expr:
    """A node that stands for a value until the schema gives it a name."""
    return ast.Constant(value)


def call_of(function: str, *arguments: ast.expr) -> ast.Call:
    """A call of a built-in, or of `module:attribute`."""
    module, _, name = function.rpartition(":")
    return ast.Call(reference(v.Imported(module or "builtins", name)), list(arguments), [])


def negated(test: ast.expr) -> ast.expr:
    opposites = [(ast.Is, ast.IsNot), (ast.In, ast.NotIn), (ast.Eq, ast.NotEq)]
    flip: dict[type, Any] = {a: b for pair in opposites for a, b in (pair, pair[::-1])}
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return operand
        case ast.Compare(left=left, ops=[kind], comparators=right) if type(kind) in flip:
            return ast.Compare(left, [flip[type(kind)]()], right)
    return ast.UnaryOp(ast.Not(), test)


def rebuilt(node: Any, change: Callable[[Any], Any]) -> Any:
    """A copy of a node with `change` applied to each child."""

    def field(value: Any) -> Any:
        if isinstance(value, list):
            return [field(item) for item in value]
        return change(value) if isinstance(value, ast.AST) else value

    if isinstance(node, ast.Constant):
        return node
    return type(node)(**{name: field(value) for name, value in ast.iter_fields(node)})


class Quoter:
    def __init__(self, machine: "Machine") -> None:
        self.machine = machine

    def value(self, value: Value) -> ast.expr:
        known, home = self.machine.repository.homes.get(id(value), (None, None))
        if home and known is value and not (v.is_plain(value) and len(repr(value)) < _LONG):
            return reference(home)
        if any(isinstance(leaf, v.Unknown) for leaf in v.leaves(value)):
            raise Stuck(next(x.reason for x in v.leaves(value) if isinstance(x, v.Unknown)))
        match value:
            case v.Residual(tree):
                return tree
            case v.Local(name):
                return ast.Name(name, ast.Load())
            case v.Namespace(parser):
                carrier = self.machine.carrier
                if (carrier.early or carrier.first) and parser not in (None, carrier.parser):
                    raise Stuck("it reads the result of an earlier parse")
                return ast.Name(NAMESPACE, ast.Load())
            case v.Module(name=name):
                return reference(v.Imported(name))
            case v.Function(node=ast.Lambda() as node, scope=scope):
                return self.expression(node, scope)
            case v.Imported() | v.Function() | v.Class() | v.Parameter():
                return reference(value)
            case v.Instance(parser=None) | v.Partial() if value.made_by:
                return self.value(value.made_by)
            case v.Method(owner, name) if not v.parser_of(owner):
                return ast.Attribute(self.value(owner), name, ast.Load())
            case float() if not math.isfinite(value):
                return call_of("float", ast.Constant(str(value)))
            case int() | float() if str(value).startswith("-"):
                return ast.UnaryOp(ast.USub(), ast.Constant(-value))
            case range(start=start, stop=stop, step=step):
                return call_of("range", *map(self.value, (start, stop, step)[: 2 + (step != 1)]))
            case list():
                return ast.List(list(map(self.value, value)), ast.Load())
            case tuple():
                return ast.Tuple(list(map(self.value, value)), ast.Load())
            case set() | frozenset():
                members = list(map(self.value, sorted(value, key=repr)))
                return ast.Set(members) if members else call_of("set")
            case dict():
                return ast.Dict(list(map(self.value, value)), list(map(self.value, value.values())))
            case _ if isinstance(value, v.SCALARS):
                return ast.Constant(value)  # type: ignore[arg-type]
        if v.parser_of(value) or isinstance(value, argparse.Action):
            raise Stuck("it uses the parser itself")
        raise Stuck("it uses an object of the script")

    def expression(self, node: Any, scope: Scope, inner: frozenset[str] = frozenset()) -> ast.expr:
        """The expression with each of its names replaced by what that stands for."""
        match node:
            case ast.Name(id=name) if name in inner:
                return ast.Name(f"{name}_" if name == NAMESPACE else name, node.ctx)
            case ast.Name(id=name):
                value = self.machine.repository.lookup(name, scope)
                if isinstance(value, v.Local | v.Namespace) and not _is_own(name, scope):
                    raise Stuck(f"an inner function reads `{name}` from the one around it")
                return self.value(value)
            case ast.Attribute(value=owner, attr="__dict__"):
                return call_of("vars", self.expression(owner, scope, inner))
            case ast.Attribute(value=owner, attr=name, ctx=ast.Load()) if self.is_private(
                node, scope
            ):
                return call_of("getattr", self.expression(owner, scope, inner), ast.Constant(name))
            case ast.Attribute() if (value := self._member(node, scope, inner)) is not _OPEN:
                return self.value(value)
            case ast.Call() if not syntax.names_read(node.func) & inner:
                if special := self.machine.carrier.special_call(node, scope, inner):
                    return special
            case ast.NamedExpr() | ast.Await() | ast.Yield() | ast.YieldFrom():
                raise Stuck("a step has no `:=`, `await` or `yield`")
        inner |= syntax.inner_names(node)
        result: ast.expr = rebuilt(node, lambda child: self.expression(child, scope, inner))
        if isinstance(result, ast.arg) and result.arg == NAMESPACE:
            result.arg += "_"
        return result

    def is_private(self, node: ast.expr, scope: Scope) -> bool:
        """Whether it is `args._name`: data like any other, which a step can name only as text."""
        if not isinstance(node, ast.Attribute) or not re.match("_[^_]", node.attr):
            return False
        return isinstance(self.machine.calls.named(node.value, scope), v.Namespace)

    def _member(self, node: ast.expr, scope: Scope, inner: frozenset[str]) -> Value:
        """What `a.b.c` is, where `a.b` is a module, a class or an object of the script."""
        if isinstance(node, ast.Name) and node.id not in inner:
            return self.machine.repository.lookup(node.id, scope)
        if isinstance(node, ast.Attribute) and node.attr != "__dict__":
            owner = self._member(node.value, scope, inner)
            if isinstance(owner, v.Module | v.Imported | v.Class | v.Instance) or v.parser_of(
                owner
            ):
                return self.machine.expressions.attribute(owner, node.attr, scope)
        return _OPEN


_OPEN = object()


def _is_own(name: str, scope: Scope) -> bool:
    """Whether a name belongs to the same list of steps as the scope."""
    inner: Scope | None = scope
    while inner and name not in inner.names:
        if inner.is_carried:
            return False
        inner = inner.parent
    return True
