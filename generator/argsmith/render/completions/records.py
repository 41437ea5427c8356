"""The completion table: a command line as a state machine, so that the engines decide little.

A line is a record of fields with tabs between them. Records are sorted, so those that share a
prefix are neighbours. No field is empty; `-` stands for no slot or no command.

    format    VERSION
    command   COMMAND SLOT MATCHING         SLOT is its first positional; command 0 is the top
    flag      OWNER FLAG SLOT [SUMMARY]     OWNER is a command or a variant
    spelling  OWNER FLAG SLOT [NOTE]        offered only if no `flag` fits; with a NOTE, never
    slot      SLOT NEXT MODE [SEPARATOR PART]
    word      SLOT WORD COMMAND [SUMMARY]   a choice, or the name of the subcommand COMMAND
    path      SLOT GLOB                     files whose name fits; `/` for directories alone
    selector  COMMAND SELECTOR OWNER DEFAULT
    pick      SLOT WORD SOURCE SELECTOR VARIANT

A slot is the place of one word, and NEXT is the slot of the word after it. A slot with a SEPARATOR
is a list in one word, whose first item has the slot PART. MODE is `required`, `optional` (a flag
may stand there), `attached` (only after `=`) or `rest` (nothing from there on is a flag).
MATCHING is `exact`, or `prefix` where flags can be abbreviated.
A FLAG that ends in a dot goes on with the key of a map.

A selector whose OWNER is in use puts one variant in use: that of the line's last pick whose SOURCE
is `flag`, or else of the last whose SOURCE is `preset`, or else DEFAULT. It sorts after the
selector of its OWNER. Each flag of a variant is also a spelling of the command, with a NOTE, so
that its words are followed in any case. An engine of release 0.1 knows no variants, and offers
those spellings instead.

Tables are committed in other repositories, so a change that an engine of an earlier release would
misread needs a new VERSION, and the engines must go on reading the old ones.
"""

import itertools
from collections.abc import Sequence
from pathlib import Path

from argsmith.model.commands import Module
from argsmith.render.completions.flags import argument_slots, flags_of
from argsmith.render.completions.offers import can_be_typed, summary
from argsmith.render.completions.slots import Slot, SubcommandName, with_later_offers
from argsmith.render.completions.variants import Level
from argsmith.render.stamp import stamp

VERSION = 1
SUFFIX = ".completions"
MOST_BYTES = 8 * 1024 * 1024  # that a hook reads of a table

_NONE = "-"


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
    numbers = itertools.count()
    builder.add_command([Level(parser, numbers) for parser in (main, *companions)])
    return sorted(builder.lines)


class _TableBuilder:
    """Collects records, and numbers the commands and slots."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._slots: dict[tuple[Slot, str], str] = {}
        self._commands = itertools.count()

    def add(self, *fields: str | None) -> None:
        """Add a record of the fields that are not empty."""
        self.lines.append("\t".join(filter(None, fields)))

    def add_command(self, levels: Sequence[Level], flags_only: Sequence[Level] = ()) -> str:
        """Add one level of the line, which all these parsers read, and return its number.

        Of those in `flags_only` it has neither the positionals nor the subcommands.
        """
        number = str(next(self._commands))
        seen: set[tuple[str, str]] = set()
        for level in (*levels, *flags_only):
            for flag in flags_of(level):
                owner = flag.variant or number
                if (owner, flag.text) not in seen and can_be_typed(flag.text):
                    seen.add((owner, flag.text))
                    self.add(flag.record, owner, flag.text, self._chain(flag.slots), flag.summary)
            for selector in level.selectors:
                owner = selector.owner or number
                self.add("selector", number, selector.name, owner, selector.default)
        first = self._chain(self._positionals(levels, flags_only))
        matching = "prefix" if levels[0].command.options.allow_abbrev else "exact"
        self.add("command", number, first, matching)
        return number

    def _positionals(self, levels: Sequence[Level], flags_only: Sequence[Level]) -> list[Slot]:
        """Return the slots of the positionals of the first parser that has any."""
        for level in levels:
            parser = level.command
            end = parser.subparsers.position if parser.subparsers else len(parser.arguments)
            slots = []
            for argument in parser.arguments[:end]:
                if argument.positional:
                    slots += argument_slots(level, argument)
            if parser.subcommands:
                others = [other for other in (*levels, *flags_only) if other is not level]
                slots.append(self._subparsers(level, others))
            if slots:
                return with_later_offers(slots)
        return []

    def _subparsers(self, level: Level, others: Sequence[Level]) -> Slot:
        """Return the subcommand's slot. It repeats: another word may be a hidden flag's value."""
        commands: list[SubcommandName] = []
        for below in level.below.values():
            command = below.command
            number = self.add_command([below], others)
            text = summary(command.summary, deprecated=command.deprecated)
            names = filter(can_be_typed, (command.name, *command.aliases))
            commands += [SubcommandName(name, number, text) for name in names]
        return Slot(commands=tuple(commands), repeats=True)

    def _chain(self, slots: Sequence[Slot]) -> str:
        """Return the first slot's number. Equal slots with equal successors are written once."""
        following = _NONE
        for slot in reversed(slots):
            following = self._slots.get((slot, following)) or self._add_slot(slot, following)
        return following

    def _add_slot(self, slot: Slot, following: str) -> str:
        number = self._slots[slot, following] = str(len(self._slots))
        split = (slot.separator, self._chain(slot.parts)) if slot.separator else ()
        self.add("slot", number, number if slot.repeats else following, slot.mode, *split)
        subcommands = {name.word: name for name in slot.commands}
        for name in subcommands.values():
            self.add("word", number, name.word, name.command, name.summary)
        summaries = dict.fromkeys(slot.offers.words, "")
        summaries.update((choice.word, choice.summary) for choice in slot.choices)
        for word, text in summaries.items():
            if word not in subcommands and can_be_typed(word):
                self.add("word", number, word, _NONE, text)
        for pick in slot.picks:
            if can_be_typed(pick.word):
                self.add("pick", number, pick.word, pick.source, pick.selector, pick.variant)
        for glob in slot.offers.globs:
            self.add("path", number, glob)
        return number
