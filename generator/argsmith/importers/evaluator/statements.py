"""Execute statements. One that cannot be executed makes what it sets unknown."""

import argparse
import ast
import functools
from typing import TYPE_CHECKING

from argsmith.importers import values as v
from argsmith.importers.evaluator import folding
from argsmith.importers.evaluator.calls import Returned
from argsmith.importers.evaluator.folding import NotFolded
from argsmith.importers.evaluator.quoting import call_of, negated, reference
from argsmith.importers.values import Scope, Stuck, Value
from argsmith.scripts import STOP, syntax

if TYPE_CHECKING:
    from argsmith.importers.evaluator.machine import Machine

_EARLY = "it runs before the command line is parsed, and steps run after"
_JUMPS = ast.Return, ast.Break, ast.Continue, ast.Raise


class _Jump(Exception):
    def __init__(self, statement: ast.stmt) -> None:
        self.leaves_loop = isinstance(statement, ast.Break)


class Statements:
    def __init__(self, machine: "Machine") -> None:
        self.machine = machine

    def block(self, body: list[ast.stmt], scope: Scope) -> None:
        for index, statement in enumerate(body):
            if self.machine.carrier.takes(statement, body[index + 1 :], scope):
                continue
            try:
                self._execute(statement, scope)
            except (Stuck, NotFolded) as stuck:
                self.give_up(statement, scope, str(stuck) or "only running shows its values")
            if scope.parent is None:
                self._forget_registries(statement, scope)

    def give_up(self, statement: ast.stmt, scope: Scope, reason: str) -> None:
        machine = self.machine
        if machine.tentative:
            raise Stuck(reason)
        nodes = list(syntax.own_nodes([statement]))
        if not machine.loading and machine.calls.involves_parser(statement, scope):
            machine.leave(scope.site(statement), reason)
        elif machine.replaces(scope) and _has_effect(nodes):
            machine.leave(scope.site(statement), _EARLY)
        given = [a for call in syntax.calls([statement]) for a in call.args if _may_change(call)]
        passed = {n.id for n in given if isinstance(n, ast.Name)}
        for name in syntax.names_bound([statement]):
            if not v.parser_of(scope.names.get(name)):
                scope.names[name] = _unknown(name, statement)
        for name in syntax.names_changed(nodes) | passed:
            owner = scope.owner(name)
            if owner and isinstance(owner.names[name], list | dict | set):
                owner.names[name] = _unknown(name, statement)

    def assign(self, target: ast.expr, value: Value, scope: Scope) -> None:
        expressions = self.machine.expressions
        match target:
            case ast.Name(id=name):
                is_global = scope.function and name in syntax.global_names(scope.function.node)
                (scope.module.scope if is_global else scope).names[name] = value
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                if isinstance(value, v.Residual):
                    places = map(ast.Constant, range(len(parts)))
                    value = [v.Residual(ast.Subscript(value.tree, p, ast.Load())) for p in places]
                items = folding.items(value)
                if len(items) != len(parts):
                    raise NotFolded
                for part, item in zip(parts, items, strict=True):
                    self.assign(part, item, scope)
            case ast.Attribute(value=node, attr=name):
                owner = expressions.value(node, scope)
                if isinstance(owner, v.Instance) and not (
                    owner.parser and hasattr(owner.parser, name)
                ):
                    conditional = self.machine.conditions and not v.parser_of(value)
                    owner.attributes[name] = v.Unknown(f"`{name}` varies") if conditional else value
                elif v.parser_of(owner) or isinstance(owner, argparse.Action):
                    real = v.parser_of(owner) or owner
                    self.machine.recorder.change(real, name, value, scope.site(target))
                else:
                    raise Stuck(f"it changes `{ast.unparse(node)}`")
            case ast.Subscript(value=node, slice=key):
                owner, index = expressions.values([node, key], scope)
                if not (isinstance(owner, dict) and isinstance(index, v.SCALARS)):
                    raise Stuck(f"it changes `{ast.unparse(node)}`")
                owner[index] = value
            case _:
                raise NotFolded

    def _execute(self, statement: ast.stmt, scope: Scope) -> None:
        machine, value = self.machine, self.machine.expressions.value
        match statement:
            case ast.Expr(value=ast.Call() as call) if not self._matters(call, scope):
                raise Stuck(_EARLY)
            case ast.Expr(value=node):
                result = value(node, scope)
                if isinstance(result, v.Unknown | v.Residual) and syntax.calls([node]):
                    raise Stuck(getattr(result, "reason", "only running shows what it does"))
            case ast.Assign(targets=targets, value=node):
                result = value(node, scope)
                if isinstance(result, v.Unknown | v.Residual) and _is_unused(statement, scope):
                    raise Stuck(_EARLY)
                for target in targets:
                    self.assign(target, result, scope)
            case ast.AnnAssign(target=target, value=node):
                if node:
                    self.assign(target, value(node, scope), scope)
            case ast.AugAssign(target=target, op=kind, value=node):
                self.assign(target, value(ast.BinOp(target, kind, node), scope), scope)
            case ast.Import() | ast.ImportFrom():
                machine.repository.bind(statement, scope)
            case ast.FunctionDef(name=name):
                scope.names[name] = v.Function(statement, scope)
            case ast.ClassDef(name=name):
                scope.names[name] = self._define(statement, scope)
            case ast.Return(value=node):
                raise Returned(value(node, scope) if node else None)
            case ast.If(test=test, body=body, orelse=otherwise):
                self._branch(statement, value(test, scope), body, otherwise, scope)
            case ast.For():
                self._loop(statement, scope)
            case ast.Break() | ast.Continue():
                raise _Jump(statement)
            case ast.Try():
                self._try(statement, scope)
            case ast.With(items=items) if machine.calls.involves_parser(statement, scope):
                scope.names |= {n: _unknown(n, statement) for n in syntax.names_bound(items)}
                self.block(statement.body, scope)
            case ast.Assert(test=test) if v.is_settled(holds := value(test, scope)) and holds:
                pass
            case ast.Pass() | ast.Global():
                pass
            case _:
                raise Stuck(_EARLY)

    def _matters(self, call: ast.Call, scope: Scope) -> bool:
        """Whether a call that is made for its effect can change a parser or a known value."""
        calls = self.machine.calls
        return (
            calls.involves_parser(call, scope)
            or syntax.last_name(call.func) in ("__init__", STOP)
            or isinstance(calls.named(call.func, scope), v.Method | v.Partial)
        )

    def _define(self, node: ast.ClassDef, scope: Scope) -> v.Class:
        inner = Scope(scope.module, scope)
        kind = v.Class(node, scope, tuple(self.machine.expressions.values(node.bases, scope)))
        for statement in node.body:
            if isinstance(statement, ast.FunctionDef):
                inner.names[statement.name] = v.Function(statement, scope, kind)
            else:
                self.block([statement], inner)
        kind.members.update(inner.names)
        return kind

    def _branch(
        self,
        statement: ast.stmt,
        test: Value,
        body: list[ast.stmt],
        otherwise: list[ast.stmt],
        scope: Scope,
    ) -> None:
        machine = self.machine
        if v.is_settled(test):
            return self.block(body if test else otherwise, scope)
        nodes = list(syntax.own_nodes([statement]))
        parsing = [b for b in (body, otherwise) if any(map(machine.ends, syntax.calls(b)))]
        if parsing or any(isinstance(node, _JUMPS) for node in nodes):
            machine.pin(test)
            if not parsing:
                raise Stuck("only running shows which way it goes")
            taken = "true" if parsing[0] is body else "false"
            machine.leave(scope.site(statement), f"the schema takes this test to be {taken}")
            return self.block(parsing[0], scope)
        condition = machine.quoter.value(test)
        before, results = scope.names, []
        for branch, holds in ((body, condition), (otherwise, negated(condition))):
            scope.names = dict(before)
            with machine.assuming(holds):
                self.block(branch, scope)
            results.append(scope.names)
        scope.names = before
        for name in results[0] | results[1]:
            missing = _unknown(name, statement)
            choices = (result.get(name, missing) for result in results)
            before[name] = self.either(condition, *choices)
        for name in syntax.names_changed(nodes):
            if (owner := scope.owner(name)) and isinstance(owner.names[name], list | dict | set):
                machine.pin(test)
                owner.names[name] = _unknown(name, statement)
        return None

    def either(self, condition: ast.expr, yes: Value, no: Value) -> Value:
        if yes is no or v.parser_of(yes) or isinstance(yes, v.Lazy):
            return yes
        if v.parser_of(no):
            return no
        if yes is True and no is False:
            return v.Residual(call_of("bool", condition))
        try:
            return v.Residual(ast.IfExp(condition, *map(self.machine.quoter.value, (yes, no))))
        except Stuck as stuck:
            return v.Unknown(str(stuck))

    def _loop(self, statement: ast.For, scope: Scope) -> None:
        source = self.machine.expressions.value(statement.iter, scope)
        self.machine.pin(source if isinstance(source, v.OPEN) else None)
        try:
            items = folding.items(source)
        except NotFolded:
            raise Stuck("only running shows what it loops over") from None
        for item in items:
            self.assign(statement.target, item, scope)
            try:
                self.block(statement.body, scope)
            except _Jump as jump:
                if jump.leaves_loop:
                    return
        self.block(statement.orelse, scope)

    def _try(self, statement: ast.Try, scope: Scope) -> None:
        handlers = [inner for handler in statement.handlers for inner in handler.body]
        gives_up = any(isinstance(node, _JUMPS) for node in syntax.own_nodes(handlers))
        body = [*statement.body, *statement.orelse]
        optional = self._optional_package(statement.body, scope)
        if optional and not gives_up and not any(map(self.machine.ends, syntax.calls(body))):
            found = v.Residual(ast.Call(reference(v.CAN_IMPORT), [ast.Constant(optional)], []))
            self._branch(statement, found, body, handlers, scope)
        else:
            parses = any(map(self.machine.ends, syntax.calls(body)))
            if parses and handlers and self.machine.replaces(scope):
                self.machine.leave(scope.site(handlers[0]), "it handles a failure of the parser")
            self.block(body, scope)
            for name in syntax.names_bound(handlers):
                if isinstance(scope.names.get(name), v.Residual):
                    scope.names[name] = _unknown(name, statement)
        self.block(statement.finalbody, scope)

    def _optional_package(self, body: list[ast.stmt], scope: Scope) -> str | None:
        """The first module from outside that a `try` imports."""
        repository = self.machine.repository
        for node in body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                name = node.names[0].name
                name = (
                    name
                    if isinstance(node, ast.Import)
                    else repository.absolute(node, scope.module)
                )
                package = name.partition(".")[0]
                if package and not v.Imported(package).standard and not repository.locate(package):
                    return name
        return None

    def _forget_registries(self, statement: ast.stmt, scope: Scope) -> None:
        """A global that functions change has no value that can be read off the page."""
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            for name in syntax.names_bound([statement]) & _changed_by_functions(scope.module.tree):
                value = scope.names.get(name)
                if not v.parser_of(value) and not isinstance(value, v.Namespace):
                    scope.names[name] = v.Unknown(f"only running shows what `{name}` holds")


