"""The import statements of a file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from argsmith.model.commands import HostImport
from argsmith.render.python import code


@dataclass(frozen=True)
class Import:
    """One name that an import statement binds."""

    module: str
    attribute: str | None = None
    alias: str | None = None

    @classmethod
    def of(cls, source: HostImport) -> "Import":
        """Return the usual way to import a name of the host repository."""
        package, _, last = source.module.rpartition(".")
        if source.attribute is None and package and last == source.name:
            return cls(package, last)
        is_renamed = (source.attribute or source.module) != source.name
        return cls(source.module, source.attribute, source.name if is_renamed else None)

    @property
    def bound(self) -> str:
        """Return what follows the word `import`."""
        name = self.attribute or self.module
        return f"{name} as {self.alias}" if self.alias else name


def import_lines(imports: Iterable[Import]) -> tuple[str, ...]:
    """Return the statements in isort's order, with one for all plain names of a module."""
    lines = set()
    plain_names: dict[str, list[str]] = {}
    for each in imports:
        if each.attribute is None:
            lines.add(f"import {each.bound}")
        elif each.alias:
            lines.add(f"from {each.module} import {each.bound}")
        else:
            plain_names.setdefault(each.module, []).append(each.bound)
    for module, names in plain_names.items():
        lines.add(f"from {module} import {', '.join(sorted(names, key=name_order))}")
    return tuple(sorted(lines, key=lambda line: (line.startswith("from "), line.lower(), line)))


def name_order(name: str) -> tuple[int, list[str]]:
    """Return the key by which isort orders names: constants, classes, then the rest."""
    if name.isupper() and len(name) > 1:
        rank = 0
    elif name[0].isupper():
        rank = 1
    else:
        rank = 2
    parts = re.split(r"(\d+)", name)
    return rank, [part.zfill(20) if part.isdigit() else part for part in parts]


class ImportSet:
    """What the top of a file imports, as far as it is known."""

    def __init__(self) -> None:
        self.modules = {Import("argparse")}
        self.types: set[Import] = set()  # only annotations name these, and are never evaluated
        self.host_types: set[Import] = set()  # the same, of the host repository

    def add_type(self, name: str) -> str:
        """Import one of the names that `typing` has, such as `Any`, and return it."""
        is_abstract = name in ("Callable", "Iterable", "Mapping", "Sequence")
        self.types.add(Import("collections.abc" if is_abstract else "typing", name))
        return name

    def sorted(self) -> code.Imports:
        """Return the statements."""
        return code.Imports(
            modules=import_lines(self.modules),
            types=import_lines(self.types - self.modules),
            host_types=import_lines(self.host_types - self.types - self.modules),
        )
