"""Where values come from besides the command line: the environment, config files and variants."""

from collections.abc import Iterator

from argsmith.analysis.effects import Place, Space
from argsmith.model.commands import Parameter
from argsmith.model.steps import Expr
from argsmith.render.reference.chapters import Chapter
from argsmith.render.reference.document import (
    Block,
    Code,
    Fact,
    Facts,
    Link,
    Paragraph,
    Section,
    Text,
    listed,
    separated,
)
from argsmith.render.reference.facts import literal
from argsmith.render.reference.page_state import PageState

_MEANING = (
    "A variable that gives an argument holds the words that would follow its flag. "
    "The flag wins over it, and an empty one counts as unset."
)


def environment(state: PageState) -> list[Section]:
    """Return the section of the variables that give arguments, or that code reads or sets."""
    arguments = _arguments_by_variable(state)
    users = {
        "gives ": arguments,
        "read by ": state.variable_readers,
        "set by ": state.variable_writers,
    }
    said: dict[Place, list[Text]] = {}
    for verb, by_place in users.items():
        for place, who in by_place.items():
            said.setdefault(place, []).append([verb, *separated(who, ", ")])
    if not said:
        return []
    items = []
    for place in sorted(said, key=lambda place: (place.computed_by or "", place.name or "")):
        text = separated(said[place], "; ")
        if place.computed_by:
            items.append(Fact("Named by", [Code(place.computed_by), ", ", *text]))
        else:
            items.append(Fact(Code(place.name or ""), text))
    blocks: list[Block] = [Paragraph([_MEANING])] if arguments else []
    heading = state.headings.claim("Environment", "Environment", "Environment variables")
    return [Section(1, heading, [*blocks, Facts(items)])]


def config_files(state: PageState) -> list[Section]:
    """Return the section on config files, if any command reads them."""
    readers = [each for each in state.chapters if each.command.options.config and not each.parent]
    if not readers:
        return []
    text = (
        f"A file for {readers[0].command.options.config[0]} holds an object. Each argument above"
        " names its key, and values have the argument's type. Flags win over the environment,"
        " which wins over files, which win over defaults. A later file wins over an earlier one,"
        " and its lists replace earlier lists."
    )
    if any(chapter.children for chapter in readers):
        text += " The keys of a command go in an object under that command's name."
    return [Section(1, state.headings.claim("Config files"), readers[0].prose(text))]


def variants(state: PageState) -> list[Section]:
    """Return the section of the build-time parameters, if there are any."""
    items: list[Fact] = []
    for top in state.chapters:
        if top.command.parameters:
            items += _parameters(state, top)
    if not items:
        return []
    note = Paragraph(["The program passes these when it builds the parser. They are not flags."])
    return [Section(1, state.headings.claim("Build-time variants"), [note, Facts(items)])]


def _arguments_by_variable(state: PageState) -> dict[Place, list[Text]]:
    found: dict[Place, list[Text]] = {}
    for chapter in state.chapters:
        for entry in chapter.entries.values():
            if entry.argument.env:
                variable = Place(Space.VARIABLE, entry.argument.env)
                found.setdefault(variable, []).append(chapter.named(entry))
    return found


def _parameters(state: PageState, top: Chapter) -> Iterator[Fact]:
    """Yield each parameter of an independent command, with the arguments that depend on it."""
    adds: dict[str, list[Link]] = {}
    hides: dict[str, list[Link]] = {}
    for chapter in state.chapters:
        if chapter.path[0] is not top.command:
            continue
        for entry in chapter.entries.values():
            conditions = chapter.command.conditions(entry.argument)
            for name in {name for condition in conditions for name in condition.names}:
                adds.setdefault(name, []).append(entry.link)
            if isinstance(entry.argument.hidden, Expr):
                for name in entry.argument.hidden.names:
                    hides.setdefault(name, []).append(entry.link)
    for parameter in top.command.parameters:
        name = parameter.name
        yield _parameter(top, parameter, adds.get(name, []), hides.get(name, []))


def _parameter(top: Chapter, parameter: Parameter, adds: list[Link], hides: list[Link]) -> Fact:
    sentences: list[Text] = [top.sentence(parameter.description)]
    if top.name:
        sentences.append(["For the parser ", Code(top.name), "."])
    if parameter.default:
        sentences.append(["Default: ", literal(parameter.default.value), "."])
    else:
        sentences.append(["It is required."])
    if adds:
        sentences.append(["It decides whether these exist: ", *listed(adds), "."])
    if hides:
        sentences.append(["It decides whether the help lists ", *listed(hides), "."])
    return Fact(Code(parameter.name), separated(sentences, " "))
