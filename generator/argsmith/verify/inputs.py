"""An argument or variable that either side reads, and a command line made of uses of them."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from argsmith.analysis.samples import WORDS_BY_TYPE, WORDS_FOR_CONDITIONS
from argsmith.analysis.spelling import spell_use
from argsmith.verify.cases import Case, clashes
from argsmith.verify.goals import Place

_MOST_HINTS = 24  # words from the code, for one input

# The order of the parts of one command's words. Its positionals come first, and count from 0.
FLAGS, REMAINDER, STRAY_WORDS, SUBCOMMAND = 1000, 1500, 1900, 2000


@dataclass(frozen=True, order=True)
class Position:
    """Where a use stands on a command line."""

    depth: int = 0  # how many subcommands are named before it
    order: int = 0


@dataclass(frozen=True)
class Use:
    """One appearance of an argument on a command line, or one value of a variable."""

    dest: str  # empty for words that belong to no argument
    words: tuple[str, ...]
    position: Position = Position()
    variable: bool = False
    values: tuple[str, ...] = field(default=(), compare=False)  # the words without the flag


@dataclass(eq=False)
class Input:
    """An argument or an environment variable, with the words that are worth trying on it."""

    dest: str
    flags: tuple[str, ...] = ()  # none: a positional or a variable
    nargs: int | str | None = None
    type_name: str = "str"  # of argparse's `type`
    required: bool = False
    variable: bool = False
    position: Position = Position()
    words: list[str] = field(default_factory=list)  # in the order in which to try them
    lists: list[tuple[str, ...]] = field(default_factory=list)  # several words at once
    rivals: tuple[str, ...] = ()  # the others of its exclusive group
    exits: bool = False  # it prints something and exits
    choices: tuple[str, ...] = ()
    place: Place | None = None  # where the script declares it, if it does
    kind: tuple[str, ...] = ()  # equal for inputs whose words the same code reads, on each side
    form: str = ""  # the same, but for the type and the choices
    is_suspect: bool = False  # the two sides declare it differently
    hides_other_default: bool = False  # they declare two, but a config file replaces both
    base: "Draft | None" = None  # a line on which it exists, if it does not on all
    readable: list[tuple[str, ...]] = field(default_factory=list)  # words for distinct values

    @property
    def has_plain_type(self) -> bool:
        """Return whether argparse reads its words as `int`, `float` or `str`."""
        return self.type_name in WORDS_BY_TYPE

    @property
    def label(self) -> str:
        """Return what a report calls it."""
        return max(self.flags, key=len, default=self.dest)

    def add(self, words: Iterable[str]) -> None:
        """Add the words that are new, and that a command line can hold."""
        possible = [word for word in words if "\0" not in word]
        self.words = list(dict.fromkeys([*self.words, *possible]))

    def use(self, words: Sequence[str], flag: str | None = None) -> Use:
        """Return a use with these words, after this flag or else its first."""
        flag = flag or next(iter(self.flags), None)
        spelled = tuple(spell_use(flag, words))
        return Use(self.dest, spelled, self.position, self.variable, tuple(words))

    def filled(self, word: str) -> list[str]:
        """Return the word as often as one use needs it."""
        if isinstance(self.nargs, int):
            return [word] * self.nargs
        return [word]

    def uses(self) -> list[Use]:
        """Return a use for each word and list. The first is the likeliest to be accepted."""
        if self.nargs == 0:
            return [self.use([], flag) for flag in self.flags]
        found = [self.use(self.filled(word)) for word in self.words]
        found += [self.use(words) for words in self.lists]
        if self.flags and self.nargs in ("?", "*"):
            found.append(self.use([]))
        return found

    def likely_uses(self, words: Iterable[str] = ()) -> list[Use]:
        """Return uses that argparse should let through: with these words first, where they fit."""
        usual = [self.use(each) for each in self.readable] or self.uses()
        if self.nargs == 0 or self.choices:
            return usual
        fitting = [word for word in dict.fromkeys(words) if self._can_read(word)][:_MOST_HINTS]
        objects = [words[0] for words in self.readable if words and words[0].startswith('{"')]
        if objects:  # its words are JSON, so those of the code may be keys or values
            fitting = list(_changed_objects(objects[0], fitting))[:_MOST_HINTS]
        found = [self.use(self.filled(word)) for word in fitting]
        if self.nargs in ("+", "*"):  # a number may be the length that a list must have
            lengths = [int(word) for word in fitting if word.isdecimal() and 1 < int(word) < 33]
            found += [self.use(usual[0].values[:1] * length) for length in lengths[:6]]
        further = WORDS_FOR_CONDITIONS.get(self.type_name, ())
        found += [*usual, *(self.use(self.filled(word)) for word in further)]
        return list(dict.fromkeys(found))

    def _can_read(self, word: str) -> bool:
        read = {"int": int, "float": float}.get(self.type_name, str)
        try:
            read(word)
        except ValueError:
            return False
        return True


@dataclass(frozen=True)
class Draft:
    """A case that is still in parts, so that they can be swapped."""

    uses: tuple[Use, ...] = ()
    files: Mapping[str, str] = field(default_factory=dict)
    folders: tuple[str, ...] = ()  # see `Case`
    stand_ins_true: bool = False
    then: str | None = None

    @property
    def size(self) -> int:
        """Return how many things it gives. Of two drafts that do the same, the smaller is kept."""
        others = [*self.files, *self.folders, *filter(None, [self.stand_ins_true, self.then])]
        return len(self.uses) + len(others)

    def joined(self, other: "Draft") -> "Draft":
        """Return it with all that the other gives."""
        files = {**self.files, **other.files}
        return replace(
            self.plus(*(use for use in other.uses if use not in self.uses)),
            files=other.files if clashes(files) else files,
            folders=tuple(dict.fromkeys([*self.folders, *other.folders])),
            stand_ins_true=self.stand_ins_true or other.stand_ins_true,
            then=other.then,
        )

    def plus(self, *uses: Use) -> "Draft":
        """Return it with these uses, in place of others of their attributes."""
        rest = self.without(*(use.dest for use in uses if use.dest))
        return replace(self, uses=(*rest.uses, *uses))

    def without(self, *dests: str) -> "Draft":
        """Return it with no use of these attributes."""
        gone = set(dests)
        return replace(self, uses=tuple(use for use in self.uses if use.dest not in gone))

    def taking(self, dests: Sequence[str], source: "Draft") -> "Draft":
        """Return it with these attributes as `source` has them: given alike, or not given."""
        return self.without(*dests).plus(*(use for use in source.uses if use.dest in dests))

    def beyond(self, base: "Draft") -> list[Use]:
        """Return the uses that it has, and `base` has not."""
        return [use for use in self.uses if use not in base.uses]

    def case(self, start: Case) -> Case:
        """Return `start` with these words, variables and files added."""
        typed = sorted((use for use in self.uses if not use.variable), key=lambda use: use.position)
        variables = {use.dest: use.words[0] for use in self.uses if use.variable}
        return replace(
            start,
            argv=(*start.argv, *(word for use in typed for word in use.words)),
            env={**start.env, **variables},
            files={**start.files, **self.files},
            folders=(*start.folders, *self.folders),
            stand_ins_true=start.stand_ins_true or self.stand_ins_true,
            then=self.then,
        )


def _changed_objects(text: str, words: Sequence[str]) -> Iterator[str]:
    """Yield a JSON object with each word as a further key, and as the value of each key."""
    try:
        usual = json.loads(text)
    except ValueError:
        yield from words
        return
    for word in words:
        yield json.dumps({**usual, word: 1})
        yield from (json.dumps({**usual, key: word}) for key in usual)
