"""The `argsmith` command. Each subcommand's code is imported only when it runs."""

import atexit
import gc
import importlib
import io
import keyword
import os
import signal
import sys
import threading
from collections.abc import Sequence

from argsmith import command_line


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which unwinds as Ctrl-C does, so that drafts and child processes go."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    _prepare_process()
    _collect_garbage_less()
    if sys.stdout is None:
        print("argsmith: error: standard output is closed", file=sys.stderr)
        return 2
    args = command_line.parse_args(argv)
    name = f"{args.command}_" if keyword.iskeyword(args.command) else args.command

    from argsmith.diagnostics import BadInput, refusal

    try:
        status: int = importlib.import_module(f"argsmith.commands.{name}").run(args)
        sys.stdout.flush()
    except BadInput as bad:
        print(bad, file=sys.stderr)
        return 2
    except BrokenPipeError:  # such as `argsmith ... | head`
        _drop_output()
        return 141
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(refusal(f"{place}{error.strerror or error}"), file=sys.stderr)
        _flush_or_drop_output()
        return 2
    except _Terminated:
        return 143
    except KeyboardInterrupt:
        return 130
    return status


def _prepare_process() -> None:
    if sys.stderr is None:  # it is closed
        sys.stderr = io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, _terminate)


def _collect_garbage_less() -> None:
    """Spare a short run most passes over all that it has imported, a seventh of its time."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _terminate(number: int, frame: object) -> None:
    raise _Terminated


def _flush_or_drop_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:  # such as a full disk
        _drop_output()


def _drop_output() -> None:
    """Keep Python from failing once more when it flushes the output on exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
