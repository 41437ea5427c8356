"""Where values come from besides the command line: the environment, config files and variants."""

from collections.abc import Iterator

from argsmith.model.steps import Expr
from argsmith.render.reference.commands import named
from argsmith.render.reference.context import Context
from argsmith.render.reference.document import (
    Block,
    Code,
    Facts,
    Paragraph,
    Section,
    Span,
    Text,
    listed,
    separated,
)
from argsmith.render.reference.facts import Fact, literal

_MEANING = "A variable that gives an argument holds the words that would follow its flag. \
The flag wins over it, and an empty one counts as unset."


def environment(context: Context) -> list[Section]:
    given: dict[str, list[Text]] = {}
    for scope in context.scopes:
        for entry in scope.entries.values():
            if entry.argument.env:
                given.setdefault(entry.argument.env, []).append(named(scope, entry))
    said: dict[tuple[bool, str], list[Text]] = {
        (False, name): [["gives ", *separated(who, ", ")]] for name, who in given.items()
    }
    for verb, users in (
        ("read by ", context.variable_readers),
        ("set by ", context.variable_writers),
    ):
        for place, who in users.items():
            key = place.name is None, place.name or place.computed_by or ""
            said.setdefault(key, []).append([verb, *separated(who, ", ")])
    items: list[Fact] = []
    for (computed, name), texts in sorted(said.items(), key=lambda pair: pair[0]):
        text = separated(texts, "; ")
        items.append(("Named by", [Code(name), ", ", *text]) if computed else (Code(name), text))
    if not items:
        return []
    heading = context.headings.claim("Environment", "Environment", "Environment variables")
    return [Section(1, heading, [*[Paragraph([_MEANING])] * bool(given), Facts(items)])]


def config_files(context: Context) -> list[Section]:
    readers = [s for s in context.scopes if s.command.options.config and not s.parent]
    if not readers:
        return []
    text = (
        f"A file for {readers[0].command.options.config[0]} holds an object. Each argument above"
        " names its key, and values have the argument's type. Flags win over the environment,"
        " which wins over files, which win over defaults. A later file wins over an earlier one,"
        " and its lists replace earlier lists."
    )
    if any(scope.children for scope in readers):
        text += " The keys of a command go in an object under that command's name."
    return [Section(1, context.headings.claim("Config files"), readers[0].prose(text))]


def variants(context: Context) -> list[Section]:
    items = list(_parameters(context))
    if not items:
        return []
    note = "The program passes these when it builds the parser. They are not flags."
    blocks: list[Block] = [Paragraph([note]), Facts(items)]
    return [Section(1, context.headings.claim("Build-time variants"), blocks)]


def _parameters(context: Context) -> Iterator[Fact]:
    for top in (scope for scope in context.scopes if scope.command.parameters):
        present: dict[str, list[Span]] = {}
        helped: dict[str, list[Span]] = {}
        for scope in (scope for scope in context.scopes if scope.path[0] is top.command):
            for entry in scope.entries.values():
                conditions = scope.command.conditions(entry.argument)
                for name in dict.fromkeys(name for found in conditions for name in found.names):
                    present.setdefault(name, []).append(entry.link)
                hidden = entry.argument.hidden
                for name in hidden.names if isinstance(hidden, Expr) else ():
                    helped.setdefault(name, []).append(entry.link)
        for parameter in top.command.parameters:
            name, default = parameter.name, parameter.default
            parts: list[Text] = [
                top.sentence(parameter.description or ""),
                ["For the parser ", Code(top.name), "."] if top.name else [],
                ["Default: ", literal(default.value), "."] if default else ["It is required."],
            ]
            if name in present:
                parts.append(["It decides whether these exist: ", *listed(present[name]), "."])
            if name in helped:
                parts.append(["It decides whether the help lists ", *listed(helped[name]), "."])
            yield Code(name), separated(parts, " ")
