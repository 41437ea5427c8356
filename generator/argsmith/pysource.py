"""Python source for values and syntax trees: the one place that quotes text for Python.

The result runs on 3.8 and is the same on every interpreter. `repr` and `ast.unparse` promise
neither: their escapes follow the Unicode version, and their f-strings the Python version.
"""

import ast
import keyword
import re
import unicodedata

from argsmith.model.values import Json

# Controls, and the invisible characters that would hide or reorder source text.
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\xa0\xad\u061c\u200b-\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
)
_SHORT_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}


def is_identifier(name: str) -> bool:
    """Whether source can spell the name: Python would turn `µ` into another letter."""
    unchanged = name.isascii() or unicodedata.is_normalized("NFKC", name)
    return name.isidentifier() and not keyword.iskeyword(name) and unchanged


def visible(text: str) -> str:
    """Text on one line, with Python's escape for each invisible character."""

    def escape(found: re.Match[str]) -> str:
        point = ord(found[0])
        return _SHORT_ESCAPES.get(found[0]) or (
            f"\\x{point:02x}" if point < 256 else f"\\u{point:04x}"
        )

    return _INVISIBLE.sub(escape, text)


def escape(text: str, mark: str = '"') -> str:
    """The inside of a string literal."""
    return visible(text.replace("\\", "\\\\").replace(mark, "\\" + mark))


def quote(text: str) -> str:
    mark = "'" if text.count('"') > text.count("'") else '"'
    return f"{mark}{escape(text, mark)}{mark}"


def literal(value: Json) -> str:
    """A JSON value as Python. Numbers stay as written: `30` an int, `1.0` a float."""
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{quote(k)}: {literal(v)}' for k, v in value.items())}}}"
    return repr(value).replace("e+", "e")


def unparse(tree: ast.expr, mark: str | None = None) -> str:
    """Source for an expression; `mark` forces the quotation mark of its strings."""
    return ast.unparse(_Literals(mark).visit(tree))


def f_string_pieces(tree: ast.JoinedStr) -> list[str] | None:
    """The source of each piece between the quotes; None if 3.8 cannot put it in an f-string."""
    pieces = []
    for part in tree.values:
        if isinstance(part, ast.FormattedValue):
            code = unparse(part.value, "'")
            spec = f_string_pieces(part.format_spec) if part.format_spec else []  # type: ignore[arg-type]
            nested = any(isinstance(n, ast.JoinedStr | ast.Lambda) for n in ast.walk(part.value))
            if spec is None or nested or re.search(r'["\\#]|^\{', code + "".join(spec)):
                return None
            pieces.append(f"{{{code}{_conversion(part)}{':' if spec else ''}{''.join(spec)}}}")
        elif isinstance(part, ast.Constant):
            pieces.append(f_string_text(str(part.value)))
    return pieces


def f_string_text(text: str) -> str:
    """Return the source of plain text inside an f-string."""
    return _double_braces(escape(text))


def _conversion(field: ast.FormattedValue) -> str:
    return f"!{chr(field.conversion)}" if field.conversion > 0 else ""


def _double_braces(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _format_template(tree: ast.expr, values: list[ast.expr]) -> str:
    """An f-string's text for `str.format`; its expressions are added to `values`."""
    text = ""
    for part in tree.values if isinstance(tree, ast.JoinedStr) else [tree]:
        if isinstance(part, ast.FormattedValue):
            values.append(part.value)
            spec = ":" + _format_template(part.format_spec, values) if part.format_spec else ""
            text += f"{{{_conversion(part)}{spec}}}"
        elif isinstance(part, ast.Constant):
            text += _double_braces(str(part.value))
    return text


class _Literals(ast.NodeTransformer):
    """Replaces nodes by names that hold their source, which `ast.unparse` prints as they are."""

    def __init__(self, mark: str | None) -> None:
        self.mark = mark

    def generic_visit(self, node: ast.AST) -> ast.AST:
        """On a copy, as the model's trees are shared."""
        fields = {k: [*v] if isinstance(v, list) else v for k, v in ast.iter_fields(node)}
        return super().generic_visit(type(node)(**fields))

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        """`ast.unparse` would add needless brackets, as in `a and (not b)`."""
        operands: list[ast.expr] = []
        for operand in node.values:
            code = ast.unparse(self.visit(operand))
            loose = isinstance(operand, ast.BoolOp | ast.IfExp | ast.Lambda)
            operands.append(ast.Name(f"({code})" if loose else code))
        return ast.BoolOp(node.op, operands)

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not isinstance(node.value, str):
            return node
        mark = self.mark
        return ast.Name(f"{mark}{escape(node.value, mark)}{mark}" if mark else quote(node.value))

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        if all(isinstance(part, ast.Constant) for part in node.values):
            text = "".join(str(p.value) for p in node.values if isinstance(p, ast.Constant))
            return self.visit_Constant(ast.Constant(text))
        pieces = f_string_pieces(node)
        if pieces is not None:
            return ast.Name(f'f"{"".join(pieces)}"')
        values: list[ast.expr] = []
        method = ast.Attribute(ast.Constant(_format_template(node, values)), "format")
        return self.generic_visit(ast.Call(method, values, []))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        call = self.generic_visit(node)
        match call:
            case ast.Call(args=[ast.GeneratorExp() as only], keywords=[]):
                call.args = [ast.Name(ast.unparse(only)[1:-1])]  # no second pair of brackets
        return call
