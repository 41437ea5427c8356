"""What names stand for, in the script and in the modules under the root."""

import ast
import builtins
import functools
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from argsmith.diagnostics import BadInput
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.symbols import Frame, SourceModule, Value
from argsmith.importers.from_argparse.evaluator.trees import call_of, reference
from argsmith.scripts import Script, syntax


@dataclass(frozen=True)
class _Export:
    """A container or object, and the name under which it can be imported."""

    value: Value  # held, so that its `id` is not used again
    home: sym.Imported


class Repository:
    """The modules under the root. Each is evaluated when one of its names is first used."""

    def __init__(self, script: Script, execute: Callable[[SourceModule], None]) -> None:
        self.script = script
        self.execute = execute
        self.modules: dict[str, SourceModule | None] = {}
        self._exports: dict[int, _Export] = {}  # by the `id` of the value

    def lookup(self, name: str, frame: Frame) -> Value:
        """Return what a name stands for in a frame."""
        if owner := frame.owner(name):
            value = owner.names[name]
            if isinstance(value, sym.Lazy):
                owner.names[name] = sym.unknown(f"`{name}` is imported in a circle")
                value = owner.names[name] = value.get()
            return value
        module = frame.module
        if name == "__file__":
            return sym.Residual(self._file_of(module))
        if name == "__doc__":
            return ast.get_docstring(module.tree, clean=False)
        if name in vars(builtins):
            return sym.Imported("builtins", name)
        source = self._defining_module(module, name, set())
        starred = [star.get() for star in module.stars]
        if source:
            return self.member(source, name)
        outside = [each for each in starred if isinstance(each, sym.Imported)]
        if len(outside) == 1:
            return sym.Imported(outside[0].module, name)
        return sym.unknown(f"`{name}` is not defined here")

    def _file_of(self, module: SourceModule) -> ast.expr:
        """Return the code with which a generated module finds a file of the repository."""
        if not self.script.gets_module_beside_it:
            spec = call_of("importlib.util:find_spec", ast.Constant(module.name))
            return ast.Attribute(spec, "origin", ast.Load())
        own_file = reference(sym.Imported("builtins", "__file__"))
        way = Path(os.path.relpath(module.path, self.script.path.parent))
        parts = [call_of("os:path.dirname", own_file), *map(ast.Constant, way.parts)]
        file = call_of("os:path.join", *parts)
        return call_of("os:path.normpath", file) if os.pardir in way.parts else file

    def member(self, module: SourceModule, name: str) -> Value:
        """Return an attribute of a module under the root. What is not settled there is imported."""
        home = sym.Imported(module.name, name)
        if name.startswith("__") and name not in module.frame.names:
            return sym.Imported(module.name).child(name)
        source = self._defining_module(module, name, set())
        value = self.lookup(name, source.frame) if source else sym.unknown(name)
        if isinstance(value, sym.Unknown) and (inner := self.module(f"{module.name}.{name}")):
            return inner
        is_registry = isinstance(value, list | dict | set) and (  # other modules fill it
            not value or name in _changed_by_functions((source or module).tree)
        )
        if isinstance(value, sym.OPEN) or is_registry:
            return home
        if isinstance(value, (*sym.SEQUENCES, dict, sym.Instance)) and not sym.parser_of(value):
            self._exports.setdefault(id(value), _Export(value, home))
        return value

    def home_of(self, value: Value) -> sym.Imported | None:
        """Return where this very container or object was imported from, if it was."""
        export = self._exports.get(id(value))
        return export.home if export else None

    def exported_as(self, home: sym.Imported) -> Value:
        """Return the container or object that was imported from there, or None."""
        return next((each.value for each in self._exports.values() if each.home == home), None)

    def bind(self, statement: ast.Import | ast.ImportFrom, frame: Frame) -> None:
        """Give a frame the names of an import statement.

        A module is followed now only if loading it changes what it has imported, such as a parser.
        """
        for name in _modules_named(statement, frame.module):
            path = self.locate(name)
            if path and _changes_its_imports(path, path.stat().st_mtime_ns):
                self.module(name)
        for alias in statement.names:
            name = alias.asname or alias.name.partition(".")[0]
            if isinstance(statement, ast.Import):
                frame.module.submodules.add(alias.name)
                frame.names[name] = self._lazy(alias.name if alias.asname else name, None, name)
                continue
            source = imported_module(statement, frame.module)
            if alias.name == "*":
                frame.module.stars.append(self._lazy(source, None, None))
            else:
                frame.names[name] = self._lazy(source, alias.name, name)

    def locate(self, name: str) -> Path | None:
        """Return the file of a module under the root, or the folder of a package that has none."""
        if name and sym.Imported(name).is_standard:
            return None
        places = [folder.joinpath(*name.split(".")) for folder in self.script.search_path]
        for place in places:
            for file in (place / "__init__.py", place.parent / f"{place.name}.py"):
                if file.is_file():
                    return file
        for place in places:
            if place.is_dir() and ("." in name or any(place.glob("*.py"))):
                return place
        return None

    def module(self, name: str) -> SourceModule | None:
        """Return a module under the root, evaluated; or None for any other."""
        if name not in self.modules:
            self.modules[name] = None
            path = self.locate(name)
            if path and (tree := _tree(path, path.stat().st_mtime_ns)):
                module = self.modules[name] = SourceModule(name, path, tree)
                module.frame.names["__name__"] = name
                self.execute(module)
        return self.modules[name]

    def _lazy(self, source: str, attribute: str | None, alias: str | None) -> sym.Lazy:
        return sym.Lazy(functools.partial(self._import, source, attribute, alias))

    def _import(self, source: str, attribute: str | None, alias: str | None) -> Value:
        module = self.module(source)
        if module is None:
            inner = self.module(f"{source}.{attribute}") if attribute else None
            return inner or sym.Imported(source, attribute, alias=alias)
        value = self.member(module, attribute) if attribute else module
        return replace(value, alias=alias) if isinstance(value, sym.Imported) else value

    def _defining_module(
        self, module: SourceModule, name: str, seen: set[SourceModule]
    ) -> SourceModule | None:
        """Return the module that defines a name: this one, or one that it takes `*` from."""
        if name in module.frame.names:
            return module
        seen.add(module)
        for star in module.stars[::-1]:
            other = star.get()
            is_new = isinstance(other, SourceModule) and other not in seen
            if is_new and (found := self._defining_module(other, name, seen)):
                return found
        return None


