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
_BARRED_FROM_FIELDS = re.compile(r'["\\#]')  # of an f-string, before Python 3.12
_OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}


def is_identifier(name: str) -> bool:
    """Return whether source can spell the name: Python would turn `µ` into another letter."""
    unchanged = name.isascii() or unicodedata.is_normalized("NFKC", name)
    return name.isidentifier() and not keyword.iskeyword(name) and unchanged


def visible(text: str) -> str:
    """Return the text on one line, with Python's escape for each invisible character."""
    return _INVISIBLE.sub(lambda found: _escape_character(found[0]), text)


def _escape_character(character: str) -> str:
    if character in _SHORT_ESCAPES:
        return _SHORT_ESCAPES[character]
    point = ord(character)
    return f"\\x{point:02x}" if point < 256 else f"\\u{point:04x}"


def escape(text: str, mark: str = '"') -> str:
    """Return the inside of a string literal."""
    return visible(text.replace("\\", "\\\\").replace(mark, "\\" + mark))


def quote(text: str) -> str:
    """Return a string literal, in double quotes unless single ones need fewer escapes."""
    mark = "'" if text.count('"') > text.count("'") else '"'
    return f"{mark}{escape(text, mark)}{mark}"


def literal(value: Json) -> str:
    """Return a JSON value as Python. Numbers stay as written: `30` an int, `1.0` a float."""
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        items = ", ".join(map(literal, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, dict):
        entries = [f"{quote(key)}: {literal(item)}" for key, item in value.items()]
        return "{" + ", ".join(entries) + "}"
    return repr(value).replace("e+", "e")


def negated(test: ast.expr) -> ast.expr:
    """Return the plainest test that holds exactly when this one does not."""
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return operand
        case ast.Compare(left=left, ops=[kind], comparators=right) if type(kind) in _OPPOSITES:
            return ast.Compare(left, [_OPPOSITES[type(kind)]()], right)
    return ast.UnaryOp(ast.Not(), test)


def unparse(tree: ast.expr, mark: str | None = None) -> str:
    """Return the source of an expression; `mark` forces the quotation mark of its strings."""
    return ast.unparse(_Literals(mark).visit(tree))


def unparse_file(tree: ast.Module) -> str:
    """Return the source of a file, with f-strings that Python 3.8 can read."""
    return ast.unparse(_FStrings().visit(tree))


def f_string_pieces(tree: ast.JoinedStr) -> list[str] | None:
    """Return the source of each piece between the quotes; None if 3.8 cannot write one."""
    pieces = []
    for part in tree.values:
        if isinstance(part, ast.FormattedValue):
            field = _f_string_field(part)
            if field is None:
                return None
            pieces.append(field)
        elif isinstance(part, ast.Constant):
            pieces.append(f_string_text(str(part.value)))
    return pieces


def f_string_text(text: str) -> str:
    """Return the source of plain text inside an f-string."""
    return _double_braces(escape(text))


def _f_string_field(field: ast.FormattedValue) -> str | None:
    """Return the source of a field, such as `{lr!r:>8}`; None if 3.8 cannot write it."""
    if any(isinstance(node, ast.JoinedStr | ast.Lambda) for node in ast.walk(field.value)):
        return None
    spec_pieces = f_string_pieces(field.format_spec) if field.format_spec else []  # type: ignore[arg-type]
    if spec_pieces is None:
        return None
    code = unparse(field.value, "'")
    spec = ":" + "".join(spec_pieces) if spec_pieces else ""
    if code.startswith("{") or _BARRED_FROM_FIELDS.search(code + spec):
        return None
    return "{" + code + _conversion(field) + spec + "}"


def _conversion(field: ast.FormattedValue) -> str:
    return f"!{chr(field.conversion)}" if field.conversion > 0 else ""


def _double_braces(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _format_template(tree: ast.expr, values: list[ast.expr]) -> str:
    """Return an f-string's text for `str.format`, and add its expressions to `values`."""
    text = ""
    parts = tree.values if isinstance(tree, ast.JoinedStr) else [tree]
    for part in parts:
        if isinstance(part, ast.FormattedValue):
            values.append(part.value)
            spec = ":" + _format_template(part.format_spec, values) if part.format_spec else ""
            text += "{" + _conversion(part) + spec + "}"
        elif isinstance(part, ast.Constant):
            text += _double_braces(str(part.value))
    return text


class _Copying(ast.NodeTransformer):
    """Transforms a copy of each node, as trees are shared."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        fields = {}
        for name, value in ast.iter_fields(node):
            fields[name] = list(value) if isinstance(value, list) else value
        return super().generic_visit(ast.copy_location(type(node)(**fields), node))


class _FStrings(_Copying):
    """Replaces only f-strings, as `_Literals` does."""

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        return ast.Name(unparse(node))

    def visit_TemplateStr(self, node: ast.expr) -> ast.expr:
        return node  # its format specifications look like f-strings


class _Literals(_Copying):
    """Replaces nodes by names that hold their source, which `ast.unparse` prints as they are."""

    def __init__(self, mark: str | None) -> None:
        self.mark = mark

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        """Bracket only the operands that need it: `ast.unparse` would write `a and (not b)`."""
        operands: list[ast.expr] = []
        for operand in node.values:
            code = ast.unparse(self.visit(operand))
            loose = isinstance(operand, ast.BoolOp | ast.IfExp | ast.Lambda)
            operands.append(ast.Name(f"({code})" if loose else code))
        return ast.BoolOp(node.op, operands)

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not isinstance(node.value, str):
            return node
        if not self.mark:
            return ast.Name(quote(node.value))
        return ast.Name(self.mark + escape(node.value, self.mark) + self.mark)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        constants = [part for part in node.values if isinstance(part, ast.Constant)]
        if len(constants) == len(node.values):
            text = "".join(str(constant.value) for constant in constants)
            return self.visit_Constant(ast.Constant(text))
        pieces = f_string_pieces(node)
        if pieces is not None:
            return ast.Name('f"' + "".join(pieces) + '"')
        values: list[ast.expr] = []
        template = _format_template(node, values)
        method = ast.Attribute(ast.Constant(template), "format")
        return self.generic_visit(ast.Call(method, values, []))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        call = self.generic_visit(node)
        match call:
            case ast.Call(args=[ast.GeneratorExp() as only], keywords=[]):
                call.args = [ast.Name(ast.unparse(only)[1:-1])]  # no second pair of brackets
        return call
