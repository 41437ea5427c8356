"""One argument: its flags, how its words are read, and what its value must meet."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from argsmith.model.secrets import Part, holds_a_secret
from argsmith.model.source import Location
from argsmith.model.steps import Expr
from argsmith.model.values import Json, JsonType, ValueSchema

Action = Literal[
    "store",
    "switch",  # takes no word and stores `const`; a negative flag stores the opposite
    "store_const",
    "append",
    "append_const",
    "extend",
    "count",
    "help",
    "version",
]
Nargs = int | Literal["?", "*", "+", "..."] | None


@dataclass(frozen=True)
class JsonLiteral:
    """A JSON value that the schema gives, which may be null."""

    value: Json


@dataclass(frozen=True)
class ValueReader:
    """How a word becomes a value: by `words`, else `converter`, `separator`, `json` or `types`."""

    schema: ValueSchema  # what the result must meet
    types: tuple[JsonType, ...]  # in the order tried; none if only the converter knows
    words: tuple[tuple[str, Json], ...] = ()  # lower case
    converter: Expr | None = None
    json: bool = False
    separator: str | None = None
    parts: tuple[
        "ValueReader", ...
    ] = ()  # of a split word: one per prefix item, then one for the rest

    @property
    def checks_text(self) -> bool:
        """Whether checks see the word itself and not what the converter makes of it."""
        return self.converter is not None and set(self.types) - {"null"} == {"string"}


@dataclass(frozen=True)
class Argument:
    name: str  # the property: rules and config files use it
    dest: str  # the attribute
    schema: ValueSchema  # what the whole value must meet
    location: Location = field(compare=False, repr=False)
    # Where each keyword that applies was written, which may be in a fragment.
    keywords: Mapping[str, Location] = field(compare=False, repr=False)

    flags: tuple[str, ...] = ()  # none for a positional or a read-only one
    negative_flags: tuple[str, ...] = ()  # `--no-amp`
    positional: bool = False
    read_only: bool = False
    secrets: tuple[Part, ...] = ()  # the parts of its value that are never printed
    required: bool = False
    action: Action = "store"
    nargs: Nargs = None
    word: ValueReader | None = None  # None if it takes no word
    # All the words of one use are read together: `word.parts` reads them by position, or else
    # `word.converter` gets the list.
    gathers: bool = False
    const: JsonLiteral | None = None
    default: JsonLiteral | None = None  # a switch that states none has false
    default_expr: Expr | None = None  # wins over `default`
    default_problem: str | None = None  # under stock: "must be at least 1", if it is not
    choices_expr: Expr | None = None

    description: str | None = None
    description_expr: Expr | None = None  # replaces `description` in --help alone
    examples: tuple[Json, ...] = ()
    format: str | None = None  # never checked
    metavar: str | tuple[str, ...] | None = None
    group: str | None = None  # a Group's name
    deprecated: bool = False
    hidden: bool | Expr = False
    when: Expr | None = None
    env: str | None = None  # from `x-env` or the prefix
    complete: str | None = None  # "file", "directory" or a glob
    annotation: Expr | None = None
    nolint: frozenset[str] = frozenset()

    @property
    def label(self) -> str:
        """What messages call it: the first long flag, else the first flag, else the attribute."""
        long = [flag for flag in self.flags if flag.startswith("--")]
        return (*long, *self.flags, self.dest)[0]

    @property
    def stores(self) -> bool:
        """Whether a user can give it a value."""
        return not self.read_only and self.action not in ("help", "version")

    @property
    def states_default(self) -> bool:
        return "default" in self.keywords or "x-default" in self.keywords

    @property
    def has_secret_default(self) -> bool:
        """Whether showing the value of its default may show a secret."""
        if self.default_expr:
            return bool(self.secrets)
        return self.default is not None and holds_a_secret(self.default.value, self.secrets)

    @property
    def takes_many(self) -> bool:
        """Whether one use takes a list of words."""
        return self.nargs not in (None, "?")

    @property
    def word_count(self) -> tuple[int, int | None]:
        """The least and the most words in one use, if it takes several."""
        if isinstance(self.nargs, int):
            return self.nargs, self.nargs
        return int(self.nargs == "+"), None

    @property
    def list_depth(self) -> int:
        """How many lists lie around what `word` reads."""
        return (self.takes_many and not self.gathers) + (self.action == "append")

    @property
    def choices(self) -> tuple[Json, ...] | None:
        """The values that one word may have, if the schema lists them."""
        return self.word.schema.choices if self.word and not self.gathers else None


def default_owner(sharing: list[Argument], *, modern: bool) -> Argument:
    """Of arguments that share an attribute: the first, or in modern the first with a default."""
    return next((a for a in sharing if modern and a.states_default), sharing[0])
