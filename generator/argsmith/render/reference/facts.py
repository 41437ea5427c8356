"""What can be said of one argument from its own keywords."""

import json
from collections.abc import Iterator, Sequence

from argsmith.analysis.spelling import spell_argument, spell_word
from argsmith.analysis.wording import type_names
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.readers import converters_of
from argsmith.model.secrets import WHOLE, holds_a_secret
from argsmith.model.steps import Expr
from argsmith.model.values import Json
from argsmith.render.reference import guards, history, tree
from argsmith.render.reference.chapters import Chapter
from argsmith.render.reference.document import Code, Fact, Link, Span, Text, listed, separated
from argsmith.render.reference.limits import EACH_ITEM, EACH_VALUE, limits_of
from argsmith.render.reference.usage import shell_word, shell_words, words_form

DEPRECATED = Fact("Deprecated", ["it still works, with a warning"])

A_SECRET = "a secret"
_COUNTS: dict[r.Nargs, str] = {
    1: "1 word",
    "*": "any number of words",
    "+": "one or more words",
    "...": "all the remaining words",
}


def of_argument(chapter: Chapter, argument: Argument) -> list[Fact]:
    """Return the facts of an argument's entry."""
    command = chapter.command
    hidden = [argument.hidden] if isinstance(argument.hidden, Expr) else []
    texts: dict[str, Text] = {
        "Only if": guards.condition(chapter, argument.guards) if _stands_apart(argument) else [],
        "Required": _required(chapter, argument),
        "Position": _position(chapter, argument),
        "Secret": _secret(argument),
        "Exists only if": _built_with(chapter, command.conditions(argument)),
        "Left out of the help if": _built_with(chapter, hidden),
        **(tree.section_facts(argument) if argument.section else _of_value(chapter, argument)),
        "Example": listed(_examples(command, argument), "or"),
        "Environment": [Code(argument.env)] if argument.env else [],
        "Config key": _config_key(chapter, argument),
        "Stored in": _stored_in(argument),
        "Formerly": _formerly(chapter, argument),
    }
    facts = [Fact(label, text) for label, text in texts.items() if text]
    return [DEPRECATED, *facts] if argument.deprecated else facts


def literal(value: Json) -> Code:
    """Return a value as JSON."""
    return Code(json.dumps(value, ensure_ascii=False))


def _of_value(chapter: Chapter, argument: Argument) -> dict[str, Text]:
    modern = chapter.command.modern
    return {
        "Type": _type(argument),
        "Effect": _effect(argument),
        "One key": _one_key(argument),
        "Choices": _choices(argument),
        "Words": _named_words(argument.value_reader),
        "Limits": separated(limits_of(argument.schema, argument.value_reader), "; "),
        "Format": [Code(argument.format), ", not checked"] if argument.format else [],
        "Default": _default(argument, modern=modern),
        "With no value": _with_no_value(argument),
    }


def _stands_apart(argument: Argument) -> bool:
    """Return whether it may not exist, even once it is given. A flag turns its section on."""
    return bool(argument.variants) or argument.read_only


def _required(chapter: Chapter, argument: Argument) -> Text:
    if argument.required_if_present and not _stands_apart(argument):
        return ["if ", *guards.condition(chapter, argument.guards)]
    if argument.required_if_present:
        return ["yes, in that case"]
    return ["yes"] if argument.required else []


def _position(chapter: Chapter, argument: Argument) -> Text:
    if not (chapter.children and argument.flags and argument.stores):
        return []
    use = f"{argument.label} {words_form(argument)}".rstrip()
    return ["before the subcommand, as in ", Code(f"{use} {chapter.children[0].command.name} ...")]


def _built_with(chapter: Chapter, conditions: Sequence[Expr]) -> Text:
    """Return conditions on the build-time parameters, which a user cannot give."""
    if not conditions:
        return []
    codes = listed(Code(condition.code) for condition in conditions)
    text: list[Span] = [*codes, " holds" if len(conditions) == 1 else " hold"]
    text.append(" when the script builds its parser. No flag changes that")
    if chapter.parameters_heading:
        text += ["; see ", Link("Build-time variants", chapter.parameters_heading.anchor)]
    return text


