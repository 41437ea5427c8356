"""The command lines in the docstrings of a Python file."""

import ast
import re
import warnings
from collections.abc import Iterator

from argsmith.execution.shell.text import Text
from argsmith.scan.snippets.snippet import Snippet, mixed_example

_MAY_HOLD_ONE = re.compile(r"(python|run|launch|deepspeed|\./)[^\n]{0,300}(\.py\b|-m |\\\n)")
_OPENING = re.compile(r"(?P<prefix>[rRuU]?)(?P<quotes>\"\"\"|'''|\"|')")
_ESCAPING_BACKSLASH = re.compile(r"(\\)[\\\"']")
_OWNERS = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def in_python(text: str) -> Iterator[Snippet]:
    """Yield each docstring. A file that is not valid Python has none."""
    if not _MAY_HOLD_ONE.search(text):  # which is much quicker than parsing
        return
    plain = re.sub(r"[^\n\t -~]", "_", text)  # `ast` counts columns in bytes
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(plain.replace("\n_\n", "\n \n"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
    owners = [node for node in ast.walk(tree) if isinstance(node, _OWNERS)]
    nodes = [owner.body[0] for owner in owners if ast.get_docstring(owner, clean=False)]
    for node in sorted(nodes, key=lambda node: node.lineno):
        start = line_starts[node.lineno - 1] + node.col_offset
        end = line_starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
        if opening := _OPENING.match(text, start):
            body = Text.at(text[opening.end() : end - len(opening["quotes"])], opening.end())
            is_raw = opening["prefix"].lower() == "r"
            yield mixed_example(body if is_raw else body.without(_ESCAPING_BACKSLASH))
