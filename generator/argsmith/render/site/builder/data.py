"""The data that the builder's scripts get. An id is the anchor of an entry or of a command."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from argsmith.model import values as v
from argsmith.model.values import Json, ValueSchema

# The parts of a message. The value at fault goes between them; a single part does not show it.
Message = Sequence[str]
# Where words go on the line. A greedy flag takes the plain words after it, and a remainder all.
Place = Literal["positional", "plain", "greedy", "remainder"]


@dataclass(frozen=True)
class Reading:
    """A value that is known before anything is typed."""

    value: Json
    shown: str  # as an error shows it
    json: str  # as a config file holds it
    is_unknown: bool = False  # a secret, or what a converter will read
    entries: Sequence[tuple[str, "Reading"]] | None = None  # of a map


@dataclass(frozen=True)
class Check:
    """One thing that is asked of a value."""

    test: ValueSchema
    message: Message


@dataclass(frozen=True)
class Reader:
    """How one word becomes a value. It tries `named`, then `exact`, then its kind."""

    kind: Literal["scalar", "list", "json", "code"]
    named: Sequence[tuple[str, Reading]] = ()  # in lower case, and not checked
    exact: Sequence[tuple[str, Reading]] = ()
    checks: Sequence[Check] = ()
    doubt: str | None = None  # why a word that is neither named nor exact cannot be judged

    # Of a scalar.
    types: Sequence[v.JsonType] = ()
    is_modern: bool = False  # `1e3` is an integer, and `inf` is no number
    refusal: Message = ()
    not_finite: Message = ()
    blames_whole_word: bool = False  # inside a list, its refusal shows the list's word

    # Of a list.
    separator: str | None = None
    parts: Sequence["Reader"] = ()  # by position; the last is for the rest
    takes_literal: bool = False


@dataclass(frozen=True)
class Option:
    """One of the few uses of a flag that takes no word, or of a section's flag."""

    text: str
    words: Sequence[str]
    reading: Reading
    is_off: bool = False  # so it clashes with nothing in an exclusive group


@dataclass(frozen=True)
class Typing:
    """How the text of a field is read."""

    # One word; several after one flag; several, each after a flag; or pairs for a map's flags.
    form: Literal["one", "many", "each", "keys"]
    readers: Sequence[Reader]  # by position; the last is for the rest
    prefix: Message  # of a reader's refusal. The key of a map goes between its parts
    hint: str = ""
    offers: Sequence[str] = ()  # the words to pick from, if they are few
    choice: Check | None = None  # of each word's value
    null_words: Sequence[str] = ()  # as the only word of a list
    takes_literal: bool = False
    count: int | None = None  # of words, if it is fixed
    too_few: str = ""
    too_many: Message = ()  # none if something else may take the further words


@dataclass(frozen=True)
class Variant:
    """A field exists only while this selector has this value."""

    selector: str
    value: Json


@dataclass(frozen=True)
class Field:
    """An argument. With neither options nor typing, it is a section that is always on."""

    id: str
    name: str  # dotted, as rules know it
    path: Sequence[str]
    label: str
    is_positional: bool
    place: Place
    is_section: bool
    is_selector: bool
    is_secret: bool
    sections: Sequence[str]  # that it is inside
    variants: Sequence[Variant]
    default: Reading | None  # None: it is not known
    is_always_written: bool  # giving the default may differ from giving nothing
    options: Sequence[Option]
    typing: Typing | None
    checks: Sequence[Check]
    doubt: str | None  # why no value of it can be judged


@dataclass(frozen=True)
class Rule:
    """A condition on the given values. One with no test is a secret of hidden arguments."""

    test: ValueSchema | None
    message: str
    names: Sequence[str]
    giving_way: Sequence[str] = ()


@dataclass(frozen=True)
class Member:
    """A field, or with no id the subcommand, as a message about what is missing calls it."""

    id: str | None
    label: str


@dataclass(frozen=True)
class Group:
    """An exclusive group."""

    members: Sequence[Member]
    missing: str | None  # the message, if one of them is required


@dataclass(frozen=True)
class Preset:
    """A preset's values, also those for subcommands."""

    name: str
    values: Sequence[tuple[str, Reading]]
    subcommands: Sequence[str]  # that it picks
    needs: Sequence[Sequence[str]]  # of each of these sets of fields, one must exist
    is_partly_hidden: bool  # it gives a hidden argument that may clash with others


@dataclass(frozen=True)
class Command:
    """A command, a subcommand or another parser."""

    id: str
    name: str
    parent: str | None
    children: Sequence[str]
    start: Sequence[str]  # the program, or the subcommand's name
    fields: Sequence[Field]
    required: Sequence[Member]
    groups: Sequence[Group]
    rules: Sequence[Rule]
    presets: Sequence[Preset]
    preset_id: str | None  # the row of `preset_flag`
    preset_flag: str | None
    config_flag: str | None
    gives_way: bool
    missing: Message  # around the list of what is required
    no_subcommand: str | None  # in place of that, if the subcommand is the first to be missing
    clash: str  # with `{first}` and `{second}`
    doubts: Sequence[str]  # about every line of it


def as_json(part: object) -> Json:
    """Return the data as plain values. A schema is a list of constraints, each with its `kind`."""
    match part:
        case ValueSchema(constraints):
            return [{"kind": type(each).__name__, **as_json(each)} for each in constraints]
        case v.Pattern(source):
            return {"source": source}
        case v.Choices(values):
            return {"values": values}
        case list() | tuple():
            return [as_json(item) for item in part]
        case _ if dataclasses.is_dataclass(part):
            members = {each.name: getattr(part, each.name) for each in dataclasses.fields(part)}
            return {name: as_json(each) for name, each in members.items() if _is_set(name, each)}
    return part


def _is_set(name: str, value: object) -> bool:
    """Return whether a member is worth its bytes. For a script, one that is left out is false."""
    return name == "value" or (value is not None and value is not False)
