"""The packages that an interpreter has, which a child process looks at when it is first asked."""

import json
import os
import shutil
import sys
from dataclasses import dataclass, field
from typing import Self

from argsmith.diagnostics import refusal
from argsmith.execution import inspector
from argsmith.execution.child import Child

_TIME_LIMIT = 180  # seconds for one answer; a large package may have to be compiled first


@dataclass(frozen=True)
class InstalledField:
    """A field of an installed dataclass, as Python expressions that name everything in full."""

    name: str
    type: str
    value: str  # a call of `dataclasses.field`


@dataclass(frozen=True)
class InstalledClass:
    """An installed class, with the fields that it adds to those of its bases."""

    name: str
    path: str | None
    fields: list[InstalledField]


@dataclass(frozen=True)
class Installed:
    """What a name stands for. If it is neither a dataclass nor an enum, all of this is empty."""

    version: str | None = None  # of a package
    lineage: list[InstalledClass] = field(default_factory=list)  # of a dataclass, nearest first
    members: dict[str, str] = field(default_factory=dict)  # of an enum: each value's expression
    missing: str | None = None  # the module that is not installed
    error: str | None = None  # any other failure


def find_python(given: str | None) -> str:
    """Return the full path of the interpreter that `--python` names, or else of argsmith's own."""
    python = shutil.which(given) if given else sys.executable
    if python is None:
        raise refusal(f"--python `{given}` is not a program")
    return os.path.abspath(python)


class Environment:
    """The packages of one interpreter. Asking about a dotted name imports its package there."""

    def __init__(self, python: str) -> None:
        self.python = python
        self._child: Child | None = None
        self._answers: dict[str, Installed] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        if self._child:
            self._child.close()

    def look_up(self, dotted: str) -> Installed:
        """Return what a name such as `transformers.TrainingArguments` or `tyro` stands for."""
        if dotted not in self._answers:
            answer = json.loads(self._ask(dotted))
            lineage = []
            for kind in answer.pop("lineage", ()):
                fields = [InstalledField(**each) for each in kind.pop("fields")]
                lineage.append(InstalledClass(**kind, fields=fields))
            self._answers[dotted] = Installed(**answer, lineage=lineage)
        return self._answers[dotted]

    def _ask(self, dotted: str) -> str:
        if self._child is None:
            self._child = Child()
            self._child.start([inspector.__file__], python=self.python, pipes=True)
        self._child.write_line(json.dumps(dotted))
        try:
            line = self._child.read_line(_TIME_LIMIT)
        except TimeoutError:
            raise refusal(f"importing `{dotted}` took more than {_TIME_LIMIT} s") from None
        if not line.startswith("{"):
            why = f"it printed `{line.strip()[:80]}`" if line else self._child.failure()
            raise refusal(f"{self.python} could not look up `{dotted}`: {why}")
        return line
