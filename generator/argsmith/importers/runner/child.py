"""The process that executes the script: `python -m ...child REQUEST ANSWER`, both pickles."""

import argparse
import contextlib
import enum
import os
import pickle
import random
import sys
import traceback
import types
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any, NoReturn

from argsmith.execution import clock, confine, standins
from argsmith.importers import values as v
from argsmith.importers.runner.messages import Answer, Call, Defined, Member, Request
from argsmith.importers.runner.variables import readings
from argsmith.importers.snapshot import PROGRAM, SITE, VALUES, snapshot
from argsmith.importers.values import Site, Value
from argsmith.scripts import PARAMETERS, STOP, program, syntax

_ITEMS = 10_000  # in a container


class Run:
    def __init__(self, request: Request, answer_file: Path) -> None:
        self.request = request
        self.answer_file = answer_file
        self.answer = Answer()
        self.path = request.script.path
        self.roots = [str(self.path), *map(str, request.script.search_path)]
        self.parser: argparse.ArgumentParser | None = None
        self.reading_sites: set[Site] = set()
        self.declared: list[tuple[argparse.Action, Call, dict[str, Any]]] = []

    def execute(self) -> NoReturn:
        script, entry = self.request.script, self.request.entry
        self._prepare()
        module = types.ModuleType(script.module if entry.definition else "__main__")
        module.__file__, module.__package__ = str(self.path), script.module.rpartition(".")[0]
        vars(module).update({STOP: self._stop, PARAMETERS: self.request.parameters})
        sys.modules[module.__name__] = module
        tree = program(script, entry)
        try:
            exec(standins.compile_lenient(tree, str(self.path)), vars(module))  # noqa: S102
            failed = [f"{file}:{line}: {error}" for file, line, error in standins.failed[-1:]]
            self.answer.error = (*failed, "it ended without parsing")[0]
        except BaseException as error:  # noqa: BLE001
            frames = traceback.extract_tb(error.__traceback__)
            own = [f for f in frames if standins.is_own(f.filename, self.roots)]
            place = f"{own[-1].filename}:{own[-1].lineno}: " if own else ""
            self.answer.error = f"{place}{type(error).__name__}: {error}"
        self._finish()

    def _prepare(self) -> None:
        request = self.request
        sys.argv = [PROGRAM]
        vars(sys.modules["__main__"])["__spec__"] = None  # 3.14 would take `prog` from here
        sys.path[:] = [self.roots[1], *sys.path, *self.roots[2:]]
        if request.other_surroundings is not None:
            clock.freeze_clock()
            os.environ.update(request.other_surroundings)
        random.seed(request.other_surroundings is None)
        if request.other_stand_ins:
            standins.use_other_values()
        confine.confine(str(self.answer_file.parent))
        standins.install(*self.roots)
        for owner in (argparse._ActionsContainer, argparse.ArgumentParser):
            for name in vars(owner).keys() & {"__init__", *syntax.DECLARING_METHODS}:
                _wrap(owner, name, self._declare)
        for name in ("parse_known_args", "parse_known_intermixed_args"):
            _wrap(argparse.ArgumentParser, name, self._parse)
        _wrap(type(os.environ), "__getitem__", self._variable)

    def _frames(self) -> list[types.FrameType]:
        """Those of the user's own code, the innermost first."""
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
        return [f for f in frames if standins.is_own(f.f_code.co_filename, self.roots)]

    def _declare(self, method: Callable[..., Any], owner: Any, *given: Any, **named: Any) -> Any:
        result = method(owner, *given, **named)
        if frames := self._frames():
            made = owner if method.__name__ == "__init__" else result
            if hasattr(made, "__dict__"):
                setattr(made, SITE, _site(frames[0]))
            self.answer.declaring.update(map(_site, frames))
            if method.__name__ == "add_argument":
                frame = frames[0]
                names = [name for name in frame.f_locals if name not in frame.f_globals]
                names += frame.f_code.co_names if frame.f_locals is frame.f_globals else ()
                known = {n: self.keep(frame.f_locals[n]) for n in names if n in frame.f_locals}
                call = Call(frame.f_globals["__name__"], known, set())
                self.declared.append((result, call, {key: named.get(key) for key in VALUES}))
        return result

    def _parse(self, method: Callable[..., Any], parser: Any, *given: Any, **named: Any) -> Any:
        self.parser, last = parser, self.request.last_parse
        standins.parsing = True
        lines = [
            site.line for site in map(_site, self._frames()) if last and site.path == last.path
        ]
        if last is None or any(last.line <= line <= last.last for line in lines):
            self._finish()
        # An earlier parse of the empty command line must not fail for what is required.
        needed = [x for x in (*parser._actions, *parser._mutually_exclusive_groups) if x.required]
        for part in needed:
            part.required = False
        result = method(parser, *given, **named)
        for part in needed:
            part.required = True
        return result

    def _variable(self, method: Callable[..., Any], environ: Any, name: str) -> Any:
        if isinstance(name, str) and (frames := self._frames()):
            self.reading_sites.add(_site(frames[0]))
            self.answer.variables[name] = None
            with contextlib.suppress(KeyError):
                self.answer.variables[name] = method(environ, name)
        return method(environ, name)

    def _stop(self, result: object) -> NoReturn:
        self.parser = result if isinstance(result, argparse.ArgumentParser) else self.parser
        self.answer.error = None if self.parser else "it gave no parser"
        self._finish()

    def _finish(self) -> NoReturn:
        answer = self.answer
        answer.missing = sorted({name.partition(".")[0] for name in standins.missing})
        answer.stand_in_reads = {Site(Path(f), line): name for name, f, line in standins.reads}
        if self.parser and not answer.error:
            for action, call, given in self.declared:
                call.overridden = {k for k, x in given.items() if getattr(action, k, None) is not x}
                answer.calls[getattr(action, SITE), (*action.option_strings[:1],), action.dest] = (
                    call
                )
            found = readings(self.reading_sites)
            answer.readings = {text: self.keep(value) for text, value in found.items()}
            answer.parser = snapshot(self.parser, Site(self.path, 1), self.keep)
        self.answer_file.write_bytes(pickle.dumps(answer))
        os._exit(0)  # the script's own handlers and threads do not get to go on

    def keep(self, value: Any, depth: int = 0) -> Value:
        """A value of the script, as something that can leave this process."""
        kind = type(value)
        if kind is standins.StandIn or (kind is str and standins.came_from_stand_in(value)):
            return v.Unknown("it came from a stand-in for a missing import")
        if kind in v.SCALARS:
            return value
        if isinstance(value, enum.Enum):
            return Member(self.keep(kind), value.name)
        if isinstance(value, PurePath):
            return v.Partial(v.Imported("pathlib", "Path"), (self.keep(str(value)),))
        if isinstance(value, type | types.FunctionType | types.BuiltinFunctionType):
            return self._definition(value, depth)
        if isinstance(value, dict) and len(value) < _ITEMS and depth < 4:
            keys = all(type(key) in v.SCALARS for key in value)
            if keys:
                return {key: self.keep(item, depth + 1) for key, item in value.items()}
        if kind is type({}.keys()):
            return self.keep(list(value), depth)
        if kind in v.SEQUENCES and len(value) < _ITEMS and depth < 4:
            items = [self.keep(item, depth + 1) for item in value]
            return kind(items) if kind in (list, tuple) or v.is_plain(items) else items
        return v.Unknown(f"it is a `{kind.__name__}` object, which a schema cannot hold")

    def _definition(self, value: Any, depth: int) -> Value:
        module, name = value.__module__ or "", value.__qualname__
        code = getattr(value, "__code__", None)
        file = code.co_filename if code else vars(sys.modules.get(module, types)).get("__file__")
        if file and standins.is_own(file, self.roots):
            closure = []
            for variable, cell in (
                zip(code.co_freevars, value.__closure__ or (), strict=True) if code else ()
            ):
                with contextlib.suppress(ValueError):  # a cell that is not filled yet
                    closure += [(variable, self.keep(cell.cell_contents, 4))] if depth < 4 else []
            return Defined(
                module, Path(file), name, code.co_firstlineno if code else 0, (*closure,)
            )
        if not module or "<" in name:
            return v.Unknown(f"`{name}` cannot be imported")
        first, *path = name.split(".")
        return v.Imported(module, first, (*path,))


def _site(frame: types.FrameType) -> Site:
    return Site(Path(frame.f_code.co_filename), frame.f_lineno, frame.f_lineno)


def _wrap(owner: type, name: str, around: Callable[..., Any]) -> None:
    method = getattr(owner, name)
    setattr(owner, name, lambda *given, **named: around(method, *given, **named))


if __name__ == "__main__":
    Run(pickle.loads(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2])).execute()
