"""From values back to the words of a command line: for docs, help and counter-examples."""

import json

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.readers import ValueReader
from argsmith.model.values import Json, same, type_of


def spell_word(word: ValueReader, value: Json) -> str | None:
    """The word that is read as `value`; None if there is none, or only a converter knows it."""
    named = [text for text, result in word.named_words.items() if same(result, value)]
    if named:
        usual = json.dumps(value)
        return usual if usual in named else named[0]
    if word.json:
        return json.dumps(value, ensure_ascii=False)
    if word.separator is not None:
        parts = _spell_parts(word, value)
        return None if parts is None else word.separator.join(parts)
    if isinstance(value, str):
        return value
    if word.converter and type_of(value) not in ("integer", "number"):
        return None
    if isinstance(value, list | dict) or (value is None and "null" not in word.types):
        return None
    return None if word.named_words and isinstance(value, bool) else json.dumps(value)


def spell_value(argument: Argument, value: Json) -> list[str] | None:
    """The words that follow the flag in one use."""
    word = argument.value_reader
    if word is None:
        return None
    if argument.gathers:
        return _spell_parts(word, value)
    items = value if argument.takes_many and isinstance(value, list) else [value]
    words = [spell_word(word, item) for item in items]
    return None if None in words else [text for text in words if text is not None]


def spell_argument(argument: Argument, value: Json, *, modern: bool) -> list[str] | None:
    """The words, flags included, that give an argument this value; None if none do."""
    flag = argument.label
    const = argument.const.value if argument.const else None
    match argument.action:
        case "switch" | "store_const" if same(value, const):
            return [flag]
        case "switch" if isinstance(value, bool):
            return list(argument.negative_flags[:1]) or ([f"{flag}=false"] if modern else None)
        case "count" if type(value) is int:
            start = (argument.default.value if argument.default else 0) or 0
            return [flag] * (value - start) if 0 < value - start < 100 else None
        case "append_const" if isinstance(value, list) and all(same(i, const) for i in value):
            return [flag] * len(value) or None
        case "append" if isinstance(value, list):
            uses = [_spell_use(argument, item) for item in value]
        case "extend" if isinstance(value, list) and argument.nargs != "?":
            size = argument.nargs if isinstance(argument.nargs, int) else len(value) or 1
            uses = [_spell_use(argument, value[i : i + size]) for i in range(0, len(value), size)]
        case "store":
            uses = [_spell_use(argument, value)]
        case _:
            return None
    return None if not uses or None in uses else [text for use in uses for text in use or ()]


def spell_command(command: Command, given: dict[str, Json]) -> list[str] | None:
    """The command line, without the program, that gives these values (by property name)."""
    positionals: list[str] = []
    lists: list[str] = []  # flags that would swallow a word after them
    flags: list[str] = []
    for argument in command.arguments:
        if argument.name in given:
            words = spell_argument(argument, given[argument.name], modern=command.modern)
            if words is None:
                return None
            greedy = argument.nargs in ("*", "+", "...")
            (positionals if argument.positional else lists if greedy else flags).extend(words)
    for subcommand in command.subcommands:
        if subcommand.name in given:
            rest = spell_command(subcommand, given[subcommand.name])
            if rest is None or (lists and not flags):
                return None
            return [*positionals, *lists, *flags, subcommand.name, *rest]
    if any(a.positional and a.nargs == "..." and a.name in given for a in command.arguments):
        return [*lists, *flags, *positionals]
    if any(word.startswith("-") for word in positionals):
        return [*lists, *flags, "--", *positionals]
    return [*positionals, *flags, *lists]


def _spell_use(argument: Argument, value: Json) -> list[str] | None:
    words = spell_value(argument, value)
    if words is None or argument.positional:
        return words
    if len(words) == 1 and words[0].startswith("-"):
        return [f"{argument.label}={words[0]}"]
    return [argument.label, *words]


def _spell_parts(word: ValueReader, value: Json) -> list[str] | None:
    if not word.parts or not isinstance(value, list):
        return None
    last = len(word.parts) - 1
    parts = [spell_word(word.parts[min(i, last)], item) for i, item in enumerate(value)]
    return None if None in parts else [part for part in parts if part is not None]
