"""Keep a script that is run for its parser from changing files or reaching the network.

This guards against accidents, such as post-processing that clears `--output-dir`. It is no
sandbox: extension modules and programs that the script starts are not held back.
Like `standins.py`, it runs in a child process, on Python 3.8 or later.
"""

from __future__ import annotations

import os
import sys
from typing import Any

# Audit event -> the positions of the paths that it changes.
_CHANGES = {
    "os.chmod": (0,),
    "os.chown": (0,),
    "os.link": (0, 1),
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rename": (0, 1),
    "os.rmdir": (0,),
    "os.symlink": (1,),
    "os.truncate": (0,),
    "os.utime": (0,),
    "shutil.rmtree": (0,),
}
_NETWORK = ("socket.connect", "socket.getaddrinfo", "socket.sendto", "socket.sendmsg")
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

skipped: list[str] = []  # the folders outside that the script asked for, and did not get


def confine(folder: str) -> None:
    """For the rest of this process, refuse to write outside `folder` or to connect anywhere.

    Making a folder outside seems to work, so that the script goes on to its next statement.
    """
    inside = os.path.join(os.path.realpath(folder), "")
    real_mkdir = os.mkdir

    def is_outside(path: Any) -> bool:
        if isinstance(path, int):  # a file that is already open
            return False
        real = os.path.realpath(os.fsdecode(path))
        return real != os.devnull and not os.path.join(real, "").startswith(inside)

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event in _NETWORK:
            raise PermissionError("argsmith keeps the script off the network")
        for path in _changed_paths(event, args):
            if is_outside(path):
                raise PermissionError(f"argsmith keeps the script from changing {path}")

    def mkdir(path: Any, *args: Any, **kwargs: Any) -> None:
        if is_outside(path):
            skipped.append(os.fsdecode(path))
        else:
            real_mkdir(path, *args, **kwargs)

    sys.dont_write_bytecode = True
    os.mkdir = mkdir
    sys.addaudithook(audit)


def _changed_paths(event: str, args: tuple[Any, ...]) -> list[Any]:
    """Return the paths that an audit event is about to change."""
    if event == "open":
        path, _, flags = args
        return [path] if flags & _WRITING else []
    return [args[position] for position in _CHANGES.get(event, ())]
