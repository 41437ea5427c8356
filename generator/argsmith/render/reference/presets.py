"""A command's presets, each with the values that it gives."""

from collections.abc import Iterator, Mapping

from argsmith.analysis.tree import candidates, flattened
from argsmith.model.commands import Command
from argsmith.model.secrets import holds_a_secret
from argsmith.model.values import Json
from argsmith.render.reference.chapters import Chapter
from argsmith.render.reference.document import (
    Code,
    Fact,
    Facts,
    Link,
    Paragraph,
    Section,
    Signature,
    Text,
)
from argsmith.render.reference.facts import A_SECRET, literal


def sections(chapter: Chapter) -> Iterator[Section]:
    """Yield a heading and an entry for each of the command's own presets, if it has any."""
    command = chapter.command
    if not command.presets:
        return
    [flag] = [builtin.flags[0] for builtin in command.builtin_flags if builtin.kind == "preset"]
    note = f"Name one with {flag}. Its values win over the defaults, and all other sources over it."
    heading = chapter.claim("Presets", "List of presets")
    yield Section(chapter.level, heading, [Paragraph(chapter.sentence(note))])
    for preset in command.presets:
        blocks = chapter.prose(preset.description)
        if items := list(_values(chapter, flattened(command, preset.values), "")):
            blocks.append(Facts(items))
        signature = Signature("preset", [preset.name])
        yield Section(chapter.level + 1, chapter.presets[preset.name], blocks, signature)


def choices(chapter: Chapter) -> list[Link]:
    """Return a link to each preset that the command takes: its own, and those of its parents."""
    headings = {}
    for owner in reversed(list(chapter.lineage())):
        headings.update(owner.presets)
    return [Link(Code(name), heading.anchor) for name, heading in headings.items()]


def _values(chapter: Chapter, given: Mapping[str, Json], prefix: str) -> Iterator[Fact]:
    """Yield each value under its config key, but none of a hidden argument or subcommand."""
    for name, value in given.items():
        member = chapter.command.members[name]
        if isinstance(member, Command):
            for child in chapter.children:
                if child.command is member and value:
                    yield from _values(child, value, f"{prefix}{name}.")
                elif child.command is member:
                    yield Fact(Link(Code(prefix + name), child.heading.anchor), [literal(value)])
            continue
        arguments = candidates(chapter.command, name, given)
        entries = chapter.entries_of(arguments)
        if len(entries) < len(arguments):
            continue
        text: Text = [literal(value)]
        if any(holds_a_secret(value, each.secrets) for each in arguments):
            text = [A_SECRET]
        elif member.section:
            text = ["off" if value is None else "on"]
        yield Fact(Link(Code(prefix + name), entries[0].link.anchor), text)
