"""A script whose options are dataclasses or a typed signature, which a library reads."""

import ast
import copy
from dataclasses import dataclass, replace
from pathlib import Path

from argsmith.scripts import syntax
from argsmith.scripts.entries import Script
from argsmith.scripts.imported_names import ImportedNames, package_root, project_folders
from argsmith.scripts.library_calls import HF_PARSER, LibraryCall, Package, library_calls

_PACKAGES: tuple[Package, ...] = ("tyro", "draccus", "pyrallis", "transformers")
_FUNCTIONS = {"transformers": HF_PARSER, "tyro": "cli", "draccus": "parse", "pyrallis": "parse"}


@dataclass(frozen=True)
class TypedScript:
    """A script, and the call that hands its options to a library."""

    script: Script  # it has no entry points of argparse's
    call: LibraryCall
    name: str = ""  # the `ENTRY` of `SCRIPT:ENTRY`
    passed_over: tuple[LibraryCall, ...] = ()  # its other calls, if no name chose this one

    @property
    def path(self) -> Path:
        """The script's file."""
        return self.script.path

    @property
    def library(self) -> Package:
        """The package that reads the command line."""
        return self.call.package

    @property
    def label(self) -> str:
        """What `import` and `verify` are given to mean it: `SCRIPT` or `SCRIPT:ENTRY`."""
        return f"{self.path}:{self.name}" if self.name else str(self.path)

    def preparation(self) -> list[ast.stmt]:
        """Return top-level code after which the call can be made, without the program's work."""
        call, body = self.call, self.script.tree.body
        holder = next(each for each in body if _holds(each, call.node))
        early = [each for each in body if each.lineno < holder.lineno]
        late = [each for each in body if each.lineno > holder.lineno]
        if isinstance(holder, syntax.Definition):  # all of the top level has run when it is called
            early += [_undecorated(holder, call), *_before_a_call_of(holder.name, late)]
        top_level = [each for each in early if not self._starts_a_program(each)]
        return [*top_level, *self._local_preparation(holder)]

    def _starts_a_program(self, statement: ast.stmt) -> bool:
        if isinstance(statement, syntax.Definition):
            return False
        parses = any(_holds(statement, other.node) for other in self.passed_over)
        return parses or syntax.is_main_guard(statement)

    def _local_preparation(self, holder: ast.stmt) -> list[ast.stmt]:
        """Return the statements in the blocks around the call that give it what it reads."""
        call = self.call
        before: list[ast.stmt] = []
        inner: ast.stmt | None = holder
        while inner:
            blocks = [b for b in syntax.blocks(inner) if any(_holds(s, call.node) for s in b)]
            block = blocks[0] if blocks else []
            inner = next((each for each in block if _holds(each, call.node)), None)
            before += block[: block.index(inner)] if inner else []
        declaring = filter(syntax.is_declaration, call.methods)
        parts = [call.target, *call.keywords.values(), *filter(None, [call.parser_class])]
        needed = syntax.names_read_by([*parts, *declaring])
        kept: list[ast.stmt] = []
        for statement in reversed(before):
            changed = syntax.names_changed(syntax.own_nodes([statement]))
            if needed & (syntax.names_bound([statement]) | changed):
                kept.insert(0, statement)
                needed |= syntax.names_read(statement)
        return [*_parameter_defaults(holder, needed), *kept]


