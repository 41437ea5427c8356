"""How rendered files differ from those on disk, and making them the same."""

import difflib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from argsmith.diagnostics import BadInput, Diagnostic
from argsmith.files import existing_text, write_all
from argsmith.model.commands import Module
from argsmith.render import outputs
from argsmith.render.checksum import is_intact
from argsmith.render.stamp import plain_name, stamped_name

State = Literal[
    "current", "missing", "stale", "edited by hand", "not written by argsmith", "left over"
]


@dataclass(frozen=True)
class Change:
    path: Path
    state: State
    old: str | None
    new: str | None  # None: the file is to go
    protected: bool = False  # writing it would lose someone's work

    def diff(self) -> str:
        old, new = (text.splitlines(keepends=True) if text else [] for text in (self.old, self.new))
        lines = difflib.unified_diff(old, new, f"{self.path} (on disk)", f"{self.path} (generated)")
        return "".join(line if line.endswith("\n") else f"{line}\n" for line in lines)


def compare(path: Path, text: str, *, keep_edits: bool) -> Change:
    """`keep_edits` protects a file of ours that fails its checksum."""
    old = existing_text(path)
    if old is None or old == text:
        return Change(path, "missing" if old is None else "current", old, text)
    if stamped_name(old) is None:
        return Change(path, "not written by argsmith", old, text, protected=True)
    if (keep_edits or is_intact(text)) and not is_intact(old):
        return Change(path, "edited by hand", old, text, protected=keep_edits)
    return Change(path, "stale", old, text)


def plan_folder(
    modules: list[Module], out: Path, kinds: Iterable[str], *, complete: bool
) -> Iterator[Change]:
    """With `complete` these are all the folder's schemas, so another's files are left over."""
    kinds = list(dict.fromkeys(kinds))
    files = {out / name: t for m in modules for name, t in outputs.render(m, kinds).items()}
    yield from (compare(path, text, keep_edits=False) for path, text in files.items())
    names = {plain_name(module.name) for module in modules}
    for path in sorted(path for kind in kinds for path in (out / kind).glob("*")):
        old = existing_text(path) if path not in files and path.is_file() else None
        name = old and stamped_name(old)
        # A copy under another name is someone's own.
        is_output = name == plain_name(path.name.partition(".")[0])
        if is_output and (complete or name in names):
            yield Change(path, "left over", old, None)


def refuse_protected(changes: Iterable[Change], help: str) -> None:
    refused = [Diagnostic(f"{c.path} was {c.state}", help=help) for c in changes if c.protected]
    if refused:
        raise BadInput(*refused)


def apply(changes: Iterable[Change]) -> list[str]:
    """Make the changes, and return a line about each."""
    needed = [change for change in changes if change.state != "current"]
    write_all({change.path: change.new for change in needed if change.new is not None})
    for change in needed:
        if change.new is None:
            change.path.unlink()
    return [f"{'removed' if c.new is None else 'wrote'} {c.path}" for c in needed]
