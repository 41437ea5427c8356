"""Rules about what --help says."""

import ast
import math
import re
from collections.abc import Iterator

from argsmith.lint.rule import Finding, Subject, at, quoted_default, rule
from argsmith.model.arguments import Argument
from argsmith.model.values import type_of

# One word, and then the end of the clause: "default: 2 per GPU" states no checkable value.
_STATED = re.compile(
    r"""(?P<open>[(\[])?(?<![\w-])defaults?(?:\ value)?(?:\ is:?\ |\ to\ |\ ?[:=]\ ?|\ )
    (?P<quote>['"`]?)(?P<value>[^\s'"`()\[\],;]+?)(?P=quote)
    (?=(?P<close>[)\]])|[.,;]?$|[.;]\s|,\s+[a-z])""",
    re.IGNORECASE | re.VERBOSE,
)
_FIELD = re.compile(r"%\((\w+)\)[-#0 +]*\d*(?:\.\d+)?[sdrfgeiaxG]")


@rule("""
      "properties": {"batch_size": {
        "type": "integer", "default": 128,
    -   "description": "Samples per step (default: 256)."
    +   "description": "Samples per step."
      }}
""")
def wrong_default_in_help(subject: Subject) -> Iterator[Finding]:
    """A default that is repeated in the description goes stale, and users believe the help."""
    for argument in subject.command.arguments:
        claims = list(_STATED.finditer(argument.description or ""))
        if argument.default and claims and all(_contradicts(c, argument) for c in claims):
            wrong = f"says that the default is `{claims[0]['value']}`, but it is "
            wrong += quoted_default(argument)
            if argument.has_secret_default:  # what the help claims may be an earlier secret
                wrong = "states another default than the real one, which is a secret"
            yield at(
                argument,
                "description",
                f"the help of `{argument.label}` {wrong}",
                "take the default out of the description; the docs show the real one",
            )


@rule("""
      "properties": {"epochs": {
        "type": "integer", "default": 90,
    -   "description": "Passes over the data (%(default)s)."
    +   "description": "Passes over the data."
      }}
""")
def placeholder_in_description(subject: Subject) -> Iterator[Finding]:
    """A `description` is plain text, so argparse's `%(default)s` is printed as it stands."""
    for argument in subject.command.arguments:
        field = _FIELD.search(argument.description or "")
        if field and not argument.description_expr:
            yield at(
                argument,
                "description",
                f"the help of `{argument.label}` prints `{field[0]}` as it stands",
                "remove it, or put the text in `x-description`, which argparse expands",
            )


@rule("""
      "properties": {"holdout": {
        "type": "boolean",
    -   "x-description": "'Keep 10% for testing.'"
    +   "x-description": "'Keep 10%% for testing.'"
      }}
""")
def percent_in_help(subject: Subject) -> Iterator[Finding]:
    """argparse treats the result of `x-description` as a `%` template. A lone `%` garbles or
    crashes `--help`, and from Python 3.14 it can crash every run.
    """
    for argument in subject.command.arguments:
        texts = _literal_parts(argument.description_expr.tree) if argument.description_expr else []
        if any("%" in _FIELD.sub("", text.replace("%%", "")) for text in texts):
            yield at(
                argument,
                "x-description",
                f"the help of `{argument.label}` has a lone `%`",
                "write `%%`, or use `description`, which is plain text",
            )


@rule("""
      "properties": {"seed": {
        "type": "integer",
    -   "x-description": "'Seeds the shuffle', 'and the weights.'"
    +   "x-description": "'Seeds the shuffle and the weights.'"
      }}
""")
def help_not_text(subject: Subject) -> Iterator[Finding]:
    """A stray comma makes `x-description` a tuple, on which `--help` crashes."""
    for argument in subject.command.arguments:
        text = argument.description_expr
        if text and isinstance(text.tree, ast.Tuple | ast.List):
            yield at(
                argument,
                "x-description",
                f"the help of `{argument.label}` is a {type(text.tree).__name__.lower()}, not text",
                "remove the comma, so that it is one string",
            )


def _contradicts(claim: re.Match[str], argument: Argument) -> bool:
    """Return whether the help states another default of the same kind as the real one.

    Where there is no default, the help tells what the program does instead.
    """
    stated = claim["value"].lower()
    default = argument.default.value if argument.default and not argument.default_expr else None
    if isinstance(default, bool):
        inverted = argument.const is not None and argument.const.value is False
        return not inverted and stated == str(not default).lower()
    said, real = _number(stated), _number(default)
    if said is not None and real is not None:
        return not math.isclose(said, real, rel_tol=1e-3)
    if not isinstance(default, str) or not default or stated == default.lower():
        return False
    if argument.choices is not None:
        return stated in [str(choice).lower() for choice in argument.choices]
    exact = claim["quote"] or (claim["open"] and claim["close"] and ":" in claim[0])
    return bool(exact) and stated not in default.lower() and default.lower() not in stated


def _number(value: object) -> float | None:
    if type_of(value) not in ("integer", "number", "string"):
        return None
    try:
        return float(str(value))
    except ValueError:
        return None


def _literal_parts(tree: ast.expr) -> list[str]:
    """Return the strings that reach the result unchanged."""
    found = []
    pending = [tree]
    while pending:
        match pending.pop():
            case ast.Constant(str(text)):
                found.append(text)
            case ast.JoinedStr(parts):
                pending += parts
            case ast.BinOp(left, ast.Add(), right) | ast.IfExp(_, left, right):
                pending += [left, right]
            case ast.Call(ast.Attribute(template, "format")):
                pending.append(template)
    return found


RULES = (wrong_default_in_help, placeholder_in_description, percent_in_help, help_not_text)
