"""From the first parse call on, decide which statements are post-processing, and collect them."""

import ast

from argsmith.importers.description import steps
from argsmith.importers.description.code import NAMESPACE
from argsmith.importers.description.notes import Cause, Reason
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.evaluation import Parse
from argsmith.importers.from_argparse.evaluator.relevance import (
    declares_or_parses,
    involves_parser,
    parses_or_stops,
)
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.importers.from_argparse.steps import (
    bodies,
    callees,
    earlier_parsers,
    early_exits,
    lookaheads,
)
from argsmith.importers.from_argparse.steps.naming import code_of
from argsmith.importers.from_argparse.steps.translation import Translation
from argsmith.scripts import syntax

_PARSED = " parsed"  # a name for the namespace, with which none of the script can clash
_OTHER_RESULT = Reason("it is for a result other than the namespace")


class StepCollector:
    """The evaluator's `PostProcessing`, which adds what it takes over to a translation."""

    def __init__(self, translation: Translation) -> None:
        self.translation = translation
        self.state = translation.evaluation

    def parsed(self, parse: Parse) -> None:
        """Take note of a parse."""
        earlier = self.state.parser
        if earlier is None and parse.takes_leftovers and self.translation.lookaheads:
            earlier = self.translation.lookaheads[-1].parse.parser
        if earlier and earlier is not parse.parser:
            earlier_parsers.supersede(self.translation, earlier, parse)
        elif parse.takes_leftovers:
            reason = Reason("the module parses the whole command line, not only these words")
            self.state.leave(parse.origin, reason)
        elif earlier is None:
            earlier_parsers.run_steps_first(self.translation, parse)

    def looked_ahead(self, parse: Parse) -> ast.expr:
        """Take note of a parse that only looks ahead, and return the code that repeats it."""
        return lookaheads.record(self.translation, parse)

    def take_statement(self, statement: ast.stmt, rest: list[ast.stmt], frame: Frame) -> bool:
        """Carry a statement or leave it behind if it is post-processing. Return whether it is."""
        if not self._is_post_processing(statement, rest, frame):
            return False
        if self.translation.is_outermost(frame) and _only_feeds_result(statement, rest, frame):
            bodies.leave_behind(self.translation, statement, frame, _OTHER_RESULT)
        else:
            self._carry(statement, frame)
        return True

    def take_call(self, call: ast.Call, frame: Frame) -> Value:
        """Carry `check(parser.parse_args())` or `return check(args)` as `args = check(args)`."""
        if _is_in_returned_tuple(call, frame):
            self.state.leave(frame.origin(call), _OTHER_RESULT)
            return sym.Unknown(_OTHER_RESULT)
        namespace = sym.Namespace(self.state.parser)
        name = ast.Name(_PARSED, ast.Load())
        arguments = []
        for node in call.args:
            parses = isinstance(node, ast.Call) and involves_parser(self.state, node, frame)
            arguments.append(name if parses else node)
        changed = ast.copy_location(ast.Call(call.func, arguments, call.keywords), call)
        statement = ast.copy_location(ast.Assign([name], changed), call)
        self._carry(statement, Frame(frame.module, frame, frame.function, {_PARSED: namespace}))
        return namespace

    def rewrite_call(self, call: ast.Call, frame: Frame, inner: frozenset[str]) -> ast.expr | None:
        """Return the quoted form of a call that cannot be copied as it stands, or else None."""
        return callees.rewrite_call(self.translation, call, frame, inner)

    def _carry(self, node: ast.stmt, frame: Frame) -> None:
        statement = bodies.carry_or_leave(self.translation, node, frame)
        if statement is None:
            return
        if conditions := self.state.mode.conditions:
            test = ast.BoolOp(ast.And(), list(conditions)) if len(conditions) > 1 else conditions[0]
            step = steps.If(code_of(self.translation, test), statement.steps, ())
            statement = steps.Statement(statement.origin, (step,))
        self.translation.statements.append(statement)

    def _is_post_processing(self, statement: ast.stmt, rest: list[ast.stmt], frame: Frame) -> bool:
        state = self.state
        if state.mode.is_loading or state.mode.is_tentative:
            return False
        if state.last_parse is None:
            if early_exits.is_early_exit(state, statement, rest, frame):
                return True
            return state.is_looking_ahead and lookaheads.is_step(state, statement, rest, frame)
        if isinstance(statement, ast.Return | syntax.Definition):
            return False
        if not syntax.is_compound(statement) and parses_or_stops([statement]):
            return False
        if _reads_arguments(statement, frame):
            return True
        # Anything else may be there for a parser that is still to come.
        more_to_come = any(map(declares_or_parses, syntax.calls(rest)))
        return not more_to_come and not involves_parser(state, statement, frame)


def _reads_arguments(statement: ast.stmt, frame: Frame) -> bool:
    for name in syntax.names_read(statement):
        owner = frame.owner(name)
        if owner and _comes_from_arguments(owner.names[name]):
            return True
    return False


def _comes_from_arguments(value: Value) -> bool:
    match value:
        case sym.Namespace() | sym.Local():
            return True
        case sym.Unknown(reason):
            return reason.cause is Cause.DEPENDENT  # post-processing would have set it
        case sym.Residual(tree):
            return NAMESPACE in syntax.names_read(tree)
    return False


def _is_in_returned_tuple(call: ast.Call, frame: Frame) -> bool:
    """Return whether a call is `config(args)` of a `return args, config(args)`."""
    for node in syntax.own_nodes(frame.function.body if frame.function else []):
        match node:
            case ast.Return(value=ast.Tuple() as result) if call in syntax.calls([result]):
                return True
    return False


def _only_feeds_result(statement: ast.stmt, rest: list[ast.stmt], frame: Frame) -> bool:
    """Return whether it works out `extra` for a `return args, extra`, and for nothing else."""
    match statement, rest:
        case ast.Assign(targets=[ast.Name(id=name)]), [*between, ast.Return(ast.Tuple() as result)]:
            is_used = any(name in syntax.names_read(other) for other in between)
            is_namespace = isinstance(frame.names.get(name), sym.Namespace)
            return name in syntax.names_read(result) and not is_used and not is_namespace
    return False
