"""One argument: its identity, how it gets its value, and how it is presented."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from argsmith.model import readers as r
from argsmith.model.readers import Nargs, Reader, ValueReader
from argsmith.model.secrets import Part, holds_a_secret
from argsmith.model.source import Location
from argsmith.model.steps import Expr
from argsmith.model.values import ANYTHING, Json, JsonLiteral, Size, ValueSchema

# The keys that lead to an argument's value, from the object of all that its command was given.
ArgumentPath = tuple[str, ...]


@dataclass(frozen=True)
class Guard:
    """A condition for an argument to exist: a section is on or, with a selector, has a variant."""

    section: str  # the name of an argument, as is `selector`
    selector: str | None = None
    variant: Json = None


@dataclass(frozen=True)
class OldName:
    """What an argument used to be called. It has only the flags and the variable that changed."""

    name: str  # dotted
    flags: tuple[str, ...]
    env: str | None
    location: Location = field(compare=False, repr=False)


@dataclass(frozen=True)
class Argument:
    """One entry of `properties`, at any depth. A section is one too, and comes before its members.

    Its path and its `variants` are its identity; flags and `dest` only spell it.
    """

    path: ArgumentPath
    dest: str  # the attribute, which several arguments may share; dotted inside a section
    schema: ValueSchema  # what the whole value must meet
    reader: Reader
    location: Location = field(compare=False, repr=False)
    # Where each keyword that applies was written, which may be in a fragment.
    keywords: Mapping[str, Location] = field(compare=False, repr=False)

    # Its place among the sections.
    guards: tuple[Guard, ...] = ()  # outermost first
    # It is declared beside the variants, one of which refines it. So its value outlasts a variant.
    outlasts_variant: bool = False

    # Where a value can come from.
    flags: tuple[str, ...] = ()  # none for a positional or a read-only one
    positional: bool = False
    env: str | None = None  # from `x-env` or the prefix
    required: bool = False
    required_if_present: bool = False  # wherever its guards hold; one of the rules says so
    formerly: tuple[OldName, ...] = ()
    key_means_given: bool = False  # in a config file `true` stands for the flag, not for a value
    when: Expr | None = None
    default: JsonLiteral | None = None  # a switch that states none has false
    default_expr: Expr | None = None  # wins over `default`
    default_problem: str | None = None  # under stock: "must be at least 1", if it is not

    # What help, docs and messages say of it.
    description: str | None = None
    description_expr: Expr | None = None  # replaces `description` in --help alone
    examples: tuple[Json, ...] = ()
    format: str | None = None  # never checked
    metavar: str | tuple[str, ...] | None = None
    group: str | None = None  # a Group's name
    deprecated: bool = False
    hidden: bool | Expr = False
    secrets: tuple[Part, ...] = ()  # the parts of its value that are never printed
    complete: str | None = None  # "file", "directory" or a glob
    annotation: Expr | None = None
    nolint: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        """Return its dotted path, by which rules know it. Variants may each have one of a name."""
        return ".".join(self.path)

    @property
    def key(self) -> str:
        """Return its key in the object that holds it."""
        return self.path[-1]

    @property
    def variants(self) -> tuple[Guard, ...]:
        """Return the variants that it is inside, outermost first."""
        return tuple(guard for guard in self.guards if guard.selector)

    @property
    def section(self) -> r.SectionReader | None:
        """Return what it has as a section; None if it is no section."""
        reader = self.value_reader
        return reader if isinstance(reader, r.SectionReader) else None

    @property
    def is_on_by_default(self) -> bool:
        """Return whether it is a section that is there though nothing is given."""
        return bool(self.section and self.default and self.default.value is not None)

    @property
    def map(self) -> r.MapReader | None:
        """Return what it has as a map whose keys each have a flag; None if it is no such map."""
        reader = self.value_reader
        is_keyed = isinstance(self.reader, r.Store) and self.nargs is None and bool(self.flags)
        return reader if is_keyed and isinstance(reader, r.MapReader) else None

    def holds(self, other: "Argument") -> bool:
        """Return whether this is the section that the other argument is directly inside."""
        same_variants = other.variants[: len(self.variants)] == self.variants
        return other.path[:-1] == self.path and same_variants

    def excludes(self, other: "Argument") -> bool:
        """Return whether the two are in different variants of one section, and so never meet."""
        pairs = zip(self.variants, other.variants, strict=False)
        return any(a.section == b.section and a != b for a, b in pairs)

    @property
    def label(self) -> str:
        """Return what messages call it: its first long flag, first flag, or attribute."""
        for flag in self.flags:
            if flag.startswith("--"):
                return flag
        return self.flags[0] if self.flags else self.dest

    @property
    def read_only(self) -> bool:
        """Return whether only a default or a step can set it."""
        return isinstance(self.reader, r.ReadOnly)

    @property
    def stores(self) -> bool:
        """Return whether a user can give it a value."""
        return not isinstance(self.reader, r.ReadOnly | r.ShowHelp | r.ShowVersion)

    @property
    def states_default(self) -> bool:
        """Return whether the schema writes a default for it."""
        return "default" in self.keywords or "x-default" in self.keywords

    @property
    def has_secret_default(self) -> bool:
        """Return whether showing the value of its default may show a secret."""
        if self.default_expr:
            return bool(self.secrets)
        return self.default is not None and holds_a_secret(self.default.value, self.secrets)

    @property
    def value_reader(self) -> ValueReader | None:
        """Return how it reads a word; None if it takes none."""
        return self.reader.value_reader if isinstance(self.reader, r.WordsReader) else None

    @property
    def nargs(self) -> Nargs:
        """Return argparse's `nargs`; None if it takes one word, or none."""
        return self.reader.nargs if isinstance(self.reader, r.WordsReader) else None

    @property
    def takes_many(self) -> bool:
        """Return whether one use takes a list of words."""
        return self.nargs not in (None, "?")

    @property
    def word_count(self) -> tuple[int, int | None]:
        """Return the least and the most words in one use, if it takes several."""
        if isinstance(self.nargs, int):
            return self.nargs, self.nargs
        fewest = 1 if self.nargs == "+" else 0
        return fewest, None

    @property
    def word_count_schema(self) -> ValueSchema:
        """Return what `nargs` says of the value's length, beyond what its own schema says."""
        if not (self.takes_many and isinstance(self.reader, r.Store | r.Gather)):
            return ANYTHING
        fewest, most = self.word_count
        own_fewest, own_most = self.schema.size("array")
        sizes = []
        if fewest > own_fewest:
            sizes.append(Size("array", ">=", fewest))
        if most and most != own_most:
            sizes.append(Size("array", "<=", most))
        return ValueSchema(tuple(sizes))

    @property
    def may_stand_alone(self) -> bool:
        """Return whether its flag takes a word that may be left out."""
        return self.nargs == "?" and not self.positional

    @property
    def const(self) -> JsonLiteral | None:
        """Return what a flag with no word after it stands for, if the schema says."""
        match self.reader:
            case r.Switch(const):
                return JsonLiteral(const)
            case r.WordsReader() | r.StoreConst() | r.AppendConst():
                return self.reader.const
        return None

    @property
    def negative_flags(self) -> tuple[str, ...]:
        """Return the flags that turn a switch off, such as `--no-amp`."""
        return self.reader.negative_flags if isinstance(self.reader, r.Switch) else ()

    @property
    def choices(self) -> tuple[Json, ...] | None:
        """Return the values that one word may have, if the schema lists them."""
        if isinstance(self.reader, r.Store | r.Append | r.Extend):
            return self.reader.value_reader.schema.choices
        return None

    @property
    def choices_expr(self) -> Expr | None:
        """Return its `x-choices`."""
        return self.reader.choices_expr if isinstance(self.reader, r.WordsReader) else None


def default_owner(sharing: list[Argument], *, modern: bool) -> Argument:
    """Return the one whose default an attribute gets, of the arguments that share it.

    That is the first, or under the modern style the first that states a default.
    """
    if modern:
        for argument in sharing:
            if argument.states_default:
                return argument
    return sharing[0]
