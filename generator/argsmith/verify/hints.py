"""What the code that runs after parsing suggests trying: its constants, and what goes together.

That code is the script's own statements on one side, and the schema's steps on the other.
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from argsmith.analysis.samples import words_around, words_like
from argsmith.diagnostics import BadInput
from argsmith.model import steps as s
from argsmith.model.arguments import Argument
from argsmith.model.readers import converters_of
from argsmith.model.steps import Function, Step
from argsmith.scripts import syntax

_LONGEST_WORD = 40
# The constants in a call of one of these say something about the values that it is given.
_TESTING_CALLS = ("startswith", "endswith", "split", "partition", "get", "min", "max", "replace")

Inputs = tuple[str, ...]  # attributes of the namespace, and environment variables


class ScriptCode:
    """The syntax trees of the user's files, by path."""

    def __init__(self, path: str, tree: ast.Module) -> None:
        self._trees = {path: tree}
        self._functions: dict[str, list[ast.FunctionDef | ast.Lambda]] = {}

    def tree(self, path: str) -> ast.Module:
        """Return a file's tree, which is empty if it is for a newer Python or is not a file."""
        if path not in self._trees:
            try:
                self._trees[path] = syntax.read_tree(Path(path))
            except (BadInput, OSError):
                self._trees[path] = ast.Module([], [])
        return self._trees[path]

    def scope_at(self, path: str, line: int) -> ast.Module | ast.FunctionDef | ast.Lambda:
        """Return the innermost function around a line, or else the whole file."""
        if path not in self._functions:
            nodes = ast.walk(self.tree(path))
            self._functions[path] = [
                n for n in nodes if isinstance(n, ast.FunctionDef | ast.Lambda)
            ]
        around = [n for n in self._functions[path] if n.lineno <= line <= (n.end_lineno or 0)]
        return around[-1] if around else self.tree(path)

    def converter_words(self, path: str, line: int) -> list[str]:
        """Return words for the constants in the converter that starts on this line."""
        scope = self.scope_at(path, line)
        return [] if isinstance(scope, ast.Module) else list(_constant_words(scope, {}))


class Hints:
    """What the code that has been read so far says about these inputs."""

    def __init__(self, inputs: Collection[str]) -> None:
        self.inputs = inputs
        self.words: dict[str, list[str]] = defaultdict(list)  # that an input is compared with
        self.clusters: list[Inputs] = []  # that meet in a condition or an assignment

    def read_script(self, code: ScriptCode, lines: Iterable[tuple[str, int]]) -> None:
        """Read the whole of each function that has one of these lines."""
        scopes = dict.fromkeys((path, code.scope_at(path, line)) for path, line in sorted(lines))
        for path, scope in scopes:
            if not isinstance(scope, ast.Lambda):
                _BodyReader(self, _module_constants(code.tree(path))).statements(scope.body, ())

    def read_steps(self, steps: Sequence[Step]) -> None:
        """Read the steps of one command or function."""
        _BodyReader(self, {}).steps(steps, ())


def converter_words(argument: Argument, functions: Sequence[Function]) -> Iterator[str]:
    """Yield words for the constants in an argument's converters, and in the functions they name."""
    for converter in converters_of(argument.value_reader):
        yield from _constant_words(converter.tree, {})
        named = [function for function in functions if function.name in converter.names]
        for step in s.walk(step for function in named for step in function.steps):
            for expression in step.expressions:
                yield from _constant_words(expression.tree, {})


