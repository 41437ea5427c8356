"""Commands, and the module that holds them: the top of the model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from argsmith.model.arguments import Argument, ArgumentPath, OldName, default_owner
from argsmith.model.readers import holds_records
from argsmith.model.secrets import Part
from argsmith.model.source import Location
from argsmith.model.steps import Expr, Function, Step
from argsmith.model.values import Json, JsonLiteral, ValueSchema

ExportKind = Literal["parse", "build", "class"]


@dataclass(frozen=True)
class Rule:
    """One condition on the object of given values, whose keys are the names of arguments.

    That object is flat: a member of a section has a dotted name. A section that is on is in it as
    `{}`, with its selector, and one that was turned off as null.

    A plain `required` is not a rule: see `Argument.required`. Nor is an exclusive group.
    """

    schema: ValueSchema
    text: str  # in flags, as the error prints it: "--loss-scale needs --amp"
    names: tuple[str, ...]  # the arguments and subcommands that take part
    location: Location = field(compare=False, repr=False)
    nolint: frozenset[str] = frozenset()
    # The arguments whose value is set aside if a higher layer breaks the rule: the one that needs
    # something, or two that exclude each other.
    giving_way: tuple[str, ...] = ()


@dataclass(frozen=True)
class Preset:
    """An entry of `x-presets`."""

    name: str
    description: str | None
    values: Json  # as a config file would hold them
    location: Location = field(compare=False, repr=False)


@dataclass(frozen=True)
class Removal:
    """An entry of `x-removed`."""

    old: OldName
    reason: str


@dataclass(frozen=True)
class Group:
    name: str
    title: str
    description: str | None
    exclusive: bool
    required: bool
    parent: str | None  # of an exclusive group: the help section that it is in
    when: Expr | None  # its arguments exist only if this holds
    location: Location = field(compare=False, repr=False)
    is_heading: bool = False  # of a section or a variant, and not an entry of `x-groups`


@dataclass(frozen=True)
class Parameter:
    """A build-time argument of the entry points."""

    name: str
    schema: ValueSchema
    default: JsonLiteral | None
    description: str | None


@dataclass(frozen=True)
class Options:
    """`x-parser`, with inheritance applied."""

    style: Literal["stock", "modern"] = "modern"
    prog: str | None = None
    script: str | None = None  # what the docs tell people to run
    usage: str | None = None
    epilog: str | None = None
    version: str | None = None
    formatter: str | None = None  # "defaults", "raw_description", "raw_text" or "metavar_type"
    add_help: bool = True
    allow_abbrev: bool = False
    spelling: Literal["dash", "underscore"] = "dash"
    ignore_unknown: bool = False
    first: str | None = None  # the entry of `x-parsers` that reads the command line before it
    env_prefix: str | None = None  # ends in "_"
    # The flags of each; none if it is switched off.
    config: tuple[str, ...] = ()
    print_config: tuple[str, ...] = ()
    explain: tuple[str, ...] = ()
    presets: tuple[Preset, ...] = ()  # that `--preset` takes: its own, and those of its parents

    # What the schema's format decides.
    gives_way: bool = False  # in a clash, a lower layer is set aside
    raises_usage_error: bool = False  # `from_config` does, and prints nothing
    exact_types: bool = False  # `Args` has literals for choices, and a union for subcommands


@dataclass(frozen=True)
class Subparsers:
    """`x-parser.commands`: the place on the command line where a subcommand is named."""

    dest: str | None
    position: int  # how many of `Command.arguments` come before it
    required: bool = False
    title: str | None = None
    description: str | None = None
    help: str | None = None
    metavar: str | None = None


@dataclass(frozen=True)
class BuiltinFlag:
    """A flag that `x-parser` adds. It stays out of the namespace."""

    kind: Literal["help", "version", "config", "print_config", "explain", "preset"]
    flags: tuple[str, ...]
    description: str
    metavar: str | None = None  # set if it takes a word: a file, or the name of a preset


@dataclass(frozen=True)
class Command:
    """The schema's own command, an entry of `x-parsers`, or a subcommand."""

    name: str
    options: Options
    arguments: tuple[Argument, ...]
    location: Location = field(compare=False, repr=False)
    # Where each keyword was written; a parser setting is under `x-parser.NAME`, inherited or not.
    keywords: Mapping[str, Location] = field(compare=False, repr=False)

    title: str | None = None
    description: str | None = None
    description_expr: Expr | None = None  # replaces `description` in --help alone
    examples: tuple[Json, ...] = ()  # flat objects of given values, as in a Rule; each is valid
    builtin_flags: tuple[BuiltinFlag, ...] = ()
    groups: tuple[Group, ...] = ()
    rules: tuple[Rule, ...] = ()
    steps: tuple[Step, ...] = ()
    subparsers: Subparsers | None = None
    subcommands: tuple["Command", ...] = ()
    nolint: frozenset[str] = frozenset()
    presets: tuple[Preset, ...] = ()  # its own
    removals: tuple[Removal, ...] = ()
    is_open: bool = False  # unknown keys of files and mappings are kept

    # Of a subcommand only.
    aliases: tuple[str, ...] = ()
    deprecated: bool = False
    hidden: bool = False

    # Not of a subcommand, which sees its parent's parameters.
    parameters: tuple[Parameter, ...] = ()
    exports: tuple[tuple[str, ExportKind], ...] = ()

    @property
    def modern(self) -> bool:
        return self.options.style == "modern"

    @cached_property
    def has_variables(self) -> bool:
        """Return whether it, or a subcommand, reads an environment variable."""
        if any(argument.env for argument in self.arguments):
            return True
        return any(subcommand.has_variables for subcommand in self.subcommands)

    @cached_property
    def has_tree(self) -> bool:
        """Return whether it, or a subcommand, has a section, a map or a list of objects."""
        for argument in self.arguments:
            if argument.section or argument.map or holds_records(argument.value_reader):
                return True
        return any(subcommand.has_tree for subcommand in self.subcommands)

    @cached_property
    def has_keys(self) -> bool:
        """Return whether it, or a subcommand, is given values by key: in a file or otherwise."""
        has_presets = any(path[-1].presets for path in self.walk())
        return bool(self.options.config) or has_presets or self.has_tree

    @property
    def has_other_sources(self) -> bool:
        """Return whether values also come from elsewhere than their own flags."""
        return self.has_keys or self.has_variables

    @property
    def summary(self) -> str | None:
        """Return its line in the parent's list of commands."""
        return self.description if self.title is None else self.title

    @cached_property
    def members(self) -> Mapping[str, "Argument | Command"]:
        """Return the arguments and subcommands by name; of those in `namesakes`, the first."""
        arguments = {name: sharing[0] for name, sharing in self.namesakes.items()}
        subcommands = {subcommand.name: subcommand for subcommand in self.subcommands}
        return arguments | subcommands

    @cached_property
    def namesakes(self) -> Mapping[str, tuple[Argument, ...]]:
        """Return the arguments by name. A name has several if several variants have it."""
        found: dict[str, tuple[Argument, ...]] = {}
        for argument in self.arguments:
            found[argument.name] = (*found.get(argument.name, ()), argument)
        return found

    @cached_property
    def renamed(self) -> Mapping[str, str]:
        """Return today's name by each old one that is no longer in use."""
        names = {old.name: each.name for each in self.arguments for old in each.formerly}
        return {old: new for old, new in names.items() if old not in self.members}

    @cached_property
    def moved_into_sections(self) -> Mapping[str, str]:
        """Return today's name by each old one that a section around the argument now has."""
        names = {old.name: each.name for each in self.arguments for old in each.formerly}
        return {old: new for old, new in names.items() if old in self.members}

    @cached_property
    def _by_parent_path(self) -> Mapping[ArgumentPath, list[Argument]]:
        found: dict[ArgumentPath, list[Argument]] = {}
        for argument in self.arguments:
            found.setdefault(argument.path[:-1], []).append(argument)
        return found

    def inside(self, section: Argument | None) -> list[Argument]:
        """Return the arguments directly inside a section, in any variant; or those in none."""
        nearby = self._by_parent_path.get(section.path if section else (), [])
        return [each for each in nearby if section is None or section.holds(each)]

    def holder_of(self, argument: Argument) -> Argument | None:
        """Return the section that the argument is directly inside."""
        candidates = self.namesakes.get(".".join(argument.path[:-1]), ())
        return next((each for each in candidates if each.holds(argument)), None)

    def attribute_of(self, argument: Argument) -> str:
        """Return the argument's attribute in the namespace of its own section."""
        holder = self.holder_of(argument)
        return argument.dest.removeprefix(f"{holder.dest}.") if holder else argument.dest

    @cached_property
    def _groups(self) -> Mapping[str | None, Group]:
        return {group.name: group for group in self.groups}

    @cached_property
    def default_owners(self) -> Mapping[str, Argument]:
        """Return, for each attribute, the argument whose default it gets."""
        sharing: dict[str, list[Argument]] = {}
        for argument in self.arguments:
            sharing.setdefault(argument.dest, []).append(argument)
        return {dest: default_owner(each, modern=self.modern) for dest, each in sharing.items()}

    def group_of(self, argument: Argument) -> Group | None:
        return self._groups.get(argument.group)

    def section_of(self, argument: Argument) -> Group | None:
        """Return the help section that lists the argument."""
        group = self.group_of(argument)
        if group and group.exclusive:
            return self._groups.get(group.parent)
        return group

    def conditions(self, argument: Argument) -> tuple[Expr, ...]:
        """Return every `x-when` that must hold for the argument to exist."""
        owners = (self.section_of(argument), self.group_of(argument), argument)
        conditions = [owner.when for owner in owners if owner and owner.when]
        return tuple(dict.fromkeys(conditions))

    def walk(self, *parents: "Command") -> Iterator[tuple["Command", ...]]:
        """Yield the path to this command and to each one below it."""
        yield (*parents, self)
        for subcommand in self.subcommands:
            yield from subcommand.walk(*parents, self)


