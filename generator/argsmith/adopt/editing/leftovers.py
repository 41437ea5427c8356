"""What the import of a script could not carry into its schema."""

import ast
from collections.abc import Iterable

from argsmith.importers.description.notes import Notes, Origin
from argsmith.scripts import Script, syntax
from argsmith.scripts.call_graph import CallGraph


class Leftovers:
    """Answers which statements of the script the notes of its import speak of."""

    def __init__(self, script: Script, notes: Notes) -> None:
        self._path = script.path.resolve()
        self._graph = CallGraph(script.tree)
        self.lines = self.lines_of(notes.left)
        # A default in another form might override one that a caller's parser has.
        self.lines |= self.lines_of(notes.changed) & _lines_that_set_defaults(script.tree)
        elsewhere = {origin for origin in notes.left if origin.path.resolve() != self._path}
        # No statement of the script can stay for these, so its parser or its steps must not move.
        self.parser_code_elsewhere = sorted(elsewhere - notes.uncarried)
        self.has_steps_elsewhere = bool(elsewhere & notes.uncarried)

    def lines_of(self, origins: Iterable[Origin]) -> set[int]:
        """Return the lines of those origins that are in the script."""
        return {origin.line for origin in origins if origin.path.resolve() == self._path}

    def are_in(self, statement: ast.stmt) -> bool:
        """Return whether a part of the statement was left behind."""
        return covers_any(statement, self.lines)

    def are_run_by(self, statement: ast.stmt) -> bool:
        """Return whether a part of it, or of a function that it names, was left behind."""
        graph = self._graph
        parts = [statement]
        for name in syntax.names_read(statement) & graph.definitions.keys():
            for reached in graph.reached_from(name):
                parts += graph.bodies[reached]
        return any(map(self.are_in, parts))


def _lines_that_set_defaults(tree: ast.Module) -> set[int]:
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    return {call.lineno for call in calls if syntax.last_name(call.func) == "set_defaults"}


def covers_any(statement: ast.stmt, lines: set[int]) -> bool:
    """Return whether a statement is on any of the lines."""
    return not lines.isdisjoint(range(statement.lineno, (statement.end_lineno or 0) + 1))
