"""The parser that knows what was given, and the pipeline of its parses."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable
from typing import Any, NoReturn

from .errors import _Problem, _show
from .state import _Command, _Given, _Parse


class _BaseParser(argparse.ArgumentParser):
    """Notes what is given, checks it and runs the steps, in each parse method.

    A parse keeps no state here: argparse works on a copy, which has a `_state`.
    """

    _state: _Parse
    _copy_back: Any

    def __init__(self, *args: Any, **options: Any) -> None:
        self._command: _Command = options.pop("command", None) or _Command()
        super().__init__(*args, **options)

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._parse(args, namespace, strict=True)[0]

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._parse(args, namespace)

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._parse(args, namespace, strict=True, intermixed=True)[0]

    def parse_known_intermixed_args(
        self, args: Any = None, namespace: Any = None
    ) -> Any:
        return self._parse(args, namespace, intermixed=True)

    def _parse(
        self, words: Any, args: Any, strict: bool = False, **requests: Any
    ) -> Any:
        if hasattr(self, "_state"):  # argparse, or an action, has called back
            return super().parse_known_args(words, args)
        command = self._command
        parser, words = command.first(self, words) if command.first else (self, words)
        parse = _Parse(parser, args, strict and not command.ignore_unknown)
        parse.requests = requests
        parse.reader._read(list(sys.argv[1:] if words is None else words))
        if parse.strict and parse.unknown:
            parse.reader._refuse(parse.unknown)
        if command.name:  # a subcommand of another parser: `finish` does the rest
            _settle_defaults(parse)
            return parse.args, parse.unknown
        if command.merge:
            command.merge(parse)
        _check_given(parse)
        if "report" in parse.requests:
            parse.requests["report"](parse)  # which exits
        parse.requests.get("finish", _settle_and_run)(parse)
        return parse.args, parse.unknown

    def _copy_for(self, parse: _Parse) -> Any:
        return _changed_copy(self, _state=parse)

    def _read(self, words: list[str]) -> None:
        """Let argparse read the words."""
        parse = self._state
        copy_back = _copying_back(self, parse.parser)
        try:
            if "intermixed" in parse.requests:
                _, unknown = super().parse_known_intermixed_args(words, parse.args)
            else:
                _, unknown = super().parse_known_args(words, parse.args)
        finally:
            copy_back()
            if parse.command.first:  # which has made a copy of its own
                parse.parser._copy_back()
        parse.unknown = [*map(str, unknown), *parse.unknown]
        parse.note_stored()

    def _get_values(self, action: argparse.Action, arg_strings: list[str]) -> Any:
        """Note that argparse is about to call this action with these words."""
        parse = self._state
        parse.note_stored()
        if arg_strings or action.option_strings:
            given = parse.reading = _Given(action, self._command.argument(action))
            given.written = [*parse.given.get(given.action, given).written, arg_strings]
            parse.uses += 1
            given.order = (parse.uses,)
        return self._convert(action, arg_strings)

    def _convert(self, action: argparse.Action, words: list[str]) -> Any:
        return super()._get_values(action, words)

    def _refuse(self, unknown: list[str]) -> NoReturn:
        self.error(f"unrecognized arguments: {' '.join(unknown)}")

    def _infer(self, given: _Given) -> None:
        """Count as given a value in a namespace that another parser made."""
        self._state.give(given)

    def _subcommands(self) -> dict[str, Any]:
        return {}

    def _by_path(self) -> dict[str, _Given]:
        return {given.argument.path: given for given in self._state.given.values()}

    def _values(self) -> dict[str, Any]:
        """Return the object that the schema describes."""
        return {g.argument.path: g.checked() for g in self._state.given.values()}

    def _problems(self) -> Iterable[_Problem]:
        return self._command.check(self._values()) if self._command.check else ()

    def _describe(self, problem: _Problem) -> str:
        """Return the message, with the source of each value at fault."""
        given, message = self._by_path(), problem.message
        at_fault = [given[path] for path in problem.paths if path in given]
        if problem.of_value:
            label, value = at_fault[0].argument.label, at_fault[0].checked()
            if problem.index is not None:
                label, value = f"{label}[{problem.index}]", value[problem.index]
            message = f"argument {label}: {message}"
            if not self._state.is_secret(at_fault[0]):
                message += f" (got {_show(value)})"
        return message + "".join(each.note() for each in at_fault)

    def _settle(self, convert: Any) -> None:
        """Ready the defaults that are in use. `convert(argument)` allows that."""


def _changed_copy(model: Any, **changes: Any) -> Any:
    twin = object.__new__(type(model))  # `import copy` would slow the start
    vars(twin).update(vars(model), **changes)
    return twin


def _copying_back(twin: Any, parser: Any) -> Any:
    """Return a function that gives a parser what actions then set on its copy."""
    before = dict(vars(twin))

    def copy_back() -> None:
        for name, value in vars(twin).items():
            is_ours = name in ("_copy_back", "_option_string_actions")
            if not is_ours and (name not in before or before[name] is not value):
                setattr(parser, name, value)

    return copy_back


def _check_given(parse: _Parse) -> None:
    for level in parse.chain:
        for problem in level.reader._problems():
            level.parser.error(level.reader._describe(problem))
    for level in parse.chain:
        for given in level.given.values():
            if given.argument.deprecated:
                _warn(level.parser, f"{given.argument.label} is deprecated")


def _warn(parser: argparse.ArgumentParser, text: str) -> None:
    sys.stderr.write(f"{parser.prog}: warning: {text}\n")


def _settle_and_run(parse: _Parse) -> None:
    _settle_defaults(parse)
    _run_all_steps(parse)


def _settle_defaults(parse: _Parse, convert: Any = lambda argument: True) -> None:
    for level in reversed(parse.chain):
        level.reader._settle(convert)


def _run_all_steps(parse: _Parse) -> None:
    if parse.command.has_tree:
        parse.reader._assemble()
    for level in parse.chain:
        if level.command.steps:
            level.command.steps(level.reader, parse.args)
