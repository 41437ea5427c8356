"""What is left of a script when some of it goes, and which helpers nothing uses then."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from argsmith.adopt.editing.building import ParserCode
from argsmith.adopt.editing.leftovers import Leftovers, covers_any
from argsmith.adopt.editing.sites import Scope
from argsmith.scripts import syntax


@dataclass(frozen=True)
class _Helper:
    """The statements that define something, and the names under which it can be used."""

    statements: list[ast.stmt]
    names: set[str]


class Remains:
    """A script from which nodes are taken, one after the other."""

    def __init__(self, tree: ast.Module, used_elsewhere: Iterable[str]) -> None:
        self.removed: set[ast.AST] = set()
        self._tree = tree
        self._parents = {
            child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)
        }
        self._whole_reads: dict[ast.AST, set[str]] = {}
        self._kept: dict[ast.AST, set[str]] = {tree: {*used_elsewhere, *_announced(tree)}}

    def remove(self, nodes: Iterable[ast.AST]) -> None:
        """Take these statements or expressions out."""
        self.removed.update(nodes)

    def keep(self, names: Iterable[str], place: ast.AST) -> None:
        """Note that new code at this place reads these names."""
        for name in names:
            self._kept.setdefault(self.owner(name, place), set()).add(name)

    def is_kept(self, name: str, scope: Scope) -> bool:
        """Return whether new code reads a name, or another file does."""
        return name in self._kept.get(scope, ())

    def owner(self, name: str, place: ast.AST) -> Scope:
        """Return the scope of the variable that has this name at this place."""
        for node in self._ancestors(place):
            if isinstance(node, ast.FunctionDef) and name in syntax.inner_names(node):
                return self._tree if name in syntax.global_names(node) else node
        return self._tree

    def reads(self, scope: Scope, without: Iterable[ast.AST] = ()) -> set[str]:
        """Return the names that what remains of a scope reads, or that others use."""
        return self.own_reads(scope, without) | self._kept.get(scope, set())

    def own_reads(self, scope: Scope, without: Iterable[ast.AST] = ()) -> set[str]:
        """Return the names that what remains of a scope reads."""
        gone = self.removed | set(without)
        changed = {ancestor for node in gone for ancestor in self._ancestors(node)}
        names: set[str] = set()
        for statement in scope.body:
            names |= self._reads(statement, gone, changed)
        return names

    def has_line(self, line: int) -> bool:
        """Return whether a line is outside all the statements that go."""
        statements = (node for node in self.removed if isinstance(node, ast.stmt))
        return not any(covers_any(statement, {line}) for statement in statements)

    def remove_unused_helpers(self, leftovers: Leftovers) -> None:
        """Take out the functions, constants and parent parsers that only removed code has used."""
        count = -1
        while count < len(self.removed):
            count = len(self.removed)
            for scope, name in self._formerly_read():
                helper = self._helper(name, scope)
                if helper is None or any(map(leftovers.are_in, helper.statements)):
                    continue
                if helper.names.isdisjoint(self.reads(scope, without=helper.statements)):
                    self.remove(helper.statements)

    def lost_names(self) -> list[str]:
        """Return the names that are still read, though a statement that sets them goes."""
        bound: dict[Scope, set[str]] = {}
        for node in self.removed:
            for name in syntax.names_bound([node]):
                bound.setdefault(self.owner(name, node), set()).add(name)
        lost: set[str] = set()
        for scope, names in bound.items():
            if not self.is_gone(scope):
                lost |= names & self.reads(scope)
        return sorted(lost)

    def copied_constants(self) -> list[str]:
        """Return the globals that removed code has read as data, and that are still there."""
        assigned = [each for each in self._tree.body if isinstance(each, ast.Assign)]
        whole = [each for each in assigned if self.removed.isdisjoint([each, each.value])]
        plain = [each for each in whole if not syntax.is_declaration(each.value)]
        imports = [each for each in self._tree.body if isinstance(each, ast.ImportFrom)]
        constants = {name for name in syntax.names_bound(imports) if name.isupper()}
        remaining = syntax.names_bound(plain) | constants
        read = {name for scope, name in self._formerly_read() if scope is self._tree}
        return sorted(read & remaining)

    def is_gone(self, node: ast.AST) -> bool:
        """Return whether a node goes, or something around it does."""
        return node in self.removed or not self.removed.isdisjoint(self._ancestors(node))

    def _ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self._parents:
            node = self._parents[node]
            yield node

    def _reads(self, node: ast.AST, gone: set[ast.AST], changed: set[ast.AST]) -> set[str]:
        if node in gone:
            return set()
        if node not in changed:
            return self._reads_of_whole(node)
        names: set[str] = set()
        for child in ast.iter_child_nodes(node):
            names |= self._reads(child, gone, changed)
        return names - syntax.inner_names(node)

    def _reads_of_whole(self, node: ast.AST) -> set[str]:
        if node not in self._whole_reads:
            self._whole_reads[node] = syntax.names_read(node)
        return self._whole_reads[node]

    def _formerly_read(self) -> list[tuple[Scope, str]]:
        places = {}  # one for each name in a block, as finding its scope takes time
        for node in self.removed:
            for name in self._reads_of_whole(node):
                places[self._parents[node], name] = node
        found = {(self.owner(name, node), name) for (_, name), node in places.items()}
        return sorted(found, key=lambda pair: (getattr(pair[0], "lineno", 0), pair[1]))

    def _helper(self, name: str, scope: Scope) -> _Helper | None:
        """Return what defines a name; None if nothing does, or if that does more besides."""
        nodes = syntax.own_nodes(scope.body)
        every = [node for node in nodes if isinstance(node, ast.stmt) and _is_simple(node)]
        simple = [each for each in every if not self.is_gone(each)]
        binding = [each for each in simple if name in syntax.names_bound([each])]
        if len(binding) == 1 and _declares(binding[0]):
            rest = [each for each in every if each.lineno >= binding[0].lineno]
            code = ParserCode(name, rest)
            adding = [each for each in code.statements if not self.is_gone(each)]
            if all(map(_declares, adding)):
                return _Helper(adding, code.variables)
        if not binding or not all(map(_only_defines, binding)):
            return None
        return _Helper(binding, syntax.names_bound(binding))


def _declares(statement: ast.stmt) -> bool:
    return any(map(syntax.is_declaration, syntax.calls([statement])))


def _is_simple(statement: ast.stmt) -> bool:
    return isinstance(statement, syntax.Definition) or not syntax.is_compound(statement)


def _only_defines(statement: ast.stmt) -> bool:
    """Return whether a statement gives a name its value, and does nothing else that matters."""
    match statement:
        case ast.FunctionDef(decorator_list=[]) | ast.ClassDef(decorator_list=[]):
            return True
        case ast.Assign([ast.Name()]) | ast.AnnAssign(ast.Name()):
            return True
        case ast.Import([ast.alias("argparse")]) | ast.ImportFrom("argparse"):
            return True
    return False


def _announced(tree: ast.Module) -> Iterator[str]:
    """Yield the names in `__all__`, and those that a function declares `global`."""
    for node in ast.walk(tree):
        match node:
            case ast.Global(names):
                yield from names
            case ast.Assign([ast.Name("__all__")], value) | ast.AugAssign(
                ast.Name("__all__"), _, value
            ):
                texts = [part.value for part in ast.walk(value) if isinstance(part, ast.Constant)]
                yield from map(str, texts)
