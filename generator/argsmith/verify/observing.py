"""Start an observer, and put cases to it."""

import ast
import contextlib
import json
import os
from pathlib import Path
from typing import Self

from argsmith.diagnostics import refusal
from argsmith.execution import observer
from argsmith.execution.child import Child
from argsmith.execution.observer.protocol import Case, Request, Setup, Subject
from argsmith.scripts import PARAMETERS, STOP
from argsmith.verify.comparing import Observation

_PROGRAM = Path(observer.__file__).with_name("__main__.py")


def rewritten(tree: ast.Module) -> tuple[str, tuple[int, ...]]:
    """Return a `Subject`'s `source` and `lines` for a tree, which another Python cannot take."""
    lines = tuple(node.lineno for node in ast.walk(tree) if isinstance(node, ast.stmt))
    return ast.unparse(tree), lines


class Observer:
    """A running observer. It remembers its answers, and works while the caller goes on."""

    def __init__(self, subject: Subject) -> None:
        if not hasattr(os, "fork"):
            raise refusal("verify needs a system that can fork", help="on Windows, use WSL")
        self.subject = subject
        self._answers: dict[str, Observation] = {}
        self._unanswered: str | None = None
        with contextlib.ExitStack() as on_failure:
            self._child = on_failure.enter_context(Child())
            self._child.start([_PROGRAM], python=subject.python, site=subject.site, pipes=True)
            self._child.write_line(Setup(subject, str(self._child.work), STOP, PARAMETERS).encode())
            on_failure.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        """End the observer, and whatever the subject started."""
        self._child.close()

    def ask(self, case: Case) -> None:
        """Start on a case, so that `observe` has less to wait for."""
        self.send(Request(case))

    def observe(self, case: Case, *, describe: bool = False, again: bool = False) -> Observation:
        """Return what the subject does on a case."""
        return self.answer(Request(case, describe=describe, again=again))

    def send(self, request: Request) -> None:
        """Start on a request, without waiting for its answer."""
        self._write(request.encode())

    def answer(self, request: Request) -> Observation:
        """Return the answer to a request, whether or not it was sent before."""
        line = request.encode()
        self._write(line)
        self._collect()
        return self._answers[line]

    def _write(self, line: str) -> None:
        if line != self._unanswered and line not in self._answers:
            self._collect()
            self._child.write_line(line)
            self._unanswered = line

    def _collect(self) -> None:
        if self._unanswered is not None:
            self._answers[self._unanswered] = Observation(**json.loads(self._read()))
            self._unanswered = None

    def _read(self) -> str:
        python, path = self.subject.python, self.subject.path
        for_imports = self.subject.time_limit * 6
        try:
            line = self._child.read_line(for_imports + self.subject.time_limit)
        except TimeoutError:
            raise refusal(f"the imports of {path} took more than {for_imports:g} s") from None
        if not line:
            raise refusal(f"{python} could not load {path}: {self._child.failure()}")
        if not line.startswith('{"'):
            raise refusal(f"{python} is not a plain Python: it printed `{line.strip()[:80]}`")
        return line
