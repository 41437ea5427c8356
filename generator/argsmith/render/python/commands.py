"""What a command hands to our parser class, and which class that is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from argsmith.model.commands import Command, Parameter, secrets_of
from argsmith.model.steps import Defaults, Expr, walk
from argsmith.pysource import literal, quote
from argsmith.render.python import checks, code
from argsmith.render.python.annotations import declaration
from argsmith.render.python.argument_table import ArgumentTable
from argsmith.render.python.context import ModuleContext
from argsmith.render.python.converters import Converters
from argsmith.render.python.parser_class import ParserClass, recording_class
from argsmith.render.python.statements import StatementWriter, raises_usage_error
from argsmith.render.python.tables import TableWriter


@dataclass
class CommandParts:
    """The source of all that a command has besides its `add_argument` calls."""

    table: str | None = None  # the call that lists its arguments
    stock: list[str] = field(default_factory=list)  # keywords that every class of ours takes
    recording: list[str] = field(default_factory=list)  # those that need to know what was given
    needs_recording: bool = False
    functions: list[code.Function] = field(default_factory=list)  # that the keywords name
    parameters: set[str] = field(default_factory=set)  # that they read

    def keywords(self, context: ModuleContext, base: ParserClass) -> list[str]:
        """Return the keywords for the constructor of a parser of this class."""
        if base.kind != "recording":
            return self.stock
        arguments = [*filter(None, [self.table]), *self.recording, *self.stock]
        if not arguments:
            return []
        return [f"command={context.helper('_Command')}({', '.join(arguments)})"]


def simplest_class(context: ModuleContext, commands: Sequence[CommandParts]) -> ParserClass:
    """Return the simplest class that serves all the independent commands of a module."""
    if context.modern or any(parts.needs_recording for parts in commands):
        return recording_class(context)
    if any(parts.stock for parts in commands):
        return ParserClass("stock", context.helper("_StockParser"))
    return ParserClass("argparse", "argparse.ArgumentParser")


class CommandWriter:
    """Describes the parts of the commands under one independent command."""

    def __init__(self, converters: Converters) -> None:
        self.context = converters.context
        self.shapes = converters.shapes
        self.converters = converters

    def write(self, path: tuple[Command, ...], infix: str) -> CommandParts:
        """Return the parts of the last command of `path`. `infix` goes into their names."""
        command = path[-1]
        parts = CommandParts()
        if len(path) == 1:
            self._add_top_settings(parts, command)
        else:
            _add_subcommand_settings(parts, command)
        found = checks.command_checks(self.context, self.shapes, command)
        self._add_check(parts, found.body, infix)
        self._add_steps(parts, path, infix)
        self._add_table(parts, path, found.names, infix)
        self._add_keys(parts, path, infix)
        sets_defaults = any(isinstance(step, Defaults) for step in walk(command.steps))
        parts.needs_recording = bool(
            parts.recording
            or command.subcommands
            or command.options.explain
            or sets_defaults
            or any(argument.deprecated or argument.formerly for argument in command.arguments)
        )
        if (secrets := secrets_of(path)) and (parts.needs_recording or self.context.modern):
            parts.recording.append(f"secrets={self.context.helper('_Secrets')}({literal(secrets)})")
        return parts

    def _add_top_settings(self, parts: CommandParts, command: Command) -> None:
        options, helper = command.options, self.context.helper
        if options.ignore_unknown:
            parts.stock.append("ignore_unknown=True")
        if options.first:
            first = next(p for p in self.context.module.parsers if p.name == options.first)
            shared = {p.name for p in first.parameters} & {p.name for p in command.parameters}
            passed = ", ".join(f"{name}={name}" for name in sorted(shared))
            builder = self.context.builders[first.name]
            parts.stock.append(f"first={helper('_read_first')}({builder}({passed}))")
        sources = []
        if any(path[-1].presets for path in command.walk()):
            sources.append(helper("_preset_entries"))
        if options.config:
            sources.append(helper("_file_entries"))
        if command.has_variables:
            sources.append(helper("_variable_entries"))
        if options.config:
            sources.append(helper("_mapping_entries"))
        if sources and _has_clashes_to_settle(command):
            sources.append(f"give_way={helper('_give_way')}")
        if sources or command.has_tree:
            parts.recording.append(f"merge={helper('_merging')}({', '.join(sources)})")
        if command.has_tree:
            parts.recording.append("has_tree=True")

    def _add_check(self, parts: CommandParts, body: code.Block, infix: str) -> None:
        if body:
            name = self.context.name(f"_check{infix}")
            problem = self.context.helper("_Problem")
            returns = f"{self.context.imports.add_type('Iterable')}[{problem}]"
            parts.functions.append(code.Function(name, ("given: dict[str, Any]",), returns, body))
            parts.recording.append(f"check={name}")

    def _add_steps(self, parts: CommandParts, path: tuple[Command, ...], infix: str) -> None:
        command = path[-1]
        body = (*self._placements(command), *StatementWriter(self.context, command.steps).body())
        if not body:
            return
        expressions = [each for step in walk(command.steps) for each in step.expressions]
        used = _parameters_in(expressions, path[0])
        signature = (
            "parser: argparse.ArgumentParser",
            "args: argparse.Namespace",
            *(declaration(self.context, parameter) for parameter in used),
        )
        name = self.context.name(f"_run{infix}_steps")
        parts.functions.append(code.Function(name, signature, "None", body))
        steps = name
        if used:
            passed = ", ".join(parameter.name for parameter in used)
            steps = f"lambda parser, args: {name}(parser, args, {passed})"
            parts.parameters.update(parameter.name for parameter in used)
        if any(map(raises_usage_error, self.context.module.functions)):
            steps = f"{self.context.helper('_reporting')}({steps})"
        parts.stock.append(f"steps={steps}")

    def _placements(self, command: Command) -> list[code.Line]:
        """Return what undoes argparse's putting the attributes of `set_defaults` last."""
        lines = []
        following = None
        for argument in reversed(command.inside(None)):
            if argument.stores:
                following = argument.dest
            elif argument.read_only and following and (argument.default or argument.default_expr):
                place = self.context.helper("_place")
                call = f"{place}(args, {quote(argument.dest)}, before={quote(following)})"
                lines.append(code.Line(call))
        return lines[::-1]

    def _add_table(
        self, parts: CommandParts, path: tuple[Command, ...], checked: frozenset[str], infix: str
    ) -> None:
        writer = TableWriter(ArgumentTable(self.converters, path, checked), path[0].parameters)
        parts.table = writer.write(infix)
        parts.functions += writer.functions
        if parts.table:
            parts.parameters.update(parameter.name for parameter in writer.parameters)

    def _add_keys(self, parts: CommandParts, path: tuple[Command, ...], infix: str) -> None:
        """Add what the command knows of keys that name none of its arguments, and its presets."""
        command = path[-1]
        if command.presets:
            values = literal({preset.name: preset.values for preset in command.presets})
            presets = self._constant(parts, f"{infix}_presets", "dict[str, Any]", values)
            parts.recording.append(f"presets={presets}")
        if command.is_open and path[0].has_keys:
            parts.recording.append("is_open=True")
        if (command.renamed or command.removals) and path[0].has_other_sources:
            olds = [old for argument in command.arguments for old in argument.formerly]
            olds += [removal.old for removal in command.removals]
            tables = {
                "renamed": dict(command.renamed),
                "removed": {removal.old.name: removal.reason for removal in command.removals},
                "variables": {old.env: old.name for old in olds if old.env},
            }
            keywords = ", ".join(f"{name}={literal(table)}" for name, table in tables.items())
            kind = self.context.helper("_History")
            history = self._constant(parts, f"{infix}_history", kind, f"{kind}({keywords})")
            parts.recording.append(f"history={history}")

    def _constant(self, parts: CommandParts, wanted: str, kind: str, source: str) -> str:
        """Return the call of a new function that returns this value."""
        name = self.context.name(wanted)
        parts.functions.append(code.Function(name, (), kind, (code.Line(f"return {source}"),)))
        return f"{name}()"


def _has_clashes_to_settle(top: Command) -> bool:
    commands = [path[-1] for path in top.walk()]
    has_groups = any(group.exclusive for command in commands for group in command.groups)
    has_rules = any(rule.giving_way for command in commands for rule in command.rules)
    return top.options.gives_way and (has_groups or has_rules)


def _parameters_in(expressions: Iterable[Expr], top: Command) -> list[Parameter]:
    """Return the build-time parameters that these expressions read."""
    names = {name for expression in expressions for name in expression.names}
    return [parameter for parameter in top.parameters if parameter.name in names]


def _add_subcommand_settings(parts: CommandParts, command: Command) -> None:
    parts.recording.append(f"name={quote(command.name)}")
    if command.hidden:
        parts.recording.append("hidden=True")
    if command.deprecated:
        parts.recording.append("deprecated=True")
