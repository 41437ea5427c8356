"""Put rewritten source in the place of a file's own, before it is imported or afterwards."""

from __future__ import annotations

import ast
import gc
import types
from collections.abc import Iterator

from .protocol import PROBES, Rewritten


def tree_of(file: Rewritten) -> ast.Module:
    """Return the tree, with the line numbers of the file. A statement keeps to its first line."""
    tree = ast.parse(file.source, file.path)
    if not file.lines:
        return tree
    lines = iter(file.lines)
    pending: list[tuple[ast.AST, int]] = [(tree, 1)]
    for node, line in pending:  # in the order of `ast.walk`
        own = next(lines) if isinstance(node, ast.stmt) else line
        vars(node).update(lineno=own, end_lineno=own, col_offset=0, end_col_offset=0)
        pending += [(child, own) for child in ast.iter_child_nodes(node)]
    return tree


def announce_functions(tree: ast.Module, path: str) -> None:
    """Make each function report its file when it is called."""
    (call,) = ast.parse(f"{PROBES}.enter({path!r})").body
    for function in list(_functions(tree)):
        function.body.insert(0 if ast.get_docstring(function) is None else 1, call)


def _functions(node: ast.AST) -> Iterator[ast.FunctionDef]:
    if isinstance(node, ast.FunctionDef):
        yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _functions(child)


def replace_functions(file: Rewritten) -> None:
    """Give the new code to the functions of a file that has been imported already."""
    module = compile(tree_of(file), file.path, "exec", dont_inherit=True)
    codes = {_identity(code): code for code in _codes_in(module) if code.co_name != "<lambda>"}
    for function in gc.get_objects():
        if type(function) is types.FunctionType and function.__code__.co_filename == file.path:
            function.__code__ = codes.get(_identity(function.__code__), function.__code__)


def _codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield constant
            yield from _codes_in(constant)


def _identity(code: types.CodeType) -> tuple[object, ...]:
    return code.co_name, code.co_firstlineno, code.co_freevars
