"""What a user can do in an argument's row: pick one of a few uses, or type words."""

from collections.abc import Iterator
from dataclasses import replace

from argsmith.analysis.spelling import count_start, spell_argument, spell_use, spell_word
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.values import Json, ValueSchema
from argsmith.render.python.argument_table import variant_tag
from argsmith.render.python.converters import Converters
from argsmith.render.python.shapes import listed_choices
from argsmith.render.site.builder import messages
from argsmith.render.site.builder.data import Check, Option, Typing
from argsmith.render.site.builder.readers import Readers, reading

_REPEATS = (1, 2, 3, 4, 5)  # of a flag that counts, or adds a constant


def options(command: Command, argument: Argument) -> Iterator[Option]:
    """Yield the uses of a flag that takes no word, or of an optional section."""
    if argument.section and argument.schema.is_nullable:
        yield Option("on", spell_use(argument.label, ["{}"]), reading({}))
        yield Option("off", spell_use(argument.label, ["null"]), reading(None))
    values = _values_with_no_word(argument)
    if _is_off_unless_given(command, argument):
        values = {"on": values["on"]}  # which makes it a checkbox
    for text, value in values.items():
        if words := spell_argument(argument, value, modern=command.modern):
            is_off = isinstance(argument.reader, r.Switch) and text != "on"
            written = not is_off if argument.key_means_given and value is not None else value
            yield Option(text, words, reading(value, written), is_off)


def typing(converters: Converters, path: tuple[Command, ...], argument: Argument) -> Typing | None:
    """Return how the words of an argument are read; None if it takes none, or is a section."""
    command, reader = path[-1], argument.reader
    if not isinstance(reader, r.WordsReader) or argument.section:
        return None
    readers, word_reader = Readers(converters, argument), reader.value_reader
    if argument.map:
        item = readers.of(argument.map.item)
        key_prefix = [f"flag {argument.label}.", ": "]
        return Typing("keys", [item], key_prefix, hint="key=value ...")

    flag_prefix = f"argument {messages.argparse_name(command, argument)}: "
    prefix = f"flag {argument.label}: " if variant_tag(command, argument) else flag_prefix
    found = Typing("one", [readers.of(word_reader)], [prefix], choice=_choice(command, argument))
    is_a_list = argument.takes_many or isinstance(reader, r.Append | r.Extend)
    if isinstance(word_reader, r.JsonReader) and (reader.takes_literal or not is_a_list):
        return replace(found, hint="a JSON list" if is_a_list else "JSON")
    if not is_a_list:
        return replace(found, offers=_offers(word_reader), hint=_hint(argument))

    found = replace(
        found,
        form="many" if argument.takes_many else "each",
        hint="a b ...",
        null_words=reader.null_words,
        takes_literal=reader.takes_literal,
    )
    if isinstance(reader, r.Gather) and isinstance(word_reader, r.ListReader):
        found = replace(found, readers=[readers.of(part) for part in word_reader.parts])
    if not isinstance(argument.nargs, int):
        return found
    too_few = (prefix if reader.takes_literal else flag_prefix) + messages.too_few(argument.nargs)
    return replace(
        found,
        hint=f"{argument.nargs} values",
        count=argument.nargs,
        too_few=too_few,
        too_many=messages.UNRECOGNIZED if _refuses_further_words(path) else (),
    )


def _values_with_no_word(argument: Argument) -> dict[str, Json]:
    match argument.reader:
        case r.Switch(const):
            return {"on": const, "off": not const, "null": None}
        case r.StoreConst(const) if not argument.secrets:
            return {"on": const.value}
        case r.AppendConst(const) if not argument.secrets:
            return {f"× {count}": [const.value] * count for count in _REPEATS}
        case r.Count():
            return {f"× {count}": count_start(argument) + count for count in _REPEATS}
    return {}


def _is_off_unless_given(command: Command, argument: Argument) -> bool:
    """Return whether it is a switch that nobody has a reason to turn off."""
    if not isinstance(argument.reader, r.Switch) or argument.reader.takes_null:
        return False
    is_off = argument.default is not None and argument.default.value is not argument.reader.const
    is_asked_for = argument.required or any(argument.name in rule.names for rule in command.rules)
    return is_off and not (argument.default_expr or is_asked_for or command.options.presets)


def _choice(command: Command, argument: Argument) -> Check | None:
    choices = listed_choices(argument)
    if not choices:
        return None
    test = ValueSchema((v.Choices(choices),))
    return Check(test, messages.invalid_choice(choices, modern=command.modern))


def _offers(reader: r.ValueReader) -> list[str]:
    """Return a word for each value, if the reader has only a few."""
    values = list(reader.schema.choices or ())
    meanings = set(map(v.identity, reader.named_words.values()))
    is_a_truth = reader.types == ("boolean",) and len(meanings) == 2
    if is_a_truth and {"true", "false"} <= reader.named_words.keys():
        return ["true", "false"]  # also where they give 1 and 0
    if not values and "boolean" in reader.types and set(reader.types) <= {"boolean", "null"}:
        values = [] if reader.named_words else [True, False]
        values += [None] if "null" in reader.types else []
    elif not values:
        return []
    words = [spell_word(reader, value) for value in [*values, *reader.named_words.values()]]
    if None in words:
        return []
    return list(dict.fromkeys(word or "''" for word in words))


def _hint(argument: Argument) -> str:
    """Return the form of a list in one word."""
    reader = argument.value_reader
    if not (isinstance(reader, r.ListReader) and reader.separator):
        return ""
    return argument.metavar if isinstance(argument.metavar, str) else f"A{reader.separator}B"


def _refuses_further_words(path: tuple[Command, ...]) -> bool:
    command = path[-1]
    has_a_taker = command.subcommands or any(each.positional for each in command.arguments)
    return not has_a_taker and not path[0].options.ignore_unknown
