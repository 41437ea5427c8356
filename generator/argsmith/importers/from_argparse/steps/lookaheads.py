"""A parse that only looks ahead: the script reads its result to see which arguments to add.

The parser, as it is at that moment, becomes a further entry point of the module. The result is a
call of that, and so an expression like any other: a test of it becomes an argument's condition.
"""

import ast

from argsmith.importers.description.notes import Reason
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation, Parse
from argsmith.importers.from_argparse.evaluator.relevance import may_add_arguments, parses_or_stops
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.importers.from_argparse.evaluator.trees import reference, referenced
from argsmith.importers.from_argparse.parser_records import record_parser
from argsmith.importers.from_argparse.steps.translation import Lookahead, Translation
from argsmith.scripts import syntax


def record(translation: Translation, parse: Parse) -> ast.expr:
    """Keep the parser as it is now, and return the call that gives its result."""
    name = translation.library.free_name("parse_early_args")
    translation.library.reserved.add(name)
    parser = record_parser(parse.parser, parse.origin)
    translation.lookaheads.append(Lookahead(name, parse, parser))
    if parse.takes_leftovers:
        reason = Reason("the module looks at the whole command line here, not at these words")
        translation.notes.leave(parse.origin, reason)
    return call_of_lookahead(translation, name)


def call_of_lookahead(translation: Translation, name: str) -> ast.expr:
    """Return the call of such an entry point, which takes the same parameters as the script's."""
    keywords = [
        ast.keyword(each, reference(sym.OpenParameter(each))) for each in translation.parameters
    ]
    return ast.Call(reference(sym.EarlyParse(name)), [], keywords)


def is_step(state: Evaluation, statement: ast.stmt, rest: list[ast.stmt], frame: Frame) -> bool:
    """Return whether a statement between a look ahead and the parse is to become steps."""
    if may_add_arguments(state, statement, frame) or parses_or_stops([statement]):
        return False
    if state.mode.conditions:
        is_action = isinstance(statement, ast.Raise | ast.Assert | ast.Expr)
        return is_action and not any(map(syntax.is_declaration, syntax.calls([statement])))
    if isinstance(statement, ast.Assign | ast.AnnAssign | ast.Return | syntax.Definition):
        return False
    if syntax.names_bound([statement]) & _needed_for_arguments(state, rest, frame):
        return False
    owners = {name: frame.owner(name) for name in syntax.names_read(statement)}
    return any(_comes_from_lookahead(owner.names[name]) for name, owner in owners.items() if owner)


def _needed_for_arguments(state: Evaluation, rest: list[ast.stmt], frame: Frame) -> set[str]:
    """Return the names that the statements which add arguments need, directly or not."""
    needed: set[str] = set()
    for statement in reversed(rest):
        if syntax.names_bound([statement]) & needed or may_add_arguments(state, statement, frame):
            needed |= syntax.names_read(statement)
    return needed


def _comes_from_lookahead(value: Value) -> bool:
    if isinstance(value, sym.Residual):
        is_early = any(isinstance(part, sym.EarlyParse) for part in referenced(value.tree))
        return is_early or bool(syntax.names_read(value.tree))
    return isinstance(value, sym.Local)
