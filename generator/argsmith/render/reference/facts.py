"""What can be said of one argument from its own keywords."""

import json
from collections.abc import Iterator

from argsmith.analysis.spelling import spell_argument, spell_word
from argsmith.analysis.wording import exact_size, requirement, type_names
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.readers import converters_of
from argsmith.model.secrets import WHOLE, holds_a_secret
from argsmith.model.steps import Expr
from argsmith.model.values import Json, ValueSchema
from argsmith.render.reference.chapters import Chapter
from argsmith.render.reference.document import Code, Fact, Span, Text, listed, separated
from argsmith.render.reference.usage import shell_word, shell_words

DEPRECATED = Fact("Deprecated", ["it still works, with a warning"])

_A_SECRET = "a secret"
_EACH_ITEM = "each item "
_COUNTS: dict[r.Nargs, str] = {
    1: "1 word",
    "*": "any number of words",
    "+": "one or more words",
    "...": "all the remaining words",
}


def of_argument(chapter: Chapter, argument: Argument) -> list[Fact]:
    """Return the facts of an argument's entry."""
    command = chapter.command
    hidden = [Code(argument.hidden.code)] if isinstance(argument.hidden, Expr) else []
    texts: dict[str, Text] = {
        "Required": ["yes"] if argument.required else [],
        "Secret": _secret(argument),
        "Only when": listed(Code(condition.code) for condition in command.conditions(argument)),
        "Left out of the help when": hidden,
        "Type": _type(argument),
        "Effect": _effect(argument),
        "Choices": _choices(argument),
        "Words": _named_words(argument.value_reader),
        "Limits": separated(_limits(argument.schema), "; "),
        "Format": [Code(argument.format), ", not checked"] if argument.format else [],
        "Default": _default(argument, modern=command.modern),
        "With no value": _with_no_value(argument),
        "Example": _examples(argument, modern=command.modern),
        "Environment": [Code(argument.env)] if argument.env else [],
        "Config key": _config_key(chapter, argument),
        "Stored in": _stored_in(argument),
    }
    facts = [Fact(label, text) for label, text in texts.items() if text]
    return [DEPRECATED, *facts] if argument.deprecated else facts


def literal(value: Json) -> Code:
    """Return a value as JSON."""
    return Code(json.dumps(value, ensure_ascii=False))


def _secret(argument: Argument) -> Text:
    if not argument.secrets:
        return []
    never_shown = "help, errors and printed configs never show"
    if WHOLE in argument.secrets:
        return [f"yes; {never_shown} its value"]
    paths = [".".join("*" if key is None else key for key in part) for part in argument.secrets]
    return [f"in part; {never_shown} ", *listed(map(Code, paths), "or")]


def _limits(schema: ValueSchema, subject: str = "") -> Iterator[Text]:
    """Yield every constraint that the type and the choices do not show already."""
    least, most = schema.size("array")
    if least == most:
        yield [subject + exact_size("array", schema)]
    for constraint in schema.constraints:
        match constraint:
            case v.Types() | v.Choices() if subject in ("", _EACH_ITEM):
                pass
            case v.Size("array") if least == most:
                pass
            case v.Pattern(source):
                yield [f"{subject}must match ", Code(source)]
            case v.Items(0, inner) if not subject and inner.types != ():
                yield from _limits(inner, _EACH_ITEM)
            case v.Item(index, inner) if not subject:
                yield from _limits(inner, f"item {index + 1} ")
            case _:
                yield [subject + requirement(constraint)]


def _type(argument: Argument) -> Text:
    schema = argument.schema
    if argument.read_only and argument.annotation:
        return [Code(argument.annotation.code)]
    if isinstance(argument.reader, r.Switch):
        return ["a switch"]
    if not isinstance(argument.reader, r.WordsReader | r.ReadOnly):
        return []
    parts: list[Text] = []
    if schema.types:
        parts.append([type_names(schema.types)])
        item_types = schema.item().types
        if "array" in schema.types and not schema.prefix_length and item_types:
            parts.append([_EACH_ITEM + type_names(item_types)])
    return separated([*parts, *_how_it_is_read(argument)], ", ")


def _how_it_is_read(argument: Argument) -> Iterator[Text]:
    reader = argument.value_reader
    if argument.takes_many:
        yield ["given as " + _COUNTS.get(argument.nargs, f"{argument.nargs} words")]
    if isinstance(reader, r.ListReader) and reader.separator is not None:
        yield ["in one word with ", Code(reader.separator), " between items"]
    if isinstance(reader, r.JsonReader):
        yield ["written as JSON"]
    if converters := dict.fromkeys(converter.code for converter in converters_of(reader)):
        yield ["read by ", *listed(map(Code, converters))]


def _effect(argument: Argument) -> Text:
    target = Code(f"args.{argument.dest}")
    match argument.reader:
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
    return _A_SECRET if holds_a_secret(stored, argument.secrets) else literal(value)


def _with_no_value(argument: Argument) -> Text:
    return [_const(argument)] if argument.nargs == "?" and not argument.positional else []


def _choices(argument: Argument) -> Text:
    reader, schema = argument.value_reader, argument.schema
    if argument.choices_expr:
        return ["those in ", Code(argument.choices_expr.code)]
    if reader is None and not argument.read_only:
        return []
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
    meanings: dict[Code, list[Code]] = {}
    for each in readers:
        for word, value in each.named_words.items():
            meanings.setdefault(literal(value), []).append(Code(shell_word(word)))
    parts = [[*listed(words, "or"), " for ", value] for value, words in meanings.items()]
    return [*separated(parts, "; "), " (in any case)"] if parts else []


def _default(argument: Argument, *, modern: bool) -> Text:
    if argument.has_secret_default:
        return [_A_SECRET]
    if argument.default_expr:
        return ["the value of ", Code(argument.default_expr.code), " when the program starts"]
    value = argument.default.value if argument.default else None
    if argument.required or (value is None and not argument.stores):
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
    if argument.default_problem:
        return [literal(value), f", though a given value {argument.default_problem}"]
    if not modern and isinstance(argument.reader, r.Append | r.Extend | r.AppendConst):
        return [literal(value), ", which each use adds to"]
    typed = _as_typed(argument, value, modern=modern)
    if argument.value_reader and argument.flags and typed == literal(value):
        return ["the value ", typed]
    return [typed]


def _examples(argument: Argument, *, modern: bool) -> Text:
    public = [value for value in argument.examples if not holds_a_secret(value, argument.secrets)]
    return listed((_as_typed(argument, value, modern=modern) for value in public), "or")


def _as_typed(argument: Argument, value: Json, *, modern: bool) -> Code:
    """Return the value as it is given on a command line, if it can be."""
    words = spell_argument(argument, value, modern=modern) if argument.stores else None
    return Code(shell_words(words)) if words else literal(value)


def _config_key(chapter: Chapter, argument: Argument) -> Text:
    if not (argument.stores and chapter.command.options.config):
        return []
    subcommands = [command.name for command in chapter.path[1:]]
    return [Code(".".join([*subcommands, *argument.path]))]


def _stored_in(argument: Argument) -> Text:
    usual = argument.label.lstrip("-").replace("-", "_")
    return [Code(f"args.{argument.dest}")] if argument.stores and argument.dest != usual else []
