"""What a program sees of the module: entry points, functions, enums and what it imports."""

from collections.abc import Iterator

from argsmith.model import names
from argsmith.model.commands import Command, Enum, ExportKind, HostImport
from argsmith.model.steps import Function
from argsmith.render.python.args_types import ArgsTypeWriter
from argsmith.render.python.context import ModuleContext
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
    separated,
)
from argsmith.render.reference.facts import literal
from argsmith.render.reference.hidden import is_hidden
from argsmith.render.reference.page_state import PageState
from argsmith.render.reference.steps import Outliner
from argsmith.render.reference.variables import VariableUser

_DOES = {
    "parse": "parses a command line and returns the namespace",
    "build": "returns the parser, or adds the flags to one that is passed in",
    "class": "the parser, as a subclass of ArgumentParser",
}
_BUILD_PARSER = "returns the parser, to which a program may add flags"
_FINISH = "runs the checks and steps on a namespace that was parsed elsewhere"
_FROM_CONFIG = "returns the namespace for a mapping of config keys, with no command line"
_RESOLVE: Text = [
    "a whole parse, for notebooks and tuners, with ",
    Code("values"),
    " as a layer just under the flags. The result has ",
    Code("args"),
    ", the ",
    Code("config"),
    " that replays the run, and the ",
    Code("sources"),
    " of its values",
]
_TO_DICT = "returns the namespace, or one of its sections, as nested plain dicts, for logging"
_USAGE_ERROR: Text = [
    "a mistake in what was given. It is a ",
    Code("ValueError"),
    "; uncaught, it prints its message and exits with 2",
]


def functions(state: PageState) -> list[Section]:
    """Return entries for the functions that the page links to, or that only the program calls."""
    for function in state.module.functions:
        if not state.uses[function.name]:
            state.function_link(function.name)
    entries = []
    while state.functions_to_describe:  # an entry may link to further functions
        name = state.functions_to_describe.popleft()
        entries.append(_function_entry(state, state.effects.functions[name]))
    if not entries:
        return []
    heading = state.headings.claim("Functions", "Functions", "Functions of the module")
    return [Section(1, heading, []), *entries]


def entry_points(state: PageState) -> list[Section]:
    """Return the section that lists the module's public names."""
    module, taken = state.module, names.taken_by(state.module)
    items: list[Fact] = []
    for chapter in state.chapters:
        if chapter.parent is None:
            items += _entry_points(chapter, taken)
            items += _inner_types(state, chapter.command, chapter.name)
    if "to_dict" not in taken and any(command.has_tree for command in module.commands):
        items.append(Fact(Code("to_dict(args)"), [_TO_DICT]))
    if "UsageError" not in taken and any(command.options.config for command in module.commands):
        items.append(Fact(Code("UsageError"), _USAGE_ERROR))
    for enum in state.module.enums:
        if state.is_shown(enum.name):
            items.append(_enum(state.chapters[0], enum))
    note = Paragraph(["In the module ", Code(state.module.name), ":"])
    return [Section(1, state.headings.claim("Python API"), [note, Facts(items)])]


def host_imports(state: PageState) -> list[Section]:
    """Return the section that lists `x-imports`, if any is shown."""
    shown = [each for each in state.module.imports if state.is_shown(each.name)]
    if not shown:
        return []
    note = "The module takes these from the repository around it, each when it is first needed."
    facts = Facts([Fact(Code(each.name), _origin(each)) for each in shown])
    return [Section(1, state.headings.claim("Host imports"), [Paragraph([note]), facts])]


def _function_entry(state: PageState, function: Function) -> Section:
    chapter, heading = state.chapters[0], state.function_headings[function.name]
    defaults = [parameter.default for parameter in function.parameters if parameter.default]
    user = VariableUser([state.function_link(function.name)], defaults)
    state.variables.note(state.effects.accesses(defaults), user)
    blocks = chapter.prose(function.description)
    if place := state.outlined_at.get(function.name):
        blocks.append(Paragraph(["Its steps are listed under ", *place, "."]))
    elif function.steps:
        state.outlined_at[function.name] = ()  # so that a recursive call does not list them again
        blocks.append(Outliner(state, chapter, heading.anchor, function).outline())
    parameters = [
        f"{p.name}={p.default.code}" if p.default else p.name for p in function.parameters
    ]
    return Section(2, heading, blocks, Signature("function", [_call(function.name, parameters)]))


