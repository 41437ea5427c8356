"""Rules about which subcommands a command has, and how one is chosen."""

from collections.abc import Iterator

from argsmith.diff import doubts, probes
from argsmith.diff.change import Change, Probe, Side, listing
from argsmith.diff.pairing import CommandPair
from argsmith.diff.verdict import Verdict, breaks_if
from argsmith.model.commands import Command


def subcommand_removed(pair: CommandPair) -> Iterator[Change]:
    """Report each subcommand that only the old command has."""
    for old in pair.old.subcommands:
        if old.name not in pair.new_names:
            before, after = Side(listing(_names(old)), old.location), Side(None, pair.new.location)
            uses = [Probe((*pair.old_path, old), refused=True)]
            message = "the subcommand was removed"
            yield Change(
                Verdict.BREAKING, pair.element(old.name), message, before, after, uses, _dests(pair)
            )


def subcommand_added(pair: CommandPair) -> Iterator[Change]:
    """Report each subcommand that only the new command has."""
    for new in pair.new.subcommands:
        if new.name not in pair.old_names:
            before, after = Side(None, pair.old.location), Side(listing(_names(new)), new.location)
            element = pair.element(new.name)
            change = Change(Verdict.SAFE, element, "the subcommand is new", before, after)
            risk = pair.modules.new_code.startup.risk_in_command(new)
            yield change.unless(doubts.about_expression(risk) or _doubt_about_chooser(pair))


def subcommand_renamed(pair: CommandPair) -> Iterator[Change]:
    """Report a subcommand that has another name or other aliases."""
    old, new = _names(pair.old), _names(pair.new)
    same_name = pair.old.name == pair.new.name
    if pair.parent is None or (same_name and set(old) == set(new)):
        return
    dests = _dests(pair.parent)
    lost = [name for name in old if name not in new]
    uses = []
    if lost:
        message = f"`{lost[0]}` no longer chooses it"
        uses = [Probe(pair.old_path, alias=name, refused=True) for name in lost]
    elif same_name:
        message = "it has more aliases"
    else:
        if pair.old.modern and dests:  # the modern style stores the name, whichever alias is typed
            uses.append(Probe(pair.old_path))
        if pair.old_path[0].options.config:
            uses.append(Probe(pair.old_path, config={}))
        message = "its name changed"
        if uses:
            message += " in the namespace or in config files"
    yield pair.change(
        breaks_if(bool(uses)), message, "x-command", listing(old), listing(new), uses, dests
    )


def chooser_changed(pair: CommandPair) -> Iterator[Change]:
    """Report a change in whether a subcommand is required, or in the attribute that names it."""
    old, new = pair.old.subparsers, pair.new.subparsers
    keywords = "x-parser.commands x-parser"
    if new and new.required != bool(old and old.required):
        before, after = ("optional", "required") if new.required else ("required", "optional")
        names = [command.name for command in pair.old.subcommands]
        uses = probes.leaving_out(pair.old_path, *names, refused=True)
        message = f"a subcommand is now {after}"
        yield pair.change(breaks_if(new.required), message, keywords, before, after, uses)
    if old and new and old.dest != new.dest:
        old_dest = f"args.{old.dest}" if old.dest else None
        new_dest = f"args.{new.dest}" if new.dest else None
        uses = [Probe(child.old_path) for child in pair.subcommands]
        message = "the attribute that names the subcommand changed"
        verdict = breaks_if(bool(old_dest))
        change = pair.change(verdict, message, keywords, old_dest, new_dest, uses, _dests(pair))
        yield change.unless(_doubt_about_chooser(pair))


def _doubt_about_chooser(pair: CommandPair) -> str | None:
    """Return why a step may notice a new attribute that names the subcommand."""
    subparsers = pair.new.subparsers
    if subparsers and subparsers.dest and not _dests(pair):
        return doubts.about_attribute(pair, subparsers.dest)
    return None


def _names(command: Command) -> tuple[str, ...]:
    return command.name, *command.aliases


def _dests(pair: CommandPair) -> tuple[str, ...]:
    """Return the attribute that named the chosen subcommand, if one did."""
    subparsers = pair.old.subparsers
    return (subparsers.dest,) if subparsers and subparsers.dest else ()


RULES = (subcommand_removed, subcommand_added, subcommand_renamed, chooser_changed)
