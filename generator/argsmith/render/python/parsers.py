"""How a command's parser is made: its constructor's arguments, its flags and its subcommands."""

from dataclasses import dataclass

from argsmith.model.commands import Command, Subparsers
from argsmith.model.steps import Expr
from argsmith.pysource import literal, quote
from argsmith.render.python import code, help_text
from argsmith.render.python.annotations import declaration
from argsmith.render.python.arguments import ArgumentCalls, build_expressions, converter_of
from argsmith.render.python.commands import CommandParts, CommandWriter
from argsmith.render.python.context import ModuleContext
from argsmith.render.python.converters import Converters
from argsmith.render.python.groups import GroupedArguments
from argsmith.render.python.imports import Import
from argsmith.render.python.parser_class import recording_class
from argsmith.render.python.shapes import Shapes
from argsmith.render.python.wrapping import Text

_FORMATTERS = {
    "defaults": "ArgumentDefaultsHelpFormatter",
    "raw_description": "RawDescriptionHelpFormatter",
    "raw_text": "RawTextHelpFormatter",
    "metavar_type": "MetavarTypeHelpFormatter",
}


@dataclass(frozen=True)
class Parser:
    """How to make one command's parser."""

    command: Command
    settings: tuple[code.Expression, ...]  # for argparse's own constructor
    parts: CommandParts  # for that of our subclass
    add: str  # the function that adds the arguments
    parameters: tuple[str, ...]  # the build-time parameters that it takes after the parser
    functions: tuple[code.Function, ...]  # its own, and those of its subcommands

    @property
    def names_read(self) -> set[str]:
        """Return the names that the code which makes and fills the parser reads."""
        described = self.command.description_expr
        return {*self.parameters, *self.parts.parameters, *(described.names if described else ())}


class ParserWriter:
    """Describes the parser of one independent command, and of the subcommands below it."""

    def __init__(self, context: ModuleContext, top: Command) -> None:
        self.context = context
        self.top = top
        self.converters = Converters(context, Shapes(context.module, top))
        self.commands = CommandWriter(self.converters)

    def write(self) -> Parser:
        """Return the parser."""
        is_main = self.top is self.context.module.command
        return self._parser((self.top,), "" if is_main else f"_{self.top.name}")

    def _parser(self, path: tuple[Command, ...], infix: str) -> Parser:
        """`infix` tells its functions from those of other commands: `_add{infix}_arguments`."""
        command = path[-1]
        add = self.context.name(f"_add{infix}_arguments")
        below = [self._parser((*path, sub), f"{infix}_{sub.name}") for sub in command.subcommands]

        names = {name for expression in _build_expressions(command) for name in expression.names}
        for parser in below:
            names |= parser.names_read
        used = [parameter for parameter in self.top.parameters if parameter.name in names]
        signature = (
            "parser: argparse.ArgumentParser",
            *(declaration(self.context, parameter) for parameter in used),
        )
        functions = [code.Function(add, signature, "None", self._additions(path, below))]

        parts = self.commands.write(path, infix)
        functions += parts.functions
        for parser in below:
            functions += parser.functions
        return Parser(
            command=command,
            settings=_settings(command),
            parts=parts,
            add=add,
            parameters=tuple(parameter.name for parameter in used),
            functions=tuple(functions),
        )

    def _additions(self, path: tuple[Command, ...], below: list[Parser]) -> code.Block:
        command = path[-1]
        calls = ArgumentCalls(self.converters, path)
        grouped = GroupedArguments(calls)
        if command.subparsers is None:
            return (*calls.opening(), *grouped.add(command.arguments), *calls.closing())
        position = command.subparsers.position
        return (
            *calls.opening(),
            *grouped.add(command.arguments[:position]),
            *self._subcommands(command, command.subparsers, below, grouped.imported),
            *grouped.add(command.arguments[position:]),
            *calls.closing(),
        )

    def _subcommands(
        self, command: Command, subparsers: Subparsers, below: list[Parser], imported: set[Import]
    ) -> code.Block:
        base = recording_class(self.context)
        commands, variable = self.context.local("commands"), self.context.local("command")
        keywords = (*_subparsers_keywords(command, subparsers), f"parser_class={base.source}")
        block: list[code.Statement] = [code.Call(f"{commands} = parser.add_subparsers", keywords)]
        for parser in below:
            own = parser.parts.keywords(self.context, base)
            keywords = (*_listing(parser.command), *parser.settings, *own)
            block += self.context.local_imports([parser.command.description_expr], imported)
            block.append(code.Call(f"{variable} = {commands}.add_parser", keywords))
            block.append(code.Call(parser.add, (variable, *parser.parameters)))
        return tuple(block)


def _settings(command: Command) -> tuple[code.Expression, ...]:
    options = command.options
    keywords: list[code.Expression] = []
    if options.prog:
        keywords.append(Text.of(options.prog, "prog="))
    if options.usage is not None:
        keywords.append(Text.of(help_text.with_program(options.usage, always=True), "usage="))
    description = command.description or (command.title if command.modern else None)
    if command.description_expr:
        keywords.append(f"description={command.description_expr.code}")
    elif description:
        keywords.append(Text.of(help_text.sometimes_formatted(description), "description="))
    if options.epilog:
        keywords.append(Text.of(help_text.with_program(options.epilog), "epilog="))
    if options.formatter:
        keywords.append(f"formatter_class=argparse.{_FORMATTERS[options.formatter]}")
    if not options.add_help:
        keywords.append("add_help=False")
    if not options.allow_abbrev and not command.modern:
        keywords.append("allow_abbrev=False")
    return tuple(keywords)


def _subparsers_keywords(command: Command, subparsers: Subparsers) -> list[code.Expression]:
    metavar = subparsers.metavar
    if not metavar and any(sub.hidden for sub in command.subcommands):
        # argparse lists the names by itself, but would show the hidden ones.
        shown = [sub for sub in command.subcommands if not sub.hidden]
        metavar = "{" + ",".join(word for sub in shown for word in (sub.name, *sub.aliases)) + "}"
    description = subparsers.description
    texts = {
        "title": subparsers.title,
        "description": description and help_text.sometimes_formatted(description),
        "dest": subparsers.dest,
        "metavar": metavar or None,
        "help": subparsers.help and help_text.always_formatted(subparsers.help),
    }
    keywords: list[code.Expression] = [
        Text.of(text, f"{key}=") for key, text in texts.items() if text is not None
    ]
    if subparsers.required:
        keywords.append("required=True")
    if command.modern:
        keywords.append("prog=parser.prog")
    return keywords


def _listing(subcommand: Command) -> list[code.Expression]:
    """Return the arguments of `add_parser` that the parent's list of commands shows."""
    keywords: list[code.Expression] = [quote(subcommand.name)]
    if subcommand.aliases:
        keywords.append(f"aliases={literal(list(subcommand.aliases))}")
    summary = help_text.always_formatted(subcommand.summary or "").strip()
    if not subcommand.hidden and (summary or subcommand.modern):
        keywords.append(Text.of(summary, "help="))
    return keywords


def _build_expressions(command: Command) -> list[Expr]:
    """Return the expressions that are evaluated while the arguments are added."""
    found = [group.when for group in command.groups]
    for argument in command.arguments:
        found += [*build_expressions(argument), argument.when, converter_of(argument)]
    return [expression for expression in found if expression]
