"""The builder's view of each command of a page: its fields, and what it asks of them together."""

from collections.abc import Iterator

from argsmith.analysis.rules import argument_paths
from argsmith.analysis.tree import with_implied
from argsmith.analysis.validation import accepts
from argsmith.model import commands as model
from argsmith.model import steps as s
from argsmith.model.arguments import Argument
from argsmith.render.python.context import ModuleContext
from argsmith.render.python.converters import Converters
from argsmith.render.python.parser_class import tests_requirements_late
from argsmith.render.python.shapes import Shapes
from argsmith.render.reference import programs
from argsmith.render.reference.chapters import Chapter
from argsmith.render.reference.hidden import is_hidden
from argsmith.render.reference.page_state import PageState
from argsmith.render.site.builder import messages, presets
from argsmith.render.site.builder.data import Command, Group, Member, Rule
from argsmith.render.site.builder.fields import Fields

_HIDDEN_RULE = "a rule about an argument that this page does not show"


def describe(state: PageState) -> list[Command]:
    """Return each command that the page shows, after the one above it."""
    context = ModuleContext(state.module, None)
    return [_CommandWriter(state, context, chapter).write() for chapter in state.chapters]


class _CommandWriter:
    def __init__(self, state: PageState, context: ModuleContext, chapter: Chapter) -> None:
        self._state = state
        self._chapter = chapter
        self._command = chapter.command
        self._converters = Converters(context, Shapes(state.module, chapter.path[0]))
        self._is_late = tests_requirements_late(state.module)

    def write(self) -> Command:
        chapter, command = self._chapter, self._command
        start = [command.name] if chapter.parent else programs.program(self._state.module, command)
        builtins = {builtin.kind: builtin for builtin in chapter.builtins}
        preset = builtins.get("preset")
        names = [child.command.name for child in chapter.children]
        return Command(
            id=chapter.heading.anchor,
            name=command.name,
            parent=chapter.parent.heading.anchor if chapter.parent else None,
            children=[child.heading.anchor for child in chapter.children],
            start=start,
            fields=list(Fields(self._converters, chapter, sees_given=self._sees_given()).all()),
            required=list(self._required()),
            groups=list(self._groups()),
            rules=[self._rule(rule) for rule in command.rules],
            presets=[presets.describe(chapter, each) for each in command.presets],
            preset_id=chapter.builtins[preset].anchor if preset else None,
            preset_flag=preset.flags[0] if preset else None,
            config_flag=next(iter(command.options.config), None),
            gives_way=command.options.gives_way,
            missing=messages.MISSING,
            no_subcommand=messages.no_subcommand(names) if command.modern else None,
            clash=messages.LATE_CLASH if self._is_late else messages.STOCK_CLASH,
            doubts=list(self._doubts()),
        )

    def _sees_given(self) -> bool:
        """Return whether other values may take the place of the schema's defaults."""
        top = self._chapter.path[0]
        owners: list[model.Command | s.Function] = [path[-1] for path in top.walk()]
        owners += self._state.module.functions
        steps = (step for owner in owners for step in s.walk(owner.steps))
        return bool(top.options.first) or any(isinstance(step, s.Defaults) for step in steps)

    def _members(self, arguments: list[Argument]) -> Iterator[Member]:
        for entry in self._chapter.entries_of(arguments):
            label = entry.argument.label
            if not self._is_late:
                label = messages.argparse_name(self._command, entry.argument)
            yield Member(entry.heading.anchor, label)

    def _required(self) -> Iterator[Member]:
        command, subparsers = self._command, self._command.subparsers
        position = subparsers.position if subparsers else 0
        yield from self._members(self._needed(command.arguments[:position]))
        if subparsers and subparsers.required:
            metavar = None if self._is_late else subparsers.metavar
            yield Member(None, metavar or subparsers.dest or "COMMAND")
        yield from self._members(self._needed(command.arguments[position:]))

    def _needed(self, arguments: tuple[Argument, ...]) -> list[Argument]:
        """Return those without which a line is surely refused."""
        required = [a for a in arguments if a.required and not self._command.conditions(a)]
        return [each for each in required if each.flags or each.nargs not in ("*", "...")]

    def _groups(self) -> Iterator[Group]:
        for group in self._command.groups:
            if group.exclusive:
                arguments = [each for each in self._command.arguments if each.group == group.name]
                members = list(self._members(arguments))
                missing = None
                if group.required and not group.when:
                    labels = [member.label for member in members]
                    missing = messages.none_of_group(labels, is_late=self._is_late)
                yield Group(members, missing)

    def _rule(self, rule: model.Rule) -> Rule:
        if not self._is_hidden(rule):
            return Rule(rule.schema, rule.text, rule.names, rule.giving_way)
        shown = [name for name in rule.names if not _names_hidden(self._command, (name,))]
        return Rule(None, _HIDDEN_RULE, shown)

    def _is_hidden(self, rule: model.Rule) -> bool:
        paths = argument_paths(self._command, rule.schema)
        return any(_names_hidden(self._command, path) for path in paths)

    def _doubts(self) -> Iterator[str]:
        command = self._command
        if command.options.first:
            yield "another parser reads the line first, and sets the defaults"
        if any(each.required and is_hidden(each) for each in command.arguments):
            yield "it requires an argument that this page does not show"
        is_conditional = any(
            each.required and command.conditions(each) for each in command.arguments
        )
        if is_conditional or any(group.required and group.when for group in command.groups):
            yield "what it requires depends on how the script builds its parser"
        nothing = with_implied(command, {})
        if any(self._is_hidden(r) and not accepts(r.schema, nothing) for r in command.rules):
            yield _HIDDEN_RULE
        positionals = [each for each in command.arguments if each.positional]
        if command.subcommands and any(each.nargs in ("?", "*", "+") for each in positionals):
            yield "a positional argument may take the name of the subcommand"


def _names_hidden(command: model.Command, path: tuple[str, ...]) -> bool:
    """Return whether the path leads to or through something hidden."""
    name, *rest = path
    member = command.members[name]
    if isinstance(member, model.Command):
        return is_hidden(member) or (bool(rest) and _names_hidden(member, tuple(rest)))
    return any(map(is_hidden, command.namesakes[name]))
