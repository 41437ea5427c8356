"""The completion table: a command line as a state machine, so that the engines decide little.

A line is a record of fields with tabs between them. Records are sorted, so those that share a
prefix are neighbours. No field is empty; `-` stands for no slot or no command.

    format    VERSION
    command   COMMAND SLOT MATCHING         SLOT is its first positional; command 0 is the top
    flag      COMMAND FLAG SLOT [SUMMARY]
    spelling  COMMAND FLAG SLOT             a flag that is offered only if no `flag` fits
    slot      SLOT NEXT MODE [SEPARATOR PART]
    word      SLOT WORD COMMAND [SUMMARY]   a choice, or the name of the subcommand COMMAND
    path      SLOT GLOB                     files whose name fits; `/` for directories alone

A slot is the place of one word, and NEXT is the slot of the word after it. A slot with a SEPARATOR
is a list in one word, whose first item has the slot PART. MODE is `required`, `optional` (a flag
may stand there), `attached` (only after `=`) or `rest` (nothing from there on is a flag).
MATCHING is `exact`, or `prefix` where flags can be abbreviated.

Tables are committed in other repositories, so a change that an engine of an earlier release would
misread needs a new VERSION, and the engines must go on reading the old ones.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.readers import Gather, ListReader, Switch, ValueReader
from argsmith.render.completions.offers import Offers, can_be_typed, offers, summary
from argsmith.render.stamp import stamp

VERSION = 1
SUFFIX = ".completions"
MOST_BYTES = 8 * 1024 * 1024  # that a hook reads of a table

_NONE = "-"
_LONGEST_COUNT = 32  # a fixed number of words past this is completed as an open list

Mode = Literal["required", "optional", "attached", "rest"]


def table_path(script: Path) -> Path:
    """Return where a script's table goes. It is hidden, so that Tab never offers it."""
    return script.with_name(f".{script.name}{SUFFIX}")


def table(module: Module) -> str:
    """Return the text of the file that lies beside a script."""
    head = [f"# {stamp(module)}", "# Tab completion for the script beside it: see `argsmith hook`."]
    return "\n".join([*head, *records(module), ""])


def records(module: Module) -> list[str]:
    """Return the lines of the table, sorted."""
    # Two parsers can share a command line only if one of them leaves unknown words alone.
    main = module.command
    companions = [
        parser
        for parser in module.parsers
        if main.options.ignore_unknown
        or parser.options.ignore_unknown
        or parser.name == main.options.first
    ]
    builder = _TableBuilder()
    builder.add("format", str(VERSION))
    builder.add_command([main, *companions])
    return sorted(builder.lines)


@dataclass(frozen=True)
class _SubcommandName:
    """A word that chooses a subcommand."""

    word: str
    command: str  # its number in the table
    summary: str


@dataclass(frozen=True)
class _Slot:
    """The place of one word on the command line."""

    mode: Mode = "required"
    offers: Offers = field(default_factory=Offers)
    commands: tuple[_SubcommandName, ...] = ()
    repeats: bool = False
    separator: str | None = None
    parts: tuple["_Slot", ...] = ()


@dataclass(frozen=True)
class _Flag:
    """A flag, and the slots of the words that follow it."""

    text: str
    slots: Sequence[_Slot]
    summary: str = ""
    record: Literal["flag", "spelling"] = "flag"


