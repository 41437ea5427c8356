"""One argument. Each part of it that has no code is left out and reported; the rest is kept."""

import argparse
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.commands import Argument, WordType
from argsmith.importers.description.notes import Notes, Origin, Reason
from argsmith.importers.from_argparse.describing import prose, word_types
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.evaluator.residuals import quote_value
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.parser_records import ArgumentRecord
from argsmith.importers.from_argparse.steps.naming import code_of
from argsmith.importers.from_argparse.steps.shared_values import written_out
from argsmith.importers.from_argparse.steps.translation import Carry, Translation
from argsmith.model.values import JsonLiteral

_SWITCH_DEFAULTS = {"store_true": False, "store_false": True, "BooleanOptionalAction": False}
_TAKE_WORDS = ("store", "append", "extend")
_TAKE_CONST = ("store_const", "append_const")


@contextmanager
def or_left_behind(notes: Notes, origin: Origin, part: str) -> Iterator[None]:
    """Return a context that reports a `CannotTranslate` in it as the loss of this part."""
    try:
        yield
    except CannotTranslate as error:
        notes.leave(origin, error.reason.within(part))


def describe_argument(translation: Translation, record: ArgumentRecord) -> Argument | None:
    """Return an argument without its groups and condition, or None if it has to be left out."""
    notes, origin = translation.notes, record.origin
    can_be_empty = not record.flags and record.nargs in ("?", "*", "...")
    argument = Argument(
        origin=origin,
        flags=record.flags,
        dest=record.dest,
        nargs=record.nargs,
        required=record.required and not can_be_empty,
        deprecated=record.deprecated,
    )
    argument = _with_action(translation, record, argument)
    if argument.action in _TAKE_WORDS and not argument.converter_of_all:
        argument = replace(argument, word=_word(translation, record))
    with or_left_behind(notes, origin, "its `default`"):
        argument = replace(argument, default=_default(translation, record))
    with or_left_behind(notes, origin, "its `const`"):
        argument = replace(argument, const=_const(record))
    with or_left_behind(notes, origin, "its `metavar`"):
        argument = replace(argument, metavar=_metavar(record))
    with or_left_behind(notes, origin, "its `help`"):
        shown = prose.describe_help(translation, record)
        argument = replace(argument, help=shown.prose, hidden=shown.hidden)
    if argument.action in _TAKE_CONST and argument.const is None:
        notes.leave(origin, Reason("so the whole argument is left out"))
        notes.missing.add(origin)
        return None
    return argument


def describe_default(translation: Translation, default: Value) -> JsonLiteral | PythonCode:
    """Return a default as data if JSON can hold it, and else as code."""
    if isinstance(default, str) and default == argparse.SUPPRESS:
        default = sym.Imported("argparse", "SUPPRESS")
    if sym.is_json(default):
        return JsonLiteral(default)
    carry = Carry.NONE if isinstance(default, sym.Function) else Carry.OWN
    tree = written_out(translation, quote_value(translation.evaluation, default))
    return code_of(translation, tree, carry)


def _with_action(translation: Translation, record: ArgumentRecord, argument: Argument) -> Argument:
    if isinstance(record.action, str):
        return replace(argument, action=record.action)
    with or_left_behind(translation.notes, record.origin, "its `action`"):
        return replace(
            argument, converter_of_all=word_types.describe_custom_action(translation, record)
        )
    return replace(argument, action="store_true" if record.nargs == 0 else "store")


def _word(translation: Translation, record: ArgumentRecord) -> WordType:
    word = WordType()
    with or_left_behind(translation.notes, record.origin, "its `type`"):
        word = word_types.describe_type(translation, record.values["type"])
    with or_left_behind(translation.notes, record.origin, "its `choices`"):
        word = replace(word, choices=word_types.describe_choices(translation, record, word))
    return word


def _default(translation: Translation, record: ArgumentRecord) -> JsonLiteral | PythonCode | None:
    default = record.values["default"]
    usual = _SWITCH_DEFAULTS.get(record.action) if isinstance(record.action, str) else None
    if default is usual or record.action in ("help", "version"):
        return None
    return describe_default(translation, default)


def _const(record: ArgumentRecord) -> JsonLiteral | None:
    const = record.values["const"]
    is_for_missing_word = record.nargs == "?" and const is not None
    if record.action not in _TAKE_CONST and not is_for_missing_word:
        return None
    module, _, level = sym.dotted_name(const).partition(".")
    if module == "logging":
        const = logging.getLevelNamesMapping().get(level, const)
    if not sym.is_json(const):
        raise CannotTranslate("`x-const` holds only JSON")
    return JsonLiteral(const)


def _metavar(record: ArgumentRecord) -> str | list[str] | None:
    metavar = record.values["metavar"]
    if metavar is None or record.nargs == 0:
        return None
    if not all(isinstance(name, str) for name in sym.leaves(metavar)):
        raise CannotTranslate("`x-metavar` is plain text")
    return metavar if isinstance(metavar, str) else list(metavar)
