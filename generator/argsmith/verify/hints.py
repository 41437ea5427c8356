"""What the code that runs after parsing suggests trying: its constants, and what goes together."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from argsmith.diagnostics import BadInput
from argsmith.scripts import syntax

_LONGEST_WORD = 40

Scope = ast.Module | ast.FunctionDef | ast.Lambda


@dataclass
class Hints:
    """Keyed by input: an attribute of the namespace, or an environment variable."""

    words: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    clusters: dict[tuple[str, ...], None] = field(default_factory=dict)  # inputs that interact


class Code:
    """The syntax trees of the files that ran, by path."""

    def __init__(self, trees: Mapping[str, ast.Module]) -> None:
        self._trees = dict(trees)
        self._scopes: dict[str, list[ast.FunctionDef | ast.Lambda]] = {}

    def tree(self, path: str) -> ast.Module:
        if path not in self._trees:
            try:
                self._trees[path] = syntax.read_tree(Path(path))
            except (BadInput, OSError):  # it is for a newer Python, or was never a file
                self._trees[path] = ast.Module([], [])
        return self._trees[path]

    def scope_at(self, path: str, line: int) -> Scope:
        """The innermost function around a line."""
        if path not in self._scopes:
            nodes = ast.walk(self.tree(path))
            self._scopes[path] = [n for n in nodes if isinstance(n, ast.FunctionDef | ast.Lambda)]
        around = [n for n in self._scopes[path] if n.lineno <= line <= (n.end_lineno or 0)]
        return around[-1] if around else self.tree(path)

    def converter_words(self, path: str, line: int) -> list[str]:
        scope = self.scope_at(path, line)
        return [] if isinstance(scope, ast.Module) else list(_tested_words(scope))

    def hints(self, lines: Iterable[tuple[str, int]], inputs: Collection[str]) -> Hints:
        """From the whole of each function that has one of these lines."""
        found = Hints()
        for path, scope in {(p, self.scope_at(p, n)): None for p, n in sorted(set(lines))}:
            if not isinstance(scope, ast.Lambda):
                _Reader(found, inputs, self.tree(path)).read(scope.body, ())
        return found


class _Reader:
    def __init__(self, hints: Hints, inputs: Collection[str], module: ast.Module) -> None:
        self.hints, self.inputs = hints, inputs
        self.sources: dict[str, tuple[str, ...]] = {}  # local or derived name -> its inputs
        self.constants: dict[str, ast.expr] = {
            target.id: statement.value
            for statement in module.body
            if isinstance(statement, ast.Assign)
            for target in statement.targets
            if isinstance(target, ast.Name)
        }

    def read(self, block: list[ast.stmt], context: tuple[str, ...]) -> None:
        for statement in block:
            if isinstance(statement, syntax.Definition):
                continue
            head = [c for c in ast.iter_child_nodes(statement) if isinstance(c, ast.expr)]
            if any(map(syntax.is_declaration, syntax.calls(head))):
                continue
            used = self._inputs_in(head)
            for node in (node for part in head for node in ast.walk(part)):
                for name in self._inputs_in([node]) if _tests(node) else ():
                    self.hints.words[name] |= dict.fromkeys(_tested_words(node, self.constants))
            if used:
                self.hints.clusters[tuple(dict.fromkeys([*used, *context]))] = None
            for node in (node for part in head for node in ast.walk(part)):
                if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
                    name = syntax.last_name(node)
                    self.sources[name] = tuple(dict.fromkeys([*self.sources.get(name, ()), *used]))
                    if isinstance(statement, ast.Assign) and not used:
                        self.constants[name] = statement.value
            for inner in syntax.blocks(statement):
                self.read(inner, (*used, *context))

    def _inputs_in(self, parts: Iterable[ast.AST]) -> tuple[str, ...]:
        found: list[str] = []
        for node in (node for part in parts for node in ast.walk(part)):
            name = node.value if isinstance(node, ast.Constant) else syntax.last_name(node)
            if isinstance(name, str):
                found += [name] * (name in self.inputs and not isinstance(node, ast.Name))
                found += () if isinstance(node, ast.Constant) else self.sources.get(name, ())
        return tuple(dict.fromkeys(found))


def _tests(node: ast.AST) -> bool:
    """Whether its constants say something about the values that it is given."""
    if isinstance(node, ast.Call):
        methods = ("startswith", "endswith", "split", "partition", "get", "min", "max", "replace")
        return syntax.last_name(node.func) in methods
    return isinstance(node, ast.Compare)


def _tested_words(tree: ast.AST, constants: Mapping[str, ast.expr] | None = None) -> Iterator[str]:
    """Words for the constants in a tree, and for the values right beside them."""
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name) if constants and name in constants:
                yield from _tested_words(constants[name])
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
                yield from around(-number)
            case ast.Constant(value=bool()):
                pass
            case ast.Constant(value=int() | float() as number):
                yield from around(number)
            case ast.Constant(value=str() as text) if _is_word(text):
                yield text
                if text.isalnum():
                    yield f"{text}1"
                elif len(text) == 1:
                    yield from (f"1{text}2", f"1{text}2{text}3", f"a{text} b", f"50{text}")


def _is_word(text: str) -> bool:
    return len(text) <= _LONGEST_WORD and text.isprintable() and text.count(" ") < 2


def around(number: float) -> list[str]:
    """A boundary and its two neighbours."""
    if isinstance(number, int):
        return [str(number + step) for step in (0, -1, 1)]
    return [str(round(number + step, 12)) for step in (0, -0.001, 0.001)]
