"""Ways to use an argument, for rules to offer as evidence."""

from collections.abc import Iterator

from argsmith.analysis.samples import distinct, literal_items, samples
from argsmith.analysis.spelling import spell_argument, spell_value
from argsmith.analysis.validation import accepts
from argsmith.diff.change import Probe
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.readers import ValueReader
from argsmith.model.values import Json, ValueSchema

# The only converters whose work is known without running anything of the schema's.
_KNOWN = ("bool", "float", "int", "pathlib.Path", "str", "str.lower", "str.upper")
_FEW = 4


def opaque(argument: Argument) -> bool:
    """Whether only the schema's own code can tell which words it takes, or what they become."""
    if argument.choices_expr and literal_items(argument.choices_expr) is None:
        return True
    return argument.value_reader is not None and _converts(argument.value_reader)


def _converts(word: ValueReader) -> bool:
    return bool(word.converter and word.converter.code not in _KNOWN) or any(
        map(_converts, word.parts)
    )


def values_of(argument: Argument, *others: ValueSchema) -> list[Json]:
    """Values that the argument takes: its examples and default, then some around every limit."""
    found = list(argument.examples)
    if argument.default and argument.default.value is not None and not argument.default_problem:
        found.append(argument.default.value)
    if argument.value_reader is None and argument.const:
        const = argument.const.value
        found.insert(0, [const] if argument.action == "append_const" else const)
    if argument.action == "count":
        start = argument.default.value if argument.default else None
        found.append((start if isinstance(start, int) else 0) + 1)
    if not opaque(argument):
        listed = literal_items(argument.choices_expr) if argument.choices_expr else None
        found += [[x] if argument.takes_many else x for x in listed or ()]
        found += samples(argument.schema, *others)
    return [value for value in distinct(found) if accepts(argument.schema, value)]


def spellings(
    path: tuple[Command, ...], argument: Argument, *others: ValueSchema
) -> Iterator[tuple[Json, list[str]]]:
    """Each value that can be typed, with its words."""
    for value in values_of(argument, *others) if argument.stores else ():
        words = spell_argument(argument, value, modern=path[-1].modern)
        if words:
            yield value, words


def giving(path: tuple[Command, ...], argument: Argument, *, refused: bool) -> Iterator[Probe]:
    """The argument on the command line, in the usual way."""
    for value, _ in spellings(path, argument):
        yield Probe(path, {argument.name: value}, refused=refused)
    if argument.flags:
        yield from with_flag(path, argument, argument.label, argument.label, refused=refused)


def leaving_out(path: tuple[Command, ...], *names: str, refused: bool = False) -> list[Probe]:
    return [Probe(path, absent=frozenset(names), refused=refused)]


def with_flag(
    path: tuple[Command, ...], argument: Argument, flag: str, typed: str, *, refused: bool
) -> Iterator[Probe]:
    """Uses of one of the argument's flags, typed as `typed`."""
    if argument.action in ("help", "version"):
        yield Probe(path, words=(typed,), refused=refused)
    usual = argument.negative_flags[0] if flag in argument.negative_flags else argument.label
    count = 0
    for value, words in spellings(path, argument):
        head, sign, rest = words[0].partition("=")
        if head == usual and count < _FEW:
            count += 1
            line = (typed + sign + rest, *words[1:])
            yield Probe(path, {argument.name: value}, words=line, refused=refused)
    if argument.nargs in ("?", "*") and argument.flags:
        yield Probe(path, words=(typed,), refused=refused)
    if argument.value_reader and not count and not opaque(argument):  # no value spells its own word
        for text in list(argument.value_reader.named_words)[:1] or ["True"]:
            yield Probe(path, words=(typed, text), refused=refused)


def every_use(path: tuple[Command, ...], old: Argument, new: Argument) -> Iterator[Probe]:
    """The ways in which a change in how words are read may show."""
    if opaque(old) or opaque(new):
        return
    uses = list(spellings(path, old, new.schema))
    flag = () if old.positional else (old.label,)
    usual = [Probe(path, {old.name: value}) for value, _ in uses]
    yield from usual[:_FEW]
    given = dict(zip([old.name], values_of(old), strict=False))
    texts = [
        text for word in (old.value_reader, new.value_reader) if word for text in word.named_words
    ]
    others = [flag, *((*words, *words) for _, words in uses[:1])]
    others += [(*flag, text) for text in dict.fromkeys(["False", *texts, "0"])]
    for line in filter(None, [*others, (f"{old.label}=false",) if flag else ()]):
        yield Probe(path, given, words=line)
    yield from usual[_FEW:]


def from_environment(path: tuple[Command, ...], argument: Argument) -> Iterator[Probe]:
    for value in _other_than_default(argument):
        words = spell_value(argument, value) if argument.value_reader else [str(value).lower()]
        if argument.env and words and len(words) == 1 and words[0]:
            yield Probe(path, {argument.name: value}, environment={argument.env: words[0]})


def from_config(path: tuple[Command, ...], argument: Argument) -> Iterator[Probe]:
    for value in _other_than_default(argument):
        yield Probe(path, {argument.name: value}, config={argument.name: value})


def _other_than_default(argument: Argument) -> list[Json]:
    default = argument.default.value if argument.default else None
    return sorted(values_of(argument), key=lambda value: value == default)
