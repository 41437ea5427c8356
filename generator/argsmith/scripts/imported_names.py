"""What a file's imported names stand for, and where the modules of its repository are."""

import ast
from collections.abc import Sequence
from pathlib import Path

from argsmith.diagnostics import BadInput
from argsmith.scripts import syntax

_PROJECT_FILES = (".git", "pyproject.toml", "setup.py")
_MOST_HOPS = 6  # from a class to its base, or from a module to the one that it imports a name from


class ImportedNames:
    """The names that one file imports, anywhere in its code."""

    def __init__(self, tree: ast.Module, path: Path, folders: Sequence[Path]) -> None:
        self.tree, self.path, self._folders = tree, path, folders
        self._names: dict[str, str] = {}  # a relative import keeps its leading dots
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    package = alias.name.partition(".")[0]
                    self._names[alias.asname or package] = alias.name if alias.asname else package
            elif isinstance(node, ast.ImportFrom):
                source = "." * node.level + (f"{node.module}." if node.module else "")
                for alias in node.names:
                    self._names[alias.asname or alias.name] = source + alias.name

    @property
    def packages(self) -> set[str]:
        """The top-level packages that it imports."""
        return {name.partition(".")[0] for name in self._names.values()}

    def full_name(self, node: ast.expr) -> str:
        """Return `tyro.cli` for the `cli` of `from tyro import cli`; empty if it is no import."""
        match node:
            case ast.Name(id=name):
                return self._names.get(name, "")
            case ast.Attribute(value=owner, attr=name) if start := self.full_name(owner):
                return f"{start}.{name}"
        return ""

    def ancestry(self, node: ast.expr, hops: int = _MOST_HOPS) -> set[str]:
        """Return the full names of a class and its bases, as far as the repository shows them."""
        if not hops:
            return set()
        for statement in ast.walk(self.tree):
            if isinstance(statement, ast.ClassDef) and statement.name == ast.unparse(node):
                return {name for base in statement.bases for name in self.ancestry(base, hops - 1)}
        full_name = self.full_name(node)
        module, _, name = full_name.rpartition(".")
        if home := self._read(module or "."):
            return {full_name, *home.ancestry(ast.Name(name), hops - 1)}
        return {full_name}

    def home_of(self, node: ast.expr, hops: int = _MOST_HOPS) -> "tuple[ImportedNames, str] | None":
        """Return the file of the repository that defines an imported name, and its name there."""
        module, _, name = self.full_name(node).rpartition(".")
        home = self._read(module or ".") if name and hops else None
        if home is None:
            return None
        return home.home_of(ast.Name(name), hops - 1) or (home, name)

    def _read(self, module: str) -> "ImportedNames | None":
        """Return the names of another module, if that is a readable one of the repository."""
        inner = module.lstrip(".")
        level = len(module) - len(inner)
        folders = self.path.resolve().parents[level - 1 : level] if level else self._folders
        for place in (folder.joinpath(*inner.split(".")) for folder in folders):
            for file in (place / "__init__.py", place.parent / f"{place.name}.py"):
                if file.is_file():
                    try:
                        return ImportedNames(syntax.read_tree(file), file, self._folders)
                    except BadInput:
                        return None
        return None


def package_root(path: Path) -> Path:
    """Return the folder above the outermost package that holds a file, or else the file's own."""
    if not path.with_name("__init__.py").is_file():
        return path.parent
    return next(folder for folder in path.resolve().parents if not _is_package(folder))


def project_folders(path: Path, root: Path | None) -> tuple[Path, ...]:
    """Return where a file finds the packages of its project, once that is installed."""
    projects = [folder for folder in path.resolve().parents if _is_project(folder)]
    tops = [root.resolve()] if root else projects[:1]
    if not tops and path.resolve().is_relative_to(Path.cwd().resolve()):
        tops = [Path.cwd().resolve()]
    return tuple(folder for top in tops for folder in (top, top / "src") if folder.is_dir())


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file() and not _is_project(folder)


def _is_project(folder: Path) -> bool:
    return any((folder / name).exists() for name in _PROJECT_FILES)
