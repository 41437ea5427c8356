"""A dataclass of an installed package, as if it were one of the repository's."""

import ast
import copy
from contextlib import suppress
from pathlib import Path

from argsmith.diagnostics import BadInput
from argsmith.execution.environment import InstalledClass
from argsmith.importers.description.notes import Origin
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.scripts import syntax

_MODULE = "<installed>"  # the name of the module of each such class


def is_installed(kind: sym.Class) -> bool:
    """Return whether a class came from `as_class`."""
    return kind.frame.module.name == _MODULE


def as_class(lineage: list[InstalledClass], fallback: Origin) -> sym.Class:
    """Return a class whose fields are as the environment gave them, on their own lines.

    One that has no source is placed at the `fallback`.
    """
    own, *bases = lineage
    path, written = _definition(own, fallback)
    places = {_field_name(each): each for each in written.body}
    node = copy.copy(written)
    node.decorator_list = [ast.Name("dataclass")]
    node.body = [each for each in written.body if not _field_name(each)]
    module = sym.SourceModule(_MODULE, path, ast.Module([], []))
    for field in own.fields:
        (statement,) = ast.parse(f"{field.name}: {field.type} = {field.value}").body
        for part in ast.walk(statement):
            ast.copy_location(part, places.get(field.name, node))
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load):
                module.frame.names[part.id] = sym.Imported(part.id)
        node.body.append(statement)
    node.body.sort(key=lambda each: each.lineno)
    kind = sym.Class(node, module.frame, (as_class(bases, fallback),) if bases else ())
    for method in node.body:
        if isinstance(method, ast.FunctionDef):
            kind.members[method.name] = sym.Function(method, module.frame, kind)
    return kind


def _definition(kind: InstalledClass, fallback: Origin) -> tuple[Path, ast.ClassDef]:
    if kind.path and kind.path.endswith(".py"):
        with suppress(BadInput, OSError):
            for node in syntax.own_nodes(syntax.read_tree(Path(kind.path)).body):
                if isinstance(node, ast.ClassDef) and node.name == kind.name:
                    return Path(kind.path), node
    (empty,) = ast.increment_lineno(ast.parse("class Installed: pass"), fallback.line - 1).body
    assert isinstance(empty, ast.ClassDef)
    return fallback.path, empty


def _field_name(statement: ast.stmt) -> str:
    return ast.unparse(statement.target) if isinstance(statement, ast.AnnAssign) else ""