def _formerly(chapter: Chapter, argument: Argument) -> Text:
    olds = [text for old in argument.formerly for text in history.spellings(chapter, old)]
    return separated(olds, ", ")


def _one_key(argument: Argument) -> Text:
    if argument.map is None:
        return []
    flag = f"{argument.label}.KEY"
    text: list[Span] = [
        Code(f"{flag} VALUE"),
        " sets it, and ",
        Code(f"{flag} null"),
        " removes it",
    ]
    if argument.default_expr or (argument.default and argument.default.value):
        text.append("; what is given replaces the whole default")
    return text


def _secret(argument: Argument) -> Text:
    if not argument.secrets:
        return []
    never_shown = "help, errors and printed configs never show"
    if WHOLE in argument.secrets:
        return [f"yes; {never_shown} its value"]
    paths = [".".join("*" if key is None else key for key in part) for part in argument.secrets]
    return [f"in part; {never_shown} ", *listed(map(Code, paths), "or")]


def _type(argument: Argument) -> Text:
    schema = argument.schema
    if argument.read_only and argument.annotation:
        return [Code(argument.annotation.code)]
    if isinstance(argument.reader, r.Switch):
        return ["a switch"]
    if not isinstance(argument.reader, r.WordsReader | r.ReadOnly):
        return []
    parts: list[Text] = []
    if argument.map:
        parts.append(["null or a map" if schema.is_nullable else "a map"])
        if argument.map.item.types:
            parts.append([EACH_VALUE + type_names(argument.map.item.types)])
    elif schema.types:
        parts.append([type_names(schema.types)])
        item_types = schema.item().types
        if "array" in schema.types and not schema.prefix_length and item_types:
            parts.append([EACH_ITEM + type_names(item_types)])
    return separated([*parts, *_how_it_is_read(argument)], ", ")


def _how_it_is_read(argument: Argument) -> Iterator[Text]:
    reader = argument.value_reader
    if argument.takes_many:
        yield ["given as " + _COUNTS.get(argument.nargs, f"{argument.nargs} words")]
    if isinstance(reader, r.ListReader) and reader.separator is not None:
        yield ["in one word with ", Code(reader.separator), " between items"]
    if isinstance(reader, r.LiteralReader):
        yield ["written as JSON or as a Python literal"]
    elif isinstance(reader, r.JsonReader):
        yield ["written as JSON"]
    if converters := dict.fromkeys(converter.code for converter in converters_of(reader)):
        yield ["read by ", *listed(map(Code, converters))]


def _effect(argument: Argument) -> Text:
    target = Code(f"args.{argument.dest}")
    match argument.reader:
        case r.Switch(negative_flags=(flag, *_), takes_null=True):
            return [Code(flag), " turns it off, and ", Code(f"{argument.label}=null"), " unsets it"]
        case r.Switch(negative_flags=(flag, *_)):
            return [Code(flag), " turns it off"]
        case r.Switch(const=False) | r.StoreConst():
            return ["sets ", target, " to ", _const(argument)]
        case r.AppendConst():
            return ["each use adds ", _const(argument), " to ", target]
        case r.Append() | r.Extend():
            return ["each use adds to the list"]
        case r.Count():
            return ["each use adds 1"]
        case r.ShowHelp():
            return ["prints the help and exits"]
        case r.ShowVersion():
            return ["prints the version and exits"]
    return []


def _const(argument: Argument) -> Span:
    if argument.const is None:
        return "none"
    value = argument.const.value
    stored = [value] if isinstance(argument.reader, r.Append | r.AppendConst) else value
    return A_SECRET if holds_a_secret(stored, argument.secrets) else literal(value)


def _with_no_value(argument: Argument) -> Text:
    return [_const(argument)] if argument.nargs == "?" and not argument.positional else []


