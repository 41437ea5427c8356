"""How an argument gets its value. Each way is a class, which holds just what that way needs.

A `Reader` says what one use of an argument does, and is named after argparse's action. One that
takes words has a `ValueReader`, which says how a word becomes a value.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from argsmith.model.steps import Expr
from argsmith.model.values import Json, JsonLiteral, JsonType, ValueSchema, same

Nargs = int | Literal["?", "*", "+", "..."] | None


@dataclass(frozen=True, kw_only=True)
class ValueReader:
    """The base of the ways to read a word."""

    schema: ValueSchema  # what the result must meet
    types: tuple[JsonType, ...]  # in the order tried; none if only a converter knows
    # `x-words`, in lower case. They are tried first, and their values are not checked.
    named_words: Mapping[str, Json] = field(default_factory=dict)
    null_words: tuple[str, ...] = ()  # these are null even where text is allowed

    @property
    def checks_text(self) -> bool:
        """Return whether checks see the word itself, and not what a converter makes of it."""
        return False


@dataclass(frozen=True, kw_only=True)
class ScalarReader(ValueReader):
    """Reads the word as the first of `types` that fits."""


@dataclass(frozen=True, kw_only=True)
class JsonReader(ValueReader):
    """Reads the word as JSON."""


@dataclass(frozen=True, kw_only=True)
class LiteralReader(JsonReader):
    """Reads the word as JSON, or else as a Python literal."""

    takes_text: bool = False  # a word that is neither, or has none of `types`, is text


@dataclass(frozen=True, kw_only=True)
class ItemsReader(LiteralReader):
    """Reads a list that is written as one value, each item by its position."""

    parts: tuple[ValueReader, ...]  # one for each prefix item, then one for the rest


@dataclass(frozen=True, kw_only=True)
class MapReader(LiteralReader):
    """Reads an object whose keys are free."""

    item: ValueReader


@dataclass(frozen=True)
class Field:
    """One property of a record."""

    key: str
    reader: ValueReader
    default: JsonLiteral | None
    required: bool
    description: str | None = field(compare=False)

    @property
    def attribute(self) -> str:
        return self.key.replace("-", "_")


@dataclass(frozen=True)
class Variant:
    """One form of a section or a record. A section's options are arguments, and not `fields`."""

    value: Json  # of the selector
    description: str | None = field(compare=False)
    fields: tuple[Field, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RecordReader(LiteralReader):
    """Reads an object with `properties` inside a list or a map. It becomes a namespace."""

    fields: tuple[Field, ...]  # those that every variant has, the selector among them
    selector: str | None = None  # a key
    variants: tuple[Variant, ...] = ()
    is_open: bool = False  # unknown keys are kept

    def fields_of(self, variant: Json) -> tuple[Field, ...]:
        """Return all the fields of a record whose selector has this value."""
        own = [each.fields for each in self.variants if same(each.value, variant)]
        by_key = {each.key: each for each in (*self.fields, *(own[0] if own else ()))}
        return tuple(by_key.values())


@dataclass(frozen=True, kw_only=True)
class SectionReader(LiteralReader):
    """Hands each key of an object to the argument inside the section that it names."""

    selector: str | None = None  # the name of an argument
    variants: tuple[Variant, ...] = ()
    is_open: bool = False  # unknown keys are kept


@dataclass(frozen=True, kw_only=True)
class ConverterReader(ValueReader):
    """Hands the word to `x-converter`."""

    converter: Expr

    @property
    def checks_text(self) -> bool:
        return set(self.types) - {"null"} == {"string"}


@dataclass(frozen=True, kw_only=True)
class ListReader(ValueReader):
    """Reads a list, each item by its position."""

    parts: tuple[ValueReader, ...]  # one for each prefix item, then one for the rest
    separator: str | None  # splits one word; None under `Gather`, which has a list
    takes_literal: bool = False  # a word that is a JSON or Python list is not split


def nested_readers(reader: ValueReader) -> list[ValueReader]:
    """Return the reader, and those of its parts at any depth."""
    parts: list[ValueReader] = []
    match reader:
        case ListReader() | ItemsReader():
            parts += reader.parts
        case MapReader():
            parts.append(reader.item)
        case RecordReader():
            parts += [each.reader for each in reader.fields]
            parts += [each.reader for variant in reader.variants for each in variant.fields]
    return [reader, *(inner for part in parts for inner in nested_readers(part))]


def holds_records(reader: ValueReader | None) -> bool:
    """Return whether the value, or a part of it, becomes a namespace."""
    readers = nested_readers(reader) if reader else []
    return any(isinstance(each, RecordReader) for each in readers)


def converters_of(reader: ValueReader | None) -> list[Expr]:
    """Return each `x-converter` that reads the value, or a part of it."""
    readers = nested_readers(reader) if reader else []
    return [each.converter for each in readers if isinstance(each, ConverterReader)]


@dataclass(frozen=True, kw_only=True)
class WordsReader:
    """The base of the readers whose use takes words."""

    value_reader: ValueReader
    nargs: Nargs = None
    const: JsonLiteral | None = None  # stands for a word that `nargs="?"` lets the user leave out
    choices_expr: Expr | None = None
    takes_literal: bool = False  # a list's only word may be the whole list, in JSON or Python
    null_words: tuple[str, ...] = ()  # as a list's only word, these stand for null


@dataclass(frozen=True, kw_only=True)
class Store(WordsReader):
    """Each use replaces the value."""

    action: ClassVar[str] = "store"


@dataclass(frozen=True, kw_only=True)
class Gather(WordsReader):
    """As `Store`, but the value reader gets all the words of one use together."""

    action: ClassVar[str] = "store"


@dataclass(frozen=True, kw_only=True)
class Append(WordsReader):
    """Each use adds one item to a list."""

    action: ClassVar[str] = "append"


@dataclass(frozen=True, kw_only=True)
class Extend(WordsReader):
    """Each use adds its items to a list."""

    action: ClassVar[str] = "extend"


@dataclass(frozen=True)
class Switch:
    """A flag stores `const`, and a negative flag such as `--no-amp` stores the opposite."""

    action: ClassVar[str] = "switch"
    const: bool
    negative_flags: tuple[str, ...] = ()
    takes_null: bool = False  # as in `--amp=null`


@dataclass(frozen=True)
class StoreConst:
    """A flag stores `const`."""

    action: ClassVar[str] = "store_const"
    const: JsonLiteral


@dataclass(frozen=True)
class AppendConst:
    """Each use adds `const` to a list."""

    action: ClassVar[str] = "append_const"
    const: JsonLiteral


@dataclass(frozen=True)
class Count:
    """Each use adds one."""

    action: ClassVar[str] = "count"


@dataclass(frozen=True)
class ShowHelp:
    """A flag prints the help and exits."""

    action: ClassVar[str] = "help"


@dataclass(frozen=True)
class ShowVersion:
    """A flag prints the version and exits."""

    action: ClassVar[str] = "version"


@dataclass(frozen=True)
class ReadOnly:
    """Nothing can give the value: a default or a step supplies it."""

    action: ClassVar[str] = "readOnly"


# `action` is the name that reports give each of these.
Reader = (
    Store
    | Gather
    | Append
    | Extend
    | Switch
    | StoreConst
    | AppendConst
    | Count
    | ShowHelp
    | ShowVersion
    | ReadOnly
)
