"""A real parser, copied into records that can be pickled and merged.

Reading and running both end here. The values in a record are still the evaluator's.

Private names of argparse that this relies on: `_actions`, `_action_groups`, `_group_actions`,
`_mutually_exclusive_groups`, `_positionals`, `_optionals`, `_defaults`, `_choices_actions`,
`_prog_prefix` and the classes of its actions.
"""

import argparse
import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from argsmith.importers.description.notes import Origin, Reason
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.marks import (
    ACTIONS,
    CONDITIONS,
    CUSTOM_ACTION,
    FORMATTERS,
    ORIGIN,
    PROGRAM,
)

VALUE_KEYWORDS = ("const", "default", "type", "choices", "help", "metavar", "version")
_ONLY_VALUE = {"prefix_chars": "-", "fromfile_prefix_chars": None, "exit_on_error": True}

Capture = Callable[[Any], Value]  # turns a value of the script into what a record should hold


@dataclass(eq=False)
class GroupRecord:
    """A section of the help, or an exclusive group."""

    title: str | None = None
    description: str | None = None
    required: bool = False
    conditions: tuple[ast.expr, ...] = ()


@dataclass(eq=False)
class ArgumentRecord:
    """One call of `add_argument`, with what was changed later."""

    origin: Origin
    flags: tuple[str, ...]
    dest: str
    action: Value  # argparse's name for it, or the script's own class
    nargs: int | str | None
    required: bool
    values: dict[str, Value]  # by the names in `VALUE_KEYWORDS`
    deprecated: bool = False
    section: GroupRecord | None = None
    exclusive: GroupRecord | None = None
    conditions: tuple[ast.expr, ...] = ()


@dataclass(eq=False)
class SubcommandsRecord:
    """One call of `add_subparsers`, and the parsers that were added to it."""

    position: int  # how many arguments come before them
    settings: dict[str, Value]  # by the fields of `description.commands.Subcommands`
    parsers: dict[str, "ParserRecord"] = field(default_factory=dict)


@dataclass(eq=False)
class ParserRecord:
    """One parser."""

    origin: Origin
    settings: dict[str, Value]  # by the fields of `description.commands.Command`
    sections: list[GroupRecord]
    defaults: dict[str, Value]  # those that no argument has
    problems: list[Reason]
    arguments: list[ArgumentRecord] = field(default_factory=list)
    subcommands: SubcommandsRecord | None = None
    # Of a subcommand:
    help: Value = None
    aliases: list[str] = field(default_factory=list)


def _as_it_is(value: Any) -> Value:
    return value


def record_parser(parser: Any, origin: Origin, capture: Capture = _as_it_is) -> ParserRecord:
    """Return the record of a parser. `origin` is for the parts that are not marked with one."""
    origin = getattr(parser, ORIGIN, origin)
    sections = []
    section_of: dict[argparse.Action, GroupRecord] = {}
    exclusive_of: dict[argparse.Action, GroupRecord] = {}
    for group in parser._action_groups:
        if group not in (parser._positionals, parser._optionals):
            section = GroupRecord(group.title, group.description, conditions=_conditions(group))
            sections.append(section)
            section_of |= dict.fromkeys(group._group_actions, section)
    for group in parser._mutually_exclusive_groups:
        exclusive = GroupRecord(required=group.required, conditions=_conditions(group))
        exclusive_of |= dict.fromkeys(group._group_actions, exclusive)

    actions = list(parser._actions)
    dests = {action.dest for action in actions}
    defaults = {dest: capture(each) for dest, each in parser._defaults.items() if dest not in dests}
    add_help = bool(actions) and _is_usual_help(actions[0]) and actions[0] not in section_of
    if add_help:
        del actions[0]
    settings = _settings(parser, capture) | {"add_help": add_help}
    record = ParserRecord(origin, settings, sections, defaults, _problems(parser))

    for action in actions:
        if isinstance(action, argparse._SubParsersAction):
            heading = section_of.get(action)
            record.sections = [section for section in record.sections if section is not heading]
            record.subcommands = SubcommandsRecord(
                len(record.arguments),
                _subcommand_settings(action, heading, capture),
                _subparsers(action, origin, capture),
            )
        else:
            argument = record_argument(action, origin, capture)
            argument.section, argument.exclusive = section_of.get(action), exclusive_of.get(action)
            record.arguments.append(argument)
    return record


