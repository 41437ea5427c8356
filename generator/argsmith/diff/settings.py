"""Rules about `x-parser`, and a command's own help."""

from collections.abc import Iterator

from argsmith.diff import probes
from argsmith.diff.arguments import shown
from argsmith.diff.change import Change, Probe, code
from argsmith.diff.flags import FlagTable
from argsmith.diff.pairing import CommandPair
from argsmith.model.commands import Command


def style_changed(pair: CommandPair) -> Iterator[Change]:
    if _changed_here(pair, "style"):
        old, new = pair.old.options.style, pair.new.options.style
        message = f"{new} refuses some command lines that {old} takes"
        yield pair.change(True, message, "x-parser.style x-parser", old, new, _quirks(pair))


def abbreviations_changed(pair: CommandPair) -> Iterator[Change]:
    old, new = pair.old.options, pair.new.options
    if _changed_here(pair, "allow_abbrev") and old.style == new.style:
        message = f"flags can {'now' if new.allow_abbrev else 'no longer'} be abbreviated"
        texts = code(old.allow_abbrev), code(new.allow_abbrev)
        keywords = "x-parser.allow_abbrev x-parser"
        yield pair.change(old.allow_abbrev, message, keywords, *texts, _quirks(pair))


def first_parser_changed(pair: CommandPair) -> Iterator[Change]:
    if _changed_here(pair, "first"):
        texts = code(pair.old.options.first), code(pair.new.options.first)
        message = "another parser reads the command line first, and sets the defaults"
        yield pair.change(True, message, "x-parser.first x-parser", *texts)


def unknown_changed(pair: CommandPair) -> Iterator[Change]:
    if _changed_here(pair, "ignore_unknown"):
        breaking = pair.old.options.ignore_unknown
        old, new = ("ignore", "error") if breaking else ("error", "ignore")
        message = f"unknown words are now {'refused' if breaking else 'ignored'}"
        uses = [Probe(pair.old_path, words=("--no-such-flag",), refused=True)]
        yield pair.change(breaking, message, "x-parser.unknown x-parser", old, new, uses)


def command_help_changed(pair: CommandPair) -> Iterator[Change]:
    old, new = _help(pair.old), _help(pair.new)
    for keyword in old:
        if old[keyword] != new[keyword]:
            yield pair.change(False, f"`{keyword}` changed", keyword, old[keyword], new[keyword])


def _changed_here(pair: CommandPair, option: str) -> bool:
    """Whether it changed, other than by being inherited from a parent where it did."""
    values = [
        [getattr(command.options, option) for command in (each.old, each.new)]
        for each in (pair, pair.parent)
        if each
    ]
    return values[0][0] != values[0][1] and values[0] not in values[1:]


def _quirks(pair: CommandPair) -> Iterator[Probe]:
    """What only one of the styles takes."""
    for each in pair.walk():
        path = each.old_path
        table = FlagTable(path)
        for flag in reversed(table.flags):
            other = "--" + flag.text[2:].translate({ord("-"): "_", ord("_"): "-"})
            words = table.abbreviations(flag.text)[:1] or [other] * flag.text.startswith("--")
            for word in words:
                if word != flag.text and len(table.matches(word)) == 1:
                    yield from list(flag.typed_as(word, refused=False))[:1]
        for argument in each.old.arguments:
            if argument.action == "switch":
                yield Probe(path, {argument.name: False}, words=(f"{argument.label}=false",))
            elif (
                argument.value_reader
                and "number" in argument.value_reader.types
                and not probes.opaque(argument)
            ):
                for text in ("-1e-3", "inf"):
                    words = [text] if argument.positional else [argument.label, text]
                    yield Probe(path, {argument.name: 1}, words=tuple(words))


def _help(command: Command) -> dict[str, str | None]:
    options, subparsers = command.options, command.subparsers
    values = {
        "title": command.title,
        "description": command.description,
        "x-description": command.description_expr,
        "examples": command.examples,
        "deprecated": command.deprecated,
        "x-hidden": command.hidden,
        "x-groups": [[g.title, g.description] for g in command.groups if not g.exclusive],
        "x-parser.prog": options.prog,
        "x-parser.usage": options.usage,
        "x-parser.epilog": options.epilog,
        "x-parser.version": options.version,
        "x-parser.formatter": options.formatter,
        "x-parser.commands": subparsers
        and list(
            filter(
                None,
                (subparsers.title, subparsers.description, subparsers.help, subparsers.metavar),
            )
        ),
    }
    return {keyword: shown(value) for keyword, value in values.items()}


RULES = (
    style_changed,
    abbreviations_changed,
    first_parser_changed,
    unknown_changed,
    command_help_changed,
)
