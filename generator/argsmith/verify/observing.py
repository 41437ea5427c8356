"""Start an observer on a subject, and get its answers."""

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


class Observer:
    """A running observer. It can work on a case while the caller goes on."""

    def __init__(self, subject: Subject) -> None:
        if not hasattr(os, "fork"):
            raise refusal("verify needs a system that can fork", help="on Windows, use WSL")
        self._unanswered: Request | None = None
        with contextlib.ExitStack() as on_failure:
            self._child = on_failure.enter_context(Child())
            self._child.start([_PROGRAM], python=subject.python, site=subject.site, pipes=True)
            self.load(subject)
            on_failure.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        """End the observer, and whatever the subject started."""
        self._child.close()

    def load(self, subject: Subject) -> None:
        """Go on with this subject, which has the same `process` as any before it."""
        self.subject = subject
        self._child.write_line(Setup(subject, str(self._child.work), STOP, PARAMETERS).encode())

    def ask(self, case: Case) -> None:
        """Start on a case, so that `observe` has less to wait for."""
        self._send(Request(case))

    def observe(self, case: Case, *, describe: bool = False) -> Observation:
        """Return what the subject does on a case."""
        return self.answer(Request(case, describe=describe))

    def answer(self, request: Request) -> Observation:
        """Return the answer to a request, whether or not it was sent before."""
        self._send(request)
        self._unanswered = None
        return Observation(**json.loads(self._read()))

    def _send(self, request: Request) -> None:
        if request != self._unanswered:
            if self._unanswered is not None:
                self._read()
            self._child.write_line(request.encode())
            self._unanswered = request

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