def _choices(argument: Argument) -> Text:
    reader, schema = argument.value_reader, argument.schema
    if argument.choices_expr:
        return ["those in ", Code(argument.choices_expr.code)]
    if reader is None and not argument.read_only:
        return []
    if argument.map and (choices := argument.map.item.schema.choices):
        return [*_one_of(choices, argument.map.item), ", for each value"]
    if schema.choices:
        return _one_of(schema.choices, reader)
    if choices := schema.item().choices:
        item_reader = reader.parts[-1] if isinstance(reader, r.ListReader) else reader
        return [*_one_of(choices, item_reader), ", for each item"]
    if reader and reader.schema.choices:
        return [*_one_of(reader.schema.choices, reader), ", for each word"]
    return []


def _one_of(choices: tuple[Json, ...], reader: r.ValueReader | None) -> Text:
    spans = []
    for choice in choices:
        word = spell_word(reader, choice) if reader else None
        spans.append(literal(choice) if word is None else Code(shell_word(word)))
    return listed(spans, "or")


def _named_words(reader: r.ValueReader | None) -> Text:
    if reader is None:
        return []
    readers = [reader, reader.parts[-1]] if isinstance(reader, r.ListReader) else [reader]
    meanings: dict[tuple[Span, ...], list[Code]] = {}
    for each in readers:
        for word, value in each.named_words.items():
            meanings.setdefault(_meaning(each, value), []).append(Code(shell_word(word)))
    parts = [
        [*listed(words), " means " if len(words) == 1 else " each mean ", *meaning]
        for meaning, words in meanings.items()
    ]
    return [*separated(parts, "; "), ". Capital letters work too"] if parts else []


def _meaning(reader: r.ValueReader, value: Json) -> tuple[Span, ...]:
    """Return the value of a named word. A number may stand for a truth, as in `strtobool`."""
    if reader.types == ("boolean",) and type(value) is int:
        return f"{'on' if value else 'off'} (the script gets ", literal(value), ")"
    return (literal(value),)


def _default(argument: Argument, *, modern: bool) -> Text:
    if argument.has_secret_default:
        return [A_SECRET]
    if argument.default_expr:
        return ["the value of ", Code(argument.default_expr.code), " when the program starts"]
    value = argument.default.value if argument.default else None
    is_required = argument.required or argument.required_if_present
    if is_required or (value is None and not argument.stores):
        return []
    match argument.reader:
        case r.Switch(const=True, negative_flags=()) if isinstance(value, bool):
            return ["on" if value else "off"]
        case r.Switch(negative_flags=()) if isinstance(value, bool):
            return [literal(value)]
    if value is None:
        return ["none"]
    if value == []:
        return ["an empty list"]
    if value == {} and argument.map:
        return ["an empty map"]
    if argument.default_problem:
        return [literal(value), f", though a given value {argument.default_problem}"]
    if not modern and isinstance(argument.reader, r.Append | r.Extend | r.AppendConst):
        return [literal(value), ", which each use adds to"]
    typed = _as_typed(argument, value, modern=modern)
    if argument.value_reader and argument.flags and typed == literal(value):
        return ["the value ", typed]
    return [typed]


def _examples(command: Command, argument: Argument) -> Iterator[Code]:
    """Yield each example that is no secret, after the flags that choose its variants."""
    for value in argument.examples:
        if holds_a_secret(value, argument.secrets):
            continue
        words = spell_argument(argument, value, modern=command.modern) if argument.stores else None
        if words:
            yield Code(shell_words([*tree.choosing(command, argument), *words]), is_example=True)
        else:
            yield literal(value)


def _as_typed(argument: Argument, value: Json, *, modern: bool) -> Code:
    """Return the value as it is given on a command line, if it can be."""
    words = spell_argument(argument, value, modern=modern) if argument.stores else None
    return Code(shell_words(words)) if words else literal(value)


def _config_key(chapter: Chapter, argument: Argument) -> Text:
    if not (argument.stores and chapter.command.options.config):
        return []
    key = Code(chapter.config_key(argument.name))
    if argument.key_means_given:
        return [key, ", where ", Code("true"), " stands for the flag"]
    return [key]


def _stored_in(argument: Argument) -> Text:
    usual = argument.label.lstrip("-").replace("-", "_")
    return [Code(f"args.{argument.dest}")] if argument.stores and argument.dest != usual else []
