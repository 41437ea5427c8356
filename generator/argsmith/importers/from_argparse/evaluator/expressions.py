"""Evaluate an expression as far as the syntax trees allow."""

import ast
from collections.abc import Iterable, Iterator

from argsmith.importers.description.notes import only_running_shows
from argsmith.importers.from_argparse.evaluator import calls, folding
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.attributes import attribute
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation, Finished
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate, NotFolded
from argsmith.importers.from_argparse.evaluator.relevance import involves_parser
from argsmith.importers.from_argparse.evaluator.residuals import residual
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.scripts import STOP

_SPREAD = object()  # the key of a `**` entry


def evaluate(state: Evaluation, node: ast.expr, frame: Frame) -> Value:
    """Return its value; or else the expression, closed over the frame; or else `Unknown`."""
    state.spend()
    try:
        return _fold(state, node, frame)
    except NotFolded:
        return residual(state, node, frame)


def evaluate_all(state: Evaluation, nodes: Iterable[ast.expr], frame: Frame) -> list[Value]:
    """Return the values of a list of expressions, with each `*` in it spread."""
    values = []
    for node in nodes:
        if isinstance(node, ast.Starred):
            spread = evaluate(state, node.value, frame)
            state.pin_if_open(spread)
            values += folding.items(spread)
        else:
            values.append(evaluate(state, node, frame))
    return values


def _fold(state: Evaluation, node: ast.expr, frame: Frame) -> Value:
    def value_of(part: ast.expr | None) -> Value:
        return evaluate(state, part, frame) if part else None

    match node:
        case ast.Constant(value=constant) if isinstance(constant, sym.SCALARS):
            return constant
        case ast.Name(id=name):
            return state.repository.lookup(name, frame)
        case ast.Attribute(value=owner, attr=name) if name != "__dict__":
            return attribute(state, value_of(owner), name, frame)
        case ast.Call():
            return _call(state, node, frame)
        case ast.Lambda():
            return sym.Function(node, frame)
        case ast.List(elts=parts):
            return evaluate_all(state, parts, frame)
        case ast.Tuple(elts=parts):
            return tuple(evaluate_all(state, parts, frame))
        case ast.Set(elts=parts):
            members = evaluate_all(state, parts, frame)
            return folding.call(sym.Imported("builtins", "set"), [members], {})
        case ast.Dict(keys=key_nodes, values=parts):
            keys = [value_of(key) if key else _SPREAD for key in key_nodes]
            return _mapping(state, zip(keys, parts, strict=True), frame)
        case ast.Subscript(value=owner, slice=index):
            container, key = value_of(owner), value_of(index)
            return container if isinstance(container, sym.Unknown) else folding.item(container, key)
        case ast.Slice(lower=lower, upper=upper, step=step):
            return slice(value_of(lower), value_of(upper), value_of(step))
        case ast.JoinedStr(values=parts):
            return folding.call(sym.Method("", "join"), [evaluate_all(state, parts, frame)], {})
        case ast.FormattedValue(value=inner, conversion=conversion, format_spec=spec):
            form = _fold(state, spec, frame) if spec else ""
            return folding.formatted(value_of(inner), conversion, form)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return not _truth(value_of(operand))
        case ast.UnaryOp(op=kind, operand=operand):
            return folding.operate(kind, value_of(operand))
        case ast.BinOp(left=left, op=kind, right=right):
            return folding.operate(kind, value_of(left), value_of(right))
        case ast.Compare(left=left, ops=kinds, comparators=others):
            sides = evaluate_all(state, [left, *others], frame)
            return all(map(folding.operate, kinds, sides, sides[1:]))
        case ast.BoolOp(op=kind, values=[*first, last]):
            for value in map(value_of, first):
                if _truth(value) == isinstance(kind, ast.Or):
                    return value
            return value_of(last)
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            if involves_parser(state, node, frame):
                state.pin_if_open(value_of(test))
            return value_of(body if _truth(value_of(test)) else otherwise)
        case ast.ListComp(element, loops) | ast.GeneratorExp(element, loops):
            return [evaluate(state, element, inner) for inner in _rounds(state, loops, frame)]
        case ast.DictComp():
            found: dict[Value, Value] = {}
            for inner_frame in _rounds(state, node.generators, frame):
                key = evaluate(state, node.key, inner_frame)
                found |= _mapping(state, [(key, node.value)], inner_frame)
            return found
    raise NotFolded


def _truth(value: Value) -> bool:
    if not sym.is_settled(value):
        raise NotFolded
    return bool(value)


def _call(state: Evaluation, node: ast.Call, frame: Frame) -> Value:
    if isinstance(node.func, ast.Name) and node.func.id == STOP:
        evaluate_all(state, node.args, frame)
        raise Finished
    callee = evaluate(state, node.func, frame)
    try:
        arguments = evaluate_all(state, node.args, frame)
        entries = [(keyword.arg or _SPREAD, keyword.value) for keyword in node.keywords]
        keywords = _mapping(state, entries, frame)
    except (NotFolded, CannotTranslate):
        if involves_parser(state, node, frame):
            raise CannotTranslate(only_running_shows("what its `*` or `**` gives")) from None
        raise NotFolded from None
    return calls.apply(state, callee, calls.EvaluatedCall(node, frame, arguments, keywords))


def _mapping(
    state: Evaluation, entries: Iterable[tuple[Value, ast.expr]], frame: Frame
) -> dict[Value, Value]:
    """Return a dict display or the keywords of a call, from keys and the nodes of their values."""
    found: dict[Value, Value] = {}
    for key, node in entries:
        value = evaluate(state, node, frame)
        if key is _SPREAD:
            state.pin_if_open(value)
            if not isinstance(value, dict):
                raise NotFolded
            found |= value
        elif sym.is_settled(key) and not isinstance(key, list | dict | set):
            found[key] = value
        else:
            raise NotFolded
    return found


def _rounds(state: Evaluation, loops: list[ast.comprehension], frame: Frame) -> Iterator[Frame]:
    """Yield a frame for each element of a comprehension."""
    if not loops:
        yield frame
        return
    loop, *others = loops
    for item in folding.items(evaluate(state, loop.iter, frame)):
        inner = Frame(frame.module, frame, frame.function)
        _bind_loop_variables(loop.target, item, inner)
        if all(_truth(evaluate(state, test, inner)) for test in loop.ifs):
            yield from _rounds(state, others, inner)


def _bind_loop_variables(target: ast.expr, value: Value, frame: Frame) -> None:
    match target:
        case ast.Name(id=name):
            frame.names[name] = value
        case ast.Tuple(elts=parts) | ast.List(elts=parts):
            for part, item in zip(parts, folding.unpacked(value, len(parts)), strict=True):
                _bind_loop_variables(part, item, frame)
        case _:
            raise NotFolded
