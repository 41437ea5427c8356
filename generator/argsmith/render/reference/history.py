"""The names that a command's arguments once had, and the arguments that it no longer has."""

from argsmith.model.arguments import OldName
from argsmith.render.reference.chapters import Chapter
from argsmith.render.reference.document import (
    Block,
    Code,
    Fact,
    Facts,
    Paragraph,
    Section,
    Span,
    Text,
)


def spellings(chapter: Chapter, old: OldName) -> list[Text]:
    """Return the flags, the config key and the variable of an old name."""
    found: list[Text] = [[Code(flag)] for flag in old.flags]
    if chapter.command.options.config:
        found.append(["the key ", Code(chapter.config_key(old.name))])
    if old.env:
        found.append([Code(old.env)])
    return found


def sections(chapter: Chapter) -> list[Section]:
    """Return the section in which to look up an old name, if there is any."""
    blocks: list[Block] = []
    if renamed := _renamed(chapter):
        blocks += [Paragraph(["These old names still work, with a warning:"]), Facts(renamed)]
    removed = [
        Fact(_label(removal.old), chapter.sentence(removal.reason))
        for removal in chapter.command.removals
    ]
    if removed:
        note = "These are gone. The flag is an error; the key or the variable is set aside, with"
        blocks += [Paragraph([f"{note} a warning:"]), Facts(removed)]
    if not blocks:
        return []
    return [Section(chapter.level, chapter.claim("Renamed and removed"), blocks)]


def _renamed(chapter: Chapter) -> list[Fact]:
    successors: dict[Code, Span] = {}  # of several in different variants, the first
    for entry in chapter.entries:
        for old in entry.argument.formerly:
            successors.setdefault(_label(old), entry.link)
    return [Fact(label, ["now ", link]) for label, link in successors.items()]


def _label(old: OldName) -> Code:
    return Code(old.flags[0] if old.flags else old.name)
