"""A copy of a repository in a temporary folder, in which new files can be tried."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Self


class Stage:
    """Holds copies of the Python files, and links to all else. It never writes through a link."""

    def __init__(self, top: Path, python_files: Mapping[Path, bytes]) -> None:
        self._top = Path(os.path.abspath(top))
        self._python_files = python_files
        self._temporary = tempfile.TemporaryDirectory(prefix="argsmith-")
        self._copy = Path(self._temporary.name).resolve() / self._top.name

    def __enter__(self) -> Self:
        _link_entries(self._top, self._copy)
        for path, content in self._python_files.items():
            self.write(path, content)
        return self

    def __exit__(self, *details: object) -> None:
        self._temporary.cleanup()

    def path_of(self, path: Path) -> Path:
        """Return where a path of the repository is in the copy."""
        return self._copy / Path(os.path.abspath(path)).relative_to(self._top)

    def holds(self, path: Path) -> bool:
        """Return whether a path is inside the repository."""
        return Path(os.path.abspath(path)).is_relative_to(self._top)

    def write(self, path: Path, content: bytes | str) -> Path:
        """Give a file of the repository this content in the copy, and return where that is."""
        staged = self.path_of(path)
        folder = self._copy
        for name in staged.relative_to(self._copy).parts[:-1]:
            folder /= name
            if folder.is_symlink():
                original = folder.readlink()
                folder.unlink()
                _link_entries(original, folder)
            folder.mkdir(exist_ok=True)
        staged.unlink(missing_ok=True)
        staged.write_bytes(content.encode() if isinstance(content, str) else content)
        return staged

    def without_own_paths(self, text: str) -> str:
        """Return a message with the paths of the repository in place of those of the copy."""
        top = os.path.relpath(self._top)
        start = "" if top == os.curdir else os.path.join(top, "")
        for copy in (os.path.relpath(self._copy), str(self._copy)):
            text = text.replace(os.path.join(copy, ""), start)
        return text


def _link_entries(original: Path, copy: Path) -> None:
    copy.mkdir(exist_ok=True)
    for entry in original.iterdir():
        if entry.name != "__pycache__":
            (copy / entry.name).symlink_to(entry)
