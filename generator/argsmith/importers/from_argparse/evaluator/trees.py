"""Build and copy syntax trees in which a `Constant` may stand for any value."""

import ast
from collections.abc import Callable
from typing import Any

from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.symbols import Value


def reference(value: Value) -> ast.expr:
    """Return a node that stands for a value until the schema gives it a name."""
    return ast.Constant(value)


def referenced(tree: ast.expr) -> list[Value]:
    """Return the values that the constants in a tree stand for."""
    return [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]


def call_of(function: str, *arguments: ast.expr) -> ast.Call:
    """Return a call of a built-in, or of `module:attribute`."""
    module, _, name = function.rpartition(":")
    return ast.Call(reference(sym.Imported(module or "builtins", name)), list(arguments), [])


def rebuilt(node: Any, change: Callable[[Any], Any]) -> Any:
    """Return a copy of a node with `change` applied to each child."""

    def changed(member: Any) -> Any:
        if isinstance(member, list):
            return [changed(item) for item in member]
        return change(member) if isinstance(member, ast.AST) else member

    if isinstance(node, ast.Constant):
        return node
    return type(node)(**{name: changed(member) for name, member in ast.iter_fields(node)})
