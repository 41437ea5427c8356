"""Start an observer, and put cases to it."""

import ast
import contextlib
import json
import os
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from argsmith.diagnostics import refusal
from argsmith.execution.child import Child
from argsmith.scripts import PARAMETERS, STOP
from argsmith.verify.cases import Case
from argsmith.verify.comparing import Observation

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Subject:
    """A module to observe, and how to run it."""

    source: str
    path: str
    name: str  # its `__name__`
    search_path: tuple[str, ...]  # the first comes before the standard library, the rest after it
    package: str = ""
    program: str = "prog.py"  # `sys.argv[0]`
    lines: tuple[int, ...] = ()  # each statement's line in `path`, if `source` was rewritten
    aliases: tuple[str, ...] = ()  # other modules whose classes count as its own
    late_imports: tuple[str, ...] = ()  # modules that it imports only when it needs them
    entry: str | None = None  # what to call; None: it calls `STOP` with its result
    extends: bool = False  # whether the entry point is passed a parser
    ignore_unknown: bool = False  # how a parser that it returns is used
    one_choice: tuple[str, ...] = ()  # `choices` that are one of these strings become a list
    stand_ins: bool = False
    lenient: bool = False  # skip its own top-level statements that trip over a stand-in
    site: bool = True  # whether installed packages can be imported
    preload: bool = True
    python: str = sys.executable
    time_limit: float = 20  # seconds for a case; its imports get six times as long

    @classmethod
    def of_file(cls, path: Path, root: Path) -> "Subject":
        """A module as it is, with only the standard library and `root` to import from."""
        source = path.read_text(encoding="utf-8")
        folders = tuple(dict.fromkeys([str(root), str(path.parent)]))
        return cls(source, str(path), "subject", folders, site=False)


def rewritten(tree: ast.Module) -> tuple[str, tuple[int, ...]]:
    """`source` and `lines` for a changed tree, which another Python cannot be handed as it is."""
    lines = tuple(node.lineno for node in ast.walk(tree) if isinstance(node, ast.stmt))
    return ast.unparse(tree), lines


class Observer:
    """A running `observer.py`. It remembers its answers, and works while the caller goes on."""

    def __init__(self, subject: Subject) -> None:
        if not hasattr(os, "fork"):
            raise refusal("verify needs a system that can fork", help="on Windows, use WSL")
        self.subject = subject
        self._answers: dict[str, Observation] = {}
        self._asked: str | None = None
        with contextlib.ExitStack() as stack:
            self._child = stack.enter_context(Child())
            script = _HERE / "observer.py"
            self._child.start([script], python=subject.python, site=subject.site, pipes=True)
            helpers = {
                "clock": str(_HERE.parent / "execution" / "clock.py"),
                "confine": str(_HERE.parent / "execution" / "confine.py"),
                "standins": subject.stand_ins and str(_HERE.parent / "execution" / "standins.py"),
            }
            names = {"stop": STOP, "parameters": PARAMETERS, "scratch": str(self._child.work)}
            self._child.write_line(json.dumps({**asdict(subject), **helpers, **names}))
            self.close = stack.pop_all().close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def ask(self, case: Case, **wishes: bool) -> str:
        """Start on a case. `explore` also records coverage and reads; `describe`, the parsers."""
        request = json.dumps({**case.as_json(), **wishes})
        if request != self._asked:
            self._collect()
            if request not in self._answers:
                self._child.write_line(request)
                self._asked = request
        return request

    def observe(self, case: Case, **wishes: bool) -> Observation:
        request = self.ask(case, **wishes)
        self._collect()
        return self._answers[request]

    def _collect(self) -> None:
        if self._asked is None:
            return
        subject, limit = self.subject, self.subject.time_limit * 6
        try:
            line = self._child.read_line(limit + subject.time_limit)
        except TimeoutError:
            raise refusal(f"the imports of {subject.path} took more than {limit:g} s") from None
        if not line:
            raise refusal(
                f"{subject.python} could not load {subject.path}: {self._child.failure()}"
            )
        if not line.startswith('{"'):
            said = line.strip()[:80]
            raise refusal(f"{subject.python} is not a plain Python: it printed `{said}`")
        self._answers[self._asked] = Observation(**json.loads(line))
        self._asked = None
