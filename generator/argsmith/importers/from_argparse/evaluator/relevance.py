"""Whether code has to do with a parser. Only such code is entered, or missed if it is skipped."""

import ast
import functools
from collections.abc import Iterable

from argsmith.importers.description.notes import Origin
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.attributes import named
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.scripts import STOP, syntax

PARSER_CLASS = "ArgumentParser"
_CALLERS = 3  # how many calls deep to look for a parser


def involves_parser(state: Evaluation, node: ast.AST, frame: Frame) -> bool:
    """Return whether code declares arguments, parses, or passes a parser on."""
    for call in syntax.calls([node]):
        if declares_or_parses(call):
            return True
        given = [*call.args, *(keyword.value for keyword in call.keywords)]
        if any(sym.parser_of(named(state, each, frame)) for each in given):
            return True
        if is_relevant(state, named(state, call.func, frame)):
            return True
    return False


def mentions_parser(state: Evaluation, node: ast.AST, frame: Frame) -> bool:
    """Return whether code uses a parser in any way, if only to print its help."""
    for name in syntax.names_read(node):
        owner = frame.owner(name)
        if owner and sym.parser_of(owner.names[name]):
            return True
    return involves_parser(state, node, frame)


def may_add_arguments(state: Evaluation, node: ast.AST, frame: Frame) -> bool:
    """Return whether code adds arguments itself, or runs other code that gets to a parser."""
    for call in syntax.calls([node]):
        if syntax.adds_arguments(call):
            return True
        if not declares_or_parses(call) and involves_parser(state, call, frame):
            return True
    return False


def argument_places(state: Evaluation, node: ast.AST, frame: Frame) -> set[Origin]:
    """Return the calls of `add_argument` in code, and in the functions that it calls by name."""
    places = set()
    for call in syntax.calls([node]):
        callee = named(state, call.func, frame)
        if isinstance(callee, sym.Partial):
            callee = callee.callee
        calls, home = [call], frame
        if isinstance(callee, sym.Function):
            calls, home = syntax.calls(callee.body), callee.frame
        places |= {home.origin(each) for each in calls if _is_add_argument(each)}
    return places


def _is_add_argument(call: ast.Call) -> bool:
    return syntax.last_name(call.func) == "add_argument"


def is_relevant(state: Evaluation, callee: Value, callers: tuple[Value, ...] = ()) -> bool:
    """Return whether calling a value declares arguments or parses, directly or not."""
    match callee:
        case sym.Partial():
            return is_relevant(state, callee.callee, callers)
        case sym.Method():
            return callee.name in syntax.DECLARING_METHODS | syntax.PARSE_METHODS
        case sym.Class():
            if callee.derives_from(PARSER_CLASS):
                return True
            return any(_uses_argparse(each.node) for each in callee.readable_lineage())
        case sym.Function() if callee not in callers:
            return (
                _uses_argparse(callee.node)
                or _calls_relevant_method(state, callee, callers)
                or _calls_relevant_function(state, callee, callers)
            )
    return False


def declares_or_parses(node: ast.AST) -> bool:
    """Return whether a node is a call that makes a parser, adds to one or parses."""
    return syntax.is_declaration(node) or syntax.is_parse_call(node)


def parses_or_stops(statements: Iterable[ast.AST]) -> bool:
    """Return whether code parses the command line, or marks the end of a program's part."""
    calls = syntax.calls(statements)
    return any(syntax.is_parse_call(call) or syntax.last_name(call.func) == STOP for call in calls)


def _calls_relevant_method(
    state: Evaluation, method: sym.Function, callers: tuple[Value, ...]
) -> bool:
    if method.owner is None:
        return False
    for call in syntax.calls(method.body):
        if is_relevant(state, method.owner.find(syntax.last_name(call.func)), (*callers, method)):
            return True
    return method.name == "__init__" and is_relevant(state, method.owner)


def _calls_relevant_function(
    state: Evaluation, function: sym.Function, callers: tuple[Value, ...]
) -> bool:
    """Outside the script, follow only bare names and one level, so that little gets loaded."""
    in_script = function.frame.module.is_script
    if len(callers) > _CALLERS or (callers and not in_script):
        return False
    for call in syntax.calls(function.body):
        if in_script or isinstance(call.func, ast.Name):
            callee = named(state, call.func, function.frame)
            if is_relevant(state, callee, (*callers, function)):
                return True
    return False


@functools.lru_cache(maxsize=4096)
def _uses_argparse(definition: ast.AST) -> bool:
    return any(map(declares_or_parses, ast.walk(definition)))
