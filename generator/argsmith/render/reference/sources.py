"""Where values come from besides the command line: the environment, config files and variants."""

from collections.abc import Iterator

from argsmith.analysis.effects import Place, Space
from argsmith.model.arguments import Argument
from argsmith.model.commands import Parameter
from argsmith.model.steps import Expr
from argsmith.render.reference import layers
from argsmith.render.reference.chapters import Chapter, in_variants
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
    "The flag wins over it. One that is unset or empty gives nothing."
)
_EXTENDS: Text = [
    "The key ",
    Code("extends"),
    " names a file, or a list of files, to read first. Its paths start from the file that has it.",
]


def environment(state: PageState) -> list[Section]:
    """Return the section of the variables that give arguments, or that code reads or sets."""
    arguments = _arguments_by_variable(state)
    places = {*arguments, *state.variables.readers, *state.variables.writers}
    if not places:
        return []
    items = []
    for place in sorted(places, key=lambda place: (place.computed_by or "", place.name or "")):
        sentences = list(state.variables.sentences(place))
        if place in arguments:
            sentences.insert(0, ["It gives ", *separated(arguments[place], ", "), "."])
        text = separated(sentences, " ")
        if place.computed_by:
            items.append(Fact("Named by", [Code(place.computed_by), ". ", *text]))
        else:
            items.append(Fact(Code(place.name or ""), text, variable=place.name))
    blocks: list[Block] = [Paragraph([_MEANING])] if arguments else []
    if nested := _nested_variable(state):
        blocks.append(Paragraph(nested))
    heading = state.headings.claim("Environment", "Environment", "Environment variables")
    return [Section(1, heading, [*blocks, Facts(items)])]


def config_files(state: PageState) -> list[Section]:
    """Return the section on config files, if any command reads them."""
    readers = [each for each in state.chapters if each.command.options.config and not each.parent]
    if not readers:
        return []
    top = readers[0]
    commands = [each.command for each in state.chapters if each.command.options.config]
    text = (
        f"A file for {top.command.options.config[0]} holds an object. Each argument above"
        " names its key, and values have the argument's type."
    )
    if not layers.are_described(state):
        text += (
            " Flags win over the environment, which wins over files, which win over defaults."
            " A later file wins over an earlier one, and its lists replace earlier lists."
        )
    if any(chapter.children for chapter in readers):
        text += " The keys of a command go in an object under that command's name."
    blocks = top.prose(text)
    if nesting := _nesting([argument for each in commands for argument in each.arguments]):
        blocks.append(Paragraph(nesting))
    notes = [_EXTENDS] if "extends" not in top.command.members else []
    if any(command.is_open for command in commands):
        notes.append(["An unknown key is kept, as an attribute."])
    if notes:
        blocks.append(Paragraph(separated(notes, " ")))
    return [Section(1, state.headings.claim("Config files"), blocks)]


def variants(state: PageState) -> list[Section]:
    """Return the section of the build-time parameters, if there are any."""
    items: list[Fact] = []
    for top in state.chapters:
        if top.command.parameters:
            items += _parameters(state, top)
    heading = state.chapters[0].parameters_heading
    if heading is None:
        return []
    note = Paragraph(["The script passes these when it builds the parser. They are not flags."])
    return [Section(1, heading, [note, Facts(items)])]


def _nesting(arguments: list[Argument]) -> Text:
    """Return how a file writes the sections and maps among these arguments."""
    said: list[Text] = []
    sections = [each for each in arguments if each.section]
    if sections:
        said.append(["A dotted key may be written as it is, or as objects inside each other."])
    if any(each.section and each.section.selector for each in sections):
        said.append(["The name of a variant may stand in place of its section's object."])
    if any(each.schema.is_nullable for each in sections):
        said.append([Code("null"), " turns an optional section off, and ", Code("{}"), " on."])
    if any(each.map for each in arguments):
        said.append(["In a map, ", Code("null"), " removes a key that a lower layer gave."])
    return separated(said, " ")


def _nested_variable(state: PageState) -> Text:
    """Return how the variables of sections and maps work, if there are any."""
    arguments = [e.argument for each in state.chapters for e in each.entries if e.argument.env]
    said: list[Text] = []
    if any(len(each.path) > 1 and "x-env" not in each.keywords for each in arguments):
        said.append(["In a name, ", Code("__"), " stands for the dot of a flag."])
    if any(each.section or each.map for each in arguments):
        said.append(["The variable of a section or a map holds a whole object."])
    return separated(said, " ")


def _arguments_by_variable(state: PageState) -> dict[Place, list[Text]]:
    found: dict[Place, list[Text]] = {}
    for chapter in state.chapters:
        for entry in chapter.entries:
            if entry.argument.env:
                variable = Place(Space.VARIABLE, entry.argument.env)
                named = [*chapter.named(entry), in_variants(entry.argument)]
                found.setdefault(variable, []).append(named)
    return found


def _parameters(state: PageState, top: Chapter) -> Iterator[Fact]:
    """Yield each parameter of an independent command, with the arguments that depend on it."""
    adds: dict[str, list[Link]] = {}
    hides: dict[str, list[Link]] = {}
    for chapter in state.chapters:
        if chapter.path[0] is not top.command:
            continue
        for entry in chapter.entries:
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