def record_argument(
    action: argparse.Action, origin: Origin, capture: Capture = _as_it_is
) -> ArgumentRecord:
    """Return the record of an argument, without its groups."""
    kind = type(action)
    name = ACTIONS.get(kind.__name__) if kind.__module__ == "argparse" else None
    flags = tuple(action.option_strings)
    if name == "BooleanOptionalAction":
        negations = {f"--no-{flag.removeprefix('--')}" for flag in flags}
        flags = tuple(flag for flag in flags if flag not in negations)
    return ArgumentRecord(
        getattr(action, ORIGIN, origin),
        flags,
        action.dest,
        getattr(action, CUSTOM_ACTION, None) or name or capture(kind),
        action.nargs,
        bool(action.required),
        {key: capture(getattr(action, key, None)) for key in VALUE_KEYWORDS},
        deprecated=getattr(action, "deprecated", False) is True,
        conditions=_conditions(action),
    )


def _conditions(made: object) -> tuple[ast.expr, ...]:
    return getattr(made, CONDITIONS, ())


def _is_usual_help(action: argparse.Action) -> bool:
    usual = argparse.ArgumentParser(PROGRAM)._actions[0]
    is_alike = (action.option_strings, action.help) == (usual.option_strings, usual.help)
    return is_alike and type(action) is type(usual)


def _settings(parser: argparse.ArgumentParser, capture: Capture) -> dict[str, Value]:
    lineage = [kind.__name__ for kind in getattr(parser.formatter_class, "__mro__", ())]
    return {
        "description": capture(parser.description),
        "prog": None if parser.prog == PROGRAM else capture(parser.prog),
        "usage": capture(parser.usage),
        "epilog": capture(parser.epilog),
        "formatter": next((FORMATTERS[name] for name in lineage if name in FORMATTERS), None),
        "allow_abbrev": bool(parser.allow_abbrev),
    }


def _problems(parser: argparse.ArgumentParser) -> list[Reason]:
    """Return the ways in which a parser is set up that no schema has."""
    problems = []
    for name, usual in _ONLY_VALUE.items():
        if getattr(parser, name) != usual:
            problems.append(Reason(f"a schema has no `{name}`"))
    if getattr(parser.formatter_class, "__module__", "") != "argparse":
        problems.append(Reason("a schema has only argparse's own formatters"))
    if not all(group._group_actions for group in parser._mutually_exclusive_groups):
        problems.append(
            Reason("a schema has no empty exclusive group, which breaks the usage text")
        )
    usual_titles = [group.title for group in argparse.ArgumentParser(PROGRAM)._action_groups]
    if [group.title for group in parser._action_groups[:2]] != usual_titles:
        problems.append(Reason("argparse's own two help sections keep their titles and places"))
    return problems


def _subcommand_settings(
    action: argparse.Action, heading: GroupRecord | None, capture: Capture
) -> dict[str, Value]:
    return {
        "dest": None if action.dest == argparse.SUPPRESS else action.dest,
        "required": bool(action.required),
        "title": heading.title if heading else None,
        "description": heading.description if heading else None,
        "help": capture(action.help),
        "metavar": capture(action.metavar),
    }


def _subparsers(action: Any, origin: Origin, capture: Capture) -> dict[str, ParserRecord]:
    """Return the record of each subcommand, under its first name."""
    helps = {choice.dest: choice.help for choice in action._choices_actions}
    by_name: dict[str, ParserRecord] = {}
    by_parser: dict[argparse.ArgumentParser, ParserRecord] = {}
    for name, parser in action.choices.items():
        if parser in by_parser:
            by_parser[parser].aliases.append(name)
            continue
        record = by_name[name] = by_parser[parser] = record_parser(parser, origin, capture)
        record.help = capture(helps.get(name))
        if parser.prog == f"{action._prog_prefix} {name}":
            record.settings["prog"] = None
    return by_name
