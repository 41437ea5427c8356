"""The state of one evaluation, which its parts share."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from argsmith.diagnostics import refusal
from argsmith.importers import values as v
from argsmith.importers.evaluator.calls import Calls, Returned
from argsmith.importers.evaluator.expressions import Expressions
from argsmith.importers.evaluator.quoting import Quoter
from argsmith.importers.evaluator.recording import Recorder
from argsmith.importers.evaluator.repository import Repository
from argsmith.importers.evaluator.statements import Statements
from argsmith.importers.notes import Notes
from argsmith.importers.steps.carrier import Carrier
from argsmith.importers.steps.library import Library
from argsmith.importers.values import Scope, Stuck, Value
from argsmith.scripts import STOP, Script, syntax

_BUDGET = 1_000_000  # expressions
_SHARE = 20_000  # of those, for one function that is only tried


class Machine:
    def __init__(self, script: Script, library: Library) -> None:
        self.script = script
        self.library = library
        self.notes = Notes()
        self.repository = Repository(script, self._load)
        self.expressions = Expressions(self)
        self.calls = Calls(self)
        self.statements = Statements(self)
        self.quoter = Quoter(self)
        self.recorder = Recorder(self)
        self.carrier = Carrier(self)
        self.conditions: tuple[ast.expr, ...] = ()  # the open tests around the current statement
        self.tentative = False  # in a function that is only tried for a constant result
        self.loading = False  # in the top-level code of a module other than the script
        self.replacing = False  # in an entry point that the generated module will replace
        self.pinnable: set[str] = set()  # the entry point's parameters that have a default
        self._spent = 0
        self._allowed = _BUDGET

    def spend(self) -> None:
        self._spent += 1
        if self._spent > _BUDGET:
            message = f"reading {self.script.path} takes more than the limit of {_BUDGET:,} steps"
            raise refusal(message, help="move the parser into a file of its own")
        if self._spent > self._allowed:
            raise Stuck("it takes too long to work out")

    def leave(self, site: v.Site, reason: str) -> None:
        if self.tentative:
            raise Stuck(reason)
        self.notes.leave(site, reason)

    def replaces(self, scope: Scope) -> bool:
        """Whether code in this scope stops running once the script is switched over."""
        if self.loading or scope.function is None:
            return False
        # Of a program, only a helper that does the parsing goes.
        calls = [] if self.replacing else syntax.calls(scope.function.body)
        stops = any(syntax.last_name(call.func) == STOP for call in calls)
        return self.replacing or (any(map(syntax.is_parse_call, calls)) and not stops)

    def pin(self, value: Value) -> None:
        """Start again with the parameters that this value depends on held at their defaults."""
        if names := v.parameters_in(value) & self.pinnable:
            raise v.Pinned(names)

    def settled(self, value: Value) -> Value:
        if not v.is_settled(value):
            self.pin(value)
        return value

    def ends(self, call: ast.Call) -> bool:
        """Whether a call parses the command line, or marks the end of a program's part."""
        return syntax.is_parse_call(call) or syntax.last_name(call.func) == STOP

    @contextmanager
    def assuming(self, condition: ast.expr) -> Iterator[None]:
        with self._changed(conditions=(*self.conditions, condition)):
            yield

    @contextmanager
    def trying(self) -> Iterator[None]:
        with self._changed(tentative=True, _allowed=min(self._allowed, self._spent + _SHARE)):
            yield

    def _load(self, module: v.Module) -> None:
        state = {"loading": True, "tentative": False, "conditions": (), "_allowed": _BUDGET}
        with self._changed(**state), suppress(Returned):
            self.statements.block(module.tree.body, module.scope)

    @contextmanager
    def _changed(self, **state: object) -> Iterator[None]:
        before = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        try:
            yield
        finally:
            vars(self).update(before)
