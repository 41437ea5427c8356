"""Run the subject on one case, as its callers would, and collect all that it did."""

from __future__ import annotations

import argparse
import logging
import os
import random
import sys
import traceback
import types
from collections.abc import Iterable
from typing import Any

from .. import chance, standins
from .forking import PausedRun
from .host import Host, Stop
from .parser_watcher import ParserWatcher
from .protocol import Case, Request
from .surroundings import Surroundings
from .watchers import OutputWatcher, ReadWatcher, WatchedWords


class CaseRun:
    """One case, in a process of its own, which is why nothing here is ever undone.

    With `paused`, the request is blank: the run waits for the real one where it first needs that.
    """

    def __init__(self, host: Host, request: Request, paused: PausedRun | None = None) -> None:
        self._host, self._subject = host, host.subject
        self._request, self._paused = request, paused
        self._parsers = ParserWatcher(self._begin_parsing, host.subject.one_choice, host.is_own)
        self._output = OutputWatcher()
        self._reads = ReadWatcher(host.is_own)
        self._words = WatchedWords(sys.argv)
        self._parsed = False
        self._early_hits: set[int] = set()
        self._parse_stack: list[list[Any]] = []
        self._before = self._surroundings()

    @property
    def _case(self) -> Case:
        return self._request.case

    def observe(self) -> dict[str, Any]:
        """Run the case, and return the fields of its observation."""
        self._output.install()
        self._parsers.install()
        self._host.probes.take_hits()
        chance.odd_draw = self._request.odd_draw
        if self._request.explore:
            self._reads.install(self._case.folders)
        if self._paused:
            self._words.on_use = self._take_case
            sys.argv = self._words
        try:
            ending = {"namespace": self._attributes(self._run())}
        except BaseException as error:  # noqa: BLE001
            ending = self._failure(error)
        after = self._surroundings()
        return {
            **ending,
            "parsed": self._parsed,
            "stage": len(self._parsers.parsers),
            "stdout": self._host.steady(self._output.stdout.getvalue()),
            "stderr": self._host.steady(self._output.stderr.getvalue()),
            "logs": self._logs(),
            "effects": after.made_since(self._before),
            "usage": self._parsers.usage,
            "help": self._parsers.help,
            "missing": sorted(set(standins.missing)),
            "skipped": standins.failed,
            "had_empty_group": self._parsers.had_empty_group,
            "mended": self._parsers.mended,
            "parsers": self._parsers.descriptions() if self._request.describe else [],
            **(self._explored(after) if self._request.explore else {}),
        }

    def _explored(self, after: Surroundings) -> dict[str, Any]:
        probes = self._host.probes
        changed = after.changed_since(self._before)
        return {
            "changed": {name: self._host.steady(text) for name, text in changed.items()},
            "sizes": [len(parser._actions) for parser in self._parsers.parsers],
            "draws": chance.draws,
            "hits": sorted(probes.hits),
            "early_hits": sorted(self._early_hits),
            "operands": list(probes.operands.items()),
            "entered": sorted(probes.entered),
            "parse_stack": self._parse_stack,
            "env_reads": self._reads.variables,
            "file_reads": self._reads.files,
        }

    def _take_case(self) -> None:
        """Wait for a case, if this run has none yet, and go on with it."""
        paused, self._paused = self._paused, None
        if paused is not None:
            with self._reads.looking_away():
                self._wait_for_case(paused)
            self._before = self._surroundings()

    def _wait_for_case(self, paused: PausedRun) -> None:
        variables, files = set(self._reads.all_variables), set(self._reads.all_files)
        variables.update(os.environ)
        has_seen_files = any(map(self._is_in_folder, files))
        if os.listdir(self._host.folder):  # each case would need those files anew
            os._exit(0)

        def can_take(request: Request) -> bool:
            case = request.case
            has_seen_variables = not variables.isdisjoint(["", *case.env])
            return not (case.env and has_seen_variables) and not (case.files and has_seen_files)

        folder, seed = os.getcwd(), random.getstate()
        self._request = paused.wait(can_take)
        random.setstate(seed)  # a fork seeds it anew
        self._host.fill_folder(self._case)
        os.chdir(folder)
        os.environ.update(self._case.env)
        self._words.extend(self._case.argv)

    def _surroundings(self) -> Surroundings:
        with self._reads.looking_away():
            return Surroundings(self._host.folder)

    def _is_in_folder(self, name: str) -> bool:
        return not os.path.isabs(name) or name.startswith(self._host.folder)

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
        vars(module).update({setup.stop: _stop, setup.parameters: self._case.kwargs})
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

    def _begin_parsing(self, parser: argparse.ArgumentParser | None = None) -> None:
        """Forget what happened before the first parse, which is not the parser's doing."""
        if self._parsed:
            return
        if self._paused and parser:
            self._parsers.remember_usage(parser)
            self._take_case()
        else:
            self._before = self._surroundings()
        self._parsed = standins.parsing = True
        self._output.forget_all()
        self._early_hits = self._host.probes.take_hits()
        self._parse_stack = self._own_places(traceback.walk_stack(sys._getframe()))[::-1]

    def _own_places(self, frames: Iterable[tuple[types.FrameType, int]]) -> list[list[Any]]:
        """Return the file and the line of each frame that is in the user's code."""
        places = [[frame.f_code.co_filename, line] for frame, line in frames]
        return [place for place in places if self._host.is_own(str(place[0]))]

    def _attributes(self, namespace: object) -> list[list[str]]:
        return [
            [name, self._host.type_name(value), self._host.steady(repr(value))]
            for name, value in vars(namespace).items()
        ]

    def _failure(self, error: BaseException) -> dict[str, Any]:
        return {
            "exit": _exit_status(error),
            "exception": [self._host.type_name(error), self._host.steady(str(error))],
            "traceback": self._own_places(traceback.walk_tb(error.__traceback__)),
        }

    def _logs(self) -> list[list[str]]:
        logs = [[record.levelname, self._message(record)] for record in self._output.records]
        return logs + [["WARNING", text] for text in self._output.warnings]

    def _message(self, record: logging.LogRecord) -> str:
        try:
            return self._host.steady(record.getMessage())
        except (TypeError, ValueError):
            return str(record.msg)


def _stop(result: object) -> None:
    raise Stop(result)


def _exit_status(error: BaseException) -> int:
    """Return the status with which this error would end the interpreter."""
    if not isinstance(error, SystemExit):
        return 1
    if error.code is None:
        return 0
    return error.code if isinstance(error.code, int) else 1
