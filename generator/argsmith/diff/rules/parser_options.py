"""Rules about `x-parser`, and a command's own help."""

import itertools
from collections.abc import Iterator

from argsmith.analysis.samples import is_opaque
from argsmith.analysis.spelling import other_spelling
from argsmith.analysis.tree import nested
from argsmith.diff import doubts
from argsmith.diff.change import Change, Probe, code, shown
from argsmith.diff.flag_table import FlagTable
from argsmith.diff.pairing import CommandPair
from argsmith.diff.renaming import renamed_values
from argsmith.diff.secrecy import masked
from argsmith.diff.verdict import Verdict, breaks_if
from argsmith.model import readers as r
from argsmith.model.commands import Command


def style_changed(pair: CommandPair) -> Iterator[Change]:
    """Report a change between the stock and the modern style."""
    if _changed_here(pair, "style"):
        old, new = pair.old.options.style, pair.new.options.style
        message = f"{new} refuses some command lines that {old} takes"
        yield pair.change(
            Verdict.BREAKING, message, "x-parser.style x-parser", old, new, _quirks(pair)
        )


def abbreviations_changed(pair: CommandPair) -> Iterator[Change]:
    """Report flags that can now, or can no longer, be abbreviated."""
    old, new = pair.old.options, pair.new.options
    if _changed_here(pair, "allow_abbrev") and old.style == new.style:
        message = f"flags can {'now' if new.allow_abbrev else 'no longer'} be abbreviated"
        before, after = code(old.allow_abbrev), code(new.allow_abbrev)
        keywords = "x-parser.allow_abbrev x-parser"
        yield pair.change(
            breaks_if(old.allow_abbrev), message, keywords, before, after, _quirks(pair)
        )


def unknown_changed(pair: CommandPair) -> Iterator[Change]:
    """Report unknown words that are now refused, or now ignored."""
    if _changed_here(pair, "ignore_unknown"):
        breaking = pair.old.options.ignore_unknown
        old, new = ("ignore", "error") if breaking else ("error", "ignore")
        message = f"unknown words are now {'refused' if breaking else 'ignored'}"
        uses = [Probe(pair.old_path, words=("--no-such-flag",), refused=True)]
        yield pair.change(breaks_if(breaking), message, "x-parser.unknown x-parser", old, new, uses)


def command_help_changed(pair: CommandPair) -> Iterator[Change]:
    """Report each keyword that changes a command's help, and never a result."""
    old, new = _help(pair.old), _help(pair.new)
    if [renamed_values(pair, each) for each in pair.old.examples] == list(pair.new.examples):
        del old["examples"]
    for keyword in old:
        if old[keyword] != new[keyword]:
            message = f"`{keyword}` changed"
            change = pair.change(Verdict.SAFE, message, keyword, old[keyword], new[keyword])
            if keyword == "x-description":
                risk = pair.modules.new_code.startup.risk_in_help(pair.new.description_expr)
                change = change.unless(doubts.about_expression(risk))
            yield change


def _changed_here(pair: CommandPair, option: str) -> bool:
    """Return whether it changed, other than by being inherited from a parent where it did."""
    old, new = _values(pair, option)
    inherited = pair.parent is not None and _values(pair.parent, option) == (old, new)
    return old != new and not inherited


def _values(pair: CommandPair, option: str) -> tuple[object, object]:
    return getattr(pair.old.options, option), getattr(pair.new.options, option)


def _quirks(pair: CommandPair) -> Iterator[Probe]:
    """Yield what only one of the styles takes."""
    for each in pair.walk():
        yield from _odd_flags(each.old_path)
        yield from _odd_values(each.old_path)


def _odd_flags(path: tuple[Command, ...]) -> Iterator[Probe]:
    """Yield each flag abbreviated, or else with `-` and `_` swapped."""
    table = FlagTable(path)
    for flag in reversed(table.flags):
        if abbreviations := table.abbreviations(flag.text):
            word = abbreviations[0]
        elif flag.text.startswith("--"):
            word = other_spelling(flag.text)
        else:
            continue
        if word != flag.text and len(table.matches(word)) == 1:
            yield from itertools.islice(flag.typed_as(word, refused=False), 1)


def _odd_values(path: tuple[Command, ...]) -> Iterator[Probe]:
    for argument in path[-1].arguments:
        reader = argument.value_reader
        if isinstance(argument.reader, r.Switch):
            yield Probe(path, {argument.name: False}, words=(f"{argument.label}=false",))
        elif reader and "number" in reader.types and not is_opaque(argument):
            flag = () if argument.positional else (argument.label,)
            for word in ("-1e-3", "inf"):
                yield Probe(path, {argument.name: 1}, words=(*flag, word))


def _help(command: Command) -> dict[str, str | None]:
    options, subparsers = command.options, command.subparsers
    titled = [each for each in command.groups if not (each.exclusive or each.is_heading)]
    sections = [[each.title, each.description] for each in titled]
    subparser_texts = []
    if subparsers:
        texts = subparsers.title, subparsers.description, subparsers.help, subparsers.metavar
        subparser_texts = [text for text in texts if text]
    values = {
        "title": command.title,
        "description": command.description,
        "x-description": command.description_expr,
        "examples": [nested(command, masked(command, each)) for each in command.examples],
        "deprecated": command.deprecated,
        "x-hidden": command.hidden,
        "x-groups": sections,
        "x-parser.prog": options.prog,
        "x-parser.usage": options.usage,
        "x-parser.epilog": options.epilog,
        "x-parser.version": options.version,
        "x-parser.formatter": options.formatter,
        "x-parser.commands": subparser_texts,
    }
    return {keyword: shown(value) for keyword, value in values.items()}


RULES = (
    style_changed,
    abbreviations_changed,
    unknown_changed,
    command_help_changed,
)
