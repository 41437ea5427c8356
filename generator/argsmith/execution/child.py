"""Start a Python process in a scratch folder, talk to it under a time limit, and clean up."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Self, cast

_TIME_TO_END = 5  # seconds


class Child:
    """One Python process and its scratch folder. Closing it ends the one and removes the other.

    The folder exists from the start, so that files can be put there for the process to read.
    """

    _process: "subprocess.Popen[bytes]"

    def __init__(self) -> None:
        self._cleanup = contextlib.ExitStack()
        scratch = tempfile.TemporaryDirectory(prefix="argsmith-", ignore_cleanup_errors=True)
        self.folder = Path(self._cleanup.enter_context(scratch)).resolve()
        self.work = self.folder / "work"  # the process's working and temporary folder
        self.work.mkdir()
        self._errors = self.folder / "errors"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def start(
        self,
        arguments: Sequence[str | Path],
        *,
        python: str = sys.executable,
        site: bool = True,
        pipes: bool = False,
    ) -> None:
        """Run `python` with these arguments and a fixed hash seed. It writes no bytecode.

        Without `site`, it cannot import installed packages. With `pipes`, `write_line` and
        `read_line` reach its standard input and output, which otherwise lead nowhere.
        """
        options = ["-B"]
        environment = {**os.environ, "PYTHONHASHSEED": "0", "TMPDIR": str(self.work)}
        if not site:
            options.append("-S")
            environment["PYTHONPATH"] = ""
        stream = subprocess.PIPE if pipes else subprocess.DEVNULL
        with self._errors.open("wb") as errors:
            self._process = subprocess.Popen(
                [python, *options, *arguments],
                stdin=stream,
                stdout=stream,
                stderr=errors,
                cwd=self.work,
                env=environment,
                start_new_session=True,
            )
        self._cleanup.callback(self._kill)

    def wait(self, time_limit: float) -> int:
        """Return the exit status, or raise `TimeoutError` after so many seconds."""
        try:
            return self._process.wait(time_limit)
        except subprocess.TimeoutExpired:
            raise TimeoutError from None

    def write_line(self, line: str) -> None:
        """Send a line. If the process has ended, the next `read_line` shows it."""
        pipe = cast(IO[bytes], self._process.stdin)
        with contextlib.suppress(BrokenPipeError):
            pipe.write(line.encode() + b"\n")
            pipe.flush()

    def read_line(self, time_limit: float) -> str:
        """Return the one line that answers the last one sent, or "" if the process has ended.

        Raise `TimeoutError` if nothing comes for so many seconds.
        """
        pipe = cast(IO[bytes], self._process.stdout)
        ready, _, _ = select.select([pipe], [], [], time_limit)
        if not ready:
            raise TimeoutError
        return pipe.readline().decode(errors="replace")

    def failure(self) -> str:
        """Return why the process ended: its last line of errors, or else its exit status."""
        with contextlib.suppress(TimeoutError):
            self.wait(_TIME_TO_END)  # it closes its pipes before it prints a traceback
        errors = self._errors.read_text(encoding="utf-8", errors="replace")
        last_line = errors.strip().rpartition("\n")[2]
        return last_line or f"exit status {self._process.wait()}"

    def close(self) -> None:
        """End the process and all that it started, and remove the folder."""
        self._cleanup.close()

    def _kill(self) -> None:
        if hasattr(os, "killpg"):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        # Leaving the `with` closes the pipes and waits for the process.
        with contextlib.suppress(BrokenPipeError), self._process:
            self._process.kill()
