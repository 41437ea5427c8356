"""The classes that a `ChoiceRegistry` of draccus offers, wherever the repository registers them."""

import ast
from collections.abc import Iterator
from pathlib import Path

from argsmith.importers.from_argparse.evaluator import expressions
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.attributes import named
from argsmith.importers.from_argparse.evaluator.symbols import Frame
from argsmith.importers.from_dataclasses.source import Source
from argsmith.scripts import syntax

_REGISTER = "register_subclass"


def is_registry(kind: sym.Class | sym.Function) -> bool:
    """Return whether a class stands for a choice among its subclasses."""
    bases = kind.bases if isinstance(kind, sym.Class) else ()
    return any(
        sym.dotted_name(base).endswith(("ChoiceRegistry", "PluginRegistry")) for base in bases
    )


def registered(source: Source, registry: sym.Class) -> dict[str, sym.Class] | None:
    """Return the subclasses by their names; None if only running shows some of them."""
    found = {}
    for module in _modules(source, registry):
        decorated = {
            decorator: node.name
            for node in module.tree.body
            if isinstance(node, ast.ClassDef)
            for decorator in node.decorator_list
        }
        for call in ast.walk(module.tree):
            if not isinstance(call, ast.Call) or not _registers_with(
                source, call, registry, module.frame
            ):
                continue
            given = [*call.args, *(keyword.value for keyword in call.keywords)]
            if call in decorated:
                given.append(ast.Name(decorated[call], ast.Load()))
            match [expressions.evaluate(source.state, each, module.frame) for each in given]:
                case [str() as name, sym.Class() as kind]:
                    found[name] = kind
                case _:
                    return None
    return found or None


def usual_name(source: Source, registry: sym.Class) -> str | None:
    """Return what the registry's `default_choice_name` gives."""
    method = registry.find("default_choice_name")
    name = source.data_or(source.result(method)) if isinstance(method, sym.Function) else None
    return name if isinstance(name, str) else None


def _registers_with(source: Source, call: ast.Call, registry: sym.Class, frame: Frame) -> bool:
    if not isinstance(call.func, ast.Attribute) or call.func.attr != _REGISTER:
        return False
    owner = named(source.state, call.func.value, frame)
    return isinstance(owner, sym.Class) and registry in owner.lineage()


def _modules(source: Source, registry: sym.Class) -> Iterator[sym.SourceModule]:
    """Yield the script, the registry's module, and those of its package that register a class."""
    repository, home = source.state.repository, registry.frame.module
    modules = [home, source.frame.module]
    package = home.name.partition(".")[0]
    place = repository.locate(package)
    if place and (place.is_dir() or place.stem == "__init__"):
        folder = place if place.is_dir() else place.parent
        for file in _registering_files(folder):
            name = ".".join([package, *file.relative_to(folder).with_suffix("").parts])
            modules += filter(None, [repository.module(name.removesuffix(".__init__"))])
    for statement in syntax.own_nodes(source.frame.module.tree.body):
        if isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            modules += filter(None, [repository.module(statement.module)])
        elif isinstance(statement, ast.Import):
            modules += filter(None, (repository.module(each.name) for each in statement.names))
    yield from dict.fromkeys(modules)


def _registering_files(folder: Path) -> list[Path]:
    files = sorted(file for file in folder.rglob("*.py") if file.is_file())
    return [file for file in files if _REGISTER.encode() in file.read_bytes()]
