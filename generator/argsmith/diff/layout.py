"""Rules about which arguments and subcommands a command has, and in what order."""

from collections.abc import Iterator
from itertools import chain

from argsmith.diff import probes
from argsmith.diff.arguments import default_of, misread
from argsmith.diff.change import Change, Probe, Side, listing
from argsmith.diff.flags import flags_of
from argsmith.diff.pairing import CommandPair, place, positionals
from argsmith.model.arguments import Argument, default_owner
from argsmith.model.commands import Command
from argsmith.model.values import Json

Owner = tuple[int, Argument]  # of an attribute, with how deep its command is


def argument_removed(pair: CommandPair) -> Iterator[Change]:
    for old in (a for a in pair.old.arguments if a.name not in pair.new_names):
        sides = Side(_names(old), old.location), Side(None, pair.new.location)
        uses = chain(
            probes.giving(pair.old_path, old, refused=True), probes.leaving_out(pair.old_path)
        )
        yield Change(True, pair.element(old.label), "it was removed", *sides, uses, (old.dest,))


def argument_added(pair: CommandPair) -> Iterator[Change]:
    for new in (a for a in pair.new.arguments if a.name not in pair.old_names):
        sides = Side(None, pair.old.location), Side(_names(new), new.location)
        message = "it is new and required" if new.required else "it is new"
        message += ", and its default is not a valid word" * misread(new)
        uses = probes.leaving_out(pair.old_path, refused=True)
        yield Change(new.required or misread(new), pair.element(new.label), message, *sides, uses)


def positionals_changed(pair: CommandPair) -> Iterator[Change]:
    """Only a new last one leaves the words of a working command line where they were."""
    old = [slot for slot in _slots(pair.old) if slot is None or slot.name in pair.new_names]
    kept = [pair.new_names[slot.name] if slot else None for slot in old]
    new = _slots(pair.new)
    names = [slot.name if slot else None for slot in new]
    kept = [name for name in kept if name in names]
    added = new[len(kept) :]
    moved = names[: len(kept)] != kept
    if None in added:  # a first subcommand is told from a positional only by counting
        crowded = any(a.nargs in ("?", "*", "+", "...") for a in positionals(pair.new))
    else:
        crowded = any(a and a.nargs == "..." for a in added)
    if moved or crowded:
        texts = [
            listing(s.label if s else "COMMAND" for s in _slots(c)) for c in (pair.old, pair.new)
        ]
        message = "words without a flag may go to another positional"
        dests = tuple(argument.dest for argument in pair.old.arguments)
        yield pair.change(True, message, "properties", texts[0], texts[1], _filled(pair), dests)


def order_changed(pair: CommandPair) -> Iterator[Change]:
    old = [pair.new_names[a.name] for a in pair.old.arguments if a.name in pair.new_names]
    new = [a.name for a in pair.new.arguments if a.name in pair.old_names]
    moved = [index for index, (a, b) in enumerate(zip(old, new, strict=True)) if a != b]
    if moved:
        texts = [listing(names[moved[0] : moved[-1] + 1]) for names in (old, new)]
        message = "help and the namespace list the arguments in another order"
        yield pair.change(False, message, "properties", texts[0], texts[1])


def shared_dest_changed(pair: CommandPair) -> Iterator[Change]:
    """Of the arguments that share an attribute, only one supplies the default."""
    before, after = _owners(pair.old_path), _owners(pair.new_path)
    own = {a.dest for a in pair.new.arguments} | {a.dest for a in pair.old.arguments}
    for dest, old in before.items():
        new = after.get(dest, [])
        if dest in own and len(new) > 1 and not _keeps_default(old, new, modern=pair.new.modern):
            texts = [listing(argument.label for _, argument in side) for side in (old, new)]
            sides = Side(texts[0], old[0][1].location), Side(texts[1], new[-1][1].location)
            message = "other arguments share it, so it may get another default"
            uses = chain(probes.leaving_out(pair.old_path), _given_above(pair, old))
            yield Change(True, pair.element(f"args.{dest}"), message, *sides, uses, (dest,))


def variable_shared(pair: CommandPair) -> Iterator[Change]:
    """A variable that users already set for one argument now reaches another too."""
    owners = {a.env: a for command in pair.old_path for a in command.arguments if a.env}
    owners |= {a.env: a for path in pair.old.walk() for a in path[-1].arguments if a.env}
    for new in pair.new.arguments:
        old = pair.old.members.get(pair.old_names.get(new.name, ""))
        if new.env in owners and not (isinstance(old, Argument) and old.env == new.env):
            owner = owners[new.env]
            sides = Side(owner.label, place(owner, "x-env")), Side(new.label, place(new, "x-env"))
            message = f"it now reads `{new.env}`, which was meant for `{owner.label}`"
            yield Change(True, pair.element(new.label), message, *sides)


def subcommand_removed(pair: CommandPair) -> Iterator[Change]:
    for old in (c for c in pair.old.subcommands if c.name not in pair.new_names):
        sides = Side(_names(old), old.location), Side(None, pair.new.location)
        uses = [Probe((*pair.old_path, old), refused=True)]
        message = "the subcommand was removed"
        yield Change(True, pair.element(old.name), message, *sides, uses, _chosen(pair))


