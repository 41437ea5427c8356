"""Decide which command and which argument of the new schema each old one became."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from argsmith.analysis.spelling import plain_word
from argsmith.analysis.tree import enabling
from argsmith.analysis.validation import accepts
from argsmith.diff.change import Change, Probe, Side
from argsmith.diff.command_index import CommandIndex
from argsmith.diff.module_code import ModuleCode
from argsmith.diff.verdict import Verdict
from argsmith.model import readers as r
from argsmith.model.arguments import Argument, Guard
from argsmith.model.commands import Command, Module
from argsmith.model.source import Location
from argsmith.model.values import Json, same

_Member = TypeVar("_Member", Argument, Command)


class ModulePair:
    """The old schema, and the new one."""

    def __init__(self, old: Module, new: Module) -> None:
        self.old, self.new = old, new
        self.old_code, self.new_code = ModuleCode(old), ModuleCode(new)

    @cached_property
    def commands(self) -> list["CommandPair"]:
        """Return the independent commands that both have."""
        pairs = [CommandPair(self, (self.old.command,), (self.new.command,), ())]
        new_parsers = {parser.name: parser for parser in self.new.parsers}
        for old in self.old.parsers:
            if new := new_parsers.get(old.name):
                pairs.append(CommandPair(self, (old,), (new,), (f"[{old.name}]",)))
        return pairs


@dataclass(frozen=True)
class CommandPair:
    """A command of the old schema, and the one that it became."""

    modules: ModulePair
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
    def old_index(self) -> CommandIndex:
        """Return the look-ups in the old command."""
        return CommandIndex(self.old)

    @cached_property
    def new_index(self) -> CommandIndex:
        """Return the look-ups in the new command."""
        return CommandIndex(self.new)

    @cached_property
    def arguments(self) -> list["ArgumentPair"]:
        """Return the arguments that both commands have, once for each variant that has its own."""
        pairs = []
        for old in self.old.arguments:
            name = self._argument_names.get(old.name, "")
            for new in self.new_index.namesakes_in(name, self._picks(old)):
                if self._can_meet(old, new):
                    pairs.append(ArgumentPair(self, old, new))
        return pairs

    def partners(self, argument: Argument) -> Sequence[Argument]:
        """Return what an old argument became, or what a new one was."""
        return self._partners.get(id(argument), ())

    def is_new_to_old_lines(self, guard: Guard) -> bool:
        """Return whether nothing that worked can meet this guard of the new command."""
        name = guard.selector or guard.section
        if name in self.old_names:
            return bool(guard.selector) and not _takes(
                self.old, self.old_names[name], guard.variant
            )
        defaults = [each.default.value for each in self.new.namesakes[name] if each.default]
        if guard.selector:
            return not any(same(default, guard.variant) for default in defaults)
        return all(default is None for default in defaults)

    def is_gone(self, guard: Guard) -> bool:
        """Return whether the new command has a guard's selector, but refuses its variant."""
        name = self.new_names.get(guard.selector or "")
        return name is not None and not _takes(self.new, name, guard.variant)

    def context_of(self, new: Argument) -> dict[str, Json]:
        """Return the old values that turn on the sections, and pick the variants, of a new one."""
        wanted = enabling(new).items()
        return {self.old_names[name]: value for name, value in wanted if name in self.old_names}

    def reaches(self, new: Argument) -> bool:
        """Return whether a new argument exists on some command line that worked."""
        return not any(map(self.is_new_to_old_lines, new.guards))

    @cached_property
    def _partners(self) -> Mapping[int, list[Argument]]:
        found: dict[int, list[Argument]] = {}
        for pair in self.arguments:
            found.setdefault(id(pair.old), []).append(pair.new)
            found.setdefault(id(pair.new), []).append(pair.old)
        return found

    def _picks(self, old: Argument) -> dict[str | None, Json]:
        """Return the variants that an old argument is in, by the new names of their selectors."""
        return {self.new_names.get(guard.selector or ""): guard.variant for guard in old.variants}

    def _can_meet(self, old: Argument, new: Argument) -> bool:
        """Return whether one choice of variants has the old argument, and then the new one."""
        picked = self._picks(old)
        for guard in new.variants:
            if guard.selector in picked and not same(picked[guard.selector], guard.variant):
                return False
            if guard.selector not in picked and self.is_new_to_old_lines(guard):
                return False
        return not any(map(self.is_gone, old.variants))

    @cached_property
    def renames(self) -> Mapping[str, str]:
        """Return the new name of each old argument that `x-formerly` names."""
        found: dict[str, str] = {}
        taken = set(self.old.namesakes)
        for name, (old, *_) in self.old.namesakes.items():
            moved = None if old.section else self.new.moved_into_sections.get(name)
            new_name = self.new.renamed.get(name, moved)
            if new_name and new_name not in taken:
                found[name] = new_name
                taken.add(new_name)
        return found

    @cached_property
    def moved_attributes(self) -> Mapping[str, str]:
        """Return where `x-formerly` moves each attribute, here and in the commands above.

        An attribute counts only if all the arguments that share it go the same way.
        """
        targets: dict[str, set[str]] = {}
        for pair in self.arguments:
            targets.setdefault(pair.old.dest, set()).add(pair.new.dest)
        moved = dict(self.parent.moved_attributes) if self.parent else {}
        for pair in self.arguments:
            old, new = pair.old.dest, pair.new.dest
            if pair.is_renamed and old != new and len(targets[old]) == 1:
                moved[old] = new
        return moved

    @cached_property
    def has_layers(self) -> bool:
        """Return whether the old command takes values from another source than its flags."""
        has_variables = any(argument.env for argument in self.old.arguments)
        return self.reads_keys or has_variables

    @cached_property
    def reads_keys(self) -> bool:
        """Return whether config files or presets can give the old command's arguments."""
        return bool(self.old_path[0].options.config or self.old.options.presets)

    @cached_property
    def _argument_names(self) -> Mapping[str, str]:
        """Return the new name of each old argument that is still there, in any variant."""
        positions: dict[int, int] = {}
        for command in (self.old, self.new):
            positions |= {id(each): index for index, each in enumerate(positionals(command))}
        found = _match(
            [first for first, *_ in self.old.namesakes.values()],
            [first for first, *_ in self.new.namesakes.values()],
            self.renames,
            lambda argument: [argument.name],
            lambda argument: [flag for flag in argument.flags if flag.startswith("--")],
            lambda argument: [argument.dest],
            lambda argument: argument.flags,
            lambda argument: [positions[id(argument)]] if argument.positional else [],
        )
        return {old.name: new.name for old, new in found}

    @cached_property
    def subcommands(self) -> list["CommandPair"]:
        """Return the subcommands that both commands have."""
        found = _match(
            self.old.subcommands,
            self.new.subcommands,
            {},
            lambda command: [command.name],
            lambda command: [command.name, *command.aliases],
        )
        return [
            CommandPair(
                self.modules,
                (*self.old_path, old),
                (*self.new_path, new),
                (*self.prefix, old.name),
                self,
            )
            for old, new in found
        ]

    @cached_property
    def new_names(self) -> Mapping[str, str]:
        """Return the new name of each old argument and subcommand that is still there."""
        subcommands = {pair.old.name: pair.new.name for pair in self.subcommands}
        return {**self._argument_names, **subcommands}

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
        verdict: Verdict,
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
        return Change(verdict, self.element(), message, old_side, new_side, probes, dests)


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
        same_place = self.old.positional == self.new.positional
        return self.stores and same_action and same_place and not self.has_section

    @property
    def has_section(self) -> bool:
        """Return whether either is a section, whose type and default have rules of their own."""
        return bool(self.old.section or self.new.section)

    @property
    def are_selectors(self) -> bool:
        """Return whether each picks the variant of its section."""
        commands = self.commands
        return is_selector(commands.old, self.old) and is_selector(commands.new, self.new)

    @property
    def is_renamed(self) -> bool:
        """Return whether `x-formerly` ties the new argument to the old one."""
        return self.old.name in self.commands.renames

    @property
    def is_given_through_section(self) -> bool:
        """Return whether a section now has its name, and hands it every value that it took."""
        if not (self.is_renamed and self.old.name in self.commands.new.moved_into_sections):
            return False
        takes_one_word = isinstance(self.old.reader, r.Store) and self.old.nargs is None
        return takes_one_word and {"null", "object"}.isdisjoint(self.old.schema.types or ())

    @property
    def follows_its_section(self) -> bool:
        """Return whether it has the same key and attribute, in what its section became."""
        old, new = self.commands.old, self.commands.new
        old_holder, new_holder = old.holder_of(self.old), new.holder_of(self.new)
        if not (old_holder and new_holder) or self.old.key != self.new.key:
            return False
        same_holder = self.commands.new_names.get(old_holder.name) == new_holder.name
        return same_holder and old.attribute_of(self.old) == new.attribute_of(self.new)

    @property
    def context(self) -> dict[str, Json]:
        """Return the old values with which both arguments exist."""
        return self.commands.context_of(self.new) | enabling(self.old)

    def change(
        self,
        verdict: Verdict,
        message: str,
        keywords: str,
        old: str | None,
        new: str | None,
        probes: Iterable[Probe] = (),
    ) -> Change:
        """Return a change to the argument, with each side at the `place` of these keywords."""
        old_side = Side(old, place(self.old, keywords))
        new_side = Side(new, place(self.new, keywords))
        variants = max(self.old.variants, self.new.variants, key=len)
        element = self.commands.element(label_in(self.old, variants))
        dests = (self.old.dest,)
        return Change(verdict, element, message, old_side, new_side, probes, dests, self.context)


