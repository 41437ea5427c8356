"""How rendered files differ from those on disk, and making them the same."""

import difflib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Final, Literal

from argsmith.diagnostics import BadInput, Diagnostic
from argsmith.files import existing_text, remove_old_drafts, write_all
from argsmith.model.commands import Module
from argsmith.render import outputs
from argsmith.render.checksum import has_checksum, is_intact
from argsmith.render.stamp import has_stamp, plain_name, stamped_name

State = Literal[
    "current",
    "missing",
    "stale",
    "has CRLF line ends or a BOM, which its shell cannot read",
    "edited by hand",
    "not written by argsmith",
    "left over",
    "left over, and may hold edits",
]
UNREADABLE: Final = "has CRLF line ends or a BOM, which its shell cannot read"
_SHELL_SUFFIXES = (".bash", ".zsh")  # fish reads both


@dataclass(frozen=True)
class Change:
    """How one file on disk stands to the text that it should have."""

    path: Path
    state: State
    old: str | None
    new: str | None  # None: no schema gives this file any more
    protected: bool = False  # writing it would lose someone's work

    def diff(self) -> str:
        """Return the change as a unified diff."""
        old, new = (text.splitlines(keepends=True) if text else [] for text in (self.old, self.new))
        lines = difflib.unified_diff(old, new, f"{self.path} (on disk)", f"{self.path} (generated)")
        return "".join(line if line.endswith("\n") else f"{line}\n" for line in lines)


def compare(path: Path, text: str, *, keep_edits: bool) -> Change:
    """Return the change that gives a file this text. `keep_edits` protects an edited one."""
    old = existing_text(path)
    if old == text and path.suffix in _SHELL_SUFFIXES and path.read_bytes() != text.encode():
        return Change(path, UNREADABLE, old, text)
    if old is None or old == text:
        return Change(path, "missing" if old is None else "current", old, text)
    if not has_stamp(old):
        return Change(path, "not written by argsmith", old, text, protected=True)
    if not is_intact(old) and (keep_edits or has_checksum(old)):
        return Change(path, "edited by hand", old, text, protected=keep_edits)
    return Change(path, "stale", old, text)


def plan_folder(
    modules: list[Module], out: Path, kinds: Iterable[str], *, complete: bool
) -> Iterator[Change]:
    """Yield a change for each output, and for each file that is left over.

    With `complete` these are all the folder's schemas, so the files of any other are left over.
    """
    kinds = list(dict.fromkeys(kinds))
    files: dict[Path, str] = {}
    for module in modules:
        files |= {out / name: text for name, text in outputs.render(module, kinds).items()}
    yield from (compare(path, text, keep_edits=False) for path, text in files.items())
    names = {plain_name(module.name) for module in modules}
    for kind in kinds:
        for path in sorted((out / kind).glob("*")):
            if path not in files and path.is_file():
                yield from _left_over(path, kind, None if complete else names)


def _left_over(path: Path, kind: str, schemas: set[str] | None) -> Iterator[Change]:
    """Yield a change if argsmith wrote the file, under this very name, from one of `schemas`."""
    text = existing_text(path) or ""
    name = stamped_name(text)
    if name is None or (schemas is not None and name.partition(".")[0] not in schemas):
        return
    if plain_name(path.name) not in [name + suffix for suffix in outputs.KINDS[kind].suffixes]:
        return  # a copy under another name is someone's own
    yield Change(
        path, "left over" if is_intact(text) else "left over, and may hold edits", text, None
    )


def refuse_protected(changes: Iterable[Change], help: str) -> None:
    """Raise if a change would lose someone's work."""
    refused = [Diagnostic(f"{c.path} was {c.state}", help=help) for c in changes if c.protected]
    if refused:
        raise BadInput(*refused)


def apply(changes: list[Change]) -> list[str]:
    """Make the changes, and return a line about each."""
    remove_old_drafts(change.path for change in changes)
    needed = [change for change in changes if change.state != "current"]
    write_all({change.path: change.new for change in needed if change.new is not None})
    lines = []
    for change in needed:
        if change.new is not None:
            lines.append(f"wrote {change.path}")
        elif change.state == "left over":
            change.path.unlink()
            lines.append(f"removed {change.path}")
        else:
            lines.append(f"kept {change.path}: {change.state}; delete or move it")
    return lines
