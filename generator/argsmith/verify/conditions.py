"""Put probes into the expressions of one statement, and list the goals that they stand for."""

import ast
import copy
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from argsmith.execution.observer.protocol import COMPARISONS, PROBES
from argsmith.scripts import syntax
from argsmith.verify.goals import Goal, ProbeNumbers, Site

_Node = TypeVar("_Node", bound=ast.AST)

# These leave most values as they are, so a line on which they do shows nothing of them.
_TIDYING = frozenset(
    {"strip", "lstrip", "rstrip", "lower", "upper", "casefold", "title", "capitalize", "replace"}
    | {"removeprefix", "removesuffix", "zfill", "expanduser", "expandvars", "abspath", "absolute"}
    | {"normpath", "realpath", "resolve", "basename", "abs", "round", "sorted", "min", "max"}
    | {"set"}
)


def probe_call(method: str, number: int, *arguments: ast.expr) -> ast.Call:
    """Return a call of a method of the observer's `Probes`."""
    function = ast.Attribute(ast.Name(PROBES, ast.Load()), method, ast.Load())
    return ast.Call(function, [ast.Constant(number), *arguments], [])


def brief(node: ast.AST) -> str:
    """Return the start of a node's source, on one line."""
    first_line = ast.unparse(node).partition("\n")[0]
    return textwrap.shorten(first_line, 80, placeholder=" ...", break_long_words=True)


