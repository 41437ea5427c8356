"""What changed between two schemas, and which working command lines it breaks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from argsmith.diff.change import Change
from argsmith.diff.examples import ExampleFinder
from argsmith.diff.pairing import CommandPair, ModulePair
from argsmith.diff.rules import ARGUMENT_RULES, COMMAND_RULES, MODULE_RULES, DiffRule, rule_name
from argsmith.diff.verdict import Verdict
from argsmith.model.commands import Module

MOST_EXAMPLES = 100  # changes of one command for which a line is sought


def compare(old: Module, new: Module) -> list[Change]:
    """Return every change: those that break, those that may, and then the safe ones."""
    modules = ModulePair(old, new)
    changes: list[Change] = []
    for root in modules.commands:
        changes += _with_examples(root, list(_command_changes(root)))
    changes += _apply(MODULE_RULES, modules)
    order = list(Verdict)
    return sorted(changes, key=lambda change: order.index(change.verdict))


def _with_examples(root: CommandPair, changes: list[Change]) -> list[Change]:
    """Return the changes with the lines that show them. A line settles that a change breaks."""
    finder = ExampleFinder(root)
    found = list(changes)
    unsafe = [index for index, change in enumerate(changes) if change.breaking]
    for index in unsafe[:MOST_EXAMPLES]:
        if example := finder.example(changes[index]):
            found[index] = replace(changes[index], verdict=Verdict.BREAKING, example=example)
    return found


def _command_changes(root: CommandPair) -> Iterator[Change]:
    for pair in root.walk():
        for argument in pair.arguments:
            yield from _apply(ARGUMENT_RULES, argument)
        yield from _apply(COMMAND_RULES, pair)


def _apply(rules: Iterable[DiffRule], *subject: object) -> Iterator[Change]:
    for rule in rules:
        for change in rule(*subject):
            yield replace(change, rule=rule_name(rule))
