"""The description of a script, without what stays in the script."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from argsmith.importers.description.code import codes_in, declarations_used
from argsmith.importers.description.commands import Command, Description, EntryPoint
from argsmith.importers.description.declarations import FunctionDeclaration, ImportDeclaration
from argsmith.importers.description.notes import Origin
from argsmith.importers.description.steps import Call, Statement, Step, Warn
from argsmith.scripts import Script, syntax


def with_arguments(command: Command, goes: Callable[[Origin], bool]) -> Command:
    """Return the command with only the arguments whose declarations go."""
    arguments = tuple(each for each in command.arguments if goes(each.origin))
    if len(arguments) == len(command.arguments):
        return command
    used = {each.section for each in arguments}
    sections = tuple(each for each in command.sections if each in used)
    subcommands = command.subcommands
    if subcommands:
        earlier = [each for each in command.arguments[: subcommands.position] if goes(each.origin)]
        subcommands = replace(subcommands, position=len(earlier))
    return replace(command, arguments=arguments, sections=sections, subcommands=subcommands)


def argument_origins(command: Command) -> list[Origin]:
    """Return where each argument of a command and of those below it is declared."""
    origins = [argument.origin for argument in command.arguments]
    for choice in command.subcommands.choices if command.subcommands else ():
        origins += argument_origins(choice.command)
    return origins


def reached(data: object, description: Description) -> list[str]:
    """Return the declarations that some code uses, directly or through others."""
    names = declarations_used(data)
    for name in names:
        inner = declarations_used(description.declarations.get(name))
        names.extend(each for each in inner if each not in names)
    return [name for name in names if name in description.declarations]


def own_imports(script: Script, description: Description, names: Iterable[str]) -> dict[str, str]:
    """Return those of the declarations that import from the script, each with what it imports."""
    found = {}
    for name in names:
        match description.declarations.get(name):
            case ImportDeclaration(script.module, str(attribute)):
                found[name] = attribute
    return found


def passed_in(script: Script, description: Description, entry_point: EntryPoint) -> dict[str, str]:
    """Return what the script has to hand to its module, each with the script's name for it.

    A module that imported from a running program would start a second copy of it. And what
    `set_defaults(run=train)` names is the program's work, which has no place in a schema.
    """
    handlers = _constants_used(entry_point.main.command)
    functions = {each.name for each in script.tree.body if isinstance(each, ast.FunctionDef)}
    found = {name: name for name in handlers if name in functions}
    if is_program(script):
        found |= own_imports(script, description, declarations_used(entry_point))
    return found


def is_program(script: Script) -> bool:
    """Return whether a script is made to be run, and not only to be imported."""
    if any(entry.kind == "program" for entry in script.entries):
        return True
    acting = [each for each in script.tree.body if isinstance(each, ast.Expr | ast.For | ast.With)]
    return any(map(syntax.is_main_guard, script.tree.body)) or bool(syntax.calls(acting))


def has_unseen_effect(statement: Statement, description: Description) -> bool:
    """Return whether steps log, or call imported code for its effect.

    Either may depend on which file does it, and no comparison would show that.
    """
    functions = [description.declarations[name] for name in reached(statement, description)]
    steps = list(_steps_with_effects([statement, functions]))
    used = [description.declarations.get(name) for name in declarations_used(steps)]
    return (
        any(isinstance(each, Warn) for each in steps)
        or any(isinstance(each, ImportDeclaration) for each in used)
        or any(code.names_read() & {"logging", "warnings"} for code in codes_in(steps))
    )


def _steps_with_effects(data: object) -> Iterator[Call | Warn]:
    if isinstance(data, Call | Warn):
        yield data
    elif isinstance(data, list | tuple):
        for member in data:
            yield from _steps_with_effects(member)
    elif isinstance(data, Step | Statement | FunctionDeclaration):
        yield from _steps_with_effects(list(vars(data).values()))


def _constants_used(command: Command) -> list[str]:
    names = declarations_used(command.constants)
    for choice in command.subcommands.choices if command.subcommands else ():
        names += _constants_used(choice.command)
    return names
