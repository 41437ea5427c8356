"""Run command lines in this process, on a parser with a schema's flags but none of its code."""

import argparse
import ast
import contextlib
import io
import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from argsmith.analysis.samples import is_opaque
from argsmith.execution.invocation import Invocation
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.steps import Expr
from argsmith.model.values import ANYTHING
from argsmith.render import python


class _Section:
    """Stands for the namespace of a section that is on."""

    def __repr__(self) -> str:
        return "a namespace"


_SECTION = _Section()


@dataclass(frozen=True)
class Outcome:
    """How one parse ended."""

    values: dict[str, Any] | None  # by dotted attribute; None if it exits, as --help does
    error: str | None = None


class BareParser:
    """The flags, checks and rules of one independent command, without its expressions.

    It has no steps and no computed defaults, and an opaque argument takes any text. Every `x-when`
    is taken to be `conditions_hold`.
    """

    def __init__(self, command: Command, *, conditions_hold: bool) -> None:
        bare = _bare_command(command, conditions_hold)
        module = Module("bare", "bare.json", bare, parsers=(), functions=(), enums=(), imports=())
        names: dict[str, Any] = {"__name__": "bare"}
        exec(compile(python.draft(module), "<bare>", "exec"), names)  # noqa: S102
        self._parser = names["build_parser"]()
        arguments = [argument for path in command.walk() for argument in path[-1].arguments]
        self._variables = [argument.env for argument in arguments if argument.env]
        self._sections = {argument.dest for argument in arguments if argument.section}
        self._outcomes: dict[str, Outcome] = {}

    def run(self, invocation: Invocation) -> Outcome:
        """Return how the parser answers. It parses each invocation only once."""
        key = repr(invocation)
        if key not in self._outcomes:
            with self._surroundings(invocation):
                self._outcomes[key] = self._parse(list(invocation.argv))
        return self._outcomes[key]

    def _parse(self, argv: list[str]) -> Outcome:
        errors = io.StringIO()
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(errors):
            try:
                return Outcome(self._flat(self._parser.parse_args(argv), ""))
            except SystemExit as stop:
                return Outcome(None, _error_in(errors.getvalue()) if stop.code else None)

    def _flat(self, namespace: argparse.Namespace, prefix: str) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name, value in vars(namespace).items():
            dest = prefix + name
            if dest in self._sections and isinstance(value, argparse.Namespace):
                values[dest] = _SECTION
                values |= self._flat(value, f"{dest}.")
            else:
                values[dest] = value
        return values

    @contextlib.contextmanager
    def _surroundings(self, invocation: Invocation) -> Iterator[None]:
        """Provide the invocation's own variables and files, and none of the user's."""
        wanted = dict.fromkeys(self._variables) | {"NO_COLOR": "1", **invocation.env}
        saved = {name: os.environ.get(name) for name in wanted}
        with contextlib.ExitStack() as stack:
            stack.callback(_set_variables, saved)
            _set_variables(wanted)
            if invocation.files:
                folder = stack.enter_context(tempfile.TemporaryDirectory())
                stack.enter_context(contextlib.chdir(folder))
                invocation.write_files()
            yield


def has_conditions(command: Command) -> bool:
    """Return whether the command, or one below it, has an `x-when`."""
    for path in command.walk():
        if any(argument.when for argument in path[-1].arguments):
            return True
        if any(group.when for group in path[-1].groups):
            return True
    return False


def _error_in(output: str) -> str:
    """Return the first line of the error, or of a list of problems its heading and the first."""
    first, *others = output.partition("error: ")[2].split("\n")
    is_a_heading = first.endswith(" problems:") and others
    return f"{first} {others[0].strip()} ..." if is_a_heading else first


def _set_variables(values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def _bare_command(command: Command, holds: bool) -> Command:
    return replace(
        command,
        options=replace(command.options, prog="program"),
        arguments=tuple(_bare_argument(argument, holds) for argument in command.arguments),
        groups=tuple(replace(group, when=_constant(group.when, holds)) for group in command.groups),
        subcommands=tuple(_bare_command(each, holds) for each in command.subcommands),
        description_expr=None,
        steps=(),
        parameters=(),
        exports=(),
    )


def _bare_argument(argument: Argument, holds: bool) -> Argument:
    if isinstance(argument.reader, r.WordsReader) and is_opaque(argument):
        kind = r.Store if isinstance(argument.reader, r.Gather) else type(argument.reader)
        any_text = r.ScalarReader(schema=ANYTHING, types=("string",))
        reader = kind(value_reader=any_text, nargs=argument.nargs, const=argument.const)
        argument = replace(argument, reader=reader, schema=ANYTHING)
    return replace(
        argument,
        when=_constant(argument.when, holds),
        default_expr=None,
        description_expr=None,
        annotation=None,
        hidden=False,
    )


def _constant(condition: Expr | None, value: bool) -> Expr | None:
    if condition is None:
        return None
    return Expr(repr(value), repr(value), ast.Constant(value), (), (), condition.location)
