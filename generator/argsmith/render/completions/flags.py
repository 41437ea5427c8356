"""The flags of one command as the table lists them, each with the slots of its words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from argsmith.analysis.spelling import plain_word, spell_word
from argsmith.model.arguments import Argument
from argsmith.model.commands import BuiltinFlag
from argsmith.model.readers import Switch
from argsmith.render.completions.offers import Offers, summary
from argsmith.render.completions.slots import Choice, Slot, joined, slot_of, slots_of
from argsmith.render.completions.variants import Level


@dataclass(frozen=True)
class Flag:
    """A flag, and the slots of the words that follow it."""

    text: str
    slots: Sequence[Slot]
    summary: str = ""  # a spelling that has one is never offered
    record: Literal["flag", "spelling"] = "flag"
    variant: str | None = None  # its owner, if that is not the command


def flags_of(level: Level) -> Iterator[Flag]:
    """Yield a command's flags. Where an owner has two of one text, the first counts."""
    flags = [flag for each in level.command.builtin_flags for flag in _builtin_flags(level, each)]
    in_variants: list[Flag] = []
    for argument in level.command.arguments:
        if argument.hidden is not True:
            own = list(_argument_flags(level, argument))
            variant = level.variant_of(argument) or (level.maps if argument.map else None)
            if variant:
                in_variants += [replace(flag, variant=variant) for flag in own]
                flags += [_unoffered(flag, argument) for flag in own]
            else:
                flags += own
            if undecided := _undecided_variant(level, argument):
                in_variants += [replace(flag, variant=undecided) for flag in own]
    declared = _joined([*flags, *in_variants])
    yield from declared
    if level.command.modern:
        for flag in declared:
            yield from _other_spellings(flag)


def argument_slots(level: Level, argument: Argument) -> list[Slot]:
    """Return the slots of one use of an argument."""
    if level.command.modern and isinstance(argument.reader, Switch):
        null = ("null",) if argument.reader.takes_null else ()
        return [Slot("attached", Offers(("true", "false", *null)))]
    slots = slots_of(argument)
    if argument.section or argument.map:
        member = _member_for_a_word(level, argument)
        taken = argument_slots(level, member) if member and member.value_reader else slots
        null = ("null",) if argument.schema.is_nullable else ()
        offers = taken[0].offers | Offers(null)
        return [replace(taken[0], mode=slots[0].mode, repeats=False, offers=offers)]
    if level.selector_of(argument) and slots and argument.hidden is not True:
        choices = tuple(_variant_choices(level, argument))
        return [replace(slots[0], choices=choices, picks=level.picks(argument))]
    return slots


def _member_for_a_word(level: Level, section: Argument) -> Argument | None:
    """Return the member that gets a plain word after the flag of its section."""
    if section.section is None:
        return None
    name = level.command.moved_into_sections.get(section.name, section.section.selector)
    return next((each for each in level.command.inside(section) if each.name == name), None)


def _variant_choices(level: Level, selector: Argument) -> Iterator[Choice]:
    holder = level.command.holder_of(selector)
    assert holder and holder.section and selector.value_reader
    for variant in holder.section.variants:
        if word := spell_word(selector.value_reader, variant.value):
            yield Choice(word, summary(variant.description))


def _builtin_flags(level: Level, builtin: BuiltinFlag) -> Iterator[Flag]:
    slots = []
    if builtin.kind == "preset":
        presets = level.command.options.presets
        choices = tuple(Choice(preset.name, summary(preset.description)) for preset in presets)
        picks = tuple(pick for preset in presets for pick in level.preset_picks(preset))
        slots.append(Slot(choices=choices, picks=picks))
    elif builtin.metavar:
        slots.append(Slot(offers=Offers(globs=("*",))))
    for flag in builtin.flags:
        yield Flag(flag, slots, summary(builtin.description))


def _argument_flags(level: Level, argument: Argument) -> Iterator[Flag]:
    slots = argument_slots(level, argument)
    text = summary(argument.description, deprecated=argument.deprecated)
    key_slots = [slot_of(argument.map.item, argument)] if argument.map else []
    for flag in argument.flags:
        if key_slots and flag.startswith("--"):
            yield Flag(f"{flag}.", key_slots, text)
            yield Flag(flag, slots, "All its keys, as JSON", "spelling")
        else:
            yield Flag(flag, slots, text)
    for flag in argument.negative_flags:
        yield Flag(flag, [], f"Turn off {argument.label}")
        section, dot, key = flag.removeprefix("--no-").rpartition(".")
        if dot and len(argument.path) > 1:
            yield Flag(f"--{section}.no-{key}", [], record="spelling")
    note = summary(f"Now {argument.label}")
    for old in argument.formerly:
        for flag in old.flags[:1]:  # a negative flag takes no word
            yield Flag(flag, slots, note, "spelling")
            if key_slots:
                yield Flag(f"{flag}.", key_slots, note, "spelling")


def _unoffered(flag: Flag, argument: Argument) -> Flag:
    """Return what stands for a flag of a variant among those of the command."""
    note = flag.summary or argument.label
    if argument.variants:
        note = f"({plain_word(argument.variants[-1].variant)}) {flag.summary}"
    return replace(flag, summary=summary(note), record="spelling")


def _undecided_variant(level: Level, argument: Argument) -> str | None:
    """Return where an option that every variant has is offered until one is chosen."""
    if not argument.variants:
        return None
    option = argument
    while (section := level.command.holder_of(option)) and section.variants == argument.variants:
        option = section
    return level.undecided_of(argument) if option.outlasts_variant else None


def _joined(flags: Iterable[Flag]) -> list[Flag]:
    """Return one flag for each owner and text, which offers the words of all that there were."""
    found: dict[tuple[str | None, str], Flag] = {}
    for flag in flags:
        key = (flag.variant, flag.text)
        first = found.setdefault(key, flag)
        if first is not flag:
            found[key] = replace(first, slots=joined(first.slots, flag.slots))
    return list(found.values())


def _other_spellings(flag: Flag) -> Iterator[Flag]:
    if flag.text.startswith("--"):
        name = flag.text.removeprefix("--")
        note = flag.summary if flag.record == "spelling" else ""
        for spelling in name.replace("-", "_"), name.replace("_", "-"):
            yield replace(flag, text=f"--{spelling}", summary=note, record="spelling")
