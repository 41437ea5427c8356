"""Get each answer from a new process, which is a fork of one that has done the common work."""

from __future__ import annotations

import json
import os
import select
import signal
import warnings
from collections.abc import Callable
from typing import NoReturn

from .protocol import Request, decode

_reply_to: int | None = None  # in a fork, the descriptor for its answer


def answer_of_fork(time_limit: float) -> bytes | None:
    """Fork, and return the fork's answer. In the fork, return None: it must end with `reply`."""
    global _reply_to
    reading, writing = os.pipe()
    fork = _fork()
    if fork == 0:
        _reply_to = writing
        return None
    os.close(writing)
    with open(reading, "rb") as pipe:
        ready, _, _ = select.select([pipe], [], [], time_limit)
        line = pipe.readline() if ready else b""
    _end(fork)
    failure = {"unfinished": "crashed" if ready else "timed out"}
    return line or json.dumps(failure).encode() + b"\n"


def reply(make_answer: Callable[[], str]) -> NoReturn:
    """End this fork with an answer, if one is waited for."""
    try:
        answer = make_answer()
        if _reply_to is not None:
            with open(_reply_to, "w", encoding="ascii") as pipe:
                pipe.write(answer + "\n")
    finally:
        os._exit(0)


class PausedRun:
    """A fork that runs the subject until it needs its case, and goes on from there for each."""

    def __init__(self, run: Callable[[PausedRun], str], time_limit: float) -> None:
        """`run` is called in the fork. It calls `wait` to pause, and returns a case's answer."""
        self._time_limit = time_limit
        requests, answers = os.pipe(), os.pipe()
        self._fork = _fork()
        is_fork = self._fork == 0
        incoming, outgoing = (requests, answers) if is_fork else (answers, requests)
        os.close(incoming[1])
        os.close(outgoing[0])
        self._incoming, self._outgoing = open(incoming[0], "rb"), outgoing[1]  # noqa: SIM115
        if is_fork:
            reply(lambda: run(self))
        self._is_waiting = self._read(time_limit) == b"\n"

    def answer(self, request: Request) -> bytes | None:
        """Return the answer; None if the run has ended, or has gone too far for this case."""
        if not self._is_waiting:
            return None
        self._write(request.encode().encode() + b"\n")
        line = self._read(2 * self._time_limit)
        self._is_waiting = bool(line)
        return line if line.strip() else None

    def close(self) -> None:
        """End the fork."""
        _end(self._fork)
        self._incoming.close()
        os.close(self._outgoing)

    def wait(self, can_take: Callable[[Request], bool]) -> Request:
        """In the fork: return once for each request that it can take, each time in a new fork."""
        self._write(b"\n")
        for line in self._incoming:
            request = decode(line)
            assert isinstance(request, Request)
            answer = answer_of_fork(self._time_limit) if can_take(request) else b"\n"
            if answer is None:
                return request
            self._write(answer)
        os._exit(0)

    def _read(self, time_limit: float) -> bytes:
        ready, _, _ = select.select([self._incoming], [], [], time_limit)
        return self._incoming.readline() if ready else b""

    def _write(self, line: bytes) -> None:
        with open(self._outgoing, "wb", closefd=False) as pipe:
            pipe.write(line)


def _fork() -> int:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # an import may have started threads
        return os.fork()


def _end(fork: int) -> None:
    os.kill(fork, signal.SIGKILL)
    os.waitpid(fork, 0)
