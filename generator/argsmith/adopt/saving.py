"""Write the files of an adoption: all or none, and only over what git can bring back."""

import os
from collections.abc import Sequence
from pathlib import Path

from argsmith.adopt.adoption import FileChange
from argsmith.diagnostics import BadInput, Diagnostic, refusal
from argsmith.files import real_path, write_all
from argsmith.scan.repository import git

_FORCE = "commit it first, or pass --force"


def save(changes: Sequence[FileChange], *, force: bool) -> None:
    """Make the changes. Raises `BadInput`, with nothing written, if one would lose work."""
    for change in changes:
        now = change.path.read_bytes() if os.path.lexists(change.path) else None
        if now != change.old:
            raise refusal(f"{change.path} has changed meanwhile", help="run the command again")
    edited = [each.path for each in changes if each.old is not None and not each.is_generated]
    refused = []
    for path in edited:
        if not force and (cause := _why_not_restorable(real_path(path))):
            refused.append(Diagnostic(f"nothing was written, as {path} {cause}", help=_FORCE))
    if refused:
        raise BadInput(*refused)
    write_all({change.path: change.new for change in changes})


def _why_not_restorable(file: Path) -> str | None:
    """Return why `git restore` would not give this file back as it is; None if it would."""
    listed = git(file.parent, "--literal-pathspecs", "ls-files", "--stage", "--", file.name)
    if not listed:
        return "is not tracked by git"
    in_index = listed.split()[1]
    on_disk = [
        git(file.parent, "hash-object", option, "--", file.name) or b""
        for option in (f"--path={file.name}", "--no-filters")
    ]
    return None if in_index in map(bytes.strip, on_disk) else "has changes that git does not have"
