"""Take statements out of a description, and with them all that needs what they set."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from argsmith.importers.description.code import codes_in, declarations_used
from argsmith.importers.description.commands import Command, Description, EntryPoint, Stage
from argsmith.importers.description.declarations import FunctionDeclaration
from argsmith.importers.description.notes import Origin, Reason, needs_attribute, needs_local
from argsmith.importers.description.steps import Statement

Lost = dict[str, int]  # a name, and the line of the dropped statement that would have set it


def without_statements(description: Description, refused: Mapping[Origin, Reason]) -> Description:
    """Return the description without these statements or functions, and with notes of why."""
    if not refused:
        return description
    sweep = _Sweep(description, refused)
    entry_points = tuple(map(sweep.entry_point, description.entry_points))
    for name in description.declarations:
        sweep.function(name)  # converters and helpers, which no statement calls
    return replace(
        description, entry_points=entry_points, declarations=sweep.declarations, notes=sweep.notes
    )


class _Sweep:
    """One pass over the statements, in the order in which they run."""

    def __init__(self, description: Description, refused: Mapping[Origin, Reason]) -> None:
        self.refused = refused
        self.notes = description.notes.copy()
        self.declarations = dict(description.declarations)
        self.lost_attributes: Lost = {}
        self.functions: dict[str, Reason | None] = {}  # those visited, and why one was dropped

    def entry_point(self, entry_point: EntryPoint) -> EntryPoint:
        """Return what remains of an entry point. Its stages share their locals."""
        lost_locals: Lost = {}

        def swept(stage: Stage) -> Stage:
            statements = self._remaining(stage.statements, lost_locals)
            return replace(stage, statements=statements, command=self._command(stage.command))

        first = swept(entry_point.first) if entry_point.first else None
        main = swept(entry_point.main)
        self.lost_attributes = {}
        return replace(entry_point, first=first, main=main)

    def _command(self, command: Command) -> Command:
        """Return a command with what remains of the statements of its subcommands."""
        if command.subcommands is None:
            return command
        choices = []
        lost_above = self.lost_attributes
        for choice in command.subcommands.choices:
            self.lost_attributes = dict(lost_above)
            statements = self._remaining(choice.statements, {})
            below = self._command(choice.command)
            choices.append(replace(choice, statements=statements, command=below))
        self.lost_attributes = lost_above
        return replace(command, subcommands=replace(command.subcommands, choices=tuple(choices)))

    def function(self, name: str) -> Reason | None:
        """Sweep a declaration if it is a function. Return why it was dropped, if it was."""
        function = self.declarations.get(name)
        if isinstance(function, FunctionDeclaration) and name not in self.functions:
            self.functions[name] = None
            if reason := self._function_problem(function):
                self.notes.leave(function.origin, reason)
                self.functions[name] = reason.within(f"in `{name}`")
                del self.declarations[name]
            elif function.may_be_partial:
                self.declarations[name] = replace(function, body=self._remaining(function.body, {}))
        return self.functions.get(name)

    def _function_problem(self, function: FunctionDeclaration) -> Reason | None:
        if function.origin in self.refused:
            return self.refused[function.origin]
        if not function.may_be_partial:
            for statement in function.body:
                if reason := self._problem(statement, {}):
                    return reason
        return None

    def _remaining(
        self, statements: Iterable[Statement], lost_locals: Lost
    ) -> tuple[Statement, ...]:
        remaining = []
        for statement in statements:
            if reason := self._problem(statement, lost_locals):
                self._drop(statement, reason, lost_locals)
                continue
            remaining.append(statement)
            for code in codes_in(statement):
                for name in code.names_bound():
                    lost_locals.pop(name, None)
        return tuple(remaining)

    def _problem(self, statement: Statement, lost_locals: Lost) -> Reason | None:
        if statement.origin in self.refused:
            return self.refused[statement.origin]
        for name in declarations_used(statement):
            if reason := self.function(name):
                return reason
        still_lost = set(lost_locals)
        for code in codes_in(statement):
            if names := code.names_read() & still_lost:
                return needs_local(min(names), lost_locals[min(names)])
            if names := code.attributes_read() & self.lost_attributes.keys():
                return needs_attribute(min(names), self.lost_attributes[min(names)])
            still_lost -= code.names_bound()
        return None

    def _drop(self, statement: Statement, reason: Reason, lost_locals: Lost) -> None:
        origin = statement.origin
        self.notes.carried.discard(origin)
        self.notes.leave_statement(origin, reason)
        for code in codes_in(statement):
            for name in code.names_changed():
                lost_locals[name] = origin.line
            for name in code.attributes_changed():
                self.lost_attributes.setdefault(name, origin.line)
