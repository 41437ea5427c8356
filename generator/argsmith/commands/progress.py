"""One line on a terminal that says how far a long command is."""

import sys
import time
from typing import Self

_INTERVAL = 0.1  # seconds
_ERASE = "\r\x1b[K"


class ProgressLine:
    """Writes to standard error, and only if that is a terminal. Closing it erases the line."""

    def __init__(self) -> None:
        self._is_shown = sys.stderr is not None and sys.stderr.isatty()
        self._due = 0.0

    def __enter__(self) -> Self:
        self.show("Starting")
        self._due = 0.0
        return self

    def __exit__(self, *details: object) -> None:
        self._write("")

    def show(self, text: str) -> None:
        """Put the text in place of the last, unless that has only just appeared."""
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _INTERVAL
            self._write(text)

    def _write(self, text: str) -> None:
        if self._is_shown:
            print(_ERASE + text, end="", file=sys.stderr, flush=True)
