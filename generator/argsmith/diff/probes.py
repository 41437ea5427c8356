"""Ways to use an argument, for rules to offer as evidence."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from argsmith.analysis.samples import argument_samples, is_opaque
from argsmith.analysis.spelling import spell_argument, spell_variable
from argsmith.diff.change import Probe
from argsmith.diff.pairing import ArgumentPair
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.values import Json, ValueSchema

_FEW = 4


@dataclass(frozen=True)
class TypedValue:
    """A value of an argument, and the words that give it."""

    value: Json
    words: list[str]


def typed_values(command: Command, argument: Argument, *others: ValueSchema) -> list[TypedValue]:
    """Return those of the argument's samples that can be typed on a command line."""
    found = []
    if argument.stores:
        for value in argument_samples(argument, *others):
            words = spell_argument(argument, value, modern=command.modern)
            if words:
                found.append(TypedValue(value, words))
    return found


def giving(path: tuple[Command, ...], argument: Argument, *, refused: bool) -> Iterator[Probe]:
    """Yield probes that give the argument on the command line, in the usual way."""
    for typed in typed_values(path[-1], argument):
        yield Probe(path, {argument.name: typed.value}, refused=refused)
    if argument.flags:
        yield from with_flag(path, argument, argument.label, argument.label, refused=refused)


def leaving_out(path: tuple[Command, ...], *names: str, refused: bool = False) -> list[Probe]:
    """Return the probe that gives nothing, and keeps these members off the line."""
    return [Probe(path, absent=frozenset(names), refused=refused)]


def with_flag(
    path: tuple[Command, ...], argument: Argument, flag: str, written: str, *, refused: bool
) -> Iterator[Probe]:
    """Yield uses of one of the argument's flags, with `written` in its place."""
    if isinstance(argument.reader, r.ShowHelp | r.ShowVersion):
        yield Probe(path, words=(written,), refused=refused)
    usual = argument.negative_flags[0] if flag in argument.negative_flags else argument.label
    uses = [t for t in typed_values(path[-1], argument) if t.words[0].partition("=")[0] == usual]
    for typed in uses[:_FEW]:
        first, *rest = typed.words
        words = (written + first.removeprefix(usual), *rest)
        yield Probe(path, {argument.name: typed.value}, words=words, refused=refused)
    if argument.nargs in ("?", "*") and argument.flags:
        yield Probe(path, words=(written,), refused=refused)
    if argument.value_reader and not uses and not is_opaque(argument):
        # No value says which word gives it, as with the converter `bool`.
        word = next(iter(argument.value_reader.named_words), "True")
        yield Probe(path, words=(written, word), refused=refused)


def every_use(pair: ArgumentPair) -> Iterator[Probe]:
    """Yield the ways in which a change in how words are read may show."""
    old = pair.old
    if is_opaque(old) or is_opaque(pair.new):
        return
    uses = typed_values(pair.commands.old, old, pair.new.schema)
    usual = [Probe(pair.path, {old.name: typed.value}) for typed in uses]
    yield from usual[:_FEW]
    values = argument_samples(old)
    given = {old.name: values[0]} if values else {}
    for words in _odd_uses(pair, uses):
        yield Probe(pair.path, given, words=words)
    yield from usual[_FEW:]


def from_environment(
    path: tuple[Command, ...], argument: Argument, variable: str | None
) -> Iterator[Probe]:
    """Yield probes that give the argument through this variable."""
    for value in _default_last(argument):
        text = spell_variable(argument, value)
        if variable and text:
            yield Probe(path, {argument.name: value}, env={variable: text})


def from_config(path: tuple[Command, ...], argument: Argument) -> Iterator[Probe]:
    """Yield probes that give the argument through a config file."""
    for value in _default_last(argument):
        yield Probe(path, {argument.name: value}, config={argument.name: value})


def _odd_uses(pair: ArgumentPair, uses: list[TypedValue]) -> Iterator[tuple[str, ...]]:
    """Yield the bare flag, a repeated use, and words that may mean true, false or null."""
    flag = () if pair.old.positional else (pair.old.label,)
    if flag:
        yield flag
    if uses:
        yield *uses[0].words, *uses[0].words
    readers = [reader for reader in (pair.old.value_reader, pair.new.value_reader) if reader]
    named = itertools.chain.from_iterable(reader.named_words for reader in readers)
    for word in dict.fromkeys(["False", *named, "0"]):
        yield *flag, word
    if flag:
        yield (f"{pair.old.label}=false",)


def _default_last(argument: Argument) -> list[Json]:
    default = argument.default.value if argument.default else None
    return sorted(argument_samples(argument), key=lambda value: value == default)
