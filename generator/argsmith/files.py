"""Reading text, and writing several files so that none is ever half written."""

import os
import secrets
import shutil
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from argsmith.diagnostics import refusal

_DRAFT = ".argsmith-{}.tmp"
_STARTED = time.time()


def real_path(path: Path) -> Path:
    """Return the absolute path with its links followed. A loop fails only when it is opened."""
    return Path(os.path.realpath(path))


def read_text(path: Path) -> str:
    """Return a file's UTF-8 text, with no BOM, and with every line ending made a newline."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        message = f"{path} is not UTF-8 text (byte {error.start})"
        raise refusal(message, help="save it as UTF-8") from None


def existing_text(path: Path) -> str | None:
    """Return the text of a file that may be anyone's, for comparing; None if it is missing."""
    if not os.path.lexists(path):
        return None
    return path.read_text(encoding="utf-8-sig", errors="replace")


def write_all(files: Mapping[Path, str | bytes]) -> None:
    """Write each content beside its file first, and rename only when all of them are there."""
    remove_old_drafts(files)
    staged: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            target = real_path(path)
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_name(_DRAFT.format(secrets.token_hex(6)))
            staged[draft] = target
            draft.write_bytes(content if isinstance(content, bytes) else content.encode())
            if target.exists():
                shutil.copymode(target, draft)
        for draft, target in staged.items():
            draft.replace(target)
    finally:
        for draft in staged:
            draft.unlink(missing_ok=True)


def remove_old_drafts(beside: Iterable[Path]) -> None:
    """Remove what a killed run has left beside these files. A newer draft is a running one's."""
    for folder in {real_path(path).parent for path in beside}:
        for draft in folder.glob(_DRAFT.format("*")):
            try:
                if draft.lstat().st_mtime < _STARTED:
                    draft.unlink()
            except FileNotFoundError:
                continue  # its own run has just renamed it
