"""Which flag a word selects, abbreviations included."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from argsmith.diff import probes
from argsmith.diff.change import Probe
from argsmith.diff.pairing import place
from argsmith.model.arguments import Argument
from argsmith.model.commands import BuiltinFlag, Command
from argsmith.model.source import Location


@dataclass(frozen=True)
class Flag:
    """One flag of the last command of `path`."""

    text: str
    owner: Argument | BuiltinFlag
    path: tuple[Command, ...]

    @property
    def location(self) -> Location:
        """Return where the schema declares it."""
        if isinstance(self.owner, Argument):
            return place(self.owner, "x-flags")
        return place(self.path[-1], f"x-parser.{self.owner.kind} x-parser")

    @property
    def conditional(self) -> bool:
        """Return whether it exists only for some values of the parameters."""
        return isinstance(self.owner, Argument) and bool(self.path[-1].conditions(self.owner))

    @property
    def dests(self) -> tuple[str, ...]:
        """Return the attribute that it sets, if it sets one."""
        return (self.owner.dest,) if isinstance(self.owner, Argument) else ()

    @property
    def is_negative(self) -> bool:
        """Return whether it turns a switch off, under today's name or a former one."""
        if not isinstance(self.owner, Argument) or not self.owner.negative_flags:
            return False
        former = [flag for old in self.owner.formerly for flag in old.flags[1:]]
        return self.text in (*self.owner.negative_flags, *former)

    @property
    def takes_word(self) -> bool:
        """Return whether a word follows it."""
        if isinstance(self.owner, Argument):
            return self.owner.value_reader is not None
        return self.owner.metavar is not None

    def typed_as(self, word: str, *, refused: bool) -> Iterator[Probe]:
        """Yield uses of the flag, with this word in its place."""
        if isinstance(self.owner, Argument):
            yield from probes.with_flag(self.path, self.owner, self.text, word, refused=refused)
        elif self.owner.kind == "config":
            yield Probe(self.path, words=(word,), config={}, refused=refused)
        elif self.owner.kind == "preset":
            for preset in self.path[-1].options.presets:
                yield Probe(self.path, words=(word, preset.name), refused=refused)
        else:
            yield Probe(self.path, words=(word,), refused=refused)


class FlagTable:
    """The flags of one command, looked up as its parser does."""

    def __init__(self, path: tuple[Command, ...]) -> None:
        command = path[-1]
        self.modern = command.modern
        self.abbreviates = command.options.allow_abbrev
        owners: list[Argument | BuiltinFlag] = [*command.builtin_flags, *command.arguments]
        self.flags = [Flag(text, owner, path) for owner in owners for text in flags_of(owner)]
        for argument in command.arguments:
            self.flags += [Flag(text, argument, path) for text in former_flags(argument)]
        self._exact = {self._key(flag.text): flag for flag in self.flags}
        self._abbreviated: dict[str, list[Flag]] = defaultdict(list)
        for flag in self.flags:
            for word in self.abbreviations(flag.text):
                self._abbreviated[word].append(flag)

    def abbreviations(self, text: str) -> list[str]:
        """Return the words that the parser may take for this flag, the longest first."""
        long = text.startswith("--")
        # Stock argparse may abbreviate `-lr` even with `allow_abbrev` off.
        if self.modern or (long and not self.abbreviates):
            return []
        dashes = 2 if long else 1
        return [text[:end] for end in range(len(text) - 1, dashes, -1)]

    def working_abbreviations(self, flag: Flag) -> list[str]:
        """Return those that select this flag, at least for some values of the parameters."""
        words = []
        for word in self.abbreviations(flag.text):
            if not all(match is flag or match.conditional for match in self.matches(word)):
                break
            words.append(word)
        return words

    def matches(self, word: str) -> list[Flag]:
        """Return the flags that the word may mean. More than one make it ambiguous."""
        if self._key(word) in self._exact:
            return [self._exact[self._key(word)]]
        found = list(self._abbreviated.get(word, ()))
        if word[:2] in self._exact:  # `-j4`, or a cluster such as `-vq`
            found.append(self._exact[word[:2]])
        return found

    def _key(self, text: str) -> str:
        return text.replace("_", "-") if self.modern and text.startswith("--") else text


def flags_of(owner: Argument | BuiltinFlag) -> tuple[str, ...]:
    """Return all of its flags, the negative ones too."""
    return (*owner.flags, *owner.negative_flags) if isinstance(owner, Argument) else owner.flags


def former_flags(argument: Argument) -> tuple[str, ...]:
    """Return the flags that its `x-formerly` keeps at work."""
    return tuple(flag for old in argument.formerly for flag in old.flags)
