"""Run command lines in this process, on a parser with a schema's flags but none of its code."""

import argparse
import contextlib
import copy
import io
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from argsmith.execution.bare import StandIns, bare_command, expression, load_bare
from argsmith.execution.invocation import Invocation
from argsmith.model.commands import Command, Module
from argsmith.model.steps import Call, Step


class _Mark:
    """Stands for a value that is not shown. A copy of a mark is the mark itself."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text

    def __deepcopy__(self, _: object) -> "_Mark":
        return self


COMPUTED = _Mark("a computed default")
_SECTION = _Mark("a namespace")


class _NeedsCode(BaseException):
    """The parse has come to code of the schema's. It is no `Exception`, so no parser catches it."""


def _convert(_: object) -> NoReturn:
    """Stand in for a converter."""
    raise _NeedsCode


class _Choices:
    """Stands in for computed choices."""

    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __contains__(self, _: object) -> bool:
        raise _NeedsCode


@dataclass(frozen=True)
class SkippedSteps:
    """The steps of one command, and the namespace at the point where they would have run."""

    steps: tuple[Step, ...]
    namespace: argparse.Namespace
    is_first: bool  # they are those of the parser that `x-parser.first` names


@dataclass(frozen=True)
class Outcome:
    """How one parse ended."""

    values: dict[str, Any] | None  # by dotted attribute; None if it exits, as --help does
    error: str | None = None
    skipped: tuple[SkippedSteps, ...] = ()


class BareParser:
    """The flags, checks and rules of one independent command, without its expressions.

    It notes where steps would have run, and a computed default is `COMPUTED`. It gives up on a
    command line that needs one of the schema's converters, or its computed choices.
    """

    def __init__(self, module: Module, command: Command) -> None:
        self._steps: list[tuple[Step, ...]] = []  # by the number that `_skip` gets
        self._skipped: list[SkippedSteps] = []
        self._holding: frozenset[str] = frozenset()
        self._parsers: dict[frozenset[str], argparse.ArgumentParser] = {}

        commands = commands_run(module, command)
        arguments = [a for each in commands for path in each.walk() for a in path[-1].arguments]
        self._variables = [argument.env for argument in arguments if argument.env]
        self._sections = {argument.dest for argument in arguments if argument.section}

        main, *firsts = (self._bare(each, is_first=each is not command) for each in commands)
        stand_ins = StandIns(
            choices=_Choices(),
            converter=lambda code: _convert,
            default=lambda code: COMPUTED,
            holds=lambda condition: condition in self._holding,
        )
        self._names = load_bare(main, *firsts, stand_ins=stand_ins)
        self._names["bare_skip"] = self._skip

    def run(self, invocation: Invocation, holding: frozenset[str]) -> Outcome | None:
        """Return how the parser answers; None if only the schema's own code can tell.

        `holding` has the code of each `x-when` that holds.
        """
        self._holding, self._skipped = holding, []
        with surroundings(invocation, self._variables):
            try:
                return self._parse(list(invocation.argv))
            except _NeedsCode:
                return None
            except Exception:  # noqa: BLE001
                # It appended to `COMPUTED`, or got two arguments of one flag, or has a fault.
                return None

    def _parse(self, argv: list[str]) -> Outcome:
        if self._holding not in self._parsers:
            self._parsers[self._holding] = self._names["build_parser"]()
        errors = io.StringIO()
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(errors):
            try:
                namespace = self._parsers[self._holding].parse_args(argv)
            except SystemExit as stop:
                error = _error_in(errors.getvalue()) if stop.code else None
                return Outcome(None, error, tuple(self._skipped))
        return Outcome(self._flat(namespace, ""), None, tuple(self._skipped))

    def _skip(self, number: int, namespace: argparse.Namespace, is_first: bool) -> None:
        self._skipped.append(SkippedSteps(self._steps[number], copy.deepcopy(namespace), is_first))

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

    def _bare(self, command: Command, *, is_first: bool) -> Command:
        steps = []
        if command.steps:
            call = f"bare_skip({len(self._steps)}, args, {is_first})"
            steps.append(Call(call=expression(call, command.location), location=command.location))
            self._steps.append(command.steps)
        subcommands = tuple(self._bare(each, is_first=is_first) for each in command.subcommands)
        return replace(bare_command(command), subcommands=subcommands, steps=tuple(steps))


def commands_run(module: Module, command: Command) -> list[Command]:
    """Return an independent command, and then the parser that reads its words first, if any."""
    return [command, *(each for each in module.parsers if each.name == command.options.first)]


@contextlib.contextmanager
def surroundings(invocation: Invocation, variables: Iterable[str]) -> Iterator[None]:
    """Provide the invocation's own variables and files, and hide these variables of the user's."""
    set_by_user = [name for name in variables if name in os.environ]
    wanted = dict.fromkeys(set_by_user) | {"NO_COLOR": "1", **invocation.env}
    saved = {name: os.environ.get(name) for name in wanted}
    with contextlib.ExitStack() as stack:
        stack.callback(_set_variables, saved)
        _set_variables(wanted)
        if invocation.files:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            stack.enter_context(contextlib.chdir(folder))
            invocation.write_files()
        yield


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
