"""The rules between a command's arguments, linked to them and noted under each."""

from collections.abc import Iterator
from dataclasses import dataclass

from argsmith.analysis.tree import candidates, guard_test
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Rule
from argsmith.model.values import Json, ValueSchema
from argsmith.render.reference import guards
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
    giving_way: Text = ()  # what is set aside if a higher layer breaks it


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
        link = Link(f"Rule {number}", heading.anchor, item.number)
        for entry in rule.entries:
            entry.notes.append(Fact(link, brief))
        if rule.giving_way:
            chapter.yielding_rules.append(Fact(link, rule.giving_way))
    note = Paragraph(["These apply to the values that are given, not to defaults."])
    return [Section(chapter.level, heading, [note, Outline(items)])]


def _is_shown(command: Command, rule: Rule, hidden: Hidden) -> bool:
    arguments = _arguments(command, rule)
    members = [command.members[name] for name in rule.names]
    subcommands = [each for each in members if isinstance(each, Command)]
    if any(map(is_hidden, arguments)) or any(map(is_hidden, subcommands)):
        return False
    return not hidden.in_text(rule.text) and not any(_only_requires(rule, a) for a in arguments)


def _only_requires(rule: Rule, argument: Argument) -> bool:
    """Return whether the rule says no more than the line "Required" of the argument's entry."""
    needed = ValueSchema((v.HasKey(argument.name),))
    conditional = v.Conditional(guard_test(argument.guards), needed, v.ANYTHING)
    return argument.required_if_present and rule.schema.constraints == (conditional,)


def _arguments(command: Command, rule: Rule) -> list[Argument]:
    """Return those that take part. A rule of one variant is not about the options of another."""
    picked: dict[str, Json] = {}
    match rule.schema.constraints:
        case (v.Conditional(test, _, otherwise),) if not otherwise.constraints:
            given = {key.name for key in test.all(v.HasKey)}
            for member in test.all(v.Member):
                if member.name in given and len(choices := member.schema.choices or ()) == 1:
                    picked[member.name] = choices[0]
    return [
        argument
        for name in rule.names
        for argument in candidates(command, name, picked) or command.namesakes.get(name, ())
    ]


def _worded(chapter: Chapter, rule: Rule) -> _Worded:
    entries = chapter.entries_of(_arguments(chapter.command, rule))
    links: dict[str, Link] = {}
    for entry in entries:
        links.setdefault(entry.argument.label, entry.link)
    for child in chapter.children:
        if child.command.name in rule.names:
            links[child.command.name] = Link(Code(child.command.name), child.heading.anchor)
    text = chapter.sentence(rule.text, links)
    linked = {span.anchor for span in text if isinstance(span, Link)}
    if unnamed := [link for link in links.values() if link.anchor not in linked]:
        text += [" (", *listed(unnamed), ")"]
    yielding = {entry.argument.name: links[entry.argument.label] for entry in entries}
    return _Worded(text, entries, _giving_way([yielding[name] for name in rule.giving_way]))


def _giving_way(links: list[Link]) -> Text:
    """Return what becomes of one argument that needs something, or of several rivals."""
    if len(links) == 1:
        return [links[0], " goes if a higher layer breaks what it needs"]
    if len(links) > _REPEATED:
        return ["the one in the highest layer stays, unless it is false or null"]
    stays = ", the one in the higher layer stays, unless it is false or null"
    return ["of ", *listed(links), stays] if links else []


def _exclusions(chapter: Chapter) -> Iterator[_Worded]:
    members: dict[str | None, list[Entry]] = {}
    for entry in chapter.entries:
        members.setdefault(entry.argument.group, []).append(entry)
    for group in chapter.command.groups:
        entries = members.get(group.name, []) if group.exclusive else []
        links = [entry.link for entry in entries]
        where = _where_all_exist(chapter, entries) if group.required else []
        if len(entries) > 1:
            amount = "exactly" if group.required else "at most"
            giving_way = _giving_way(links) if chapter.command.options.gives_way else []
            yield _Worded([*where, f"give {amount} one of ", *listed(links)], entries, giving_way)
        elif entries and group.required:
            yield _Worded([*where, "give ", *links], entries)


def _where_all_exist(chapter: Chapter, entries: list[Entry]) -> Text:
    """Return the start of a rule for arguments in one optional section or variant."""
    all_guards = [entry.argument.guards for entry in entries]
    shared = [first for first, *others in zip(*all_guards, strict=False) if set(others) <= {first}]
    return ["if ", *guards.condition(chapter, shared), ", "] if shared else []
