"""Evaluate an expression as far as the syntax trees allow."""

import argparse
import ast
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from argsmith.importers import values as v
from argsmith.importers.evaluator import folding
from argsmith.importers.evaluator.folding import NotFolded
from argsmith.importers.evaluator.quoting import reference
from argsmith.importers.values import Scope, Stuck, Value

if TYPE_CHECKING:
    from argsmith.importers.evaluator.machine import Machine

_LARGE = 2000  # nodes


class Expressions:
    def __init__(self, machine: "Machine") -> None:
        self.machine = machine

    def value(self, node: ast.expr, scope: Scope) -> Value:
        """What it is; or else the expression, closed over the scope; or else `Unknown`."""
        self.machine.spend()
        try:
            return self._fold(node, scope)
        except NotFolded:
            return self.residual(node, scope)

    def residual(self, node: ast.expr, scope: Scope) -> Value:
        try:
            tree = self.machine.quoter.expression(node, scope)
        except Stuck as stuck:
            return v.Unknown(str(stuck))
        if next(islice(ast.walk(tree), _LARGE, None), None):
            return v.Unknown("only running shows it, as its expression would be too long")
        return v.Residual(tree)

    def values(self, nodes: list[ast.expr], scope: Scope) -> list[Value]:
        found = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                found += folding.items(self.machine.settled(self.value(node.value, scope)))
            else:
                found.append(self.value(node, scope))
        return found

    def mapping(self, pairs: list[tuple[Value, ast.expr]], scope: Scope) -> dict[Value, Value]:
        """A dict display or the keywords of a call. The key `...` stands for `**`."""
        found: dict[Value, Value] = {}
        for key, node in pairs:
            value = self.value(node, scope)
            if key is ... and isinstance(self.machine.settled(value), dict):
                found |= value
            elif key is ... or not v.is_settled(key) or isinstance(key, list | dict | set):
                raise NotFolded
            else:
                found[key] = value
        return found

    def attribute(self, owner: Value, name: str, scope: Scope) -> Value:
        match owner:
            case v.Module():
                return self.machine.repository.member(owner, name)
            case v.Imported():
                child = owner.child(name)
                is_module = not child.standard and child.dotted in scope.module.submodules
                return v.Imported(child.dotted) if is_module else child
            case v.Class() | v.Function() if name == "__name__":
                return owner.name
            case v.Class(node=node) | v.Function(node=ast.FunctionDef() as node) if (
                name == "__doc__"
            ):
                return ast.get_docstring(node, clean=False)
            case v.Class():
                member = owner.find(name)
                if isinstance(member, v.Function) and "classmethod" in member.decorators:
                    return v.Partial(member, (owner,))
                if isinstance(member, v.Unknown) or owner.derives_from("Enum", "Flag"):
                    return v.Residual(ast.Attribute(reference(owner), name, ast.Load()))
                return member
            case v.Instance() if name in owner.attributes:
                return owner.attributes[name]
            case v.Instance():
                return self._inherited(owner, name, None, scope)
            case v.Super(instance, after):
                return self._inherited(instance, name, after, scope)
            case argparse._ActionsContainer() | argparse.Action() | argparse.Namespace():
                member = getattr(owner, name, v.Unknown(f"argparse has no `{name}`"))
                return v.Method(owner, name) if callable(member) else member
            case str() | list() | dict() | set() | tuple() if hasattr(owner, name):
                if not name.startswith("_"):
                    return v.Method(owner, name)
        raise NotFolded

    def _inherited(self, owner: v.Instance, name: str, after: v.Class | None, at: Scope) -> Value:
        member = owner.of.find(name, after)
        if isinstance(member, v.Function) and "staticmethod" not in member.decorators:
            if "property" in member.decorators:
                return self.machine.calls.attempt(member, [owner], {}, v.Unknown(f"`{name}`"))
            return v.Partial(member, (owner.of if "classmethod" in member.decorators else owner,))
        if isinstance(member, v.Unknown) and name == "__init__":
            return v.Method(owner, name)
        if isinstance(member, v.Unknown) and owner.parser:
            return self.attribute(owner.parser, name, at)
        return member

    def truth(self, node: ast.expr, scope: Scope) -> bool:
        value = self.value(node, scope)
        if not v.is_settled(value):
            raise NotFolded
        return bool(value)

    def _fold(self, node: ast.expr, scope: Scope) -> Value:
        match node:
            case ast.Constant(value=constant) if isinstance(constant, v.SCALARS):
                return constant
            case ast.Name(id=name):
                return self.machine.repository.lookup(name, scope)
            case ast.Attribute(value=owner, attr=name) if name != "__dict__":
                return self.attribute(self.value(owner, scope), name, scope)
            case ast.Call():
                return self.machine.calls.value(node, scope)
            case ast.Lambda():
                return v.Function(node, scope)
            case ast.List(elts=parts):
                return self.values(parts, scope)
            case ast.Tuple(elts=parts):
                return tuple(self.values(parts, scope))
            case ast.Set(elts=parts):
                return folding.call(v.Imported("builtins", "set"), [self.values(parts, scope)], {})
            case ast.Dict(keys=keys, values=parts):
                names = [self.value(key, scope) if key else ... for key in keys]
                return self.mapping(list(zip(names, parts, strict=True)), scope)
            case ast.Subscript(value=owner, slice=key):
                return self._item(self.value(owner, scope), self.value(key, scope))
            case ast.Slice(lower=lower, upper=upper, step=step):
                return slice(*(part and self.value(part, scope) for part in (lower, upper, step)))
            case ast.JoinedStr(values=parts):
                texts = self.values(parts, scope)
                return folding.call(v.Method("", "join"), [texts], {})
            case ast.FormattedValue(value=inner, conversion=conversion, format_spec=spec):
                form = self._fold(spec, scope) if spec else ""
                return folding.formatted(self.value(inner, scope), conversion, form)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return not self.truth(operand, scope)
            case ast.UnaryOp(op=kind, operand=operand):
                return folding.operate(kind, self.value(operand, scope))
            case ast.BinOp(left=left, op=kind, right=right):
                return folding.operate(kind, *self.values([left, right], scope))
            case ast.Compare(left=left, ops=kinds, comparators=others):
                sides = self.values([left, *others], scope)
                return all(map(folding.operate, kinds, sides, sides[1:]))
            case ast.BoolOp(op=kind, values=[*first, last]):
                for part in first:
                    if not v.is_settled(value := self.value(part, scope)):
                        raise NotFolded
                    if bool(value) == isinstance(kind, ast.Or):
                        return value
                return self.value(last, scope)
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                if self.machine.calls.involves_parser(node, scope):
                    self.machine.settled(self.value(test, scope))
                return self.value(body if self.truth(test, scope) else otherwise, scope)
            case ast.ListComp() | ast.GeneratorExp():
                return [self.value(node.elt, s) for s in self._rounds(node.generators, scope)]
            case ast.DictComp():
                found: dict[Value, Value] = {}
                for inner_scope in self._rounds(node.generators, scope):
                    pair = self.value(node.key, inner_scope), node.value
                    found |= self.mapping([pair], inner_scope)
                return found
        raise NotFolded

    def _item(self, owner: Value, key: Value) -> Value:
        return owner if isinstance(owner, v.Unknown) else folding.item(owner, key)

    def _rounds(self, generators: list[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        if not generators:
            yield scope
            return
        first, *others = generators
        for item in folding.items(self.value(first.iter, scope)):
            inner = Scope(scope.module, scope, scope.function)
            self.machine.statements.assign(first.target, item, inner)
            if all(self.truth(test, inner) for test in first.ifs):
                yield from self._rounds(others, inner)