def secrets_of(path: tuple[Command, ...]) -> dict[str, tuple[Part, ...]]:
    """Return the secret parts of each attribute that has any, in a command and those above it."""
    found: dict[str, tuple[Part, ...]] = {}
    for command in path:
        for argument in command.arguments:
            if argument.secrets:
                parts = (*found.get(argument.dest, ()), *argument.secrets)
                found[argument.dest] = tuple(dict.fromkeys(parts))
    return found


@dataclass(frozen=True)
class HostImport:
    """A name that comes from the host repository."""

    name: str
    module: str
    attribute: str | None


@dataclass(frozen=True)
class Enum:
    name: str
    members: tuple[tuple[str, Json], ...]
    origin: HostImport | None
    description: str | None


@dataclass(frozen=True)
class Module:
    """All that one schema file describes."""

    name: str  # the file's name up to its first dot
    file_name: str
    command: Command
    parsers: tuple[Command, ...]  # `x-parsers`
    functions: tuple[Function, ...]
    enums: tuple[Enum, ...]
    imports: tuple[HostImport, ...]

    @property
    def commands(self) -> tuple[Command, ...]:
        """Return the independent commands, the schema's own first."""
        return self.command, *self.parsers

    def walk(self) -> Iterator[tuple[Command, ...]]:
        """Yield the path to every command and subcommand."""
        for command in self.commands:
            yield from command.walk()
