"""What a lint rule is."""

import inspect
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from argsmith.analysis.effects import Flow
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.source import Location


@dataclass(frozen=True)
class Scope:
    """The command that a rule looks at, and what is around it."""

    module: Module
    path: tuple[Command, ...]
    flow: Flow

    @property
    def command(self) -> Command:
        return self.path[-1]


@dataclass(frozen=True)
class Finding:
    message: str
    location: Location
    fix: str
    nolint: frozenset[str] = frozenset()  # of the argument or rule that it is about


Check = Callable[[Scope], Iterable[Finding]]


@dataclass(frozen=True)
class LintRule:
    name: str
    reason: str
    example: str  # members of a schema, as a diff: `-` lines are the fault and `+` lines the fix
    check: Check


def rule(example: str) -> Callable[[Check], LintRule]:
    """Make a rule of a function, whose name is the rule's and whose docstring is its reason."""

    def define(check: Check) -> LintRule:
        name = check.__name__.replace("_", "-")
        return LintRule(
            name, inspect.getdoc(check) or "", textwrap.dedent(example).strip("\n"), check
        )

    return define


def at(argument: Argument, keyword: str, message: str, fix: str) -> Finding:
    """A finding at one keyword of an argument."""
    location = argument.keywords.get(keyword, argument.location)
    return Finding(message, location, fix, argument.nolint)
