"""The files of a repository, and reading one of them."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from argsmith.diagnostics import refusal
from argsmith.model.source import Source

LARGEST_FILE = 2**20  # bytes

_NOT_THE_USERS = ("__pycache__", "node_modules", "site-packages")


class Unreadable(Exception):
    """A file that the scan passes over and names. The message says why."""


class Repository:
    """A git work tree, or else a folder. All its paths are relative to the working folder."""

    def __init__(self, paths: Sequence[Path], *, with_untracked: bool = False) -> None:
        """Take the repository that holds these files and folders, or the working folder.

        `with_untracked` adds the Python files that git neither tracks nor ignores.
        """
        self._with_untracked = with_untracked
        for path in paths:
            if not path.exists():
                raise refusal(f"there is no file or folder `{path}`")
        self._paths = [relative(path) for path in paths]
        folders = [path if path.is_dir() else path.parent for path in paths] or [Path()]
        shared = Path(os.path.commonpath([os.path.abspath(folder) for folder in folders]))
        top = git(shared, "rev-parse", "--show-toplevel")
        self._is_git = top is not None
        if top is not None:
            self.root = relative(Path(os.fsdecode(top).removesuffix("\n")))
        else:
            self.root = Path() if shared.is_relative_to(Path.cwd()) else relative(shared)
        self.start = relative(shared) if paths else Path()

    @cached_property
    def files(self) -> list[Path]:
        """Return the files that git tracks, or outside git all that are the user's own."""
        if not self._is_git:
            return sorted(_walk(self.root))
        paths = self._listed("--cached")
        if self._with_untracked:
            untracked = self._listed("--others", "--exclude-standard", "--", "*.py")
            paths += [path for path in untracked if not self._is_in_foreign_folder(path)]
        return [path for path in paths if path.is_file()]

    def _is_in_foreign_folder(self, file: Path) -> bool:
        return any(map(_is_foreign, list(self.folders_above(file))[:-1]))

    def _listed(self, *options: str) -> list[Path]:
        names = (git(self.root, "ls-files", "-z", *options) or b"").split(b"\0")[:-1]
        return [relative(self.root / os.fsdecode(name)) for name in dict.fromkeys(names)]

    def selected(self) -> list[Path]:
        """Return the files to scan. A path that was named counts even if git does not track it."""
        found: list[Path] = []
        for path in self._paths or [Path()]:
            if not path.is_dir():
                found.append(path)
                continue
            prefix = os.path.join(os.path.abspath(path), "")
            inside = [file for file in self.files if os.path.abspath(file).startswith(prefix)]
            found += inside or sorted(_walk(path))
        return list(dict.fromkeys(found))

    def holds(self, path: Path) -> bool:
        """Return whether a path is inside the repository."""
        return Path(os.path.abspath(path)).is_relative_to(os.path.abspath(self.root))

    def is_called(self, name: str) -> bool:
        """Return whether the name of its folder, or the address of a remote, has this name."""
        return name.lower() in self._names

    @cached_property
    def _names(self) -> str:
        remotes = git(self.root, "config", "--get-regexp", r"^remote\..*\.url$") or b""
        return f"{self.root.resolve().name} {os.fsdecode(remotes)}".lower()

    def folders_above(self, file: Path) -> Iterator[Path]:
        """Yield the file's folder, and each one above it up to the root."""
        root = Path(os.path.abspath(self.root))
        for folder in Path(os.path.abspath(file)).parents:
            yield relative(folder)
            if folder == root or not folder.is_relative_to(root):
                return

    def ending_in(self, path: str) -> list[Path]:
        """Return the Python files whose path ends in this one."""
        namesakes = self._by_name.get(os.path.basename(path), [])
        return [file for file in namesakes if f"/{file}".endswith(f"/{path}")]

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for file in self.files:
            if file.suffix == ".py":
                found.setdefault(file.name, []).append(file)
        return found


def relative(path: Path) -> Path:
    """Return the path as seen from the working folder, with no needless `..`."""
    return Path(os.path.relpath(path))


def git(folder: Path, *words: str, given: bytes = b"") -> bytes | None:
    """Return what a git command prints; None if it fails, or there is no git."""
    command = ["git", "-C", str(folder), "-c", "core.fsmonitor=false", *words]
    try:
        done = subprocess.run(command, input=given, capture_output=True, check=False)
    except FileNotFoundError:
        return None
    return done.stdout if done.returncode == 0 else None


def read_source(path: Path) -> Source:
    """Return a file's text with no BOM and plain newlines. Bytes that are not UTF-8 are kept."""
    try:
        if not path.is_file():
            raise Unreadable("it is not a regular file")
        if path.stat().st_size > LARGEST_FILE:
            raise Unreadable(f"it is over the limit of {LARGEST_FILE // 2**20} MiB")
        text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except OSError as error:
        raise Unreadable(str(error.strerror).lower()) from None
    if "\0" in text:
        raise Unreadable("it is not UTF-8 text")
    return Source(path, text)


def _walk(top: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(top):
        inner[:] = [name for name in inner if not _is_foreign(Path(folder, name))]
        yield from (relative(Path(folder, name)) for name in names)


def _is_foreign(folder: Path) -> bool:
    """Return whether a tool keeps the folder, such as a virtual environment."""
    is_hidden = folder.name.startswith(".") and folder.name not in (".github", os.pardir)
    return is_hidden or folder.name in _NOT_THE_USERS or os.path.exists(folder / "pyvenv.cfg")
