"""Run a command line on a parser with a schema's flags and checks, but none of its code."""

import ast
import contextlib
import io
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from argsmith.diff.change import Line
from argsmith.diff.probes import opaque
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.steps import Expr
from argsmith.model.values import ANYTHING
from argsmith.render import python

_PROGRAM = "program"


@dataclass(frozen=True)
class Outcome:
    values: dict[str, Any] | None  # None if it exits, as --help does
    error: str | None = None


class Trial:
    """One independent command, with every `x-when` taken to be `present`."""

    def __init__(self, command: Command, *, present: bool) -> None:
        bare = Module("trial", "trial.json", _stripped(command, present), (), (), (), ())
        scope: dict[str, Any] = {"__name__": "trial"}
        exec(compile(python.draft(bare), "<trial>", "exec"), scope)  # noqa: S102
        self._parser = scope["build_parser"]()
        self._variables = [a.env for path in command.walk() for a in path[-1].arguments if a.env]
        self._outcomes: dict[str, Outcome] = {}

    def run(self, line: Line) -> Outcome:
        key = repr(line)
        if key not in self._outcomes:
            self._outcomes[key] = self._run(line)
        return self._outcomes[key]

    def _run(self, line: Line) -> Outcome:
        errors = io.StringIO()
        with (
            self._surroundings(line),
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(errors),
        ):
            try:
                return Outcome(vars(self._parser.parse_args(list(line.words))))
            except SystemExit as stop:
                message = errors.getvalue().partition("error: ")[2].partition("\n")[0]
                return Outcome(None, message if stop.code else None)

    @contextlib.contextmanager
    def _surroundings(self, line: Line) -> Iterator[None]:
        """The line's own variables and files, and none of the user's."""
        wanted = dict.fromkeys(self._variables) | {"NO_COLOR": "1", **line.environment}
        saved = {name: os.environ.get(name) for name in wanted}
        with contextlib.ExitStack() as stack:
            stack.callback(_set_variables, saved)
            _set_variables(wanted)
            if line.files:
                folder = stack.enter_context(tempfile.TemporaryDirectory())
                stack.enter_context(contextlib.chdir(folder))
            for name, text in line.files.items():
                Path(name).write_text(text, encoding="utf-8")
            yield


def has_conditions(command: Command) -> bool:
    commands = [path[-1] for path in command.walk()]
    return any(a.when for c in commands for a in c.arguments) or any(
        group.when for c in commands for group in c.groups
    )


def _set_variables(values: dict[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def _stripped(command: Command, present: bool) -> Command:
    return replace(
        command,
        options=replace(command.options, prog=_PROGRAM),
        arguments=tuple(_stripped_argument(a, present) for a in command.arguments),
        groups=tuple(replace(g, when=_constant(g.when, present)) for g in command.groups),
        subcommands=tuple(_stripped(c, present) for c in command.subcommands),
        description_expr=None,
        steps=(),
        parameters=(),
        exports=(),
    )


def _stripped_argument(argument: Argument, present: bool) -> Argument:
    if opaque(argument):
        assert isinstance(argument.reader, r.WordsReader)
        kind = r.Store if isinstance(argument.reader, r.Gather) else type(argument.reader)
        text = r.ScalarReader(schema=ANYTHING, types=("string",))
        reader = kind(value_reader=text, nargs=argument.nargs, const=argument.const)
        argument = replace(argument, reader=reader, schema=ANYTHING)
    return replace(
        argument,
        when=_constant(argument.when, present),
        default_expr=None,
        description_expr=None,
        annotation=None,
        hidden=False,
    )


def _constant(condition: Expr | None, value: bool) -> Expr | None:
    if condition is None:
        return None
    return Expr(repr(value), repr(value), ast.Constant(value), (), (), condition.location)
