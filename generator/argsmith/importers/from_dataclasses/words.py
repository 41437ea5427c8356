"""What one word becomes, as far as tyro and draccus agree on it."""

from collections.abc import Sequence

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.commands import WordType
from argsmith.importers.from_dataclasses import shapes
from argsmith.importers.from_dataclasses.conversions import Conversions
from argsmith.importers.from_dataclasses.shapes import Shape
from argsmith.model.values import Json, type_of

JSON_TYPES = {
    "str": "string",
    "Path": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
}
PATH_WORD = WordType("string", PythonCode.parse("pathlib.Path"))


def is_one_word(shape: Shape) -> bool:
    """Return whether each value of a shape is a number, a truth value or a text."""
    options = shapes.options_of(shape)
    kinds = shapes.Scalar | shapes.Choice | shapes.Enumeration
    return bool(options) and all(isinstance(each, kinds) and each != shapes.ANY for each in options)


def reachable(shape: Shape) -> list[Shape]:
    """Return the options of a union that a word can reach, as they are tried in order."""
    options: list[Shape] = []
    for option in shapes.options_of(shape):
        if not (option == shapes.Scalar("int") and shapes.Scalar("float") in options):
            options.append(option)
        if option in (shapes.STR, shapes.PATH):
            break
    return options


def plain_word(shape: Shape, conversions: Conversions) -> WordType:
    """Return the types and choices of a shape for which `is_one_word` holds, without null."""
    types: list[str] = []
    choices: list[Json] = []
    is_closed = True
    for option in reachable(shape):
        if isinstance(option, shapes.Scalar):
            types.append(JSON_TYPES[option.name])
            choices += [True, False] if option == shapes.BOOL else []
            is_closed &= option == shapes.BOOL
            continue
        if isinstance(option, shapes.Enumeration):
            option = shapes.Choice(tuple(conversions.enum_words(option)))
        assert isinstance(option, shapes.Choice)
        values = option.values
        types += map(type_of, values)
        choices += values
    first, *others = dict.fromkeys(types or ["string"])
    has_choices = is_closed and reachable(shape) != [shapes.BOOL]
    return WordType(first, choices=choices if has_choices else None, other_types=tuple(others))


def choice_word(values: Sequence[Json]) -> WordType:
    """Return the word that is one of these values."""
    first, *others = dict.fromkeys(map(type_of, values))
    return WordType(first, choices=list(values), other_types=tuple(others))


def number_converter(word: WordType) -> PythonCode | None:
    """Return `int` or `float` for a plain number: they refuse `1e3` as an int, and take `inf`."""
    name = {"integer": "int", "number": "float"}.get(word.json_type or "")
    return PythonCode.parse(name) if name and not word.other_types and not word.choices else None