def imported_module(statement: ast.Import | ast.ImportFrom, importer: SourceModule) -> str:
    """Return the absolute name of the first module that a statement imports."""
    if isinstance(statement, ast.Import):
        return statement.names[0].name
    if not statement.level:
        return statement.module or ""
    parts = importer.name.split(".")
    if importer.path.stem == "__init__":
        parts.append("__init__")
    return ".".join(filter(None, (*parts[: -statement.level], statement.module)))


@functools.lru_cache(maxsize=512)
def _changed_by_functions(tree: ast.Module) -> set[str]:
    """Return the globals that a module's functions add to, as a `register` decorator does."""
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    return {
        name
        for function in functions
        for name in syntax.names_changed(ast.walk(function)) - syntax.inner_names(function)
    }


def _modules_named(statement: ast.Import | ast.ImportFrom, importer: SourceModule) -> list[str]:
    """Return the modules that a statement may load."""
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    source = imported_module(statement, importer)
    return [source, *(f"{source}.{alias.name}" for alias in statement.names)]


@functools.lru_cache(maxsize=4096)
def _changes_its_imports(path: Path, modified: int) -> bool:
    """Return whether a module's top level adds to a parser, list or dict of another module."""
    tree = _tree(path, modified)
    body = [each for each in tree.body if not syntax.is_main_guard(each)] if tree else []
    imports = [each for each in body if isinstance(each, ast.Import | ast.ImportFrom)]
    nodes = list(syntax.own_nodes(body))
    changed = syntax.names_changed(nodes) - {"os", "sys"}
    adding = [node for node in nodes if isinstance(node, ast.Call) and syntax.is_declaration(node)]
    changed |= {syntax.base_name(call.func) for call in adding} - {"argparse"}
    return not changed.isdisjoint(syntax.names_bound(imports))


@functools.lru_cache(maxsize=512)
def _tree(path: Path, _modified: int) -> ast.Module | None:
    """Return None for a file that is not Python 3: it is then treated as any outside module."""
    try:
        return ast.Module([], []) if path.is_dir() else syntax.read_tree(path)
    except BadInput:
        return None
