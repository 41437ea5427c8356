"""What the sidebar and the search know of one page."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from argsmith.analysis.spelling import plain_word
from argsmith.model.arguments import Argument
from argsmith.render.reference import programs
from argsmith.render.reference.chapters import Chapter
from argsmith.render.reference.document import Facts, Page, Paragraph, Section, as_text, visible
from argsmith.render.reference.page_state import PageState


@dataclass(frozen=True)
class Place:
    """A line of the sidebar: a subcommand, another parser, or a heading."""

    name: str
    id: str
    aliases: Sequence[str] = ()


@dataclass(frozen=True)
class Script:
    """A page, as the sidebar shows it."""

    name: str  # such as `train.py`
    module: str
    title: str
    commands: Sequence[Place]


@dataclass(frozen=True)
class Target:
    """Something that a search can land on."""

    id: str
    kind: str
    title: str
    help: str
    names: Sequence[str]  # flags, attributes, keys and variables
    command: str = ""  # that it belongs to, as typed
    scope: Sequence[str] = ()  # the names and aliases of those commands, and its variants


@dataclass(frozen=True)
class Catalog:
    """All that other pages need of one page."""

    script: Script
    headings: Sequence[Place]
    targets: Sequence[Target]


def catalog_of(state: PageState, page: Page, id_of: Callable[..., str]) -> Catalog:
    """Return a page's catalog. `id_of` gives the id for an anchor, or for an item under it."""
    module = state.module
    commands = [
        Place(visible(chapter.name), id_of(chapter.heading.anchor), chapter.command.aliases)
        for chapter in state.chapters[1:]
    ]
    name = visible(programs.script_name(module, module.command))
    script = Script(name, visible(module.name), visible(page.heading.title), commands)
    openings = {chapter.heading for chapter in state.chapters}
    headings = [
        Place(section.heading.title, id_of(section.heading.anchor))
        for section in (page.synopsis, *page.sections)
        if section.level == 1 and section.heading not in openings
    ]
    targets = [*_commands(state, script, id_of), *_entries(state, page, id_of)]
    return Catalog(script, headings, [*targets, *_variables(state, page, id_of)])


def _commands(state: PageState, script: Script, id_of: Callable[..., str]) -> Iterator[Target]:
    for chapter in state.chapters:
        command, anchor = chapter.command, id_of(chapter.heading.anchor)
        text = as_text(chapter.sentence(command.description or command.title))
        if chapter.name:
            names = [command.name, *command.aliases]
            yield Target(anchor, "command", chapter.name, text, names, scope=_scope(chapter.parent))
        else:
            names = [script.name, script.module, *re.split(r"[_-]", script.module)]
            yield Target(anchor, "script", script.name, text, names)


def _entries(state: PageState, page: Page, id_of: Callable[..., str]) -> Iterator[Target]:
    by_name = {visible(chapter.name): chapter for chapter in state.chapters}
    arguments = {e.heading: e.argument for each in state.chapters for e in each.entries}
    for section in page.sections:
        if section.signature is None:
            continue
        signature, chapter = section.signature, by_name.get(section.heading.command)
        names = [name.partition("(")[0] for name in signature.names]
        scope, text = _scope(chapter), _first_paragraph(section)
        if chapter and (argument := arguments.get(section.heading)):
            names += _other_names(chapter, argument)
            scope += [plain_word(guard.variant) for guard in argument.variants]
            text = as_text(chapter.sentence(argument.description))
        title = visible(", ".join(signature.names) + signature.variants)
        anchor, names = id_of(section.heading.anchor), list(dict.fromkeys(names))
        yield Target(anchor, signature.kind, title, text, names, section.heading.command, scope)


def _variables(state: PageState, page: Page, id_of: Callable[..., str]) -> Iterator[Target]:
    """Yield those that code names. One that only gives an argument is a name of that argument."""
    named = {place.name for place in (*state.variables.readers, *state.variables.writers)}
    for section in page.sections:
        for block in section.blocks:
            for fact in block.items if isinstance(block, Facts) else ():
                if fact.variable and fact.variable in named:
                    anchor, name = id_of(section.heading.anchor, fact.variable), fact.variable
                    yield Target(anchor, "variable", visible(name), as_text(fact.text), [name])


def _other_names(chapter: Chapter, argument: Argument) -> list[str]:
    names = [argument.dest, argument.name, chapter.config_key(argument.name), argument.env]
    for old in argument.formerly:
        names += [old.name, *old.flags, old.env]
    return list(filter(None, names))


def _scope(chapter: Chapter | None) -> list[str]:
    named = [each.command for each in chapter.lineage() if each.name] if chapter else []
    return [name for command in named for name in (command.name, *command.aliases)]


def _first_paragraph(section: Section) -> str:
    return next((as_text(each.text) for each in section.blocks if isinstance(each, Paragraph)), "")
