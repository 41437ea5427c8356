"""One parser as a command of the schema."""

import ast
import itertools
import re
from collections.abc import Container
from typing import Any

from argsmith.importers import values as v
from argsmith.importers.arguments import Keywords, Property, default_keywords, described
from argsmith.importers.evaluator.machine import Machine
from argsmith.importers.snapshot import Argument, Group, Parser
from argsmith.importers.steps.code import Sourced
from argsmith.importers.values import Stuck

_ORDER = (
    *("type", "enum", "items", "minItems", "maxItems", "readOnly", "default", "x-default"),
    *("x-positional", "x-flags", "x-dest", "x-action", "x-nargs", "x-const", "x-converter"),
    *("x-choices", "x-metavar", "x-group", "x-when", "x-hidden", "deprecated"),
    *("description", "x-description"),
)


def spelling_of(parser: Parser) -> str:
    """The spelling under which most flags need no `x-flags`."""
    names = [flag[2:] for a in parser.arguments for flag in a.flags if flag.startswith("--")]
    inner = parser.subcommands.parsers.values() if parser.subcommands else ()
    votes = sum(("_" in name) - ("-" in name) for name in names)
    votes += sum(1 if spelling_of(other) == "underscore" else -1 for other in inner)
    return "underscore" if votes > 0 else "dash"


def unique(wanted: str, taken: Container[str]) -> str:
    numbered = (f"{wanted}_{n}" for n in itertools.count(2))
    return next(name for name in itertools.chain([wanted], numbered) if name not in taken)


