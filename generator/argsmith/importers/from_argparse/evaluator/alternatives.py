"""What a value such as `MODELS[name].add_arguments` can be, and under which test it is each."""

import ast
from dataclasses import dataclass

from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.attributes import attribute
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation
from argsmith.importers.from_argparse.evaluator.failures import NotFolded
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.pysource import negated


@dataclass(frozen=True)
class Alternative:
    """One of the things that a value can be."""

    value: Value
    conditions: tuple[ast.expr, ...] = ()


def alternatives(state: Evaluation, tree: ast.expr, frame: Frame) -> list[Alternative]:
    """Return all that a quoted expression can give. Raises `NotFolded` if that is not known."""
    match tree:
        case ast.Constant(value=value):
            return [Alternative(value)]
        case ast.Attribute(value=owner, attr=name):
            return [
                Alternative(attribute(state, each.value, name, frame), each.conditions)
                for each in alternatives(state, owner, frame)
            ]
        case ast.IfExp(test=test, body=yes, orelse=no):
            if_true = _under(test, alternatives(state, yes, frame))
            return if_true + _under(negated(test), alternatives(state, no, frame))
        case ast.Subscript(value=table, slice=key):
            found = []
            for known, entry in _entries(state, table).items():
                test = ast.Compare(key, [ast.Eq()], [ast.Constant(known)])
                found += _under(test, alternatives(state, entry, frame))
            return found
    raise NotFolded


def exclude_each_other(first: tuple[ast.expr, ...], second: tuple[ast.expr, ...]) -> bool:
    """Return whether it is plain that two lists of tests never both hold."""
    return any(_contradicts(one, other) for one in first for other in second)


def _contradicts(one: ast.expr, other: ast.expr) -> bool:
    match one, other:
        case (
            ast.Compare(left, [ast.Eq()], [ast.Constant(str() | int() as value)]),
            ast.Compare(other_left, [ast.Eq()], [ast.Constant(str() | int() as other_value)]),
        ):
            return ast.dump(left) == ast.dump(other_left) and value != other_value
    return ast.dump(negated(one)) == ast.dump(other) or ast.dump(one) == ast.dump(negated(other))


def _under(test: ast.expr, found: list[Alternative]) -> list[Alternative]:
    return [Alternative(each.value, (test, *each.conditions)) for each in found]


def _entries(state: Evaluation, table: ast.expr) -> dict[str, ast.expr]:
    """Return the entries of a dict with text for keys, written out here or in another module."""
    entries: dict[Value, ast.expr] = {}
    match table:
        case ast.Dict(keys=keys, values=values):
            entries = dict(zip((getattr(key, "value", None) for key in keys), values, strict=True))
        case ast.Constant(value=sym.Imported() as home):
            known = state.repository.exported_as(home)
            if isinstance(known, dict):
                entries = {key: ast.Constant(value) for key, value in known.items()}
    if not entries or not all(isinstance(key, str) for key in entries):
        raise NotFolded
    return entries
