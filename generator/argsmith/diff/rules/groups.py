"""Rules about exclusive groups."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from argsmith.analysis.tree import enabling
from argsmith.diff.change import Change, Probe, Side, listing
from argsmith.diff.command_index import CommandIndex
from argsmith.diff.pairing import CommandPair
from argsmith.diff.probes import leaving_out, typed_values
from argsmith.diff.verdict import Verdict
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Group

_MOST_CLASHES = 10  # pairs of arguments for which a line is sought
_MOST_VALUES = 3  # of each of the two


def exclusion_added(pair: CommandPair) -> Iterator[Change]:
    """Report arguments that could be used together, and now exclude each other."""
    for group in pair.new_index.exclusive_groups.values():
        olds = _old_members(pair, group)
        if all(_exclude_each_other(pair.old, a, b) for a, b in itertools.pairwise(olds)):
            continue
        every = itertools.combinations(olds, 2)
        fresh = ((a, b) for a, b in every if not _never_meet(pair.old, a, b))
        clashes = list(itertools.islice(fresh, _MOST_CLASHES))
        if clashes:
            first, second = clashes[0]
            message = f"`{first.label}` and `{second.label}` can no longer be used together"
            yield _group_change(
                pair, Verdict.BREAKING, message, group.name, _together(pair, clashes)
            )


def group_required(pair: CommandPair) -> Iterator[Change]:
    """Report a required group that a working command line may have left out."""
    for group in pair.new_index.exclusive_groups.values():
        names = {argument.name for argument in _old_members(pair, group)}
        members = pair.new_index.members(group)
        applies = group.required and any(map(pair.reaches, members))
        if applies and not _one_was_required(pair, names, group):
            uses = leaving_out(pair.old_path, *names, refused=True)
            message = "one of its arguments is now required"
            change = _group_change(pair, Verdict.BREAKING, message, group.name, uses)
            olds = _old_members(pair, group)
            yield replace(change, context=enabling(olds[0])) if olds else change


def group_loosened(pair: CommandPair) -> Iterator[Change]:
    """Report a group whose arguments can now be used together, or all left out."""
    for group in pair.old_index.exclusive_groups.values():
        members = [new for old in pair.old_index.members(group) for new in pair.partners(old)]
        homes = [pair.new.group_of(argument) for argument in members]
        neighbours = itertools.pairwise(members)
        if not all(_exclude_each_other(pair.new, a, b) for a, b in neighbours):
            if not (pair.old.options.gives_way and pair.has_layers):  # else see `clash_changed`
                yield _group_change(
                    pair, Verdict.SAFE, "its arguments can now be used together", group.name
                )
        elif group.required and not any(home and home.required for home in homes):
            yield _group_change(pair, Verdict.SAFE, "it is no longer required", group.name)


def _old_members(pair: CommandPair, new_group: Group) -> list[Argument]:
    """Return what the members of a new group were, if a user could give them."""
    members = pair.new_index.members(new_group)
    olds = {new.name: old for new in members for old in pair.partners(new) if old.stores}
    return list(olds.values())


def _exclude_each_other(command: Command, first: Argument, second: Argument) -> bool:
    group = command.group_of(first)
    return group is not None and group.exclusive and first.group == second.group


def _never_meet(command: Command, first: Argument, second: Argument) -> bool:
    return first.excludes(second) or _exclude_each_other(command, first, second)


def _one_was_required(pair: CommandPair, names: set[str], new_group: Group) -> bool:
    """Return whether the old command required one of these, wherever the new group exists."""
    index = pair.old_index
    homes = {argument.group for name in names for argument in pair.old.namesakes[name]}
    for group in (index.exclusive_groups.get(home or "") for home in homes):
        applies = group and group.required and group.when in (None, new_group.when)
        if group and applies and all(each.name in names for each in index.members(group)):
            return True
    return False


def _together(pair: CommandPair, clashes: list[tuple[Argument, Argument]]) -> Iterator[Probe]:
    for first, second in clashes:
        first_values = typed_values(pair.old, first)[:_MOST_VALUES]
        second_values = typed_values(pair.old, second)[:_MOST_VALUES]
        for a, b in itertools.product(first_values, second_values):
            yield Probe(pair.old_path, {first.name: a.value, second.name: b.value}, refused=True)


def _group_change(
    pair: CommandPair, verdict: Verdict, message: str, name: str, uses: Iterable[Probe] = ()
) -> Change:
    before, after = _side(pair.old_index, name), _side(pair.new_index, name)
    return Change(verdict, pair.element(f"group {name}"), message, before, after, uses)


def _side(index: CommandIndex, name: str) -> Side:
    group = index.exclusive_groups.get(name)
    if group is None:
        return Side(None, index.command.location)
    amount = "exactly" if group.required else "at most"
    labels = listing(argument.label for argument in index.members(group))
    return Side(f"{amount} one of {labels}", group.location)


RULES = (exclusion_added, group_required, group_loosened)