def subcommand_added(pair: CommandPair) -> Iterator[Change]:
    for new in (c for c in pair.new.subcommands if c.name not in pair.old_names):
        sides = Side(None, pair.old.location), Side(_names(new), new.location)
        yield Change(False, pair.element(new.name), "the subcommand is new", *sides)


def subcommand_renamed(pair: CommandPair) -> Iterator[Change]:
    old, new = (pair.old.name, *pair.old.aliases), (pair.new.name, *pair.new.aliases)
    if pair.parent is None or (old[0], set(old)) == (new[0], set(new)):
        return
    lost = [name for name in old if name not in new]
    uses = [Probe(pair.old_path, alias=name, refused=True) for name in lost]
    message = f"`{lost[0]}` no longer chooses it" if lost else "it has more aliases"
    if not lost and old[0] != new[0]:
        stored = pair.old.modern and _chosen(pair.parent)
        uses += [Probe(pair.old_path)] if stored else []
        uses += [Probe(pair.old_path, config={})] if pair.old_path[0].options.config else []
        message = "its name changed" + (" in the namespace or in config files" if uses else "")
    texts = listing(old), listing(new)
    yield pair.change(bool(uses), message, "x-command", *texts, uses, _chosen(pair.parent))


def chooser_changed(pair: CommandPair) -> Iterator[Change]:
    old, new = pair.old.subparsers, pair.new.subparsers
    keywords = "x-parser.commands x-parser"
    was_required = bool(old and old.required)
    if new and new.required != was_required:
        names = [command.name for command in pair.old.subcommands]
        uses = probes.leaving_out(pair.old_path, *names, refused=True)
        texts = [
            "required" if required else "optional" for required in (was_required, new.required)
        ]
        message = f"a subcommand is now {texts[1]}"
        yield pair.change(new.required, message, keywords, texts[0], texts[1], uses)
    if old and new and old.dest != new.dest:
        dests = [
            f"args.{subparsers.dest}" if subparsers.dest else None for subparsers in (old, new)
        ]
        uses = [Probe(child.old_path) for child in pair.subcommands]
        message = "the attribute that names the subcommand changed"
        breaking = old.dest is not None
        yield pair.change(breaking, message, keywords, dests[0], dests[1], uses, _chosen(pair))


def _names(member: Argument | Command) -> str | None:
    if isinstance(member, Command):
        return listing((member.name, *member.aliases))
    return listing(flags_of(member)) or member.name


def _chosen(pair: CommandPair) -> tuple[str, ...]:
    subparsers = pair.old.subparsers
    return (subparsers.dest,) if subparsers and subparsers.dest else ()


def _slots(command: Command) -> list[Argument | None]:
    """The positionals in order, with None where the subcommand is named."""
    slots: list[Argument | None] = list(command.arguments)
    if command.subparsers:
        slots.insert(command.subparsers.position, None)
    return [slot for slot in slots if slot is None or slot.positional]


def _filled(pair: CommandPair) -> Iterator[Probe]:
    """Lines on which each positional has a value of its own."""
    given: dict[str, Json] = {}
    for index, argument in enumerate(positionals(pair.old)):
        values = [value for value, _ in probes.spellings(pair.old_path, argument)]
        fresh = [value for value in values if value not in given.values()] or values[index:]
        if fresh:
            given[argument.name] = fresh[0]
    yield Probe(pair.old_path, given)
    for command in pair.old.subcommands[:1]:
        yield Probe(pair.old_path, given | {command.name: {}})


def _owners(path: tuple[Command, ...]) -> dict[str, list[Owner]]:
    owners: dict[str, list[Owner]] = {}
    for level, command in enumerate(path):
        for argument in command.arguments:
            if argument.stores or default_of(argument):
                owners.setdefault(argument.dest, []).append((level, argument))
    return owners


def _keeps_default(old: list[Owner], new: list[Owner], *, modern: bool) -> bool:
    names = [[(level, argument.name) for level, argument in side] for side in (old, new)]
    if names[0] == names[1]:
        return True  # each one's own default has its own rule
    if any(argument.read_only for _, argument in (*old, *new)):
        return False
    if len({level for level, _ in (*old, *new)}) == 1:
        suppliers = (default_owner([a for _, a in side], modern=modern) for side in (old, new))
        return len(set(map(default_of, suppliers))) == 1
    # Under stock, a subcommand's default replaces even a value given to its parent.
    return modern and len({default_of(argument) for _, argument in (*old, *new)}) == 1


def _given_above(pair: CommandPair, owners: list[Owner]) -> Iterator[Probe]:
    """The parent's argument, followed by this subcommand."""
    path = pair.old_path[:-1]
    for argument in (argument for level, argument in owners if level == len(path) - 1):
        for value, _ in probes.spellings(path, argument):
            yield Probe(path, {argument.name: value, pair.old.name: {}})


RULES = (
    argument_removed,
    argument_added,
    positionals_changed,
    order_changed,
    shared_dest_changed,
    variable_shared,
    subcommand_removed,
    subcommand_added,
    subcommand_renamed,
    chooser_changed,
)
