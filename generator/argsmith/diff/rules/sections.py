"""Rules about sections and variants, and about where an argument exists."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from argsmith.analysis.spelling import plain_word
from argsmith.analysis.tree import enabling
from argsmith.analysis.wording import join
from argsmith.diff import doubts, probes
from argsmith.diff.change import Change, Probe, Side, listing, shown
from argsmith.diff.pairing import ArgumentPair, CommandPair, is_needed, label_in
from argsmith.diff.presence import (
    Picks,
    added_arguments,
    removed_arguments,
    variants_gained,
    variants_lost,
)
from argsmith.diff.rules.members import removal_message
from argsmith.diff.verdict import Verdict, breaks_if
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.readers import Variant
from argsmith.model.values import identity

UNKNOWN_KEY = "no_such_key"


def section_removed(pair: CommandPair) -> Iterator[Change]:
    """Report each section that only the old command has. Its members go with it."""
    for old in removed_arguments(pair):
        if old.section:
            members = [each for each in pair.old.inside(old) if not pair.partners(each)]
            before = Side(_keys(members) or old.name, old.location)
            after = Side(None, pair.new.location)
            ways = (probes.giving(pair.old_path, each, refused=True) for each in (*members, old))
            uses = chain.from_iterable(ways)
            element, message = pair.element(label_in(old, old.variants)), removal_message(pair, old)
            yield Change(
                Verdict.BREAKING, element, message, before, after, uses, (old.dest,), enabling(old)
            )


def section_added(pair: CommandPair) -> Iterator[Change]:
    """Report each section that only the new command has. Its members come with it."""
    for new in added_arguments(pair):
        if new.section:
            needed = [each for each in _with_all_inside(pair.new, new) if _is_missed(pair, each)]
            message = "the section is new"
            if needed:
                message += f", and `{needed[0].label}` is required"
            before = Side(None, pair.old.location)
            after = Side(_keys(pair.new.inside(new)) or new.name, new.location)
            uses = probes.leaving_out(pair.old_path, refused=True)
            element = pair.element(label_in(new, new.variants))
            verdict, context = breaks_if(bool(needed)), pair.context_of(new)
            change = Change(verdict, element, message, before, after, uses, (), context)
            fresh = [each for each in _with_all_inside(pair.new, new) if not pair.partners(each)]
            yield change.unless(doubts.about_new_arguments(pair, fresh))


def section_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a section that became optional or no longer is, or is on or off by default."""
    old, new = pair.old, pair.new
    if not (old.section and new.section):
        return
    before, after = _state(old), _state(new)
    if old.schema.is_nullable and not new.schema.is_nullable:
        uses = [Probe(pair.path, {old.name: None})]
        yield pair.change(
            Verdict.BREAKING, "it can no longer be turned off", "type anyOf", before, after, uses
        )
    elif new.schema.is_nullable and not old.schema.is_nullable:
        message = f"it is now optional, so the script must expect None in `args.{new.dest}`"
        yield pair.change(Verdict.SAFE, message, "type anyOf", before, after)
    if old.is_on_by_default != new.is_on_by_default:
        message = f"it is now {'on' if new.is_on_by_default else 'off'} by default"
        uses = probes.leaving_out(pair.path, old.name, refused=True)
        yield pair.change(
            breaks_if(not is_needed(old)), message, "default type", before, after, uses
        )


def variant_removed(pair: ArgumentPair) -> Iterator[Change]:
    """Report each value that a selector no longer takes. The variant's options go with it."""
    if not pair.are_selectors:
        return
    olds, news = _variants(pair.commands.old, pair.old), _variants(pair.commands.new, pair.new)
    for key, variant in olds.items():
        if key not in news:
            message = f"the variant `{plain_word(variant.value)}` was removed"
            uses = [Probe(pair.path, {pair.old.name: variant.value}, refused=True)]
            yield pair.change(
                Verdict.BREAKING, message, "", _choices(pair.old), _choices(pair.new), uses
            )


