"""What reading a value has already made sure of, so that no check is written for it again."""

from dataclasses import dataclass, replace

from argsmith.analysis.types import converter_result, json_type, stored_type
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.readers import ValueReader
from argsmith.model.values import Json, JsonType, ValueSchema, type_of

NUMERIC: frozenset[JsonType] = frozenset(("integer", "number"))
_ARRAY: frozenset[JsonType] = frozenset(["array"])


@dataclass(frozen=True)
class Shape:
    """What is known of a value when the checks see it."""

    types: frozenset[JsonType] | None = None  # None: any
    values: tuple[Json, ...] | None = None  # if it is one of a few
    items: tuple["Shape", ...] = ()  # by position; the last is for the rest
    least_items: int = 0
    most_items: int | None = None
    loose: bool = False  # a converter made it: NaN and tuples are possible
    checked: bool = False  # its converter has checked it
    command: Command | None = None  # it is the values given to this command

    def item(self, index: int | None = None) -> "Shape":
        """Return the shape of one item; with no index, of any item."""
        if not self.items or (index is None and len(self.items) > 1):
            return Shape(loose=self.loose)
        return self.items[min(index or 0, len(self.items) - 1)]

    def also(self, *values: Json) -> "Shape":
        """Return the shape of a value that is like this or is one of these."""
        if any(isinstance(value, list | dict) for value in values):
            return Shape(loose=self.loose, checked=self.checked)
        types = None if self.types is None else self.types | set(map(type_of, values))
        return replace(self, types=types, values=self.values and (*self.values, *values))

    def has_size(self, size: v.Size) -> bool:
        """Return whether the length that is certain is all that the constraint asks."""
        if size.operator == ">=":
            return size.limit == 0 or (size.of == "array" and self.least_items >= size.limit)
        return size.of == "array" and self.most_items is not None and self.most_items <= size.limit


def command_shape(command: Command) -> Shape:
    """Return the shape of all that was given to a command."""
    return Shape(frozenset(["object"]), command=command)


def narrowed(shape: Shape, constraint: v.Constraint) -> Shape:
    """Return the shape once a constraint has held."""
    types = ValueSchema((constraint,)).types
    if types is None:
        return shape
    allowed = frozenset(types)
    if allowed & NUMERIC:
        allowed |= NUMERIC  # `1.0` passes for an integer
    return replace(shape, types=allowed if shape.types is None else shape.types & allowed)


def checks_early(reader: ValueReader) -> bool:
    """Return whether its converter makes the checks, as what they must see is gone afterwards."""
    return bool(reader.named_words) or reader.checks_text


def listed_choices(argument: Argument) -> tuple[Json, ...] | None:
    """Return the choices, if argparse's own `choices=` tests them as JSON Schema would."""
    reader, choices = argument.value_reader, argument.choices
    if not reader or not choices or argument.choices_expr or argument.nargs == "...":
        return None
    if argument.secrets:  # argparse's error would show the value
        return None
    is_derived = any(each.from_alternatives for each in reader.schema.all(v.Choices))
    if is_derived and argument.positional and not argument.required:
        return None  # stock argparse would test the default, or the empty list
    if checks_early(reader) or isinstance(reader, r.JsonReader):
        return None
    if "boolean" in reader.types and not NUMERIC.isdisjoint(reader.types):  # True == 1
        return None
    return None if any(isinstance(choice, list | dict) for choice in choices) else choices


class Shapes:
    """Works out the shapes of the values of one independent command."""

    def __init__(self, module: Module, top: Command) -> None:
        self.module = module
        self.has_other_sources = top.has_other_sources

    def of_unnamed_word(self, reader: ValueReader) -> Shape:
        """Return the shape of a word that `x-words` does not list, before its checks."""
        match reader:
            case r.ListReader(parts=parts):
                shape = Shape(_ARRAY, items=tuple(map(self._of_word, parts)))
                return shape.also(None) if reader.null_words else shape
            case r.ConverterReader() if reader.checks_text:
                return Shape(frozenset(["string"]))
            case r.ConverterReader(converter=converter):
                kind = json_type(converter_result(self.module, converter))
                # A value from a file has one of the schema's types, and skips the converter.
                if kind is None or (self.has_other_sources and reader.types != (kind,)):
                    return Shape(loose=True)
                return Shape(frozenset([kind]), loose=True)
        loose = not self.module.command.modern and "number" in reader.types
        is_json = isinstance(reader, r.JsonReader)
        return Shape(None if is_json else frozenset(reader.types), loose=loose)

    def of_argument(self, argument: Argument) -> Shape:
        """Return the shape of an argument's whole value."""
        match argument.reader:
            case r.Switch(takes_null=True):
                return Shape(frozenset(["boolean", "null"]))
            case r.Store(value_reader=r.SectionReader(types=types)):
                return Shape(frozenset(types))
            case r.Switch() | r.Count():
                return Shape(frozenset(filter(None, [stored_type(argument.reader)])))
            case r.StoreConst(const) if not self.has_other_sources:
                return Shape(values=(const.value,))
            case r.WordsReader() as reader:
                shape = self._of_use(argument, reader)
            case _:
                return Shape()
        if isinstance(reader, r.Append):
            shape = Shape(_ARRAY, items=(shape,))
        may_be_null = reader.null_words or (self.has_other_sources and argument.schema.is_nullable)
        if may_be_null and shape.types and "null" not in shape.types:
            return shape.also(None)
        return shape

    def _of_word(self, reader: ValueReader) -> Shape:
        shape = self.of_unnamed_word(reader).also(*reader.named_words.values())
        if self.has_other_sources and "null" in reader.types:
            shape = shape.also(None)
        return replace(shape, checked=checks_early(reader))

    def _of_use(self, argument: Argument, reader: r.WordsReader) -> Shape:
        shape = replace(self._of_word(reader.value_reader), values=listed_choices(argument))
        if argument.may_stand_alone:
            return shape.also(reader.const.value if reader.const else None)
        if not argument.takes_many:
            return shape
        if not isinstance(reader, r.Gather):
            shape = Shape(_ARRAY, items=(shape,))
        if isinstance(reader, r.Store | r.Gather) and not self.has_other_sources:
            least, most = argument.word_count
            return replace(shape, least_items=least, most_items=most)
        return shape
