"""Run the subject on one case, as its callers would, and collect all that it did."""

from __future__ import annotations

import argparse
import logging
import os
import sys
import traceback
import types
from typing import Any

from .. import confine, standins
from .host import Host, Stop
from .parser_watcher import ParserWatcher
from .protocol import MARK_FUNCTION, Request
from .watchers import LineWatcher, OutputWatcher, ReadWatcher


class CaseRun:
    """One case, in a process of its own, which is why nothing here is ever undone."""

    def __init__(self, host: Host, request: Request) -> None:
        self._host, self._subject = host, host.subject
        self._case, self._explore = request.case, request.explore
        self._parsers = ParserWatcher(
            self._begin_parsing, host.subject.one_choice, describe=request.describe
        )
        self._output = OutputWatcher()
        self._reads = ReadWatcher(host.is_own)
        self._lines = LineWatcher(host.is_own)
        self._marks: set[int] = set()
        self._parsed = False
        self._before = self._surroundings()

    def observe(self) -> dict[str, Any]:
        """Run the case, and return the fields of its observation."""
        self._output.install()
        self._parsers.install()
        if self._explore:
            self._reads.install()
        try:
            ending = {"namespace": self._attributes(self._run())}
        except BaseException as error:  # noqa: BLE001
            ending = self._failure(error)
        sys.settrace(None)
        return {
            **ending,
            "parsed": self._parsed,
            "stage": self._parsers.stage,
            "stdout": self._host.steady(self._output.stdout.getvalue()),
            "stderr": self._host.steady(self._output.stderr.getvalue()),
            "logs": self._logs(),
            "effects": self._effects(),
            "usage": self._parsers.usage,
            "help": self._parsers.help,
            "missing": sorted(set(standins.missing)),
            "skipped": standins.failed,
            "mended": self._parsers.mended,
            "marks": sorted(self._marks),
            "parsers": self._parsers.descriptions,
            "arcs": sorted(self._lines.arcs),
            "env_reads": self._reads.variables,
            "file_reads": self._reads.files,
        }

    def _run(self) -> object:
        """Return the namespace that the subject's caller would get."""
        module = sys.modules[self._subject.name] = self._host.new_module()
        result = self._execute(module)
        if isinstance(result, tuple):
            result = result[0]
        if isinstance(result, argparse.ArgumentParser):
            result = self._parse(result)
        if self._case.then is not None:
            self._output.forget_printed()
            getattr(module, self._case.then)(result)
        return result

    def _execute(self, module: types.ModuleType) -> object:
        setup = self._host.setup
        vars(module).update(
            {setup.stop: _stop, setup.parameters: self._case.kwargs, MARK_FUNCTION: self._marks.add}
        )
        entry = self._case.entry or self._subject.entry
        try:
            exec(self._host.code, vars(module))  # noqa: S102
            return self._call(getattr(module, entry)) if entry else None
        except Stop as stop:
            return stop.args[0]

    def _call(self, function: Any) -> object:
        case = self._case
        if case.namespace is not None:
            self._begin_parsing()
            namespace = argparse.Namespace(**case.namespace)
            function(namespace, **case.kwargs)
            return namespace
        if case.parser is None and not self._subject.extends:
            return function(**case.kwargs)
        parser = argparse.ArgumentParser()
        for flag in case.parser or ():
            parser.add_argument(flag)
        if self._subject.extends:
            function(parser=parser, **case.kwargs)
        else:
            function(parser, **case.kwargs)
        return parser

    def _parse(self, parser: argparse.ArgumentParser) -> argparse.Namespace:
        if not parser.add_help and "-h" not in parser._option_string_actions:
            parser.add_argument("-h", action="help")  # as the parser that inherits it would
        if self._subject.ignore_unknown:
            return parser.parse_known_args()[0]
        return parser.parse_args()

    def _begin_parsing(self) -> None:
        """Forget what happened before the first parse, which is not the parser's doing."""
        if self._parsed:
            return
        self._parsed = standins.parsing = True
        self._before = self._surroundings()
        self._output.forget_all()
        self._marks.clear()
        if self._explore:
            self._lines.install()

    def _attributes(self, namespace: object) -> list[list[str]]:
        return [
            [name, self._host.type_name(value), self._host.steady(repr(value))]
            for name, value in vars(namespace).items()
        ]

    def _failure(self, error: BaseException) -> dict[str, Any]:
        raised_at = None
        for frame, line in traceback.walk_tb(error.__traceback__):
            if self._host.is_own(frame.f_code.co_filename):
                raised_at = f"{frame.f_code.co_filename}:{line}"
        return {
            "exit": _exit_status(error),
            "exception": [self._host.type_name(error), self._host.steady(str(error))],
            "raised_at": raised_at,
        }

    def _logs(self) -> list[list[str]]:
        logs = [[record.levelname, self._message(record)] for record in self._output.records]
        return logs + [["WARNING", text] for text in self._output.warnings]

    def _message(self, record: logging.LogRecord) -> str:
        try:
            return self._host.steady(record.getMessage())
        except (TypeError, ValueError):
            return str(record.msg)

    def _effects(self) -> list[str]:
        after = self._surroundings()
        removed = [f"no {entry}" for entry in self._before - after]
        return sorted([*(after - self._before), *removed])

    def _surroundings(self) -> set[str]:
        """Return a phrase for each variable, file and folder that exists now."""
        found = {f"variable {name}={value}" for name, value in os.environ.items()}
        for parent, folders, files in os.walk(self._host.folder):
            for name in (*(f"{folder}/" for folder in folders), *files):
                found.add(f"file {parent}/{name}".replace(f"{self._host.folder}/", ""))
        return found | {f"file {os.path.normpath(name)}/" for name in confine.skipped}


def _stop(result: object) -> None:
    raise Stop(result)


def _exit_status(error: BaseException) -> int:
    """Return the status with which this error would end the interpreter."""
    if not isinstance(error, SystemExit):
        return 1
    if error.code is None:
        return 0
    return error.code if isinstance(error.code, int) else 1
