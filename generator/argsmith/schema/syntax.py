"""Parse Python expressions and the bodies of f-strings, as Python 3.8 would."""

import ast
import re
import warnings
from dataclasses import dataclass
from typing import Any

from argsmith.diagnostics import BadInput, refusal
from argsmith.model.source import Location
from argsmith.schema import limits

_END_OF_FIELD = re.compile(r"(?P<echo>=\s*)?(?:!(?P<conversion>[rsa]))?(?P<end>[:}])")
_BRACES_HINT = "write `{{` and `}}` for braces that are plain text"


@dataclass(frozen=True)
class _Field:
    """One `{expression}` in a text."""

    tree: ast.FormattedValue
    echo: str  # the text that `{name=}` prints before the value
    length: int  # of the expression alone
    end: int  # just after the closing brace


def parse(text: str, place: Location) -> ast.expr:
    if len(text) > limits.EXPRESSION_LENGTH:
        raise _too_long("an expression is", place)
    tree: ast.expr = _compile(text.strip(), place, ast_only=True).body
    return tree


def _too_long(subject: str, place: Location) -> BadInput:
    message = f"{subject} over the limit of {limits.EXPRESSION_LENGTH:,} characters"
    return refusal(message, place, "split it into several steps")


def check_depth(tree: ast.AST, place: Location) -> None:
    level = [tree]
    for _ in range(limits.EXPRESSION_DEPTH):
        children: list[ast.AST] = []
        for node in level:
            children += ast.iter_child_nodes(node)
        level = children
    if any(isinstance(node, ast.expr) for node in level):
        message = f"an expression is deeper than the limit of {limits.EXPRESSION_DEPTH}"
        raise refusal(message, place, "split it into several steps")


def check_compiles(code: str, place: Location) -> None:
    """Refuse what the parser lets through but the compiler does not, such as `f(a=1, a=2)`."""
    _compile(code, place, ast_only=False)


def _compile(text: str, place: Location, *, ast_only: bool) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            if ast_only:
                return ast.parse(text, mode="eval", feature_version=(3, 8))
            return compile(text, "<schema>", "eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        reason = getattr(error, "msg", None) or str(error) or "it is nested too deeply"
        is_prose = re.fullmatch(r"[\w\s./-]*", text)
        hint = "text needs quotes of its own, as in \"'two words'\"" if is_prose else None
        raise refusal(f"not a Python 3.8 expression: {reason}", place, hint) from None


def parse_text(text: str, place: Location) -> ast.JoinedStr:
    """Return the tree of the f-string that has this body."""
    tree, _ = _parse_parts(text, 0, place, depth=0)
    return tree


def _parse_parts(text: str, at: int, place: Location, depth: int) -> tuple[ast.JoinedStr, int]:
    """Return the text from `at` on, and where it ended: a format spec ends at its closing brace."""
    in_spec = depth > 0
    parts: list[ast.expr] = []
    plain = ""
    room = limits.EXPRESSION_LENGTH
    while at < len(text) and not (in_spec and text[at] == "}"):
        if text[at] not in "{}":
            plain += text[at]
            at += 1
        elif not in_spec and text.startswith(("{{", "}}"), at):
            plain += text[at]
            at += 2
        else:
            field = _parse_field(text, at, place, depth)
            room -= field.length
            if room < 0:
                raise _too_long("the fields of this text are", place)
            plain += field.echo
            if plain:
                parts.append(ast.Constant(plain))
            parts.append(field.tree)
            plain = ""
            at = field.end
    if plain:
        parts.append(ast.Constant(plain))
    return ast.JoinedStr(parts), at


def _parse_field(text: str, brace: int, place: Location, depth: int) -> _Field:
    start = brace + 1
    found = None
    if text[brace] == "{" and depth < 2:
        found = _shortest_expression(text, start, place)
    if found is None:
        message = f"`{text[brace : brace + 30]}` is not a valid `{{expression}}`"
        raise refusal(message, place, _BRACES_HINT)
    value, ending = found
    spec = None
    end = ending.end()
    if ending["end"] == ":":
        spec, end = _parse_parts(text, end, place, depth + 1)
        if end == len(text):
            raise refusal("a `{` in this text is never closed", place, _BRACES_HINT)
        end += 1
    conversion = ending["conversion"]
    echo = ""
    if ending["echo"]:
        echo = text[start : ending.end("echo")]
        if not conversion and not spec:
            conversion = "r"
    tree = ast.FormattedValue(value, ord(conversion) if conversion else -1, spec)
    return _Field(tree, echo, ending.start() - start, end)


def _shortest_expression(
    text: str, start: int, place: Location
) -> tuple[ast.expr, re.Match[str]] | None:
    """Return the shortest expression from `start` that a field can end after, and that ending."""
    for ending in _END_OF_FIELD.finditer(text, start, start + limits.EXPRESSION_LENGTH):
        try:
            return parse(text[start : ending.start()], place), ending
        except BadInput:
            continue
    return None


def dotted_name(node: ast.expr) -> str | None:
    """Return a name such as `os.path.join`, if that is all the node is."""
    if isinstance(node, ast.Attribute):
        owner = dotted_name(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None
