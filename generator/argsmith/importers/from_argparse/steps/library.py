"""The names that a description declares: its functions, enums and imports."""

import ast
import keyword
from collections.abc import Iterable

from argsmith.importers.description.declarations import Declaration, ImportDeclaration
from argsmith.importers.from_argparse.evaluator.symbols import Imported
from argsmith.model import names
from argsmith.schema import vocabulary

# What a generated module uses itself.
_NOT_FOR_LOCALS = frozenset(
    {"annotations", "args", "enum", "parser", "super"}
    | {*names.STANDARD, *vocabulary.MODULES, *vocabulary.TYPE_NAMES}
)
_NOT_FOR_DECLARATIONS = _NOT_FOR_LOCALS.union(
    {"argv", "mapping", "self"}, vocabulary.BUILT_INS, vocabulary.EXCEPTIONS, keyword.kwlist
)
_NEED_NO_IMPORT = vocabulary.STANDARD_NAMES | vocabulary.BUILT_INS | vocabulary.EXCEPTIONS
_SYNONYMS = {"exit": "sys.exit", "quit": "sys.exit", "IOError": "OSError"}


class Library:
    """The declarations of one script, which its entry points share."""

    def __init__(self, exports: Iterable[str]) -> None:
        self.declarations: dict[str, Declaration] = {}
        self.reserved = set(exports)  # also parameters and locals; no declaration may take these

    def copy(self) -> "Library":
        """Return a library for a reading that may be thrown away."""
        library = Library(self.reserved)
        library.declarations.update(self.declarations)
        return library

    def declare(self, wanted: str, declaration: Declaration) -> str:
        """Return the name of a declaration: as near to the wanted one as is free."""
        if wanted.startswith("__"):
            wanted = wanted.lstrip("_")
        name, number = wanted, 1
        while not self._is_free_for(name, declaration):
            number += 1
            name = f"{wanted}_{number}"
        self.declarations.setdefault(name, declaration)
        return name

    def free_name(self, wanted: str) -> str:
        """Return a name that nothing has yet: as near to the wanted one as is free."""
        name, number = wanted, 1
        while name in self.declarations or name in self.reserved or name in _NOT_FOR_DECLARATIONS:
            number += 1
            name = f"{wanted}_{number}"
        return name

    def local(self, name: str) -> str:
        """Return what a local name of the script is called in the steps."""
        while name in self.declarations or name in _NOT_FOR_LOCALS:
            name += "_"
        self.reserved.add(name)
        return name

    def imported(self, value: Imported) -> ast.expr:
        """Return the expression for an imported value, and declare the import if it needs one."""
        parts = _SYNONYMS.get(value.dotted, value.dotted).split(".")
        prefixes = {".".join(parts[:length]) for length in (1, 2, 3)}
        if value.is_standard and prefixes & _NEED_NO_IMPORT:
            return _dotted(parts)
        if value.is_standard and value.module != "builtins" and (value.attribute or value.path):
            # Take the one name, so that the module's own name stays free for the standard ones.
            is_in_os_path = value.dotted.startswith("os.path.")
            depth = 2 if is_in_os_path else len(value.module.split("."))
            value = Imported(".".join(parts[:depth]), parts[depth], tuple(parts[depth + 1 :]))
        wanted = value.alias or value.attribute or value.module.rpartition(".")[2]
        name = self.declare(wanted, ImportDeclaration(value.module, value.attribute))
        return _dotted([name, *value.path])

    def _is_free_for(self, name: str, declaration: Declaration) -> bool:
        if name in _NOT_FOR_DECLARATIONS or name in self.reserved:
            return False
        return self.declarations.get(name, declaration) == declaration


def _dotted(parts: list[str]) -> ast.expr:
    node: ast.expr = ast.Name(parts[0], ast.Load())
    for part in parts[1:]:
        node = ast.Attribute(node, part, ast.Load())
    return node
