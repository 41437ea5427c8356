"""The process that executes the script: `python -m ...script_process REQUEST ANSWER`.

Both files are pickles. The process watches argparse and the environment, and ends at the parse.
"""

import argparse
import contextlib
import functools
import os
import pickle
import random
import sys
import traceback
import types
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

from argsmith.execution import clock, confine, standins
from argsmith.importers.description.notes import Origin
from argsmith.importers.from_argparse.marks import ORIGIN, PROGRAM
from argsmith.importers.from_argparse.parser_records import VALUE_KEYWORDS, record_parser
from argsmith.importers.from_argparse.running.capturing import capture
from argsmith.importers.from_argparse.running.environment import environment_readings
from argsmith.importers.from_argparse.running.messages import (
    CallKey,
    RunAnswer,
    RunRequest,
    SeenCall,
    Variation,
)
from argsmith.scripts import PARAMETERS, STOP, program, syntax


@dataclass(frozen=True)
class _AddedArgument:
    """A call of `add_argument`, kept until it is known what was changed afterwards."""

    action: argparse.Action
    keywords: dict[str, Any]
    call: SeenCall


class ScriptRun:
    """One execution of a script, and what is seen during it."""

    def __init__(self, request: RunRequest, answer_file: Path) -> None:
        self.request = request
        self.answer_file = answer_file
        self.answer = RunAnswer()
        self.path = request.script.path
        self.roots = [str(self.path), *map(str, request.script.search_path)]
        self.capture = functools.partial(capture, self.roots)
        self.parser: argparse.ArgumentParser | None = None
        self.environment_reads: set[Origin] = set()
        self.added: list[_AddedArgument] = []

    def execute(self) -> NoReturn:
        """Run the script, write the answer and end the process."""
        script, entry = self.request.script, self.request.entry
        self._prepare_process()
        self._watch()
        module = types.ModuleType(script.module if entry.definition else "__main__")
        module.__file__, module.__package__ = str(self.path), script.module.rpartition(".")[0]
        vars(module).update({STOP: self._stop, PARAMETERS: self.request.parameters})
        sys.modules[module.__name__] = module
        tree = program(script, entry)
        try:
            exec(standins.compile_lenient(tree, str(self.path)), vars(module))  # noqa: S102
        except BaseException as error:  # noqa: BLE001
            self.answer.error = self._located(error)
        else:
            self.answer.error = "it ended without parsing"
            if standins.failed:
                file, line, failure = standins.failed[-1]
                self.answer.error = f"{file}:{line}: {failure}"
        self._finish()

    def _prepare_process(self) -> None:
        variation = self.request.variation
        root, *other_folders = map(str, self.request.script.search_path)
        sys.argv = [PROGRAM]
        vars(sys.modules["__main__"])["__spec__"] = None  # 3.14 would take `prog` from here
        sys.path[:] = [root, *sys.path, *other_folders]
        os.environ.update(self.request.variables)
        if variation is Variation.SURROUNDINGS:
            clock.freeze_clock()
        if variation is Variation.STAND_INS:
            standins.use_other_values()
        random.seed(0 if variation is Variation.SURROUNDINGS else 1)
        confine.confine(str(self.answer_file.parent))
        standins.install(*self.roots)

    def _watch(self) -> None:
        for owner in (argparse._ActionsContainer, argparse.ArgumentParser):
            for name in vars(owner).keys() & {"__init__", *syntax.DECLARING_METHODS}:
                _wrap(owner, name, self._on_declaration)
        for name in ("parse_known_args", "parse_known_intermixed_args"):
            _wrap(argparse.ArgumentParser, name, self._on_parse)
        _wrap(type(os.environ), "__getitem__", self._on_variable)

    def _own_frames(self) -> list[types.FrameType]:
        """Return the frames of the user's own code, the innermost first."""
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
        return [frame for frame in frames if standins.is_own(frame.f_code.co_filename, self.roots)]

    def _located(self, error: BaseException) -> str:
        """Return an error with the last line of the user's own code that led to it."""
        text = f"{type(error).__name__}: {error}"
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if standins.is_own(frame.filename, self.roots):
                return f"{frame.filename}:{frame.lineno}: {text}"
        return text

    def _on_declaration(
        self, method: Callable[..., Any], owner: Any, /, *given: Any, **named: Any
    ) -> Any:
        result = method(owner, *given, **named)
        if frames := self._own_frames():
            caller = frames[0]
            if isinstance(result, standins.StandIn):  # so nothing is known of the argument
                place = f"{caller.f_code.co_filename}:{caller.f_lineno}"
                self.answer.error = f"{place}: its `action` comes from a missing import"
                self._finish()
            made = owner if method.__name__ == "__init__" else result
            if hasattr(made, "__dict__"):
                setattr(made, ORIGIN, _origin(caller))
            self.answer.declaring.update(map(_origin, frames))
            if method.__name__ == "add_argument":
                names = {name: self.capture(value) for name, value in _variables(caller).items()}
                call = SeenCall(caller.f_globals["__name__"], names)
                self.added.append(_AddedArgument(result, named, call))
        return result

    def _on_parse(
        self, method: Callable[..., Any], parser: Any, /, *given: Any, **named: Any
    ) -> Any:
        self.parser = parser
        standins.parsing = True
        if self._is_at_last_parse():
            self._finish()
        # An earlier parse of the empty command line must not fail for what is required.
        parts = [*parser._actions, *parser._mutually_exclusive_groups]
        required = [part for part in parts if part.required]
        for part in required:
            part.required = False
        result = method(parser, *given, **named)
        for part in required:
            part.required = True
        return result

    def _is_at_last_parse(self) -> bool:
        last = self.request.last_parse
        if last is None:
            return not self.request.only_looks_ahead
        places = map(_origin, self._own_frames())
        return any(at.path == last.path and last.line <= at.line <= last.last_line for at in places)

    def _on_variable(self, method: Callable[..., Any], environ: Any, name: str) -> Any:
        if isinstance(name, str) and (frames := self._own_frames()):
            self.environment_reads.add(_origin(frames[0]))
            self.answer.variables[name] = None
            with contextlib.suppress(KeyError):
                self.answer.variables[name] = method(environ, name)
        return method(environ, name)

    def _stop(self, result: object) -> NoReturn:
        if isinstance(result, argparse.ArgumentParser):
            self.parser = result
        if self.parser is None:
            self.answer.error = "it gave no parser"
        self._finish()

    def _finish(self) -> NoReturn:
        answer = self.answer
        answer.missing = sorted({name.partition(".")[0] for name in standins.missing})
        answer.stand_in_reads = {Origin(Path(file), line) for _, file, line in standins.reads}
        if self.parser and not answer.error:
            for added in self.added:
                action = added.action
                key = CallKey(
                    getattr(action, ORIGIN), tuple(action.option_strings[:1]), action.dest
                )
                answer.calls[key] = replace(added.call, overridden=_overridden(added))
            readings = environment_readings(self.environment_reads)
            answer.readings = {source: self.capture(value) for source, value in readings.items()}
            answer.parser = record_parser(self.parser, Origin(self.path, 1), self.capture)
        self.answer_file.write_bytes(pickle.dumps(answer))
        os._exit(0)  # the script's own handlers and threads do not get to go on


def _overridden(added: _AddedArgument) -> frozenset[str]:
    """Return the keywords whose values are no longer those of the call."""
    action, given = added.action, added.keywords
    return frozenset(
        key for key in VALUE_KEYWORDS if getattr(action, key, None) is not given.get(key)
    )


def _variables(frame: types.FrameType) -> dict[str, Any]:
    """Return a function's own variables, or the globals that top-level code mentions."""
    if frame.f_locals is frame.f_globals:
        names = [name for name in frame.f_code.co_names if name in frame.f_globals]
    else:
        names = [name for name in frame.f_locals if name not in frame.f_globals]
    return {name: frame.f_locals[name] for name in names}


def _origin(frame: types.FrameType) -> Origin:
    return Origin(Path(frame.f_code.co_filename), frame.f_lineno, frame.f_lineno)


def _wrap(owner: type, name: str, around: Callable[..., Any]) -> None:
    """Replace a method by a call of `around`, which gets the real one first."""
    method = getattr(owner, name)
    setattr(owner, name, lambda *given, **named: around(method, *given, **named))


if __name__ == "__main__":
    ScriptRun(pickle.loads(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2])).execute()
