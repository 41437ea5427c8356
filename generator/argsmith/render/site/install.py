"""Put a built site into a folder that may hold other people's files.

A record in the folder has the checksum of each file that argsmith wrote there. Only a file that
still has that checksum is ever replaced or deleted.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from argsmith.diagnostics import refusal
from argsmith.files import existing_text, write_all

RECORD = ".argsmith-site.json"

_ELSEWHERE = "move it away, or choose another --out"


def install(files: Mapping[PurePosixPath, bytes], out: Path) -> None:
    """Write the files that differ, and delete those of ours that are no longer wanted."""
    before = _recorded(out)
    changed: dict[Path, str | bytes] = {}
    for name, data in files.items():
        found = _checksum_at(out / name)
        if found not in (None, before.get(str(name)), _checksum(data)):
            why = "has changed since argsmith wrote it" if str(name) in before else "is in the way"
            raise refusal(f"{out / name} {why}, so nothing was written", help=_ELSEWHERE)
        if found != _checksum(data):
            changed[out / name] = data
    now = {str(name): _checksum(data) for name, data in files.items()}
    write_all({**changed, out / RECORD: json.dumps({"argsmith-site": now}, indent=2) + "\n"})
    for stale in sorted(before.keys() - now.keys()):
        path = out / stale
        # The record may have come with a clone, and name a file anywhere.
        if _checksum_at(path) == before[stale] and path.resolve().is_relative_to(out.resolve()):
            path.unlink()


def _recorded(out: Path) -> dict[str, str]:
    if os.path.lexists(out) and not out.is_dir():
        raise refusal(f"{out} is not a folder", help=_ELSEWHERE)
    text = existing_text(out / RECORD)
    if text is None:
        return {}
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(text):
            case {"argsmith-site": dict(checksums)}:
                return {
                    name: text for name, text in checksums.items() if text and type(text) is str
                }
    raise refusal(f"{out / RECORD} is not argsmith's record of a site", help=_ELSEWHERE)


def _checksum_at(path: Path) -> str | None:
    """Return None if nothing is there, and what matches no checksum if it is not a plain file."""
    if not os.path.lexists(path):
        return None
    return "" if path.is_symlink() or not path.is_file() else _checksum(path.read_bytes())


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
