"""Which arguments only one of the two commands has, everywhere or in some variants."""

from collections.abc import Callable, Iterator, Sequence

from argsmith.diff.pairing import CommandPair
from argsmith.model.arguments import Argument, Guard
from argsmith.model.commands import Command
from argsmith.model.values import Json, same

Picks = dict[str, Json]  # the variant, by the name of its selector


def removed_arguments(pair: CommandPair) -> Iterator[Argument]:
    """Yield the old arguments that are gone, unless they went with their section or variant."""
    for old in _alone(pair, pair.old):
        if not any(map(pair.is_gone, old.variants)):
            yield old


def added_arguments(pair: CommandPair) -> Iterator[Argument]:
    """Yield the new arguments, unless they came with their section or variant."""
    for new in _alone(pair, pair.new):
        known = [guard for guard in new.variants if guard.selector in pair.old_names]
        if not any(map(pair.is_new_to_old_lines, known)):
            yield new


def variants_lost(pair: CommandPair, old: Argument) -> Picks | None:
    """Return variants, by the new selectors, in which an old argument no longer exists."""
    picks = {pair.new_names.get(guard.selector or "", ""): guard.variant for guard in old.variants}
    return _uncovered(pair.new, pair.partners(old), picks, pair.is_new_to_old_lines)


def variants_gained(pair: CommandPair, new: Argument) -> Picks | None:
    """Return variants, by the old selectors, in which a new argument did not exist."""
    picks = {pair.old_names.get(guard.selector or "", ""): guard.variant for guard in new.variants}
    return _uncovered(pair.old, pair.partners(new), picks, pair.is_gone)


def _alone(pair: CommandPair, command: Command) -> Iterator[Argument]:
    """Yield the arguments of either command that have no partner, though their section has."""
    for argument in command.arguments:
        holder = command.holder_of(argument)
        has_a_home = holder is None or any(each.section for each in pair.partners(holder))
        if has_a_home and not pair.partners(argument):
            yield argument


def _uncovered(
    command: Command, owners: Sequence[Argument], picks: Picks, is_unshared: Callable[[Guard], bool]
) -> Picks | None:
    """Return further picks, of variants that both commands have, that leave out all the owners."""
    possible = [each for each in owners if all(_allows(picks, guard) for guard in each.variants)]
    if not possible:
        return {}
    unpicked = [[g for g in each.variants if g.selector not in picks] for each in possible]
    if not all(unpicked):
        return None
    first = unpicked[0][0]
    name = first.selector or ""
    for variant in [value for each in command.namesakes[name] for value in each.choices or ()]:
        if not is_unshared(Guard(first.section, name, variant)):
            more = _uncovered(command, possible, picks | {name: variant}, is_unshared)
            if more is not None:
                return {name: variant} | more
    return None


def _allows(picks: Picks, guard: Guard) -> bool:
    return same(picks.get(guard.selector or "", guard.variant), guard.variant)
