"""How a value is typed: as a word, a use of a flag, a variable, a config file or a whole line."""

import json
from collections.abc import Iterable, Mapping, Sequence

from argsmith.analysis.tree import nested, present_arguments
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.readers import ValueReader
from argsmith.model.values import Json, same, type_of

_MOST_REPEATS = 99  # of a counting flag


def plain_word(value: Json) -> str:
    """Return a string as it is, and any other value as JSON."""
    return value if isinstance(value, str) else json.dumps(value)


def short_metavar(argument: Argument) -> str | None:
    """Return a name for the value, where argparse's own would mislead or hold a whole path."""
    if argument.section and argument.section.selector:
        return "VARIANT"
    if argument.section or argument.map or r.holds_records(argument.value_reader):
        return "JSON"
    is_nested = len(argument.path) > 1 and not argument.positional
    if is_nested and argument.value_reader and not argument.choices_expr:
        return argument.dest.rpartition(".")[2].upper() or None
    return None


def spell_word(reader: ValueReader, value: Json) -> str | None:
    """Return the word that is read as `value`; None if there is none, or only a converter knows."""
    named = [word for word, result in reader.named_words.items() if same(result, value)]
    if named:
        usual = json.dumps(value)
        return usual if usual in named else named[0]
    if reader.null_words and (value is None or value in reader.null_words):
        return reader.null_words[0] if value is None else None
    if isinstance(reader, r.JsonReader):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(reader, r.ListReader) and reader.separator is not None:
        parts = _spell_parts(reader, value)
        return None if parts is None else reader.separator.join(parts)
    return plain_word(value) if _reads_plain_word(reader, value) else None


def spell_value(argument: Argument, value: Json) -> list[str] | None:
    """Return the words that follow the flag in one use; None if no words give this value."""
    reader = argument.value_reader
    if reader is None:
        return None
    if isinstance(argument.reader, r.Gather):
        return _spell_parts(reader, value)
    items = value if argument.takes_many and isinstance(value, list) else [value]
    return _all_or_none(spell_word(reader, item) for item in items)


def spell_use(flag: str | None, words: Sequence[str]) -> list[str]:
    """Return one use of a flag, or with no flag of a positional, that takes these words."""
    if flag is None:
        return list(words)
    if len(words) == 1 and words[0].startswith("-"):
        return [f"{flag}={words[0]}"]  # on its own, the word would pass for a flag
    return [flag, *words]


def spell_argument(argument: Argument, value: Json, *, modern: bool) -> list[str] | None:
    """Return the words, flags included, that give an argument this value; None if none do."""
    flag = argument.label
    match argument.reader:
        case r.Switch(const) if same(value, const):
            return [flag]
        case r.Switch(_, negative_flags) if isinstance(value, bool):
            if negative_flags:
                return [negative_flags[0]]
            return [f"{flag}=false"] if modern else None
        case r.Switch(takes_null=True) if value is None:
            return [f"{flag}=null"]
        case r.WordsReader(null_words=(word, *_)) if value is None:
            return spell_use(None if argument.positional else flag, [word])
        case r.StoreConst(const) if same(value, const.value):
            return [flag]
        case r.Count() if type(value) is int:
            repeats = value - count_start(argument)
            return [flag] * repeats if 0 < repeats <= _MOST_REPEATS else None
        case r.AppendConst(const) if isinstance(value, list) and value:
            return [flag] * len(value) if all(same(item, const.value) for item in value) else None
        case r.Append() if isinstance(value, list):
            return _spell_uses(argument, value)
        case r.Extend(nargs=nargs) if isinstance(value, list) and value and nargs != "?":
            size = nargs if isinstance(nargs, int) else len(value)
            chunks = [value[start : start + size] for start in range(0, len(value), size)]
            return _spell_uses(argument, chunks)
        case r.Store() | r.Gather():
            return _spell_uses(argument, [value])
    return None


def spell_variable(argument: Argument, value: Json) -> str | None:
    """Return the text with which the argument's variable gives this value, if one word does."""
    words = spell_value(argument, value) if argument.value_reader else [str(value).lower()]
    if words is None or len(words) != 1:
        return None
    return words[0] or None  # an empty variable counts as unset


def spell_config(path: Sequence[Command], given: Mapping[str, Json]) -> str:
    """Return the text of a config file that gives these values to the last command of the path."""
    keys = {name: _as_key(path[-1].members.get(name), value) for name, value in given.items()}
    config = nested(path[-1], keys)
    for subcommand in reversed(path[1:]):
        config = {subcommand.name: config}
    return json.dumps(config, ensure_ascii=False)


def _as_key(member: Argument | Command | None, value: Json) -> Json:
    """Return what a config file holds in order to give a value."""
    if isinstance(member, Argument) and member.key_means_given and member.const:
        return same(value, member.const.value)
    return value


def spell_command(command: Command, given: Mapping[str, Json]) -> list[str] | None:
    """Return the command line, without the program, that gives these values (by dotted name)."""
    positionals: list[str] = []
    greedy_flags: list[str] = []  # these would swallow a word after them
    flags: list[str] = []
    arguments = [each for each in present_arguments(command, given) if each.name in given]
    for argument in arguments:
        words = spell_argument(argument, given[argument.name], modern=command.modern)
        if words is None:
            return None
        if argument.positional:
            positionals += words
        elif argument.nargs in ("*", "+", "..."):
            greedy_flags += words
        else:
            flags += words
    for subcommand in command.subcommands:
        if subcommand.name in given:
            rest = spell_command(subcommand, given[subcommand.name])
            if rest is None or (greedy_flags and not flags):
                return None
            return [*positionals, *greedy_flags, *flags, subcommand.name, *rest]
    if any(argument.positional and argument.nargs == "..." for argument in arguments):
        return [*greedy_flags, *flags, *positionals]
    if any(word.startswith("-") for word in positionals):
        return [*greedy_flags, *flags, "--", *positionals]
    return [*positionals, *flags, *greedy_flags]


def other_spelling(flag: str) -> str:
    """Return a long flag with its dashes and underscores swapped: `--a_b` for `--a-b`."""
    return flag[:2] + flag[2:].translate(str.maketrans("-_", "_-"))


def count_start(argument: Argument) -> int:
    """Return the number that a counting flag counts up from."""
    default = argument.default.value if argument.default else None
    return default if isinstance(default, int) else 0


def _reads_plain_word(reader: ValueReader, value: Json) -> bool:
    """Return whether the reader is known to turn the value's plain word back into the value."""
    kind = type_of(value)
    if kind in ("string", "integer", "number"):
        return True
    if isinstance(reader, r.ConverterReader):
        return False
    if kind == "boolean":
        return not reader.named_words
    return kind == "null" and "null" in reader.types


def _spell_uses(argument: Argument, values: Sequence[Json]) -> list[str] | None:
    """Return the words of one use for each of these values."""
    if not values:
        return None
    line = []
    for value in values:
        words = spell_value(argument, value)
        if words is None:
            return None
        line += spell_use(None if argument.positional else argument.label, words)
    return line


def _spell_parts(reader: ValueReader, value: Json) -> list[str] | None:
    if not isinstance(reader, r.ListReader) or not isinstance(value, list):
        return None
    last = len(reader.parts) - 1
    return _all_or_none(
        spell_word(reader.parts[min(index, last)], item) for index, item in enumerate(value)
    )


def _all_or_none(words: Iterable[str | None]) -> list[str] | None:
    found = []
    for word in words:
        if word is None:
            return None
        found.append(word)
    return found
