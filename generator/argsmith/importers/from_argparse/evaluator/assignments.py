"""Give a value to the target of an assignment or a loop."""

import argparse
import ast

from argsmith.importers.from_argparse.evaluator import declaring, folding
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
            owner.names[name] = value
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