class ConditionProber:
    """Probes the expressions of one site. The given nodes stay as they are."""

    def __init__(
        self,
        site: Site,
        after: Goal | None,
        numbers: ProbeNumbers,
        probe_lambda: Callable[[ast.Lambda], ast.Lambda],
    ) -> None:
        self._site, self._after = site, after
        self._numbers, self._probe_lambda = numbers, probe_lambda
        self._refusals: tuple[int, ...] = ()

    def decision(
        self, test: ast.expr, refusing: Sequence[bool], has_block: Sequence[bool]
    ) -> ast.expr:
        """Return the test of a statement.

        For its being true and its being false, `refusing` says whether the run then always fails,
        and `has_block` whether statements follow that have a goal of their own.
        """
        number = self.number(test, "decision", 2)
        self._refusals = tuple(number + offset for offset in (0, 1) if refusing[offset])
        probed = self._condition(test, has_block)
        return probe_call("test", number, probed) if self._refusals else probed

    def value(self, node: _Node) -> _Node:
        """Return an expression, or another part of a statement, with its probes."""
        probed: Any
        match node:
            case ast.Name() | ast.Constant() | ast.expr_context():
                return node
            case ast.Lambda():
                probed = self._probe_lambda(node)
            case ast.Compare() | ast.UnaryOp(op=ast.Not()):
                probed = self._condition(node)
            case ast.BoolOp(op, [*tested, last]):
                probed = ast.BoolOp(op, [*map(self._condition, tested), self.value(last)])
            case ast.IfExp(test, body, orelse):
                probed = ast.IfExp(self._condition(test), self.value(body), self.value(orelse))
            case ast.comprehension(target, items, tests, is_async):
                tests = [self._condition(test) for test in tests]
                probed = ast.comprehension(target, self.value(items), tests, is_async)
            case ast.Call(ast.Name("set"), [] | [ast.Call(ast.Attribute(attr="keys"))]):
                probed = self._with_probed_parts(node)  # which has no repeats to take out
            case ast.Call(func=callee) if syntax.last_name(callee) in _TIDYING:
                probed = self._tidying(node)
            case _:
                probed = self._with_probed_parts(node)
        result: _Node = probed
        return result

    def number(self, node: ast.AST, role: str, count: int = 1) -> int:
        """Return the first of so many numbers for probes of a node."""
        return self._numbers.take(self._site.scope.path, node, role, count)

    def add_goal(self, probe: int, lack: str, node: ast.AST, **details: Any) -> Goal:
        """Add a goal about a part of the site."""
        site = self._site
        goal = Goal(probe, lack, brief(node), site.place, site, site.node.lineno, self._after, node)
        goal = replace(goal, refusals=self._refusals, **details)
        site.scope.goals.append(goal)
        return goal

    def _with_probed_parts(self, node: _Node) -> _Node:
        changed = copy.copy(node)
        for name, part in ast.iter_fields(node):
            if isinstance(part, ast.AST):
                setattr(changed, name, self.value(part))
            elif isinstance(part, list):
                items = [self.value(each) if isinstance(each, ast.AST) else each for each in part]
                setattr(changed, name, items)
        return changed

    def _condition(self, node: ast.expr, has_block: Sequence[bool] = (False, False)) -> ast.expr:
        """Return an expression whose truth is used. Each operand must be both true and false."""
        match node:
            case ast.Constant():
                return node
            case ast.UnaryOp(ast.Not(), operand):
                return ast.UnaryOp(ast.Not(), self._condition(operand, has_block[::-1]))
            case ast.BoolOp(op, operands):
                return ast.BoolOp(op, [self._condition(each) for each in operands])
            case ast.Compare(ops=[_, _, *_]) if links := _links(node):
                return ast.BoolOp(ast.And(), [self._condition(link) for link in links])
        number = self.number(node, "truth", 2)
        near = (number, number + 1)
        if_true = self.add_goal(number, "never true", node, near=near, is_implied=has_block[0])
        self.add_goal(number + 1, "never false", node, near=near, is_implied=has_block[1])
        if isinstance(node, ast.Compare):
            return probe_call("test", number, self._comparison(node, if_true))
        return probe_call("test", number, self.value(node))

    def _comparison(self, node: ast.Compare, if_true: Goal) -> ast.expr:
        name = type(node.ops[0]).__name__
        if len(node.ops) > 1 or name not in COMPARISONS:
            return self._with_probed_parts(node)
        right, method = node.comparators[0], "compare"
        items = right.elts if isinstance(right, ast.List | ast.Tuple) else []
        if isinstance(right, ast.Set):  # in the order in which the probe numbers them
            items = sorted(right.elts, key=ast.unparse)
        number = self.number(node, "operands", max(4, len(items)))
        self._site.comparisons.append(number)
        details: dict[str, Any] = {"near": if_true.near, "after": if_true}
        if name in ("In", "NotIn") and len(items) > 1 and _are_distinct_constants(items):
            method = "among"
            for offset, item in enumerate(items):
                self.add_goal(number + offset, f"never tried with {brief(item)}", node, **details)
        elif name in ("Lt", "LtE", "Gt", "GtE"):
            lack = "never tried at its limit"
            self.add_goal(number + 1, lack, node, only_with=number, **details)
            self.add_goal(number + 3, lack, node, only_with=number + 2, **details)
        kind = ast.Constant(COMPARISONS.index(name))
        return probe_call(method, number, kind, self.value(node.left), self.value(right))

    def _tidying(self, call: ast.Call) -> ast.Call:
        number = self.number(call, "change", 2)
        near = (number, number + 1)
        self.add_goal(number, "never changed a value", call, near=near)
        if syntax.last_name(call.func) in ("min", "max") and len(call.args) > 1:
            self.add_goal(number + 1, "never gave its first value", call, near=near)
        probed = self._with_probed_parts(call)
        probed.func = probe_call("tidying", number, probed.func)
        return probed


def _links(chain: ast.Compare) -> list[ast.Compare] | None:
    """Return `a < b` and `b < c` for `a < b < c`, if `b` can be evaluated twice."""
    operands = [chain.left, *chain.comparators]
    if syntax.calls(operands[1:-1]):
        return None
    return [
        ast.copy_location(ast.Compare(left, [op], [right]), right)
        for left, op, right in zip(operands, chain.ops, operands[1:], strict=False)
    ]


def _are_distinct_constants(items: list[ast.expr]) -> bool:
    values = {item.value for item in items if isinstance(item, ast.Constant)}
    return len(values) == len(items)
