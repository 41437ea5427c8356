"""The reference of a module, as one page."""

from argsmith.model.commands import Module
from argsmith.render.reference import commands, history, layers, python_api, sources, table
from argsmith.render.reference.document import (
    Code,
    Fact,
    Facts,
    Link,
    Page,
    Paragraph,
    Section,
    one_line,
)
from argsmith.render.reference.page_state import PageState


def describe(module: Module) -> Page:
    """Return the page, which Markdown, man and the site each print in their own way."""
    return page_of(PageState(module))


def page_of(state: PageState) -> Page:
    """Return the page, and leave in the state what was said on it."""
    module, top = state.module, state.chapters[0]
    heading = top.claim("Synopsis", "Command synopsis")
    rules_and_steps = {each: commands.rules_and_steps(state, each) for each in state.chapters}

    sections: list[Section] = []
    for chapter in state.chapters:
        own = list(commands.sections(state, chapter))
        overview = table.blocks(chapter, own)
        if chapter is top:
            synopsis = Section(1, heading, [commands.synopsis(state, top), *overview])
        else:
            opening = [*commands.opening(state, chapter), *overview]
            sections.append(Section(1, chapter.heading, opening))
        sections += own
        sections += rules_and_steps[chapter]
        sections += history.sections(chapter)
        sections += commands.notes(state, chapter)
        if chapter is top:
            sections += _other_parsers(state)
    functions = python_api.functions(state)  # first, as they may read variables too
    sections += layers.sections(state)
    sections += sources.environment(state)
    sections += sources.config_files(state)
    sections += sources.variants(state)
    sections += functions
    sections += python_api.entry_points(state)
    sections += python_api.host_imports(state)

    summary = one_line(module.command.title or module.command.description or "")
    introduction = commands.opening(state, top)
    return Page(top.heading, summary or "command-line reference", introduction, synopsis, sections)


def _other_parsers(state: PageState) -> list[Section]:
    items = []
    for chapter in state.chapters:
        if chapter.name and not chapter.parent:
            link = Link(Code(chapter.name), chapter.heading.anchor)
            items.append(Fact(link, chapter.sentence(chapter.command.summary)))
    if not items:
        return []
    note = Paragraph(["The module has these too. Each reads a command line by itself."])
    return [Section(1, state.headings.claim("Other parsers"), [note, Facts(items)])]
