"""A real parser, read into plain records. The evaluator and `--run` both end here.

Private names of argparse that this relies on: `_actions`, `_action_groups`, `_group_actions`,
`_mutually_exclusive_groups`, `_positionals`, `_optionals`, `_defaults`, `_choices_actions`,
`_prog_prefix` and the classes of its actions.
"""

import argparse
import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from argsmith.importers.values import Site, Value

PROGRAM = "argsmith-program"  # the `prog` of a parser that was given none
SITE, WHEN = "argsmith_site", "argsmith_when"  # attributes put on argparse's objects

ACTIONS = {
    "_StoreAction": "store",
    "_StoreTrueAction": "store_true",
    "_StoreFalseAction": "store_false",
    "_StoreConstAction": "store_const",
    "_AppendAction": "append",
    "_AppendConstAction": "append_const",
    "_ExtendAction": "extend",
    "_CountAction": "count",
    "_HelpAction": "help",
    "_VersionAction": "version",
    "BooleanOptionalAction": "BooleanOptionalAction",
}
FORMATTERS = {
    "HelpFormatter": None,
    "ArgumentDefaultsHelpFormatter": "defaults",
    "RawDescriptionHelpFormatter": "raw_description",
    "RawTextHelpFormatter": "raw_text",
    "MetavarTypeHelpFormatter": "metavar_type",
}
VALUES = ("const", "default", "type", "choices", "help", "metavar", "version")
_UNSUPPORTED = {"prefix_chars": "-", "fromfile_prefix_chars": None, "exit_on_error": True}


@dataclass(eq=False)
class Group:
    title: str | None = None
    description: str | None = None
    exclusive: bool = False
    required: bool = False
    when: tuple[ast.expr, ...] = ()


@dataclass(eq=False)
class Argument:
    site: Site
    flags: tuple[str, ...]
    dest: str
    action: Value  # argparse's name for it, or the script's own class
    nargs: int | str | None
    required: bool
    values: dict[str, Value]  # by the keywords in `VALUES`
    deprecated: bool = False
    section: Group | None = None
    exclusive: Group | None = None
    when: tuple[ast.expr, ...] = ()


@dataclass(eq=False)
class Subcommands:
    position: int  # how many arguments come before them
    settings: dict[str, Value]  # as in `x-parser.commands`
    parsers: dict[str, "Parser"] = field(default_factory=dict)


@dataclass(eq=False)
class Parser:
    site: Site
    options: dict[str, Value]  # as in `x-parser`, and `description`
    arguments: list[Argument]
    sections: list[Group]
    defaults: dict[str, Value]  # those that no argument has
    problems: list[str]
    subcommands: Subcommands | None = None
    # Of a subcommand:
    help: Value = None
    aliases: list[str] = field(default_factory=list)


def snapshot(parser: Any, site: Site, keep: Callable[[Any], Value] = lambda x: x) -> Parser:
    """`keep` turns each value of the script into what the records should hold."""
    site = getattr(parser, SITE, site)
    built_in = [parser._positionals, parser._optionals]
    sections = {
        group: Group(group.title, group.description, when=getattr(group, WHEN, ()))
        for group in parser._action_groups
        if group not in built_in
    }
    section_of = {a: section for group, section in sections.items() for a in group._group_actions}
    exclusive_of: dict[argparse.Action, Group] = {}
    for group in parser._mutually_exclusive_groups:
        record = Group(exclusive=True, required=group.required, when=getattr(group, WHEN, ()))
        exclusive_of |= dict.fromkeys(group._group_actions, record)
    actions = list(parser._actions)
    add_help = bool(actions) and _is_usual_help(actions[0]) and actions[0] not in section_of
    formatters = [kind.__name__ for kind in getattr(parser.formatter_class, "__mro__", ())]
    dests = {action.dest for action in actions}
    found = Parser(
        site,
        {
            "description": keep(parser.description),
            "prog": None if parser.prog == PROGRAM else keep(parser.prog),
            "usage": keep(parser.usage),
            "epilog": keep(parser.epilog),
            "formatter": next((FORMATTERS[f] for f in formatters if f in FORMATTERS), None),
            "add_help": None if add_help else False,
            "allow_abbrev": None if parser.allow_abbrev else False,
        },
        [],
        list(sections.values()),
        {dest: keep(value) for dest, value in parser._defaults.items() if dest not in dests},
        [f"a schema has no `{k}`" for k, x in _UNSUPPORTED.items() if getattr(parser, k) != x],
    )
    if getattr(parser.formatter_class, "__module__", "") != "argparse":
        found.problems.append("a schema has only argparse's own formatters")
    titles = [group.title for group in argparse.ArgumentParser(PROGRAM)._action_groups]
    if [group.title for group in parser._action_groups[:2]] != titles:
        found.problems.append("argparse's own two help sections keep their titles and places")
    for action in actions[add_help:]:
        if isinstance(action, argparse._SubParsersAction):
            section = section_of.get(action)
            found.subcommands = _subcommands(action, len(found.arguments), section, site, keep)
            found.sections = [other for other in found.sections if other is not section]
        else:
            argument = _argument(action, site, keep)
            argument.section, argument.exclusive = section_of.get(action), exclusive_of.get(action)
            found.arguments.append(argument)
    return found


def _is_usual_help(action: argparse.Action) -> bool:
    usual = argparse.ArgumentParser(PROGRAM)._actions[0]
    same = (action.option_strings, action.help) == (usual.option_strings, usual.help)
    return same and type(action) is type(usual)


def _argument(action: argparse.Action, site: Site, keep: Callable[[Any], Value]) -> Argument:
    kind = type(action)
    name = ACTIONS.get(kind.__name__) if kind.__module__ == "argparse" else None
    flags = tuple(action.option_strings)
    if name == "BooleanOptionalAction":
        flags = tuple(
            flag for flag in flags if f"--{flag.removeprefix('--no-')}" not in {*flags} - {flag}
        )
    return Argument(
        getattr(action, SITE, site),
        flags,
        action.dest,
        getattr(action, "custom", None) or name or keep(kind),
        action.nargs,
        bool(action.required),
        {key: keep(getattr(action, key, None)) for key in VALUES},
        deprecated=getattr(action, "deprecated", False) is True,
        when=getattr(action, WHEN, ()),
    )


def _subcommands(
    action: Any, position: int, section: Group | None, site: Site, keep: Callable[[Any], Value]
) -> Subcommands:
    settings = {
        "dest": None if action.dest == argparse.SUPPRESS else action.dest,
        "required": bool(action.required) or None,
        "title": section and section.title,
        "description": section and section.description,
        "help": keep(action.help),
        "metavar": keep(action.metavar),
    }
    found = Subcommands(position, settings)
    helps = {choice.dest: choice.help for choice in action._choices_actions}
    first_names: dict[int, str] = {}
    for name, parser in action.choices.items():
        first = first_names.setdefault(id(parser), name)
        if first != name:
            found.parsers[first].aliases.append(name)
            continue
        found.parsers[name] = inner = snapshot(parser, site, keep)
        inner.help = keep(helps.get(name))
        if parser.prog == f"{action._prog_prefix} {name}":
            inner.options["prog"] = None
    return found
