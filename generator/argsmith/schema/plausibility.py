"""Mistakes that leave a schema valid JSON Schema: impossible bounds, bad defaults and examples."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from argsmith.analysis.validation import accepts, problem
from argsmith.analysis.wording import requirement, show, type_names
from argsmith.diagnostics import suggest
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.readers import ValueReader
from argsmith.model.source import Location
from argsmith.model.values import Json, ValueSchema
from argsmith.schema.constraints import SUBJECTS
from argsmith.schema.documents import Documents
from argsmith.schema.stack import SchemaStack


def check_argument(stack: SchemaStack, argument: Argument, *, modern: bool) -> Argument:
    """Report what is wrong. Under stock a bad default is only noted, in the result."""
    documents, value = stack.documents, argument.schema
    if contradiction := _contradiction(value) or (modern and _unusable_choices(value)):
        documents.errors.add(f"`{argument.name}` {contradiction}", argument.location)
        return argument
    check_subjects(stack, value)
    if "items" in stack:
        check_subjects(stack.item(), value.item())
    if any(name.startswith("x-") for name in documents.errors.damage.names) and stack.damaged:
        return argument  # it may have lost the word or converter that its default relies on
    for index, example in enumerate(argument.examples):
        if found := _problem(argument, example):
            place = argument.keywords["examples"].child(index)
            _report(documents, argument, "example", example, found, place)
    const = argument.const.value if argument.const and "x-const" in argument.keywords else None
    stored = [const] if isinstance(argument.reader, r.Append | r.AppendConst) else const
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


def check_subjects(stack: SchemaStack, value: ValueSchema) -> None:
    """Refuse a keyword about a type that the value cannot have, such as `minimum` on a list."""
    types = _widened(value.types or ())
    for node in stack.nodes if types else ():
        stated = node.data.get("type", ())
        # A shared definition may cover more types than this use of it allows.
        possible = types | _widened([stated] if isinstance(stated, str) else stated)
        for keyword in (k for k in node.data if k in SUBJECTS and SUBJECTS[k] not in possible):
            message = f"`{keyword}` has no effect on {type_names(value.types or ())}"
            hint = f"it is about {type_names([SUBJECTS[keyword]])}; remove it, or change the `type`"
            if "array" in types and SUBJECTS[keyword] in _widened(value.item().types or ()):
                hint = "to check each item, move it into `items`"
            stack.errors.add(message, node.at(keyword, key=True), hint)


def _widened(types: Iterable[str]) -> set[str]:
    return {"number" if name == "integer" else name for name in types}


def _unusable_choices(value: ValueSchema) -> str | None:
    types = ValueSchema(tuple(value.all(v.Types)))
    if value.choices and value.types and not any(accepts(types, c) for c in value.choices):
        return f"can have no value: none of its choices is {type_names(value.types)}"
    return None


def _read(argument: Argument, default: Json) -> Json:
    """What stock argparse makes of a default: it reads a string as a word."""
    word = argument.value_reader
    if (
        word is None
        or not isinstance(default, str)
        or isinstance(word, r.ConverterReader)
        or argument.takes_many
    ):
        return default
    named = dict(word.named_words)
    if default.lower() in named:
        return named[default.lower()]
    return _read_word(word, default)


def _read_word(word: ValueReader, text: str) -> Json:
    if isinstance(word, r.ListReader) and word.separator is not None:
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
    subject = f"the {what}"
    hint = None
    if not argument.secrets:
        subject += f" `{show(data)[:60]}`"
        if isinstance(data, str):
            hint = suggest(data, [c for c in argument.choices or () if isinstance(c, str)])
    message = f"{subject} does not fit: `{argument.label}` {found}"
    documents.errors.add(message, place, hint or f"change the {what}, or the constraint")


def _problem(argument: Argument, data: Json, *, whole: bool = True) -> str | None:
    word, value = argument.value_reader, argument.schema
    if word and _is_exempt(word, data):
        return None
    if isinstance(data, list):
        readers = [word] if word else []
        if isinstance(word, r.ListReader):
            readers += word.parts
        kept = [item for item in data if not any(_is_exempt(w, item) for w in readers)]
        if len(kept) < len(data) or (
            not whole and isinstance(argument.reader, r.Append | r.AppendConst)
        ):
            return problem(
                ValueSchema((v.Items(0, value.item()),)), [] if value.prefix_length else kept
            )
    return problem(value, data)


def _is_exempt(word: ValueReader, data: Json) -> bool:
    """Whether checks never see this value: a word stands for it, or a converter replaces it."""
    converted = (
        isinstance(word, r.ConverterReader) and isinstance(data, str) and not word.checks_text
    )
    return converted or any(v.same(data, result) for result in word.named_words.values())


def _contradiction(value: ValueSchema) -> str | None:
    if value.all(v.Types) and not value.types and all(c.names for c in value.all(v.Types)):
        return "can have no type: its `type` keywords have none in common"
    if ValueSchema(tuple(c for c in value.all(v.Choices) if not c.from_alternatives)).choices == ():
        return "can have no value: its `enum` and `const` keywords have none in common"
    for low, high in _tightest_pairs(value):
        strict = low.operator == ">" or high.operator == "<"
        if low.limit > high.limit or (strict and low.limit == high.limit):
            return f"{requirement(low)} and also {requirement(high).removeprefix('must ')}"
    found = _contradiction(value.item()) if value.all(v.Items) else None
    return found and f"has items that each {found}"


def _tightest_pairs(value: ValueSchema) -> Iterator[tuple[v.Bound | v.Size, v.Bound | v.Size]]:
    """The highest lower limit with the lowest upper one, for numbers and for each size."""
    kinds: dict[str, list[v.Bound | v.Size]] = {"number": [*value.all(v.Bound)]}
    for size in value.all(v.Size):
        kinds.setdefault(size.of, []).append(size)
    for bounds in kinds.values():
        lows = [bound for bound in bounds if bound.operator[0] == ">"]
        highs = [bound for bound in bounds if bound.operator[0] == "<"]
        if lows and highs:
            low = max(lows, key=lambda bound: (bound.limit, bound.operator == ">"))
            yield low, min(highs, key=lambda bound: (bound.limit, bound.operator == "<="))
