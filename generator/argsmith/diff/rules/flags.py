"""Rules about which word selects which flag, abbreviations included."""

import re
from collections.abc import Iterator

from argsmith.analysis.samples import is_opaque
from argsmith.analysis.wording import join
from argsmith.diff.change import Change, Probe, Side, listing
from argsmith.diff.flag_table import Flag, FlagTable, flags_of
from argsmith.diff.pairing import ArgumentPair, CommandPair
from argsmith.diff.verdict import Verdict, breaks_if
from argsmith.model.arguments import Argument
from argsmith.model.commands import BuiltinFlag, Command

_NEGATIVE_NUMBER = re.compile(r"-\.?\d")


def flag_changed(pair: CommandPair) -> Iterator[Change]:
    """Report an argument that lost a flag, or whose flag now means the opposite."""
    table = FlagTable(pair.new_path)
    for each in pair.arguments:
        old, new = flags_of(each.old), flags_of(each.new)
        if not new:
            continue
        flags = [Flag(text, each.old, pair.old_path) for text in old]
        if not set(old) <= set(new):
            lost = _lost(pair, flags, table)
            if each.is_given_through_section:
                section = pair.new.namesakes[each.old.name][0]
                lost = [f for f in lost if [m.owner for m in table.matches(f.text)] != [section]]
            if lost or not each.is_renamed:
                yield _flags_replaced(each, lost, table)
        elif any((text in each.old.flags) != (text in each.new.flags) for text in old):
            before, after = listing(each.old.flags), listing(each.new.flags)
            message = "a flag now means the opposite"
            yield each.change(Verdict.BREAKING, message, "x-flags", before, after, _uses(flags))


def builtin_flag_changed(pair: CommandPair) -> Iterator[Change]:
    """Report a change to the flags for help, the version, config files and the like."""
    olds, news = _own_builtins(pair.old_path), _own_builtins(pair.new_path)
    table = FlagTable(pair.new_path)
    for kind in olds | news:
        old, new = olds.get(kind), news.get(kind)
        before = listing(old.flags) if old else None
        after = listing(new.flags) if new else None
        flags = [Flag(text, old, pair.old_path) for text in old.flags] if old else []
        lost = _lost(pair, flags, table)
        if before == after or not (lost or new):
            continue
        if old and new:
            message = f"the `{kind}` flag changed"
        else:
            message = f"the `{kind}` flag was {'removed' if old else 'added'}"
        keywords = f"x-parser.{kind} x-parser"
        yield pair.change(breaks_if(bool(lost)), message, keywords, before, after, _uses(lost))


def abbreviation_broken(pair: CommandPair) -> Iterator[Change]:
    """Report a flag that still works, but no longer under each of its abbreviations."""
    old, new = FlagTable(pair.old_path), FlagTable(pair.new_path)
    if (old.modern, old.abbreviates) != (new.modern, new.abbreviates):
        return  # the setting is the cause, and has its own rule
    for flag in old.flags:
        if not _selects(pair, flag, new.matches(flag.text)):
            continue
        broken = [
            word
            for word in old.working_abbreviations(flag)
            if not _selects(pair, flag, _without_old_rivals(flag, word, old, new))
        ]
        if broken:
            yield _stolen(pair, flag, broken, new)


def subcommand_flag_hidden(pair: CommandPair) -> Iterator[Change]:
    """Report a subcommand's flag that has become ambiguous to its parent.

    A stock parser sorts all the words first, even those that are meant for a subcommand.
    """
    if pair.new.modern or not pair.subcommands:
        return
    old, new = FlagTable(pair.old_path), FlagTable(pair.new_path)
    _, *descendants = pair.walk()
    for below in descendants:
        table = FlagTable(below.old_path)
        for flag in table.flags:
            if isinstance(flag.owner, BuiltinFlag) and old.matches(flag.text):
                continue
            words = [flag.text, *table.working_abbreviations(flag)]
            broken = [word for word in words if _became_ambiguous(word, old, new)]
            if broken:
                yield _stolen(below, flag, broken, new)


