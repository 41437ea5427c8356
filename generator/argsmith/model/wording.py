"""Constraints in plain English, for error messages and docs alike."""

import json
from collections.abc import Iterable

from argsmith.model import values as v
from argsmith.model.values import Json, Value

_TYPES = {
    "null": "null",
    "boolean": "true or false",
    "integer": "an integer",
    "number": "a number",
    "string": "a string",
    "array": "a list",
    "object": "an object",
}
_COMPARISONS = {">=": "at least", ">": "greater than", "<=": "at most", "<": "less than"}
_UNITS = {"string": "character", "array": "item", "object": "key"}


def join(words: Iterable[str], conjunction: str) -> str:
    """`a`, `a or b`, `a, b or c`."""
    *first, last = words
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def show(value: Json) -> str:
    """A value inside a sentence: a plain word as it is, anything else as JSON."""
    if isinstance(value, str) and value[:1].isalpha() and value.replace("-", "_").isidentifier():
        return json.dumps(value) if value in ("true", "false", "null") else value
    return json.dumps(value, ensure_ascii=False)


def type_names(types: Iterable[v.JsonType]) -> str:
    """`an integer or null`."""
    return join([_TYPES[name] for name in types], "or")


def requirement(constraint: v.Constraint) -> str:
    """`must be at least 1`."""
    phrase = _phrase(constraint)
    return "is not allowed" if phrase == "be absent" else f"must {phrase}"


def predicate(value: Value) -> str:
    """What follows "must" or "to": `be an integer and be at least 1`."""
    phrases = [_phrase(constraint) for constraint in value.constraints] or ["be anything"]
    return _merge(phrases, "and")


def _merge(phrases: list[str], conjunction: str) -> str:
    """Join phrases, saying a verb that they share only once."""
    if all(phrase.startswith("be ") for phrase in phrases):
        return "be " + join([phrase[3:] for phrase in phrases], conjunction)
    return join(phrases, conjunction)


def _nested(value: Value) -> str:
    text = predicate(value)
    if len(value.constraints) < 2:
        return text
    return f"be ({text[3:]})" if text.startswith("be ") else f"({text})"


def _count(number: int, unit: str) -> str:
    return f"{number} {unit}{'' if number == 1 else 's'}"


def _phrase(constraint: v.Constraint) -> str:
    match constraint:
        case v.Types(()) | v.Choices(()):
            return "be absent"
        case v.Types(names):
            return f"be {type_names(names)}"
        case v.Choices(choices):
            return f"be {join(map(show, choices), 'or')}"
        case v.Bound(comparison, limit):
            return f"be {_COMPARISONS[comparison]} {limit}"
        case v.MultipleOf(factor):
            return f"be a multiple of {factor}"
        case v.Size(of, comparison, limit):
            return f"have {_COMPARISONS[comparison]} {_count(limit, _UNITS[of])}"
        case v.Pattern(source):
            return f"match the pattern {source}"
        case v.Unique():
            return "have no item twice"
        case v.Item(index, value):
            return f"have item {index + 1} {_nested(value)}"
        case v.Items(start, value) if value.types == ():
            return f"have at most {_count(start, 'item')}"
        case v.Items(start, value):
            return f"have each item{f' after the first {start}' if start else ''} {_nested(value)}"
        case v.Contains(value, least, most):
            amount = f"at least {least}" if most is None else f"{least} to {most}"
            return f"have {amount} of its items {_nested(value)}"
        case v.HasKey(name):
            return f"have the key {show(name)}"
        case v.Member(name, value):
            return f"have the key {show(name)} {_nested(value)}"
        case v.MatchingMembers(pattern, value):
            return f"have the value of each key that matches {pattern.source} {_nested(value)}"
        case v.OtherMembers(names, patterns, value):
            known = [*map(show, names), *(f"those that match {p.source}" for p in patterns)]
            others = f" other than {join(known, 'and')}" if known else ""
            if value.types == ():
                return f"have no key{others}"
            return f"have the value of each key{others} {_nested(value)}"
        case v.Keys(value):
            return f"have each key {_nested(value)}"
        case v.Not(value):
            return f"not {_nested(value)}"
        case v.AnyOf(options):
            return _merge([_nested(option) for option in options], "or")
        case v.OneOf(options):
            either = _merge([_nested(option) for option in options], "or")
            return f"{either}, but only one of these"
        case v.Dependent(name, then):
            return f"{_nested(then)} if it has the key {show(name)}"
        case v.Conditional(test, then, otherwise):
            branches = [(then, "if it is to"), (otherwise, "if it is not to")]
            parts = [
                f"{_nested(b)} {word} {_nested(test)}" for b, word in branches if b.constraints
            ]
            return join(parts or ["be anything"], "and")
