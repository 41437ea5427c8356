"""One parser as a command, with its groups and subcommands."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.commands import (
    Argument,
    Command,
    ExclusiveGroup,
    HelpSection,
    Prose,
    Subcommand,
    Subcommands,
)
from argsmith.importers.description.notes import Origin, Reason
from argsmith.importers.from_argparse.describing.arguments import (
    describe_argument,
    describe_default,
    or_left_behind,
)
from argsmith.importers.from_argparse.describing.prose import describe_description
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.parser_records import (
    ArgumentRecord,
    GroupRecord,
    ParserRecord,
    SubcommandsRecord,
)
from argsmith.importers.from_argparse.steps.naming import code_of
from argsmith.importers.from_argparse.steps.translation import Translation
from argsmith.model.values import JsonLiteral


def describe_command(translation: Translation, parser: ParserRecord) -> Command:
    """Return a parser as a command."""
    return _CommandDescriber(translation, parser).describe()


class _CommandDescriber:
    """Describes the parts of one parser, and each group that they share only once."""

    def __init__(self, translation: Translation, parser: ParserRecord) -> None:
        self.translation = translation
        self.notes = translation.notes
        self.parser = parser
        self.sections: dict[GroupRecord, HelpSection] = {}
        self.exclusive_groups: dict[GroupRecord, ExclusiveGroup] = {}

    def describe(self) -> Command:
        """Return the command."""
        parser = self.parser
        for problem in parser.problems:
            self.notes.leave(parser.origin, problem)
        used = {argument.section for argument in parser.arguments}
        for section in parser.sections:
            if section in used or section.description:
                when = self._when(section.conditions, parser.origin)
                self.sections[section] = HelpSection(section.title or "", section.description, when)
        settings = dict(parser.settings)
        description = settings.pop("description")
        settings = self._fixed_settings(settings)
        position = parser.subcommands.position if parser.subcommands else 0
        before = self._arguments(parser.arguments[:position])
        subcommands = None
        if parser.subcommands:
            subcommands = self._subcommands(parser.subcommands, len(before))
        after = self._arguments(parser.arguments[position:])
        return Command(
            origin=parser.origin,
            sections=tuple(self.sections.values()),
            arguments=(*before, *after),
            subcommands=subcommands,
            constants=self._constants(),
            description=self._description(description),
            **settings,
        )

    def _fixed_settings(self, settings: dict[str, Value]) -> dict[str, Value]:
        """Return the settings that are plain data, and report the others."""
        fixed = {}
        for key, value in settings.items():
            if sym.is_json(value):
                fixed[key] = value
            else:
                self.translation.evaluation.pin(value)
                self.notes.leave(
                    self.parser.origin, Reason(f"its `{key}`: a schema holds fixed text")
                )
        return fixed

    def _description(self, text: Value) -> Prose:
        with or_left_behind(self.notes, self.parser.origin, "its `description`"):
            return describe_description(self.translation, text)
        return Prose()

    def _constants(self) -> dict[str, JsonLiteral | PythonCode]:
        constants = {}
        for dest, value in self.parser.defaults.items():
            with or_left_behind(self.notes, self.parser.origin, f"the default of `{dest}`"):
                constants[dest] = describe_default(self.translation, value)
        return constants

    def _arguments(self, records: list[ArgumentRecord]) -> list[Argument]:
        return list(filter(None, map(self._argument, records)))

    def _argument(self, record: ArgumentRecord) -> Argument | None:
        argument = describe_argument(self.translation, record)
        if argument is None:
            return None
        if record.action == "version":
            settings = self._fixed_settings({"version": record.values["version"] or ""})
            argument = replace(argument, version=settings.get("version"))
        if record.exclusive:
            argument = replace(argument, exclusive=self._exclusive(record.exclusive, record.origin))
        conditions = list(record.conditions)
        if record.section:
            argument = replace(argument, section=self.sections[record.section])
            conditions = [each for each in conditions if each not in record.section.conditions]
        return replace(argument, when=self._when(conditions, record.origin))

    def _exclusive(self, group: GroupRecord, origin: Origin) -> ExclusiveGroup:
        if group not in self.exclusive_groups:
            # Unless it is required, a group without its members does nothing anyway.
            when = self._when(group.conditions, origin) if group.required else None
            self.exclusive_groups[group] = ExclusiveGroup(group.required, when)
        return self.exclusive_groups[group]

    def _when(self, conditions: Sequence[ast.expr], origin: Origin) -> PythonCode | None:
        if not conditions:
            return None
        tree = ast.BoolOp(ast.And(), list(conditions)) if len(conditions) > 1 else conditions[0]
        with or_left_behind(self.notes, origin, "the test around it"):
            return code_of(self.translation, tree)
        return None

    def _subcommands(self, record: SubcommandsRecord, position: int) -> Subcommands:
        settings = self._fixed_settings(record.settings)
        choices = []
        for name, parser in record.parsers.items():
            summary = parser.help.replace("%%", "%") if isinstance(parser.help, str) else ""
            command = describe_command(self.translation, parser)
            choices.append(Subcommand(name, command, tuple(parser.aliases), summary))
        return Subcommands(position=position, choices=tuple(choices), **settings)
