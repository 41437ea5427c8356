"""What a lint rule is."""

import inspect
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from argsmith.analysis.effects import Effects, Flow
from argsmith.analysis.wording import show
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.secrets import holds_a_secret
from argsmith.model.source import Location


@dataclass(frozen=True)
class Subject:
    """The command that a rule looks at, and what is around it."""

    module: Module
    path: tuple[Command, ...]
    effects: Effects
    flow: Flow

    @property
    def command(self) -> Command:
        """Return the command itself."""
        return self.path[-1]

    @property
    def reads_config(self) -> bool:
        """Return whether config files can give its arguments."""
        return bool(self.path[0].options.config)


@dataclass(frozen=True)
class Finding:
    """One thing that a rule has found, and how to fix it."""

    message: str
    location: Location
    fix: str
    nolint: frozenset[str] = frozenset()  # of the argument or rule that it is about


Check = Callable[[Subject], Iterable[Finding]]


@dataclass(frozen=True)
class LintRule:
    """A check, with what the manual says of it."""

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
    """Return a finding at one keyword of an argument."""
    location = argument.keywords.get(keyword, argument.location)
    return Finding(message, location, fix, argument.nolint)


def has_initial_value(argument: Argument) -> bool:
    """Return whether its attribute exists when nothing gives it and no step has run."""
    if argument.default_expr:
        return argument.default_expr.code != "argparse.SUPPRESS"
    return argument.stores or (argument.read_only and argument.default is not None)


def is_selector(command: Command, argument: Argument) -> bool:
    """Return whether it picks the variant of its section."""
    holder = command.holder_of(argument)
    return bool(holder and holder.section and holder.section.selector == argument.name)


def quoted_default(argument: Argument) -> str:
    """Return its `default` as a message may show it."""
    if argument.default and holds_a_secret(argument.default.value, argument.secrets):
        return "a secret"
    return f"`{show(argument.default.value if argument.default else None)}`"
