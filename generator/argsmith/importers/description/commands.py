"""Commands and their arguments, and the description of a whole script."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.declarations import Declaration
from argsmith.importers.description.notes import Notes, Origin
from argsmith.importers.description.steps import Statement
from argsmith.model.commands import ExportKind
from argsmith.model.values import Json, JsonLiteral


@dataclass(frozen=True)
class Prose:
    """Help text, or the description of a command."""

    plain: str = ""  # what the docs show
    computed: PythonCode | None = None  # what `--help` shows, if that is worked out at run time


@dataclass(frozen=True, eq=False)
class HelpSection:
    """A heading in the help."""

    title: str = ""
    description: str | None = None
    when: PythonCode | None = None


@dataclass(frozen=True, eq=False)
class ExclusiveGroup:
    """Arguments of which at most one may be given."""

    required: bool = False
    when: PythonCode | None = None


@dataclass(frozen=True)
class WordType:
    """What one word on the command line becomes."""

    json_type: str | None = "string"  # None: whatever the converter returns
    converter: PythonCode | None = None
    choices: list[Json] | PythonCode | None = None  # a list holds only values of `json_type`
    other_types: tuple[str, ...] = ()  # it may have these too, such as "null"
    named_words: dict[str, Json] = field(default_factory=dict)  # tried first, in any case
    pattern: str | None = None
    items: "WordType | None" = None  # of a list that is written as one word


@dataclass(frozen=True, kw_only=True)
class Argument:
    """A flag, or a positional if it has no flags."""

    origin: Origin
    flags: tuple[str, ...]
    dest: str
    action: str = "store"  # one of argparse's names, which the schema shares
    nargs: int | str | None = None
    word: WordType = WordType()
    first_words: tuple[WordType, ...] = ()  # of a list whose places each have their own type
    may_be_null: bool = False  # of a list
    converter_of_all: PythonCode | None = None  # it gets all the words at once, in place of `word`
    required: bool = False
    default: JsonLiteral | PythonCode | None = None  # None: the one that the action has anyway
    const: JsonLiteral | None = None
    version: str | None = None  # what a `version` action prints
    metavar: str | list[str] | None = None
    help: Prose = Prose()
    hidden: bool | PythonCode = False
    deprecated: bool = False
    section: HelpSection | None = None
    exclusive: ExclusiveGroup | None = None
    when: PythonCode | None = None
    completion: str | None = None  # what Tab offers


@dataclass(frozen=True)
class Variant:
    """One form of a section."""

    name: str
    members: "Command"


@dataclass(frozen=True, kw_only=True)
class Section:
    """Arguments that share a dotted prefix, and end up in a namespace of their own."""

    name: str
    members: "Command"  # only its description, arguments, sections and constants count
    may_be_off: bool = False
    is_off: bool = False  # by default
    selector: Argument | None = None  # it picks one of the variants, and its default is the usual
    variants: tuple[Variant, ...] = ()


@dataclass(frozen=True)
class Subcommand:
    """A command below another."""

    name: str
    command: "Command"
    aliases: tuple[str, ...] = ()
    summary: str = ""  # its line in the list of commands
    statements: tuple[Statement, ...] = ()  # these run after those of the command above


@dataclass(frozen=True, kw_only=True)
class Subcommands:
    """The choice between the commands below another."""

    position: int  # how many arguments come before it
    choices: tuple[Subcommand, ...]
    dest: str | None = None
    required: bool = False
    title: str | None = None
    description: str | None = None
    help: str | None = None
    metavar: str | None = None


@dataclass(frozen=True, kw_only=True)
class Command:
    """One parser."""

    origin: Origin
    description: Prose = Prose()
    prog: str | None = None
    usage: str | None = None
    epilog: str | None = None
    formatter: str | None = None
    add_help: bool = True
    allow_abbrev: bool = True
    is_modern: bool = False  # its words are not read by argparse as it comes
    instead_of_required: str | None = None  # with this positional, no other argument is required
    config_flag: str | None = None  # it names a file of values
    sections: tuple[HelpSection, ...] = ()
    arguments: tuple[Argument, ...] = ()
    nested: tuple[Section, ...] = ()  # only the modern style has these
    subcommands: Subcommands | None = None
    # No flag sets these. One that is None has no value until a step gives it one.
    constants: Mapping[str, JsonLiteral | PythonCode | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Stage:
    """One parse of the command line, and what is done with the result."""

    command: Command
    statements: tuple[Statement, ...] = ()
    ignores_unknown: bool = False


@dataclass(frozen=True)
class Parameter:
    """A value that the caller of an entry point passes, and that its code may read."""

    name: str
    json_type: str | None = None
    default: JsonLiteral | None = None


@dataclass(frozen=True)
class Export:
    """A name under which the generated module offers an entry point."""

    name: str
    kind: ExportKind


@dataclass(frozen=True, kw_only=True)
class EntryPoint:
    """One way in which a script reads its command line."""

    origin: Origin
    name: str  # a short one, which tells it from the script's others
    main: Stage
    # It takes its own flags out beforehand. Its statements give defaults and locals to `main`.
    first: Stage | None = None
    parameters: tuple[Parameter, ...] = ()
    export: Export | None = None
    looks_ahead: bool = False  # another entry point calls it, to learn which arguments to add


@dataclass(frozen=True)
class Description:
    """All that a front end found in a script."""

    script: str  # what messages call it
    entry_points: tuple[EntryPoint, ...]  # the schema's own command first
    declarations: dict[str, Declaration] = field(default_factory=dict)  # unused ones do no harm
    helpers: tuple[str, ...] = ()  # the functions to keep even if no code uses them
    notes: Notes = field(default_factory=Notes)
