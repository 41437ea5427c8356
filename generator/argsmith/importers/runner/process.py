"""Start the child process, with a time limit and a scratch folder."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from argsmith.importers.runner.messages import Answer, Request

TIME_LIMIT = 60.0  # seconds


def run(request: Request) -> Answer:
    with tempfile.TemporaryDirectory(prefix="argsmith-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        question, answer, work = folder / "request", folder / "answer", folder / "work"
        question.write_bytes(pickle.dumps(request))
        work.mkdir()
        process = subprocess.Popen(
            [sys.executable, "-BP", "-m", f"{__package__}.child", question, answer],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=work,
            env={**os.environ, "PYTHONHASHSEED": "0", "TMPDIR": str(work)},
            start_new_session=True,
        )
        try:
            status = process.wait(TIME_LIMIT)
        except subprocess.TimeoutExpired:
            return Answer(error=f"it did not parse within the limit of {TIME_LIMIT:g} s")
        finally:
            _end(process)
        if not answer.exists():
            return Answer(error=f"it ended with status {status} before parsing")
        found: Answer = pickle.loads(answer.read_bytes())
        return found


def _end(process: "subprocess.Popen[bytes]") -> None:
    """End the child, and whatever the script started."""
    if hasattr(os, "killpg"):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
