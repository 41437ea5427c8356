"""Types as source: those of attributes, and those of build-time parameters."""

import ast
import copy
from collections.abc import Collection, Mapping

from argsmith import pysource
from argsmith.analysis import types
from argsmith.analysis.types import Union
from argsmith.model.commands import Parameter
from argsmith.model.steps import Expr
from argsmith.render.python.context import ModuleContext
from argsmith.render.python.imports import Import

# The module of each name that an attribute can hide from the annotations after it.
_HOMES = dict.fromkeys(("bool", "dict", "float", "int", "list", "str", "tuple"), "builtins")
_HOMES |= dict.fromkeys(("Any", "Literal"), "typing")


def declaration(context: ModuleContext, parameter: Parameter) -> str:
    """Return a build-time parameter with its type."""
    annotation = AnnotationWriter(context).union(types.parameter_type(parameter))
    return f"{parameter.name}: {annotation}"


class AnnotationWriter:
    """Writes types as source, in a class that has these `attributes`."""

    def __init__(
        self,
        context: ModuleContext,
        attributes: Collection[str] = (),
        class_names: Mapping[types.Namespace, str] | None = None,
    ) -> None:
        self.context = context
        self.attributes = attributes
        self.class_names = class_names or {}

    def union(self, union: Union) -> str:
        """Return the source of a type, with its literals first and None last."""
        if types.ANY in union or not union:
            return self.name("Any")
        literals = [member for member in union if isinstance(member, types.Exactly)]
        others = [member for member in union if not isinstance(member, types.Exactly)]
        sources = list(dict.fromkeys(map(self._member, others)))
        if "float" in sources and "int" in sources:
            sources.remove("int")
        values = [pysource.literal(each.value) for each in literals if each.of not in others]
        if values:
            literal = self.name(self.context.imports.add_type("Literal"))
            sources.insert(0, f"{literal}[{', '.join(dict.fromkeys(values))}]")
        return " | ".join(sorted(sources, key=lambda source: source == "None"))

    def name(self, name: str) -> str:
        """Return a standard name, with its module if an attribute hides it."""
        if name not in _HOMES or name not in self.attributes:
            return name
        self.context.imports.types.add(Import(_HOMES[name]))
        return f"{_HOMES[name]}.{name}"

    def _member(
        self, member: types.BuiltIn | types.ListOf | types.DictOf | types.Namespace | Expr
    ) -> str:
        match member:
            case types.ListOf(item):
                return f"{self.name('list')}[{self.union(item)}]"
            case types.DictOf(item):
                return f"{self.name('dict')}[{self.name('str')}, {self.union(item)}]"
            case types.BuiltIn("dict"):
                return self._member(types.DictOf((types.ANY,)))
            case types.BuiltIn(name):
                return self.name(name)
            case types.Namespace():
                return self.class_names[member]
        return self._written(member)

    def _written(self, annotation: Expr) -> str:
        self.context.annotation(annotation)
        tree = copy.deepcopy(annotation.tree)
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                node.id = self.name(node.id)
        return pysource.unparse(tree)
