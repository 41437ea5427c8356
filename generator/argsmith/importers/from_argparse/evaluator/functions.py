"""Enter a function whose source can be read."""

import ast

from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation, Returned
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.scripts import syntax

_DEPTH = 16  # calls within calls
_SMALL = 300  # nodes; a larger function is not tried for a constant result


def enter(
    state: Evaluation, function: sym.Function, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    """Execute the body of a function, and return its result."""
    if state.depth >= _DEPTH:
        raise CannotTranslate("its calls nest too deeply")
    names = _bind(state, function, arguments, keywords)
    frame = Frame(function.frame.module, function.frame, function, names)
    state.depth += 1
    try:
        state.run_block(state, function.body, frame)
    except Returned as returned:
        return returned.value
    finally:
        state.depth -= 1
    return None


def attempt(
    state: Evaluation,
    function: sym.Function,
    arguments: list[Value],
    keywords: dict[str, Value],
    *,
    or_else: Value,
) -> Value:
    """Return the result of a function that only computes, or `or_else` if it is not settled."""
    if sum(1 for _ in ast.walk(function.node)) > _SMALL:
        return or_else
    try:
        with state.trying():
            result = enter(state, function, arguments, keywords)
    except CannotTranslate:
        return or_else
    return result if all(map(sym.is_settled, sym.leaves(result))) else or_else


def _bind(
    state: Evaluation, function: sym.Function, arguments: list[Value], keywords: dict[str, Value]
) -> dict[str, Value]:
    """Return the value of each parameter in one call."""
    spec = function.node.args
    parameters = syntax.parameters(function.node)
    positional = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    names = dict(zip(positional, arguments, strict=False))
    for name, default in parameters.items():
        if name in keywords:
            names[name] = keywords[name]
        elif name not in names and default:
            names[name] = state.evaluate(state, default, function.frame)
        elif name not in names:
            names[name] = sym.unknown(f"`{name}` comes from the caller")
    if spec.vararg:
        names[spec.vararg.arg] = tuple(arguments[len(positional) :])
    if spec.kwarg:
        others = {name: value for name, value in keywords.items() if name not in parameters}
        names[spec.kwarg.arg] = others
    return names
