"""The expressions with which the script read its environment, and what each gave in this run."""

import ast
import contextlib
import os
from collections.abc import Iterable

from argsmith.importers.description.notes import Origin
from argsmith.scripts import syntax

# An expression made of only these can be evaluated again without any effect.
_NAMES = {"os": os, "bool": bool, "float": float, "int": int, "str": str}
_ATTRIBUTES = frozenset({"environ", "get", "getenv", "join", "lower", "path", "split", "strip"})


def environment_readings(origins: Iterable[Origin]) -> dict[str, object]:
    """Return the source and the value of each harmless read of the environment on these lines."""
    found = {}
    for origin in sorted(origins):
        for node in ast.walk(syntax.read_tree(origin.path)):
            if isinstance(node, ast.expr) and _reads_environment(node, origin.line):
                with contextlib.suppress(Exception):  # the script may have guarded it
                    source = ast.unparse(node)
                    found[source] = eval(source, dict(_NAMES))
    return found


def _reads_environment(node: ast.expr, line: int) -> bool:
    if not syntax.covers(node, line) or isinstance(node, ast.Lambda):
        return False
    attributes = {inner.attr for inner in ast.walk(node) if isinstance(inner, ast.Attribute)}
    is_harmless = syntax.names_read(node) <= _NAMES.keys() and attributes <= _ATTRIBUTES
    return is_harmless and bool(attributes & {"environ", "getenv"})
