"""Which part of a schema's module stands for which part of the script."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from argsmith.analysis.samples import VALUES_BY_TYPE
from argsmith.diagnostics import refusal
from argsmith.model import names
from argsmith.model.commands import Command, Module, Parameter
from argsmith.model.steps import walk
from argsmith.model.values import Json
from argsmith.scripts import Entry, Script, syntax


@dataclass(frozen=True)
class Match:
    """An entry point of the script, and the command that stands for it."""

    entry: Entry
    command: Command
    label: str  # what reports call it
    function: str  # what to call in the generated module

    @property
    def extends(self) -> bool:
        """Return whether the generated function, like the script's, adds to a given parser."""
        exports = dict(self.command.exports)
        return self.entry.kind == "extend" and exports.get(self.entry.name) == "build"


def match_entries(module: Module, script: Script) -> list[Match]:
    """Return a match for each entry point that has a command.

    The schema's own command, if no entry point asks for it by name, gets the first that is left.
    """
    matches, left = [], []
    exported = {name for command in module.commands for name, _ in command.exports}
    for found in script.entries:
        # A function that returns more than the namespace is compared whole, if it is exported.
        entry = found.whole if found.whole and found.whole.export in exported else found
        exporting = [each for each in module.commands if entry.export in dict(each.exports)]
        named = [each for each in module.parsers if each.name == entry.name]
        if commands := exporting + named:
            matches.append(_match(module, script, entry, commands[0]))
        else:
            left.append(entry)
    if not left or any(match.command is module.command for match in matches):
        return matches
    if len(left) > 1 and not matches:
        listed = ", ".join(f"`{entry.name}`" for entry in left)
        hint = f"name one, as in {script.path}:{left[0].name}"
        raise refusal(f"{script.path} has several entry points: {listed}", help=hint)
    return [_match(module, script, left[0], module.command), *matches]


def match_every_entry(module: Module, script: Script) -> list[Match]:
    """Return a match for each entry point: the command that exports it, or else the main one."""
    matches = []
    for entry in script.entries:
        exporting = (each for each in module.commands if entry.export in dict(each.exports))
        matches.append(_match(module, script, entry, next(exporting, module.command)))
    return matches


def shared_names(module: Module, script: Script) -> set[str]:
    """Return the functions and classes that both sides define."""
    offered = {*names.STANDARD, *(each.name for each in module.functions)}
    offered.update(enum.name for enum in module.enums)
    if not module.command.options.config:
        offered.remove("from_config")
    for command in module.commands:
        offered.update(name for name, _ in command.exports)
    defined = {node.name for node in script.tree.body if isinstance(node, syntax.Definition)}
    return offered & defined


def namespace_helpers(module: Module, script: Script) -> list[str]:
    """Return the functions of the namespace, such as `print_args`, that callers run themselves."""
    steps = [step for path in module.walk() for step in path[-1].steps]
    steps += [step for function in module.functions for step in function.steps]
    candidates = {node.name for node in script.tree.body if isinstance(node, ast.FunctionDef)}
    for step in walk(steps):
        for expression in step.expressions:
            candidates.difference_update(expression.names)
    helpers = []
    for function in module.functions:
        required = [each.name for each in function.parameters if each.default is None]
        if function.name in candidates and required == ["args"]:
            helpers.append(function.name)
    return helpers


def keyword_sets(parameters: Sequence[Parameter]) -> list[dict[str, Json]]:
    """Return arguments for an entry point: only the required ones, then each other value."""
    required = {each.name: next(_values(each)) for each in parameters if each.default is None}
    found = [required]
    for parameter in parameters:
        usual = parameter.default.value if parameter.default else required[parameter.name]
        others = [value for value in _values(parameter) if value != usual]
        found += [{**required, parameter.name: value} for value in others]
    return found


def _match(module: Module, script: Script, entry: Entry, command: Command) -> Match:
    label = f"{script.path.name}:{entry.name}" if entry.definition else script.path.name
    exports = [name for name, _ in command.exports]
    if entry.export is not None and entry.export in exports:
        function = entry.export
    else:
        function = "parse_args" if command is module.command else exports[0]
    return Match(entry, command, label, function)


def _values(parameter: Parameter) -> Iterator[Json]:
    schema, default = parameter.schema, parameter.default
    if schema.choices:
        yield from schema.choices
    elif schema.types:
        for kind in schema.types:
            yield from VALUES_BY_TYPE[kind]
    elif default is None or isinstance(default.value, bool):
        yield from VALUES_BY_TYPE["boolean"]