class _BodyReader:
    """Reads one function from top to bottom. A `context` holds the inputs that lead to a block."""

    def __init__(self, hints: Hints, constants: dict[str, ast.expr]) -> None:
        self._hints = hints
        self._constants = constants  # the value of each name that depends on no input
        self._sources: dict[str, Inputs] = {}  # of each name that does

    def statements(self, block: list[ast.stmt], context: Inputs) -> None:
        """Read a block of the script."""
        for statement in block:
            head = [n for n in ast.iter_child_nodes(statement) if isinstance(n, ast.expr)]
            declares = any(map(syntax.is_declaration, syntax.calls(head)))
            if declares or isinstance(statement, syntax.Definition):
                continue
            used = self._expressions(head, context)
            value = statement.value if isinstance(statement, ast.Assign) else None
            for node in _nodes(head):
                if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
                    self._assign(syntax.last_name(node), used, value)
            for inner in syntax.blocks(statement):
                self.statements(inner, (*used, *context))

    def steps(self, block: Sequence[Step], context: Inputs) -> None:
        """Read a block of the schema."""
        for step in block:
            guard = self._expressions([step.when.tree], context) if step.when else ()
            head = [each.tree for each in step.expressions if each is not step.when]
            used = self._expressions(head, (*guard, *context))
            if isinstance(step, s.Set | s.For):
                value = step.value.tree if isinstance(step, s.Set) else None
                for name in _assigned_names(step.target.tree):
                    self._assign(name, used, value)
            for inner in step.blocks:
                self.steps(inner, (*used, *guard, *context))

    def _expressions(self, trees: Sequence[ast.expr], context: Inputs) -> Inputs:
        """Take the hints in the expressions of one statement, and return the inputs they use."""
        for node in filter(_is_test, _nodes(trees)):
            for name in self._inputs_in([node]):
                self._hints.words[name] += _constant_words(node, self._constants)
        used = self._inputs_in(trees)
        cluster = tuple(dict.fromkeys([*used, *context]))
        if used and cluster not in self._hints.clusters:
            self._hints.clusters.append(cluster)
        return used

    def _assign(self, name: str, used: Inputs, value: ast.expr | None) -> None:
        self._sources[name] = tuple(dict.fromkeys([*self._sources.get(name, ()), *used]))
        if value is not None and not used:
            self._constants[name] = value

    def _inputs_in(self, trees: Iterable[ast.AST]) -> Inputs:
        found: list[str] = []
        for node in _nodes(trees):
            match node:
                case ast.Constant(value=str(name)) if name in self._hints.inputs:
                    found.append(name)  # as in `os.environ["NAME"]`
                case ast.Attribute(attr=name):
                    if name in self._hints.inputs:
                        found.append(name)
                    found += self._sources.get(name, ())
                case ast.Name(id=name):
                    found += self._sources.get(name, ())
        return tuple(dict.fromkeys(found))


def _nodes(trees: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for tree in trees:
        yield from ast.walk(tree)


def _module_constants(module: ast.Module) -> dict[str, ast.expr]:
    constants = {}
    for statement in module.body:
        if isinstance(statement, ast.Assign):
            for target in statement.targets:
                if isinstance(target, ast.Name):
                    constants[target.id] = statement.value
    return constants


def _assigned_names(target: ast.expr) -> Iterator[str]:
    if isinstance(target, ast.Tuple | ast.List):
        for part in target.elts:
            yield from _assigned_names(part)
    elif isinstance(target, ast.Name | ast.Attribute):
        yield syntax.last_name(target)


def _is_test(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return syntax.last_name(node.func) in _TESTING_CALLS
    return isinstance(node, ast.Compare)


def _constant_words(tree: ast.AST, constants: Mapping[str, ast.expr]) -> Iterator[str]:
    """Yield words for the constants in a tree, and for the values right beside them."""
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name) if name in constants:
                yield from _constant_words(constants[name], {})
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
                yield from words_around(-number)
            case ast.Constant(value=bool()):
                pass
            case ast.Constant(value=int() | float() as number):
                yield from words_around(number)
            case ast.Constant(value=str() as text) if _is_word(text):
                yield from words_like(text)


def _is_word(text: str) -> bool:
    return len(text) <= _LONGEST_WORD and text.isprintable() and text.count(" ") < 2
