"""A check of `sys.argv` before the parse, such as printing the help for an empty command line."""

import ast

from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.attributes import named
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation
from argsmith.importers.from_argparse.evaluator.relevance import may_add_arguments, mentions_parser
from argsmith.importers.from_argparse.evaluator.skipping import will_be_replaced
from argsmith.importers.from_argparse.evaluator.symbols import Frame
from argsmith.scripts import syntax

_ENDING_CALLS = ("exit", "quit", "error")


def is_early_exit(
    state: Evaluation, statement: ast.stmt, rest: list[ast.stmt], frame: Frame
) -> bool:
    """Return whether a statement is such a check, and the finished parser parses after it."""
    if not isinstance(statement, ast.If) or statement.orelse or state.mode.conditions:
        return False
    if not _ends_program(statement.body[-1]) or not _reads_words(state, statement.test, frame):
        return False
    if not will_be_replaced(state, frame) and not mentions_parser(state, statement, frame):
        return False  # it stays in the program
    for other in [statement, *rest]:
        if any(map(syntax.is_parse_call, syntax.calls([other]))):
            return other is not statement
        if may_add_arguments(state, other, frame):
            break
    return False


def _ends_program(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(value=ast.Call(func=function)):
            return syntax.last_name(function) in _ENDING_CALLS
    return isinstance(statement, ast.Raise)


def _reads_words(state: Evaluation, test: ast.expr, frame: Frame) -> bool:
    mentions = [node for node in ast.walk(test) if isinstance(node, ast.Name | ast.Attribute)]
    return any(sym.dotted_name(named(state, node, frame)) == "sys.argv" for node in mentions)