def _unknown(name: str, statement: ast.stmt) -> v.Unknown:
    return v.Unknown(f"only running shows what line {statement.lineno} makes of `{name}`")


def _may_change(call: ast.Call) -> bool:
    return syntax.last_name(call.func) not in ("print", "len", "str", "info", "format", "join")


def _has_effect(nodes: list[ast.AST]) -> bool:
    """Whether code does more than work out values."""
    return any(
        isinstance(node, ast.Raise | ast.Assert | ast.Return)
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call))
        or (isinstance(node, ast.Assign) and node is nodes[0])
        or (isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store))
        for node in nodes
    )


def _is_unused(statement: ast.Assign, scope: Scope) -> bool:
    """Whether an assignment in a function is there only for the call in it."""
    if scope.function is None or not all(isinstance(t, ast.Name) for t in statement.targets):
        return False
    read = {name for inner in scope.function.body for name in _names_read(inner)}
    unread = not syntax.names_bound([statement]) & (read | syntax.global_names(scope.function.node))
    return unread and bool(syntax.calls([statement]))


_names_read = functools.lru_cache(maxsize=4096)(syntax.names_read)


@functools.lru_cache(maxsize=512)
def _changed_by_functions(tree: ast.Module) -> set[str]:
    found: set[str] = set()
    for node in syntax.own_nodes(tree.body):
        for function in ast.walk(node) if isinstance(node, syntax.Definition) else ():
            if isinstance(function, ast.FunctionDef):
                changed = syntax.names_changed(syntax.own_nodes(function.body))
                found |= changed and changed - syntax.inner_names(function)
            elif isinstance(function, ast.Global):
                found.update(function.names)
    return found
