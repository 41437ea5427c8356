"""What one evaluation keeps, which the evaluator's functions pass along."""

import argparse
import ast
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Protocol

from argsmith.diagnostics import refusal
from argsmith.importers.description.notes import Notes, Origin, Reason
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate, ParametersPinned
from argsmith.importers.from_argparse.evaluator.repository import Repository
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.importers.from_argparse.evaluator.trees import referenced
from argsmith.scripts import Script

_BUDGET = 1_000_000  # expressions
_SHARE = 20_000  # of those, for one function that is only tried


class Returned(Exception):
    """A `return` statement is leaving its function."""

    def __init__(self, value: Value) -> None:
        super().__init__()
        self.value = value


class Finished(Exception):
    """A program has reached the end of its post-processing."""


@dataclass(frozen=True)
class Parse:
    """One call that parses the command line."""

    parser: argparse.ArgumentParser
    origin: Origin
    ignores_unknown: bool
    takes_leftovers: bool  # it gets only the words that an earlier parse did not know
    size: int  # how many arguments the parser had


@dataclass(frozen=True)
class Hindsight:
    """What earlier readings of the same entry point have shown."""

    pinned: frozenset[str] = frozenset()  # the parameters to hold at their defaults
    shared: frozenset[Origin] = frozenset()  # values from the clock or chance with several uses
    lookaheads: frozenset[Origin] = frozenset()  # the parses after which arguments are added


class PostProcessing(Protocol):
    """Whoever takes over the code that needs the parsed arguments, which cannot be evaluated."""

    def parsed(self, parse: Parse) -> None:
        """Take note of a parse, while `Evaluation.last_parse` is still the one before."""

    def looked_ahead(self, parse: Parse) -> ast.expr:
        """Take note of a parse that only looks ahead, and return the code that repeats it."""

    def take_statement(self, statement: ast.stmt, rest: list[ast.stmt], frame: Frame) -> bool:
        """Return whether the statement was taken over, and so is not to be executed."""

    def take_call(self, call: ast.Call, frame: Frame) -> Value:
        """Take over a call that gets the namespace, and return what stands for its result."""

    def rewrite_call(self, call: ast.Call, frame: Frame, inner: frozenset[str]) -> ast.expr | None:
        """Return what a call is to be quoted as, or None if it needs no special treatment."""


@dataclass(frozen=True)
class Mode:
    """The circumstances of the code that is being evaluated."""

    conditions: tuple[ast.expr, ...] = ()  # the open tests around it
    is_tentative: bool = False  # in a function that is only tried for a constant result
    is_loading: bool = False  # in the top-level code of a module other than the script
    allowance: int = _BUDGET  # the count of expressions at which to give up on it


@dataclass(eq=False)
class Evaluation:
    """The state of evaluating one entry point."""

    script: Script
    # The top of the evaluator, for the modules below it that have to recurse.
    run_block: Callable[["Evaluation", list[ast.stmt], Frame], None]
    evaluate: Callable[["Evaluation", ast.expr, Frame], Value]
    post_processing: PostProcessing = field(init=False)
    repository: Repository = field(init=False)

    hindsight: Hindsight = Hindsight()
    notes: Notes = field(default_factory=Notes)
    mode: Mode = Mode()
    spent: int = 0  # expressions
    depth: int = 0  # calls within calls
    is_replaced: bool = False  # the generated module will replace the whole entry point
    pinnable: set[str] = field(default_factory=set)  # its parameters that have a default

    parsers: list[argparse.ArgumentParser] = field(default_factory=list)  # as they were made
    registry: dict[tuple[Value, ...], Value] = field(default_factory=dict)  # `parser.register`
    last_parse: Parse | None = None
    has_earlier_stage: bool = False  # `args` does not stand for what an earlier parser gave
    early_results: dict[Origin, ast.expr] = field(default_factory=dict)  # of each look ahead
    extended_after: set[Origin] = field(default_factory=set)  # parses that might be such
    lost_a_declaration: bool = False  # since the last parse
    fixed_parses: list[Origin] = field(default_factory=list)  # of words in the script
    given_subparsers: argparse.Action | None = None  # those that the entry point is called with

    def __post_init__(self) -> None:
        self.repository = Repository(self.script, self._load)

    @property
    def parser(self) -> argparse.ArgumentParser | None:
        """The parser that parsed last, if any has."""
        return self.last_parse.parser if self.last_parse else None

    @property
    def is_looking_ahead(self) -> bool:
        """Whether the command line has been looked at, and is yet to be parsed."""
        return bool(self.early_results) and self.last_parse is None

    def spend(self) -> None:
        """Count one expression against the limits."""
        self.spent += 1
        if self.spent > _BUDGET:
            message = f"reading {self.script.path} takes more than the limit of {_BUDGET:,} steps"
            raise refusal(message, help="move the parser into a file of its own")
        if self.spent > self.mode.allowance:
            raise CannotTranslate("it takes too long to work out")

    def leave(self, origin: Origin, reason: Reason) -> None:
        """Report something as left behind. A function that is only tried fails instead."""
        if self.mode.is_tentative:
            raise CannotTranslate(reason)
        if self.is_looking_ahead:  # a run tries one command line, so it cannot make up for this
            reason = Reason(reason.text)
        self.notes.leave(origin, reason)

    def pin(self, value: Value) -> None:
        """Start again with any parameters that this value depends on held at their defaults."""
        parts = []
        for leaf in sym.leaves(value):
            parts += referenced(leaf.tree) if isinstance(leaf, sym.Residual) else [leaf]
        names = {part.name for part in parts if isinstance(part, sym.OpenParameter)}
        if names & self.pinnable:
            raise ParametersPinned(names & self.pinnable)

    def pin_if_open(self, value: Value) -> None:
        """Do as `pin` does, unless the value is a container and only its items are open."""
        if not sym.is_settled(value):
            self.pin(value)

    def pin_conditions(self) -> None:
        """Do as `pin` does for each open test around the current statement."""
        for condition in self.mode.conditions:
            self.pin(sym.Residual(condition))

    def assuming(self, condition: ast.expr) -> AbstractContextManager[None]:
        """Return a context for code that runs only if a test holds."""
        return self._in_mode(replace(self.mode, conditions=(*self.mode.conditions, condition)))

    def trying(self) -> AbstractContextManager[None]:
        """Return a context for code that is of use only if all of it can be worked out."""
        allowance = min(self.mode.allowance, self.spent + _SHARE)
        return self._in_mode(replace(self.mode, is_tentative=True, allowance=allowance))

    def _load(self, module: sym.SourceModule) -> None:
        with self._in_mode(Mode(is_loading=True)), suppress(Returned):
            self.run_block(self, module.tree.body, module.frame)

    @contextmanager
    def _in_mode(self, mode: Mode) -> Iterator[None]:
        before, self.mode = self.mode, mode
        try:
            yield
        finally:
            self.mode = before
