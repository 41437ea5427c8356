"""Pick from templates/python/runtime/ the definitions that a module reaches."""

import ast
import builtins
import functools
import importlib.resources
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from argsmith import __version__
from argsmith.render.checksum import digest
from argsmith.render.python.code import Helper
from argsmith.render.python.imports import Import, ImportSet

# In the order of a module, where a class must follow its base.
FILES = (
    *("stock", "parser", "state", "finishing", "required", "defaults", "subcommands", "modern"),
    *("positionals", "actions", "words", "predicates", "spelling", "errors", "output"),
    *("entries", "keys", "layers", "yielding", "variables", "config", "settings", "formats"),
    *("literals", "records", "collecting", "sections", "variants", "maps", "dotted"),
    *("presence", "tree", "history"),
    *("requests", "reports", "resolving", "secrecy", "sharing"),
)
_TYPING_MODULES = ("collections.abc", "typing")
_BUILT_INS = {name: Import("builtins", name) for name in dir(builtins)}


@dataclass(frozen=True)
class _Mention:
    """A place where a definition writes a name."""

    name: str
    line: int  # counted from the definition's first
    column: int


@dataclass(frozen=True)
class Definition:
    """A top-level statement of the run time: a function, a class or constants."""

    file: str
    binds: tuple[str, ...]
    lines: tuple[str, ...]
    node: ast.stmt
    outside: Mapping[str, Import]  # by name: what its file has of the standard library

    @functools.cached_property
    def mentions(self) -> tuple[_Mention, ...]:
        """Return the names that it writes. Most modules never ask, and the search is slow."""
        return _mentions(self.node, self.lines)

    @functools.cached_property
    def imports(self) -> dict[str, Import]:
        """Return what it uses of the standard library and the built-ins, by name."""
        names = [each.name for each in self.mentions]
        return {name: self.outside[name] for name in names if name in self.outside}


@functools.cache
def definitions() -> dict[str, Definition]:
    """Return every definition by each name that it binds, in the order of a module."""
    folder = importlib.resources.files("argsmith.templates") / "python" / "runtime"
    found = {}
    for file in FILES:
        for definition in _read(file, (folder / f"{file}.py").read_text(encoding="utf-8")):
            found.update(dict.fromkeys(definition.binds, definition))
    return found


def outside_names(among: set[str]) -> set[str]:
    """Return those names that the run time takes from the standard library or the built-ins."""
    return {
        name
        for definition in definitions().values()
        for name in among & definition.outside.keys()
        if name in definition.imports
    }


def shared_names() -> list[str]:
    """Return the names that a shared run time has: all but the code that imports it."""
    return [name for name, each in definitions().items() if each.file != "sharing"]


def version() -> str:
    """Return the version of the run time, which any change to its code changes."""
    source = "\n".join(line for each in definitions().values() for line in each.lines)
    return f"{__version__}+{digest(source)[:8]}"


def bundle(
    wanted: Iterable[str], renamed: Mapping[str, str], imports: ImportSet
) -> tuple[Helper, ...]:
    """Return the wanted definitions and all that they name, and add what they import."""
    reached = _reached(wanted)
    helpers = []
    for name, definition in definitions().items():
        if name == definition.binds[0] and not reached.isdisjoint(definition.binds):
            helpers.append(_helper(definition, renamed))
            _add_imports(definition, renamed, imports)
    return tuple(helpers)


def _reached(wanted: Iterable[str]) -> set[str]:
    known = definitions()
    reached: set[str] = set()
    pending = list(wanted)
    while pending:
        name = pending.pop()
        if name not in reached:
            reached.add(name)
            pending += [each.name for each in known[name].mentions if each.name in known]
    return reached


def _helper(definition: Definition, renamed: Mapping[str, str]) -> Helper:
    lines = list(definition.lines)
    changes = [mention for mention in definition.mentions if mention.name in renamed]
    for mention in sorted(changes, key=lambda mention: mention.column, reverse=True):
        line = lines[mention.line]
        end = mention.column + len(mention.name)
        lines[mention.line] = line[: mention.column] + renamed[mention.name] + line[end:]
    return Helper("".join(f"{line}\n" for line in lines), is_formatted=not changes)


def _add_imports(definition: Definition, renamed: Mapping[str, str], imports: ImportSet) -> None:
    for name, origin in definition.imports.items():
        aliased = replace(origin, alias=renamed.get(name))
        if origin.module in _TYPING_MODULES:
            imports.types.add(aliased)
        elif origin.module != "builtins" or aliased.alias:
            imports.modules.add(aliased)


def _read(file: str, source: str) -> list[Definition]:
    tree = ast.parse(source)
    lines = source.split("\n")
    outside = _BUILT_INS | _top_imports(tree.body)
    found = []
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign):
            own_lines = tuple(lines[node.lineno - 1 : node.end_lineno])
            found.append(Definition(file, _bound_names(node), own_lines, node, outside))
    return found


def _top_imports(statements: list[ast.stmt]) -> dict[str, Import]:
    """Return the imports of a file by name, except those from the run time's own files."""
    found: dict[str, Import] = {}
    for node in statements:
        match node:
            case ast.Import(names):
                found |= {alias.name: Import(alias.name) for alias in names}
            case ast.ImportFrom(str(module), names, level=0):
                found |= {alias.name: Import(module, alias.name) for alias in names}
            case ast.If(body=body):  # TYPE_CHECKING
                found |= _top_imports(body)
    return found


def _bound_names(node: ast.FunctionDef | ast.ClassDef | ast.Assign) -> tuple[str, ...]:
    if isinstance(node, ast.Assign):
        return tuple(part.id for part in ast.walk(node.targets[0]) if isinstance(part, ast.Name))
    return (node.name,)


def _mentions(node: ast.stmt, lines: tuple[str, ...]) -> tuple[_Mention, ...]:
    found = [
        _Mention(part.id, part.lineno - node.lineno, part.col_offset)
        for part in ast.walk(node)
        if isinstance(part, ast.Name)
    ]
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        found.append(_Mention(node.name, 0, lines[0].index(node.name)))
    return tuple(found)
