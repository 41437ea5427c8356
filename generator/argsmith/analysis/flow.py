"""What steps do to the namespace: which attributes they read, and which they surely replace.

A set of attributes is an integer with one bit for each, and EVERYTHING has all bits. Nothing gives
a replaced value back, so one pass in order is enough, even through loops.
"""

import ast
import contextlib
import graphlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from argsmith.model import steps as s
from argsmith.model.source import Location
from argsmith.model.steps import Expr, Function, Step, attribute_name

EVERYTHING = -1  # as `replaced`, it marks a place that no path reaches

_MAY_SKIP = (
    ast.BoolOp,
    ast.IfExp,
    ast.Compare,
    ast.Lambda,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
    ast.GeneratorExp,
)


@dataclass
class Effect:
    """What a run of steps does to the values that it starts with."""

    read: int = 0  # on some path, before being replaced
    replaced: int = 0  # on every path that gets to the end
    writes: list[tuple[str, Location]] = field(default_factory=list)  # first on some path

    def loses(self, bit: int) -> bool:
        return bool(self.replaced & ~self.read & bit)


class Flow:
    """Follows steps through the functions of one module."""

    def __init__(self, functions: Iterable[Function]) -> None:
        self._bits: dict[str, int] = {}
        self.functions = {f.name: f for f in functions if _takes_namespace(f)}
        self.effects: dict[str, Effect] = {}
        for name in _callees_first(self.functions):
            self.effects[name] = self.effect(self.functions[name].steps)

    def bit(self, attribute: str) -> int:
        return self._bits.setdefault(attribute, 1 << len(self._bits))

    def effect(self, *bodies: Sequence[Step]) -> Effect:
        """Of these lists of steps in turn. A `return` leaves only its own list."""
        walk = _Walk(self)
        replaced = 0
        for body in bodies:
            walk.returned = EVERYTHING
            replaced = walk.block(body, replaced) & walk.returned
        return Effect(walk.read, replaced, list(dict.fromkeys(walk.writes)))


