"""Answer each request from a fork of this process."""

from __future__ import annotations

import argparse
import contextlib
import functools
import gc
import json
import os
import sys
from dataclasses import replace

from .forking import PausedRun, answer_of_fork, reply
from .host import Host
from .protocol import SCRATCH, Case, Request, Setup, decode
from .run import CaseRun

_MOST_PAUSED = 4


def serve() -> None:
    """Read the setup from standard input, and then answer requests until it ends."""
    # The subject gets no way to read the requests or to write among the answers.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as answers:
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        gc.disable()  # it would take most of the time of large imports
        setup = decode(requests.readline())
        assert isinstance(setup, Setup)
        server = _Server(Host(setup))
        os.dup2(nothing, 2)  # until here, it said why the subject could not be loaded
        _warm_up()
        for message in map(decode, requests):
            if isinstance(message, Setup):
                server.load(message)
            else:
                answers.write(server.answer(message))
                answers.flush()


class _Server:
    """Answers from a paused run where it can, and else from a whole one."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._paused: dict[str, PausedRun] = {}  # by what the run was started with

    def load(self, setup: Setup) -> None:
        """Go on with another subject."""
        while self._paused:
            self._paused.popitem()[1].close()
        self._host.load(setup)
        gc.collect(0)

    def answer(self, request: Request) -> bytes:
        """Return the line that holds the observation."""
        answer = None
        if request.explore and not request.afresh and request.case.namespace is None:
            answer = self._paused_run(request.case).answer(request)
        answer = answer or answer_of_fork(self._host.subject.time_limit)
        return answer or reply(lambda: self._observe(request))

    def _paused_run(self, case: Case) -> PausedRun:
        blank = Request(replace(case, argv=(), env={}, files={}, then=None), explore=True)
        key = blank.encode()
        if key not in self._paused:
            if len(self._paused) == _MOST_PAUSED:
                self._paused.pop(next(iter(self._paused))).close()
            run = functools.partial(self._observe, blank)
            self._paused[key] = PausedRun(run, self._host.subject.time_limit)
        return self._paused[key]

    def _observe(self, request: Request, paused: PausedRun | None = None) -> str:
        self._host.isolate(request.case)
        text = json.dumps(CaseRun(self._host, request, paused).observe())
        return text.replace(json.dumps(self._host.folder)[1:-1], SCRATCH)


def _warm_up() -> None:
    """Do once what every case would do again, such as compiling argparse's patterns."""
    vars(argparse).update(_=str)  # no translations are looked for
    for words in (["--a", "1", "--b", "--c", "-1", "--d", "1", "2"], ["--c"], ["x"], ["-h"]):
        parser = argparse.ArgumentParser(description="A " * 99)
        for flag, nargs in (("--a", None), ("--c", "?"), ("--d", "+"), ("--e" * 40, "*")):
            parser.add_argument(flag, nargs=nargs)
        parser.add_argument("--b", action="store_true")
        with contextlib.suppress(SystemExit):
            parser.parse_args(words)
    sys.stdout.flush()
    gc.collect()
