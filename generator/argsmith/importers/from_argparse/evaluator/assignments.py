"""Give a value to the target of an assignment or a loop."""

import argparse
import ast

from argsmith.importers.description.notes import Reason
from argsmith.importers.from_argparse.evaluator import declaring, drawing, folding
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation
from argsmith.importers.from_argparse.evaluator.expressions import evaluate, evaluate_all
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate, NotFolded
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.scripts import syntax


def assign(state: Evaluation, target: ast.expr, value: Value, frame: Frame) -> None:
    """Carry out `target = value`."""
    match target:
        case ast.Name(id=name):
            owner = frame.module.frame if is_global(name, frame) else frame
            if owner is not frame and state.is_replaced and not state.mode.is_loading:
                state.leave(frame.origin(target), Reason(f"the module sets no global `{name}`"))
            owner.names[name] = _named(state, name, value, owner)
        case ast.Tuple(elts=parts) | ast.List(elts=parts):
            for part, item in zip(parts, folding.unpacked(value, len(parts)), strict=True):
                assign(state, part, item, frame)
        case ast.Attribute():
            _set_attribute(state, target, value, frame)
        case ast.Subscript(value=node, slice=index):
            container, key = evaluate_all(state, [node, index], frame)
            if not (isinstance(container, dict) and isinstance(key, sym.SCALARS)):
                raise CannotTranslate(f"it changes `{ast.unparse(node)}`")
            container[key] = value
        case _:
            raise NotFolded


def is_global(name: str, frame: Frame) -> bool:
    """Return whether the frame's function declares a name `global`."""
    return frame.function is not None and name in syntax.global_names(frame.function.node)


def _named(state: Evaluation, name: str, value: Value, frame: Frame) -> Value:
    """Return what a name is to hold. A value from the clock or from chance must stay one value."""
    parts = drawing.drawn_in(value) if isinstance(value, sym.Residual) else []
    if not parts:
        return value
    if frame.parent is None and not frame.module.is_script:
        return sym.Imported(frame.module.name, name)
    is_shared = frame.module.is_script and _count_reads(state, name, frame) > 1
    for part in parts:
        part.name = part.name or name
        if is_shared:
            part.is_shared = True
    return value


def _count_reads(state: Evaluation, name: str, frame: Frame) -> int:
    """Return how often the script reads a name of a frame, the program's own work included."""
    scope: ast.AST = state.script.tree
    if frame.function:  # the frame's own definition may be a shortened one
        for node in ast.walk(state.script.tree):
            if isinstance(node, ast.FunctionDef) and node.lineno == frame.function.node.lineno:
                scope = node
    names = [node for node in ast.walk(scope) if isinstance(node, ast.Name) and node.id == name]
    return sum(isinstance(node.ctx, ast.Load) for node in names)


def _set_attribute(state: Evaluation, target: ast.Attribute, value: Value, frame: Frame) -> None:
    owner, name = evaluate(state, target.value, frame), target.attr
    parser = sym.parser_of(owner)
    if isinstance(owner, sym.Instance) and not (parser and hasattr(parser, name)):
        varies = state.mode.conditions and not sym.parser_of(value)
        owner.attributes[name] = sym.unknown(f"`{name}` varies") if varies else value
    elif parser or isinstance(owner, argparse.Action):
        declaring.set_attribute(state, parser or owner, name, value, frame.origin(target))
    else:
        raise CannotTranslate(f"it changes `{ast.unparse(target.value)}`")
