"""Look-ups in one command, so that no rule of `diff` goes through all of it for each element."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Group, Rule
from argsmith.model.values import Json, identity

_ByVariant = dict[object, list[Argument]]


class CommandIndex:
    """The groups, rules and variants of a command, by what they are about."""

    def __init__(self, command: Command) -> None:
        self.command = command

    @cached_property
    def exclusive_groups(self) -> Mapping[str, Group]:
        """Return the exclusive groups by name."""
        return {group.name: group for group in self.command.groups if group.exclusive}

    def members(self, group: Group) -> Sequence[Argument]:
        """Return the arguments of a group."""
        return self._members.get(group.name, ())

    def rules_about(self, names: Iterable[str]) -> list[Rule]:
        """Return the rules in which any of these members takes part."""
        found = {id(rule): rule for name in names for rule in self._rules.get(name, ())}
        return list(found.values())

    def namesakes_in(self, name: str, picks: Mapping[str | None, Json]) -> list[Argument]:
        """Return the arguments of a name, but for those whose outermost variant is not picked."""
        found: list[Argument] = []
        for selector, by_variant in self._namesakes.get(name, {}).items():
            if selector is not None and selector in picks:
                found += by_variant.get(identity(picks[selector]), ())
            else:
                found += [argument for each in by_variant.values() for argument in each]
        return found

    @cached_property
    def _members(self) -> Mapping[str | None, list[Argument]]:
        found: dict[str | None, list[Argument]] = {}
        for argument in self.command.arguments:
            found.setdefault(argument.group, []).append(argument)
        return found

    @cached_property
    def _rules(self) -> Mapping[str, list[Rule]]:
        found: dict[str, list[Rule]] = {}
        for rule in self.command.rules:
            for name in rule.names:
                found.setdefault(name, []).append(rule)
        return found

    @cached_property
    def _namesakes(self) -> Mapping[str, dict[str | None, _ByVariant]]:
        """Return the arguments by name, by their outermost selector, and by its variant."""
        found: dict[str, dict[str | None, _ByVariant]] = {}
        for argument in self.command.arguments:
            selector, variant = None, None
            if argument.variants:
                selector, variant = argument.variants[0].selector, argument.variants[0].variant
            by_variant = found.setdefault(argument.name, {}).setdefault(selector, {})
            by_variant.setdefault(identity(variant), []).append(argument)
        return found
