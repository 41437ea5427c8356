"""The rule about a parser that reads the command line before the command's own does."""

from collections.abc import Iterator

from argsmith.diff import doubts
from argsmith.diff.change import Change, code, listing
from argsmith.diff.flag_table import FlagTable
from argsmith.diff.harmless import keeps_text
from argsmith.diff.pairing import CommandPair, positionals
from argsmith.diff.verdict import Verdict
from argsmith.execution.in_process import commands_run
from argsmith.model.commands import Command

_KEYWORDS = "x-parser.first x-parser"


def first_parser_changed(pair: CommandPair) -> Iterator[Change]:
    """Report another first parser, or one that takes other words or supplies other defaults."""
    if pair.parent:
        return
    old_name, new_name = pair.old.options.first, pair.new.options.first
    if old_name != new_name:
        message = "another parser reads the command line first, and sets the defaults"
        yield pair.change(Verdict.MAY_BREAK, message, _KEYWORDS, code(old_name), code(new_name))
    elif old_name:
        _, old = commands_run(pair.modules.old, pair.old)
        _, new = commands_run(pair.modules.new, pair.new)
        yield from _taken_flags(pair, old, new)
        yield from _taken_words(pair, old, new)
        yield from _supplied_defaults(pair, old, new)
        yield from _reread_defaults(pair, new)
        yield from _replaced_defaults(pair, new)


def _taken_flags(pair: CommandPair, old: Command, new: Command) -> Iterator[Change]:
    """Report each flag of the command that the first parser used to leave alone."""
    before, after = FlagTable((old,)), FlagTable((new,))
    for below in pair.walk():
        table = FlagTable(below.old_path)
        for flag in table.flags:
            words = [flag.text, *table.working_abbreviations(flag)]
            taken = [word for word in words if after.matches(word) and not before.matches(word)]
            if taken:
                message = f"the first parser now takes `{taken[0]}`"
                rivals = listing(match.text for match in after.matches(taken[0]))
                uses = flag.typed_as(taken[0], refused=False)
                yield below.change(
                    Verdict.MAY_BREAK, message, _KEYWORDS, flag.text, rivals, uses, flag.dests
                )


def _taken_words(pair: CommandPair, old: Command, new: Command) -> Iterator[Change]:
    """Report a first parser that may take more of the words that have no flag."""
    counts = {argument.name: argument.nargs for argument in old.arguments}
    wider = [each for each in new.arguments if counts.get(each.name, each.nargs) != each.nargs]
    added = positionals(new)[len(positionals(old)) :]
    names = [argument.label for argument in (*wider, *added)]
    known = {name for each in old.subcommands for name in (each.name, *each.aliases)}
    names += [n for each in new.subcommands for n in (each.name, *each.aliases) if n not in known]
    if names:
        message = "the first parser may take words that it used to leave"
        yield pair.change(Verdict.MAY_BREAK, message, _KEYWORDS, None, listing(names))


def _supplied_defaults(pair: CommandPair, old: Command, new: Command) -> Iterator[Change]:
    """Report each attribute that the first parser now supplies, or no longer, if that shows."""
    before, after, own = _dests(old), _dests(new), _dests(pair.old)
    for dest in sorted(before ^ after):
        doubt = "the command has it too" if dest in own else doubts.about_attribute(pair, dest)
        if doubt:
            verb = "now supplies" if dest in after else "no longer supplies"
            message = f"the first parser {verb} `args.{dest}`, and {doubt}"
            sides = (None, dest) if dest in after else (dest, None)
            yield pair.change(Verdict.MAY_BREAK, message, _KEYWORDS, *sides)


def _reread_defaults(pair: CommandPair, first: Command) -> Iterator[Change]:
    """Report each argument that now reads a text from the first parser as one of its words."""
    supplied = _dests(first)
    for argument in pair.new.arguments:
        was_read = any(each.value_reader for each in pair.partners(argument))
        if argument.dest not in supplied or not argument.value_reader or was_read:
            continue
        if not keeps_text(argument):
            message = f"`{argument.label}` may now convert what the first parser supplies"
            yield pair.change(Verdict.MAY_BREAK, message, _KEYWORDS, None, argument.label)


def _replaced_defaults(pair: CommandPair, first: Command) -> Iterator[Change]:
    """Report each new argument of a subcommand whose default replaces what `first` supplies."""
    supplied = _dests(first)
    _, *subcommands = pair.walk()
    for below in subcommands:
        for argument in below.new.arguments:
            if argument.dest in supplied and not below.partners(argument):
                message = f"the default of `{argument.label}` replaces the first parser's value"
                yield below.change(Verdict.MAY_BREAK, message, _KEYWORDS, None, argument.label)


def _dests(root: Command) -> set[str]:
    return {argument.dest for path in root.walk() for argument in path[-1].arguments}


RULES = (first_parser_changed,)
