"""What the steps might do to an example: refuse it, or hide the difference that it is to show.

No step is run. This only reads which attributes each one depends on.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from argsmith.analysis.flow import assigned
from argsmith.model import steps as s
from argsmith.model.commands import Command, Module
from argsmith.model.steps import Expr, Step, attribute_name

Namespace = Mapping[str, object]
Guard = tuple[Expr, bool | None]  # a condition, and how it must turn out; None if that is unknown

_ALL = "args"  # as a name that is read or written: any attribute
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div)


class Hazards:
    """Of one chain of commands. Names are `args.NAME`, locals and functions, all in one pool."""

    def __init__(self, module: Module, path: Sequence[Command]) -> None:
        self._functions = {function.name: function for function in module.functions}
        self._foreign = {each.name for each in module.imports} | {"setattr", "delattr"}
        self._sources: dict[str, set[str]] = defaultdict(set)
        self._written: set[str] = set()
        self._replaced: set[str] = set()
        self._failures: list[tuple[list[Guard], str | None]] = []
        self._pending: list[tuple[Sequence[Step], str | None]] = [(c.steps, None) for c in path]
        self._seen: set[str] = set()
        while self._pending:
            steps, owner = self._pending.pop()
            self._block(steps, [], owner)

    @property
    def can_refuse(self) -> bool:
        return bool(self._failures)

    def may_hide(self, dest: str) -> bool:
        """Whether two values of the attribute could come out of the steps as one."""
        return bool({_ALL, f"args.{dest}"} & self._replaced)

    def refuse(self, values: Namespace) -> bool:
        """Whether it is plain from the switches alone that a step refuses these values."""
        return any(
            owner is None and all(self._holds(guard, values) for guard in guards)
            for guards, owner in self._failures
        )

    def accept(self, values: Namespace, working: Namespace) -> bool:
        """Whether the steps surely take `values`, given that they take `working`."""
        changed = {
            f"args.{k}" for k in {*values, *working} if repr(values.get(k)) != repr(working.get(k))
        }
        changed |= {_ALL} if changed else set()
        return all(
            not changed & inputs or any(self._holds(guard, values) is False for guard in guards)
            for (guards, _), inputs in zip(self._failures, self._inputs, strict=True)
        )

    @cached_property
    def _inputs(self) -> list[set[str]]:
        """For each failure, all that it depends on."""
        results = []
        for guards, owner in self._failures:
            pending = [*self._reads(e for e, _ in guards), *([f"{owner}()"] if owner else [])]
            found: set[str] = set()
            while pending:
                if (name := pending.pop()) not in found:
                    found.add(name)
                    pending += self._sources.get(name, ())
                    pending += self._sources.get(_ALL, ()) if name.startswith("args.") else ()
            results.append(found)
        return results

    def _block(self, steps: Sequence[Step], around: list[Guard], owner: str | None) -> None:
        for step in steps:
            guards: list[Guard] = [*around, (step.when, True)] if step.when else around
            self._step(step, guards, owner)
            for index, block in enumerate(step.blocks):
                if isinstance(step, s.If):
                    self._block(block, [*guards, (step.condition, index == 0)], owner)
                else:
                    earlier = step.body if isinstance(step, s.Try) else ()
                    self._block(block, [*guards, *_unknown([step, *s.walk(earlier)])], owner)
            if any(isinstance(x, s.Return | s.Break | s.Continue) for x in s.walk([step])):
                around = [*around, *_unknown(x for x in s.walk([step]) if x.when or x.blocks)]

    def _step(self, step: Step, guards: list[Guard], owner: str | None) -> None:
        context = self._reads(e for e, _ in guards)
        reads = context | self._reads(step.expressions)
        calls = [n for e in step.expressions for n in ast.walk(e.tree) if isinstance(n, ast.Call)]
        for call in calls:
            self._call(call, context, owner)
        if isinstance(step, s.Require):
            failing: list[Guard] = [(step.condition, False)] if step.condition else []
            self._failures.append(([*guards, *failing], owner))
        elif any(ast.unparse(call.func) == "sys.exit" for call in calls):
            self._failures.append((guards, owner))
        elif isinstance(step, s.Return) and owner:
            self._sources[owner] |= reads
        for name in _targets(step):
            self._sources[name] |= reads
            self._written.add(name)
            if guards or not _scales(step):
                self._replaced.add(name)

    def _call(self, call: ast.Call, context: set[str], owner: str | None) -> None:
        passed = [*call.args, *(keyword.value for keyword in call.keywords)]
        name = ast.unparse(call.func).partition(".")[0]
        if function := self._functions.get(name):
            # `NAME()` stands for the question of whether the function is called at all.
            self._sources[f"{name}()"] |= context | ({f"{owner}()"} if owner else set())
            for parameter in (p.name for p in function.parameters if p.name != "args"):
                self._sources[parameter] |= {x for node in passed for x in self._names(node)}
            if name not in self._seen:
                self._seen.add(name)
                self._pending.append((function.steps, name))
        elif name in self._foreign and any(ast.unparse(x) == "args" for x in passed):
            self._written.add(_ALL)
            self._replaced.add(_ALL)

    def _reads(self, expressions: Iterable[Expr]) -> set[str]:
        return {name for expression in expressions for name in self._names(expression.tree)}

    def _names(self, tree: ast.AST) -> Iterator[str]:
        pending = [tree]
        while pending:
            node = pending.pop()
            if attribute := attribute_name(node):
                yield f"args.{attribute}"
            elif isinstance(node, ast.Name):
                yield node.id
            else:
                own = isinstance(node, ast.Call) and ast.unparse(node.func) in self._functions
                parts = ast.iter_child_nodes(node)
                pending += [x for x in parts if not (own and ast.unparse(x) == "args")]

    def _holds(self, guard: Guard, values: Namespace) -> bool | None:
        truth = self._truth(guard[0].tree, values, 0)
        return None if truth is None or guard[1] is None else truth == guard[1]

    def _truth(self, node: ast.AST, values: Namespace, depth: int) -> bool | None:
        """Only for `and`, `or`, `not` and `is None` over attributes that no step sets."""
        match node:
            case ast.UnaryOp(ast.Not(), inner) if depth < 20:
                truth = self._truth(inner, values, depth + 1)
                return None if truth is None else not truth
            case ast.BoolOp(operator, parts) if depth < 20:
                truths = {self._truth(part, values, depth + 1) for part in parts}
                decisive = isinstance(operator, ast.Or)
                return decisive if decisive in truths else None if None in truths else not decisive
            case ast.Compare(left, [ast.Is() | ast.IsNot() as operator], [ast.Constant(None)]):
                if name := self._untouched(left, values):
                    return (values[name] is None) == isinstance(operator, ast.Is)
        name = self._untouched(node, values)
        return bool(values[name]) if name else None

    def _untouched(self, node: ast.AST, values: Namespace) -> str | None:
        name = attribute_name(node)
        return name if name in values and not {_ALL, f"args.{name}"} & self._written else None


def _unknown(steps: Iterable[Step]) -> list[Guard]:
    return [(expression, None) for step in steps for expression in step.expressions]


def _targets(step: Step) -> Iterator[str]:
    targets: Sequence[Expr] = ()
    if isinstance(step, s.Defaults):
        yield _ALL
    elif isinstance(step, s.Set | s.For):
        targets = [step.target]
    elif isinstance(step, s.Unset):
        targets = step.targets
    for node in (node for target in targets for node in assigned(target.tree)):
        while isinstance(node, ast.Subscript | ast.Attribute) and not attribute_name(node):
            node = node.value
        yield ast.unparse(node)


def _scales(step: Step) -> bool:
    """Whether it is like `args.lr = args.lr * n / 2`, which keeps different values different."""
    name = attribute_name(step.target.tree) if isinstance(step, s.Set) else None
    if name is None or not isinstance(step, s.Set):
        return False
    terms = [step.value.tree]
    for term in terms:
        if isinstance(term, ast.BinOp) and isinstance(term.op, _ARITHMETIC):
            terms += [term.left, term.right]
    uses = sum(attribute_name(node) == name for node in ast.walk(step.value.tree))
    return uses == 1 and name in map(attribute_name, terms)
