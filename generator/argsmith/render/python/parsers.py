"""How a command's parser is made: its constructor's arguments, its flags and its subcommands."""

from dataclasses import dataclass

from argsmith.model.commands import Command
from argsmith.model.steps import Expr
from argsmith.pysource import literal, quote
from argsmith.render.python import help_text, layout
from argsmith.render.python.annotations import declaration
from argsmith.render.python.arguments import ArgumentCalls, Keywords, build_expressions
from argsmith.render.python.context import Context
from argsmith.render.python.converters import Converters
from argsmith.render.python.hooks import Hooks
from argsmith.render.python.layout import Lines, Text
from argsmith.render.python.shapes import Shapes

_FORMATTERS = {
    "defaults": "ArgumentDefaultsHelpFormatter",
    "raw_description": "RawDescriptionHelpFormatter",
    "raw_text": "RawTextHelpFormatter",
    "metavar_type": "MetavarTypeHelpFormatter",
}


@dataclass(frozen=True)
class Parser:
    """How to make a command's parser."""

    settings: Keywords  # for argparse's own constructor
    hooks: Keywords  # for that of our subclass
    reads: set[str]  # the names in those
    add: str  # the function that adds the arguments
    parameters: list[str]  # that it takes after the parser
    functions: list[Lines]


class ParserWriter:
    """Writes one independent command, with the subcommands below it."""

    def __init__(self, context: Context, top: Command) -> None:
        self.context = context
        variables = any(a.env for *_, level in top.walk() for a in level.arguments)
        shapes = Shapes(context.module, settings=bool(top.options.config) or variables)
        self.converters = Converters(context, shapes)
        self.hooks = Hooks(self.converters)

    def parser(self, path: tuple[Command, ...], infix: str) -> Parser:
        """`infix` tells its functions from those of other commands: `_add{infix}_arguments`."""
        command = path[-1]
        add = self.context.name(f"_add{infix}_arguments")
        below = [self.parser((*path, sub), f"{infix}_{sub.name}") for sub in command.subcommands]
        names = {name for expression in _build_expressions(command) for name in expression.names}
        names |= {name for parser in below for name in (*parser.reads, *parser.parameters)}
        used = [parameter for parameter in path[0].parameters if parameter.name in names]
        parameters = ["parser: argparse.ArgumentParser", *map(declaration, used)]
        functions = [layout.function(add, parameters, "None", self._additions(path, below))]
        hooks = list(self.hooks.of(path, infix))
        self.context.features.update(hook.keyword for hook in hooks)
        functions += [hook.function for hook in hooks if hook.function]
        described = command.description_expr.names if command.description_expr else ()
        return Parser(
            settings=self._settings(path),
            hooks=[f"{hook.keyword}={hook.code}" for hook in hooks],
            reads={*described, *(p.name for hook in hooks for p in hook.parameters)},
            add=add,
            parameters=[parameter.name for parameter in used],
            functions=functions + [function for parser in below for function in parser.functions],
        )

    def _settings(self, path: tuple[Command, ...]) -> Keywords:
        command = path[-1]
        options = command.options
        keywords: Keywords = [Text.of(options.prog, "prog=")] if options.prog else []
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
        keywords += ["add_help=False"] * (not options.add_help)
        return keywords + ["allow_abbrev=False"] * (not options.allow_abbrev and not command.modern)

    def _additions(self, path: tuple[Command, ...], below: list[Parser]) -> Lines:
        command = path[-1]
        outer = {argument.dest for level in path[:-1] for argument in level.arguments}
        calls = ArgumentCalls(self.context, self.converters, command, outer)
        split = command.subparsers.position if command.subparsers else len(command.arguments)
        lines = calls.arguments(command.arguments[:split])
        lines += self._subcommands(command, below, calls.imported)
        lines += calls.arguments(command.arguments[split:])
        return lines + calls.builtins()

    def _subcommands(self, command: Command, below: list[Parser], imported: set[str]) -> Lines:
        subparsers, context = command.subparsers, self.context
        if subparsers is None:
            return []
        shown = [
            word
            for sub in command.subcommands
            if not sub.hidden
            for word in (sub.name, *sub.aliases)
        ]
        # argparse lists them by itself, but would show the hidden ones.
        hides = any(sub.hidden for sub in command.subcommands)
        listed = "{" + ",".join(shown) + "}" if hides else None
        texts = {
            "title": subparsers.title,
            "description": subparsers.description
            and help_text.sometimes_formatted(subparsers.description),
            "dest": subparsers.dest,
            "metavar": subparsers.metavar or listed,
            "help": subparsers.help and help_text.always_formatted(subparsers.help),
        }
        keywords: Keywords = [
            Text.of(text, f"{key}=") for key, text in texts.items() if text is not None
        ]
        keywords += ["required=True"] * subparsers.required + ["prog=parser.prog"] * command.modern
        keywords.append(f"parser_class={context.helper('_Parser')}")
        commands, variable = context.local("commands"), context.local("command")
        lines = layout.call(f"{commands} = parser.add_subparsers", keywords, 1)
        for sub, parser in zip(command.subcommands, below, strict=True):
            lines += context.imports([sub.description_expr], imported)
            keywords = [
                quote(sub.name),
                *[f"aliases={literal([*sub.aliases])}"] * bool(sub.aliases),
            ]
            summary = help_text.always_formatted(sub.summary or "").strip()
            if not sub.hidden and (summary or command.modern):
                keywords.append(Text.of(summary, "help="))
            keywords += [*parser.settings, f"command={quote(sub.name)}", *parser.hooks]
            lines += layout.call(f"{variable} = {commands}.add_parser", keywords, 1)
            lines += layout.call(parser.add, [variable, *parser.parameters], 1)
        return lines


def _build_expressions(command: Command) -> list[Expr]:
    """Those that are evaluated while the arguments are added."""
    found = [group.when for group in command.groups]
    for a in command.arguments:
        found += [
            *build_expressions(a),
            a.when,
            a.value_reader.converter if a.value_reader else None,
        ]
    return [expression for expression in found if expression]
