"""Words that the constants in a converter suggest, on the script's side and on the schema's."""

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path

from argsmith.diagnostics import BadInput
from argsmith.model import steps as s
from argsmith.model.arguments import Argument
from argsmith.model.readers import converters_of
from argsmith.scripts import syntax
from argsmith.verify.influences import constant_words


class ConverterCode:
    """The functions of the user's files and of the schema."""

    def __init__(self, path: str, tree: ast.Module, functions: Sequence[s.Function]) -> None:
        self._trees = {path: tree}
        self._functions = functions
        self._words: dict[tuple[str, int], list[str]] = {}

    def script_words(self, path: str, line: int) -> list[str]:
        """Return words for the converter that is on this line."""
        if (path, line) not in self._words:
            nodes = ast.walk(self._tree(path))
            functions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]
            around = [function for function in functions if _is_at(function, line)]
            self._words[path, line] = _words_for(around[-1:])
        return self._words[path, line]

    def schema_words(self, argument: Argument) -> Iterator[str]:
        """Yield words for an argument's converters, and for the functions that they name."""
        for converter in converters_of(argument.value_reader):
            named = [function for function in self._functions if function.name in converter.names]
            steps = s.walk(step for function in named for step in function.steps)
            trees = [expression.tree for step in steps for expression in step.expressions]
            yield from _words_for([converter.tree, *trees])

    def _tree(self, path: str) -> ast.Module:
        """Return a file's tree, which is empty if it is for a newer Python or is not a file."""
        if path not in self._trees:
            try:
                self._trees[path] = syntax.read_tree(Path(path))
            except (BadInput, OSError):
                self._trees[path] = ast.Module([], [])
        return self._trees[path]


def _words_for(trees: Sequence[ast.AST]) -> list[str]:
    """Return words for the constants. If the code changes case, they come in both cases."""
    words = [word for tree in trees for word in constant_words(tree, {})]
    names = {syntax.last_name(node) for tree in trees for node in ast.walk(tree)}
    if names.isdisjoint(("lower", "upper", "casefold")):
        return words
    return [*words, *(word.swapcase() for word in words if word.isalpha())]


def _is_at(function: ast.FunctionDef | ast.Lambda, line: int) -> bool:
    # In code with probes, a lambda has the line on which its statement starts.
    is_near = isinstance(function, ast.Lambda) and 0 <= function.lineno - line < 4
    return is_near or syntax.covers(function, line)
