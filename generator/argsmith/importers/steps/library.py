"""The names that a schema declares: its functions, enums and imports."""

import ast
import itertools
import keyword
from collections.abc import Iterable
from typing import Any

from argsmith.importers.steps.code import Sourced, codes
from argsmith.importers.values import Imported, Site
from argsmith.model import names
from argsmith.schema import vocabulary

KEYWORDS = ("x-functions", "x-enums", "x-imports")
_MODULE_OWNS = frozenset(
    {"annotations", "args", "argv", "enum", "mapping", "parser", "self", "super"}
    | {*names.STANDARD, *vocabulary.MODULES, *vocabulary.TYPE_NAMES}
)
_TAKEN = _MODULE_OWNS | vocabulary.BUILT_INS | vocabulary.EXCEPTIONS | {*keyword.kwlist}


class Library:
    def __init__(self, exports: Iterable[str], refused: dict[Site, str]) -> None:
        self.refused = refused  # the statements whose steps the loader would not take, and why
        self.declared: dict[str, tuple[str, Any]] = {}  # name -> its keyword and its entry
        self.variables = set(exports)  # names that no declaration may take

    def declare(self, kind: str, wanted: str, entry: Any) -> str:
        """The name of an entry: as near to the wanted one as is free."""
        wanted = wanted.lstrip("_") if wanted.startswith("__") else wanted
        numbered = (f"{wanted}_{n}" for n in itertools.count(2))
        for name in itertools.chain([wanted], numbered):
            free = name not in _TAKEN and name not in self.variables
            if free and self.declared.setdefault(name, (kind, entry)) == (kind, entry):
                break
        return name

    def local(self, name: str) -> str:
        """What a local name of the script is called in the steps."""
        while name in self.declared or name in _MODULE_OWNS - {"argv", "mapping", "self"}:
            name += "_"
        self.variables.add(name)
        return name

    def imported(self, value: Imported) -> ast.expr:
        dotted = {"exit": "sys.exit", "quit": "sys.exit", "IOError": "OSError"}.get(
            value.dotted, value.dotted
        )
        parts = dotted.split(".")
        known = vocabulary.STANDARD_NAMES | vocabulary.BUILT_INS | vocabulary.EXCEPTIONS
        if value.standard and any(".".join(parts[:n]) in known for n in (1, 2, 3)):
            return _chain(parts)
        module, attribute, path, alias = value.module, value.attribute, value.path, value.alias
        if value.standard and module != "builtins" and (attribute or path):
            # Take the one name, so that the module's own name stays free for the standard ones.
            cut = 2 if parts[:2] == ["os", "path"] and parts[2:] else module.count(".") + 1
            module, attribute, path, alias = (
                ".".join(parts[:cut]),
                parts[cut],
                (*parts[cut + 1 :],),
                None,
            )
        wanted = alias or attribute or module.rpartition(".")[2]
        name = self.declare("x-imports", wanted, f"{module}:{attribute}" if attribute else module)
        return _chain([name, *path])

    def reached(self, data: object, also: Iterable[str] = ()) -> list[str]:
        """The declared names that a part of the schema uses, directly or not."""
        found = dict.fromkeys([*(n for code in codes(data) for n in sorted(code.uses)), *also])
        queue = list(found)
        for name in queue:
            for code in codes(self.declared[name][1]):
                queue += [other for other in sorted(code.uses) if other not in found]
                found |= dict.fromkeys(code.uses)
        return queue

    def sections(self, wanted: Iterable[str]) -> dict[str, dict[str, Sourced | str]]:
        found: dict[str, dict[str, Any]] = {kind: {} for kind in KEYWORDS}
        for name in wanted:
            kind, entry = self.declared[name]
            found[kind][name] = entry
        return {kind: entries for kind, entries in found.items() if entries}


def _chain(parts: list[str]) -> ast.expr:
    node: ast.expr = ast.Name(parts[0], ast.Load())
    for part in parts[1:]:
        node = ast.Attribute(node, part, ast.Load())
    return node
