"""Mistakes that leave a schema valid JSON Schema: impossible bounds, bad defaults and examples."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from argsmith.analysis.validation import accepts, literal_problem, problem, unknown_key
from argsmith.analysis.wording import requirement, show, type_names
from argsmith.diagnostics import suggest
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.readers import ValueReader
from argsmith.model.source import Location
from argsmith.model.values import Json, ValueSchema
from argsmith.schema.constraints import SUBJECTS, stated_types
from argsmith.schema.errors import ErrorLog
from argsmith.schema.stack import SchemaStack


def check_argument(stack: SchemaStack, argument: Argument, *, modern: bool) -> Argument:
    """Report what is wrong, and return the argument with any problem of its default noted."""
    errors, value = stack.errors, argument.schema
    contradiction = _contradiction(value)
    if modern and not contradiction:
        contradiction = _unusable_choices(value)
    if contradiction:
        errors.add(f"`{argument.name}` {contradiction}", argument.location)
        return argument
    check_subjects(stack, value)
    if "items" in stack:
        check_subjects(stack.item(), value.item())
    if any(name.startswith("x-") for name in errors.damage.names) and stack.damaged:
        return argument  # it may have lost the word or converter that its default relies on
    _check_examples(errors, argument)
    if modern:
        _check_const(errors, argument)
    found = _check_default(errors, argument, modern=modern)
    return replace(argument, default_problem=found) if found else argument


def check_subjects(stack: SchemaStack, value: ValueSchema) -> None:
    """Refuse a keyword about a type that the value cannot have, such as `minimum` on a list."""
    if not value.types:
        return
    types = _widened(value.types)
    for node in stack.nodes:
        # A shared definition may cover more types than this use of it allows.
        possible = types | _widened(stated_types(node))
        for keyword in node.data:
            subject = SUBJECTS.get(keyword)
            if subject is None or subject in possible:
                continue
            message = f"`{keyword}` has no effect on {type_names(value.types)}"
            hint = f"it is about {type_names([subject])}; remove it, or change the `type`"
            if "array" in types and subject in _widened(value.item().types or ()):
                hint = "to check each item, move it into `items`"
            stack.errors.add(message, node.at(keyword, key=True), hint)


def check_literal_default(stack: SchemaStack, key: str, reader: ValueReader) -> None:
    """Refuse a default that does not fit one property of a record."""
    default = stack.get("default")
    found = None if default is None else literal_problem(reader, default)
    if found:
        hint = "change the default, or the constraint"
        stack.errors.add(f"the default does not fit: `{key}` {found}", stack.at("default"), hint)


def _check_examples(errors: ErrorLog, argument: Argument) -> None:
    for index, example in enumerate(argument.examples):
        if found := value_problem(argument, example):
            place = argument.keywords["examples"].child(index)
            _report(errors, argument, "example", example, found, place)


def _check_const(errors: ErrorLog, argument: Argument) -> None:
    place = argument.keywords.get("x-const")
    const = argument.const.value if argument.const else None
    if place is None or const is None:
        return
    if isinstance(argument.reader, r.Append | r.AppendConst):
        found = value_problem(argument, [const], items_only=True)
    else:
        found = value_problem(argument, const)
    if found:
        _report(errors, argument, "`x-const`", const, found, place)


def _check_default(errors: ErrorLog, argument: Argument, *, modern: bool) -> str | None:
    """Return what is wrong with the default. Only the modern style reports it."""
    place = argument.keywords.get("default")
    default = argument.default.value if argument.default else None
    if place is None or default is None:
        return None
    if not modern:
        return value_problem(argument, _stock_default(argument, default))
    found = value_problem(argument, default)
    if found:
        _report(errors, argument, "default", default, found, place)
    return found


def _widened(types: Iterable[str]) -> set[str]:
    return {"number" if name == "integer" else name for name in types}


def _unusable_choices(value: ValueSchema) -> str | None:
    types = ValueSchema(tuple(value.all(v.Types)))
    if value.choices and value.types and not any(accepts(types, c) for c in value.choices):
        return f"can have no value: none of its choices is {type_names(value.types)}"
    return None


def _stock_default(argument: Argument, default: Json) -> Json:
    """Return what stock argparse makes of a default: it reads a string as a word."""
    reader = argument.value_reader
    if reader is None or not isinstance(default, str):
        return default
    if isinstance(reader, r.ConverterReader) or argument.takes_many:
        return default
    if default.lower() in reader.named_words:
        return reader.named_words[default.lower()]
    return _read_word(reader, default)


def _read_word(reader: ValueReader, text: str) -> Json:
    if isinstance(reader, r.ListReader) and reader.separator is not None:
        return [_read_word(reader.parts[-1], item.strip()) for item in text.split(reader.separator)]
    for name, convert in ("integer", int), ("number", float):
        if name in reader.types:
            with contextlib.suppress(ValueError, OverflowError):
                Fraction(convert(text))  # not nan or inf
                return convert(text)
    return text


def _report(
    errors: ErrorLog, argument: Argument, what: str, data: Json, found: str, place: Location
) -> None:
    subject = f"the {what}"
    hint = None
    if not argument.secrets:
        subject += f" `{show(data)[:60]}`"
        if isinstance(data, str):
            hint = suggest(data, [c for c in argument.choices or () if isinstance(c, str)])
    message = f"{subject} does not fit: `{argument.label}` {found}"
    errors.add(message, place, hint or f"change the {what}, or the constraint")


def value_problem(argument: Argument, data: Json, *, items_only: bool = False) -> str | None:
    """Return why the argument cannot hold this value; None if it can."""
    reader, value = argument.value_reader, argument.schema
    if reader and r.holds_records(reader) and (found := unknown_key(argument, data)):
        return found
    if reader and _is_exempt(reader, data):
        return None
    if not isinstance(data, list):
        return problem(value, data)
    readers = [reader] if reader else []
    if isinstance(reader, r.ListReader):
        readers += reader.parts
    checked = [item for item in data if not any(_is_exempt(each, item) for each in readers)]
    if len(checked) == len(data) and not items_only:
        return problem(value, data)
    # This is only part of a list, so neither its length nor the place of an item is known.
    if value.prefix_length:
        return None
    return problem(ValueSchema((v.Items(0, value.item()),)), checked)


def _is_exempt(reader: ValueReader, data: Json) -> bool:
    """Return whether checks never see a value: a word stands for it, or it is converted."""
    if isinstance(reader, r.ConverterReader) and isinstance(data, str) and not reader.checks_text:
        return True
    return any(v.same(data, result) for result in reader.named_words.values())


def _contradiction(value: ValueSchema) -> str | None:
    """Return why no value can fit, as the rest of a sentence about the argument."""
    types = value.all(v.Types)
    if types and not value.types and all(each.names for each in types):
        return "can have no type: its `type` keywords have none in common"
    written = tuple(each for each in value.all(v.Choices) if not each.from_alternatives)
    if ValueSchema(written).choices == ():
        return "can have no value: its `enum` and `const` keywords have none in common"
    for low, high in _tightest_pairs(value):
        strict = low.operator == ">" or high.operator == "<"
        if low.limit > high.limit or (strict and low.limit == high.limit):
            return f"{requirement(low)} and also {requirement(high).removeprefix('must ')}"
    if value.all(v.Items) and (found := _contradiction(value.item())):
        return f"has items that each {found}"
    return None


def _tightest_pairs(value: ValueSchema) -> Iterator[tuple[v.Bound | v.Size, v.Bound | v.Size]]:
    """Yield the highest lower limit with the lowest upper one, for numbers and for each size."""
    kinds: dict[str, list[v.Bound | v.Size]] = {"number": [*value.all(v.Bound)]}
    for size in value.all(v.Size):
        kinds.setdefault(size.of, []).append(size)
    for bounds in kinds.values():
        lows = [bound for bound in bounds if bound.operator in (">", ">=")]
        highs = [bound for bound in bounds if bound.operator in ("<", "<=")]
        if lows and highs:
            low = max(lows, key=lambda bound: (bound.limit, bound.operator == ">"))
            high = min(highs, key=lambda bound: (bound.limit, bound.operator == "<="))
            yield low, high
