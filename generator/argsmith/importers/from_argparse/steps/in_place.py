"""`a += b`, which is not `a = a + b` if `a` is a container that has another name."""

import ast
import functools

from argsmith.importers.description import steps
from argsmith.importers.description.steps import Step
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.symbols import Frame
from argsmith.importers.from_argparse.evaluator.trees import call_of
from argsmith.importers.from_argparse.steps import simple
from argsmith.importers.from_argparse.steps.simple import Phrasing
from argsmith.scripts import syntax
from argsmith.scripts.aliases import Aliases, is_collection, may_work_in_place

_FUNCTIONS: dict[type[ast.operator], str] = {
    ast.Add: "iadd",
    ast.Sub: "isub",
    ast.Mult: "imul",
    ast.BitOr: "ior",
    ast.BitAnd: "iand",
    ast.BitXor: "ixor",
}


def translate_augmented(phrasing: Phrasing, node: ast.AugAssign) -> list[Step]:
    """Return the steps for `a += b` and the like."""
    before = simple.loaded(node.target)
    if not may_work_in_place(node) or not _difference_may_show(phrasing, node):
        return simple.translate_assignment(
            phrasing, node.target, ast.BinOp(before, node.op, node.value)
        )
    function = f"operator:{_FUNCTIONS[type(node.op)]}"
    result = call_of(function, phrasing.quote(before), phrasing.quote(node.value))
    return [steps.Set(phrasing.write(result), phrasing.target(node.target))]


def aliases_in(frame: Frame) -> Aliases:
    """Return the aliases of the function or module that a frame belongs to."""
    return _aliases_of(frame.function.node if frame.function else frame.module.tree)


@functools.lru_cache(maxsize=64)
def _aliases_of(owner: ast.FunctionDef | ast.Lambda | ast.Module) -> Aliases:
    return Aliases([] if isinstance(owner, ast.Lambda) else owner.body)


def _difference_may_show(phrasing: Phrasing, node: ast.AugAssign) -> bool:
    if isinstance(node.op, ast.Add) and isinstance(node.value, ast.Tuple | ast.GeneratorExp):
        return True  # a list can be extended by these, but not added to them
    others = aliases_in(phrasing.frame).of(node.target)
    places = [node.target, *others]
    if not is_collection(node.value) and any(_is_number(phrasing, each) for each in places):
        return False
    function = phrasing.frame.function
    parameters = syntax.parameters(function.node) if function else {}
    return bool(others) or getattr(node.target, "id", None) in parameters


def _is_number(phrasing: Phrasing, node: ast.expr) -> bool:
    """Return whether an expression is an argument that is parsed as a number."""
    parser = phrasing.translation.evaluation.parser
    if not parser or not isinstance(node, ast.Attribute) or not phrasing.is_namespace(node.value):
        return False
    actions = [action for action in parser._actions if action.dest == node.attr]
    return bool(actions) and all(
        type(action).__name__ == "_StoreAction"
        and action.nargs in (None, "?")
        and sym.dotted_name(action.type) in ("int", "float")
        for action in actions
    )
