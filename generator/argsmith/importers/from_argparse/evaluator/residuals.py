"""From values, and from expressions in a frame, to syntax that needs no frame."""

import argparse
import ast
import math
import re
from itertools import islice
from typing import Any

from argsmith.importers.description.code import NAMESPACE
from argsmith.importers.description.notes import only_running_shows
from argsmith.importers.from_argparse.evaluator import drawing
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.attributes import attribute, names_namespace
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.importers.from_argparse.evaluator.trees import call_of, rebuilt, reference
from argsmith.scripts import syntax

_LONG = 200  # characters; a longer constant of another module is imported, not copied
_LARGE = 2000  # nodes; a larger expression is not kept
_NOT_A_MEMBER = object()


def residual(state: Evaluation, node: ast.expr, frame: Frame) -> Value:
    """Return an expression as a value that only running settles, or else `Unknown`."""
    try:
        tree = quote_expression(state, node, frame)
    except CannotTranslate as error:
        return sym.Unknown(error.reason)
    if next(islice(ast.walk(tree), _LARGE, None), None):
        return sym.Unknown(only_running_shows("it, as its expression would be too long"))
    return sym.Residual(drawing.marked(tree, frame.origin(node)))


def either(state: Evaluation, condition: ast.expr, yes: Value, no: Value) -> Value:
    """Return the value of `yes if condition else no`, for a condition that is open."""
    if yes is no or sym.parser_of(yes) or isinstance(yes, sym.Lazy):
        return yes
    if sym.parser_of(no):
        return no
    if yes is True and no is False:
        return sym.Residual(call_of("bool", condition))
    try:
        return sym.Residual(ast.IfExp(condition, quote_value(state, yes), quote_value(state, no)))
    except CannotTranslate as error:
        return sym.Unknown(error.reason)


def quote_value(state: Evaluation, value: Value) -> ast.expr:
    """Return an expression that gives the value. Raises `CannotTranslate` if there is none."""
    home = state.repository.home_of(value)
    if home and not (sym.is_plain(value) and len(repr(value)) < _LONG):
        return reference(home)
    if unknown := sym.first_unknown(value):
        raise CannotTranslate(unknown.reason)
    match value:
        case sym.Residual(tree):
            return tree
        case sym.Local(name):
            return ast.Name(name, ast.Load())
        case sym.Namespace(parser):
            if state.has_earlier_stage and parser not in (None, state.parser):
                raise CannotTranslate("it reads the result of an earlier parse")
            return ast.Name(NAMESPACE, ast.Load())
        case sym.SourceModule(name=name):
            return reference(sym.Imported(name))
        case sym.Function(node=ast.Lambda() as node, frame=frame):
            return quote_expression(state, node, frame)
        case sym.Imported() | sym.Function() | sym.Class() | sym.OpenParameter():
            return reference(value)
        case sym.Instance(parser=None) | sym.Partial() if value.made_by:
            return quote_value(state, value.made_by)
        case sym.Method(owner, name) if not sym.parser_of(owner):
            return ast.Attribute(quote_value(state, owner), name, ast.Load())
    if isinstance(value, (*sym.SCALARS, *sym.SEQUENCES, dict)):
        return _quote_data(state, value)
    if sym.parser_of(value) or isinstance(value, argparse.Action | sym.Method):
        raise CannotTranslate("it uses the parser itself")
    raise CannotTranslate("it uses an object of the script")


