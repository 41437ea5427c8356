"""The `try` statements around a script's top level: those that we add, and those that it has.

Like `standins.py`, which uses it, it runs in a child process, on Python 3.8 or later.
"""

from __future__ import annotations

import ast
import functools
import linecache
from typing import cast

# A built-in that is called with the globals, the names that a failed statement sets, and its line.
RESCUE = "__stand_in_for__"


def guarded(statement: ast.stmt) -> ast.stmt:
    """Return the statement in a `try` whose handler calls `RESCUE`."""
    rescue = f"{RESCUE}(globals(), {_bound(statement)!r}, {statement.lineno})"
    guard = cast(ast.Try, ast.parse(f"try: pass\nexcept Exception: {rescue}").body[0])
    for node in ast.walk(guard):
        ast.copy_location(node, statement)
    guard.body = [statement]
    return guard


def starts_entry(statement: ast.stmt) -> bool:
    """Return whether it is the main guard, or a statement that argsmith put in the script."""
    if isinstance(statement, ast.If) and "__name__" in _names(statement.test):
        return True
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return False
    return any(name.startswith("_argsmith_") for name in _names(statement))


def _names(tree: ast.AST) -> list[str]:
    return [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]


def _bound(node: ast.AST) -> list[str]:
    """Return the global names that a statement sets."""
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        return [node.name]
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    if isinstance(node, ast.Name):
        return [node.id] if isinstance(node.ctx, ast.Store) else []
    return [name for child in ast.iter_child_nodes(node) for name in _bound(child)]


@functools.lru_cache(maxsize=None)
def optional_lines(path: str) -> set[int]:
    """Return the lines in a `try` whose handlers get by without what it imports."""
    tree = ast.parse("".join(linecache.getlines(path)))
    lines: set[int] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Try) and node.handlers and not any(map(_gives_up, node.handlers)):
            lines.update(range(node.lineno, node.handlers[0].lineno))
    return lines


def _gives_up(handler: ast.ExceptHandler) -> bool:
    """Return whether a handler may raise or exit."""
    for node in ast.walk(handler):
        if isinstance(node, ast.Raise) or (isinstance(node, ast.Attribute) and node.attr == "exit"):
            return True
    return "exit" in _names(handler)
