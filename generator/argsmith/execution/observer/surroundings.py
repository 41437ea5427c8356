"""What a subject can leave changed behind it, apart from its namespace."""

from __future__ import annotations

import hashlib
import logging
import os
import random

from .. import confine

_LONGEST_SHOWN = 2000  # characters of a file


class Surroundings:
    """The variables, the files and some settings of the process, as they are now."""

    def __init__(self, folder: str) -> None:
        self._existing = {f"variable {name}={value}" for name, value in os.environ.items()}
        self._existing.update(f"file {os.path.normpath(name)}/" for name in confine.skipped)
        self._states = {
            "the state of `random`": f"{hash(random.getstate()[1]) & 0xFFFFFFFF:08x}",
            "the root logger": _root_logger(),
        }
        for parent, folders, files in os.walk(folder):
            start = os.path.join(parent, "")[len(folder) + 1 :]
            self._existing.update(f"file {start}{name}/" for name in folders)
            for name in files:
                self._existing.add(f"file {start}{name}")
                self._states[f"the file {start}{name}"] = _contents(f"{parent}/{name}", folder)

    def made_since(self, before: Surroundings) -> list[str]:
        """Return a phrase for each variable, file and folder that has come or gone."""
        removed = [f"no {entry}" for entry in before._existing - self._existing]
        return sorted([*(self._existing - before._existing), *removed])

    def changed_since(self, before: Surroundings) -> dict[str, str]:
        """Return what each file or setting holds, if that is new."""
        earlier = before._states
        return {name: text for name, text in self._states.items() if earlier.get(name) != text}


def _root_logger() -> str:
    root = logging.getLogger()
    formats = [getattr(handler.formatter, "_fmt", None) for handler in root.handlers]
    if formats == [logging.BASIC_FORMAT]:  # as any `logging.warning` sets it up
        formats = []
    return f"level {logging.getLevelName(root.level)}, formats {formats}"


def _contents(path: str, folder: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8", errors="backslashreplace", newline="") as file:
        text = file.read()
    if len(text) <= _LONGEST_SHOWN:
        return text
    digest = hashlib.sha256(text.replace(folder, "").encode()).hexdigest()
    return f"{len(text.splitlines())} lines with the checksum {digest[:16]}"
