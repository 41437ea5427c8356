"""How the sources of values lie over each other, and what gives way when they clash."""

from collections.abc import Iterator

from argsmith.render.reference.chapters import Chapter
from argsmith.render.reference.document import (
    Block,
    Code,
    Fact,
    Facts,
    Outline,
    OutlineItem,
    Paragraph,
    Section,
    Text,
)
from argsmith.render.reference.page_state import PageState

_ORDER = "Values come from these layers. Each wins over those before it:"
_MERGING = "Sections and maps merge key by key. Any other value, a list too, is replaced whole."
_GIVING_WAY = (
    "In these cases a lower layer gives way: its value is set aside, with a line on standard "
    "error. Any other clash, and any clash within one layer, is an error."
)


def are_described(state: PageState) -> bool:
    """Return whether there is more to say of them than that flags win over files."""
    commands = [chapter.command for chapter in state.chapters]
    is_layered = any(command.presets or command.options.gives_way for command in commands)
    return is_layered and len(_layers(state)) > 2  # more than the defaults and the flags


def sections(state: PageState) -> list[Section]:
    """Return the section on layers. The rules of all commands must have been described."""
    if not are_described(state):
        return []
    items = [OutlineItem((number,), text) for number, text in enumerate(_layers(state), 1)]
    blocks: list[Block] = [Paragraph([_ORDER]), Outline(items)]
    if any(chapter.command.has_tree for chapter in state.chapters):
        blocks.append(Paragraph([_MERGING]))
    if cases := list(_cases(state)):
        blocks += [Paragraph([_GIVING_WAY]), Facts(cases)]
    heading = state.headings.claim("Layers", "Layers", "Layers of values")
    return [Section(1, heading, blocks)]


def _layers(state: PageState) -> list[Text]:
    layers: list[Text] = [["The defaults."]]
    if preset := _flag(state, "preset"):
        layers.append(["The preset that ", *preset, " names."])
    if config := _flag(state, "config"):
        layers.append(["Each file of ", *config, " in turn, after the files that it extends."])
    if any(entry.argument.env for chapter in state.chapters for entry in chapter.entries):
        layers.append(["Environment variables."])
    return [*layers, ["Flags, wherever they stand on the line."]]


def _flag(state: PageState, kind: str) -> Text:
    for chapter in state.chapters:
        for builtin in chapter.builtins:
            if builtin.kind == kind:
                return chapter.sentence(builtin.flags[0])
    return []


def _cases(state: PageState) -> Iterator[Fact]:
    sections = [
        entry.argument
        for chapter in state.chapters
        for entry in chapter.entries
        if entry.argument.section
    ]
    if any(each.section and each.section.selector for each in sections):
        text = "the options of the old one go, also where both have one name. Shared options stay"
        yield Fact("Another variant is chosen", [text])
    if any(each.schema.is_nullable for each in sections):
        yield Fact("A section is turned off", ["its options go"])
    for chapter in state.chapters:
        yield from _yielding_rules(chapter)


def _yielding_rules(chapter: Chapter) -> Iterator[Fact]:
    for rule in chapter.yielding_rules:
        owner: Text = ["in ", Code(chapter.name), ", "] if chapter.name else []
        yield Fact(rule.label, [*owner, *rule.text])
