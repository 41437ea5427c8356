"""The table that opens a command: each argument with its default and one line of help."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from argsmith.analysis.spelling import spell_value
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.render.reference.chapters import Chapter, Entry
from argsmith.render.reference.document import (
    Block,
    Code,
    Heading,
    Link,
    Paragraph,
    Row,
    RowGroup,
    Section,
    Table,
    Text,
    listed,
    one_line,
    separated,
)
from argsmith.render.reference.facts import literal
from argsmith.render.reference.usage import shell_words

_SHORT_HELP = 70  # characters; of a longer text only the first sentence is shown
_LONGEST_HELP = 140
_MOST_OUTER_FLAGS = 8
_REQUIRED: Text = ["required"]
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) ")


def blocks(chapter: Chapter, sections: Iterable[Section]) -> list[Block]:
    """Return the table of the entries in a command's sections, and what goes before the command."""
    rows = {row.anchor: row for row in _rows(chapter)}
    by_heading: dict[Heading, list[Row]] = {}
    current: list[Row] = []
    for section in sections:
        if section.signature is None:
            current = by_heading[section.heading] = []
        elif section.heading.anchor in rows:
            current.append(rows[section.heading.anchor])
        if section.heading is chapter.commands_heading:
            current.append(_subcommand_row(chapter))
    groups = [
        RowGroup(Link(heading.title, heading.anchor), found)
        for heading, found in by_heading.items()
        if found
    ]
    table: list[Block] = [Table(chapter.heading.anchor, groups)] if groups else []
    return [*table, *_outer_flags(chapter)]


def summary(description: str | None) -> str:
    """Return the start of a description, as one line."""
    text = one_line(re.split(r"\n\s*\n", (description or "").strip())[0])
    if len(text) > _SHORT_HELP:
        text = _SENTENCE_END.split(text)[0]
    return textwrap.shorten(text, _LONGEST_HELP, placeholder=" ...", break_on_hyphens=False)


def _rows(chapter: Chapter) -> Iterator[Row]:
    for entry in chapter.entries:
        argument = entry.argument
        is_only_a_heading = argument.section and not argument.schema.is_nullable
        if not argument.read_only and not is_only_a_heading:
            yield _argument_row(chapter, entry)
    for builtin, heading in chapter.builtins.items():
        if builtin.kind != "help":
            names = _names(builtin.flags, heading.anchor)
            yield Row(heading.anchor, names, [], [summary(builtin.description)])


def _argument_row(chapter: Chapter, entry: Entry) -> Row:
    argument, anchor = entry.argument, entry.heading.anchor
    text = chapter.sentence(summary(argument.description))
    if argument.deprecated:
        text = separated([["Deprecated."], text], " ")
    owner = argument if argument.variants else chapter.command.default_owners[argument.dest]
    names = _names(argument.flags or [argument.dest], anchor)
    if argument.required or argument.required_if_present:
        return Row(anchor, names, _REQUIRED, text, is_required=True)
    return Row(anchor, names, _default(owner, argument), text)


def _subcommand_row(chapter: Chapter) -> Row:
    subparsers = chapter.command.subparsers
    assert subparsers is not None
    links = [Link(Code(child.command.name), child.heading.anchor) for child in chapter.children]
    default = _REQUIRED if subparsers.required else []
    name = Code(subparsers.metavar or "COMMAND")
    return Row(chapter.heading.anchor, [name], default, listed(links, "or"), subparsers.required)


def _names(names: Iterable[str], anchor: str) -> Text:
    return separated(([Link(Code(name), anchor)] for name in names), ", ")


def _default(owner: Argument, argument: Argument) -> Text:
    """Return the default that `owner` gives an attribute, as it would follow the flag."""
    value = owner.default.value if owner.default else None
    if not argument.stores:
        return []
    if owner.has_secret_default or (argument.secrets and owner is not argument):
        return ["a secret"]
    if owner.default_expr:
        return ["computed"]
    if argument.section:
        return ["on" if argument.is_on_by_default else "off"]
    if isinstance(argument.reader, r.Switch) and isinstance(value, bool):
        return ["on" if value == argument.reader.const else "off"]
    if value is None:
        return ["none"]
    if value in ([], {}):
        return ["empty"]
    words = spell_value(argument, value)
    return [Code(shell_words(words)) if words else literal(value)]


def _outer_flags(chapter: Chapter) -> Iterator[Paragraph]:
    """Yield a note on the flags of the command above, which its own table does not have."""
    parent = chapter.parent
    entries = [entry for entry in parent.entries if entry.argument.flags] if parent else []
    if parent and entries:
        flags = listed(entry.link for entry in entries)
        if len(entries) > _MOST_OUTER_FLAGS:
            flags = [Link("the flags of the command above", parent.heading.anchor)]
        yield Paragraph(
            ["Before the word ", Code(chapter.command.name), " you can give ", *flags, "."]
        )