def quote_expression(
    state: Evaluation, node: Any, frame: Frame, inner: frozenset[str] = frozenset()
) -> ast.expr:
    """Return the expression with each of its names replaced by what that stands for.

    `inner` are the names that a lambda or comprehension around the node keeps to itself.
    """
    match node:
        case ast.Name(id=name) if name in inner:
            return ast.Name(_inner_name(name), node.ctx)
        case ast.Name(id=name):
            value = state.repository.lookup(name, frame)
            if isinstance(value, sym.Local | sym.Namespace) and not _is_own(name, frame):
                raise CannotTranslate(f"an inner function reads `{name}` from the one around it")
            return quote_value(state, value)
        case ast.Attribute(value=owner, attr="__dict__"):
            return call_of("vars", quote_expression(state, owner, frame, inner))
        case ast.Attribute(owner, name, ast.Load()) if is_private_attribute(state, node, frame):
            namespace = quote_expression(state, owner, frame, inner)
            return call_of("getattr", namespace, ast.Constant(name))
        case ast.Attribute():
            member = _member(state, node, frame, inner)
            if member is not _NOT_A_MEMBER:
                return quote_value(state, member)
        case ast.Subscript(call, ast.Constant(0)) if early := _early_result(state, call, frame):
            return early
        case ast.Call() if "known" not in syntax.last_name(node.func) and (
            early := _early_result(state, node, frame)
        ):
            return early
        case ast.Call() if not syntax.names_read(node.func) & inner:
            if rewritten := state.post_processing.rewrite_call(node, frame, inner):
                return rewritten
        case ast.NamedExpr() | ast.Await() | ast.Yield() | ast.YieldFrom():
            raise CannotTranslate("a step has no `:=`, `await` or `yield`")
    inner |= syntax.inner_names(node)
    result: ast.expr = rebuilt(node, lambda child: quote_expression(state, child, frame, inner))
    if isinstance(result, ast.arg):
        result.arg = _inner_name(result.arg)
    return result


def is_private_attribute(state: Evaluation, node: ast.expr, frame: Frame) -> bool:
    """Return whether it is `args._name`, which a step can name only as text."""
    if not isinstance(node, ast.Attribute) or not re.match("_[^_]", node.attr):
        return False
    return names_namespace(state, node.value, frame)


def _early_result(state: Evaluation, node: ast.expr, frame: Frame) -> ast.expr | None:
    """Return the code for the namespace of a call that has looked ahead, or else None."""
    if not state.early_results or not syntax.is_parse_call(node):
        return None
    return state.early_results.get(frame.origin(node))


def _quote_data(state: Evaluation, value: Value) -> ast.expr:
    def quoted(values: Any) -> list[Any]:
        return [quote_value(state, each) for each in values]

    match value:
        case float() if not math.isfinite(value):
            return call_of("float", ast.Constant(str(value)))
        case int() | float() if str(value).startswith("-"):
            return ast.UnaryOp(ast.USub(), ast.Constant(-value))
        case range(start=start, stop=stop, step=1):
            return call_of("range", *quoted([start, stop]))
        case range(start=start, stop=stop, step=step):
            return call_of("range", *quoted([start, stop, step]))
        case list():
            return ast.List(quoted(value), ast.Load())
        case tuple():
            return ast.Tuple(quoted(value), ast.Load())
        case set() | frozenset():
            return ast.Set(quoted(sorted(value, key=repr))) if value else call_of("set")
        case dict():
            return ast.Dict(quoted(value), quoted(value.values()))
    return ast.Constant(value)


def _member(state: Evaluation, node: ast.expr, frame: Frame, inner: frozenset[str]) -> Value:
    """Return what `a.b.c` is, where `a.b` is a module, a class or an object of the script."""
    if isinstance(node, ast.Name) and node.id not in inner:
        return state.repository.lookup(node.id, frame)
    if isinstance(node, ast.Attribute) and node.attr != "__dict__":
        owner = _member(state, node.value, frame, inner)
        has_members = isinstance(owner, sym.SourceModule | sym.Imported | sym.Class | sym.Instance)
        if has_members or sym.parser_of(owner):
            return attribute(state, owner, node.attr, frame)
    return _NOT_A_MEMBER


def _inner_name(name: str) -> str:
    """Return a name for a variable of a lambda or comprehension that does not hide `args`."""
    return f"{name}_" if name == NAMESPACE else name


def _is_own(name: str, frame: Frame) -> bool:
    """Return whether a name belongs to the same list of steps as the frame."""
    current: Frame | None = frame
    while current and name not in current.names:
        if current.is_carried:
            return False
        current = current.parent
    return True