def word_captured(pair: CommandPair) -> Iterator[Change]:
    """Report a new flag with one dash that is a word which already had a meaning."""
    old = FlagTable(pair.old_path)
    known = {flag.text for flag in old.flags}
    had_numeric_flag = any(map(_NEGATIVE_NUMBER.match, known))
    for flag in FlagTable(pair.new_path).flags:
        if flag.text in known or flag.text.startswith("--"):
            continue
        element = pair.element(flag.text)
        before, after = Side(None, pair.old.location), Side(flag.text, flag.location)
        if _NEGATIVE_NUMBER.match(flag.text) and not had_numeric_flag:
            message = "it looks like a negative number, so those are no longer read as values"
            yield Change(Verdict.BREAKING, element, message, before, after, _negative_values(pair))
        elif flag.text[:2] in known:
            short = old.matches(flag.text[:2])[0]
            if short.takes_word or f"-{flag.text[2]}" in known:
                message = f"`{flag.text}` used to be `{short.text}` followed by `{flag.text[2:]}`"
                uses = [Probe(pair.old_path, words=(flag.text,))]
                yield Change(Verdict.BREAKING, element, message, before, after, uses, short.dests)


def _flags_replaced(pair: ArgumentPair, lost: list[Flag], table: FlagTable) -> Change:
    if lost:
        names = join([f"`{flag.text}`" for flag in lost], "and")
        message = f"{names} no longer {'selects' if len(lost) == 1 else 'select'} it"
    else:
        message = "its flags changed, but the old ones still select it"
    uses = (use for f in lost for use in f.typed_as(f.text, refused=not table.matches(f.text)))
    before, after = listing(flags_of(pair.old)), listing(flags_of(pair.new))
    return pair.change(breaks_if(bool(lost)), message, "x-flags", before, after, uses)


def _own_builtins(path: tuple[Command, ...]) -> dict[str, BuiltinFlag]:
    """Return, by kind, those that a subcommand does not simply share with its parent."""
    inherited = path[-2].builtin_flags if len(path) > 1 else ()
    return {flag.kind: flag for flag in path[-1].builtin_flags if flag not in inherited}


def _lost(pair: CommandPair, flags: list[Flag], new: FlagTable) -> list[Flag]:
    return [flag for flag in flags if not _selects(pair, flag, new.matches(flag.text))]


def _selects(pair: CommandPair, flag: Flag, matches: list[Flag]) -> bool:
    """Return whether the only match is what the old flag became."""
    if len(matches) != 1:
        return False
    match flag.owner, matches[0].owner:
        case Argument() as before, Argument() as after:
            same_way = flag.is_negative == matches[0].is_negative
            return pair.new_names.get(before.name) == after.name and same_way
        case BuiltinFlag() as old_builtin, BuiltinFlag() as new_builtin:
            return old_builtin.kind == new_builtin.kind
    return False


def _without_old_rivals(flag: Flag, word: str, old: FlagTable, new: FlagTable) -> list[Flag]:
    """Return the word's new matches, less the conditional flags that it already clashed with."""
    matches = new.matches(word)
    if len(matches) < 2:
        return matches
    rivals = {f.text for f in old.matches(word) if f.conditional and f.owner is not flag.owner}
    return [match for match in matches if not (match.conditional and match.text in rivals)]


def _became_ambiguous(word: str, old: FlagTable, new: FlagTable) -> bool:
    before = old.matches(word)
    certain = [match for match in before if not match.conditional]
    return len(certain) < 2 and len(new.matches(word)) > max(1, len(before))


def _stolen(pair: CommandPair, flag: Flag, words: list[str], table: FlagTable) -> Change:
    """Return the change by which these words, in the new table, no longer select the flag."""
    matches = table.matches(words[0])
    fate = "is now ambiguous" if len(matches) > 1 else "no longer selects it"
    rivals = [match for match in matches if match.text != flag.text]
    location = rivals[0].location if rivals else pair.new.location
    old = Side(flag.text, flag.location)
    new = Side(listing(match.text for match in matches), location)
    uses = (use for w in words for use in flag.typed_as(w, refused=len(table.matches(w)) > 1))
    return Change(
        Verdict.BREAKING,
        pair.element(flag.text),
        f"`{words[0]}` {fate}",
        old,
        new,
        uses,
        flag.dests,
    )


def _uses(flags: list[Flag]) -> Iterator[Probe]:
    for flag in flags:
        yield from flag.typed_as(flag.text, refused=False)


def _negative_values(pair: CommandPair) -> Iterator[Probe]:
    for argument in pair.old.arguments:
        if argument.value_reader and argument.flags and not is_opaque(argument):
            yield Probe(pair.old_path, {argument.name: -2}, words=(argument.label, "-2"))


RULES = (
    flag_changed,
    builtin_flag_changed,
    abbreviation_broken,
    subcommand_flag_hidden,
    word_captured,
)
