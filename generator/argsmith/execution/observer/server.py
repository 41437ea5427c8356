"""Answer each request from a fork of this process."""

from __future__ import annotations

import argparse
import contextlib
import gc
import json
import os
import select
import signal
import sys
import warnings

from .host import Host
from .protocol import SCRATCH, Request, Setup
from .run import CaseRun


def serve() -> None:
    """Read the setup from standard input, and then answer requests until it ends."""
    # The subject gets no way to read the requests or to write among the answers.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as answers:
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        host = Host(Setup.decode(requests.readline()))
        if host.subject.preload:
            host.preload()
        os.dup2(nothing, 2)  # until here, it said why the subject could not be loaded
        _warm_up()
        for line in requests:
            answers.write(_answer(host, Request.decode(line)).rstrip() + b"\n")
            answers.flush()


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
    gc.disable()


def _answer(host: Host, request: Request) -> bytes:
    reading, writing = os.pipe()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # an import may have started threads
        fork = os.fork()
    if fork == 0:
        try:
            _observe(host, request, writing)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        ready, _, _ = select.select([pipe], [], [], host.subject.time_limit)
        line = pipe.readline() if ready else b""
    os.kill(fork, signal.SIGKILL)
    os.waitpid(fork, 0)
    return line or json.dumps({"unfinished": "crashed" if ready else "timed out"}).encode()


def _observe(host: Host, request: Request, descriptor: int) -> None:
    host.isolate(request.case)
    text = json.dumps(CaseRun(host, request).observe())
    folder_in_json = json.dumps(host.folder)[1:-1]
    with open(descriptor, "w", encoding="ascii") as pipe:
        pipe.write(text.replace(folder_in_json, SCRATCH) + "\n")
