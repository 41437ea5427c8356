"""The rule about words and keys that the old schema let through without knowing them."""

from collections.abc import Iterator

from argsmith.diff.change import Change, listing
from argsmith.diff.flag_table import FlagTable
from argsmith.diff.pairing import CommandPair, positionals
from argsmith.diff.verdict import Verdict
from argsmith.model.commands import Command


def unknown_captured(pair: CommandPair) -> Iterator[Change]:
    """Report words that were ignored, and keys that were kept as written, which are now read."""
    if pair.old.options.ignore_unknown and (words := listing(_new_words(pair))):
        message = "words that it ignored are now read, and may be refused"
        yield pair.change(Verdict.MAY_BREAK, message, "x-parser.unknown x-parser", None, words)
    if keys := listing(dict.fromkeys(_new_keys(pair))):
        message = "unknown keys that it kept are now read, and may be refused"
        keywords = "additionalProperties unevaluatedProperties"
        yield pair.change(Verdict.MAY_BREAK, message, keywords, None, keys)


def _new_words(pair: CommandPair) -> Iterator[str]:
    old, new = FlagTable(pair.old_path), FlagTable(pair.new_path)
    known = {flag.text for flag in old.flags} | _removed_flags(pair.old)
    texts = [flag.text for flag in new.flags] + sorted(_removed_flags(pair.new))
    yield from (text for text in texts if text not in known)
    yield from (each.label for each in positionals(pair.new) if not pair.partners(each))
    yield from (each.new.label for each in pair.arguments if each.old.nargs != each.new.nargs)
    if not pair.old.subcommands:
        yield from (each.name for each in pair.new.subcommands)
    if new.abbreviates and not old.abbreviates:
        yield "abbreviations"


def _removed_flags(command: Command) -> set[str]:
    return {flag for removal in command.removals for flag in removal.old.flags}


def _new_keys(pair: CommandPair) -> Iterator[str]:
    """Yield the names that are new to a command or a section that kept unknown keys."""
    open_sections = {
        each.name for each in pair.old.arguments if each.section and each.section.is_open
    }
    if pair.old.is_open and pair.reads_keys:
        open_sections.add("")
    known = set(_keys(pair.old))
    for name in _keys(pair.new) if open_sections else ():
        holder = name.rpartition(".")[0]
        old_holder = pair.old_names.get(holder, holder)
        old_name = old_holder + name.removeprefix(holder)
        if old_holder in open_sections and old_name not in known:
            yield name


def _keys(command: Command) -> list[str]:
    return [*command.members, *command.renamed, *(each.old.name for each in command.removals)]


RULES = (unknown_captured,)
