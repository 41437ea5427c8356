"""From where in a block a run always fails, so that only a refused line can get there."""

import ast
from collections.abc import Sequence

from argsmith.scripts import syntax

_STOPPING_CALLS = ("exit", "quit", "error")


class Endings:
    """Knows the functions of one file that never return."""

    def __init__(self, tree: ast.Module) -> None:
        self._never_returning: set[str] = set()
        for node in tree.body:
            if isinstance(node, ast.FunctionDef) and self.failing_from(node.body)[0]:
                self._never_returning.add(node.name)

    def failing_from(self, block: Sequence[ast.stmt], *, after: bool = False) -> list[bool]:
        """Return whether a run fails from each statement on, and last from the block's end on."""
        failing = [after]
        for statement in reversed(block):
            failing.append(self._fails(statement, after=failing[-1]))
        return failing[::-1]

    def _fails(self, statement: ast.stmt, *, after: bool) -> bool:
        match statement:
            case ast.Raise():
                return True
            case ast.Assert(test=ast.Constant(value)) if not value:
                return True
            case ast.Expr(value=ast.Call(func=callee)) if self._stops(callee):
                return True
            case ast.If(body=body, orelse=orelse):
                return all(self.failing_from(each, after=after)[0] for each in (body, orelse))
        jumps = ast.Return | ast.Break | ast.Continue
        return after and not any(isinstance(each, jumps) for each in syntax.own_nodes([statement]))

    def _stops(self, callee: ast.expr) -> bool:
        if isinstance(callee, ast.Name) and callee.id in self._never_returning:
            return True
        is_a_logger = "log" in ast.unparse(callee).lower()
        return syntax.last_name(callee) in _STOPPING_CALLS and not is_a_logger
