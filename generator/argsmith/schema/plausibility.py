"""Mistakes that leave a schema valid JSON Schema: impossible bounds, bad defaults and examples."""

import contextlib
from dataclasses import replace
from fractions import Fraction

from argsmith.diagnostics import suggest
from argsmith.model import values as v
from argsmith.model.arguments import Argument, Word
from argsmith.model.evaluate import problem
from argsmith.model.source import Location
from argsmith.model.values import Json, Value
from argsmith.model.wording import requirement, show
from argsmith.schema.documents import Documents


def check_argument(documents: Documents, argument: Argument, *, modern: bool) -> Argument:
    """Report what is wrong. Under stock a bad default is only noted, in the result."""
    if contradiction := _contradiction(argument.value):
        documents.error(f"`{argument.name}` {contradiction}", argument.location)
        return argument
    for index, example in enumerate(argument.examples):
        if found := _problem(argument, example):
            _report(
                documents,
                argument,
                "example",
                example,
                found,
                argument.keywords["examples"].child(index),
            )
    const = argument.const.value if argument.const and "x-const" in argument.keywords else None
    stored = [const] if argument.action.startswith("append") else const
    if modern and const is not None and (found := _problem(argument, stored, whole=False)):
        _report(documents, argument, "`x-const`", const, found, argument.keywords["x-const"])
    default = (
        argument.default.value if argument.default and "default" in argument.keywords else None
    )
    found = (
        None
        if default is None
        else _problem(argument, default if modern else _read(argument, default))
    )
    if found and modern:
        _report(documents, argument, "default", default, found, argument.keywords["default"])
    return replace(argument, default_problem=found) if found else argument


def _read(argument: Argument, default: Json) -> Json:
    """What stock argparse makes of a default: it reads a string as a word."""
    word = argument.word
    if word is None or not isinstance(default, str) or word.converter or argument.takes_many:
        return default
    named = dict(word.words)
    if default.lower() in named:
        return named[default.lower()]
    return _read_word(word, default)


def _read_word(word: Word, text: str) -> Json:
    if word.separator is not None:
        return [_read_word(word.parts[-1], item.strip()) for item in text.split(word.separator)]
    for name, read in ("integer", int), ("number", float):
        if name in word.types:
            with contextlib.suppress(ValueError, OverflowError):
                Fraction(read(text))  # not nan or inf
                return read(text)
    return text


def _report(
    documents: Documents, argument: Argument, what: str, data: Json, found: str, place: Location
) -> None:
    choices = [choice for choice in argument.choices or () if isinstance(choice, str)]
    hint = suggest(data, choices) if isinstance(data, str) else None
    message = f"the {what} `{show(data)[:60]}` does not fit: `{argument.label}` {found}"
    documents.error(message, place, hint or f"change the {what}, or the constraint")


def _problem(argument: Argument, data: Json, *, whole: bool = True) -> str | None:
    word, value = argument.word, argument.value
    if word and _is_exempt(word, data):
        return None
    if isinstance(data, list):
        readers = [word, *word.parts] if word else []
        kept = [item for item in data if not any(_is_exempt(w, item) for w in readers)]
        if len(kept) < len(data) or (not whole and argument.action.startswith("append")):
            return problem(Value((v.Items(0, value.item()),)), [] if value.prefix_length else kept)
    return problem(value, data)


def _is_exempt(word: Word, data: Json) -> bool:
    """Whether checks never see this value: a word stands for it, or a converter replaces it."""
    converted = word.converter is not None and isinstance(data, str) and not word.checks_text
    return converted or any(v.same(data, result) for _, result in word.words)


def _contradiction(value: Value) -> str | None:
    if value.all(v.Types) and not value.types and all(c.names for c in value.all(v.Types)):
        return "can have no type: its `type` keywords have none in common"
    if value.choices == ():
        return "can have no value: its `enum` and `const` keywords have none in common"
    for low in value.all(v.Bound):
        for high in value.all(v.Bound):
            strict = low.operator == ">" or high.operator == "<"
            apart = low.limit > high.limit or (strict and low.limit == high.limit)
            if low.operator[0] == ">" and high.operator[0] == "<" and apart:
                return f"{requirement(low)} and also {requirement(high)}"
    for least in value.all(v.Size):
        for most in value.all(v.Size):
            opposite = (least.of, least.operator, most.operator) == (most.of, ">=", "<=")
            if opposite and least.limit > most.limit:
                return f"{requirement(least)} and also {requirement(most)}"
    found = _contradiction(value.item()) if value.all(v.Items) else None
    return found and f"has items that each {found}"
