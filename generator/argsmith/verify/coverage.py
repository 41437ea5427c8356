"""Which of a schema's steps ran, going by the lines of its module that did."""

import ast
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from argsmith.model.commands import Command, Module
from argsmith.model.steps import Require, Step, walk
from argsmith.render import python
from argsmith.verify.report import Gap

_MARK = re.compile(r"\s*# argsmith-step-(\d+)\b")


class StepMap:
    """`source` is the module with a number for each step's comment, so that it can be found."""

    def __init__(self, module: Module, commands: Sequence[Command]) -> None:
        self._steps: list[Step] = []
        self.source = python.draft(
            replace(
                module,
                command=self._command(module.command),
                parsers=tuple(map(self._command, module.parsers)),
                functions=tuple(replace(f, steps=self._marked(f.steps)) for f in module.functions),
            )
        )
        self.tree = ast.parse(self.source)
        statements = [node for node in ast.walk(self.tree) if isinstance(node, ast.stmt)]
        statements.sort(key=lambda statement: statement.lineno, reverse=True)
        self._statements: dict[int, ast.stmt] = {}
        for line, text in enumerate(self.source.split("\n"), 1):
            if mark := _MARK.match(text):
                while statements[-1].lineno < line or _only_declares(statements[-1]):
                    statements.pop()
                self._statements[int(mark[1])] = statements[-1]
        others = [c for c in module.commands if not any(c is wanted for wanted in commands)]
        unwanted = {id(s) for c in others for path in c.walk() for s in walk(path[-1].steps)}
        self._wanted = [n for n, step in enumerate(self._steps) if id(step) not in unwanted]
        self.count = len(self._wanted)

    def gaps(self, arcs: Iterable[tuple[int, int]]) -> list[Gap]:
        ran = {line for _, line in arcs}

        def has_run(statement: ast.stmt) -> bool:
            return not ran.isdisjoint(range(statement.lineno, (statement.end_lineno or 0) + 1))

        gaps = []
        for number in self._wanted:
            step, statement = self._steps[number], self._statements.get(number)
            if statement is None:
                continue  # it makes no code
            effect = statement
            if isinstance(statement, ast.If) and (step.when or isinstance(step, Require)):
                effect = statement.body[-1]
                while isinstance(step, Require) and isinstance(effect, ast.If):
                    effect = effect.body[-1]
            if not has_run(statement):
                gaps.append(Gap(step.location, f"never ran: {_title(step)}"))
            elif not has_run(effect):
                problem = "never failed" if isinstance(step, Require) else "`when` never held"
                gaps.append(Gap(step.location, f"{problem}: {_title(step)}"))
        return gaps

    def _command(self, command: Command) -> Command:
        steps = self._marked(command.steps)
        inner = tuple(map(self._command, command.subcommands))
        return replace(command, steps=steps, subcommands=inner)

    def _marked(self, steps: Iterable[Step]) -> tuple[Step, ...]:
        marked = []
        for step in steps:
            changes: dict[str, Any] = {"description": f"argsmith-step-{len(self._steps)}"}
            self._steps.append(step)
            for name, value in vars(step).items():
                if value and any(value is block for block in step.blocks):
                    changes[name] = self._marked(value)
            marked.append(replace(step, **changes))
        return tuple(marked)


def _only_declares(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.AnnAssign) and statement.value is None


def _title(step: Step) -> str:
    own = [e.written for e in step.expressions if e is not step.when]
    keyword = "raise" if isinstance(step, Require) and not step.condition else type(step).__name__
    return step.description or textwrap.shorten(" ".join([keyword.lower(), *own[:1]]), 70)
