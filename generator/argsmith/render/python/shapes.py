"""What reading a value has already made sure of, so that no check is written for it again."""

from dataclasses import dataclass, replace

from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.readers import ValueReader
from argsmith.model.values import Json, JsonType, type_of

_RETURNS: dict[str, JsonType] = {
    "bool": "boolean",
    "int": "integer",
    "float": "number",
    "str": "string",
    "list": "array",
    "dict": "object",
}


@dataclass(frozen=True)
class Shape:
    types: frozenset[JsonType] | None = None  # None: any
    values: tuple[Json, ...] | None = None  # if it is one of a few
    items: tuple["Shape", ...] = ()  # by position; the last is for the rest
    length: tuple[int, int | None] = (0, None)
    loose: bool = False  # a converter made it: NaN and tuples are possible
    checked: bool = False  # its converter has checked it
    command: Command | None = None  # it is the values given to this command, by label

    def item(self, index: int | None = None) -> "Shape":
        """With no index: any item."""
        if not self.items or (index is None and len(self.items) > 1):
            return Shape(loose=self.loose)
        return self.items[min(index or 0, len(self.items) - 1)]

    def also(self, *values: Json) -> "Shape":
        """The same, if it may be one of these values as well."""
        if any(isinstance(value, list | dict) for value in values):
            return Shape(loose=self.loose, checked=self.checked)
        types = None if self.types is None else self.types | set(map(type_of, values))
        return replace(self, types=types, values=self.values and (*self.values, *values))


def checks_early(word: ValueReader) -> bool:
    """Whether its converter makes the checks, as what they must see is gone afterwards."""
    return bool(word.named_words) or word.checks_text


def listed_choices(argument: Argument) -> tuple[Json, ...] | None:
    """The choices, if argparse's own `choices=` tests them as JSON Schema would."""
    word, choices = argument.value_reader, argument.choices
    if not word or not choices or argument.choices_expr or argument.nargs == "...":
        return None
    confusable = "boolean" in word.types and {"integer", "number"} & set(word.types)
    containers = any(isinstance(choice, list | dict) for choice in choices)
    return None if checks_early(word) or word.json or confusable or containers else choices


def converter_result(module: Module, word: ValueReader) -> str | None:
    """The annotation of what a word's converter returns, if that is known."""
    name = word.converter.code if word.converter else ""
    function = next((f for f in module.functions if f.name == name), None)
    if function:
        return function.returns.code if function.returns else None
    classes = ("bool", "int", "float", "str", "pathlib.Path", *(e.name for e in module.enums))
    return name if name in classes else "str" if name.startswith(("str.", "os.path.")) else None


class Shapes:
    """`settings`: values also come from files and variables, where `nargs` has no say."""

    def __init__(self, module: Module, *, settings: bool) -> None:
        self.module = module
        self.settings = settings

    def of_read(self, word: ValueReader) -> Shape:
        """Of a word that is not one of `words`, before its checks."""
        if word.parts:
            return Shape(frozenset(["array"]), items=tuple(map(self.of_word, word.parts)))
        if word.checks_text:
            return Shape(frozenset(["string"]))
        if word.converter:
            result = (converter_result(self.module, word) or "").partition("[")[0]
            known = result in _RETURNS and (not self.settings or word.types == (_RETURNS[result],))
            return Shape(frozenset([_RETURNS[result]]) if known else None, loose=True)
        loose = not self.module.command.modern and "number" in word.types
        return Shape(None if word.json else frozenset(word.types), loose=loose)

    def of_word(self, word: ValueReader) -> Shape:
        shape = self.of_read(word).also(*(result for result in word.named_words.values()))
        shape = shape.also(None) if self.settings and "null" in word.types else shape
        return replace(shape, checked=checks_early(word))

    def of_argument(self, argument: Argument) -> Shape:
        const = argument.const.value if argument.const else None
        if argument.action in ("switch", "count"):
            return Shape(frozenset(["boolean" if argument.action == "switch" else "integer"]))
        if argument.value_reader is None:
            exact = argument.action == "store_const" and not self.settings
            return Shape(values=(const,)) if exact else Shape()
        shape = self.of_word(argument.value_reader)
        shape = replace(shape, values=listed_choices(argument))
        if argument.takes_many and not argument.gathers:
            shape = Shape(frozenset(["array"]), items=(shape,))
        if argument.takes_many and argument.action == "store" and not self.settings:
            shape = replace(shape, length=argument.word_count)
        if argument.nargs == "?" and not argument.positional:
            shape = shape.also(const)
        if argument.action == "append":
            shape = Shape(frozenset(["array"]), items=(shape,))
        nullable = self.settings and "null" in (argument.schema.types or ())
        return shape.also(None) if nullable and shape.types and "null" not in shape.types else shape


def settles(shape: Shape, constraint: v.Constraint) -> bool:
    """Whether the length that is already certain is all that the constraint asks."""
    least, most = shape.length
    match constraint:
        case v.Size(_, ">=", 0):
            return True
        case v.Size("array", ">=", limit):
            return least >= limit
        case v.Size("array", "<=", limit):
            return most is not None and most <= limit
    return False
