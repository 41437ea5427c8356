"""`resolve`: a whole parse for programs, which get an exception in place of an exit."""

from __future__ import annotations

import os
import sys
from typing import Any

from .parser import _settle_defaults
from .reports import _config_text, _run_and_trace
from .state import _Parse


class _Mistake(ValueError, SystemExit):
    """A usage error that a program can catch. Uncaught, it ends the program with 2."""

    prog = ""

    @property
    def code(self) -> int:  # type: ignore[override]
        # Python reads this as it exits, and so does a child of multiprocessing.
        caller = sys._getframe().f_back
        if caller is None or caller.f_code.co_name == "_bootstrap":
            sys.stderr.write(f"{self.prog}: error: {self}\n")
        return 2


def _raising(error_class: Any, parser: Any, words: Any, **requests: Any) -> Any:
    """Parse with a parser that nobody else has, and raise its error as `error_class`."""
    messages = []

    def stop(message: str) -> None:
        messages.append(message)
        raise SystemExit(2)  # which no step takes for an error of its own

    pending = [parser]
    while pending:
        pending[-1].error = stop
        pending += pending.pop()._subcommands().values()
    try:
        return parser._parse(words, None, strict=True, **requests)[0]
    except SystemExit:
        if not messages:
            raise
    error = error_class(messages[-1])
    error.prog = parser.prog
    raise error


def _resolve(
    result: Any, error_class: Any, parser: Any, argv: Any, files: Any, values: Any
) -> Any:
    """Give `result` its `args`, `config` and `sources`, and return it."""

    def finish(parse: _Parse) -> None:
        import json

        _settle_defaults(parse)
        result.config = json.loads(_config_text(parse))
        result.sources = _run_and_trace(parse)

    if isinstance(argv, str):
        raise TypeError("argv is a list of words, not one string")
    words = [str(word) for word in argv]  # of which some may be paths or numbers
    is_one_file = isinstance(files, (str, os.PathLike))
    paths = [os.fspath(path) for path in ([files] if is_one_file else files)]
    requests = {"files": paths, "mapping": values, "finish": finish}
    result.args = _raising(error_class, parser, words, **requests)
    return result
