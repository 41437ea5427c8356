"""What changed between two schemas, and which working command lines it breaks.

A rule is a function that yields changes, and its name is the one that reports show. A change is
safe only if a rule can prove it so.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from argsmith.diff import (
    arguments,
    flags,
    interface,
    layout,
    logic,
    reading,
    relations,
    settings,
)
from argsmith.diff.change import Change
from argsmith.diff.examples import Finder
from argsmith.diff.pairing import CommandPair, command_pairs
from argsmith.model.commands import Module

Rule = Callable[..., Iterator[Change]]

MODULE_RULES: tuple[Rule, ...] = (*interface.MODULE_RULES, *logic.MODULE_RULES)
ARGUMENT_RULES: tuple[Rule, ...] = (*arguments.RULES, *reading.RULES)
COMMAND_RULES: tuple[Rule, ...] = (
    *settings.RULES,
    *layout.RULES,
    *flags.RULES,
    *relations.RULES,
    *logic.RULES,
    *interface.RULES,
)

MOST_EXAMPLES = 100  # breaking changes of one command for which a line is sought


def compare(old: Module, new: Module) -> list[Change]:
    """Every change, the breaking ones first."""
    changes = []
    for root in command_pairs(old, new):
        found = [change for pair in root.walk() for change in _changes(pair)]
        finder = Finder(old, new, root)
        breaking = [index for index, change in enumerate(found) if change.breaking]
        for index in breaking[:MOST_EXAMPLES]:
            found[index] = replace(found[index], example=finder.example(found[index]))
        changes += found
    changes += _apply(MODULE_RULES, old, new)
    return sorted(changes, key=lambda change: not change.breaking)


def rule_name(rule: Rule) -> str:
    return rule.__name__.replace("_", "-")


def _changes(pair: CommandPair) -> Iterator[Change]:
    for argument in pair.arguments:
        yield from _apply(ARGUMENT_RULES, argument)
    yield from _apply(COMMAND_RULES, pair)


def _apply(rules: Iterable[Rule], *subject: Any) -> list[Change]:
    return [replace(change, rule=rule_name(rule)) for rule in rules for change in rule(*subject)]
