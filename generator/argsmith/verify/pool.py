"""Observers that work at once, as many as there are cores for, and stay warm between subjects."""

import os
from concurrent.futures import Future, ThreadPoolExecutor

from argsmith.execution.observer.protocol import Request, Subject
from argsmith.verify.comparing import Observation
from argsmith.verify.observing import Observer


def cores() -> int:
    """Return how many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Team:
    """The observers of one `Subject.process`. A further one starts only when all are busy."""

    def __init__(self, size: int) -> None:
        self.threads = ThreadPoolExecutor(size)
        self._all: list[Observer] = []
        self._idle: list[Observer] = []

    def answer(self, subject: Subject, request: Request) -> Observation:
        try:
            observer = self._idle.pop()
        except IndexError:
            observer = Observer(subject)
            self._all.append(observer)
        if observer.subject != subject:
            observer.load(subject)
        answer = observer.answer(request)
        self._idle.append(observer)
        return answer

    def close(self) -> None:
        for wait in False, True:  # a thread ends when its observer does, and may have started one
            self.threads.shutdown(wait=wait, cancel_futures=True)
            for observer in self._all:
                observer.close()


class ObserverPool:
    """Answers requests about any subject."""

    def __init__(self) -> None:
        self.width = (cores() + 1) // 2  # observers for each of the two sides
        self._teams: dict[Subject, _Team] = {}

    def close(self) -> None:
        """End all observers."""
        while self._teams:
            self._teams.popitem()[1].close()

    def submit(self, subject: Subject, request: Request) -> Future[Observation]:
        """Start on a request."""
        process = subject.process
        if process not in self._teams:
            self._teams[process] = _Team(self.width)
        team = self._teams[process]
        return team.threads.submit(team.answer, subject, request)
