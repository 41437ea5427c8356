"""A value from the clock or from chance: written out if it has one use, and kept if it has more."""

import ast
from collections.abc import Callable
from typing import Any

from argsmith.importers.description import steps
from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.declarations import FunctionDeclaration
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.drawing import REPEATING
from argsmith.importers.from_argparse.evaluator.failures import ValueShared
from argsmith.importers.from_argparse.evaluator.trees import rebuilt
from argsmith.importers.from_argparse.steps.translation import Translation


def written_out(translation: Translation, tree: Any) -> Any:
    """Return a tree that is evaluated once, with the expression of each value that only it uses."""
    if isinstance(tree, REPEATING):
        return tree
    if not isinstance(tree, ast.Constant) or not isinstance(tree.value, sym.Drawn):
        return rebuilt(tree, lambda child: written_out(translation, child))
    drawn = tree.value
    is_shared = drawn.is_shared or drawn.origin in translation.evaluation.hindsight.shared
    if is_shared or drawn in translation.drawn:
        return tree
    translation.drawn[drawn] = None
    return written_out(translation, drawn.tree)


def keeping_function(
    translation: Translation, drawn: sym.Drawn, write: Callable[[ast.expr], PythonCode]
) -> str:
    """Return the name of the function that works out a value on its first call, and keeps it.

    Raises `ValueShared` if the value was already written out for another use.
    """
    if drawn not in translation.drawn:
        value = write(drawn.tree)
        name = translation.library.free_name(f"get_{drawn.name.strip('_').lower() or 'value'}")
        translation.library.declare(name, _declaration(name, value, drawn))
        translation.drawn[drawn] = name
        remark = f"the module works this out once in a process; `{name}()` gives it to the script"
        translation.notes.change(drawn.origin, remark)
    if known := translation.drawn[drawn]:
        return known
    raise ValueShared(drawn.origin)


def _declaration(name: str, value: PythonCode, drawn: sym.Drawn) -> FunctionDeclaration:
    """Return a function that keeps its result as an attribute, as a schema has no globals."""
    storing = PythonCode.parse(f"vars({name}).update(value={value.source})", value.uses)
    body = (
        steps.Call(storing, when=PythonCode.parse(f"not vars({name})")),
        steps.Return(PythonCode.parse(f"vars({name})['value']")),
    )
    description = "Return the same value on every call."
    return FunctionDeclaration(
        drawn.origin, (), (steps.Statement(drawn.origin, body),), description
    )
