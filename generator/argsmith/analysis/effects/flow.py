"""What steps do to the attributes that they start with, along every path through them.

An attribute that has been read, set or removed stays so, and so one pass in order is enough, even
through loops. A function is followed once, and its summary is used at each call.
"""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from argsmith.analysis.effects.events import Access, Chance, Event, Exit, FunctionCall, Space, Verb
from argsmith.analysis.effects.index import Effects
from argsmith.analysis.effects.sections import holders
from argsmith.model import steps as s
from argsmith.model.commands import Command
from argsmith.model.source import Location
from argsmith.model.steps import Expr, Step, attribute_name

_ANY = None  # in place of a name: any attribute
_Name = TypeVar("_Name", bound=str | None)


@dataclass(frozen=True)
class State:
    """What is known at one point of the steps. A point that no path reaches has None instead."""

    touched: frozenset[str] = frozenset()  # surely read, set or removed
    removed: frozenset[str] = frozenset()  # surely gone
    provided: frozenset[str | None] = frozenset()  # perhaps set, or tested for

    def then(self, later: "State") -> "State":
        """Return the state after further steps, which by themselves lead to `later`."""
        kept = frozenset() if _ANY in later.provided else self.removed - later.provided
        return State(
            _union(self.touched, later.touched),
            _union(kept - later.touched, later.removed),
            _union(self.provided, later.provided),
        )


@dataclass(frozen=True)
class MissingRead:
    """A read that fails: always if the steps removed the attribute, else if it starts missing."""

    name: str
    location: Location
    after_removal: bool


@dataclass
class Summary:
    """What a run of steps does to the attributes that it starts with."""

    end: State | None = None
    read: set[str] = field(default_factory=set)  # whose first value some path may read
    # If some path may read any attribute: those that were touched by then, on all such paths.
    spared: frozenset[str] | None = None
    overwrites: dict[tuple[str, Location], None] = field(default_factory=dict)  # first on a path
    created: list[str | None] = field(default_factory=list)  # perhaps set where there was none
    missing_reads: list[MissingRead] = field(default_factory=list)

    def loses(self, name: str) -> bool:
        """Return whether every path replaces or removes the first value, and none reads it."""
        if name in self.read or (self.spared is not None and name not in self.spared):
            return False
        return self.end is None or name in self.end.touched


# Of a recursive call, which is not followed: it may read and set any attribute.
_UNKNOWN = Summary(end=State(provided=frozenset([_ANY])), spared=frozenset(), created=[_ANY])


class Flow:
    """Follows the steps of one module's commands, through its functions."""

    def __init__(self, effects: Effects) -> None:
        self._effects = effects
        self._functions: dict[str, Summary] = {}
        self._commands: dict[int, Summary] = {}  # by id
        for name, function in effects.functions.items():
            self._functions[name] = _Walk(effects, self._functions).run(function.steps)

    def summary(self, chain: Sequence[Command]) -> Summary:
        """Return what the steps of these commands do in turn."""
        walk = _Walk(self._effects, self._functions)
        state: State | None = State()
        for command in chain:
            if id(command) not in self._commands:
                own = _Walk(self._effects, self._functions).run(command.steps)
                self._commands[id(command)] = own
            state = state and walk.include(self._commands[id(command)], state)
        return replace(walk.summary, end=state)


