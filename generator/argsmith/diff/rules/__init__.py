"""The rules of `diff`, in the order of their reports.

A rule is a function that yields changes, and its name is the one that reports show. A change is
safe only if a rule can prove it so.
"""

from collections.abc import Callable, Iterator

from argsmith.diff.change import Change
from argsmith.diff.rules import (
    accepted_values,
    arguments,
    flags,
    groups,
    interface,
    members,
    parser_options,
    relations,
    steps,
    subcommands,
    words,
)

DiffRule = Callable[..., Iterator[Change]]

# Each takes an `ArgumentPair`.
ARGUMENT_RULES: tuple[DiffRule, ...] = (*arguments.RULES, *words.RULES, *accepted_values.RULES)
# Each takes a `CommandPair`.
COMMAND_RULES: tuple[DiffRule, ...] = (
    *parser_options.RULES,
    *members.RULES,
    *subcommands.RULES,
    *flags.RULES,
    *relations.RULES,
    *groups.RULES,
    *steps.RULES,
    *interface.RULES,
)
# Each takes the old and the new `Module`.
MODULE_RULES: tuple[DiffRule, ...] = (*interface.MODULE_RULES, *steps.MODULE_RULES)


def rule_name(rule: DiffRule) -> str:
    """Return the name that reports give a rule."""
    return rule.__name__.replace("_", "-")
