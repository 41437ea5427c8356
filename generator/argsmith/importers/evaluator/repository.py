"""The modules under the root, and what importing from them gives."""

import ast
import builtins
import functools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from argsmith.diagnostics import BadInput
from argsmith.importers.values import (
    OPEN,
    SEQUENCES,
    Imported,
    Instance,
    Lazy,
    Module,
    Residual,
    Scope,
    Unknown,
    Value,
    parser_of,
)
from argsmith.scripts import Script, syntax


class Repository:
    def __init__(self, script: Script, execute: Callable[[Module], None]) -> None:
        self.script = script
        self.execute = execute
        self.modules: dict[str, Module | None] = {}
        self.homes: dict[int, tuple[Value, Imported]] = {}  # by `id`: where a value can be imported

    def lookup(self, name: str, scope: Scope) -> Value:
        if owner := scope.owner(name):
            value = owner.names[name]
            if isinstance(value, Lazy):
                owner.names[name] = Unknown(f"`{name}` is imported in a circle")
                value = owner.names[name] = value.get()
            return value
        module = scope.module
        if name == "__file__":
            find = ast.Constant(Imported("importlib.util", "find_spec"))  # type: ignore[arg-type]
            spec = ast.Call(find, [ast.Constant(module.name)], [])
            return Residual(ast.Attribute(spec, "origin", ast.Load()))
        if name == "__doc__":
            return ast.get_docstring(module.tree, clean=False)
        if name in vars(builtins):
            return Imported("builtins", name)
        found = self._starred(module, name, set())
        outside = [m for star in module.stars if isinstance(m := star.get(), Imported)]
        if found is None and len(outside) == 1:
            return Imported(outside[0].module, name)
        return self.member(found, name) if found else Unknown(f"`{name}` is not defined here")

    def member(self, module: Module, name: str) -> Value:
        """An attribute of a module under the root. What is not settled there is imported."""
        home = Imported(module.name, name)
        if name.startswith("__") and name not in module.scope.names:
            return Imported(module.name).child(name)
        source = self._starred(module, name, set())
        value = self.lookup(name, source.scope) if source else Unknown(name)
        if isinstance(value, Unknown) and (inner := self.module(f"{module.name}.{name}")):
            return inner
        # An empty container is a registry that other modules fill.
        if isinstance(value, OPEN) or (isinstance(value, list | dict | set) and not value):
            return home
        if isinstance(value, (*SEQUENCES, dict, Instance)) and not parser_of(value):
            self.homes.setdefault(id(value), (value, home))
        return value

    def bind(self, statement: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        for alias in statement.names:
            name = alias.asname or alias.name.partition(".")[0]
            if isinstance(statement, ast.Import):
                scope.module.submodules.add(alias.name)
                target = alias.name if alias.asname else name
                scope.names[name] = Lazy(functools.partial(self._import, target, None, name))
            elif alias.name == "*":
                source = self.absolute(statement, scope.module)
                scope.module.stars.append(Lazy(functools.partial(self._import, source, None, None)))
            else:
                source = self.absolute(statement, scope.module)
                scope.names[name] = Lazy(functools.partial(self._import, source, alias.name, name))

    def absolute(self, statement: ast.ImportFrom, module: Module) -> str:
        if not statement.level:
            return statement.module or ""
        parts = module.name.split(".") + ["__init__"] * (module.path.stem == "__init__")
        return ".".join(filter(None, (*parts[: -statement.level], statement.module)))

    def locate(self, name: str) -> Path | None:
        """The file of a module under the root, or the folder of a package that has none."""
        if name and Imported(name).standard:
            return None
        places = [folder.joinpath(*name.split(".")) for folder in self.script.search_path]
        files = [f for p in places for f in (p / "__init__.py", p.parent / f"{p.name}.py")]
        folders = (place for place in places if any(place.glob("*.py")) or "." in name)
        return next(filter(Path.is_file, files), None) or next(filter(Path.is_dir, folders), None)

    def module(self, name: str) -> Module | None:
        if name not in self.modules:
            path = self.locate(name)
            tree = path and _tree(path, path.stat().st_mtime_ns)
            module = self.modules[name] = Module(name, path, tree) if path and tree else None
            if module:
                module.scope.names["__name__"] = name
                self.execute(module)
        return self.modules[name]

    def _import(self, source: str, attribute: str | None, alias: str | None) -> Value:
        module = self.module(source)
        if module is None:
            inner = self.module(f"{source}.{attribute}") if attribute else None
            return inner or Imported(source, attribute, alias=alias)
        value = self.member(module, attribute) if attribute else module
        return replace(value, alias=alias) if isinstance(value, Imported) else value

    def _starred(self, module: Module, name: str, seen: set[Module]) -> Module | None:
        """The module that defines a name: this one, or one that it takes `*` from."""
        if name in module.scope.names:
            return module
        seen.add(module)
        for star in module.stars[::-1]:
            other = star.get()
            unseen = isinstance(other, Module) and other not in seen
            if unseen and (found := self._starred(other, name, seen)):
                return found
        return None


@functools.lru_cache(maxsize=512)
def _tree(path: Path, _modified: int) -> ast.Module | None:
    """None for a file that is not Python 3: it is then treated as any outside module."""
    try:
        return ast.Module([], []) if path.is_dir() else syntax.read_tree(path)
    except BadInput:
        return None