def _entry_points(chapter: Chapter, taken: set[str]) -> Iterator[Fact]:
    command, parser = chapter.command, chapter.name
    whose: Text = [" (for ", Link(Code(parser), chapter.heading.anchor), ")"] if parser else []
    for name, kind in command.exports:
        yield Fact(Code(_call(name, _export_parameters(command, kind))), [_DOES[kind], *whose])
    exported = dict(command.exports)
    keywords = ["*", *_parameters(command)] if command.parameters else []
    for name, first, does in _standard_entry_points(command, parser):
        if name not in exported:
            yield Fact(Code(_call(name, first + keywords)), [does, *whose])
    if command.options.config:
        yield from _config_entry_points(chapter, taken, whose)
    yield Fact(Code(names.args_type(parser)), ["the namespace's type, for type checkers", *whose])


def _inner_types(state: PageState, command: Command, parser: str) -> Iterator[Fact]:
    """Yield the type of each section, variant and subcommand, but for those that are hidden."""
    if not (command.options.exact_types and (command.has_tree or command.subcommands)):
        return
    hidden = {path[-1].name for path in command.walk() if is_hidden(path[-1])}
    hidden |= {a.key for path in command.walk() for a in path[-1].arguments if is_hidden(a)}
    writer = ArgsTypeWriter(ModuleContext(state.module, None))
    writer.add(command, names.args_type(parser))
    for namespace, name in writer.names.items():
        if namespace.words and hidden.isdisjoint(namespace.words):
            places = separated(([Code(word)] for word in reversed(namespace.words)), " in ")
            yield Fact(Code(name), ["the type for ", *places])


def _standard_entry_points(command: Command, parser: str) -> Iterator[tuple[str, list[str], str]]:
    """Yield the name of each, its positional parameters, and what it does."""
    if not parser:
        yield "parse_args", ["argv=None"], _DOES["parse"]
        yield "build_parser", [], _BUILD_PARSER
        yield "finish", ["args"], _FINISH
    elif any(kind == "build" for _, kind in command.exports):
        yield names.finish_function(parser), ["args"], _FINISH


def _config_entry_points(chapter: Chapter, taken: set[str], whose: Text) -> Iterator[Fact]:
    command, parser = chapter.command, chapter.name
    error = Code("ValueError" if "UsageError" in taken else "UsageError")
    raises: Text = [". A mistake raises ", error]
    parameters = _parameters(command)
    name = names.config_function(parser) if parser else "from_config"
    if name not in dict(command.exports):
        call = _call(name, ["mapping", "*", *parameters] if parameters else ["mapping"])
        failure = raises if command.options.raises_usage_error else []
        yield Fact(Code(call), [_FROM_CONFIG, *whose, *failure])
    name = names.resolve_function(parser) if parser else "resolve"
    if name not in taken and not any(p.name in ("files", "values") for p in command.parameters):
        call = _call(name, ["argv=()", "*", "files=()", "values=None", *parameters])
        yield Fact(Code(call), [*_RESOLVE, *whose, *raises])


def _parameters(command: Command) -> list[str]:
    """Return the build-time parameters as a signature has them, the required ones first."""
    ordered = sorted(command.parameters, key=lambda parameter: parameter.default is not None)
    return [f"{p.name}={p.default.value!r}" if p.default else p.name for p in ordered]


def _export_parameters(command: Command, kind: ExportKind) -> list[str]:
    parameters = _parameters(command)
    if kind == "parse":
        parameters.append("argv=None")
    elif kind == "build":
        required = [parameter for parameter in command.parameters if parameter.default is None]
        parameters.insert(len(required), "parser=None")
    return parameters


def _call(name: str, parameters: list[str]) -> str:
    return f"{name}({', '.join(parameters)})"


def _enum(chapter: Chapter, enum: Enum) -> Fact:
    members: list[Text] = [[Code(name), " is ", literal(value)] for name, value in enum.members]
    sentences: list[Text] = [
        chapter.sentence(enum.description),
        ["An enum: ", *separated(members, ", "), "."],
    ]
    if enum.origin:
        sentences.append(["It is ", *_origin(enum.origin), " if that can be imported."])
    return Fact(Code(enum.name), separated(sentences, " "))


def _origin(found: HostImport) -> Text:
    module: Text = ["the module ", Code(found.module)]
    return [Code(found.attribute), " from ", *module] if found.attribute else module
