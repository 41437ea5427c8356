"""The pieces of a schema that remember where they came from and what they use."""

import ast
import string
from collections.abc import Iterator
from typing import Any

from argsmith.importers.values import Site


class Code(str):
    """An expression or a text, as the schema holds it."""

    names: frozenset[str] = frozenset()  # all that it reads
    uses: frozenset[str] = frozenset()  # functions, enums and imports
    reads: frozenset[str] = frozenset()  # attributes of the namespace
    writes: frozenset[str] = frozenset()


class Sourced(dict[str, Any]):
    """An object of the schema, and the lines of the script that it was made from."""

    def __init__(self, site: Site, members: dict[str, Any]) -> None:
        super().__init__(members)
        self.site = site


def codes(data: object) -> Iterator[Code]:
    if isinstance(data, Code):
        yield data
    elif isinstance(data, dict | list):
        for member in data.values() if isinstance(data, dict) else data:
            yield from codes(member)


def text_parts(node: ast.expr) -> list[ast.expr]:
    """The parts of an f-string that gives the same text as `str` of the expression."""
    match node:
        case ast.Constant(value=str()):
            return [node]
        case ast.JoinedStr(values=parts):
            return [inner for part in parts for inner in _inlined(part)]
        case ast.BinOp(left=left, op=ast.Add(), right=right) if is_text(left) and is_text(right):
            return [*text_parts(left), *text_parts(right)]
    return _from_format(node) or [ast.FormattedValue(node, -1, None)]


def is_text(node: ast.expr) -> bool:
    """Whether the expression is text with fields in it, or none."""
    match node:
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return is_text(left) and is_text(right)
        case ast.Constant(value=value):
            return isinstance(value, str)
    return isinstance(node, ast.JoinedStr) or _from_format(node) is not None


def text_of(parts: list[ast.expr]) -> str:
    """The body of an f-string, as a schema writes it."""
    pieces = []
    for part in parts:
        if isinstance(part, ast.FormattedValue):
            field = ast.unparse(part.value)
            needs_brackets = isinstance(part.value, ast.Lambda) or field.startswith("{")
            field = f"({field})" if needs_brackets else field
            field += f"!{chr(part.conversion)}" if part.conversion > 0 else ""
            field += f":{text_of(text_parts(part.format_spec))}" if part.format_spec else ""
            pieces.append(f"{{{field}}}")
        else:
            pieces.append(str(ast.literal_eval(part)).replace("{", "{{").replace("}", "}}"))
    return "".join(pieces)


def _inlined(part: ast.expr) -> list[ast.expr]:
    match part:
        case ast.FormattedValue(value=value, conversion=-1, format_spec=None) if is_text(value):
            return text_parts(value)
    return [part]


def _from_format(node: ast.expr) -> list[ast.expr] | None:
    """The parts of `"...".format(a, b)`, if it uses each of its arguments once and in order."""
    match node:
        case ast.Call(func=ast.Attribute(ast.Constant(str() as form), "format"), keywords=[]):
            given = node.args
        case _:
            return None
    try:
        pieces = list(string.Formatter().parse(form))
    except ValueError:
        return None
    fields = [(name, spec or "") for _, name, spec, _ in pieces if name is not None]
    simple = all(name in ("", str(i)) and "{" not in spec for i, (name, spec) in enumerate(fields))
    if not simple or len(fields) != len(given) or ast.Starred in map(type, given):
        return None
    parts: list[ast.expr] = []
    values = iter(given)
    for plain, name, spec, conversion in pieces:
        parts.append(ast.Constant(plain))
        if name is not None:
            layout = ast.JoinedStr([ast.Constant(spec)]) if spec else None
            field = ast.FormattedValue(next(values), ord(conversion) if conversion else -1, layout)
            parts += _inlined(field)
    return parts
