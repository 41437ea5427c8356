"""Execute statements, and follow both ways of a test that only running settles."""

import ast
import functools

from argsmith.importers.description.notes import Reason, only_running_shows
from argsmith.importers.from_argparse.evaluator import folding, skipping
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.assignments import assign
from argsmith.importers.from_argparse.evaluator.attributes import named
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation, Returned
from argsmith.importers.from_argparse.evaluator.expressions import evaluate, evaluate_all
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate, NotFolded
from argsmith.importers.from_argparse.evaluator.relevance import involves_parser, parses_or_stops
from argsmith.importers.from_argparse.evaluator.repository import imported_module
from argsmith.importers.from_argparse.evaluator.residuals import either, quote_value
from argsmith.importers.from_argparse.evaluator.skipping import RUNS_TOO_EARLY, made_unknown
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.importers.from_argparse.evaluator.trees import reference
from argsmith.pysource import negated
from argsmith.scripts import STOP, syntax


class _LoopLeft(Exception):
    """A `break` statement is leaving its loop."""


class _RoundLeft(Exception):
    """A `continue` statement is leaving its round."""


def run_block(state: Evaluation, body: list[ast.stmt], frame: Frame) -> None:
    """Execute a list of statements, but for those that are post-processing or cannot be."""
    for index, statement in enumerate(body):
        if state.post_processing.take_statement(statement, body[index + 1 :], frame):
            continue
        try:
            _execute(state, statement, frame)
        except CannotTranslate as error:
            skipping.skip(state, statement, frame, error.reason)
        except NotFolded:
            skipping.skip(state, statement, frame, only_running_shows("its values"))
        if frame.parent is None:
            skipping.forget_registries(statement, frame)


def _execute(state: Evaluation, statement: ast.stmt, frame: Frame) -> None:
    match statement:
        case ast.Expr(value=node):
            _run_for_effect(state, node, frame)
        case ast.Assign(targets=targets, value=node):
            value = evaluate(state, node, frame)
            if isinstance(value, sym.Unknown | sym.Residual) and _is_for_effect(statement, frame):
                raise CannotTranslate(RUNS_TOO_EARLY)
            for target in targets:
                assign(state, target, value, frame)
        case ast.AnnAssign(target=target, value=ast.expr() as node):
            assign(state, target, evaluate(state, node, frame), frame)
        case ast.AugAssign():
            _augment(state, statement, frame)
        case ast.Import() | ast.ImportFrom():
            state.repository.bind(statement, frame)
        case ast.FunctionDef(name=name):
            frame.names[name] = sym.Function(statement, frame)
        case ast.ClassDef(name=name):
            frame.names[name] = _define_class(state, statement, frame)
        case ast.Return(value=result):
            raise Returned(evaluate(state, result, frame) if result else None)
        case ast.If(test=test, body=body, orelse=otherwise):
            _branch(state, statement, evaluate(state, test, frame), body, otherwise, frame)
        case ast.For():
            _loop(state, statement, frame)
        case ast.Break():
            raise _LoopLeft
        case ast.Continue():
            raise _RoundLeft
        case ast.Try():
            _try(state, statement, frame)
        case ast.With(items=items) if involves_parser(state, statement, frame):
            for name in syntax.names_bound(items):
                frame.names[name] = made_unknown(name, statement)
            run_block(state, statement.body, frame)
        case ast.Assert(test=test):
            holds = evaluate(state, test, frame)
            if not (sym.is_settled(holds) and holds):
                raise CannotTranslate(RUNS_TOO_EARLY)
        case ast.Pass() | ast.Global() | ast.AnnAssign():
            pass
        case _:
            raise CannotTranslate(RUNS_TOO_EARLY)


def _augment(state: Evaluation, statement: ast.AugAssign, frame: Frame) -> None:
    """Carry out `a += b`, which changes a container under all of its names."""
    operation = ast.BinOp(statement.target, statement.op, statement.value)
    before = evaluate(state, statement.target, frame)
    result = evaluate(state, ast.copy_location(operation, statement), frame)
    if isinstance(before, list | dict | set):
        if type(result) is not type(before) or state.mode.conditions:
            skipping.forget_aliases(before, statement, frame)
        elif isinstance(before, list):
            before[:], result = result, before
        else:
            before.clear()
            before.update(result)
            result = before
    assign(state, statement.target, result, frame)


def _run_for_effect(state: Evaluation, node: ast.expr, frame: Frame) -> None:
    if isinstance(node, ast.Call) and not _can_change_what_is_known(state, node, frame):
        raise CannotTranslate(RUNS_TOO_EARLY)
    result = evaluate(state, node, frame)
    if isinstance(result, sym.Unknown) and syntax.calls([node]):
        raise CannotTranslate(result.reason)
    if isinstance(result, sym.Residual) and syntax.calls([node]):
        raise CannotTranslate(only_running_shows("what it does"))


def _can_change_what_is_known(state: Evaluation, call: ast.Call, frame: Frame) -> bool:
    return (
        involves_parser(state, call, frame)
        or syntax.last_name(call.func) in ("__init__", STOP)
        or isinstance(named(state, call.func, frame), sym.Method | sym.Partial)
    )


