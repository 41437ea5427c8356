"""What a program sees of the module: entry points, functions, enums and what it imports."""

from collections.abc import Iterator

from argsmith.model import names
from argsmith.model.commands import Command, ExportKind, HostImport
from argsmith.model.steps import Function
from argsmith.render.reference.context import Context
from argsmith.render.reference.document import (
    Block,
    Code,
    Facts,
    Link,
    Paragraph,
    Section,
    Text,
    separated,
)
from argsmith.render.reference.facts import Fact, literal
from argsmith.render.reference.scope import Scope
from argsmith.render.reference.steps import Outliner

_DOES = {
    "parse": "parses a command line and returns the namespace",
    "build": "returns the parser, or adds the flags to one that is passed in",
    "class": "the parser, as a subclass of ArgumentParser",
}
_FINISH = "runs the checks and steps on a namespace that was parsed elsewhere"
_FROM_CONFIG = "returns the namespace for a mapping of config keys, with no command line"


def functions(context: Context) -> list[Section]:
    """Those that the page has linked to, and those that only the program calls."""
    scope = context.scopes[0]
    for function in context.module.functions:
        if not context.uses[function.name]:
            context.function_link(function.name)
    entries = []
    for function, heading in context.pending:  # grows on the way
        blocks = scope.prose(function.description)
        for default in filter(None, (parameter.default for parameter in function.parameters)):
            context.note_variables(
                context.effects.accesses([default]), [context.function_link(function.name)]
            )
        if place := context.places.get(function.name):
            blocks.append(Paragraph(["Its steps are listed under ", *place, "."]))
        elif function.steps:
            context.places[function.name] = ()
            blocks.append(Outliner(context, scope, heading.anchor, function).outline())
        entries.append(Section(2, heading, blocks, [Code(_definition(function), strong=True)]))
    if not entries:
        return []
    heading = context.headings.claim("Functions", "Functions", "Functions of the module")
    return [Section(1, heading, []), *entries]


def entry_points(context: Context) -> list[Section]:
    module = context.module
    items = [fact for s in context.scopes if not s.parent for fact in _entry_points(s)]
    for enum in module.enums:
        if context.is_shown(enum.name):
            members: list[Text] = [
                [Code(name), " is ", literal(value)] for name, value in enum.members
            ]
            parts: list[Text] = [
                context.scopes[0].sentence(enum.description or ""),
                ["An enum: ", *separated(members, ", "), "."],
                ["It is ", *_origin(enum.origin), " if that can be imported."]
                if enum.origin
                else [],
            ]
            items.append((Code(enum.name), separated(parts, " ")))
    blocks: list[Block] = [Paragraph(["In the module ", Code(module.name), ":"]), Facts(items)]
    sections = [Section(1, context.headings.claim("Python API"), blocks)]
    imports: list[Fact] = [
        (Code(found.name), _origin(found))
        for found in module.imports
        if context.is_shown(found.name)
    ]
    if imports:
        note = "The module takes these from the repository around it, each when it is first needed."
        heading = context.headings.claim("Host imports")
        sections.append(Section(1, heading, [Paragraph([note]), Facts(imports)]))
    return sections


def _entry_points(scope: Scope) -> Iterator[Fact]:
    command, parser = scope.command, scope.name
    whose: Text = [" (for ", Link(Code(parser), scope.heading.anchor), ")"] if parser else []
    exports = dict(command.exports)
    for name, kind in exports.items():
        yield Code(_export(command, name, kind)), [_DOES[kind], *whose]
    standard: dict[str, tuple[list[str], str]] = {}
    if not parser:
        standard["parse_args"] = ["argv=None"], _DOES["parse"]
        standard["build_parser"] = [], "returns the parser, to which a program may add flags"
    if not parser or "build" in exports.values():
        standard[names.finish_function(parser) if parser else "finish"] = ["args"], _FINISH
    if command.options.config:
        name = names.config_function(parser) if parser else "from_config"
        standard[name] = ["mapping"], _FROM_CONFIG
    keywords = ["*"] * bool(command.parameters) + _parameters(command)
    for name, (first, does) in standard.items():
        if name not in exports:
            yield Code(f"{name}({', '.join(first + keywords)})"), [does, *whose]
    yield Code(names.args_type(parser)), ["the namespace's type, for type checkers", *whose]


def _parameters(command: Command) -> list[str]:
    """The required ones first."""
    ordered = sorted(command.parameters, key=lambda parameter: parameter.default is not None)
    return [f"{p.name}={p.default.value!r}" if p.default else p.name for p in ordered]


def _export(command: Command, name: str, kind: ExportKind) -> str:
    parameters = _parameters(command)
    if kind == "parse":
        parameters.append("argv=None")
    elif kind == "build":
        parameters.insert(sum(p.default is None for p in command.parameters), "parser=None")
    return f"{name}({', '.join(parameters)})"


def _definition(function: Function) -> str:
    parameters = [
        f"{p.name}={p.default.code}" if p.default else p.name for p in function.parameters
    ]
    return f"{function.name}({', '.join(parameters)})"


def _origin(found: HostImport) -> Text:
    module: Text = ["the module ", Code(found.module)]
    return [Code(found.attribute), " from ", *module] if found.attribute else module
