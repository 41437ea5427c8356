"""What can be said of one argument from its own keywords."""

import json
from collections.abc import Iterator

from argsmith.analysis.spelling import spell_argument, spell_word
from argsmith.analysis.wording import requirement, type_names
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.readers import ValueReader
from argsmith.model.values import Json, ValueSchema
from argsmith.render.reference.document import Code, Span, Text, listed, separated
from argsmith.render.reference.scope import Scope
from argsmith.render.reference.usage import shell_word, shell_words

Fact = tuple[Span, Text]

_COUNTS = {"?": "at most one word", "*": "any number of words", "+": "one or more words"}


def of_argument(scope: Scope, argument: Argument) -> list[Fact]:
    command = scope.command
    hidden = argument.hidden
    when = command.conditions(argument)
    configured = argument.stores and command.options.config
    usual_name = argument.label.lstrip("-").replace("-", "_")
    key = ".".join([*(inner.name for inner in scope.path[1:]), argument.name])
    facts: list[Fact] = [
        ("Deprecated", ["it still works, with a warning"] * argument.deprecated),
        ("Required", ["yes"] * argument.required),
        ("Only when", listed(Code(condition.code) for condition in when)),
        ("Left out of the help when", [] if isinstance(hidden, bool) else [Code(hidden.code)]),
        ("Type", _type(argument)),
        ("Effect", _effect(argument)),
        ("Choices", _choices(argument)),
        ("Words", _words(argument.value_reader)),
        ("Limits", limits(argument.schema)),
        ("Format", [Code(argument.format), ", not checked"] if argument.format else []),
        ("Default", _default(argument, modern=command.modern)),
        ("With no value", _alone(argument)),
        ("Example", listed((_typed(argument, x, command.modern) for x in argument.examples), "or")),
        ("Environment", [Code(argument.env)] if argument.env else []),
        ("Config key", [Code(key)] if configured else []),
        ("Stored in", [Code(f"args.{argument.dest}")] * (argument.dest != usual_name)),
    ]
    return [fact for fact in facts if fact[1] and (argument.stores or fact[0] != "Stored in")]


def literal(value: Json) -> Code:
    return Code(json.dumps(value, ensure_ascii=False))


def limits(value: ValueSchema, subject: str = "") -> list[Span]:
    """Every constraint that the type and the choices do not show already."""
    return separated(_limits(value, subject), "; ")


def _limits(value: ValueSchema, subject: str) -> Iterator[Text]:
    least, most = value.size("array")
    if least == most:
        yield [f"{subject}must have exactly {least} item{'s' * (least != 1)}"]
    for constraint in value.constraints:
        match constraint:
            case v.Types() | v.Choices() if subject in ("", "each item "):
                pass
            case v.Size("array") if least == most:
                pass
            case v.Pattern(source):
                yield [f"{subject}must match ", Code(source)]
            case v.Items(0, inner) if not subject and inner.types != ():
                yield from _limits(inner, "each item ")
            case v.Item(index, inner) if not subject:
                yield from _limits(inner, f"item {index + 1} ")
            case _:
                yield [subject + requirement(constraint)]


def _type(argument: Argument) -> list[Span]:
    value, word = argument.schema, argument.value_reader
    if argument.read_only and argument.annotation:
        return [Code(argument.annotation.code)]
    if word is None and not argument.read_only:
        return ["a switch"] * (argument.action == "switch")
    parts: list[Text] = [[type_names(value.types)] if value.types else []]
    if "array" in (value.types or ()) and not value.prefix_length and value.item().types:
        parts.append([f"each item {type_names(value.item().types or ())}"])
    if word:
        parts += _reading(argument, word)
    return separated(parts, ", ")


def _reading(argument: Argument, word: ValueReader) -> Iterator[Text]:
    if argument.nargs == "...":
        yield ["given as all the remaining words"]
    elif argument.takes_many:
        count = f"{argument.nargs} word{'s' * (argument.nargs != 1)}"
        yield [f"given as {_COUNTS.get(str(argument.nargs), count)}"]
    if word.separator is not None:
        yield ["in one word with ", Code(word.separator), " between items"]
    if word.json:
        yield ["written as JSON"]
    converters = [part.converter.code for part in (word, *word.parts) if part.converter]
    if converters:
        yield ["read by ", *listed(map(Code, dict.fromkeys(converters)))]


def _effect(argument: Argument) -> Text:
    const = literal(argument.const.value if argument.const else None)
    target = Code(f"args.{argument.dest}")
    match argument.action:
        case "switch" if argument.negative_flags:
            return [Code(argument.negative_flags[0]), " turns it off"]
        case "switch" if const.text == "true":
            return []
        case "switch" | "store_const":
            return ["sets ", target, " to ", const]
        case "append_const":
            return ["each use adds ", const, " to ", target]
        case "append" | "extend":
            return ["each use adds to the list"]
        case "count":
            return ["each use adds 1"]
        case "help" | "version":
            return [f"prints the {argument.action} and exits"]
    return []


def _choices(argument: Argument) -> Text:
    if argument.choices_expr:
        return ["those in ", Code(argument.choices_expr.code)]
    word = argument.value_reader
    for value, reader, note in [
        (argument.schema, word, ""),
        (
            argument.schema.item(),
            word.parts[-1] if word and word.parts else word,
            ", for each item",
        ),
        *([(word.schema, word, ", for each word")] if word else []),
    ]:
        if value.choices and (word or argument.read_only):
            return [*listed((_word(reader, choice) for choice in value.choices), "or"), note]
    return []


def _word(reader: ValueReader | None, value: Json) -> Code:
    text = spell_word(reader, value) if reader else None
    return literal(value) if text is None else Code(shell_word(text))


def _words(word: ValueReader | None) -> Text:
    meanings: dict[Code, list[Code]] = {}
    for part in (word, *word.parts[-1:]) if word else ():
        for text, value in part.named_words.items():
            meanings.setdefault(literal(value), []).append(Code(shell_word(text)))
    parts = [[*listed(texts, "or"), " for ", value] for value, texts in meanings.items()]
    return [*separated(parts, "; "), " (in any case)"] if parts else []


def _default(argument: Argument, *, modern: bool) -> Text:
    if argument.default_expr:
        return ["the value of ", Code(argument.default_expr.code), " when the program starts"]
    if argument.has_secret_default:
        return ["a secret"]
    value = argument.default.value if argument.default else None
    if argument.required or (value is None and not argument.stores):
        return []
    if argument.action == "switch" and isinstance(value, bool) and not argument.negative_flags:
        plain = argument.const is not None and argument.const.value is True
        return ["on" if value else "off"] if plain else [literal(value)]
    if value is None:
        return ["none"]
    if value == []:
        return ["an empty list"]
    if argument.default_problem:
        return [literal(value), f", though a given value {argument.default_problem}"]
    if not modern and argument.action in ("append", "extend", "append_const"):
        return [literal(value), ", which each use adds to"]
    typed = _typed(argument, value, modern)
    return (
        ["the value ", typed]
        if argument.value_reader and typed == literal(value) and argument.flags
        else [typed]
    )


def _alone(argument: Argument) -> Text:
    if argument.nargs != "?" or argument.positional:
        return []
    return [literal(argument.const.value) if argument.const else "none"]


def _typed(argument: Argument, value: Json, modern: bool) -> Code:
    """As it is given on a command line, if it can be."""
    words = spell_argument(argument, value, modern=modern) if argument.stores else None
    return Code(shell_words(words)) if words else literal(value)
