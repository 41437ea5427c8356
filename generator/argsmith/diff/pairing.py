"""Decide which command and which argument of the new schema each old one became."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from argsmith.diff.change import Change, Probe, Side
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.source import Location

_T = TypeVar("_T", Argument, Command)


@dataclass(frozen=True)
class CommandPair:
    old_path: tuple[Command, ...]
    new_path: tuple[Command, ...]
    prefix: tuple[str, ...]  # the names of its `x-parsers` entry and subcommands
    parent: "CommandPair | None" = None

    @property
    def old(self) -> Command:
        return self.old_path[-1]

    @property
    def new(self) -> Command:
        return self.new_path[-1]

    @cached_property
    def arguments(self) -> list["ArgumentPair"]:
        found = _match(
            self.old.arguments,
            self.new.arguments,
            lambda a: [a.name],
            lambda a: [flag for flag in a.flags if flag.startswith("--")],
            lambda a: [a.dest],
            lambda a: a.flags,
            lambda a: [self._places[id(a)]] if a.positional else [],
        )
        return [ArgumentPair(self, old, new) for old, new in found]

    @cached_property
    def _places(self) -> dict[int, int]:
        lists = positionals(self.old), positionals(self.new)
        return {id(a): index for arguments in lists for index, a in enumerate(arguments)}

    @cached_property
    def subcommands(self) -> list["CommandPair"]:
        found = _match(
            self.old.subcommands,
            self.new.subcommands,
            lambda c: [c.name],
            lambda c: [c.name, *c.aliases],
        )
        return [
            CommandPair((*self.old_path, a), (*self.new_path, b), (*self.prefix, a.name), self)
            for a, b in found
        ]

    @cached_property
    def new_names(self) -> Mapping[str, str]:
        """The new name of each old argument and subcommand that is still there."""
        arguments = {pair.old.name: pair.new.name for pair in self.arguments}
        return arguments | {pair.old.name: pair.new.name for pair in self.subcommands}

    @cached_property
    def old_names(self) -> Mapping[str, str]:
        return {new: old for old, new in self.new_names.items()}

    def walk(self) -> Iterator["CommandPair"]:
        yield self
        for pair in self.subcommands:
            yield from pair.walk()

    def element(self, name: str | None = None) -> str:
        return " ".join([*self.prefix, name] if name else self.prefix) or "the command"

    def change(
        self,
        breaking: bool,
        message: str,
        keyword: str,
        old: str | None,
        new: str | None,
        probes: Iterable[Probe] = (),
        dests: tuple[str, ...] = (),
    ) -> Change:
        """A change to one keyword of the command."""
        sides = Side(old, place(self.old, keyword)), Side(new, place(self.new, keyword))
        return Change(breaking, self.element(), message, *sides, probes, dests)


@dataclass(frozen=True)
class ArgumentPair:
    commands: CommandPair
    old: Argument
    new: Argument

    @property
    def path(self) -> tuple[Command, ...]:
        return self.commands.old_path

    @property
    def stores(self) -> bool:
        return self.old.stores and self.new.stores

    def change(
        self,
        breaking: bool,
        message: str,
        keywords: str,
        old: str | None,
        new: str | None,
        probes: Iterable[Probe] = (),
    ) -> Change:
        """A change to the argument, found at the first of these keywords that each side has."""
        sides = Side(old, place(self.old, keywords)), Side(new, place(self.new, keywords))
        element = self.commands.element(self.old.label)
        return Change(breaking, element, message, *sides, probes, (self.old.dest,))


def command_pairs(old: Module, new: Module) -> list[CommandPair]:
    """The independent commands that both modules have."""
    parsers = {parser.name: parser for parser in new.parsers}
    return [CommandPair((old.command,), (new.command,), ())] + [
        CommandPair((parser,), (parsers[parser.name],), (f"[{parser.name}]",))
        for parser in old.parsers
        if parser.name in parsers
    ]


def positionals(command: Command) -> list[Argument]:
    return [argument for argument in command.arguments if argument.positional]


def place(owner: Argument | Command, keywords: str) -> Location:
    written = (owner.keywords[name] for name in keywords.split() if name in owner.keywords)
    return next(written, owner.location)


def _match(
    olds: Sequence[_T], news: Sequence[_T], *keys: Callable[[_T], Iterable[Hashable]]
) -> list[tuple[_T, _T]]:
    """Pair by the first kind of key, then what is left by the second, and so on."""
    partner: dict[str, _T] = {}
    taken: set[str] = set()
    for keys_of in keys:
        free = {key: new for new in reversed(news) if new.name not in taken for key in keys_of(new)}
        for old in (old for old in olds if old.name not in partner):
            for new in (free[key] for key in keys_of(old) if key in free):
                if new.name not in taken:
                    partner[old.name] = new
                    taken.add(new.name)
                    break
    return [(old, partner[old.name]) for old in olds if old.name in partner]
