"""Rules about which word selects which flag, abbreviations included."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from argsmith.analysis.wording import join
from argsmith.diff import probes
from argsmith.diff.change import Change, Probe, Side, listing
from argsmith.diff.pairing import CommandPair, place
from argsmith.model.arguments import Argument
from argsmith.model.commands import BuiltinFlag, Command
from argsmith.model.source import Location

_NEGATIVE_NUMBER = re.compile(r"-\.?\d")


@dataclass(frozen=True)
class Flag:
    text: str
    owner: Argument | BuiltinFlag
    path: tuple[Command, ...]

    @property
    def location(self) -> Location:
        if isinstance(self.owner, Argument):
            return place(self.owner, "x-flags")
        return place(self.path[-1], f"x-parser.{self.owner.kind} x-parser")

    @property
    def conditional(self) -> bool:
        return isinstance(self.owner, Argument) and bool(self.path[-1].conditions(self.owner))

    def typed_as(self, word: str, *, refused: bool) -> Iterator[Probe]:
        if isinstance(self.owner, Argument):
            yield from probes.with_flag(self.path, self.owner, self.text, word, refused=refused)
        elif self.owner.kind == "config":
            yield Probe(self.path, words=(word,), config={}, refused=refused)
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
        self._exact = {self._key(flag.text): flag for flag in self.flags}
        self._longer: dict[str, list[Flag]] = defaultdict(list)
        for flag in self.flags:
            for word in self.abbreviations(flag.text):
                self._longer[word].append(flag)

    def abbreviations(self, text: str) -> list[str]:
        """Longest first. Stock argparse may abbreviate `-lr` even with `allow_abbrev` off."""
        long = text.startswith("--")
        if self.modern or (long and not self.abbreviates):
            return []
        return [text[:end] for end in range(len(text) - 1, 2 if long else 1, -1)]

    def matches(self, word: str) -> list[Flag]:
        """More than one make the word ambiguous."""
        if self._key(word) in self._exact:
            return [self._exact[self._key(word)]]
        short = self._exact.get(word[:2])  # `-j4`, or a cluster such as `-vq`
        return [*self._longer.get(word, ()), *([short] if short else ())]

    def _key(self, text: str) -> str:
        return text.replace("_", "-") if self.modern and text.startswith("--") else text


def flags_of(owner: Argument | BuiltinFlag) -> tuple[str, ...]:
    return (*owner.flags, *owner.negative_flags) if isinstance(owner, Argument) else owner.flags


def flag_changed(pair: CommandPair) -> Iterator[Change]:
    table = FlagTable(pair.new_path)
    for each in pair.arguments:
        old, new = flags_of(each.old), flags_of(each.new)
        if new and not set(old) <= set(new):
            flags = [Flag(text, each.old, pair.old_path) for text in old]
            lost = [flag for flag in flags if not _selects(pair, flag, table.matches(flag.text))]
            uses = chain(*(f.typed_as(f.text, refused=not table.matches(f.text)) for f in lost))
            names = join([f"`{flag.text}`" for flag in lost] or ["its flags"], "and")
            message = f"{names} no longer select{'s' * (len(lost) == 1)} it"
            message = message if lost else "its flags changed, but the old ones still select it"
            yield each.change(bool(lost), message, "x-flags", listing(old), listing(new), uses)
        elif any((f in each.old.flags) != (f in each.new.flags) for f in old) and new:
            uses = chain(
                *(Flag(f, each.old, pair.old_path).typed_as(f, refused=False) for f in old)
            )
            texts = listing(each.old.flags), listing(each.new.flags)
            yield each.change(True, "a flag now means the opposite", "x-flags", *texts, uses)


def builtin_flag_changed(pair: CommandPair) -> Iterator[Change]:
    old, new = (_own_builtins(path) for path in (pair.old_path, pair.new_path))
    table = FlagTable(pair.new_path)
    for kind in dict.fromkeys([*old, *new]):
        before, after = (listing(side[kind].flags) if kind in side else None for side in (old, new))
        flags = [Flag(text, old[kind], pair.old_path) for text in old[kind].flags] if before else []
        lost = [flag for flag in flags if not _selects(pair, flag, table.matches(flag.text))]
        if before != after and (lost or kind in new):
            uses = chain(*(flag.typed_as(flag.text, refused=False) for flag in lost))
            verb = "changed" if before and after else "was removed" if before else "was added"
            keywords = f"x-parser.{kind} x-parser"
            yield pair.change(
                bool(lost), f"the `{kind}` flag {verb}", keywords, before, after, uses
            )


def abbreviation_broken(pair: CommandPair) -> Iterator[Change]:
    old, new = FlagTable(pair.old_path), FlagTable(pair.new_path)
    if (old.modern, old.abbreviates) != (new.modern, new.abbreviates):
        return  # the setting is the cause, and has its own rule
    for flag in old.flags:
        if not _selects(pair, flag, new.matches(flag.text)):
            continue
        words = _working_abbreviations(flag, old)
        broken = [word for word in words if not _selects(pair, flag, new.matches(word), old, word)]
        if broken:
            yield _stolen(pair, flag, broken, new)


def subcommand_flag_hidden(pair: CommandPair) -> Iterator[Change]:
    """A stock parser sorts all the words first, even those that are meant for a subcommand."""
    if pair.new.modern or not pair.subcommands:
        return
    old, new = FlagTable(pair.old_path), FlagTable(pair.new_path)
    for below in (each for child in pair.subcommands for each in child.walk()):
        table = FlagTable(below.old_path)
        for flag in table.flags:
            words = [flag.text, *_working_abbreviations(flag, table)]
            working = [word for word in words if _certain(old, word) < 2]
            broken = [w for w in working if len(new.matches(w)) > max(1, len(old.matches(w)))]
            if broken and not (isinstance(flag.owner, BuiltinFlag) and old.matches(flag.text)):
                yield _stolen(below, flag, broken, new)


def word_captured(pair: CommandPair) -> Iterator[Change]:
    """A new flag with one dash may be a word that already had a meaning."""
    old = FlagTable(pair.old_path)
    known = {flag.text for flag in old.flags}
    numeric = any(map(_NEGATIVE_NUMBER.match, known))
    for flag in FlagTable(pair.new_path).flags:
        if flag.text in known or flag.text.startswith("--"):
            continue
        sides = Side(None, pair.old.location), Side(flag.text, flag.location)
        if _NEGATIVE_NUMBER.match(flag.text) and not numeric:
            message = "it looks like a negative number, so those are no longer read as values"
            yield Change(True, pair.element(flag.text), message, *sides, _negatives(pair))
        elif flag.text[:2] in known:
            short = old.matches(flag.text[:2])[0]
            if _takes_word(short) or f"-{flag.text[2]}" in known:
                message = f"`{flag.text}` used to be `{short.text}` followed by `{flag.text[2:]}`"
                uses = [Probe(pair.old_path, words=(flag.text,))]
                element = pair.element(flag.text)
                yield Change(True, element, message, *sides, uses, _dests([short]))


def _own_builtins(path: tuple[Command, ...]) -> dict[str, BuiltinFlag]:
    """Those that a subcommand does not simply share with its parent."""
    inherited = path[-2].builtin_flags if len(path) > 1 else ()
    return {flag.kind: flag for flag in path[-1].builtin_flags if flag not in inherited}


def _selects(
    pair: CommandPair,
    flag: Flag,
    matches: list[Flag],
    old: FlagTable | None = None,
    word: str = "",
) -> bool:
    """Whether the only match is what the old flag became, leaving out rivals that `word` had."""
    if old and len(matches) > 1:
        rivals = {f.text for f in old.matches(word) if f.conditional and f.owner is not flag.owner}
        matches = [match for match in matches if not (match.conditional and match.text in rivals)]
    if len(matches) != 1:
        return False
    before, after = flag.owner, matches[0].owner
    if isinstance(before, Argument) and isinstance(after, Argument):
        negative = flag.text in before.negative_flags, matches[0].text in after.negative_flags
        return pair.new_names.get(before.name) == after.name and negative[0] == negative[1]
    return (
        isinstance(before, BuiltinFlag)
        and isinstance(after, BuiltinFlag)
        and before.kind == after.kind
    )


def _working_abbreviations(flag: Flag, table: FlagTable) -> list[str]:
    """Those that select this flag, at least for some values of the parameters."""
    words = []
    for word in table.abbreviations(flag.text):
        if not all(match is flag or match.conditional for match in table.matches(word)):
            break
        words.append(word)
    return words


def _certain(table: FlagTable, word: str) -> int:
    return sum(not match.conditional for match in table.matches(word))


def _stolen(pair: CommandPair, flag: Flag, words: list[str], table: FlagTable) -> Change:
    word = words[0]
    matches = table.matches(word)
    rival = next((match for match in matches if match.text != flag.text), None)
    fate = "is now ambiguous" if len(matches) > 1 else "no longer selects it"
    new = Side(listing(m.text for m in matches), rival.location if rival else pair.new.location)
    uses = chain(*(flag.typed_as(w, refused=len(table.matches(w)) > 1) for w in words))
    old = Side(flag.text, flag.location)
    return Change(True, pair.element(flag.text), f"`{word}` {fate}", old, new, uses, _dests([flag]))


def _dests(flags: Iterable[Flag]) -> tuple[str, ...]:
    return tuple(flag.owner.dest for flag in flags if isinstance(flag.owner, Argument))


def _takes_word(flag: Flag) -> bool:
    return bool(flag.owner.value_reader if isinstance(flag.owner, Argument) else flag.owner.metavar)


def _negatives(pair: CommandPair) -> Iterator[Probe]:
    for argument in pair.old.arguments:
        if argument.value_reader and argument.flags and not probes.opaque(argument):
            yield Probe(pair.old_path, {argument.name: -2}, words=(argument.label, "-2"))


RULES = (
    flag_changed,
    builtin_flag_changed,
    abbreviation_broken,
    subcommand_flag_hidden,
    word_captured,
)
