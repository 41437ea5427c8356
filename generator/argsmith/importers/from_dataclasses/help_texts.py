"""Help for a field or a parameter, from docstrings and comments."""

import ast
import functools
import inspect
import io
import re
import tokenize
from dataclasses import dataclass
from pathlib import Path

from argsmith.scripts import syntax

_HEADING = re.compile(
    r"^(?:(?:Args|Arguments|Parameters|Attributes|Returns|Raises|Examples?):|\w+\n-{3,}|:param)",
    re.MULTILINE,
)
_FOR_TOOLS = re.compile(r"\s*#*\s*(?:fmt:|noqa|type:\s*ignore|pylint:|pyright:|ruff:|isort:).*")


@dataclass(frozen=True)
class _Comment:
    text: str
    column: int
    stands_alone: bool


def summary(definition: ast.ClassDef | ast.FunctionDef) -> str:
    """Return the docstring of a class or a function, up to its list of parameters."""
    return _HEADING.split(ast.get_docstring(definition) or "")[0].strip()


def help_of(
    name: str, node: ast.AnnAssign | ast.arg, owner: ast.ClassDef | ast.FunctionDef, path: Path
) -> str:
    """Return the first that there is of: a docstring below, the owner's entry, and a comment."""
    found = _docstring_below(node, owner) or _entry(name, ast.get_docstring(owner) or "")
    if not found and node.lineno > owner.lineno:
        comments = _comments(path, path.stat().st_mtime_ns)
        found = _comment_behind(node, comments) or _comment_above(node, comments)
    return " ".join(found.split())


def _docstring_below(node: ast.AST, owner: ast.ClassDef | ast.FunctionDef) -> str:
    for statement, following in zip(owner.body, owner.body[1:], strict=False):
        match following:
            case ast.Expr(ast.Constant(str() as text)) if statement is node:
                return inspect.cleandoc(text)
    return ""


def _entry(name: str, docstring: str) -> str:
    """Return what a docstring in the style of Google, NumPy or Sphinx says of a parameter."""
    starts = (
        rf"{name}(?: \(.*?\))?:",
        rf"{name}(?: : .*)?$",
        rf":(?:param|ivar)(?: \S+)? {name}:",
    )
    deeper_lines = r"(?:\n\1[ \t]+\S.*)*"
    found = re.search(
        rf"^([ \t]*)(?:{'|'.join(starts)})(.*{deeper_lines})", docstring, re.MULTILINE
    )
    return found[2] if found else ""


def _comment_behind(node: ast.AnnAssign | ast.arg, comments: dict[int, _Comment]) -> str:
    """Return the comment at the end of a field, with the lines that continue it below."""
    last = node.end_lineno or node.lineno
    line = next((each for each in (last, node.lineno) if each in comments), None)
    if line is None:
        return ""
    texts = [comments[line].text]
    while (more := comments.get(line + 1)) and more.stands_alone and more.column > node.col_offset:
        texts.append(more.text)
        line += 1
    return " ".join(texts).strip()


def _comment_above(node: ast.AnnAssign | ast.arg, comments: dict[int, _Comment]) -> str:
    texts: list[str] = []
    line = node.lineno - 1
    while (above := comments.get(line)) and above.stands_alone and above.column <= node.col_offset:
        if above.text.startswith("#"):  # a heading, such as `### model`
            break
        texts.insert(0, above.text)
        line -= 1
    return " ".join(text for text in texts if any(map(str.isalnum, text)))


@functools.lru_cache(maxsize=64)
def _comments(path: Path, _modified: int) -> dict[int, _Comment]:
    """Return the comments of a file by their lines, without what is meant for tools."""
    text = "".join(line.rstrip("\r\n") + "\n" for line in syntax.read_lines(path))
    found = {}
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.COMMENT:
            line, column = token.start
            words = _FOR_TOOLS.sub("", token.string[1:].removeprefix(":"))
            found[line] = _Comment(words, column, not token.line[:column].strip())
    return found
