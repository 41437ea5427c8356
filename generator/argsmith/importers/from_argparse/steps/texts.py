"""F-strings, `format` calls and sums of strings as one text with `{fields}`."""

import ast
import string

NO_CONVERSION = -1


def is_text(node: ast.expr) -> bool:
    """Return whether an expression is a text, with or without fields in it."""
    match node:
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return is_text(left) and is_text(right)
        case ast.Constant(value=value):
            return isinstance(value, str)
    return isinstance(node, ast.JoinedStr) or _format_parts(node) is not None


def text_source(node: ast.expr) -> str:
    """Return the body of an f-string that gives the same as `str` of the expression."""
    pieces = []
    for part in _parts(node):
        if isinstance(part, ast.FormattedValue):
            pieces.append(_field_source(part))
        else:
            pieces.append(str(ast.literal_eval(part)).replace("{", "{{").replace("}", "}}"))
    return "".join(pieces)


def _field_source(field: ast.FormattedValue) -> str:
    source = ast.unparse(field.value)
    if isinstance(field.value, ast.Lambda) or source.startswith("{"):
        source = f"({source})"
    if field.conversion != NO_CONVERSION:
        source += f"!{chr(field.conversion)}"
    if field.format_spec:
        source += f":{text_source(field.format_spec)}"
    return f"{{{source}}}"


def _parts(node: ast.expr) -> list[ast.expr]:
    """Return the constants and fields of that f-string."""
    match node:
        case ast.Constant(value=str()):
            return [node]
        case ast.JoinedStr(values=values):
            parts = []
            for value in values:
                parts += _inlined(value)
            return parts
        case ast.BinOp(left=left, op=ast.Add(), right=right) if is_text(node):
            return [*_parts(left), *_parts(right)]
    return _format_parts(node) or [ast.FormattedValue(node, NO_CONVERSION, None)]


def _inlined(part: ast.expr) -> list[ast.expr]:
    """Return the parts of a field that holds only another text, and any other part alone."""
    if isinstance(part, ast.FormattedValue):
        is_bare = part.conversion == NO_CONVERSION and part.format_spec is None
        if is_bare and is_text(part.value):
            return _parts(part.value)
    return [part]


def _format_parts(node: ast.expr) -> list[ast.expr] | None:
    """Return the parts of `"...".format(a, b)`, if it uses each argument once and in order."""
    match node:
        case ast.Call(func=ast.Attribute(ast.Constant(str() as form), "format"), keywords=[]):
            given = node.args
        case _:
            return None
    try:
        pieces = list(string.Formatter().parse(form))
    except ValueError:
        return None
    parts: list[ast.expr] = []
    used = 0
    for plain, name, spec, conversion in pieces:
        parts.append(ast.Constant(plain))
        if name is None:
            continue
        if used == len(given) or name not in ("", str(used)) or "{" in (spec or ""):
            return None
        layout = ast.JoinedStr([ast.Constant(spec)]) if spec else None
        code = ord(conversion) if conversion else NO_CONVERSION
        parts += _inlined(ast.FormattedValue(given[used], code, layout))
        used += 1
    if used < len(given) or any(isinstance(each, ast.Starred) for each in given):
        return None
    return parts