def variant_added(pair: ArgumentPair) -> Iterator[Change]:
    """Report each value that a selector now takes. The variant's options come with it."""
    if not pair.are_selectors:
        return
    olds, news = _variants(pair.commands.old, pair.old), _variants(pair.commands.new, pair.new)
    inside = _options_by_variant(pair.commands.new, pair.new) if news.keys() - olds.keys() else {}
    for key, variant in news.items():
        if key not in olds:
            message = f"the variant `{plain_word(variant.value)}` is new"
            change = pair.change(Verdict.SAFE, message, "", _choices(pair.old), _choices(pair.new))
            options = inside.get(key, ())
            yield change.unless(doubts.about_new_arguments(pair.commands, options))


def variant_help_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a variant that has another description."""
    if not pair.are_selectors:
        return
    news = _variants(pair.commands.new, pair.new)
    for key, old in _variants(pair.commands.old, pair.old).items():
        before, after = old.description, news.get(key, old).description
        if before != after:
            message = f"the description of `{plain_word(old.value)}` changed"
            yield pair.change(Verdict.SAFE, message, "", shown(before), shown(after))


def presence_changed(pair: CommandPair) -> Iterator[Change]:
    """Report an argument that exists in other variants, or in other optional sections."""
    for each in pair.arguments:
        if each.new is pair.partners(each.old)[0]:
            yield from _lost_variants(each)
        if each.old is pair.partners(each.new)[0]:
            yield from _gained_variants(each)
        if not each.follows_its_section:
            yield from _other_sections(each)
            yield from _other_rivals(each)


def unknown_keys_changed(pair: CommandPair) -> Iterator[Change]:
    """Report a command or a section that now keeps unknown keys, or now refuses them."""
    keywords = "additionalProperties unevaluatedProperties"
    reads_config = bool(pair.old_path[0].options.config)
    if reads_config and pair.old.is_open != pair.new.is_open:
        uses = [Probe(pair.old_path, config={UNKNOWN_KEY: 1})]
        message, before, after = openness(pair.old.is_open)
        yield pair.change(breaks_if(pair.old.is_open), message, keywords, before, after, uses)
    for each in pair.arguments:
        old, new = each.old.section, each.new.section
        if old and new and old.is_open != new.is_open:
            words = each.old.label, f'{{"{UNKNOWN_KEY}": 1}}'
            uses = [Probe(pair.old_path, {each.old.name: {}}, words=words)]
            message, before, after = openness(old.is_open)
            yield each.change(breaks_if(old.is_open), message, keywords, before, after, uses)


def openness(was_open: bool) -> tuple[str, str, str]:
    """Return the message and both sides for an object that has been closed, or opened."""
    if was_open:
        return "unknown keys are now refused", "open", "closed"
    return "unknown keys are now kept", "closed", "open"


def _lost_variants(pair: ArgumentPair) -> Iterator[Change]:
    commands = pair.commands
    picks = variants_lost(commands, pair.old)
    if picks and not _section_says_so(pair):
        known = {
            commands.old_names[name]: x for name, x in picks.items() if name in commands.old_names
        }
        uses = probes.giving(pair.path, pair.old, refused=True)
        message = f"it no longer exists if {_condition(commands.new, picks)}"
        change = pair.change(
            Verdict.BREAKING, message, "", _where(pair.old), _where(pair.new), uses
        )
        element = commands.element(label_in(pair.old, pair.old.variants))
        yield replace(change, element=element, context=enabling(pair.old) | known)


def _gained_variants(pair: ArgumentPair) -> Iterator[Change]:
    commands = pair.commands
    picks = variants_gained(commands, pair.new)
    if picks and not _section_says_so(pair):
        breaking = is_needed(pair.new)
        verb = "is now required" if breaking else "now exists"
        uses = probes.leaving_out(pair.path, pair.old.name, refused=True)
        message = f"it {verb} if {_condition(commands.old, picks)}, too"
        change = pair.change(
            breaks_if(breaking), message, "", _where(pair.old), _where(pair.new), uses
        )
        change = change.unless(doubts.about_new_arguments(commands, [pair.new]))
        element = commands.element(label_in(pair.new, pair.new.variants))
        yield replace(change, element=element, context=commands.context_of(pair.new) | picks)


def _section_says_so(pair: ArgumentPair) -> bool:
    """Return whether it has only the variants of its section, which has its own finding."""
    old, new = pair.commands.old.holder_of(pair.old), pair.commands.new.holder_of(pair.new)
    if not (old and new and pair.follows_its_section):
        return False
    return (old.variants, new.variants) == (pair.old.variants, pair.new.variants)


def _other_sections(pair: ArgumentPair) -> Iterator[Change]:
    """Report an argument that has entered or left an optional section."""
    commands = pair.commands
    before, after = _where(pair.old), _where(pair.new)
    for guard in pair.new.guards:
        was_inside = pair.old.name.startswith(f"{commands.old_names.get(guard.section)}.")
        is_always_on = guard.section not in commands.old_names and not commands.is_new_to_old_lines(
            guard
        )
        if not (guard.selector or was_inside or is_always_on):
            message = f"it now exists only while `{guard.section}` is on"
            uses = probes.leaving_out(pair.path, pair.old.name)
            yield replace(
                pair.change(Verdict.BREAKING, message, "", before, after, uses),
                context=enabling(pair.old),
            )
    for guard in pair.old.guards:
        new_name = commands.new_names.get(guard.section)
        if not guard.selector and new_name and not pair.new.name.startswith(f"{new_name}."):
            message = f"it no longer turns `{guard.section}` on"
            uses = list(probes.giving(pair.path, pair.old, refused=False))
            dests = (commands.old.namesakes[guard.section][0].dest,)
            yield replace(
                pair.change(Verdict.BREAKING, message, "", before, after, uses), dests=dests
            )


def _other_rivals(pair: ArgumentPair) -> Iterator[Change]:
    """Report an argument that has entered or left a section which is in an exclusive group."""
    commands = pair.commands
    olds = _exclusive_holders(commands.old, pair.old)
    news = _exclusive_holders(commands.new, pair.new)
    if {commands.new_names.get(name) for name in olds} != set(news):
        message = "it has entered or left a section that is in an exclusive group"
        yield pair.change(Verdict.MAY_BREAK, message, "", listing(olds), listing(news))


def _exclusive_holders(command: Command, argument: Argument) -> list[str]:
    """Return the names of the sections around an argument that are in exclusive groups."""
    holder = command.holder_of(argument)
    if holder is None:
        return []
    group = command.group_of(holder)
    outer = _exclusive_holders(command, holder)
    return [*outer, holder.name] if group and group.exclusive else outer


def _is_missed(pair: CommandPair, new: Argument) -> bool:
    """Return whether a line that worked is now refused for want of this new argument."""
    return is_needed(new) and pair.reaches(new) and not pair.partners(new)


def _with_all_inside(command: Command, argument: Argument) -> Iterator[Argument]:
    yield argument
    for member in command.inside(argument):
        yield from _with_all_inside(command, member)


def _variants(command: Command, selector: Argument) -> dict[object, Variant]:
    holder = command.holder_of(selector)
    variants = holder.section.variants if holder and holder.section else ()
    return {identity(variant.value): variant for variant in variants}


def _options_by_variant(command: Command, selector: Argument) -> dict[object, list[Argument]]:
    """Return the arguments inside each variant that the selector picks, at any depth."""
    holder = command.holder_of(selector)
    found: dict[object, list[Argument]] = {}
    for argument in _with_all_inside(command, holder) if holder else ():
        for guard in argument.variants:
            if guard.selector == selector.name:
                found.setdefault(identity(guard.variant), []).append(argument)
    return found


def _choices(selector: Argument) -> str | None:
    return listing(map(plain_word, selector.choices or ()))


def _keys(members: list[Argument]) -> str | None:
    return listing(dict.fromkeys(member.key for member in members))


def _state(section: Argument) -> str:
    if not section.schema.is_nullable:
        return "always on"
    return f"optional, {'on' if section.is_on_by_default else 'off'} by default"


def _where(argument: Argument) -> str:
    parts = [
        f"{guard.selector} is {plain_word(guard.variant)}"
        if guard.selector
        else f"{guard.section} is on"
        for guard in argument.guards
    ]
    return f"if {join(parts, 'and')}" if parts else "always"


def _condition(command: Command, picks: Picks) -> str:
    labels = {name: command.namesakes[name][0].label for name in picks}
    return join([f"`{labels[name]}` is `{plain_word(x)}`" for name, x in picks.items()], "and")


ARGUMENT_RULES = (section_changed, variant_removed, variant_added, variant_help_changed)
RULES = (section_removed, section_added, presence_changed, unknown_keys_changed)
