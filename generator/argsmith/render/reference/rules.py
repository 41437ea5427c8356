"""The rules between a command's arguments, linked to them and noted under each."""

from collections.abc import Iterator
from dataclasses import dataclass

from argsmith.model.commands import Command, Rule
from argsmith.render.reference.chapters import Chapter, Entry
from argsmith.render.reference.document import (
    Code,
    Fact,
    Link,
    Outline,
    OutlineItem,
    Paragraph,
    Section,
    Text,
    listed,
)
from argsmith.render.reference.hidden import Hidden, is_hidden

_REPEATED = 8  # a rule between more arguments than this is not spelled out under each


@dataclass(frozen=True)
class _Worded:
    """A rule in words, and the arguments that take part in it."""

    text: Text
    entries: list[Entry]


def sections(chapter: Chapter, hidden: Hidden) -> list[Section]:
    """Return the section of the command's rules, if any is shown."""
    command = chapter.command
    rules = [_worded(chapter, rule) for rule in command.rules if _is_shown(command, rule, hidden)]
    rules += _exclusions(chapter)
    if not rules:
        return []
    heading = chapter.claim("Rules", "Rules between arguments")
    items = []
    for number, rule in enumerate(rules, 1):
        item = OutlineItem((number,), rule.text)
        items.append(item)
        count = len(rule.entries)
        brief = rule.text if count <= _REPEATED else [f"it is one of {count} in that rule"]
        for entry in rule.entries:
            entry.notes.append(Fact(Link(f"Rule {number}", heading.anchor, item.number), brief))
    note = Paragraph(["These apply to the values that are given, not to defaults."])
    return [Section(chapter.level, heading, [note, Outline(items)])]


def _is_shown(command: Command, rule: Rule, hidden: Hidden) -> bool:
    members = [command.members[name] for name in rule.names]
    return not any(map(is_hidden, members)) and not hidden.in_text(rule.text)


def _worded(chapter: Chapter, rule: Rule) -> _Worded:
    entries = [chapter.entries[name] for name in rule.names if name in chapter.entries]
    links = {entry.argument.label: entry.link for entry in entries}
    for child in chapter.children:
        if child.command.name in rule.names:
            links[child.command.name] = Link(Code(child.command.name), child.heading.anchor)
    text = chapter.sentence(rule.text, links)
    linked = {span.anchor for span in text if isinstance(span, Link)}
    if unnamed := [link for link in links.values() if link.anchor not in linked]:
        text += [" (", *listed(unnamed), ")"]
    return _Worded(text, entries)


def _exclusions(chapter: Chapter) -> Iterator[_Worded]:
    members: dict[str | None, list[Entry]] = {}
    for entry in chapter.entries.values():
        members.setdefault(entry.argument.group, []).append(entry)
    for group in chapter.command.groups:
        entries = members.get(group.name, []) if group.exclusive else []
        links = listed(entry.link for entry in entries)
        if len(entries) > 1:
            amount = "exactly" if group.required else "at most"
            yield _Worded([f"give {amount} one of ", *links], entries)
        elif entries and group.required:
            yield _Worded(["give ", *links], entries)
