"""The rules of `diff`, in the order of their reports.

A rule is a function that yields changes, and its name is the one that reports show. A change is
safe only if a rule can prove it so, and breaking only if a rule knows a run that it alters.
"""

from collections.abc import Callable, Iterator

from argsmith.diff.change import Change
from argsmith.diff.rules import (
    accepted_values,
    arguments,
    contents,
    first_parser,
    flags,
    groups,
    history,
    interface,
    layers,
    literals,
    members,
    parser_options,
    presets,
    relations,
    sections,
    steps,
    subcommands,
    unknown_input,
    words,
)

DiffRule = Callable[..., Iterator[Change]]

# Each takes an `ArgumentPair`.
ARGUMENT_RULES: tuple[DiffRule, ...] = (
    *history.ARGUMENT_RULES,
    *arguments.RULES,
    *sections.ARGUMENT_RULES,
    *words.RULES,
    *literals.RULES,
    *accepted_values.RULES,
    *contents.RULES,
    *layers.ARGUMENT_RULES,
)
# Each takes a `CommandPair`.
COMMAND_RULES: tuple[DiffRule, ...] = (
    *parser_options.RULES,
    *first_parser.RULES,
    *members.RULES,
    *sections.RULES,
    *history.RULES,
    *presets.RULES,
    *subcommands.RULES,
    *flags.RULES,
    *unknown_input.RULES,
    *relations.RULES,
    *groups.RULES,
    *layers.RULES,
    *steps.RULES,
    *interface.RULES,
)
# Each takes a `ModulePair`.
MODULE_RULES: tuple[DiffRule, ...] = (*interface.MODULE_RULES, *steps.MODULE_RULES)


def rule_name(rule: DiffRule) -> str:
    """Return the name that reports give a rule."""
    return rule.__name__.replace("_", "-")
