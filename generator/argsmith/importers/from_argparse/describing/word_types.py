"""What an argument makes of its words: its `type`, its `choices`, or an action of its own."""

import ast

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.commands import WordType
from argsmith.importers.description.notes import only_running_shows
from argsmith.importers.from_argparse.evaluator import folding
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.parser_records import ArgumentRecord
from argsmith.importers.from_argparse.steps.carrying import action_as_function
from argsmith.importers.from_argparse.steps.naming import code_of_value
from argsmith.importers.from_argparse.steps.translation import Carry, Translation
from argsmith.model.values import Json, type_of
from argsmith.scripts import syntax

_NEED_NO_CONVERTER = {"int": "integer", "float": "number", "str": "string"}
_CONVERTS_TO = {"bool": "boolean", "pathlib.Path": "string"}


def describe_type(translation: Translation, converter: Value) -> WordType:
    """Return what `type=` makes of a word."""
    name = sym.dotted_name(converter)
    if converter is None:
        return WordType()
    if name in _NEED_NO_CONVERTER:
        return WordType(_NEED_NO_CONVERTER[name])
    if isinstance(converter, str):
        raise CannotTranslate(only_running_shows(f"what `{converter}` is registered as"))
    json_type = "boolean" if _gives_booleans(converter) else _CONVERTS_TO.get(name)
    return WordType(json_type, code_of_value(translation, converter, Carry.ALL))


def describe_choices(
    translation: Translation, argument: ArgumentRecord, word: WordType
) -> list[Json] | PythonCode | None:
    """Return the choices: as data if they are plain values of the word's type, else as code."""
    choices = argument.values["choices"]
    if choices is None:
        return None
    if isinstance(choices, str):
        remark = f"`choices` is the string {choices!r}, which is now its one choice"
        translation.notes.change(argument.origin, remark)
        choices = [choices]
    if isinstance(choices, (*sym.SEQUENCES, dict)):
        choices = folding.items(choices)
        allowed = {"number", "integer"} if word.json_type == "number" else {word.json_type}
        is_data = choices and sym.is_json(choices) and word.converter is None
        if is_data and set(map(type_of, choices)) <= allowed:
            return list(choices)
    return code_of_value(translation, choices)


def describe_custom_action(translation: Translation, argument: ArgumentRecord) -> PythonCode:
    """Return an action class of the script as a converter of all its words."""
    kind = argument.action
    if not isinstance(kind, sym.Class):
        raise CannotTranslate("a schema has only argparse's own actions, so it stores its words")
    try:
        function = action_as_function(kind)
        has_type = argument.values["type"] not in (None, sym.Imported("builtins", "str"))
        if has_type or argument.nargs == 0:
            raise CannotTranslate("goes with a `type`, or takes no words")
    except CannotTranslate as error:
        text = f"the flag only stores what it is given, as `{kind.name}` {error.reason.text}"
        raise CannotTranslate(text) from None
    converter = code_of_value(translation, function, Carry.ALL)
    translation.notes.change(argument.origin, f"the action `{kind.name}` is now a converter")
    return converter


def _gives_booleans(converter: Value) -> bool:
    """Return whether a converter makes true or false of every word that it accepts."""
    if not isinstance(converter, sym.Function) or not isinstance(converter.node, ast.FunctionDef):
        return False
    body = [statement for statement in converter.body if not _is_for_other_types(statement)]
    nodes = list(syntax.own_nodes(body))
    results = [node.value for node in nodes if isinstance(node, ast.Return)]
    can_refuse = any(isinstance(node, ast.Raise) for node in nodes)
    return can_refuse and bool(results) and all(map(_is_true_or_false, results))


def _is_for_other_types(statement: ast.stmt) -> bool:
    """Return whether it deals with values that are not words, which no command line gives."""
    calls = syntax.calls([getattr(statement, "test", statement)])
    return any(syntax.last_name(call.func) == "isinstance" for call in calls)


def _is_true_or_false(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, bool)