class _Walk:
    """Each method takes the attributes surely replaced before its part, and returns those after."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.read = 0
        self.writes: list[tuple[str, Location]] = []
        self.returned = EVERYTHING  # at every `return`
        self.jumped = EVERYTHING  # at every `break` and `continue` of the innermost loop

    def block(self, steps: Sequence[Step], replaced: int) -> int:
        for step in steps:
            replaced = self.expression(step.when, replaced)
            after = self.step(step, replaced)
            replaced = after & replaced if step.when else after
        return replaced

    def step(self, step: Step, replaced: int) -> int:
        match step:
            case s.Set():
                return self.assign(step.target, self.expression(step.value, replaced))
            case s.Unset():
                for target in step.targets:
                    replaced = self.assign(target, replaced)
                return replaced
            case s.Require():
                replaced = self.expression(step.condition, replaced)
                self.expression(step.message, replaced)
                return replaced if step.condition else EVERYTHING
            case s.If():
                replaced = self.expression(step.condition, replaced)
                return self.block(step.then, replaced) & self.block(step.otherwise, replaced)
            case s.For():
                return self.loop(step, self.expression(step.iterable, replaced))
            case s.Try():
                safe = next((i for i, x in enumerate(step.body) if _may_raise(x)), len(step.body))
                replaced = self.block(step.body[:safe], replaced)
                return self.block(step.body[safe:], replaced) & self.block(step.handler, replaced)
            case s.Return():
                self.returned &= self.expression(step.value, replaced)
                return EVERYTHING
            case s.Break() | s.Continue():
                self.jumped &= replaced
                return EVERYTHING
        for expression in step.expressions:
            if expression is not step.when:
                replaced = self.expression(expression, replaced)
        return replaced

    def loop(self, step: s.For, replaced: int) -> int:
        outer, self.jumped = self.jumped, EVERYTHING
        after_one_round = self.block(step.body, self.assign(step.target, replaced)) & self.jumped
        self.jumped = outer
        match step.iterable.tree:
            case ast.List(items) | ast.Tuple(items) if not all(
                isinstance(item, ast.Starred) for item in items
            ):
                return after_one_round
        return replaced

    def assign(self, target: Expr, replaced: int) -> int:
        for node in assigned(target.tree):
            if name := attribute_name(node):
                replaced = self.write(name, target.location, replaced)
            else:  # an item reads its container, and a new `args` is beyond following
                replaced = self.evaluate(node, target.location, replaced)
        return replaced

    def write(self, name: str, location: Location, replaced: int) -> int:
        if not replaced & self.flow.bit(name):
            self.writes.append((name, location))
        return replaced | self.flow.bit(name)

    def expression(self, expression: Expr | None, replaced: int) -> int:
        if expression is None:
            return replaced
        return self.evaluate(expression.tree, expression.location, replaced)

    def evaluate(self, tree: ast.AST, location: Location, before: int) -> int:
        """Every read in an expression is taken to come before every write in it."""
        after = before
        pending = [(tree, True)]
        while pending:
            node, surely = pending.pop()
            effect, parts = self.operation(node, location)
            self.read |= effect.read & ~before
            self.writes += [w for w in effect.writes if not before & self.flow.bit(w[0])]
            after |= effect.replaced if surely else 0
            pending += [(part, surely and not isinstance(node, _MAY_SKIP)) for part in parts]
        return after

    def operation(self, node: ast.AST, location: Location) -> tuple[Effect, Iterable[ast.AST]]:
        """What a node itself does, and the parts of it that are still to be looked at."""
        bit = self.flow.bit
        match node:
            case ast.Attribute(ast.Name("args"), name):
                return Effect(read=bit(name)), ()
            case ast.Name("args"):  # handed to code that may read anything
                return Effect(read=EVERYTHING), ()
            case ast.Call(ast.Name("getattr"), [ast.Name("args"), ast.Constant(str(name)), *rest]):
                return Effect(read=bit(name)), rest
            case ast.Call(ast.Name("setattr"), [ast.Name("args"), ast.Constant(str(name)), value]):
                return Effect(replaced=bit(name), writes=[(name, location)]), [value]
            case ast.Call(ast.Name("hasattr" | "setattr"), [ast.Name("args"), *rest]):
                return Effect(), rest
            case ast.Call(ast.Attribute(ast.Name("sys"), "exit"), rest):
                return Effect(replaced=EVERYTHING), rest
            case ast.Call(ast.Name(name)) if name in self.flow.effects:
                passed = _passed_namespace(node, self.flow.functions[name])
                if passed:
                    others = [*node.args, *(keyword.value for keyword in node.keywords)]
                    return self.flow.effects[name], [x for x in others if x is not passed]
        return Effect(), ast.iter_child_nodes(node)


def assigned(target: ast.AST) -> Iterator[ast.AST]:
    """The single targets in the target of a `set`."""
    match target:
        case ast.Tuple(parts) | ast.List(parts):
            for part in parts:
                yield from assigned(part)
        case ast.Starred(part):
            yield from assigned(part)
        case _:
            yield target


def _may_raise(step: Step) -> bool:
    if not isinstance(step, s.Set) or step.when or attribute_name(step.target.tree) is None:
        return True
    value = step.value.tree
    return not isinstance(value.operand if isinstance(value, ast.UnaryOp) else value, ast.Constant)


def _takes_namespace(function: Function) -> bool:
    return any(parameter.name == "args" for parameter in function.parameters)


def _passed_namespace(call: ast.Call, function: Function) -> ast.AST | None:
    """The `args` that a call passes as the function's own `args`."""
    if any(isinstance(value, ast.Starred) for value in call.args):
        return None
    given = dict(zip([p.name for p in function.parameters], call.args, strict=False))
    value = next((k.value for k in call.keywords if k.arg == "args"), given.get("args"))
    return value if isinstance(value, ast.Name) and value.id == "args" else None


def _callees_first(functions: dict[str, Function]) -> Iterator[str]:
    """Recursive functions and their callers are left out, and so count as reading everything."""
    order: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for name, function in functions.items():
        names = {n for step in s.walk(function.steps) for e in step.expressions for n in e.names}
        order.add(name, *sorted(names & functions.keys()))
    with contextlib.suppress(graphlib.CycleError):
        order.prepare()
    while ready := order.get_ready():
        yield from ready
        order.done(*ready)
