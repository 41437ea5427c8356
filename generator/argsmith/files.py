"""Reading text, and writing several files so that none is ever half written."""

import os
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path

from argsmith.diagnostics import refusal


def read_text(path: Path) -> str:
    """UTF-8, with a BOM dropped and every kind of line ending made a newline."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        message = f"{path} is not UTF-8 text (byte {error.start})"
        raise refusal(message, help="save it as UTF-8") from None


def existing_text(path: Path) -> str | None:
    """What is in a file that may be anyone's, for comparing; None if it is missing."""
    if not os.path.lexists(path):
        return None
    return path.read_text(encoding="utf-8-sig", errors="replace")


def write_all(files: Mapping[Path, str | bytes]) -> None:
    """Write each content beside its file first, and rename only when all of them are there."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_name(f".argsmith-{secrets.token_hex(6)}.tmp")
            staged[draft] = target
            draft.write_bytes(content if isinstance(content, bytes) else content.encode())
            if target.exists():
                shutil.copymode(target, draft)
        for draft, target in staged.items():
            draft.replace(target)
    finally:
        for draft in staged:
            draft.unlink(missing_ok=True)