def find_typed(path: Path, root: Path | None = None, name: str = "") -> TypedScript | None:
    """Return the script if it gives its options to a library, or if `name` is a dataclass.

    Return None for any other, and for one that also makes an argparse parser unless `name` decides.
    Nothing is run. A file that is not valid Python raises `BadInput`.
    """
    tree = syntax.read_tree(path)
    script = _as_script(path, root, tree)
    names = ImportedNames(tree, path, script.search_path)
    calls = library_calls(tree, names)
    if name:
        call = _named(name, calls, tree) or _of_class(name, calls, tree, names)
        others = tuple(each for each in calls if call and each.node is not call.node)
        return TypedScript(script, call, name, others) if call else None
    made = {names.full_name(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    if not calls or "argparse.ArgumentParser" in made:
        return None
    return TypedScript(script, calls[0], passed_over=tuple(calls[1:]))


def resolve_typed(path: Path, root: Path | None = None, name: str = "") -> TypedScript | None:
    """Do as `find_typed` does, but also follow a script that leaves the parsing to another file.

    The result is then that file: it has the function which the script calls, or the named class.
    """
    if found := find_typed(path, root, name):
        return found
    tree = syntax.read_tree(path)
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    if any(syntax.is_declaration(call) or syntax.is_parse_call(call) for call in calls):
        return None
    script = _as_script(path, root, tree)
    names = ImportedNames(tree, path, script.search_path)
    wanted = [ast.Name(name)] if name else [call.func for call in calls]
    for node in {ast.unparse(each): each for each in wanted}.values():
        if home := names.home_of(node):
            found = find_typed(home[0].path, root, home[1])
            # A class that is only made is no sign that its fields are flags.
            if found and (name or _is_in_function(found.call, home[0].tree, home[1])):
                folders = (*found.script.further_folders, *script.search_path)
                return replace(found, script=replace(found.script, further_folders=folders))
    return None


def _as_script(path: Path, root: Path | None, tree: ast.Module) -> Script:
    folders = project_folders(path, root)
    return Script(path, root or package_root(path), tree, (), False, further_folders=folders)


def _is_in_function(call: LibraryCall, tree: ast.Module, name: str) -> bool:
    functions = [each for each in tree.body if isinstance(each, ast.FunctionDef)]
    around = [
        each for each in functions if each is call.wrapped or syntax.covers(each, call.node.lineno)
    ]
    return name in (each.name for each in around)


def _named(name: str, calls: list[LibraryCall], tree: ast.Module) -> LibraryCall | None:
    """Return the call that is given this class or function, or that stands in this function."""
    for call in calls:
        given = call.target.elts if isinstance(call.target, ast.Tuple | ast.List) else [call.target]
        for target in given:
            if ast.unparse(target) == name:
                return replace(call, target=target)
    for call in calls:
        holder = next(each for each in tree.body if _holds(each, call.node))
        places = [holder.name] if isinstance(holder, syntax.Definition) else ["module", "__main__"]
        if name in places:
            return call
    return None


def _of_class(
    name: str, calls: list[LibraryCall], tree: ast.Module, names: ImportedNames
) -> LibraryCall | None:
    """Return a call for a dataclass that has none: to a library that the file uses, or to tyro."""
    for node in tree.body:
        if isinstance(node, ast.ClassDef) and node.name == name and is_dataclass(node):
            used = [call.package for call in calls]
            used += [package for package in _PACKAGES if package in names.packages]
            package: Package = used[0] if used else "tyro"
            target = ast.copy_location(ast.Name(name, ast.Load()), node)
            return LibraryCall(
                package=package, function=_FUNCTIONS[package], node=node, target=target
            )
    return None


def is_dataclass(node: ast.ClassDef) -> bool:
    """Return whether a class has a decorator that is called `dataclass`."""
    callees = [each.func if isinstance(each, ast.Call) else each for each in node.decorator_list]
    return "dataclass" in map(syntax.last_name, callees)


def _holds(statement: ast.stmt, node: ast.AST) -> bool:
    return any(inner is node for inner in ast.walk(statement))


def _parameter_defaults(holder: ast.stmt, names: set[str]) -> list[ast.stmt]:
    """Return an assignment of its default to each of these parameters of a function."""
    defaults = syntax.parameters(holder) if isinstance(holder, ast.FunctionDef) else {}
    assignments: list[ast.stmt] = []
    for name, default in defaults.items():
        if default and name in names:
            assignment = ast.copy_location(
                ast.Assign([ast.Name(name, ast.Store())], default), default
            )
            assignments.append(ast.fix_missing_locations(assignment))
    return assignments


def _undecorated(definition: syntax.Definition, call: LibraryCall) -> ast.stmt:
    """Return a definition without the decorator that would parse."""
    plain = copy.copy(definition)
    plain.decorator_list = [each for each in definition.decorator_list if each is not call.node]
    return plain


def _before_a_call_of(name: str, statements: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statements up to the first that starts a function, outside the main guard."""
    for index, statement in enumerate(statements):
        is_plain = not isinstance(statement, syntax.Definition) and not syntax.is_main_guard(
            statement
        )
        if is_plain and name in (syntax.last_name(call.func) for call in syntax.calls([statement])):
            return statements[:index]
    return statements