def _is_for_effect(statement: ast.Assign, frame: Frame) -> bool:
    """Return whether an assignment in a function is there only for the call in it."""
    only_names = all(isinstance(target, ast.Name) for target in statement.targets)
    if frame.function is None or not only_names or not syntax.calls([statement]):
        return False
    needed = set(syntax.global_names(frame.function.node))
    for other in frame.function.body:
        needed |= _names_read(other)
    return not syntax.names_bound([statement]) & needed


_names_read = functools.lru_cache(maxsize=4096)(syntax.names_read)


def _define_class(state: Evaluation, node: ast.ClassDef, frame: Frame) -> sym.Class:
    inner = Frame(frame.module, frame)
    kind = sym.Class(node, frame, tuple(evaluate_all(state, node.bases, frame)))
    for statement in node.body:
        if isinstance(statement, ast.FunctionDef):
            inner.names[statement.name] = sym.Function(statement, frame, kind)
        else:
            run_block(state, [statement], inner)
    kind.members.update(inner.names)
    return kind


def _branch(
    state: Evaluation,
    statement: ast.stmt,
    test: Value,
    body: list[ast.stmt],
    otherwise: list[ast.stmt],
    frame: Frame,
) -> None:
    """Execute `body` if the test holds, and `otherwise` if not."""
    if sym.is_settled(test):
        run_block(state, body if test else otherwise, frame)
        return
    for answer, block in (("true", body), ("false", otherwise)):
        if parses_or_stops(block):
            state.pin(test)
            state.leave(
                frame.origin(statement), Reason(f"the schema takes this test to be {answer}")
            )
            run_block(state, block, frame)
            return
    # After a look ahead, a `raise` becomes a step that has the tests around it.
    if _jumps([statement], raising=not state.is_looking_ahead):
        state.pin(test)
        raise CannotTranslate(only_running_shows("which way it goes"))
    condition = quote_value(state, test)
    if_true = _names_after(state, body, condition, frame)
    if_false = _names_after(state, otherwise, negated(condition), frame)
    for name in if_true | if_false:
        missing = made_unknown(name, statement)
        yes, no = if_true.get(name, missing), if_false.get(name, missing)
        frame.names[name] = either(state, condition, yes, no)
    changed = syntax.names_changed(syntax.own_nodes([statement]))
    if skipping.forget_containers(changed, statement, frame):
        state.pin(test)


def _names_after(
    state: Evaluation, block: list[ast.stmt], condition: ast.expr, frame: Frame
) -> dict[str, Value]:
    """Execute one way of an open test, and return the frame's names without changing them."""
    before = frame.names
    frame.names = dict(before)
    with state.assuming(condition):
        run_block(state, block, frame)
    after, frame.names = frame.names, before
    return after


def _jumps(statements: list[ast.stmt], *, raising: bool = True) -> bool:
    for node in syntax.own_nodes(statements):
        if isinstance(node, ast.Return | ast.Break | ast.Continue):
            return True
        if raising and isinstance(node, ast.Raise):
            return True
    return False


def _loop(state: Evaluation, statement: ast.For, frame: Frame) -> None:
    source = evaluate(state, statement.iter, frame)
    state.pin_if_open(source)
    try:
        items = folding.items(source)
    except NotFolded:
        raise CannotTranslate(only_running_shows("what it loops over")) from None
    for item in items:
        assign(state, statement.target, item, frame)
        try:
            run_block(state, statement.body, frame)
        except _RoundLeft:
            continue
        except _LoopLeft:
            return
    run_block(state, statement.orelse, frame)


def _try(state: Evaluation, statement: ast.Try, frame: Frame) -> None:
    """Take a `try` around an optional import as a test, and any other to succeed."""
    handlers: list[ast.stmt] = []
    for handler in statement.handlers:
        handlers += handler.body
    body = [*statement.body, *statement.orelse]
    package = _first_outside_import(state, statement.body, frame)
    if package and not _jumps(handlers) and not parses_or_stops(body):
        test = sym.Residual(ast.Call(reference(sym.CAN_IMPORT), [ast.Constant(package)], []))
        _branch(state, statement, test, body, handlers, frame)
    else:
        # Where argparse refuses an argument, that is seen and reported anyway.
        caught = {syntax.last_name(each.type or each) for each in statement.handlers}
        if caught != {"ArgumentError"} or parses_or_stops(body):
            _note_handlers(state, handlers, body, frame)
        run_block(state, body, frame)
        for name in syntax.names_bound(handlers):
            if isinstance(frame.names.get(name), sym.Residual):
                frame.names[name] = made_unknown(name, statement)
    run_block(state, statement.finalbody, frame)


def _note_handlers(
    state: Evaluation, handlers: list[ast.stmt], body: list[ast.stmt], frame: Frame
) -> None:
    """Report the handlers of a `try` that is taken to succeed, if the parser depends on them."""
    if not handlers or state.mode.is_loading:
        return
    origin = frame.origin(handlers[0])
    if parses_or_stops(body):
        if skipping.will_be_replaced(state, frame):
            state.leave(origin, Reason("it handles a failure of the parser"))
    elif any(involves_parser(state, each, frame) for each in [*body, *handlers]):
        state.leave(origin, Reason("the schema takes the `try` above it to succeed"))


def _first_outside_import(state: Evaluation, body: list[ast.stmt], frame: Frame) -> str | None:
    """Return the first imported module that is neither standard nor under the root."""
    for node in body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            name = imported_module(node, frame.module)
            package = name.partition(".")[0]
            is_outside = package and not sym.Imported(package).is_standard
            if is_outside and not state.repository.locate(package):
                return name
    return None