class _Walk:
    """Each method takes the state before its part of the steps, and returns the state after."""

    def __init__(self, effects: Effects, functions: dict[str, Summary]) -> None:
        self._effects = effects
        self._functions = functions
        self.summary = Summary()
        self._returned: State | None = None  # at every `return`
        self._jumped: State | None = None  # at every `break` and `continue` of the innermost loop

    def run(self, steps: Sequence[Step]) -> Summary:
        end = _join(self._block(steps, State()), self._returned)
        created = list(dict.fromkeys(self.summary.created))
        missing_reads = list(dict.fromkeys(self.summary.missing_reads))
        return replace(self.summary, end=end, created=created, missing_reads=missing_reads)

    def include(self, inner: Summary, state: State) -> State | None:
        """Add the steps of a function or a command, which start in this state."""
        summary = self.summary
        summary.read |= inner.read - state.touched
        if inner.spared is not None:
            spared = _union(state.touched, inner.spared)
            summary.spared = spared if summary.spared is None else summary.spared & spared
        for name, location in inner.overwrites:
            if name not in state.touched:
                summary.overwrites[name, location] = None
        for created in inner.created:
            if created not in state.touched or created in state.removed:
                summary.created.append(created)
        for read in inner.missing_reads:
            if read.after_removal or read.name in state.removed:
                summary.missing_reads.append(replace(read, after_removal=True))
            elif read.name not in state.touched and state.provided.isdisjoint([read.name, _ANY]):
                summary.missing_reads.append(read)
        return inner.end and state.then(inner.end)

    def _block(self, steps: Sequence[Step], state: State | None) -> State | None:
        for step in steps:
            before = self._evaluate(step.when, state)
            state = self._step(step, before)
            if step.when:
                state = _join(before, state)
        return state

    def _step(self, step: Step, state: State | None) -> State | None:
        match step:
            case s.Set():
                return self._evaluate(step.target, self._evaluate(step.value, state))
            case s.Require():
                state = self._evaluate(step.condition, state)
                self._evaluate(step.message, state)
                return state if step.condition else None
            case s.If():
                state = self._evaluate(step.condition, state)
                return _join(self._block(step.then, state), self._block(step.otherwise, state))
            case s.For():
                return self._loop(step, self._evaluate(step.iterable, state))
            case s.Try():
                return self._attempt(step, state)
            case s.Return():
                self._returned = _join(self._returned, self._evaluate(step.value, state))
                return None
            case s.Break() | s.Continue():
                self._jumped = _join(self._jumped, state)
                return None
        for expression in step.expressions:
            if expression is not step.when:
                state = self._evaluate(expression, state)
        return state

    def _loop(self, step: s.For, state: State | None) -> State | None:
        summary = self.summary
        first_read, first_created = len(summary.missing_reads), len(summary.created)
        outer, self._jumped = self._jumped, None
        end_of_body = self._block(step.body, self._evaluate(step.target, state))
        after_one_round = _join(end_of_body, self._jumped)
        self._jumped = outer

        # A read may wait for a later round, by which the loop has set the attribute.
        created = set(summary.created[first_created:])
        reads = summary.missing_reads[first_read:]
        summary.missing_reads[first_read:] = [
            read for read in reads if created.isdisjoint([read.name, _ANY])
        ]
        return after_one_round if _has_items(step.iterable) else _join(state, after_one_round)

    def _attempt(self, step: s.Try, state: State | None) -> State | None:
        summary = self.summary
        first_read, first_created = len(summary.missing_reads), len(summary.created)
        safe = next((i for i, inner in enumerate(step.body) if _may_raise(inner)), len(step.body))
        state = self._block(step.body[:safe], state)
        end_of_body = self._block(step.body[safe:], state)
        if not {"AttributeError", "Exception"}.isdisjoint(step.exception.names):
            del summary.missing_reads[first_read:]
        at_handler = state and state.then(
            State(provided=frozenset(summary.created[first_created:]))
        )
        return _join(end_of_body, self._block(step.handler, at_handler))

    def _evaluate(self, expression: Expr | None, state: State | None) -> State | None:
        if expression is None:
            return state
        for event in self._effects.of(expression):
            inner = self._summary_of(event, expression.location)
            if state and inner:
                if event.chance is Chance.LATER:
                    inner = replace(inner, missing_reads=[])
                after = self.include(inner, state)
                state = after if event.chance is Chance.SURELY else _join(state, after)
        return state

    def _summary_of(self, event: Event, location: Location) -> Summary | None:
        """Return what one event does to the attributes; None if nothing."""
        match event:
            case Exit():
                return Summary(end=None)
            case FunctionCall(name, with_namespace=True):
                return self._functions.get(name, _UNKNOWN)
            case Access(verb, place) if place.space is Space.ATTRIBUTE:
                return _of_attribute(verb, place.name, location) if place.name else _of_any(verb)
        return None


def _of_attribute(verb: Verb, name: str, location: Location) -> Summary | None:
    just_it = frozenset([name])
    sections = holders(name)  # each is read on the way to it
    on_the_way = [MissingRead(each, location, after_removal=False) for each in sections]
    needs_it = [*on_the_way, MissingRead(name, location, after_removal=False)]
    overwrites = {(name, location): None}
    match verb:
        case Verb.READ:
            return Summary(State(touched=just_it), read={name, *sections}, missing_reads=needs_it)
        case Verb.PEEK:
            return Summary(State(provided=just_it), read={name, *sections})
        case Verb.TEST:
            return Summary(State(provided=just_it), read=set(sections))
        case Verb.SET:
            end = State(touched=just_it, provided=just_it)
            return Summary(
                end, set(sections), overwrites=overwrites, created=[name], missing_reads=on_the_way
            )
        case Verb.REMOVE:
            end = State(touched=just_it, removed=just_it)
            return Summary(end, set(sections), overwrites=overwrites, missing_reads=needs_it)
    return None  # a value is read before it is changed or shared


def _of_any(verb: Verb) -> Summary | None:
    match verb:
        case Verb.READ | Verb.PEEK:
            return Summary(State(), spared=frozenset())
        case Verb.SET | Verb.CHANGE | Verb.SHARE | Verb.TEST:
            return Summary(State(provided=frozenset([_ANY])), created=[_ANY])
    return None


def _join(first: State | None, second: State | None) -> State | None:
    """Return what is known where two paths meet."""
    if first is None or second is None:
        return first or second
    return State(
        first.touched if first.touched is second.touched else first.touched & second.touched,
        first.removed & second.removed,
        _union(second.provided, first.provided),
    )


def _union(names: frozenset[_Name], more: frozenset[_Name]) -> frozenset[_Name]:
    """Return `names | more`, without a copy if nothing is new."""
    return names if more is names or more <= names else names | more


def _has_items(iterable: Expr) -> bool:
    """Return whether it is written as a list or a tuple that cannot be empty."""
    tree = iterable.tree
    items = tree.elts if isinstance(tree, ast.List | ast.Tuple) else []
    return any(not isinstance(item, ast.Starred) for item in items)


def _may_raise(step: Step) -> bool:
    """Return false only for a step that sets an attribute to a constant."""
    if not isinstance(step, s.Set) or step.when or attribute_name(step.target.tree) is None:
        return True
    value = step.value.tree
    return not isinstance(value.operand if isinstance(value, ast.UnaryOp) else value, ast.Constant)
