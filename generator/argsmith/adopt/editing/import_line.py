"""The import of a script's module: how it is spelled, and where it goes."""

import ast
from pathlib import Path
from typing import get_args

from argsmith.adopt.editing.narrowing import is_program
from argsmith.adopt.editing.surroundings import Surroundings, Way
from argsmith.scripts import Script, syntax

_WIDTH = 88


def import_text(script: Script, names: list[str], around: Surroundings) -> str:
    """Return code that imports from the module beside a script, however the script is started."""
    module, ways = around.module, _ways_of_starting(script, around)
    if len(ways) == 1:
        return _statement(f".{module}" if "from a package" in ways else module, names)
    within_package = _statement(f".{module}", names, indent="    ")
    on_its_own = _statement(module, names, indent="    ")
    return f"if __package__:\n{within_package}\nelse:\n{on_its_own}"


def _ways_of_starting(script: Script, around: Surroundings) -> frozenset[Way]:
    """Return the ways in which a script works today, as far as the source tells."""
    imports = [each for each in script.tree.body if isinstance(each, ast.Import | ast.ImportFrom)]
    if any(isinstance(each, ast.ImportFrom) and each.level for each in imports):
        return frozenset(["from a package"])
    folder = script.path.resolve().parent
    is_at_top = folder == around.top.resolve() and not (folder / "__init__.py").exists()
    if is_at_top or any(_imports_neighbour(each, script.path) for each in imports):
        return frozenset(["by its name alone"])
    if around.ways and not is_program(script):
        return around.ways
    return frozenset(get_args(Way))


def last_import_before(line: int, tree: ast.Module) -> ast.stmt | None:
    """Return the last import of the top level that is above a line."""
    imports = [each for each in tree.body if isinstance(each, ast.Import | ast.ImportFrom)]
    earlier = [each for each in imports if each.lineno < line]
    return earlier[-1] if earlier else None


def first_code(tree: ast.Module) -> ast.stmt:
    """Return the first statement that is not the docstring."""
    return tree.body[0 if ast.get_docstring(tree) is None else 1]


def free_name(name: str, tree: ast.Module) -> str:
    """Return the name, with an ending if the script uses it for something else."""
    taken = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    taken |= syntax.names_bound(tree.body)
    return f"{name}_from_schema" if name in taken else name


def _statement(module: str, names: list[str], indent: str = "") -> str:
    line = f"{indent}from {module} import {', '.join(names)}"
    if len(line) <= _WIDTH:
        return line
    lines = [f"from {module} import (", *(f"    {name}," for name in names), ")"]
    return "\n".join(indent + each for each in lines)


def _imports_neighbour(statement: ast.Import | ast.ImportFrom, script: Path) -> bool:
    """Return whether an import works only with the script's own folder on the path."""
    modules = [alias.name for alias in statement.names]
    if isinstance(statement, ast.ImportFrom):
        modules = [statement.module or ""]
    for module in modules:
        name = module.partition(".")[0]
        if name != script.stem and has_module(script.parent, name):
            return not any(has_module(each, name) for each in script.resolve().parents[1:3])
    return False


def has_module(folder: Path, name: str) -> bool:
    """Return whether a folder has a module or a package of this name."""
    return (folder / f"{name}.py").is_file() or any((folder / name).glob("*.py"))
