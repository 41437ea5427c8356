"""Annotations: of build-time parameters, and the `Args` class for type checkers."""

import ast
import copy
from collections.abc import Collection

from argsmith import pysource
from argsmith.analysis import types
from argsmith.analysis.types import Union
from argsmith.model.commands import Command, Parameter
from argsmith.model.steps import Expr
from argsmith.render.python import code
from argsmith.render.python.context import ModuleContext
from argsmith.render.python.imports import Import

_BUILT_IN_TYPES = frozenset(("bool", "dict", "float", "int", "list", "str", "tuple"))


def args_class(context: ModuleContext, command: Command, name: str) -> code.Class:
    """Return the class that declares each attribute whose name Python can spell."""
    attributes = types.attribute_types(context.module, command)
    # An attribute called `list` hides the built-in from the annotations after it.
    writer = _AnnotationWriter(context, hidden=_BUILT_IN_TYPES & attributes.keys())
    body = []
    for attribute, union in attributes.items():
        if pysource.is_identifier(attribute):
            is_ours = not any(isinstance(member, Expr) for member in union)
            body.append(code.Line(f"{attribute}: {writer.union(union)}", plain=is_ours))
    return code.Class(name, None, tuple(body))


def declaration(context: ModuleContext, parameter: Parameter) -> str:
    """Return a build-time parameter with its type."""
    annotation = _AnnotationWriter(context).union(types.parameter_type(parameter))
    return f"{parameter.name}: {annotation}"


class _AnnotationWriter:
    """Writes types as source, where the `hidden` built-ins have to be named in full."""

    def __init__(self, context: ModuleContext, hidden: Collection[str] = ()) -> None:
        self.context = context
        self.hidden = hidden

    def union(self, union: Union) -> str:
        if types.ANY in union or not union:
            return "Any"
        sources = list(dict.fromkeys(map(self._member, union)))
        if "float" in sources and "int" in sources:
            sources.remove("int")
        return " | ".join(sorted(sources, key=lambda source: source == "None"))

    def _member(self, member: types.PythonType) -> str:
        match member:
            case types.ListOf(item):
                return f"{self._built_in('list')}[{self.union(item)}]"
            case types.BuiltIn("dict"):
                return f"{self._built_in('dict')}[{self._built_in('str')}, Any]"
            case types.BuiltIn(name):
                return self._built_in(name)
        return self._written(member)

    def _written(self, annotation: Expr) -> str:
        self.context.annotation(annotation)
        tree = copy.deepcopy(annotation.tree)
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                node.id = self._built_in(node.id)
        return pysource.unparse(tree)

    def _built_in(self, name: str) -> str:
        if name not in self.hidden:
            return name
        self.context.imports.types.add(Import("builtins"))
        return f"builtins.{name}"
