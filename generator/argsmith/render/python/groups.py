"""The order of a command's `add_argument` calls, with their groups and their `x-when`."""

from itertools import groupby

from argsmith.model.arguments import Argument
from argsmith.model.commands import Group
from argsmith.model.steps import Expr
from argsmith.render.python import code, help_text
from argsmith.render.python.arguments import ArgumentCalls
from argsmith.render.python.imports import Import
from argsmith.render.python.wrapping import Text


class GroupedArguments:
    """Adds one command's arguments to `parser`, and makes each group when it is first needed."""

    def __init__(self, calls: ArgumentCalls) -> None:
        self.calls = calls
        self.context = calls.context
        self.command = command = calls.command
        self.imported: set[Import] = set()
        self._variables: dict[str | None, str] = {None: "parser"}  # by group
        self._unmade_sections = {g.name: g for g in command.groups if not g.exclusive}
        self._unmade_exclusive = {g.name: g for g in command.groups if g.exclusive}
        flagged = [argument for argument in command.arguments if not argument.read_only]
        self._filled = {g.name for g in map(command.section_of, flagged) if g}

    def add(self, arguments: tuple[Argument, ...]) -> code.Block:
        """Return the statements that add these arguments. Afterwards every section exists."""
        block: list[code.Statement] = []
        for conditions, items in groupby(self._with_groups(arguments), self._conditions):
            block += self.context.local_imports(conditions, self.imported)
            if not conditions:
                block += self._statements(list(items), self.imported)
            elif statements := self._statements(list(items), set(self.imported)):
                block.append(code.when(_joined(conditions, "and"), *statements))
        return tuple(block)

    def _with_groups(self, arguments: tuple[Argument, ...]) -> list[Group | Argument]:
        sections = self._unmade_sections
        items: list[Group | Argument] = []
        for argument in arguments:
            section = self.command.section_of(argument)
            while section and section.name in sections:  # help keeps the order of making
                items.append(sections.pop(next(iter(sections))))
            if argument.group in self._unmade_exclusive:
                items.append(self._unmade_exclusive.pop(argument.group))
            items.append(argument)
        items += sections.values()
        sections.clear()
        return items

    def _conditions(self, item: Group | Argument) -> tuple[Expr, ...]:
        if isinstance(item, Argument):
            return self.command.conditions(item)
        parents = [group for group in self.command.groups if group.name == item.parent]
        return tuple(dict.fromkeys(group.when for group in (*parents, item) if group.when))

    def _statements(self, items: list[Group | Argument], imported: set[Import]) -> code.Block:
        arguments = [item for item in items if isinstance(item, Argument)]
        expressions = [each for a in arguments for each in self.calls.expressions(a)]
        block = list(self.context.local_imports(expressions, imported))
        for item in items:
            if isinstance(item, Argument):
                block += self.calls.add(item, self._variables.get(item.group, "parser"))
            elif item.exclusive:
                block += self._exclusive_group(item)
            else:
                block.append(self._section(item))
        return tuple(block)

    def _variable(self, group: Group) -> str:
        words = group.name.lower()[:30].rstrip(")")
        name = self.context.local(f"{words}_group", self._variables.values())
        self._variables[group.name] = name
        return name

    def _section(self, group: Group) -> code.Call:
        texts = [Text.of(group.title)]
        if group.description:
            texts.append(Text.of(help_text.sometimes_formatted(group.description)))
        variable = self._variable(group)
        target = f"{variable} = " if group.name in self._filled else ""
        return code.Call(f"{target}parser.add_argument_group", tuple(texts))

    def _exclusive_group(self, group: Group) -> code.Block:
        owner = self._variables[group.parent]
        head = f"{self._variable(group)} = {owner}.add_mutually_exclusive_group"
        call = code.Call(head, ("required=True",) if group.required else ())
        members = [a for a in self.command.arguments if a.group == group.name]
        conditions = tuple(dict.fromkeys(a.when for a in members if a.when))
        if not all(a.when for a in members):
            return (call,)
        # argparse cannot print the usage of an empty one.
        imports = self.context.local_imports(conditions, set(self.imported))
        return (*imports, code.when(_joined(conditions, "or"), call))


def _joined(conditions: tuple[Expr, ...], operator: str) -> str:
    if len(conditions) == 1:
        return conditions[0].code
    return f" {operator} ".join(f"({condition.code})" for condition in conditions)
