"""Printing."""

from __future__ import annotations

import os
import sys


def _write(text: str) -> None:
    """Print the text, whatever the encoding, and with no traceback if that fails."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    printable = text.encode(encoding, "backslashreplace").decode(encoding)
    try:
        print(printable, end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        is_pipe = isinstance(error, BrokenPipeError)  # as in `| head`
        sys.exit(141 if is_pipe else f"cannot print: {error.strerror}")
