"""The private functions of one command: its arguments, checks, steps and settings."""

import itertools
import re
from dataclasses import dataclass

from argsmith.model.commands import Command, Parameter
from argsmith.model.steps import Expr, walk
from argsmith.pysource import literal, quote
from argsmith.render.python import annotations, checks, help_text, layout
from argsmith.render.python.arguments import ArgumentCalls, Keywords, build_expressions
from argsmith.render.python.context import Context
from argsmith.render.python.converters import Converters
from argsmith.render.python.formatting import settle
from argsmith.render.python.layout import Lines, Text
from argsmith.render.python.shapes import Shapes
from argsmith.render.python.statements import Statements

_SIMPLE_CHECK = re.compile(r'if ("[\w-]+") in given and (not )?given\[\1\] [<>]=? [-\d.e]+:')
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
    expressions: list[Expr]  # in those
    add: str  # the function that adds the arguments
    parameters: list[str]  # that it takes after the parser
    functions: list[Lines]


def declaration(parameter: Parameter) -> str:
    types = annotations.of_value(parameter.value)
    types += ["None"] * (parameter.default is not None and parameter.default.value is None)
    return f"{parameter.name}: {annotations.union(types)}"


class ParserWriter:
    """Writes one independent command, with the subcommands below it."""

    def __init__(self, context: Context, top: Command) -> None:
        self.context = context
        self.top = top
        self.levels = [path[-1] for path in top.walk()]
        variables = any(argument.env for level in self.levels for argument in level.arguments)
        self.shapes = Shapes(context.module, settings=bool(top.options.config) or variables)
        self.converters = Converters(context, self.shapes)

    def parser(self, path: tuple[Command, ...], infix: str) -> Parser:
        """`infix` tells its functions from those of other commands: `_add{infix}_arguments`."""
        command = path[-1]
        add = self.context.name(f"_add{infix}_arguments")
        below = [self.parser((*path, sub), f"{infix}_{sub.name}") for sub in command.subcommands]
        used = self._parameters(_build_expressions(command), below)
        body = self._additions(path, below)
        parameters = ["parser: argparse.ArgumentParser", *map(declaration, used)]
        functions = [layout.function(add, parameters, "None", body)]
        hooks: Keywords = []
        expressions = [command.description_expr] if command.description_expr else []
        for keyword, code, function in self._hooks(path, infix):
            self.context.features.add(keyword)
            hooks.append(f"{keyword}={code}")
            functions += [function] * bool(function)
        expressions += [
            e for step in walk(command.steps) for e in step.expressions if self._parameters([e], [])
        ]
        functions += [function for parser in below for function in parser.functions]
        return Parser(
            self._settings(path), hooks, expressions, add, [p.name for p in used], functions
        )

    def _parameters(self, expressions: list[Expr], below: list[Parser]) -> list[Parameter]:
        expressions = expressions + [e for parser in below for e in parser.expressions]
        names = {name for expression in expressions for name in expression.names}
        names |= {name for parser in below for name in parser.parameters}
        return [parameter for parameter in self.top.parameters if parameter.name in names]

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

    def _hooks(self, path: tuple[Command, ...], infix: str) -> list[tuple[str, str, Lines]]:
        """Each keyword of our subclass, its value, and the function that it names, if any."""
        command, context = path[-1], self.context
        hooks: list[tuple[str, str, Lines]] = []
        if len(path) == 1 and command.options.ignore_unknown:
            hooks.append(("ignore_unknown", "True", []))
        if body := _settle_simple(checks.command_checks(context, self.shapes, command)):
            name = context.name(f"_check{infix}")
            hooks.append(
                ("check", name, layout.function(name, ["given: dict[str, Any]"], "None", body))
            )
        if body := [*self._placements(command), *Statements(context, command.steps).body()]:
            name = context.name(f"_run{infix}_steps")
            used = self._parameters([e for s in walk(command.steps) for e in s.expressions], [])
            late = any(line.lstrip().startswith("parser.apply_defaults(") for line in body)
            parser = f"parser: {context.helper('_Parser') if late else 'argparse.ArgumentParser'}"
            parameters = [parser, "args: argparse.Namespace", *map(declaration, used)]
            bound = f"lambda parser, args: {name}(parser, args, {', '.join(p.name for p in used)})"
            hooks.append(
                ("steps", bound if used else name, layout.function(name, parameters, "None", body))
            )
        if self.shapes.settings and (table := self._table(command)):
            name = context.name(f"{infix}_settings")
            doc = "By name: the flag, how to read a config value, and any variable."
            hooks.append(
                ("settings", f"{name}()", layout.function(name, [], "dict[str, Any]", table, doc))
            )
        deprecated = [a.label for a in command.arguments if a.deprecated and a.stores]
        deprecated += [sub.name for sub in command.subcommands if sub.deprecated]
        labelled = {
            "deprecated": tuple(deprecated),
            "texts": checks.text_labels(command, path[:-1]),
            "verbatim": _verbatim_labels(command),
        }
        return hooks + [(key, literal(labels), []) for key, labels in labelled.items() if labels]

    def _placements(self, command: Command) -> Lines:
        """argparse puts the attributes of `set_defaults` last, whatever the schema's order."""
        lines: Lines = []
        following = None
        for argument in reversed(command.arguments):
            if argument.stores:
                following = argument.dest
            elif argument.read_only and following and (argument.default or argument.default_expr):
                place = self.context.helper("_place")
                lines.insert(0, f"{place}(args, {quote(argument.dest)}, before={quote(following)})")
        return lines

    def _table(self, command: Command) -> Lines:
        variables = any(a.env for path in self.context.module.walk() for a in path[-1].arguments)
        rows: Lines = []
        for argument in command.arguments:
            if argument.stores and (argument.env or self.top.options.config):
                cells = [quote(argument.label), self.converters.setting(argument)]
                cells += [literal(argument.env)] * variables
                rows += layout.row(f"{quote(argument.name)}: ", cells, 2)
        return ["return {", *layout.indent(rows), "}"] if rows else []

    def _additions(self, path: tuple[Command, ...], below: list[Parser]) -> Lines:
        command = path[-1]
        outer = {argument.dest for level in path[:-1] for argument in level.arguments}
        calls = ArgumentCalls(self.context, self.converters, command, outer)
        split = command.chooser.position if command.chooser else len(command.arguments)
        lines = calls.arguments(command.arguments[:split])
        lines += self._subcommands(command, below, calls.imported)
        lines += calls.arguments(command.arguments[split:])
        return lines + calls.builtins()

    def _subcommands(self, command: Command, below: list[Parser], imported: set[str]) -> Lines:
        chooser, context = command.chooser, self.context
        if chooser is None:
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
            "title": chooser.title,
            "description": chooser.description
            and help_text.sometimes_formatted(chooser.description),
            "dest": chooser.dest,
            "metavar": chooser.metavar or listed,
            "help": chooser.help and help_text.always_formatted(chooser.help),
        }
        keywords: Keywords = [
            Text.of(text, f"{key}=") for key, text in texts.items() if text is not None
        ]
        keywords += ["required=True"] * chooser.required + ["prog=parser.prog"] * command.modern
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


def _settle_simple(lines: Lines) -> Lines:
    """Settle each check that compares one value with a number."""
    starts = [i for i, line in enumerate(lines) if not line.startswith(" ")]
    blocks = [lines[start:end] for start, end in itertools.pairwise([*starts, len(lines)])]
    return [x for b in blocks for x in (settle(b, 1) if _SIMPLE_CHECK.fullmatch(b[0]) else b)]


def _build_expressions(command: Command) -> list[Expr]:
    """Those that are evaluated while the arguments are added."""
    found = [group.when for group in command.groups]
    for a in command.arguments:
        found += [*build_expressions(a), a.when, a.word.converter if a.word else None]
    return [expression for expression in found if expression]


def _verbatim_labels(command: Command) -> tuple[str, ...]:
    """The arguments whose string default argparse would change by reading it as a word."""
    return tuple(
        a.label
        for a in command.arguments
        if command.modern and a.word and not a.word.converter and not a.default_expr
        if a.default and isinstance(a.default.value, str)
        if a.word.json or a.word.words or set(a.word.types) - {"string"}
    )
