"""The rules between a command's arguments, linked to them and noted under each."""

from collections.abc import Iterator

from argsmith.model.commands import Command, Rule
from argsmith.render.reference.document import Code, Item, Link, Outline, Section, Span, listed
from argsmith.render.reference.headings import Headings
from argsmith.render.reference.hidden import Hidden, is_hidden
from argsmith.render.reference.scope import Entry, Scope

_REPEATED = 8  # a rule between more arguments than this is not spelled out under each

_Worded = tuple[list[Span], list[Entry]]


def sections(scope: Scope, headings: Headings, hidden: Hidden, level: int) -> list[Section]:
    command = scope.command
    worded = [_rule(scope, rule) for rule in command.rules if _shown(command, rule, hidden)]
    worded += _exclusions(scope)
    if not worded:
        return []
    heading = scope.claim(headings, "Rules", "Rules between arguments")
    for number, (text, entries) in enumerate(worded, 1):
        brief = text if len(entries) <= _REPEATED else [f"it is one of {len(entries)} in that rule"]
        for entry in entries:
            entry.notes.append((Link(f"Rule {number}", heading.anchor), brief))
    note = scope.prose("These apply to the values that are given, not to defaults.")
    items = [Item((number,), text) for number, (text, _) in enumerate(worded, 1)]
    return [Section(level, heading, [*note, Outline(items)])]


def _shown(command: Command, rule: Rule, hidden: Hidden) -> bool:
    members = [command.members[name] for name in rule.names]
    return not any(map(is_hidden, members)) and not hidden.in_text(rule.text)


def _rule(scope: Scope, rule: Rule) -> _Worded:
    entries = [scope.entries[name] for name in rule.names if name in scope.entries]
    links = {entry.argument.label: entry.link for entry in entries}
    for child in scope.children:
        if child.command.name in rule.names:
            links[child.command.name] = Link(Code(child.command.name), child.heading.anchor)
    text = scope.sentence(rule.text, links)
    linked = {span.anchor for span in text if isinstance(span, Link)}
    if unnamed := [link for link in links.values() if link.anchor not in linked]:
        text += [" (", *listed(unnamed), ")"]
    return text, entries


def _exclusions(scope: Scope) -> Iterator[_Worded]:
    members: dict[str | None, list[Entry]] = {}
    for entry in scope.entries.values():
        members.setdefault(entry.argument.group, []).append(entry)
    for group in scope.command.groups:
        entries = members.get(group.name, [])
        if group.exclusive and len(entries) > (0 if group.required else 1):
            amount = "exactly" if group.required else "at most"
            start = f"give {amount} one of " if len(entries) > 1 else "give "
            yield [start, *listed(entry.link for entry in entries)], entries
