"""Rules about how files, variables and flags are laid over each other."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from argsmith.analysis.samples import tests_of
from argsmith.analysis.spelling import spell_variable
from argsmith.diff import probes
from argsmith.diff.change import Change, Probe, Side
from argsmith.diff.pairing import ArgumentPair, CommandPair, takes_null
from argsmith.diff.renaming import renamed_rule
from argsmith.diff.verdict import Verdict, breaks_if
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Rule
from argsmith.model.source import Location

_FEW = 3  # values of each argument in a clash
_UNDONE = "if a third source undoes the clash, the lowest value now stays set aside"
_WAYS = {True: "the lower source gives way", False: "an error"}


@dataclass(frozen=True)
class _Clash:
    """An exclusive group or a rule of the old command, and what has become of it."""

    element: str
    names: tuple[str, ...]  # the one that may give way comes first
    old: bool  # whether a lower layer gives way
    new: bool | None  # None: there is no such clash any more
    old_place: Location
    new_place: Location
    tests_values: bool = False  # so a further value may end the clash


def config_key_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a key that now says whether its flag is given, or now holds the value to store."""
    old, new = pair.old.key_means_given, pair.new.key_means_given
    if pair.alike and pair.commands.reads_keys and old != new:
        meanings = {True: "whether the flag is given", False: "the value to store"}
        message = f"its config key now holds {meanings[new]}"
        uses = probes.from_config(pair.path, pair.old) if pair.path[0].options.config else ()
        yield pair.change(Verdict.BREAKING, message, "x-dest", meanings[old], meanings[new], uses)


def lifetime_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a lower layer's value that now goes, or now stays, when another variant is picked."""
    commands = pair.commands
    is_first = (
        pair.new is commands.partners(pair.old)[0] and pair.old is commands.partners(pair.new)[0]
    )
    if not (commands.has_layers and pair.stores and is_first):
        return
    old, new = _goes_with(commands.old, pair.old), _goes_with(commands.new, pair.new)
    before = {commands.new_names[name] for name in old if name in commands.new_names}
    after = {name for name in new if name in commands.old_names}
    several = max(len(commands.partners(pair.old)), len(commands.partners(pair.new))) > 1
    several |= len(commands.old.namesakes[pair.old.name]) > 1
    if before != after and several:
        fates = {True: "set aside", False: "kept"}
        goes = bool(after - before)
        message = f"its value is now {fates[goes]} when a higher source picks another variant"
        yield pair.change(Verdict.BREAKING, message, "", fates[not goes], fates[goes])


def clash_changed(pair: CommandPair) -> Iterator[Change]:
    """Report a clash between two sources in which the lower now gives way, or no longer does."""
    for clash in (*_groups(pair), *_rules(pair)) if pair.has_layers else ():
        if clash.old == bool(clash.new):
            continue
        if clash.new:
            message = "in a clash between two sources, the lower now gives way"
        elif clash.new is None:
            message = "a lower source's value that was set aside may now be used"
        else:
            message = "a clash between two sources is now an error"
        before = Side(_WAYS[clash.old], clash.old_place)
        after = Side(None if clash.new is None else _WAYS[clash.new], clash.new_place)
        arguments = [each for name in clash.names for each in pair.old.namesakes.get(name, ())]
        dests = tuple(argument.dest for argument in arguments)
        uses = _in_two_layers(pair, arguments)
        element = pair.element(clash.element)
        change = Change(breaks_if(clash.old), element, message, before, after, uses, dests)
        can_be_undone = clash.tests_values or any(map(_can_be_withdrawn, arguments))
        yield change.unless(_UNDONE if can_be_undone else None)


def _can_be_withdrawn(argument: Argument) -> bool:
    """Return whether a higher source can take back what a lower one gave the argument."""
    is_switch = isinstance(argument.reader, r.Switch)
    return is_switch or takes_null(argument) or bool(argument.guards or argument.section)


def _goes_with(command: Command, argument: Argument) -> set[str]:
    """Return the selectors that set its value aside by picking another variant."""
    holder = command.holder_of(argument)
    if holder is None:
        return set()
    own = [] if argument.outlasts_variant else argument.variants[len(holder.variants) :]
    return _goes_with(command, holder) | {guard.selector for guard in own if guard.selector}


def _groups(pair: CommandPair) -> Iterator[_Clash]:
    members: dict[str | None, list[ArgumentPair]] = {}
    for each in pair.arguments:
        members.setdefault(each.old.group, []).append(each)
    for group in pair.old.groups:
        kept = members.get(group.name, [])
        if not group.exclusive or len(kept) < 2:
            continue
        home = pair.new.group_of(kept[0].new)
        together = home and home.exclusive and all(each.new.group == home.name for each in kept)
        yield _Clash(
            f"group {group.name}",
            tuple(each.old.name for each in kept),
            pair.old.options.gives_way,
            pair.new.options.gives_way if together else None,
            group.location,
            home.location if home and together else pair.new.location,
        )


def _rules(pair: CommandPair) -> Iterator[_Clash]:
    news: dict[str, Rule] = {}
    for rule in sorted(pair.new.rules, key=lambda rule: bool(rule.giving_way)):
        news[repr(rule.schema)] = rule
    for old in pair.old.rules:
        new = news.get(repr(renamed_rule(pair, old.schema)))
        if all(name in pair.new_names for name in old.giving_way):
            yield _Clash(
                "rule",
                tuple(dict.fromkeys([*old.giving_way, *old.names])),
                bool(old.giving_way),
                bool(new.giving_way) if new else None,
                old.location,
                new.location if new else pair.new.location,
                tests_values=any(tests_of(name, old.schema) for name in old.names),
            )


def _in_two_layers(pair: CommandPair, arguments: list[Argument]) -> Iterator[Probe]:
    """Yield probes that give one argument in a file or a variable, and another as a flag."""
    config_flag = pair.old_path[0].options.config[:1]
    for low, high in itertools.permutations(arguments, 2):
        lows = probes.typed_values(pair.old, low)[:_FEW]
        for lower, higher in itertools.product(lows, probes.typed_values(pair.old, high)[:_FEW]):
            given, text = {high.name: higher.value}, spell_variable(low, lower.value)
            if config_flag:
                words = (*higher.words, *config_flag)
                yield Probe(pair.old_path, given, words=words, config={low.name: lower.value})
            elif low.env and text:
                yield Probe(pair.old_path, given, words=tuple(higher.words), env={low.env: text})


ARGUMENT_RULES = (config_key_changed, lifetime_changed)
RULES = (clash_changed,)
