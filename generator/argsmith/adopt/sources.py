"""The Python files of a repository: which build a parser, and what they use of each other."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from argsmith.adopt.editing.import_line import has_module
from argsmith.adopt.editing.surroundings import Way
from argsmith.diagnostics import BadInput
from argsmith.render.stamp import has_stamp
from argsmith.scan.repository import Repository
from argsmith.scripts import TypedScript, find_typed, syntax

_DECLARES = re.compile(rb"\.\s*add_(argument|parser)\b")
_NAMES_A_LIBRARY = re.compile(rb"tyro|draccus|pyrallis|Parser")
_NAMES_A_PARSER = re.compile(rb"argparse|ArgumentParser|parser\s*\.\s*add_")


class Sources:
    """Reads each file at most once."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.selected = [path for path in repository.selected() if _is_python(path)]
        known = [path for path in repository.files if _is_python(path)]
        self.all = list(dict.fromkeys([*known, *self.selected]))
        self.contents = {path: path.read_bytes() for path in self.all}
        self._trees: dict[Path, ast.Module] = {}
        self._importers: dict[str, list[Path]] = {}  # by the last part of a module's name

    def is_generated(self, path: Path) -> bool:
        """Return whether argsmith wrote the file."""
        return has_stamp(self.contents[path].decode(errors="replace"))

    def builds_parser(self, path: Path) -> bool:
        """Return whether a file adds arguments to a parser, or seems to and cannot be read."""
        content = self.contents[path]
        if not (_DECLARES.search(content) and _NAMES_A_PARSER.search(content)):
            return False
        tree = self.tree(path)
        return not tree.body or any(map(syntax.adds_arguments, ast.walk(tree)))

    def typed_script(self, path: Path) -> TypedScript | None:
        """Return the file as a script that gives its options to a library, if it is one."""
        if _NAMES_A_LIBRARY.search(self.contents[path]) and self.tree(path).body:
            return find_typed(path, self.import_root(path))
        return None

    def tree(self, path: Path) -> ast.Module:
        """Return the tree of a file, which is empty if that is not valid Python."""
        if path not in self._trees:
            try:
                self._trees[path] = syntax.read_tree(path)
            except BadInput:
                self._trees[path] = ast.Module([], [])
        return self._trees[path]

    def names_used_from(self, script: Path) -> frozenset[str]:
        """Return the names that other files take from any module that is called as the script.

        Each attribute that those files look up on anything is among them too, after a dot.
        """
        names: set[str] = set()
        for tree in map(self.tree, self.importers_of(script)):
            names.update(_names_taken(tree, _module_name(script)))
            attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
            names.update(f".{node.attr}" for node in attributes)
        return frozenset(names)

    def importers_of(self, script: Path) -> list[Path]:
        """Return the files that use a module that is called as the script."""
        module = _module_name(script)
        if module not in self._importers:
            files = self._mentioning(module)
            self._importers[module] = [p for p in files if any(_names_taken(self.tree(p), module))]
        return [path for path in self._importers[module] if path != script]

    def ways_of_importing(self, script: Path) -> frozenset[Way]:
        """Return how the other files import a script."""
        ways: set[Way] = set()
        for tree in map(self.tree, self.importers_of(script)):
            is_bare = _module_name(script) in _modules_imported(tree)
            ways.add("by its name alone" if is_bare else "from a package")
        return frozenset(ways)

    def in_import_order(self, scripts: Sequence[Path]) -> list[Path]:
        """Return the scripts, each before those that import it."""
        imported: dict[Path, list[Path]] = {script: [] for script in scripts}
        for script in scripts:
            for importer in imported.keys() & self.importers_of(script):
                imported[importer].append(script)
        ordered: list[Path] = []

        def visit(script: Path) -> None:
            if script in imported:
                for earlier in imported.pop(script):
                    visit(earlier)
                ordered.append(script)

        for script in scripts:
            visit(script)
        return ordered

    def import_root(self, script: Path) -> Path:
        """Return the folder that the imports of a script start from."""
        folders = list(self._repository.folders_above(script))
        outside_package = [each for each in folders if not (each / "__init__.py").is_file()]
        root = outside_package[0] if outside_package else folders[-1]
        names = {name.partition(".")[0] for name in _modules_imported(self.tree(script))}
        missing = [
            name
            for name in names
            if not has_module(folders[0], name) and not has_module(root, name)
        ]
        for folder in folders:
            if any(has_module(folder, name) for name in missing):
                return folder
        has_relative_import = any(getattr(node, "level", 0) for node in self.tree(script).body)
        return folders[-1] if has_relative_import and root == folders[0] else root

    def _mentioning(self, module: str) -> list[Path]:
        """Return the files in which the name follows an `import` or a `from`."""
        name = module.encode()
        pattern = re.compile(rb"(import|from)\s[\w\s.,()\\]{0,1000}?\b%s\b" % re.escape(name))
        holding = [path for path in self.all if name in self.contents[path]]
        return [path for path in holding if pattern.search(self.contents[path])]


def _is_python(path: Path) -> bool:
    return path.suffix == ".py" and path.is_file() and not path.is_symlink()


def _module_name(script: Path) -> str:
    return script.resolve().parent.name if script.stem == "__init__" else script.stem


def _modules_imported(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


def _names_taken(tree: ast.Module, module: str) -> Iterator[str]:
    """Yield the names that a file imports from a module, or looks up in it."""
    aliases = set()
    for node in ast.walk(tree):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        is_source = (getattr(node, "module", None) or "").rpartition(".")[2] == module
        for alias in node.names:
            if is_source:
                yield from syntax.names_read(tree) if alias.name == "*" else [alias.name]
            if alias.name.rpartition(".")[2] == module:
                aliases.add(alias.asname or module)
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and syntax.last_name(node.value) in aliases:
            yield node.attr
