"""Where steps use an attribute of a section that may be off, or may have another variant."""

import ast
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from argsmith.analysis.effects.events import Access, Chance, Exit, Space, Verb
from argsmith.analysis.effects.index import Effects, expressions_in
from argsmith.analysis.effects.narrowing import (
    Facts,
    Meaning,
    Narrower,
    On,
    Tree,
    either,
    passes_namespace,
)
from argsmith.analysis.effects.scanner import Comprehension
from argsmith.analysis.effects.sections import visible_commands
from argsmith.model import steps as s
from argsmith.model.commands import Command
from argsmith.model.steps import Expr, Step
from argsmith.model.values import Json


@dataclass(frozen=True)
class UnguardedUse:
    """A use of an attribute that raises `AttributeError` on some command line."""

    attribute: str
    section: str  # the attribute of the section that it is directly inside
    expression: Expr
    selector: str | None  # set if the section is on, and its variant is the trouble
    lacking: tuple[Json, ...]  # the variants that may be chosen there, and are without it
    having: tuple[Json, ...]
    nolint: frozenset[str]  # of the arguments that have the attribute


@dataclass(frozen=True)
class _Use:
    """An attribute of a section in an expression, and what is known by then."""

    attribute: str
    section: str
    expression: Expr
    facts: Facts
    is_assignment: bool


@dataclass
class _Summary:
    """What a list of steps needs of the sections, and what it proves."""

    uses: dict[tuple[int, str, bool], _Use] = field(default_factory=dict)
    end: Facts | None = None  # None if no path gets there
    result: Meaning = field(default_factory=Meaning)


def unguarded_uses(effects: Effects, path: Sequence[Command]) -> list[UnguardedUse]:
    """Return those in the steps of the last command, and in the functions that they call."""
    tree = Tree(visible_commands(path) if path[-1].steps else [])
    if not tree.can_vary:
        return []
    reached = effects.reached(expressions_in(step for each in path for step in each.steps))
    functions: dict[str, _Summary] = {}
    for name, function in effects.functions.items():
        if reached.get(name):
            functions[name] = _Walk(tree, effects, functions).run(function.steps, frozenset())
    summary = _Summary(end=frozenset())
    for command in path:
        summary = _Walk(tree, effects, functions).run(command.steps, summary.end)
    found = (_unguarded(tree, use) for use in summary.uses.values())
    return [use for use in found if use]


def _unguarded(tree: Tree, use: _Use) -> UnguardedUse | None:
    section, attribute = use.section, use.attribute
    nolint = frozenset[str]().union(*(each.nolint for each in tree.arguments.get(attribute, ())))
    if tree.may_be_off(section, use.facts):
        return UnguardedUse(attribute, section, use.expression, None, (), (), nolint)
    lacking = tuple(tree.lacking(section, attribute, use.facts))
    if use.is_assignment or not lacking:
        return None
    without = tree.lacking(section, attribute)
    having = tuple(value for value in tree.variants(section) if value not in without)
    selector = tree.selector_of(section)
    return UnguardedUse(attribute, section, use.expression, selector, lacking, having, nolint)


