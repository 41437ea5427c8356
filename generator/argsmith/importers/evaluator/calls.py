"""Calls: which functions are entered, and what the others stand for."""

import argparse
import ast
import functools
from typing import TYPE_CHECKING

from argsmith.importers import values as v
from argsmith.importers.evaluator import folding
from argsmith.importers.evaluator.folding import NotFolded
from argsmith.importers.evaluator.quoting import call_of
from argsmith.importers.values import Scope, Stuck, Value
from argsmith.scripts import STOP, syntax

if TYPE_CHECKING:
    from argsmith.importers.evaluator.machine import Machine

_DEPTH = 16  # calls within calls
_SMALL = 300  # nodes; a larger function is not tried for a constant result
_PARSER_CLASS = "ArgumentParser"


class Returned(Exception):
    def __init__(self, value: Value) -> None:
        self.value = value


class Finished(Exception):
    """A program has reached the end of its post-processing."""


class Calls:
    def __init__(self, machine: "Machine") -> None:
        self.machine = machine
        self.depth = 0

    def value(self, node: ast.Call, scope: Scope) -> Value:
        expressions = self.machine.expressions
        if isinstance(node.func, ast.Name) and node.func.id == STOP:
            expressions.values(node.args, scope)
            raise Finished
        callee = expressions.value(node.func, scope)
        try:
            arguments = expressions.values(node.args, scope)
            keywords = expressions.mapping([(k.arg or ..., k.value) for k in node.keywords], scope)
        except (NotFolded, Stuck):
            if self.involves_parser(node, scope):
                raise Stuck("only running shows what its `*` or `**` gives") from None
            raise NotFolded from None
        return self.apply(callee, arguments, keywords, node, scope)

    def apply(
        self,
        callee: Value,
        arguments: list[Value],
        keywords: dict[str, Value],
        node: ast.Call,
        scope: Scope,
    ) -> Value:
        machine, given = self.machine, [*arguments, *keywords.values()]
        parsers = [value for value in given if v.parser_of(value)]
        namespaces = [value for value in given if isinstance(value, v.Namespace)]
        name = callee.dotted if isinstance(callee, v.Imported) else None
        match callee:
            case v.Partial(inner, first, named):
                return self.apply(inner, [*first, *arguments], named | keywords, node, scope)
            case v.Method(v.Instance() as instance):
                return self._initialise(instance, arguments, keywords, scope.site(node))
            case v.Imported() if name == f"argparse.{_PARSER_CLASS}.__init__" and arguments:
                return self._initialise(arguments[0], arguments[1:], keywords, scope.site(node))
            case v.Imported() if name == f"argparse.{_PARSER_CLASS}":
                return machine.recorder.construct(arguments, keywords, scope.site(node))
            case v.Method(owner, method) if v.parser_of(owner):
                return machine.recorder.call(owner, method, arguments, keywords, scope.site(node))
            case v.Imported() if name == "super" and scope.function and scope.function.owner:
                itself = next(iter(syntax.parameters(scope.function.node)), "")
                instance = machine.repository.lookup(itself, scope)
                if isinstance(instance, v.Instance):
                    return v.Super(instance, scope.function.owner)
            case v.Imported() if name == "functools.partial" and arguments:
                made_by = machine.expressions.residual(node, scope)
                return v.Partial(arguments[0], tuple(arguments[1:]), keywords, made_by)
            case v.Imported() if name == "vars" and namespaces:
                return v.Residual(call_of("vars", machine.quoter.value(namespaces[0])))
            case v.Imported() if name == "vars" and any(map(_is_defaults, given)):
                return vars(given[0])
            case v.Imported() if name == "isinstance" and parsers == arguments[:1]:
                return _PARSER_CLASS in ast.unparse(node.args[-1])
            case v.Imported() if name == "getattr" and len(arguments) == 2:
                if isinstance(arguments[1], str):
                    return machine.expressions.attribute(arguments[0], arguments[1], scope)
            case v.Function() if self.is_relevant(callee) or (parsers and not namespaces):
                return self.enter(callee, arguments, keywords)
            case v.Class() if self.is_relevant(callee) or parsers:
                made_by = machine.expressions.residual(node, scope)
                return self.instantiate(callee, arguments, keywords, made_by, scope.site(node))
            case v.Function() | v.Imported() if namespaces and not _only_looks(name):
                return machine.carrier.passed_on(node, scope)
            case v.Function() if all(map(v.is_settled, given)) and not callee.decorators - {
                "staticmethod"
            }:
                made_by = machine.expressions.residual(node, scope)
                return self.attempt(callee, arguments, keywords, made_by)
            case v.Class() if not given and not callee.bases:
                made_by = machine.expressions.residual(node, scope)
                instance = v.Instance(callee, made_by)
                start = callee.find("__init__")
                done = isinstance(start, v.Unknown) or not self.attempt(start, [instance], {}, True)
                return instance if done else made_by
            case v.Imported() | v.Method() if not parsers:
                return folding.call(callee, arguments, keywords)
            case v.Parameter() | v.Residual() if parsers:
                machine.pin(callee)
        label = ast.unparse(node.func)
        if label.endswith(_PARSER_CLASS):
            site = scope.site(node)
            machine.leave(site, f"what `{label}` adds to argparse's own parser is not known")
            named = {k: x for k, x in keywords.items() if k in machine.recorder.OPTIONS}
            return machine.recorder.construct([], named, site)
        if parsers:
            machine.leave(scope.site(node), f"`{label}` gets the parser, and cannot be read")
            if syntax.last_name(node.func).startswith("parse") and not machine.carrier.parser:
                return machine.recorder.call(parsers[0], "parse_args", [], {}, scope.site(node))
            return parsers[0]
        if syntax.is_declaration(node) or syntax.is_parse_call(node):
            raise Stuck(f"only running shows which parser `{label.rpartition('.')[0]}` is")
        raise NotFolded

    def enter(self, function: v.Function, arguments: list[Value], named: dict[str, Value]) -> Value:
        if self.depth >= _DEPTH:
            raise Stuck("its calls nest too deeply")
        scope = Scope(function.scope.module, function.scope, function)
        scope.names = self.bind(function, arguments, named)
        self.depth += 1
        try:
            self.machine.statements.block(function.body, scope)
        except Returned as returned:
            return returned.value
        finally:
            self.depth -= 1
        return None

    def attempt(
        self, function: v.Function, arguments: list[Value], named: dict[str, Value], or_else: Value
    ) -> Value:
        """The result of a function that only computes, if it is settled."""
        if sum(1 for _ in ast.walk(function.node)) > _SMALL:
            return or_else
        try:
            with self.machine.trying():
                result = self.enter(function, arguments, named)
        except Stuck:
            return or_else
        return result if all(map(v.is_settled, v.leaves(result))) else or_else

    def instantiate(
        self,
        kind: v.Class,
        arguments: list[Value],
        keywords: dict[str, Value],
        made_by: Value,
        site: v.Site,
    ) -> v.Instance:
        instance = v.Instance(kind, made_by)
        start = kind.find("__init__")
        if isinstance(start, v.Function):
            self.enter(start, [instance, *arguments], keywords)
        else:
            self._initialise(instance, arguments, keywords, site)
        return instance

    def bind(
        self, function: v.Function, arguments: list[Value], keywords: dict[str, Value]
    ) -> dict[str, Value]:
        spec, parameters = function.node.args, syntax.parameters(function.node)
        positional = [*parameters][: len(spec.posonlyargs) + len(spec.args)]
        names = dict(zip(positional, arguments, strict=False))
        names |= {name: value for name, value in keywords.items() if name in parameters}
        for name, default in parameters.items():
            if name not in names:
                missing = v.Unknown(f"`{name}` comes from the caller")
                value = self.machine.expressions.value
                names[name] = value(default, function.scope) if default else missing
        if spec.vararg:
            names[spec.vararg.arg] = tuple(arguments[len(positional) :])
        if spec.kwarg:
            names[spec.kwarg.arg] = {k: x for k, x in keywords.items() if k not in parameters}
        return names

    def is_relevant(self, callee: Value, seen: tuple[Value, ...] = ()) -> bool:
        """Whether calling it declares arguments or parses, itself or through what it calls."""
        if isinstance(callee, v.Partial):
            return self.is_relevant(callee.callee, seen)
        if isinstance(callee, v.Method):
            return callee.name in syntax.DECLARING_METHODS | syntax.PARSE_METHODS
        if isinstance(callee, v.Class):
            classes = [base for base in callee.lineage() if isinstance(base, v.Class)]
            return callee.derives_from(_PARSER_CLASS) or any(_speaks(c.node) for c in classes)
        if not isinstance(callee, v.Function) or callee in seen:
            return False
        if _speaks(callee.node):
            return True
        if owner := callee.owner:
            methods = (owner.find(syntax.last_name(c.func)) for c in syntax.calls(callee.body))
            inner = any(self.is_relevant(method, (*seen, callee)) for method in methods)
            if inner or (callee.name == "__init__" and self.is_relevant(owner)):
                return True
        if len(seen) > 3 or not (callee.scope.module.is_script or not seen):
            return False
        return any(
            self.is_relevant(self.named(call.func, callee.scope), (*seen, callee))
            for call in syntax.calls(callee.body)
            if callee.scope.module.is_script or isinstance(call.func, ast.Name)
        )

    def named(self, node: ast.expr, scope: Scope) -> Value:
        """What a dotted name stands for; None for any other expression."""
        if isinstance(node, ast.Name):
            return self.machine.repository.lookup(node.id, scope)
        if isinstance(node, ast.Call) and not (node.args or node.keywords):
            made = self.named(node.func, scope)
            return made if isinstance(made, v.Class) else None
        if isinstance(node, ast.Attribute) and (owner := self.named(node.value, scope)):
            try:
                return self.machine.expressions.attribute(owner, node.attr, scope)
            except NotFolded:
                return None
        return None

    def involves_parser(self, node: ast.AST, scope: Scope) -> bool:
        """Whether code declares arguments, parses, or passes a parser on."""
        return any(
            syntax.is_declaration(call)
            or syntax.is_parse_call(call)
            or any(
                v.parser_of(self.named(given, scope))
                for given in (*call.args, *(keyword.value for keyword in call.keywords))
            )
            or self.is_relevant(self.named(call.func, scope))
            for call in syntax.calls([node])
        )

    def _initialise(
        self, instance: Value, arguments: list[Value], keywords: dict[str, Value], site: v.Site
    ) -> None:
        """The `__init__` of a base class that cannot be read."""
        if not isinstance(instance, v.Instance) or not instance.of.derives_from(_PARSER_CLASS):
            return
        instance.parser = self.machine.recorder.construct(arguments, keywords, site)
        classes = [base for base in instance.of.lineage() if isinstance(base, v.Class)]
        for member in (member for kind in classes for member in kind.members.values()):
            name = member.name if isinstance(member, v.Function) else "__init__"
            followed = {"__init__", *syntax.DECLARING_METHODS, "parse_args"}
            if hasattr(argparse.ArgumentParser, name) and name not in followed:
                reason = f"a schema cannot override argparse's `{name}`"
                self.machine.leave(member.scope.site(member.node), reason)


@functools.lru_cache(maxsize=4096)
def _speaks(node: ast.AST) -> bool:
    """Whether a definition itself declares arguments or parses."""
    return any(syntax.is_declaration(n) or syntax.is_parse_call(n) for n in ast.walk(node))


def _is_defaults(value: Value) -> bool:
    return isinstance(value, argparse.Namespace)


def _only_looks(name: str | None) -> bool:
    return name is not None and name.partition(".")[0] in ("getattr", "hasattr", "str", "repr")
