"""Run one command-line module on case after case, and say what it did.

This file stands alone: Python 3.8 or later, and only the standard library. It reads a line of JSON
that describes the subject (`process.Subject`), and then answers each line that holds a case
(`cases.Case`) with a line that holds an observation (`comparing.Observation`).

The subject's imports are loaded once. Each case gets a fork, an empty folder, a fixed environment,
clock and seed, and a fresh run of the subject's own top level.
"""

from __future__ import annotations

import argparse
import ast
import contextlib
import gc
import importlib.util
import io
import json
import linecache
import logging
import os
import random
import re
import select
import shutil
import signal
import sys
import time
import traceback
import types
import warnings
from typing import Any

ENVIRONMENT = {"COLUMNS": "100", "NO_COLOR": "1", "TZ": "CET-1"}
SCRATCH = "/scratch"  # stands for the working directory in an observation

_PARSE_METHODS = ("parse_args", "parse_known_args", "parse_known_intermixed_args")
_PLUMBING = ("os", "collections", "genericpath", "posixpath", "pathlib", "glob", "argparse")


class Stop(BaseException):
    """Ends the subject's run. Its argument is the namespace, or a parser that is yet to parse."""


def load_helper(path: str) -> Any:
    spec: Any = importlib.util.spec_from_file_location("_argsmith_helper", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class Server:
    """What all cases share: the compiled subject, and its imports."""

    def __init__(self, subject: dict[str, Any]) -> None:
        self.subject = subject
        self.folder = os.path.join(subject["scratch"], "work")
        self.roots = tuple(os.path.join(root, "") for root in subject["search_path"])
        self.inherited = {name: os.environ[name] for name in ("HOME", "PATH") if name in os.environ}
        sys.dont_write_bytecode = True
        sys.path[:1] = subject["search_path"][:1]
        sys.path += subject["search_path"][1:]
        # setuptools slips in its own distutils, which answers differently: make it the last resort.
        sys.meta_path.sort(key=lambda finder: type(finder).__module__ == "_distutils_hack")
        load_helper(subject["clock"]).freeze_clock()
        self.confine = subject["confine"] and load_helper(subject["confine"])
        if self.confine:
            self.confine.confine(subject["scratch"])
        self.standins = subject["standins"] and load_helper(subject["standins"])
        self.tree = tree = ast.parse(subject["source"], subject["path"])
        if not os.path.exists(subject["path"]):  # stand-ins read which imports are optional
            lines = subject["source"].splitlines(keepends=True)
            linecache.cache[subject["path"]] = (0, None, lines, subject["path"])
        statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
        for statement, line in zip(statements, subject["lines"]):  # noqa: B905
            for node in ast.walk(statement):
                vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
        self.code = compile(tree, subject["path"], "exec", dont_inherit=True)
        if self.standins:
            self.standins.install(subject["path"], *subject["search_path"])
            if subject["lenient"]:
                self.code = self.standins.compile_lenient(tree, subject["path"])

    def is_own(self, file: str) -> bool:
        if file == self.subject["path"]:
            return True
        return file.startswith(self.roots) and "site-packages" not in file

    def new_module(self) -> types.ModuleType:
        module = types.ModuleType(self.subject["name"])
        module.__file__, module.__package__ = self.subject["path"], self.subject["package"]
        return module

    def isolate(self, case: dict[str, Any]) -> None:
        """Fix everything that a module can read."""
        os.chdir(self.subject["scratch"])
        if not os.path.isdir(self.folder) or os.listdir(self.folder):
            shutil.rmtree(self.folder, ignore_errors=True)
            os.makedirs(self.folder, exist_ok=True)
        os.chdir(self.folder)
        for name, text in case.get("files", {}).items():
            os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
            if not name.endswith("/"):
                with open(name, "w", encoding="utf-8") as file:
                    file.write(text)
        os.environ.clear()
        os.environ.update({**self.inherited, **ENVIRONMENT, **case.get("env", {})})
        time.tzset()
        sys.argv = [self.subject["program"], *case.get("argv", [])]
        vars(sys.modules["__main__"])["__spec__"] = None  # 3.14 would take the name from here
        random.seed(0)
        if self.standins:
            self.standins.truth = case.get("stand_ins_true", False)

    def preload(self) -> None:
        """Run the subject's imports. One that fails, or parses, is left for each case to run."""

        def refuse(*args: object, **kwargs: object) -> None:
            raise Stop

        self.isolate({})
        methods = {name: getattr(argparse.ArgumentParser, name) for name in _PARSE_METHODS}
        for name in methods:
            setattr(argparse.ArgumentParser, name, refuse)
        later = ast.parse("\n".join(f"import {name}" for name in self.subject["late_imports"]))
        for node in (*self.tree.body, *later.body):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                with contextlib.suppress(BaseException):
                    code = compile(ast.Module([node], []), self.subject["path"], "exec")
                    exec(code, vars(self.new_module()))  # noqa: S102
        for name, method in methods.items():
            setattr(argparse.ArgumentParser, name, method)

    def warm_up(self) -> None:
        """Do once what every case would do again, such as compiling argparse's patterns."""
        vars(argparse).update(_=str)  # no translations are looked for
        for words in (["--a", "1", "--b", "--c", "-1", "--d", "1", "2"], ["--c"], ["x"], ["-h"]):
            parser = argparse.ArgumentParser(description="A " * 99)
            for flag, nargs in (("--a", None), ("--c", "?"), ("--d", "+"), ("--e" * 40, "*")):
                parser.add_argument(flag, nargs=nargs)
            parser.add_argument("--b", action="store_true")
            with contextlib.suppress(SystemExit):
                parser.parse_args(words)
        sys.stdout.flush()
        gc.collect()
        gc.disable()

    def answer(self, case: dict[str, Any]) -> bytes:
        reading, writing = os.pipe()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # an import may have started threads
            child = os.fork()
        if child == 0:
            try:
                self.isolate(case)
                text = json.dumps(Run(self, case).observe())
                text = text.replace(json.dumps(self.folder)[1:-1], SCRATCH)
                with open(writing, "w", encoding="ascii") as pipe:
                    pipe.write(text + "\n")
            finally:
                os._exit(0)
        os.close(writing)
        with open(reading, "rb") as answers:
            ready = select.select([answers], [], [], self.subject["time_limit"])[0]
            line = answers.readline() if ready else b""
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        return line or json.dumps({"unfinished": "crashed" if ready else "timed out"}).encode()


class Run:
    """One case, in a process of its own, which is why nothing here is ever undone."""

    def __init__(self, server: Server, case: dict[str, Any]) -> None:
        self.server, self.subject, self.case = server, server.subject, case
        self.seen: dict[str, Any] = {"exit": 0, "parsed": False}
        self.out, self.err = io.StringIO(), io.StringIO()
        self.logs: list[logging.LogRecord] = []
        self.warnings: list[list[str]] = []
        self.reads: dict[str, dict[str, str]] = {"env": {}, "files": {}}
        self.arcs: set[tuple[str, int, int]] = set()
        self.before = self.surroundings()

    def observe(self) -> dict[str, Any]:
        sys.stdout, sys.stderr = self.out, self.err
        self.watch_parsers()
        self.watch_reports()
        if self.case.get("explore"):
            self.watch_reads()
        try:
            self.run()
        except BaseException as error:  # noqa: BLE001
            code = error.code if isinstance(error, SystemExit) else 1
            self.seen["exit"] = code if isinstance(code, int) else int(code is not None)
            self.seen["exception"] = [self.type_name(error), self.steady(str(error))]
            places = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
            own = [f"{file}:{line}" for file, line in places if self.server.is_own(file)]
            self.seen["raised_at"] = own[-1] if own else None
        sys.settrace(None)
        after = self.surroundings()
        self.seen.update(
            stdout=self.steady(self.out.getvalue()),
            stderr=self.steady(self.err.getvalue()),
            logs=[[log.levelname, self.message(log)] for log in self.logs] + self.warnings,
            effects=sorted([*(after - self.before), *(f"no {e}" for e in self.before - after)]),
            env_reads=self.reads["env"],
            file_reads=self.reads["files"],
            arcs=sorted(self.arcs),
        )
        if self.server.standins:
            self.seen["missing"] = sorted(set(self.server.standins.missing))
            self.seen["skipped"] = self.server.standins.failed
        return self.seen

    def run(self) -> None:
        """Use the module as its callers do."""
        entry = self.case.get("entry") or self.subject["entry"]
        module = sys.modules[self.subject["name"]] = self.server.new_module()
        vars(module)[self.subject["stop"]] = self.stop
        vars(module)[self.subject["parameters"]] = self.case.get("kwargs", {})
        try:
            exec(self.server.code, vars(module))  # noqa: S102
            result = self.call(getattr(module, entry)) if entry else None
        except Stop as stop:
            result = stop.args[0]
        if isinstance(result, tuple):
            result = result[0]
        if isinstance(result, argparse.ArgumentParser):
            if not result.add_help and "-h" not in result._option_string_actions:
                result.add_argument("-h", action="help")  # as the parser that inherits it would
            lenient = self.subject["ignore_unknown"]
            result = result.parse_known_args()[0] if lenient else result.parse_args()
        if "then" in self.case:
            self.forget_output()
            getattr(module, self.case["then"])(result)
        values = vars(result)
        self.seen["namespace"] = [
            [key, self.type_name(value), self.steady(repr(value))] for key, value in values.items()
        ]

    def call(self, function: Any) -> Any:
        kwargs = self.case.get("kwargs", {})
        if "namespace" in self.case:
            self.start()
            namespace = argparse.Namespace(**self.case["namespace"])
            function(namespace, **kwargs)
            return namespace
        if "parser" not in self.case and not self.subject["extends"]:
            return function(**kwargs)
        parser = argparse.ArgumentParser()
        for flag in self.case.get("parser", ()):
            parser.add_argument(flag)
        if self.subject["extends"]:
            function(parser=parser, **kwargs)
        else:
            function(parser, **kwargs)
        return parser

    def stop(self, result: object) -> None:
        raise Stop(result)

    def start(self) -> None:
        """What happened before parsing began is not the parser's doing."""
        self.seen["parsed"] = True
        if self.server.standins:
            self.server.standins.parsing = True
        self.before = self.surroundings()
        self.forget_output()
        del self.logs[:], self.warnings[:]
        if self.case.get("explore"):
            for frame, _ in traceback.walk_stack(sys._getframe()):
                frame.f_trace = self.trace(frame, "call", None)
            sys.settrace(self.trace)

    def forget_output(self) -> None:
        for stream in (self.out, self.err):
            stream.seek(0)
            stream.truncate()

    def surroundings(self) -> set[str]:
        found = {f"variable {name}={value}" for name, value in os.environ.items()}
        for folder, folders, files in os.walk(self.server.folder):
            names = [*(f"{name}/" for name in folders), *files]
            found.update(f"file {folder}/{n}".replace(self.server.folder + "/", "") for n in names)
        outside = self.server.confine.skipped if self.server.confine else ()
        return found | {f"file {os.path.normpath(name)}/" for name in outside}

    def watch_parsers(self) -> None:
        def parsing(parser: argparse.ArgumentParser) -> None:
            if not self.seen["parsed"]:
                self.start()
            for action in parser._actions:
                if isinstance(action.choices, str) and action.choices in self.subject["one_choice"]:
                    self.seen.setdefault("mended", {})[action.dest] = action.choices
                    action.choices = [action.choices]
                if isinstance(action.choices, (set, frozenset)):  # its order is an accident
                    with contextlib.suppress(TypeError):
                        action.choices = sorted(action.choices)
                if isinstance(action, argparse._SubParsersAction):
                    known.extend(action.choices.values())
            if not any(parser is other for other in known):
                known.append(parser)
                self.seen["stage"] = self.seen.get("stage", 0) + 1
                if self.case.get("describe"):
                    self.seen.setdefault("parsers", []).append(describe(parser))

        def helping(parser: argparse.ArgumentParser) -> None:
            sys.settrace(None)
            self.seen["help"] = outline(parser)
            self.seen["usage"] = parser.format_usage()

        known: list[argparse.ArgumentParser] = []
        for name in _PARSE_METHODS:
            spy(argparse.ArgumentParser, name, lambda parser, *_: parsing(parser))
        spy(argparse.ArgumentParser, "error", lambda *_: sys.settrace(None))  # to save time
        spy(argparse.ArgumentParser, "print_help", lambda parser, *_: helping(parser))

    def watch_reports(self) -> None:
        def keep(*args: Any, **kwargs: Any) -> logging.LogRecord:
            self.logs.append(logging.LogRecord(*args, **kwargs))
            return self.logs[-1]

        def warn(message: object, *args: object, **kwargs: object) -> None:
            self.warnings.append(["WARNING", str(message)])

        logging.setLogRecordFactory(keep)  # unlike a handler, this does not change what is printed
        warnings.showwarning = warn

    def watch_reads(self) -> None:
        """Note the variables and files that the subject's own code asks for."""

        def note(kind: str, name: object, use: str) -> None:
            frame = sys._getframe(2)
            while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in _PLUMBING:
                frame = frame.f_back
            if isinstance(name, (str, os.PathLike)) and self.server.is_own(
                frame.f_code.co_filename
            ):
                self.reads[kind].setdefault(os.fspath(name), use)

        def audit(event: str, args: tuple[Any, ...]) -> None:
            if event in ("open", "os.listdir", "os.scandir"):
                note("files", args[0], "open" if event == "open" else "list")

        def stat(path: Any, *args: Any, **kwargs: Any) -> os.stat_result:
            note("files", path, "test")
            return real_stat(path, *args, **kwargs)

        def variable(environ: Any, name: str) -> Any:
            note("env", name, "get")
            return real_variable(environ, name)

        environ: Any = type(os.environ)
        real_stat, real_variable = os.stat, environ.__getitem__
        os.stat, environ.__getitem__ = stat, variable
        sys.addaudithook(audit)

    def trace(self, frame: types.FrameType, event: str, value: object) -> Any:
        """Record which line follows which in the subject's own code."""
        file, previous = frame.f_code.co_filename, 0
        if not self.server.is_own(file):
            return None

        def step(frame: types.FrameType, event: str, value: object) -> Any:
            nonlocal previous
            if event in ("line", "return"):
                line = frame.f_lineno if event == "line" else 0
                self.arcs.add((file, previous, line or 0))
                previous = line
            return step

        return step

    def type_name(self, value: object) -> str:
        """Qualified, so that a look-alike of the caller's enum does not pass for the real one."""
        kind = type(value)
        plain = kind.__module__ in ("builtins", "__main__", "_argsmith_helper", *self.local_names)
        return kind.__name__ if plain else f"{kind.__module__}.{kind.__qualname__}"

    @property
    def local_names(self) -> tuple[str, ...]:
        return self.subject["name"], *self.subject["aliases"]

    def steady(self, text: str) -> str:
        """Without addresses, and without the name that the subject happens to run under."""
        if "<" not in text:
            return text
        names = "|".join(map(re.escape, ("__main__", *self.local_names)))
        text = re.sub(rf"(<(?:class '|enum ')?)(?:{names})\.", r"\1", text)
        return re.sub(r"(?<=<function )\S*<locals>\.| at 0x[0-9a-f]+(?=>)", "", text)

    def message(self, log: logging.LogRecord) -> str:
        try:
            return self.steady(log.getMessage())
        except (TypeError, ValueError):
            return str(log.msg)


def spy(owner: type, name: str, before: Any) -> None:
    method = getattr(owner, name)

    def spied(*args: Any, **kwargs: Any) -> Any:
        before(*args)
        return method(*args, **kwargs)

    setattr(owner, name, spied)


def outline(parser: argparse.ArgumentParser) -> list[str]:
    """The headings of --help, and the arguments under each."""
    lines = []
    for group in parser._action_groups:
        shown = [action for action in group._group_actions if action.help != argparse.SUPPRESS]
        if shown:
            lines.append(f"{'options' if group is parser._optionals else group.title}:")
            lines += [", ".join(a.option_strings) or str(a.metavar or a.dest) for a in shown]
    return lines


def describe(parser: argparse.ArgumentParser) -> dict[str, Any]:
    """What a parser takes, for drawing command lines from."""
    arguments, commands = [], {}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            commands = {name: describe(inner) for name, inner in action.choices.items()}
            continue
        code = getattr(action.type, "__code__", None)
        # Some containers only answer `in`.
        choices = action.choices if hasattr(action.choices, "__iter__") else None
        groups = [g for g in parser._mutually_exclusive_groups if action in g._group_actions]
        arguments.append(
            {
                "flags": action.option_strings,
                "dest": action.dest,
                "nargs": action.nargs,
                "required": action.required,
                "type": "str" if action.type is None else getattr(action.type, "__name__", ""),
                "converter": code and [code.co_filename, code.co_firstlineno],
                "custom": type(action).__module__ != "argparse",
                "choices": [word(c) for c, _ in zip(choices or (), range(200))],  # noqa: B905
                "default": [word(item) for item in flatten(action.default)],
                "exclusive": [a.dest for group in groups for a in group._group_actions],
            }
        )
    return {"arguments": arguments, "commands": commands}


def flatten(value: object) -> list[object]:
    plain = value is not None and value is not argparse.SUPPRESS
    return list(value) if isinstance(value, (list, tuple)) else [value] * plain


def word(value: object) -> str:
    return str(getattr(value, "_value_", None) if hasattr(type(value), "_member_map_") else value)


def main() -> None:
    # The subject gets no way to read the cases or to write among the answers.
    cases, answers = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1):
        os.dup2(nothing, descriptor)
    server = Server(json.loads(cases.readline()))
    if server.subject["preload"]:
        server.preload()
    os.dup2(nothing, 2)
    server.warm_up()
    for line in cases:
        answers.write(server.answer(json.loads(line)).rstrip() + b"\n")
        answers.flush()


if __name__ == "__main__":
    main()
