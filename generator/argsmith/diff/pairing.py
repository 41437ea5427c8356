"""Decide which command and which argument of the new schema each old one became."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from argsmith.diff.change import Change, Probe, Side
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.source import Location

_Member = TypeVar("_Member", Argument, Command)


@dataclass(frozen=True)
class CommandPair:
    """A command of the old schema, and the one that it became."""

    old_path: tuple[Command, ...]
    new_path: tuple[Command, ...]
    prefix: tuple[str, ...]  # the names of its `x-parsers` entry and subcommands
    parent: "CommandPair | None" = None

    @property
    def old(self) -> Command:
        """Return the old command."""
        return self.old_path[-1]

    @property
    def new(self) -> Command:
        """Return the new command."""
        return self.new_path[-1]

    @cached_property
    def arguments(self) -> list["ArgumentPair"]:
        """Return the arguments that both commands have."""
        positions: dict[int, int] = {}
        for command in (self.old, self.new):
            positions |= {id(each): index for index, each in enumerate(positionals(command))}
        found = _match(
            self.old.arguments,
            self.new.arguments,
            lambda argument: [argument.name],
            lambda argument: [flag for flag in argument.flags if flag.startswith("--")],
            lambda argument: [argument.dest],
            lambda argument: argument.flags,
            lambda argument: [positions[id(argument)]] if argument.positional else [],
        )
        return [ArgumentPair(self, old, new) for old, new in found]

    @cached_property
    def subcommands(self) -> list["CommandPair"]:
        """Return the subcommands that both commands have."""
        found = _match(
            self.old.subcommands,
            self.new.subcommands,
            lambda command: [command.name],
            lambda command: [command.name, *command.aliases],
        )
        return [
            CommandPair(
                (*self.old_path, old), (*self.new_path, new), (*self.prefix, old.name), self
            )
            for old, new in found
        ]

    @cached_property
    def new_names(self) -> Mapping[str, str]:
        """Return the new name of each old argument and subcommand that is still there."""
        arguments = {pair.old.name: pair.new.name for pair in self.arguments}
        return arguments | {pair.old.name: pair.new.name for pair in self.subcommands}

    @cached_property
    def old_names(self) -> Mapping[str, str]:
        """Return the old name of each new argument and subcommand that was there before."""
        return {new: old for old, new in self.new_names.items()}

    def walk(self) -> Iterator["CommandPair"]:
        """Yield this pair, and each one below it."""
        yield self
        for pair in self.subcommands:
            yield from pair.walk()

    def element(self, name: str | None = None) -> str:
        """Return what reports call the command, or something in it."""
        words = [*self.prefix, name] if name else self.prefix
        return " ".join(words) or "the command"

    def change(
        self,
        breaking: bool,
        message: str,
        keywords: str,
        old: str | None,
        new: str | None,
        probes: Iterable[Probe] = (),
        dests: tuple[str, ...] = (),
    ) -> Change:
        """Return a change to the command, with each side at the `place` of these keywords."""
        old_side = Side(old, place(self.old, keywords))
        new_side = Side(new, place(self.new, keywords))
        return Change(breaking, self.element(), message, old_side, new_side, probes, dests)


@dataclass(frozen=True)
class ArgumentPair:
    """An argument of the old schema, and the one that it became."""

    commands: CommandPair
    old: Argument
    new: Argument

    @property
    def path(self) -> tuple[Command, ...]:
        """Return the path to the old argument's command."""
        return self.commands.old_path

    @property
    def stores(self) -> bool:
        """Return whether a user can give a value to both."""
        return self.old.stores and self.new.stores

    @property
    def alike(self) -> bool:
        """Return whether details are worth comparing. If not, a rule reports the greater change."""
        same_action = self.old.reader.action == self.new.reader.action
        return self.stores and same_action and self.old.positional == self.new.positional

    def change(
        self,
        breaking: bool,
        message: str,
        keywords: str,
        old: str | None,
        new: str | None,
        probes: Iterable[Probe] = (),
    ) -> Change:
        """Return a change to the argument, with each side at the `place` of these keywords."""
        old_side = Side(old, place(self.old, keywords))
        new_side = Side(new, place(self.new, keywords))
        element = self.commands.element(self.old.label)
        return Change(breaking, element, message, old_side, new_side, probes, (self.old.dest,))


def command_pairs(old: Module, new: Module) -> list[CommandPair]:
    """Return the independent commands that both modules have."""
    pairs = [CommandPair((old.command,), (new.command,), ())]
    new_parsers = {parser.name: parser for parser in new.parsers}
    for parser in old.parsers:
        if parser.name in new_parsers:
            pairs.append(CommandPair((parser,), (new_parsers[parser.name],), (f"[{parser.name}]",)))
    return pairs


def positionals(command: Command) -> list[Argument]:
    """Return the command's positional arguments, in order."""
    return [argument for argument in command.arguments if argument.positional]


def place(owner: Argument | Command, keywords: str) -> Location:
    """Return where the first of these space-separated keywords is written, or else the owner."""
    for keyword in keywords.split():
        if keyword in owner.keywords:
            return owner.keywords[keyword]
    return owner.location


def _match(
    olds: Sequence[_Member], news: Sequence[_Member], *keys: Callable[[_Member], Iterable[Hashable]]
) -> list[tuple[_Member, _Member]]:
    """Pair by the first kind of key, then what is left by the second, and so on."""
    partners: dict[str, _Member] = {}
    free = {new.name: new for new in news}
    for keys_of in keys:
        owners: dict[Hashable, str] = {}
        for new in free.values():
            for key in keys_of(new):
                owners.setdefault(key, new.name)
        for old in olds:
            names = [owners[key] for key in keys_of(old) if owners.get(key) in free]
            if names and old.name not in partners:
                partners[old.name] = free.pop(names[0])
    return [(old, partners[old.name]) for old in olds if old.name in partners]
