"""What the steps might do to an example: refuse it, or hide the difference that it is to show.

No step is run. This only follows which places each one depends on.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from argsmith.analysis.effects import (
    Access,
    Chance,
    Effects,
    Exit,
    Place,
    Space,
    Verb,
    expressions_in,
    sections_of,
    unguarded_uses,
)
from argsmith.model import readers as r
from argsmith.model import steps as s
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.steps import Expr, Step, attribute_path

Namespace = Mapping[str, object]

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div)


@dataclass(frozen=True)
class _Called:
    """The question of whether a function is called at all."""

    function: str


@dataclass(frozen=True)
class _Result:
    """What a function returns."""

    function: str


_Input = Place | _Called | _Result  # the locals of all functions are in one pool


@dataclass(frozen=True)
class _Guard:
    """A condition on the way to a step."""

    condition: Expr
    outcome: bool | None  # how it must turn out; None if that is unknown


@dataclass(frozen=True)
class _Failure:
    """A step that refuses the values if all its guards hold."""

    guards: list[_Guard]
    function: str | None  # that it is in


class Hazards:
    """The hazards in the steps of one chain of commands."""

    def __init__(self, module: Module, path: Sequence[Command]) -> None:
        self._effects = Effects(module, path)
        self._sources: dict[_Input, set[_Input]] = defaultdict(set)  # what each depends on
        self._written: set[str | None] = set()  # attributes; None for any
        self._replaced: set[str | None] = set()  # those written by more than scaling
        self._failures: list[_Failure] = []
        arguments = [argument for command in path for argument in command.arguments]
        self._mutable = {argument.dest for argument in arguments if _may_be_mutable(argument)}
        self._sections = sections_of(path)
        names = {argument.section.selector for argument in arguments if argument.section}
        self._selectors = {argument.dest for argument in arguments if argument.name in names}
        chains = [path[: end + 1] for end in range(len(path))]
        uses = [use for chain in chains for use in unguarded_uses(self._effects, chain)]
        self._unguarded = {use.attribute for use in uses}

        steps = [step for command in path for step in command.steps]
        self._gets_namespace = self._effects.reached(expressions_in(steps))
        for command in path:
            self._add_block(command.steps, [], None)
        for name in self._gets_namespace:
            self._add_block(self._effects.functions[name].steps, [], name)

    @property
    def can_refuse(self) -> bool:
        """Return whether any step can refuse a command line."""
        return bool(self._failures or self._unguarded)

    def may_hide(self, dest: str) -> bool:
        """Return whether two values of the attribute could come out of the steps as one."""
        return dest in self._replaced or None in self._replaced

    def may_crash(self, values: Namespace) -> bool:
        """Return whether a step may use a member of a section that these values do not have."""
        return any(attribute not in values for attribute in self._unguarded)

    def refuse(self, values: Namespace) -> bool:
        """Return whether it is plain from the switches alone that a step refuses these values."""
        return any(
            all(self._holds(guard, values) for guard in failure.guards)
            for failure in self._failures
            if failure.function is None
        )

    def accept(self, values: Namespace, working: Namespace) -> bool:
        """Return whether the steps surely take `values`, given that they take `working`."""
        changed = {
            Place(Space.ATTRIBUTE, name)
            for name in {*values, *working}
            if repr(values.get(name)) != repr(working.get(name))
        }
        if changed:
            changed.add(Place(Space.ATTRIBUTE))
        for failure, inputs in zip(self._failures, self._failure_inputs, strict=True):
            is_avoided = any(self._holds(guard, values) is False for guard in failure.guards)
            if changed & inputs and not is_avoided:
                return False
        return True

    @cached_property
    def _failure_inputs(self) -> list[set[_Input]]:
        """Return, for each failure, all that it depends on."""
        results = []
        for failure in self._failures:
            found: set[_Input] = set()
            pending = list(self._context(failure.guards, failure.function))
            while pending:
                current = pending.pop()
                if current not in found:
                    found.add(current)
                    pending += self._sources_of(current)
            results.append(found)
        return results

    def _sources_of(self, dependent: _Input) -> set[_Input]:
        """Return what an input is computed from. A place with no name may be any of its space."""
        found = set(self._sources.get(dependent, ()))
        if isinstance(dependent, Place) and dependent.name:
            found |= self._sources.get(Place(dependent.space), set())
        elif isinstance(dependent, Place):
            places = (each for each in self._sources if isinstance(each, Place))
            found.update(place for place in places if place.space is dependent.space)
        return found

    def _add_block(self, steps: Sequence[Step], around: list[_Guard], function: str | None) -> None:
        for step in steps:
            guards = [*around, _Guard(step.when, True)] if step.when else around
            self._add_step(step, guards, function)
            self._add_failures(step, guards, function)
            if isinstance(step, s.If):
                self._add_block(step.then, [*guards, _Guard(step.condition, True)], function)
                self._add_block(step.otherwise, [*guards, _Guard(step.condition, False)], function)
            else:
                tried = step.body if isinstance(step, s.Try) else ()
                for block in step.blocks:
                    self._add_block(block, guards + _unknown([step, *s.walk(tried)]), function)
            inner = list(s.walk([step]))
            if any(isinstance(each, s.Return | s.Break | s.Continue) for each in inner):
                around = around + _unknown(each for each in inner if each.when or each.blocks)

    def _add_step(self, step: Step, guards: list[_Guard], function: str | None) -> None:
        """Note what the step's calls, writes and result depend on."""
        context = self._context(guards, function)
        inputs = context | self._inputs(step.expressions)
        for call in self._effects.calls(step.expressions):
            deciding = context if call.chance is Chance.SURELY else inputs
            self._sources[_Called(call.function)] |= deciding
            for parameter in self._effects.functions[call.function].parameters:
                self._sources[Place(Space.LOCAL, parameter.name)] |= inputs
        for access in self._effects.accesses(step.expressions):
            if self._may_write(access, function):
                self._sources[_plain(access.place)] |= inputs
                if access.place.space is Space.ATTRIBUTE:
                    members = self._sections.get(access.place.name or "", ())
                    for member in members:
                        self._sources[Place(Space.ATTRIBUTE, member)] |= inputs
                    self._written.update([access.place.name, *members])
                    if guards or access.verb is not Verb.SET or not _scales(step, access.place):
                        self._replaced.update([access.place.name, *members])
        if isinstance(step, s.Return) and function:
            self._sources[_Result(function)] |= inputs

    def _add_failures(self, step: Step, guards: list[_Guard], function: str | None) -> None:
        if isinstance(step, s.Require):
            unmet = [_Guard(step.condition, False)] if step.condition else []
            self._failures.append(_Failure(guards + unmet, function))
        for expression in step.expressions:
            for event in self._effects.of(expression):
                if isinstance(event, Exit):
                    unsure = [] if event.chance is Chance.SURELY else [_Guard(expression, None)]
                    self._failures.append(_Failure(guards + unsure, function))

    def _may_write(self, access: Access, function: str | None) -> bool:
        place = access.place
        if place.space is Space.ATTRIBUTE and function and not self._gets_namespace[function]:
            return False
        if access.verb is Verb.SHARE and place.space is Space.ATTRIBUTE and place.name:
            return place.name in self._mutable or place.name in self._written
        return access.writes or access.verb is Verb.SHARE

    def _context(self, guards: list[_Guard], function: str | None) -> set[_Input]:
        """Return what decides whether a step runs."""
        found = self._inputs([guard.condition for guard in guards])
        if function:
            found.add(_Called(function))
        return found

    def _inputs(self, expressions: Sequence[Expr]) -> set[_Input]:
        """Return what the values of these expressions depend on."""
        accesses = self._effects.accesses(expressions)
        found: set[_Input] = {_plain(access.place) for access in accesses if access.reads}
        found.update(_Result(call.function) for call in self._effects.calls(expressions))
        return found

    def _holds(self, guard: _Guard, values: Namespace) -> bool | None:
        truth = self._truth(guard.condition.tree, values)
        return None if truth is None or guard.outcome is None else truth == guard.outcome

    def _truth(self, node: ast.AST, values: Namespace) -> bool | None:
        """Evaluate logic, `is None` and `==` on a selector, over attributes that no step writes."""
        match node:
            case ast.UnaryOp(ast.Not(), inner):
                truth = self._truth(inner, values)
                return None if truth is None else not truth
            case ast.BoolOp(operator, parts):
                truths = {self._truth(part, values) for part in parts}
                decisive = isinstance(operator, ast.Or)
                if decisive in truths:
                    return decisive
                return None if None in truths else not decisive
            case ast.Compare(left, [ast.Is() | ast.IsNot() as operator], [ast.Constant(None)]):
                if name := self._untouched(left, values):
                    return (values[name] is None) == isinstance(operator, ast.Is)
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as operator], [ast.Constant(variant)]):
                if (name := self._untouched(left, values)) and name in self._selectors:
                    return (values[name] == variant) == isinstance(operator, ast.Eq)
        name = self._untouched(node, values)
        return bool(values[name]) if name else None

    def _untouched(self, node: ast.AST, values: Namespace) -> str | None:
        """Return NAME if the node is `args.NAME`, and that still has its value from `values`."""
        name = attribute_path(node)
        return name if name in values and self._written.isdisjoint([name, None]) else None


def _may_be_mutable(argument: Argument) -> bool:
    """Return whether code that is handed its value could change that in place."""
    if argument.default_expr or isinstance(argument.value_reader, r.ConverterReader):
        return True
    types = argument.schema.types
    return types is None or "array" in types or "object" in types


def _plain(place: Place) -> Place:
    return Place(place.space, place.name)


def _unknown(steps: Iterable[Step]) -> list[_Guard]:
    return [_Guard(expression, None) for step in steps for expression in step.expressions]


def _scales(step: Step, place: Place) -> bool:
    """Return whether it is like `args.lr = args.lr * n / 2`, which keeps values different."""
    name = place.name
    if not isinstance(step, s.Set) or name is None or attribute_path(step.target.tree) != name:
        return False
    uses = [node for node in ast.walk(step.value.tree) if attribute_path(node) == name]
    return len(uses) == 1 and uses[0] in _terms(step.value.tree)


def _terms(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, _ARITHMETIC):
        return _terms(node.left) + _terms(node.right)
    return [node]
