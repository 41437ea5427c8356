"""Watch what a subject prints, logs, reads and runs. Each is installed for good."""

from __future__ import annotations

import io
import logging
import os
import sys
import traceback
import types
import warnings
from collections.abc import Callable
from typing import Any

# Modules that read a file or a variable on behalf of their caller.
_PLUMBING = ("os", "collections", "genericpath", "posixpath", "pathlib", "glob", "argparse")


class OutputWatcher:
    """Keeps the standard streams, the log records and the warnings."""

    def __init__(self) -> None:
        self.stdout, self.stderr = io.StringIO(), io.StringIO()
        self.records: list[logging.LogRecord] = []
        self.warnings: list[str] = []

    def install(self) -> None:
        """Start to keep them."""
        sys.stdout, sys.stderr = self.stdout, self.stderr
        # Unlike a handler, a factory does not change what is printed.
        logging.setLogRecordFactory(self._new_record)
        warnings.showwarning = self._show_warning

    def forget_printed(self) -> None:
        """Empty both streams."""
        for stream in (self.stdout, self.stderr):
            stream.seek(0)
            stream.truncate()

    def forget_all(self) -> None:
        """Drop all that was kept so far."""
        self.forget_printed()
        self.records.clear()
        self.warnings.clear()

    def _new_record(self, *args: Any, **kwargs: Any) -> logging.LogRecord:
        record = logging.LogRecord(*args, **kwargs)
        self.records.append(record)
        return record

    def _show_warning(self, message: object, *args: object, **kwargs: object) -> None:
        self.warnings.append(str(message))


class ReadWatcher:
    """Notes the variables and files that the subject's own code asks for, and how it first did."""

    def __init__(self, is_own: Callable[[str], bool]) -> None:
        self.variables: dict[str, str] = {}
        self.files: dict[str, str] = {}
        self._is_own = is_own

    def install(self) -> None:
        """Start to note them."""
        environ_class: Any = type(os.environ)
        real_stat, real_get_variable = os.stat, environ_class.__getitem__

        def audit(event: str, args: tuple[Any, ...]) -> None:
            if event == "open":
                self._note(self.files, args[0], "open")
            elif event in ("os.listdir", "os.scandir"):
                self._note(self.files, args[0], "list")

        def stat(path: Any, *args: Any, **kwargs: Any) -> os.stat_result:
            self._note(self.files, path, "test")
            return real_stat(path, *args, **kwargs)

        def get_variable(environ: Any, name: str) -> Any:
            self._note(self.variables, name, "get")
            return real_get_variable(environ, name)

        os.stat = stat
        environ_class.__getitem__ = get_variable
        sys.addaudithook(audit)

    def _note(self, reads: dict[str, str], name: object, use: str) -> None:
        caller = sys._getframe(2)
        while caller.f_back and _top_package(caller) in _PLUMBING:
            caller = caller.f_back
        if isinstance(name, (str, os.PathLike)) and self._is_own(caller.f_code.co_filename):
            reads.setdefault(os.fspath(name), use)


class LineWatcher:
    """Records which line follows which in the subject's own code. Line 0 is outside a function."""

    def __init__(self, is_own: Callable[[str], bool]) -> None:
        self.arcs: set[tuple[str, int, int]] = set()
        self._is_own = is_own

    def install(self) -> None:
        """Start to record, in the functions that are already running too."""
        for frame, _ in traceback.walk_stack(sys._getframe()):
            frame.f_trace = self._trace_call(frame, "call", None)
        sys.settrace(self._trace_call)

    def _trace_call(self, frame: types.FrameType, event: str, value: object) -> Any:
        file, previous = frame.f_code.co_filename, 0
        if not self._is_own(file):
            return None

        def trace_line(frame: types.FrameType, event: str, value: object) -> Any:
            nonlocal previous
            if event in ("line", "return"):
                line = frame.f_lineno if event == "line" else 0
                self.arcs.add((file, previous, line or 0))
                previous = line
            return trace_line

        return trace_line


def _top_package(frame: types.FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]
