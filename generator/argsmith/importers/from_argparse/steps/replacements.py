"""Functions that a generated module cannot import, and so gets a copy of."""

import ast
from pathlib import Path

from argsmith.importers.from_argparse.evaluator import symbols as sym

_SOURCES = {
    sym.CAN_IMPORT.dotted: """
def can_import(name):
    try:
        importlib.import_module(name)
    except ImportError:
        return False
    return True
""",
    # distutils left the standard library in Python 3.12, and a generated module runs on later ones.
    "distutils.util.strtobool": """
def strtobool(text):
    "Read a yes or no word as 1 or 0."
    if text.lower() in ("y", "yes", "t", "true", "on", "1"):
        return 1
    if text.lower() in ("n", "no", "f", "false", "off", "0"):
        return 0
    raise ValueError(f"invalid truth value {text.lower()!r}")
""",
}


def replacement_for(value: sym.Imported) -> sym.Function | None:
    """Return the function that stands in for an imported one, if there is one."""
    if value.dotted not in _SOURCES:
        return None
    module = sym.SourceModule("", Path(value.dotted), ast.parse(_SOURCES[value.dotted]))
    module.frame.names["importlib"] = sym.Imported("importlib")
    (node,) = module.tree.body
    assert isinstance(node, ast.FunctionDef)
    return sym.Function(node, module.frame)
