"""Watch what a subject prints, logs, reads and runs. Each is installed for good."""

from __future__ import annotations

import contextlib
import io
import logging
import os
import sys
import types
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .. import chance

# Modules that read a file or a variable on behalf of their caller.
_PLUMBING = {"os", "collections", "genericpath", "posixpath", "pathlib", "glob", "argparse"}
_PLUMBING.add(__name__.partition(".")[0])  # the probes, as for `"RANK" in os.environ`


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
        for name, level in ("debug", logging.DEBUG), ("info", logging.INFO):
            self._record_when_disabled(name, level)

    def _record_when_disabled(self, name: str, level: int) -> None:
        """Keep what loggers are told even below their level, as a caller may lower that."""
        real_method = getattr(logging.Logger, name)

        def method(logger: logging.Logger, message: object, *args: Any, **kwargs: Any) -> None:
            if not logger.isEnabledFor(level):
                self._new_record(logger.name, level, "", 0, message, args, None)
            real_method(logger, message, *args, **kwargs)

        setattr(logging.Logger, name, method)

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
        draws = chance.draws
        record = logging.LogRecord(*args, **kwargs)
        chance.draws = draws  # its time reaches no attribute
        self.records.append(record)
        return record

    def _show_warning(self, message: object, *args: object, **kwargs: object) -> None:
        self.warnings.append(str(message))


class ReadWatcher:
    """Notes the variables and files that the subject's own code asks for, and how it first did."""

    def __init__(self, is_own: Callable[[str], bool]) -> None:
        self.variables: dict[str, str] = {}
        self.files: dict[str, str] = {}
        self.all_variables: set[str] = set()  # that any code has asked for; "" stands for all
        self.all_files: set[str] = set()
        self._is_own = is_own
        self._is_looking = True

    @contextlib.contextmanager
    def looking_away(self) -> Iterator[None]:
        """Note nothing meanwhile, as what the observer reads is not the subject's doing."""
        self._is_looking = False
        try:
            yield
        finally:
            self._is_looking = True

    def install(self, folders: Sequence[str]) -> None:
        """Start to note them, and make these folders seem to exist."""
        environ_class: Any = type(os.environ)
        real_get, real_iterate = environ_class.__getitem__, environ_class.__iter__
        real_stat, real_listdir = os.stat, os.listdir

        def is_pretended(path: object) -> bool:
            return isinstance(path, (str, os.PathLike)) and os.path.normpath(path) in folders

        def audit(event: str, args: tuple[Any, ...]) -> None:
            if event == "open":
                self._note(self.files, self.all_files, args[0], "open")
            elif event in ("os.listdir", "os.scandir"):
                self._note(self.files, self.all_files, args[0] or ".", "list")

        def stat(path: Any, *args: Any, **kwargs: Any) -> os.stat_result:
            self._note(self.files, self.all_files, path, "test")
            return real_stat(os.sep if folders and is_pretended(path) else path, *args, **kwargs)

        def listdir(path: Any = ".") -> list[Any]:
            return [] if is_pretended(path) else real_listdir(path)

        def get_variable(environ: Any, name: str) -> Any:
            self._note(self.variables, self.all_variables, name, "get")
            return real_get(environ, name)

        def iterate(environ: Any) -> Any:
            if self._is_looking:
                self.all_variables.add("")
            return real_iterate(environ)

        vars(os).update(stat=stat, listdir=listdir if folders else real_listdir)
        environ_class.__getitem__, environ_class.__iter__ = get_variable, iterate
        sys.addaudithook(audit)

    def _note(self, own: dict[str, str], by_anyone: set[str], name: object, use: str) -> None:
        if not self._is_looking or not isinstance(name, (str, os.PathLike)):
            return
        by_anyone.add(os.fspath(name))
        caller = sys._getframe(2)
        while caller.f_back and _top_package(caller) in _PLUMBING:
            caller = caller.f_back
        if self._is_own(caller.f_code.co_filename):
            own.setdefault(os.fspath(name), use)


class WatchedWords(list):  # type: ignore[type-arg]
    """A `sys.argv` that calls `on_use` before anything but the program's name is looked at."""

    on_use: Callable[[], None]


def _watch_method(name: str) -> None:
    def method(words: WatchedWords, *args: Any, **kwargs: Any) -> Any:
        if (name, args) != ("__getitem__", (0,)):
            words.on_use()
        if name == "__radd__":  # or else Python would read the list without asking it
            return args[0] + list(words)
        return getattr(list, name)(words, *args, **kwargs)

    setattr(WatchedWords, name, method)


for _name in {*vars(list), "__radd__"} - {"__new__", "__init__", "__getattribute__", "__hash__"}:
    if callable(getattr(list, _name, print)) and _name != "__class_getitem__":
        _watch_method(_name)


def _top_package(frame: types.FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]
