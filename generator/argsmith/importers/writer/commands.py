"""One command as an object of the schema: its settings, groups, properties and subcommands."""

import re
from dataclasses import replace

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.commands import (
    Argument,
    Command,
    ExclusiveGroup,
    HelpSection,
    Section,
    Subcommand,
    Subcommands,
    Variant,
)
from argsmith.importers.description.notes import Notes, Reason
from argsmith.importers.writer.arguments import argument_keywords, default_keywords, prose_keywords
from argsmith.importers.writer.json_tree import (
    Keywords,
    Traced,
    unique,
    without_empty,
    without_none,
)
from argsmith.importers.writer.steps import write_statements
from argsmith.model.values import JsonLiteral
from argsmith.schema.names import Naming

_ORDER = (
    *("type", "enum", "pattern", "prefixItems", "items", "minItems", "maxItems", "readOnly"),
    *("default", "x-default"),
    *("x-positional", "x-flags", "x-dest", "x-action", "x-nargs", "x-const", "x-converter"),
    *(
        "x-words",
        "x-choices",
        "x-metavar",
        "x-complete",
        "x-group",
        "x-when",
        "x-hidden",
        "deprecated",
    ),
    *("description", "x-description"),
)


def write_command(command: Command, notes: Notes) -> Traced:
    """Return the object of a top-level command, without its steps."""
    spelling = _commonest_spelling(command)
    written = _CommandWriter(command, spelling, notes).write()
    if spelling != "dash":
        written["x-parser"]["spelling"] = spelling
    return written


def _commonest_spelling(command: Command) -> str:
    """Return the spelling under which most flags need no `x-flags`."""
    votes = 0
    for argument in _with_nested_arguments(command):
        names = [flag.removeprefix("--") for flag in argument.flags if flag.startswith("--")]
        votes += sum("_" in name for name in names)
        votes -= sum("-" in name for name in names)
    if command.subcommands:
        for choice in command.subcommands.choices:
            votes += 1 if _commonest_spelling(choice.command) == "underscore" else -1
    return "underscore" if votes > 0 else "dash"


def _with_nested_arguments(command: Command) -> list[Argument]:
    arguments = list(command.arguments)
    for section in command.nested:
        for members in (section.members, *(variant.members for variant in section.variants)):
            arguments += _with_nested_arguments(members)
    return arguments


def _settings(command: Command) -> Keywords:
    """Return the start of a command's `x-parser`."""
    settings: Keywords = {
        "style": "modern" if command.is_modern else None,
        "config": command.config_flag,
        "prog": command.prog,
        "usage": command.usage,
        "epilog": command.epilog,
        "formatter": command.formatter,
    }
    if not command.add_help:
        settings["add_help"] = False
    if not command.allow_abbrev:
        settings["allow_abbrev"] = False
    return without_none(settings)


