"""What a command line does with one version of a command, where none of its code can alter that."""

from dataclasses import dataclass
from functools import cached_property

from argsmith.diff.harmless import Startup
from argsmith.diff.step_proof import attributes_set
from argsmith.execution.in_process import BareParser, Outcome, commands_run
from argsmith.execution.invocation import Invocation
from argsmith.model.commands import Command, Module


@dataclass(frozen=True)
class Trial:
    """An outcome that was seen, and that the real module has too, but for what its steps set."""

    outcome: Outcome
    set_by_steps: set[str]

    def is_final(self, dest: str) -> bool:
        """Return whether no step sets the attribute, a part of it, or a section around it."""
        return not any(_overlap(dest, written) for written in self.set_by_steps)


class Trials:
    """Tries command lines on one independent command."""

    def __init__(self, module: Module, command: Command) -> None:
        self._module, self._command = module, command
        self._commands = commands_run(module, command)
        self._known: dict[tuple[str, frozenset[str]], Trial | None] = {}

    @cached_property
    def can_start(self) -> bool:
        """Return whether building the real parser is proved not to fail."""
        startup = Startup(self._module)
        return not any(map(startup.risk_in_command, self._commands))

    @cached_property
    def conditions(self) -> set[str]:
        """Return the code of each `x-when`."""
        commands = [path[-1] for root in self._commands for path in root.walk()]
        found = [each.when for command in commands for each in command.arguments]
        found += [group.when for command in commands for group in command.groups]
        return {condition.code for condition in found if condition}

    def run(self, line: Invocation, holding: frozenset[str]) -> Trial | None:
        """Return what the line does where these conditions hold; None if that is not proved."""
        key = repr(line), holding
        if key not in self._known:
            self._known[key] = self._run(line, holding)
        return self._known[key]

    def _run(self, line: Invocation, holding: frozenset[str]) -> Trial | None:
        outcome = self._parser.run(line, holding)
        if outcome is None:
            return None
        written = attributes_set(self._module, outcome, line.env)
        return None if written is None else Trial(outcome, written)

    @cached_property
    def _parser(self) -> BareParser:
        return BareParser(self._module, self._command)


def _overlap(first: str, second: str) -> bool:
    return f"{first}.".startswith(f"{second}.") or second.startswith(f"{first}.")
