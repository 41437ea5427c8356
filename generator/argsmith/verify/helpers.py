"""The user's other files whose functions run after parsing. Each gets probes once it has."""

from collections.abc import Iterable
from pathlib import Path

from argsmith.diagnostics import BadInput
from argsmith.execution.observer.protocol import Rewritten
from argsmith.scripts import syntax
from argsmith.verify.goals import ProbedFile, ProbeNumbers
from argsmith.verify.probing import probed


class Helpers:
    """The files that have been found so far."""

    def __init__(self, numbers: ProbeNumbers) -> None:
        self.files: dict[str, ProbedFile] = {}
        self.sources: tuple[Rewritten, ...] = ()
        self.unreadable: set[str] = set()  # written for a newer Python than ours
        self._numbers = numbers

    def add(self, paths: Iterable[str]) -> list[ProbedFile]:
        """Probe those of the files that are new, and return them."""
        added = []
        for path in sorted(set(paths) - self.files.keys() - self.unreadable):
            try:
                self.files[path] = probed(path, syntax.read_tree(Path(path)), self._numbers)
            except BadInput:
                self.unreadable.add(path)
            else:
                added.append(self.files[path])
        self.sources += tuple(file.rewritten for file in added)
        return added