class _CommandWriter:
    """Gives the parts of one command their names, which must not clash."""

    def __init__(self, command: Command, spelling: str, notes: Notes, prefix: str = "") -> None:
        """The members of a section have its dotted path as their `prefix`."""
        self.prefix = prefix
        self.command = command
        self.spelling = spelling
        self.notes = notes
        self.settings = _settings(command)
        self.properties: dict[str, Traced] = {}
        self.required: list[str] = []
        self.groups: dict[str, Keywords] = {}
        self.group_names: dict[HelpSection | ExclusiveGroup, str] = {}

    def write(self) -> Traced:
        """Return the command's object, with its empty keywords still in it."""
        command = self.command
        for section in command.sections:
            self._add_section(section)
        position = command.subcommands.position if command.subcommands else 0
        for argument in command.arguments[:position]:
            self._add_argument(argument)
        if command.subcommands:
            self._add_subcommands(command.subcommands)
        for argument in command.arguments[position:]:
            self._add_argument(argument)
        for nested in command.nested:
            self.properties[nested.name] = self._nested(nested)
        for dest, value in command.constants.items():
            self._add_constant(dest, value)
        members: Keywords = {
            **prose_keywords(command.description),
            "type": "object",
            "x-parser": self.settings,
            "x-groups": self.groups,
            "properties": self.properties,
            "required": self.required,
        }
        if command.instead_of_required and self.required:
            ways = [members.pop("required"), [command.instead_of_required]]
            members["anyOf"] = [{"required": names} for names in ways]
        return Traced(command.origin, members)

    def _nested(self, section: Section) -> Traced:
        keywords = self._members(section.members, section)
        if section.may_be_off:
            keywords["type"] = ["object", "null"]
        default: Keywords = {}
        if selector := section.selector:
            own = argument_keywords(replace(selector, default=None))
            if not selector.flags:
                own["x-positional"] = True
            keywords["properties"] = {selector.dest: own} | keywords["properties"]
            keywords["oneOf"] = [
                self._variant(each, selector, section) for each in section.variants
            ]
            if isinstance(selector.default, JsonLiteral):
                default[selector.dest] = selector.default.value
        if not section.is_off and (default or section.may_be_off):
            keywords["default"] = default
        return keywords

    def _variant(self, variant: Variant, selector: Argument, section: Section) -> Traced:
        keywords = self._members(variant.members, section)
        del keywords["type"]
        keywords["properties"] = {selector.dest: {"const": variant.name}} | keywords["properties"]
        return keywords

    def _members(self, members: Command, section: Section) -> Traced:
        prefix = f"{self.prefix}{section.name}."
        written = _CommandWriter(members, self.spelling, self.notes, prefix).write()
        return Traced(members.origin, without_empty(written))

    def _add_section(self, section: HelpSection) -> None:
        name = unique(section.title or "other", self.groups)
        group = {
            "title": section.title if name != section.title else None,
            "description": section.description or None,
            "x-when": section.when,
        }
        self.group_names[section] = name
        self.groups[name] = without_none(group)

    def _add_exclusive_group(
        self, group: ExclusiveGroup, section: HelpSection | None, first_member: str
    ) -> None:
        name = unique(f"{first_member}_choice", self.groups)
        keywords = {
            "exclusive": True,
            "required": group.required or None,
            "parent": self.group_names[section] if section else None,
            "x-when": group.when,
        }
        self.group_names[group] = name
        self.groups[name] = without_none(keywords)

    def _add_argument(self, argument: Argument) -> None:
        name = self._name_of(argument)
        keywords = argument_keywords(argument)
        if not argument.flags:
            keywords["x-positional"] = True
        elif argument.flags != (self._usual_flag(name),):
            keywords["x-flags"] = list(argument.flags)
        if argument.dest != name.replace("-", "_") and argument.action not in ("help", "version"):
            keywords["x-dest"] = argument.dest
        if argument.exclusive and argument.exclusive not in self.group_names:
            self._add_exclusive_group(argument.exclusive, argument.section, name)
        if group := argument.exclusive or argument.section:
            keywords["x-group"] = self.group_names[group]
        if argument.version is not None:
            self.settings["version"] = argument.version
        if argument.required:
            self.required.append(name)
        ordered = {key: keywords[key] for key in _ORDER if key in keywords}
        self.properties[name] = Traced(argument.origin, ordered)

    def _name_of(self, argument: Argument) -> str:
        """Return a free name for its property: after its first long flag, or else its `dest`."""
        long_flags = [flag for flag in argument.flags if flag.startswith("--")]
        if not long_flags and argument.dest not in self.properties:
            return argument.dest
        spelled = (long_flags or argument.flags or [argument.dest])[0]
        if self.prefix:
            spelled = spelled.rpartition(".")[2]
        return unique(re.sub(r"\W", "_", spelled.lstrip("-")), self.properties)

    def _usual_flag(self, name: str) -> str:
        return Naming(self.spelling, None).flag([self.prefix + name])

    def _add_constant(self, dest: str, value: JsonLiteral | PythonCode | None) -> None:
        name = unique(dest, self.properties)
        keywords = {"readOnly": True} | (default_keywords(value) if value else {})
        if name.replace("-", "_") != dest:
            keywords["x-dest"] = dest
        self.properties[name] = Traced(self.command.origin, keywords)

    def _add_subcommands(self, subcommands: Subcommands) -> None:
        settings = {
            "required": subcommands.required or None,
            "title": subcommands.title,
            "description": subcommands.description,
            "help": subcommands.help,
            "metavar": subcommands.metavar,
        }
        if subcommands.choices:
            self.settings["commands"] = {"dest": subcommands.dest} | without_none(settings)
        dests = {argument.dest for argument in self.command.arguments}
        for choice in subcommands.choices:
            if choice.name in self.properties or choice.name in dests:
                reason = Reason(f"an argument is also called `{choice.name}`")
                self.notes.leave(choice.command.origin, reason)
            else:
                self.properties[choice.name] = self._subcommand(choice)

    def _subcommand(self, choice: Subcommand) -> Traced:
        inner = _CommandWriter(choice.command, self.spelling, self.notes).write()
        inner["x-steps"] = write_statements(choice.statements)
        head: Keywords = {}
        if choice.summary or "description" in inner:
            head["title"] = choice.summary
        head["x-command"] = {"aliases": list(choice.aliases)} if choice.aliases else {}
        return Traced(choice.command.origin, head | without_empty(inner))