def label_in(argument: Argument, variants: Sequence[Guard]) -> str:
    """Return what reports call an argument in some variants: `--optimizer.eps (adamw)`."""
    names = ", ".join(plain_word(guard.variant) for guard in variants)
    return f"{argument.label} ({names})" if names else argument.label


def is_selector(command: Command, argument: Argument) -> bool:
    """Return whether it picks the variant of its section."""
    holder = command.holder_of(argument)
    return bool(holder and holder.section and holder.section.selector == argument.name)


def is_needed(argument: Argument) -> bool:
    """Return whether it is required, everywhere or wherever its section or variant is in use."""
    return argument.required or argument.required_if_present


def takes_null(argument: Argument) -> bool:
    """Return whether a config file may give it null: by its type, or as its own default."""
    has_a_default = argument.default is not None and argument.default.value is not None
    return argument.schema.is_nullable or argument.schema.types is None or not has_a_default


def positionals(command: Command) -> list[Argument]:
    """Return the command's positional arguments, in order."""
    return [argument for argument in command.arguments if argument.positional]


def place(owner: Argument | Command, keywords: str) -> Location:
    """Return where the first of these space-separated keywords is written, or else the owner."""
    for keyword in keywords.split():
        if keyword in owner.keywords:
            return owner.keywords[keyword]
    return owner.location


def _takes(command: Command, name: str, value: Json) -> bool:
    return any(accepts(each.schema, value) for each in command.namesakes.get(name, ()))


def _match(
    olds: Sequence[_Member],
    news: Sequence[_Member],
    known: Mapping[str, str],
    *keys: Callable[[_Member], Iterable[Hashable]],
) -> list[tuple[_Member, _Member]]:
    """Pair the `known` names, then what is left by the first kind of key, and so on."""
    free = {new.name: new for new in news}
    partners = {old_name: free.pop(new_name) for old_name, new_name in known.items()}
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
