"""Do without a statement that cannot be executed: report it if it matters, and forget its names."""

import ast
import functools

from argsmith.importers.description.notes import Reason, only_running_shows
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.evaluator.relevance import (
    argument_places,
    declares_or_parses,
    involves_parser,
    may_add_arguments,
    mentions_parser,
)
from argsmith.importers.from_argparse.evaluator.symbols import Frame
from argsmith.scripts import STOP, syntax

RUNS_TOO_EARLY = Reason("it runs before the command line is parsed, and steps run after")
_LEAVE_ARGUMENTS_ALONE = ("print", "len", "str", "info", "format", "join")


def skip(state: Evaluation, statement: ast.stmt, frame: Frame, reason: Reason) -> None:
    """Go on without a statement. What it would have set or changed becomes unknown."""
    if state.mode.is_tentative:
        raise CannotTranslate(reason)
    if not state.mode.is_loading and involves_parser(state, statement, frame):
        state.leave(frame.origin(statement), reason)
        note_lost_arguments(state, statement, frame)
    elif _is_missed(state, statement, frame):
        state.leave(frame.origin(statement), RUNS_TOO_EARLY)
    for name in syntax.names_bound([statement]):
        if not sym.parser_of(frame.names.get(name)):
            frame.names[name] = made_unknown(name, statement)
    changed = syntax.names_changed(syntax.own_nodes([statement]))
    forget_containers(changed | _names_passed(statement), statement, frame)


def note_lost_arguments(state: Evaluation, statement: ast.stmt, frame: Frame) -> None:
    """Count the arguments that a statement which is left behind would have added."""
    if may_add_arguments(state, statement, frame):
        state.lost_a_declaration = True
        state.notes.missing |= argument_places(state, statement, frame)


def forget_aliases(value: sym.Value, statement: ast.stmt, frame: Frame) -> None:
    """Make each name unknown that holds this very container."""
    current: Frame | None = frame
    while current:
        for name, held in current.names.items():
            if held is value:
                current.names[name] = made_unknown(name, statement)
        current = current.parent


def forget_containers(names: set[str], statement: ast.stmt, frame: Frame) -> bool:
    """Make those of the names unknown that hold mutable data. Return whether any did."""
    forgot = False
    for name in names:
        owner = frame.owner(name)
        if owner and isinstance(owner.names[name], list | dict | set):
            forget_aliases(owner.names[name], statement, frame)
            forgot = True
    return forgot


def forget_registries(statement: ast.stmt, frame: Frame) -> None:
    """Make a global unknown if functions change it: its value cannot be read off the page."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        for name in syntax.names_bound([statement]) & _changed_by_functions(frame.module.tree):
            value = frame.names.get(name)
            if not sym.parser_of(value) and not isinstance(value, sym.Namespace):
                frame.names[name] = sym.Unknown(only_running_shows(f"what `{name}` holds"))


def made_unknown(name: str, statement: ast.stmt) -> sym.Unknown:
    """Return the value of a name after a statement whose effect on it is not known."""
    return sym.Unknown(only_running_shows(f"what line {statement.lineno} makes of `{name}`"))


def will_be_replaced(state: Evaluation, frame: Frame) -> bool:
    """Return whether code in this frame stops running once the script is switched over."""
    if state.mode.is_loading or frame.function is None:
        return False
    if state.is_replaced:
        return True
    # Of a program, only a helper that makes the parser or does the parsing goes.
    calls = syntax.calls(frame.function.body)
    is_program = any(syntax.last_name(call.func) == STOP for call in calls)
    return any(map(declares_or_parses, calls)) and not is_program


def _is_missed(state: Evaluation, statement: ast.stmt, frame: Frame) -> bool:
    """Return whether the script loses something by a statement that declares nothing."""
    if state.mode.is_loading:
        return False
    if mentions_parser(state, statement, frame):
        return True
    return will_be_replaced(state, frame) and _has_effect(statement)


def _names_passed(statement: ast.stmt) -> set[str]:
    """Return the names that are passed to functions which might change them."""
    names: set[str] = set()
    for call in syntax.calls([statement]):
        if syntax.last_name(call.func) not in _LEAVE_ARGUMENTS_ALONE:
            names.update(node.id for node in call.args if isinstance(node, ast.Name))
    return names


def _has_effect(statement: ast.stmt) -> bool:
    """Return whether a statement does more than work out values."""
    for node in syntax.own_nodes([statement]):
        match node:
            case ast.Raise() | ast.Assert() | ast.Return() | ast.Expr(value=ast.Call()):
                return True
            case ast.With() | ast.AugAssign(target=ast.Attribute()):
                return True
            case ast.Attribute(ctx=context) | ast.Subscript(ctx=context):
                if not isinstance(context, ast.Load):
                    return True
    return isinstance(statement, ast.Assign)


@functools.lru_cache(maxsize=512)
def _changed_by_functions(tree: ast.Module) -> set[str]:
    """Return the globals of a module that any of its functions may change."""
    found: set[str] = set()
    definitions = [
        node for node in syntax.own_nodes(tree.body) if isinstance(node, syntax.Definition)
    ]
    for definition in definitions:
        for node in ast.walk(definition):
            if isinstance(node, ast.Global):
                found.update(node.names)
            elif isinstance(node, ast.FunctionDef):
                changed = syntax.names_changed(syntax.own_nodes(node.body))
                if changed:
                    found |= changed - syntax.inner_names(node)
    return found