class _Walk:
    """Each method takes the facts before its part of the steps, and returns the facts after."""

    def __init__(self, tree: Tree, effects: Effects, functions: Mapping[str, _Summary]) -> None:
        self._tree = tree
        self._effects = effects
        self._functions = functions
        self._locals: dict[str, Meaning] = {}
        results = {name: summary.result for name, summary in functions.items()}
        self._meaning = Narrower(tree, self._locals, results).meaning
        self._summary = _Summary()
        self._assignments: Counter[str | None] = Counter()  # of each local
        self._returned_true: Facts | None = None
        self._returned_false: Facts | None = None
        self._is_caught = False  # a `try` around this point handles `AttributeError`

    def run(self, steps: Sequence[Step], facts: Facts | None) -> _Summary:
        for access in self._effects.accesses(expressions_in(steps)):
            if _sets_a_local(access):
                self._assignments[access.place.name] += 1
        if_false = _join(self._block(steps, facts), self._returned_false)
        self._summary.end = _join(self._returned_true, if_false)
        if_true = self._returned_true or frozenset()
        self._summary.result = Meaning(None, if_true, if_false or frozenset())
        return self._summary

    def _block(self, steps: Sequence[Step], facts: Facts | None) -> Facts | None:
        for step in steps:
            if step.when:
                taken, skipped = self._branches(step.when, facts)
                facts = _join(self._step(step, taken), skipped)
            else:
                facts = self._step(step, facts)
        return facts

    def _step(self, step: Step, facts: Facts | None) -> Facts | None:
        match step:
            case s.Set():
                return self._assign(step, self._evaluate(step.value, facts))
            case s.Require():
                met, unmet = self._branches(step.condition, facts)
                self._evaluate(step.message, unmet)
                return met
            case s.If():
                then, otherwise = self._branches(step.condition, facts)
                return _join(self._block(step.then, then), self._block(step.otherwise, otherwise))
            case s.For():
                facts = self._evaluate(step.iterable, facts)
                return _join(facts, self._block(step.body, facts))
            case s.Try():
                return self._attempt(step, facts)
            case s.Return():
                self._return(step.value, facts)
                return None
            case s.Break() | s.Continue():
                return None
        for expression in step.expressions:
            if expression is not step.when:
                facts = self._evaluate(expression, facts)
        return facts

    def _attempt(self, step: s.Try, facts: Facts | None) -> Facts | None:
        outer = self._is_caught
        self._is_caught |= not {"AttributeError", "Exception"}.isdisjoint(step.exception.names)
        end_of_body = self._block(step.body, facts)
        self._is_caught = outer
        return _join(end_of_body, self._block(step.handler, facts))

    def _return(self, value: Expr | None, facts: Facts | None) -> None:
        if_true, if_false = self._branches(value, facts)
        self._returned_true = _join(self._returned_true, if_true)
        self._returned_false = _join(self._returned_false, if_false)

    def _assign(self, step: s.Set, facts: Facts | None) -> Facts | None:
        if facts is None:
            return None
        target = step.target.tree
        if isinstance(target, ast.Name) and self._assignments[target.id] == 1:
            self._locals[target.id] = self._meaning(step.value.tree)
        for part in target.elts if isinstance(target, ast.Tuple | ast.List) else [target]:
            if not isinstance(part, ast.Attribute):
                facts = self._visit(part, facts, step.target)
                continue
            facts = self._visit(part.value, facts, step.target)
            facts = self._use(part, part.value, facts, step.target, is_assignment=True)
            attribute = self._meaning(part).attribute
            if attribute and self._tree.is_section(attribute):
                facts -= {On(attribute)}
                if step.value.code != "None":
                    facts |= {On(attribute)}
        return facts

    def _branches(self, test: Expr | None, facts: Facts | None) -> tuple[Facts | None, ...]:
        """Return the facts where a test holds, and those where it does not. None never holds."""
        facts = self._evaluate(test, facts)
        if facts is None or test is None:
            return None, facts
        if isinstance(test.tree, ast.Constant):
            return (facts, None) if test.tree.value else (None, facts)
        meaning = self._meaning(test.tree)
        return facts | meaning.if_true, facts | meaning.if_false

    def _evaluate(self, expression: Expr | None, facts: Facts | None) -> Facts | None:
        if expression is None or facts is None:
            return facts
        facts = self._visit(expression.tree, facts, expression)
        for call in self._effects.calls([expression]):
            summary = self._functions.get(call.function)
            if summary and summary.end is None and call.chance is Chance.SURELY:
                return None
        return None if Exit(Chance.SURELY) in self._effects.of(expression) else facts

    def _visit(self, node: ast.AST, facts: Facts, within: Expr) -> Facts:
        match node:
            case ast.BoolOp(operator, [first, *others]):
                facts = inner = self._visit(first, facts, within)
                for before, part in zip(node.values, others, strict=False):
                    meaning = self._meaning(before)
                    inner |= meaning.if_true if isinstance(operator, ast.And) else meaning.if_false
                    inner = self._visit(part, inner, within)
                return facts
            case ast.IfExp(test, first, second):
                facts, meaning = self._visit(test, facts, within), self._meaning(test)
                self._visit(first, facts | meaning.if_true, within)
                self._visit(second, facts | meaning.if_false, within)
                return facts
            case ast.Lambda(parameters, body):
                names = [each.arg for each in ast.walk(parameters) if isinstance(each, ast.arg)]
                if not self._hides(names):
                    self._visit(body, facts, within)
                return facts
            case _ if isinstance(node, Comprehension):
                self._comprehension(node, facts, within)
                return facts
        for child in ast.iter_child_nodes(node):
            facts = self._visit(child, facts, within)
        match node:
            case ast.Attribute(owner) | ast.Call(ast.Name("getattr"), [owner, _]):
                return self._use(node, owner, facts, within, is_assignment=False)
            case ast.Call(ast.Name(name)) if name in self._functions and passes_namespace(node):
                return self._call(self._functions[name], facts)
        return facts

    def _comprehension(self, node: Comprehension, facts: Facts, within: Expr) -> None:
        for loop in node.generators:
            facts = self._visit(loop.iter, facts, within)
            if self._hides(each.id for each in ast.walk(loop.target) if isinstance(each, ast.Name)):
                return
            for test in loop.ifs:
                facts = self._visit(test, facts, within) | self._meaning(test).if_true
        for result in [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]:
            facts = self._visit(result, facts, within)

    def _hides(self, names: Iterable[str]) -> bool:
        """Return whether binding these names takes the meaning from one that has it."""
        return any(self._meaning(ast.Name(name)) != Meaning() for name in names)

    def _use(
        self, node: ast.AST, owner: ast.expr, facts: Facts, within: Expr, *, is_assignment: bool
    ) -> Facts:
        """Note the use of a member. What follows it can count on that, or is never reached."""
        section, attribute = self._meaning(owner).attribute, self._meaning(node).attribute
        if not (section and attribute):
            return facts
        self._note(_Use(attribute, section, within, facts, is_assignment))
        return facts | self._tree.assigning(section, attribute)

    def _call(self, function: _Summary, facts: Facts) -> Facts:
        for use in function.uses.values():
            self._note(replace(use, facts=use.facts | facts))
        return facts | (function.end or frozenset())

    def _note(self, use: _Use) -> None:
        """Keep a use, with what is known on every way to it."""
        if self._is_caught or _unguarded(self._tree, use) is None:
            return
        key = id(use.expression), use.attribute, use.is_assignment
        earlier = self._summary.uses.get(key, use)
        self._summary.uses[key] = replace(use, facts=either(use.facts, earlier.facts))


def _sets_a_local(access: Access) -> bool:
    return access.verb is Verb.SET and access.place.space is Space.LOCAL


def _join(first: Facts | None, second: Facts | None) -> Facts | None:
    """Return what is known where two paths meet."""
    if first is None or second is None:
        return second if first is None else first
    return either(first, second)
