"""One statement of a body, which is carried whole or left behind whole."""

import ast
from dataclasses import replace

from argsmith.importers.description import steps
from argsmith.importers.description.code import PythonCode, codes_in
from argsmith.importers.description.notes import Origin, Reason, needs_attribute, needs_local
from argsmith.importers.description.steps import Statement, Step
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.attributes import names_namespace
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate, NotFolded
from argsmith.importers.from_argparse.evaluator.skipping import note_lost_arguments
from argsmith.importers.from_argparse.evaluator.symbols import Frame
from argsmith.importers.from_argparse.steps.compound import StepTranslator
from argsmith.importers.from_argparse.steps.in_place import aliases_in
from argsmith.importers.from_argparse.steps.naming import code_of_value
from argsmith.importers.from_argparse.steps.simple import Phrasing
from argsmith.importers.from_argparse.steps.translation import Carry, Translation
from argsmith.importers.writer.prechecks import statement_problem
from argsmith.scripts import syntax

_DATA = (*sym.SCALARS, *sym.SEQUENCES, dict, sym.Residual, sym.OpenParameter)
_ADDS_ARGUMENTS = Reason("it adds arguments after a parse, in a way that a schema cannot follow")
_NEVER_FORGOTTEN = sym.Namespace | sym.Instance | sym.Lazy | sym.Imported


def translate_statement(
    translation: Translation, node: ast.stmt, frame: Frame, carry: Carry
) -> Statement | None:
    """Return a statement as steps, or None if it needs none.

    If it raises `CannotTranslate`, the frame is as it was.
    """
    origin, names_before = frame.origin(node), dict(frame.names)
    try:
        found = _make_locals(translation, node, frame)
        found += StepTranslator(Phrasing(translation, frame, carry)).translate(node)
        if not found:
            return None
        found[0] = replace(found[0], comment=_comment_above(origin))
        statement = Statement(origin, tuple(found))
        _check(translation, statement, frame)
    except CannotTranslate:
        frame.names = names_before
        raise
    except NotFolded:
        frame.names = names_before
        raise CannotTranslate("a step cannot assign to this") from None
    return statement


def carry_or_leave(translation: Translation, node: ast.stmt, frame: Frame) -> Statement | None:
    """Return a statement as steps. If it cannot have any, report it and return None."""
    try:
        statement = translate_statement(translation, node, frame, Carry.OWN)
    except CannotTranslate as error:
        adds = any(map(syntax.adds_arguments, syntax.calls([node])))
        leave_behind(translation, node, frame, _ADDS_ARGUMENTS if adds else error.reason)
        return None
    if statement:
        translation.notes.carried.add(statement.origin)
    return statement


def leave_behind(translation: Translation, node: ast.stmt, frame: Frame, reason: Reason) -> None:
    """Report a statement and forget what it would set, so that what needs that goes with it."""
    translation.notes.leave_statement(frame.origin(node), reason)
    note_lost_arguments(translation.evaluation, node, frame)
    nodes = list(syntax.own_nodes([node]))
    elsewhere = aliases_in(frame).changed_by(node)
    for inner in syntax.own_nodes([*syntax.changed_parts(nodes), *elsewhere]):
        if not isinstance(inner, ast.Attribute):
            continue
        if names_namespace(translation.evaluation, inner.value, frame):
            translation.lost_attributes.setdefault(inner.attr, node.lineno)
    changed = syntax.names_changed(nodes) | {
        each.id for each in elsewhere if isinstance(each, ast.Name)
    }
    for name in syntax.names_bound([node]) | (changed & frame.names.keys()):
        held = frame.names.get(name)
        if not isinstance(held, _NEVER_FORGOTTEN) and not sym.parser_of(held):
            frame.names[name] = sym.Unknown(needs_local(name, node.lineno))


def _check(translation: Translation, statement: Statement, frame: Frame) -> None:
    """Raise `CannotTranslate` if the steps need what was left behind, or would not load."""
    lost: set[str] = set()
    for code in codes_in(statement):
        lost |= code.attributes_read() & translation.lost_attributes.keys()
    if lost:
        raise CannotTranslate(needs_attribute(min(lost), translation.lost_attributes[min(lost)]))
    declarations = translation.library.declarations
    if problem := statement_problem(statement, declarations, in_function=frame.is_carried):
        raise CannotTranslate(problem)


def _make_locals(translation: Translation, node: ast.stmt, frame: Frame) -> list[Step]:
    """Return steps that set the names which were known so far, and which this statement changes."""
    changed = syntax.names_changed(syntax.own_nodes([node]))
    rebound = syntax.names_bound([node])
    if not syntax.is_compound(node):
        rebound &= syntax.names_read(node)  # otherwise the old value cannot survive or matter
    found: list[Step] = []
    for name in sorted(changed | rebound):
        owner = frame.owner(name)
        value = owner.names[name] if owner else None
        if owner is frame and isinstance(value, _DATA):
            code = code_of_value(translation, value)
            frame.names[name] = local = sym.Local(translation.library.local(name))
            found.append(steps.Set(code, PythonCode.target(local.name)))
            found += _make_aliases_local(translation, value, local, frame)
        elif name not in rebound and isinstance(value, list | dict | set):
            raise CannotTranslate(f"it changes `{name}`, which stays in the script")
    return found


def _make_aliases_local(
    translation: Translation, value: sym.Value, local: sym.Local, frame: Frame
) -> list[Step]:
    """Return steps that give a container, which has just become a local, its other names."""
    found: list[Step] = []
    if isinstance(value, list | dict | set):
        for name in [name for name, held in frame.names.items() if held is value]:
            frame.names[name] = alias = sym.Local(translation.library.local(name))
            found.append(steps.Set(PythonCode.parse(local.name), PythonCode.target(alias.name)))
    return found


def _comment_above(origin: Origin) -> str:
    """Return the comment on the lines just above a statement, unless it is only decoration."""
    if not origin.path.is_file():
        return ""
    words: list[str] = []
    for line in reversed(syntax.read_lines(origin.path)[: origin.line - 1]):
        if not line.lstrip().startswith("#"):
            break
        words = line.strip().lstrip("#").split() + words
    return " ".join(words) if any(map(str.isalpha, words)) else ""
