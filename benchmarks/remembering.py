"""Spare the runs of a mutant that cannot differ from a run of the unchanged script."""

import re
from concurrent.futures import Future

from argsmith.execution.observer.protocol import Request, Subject
from argsmith.verify.comparing import Observation
from argsmith.verify.pool import ObserverPool

_CALL_OF_ENTRY = re.compile(r"^_result = .*", re.MULTILINE)  # see `scripts/programs.py`


class RememberingPool(ObserverPool):
    """Keeps the answers about the unchanged script and its module.

    A run repeats itself. So the module's answer holds for every mutant, and the script's holds if
    the changed statement did not run.
    """

    def __init__(self) -> None:
        super().__init__()
        self.is_learning = True
        self.changed: int | None = None  # the probe that the changed statement reports, if any
        self._known: dict[object, Future[Observation]] = {}

    def submit(self, subject: Subject, request: Request) -> Future[Observation]:
        """Return the earlier answer if it holds, or else start on the request."""
        is_script = subject.lenient
        entry = subject.entry or str(_CALL_OF_ENTRY.findall(subject.source))
        key = (subject.process, entry, len(subject.helpers), request.encode())
        known = self._known.get(key)
        if known and (self.is_learning or not is_script or self._is_unaffected(known.result())):
            return known
        answer = super().submit(subject, request)
        if self.is_learning:
            self._known[key] = answer
        return answer

    def _is_unaffected(self, seen: Observation) -> bool:
        if self.changed is None or seen.unfinished:
            return False
        return self.changed not in seen.hits and self.changed not in seen.early_hits
