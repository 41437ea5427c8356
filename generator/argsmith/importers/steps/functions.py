"""A Python function as an entry of `x-functions`."""

import ast
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from argsmith.importers import values as v
from argsmith.importers.steps import bodies
from argsmith.importers.steps.code import Sourced
from argsmith.importers.steps.writer import Carry
from argsmith.importers.values import Scope, Stuck, Value
from argsmith.scripts import syntax

if TYPE_CHECKING:
    from argsmith.importers.evaluator.machine import Machine

_REPLACEMENTS = {
    v.CAN_IMPORT.dotted: """
def can_import(name):
    try:
        importlib.import_module(name)
    except ImportError:
        return False
    return True
""",
    # distutils left the standard library in Python 3.12, and a generated module runs on later ones.
    "distutils.util.strtobool": """
def strtobool(text):
    "Read a yes or no word as 1 or 0."
    if text.lower() in ("y", "yes", "t", "true", "on", "1"):
        return 1
    if text.lower() in ("n", "no", "f", "false", "off", "0"):
        return 0
    raise ValueError(f"invalid truth value {text.lower()!r}")
""",
}


class Functions:
    def __init__(self, machine: "Machine") -> None:
        self.machine = machine
        self.names: dict[tuple[Any, ...], str | Stuck] = {}

    def replacement(self, value: v.Imported) -> v.Function | None:
        if value.dotted not in _REPLACEMENTS:
            return None
        module = v.Module("", Path(value.dotted), ast.parse(_REPLACEMENTS[value.dotted]))
        module.scope.names["importlib"] = v.Imported("importlib")
        (node,) = module.tree.body
        assert isinstance(node, ast.FunctionDef)
        return v.Function(node, module.scope)

    def carry(self, function: v.Function, fixed: Mapping[str, Value] | None = None) -> str:
        """Its name in the schema. `fixed` are the parameters that get a namespace or an object."""
        fixed = fixed or {}
        key = (function.node, function.scope, *fixed)
        if key not in self.names:
            self.names[key] = Stuck(f"`{function.name}` calls itself")
            try:
                self.names[key] = self._declare(function, fixed)
            except Stuck as stuck:
                self.names[key] = Stuck(f"in `{function.name}`: {stuck}")
        if isinstance(name := self.names[key], Stuck):
            raise name
        return name

    def action(self, kind: v.Class) -> v.Function:
        """An `Action` that stores what it makes of its words, as a function of those words."""
        call = kind.find("__call__")
        names = [*syntax.parameters(call.node)] if isinstance(call, v.Function) else []
        if len(names) < 4 or isinstance(kind.find("__init__"), v.Function):
            raise Stuck("has an `__init__`, or no plain `__call__`")
        itself, parser, namespace, words, *others = names
        *body, last = call.body
        match last:
            case ast.Expr(ast.Call(ast.Name("setattr"), [ast.Name(owner), dest, result])) if (
                owner == namespace and ast.unparse(dest) == f"{itself}.dest"
            ):
                body.append(ast.copy_location(ast.Return(result), last))
            case _:
                raise Stuck("does not end by storing a value")
        read = {name for statement in body for name in syntax.names_read(statement)}
        if read & {itself, parser, namespace, *others}:
            raise Stuck("needs more than its words")
        node = ast.parse(f"def {kind.name}({words}): pass").body[0]
        assert isinstance(node, ast.FunctionDef)
        node.body = body
        return v.Function(ast.copy_location(node, call.node), Scope(call.scope.module, call.scope))

    def _declare(self, function: v.Function, fixed: Mapping[str, Value]) -> str:
        machine, node = self.machine, function.node
        site = function.scope.site(node)
        if site in machine.library.refused:
            raise Stuck(machine.library.refused[site])
        if function.decorators - {"staticmethod", "classmethod"}:
            raise Stuck("it has a decorator")
        if node.args.vararg or node.args.kwarg:
            raise Stuck("it takes `*` or `**` parameters")
        scope = Scope(function.scope.module, function.scope, function, is_carried=True)
        entry: dict[str, Any] = {}
        if isinstance(node, ast.FunctionDef) and (text := ast.get_docstring(node)):
            entry["description"] = text
        entry["parameters"] = self._parameters(function, fixed, scope)
        # A function that only works on the namespace is worth having even in part.
        gets_namespace = any(isinstance(value, v.Namespace) for value in fixed.values())
        in_part = gets_namespace and self.returns_only(function, fixed)
        carry: Carry = "own" if scope.module.is_script else "all"
        entry["steps"] = [
            step
            for statement in function.body
            for step in (
                bodies.carry_or_leave(machine, statement, scope)
                if in_part
                else bodies.translate(machine, statement, scope, carry)
            )
        ]
        entry = {key: value for key, value in entry.items() if value or key == "steps"}
        name = function.name.strip("<>")
        return machine.library.declare("x-functions", name, Sourced(site, entry))

    def returns_only(self, function: v.Function, fixed: Mapping[str, Value]) -> bool:
        """Whether it returns nothing but the namespace that it was given."""
        kept = {name for name, value in fixed.items() if isinstance(value, v.Namespace)}
        returns = [n.value for n in syntax.own_nodes(function.body) if isinstance(n, ast.Return)]
        return all(value is None or ast.unparse(value) in {*kept, "None"} for value in returns)

    def _parameters(
        self, function: v.Function, fixed: Mapping[str, Value], scope: Scope
    ) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name, default in syntax.parameters(function.node).items():
            if name in fixed:
                scope.names[name] = fixed[name]
                if isinstance(fixed[name], v.Namespace):
                    found["args"] = "argparse.Namespace"
                continue
            scope.names[name] = local = v.Local(self.machine.library.local(name))
            found[local.name] = "Any"
            if default:
                tree = self.machine.quoter.expression(default, function.scope)
                found[local.name] = {"default": self.machine.carrier.writer.expression(tree)}
        return found