class _TableBuilder:
    """Collects records, and numbers the commands and slots."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._slots: dict[tuple[_Slot, str], str] = {}
        self._commands = itertools.count()

    def add(self, *fields: str | None) -> None:
        """Add a record of the fields that are not empty."""
        self.lines.append("\t".join(filter(None, fields)))

    def add_command(self, parsers: Sequence[Command]) -> str:
        """Add one level of the line, which all these parsers read, and return its number."""
        number = str(next(self._commands))
        seen: set[str] = set()
        for parser in parsers:
            for flag in _flags(parser):
                if flag.text not in seen and can_be_typed(flag.text):
                    seen.add(flag.text)
                    self.add(flag.record, number, flag.text, self._chain(flag.slots), flag.summary)
        first = self._chain(self._positionals(parsers))
        self.add("command", number, first, "prefix" if parsers[0].options.allow_abbrev else "exact")
        return number

    def _positionals(self, parsers: Sequence[Command]) -> list[_Slot]:
        """Return the slots of the positionals of the first parser that has any."""
        for parser in parsers:
            end = parser.subparsers.position if parser.subparsers else len(parser.arguments)
            slots = []
            for argument in parser.arguments[:end]:
                if argument.positional:
                    slots += _slots(argument)
            if parser.subcommands:
                others = [_flags_only(other) for other in parsers if other is not parser]
                slots.append(self._subparsers(parser, others))
            if slots:
                return _with_later_offers(slots)
        return []

    def _subparsers(self, parser: Command, others: Sequence[Command]) -> _Slot:
        """Return the subcommand's slot. It repeats: another word may be a hidden flag's value."""
        commands: list[_SubcommandName] = []
        for command in parser.subcommands:
            if not command.hidden:
                number = self.add_command([command, *others])
                text = summary(command.summary, deprecated=command.deprecated)
                names = filter(can_be_typed, (command.name, *command.aliases))
                commands += [_SubcommandName(name, number, text) for name in names]
        return _Slot(commands=tuple(commands), repeats=True)

    def _chain(self, slots: Sequence[_Slot]) -> str:
        """Return the first slot's number. Equal slots with equal successors are written once."""
        following = _NONE
        for slot in reversed(slots):
            following = self._slots.get((slot, following)) or self._add_slot(slot, following)
        return following

    def _add_slot(self, slot: _Slot, following: str) -> str:
        number = self._slots[slot, following] = str(len(self._slots))
        split = (slot.separator, self._chain(slot.parts)) if slot.separator else ()
        self.add("slot", number, number if slot.repeats else following, slot.mode, *split)
        subcommands = {name.word: name for name in slot.commands}
        for name in subcommands.values():
            self.add("word", number, name.word, name.command, name.summary)
        for word in slot.offers.words:
            if word not in subcommands:
                self.add("word", number, word, _NONE)
        for glob in slot.offers.globs:
            self.add("path", number, glob)
        return number


def _flags_only(parser: Command) -> Command:
    flags = tuple(argument for argument in parser.arguments if not argument.positional)
    return replace(parser, arguments=flags, subparsers=None, subcommands=())


def _flags(command: Command) -> Iterator[_Flag]:
    """Yield the command's flags, and then under the modern style their other spellings."""
    flags = list(_declared_flags(command))
    yield from flags
    for flag in flags:
        if command.modern and flag.text.startswith("--"):
            name = flag.text.removeprefix("--")
            for spelling in name.replace("-", "_"), name.replace("_", "-"):
                yield _Flag(f"--{spelling}", flag.slots, record="spelling")


def _declared_flags(command: Command) -> Iterator[_Flag]:
    for builtin in command.builtin_flags:
        slots = [_Slot(offers=Offers(globs=("*",)))] if builtin.metavar else []
        for flag in builtin.flags:
            yield _Flag(flag, slots, summary(builtin.description))
    for argument in command.arguments:
        if argument.hidden is True:
            continue
        if command.modern and isinstance(argument.reader, Switch):
            slots = [_Slot("attached", Offers(("true", "false")))]
        else:
            slots = _slots(argument)
        for flag in argument.flags:
            yield _Flag(flag, slots, summary(argument.description, deprecated=argument.deprecated))
        for flag in argument.negative_flags:
            yield _Flag(flag, [], f"Turn off {argument.label}")


def _slots(argument: Argument) -> list[_Slot]:
    """Return a slot for each word of one use; the last one repeats if the list is open."""
    reader = argument.value_reader
    if reader is None:
        return []
    readers: Sequence[ValueReader] = [reader]
    if isinstance(argument.reader, Gather) and isinstance(reader, ListReader):
        readers = reader.parts
    slots = [_Slot() if argument.hidden is True else _slot(each, argument) for each in readers]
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


def _slot(reader: ValueReader, argument: Argument) -> _Slot:
    if not isinstance(reader, ListReader) or not can_be_typed(reader.separator or ""):
        return _Slot(offers=offers(reader, argument))
    parts = [_Slot(offers=offers(part, argument)) for part in reader.parts]
    _, most = reader.schema.size("array")
    parts = _sized(parts, 0, most if most and most <= _LONGEST_COUNT else None)
    whole = Offers(tuple(filter(can_be_typed, reader.named_words)))
    return _Slot(offers=whole, separator=reader.separator, parts=tuple(parts))


def _sized(slots: Sequence[_Slot], least: int, most: int | None) -> list[_Slot]:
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


def _with_later_offers(slots: list[_Slot]) -> list[_Slot]:
    """Return the slots, each optional one with the offers of the next, whose word may be there."""
    for index in reversed(range(len(slots) - 1)):
        slot, later = slots[index : index + 2]
        if slot.mode == "optional":
            slots[index] = replace(slot, offers=slot.offers | later.offers, commands=later.commands)
    return slots
