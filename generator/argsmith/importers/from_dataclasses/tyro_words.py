"""How tyro reads the words of one flag."""

from dataclasses import replace

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.commands import Argument, Prose, WordType
from argsmith.importers.from_dataclasses import shapes, words
from argsmith.importers.from_dataclasses.conversions import Conversions
from argsmith.importers.from_dataclasses.layout import Default
from argsmith.importers.from_dataclasses.options import Option
from argsmith.importers.from_dataclasses.shapes import Shape
from argsmith.importers.from_dataclasses.source import Source
from argsmith.model.values import Json, JsonLiteral

_TRUTHS: dict[str, Json] = {"True": True, "False": False}


def with_open_type_settled(source: Source, option: Option) -> Option:
    """Return an option whose type has learnt from its default, as tyro lets it."""
    shape = option.shape
    if option.default is None:
        return option
    data = source.data_or(option.default, ...)
    if data is None:
        is_open = shape == shapes.ANY
        return replace(option, shape=shapes.either(shapes.STR if is_open else shape, shapes.NONE))
    is_open = shape == shapes.ANY or getattr(shape, "item", None) == shapes.ANY
    return (
        replace(option, shape=shapes.shape_of_data(data)) if is_open and data is not ... else option
    )


def is_switch(source: Source, option: Option) -> bool:
    """Return whether an option is a truth value whose flag takes no word."""
    has_default = option.default is not None and source.value(option.default) is not None
    return option.shape == shapes.BOOL and has_default and "FlagConversionOff" not in option.markers


def switches(option: Option, argument: Argument, opposite: str, default: Default) -> list[Argument]:
    """Return the flags that turn a truth value on and off. tyro puts `no-` after the last dot."""
    on = replace(argument, action="store_true", default=default)
    off = replace(on, flags=(opposite,), action="store_false")
    if "FlagCreatePairsOff" in option.markers:
        return [off if default == JsonLiteral(True) else on]
    if argument.flags == (opposite.replace("--no-", "--", 1),) and not opposite.startswith(
        "--no-no"
    ):
        return [replace(on, action="BooleanOptionalAction")]
    return [on, replace(off, help=Prose(f"The opposite of {argument.flags[0]}."))]


def typed(option: Option, argument: Argument, conversions: Conversions) -> Argument | None:
    """Return an argument with its words, or None if a schema cannot read them as tyro does."""
    shape = option.shape
    may_be_none = shapes.allows_none(shape) and "DisallowNone" not in option.markers
    if shape == shapes.Scalar("int") and "UseCounterAction" in option.markers:
        return replace(argument, action="count")
    if words.is_one_word(shape):
        word = _alone(shape, conversions, may_be_none=may_be_none)
        return replace(
            argument,
            word=word,
            completion="file" if word.converter == words.PATH_WORD.converter else None,
        )
    argument = replace(argument, may_be_null=may_be_none)
    match shapes.options_of(shape):
        case [shapes.Items(item=item)] if words.is_one_word(item):
            argument = replace(argument, word=_item(item, conversions))
            if "UseAppendAction" in option.markers:
                return replace(argument, action="append")
            return replace(argument, nargs="*")
        case [shapes.Places(parts)] if all(map(words.is_one_word, parts)):
            each = tuple(_item(part, conversions) for part in parts)
            is_alike = all(word == each[0] for word in each)
            return replace(
                argument, word=each[0], first_words=() if is_alike else each, nargs=len(each)
            )
        case [shapes.Pairs(shapes.Scalar(key), shapes.Scalar(value))] if {key, value} <= _CALLABLE:
            pairs = f"zip(map({key}, words[::2]), map({value}, words[1::2]))"
            converter = PythonCode.parse(f"lambda words: dict({pairs})")
            return replace(argument, nargs="*", converter_of_all=converter)
    return None


_CALLABLE = {"str", "int", "float"}


def _item(shape: Shape, conversions: Conversions) -> WordType:
    word = words.plain_word(shape, conversions)
    if word.json_type == "boolean" and not word.other_types:
        word = replace(word, named_words=_TRUTHS)
    return _or_none(word) if shapes.allows_none(shape) else word


def _alone(shape: Shape, conversions: Conversions, *, may_be_none: bool) -> WordType:
    word = _item(shapes.either(*shapes.options_of(shape)), conversions)
    if words.reachable(shape) == [shapes.PATH]:
        word = words.PATH_WORD
    word = replace(word, converter=word.converter or words.number_converter(word))
    return _or_none(word) if may_be_none else word


def _or_none(word: WordType) -> WordType:
    if word.converter or word.named_words:
        word = replace(word, named_words=word.named_words | {"None": None})
    choices = [*word.choices, None] if isinstance(word.choices, list) else None
    return replace(word, other_types=(*word.other_types, "null"), choices=choices)
