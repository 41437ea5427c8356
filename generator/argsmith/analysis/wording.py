"""Constraints in plain English, for error messages and docs alike."""

import json
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from argsmith.model import values as v
from argsmith.model.values import Json, ValueSchema

_TYPES = {
    "null": "null",
    "boolean": "true or false",
    "integer": "an integer",
    "number": "a number",
    "string": "a string",
    "array": "a list",
    "object": "an object",
}
_PLURAL_TYPES = _TYPES | {
    "integer": "integers",
    "number": "numbers",
    "string": "strings",
    "array": "lists",
    "object": "objects",
}
_COMPARISONS = {">=": "at least", ">": "greater than", "<=": "at most", "<": "less than"}
_UNITS = {"string": "character", "array": "item", "object": "key"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_ORDINAL_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


class _Verbs(NamedTuple):
    be: str
    have: str
    match: str


# After "must", after "it", after "items that", and straight after a noun.
_Form = Literal["base", "one", "many", "attached"]
# By form, and by whether the phrase affirms or denies.
_VERBS: dict[tuple[_Form, bool], _Verbs] = {
    ("base", True): _Verbs("be ", "have ", "match "),
    ("base", False): _Verbs("not be ", "not have ", "not match "),
    ("one", True): _Verbs("is ", "has ", "matches "),
    ("one", False): _Verbs("is not ", "does not have ", "does not match "),
    ("many", True): _Verbs("are ", "have ", "match "),
    ("many", False): _Verbs("are not ", "do not have ", "do not match "),
    ("attached", True): _Verbs("", "with ", "matching "),
    ("attached", False): _Verbs("other than ", "without ", "not matching "),
}


def join(words: Iterable[str], conjunction: str) -> str:
    """Return the words as a list in a sentence: `a`, `a or b`, `a, b or c`."""
    *first, last = words
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def listing(names: Iterable[str], conjunction: str) -> str:
    """Return the names as a list in a sentence, each in backticks."""
    return join([f"`{name}`" for name in names], conjunction)


def counted(number: int, noun: str) -> str:
    """Return a number with its noun: `1 file`, `2 files`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def show(value: Json) -> str:
    """Return a value for a sentence: a plain word as it is, anything else as JSON."""
    if isinstance(value, str) and value[:1].isalpha() and value.replace("-", "_").isidentifier():
        return json.dumps(value) if value in ("true", "false", "null") else value
    return json.dumps(value, ensure_ascii=False)


def type_names(types: Iterable[v.JsonType]) -> str:
    """Return the types in words: `an integer or null`."""
    return join([_TYPES[name] for name in types], "or")


def requirement(constraint: v.Constraint) -> str:
    """Return what follows a name: `must be at least 1`."""
    phrase = _phrase(constraint, "base")
    return "is not allowed" if phrase == "be absent" else f"must {phrase}"


def complaint(constraint: v.Constraint, subject: str = "") -> str:
    """Return what follows a name and a colon: `each item must be at least 1`."""
    of = f" of {subject}" if subject else ""
    match constraint:
        case v.Items(0, ValueSchema((only,)) as value) if value.types != ():
            return complaint(only, f"each item{of}")
        case v.Items(start, ValueSchema((only,)) as value) if value.types != ():
            return complaint(only, f"each item{of} after the {_ordinal(start - 1)}")
        case v.Item(index, ValueSchema((only,))):
            return complaint(only, f"the {_ordinal(index)} item{of}")
        case v.Member(name, ValueSchema((only,))):
            return complaint(only, f"the entry {json.dumps(name, ensure_ascii=False)}{of}")
        case v.Keys(ValueSchema((only,))):
            return complaint(only, f"each key{of}")
    return f"{subject} {requirement(constraint)}".lstrip()


def exact_size(of: Literal["string", "array", "object"], value: ValueSchema) -> str:
    """Return the requirement of a value whose least and greatest size are the same."""
    size, _ = value.size(of)
    return f"must have exactly {counted(size, _UNITS[of])}"


def requirements(schema: ValueSchema) -> Iterator[tuple[ValueSchema, str]]:
    """Yield each single thing that a schema asks of a value, with the words of its error."""
    for whole in schema.constraints:
        for leaf in v.leaves(whole):
            if isinstance(leaf, v.Size) and len(set(schema.size(leaf.of))) == 1:
                sizes = tuple(size for size in schema.all(v.Size) if size.of == leaf.of)
                yield ValueSchema(sizes), exact_size(leaf.of, schema)
            else:
                yield ValueSchema((leaf,)), complaint(leaf)


def predicate(value: ValueSchema) -> str:
    """Return what follows "must" or "to": `be an integer and at least 1`."""
    return _all(value, "base")


def qualifier(value: ValueSchema) -> str:
    """Return what follows a flag: `greater than 1`, `with at least 2 items`."""
    return _nested(value, "attached")


def _all(value: ValueSchema, form: _Form, affirm: bool = True) -> str:
    """Return a phrase that says that all the constraints hold or, denied, that one fails."""
    if not value.constraints:
        return _VERBS[form, True].be + ("anything" if affirm else "absent")
    among_others = len(value.constraints) > 1
    phrases = [_phrase(constraint, form, affirm, among_others) for constraint in value.constraints]
    return _merge(phrases, "and" if affirm else "or", form)


def _merge(phrases: list[str], conjunction: str, form: _Form) -> str:
    """Join phrases, saying "be" only once if they share it."""
    be = _VERBS[form, True].be
    if all(p.startswith(be) and not p.startswith(f"{be}not ") for p in phrases):
        return be + join([phrase.removeprefix(be) for phrase in phrases], conjunction)
    return join(phrases, conjunction)


def _bracketed(text: str, form: _Form) -> str:
    be = _VERBS[form, True].be
    return f"{be}({text.removeprefix(be)})" if text.startswith(be) else f"({text})"


def _nested(value: ValueSchema, form: _Form, affirm: bool = True) -> str:
    """Return the phrase for one of several alternatives, where a conjunction needs brackets."""
    text = _all(value, form, affirm)
    return _bracketed(text, form) if len(value.constraints) > 1 else text


def _ordinal(index: int) -> str:
    if index < len(_ORDINALS):
        return _ORDINALS[index]
    number = index + 1
    if number % 100 in (11, 12, 13):
        return f"{number}th"
    ending = _ORDINAL_ENDINGS.get(number % 10, "th")
    return f"{number}{ending}"


def _with_article(ordinal: str) -> str:
    starts_with_a_vowel = ordinal in ("eighth", "11th", "18th") or ordinal.startswith("8")
    return f"an {ordinal}" if starts_with_a_vowel else f"a {ordinal}"


def _phrase(
    constraint: v.Constraint, form: _Form, affirm: bool = True, among_others: bool = False
) -> str:
    """Return one constraint in words. With `among_others`, a compound one gets brackets."""
    verbs = _VERBS[form, affirm]
    match constraint:
        case v.Types(()) | v.Choices(()):
            return _all(v.ANYTHING, form, not affirm)
        case v.Types(names) if form == "many":
            return verbs.be + join([_PLURAL_TYPES[name] for name in names], "or")
        case v.Types(names):
            return verbs.be + type_names(names)
        case v.Choices(choices):
            return verbs.be + join(map(show, choices), "or")
        case v.Bound(comparison, limit):
            return f"{verbs.be}{_COMPARISONS[comparison]} {limit}"
        case v.MultipleOf(factor):
            return f"{verbs.be}a multiple of {factor}"
        case v.Pattern(source):
            return f"{verbs.match}the pattern {source}"
        case v.Unique():
            amount = "no" if affirm else "some"
            return f"{_VERBS[form, True].have}{amount} item twice"
        case v.Not(value) if among_others:
            return _nested(value, form, not affirm)
        case v.Not(value):
            return _all(value, form, not affirm)
        case v.AnyOf() | v.OneOf() | v.Conditional() | v.Dependent():
            text = _compound(constraint, form, affirm)
            return _bracketed(text, form) if among_others else text
    return verbs.have + _contents(constraint)


def _compound(
    constraint: v.AnyOf | v.OneOf | v.Conditional | v.Dependent, form: _Form, affirm: bool
) -> str:
    if isinstance(constraint, v.AnyOf):
        options = [_nested(option, form, affirm) for option in constraint.options]
        return _merge(options, "or" if affirm else "and", form)
    if not affirm:
        return f"{_VERBS[form, False].be}a value that {_compound(constraint, 'one', True)}"
    if isinstance(constraint, v.OneOf):
        return _exactly_one(constraint.options, form)
    if isinstance(constraint, v.Dependent):
        return f"{_nested(constraint.then, form)} if it has the key {show(constraint.name)}"
    return _conditional(constraint, form)


def _exactly_one(options: tuple[ValueSchema, ...], form: _Form) -> str:
    either = _merge([_nested(option, form) for option in options], "or", form)
    if len(options) == 1:
        return either
    if len(options) == 2:
        return f"{either}, but not both"
    return f"{either}, but only one of these"


def _conditional(constraint: v.Conditional, form: _Form) -> str:
    test = _all(constraint.test, "one")
    then = _nested(constraint.then, form)
    otherwise = _nested(constraint.otherwise, form)
    if not constraint.then.constraints:
        return f"{otherwise} unless it {test}"
    if not constraint.otherwise.constraints:
        return f"{then} if it {test}"
    return f"{then} if it {test}, and otherwise {otherwise}"


def _contents(constraint: v.Constraint) -> str:
    """Return what follows "have"."""
    match constraint:
        case v.Size(of, comparison, limit):
            return f"{_COMPARISONS[comparison]} {counted(limit, _UNITS[of])}"
        case v.Item(start, value) | v.Items(start, value) if value.types == ():
            return f"at most {counted(start, 'item')}"
        case v.Item(index, value):
            return f"{_with_article(_ordinal(index))} item, if any, that {_all(value, 'one')}"
        case v.Items(start, value):
            after = f", after the {_ordinal(start - 1)} item," if start else ""
            return f"only items{after} that {_all(value, 'many')}"
        case v.Contains(value, least, most):
            return _matching_items(value, least, most)
        case v.HasKey(name):
            return f"the key {show(name)}"
        case v.Member(name, value) if value.types == ():
            return f"no key {show(name)}"
        case v.Member(name, value):
            return f"a value for {show(name)}, if any, that {_all(value, 'one')}"
        case v.MatchingMembers(pattern, value):
            return _values_for(f" that match {pattern.source}", value)
        case v.OtherMembers(names, patterns, value):
            known = [show(name) for name in names]
            known += [f"those that match {pattern.source}" for pattern in patterns]
            which = f" other than {join(known, 'and')}" if known else ""
            return _values_for(which, value)
        case v.Keys(value):
            return f"only keys that {_all(value, 'many')}"
    raise AssertionError(constraint)


def _matching_items(value: ValueSchema, least: int, most: int | None) -> str:
    """Return `contains` in words: `at least 2 items that are integers`."""
    if most is None:
        amount = f"at least {counted(least, 'item')}"
    elif least == most:
        amount = f"exactly {counted(most, 'item')}"
    else:
        amount = f"{least} to {counted(most, 'item')}"
    last_number = least if most is None else most
    form: _Form = "one" if last_number == 1 else "many"
    return f"{amount} that {_all(value, form)}"


def _values_for(which: str, value: ValueSchema) -> str:
    """Return what some keys may hold. `which` follows the word "keys", and is empty for all."""
    if value.types == ():
        return f"no keys{which}"
    values = f"only values that {_all(value, 'many')}"
    return f"{values} for keys{which}" if which else values
