"""The schemas of a project as they were at a git revision."""

import contextlib
import os
import tempfile
from pathlib import Path

from argsmith.diagnostics import BadInput, Diagnostic, refusal
from argsmith.model.commands import Module
from argsmith.scan.repository import git, relative
from argsmith.schema.file_names import SUFFIXES
from argsmith.schema.loader import load


class Revision:
    """One commit of the repository that holds the working folder."""

    def __init__(self, name: str) -> None:
        self.name = name
        top = git(Path(), "rev-parse", "--show-toplevel")
        if top is None:
            raise refusal("--against needs a git repository, and this folder is in none")
        self._root = Path(os.fsdecode(top).removesuffix("\n"))
        found = git(Path(), "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
        if found is None:
            hint = "name a branch, a tag or a commit; a shallow clone may have to fetch it first"
            raise refusal(f"git knows no revision `{name}`", help=hint)
        self._commit = found.decode().strip()
        self._earlier_names: dict[Path, Path] = {}
        self._deleted: list[Path] = []
        self._read_moves()

    def load(self, schema: Path) -> Module | None:
        """Return a schema with the fragments of that time; None if it did not exist."""
        path = self._earlier_names.get(relative(schema), relative(schema))
        here = Path.cwd()
        if self._content(here / path) is None:
            return None
        with tempfile.TemporaryDirectory() as scratch:
            # The copies get the same relative paths, which reports then show.
            mirror = Path(scratch, *here.parts[1:])
            mirror.mkdir(parents=True, exist_ok=True)
            with contextlib.chdir(mirror):
                try:
                    return load(path, provide=lambda file: self._copy(here / file, file))
                except BadInput as bad:
                    heading = Diagnostic(f"{path} does not load as it was at {self.name}")
                    raise BadInput(heading, *bad.diagnostics) from None

    def deleted_schemas(self) -> dict[Path, Module]:
        """Return the schemas that the revision has, and the work tree does not."""
        found = {}
        for path in self._deleted:
            if path.suffix in SUFFIXES and b"x-argsmith" in (self._content(path) or b""):
                with contextlib.suppress(BadInput):  # such as a fragment
                    found[path] = self.load(path)
        return {path: module for path, module in found.items() if module}

    def _read_moves(self) -> None:
        options = ["--name-status", "-z", "--find-renames", "--diff-filter=RD", "--no-relative"]
        fields = (git(self._root, "diff", *options, self._commit, "--") or b"").split(b"\0")[:-1]
        names = map(os.fsdecode, fields)
        for status in names:
            earlier = relative(self._root / next(names))
            if status == "D":
                self._deleted.append(earlier)
            else:
                self._earlier_names[relative(self._root / next(names))] = earlier

    def _copy(self, original: Path, copy: Path) -> None:
        content = self._content(original)
        if content is not None and not copy.is_absolute():
            Path(os.path.abspath(copy)).parent.mkdir(parents=True, exist_ok=True)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)

    def _content(self, path: Path) -> bytes | None:
        """Return a file's bytes at the revision. One outside the repository is as it is today."""
        path = Path(os.path.abspath(path))
        if not path.is_relative_to(self._root):
            return path.read_bytes() if path.is_file() else None
        name = os.fsencode(f"{self._commit}:{path.relative_to(self._root)}\n")
        answer = git(self._root, "cat-file", "--batch", "--follow-symlinks", given=name) or b""
        heading, _, content = answer.partition(b"\n")
        return content[:-1] if heading.split()[1:2] == [b"blob"] else None
