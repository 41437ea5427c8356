"""Make a schema's steps report when they run, and list those that never did."""

import ast
import textwrap
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from argsmith.execution.observer.protocol import MARK_FUNCTION
from argsmith.model import steps as s
from argsmith.model.commands import Command, Module
from argsmith.model.source import Location
from argsmith.model.steps import Expr, Step


@dataclass(frozen=True)
class Gap:
    """A step that no line exercised."""

    location: Location
    text: str


@dataclass(frozen=True)
class _Marks:
    """The numbers that one step reports."""

    reached: int
    took_effect: int  # its `when` held, and if it is a `require` it failed


class StepCoverage:
    """`module` behaves as the given one does, and each step also calls `MARK_FUNCTION`."""

    def __init__(self, module: Module, commands: Sequence[Command]) -> None:
        """Gaps are sought in these independent commands, and in all functions."""
        self._marks: dict[int, _Marks] = {}  # by the identity of the step
        self.module = replace(
            module,
            command=self._marked_command(module.command),
            parsers=tuple(map(self._marked_command, module.parsers)),
            functions=tuple(replace(f, steps=self._marked(f.steps)) for f in module.functions),
        )
        wanted = [each for each in module.commands if any(each is other for other in commands)]
        self._bodies = [path[-1].steps for command in wanted for path in command.walk()]
        self._bodies += [function.steps for function in module.functions]
        self.steps = [step for body in self._bodies for step in s.walk(body)]

    def bodies_reached(self, marks: Collection[int]) -> list[tuple[Step, ...]]:
        """Return the steps of each command and function that began to run."""
        return [body for body in self._bodies if body and self._marks[id(body[0])].reached in marks]

    def gaps(self, marks: Collection[int]) -> list[Gap]:
        """Return the steps that never ran, or never took effect, going by the reported marks."""
        gaps = []
        for step in self.steps:
            own = self._marks[id(step)]
            if own.reached not in marks:
                gaps.append(Gap(step.location, f"never ran: {_title(step)}"))
            elif own.took_effect not in marks:
                problem = "never failed" if isinstance(step, s.Require) else "`when` never held"
                gaps.append(Gap(step.location, f"{problem}: {_title(step)}"))
        return gaps

    def _marked_command(self, command: Command) -> Command:
        steps = self._marked(command.steps)
        subcommands = tuple(map(self._marked_command, command.subcommands))
        return replace(command, steps=steps, subcommands=subcommands)

    def _marked(self, steps: Iterable[Step]) -> tuple[Step, ...]:
        """Return the steps, each as: mark; if its conditions hold, mark and act."""
        marked: list[Step] = []
        for step in steps:
            number = 2 * len(self._marks)
            marks = self._marks.setdefault(id(step), _Marks(number, number + 1))
            inner: tuple[Step, ...] = (_mark(marks.took_effect, step), self._action(step))
            if isinstance(step, s.Require) and step.condition:
                inner = (_only_if(_negated(step.condition), inner),)
            if step.when:
                inner = (_only_if(step.when, inner),)
            marked += [_mark(marks.reached, step), *inner]
        return tuple(marked)

    def _action(self, step: Step) -> Step:
        """Return what the step does once its conditions are met, with the steps in it marked."""
        step = replace(step, when=None)
        match step:
            case s.Require():
                return replace(step, condition=None)
            case s.If(then=then, otherwise=otherwise):
                return replace(step, then=self._marked(then), otherwise=self._marked(otherwise))
            case s.For(body=body):
                return replace(step, body=self._marked(body))
            case s.Try(body=body, handler=handler):
                return replace(step, body=self._marked(body), handler=self._marked(handler))
        return step


def _mark(number: int, step: Step) -> Step:
    code = f"{MARK_FUNCTION}({number})"
    call = Expr(code, code, ast.parse(code, mode="eval").body, (), (), step.location)
    return s.Call(call=call, location=step.location)


def _only_if(condition: Expr, steps: tuple[Step, ...]) -> Step:
    return s.If(condition=condition, then=steps, otherwise=(), location=condition.location)


def _negated(condition: Expr) -> Expr:
    tree = ast.UnaryOp(ast.Not(), condition.tree)
    return replace(condition, code=f"not ({condition.code})", tree=tree)


def _title(step: Step) -> str:
    """Return the step's description, or else its keyword and first expression."""
    if step.description:
        return step.description
    keyword = type(step).__name__.lower()
    if isinstance(step, s.Require) and not step.condition:
        keyword = "raise"
    first = next((each.written for each in step.expressions if each is not step.when), "")
    return textwrap.shorten(f"{keyword} {first}", 70)
