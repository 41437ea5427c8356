"""What `owner.name` stands for."""

import argparse
import ast

from argsmith.importers.from_argparse.evaluator import functions
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation
from argsmith.importers.from_argparse.evaluator.failures import NotFolded
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.importers.from_argparse.evaluator.trees import reference
from argsmith.importers.from_argparse.marks import PRESET_ADDER

_SHORT_FOR_ADDING = ("add", "add_arg")  # in packages that build on argparse


def attribute(state: Evaluation, owner: Value, name: str, frame: Frame) -> Value:
    """Return an attribute of a value. Raises `NotFolded` if only running shows it."""
    match owner:
        case sym.SourceModule():
            return state.repository.member(owner, name)
        case sym.Imported():
            child = owner.child(name)
            is_module = not child.is_standard and child.dotted in frame.module.submodules
            return sym.Imported(child.dotted) if is_module else child
        case sym.Class() | sym.Function() if name == "__name__":
            return owner.name
        case sym.Class(node) | sym.Function(ast.FunctionDef() as node) if name == "__doc__":
            return ast.get_docstring(node, clean=False)
        case sym.Class():
            return _of_class(owner, name)
        case sym.Instance() if name in owner.attributes:
            return owner.attributes[name]
        case sym.Instance():
            return _inherited(state, owner, name, None, frame)
        case sym.Super(instance, after):
            return _inherited(state, instance, name, after, frame)
        case argparse._ActionsContainer() | argparse.Action() | argparse.Namespace():
            if name == "add_argument" and hasattr(owner, PRESET_ADDER):
                return getattr(owner, PRESET_ADDER)
            if name in _SHORT_FOR_ADDING and not isinstance(owner, argparse.Namespace):
                return sym.Method(owner, "add_argument")
            member = getattr(owner, name, sym.unknown(f"argparse has no `{name}`"))
            return sym.Method(owner, name) if callable(member) else member
        case str() | list() | dict() | set() | tuple():
            if hasattr(owner, name) and not name.startswith("_"):
                return sym.Method(owner, name)
    raise NotFolded


def named(state: Evaluation, node: ast.expr, frame: Frame) -> Value:
    """Return what a dotted name stands for, or None for any other expression.

    Nothing is called. `Options().parse` counts as `Options.parse`.
    """
    match node:
        case ast.Name(id=name):
            return state.repository.lookup(name, frame)
        case ast.Call(func=callee, args=[], keywords=[]):
            made = named(state, callee, frame)
            return made if isinstance(made, sym.Class) else None
        case ast.Attribute(value=inner, attr=name) if owner := named(state, inner, frame):
            try:
                return attribute(state, owner, name, frame)
            except NotFolded:
                return None
    return None


def names_namespace(state: Evaluation, node: ast.expr, frame: Frame) -> bool:
    """Return whether an expression is a name for the parsed arguments."""
    return isinstance(named(state, node, frame), sym.Namespace)


def _of_class(owner: sym.Class, name: str) -> Value:
    member = owner.find(name)
    if isinstance(member, sym.Function) and "classmethod" in member.decorators:
        return sym.Partial(member, (owner,))
    if isinstance(member, sym.Unknown) or owner.derives_from("Enum", "Flag"):
        return sym.Residual(ast.Attribute(reference(owner), name, ast.Load()))
    return member


def _inherited(
    state: Evaluation, instance: sym.Instance, name: str, after: sym.Class | None, frame: Frame
) -> Value:
    """Return what an object gets from its classes, or from those that come after one of them."""
    member = instance.of.find(name, after)
    if isinstance(member, sym.Function) and "staticmethod" not in member.decorators:
        if "property" in member.decorators:
            unknown = sym.unknown(f"`{name}`")
            return functions.attempt(state, member, [instance], {}, or_else=unknown)
        itself = instance.of if "classmethod" in member.decorators else instance
        return sym.Partial(member, (itself,))
    if isinstance(member, sym.Unknown) and name == "__init__":
        return sym.Method(instance, name)
    if isinstance(member, sym.Unknown) and instance.parser:
        return attribute(state, instance.parser, name, frame)
    return member
