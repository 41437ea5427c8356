"""Rules about which arguments a command has, in what order, and what they share."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from argsmith.analysis.tree import enabling
from argsmith.diff import doubts, probes
from argsmith.diff.change import Change, Probe, Side, listing
from argsmith.diff.flag_table import flags_of
from argsmith.diff.pairing import CommandPair, is_needed, label_in, place, positionals
from argsmith.diff.presence import added_arguments, removed_arguments
from argsmith.diff.rules.arguments import default_text, misreads_default
from argsmith.diff.verdict import Verdict, may_break_if
from argsmith.model.arguments import Argument, default_owner
from argsmith.model.commands import Command
from argsmith.model.values import Json


@dataclass(frozen=True)
class _Owner:
    """An argument that sets an attribute."""

    argument: Argument
    depth: int  # of its command


def argument_removed(pair: CommandPair) -> Iterator[Change]:
    """Report each argument that only the old command has."""
    for old in removed_arguments(pair):
        if not old.section:
            before, after = Side(_names(old), old.location), Side(None, pair.new.location)
            giving = probes.giving(pair.old_path, old, refused=True)
            uses = chain(giving, probes.leaving_out(pair.old_path))
            element, message = pair.element(label_in(old, old.variants)), removal_message(pair, old)
            yield Change(
                Verdict.BREAKING, element, message, before, after, uses, (old.dest,), enabling(old)
            )


def argument_added(pair: CommandPair) -> Iterator[Change]:
    """Report each argument that only the new command has."""
    for new in added_arguments(pair):
        if not new.section:
            message = "it is new and required" if is_needed(new) else "it is new"
            if misreads_default(new):
                message += ", and its default is not a valid word"
            if is_needed(new) and pair.reaches(new):
                verdict = Verdict.MAY_BREAK if pair.new.conditions(new) else Verdict.BREAKING
            else:
                verdict = may_break_if(misreads_default(new))
            before, after = Side(None, pair.old.location), Side(_names(new), new.location)
            uses = probes.leaving_out(pair.old_path, refused=True)
            element = pair.element(label_in(new, new.variants))
            change = Change(
                verdict, element, message, before, after, uses, (), pair.context_of(new)
            )
            yield change.unless(doubts.about_new_arguments(pair, [new]))


def positionals_changed(pair: CommandPair) -> Iterator[Change]:
    """Report words that may go elsewhere. Only a new last positional leaves them in place."""
    kept = _kept_slots(pair)
    slots = _slots(pair.new)
    moved = [slot.name if slot else None for slot in slots[: len(kept)]] != kept
    added = slots[len(kept) :]
    if None in added:  # a first subcommand is told from a positional only by counting
        crowded = any(each.nargs in ("?", "*", "+", "...") for each in positionals(pair.new))
    else:
        crowded = any(slot and slot.nargs == "..." for slot in added)
    if moved or crowded:
        old, new = _slot_labels(pair.old), _slot_labels(pair.new)
        message = "words without a flag may go to another positional"
        dests = tuple(argument.dest for argument in pair.old.arguments)
        yield pair.change(
            Verdict.MAY_BREAK, message, "properties", old, new, _with_positionals(pair), dests
        )


def order_changed(pair: CommandPair) -> Iterator[Change]:
    """Report arguments that are declared in another order."""
    # A variant that comes or goes moves nothing, and a rename has its own finding.
    kept = [each for each in pair.arguments if not each.is_renamed]
    positions = {id(argument): index for index, argument in enumerate(pair.new.arguments)}
    in_new_order = sorted(kept, key=lambda each: positions[id(each.new)])
    old = list(dict.fromkeys(each.new.name for each in kept))
    new = list(dict.fromkeys(each.new.name for each in in_new_order))
    moved = [index for index in range(len(old)) if old[index] != new[index]]
    if moved:
        span = slice(moved[0], moved[-1] + 1)
        message = "help and the namespace list the arguments in another order"
        before, after = listing(old[span]), listing(new[span])
        arguments = [each for name in new[span] for each in pair.new.namesakes[name]]
        change = pair.change(Verdict.SAFE, message, "properties", before, after)
        yield change.unless(doubts.about_order(pair, arguments))


def shared_dest_changed(pair: CommandPair) -> Iterator[Change]:
    """Report an attribute whose default may now come from another of its arguments."""
    new_owners = _owners(pair.new_path)
    dests = {argument.dest for argument in (*pair.old.arguments, *pair.new.arguments)}
    for dest, old in _owners(pair.old_path).items():
        new = new_owners.get(pair.moved_attributes.get(dest, dest), [])
        if dest in dests and len(new) > 1 and not _keeps_default(old, new, modern=pair.new.modern):
            before = Side(listing(each.argument.label for each in old), old[0].argument.location)
            after = Side(listing(each.argument.label for each in new), new[-1].argument.location)
            message = "other arguments share it, so it may get another default"
            uses = chain(probes.leaving_out(pair.old_path), _given_to_parent(pair, old))
            yield Change(
                Verdict.MAY_BREAK,
                pair.element(f"args.{dest}"),
                message,
                before,
                after,
                uses,
                (dest,),
            )


def variable_shared(pair: CommandPair) -> Iterator[Change]:
    """Report a variable that users already set for one argument, and that now reaches another."""
    owners: dict[str, Argument] = {}
    for command in (*pair.old_path, *(path[-1] for path in pair.old.walk())):
        owners |= {argument.env: argument for argument in command.arguments if argument.env}
    unchanged = {each.new.name for each in pair.arguments if each.old.env == each.new.env}
    unchanged |= {each.old.name for each in pair.arguments if each.is_given_through_section}
    for new in pair.new.arguments:
        owner = owners.get(new.env or "")
        if owner and new.name not in unchanged and not _was_in_another_variant(pair, new):
            before = Side(owner.label, place(owner, "x-env"))
            after = Side(new.label, place(new, "x-env"))
            message = f"it now reads `{new.env}`, which was meant for `{owner.label}`"
            yield Change(Verdict.BREAKING, pair.element(new.label), message, before, after)


def removal_message(pair: CommandPair, old: Argument) -> str:
    """Return what is said of an argument or a section that is gone."""
    if old.name in pair.new_names:
        return "it now belongs to another variant"
    names = {removal.old.name for removal in pair.new.removals}
    is_listed = any(".".join(old.path[: end + 1]) in names for end in range(len(old.path)))
    if is_listed and pair.old_path[0].options.config:
        return "it was removed: its flag is an error, but config files that have its key still load"
    return "it was removed"


def _was_in_another_variant(pair: CommandPair, new: Argument) -> bool:
    """Return whether an old option of its name had its variable, which goes to the one in use."""
    namesakes = pair.old.namesakes.get(pair.old_names.get(new.name, ""), ())
    return any(old.env == new.env for old in namesakes)


def _names(argument: Argument) -> str:
    return listing(flags_of(argument)) or argument.name


def _slots(command: Command) -> list[Argument | None]:
    """Return the positionals in order, with None where the subcommand is named."""
    slots: list[Argument | None] = list(command.arguments)
    if command.subparsers:
        slots.insert(command.subparsers.position, None)
    return [slot for slot in slots if slot is None or slot.positional]


def _slot_labels(command: Command) -> str | None:
    return listing(slot.label if slot else "COMMAND" for slot in _slots(command))


def _kept_slots(pair: CommandPair) -> list[str | None]:
    """Return the new names of the slots that both commands have, in their old order."""
    remaining = [slot.name if slot else None for slot in _slots(pair.new)]
    surviving = [slot for slot in _slots(pair.old) if slot is None or slot.name in pair.new_names]
    names = [pair.new_names[slot.name] if slot else None for slot in surviving]
    return [name for name in names if name in remaining]


def _with_positionals(pair: CommandPair) -> Iterator[Probe]:
    """Yield probes in which each positional has a value of its own."""
    given: dict[str, Json] = {}
    for index, argument in enumerate(positionals(pair.old)):
        values = [typed.value for typed in probes.typed_values(pair.old, argument)]
        fresh = [value for value in values if value not in given.values()] or values[index:]
        if fresh:
            given[argument.name] = fresh[0]
    yield Probe(pair.old_path, given)
    if pair.old.subcommands:
        yield Probe(pair.old_path, given | {pair.old.subcommands[0].name: {}})


def _owners(path: tuple[Command, ...]) -> dict[str, list[_Owner]]:
    owners: dict[str, list[_Owner]] = {}
    for depth, command in enumerate(path):
        for argument, *_ in command.namesakes.values():  # those of other variants never meet it
            if default_text(argument) is not None:
                owners.setdefault(argument.dest, []).append(_Owner(argument, depth))
    return owners


def _keeps_default(old: list[_Owner], new: list[_Owner], *, modern: bool) -> bool:
    if [(o.depth, o.argument.name) for o in old] == [(o.depth, o.argument.name) for o in new]:
        return True  # each one's own default has its own rule
    olds, news = [owner.argument for owner in old], [owner.argument for owner in new]
    if any(argument.read_only for argument in olds + news):
        return False
    if len({owner.depth for owner in old + new}) == 1:
        before, after = default_owner(olds, modern=modern), default_owner(news, modern=modern)
        return default_text(before) == default_text(after)
    # Under stock, a subcommand's default replaces even a value given to its parent.
    return modern and len({default_text(argument) for argument in olds + news}) == 1


def _given_to_parent(pair: CommandPair, owners: list[_Owner]) -> Iterator[Probe]:
    """Yield probes that give the parent's argument, followed by this subcommand."""
    path = pair.old_path[:-1]
    for owner in owners:
        if owner.depth == len(path) - 1:
            for typed in probes.typed_values(path[-1], owner.argument):
                yield Probe(path, {owner.argument.name: typed.value, pair.old.name: {}})


RULES = (
    argument_removed,
    argument_added,
    positionals_changed,
    order_changed,
    shared_dest_changed,
    variable_shared,
)
