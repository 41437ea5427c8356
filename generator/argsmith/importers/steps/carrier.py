"""From the first parse call on, decide which statements become steps."""

import argparse
import ast
from typing import TYPE_CHECKING

from argsmith.importers import values as v
from argsmith.importers.evaluator.quoting import NAMESPACE, call_of, reference
from argsmith.importers.steps import bodies
from argsmith.importers.steps.code import Sourced
from argsmith.importers.steps.functions import Functions
from argsmith.importers.steps.writer import Writer
from argsmith.importers.values import Scope, Site, Stuck, Value
from argsmith.scripts import syntax

if TYPE_CHECKING:
    from argsmith.importers.evaluator.machine import Machine

_READING_METHODS = (
    "print_help",
    "print_usage",
    "format_help",
    "format_usage",
    "exit",
    "get_default",
)


class Carrier:
    def __init__(self, machine: "Machine") -> None:
        self.machine = machine
        self.writer = Writer(machine)
        self.functions = Functions(machine)
        self.steps: list[Sourced] = []
        self.parser: argparse.ArgumentParser | None = None  # the last one that parsed
        self.site: Site | None = None  # where it did
        self.ignores_unknown = False
        self.early: list[argparse.Action] = []  # flags that only an earlier parser has
        self.first: argparse.ArgumentParser | None = None  # for `x-parser.first`
        self.first_steps: list[Sourced] = []
        self.lost: dict[str, int] = {}  # attribute -> the line that sets it, but was left behind
        self.outermost: ast.AST | None = None  # the entry point's definition
        self.is_main = True  # whether `build_parser` builds this parser

    def parsed(
        self, parser: argparse.ArgumentParser, site: Site, *, known: bool, the_rest: bool
    ) -> None:
        if self.parser and self.parser is not parser:
            if the_rest and self.is_main and not self.first and not self.early:
                self.first, self.first_steps, self.steps = self.parser, self.steps, []
            elif known or the_rest or _shares_flags(self.parser, parser):
                self._absorb(self.parser, parser, site, the_rest=the_rest)
        self.parser, self.site, self.ignores_unknown = parser, site, known

    def _absorb(
        self,
        first: argparse.ArgumentParser,
        second: argparse.ArgumentParser,
        site: Site,
        *,
        the_rest: bool,
    ) -> None:
        """Let the steps so far, which read a first parser's result, read the second's."""
        flags = {flag for action in second._actions for flag in action.option_strings}
        dests = {action.dest for action in second._actions}
        for action in first._actions:
            dest, later = action.dest, second.get_default(action.dest)
            if action.default == argparse.SUPPRESS:
                continue
            if not flags & {*action.option_strings}:
                self.early.append(action)
            if dest not in dests:
                self.steps.append(Sourced(site, {"unset": [f"args.{dest}"]}))
                continue
            if action.default != later:
                self.steps.insert(0, self._defaults(site, {dest: action.default}))
            if the_rest:  # the second parser never saw the flag
                reset = {"set": f"args.{dest}", "to": self.writer.value(later)}
                self.steps.append(Sourced(site, reset))
            elif action.default != later:
                self.steps.append(self._defaults(site, {dest: later}))

    def _defaults(self, site: Site, values: dict[str, Value]) -> Sourced:
        return Sourced(site, {"defaults": self.writer.value(values)})

    def takes(self, statement: ast.stmt, rest: list[ast.stmt], scope: Scope) -> bool:
        """Carry the statement if it is post-processing; if not, the evaluator executes it."""
        machine = self.machine
        if self.parser is None or machine.loading or machine.tentative:
            return False
        calls = syntax.calls([statement])
        is_simple = next(syntax.blocks(statement), None) is None
        if isinstance(statement, ast.Return | syntax.Definition):
            return False
        if is_simple and any(map(machine.ends, calls)):
            return False
        if not self._reads_arguments(statement, scope):
            later = syntax.calls(rest)
            more = any(syntax.is_declaration(c) or syntax.is_parse_call(c) for c in later)
            if more or machine.calls.involves_parser(statement, scope):
                return False
        if self.is_outermost(scope) and _only_feeds_result(statement, rest, scope):
            bodies.leave(machine, statement, scope, "it is for a result other than the namespace")
        else:
            self.steps += bodies.carry_or_leave(machine, statement, scope)
        return True

    def passed_on(self, node: ast.Call, scope: Scope) -> Value:
        """A call that gets the namespace in the statement that parses, or in a `return`."""
        inner = Scope(scope.module, scope, scope.function, {" parsed": v.Namespace(self.parser)})
        name = ast.Name(" parsed", ast.Load())  # no name of the script can clash with this
        given = [
            name if isinstance(a, ast.Call) and self._parses(a, scope) else a for a in node.args
        ]
        call = ast.copy_location(ast.Call(node.func, given, node.keywords), node)
        statement = ast.copy_location(ast.Assign([name], call), node)
        self.steps += bodies.carry_or_leave(self.machine, statement, inner)
        return v.Namespace(self.parser)

    def _parses(self, call: ast.Call, scope: Scope) -> bool:
        return self.machine.calls.involves_parser(call, scope)

    def is_outermost(self, scope: Scope) -> bool:
        return scope.function is not None and scope.function.node is self.outermost

    def hands_back(self, call: ast.Call, scope: Scope) -> bool:
        """Whether the call returns the very namespace that it is given."""
        function, fixed, _ = self._fixed(call, scope, frozenset())
        return function is not None and bool(fixed) and self.functions.returns_only(function, fixed)

    def special_call(self, call: ast.Call, scope: Scope, inner: frozenset[str]) -> ast.expr | None:
        """A call on the parser, or of a function that gets the namespace or an object."""
        quote = self.machine.quoter.expression
        callee = self.machine.calls.named(call.func, scope)
        if isinstance(callee, v.Method) and v.parser_of(callee.owner):
            reads = callee.name in _READING_METHODS and callee.owner is self.parser
            if not (reads and self.is_main):
                return None
            parser = ast.Call(reference(v.Local("build_parser")), [], [])
            given = [quote(part, scope, inner) for part in (*call.args, *call.keywords)]
            count = len(call.args)
            method = ast.Attribute(parser, callee.name, ast.Load())
            return ast.Call(method, given[:count], given[count:])  # type: ignore[arg-type]
        if isinstance(callee, v.Imported) and callee.dotted == "logging.warn":
            return call_of("logging:warning", *(quote(part, scope, inner) for part in call.args))
        function, fixed, passed = self._fixed(call, scope, inner)
        if function is None or not fixed:
            return None
        only_namespace = all(isinstance(value, v.Namespace) for value in fixed.values())
        if only_namespace and not function.scope.module.is_script:
            return None
        try:
            name = self.functions.carry(function, fixed)
        except Stuck:
            if only_namespace:
                return ast.Call(
                    reference(self.writer.home(function)),
                    [quote(part, scope, inner) for part in call.args],
                    [ast.keyword(k.arg, quote(k.value, scope, inner)) for k in call.keywords],
                )
            raise
        kept = {n: x for n, x in passed.items() if isinstance(fixed.get(n), v.Namespace | None)}
        named = {keyword.arg for keyword in call.keywords}
        return ast.Call(
            reference(v.Local(name)),
            [quote(part, scope, inner) for n, part in kept.items() if n not in named],
            [
                ast.keyword(NAMESPACE if n in fixed else n, quote(part, scope, inner))
                for n, part in kept.items()
                if n in named
            ],
        )

    def _fixed(
        self, call: ast.Call, scope: Scope, inner: frozenset[str]
    ) -> tuple[v.Function | None, dict[str, Value], dict[str, ast.expr]]:
        """The function, its parameters that get no data, and the expression passed for each."""
        callee = self.machine.calls.named(call.func, scope)
        first: tuple[Value, ...] = ()
        if isinstance(callee, v.Partial) and callee.made_by is None:
            callee, first = callee.callee, callee.arguments
        spreads = ast.Starred in map(type, call.args) or any(not k.arg for k in call.keywords)
        if not isinstance(callee, v.Function) or spreads:
            return None, {}, {}
        names = list(syntax.parameters(callee.node))
        fixed = dict(zip(names, first, strict=False))
        passed = dict(zip(names[len(first) :], call.args, strict=False))
        passed |= {keyword.arg or "": keyword.value for keyword in call.keywords}
        for name, part in passed.items():
            value = (
                None if syntax.names_read(part) & inner else self.machine.calls.named(part, scope)
            )
            if isinstance(value, v.Namespace) or v.parser_of(value):
                fixed[name] = value
        return callee, fixed, passed

    def _reads_arguments(self, statement: ast.stmt, scope: Scope) -> bool:
        for name in syntax.names_read(statement):
            owner = scope.owner(name)
            value = owner.names[name] if owner else None
            nodes = ast.walk(value.tree) if isinstance(value, v.Residual) else ()
            is_lost = isinstance(value, v.Unknown) and value.reason.endswith("left behind")
            if is_lost or isinstance(value, v.Namespace | v.Local):
                return True
            if any(isinstance(node, ast.Name) and node.id == NAMESPACE for node in nodes):
                return True
        return False


def _shares_flags(first: argparse.ArgumentParser, second: argparse.ArgumentParser) -> bool:
    """Whether the second parser takes every flag of the first."""
    return first._option_string_actions.keys() <= second._option_string_actions.keys()


def _only_feeds_result(statement: ast.stmt, rest: list[ast.stmt], scope: Scope) -> bool:
    """Whether it works out `extra` for a `return args, extra`, and nothing else reads that."""
    match statement, rest:
        case ast.Assign(targets=[ast.Name(id=name)]), [*between, ast.Return(ast.Tuple() as result)]:
            used = any(name in syntax.names_read(other) for other in between)
            is_namespace = isinstance(scope.names.get(name), v.Namespace)
            return name in syntax.names_read(result) and not used and not is_namespace
    return False
