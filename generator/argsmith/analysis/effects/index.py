"""The events of every expression of a module, and the functions that they lead to."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from argsmith.analysis.effects.aliases import Aliases
from argsmith.analysis.effects.events import Access, Event, FunctionCall, Space, Verb
from argsmith.analysis.effects.scanner import Scanner, takes_namespace
from argsmith.analysis.effects.sections import Sections, sections_of, visible_commands
from argsmith.model import steps as s
from argsmith.model.commands import Command, Module
from argsmith.model.steps import Expr, Function, Step

StepFilter = Callable[[Sequence[Step]], Iterable[Step]]


class Effects:
    """What each expression of one module does by itself, and through the functions it calls."""

    def __init__(self, module: Module, commands: Sequence[Command] | None = None) -> None:
        """With `commands`, only their steps and the functions that those use are looked at."""
        if commands is None:
            commands = [path[-1] for path in module.walk()]
            used = [function.name for function in module.functions]
        else:
            used = [name for command in commands for name in _names(command.steps)]
        # Each comes after those that it calls, unless the call is recursive.
        self.functions = {function.name: function for function in _callees_first(module, used)}
        self._events: dict[int, tuple[Event, ...]] = {}  # by the id of the expression
        self._parameter_accesses: dict[str, list[Access]] = {}
        self._module = module  # keeps those ids in use
        paths = {id(path[-1]): path for path in module.walk()}
        all_sections = sections_of(path[-1] for path in paths.values())
        for function in self.functions.values():
            self._scan_function(function, all_sections)
        for command in commands:
            if command.steps:
                visible = visible_commands(paths[id(command)]) if all_sections else []
                self._scan(command.steps, self.functions, sections_of(visible))

    def of(self, expression: Expr) -> tuple[Event, ...]:
        """Return the events of an expression, in order. Those of a target include its write."""
        if id(expression) in self._events:
            return self._events[id(expression)]
        scanner = self._scanner(expression, self.functions, Aliases(None))
        return tuple(scanner.value(expression.tree))

    def accesses(self, expressions: Iterable[Expr]) -> Iterator[Access]:
        """Yield the accesses of these expressions, without those of the functions they call."""
        for expression in expressions:
            yield from (event for event in self.of(expression) if isinstance(event, Access))

    def calls(self, expressions: Iterable[Expr]) -> Iterator[FunctionCall]:
        """Yield the calls that these expressions make of the module's functions."""
        for expression in expressions:
            yield from (event for event in self.of(expression) if isinstance(event, FunctionCall))

    def reached(self, expressions: Iterable[Expr], steps: StepFilter = s.walk) -> dict[str, bool]:
        """Return each function that may run, nearest first, and whether it may get the namespace.

        `steps` picks the steps of a function whose calls are followed.
        """
        found: dict[str, bool] = {}
        pending = deque((call.function, call.with_namespace) for call in self.calls(expressions))
        while pending:
            name, with_namespace = pending.popleft()
            if name in found and (found[name] or not with_namespace):
                continue
            found[name] = with_namespace
            for step in steps(self.functions[name].steps):
                for call in self.calls(step.expressions):
                    pending.append((call.function, with_namespace and call.with_namespace))
        return found

    def _scan_function(self, function: Function, sections: Sections) -> None:
        parameters = {parameter.name for parameter in function.parameters}
        visible: Mapping[str, Function] = self.functions
        if not parameters.isdisjoint(visible):
            visible = {name: each for name, each in visible.items() if name not in parameters}
        self._scan(function.steps, visible, sections if takes_namespace(function) else None)
        self._parameter_accesses[function.name] = [
            access
            for access in dict.fromkeys(self.accesses(expressions_in(function.steps)))
            if access.verb in (Verb.CHANGE, Verb.SHARE)
            and access.place.space is Space.LOCAL
            and access.place.name in parameters
        ]

    def _scan(
        self, steps: Sequence[Step], functions: Mapping[str, Function], sections: Sections | None
    ) -> None:
        aliases = Aliases(sections)
        for step in s.walk(steps):
            if isinstance(step, s.For):  # one round sees the assignments of the round before
                for inner in s.walk([step]):
                    _note_assignment(inner, aliases)
            for expression in step.expressions:
                scanner = self._scanner(expression, functions, aliases)
                self._events[id(expression)] = tuple(_events(step, expression, scanner))
            _note_assignment(step, aliases)

    def _scanner(
        self, expression: Expr, functions: Mapping[str, Function], aliases: Aliases
    ) -> Scanner:
        return Scanner(functions, self._parameter_accesses, aliases, expression.modules)


def _events(step: Step, expression: Expr, scanner: Scanner) -> Iterator[Event]:
    """Yield the events of an expression in the part that it plays in its step."""
    tree = expression.tree
    is_condition = isinstance(step, s.If | s.Require) and expression is step.condition
    if is_condition or expression is step.when:
        yield from scanner.test(tree)
    elif isinstance(step, s.Set | s.For) and expression is step.target:
        yield from scanner.target(tree, Verb.SET)
    elif isinstance(step, s.Unset):
        yield from scanner.target(tree, Verb.REMOVE)
    else:
        yield from scanner.value(tree)
        if isinstance(step, s.Defaults):
            yield from scanner.entries(tree, Space.ATTRIBUTE)
        elif isinstance(step, s.Return):
            yield from scanner.shared(tree)


def _note_assignment(step: Step, aliases: Aliases) -> None:
    if isinstance(step, s.Set):
        aliases.assign(step.target.tree, step.value.tree)
    elif isinstance(step, s.For):
        aliases.assign(step.target.tree, step.iterable.tree, unpacks=True)


def expressions_in(steps: Iterable[Step]) -> Iterator[Expr]:
    """Yield the expressions of these steps and of those inside them."""
    for step in s.walk(steps):
        yield from step.expressions


def _callees_first(module: Module, used: list[str]) -> Iterator[Function]:
    """Yield the functions that these names lead to. Calls can nest too deep for recursion."""
    unvisited = {function.name: function for function in module.functions}
    stack: list[tuple[Function | None, Iterator[str]]] = [(None, iter(used))]
    while stack:
        caller, names = stack[-1]
        callee = next((unvisited.pop(name) for name in names if name in unvisited), None)
        if callee:
            stack.append((callee, _names(callee.steps)))
            continue
        stack.pop()
        if caller:
            yield caller


def _names(steps: Sequence[Step]) -> Iterator[str]:
    for expression in expressions_in(steps):
        yield from expression.names
