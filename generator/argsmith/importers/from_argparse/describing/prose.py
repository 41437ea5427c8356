"""Help texts and descriptions, which argparse fills in with `%` and scripts often compute."""

import argparse
import ast
import re
from dataclasses import dataclass

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.commands import Prose
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.residuals import quote_value
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.parser_records import ArgumentRecord
from argsmith.importers.from_argparse.steps.naming import code_of
from argsmith.importers.from_argparse.steps.shared_values import written_out
from argsmith.importers.from_argparse.steps.translation import Translation
from argsmith.pysource import negated

_FIELD = re.compile(r"%\((\w+)\)[-#0 +]*\d*(?:\.\d+)?[a-zA-Z]")  # such as `%(default)s`
# The docs show the default anyway, and a copy in the text would go stale.
_ASIDE_ON_DEFAULT = re.compile(r" ?[(\[]default[:=]? ?%\(default\)\w[)\]]", re.IGNORECASE)
_GAP = "..."  # what the docs show for a part that is computed


@dataclass(frozen=True)
class Help:
    """What the help says about an argument, and whether it shows it."""

    prose: Prose
    hidden: bool | PythonCode = False


def describe_description(translation: Translation, text: Value) -> Prose:
    """Return the description of a parser."""
    if text is None:
        return Prose()
    if not isinstance(text, str):
        return _computed(translation, text)
    if "%(prog)" in text:
        return Prose(text.replace("%(prog)s", "The program"), PythonCode.parse(repr(text)))
    return Prose(text)


def describe_help(translation: Translation, argument: ArgumentRecord) -> Help:
    """Return the help of an argument."""
    text = argument.values["help"]
    hidden: bool | PythonCode = False
    match text:
        case sym.Residual(ast.IfExp(test, yes, no)) if _is_suppress(yes):
            hidden, text = code_of(translation, test), _as_value(no)
        case sym.Residual(ast.IfExp(test, yes, no)) if _is_suppress(no):
            hidden, text = code_of(translation, negated(test)), _as_value(yes)
    if text == argparse.SUPPRESS:
        return Help(Prose(), hidden=True)
    if text is None:
        return Help(Prose(), hidden)
    if isinstance(text, tuple | list) and all(isinstance(part, str) for part in text):
        remark = "`help` was not a string, which broke --help; its parts are joined"
        translation.notes.change(argument.origin, remark)
        text = " ".join(part.strip() for part in text)
    if isinstance(text, str):
        return Help(_with_fields(translation, argument, text), hidden)
    return Help(_computed(translation, text), hidden)


def _with_fields(translation: Translation, argument: ArgumentRecord, text: str) -> Prose:
    """Return help whose `%` fields are filled in for the docs, and left to argparse otherwise."""
    unescaped = text.replace("%%", "")
    computed = None
    if "%" in _FIELD.sub("", unescaped):
        remark = "a lone `%` in `help` broke or garbled --help; it is now printed as written"
        translation.notes.change(argument.origin, remark)
    elif _FIELD.search(unescaped):
        computed = PythonCode.parse(repr(text))
    lasting = _ASIDE_ON_DEFAULT.sub("", text) if computed else text
    plain = _FIELD.sub(lambda field: _field_text(argument, field[1]), lasting)
    return Prose(plain.replace("%%", "%"), computed)


def _field_text(argument: ArgumentRecord, name: str) -> str:
    if name not in argument.values or not sym.is_plain(argument.values[name]):
        return _GAP
    value = argument.values[name]
    if name == "choices" and isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return str(value)


def _computed(translation: Translation, text: Value) -> Prose:
    """Return text that is worked out at run time, with its fixed words for the docs."""
    tree = written_out(translation, quote_value(translation.evaluation, text))
    outline = re.sub(r"(\.\.\. ?){2,}", f"{_GAP} ", _outline(tree))
    return Prose(outline if outline.strip(". ") else "", code_of(translation, tree))


def _outline(node: ast.expr) -> str:
    match node:
        case ast.Constant(value=str() as text):
            return text
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return _outline(left) + _outline(right)
        case ast.BinOp(left=ast.Constant(value=str() as form), op=ast.Mod()):
            return re.sub(r"%(\(\w+\))?[\d.]*[a-z]", _GAP, form)
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str() as form), attr="format")):
            return re.sub(r"\{[^{}]*\}", _GAP, form)
        case ast.JoinedStr(values=parts):
            return "".join(map(_outline, parts))
        case ast.IfExp(orelse=usual):
            return _outline(usual)
    return _GAP


def _is_suppress(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and sym.dotted_name(node.value) == "argparse.SUPPRESS"


def _as_value(node: ast.expr) -> Value:
    return node.value if isinstance(node, ast.Constant) else sym.Residual(node)
