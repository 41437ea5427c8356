"""A command line, with the variables and files that it runs among.

The observer loads this file too, so it must work on Python 3.8.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Invocation:
    """All that a user gives to one run of a program."""

    argv: tuple[str, ...] = ()  # without the program
    env: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)  # name -> text; a final "/": a folder

    def command_line(self, program: str) -> str:
        """Return the variables, the program and the words, quoted for a POSIX shell."""
        variables = [f"{name}={shlex.quote(value)}" for name, value in self.env.items()]
        return " ".join([*variables, shlex.join([program, *self.argv])])

    def write_files(self) -> None:
        """Make its files and folders in the working directory."""
        for name, text in self.files.items():
            os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
            if not name.endswith("/"):
                with open(name, "w", encoding="utf-8") as file:
                    file.write(text)
