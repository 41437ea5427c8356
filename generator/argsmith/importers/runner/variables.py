"""The expressions with which the script read its environment, and what each gave in this run."""

import ast
import contextlib
import os
from collections.abc import Iterable

from argsmith.importers.values import Site, Value
from argsmith.scripts import syntax

# An expression made of only these can be evaluated again without any effect.
_NAMES = {"os": os, "bool": bool, "float": float, "int": int, "str": str}
_ATTRIBUTES = frozenset({"environ", "get", "getenv", "join", "lower", "path", "split", "strip"})


def readings(sites: Iterable[Site]) -> dict[str, Value]:
    found = {}
    for site in sorted(sites):
        for node in ast.walk(syntax.read_tree(site.path)):
            if isinstance(node, ast.expr) and _reads_environment(node, site.line):
                with contextlib.suppress(Exception):  # the script may have guarded it
                    text = ast.unparse(node)
                    found[text] = eval(text, dict(_NAMES))
    return found


def _reads_environment(node: ast.expr, line: int) -> bool:
    if not node.lineno <= line <= (node.end_lineno or 0) or isinstance(node, ast.Lambda):
        return False
    attributes = {inner.attr for inner in ast.walk(node) if isinstance(inner, ast.Attribute)}
    harmless = syntax.names_read(node) <= _NAMES.keys() and attributes <= _ATTRIBUTES
    return harmless and bool(attributes & {"environ", "getenv"})
