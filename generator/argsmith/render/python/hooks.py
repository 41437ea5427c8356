"""What a command hands to our parser class: its checks, steps and settings."""

import ast
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Parameter
from argsmith.model.secrets import Part
from argsmith.model.steps import Defaults, walk
from argsmith.pysource import literal, quote
from argsmith.render.python import checks, layout
from argsmith.render.python.annotations import declaration
from argsmith.render.python.converters import Converters
from argsmith.render.python.formatting import settle
from argsmith.render.python.layout import Lines
from argsmith.render.python.settings import Settings
from argsmith.render.python.statements import Statements

_SIMPLE_CHECK = re.compile(r'if ("[\w-]+") in given and (not )?given\[\1\] [<>]=? [-\d.e]+:')


@dataclass(frozen=True)
class Hook:
    keyword: str  # of the constructor; the class has code for it only if some command uses it
    code: str
    function: Lines = field(default_factory=list)  # that `code` names
    parameters: tuple[Parameter, ...] = ()  # that `code` reads


class Hooks:
    def __init__(self, converters: Converters) -> None:
        self.context = converters.context
        self.shapes = converters.shapes
        self.settings = Settings(converters)

    def of(self, path: tuple[Command, ...], infix: str) -> Iterator[Hook]:
        command = path[-1]
        if len(path) == 1 and command.options.ignore_unknown:
            yield Hook("ignore_unknown", "True")
        if first := command.options.first:
            (other,) = (parser for parser in self.context.module.parsers if parser.name == first)
            shared = {p.name for p in other.parameters} & {p.name for p in command.parameters}
            passed = ", ".join(f"{name}={name}" for name in sorted(shared))
            yield Hook("first", f"{self.context.builders[first]}({passed})")
        if body := _settle_simple(checks.command_checks(self.context, self.shapes, command)):
            name = self.context.name(f"_check{infix}")
            yield Hook(
                "check", name, layout.function(name, ["given: dict[str, Any]"], "None", body)
            )
        if body := self._placements(command) + Statements(self.context, command.steps).body():
            yield self._steps(path, self.context.name(f"_run{infix}_steps"), body)
        if body := self.settings.table(command):
            name = self.context.name(f"{infix}_settings")
            doc = "By name: the flag, how to read a config value, and any variable."
            function = layout.function(name, [], "dict[str, Any]", body, doc)
            yield Hook("settings", f"{name}()", function)
        deprecated = [a.label for a in command.arguments if a.deprecated and a.stores]
        labelled = {
            "deprecated": (*deprecated, *(s.name for s in command.subcommands if s.deprecated)),
            "texts": checks.text_labels(command, path[:-1]),
            "unsaved": _unsaved_labels(path) if command.options.print_config else (),
            "secret": _secret_labels(command),
            "verbatim": _verbatim_labels(command),
        }
        yield from (Hook(key, literal(labels)) for key, labels in labelled.items() if labels)

    def _steps(self, path: tuple[Command, ...], name: str, body: Lines) -> Hook:
        steps = list(walk(path[-1].steps))
        names = {name for step in steps for e in step.expressions for name in e.names}
        used = tuple(parameter for parameter in path[0].parameters if parameter.name in names)
        needs_ours = any(isinstance(step, Defaults) for step in steps)
        parser = self.context.helper("_Parser") if needs_ours else "argparse.ArgumentParser"
        parameters = [f"parser: {parser}", "args: argparse.Namespace", *map(declaration, used)]
        bound = f"lambda parser, args: {name}(parser, args, {', '.join(p.name for p in used)})"
        function = layout.function(name, parameters, "None", body)
        return Hook("steps", bound if used else name, function, used)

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


def _settle_simple(lines: Lines) -> Lines:
    """Settle each check that compares one value with a number."""
    starts = [i for i, line in enumerate(lines) if not line.startswith(" ")]
    blocks = [lines[start:end] for start, end in itertools.pairwise([*starts, len(lines)])]
    return [x for b in blocks for x in (settle(b, 1) if _SIMPLE_CHECK.fullmatch(b[0]) else b)]


def _secret_labels(command: Command) -> dict[str, tuple[Part, ...]]:
    prints = command.options.print_config or command.options.explain
    return {a.label: a.secrets for a in command.arguments if prints and a.secrets and a.stores}


def _unsaved_labels(path: tuple[Command, ...]) -> tuple[str, ...]:
    """The arguments whose default does harm in a config file, where it counts as given."""
    command = path[-1]
    levels = [*path, *(way[-1] for way in command.walk())]
    late = [s.values.tree for c in levels for s in walk(c.steps) if isinstance(s, Defaults)]
    keys = [key for tree in late for key in (tree.keys if isinstance(tree, ast.Dict) else [None])]
    named = {key.value for key in keys if isinstance(key, ast.Constant)}
    any_key = not all(isinstance(key, ast.Constant) for key in keys)

    def harms(argument: Argument) -> bool:
        group = command.group_of(argument)
        in_the_way = any_key or (group is not None and group.exclusive)
        # A computed default is worth more than that: it may never come again.
        return (
            argument.deprecated
            or argument.dest in named
            or (in_the_way and not argument.default_expr)
        )

    return tuple(a.label for a in command.arguments if a.stores and harms(a))


def _verbatim_labels(command: Command) -> tuple[str, ...]:
    """The arguments whose string default argparse would change by reading it as a word."""
    return tuple(
        a.label
        for a in command.arguments
        if command.modern and a.value_reader and not a.value_reader.converter and not a.default_expr
        if a.default and isinstance(a.default.value, str)
        if a.value_reader.json
        or a.value_reader.named_words
        or set(a.value_reader.types) - {"string"}
    )
