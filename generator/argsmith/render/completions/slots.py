"""The places of the words on a command line, and what Tab offers in each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from argsmith.model.arguments import Argument
from argsmith.model.readers import Gather, ListReader, ValueReader
from argsmith.render.completions.offers import Offers, can_be_typed, offers

_LONGEST_COUNT = 32  # a fixed number of words past this is completed as an open list

Mode = Literal["required", "optional", "attached", "rest"]


@dataclass(frozen=True)
class Choice:
    """A word that is offered with a summary."""

    word: str
    summary: str


@dataclass(frozen=True)
class Pick:
    """A word that chooses a variant. The last two fields are their names in the table."""

    word: str
    source: Literal["flag", "preset"]
    selector: str
    variant: str


@dataclass(frozen=True)
class SubcommandName:
    """A word that chooses a subcommand."""

    word: str
    command: str  # its number in the table
    summary: str


@dataclass(frozen=True)
class Slot:
    """The place of one word on the command line."""

    mode: Mode = "required"
    offers: Offers = field(default_factory=Offers)
    commands: tuple[SubcommandName, ...] = ()
    repeats: bool = False
    separator: str | None = None
    parts: tuple["Slot", ...] = ()
    choices: tuple[Choice, ...] = ()  # besides the words of `offers`, or in place of one
    picks: tuple[Pick, ...] = ()


def slots_of(argument: Argument) -> list[Slot]:
    """Return a slot for each word of one use; the last one repeats if the list is open."""
    reader = argument.value_reader
    if reader is None:
        return []
    readers: Sequence[ValueReader] = [reader]
    if isinstance(argument.reader, Gather) and isinstance(reader, ListReader):
        readers = reader.parts
    slots = [Slot() if argument.hidden is True else slot_of(each, argument) for each in readers]
    match argument.nargs:
        case None:
            return slots[:1]
        case "?":
            return [replace(slots[0], mode="optional")]
        case "...":
            return [replace(slots[-1], mode="rest", repeats=True)]
        case int(count) if count <= _LONGEST_COUNT:
            return _sized(slots, count, count)
        case _:
            return _sized(slots, 0 if argument.nargs == "*" else 1, None)


def slot_of(reader: ValueReader, argument: Argument) -> Slot:
    """Return the slot of one word, which may be a list with a separator."""
    if not isinstance(reader, ListReader) or not can_be_typed(reader.separator or ""):
        return Slot(offers=offers(reader, argument))
    parts = [Slot(offers=offers(part, argument)) for part in reader.parts]
    _, most = reader.schema.size("array")
    parts = _sized(parts, 0, most if most and most <= _LONGEST_COUNT else None)
    whole = Offers(tuple(filter(can_be_typed, reader.named_words)))
    return Slot(offers=whole, separator=reader.separator, parts=tuple(parts))


def _sized(slots: Sequence[Slot], least: int, most: int | None) -> list[Slot]:
    """Return the slots of a list, where the last one given stands for all further items."""
    count = most or max(len(slots), least + 1)
    return [
        replace(
            slots[min(index, len(slots) - 1)],
            mode="required" if index < least else "optional",
            repeats=most is None and index == count - 1,
        )
        for index in range(count)
    ]


def with_later_offers(slots: list[Slot]) -> list[Slot]:
    """Return the slots, each optional one with the offers of the next, whose word may be there."""
    for index in reversed(range(len(slots) - 1)):
        slot, later = slots[index : index + 2]
        if slot.mode == "optional":
            slots[index] = replace(slot, offers=slot.offers | later.offers, commands=later.commands)
    return slots


def joined(first: Sequence[Slot], second: Sequence[Slot]) -> list[Slot]:
    """Return the slots of a flag that two variants have, with the offers of both."""
    slots = list(first)
    for index, (slot, other) in enumerate(zip(first, second, strict=False)):
        choices = tuple(dict.fromkeys(slot.choices + other.choices))
        parts = tuple(joined(slot.parts, other.parts))
        slots[index] = replace(
            slot, offers=slot.offers | other.offers, choices=choices, parts=parts
        )
    return slots
