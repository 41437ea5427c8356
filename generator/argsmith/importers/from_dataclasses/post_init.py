"""`__post_init__` as steps. It is rewritten as code on a namespace, which the translator takes."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from argsmith.importers.description.notes import Reason, needs_attribute
from argsmith.importers.description.steps import Statement
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.evaluator.symbols import Frame
from argsmith.importers.from_argparse.evaluator.trees import rebuilt
from argsmith.importers.from_argparse.steps import bodies
from argsmith.importers.from_dataclasses.installed import is_installed
from argsmith.importers.from_dataclasses.options import Position
from argsmith.importers.from_dataclasses.records import Record
from argsmith.importers.from_dataclasses.source import Source
from argsmith.scripts import syntax

POST_INIT = "__post_init__"
_BY_NAME = ("getattr", "setattr", "hasattr", "vars")  # these do with a namespace as with an object
_DEEPEST = 8  # methods that call methods


@dataclass(frozen=True)
class _Line:
    """One statement of a method."""

    node: ast.stmt
    frame: Frame
    itself: str  # what the method calls `self`


class PostInit:
    """Translates the `__post_init__` of one record at one position."""

    def __init__(
        self, source: Source, record: Record, position: Position, lost: dict[str, int]
    ) -> None:
        """The fields that are `lost` have other values in the schema, so no step may read them."""
        self.source, self.record, self.position = source, record, position
        self.attributes: dict[str, None] = {}  # those that it sets, and that are no fields
        self._lost = dict(lost)  # by the line left behind
        self._returns: Reason | None = None  # why no further statement is sure to run

    def statements(self) -> list[Statement]:
        """Return the steps, and report the statements that can have none."""
        method = self._member(POST_INIT, self.record.lineage)
        if not isinstance(method, sym.Function):
            return []
        found = map(self._carried, self._lines(method, 0))
        return [self.position.guarded(statement) for statement in found if statement]

    def _lines(self, method: sym.Function, depth: int) -> Iterator[_Line]:
        """Yield the statements of a method, with those of a method that it calls in that place."""
        frame = Frame(method.frame.module, method.frame, method)
        if method.owner and is_installed(method.owner):
            text = f"`{method.owner.name}.{method.name}` belongs to an installed package"
            self.source.notes.leave(frame.origin(method.node), Reason(text))
            return
        itself, *others = [*syntax.parameters(method.node)] or ["self"]
        is_nested = bool(self.position.path)
        frame.names[itself] = (
            sym.Residual(self.position.namespace) if is_nested else sym.Namespace(None)
        )
        for name in others:  # each is an `InitVar`
            frame.names[name] = sym.Residual(
                ast.Attribute(self.position.namespace, name, ast.Load())
            )
        for node in _without_returns(method.body):
            called = self._called_method(node, method, itself) if depth < _DEEPEST else None
            if isinstance(called, sym.Function):
                yield from self._lines(called, depth + 1)
            elif called is None:
                yield _Line(node, frame, itself)

    def _called_method(self, node: ast.stmt, caller: sym.Function, itself: str) -> sym.Value:
        """Return the method that a statement only calls; `Unknown` if a missing base has it."""
        lineage = self.record.lineage
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("super")), name), [], [])):
                later = (
                    lineage[lineage.index(caller.owner) + 1 :] if caller.owner in lineage else ()
                )
                return self._member(name, later)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), name), [], [])) if (
                owner == itself
            ):
                method = self._member(name, lineage)
                if isinstance(method, sym.Function) and len(syntax.parameters(method.node)) == 1:
                    return None if method.decorators else method
            case ast.Expr(ast.Call(ast.Attribute(base, name), [ast.Name(given)], [])) if (
                given == itself
            ):
                bases = [kind for kind in lineage if kind.name == syntax.last_name(base)]
                return self._member(name, lineage[lineage.index(bases[0]) :]) if bases else None
        return None

    @staticmethod
    def _member(name: str, lineage: tuple[sym.Class, ...]) -> sym.Value:
        found = (kind.members[name] for kind in lineage if name in kind.members)
        return next(found, sym.unknown(f"`{name}` is no field"))

    def _carried(self, line: _Line) -> Statement | None:
        translation = self.source.translation
        assigned = _attributes(line, ast.Store)
        statement = None
        try:
            node = self._on_namespace(line.node, line, {*assigned}, 0)
            self._check(line, node)
        except CannotTranslate as error:
            bodies.leave_behind(translation, line.node, line.frame, error.reason)
        else:
            statement = bodies.carry_or_leave(translation, node, line.frame)
            assigned = _attributes(_Line(node, line.frame, line.itself), ast.Store)
        if statement:
            self.attributes |= dict.fromkeys(
                name for name in assigned if name not in self.record.fields
            )
        else:
            self._lost |= dict.fromkeys(assigned, line.node.lineno)
        return statement

    def _check(self, line: _Line, node: ast.stmt) -> None:
        """Raise `CannotTranslate` if a statement hangs on one that was left behind."""
        if self._returns:
            raise CannotTranslate(self._returns)
        if any(isinstance(inner, ast.Return) for inner in syntax.own_nodes([node])):
            self._returns = Reason(f"line {node.lineno} may return before it, and was left behind")
            raise CannotTranslate("it returns from within a loop or a block that goes on")
        for name in _attributes(_Line(node, line.frame, line.itself), ast.Load):
            if name in self._lost:
                raise CannotTranslate(needs_attribute(name, self._lost[name]))

    def _on_namespace(self, node: Any, line: _Line, assigned: set[str], depth: int) -> Any:
        """Return code in which `self` has only attributes, and nothing of a class."""

        def inner(part: ast.AST) -> Any:
            return self._on_namespace(part, line, assigned, depth)

        match node:
            case ast.Expr(
                ast.Call(ast.Attribute(attr="__setattr__"), [owner, ast.Constant(str(name)), value])
            ):
                target = ast.copy_location(ast.Attribute(owner, name, ast.Store()), node)
                return ast.copy_location(ast.Assign([target], inner(value)), node)
            case ast.Attribute(ast.Name(owner), name, ast.Load()) if owner == line.itself:
                if name in self.record.fields or name in self.attributes or name in assigned:
                    return node
                return self._of_class(node, line, assigned, depth)
            case ast.Attribute(ast.Name(owner)) if owner == line.itself:
                return node
            case ast.Call(ast.Name(name), [ast.Name() as owner, *rest], []) if name in _BY_NAME:
                return ast.copy_location(ast.Call(node.func, [owner, *map(inner, rest)], []), node)
            case ast.Name(id=name) if name in (line.itself, "super"):
                raise CannotTranslate("it uses the object itself, and steps have only its fields")
        return ast.copy_location(rebuilt(node, inner), node)

    def _of_class(self, node: ast.Attribute, line: _Line, assigned: set[str], depth: int) -> Any:
        """Return what stands for a constant of the class, or for a property of one expression."""
        if node.attr in self._lost:
            raise CannotTranslate(needs_attribute(node.attr, self._lost[node.attr]))
        member = self._member(node.attr, self.record.lineage)
        if not isinstance(member, sym.Function):
            name = f"{line.itself}.{node.attr}"
            line.frame.names[name] = member
            return ast.copy_location(ast.Name(name, ast.Load()), node)
        is_at_hand = member.frame.module is line.frame.module and depth < _DEEPEST
        code = [
            each for each in member.body if not isinstance(getattr(each, "value", 0), ast.Constant)
        ]
        match code:
            case [ast.Return(ast.expr() as result)] if (
                is_at_hand and "property" in member.decorators
            ):
                return self._on_namespace(result, line, assigned, depth + 1)
        raise CannotTranslate(f"steps cannot call the method `{node.attr}`")


def assigns_fields(record: Record) -> bool:
    """Return whether a `__post_init__` of a record assigns to one of its fields."""
    methods = [kind.members.get(POST_INIT) for kind in record.lineage]
    for method in (each for each in methods if isinstance(each, sym.Function)):
        for node in ast.walk(method.node):
            match node:
                case ast.Attribute(attr=name, ctx=ast.Store()) if name in record.fields:
                    return True
    return False


def _attributes(line: _Line, context: type[ast.expr_context]) -> list[str]:
    """Return the attributes of `self` that a statement reads, or those that it assigns."""
    names = []
    for node in ast.walk(line.node):
        match node:
            case ast.Attribute(ast.Name(owner), name, used) if owner == line.itself:
                if isinstance(used, context):
                    names.append(name)
    return names


def _without_returns(body: list[ast.stmt]) -> list[ast.stmt]:
    """Return a body in which what follows `if ...: return` is the `else` of that test."""
    for index, node in enumerate(body):
        match node:
            case ast.Return(value=None | ast.Constant()):
                return body[:index]
            case ast.If(test, [*_, ast.Return(None | ast.Constant())], otherwise):
                then = _without_returns(node.body)
                rest = _without_returns([*otherwise, *body[index + 1 :]])
                if not then:
                    test, then, rest = (
                        ast.copy_location(ast.UnaryOp(ast.Not(), test), test),
                        rest,
                        [],
                    )
                return [
                    *body[:index],
                    *([ast.copy_location(ast.If(test, then, rest), node)] if then else []),
                ]
    return body
