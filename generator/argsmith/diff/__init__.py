"""What changed between two schemas, and which working command lines it breaks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from argsmith.diff.change import Change
from argsmith.diff.examples import ExampleFinder
from argsmith.diff.pairing import CommandPair, command_pairs
from argsmith.diff.rules import ARGUMENT_RULES, COMMAND_RULES, MODULE_RULES, DiffRule, rule_name
from argsmith.model.commands import Module

MOST_EXAMPLES = 100  # breaking changes of one command for which a line is sought


def compare(old: Module, new: Module) -> list[Change]:
    """Return every change, the breaking ones first."""
    changes = []
    for root in command_pairs(old, new):
        found = list(_command_changes(root))
        finder = ExampleFinder(old, new, root)
        breaking = [index for index, change in enumerate(found) if change.breaking]
        for index in breaking[:MOST_EXAMPLES]:
            found[index] = replace(found[index], example=finder.example(found[index]))
        changes += found
    changes += _apply(MODULE_RULES, old, new)
    return sorted(changes, key=lambda change: not change.breaking)


def _command_changes(root: CommandPair) -> Iterator[Change]:
    for pair in root.walk():
        for argument in pair.arguments:
            yield from _apply(ARGUMENT_RULES, argument)
        yield from _apply(COMMAND_RULES, pair)


def _apply(rules: Iterable[DiffRule], *subject: object) -> Iterator[Change]:
    for rule in rules:
        for change in rule(*subject):
            yield replace(change, rule=rule_name(rule))