class CommandWriter:
    def __init__(self, machine: Machine, parser: Parser, spelling: str) -> None:
        self.machine = machine
        self.parser = parser
        self.spelling = spelling
        self.properties: dict[str, Sourced] = {}
        self.required: list[str] = []
        self.groups: dict[str, Keywords] = {}
        self.group_names: dict[Group, str] = {}

    def command(self) -> Sourced:
        parser, notes = self.parser, self.machine.notes
        for problem in parser.problems:
            notes.leave(parser.site, problem)
        used = {argument.section for argument in parser.arguments}
        for section in parser.sections:
            if section in used or section.description:
                self._section(section)
        position = parser.subcommands.position if parser.subcommands else len(parser.arguments)
        options = self._options()
        for argument in parser.arguments[:position]:
            self._argument(argument, options)
        if parser.subcommands:
            self._subcommands(options)
        for argument in parser.arguments[position:]:
            self._argument(argument, options)
        for dest, value in parser.defaults.items():
            self._fixed(dest, value)
        members = {
            **self._description(),
            "type": "object",
            "x-parser": options,
            "x-groups": self.groups,
            "properties": self.properties,
            "required": self.required,
        }
        return Sourced(parser.site, members)

    def _description(self) -> Keywords:
        text = self.parser.options["description"]
        try:
            if isinstance(text, str) and "%(prog)" in text:
                plain = text.replace("%(prog)s", "The program")
                return {"description": plain, "x-description": repr(text)}
            if isinstance(text, str | None):
                return {"description": text} if text else {}
            return described(self.machine, text)
        except Stuck as stuck:
            self.machine.notes.leave(self.parser.site, f"its `description`: {stuck}")
            return {}

    def _options(self) -> Keywords:
        found = {
            k: x for k, x in self.parser.options.items() if x is not None and k != "description"
        }
        return self._plain(found)

    def _plain(self, settings: Keywords) -> Keywords:
        for key in [key for key, value in settings.items() if not v.is_json(value)]:
            self.machine.pin(settings.pop(key))
            self.machine.notes.leave(self.parser.site, f"its `{key}`: a schema holds fixed text")
        return settings

    def _section(self, section: Group) -> None:
        title = section.title or ""
        name = unique(title or "other", self.groups)
        self.group_names[section] = name
        self.groups[name] = {"title": title} if name != title else {}
        self.groups[name] |= {"description": section.description} if section.description else {}
        self.groups[name] |= self._when(section.when, self.parser.site)

    def _group(self, argument: Argument, name: str) -> Keywords:
        group = argument.exclusive
        if group and group not in self.group_names:
            self.group_names[group] = key = unique(f"{name}_choice", self.groups)
            self.groups[key] = {"exclusive": True} | ({"required": True} if group.required else {})
            self.groups[key] |= (
                {"parent": self.group_names[argument.section]} if argument.section else {}
            )
            self.groups[key] |= self._when(group.when if group.required else (), argument.site)
        group = group or argument.section
        return {"x-group": self.group_names[group]} if group else {}

    def _when(self, conditions: tuple[ast.expr, ...], site: v.Site) -> Keywords:
        if not conditions:
            return {}
        tree = ast.BoolOp(ast.And(), list(conditions)) if conditions[1:] else conditions[0]
        try:
            return {"x-when": self.machine.carrier.writer.expression(tree)}
        except Stuck as stuck:
            self.machine.notes.leave(site, f"the test around it: {stuck}")
            return {}

    def _argument(self, argument: Argument, options: Keywords) -> None:
        if argument.action == "version":
            options |= self._plain({"version": argument.values["version"] or ""})
        keywords = Property(self.machine, argument).keywords()
        if argument.action in ("store_const", "append_const") and "x-const" not in keywords:
            self.machine.notes.leave(argument.site, "so the whole argument is left out")
            return
        long = [flag for flag in argument.flags if flag.startswith("--")]
        word = re.sub(r"\W", "_", (*long, *argument.flags, argument.dest)[0].lstrip("-"))
        name = unique(
            word if long or argument.dest in self.properties else argument.dest, self.properties
        )
        usual = "--" + (
            name.replace("_", "-") if self.spelling == "dash" else name.replace("-", "_")
        )
        if not argument.flags:
            keywords["x-positional"] = True
        elif argument.flags != (usual,):
            keywords["x-flags"] = list(argument.flags)
        if argument.dest != name.replace("-", "_") and argument.action not in ("help", "version"):
            keywords["x-dest"] = argument.dest
        inherited = argument.section.when if argument.section else ()
        keywords |= self._group(argument, name)
        keywords |= self._when(tuple(c for c in argument.when if c not in inherited), argument.site)
        if argument.required and (argument.flags or argument.nargs not in ("?", "*", "...")):
            self.required.append(name)
        ordered = {key: keywords[key] for key in _ORDER if key in keywords}
        self.properties[name] = Sourced(argument.site, ordered)

    def _fixed(self, dest: str, value: v.Value) -> None:
        """An entry of `set_defaults` that no argument has."""
        try:
            keywords = {"readOnly": True} | default_keywords(self.machine, value)
        except Stuck as stuck:
            self.machine.notes.leave(self.parser.site, f"the default of `{dest}`: {stuck}")
            return
        name = unique(dest, self.properties)
        keywords |= {"x-dest": dest} if name.replace("-", "_") != dest else {}
        self.properties[name] = Sourced(self.parser.site, keywords)

    def _subcommands(self, options: Keywords) -> None:
        found = self.parser.subcommands
        assert found is not None
        settings = {k: x for k, x in found.settings.items() if x is not None or k == "dest"}
        if found.parsers:
            options["commands"] = self._plain(settings)
        for name, parser in found.parsers.items():
            if name in self.properties or any(a.dest == name for a in self.parser.arguments):
                self.machine.notes.leave(parser.site, f"an argument is also called `{name}`")
                continue
            inner = CommandWriter(self.machine, parser, self.spelling).command()
            title = parser.help if isinstance(parser.help, str) else ""
            head: dict[str, Any] = {"title": title.replace("%%", "%")}
            head = head if title or "description" in inner else {}
            head["x-command"] = {"aliases": parser.aliases} if parser.aliases else {}
            self.properties[name] = Sourced(parser.site, head | without_empty(inner))


def without_empty(command: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in command.items() if value or key == "properties"}
