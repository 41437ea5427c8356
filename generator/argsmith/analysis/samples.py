"""What is worth trying: each limit, its neighbours, and a few ordinary values and words."""

import ast
import itertools
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from argsmith.analysis.rules import branches
from argsmith.analysis.spelling import count_start, plain_word
from argsmith.analysis.types import enclosing_lists
from argsmith.analysis.validation import accepts, unknown_key
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.secrets import holds_a_secret
from argsmith.model.steps import Expr
from argsmith.model.values import Json, ValueSchema

_LONGEST_VALUE = 200  # characters or items
_LONGEST_WORD = 1000
_DEEPEST = 3
_MOST_COMBINATIONS = 5000
_STRINGS = ("a", "b", "x1", "A", "1", "a-b", "a_b", "a.b", "a/b", "a b", "")

# The only converters whose work is known without running anything of the schema's.
_KNOWN_CONVERTERS = ("bool", "float", "int", "pathlib.Path", "str", "str.lower", "str.upper")

# For a value of which only the type is known.
VALUES_BY_TYPE: Mapping[v.JsonType, Sequence[Json]] = {
    "boolean": (False, True),
    "integer": (1, 2),
    "number": (0.5,),
    "string": ("word",),
    "array": ([],),
    "object": ({},),
    "null": (None,),
}

# For an argument that has no schema, by the name of its argparse `type`. The first word of each
# should be accepted, and conditions often turn on those of the second table.
WORDS_BY_TYPE = {
    "int": ("7", "-1", "2.5"),
    "float": ("0.375", "3", "-1e-3", "word"),
    "str": ("Word", " 1,2 ", ""),
}
WORDS_FOR_CONDITIONS = {
    "int": ("0", "1", "2", "1000"),
    "float": ("0", "1", "-2.718281828", "nan"),
    "str": ("~/x", "a/", "$HOME/../b_c-d.E"),
}
WORDS_FOR_CONVERTERS = (
    *("1", "0", "7", "-1", "0.5", "Word", "", "yes", "no", "True", "false", "on", "OFF", "t", "n"),
    *("None", "3,4,5", "0.5,0.25", "1,2,3,4", " 1, 2 ", "1,,2", "a=1", "{}", "[1, 2]"),
    *('{"a": 1}', "nan"),
)
WORDS_FOR_VARIABLES = ("2", "0", "1", "", "word")


def samples(schema: ValueSchema, *others: ValueSchema, depth: int = 0) -> list[Json]:
    """Return values that `schema` accepts, plain ones first, on both sides of the limits of all."""
    candidates = landmarks((schema, *others), schema.types, depth)
    return [value for value in candidates if accepts(schema, value)]


def landmarks(
    schemas: Sequence[ValueSchema], types: Sequence[v.JsonType] | None, depth: int = 0
) -> list[Json]:
    """Return values of these types around every choice and limit, whether accepted or not."""
    whole = flattened(*schemas)
    found = [value for choices in whole.all(v.Choices) for value in choices.values]
    kinds = v.JSON_TYPES if types is None else types
    if "integer" in kinds or "number" in kinds:
        found += _numbers(whole, found)
    if "string" in kinds:
        found += _strings(whole, found)
    if "boolean" in kinds:
        found += [True, False]
    if "array" in kinds and depth < _DEEPEST:
        found += _arrays(schemas, _lengths(whole, "array"), depth)
    if "object" in kinds and depth < _DEEPEST:
        found += _objects(whole, depth)
    return _distinct([*found, None])


def argument_samples(argument: Argument, *others: ValueSchema) -> list[Json]:
    """Return values that an argument takes: its examples and default, then `samples`.

    No secret of the schema is among them. A section is only turned on or off.
    """
    if argument.section:
        return [{}, None] if argument.schema.is_nullable else [{}]
    found = list(argument.examples)
    if argument.default and argument.default.value is not None and not argument.default_problem:
        found.append(argument.default.value)
    found = [value for value in found if not holds_a_secret(value, argument.secrets)]
    match argument.reader:
        case r.Switch(value):
            found.insert(0, value)
        case r.StoreConst(const):
            found.insert(0, const.value)
        case r.AppendConst(const):
            found.insert(0, [const.value])
        case r.Count():
            found.append(count_start(argument) + 1)
    if not is_opaque(argument):
        choices = literal_items(argument.choices_expr) if argument.choices_expr else None
        found += [[choice] if argument.takes_many else choice for choice in choices or ()]
        if (reader := whole_reader(argument)) and r.holds_records(reader):
            found += reader_samples(reader)
        found += samples(argument.schema, *others)
    valid = [value for value in _distinct(found) if accepts(argument.schema, value)]
    return [value for value in valid if not unknown_key(argument, value)]


def whole_reader(argument: Argument) -> r.ValueReader | None:
    """Return a reader of the argument's whole value, with the lists that its words make."""
    reader = argument.value_reader
    for schema in reversed(enclosing_lists(argument)) if reader else ():
        parts = (reader,) if reader else ()
        reader = r.ItemsReader(schema=schema, types=schema.types or (), parts=parts)
    return reader


def reader_samples(reader: r.ValueReader) -> list[Json]:
    """Return small values for a reader. Each record in them has only the keys that it needs."""
    if not r.holds_records(reader):
        return samples(reader.schema)
    match reader:
        case r.RecordReader(variants=variants):
            names = [variant.value for variant in variants] or [None]
            return [least_record(reader, name) for name in names]
        case r.MapReader(item=item):
            return [{"a": value} for value in reader_samples(item)]
        case r.ItemsReader(parts=parts) | r.ListReader(parts=parts):
            index = len(parts) - 1 if reader.schema.prefix_length == 0 else 0
            return [list_with(reader, index, value) for value in reader_samples(parts[index])]
    return []


def least_record(reader: r.RecordReader, variant: Json) -> dict[str, Json]:
    """Return a record of this variant that has its required keys, and no others."""
    record = {reader.selector: variant} if reader.selector else {}
    for each in reader.fields_of(variant):
        if each.required and each.key not in record:
            record[each.key] = next(iter(reader_samples(each.reader)), None)
    return record


def list_with(reader: r.ItemsReader | r.ListReader, index: int, value: Json) -> list[Json]:
    """Return a short list for the reader that has this value at this index."""
    fewest, _ = reader.schema.size("array")
    last = len(reader.parts) - 1
    items = []
    for place in range(max(index + 1, min(fewest, _LONGEST_VALUE))):
        if min(place, last) == index:
            items.append(value)
        else:
            items.append(next(iter(reader_samples(reader.parts[min(place, last)])), None))
    return items


def is_opaque(argument: Argument) -> bool:
    """Return whether only the schema's own code knows which words it takes, or what they become."""
    if argument.choices_expr and literal_items(argument.choices_expr) is None:
        return True
    converters = r.converters_of(argument.value_reader)
    return any(converter.code not in _KNOWN_CONVERTERS for converter in converters)


def reader_words(reader: r.ValueReader) -> Iterator[str]:
    """Yield the reader's named words, and words on both sides of each of its limits."""
    for word in reader.named_words:
        yield word
        yield word.upper()
    yield from schema_words(reader.schema)
    if isinstance(reader, r.ListReader) and reader.separator is not None:
        items = [word for part in reader.parts for word in reader_words(part)]
        for size in (3, *sizes_around(reader.schema, "array")):
            for item in (*items, "3", "0.5"):
                yield reader.separator.join([item] * size)


def schema_words(schema: ValueSchema) -> Iterator[str]:
    """Yield the word for each choice, and words on both sides of each limit."""
    for choices in schema.all(v.Choices):
        yield from map(plain_word, choices.values)
    for bound in schema.all(v.Bound):
        yield from words_around(bound.limit)
        _, *nearest_fractions = words_around(float(bound.limit))
        yield from nearest_fractions
    for multiple in schema.all(v.MultipleOf):
        yield from words_around(multiple.factor * 2)
    for size in sizes_around(schema, "string"):
        yield "w" * size


def words_around(number: float) -> list[str]:
    """Return the words for a number and for its two neighbours."""
    if isinstance(number, int):
        return [str(number + step) for step in (0, -1, 1)]
    return [str(round(number + step, 12)) for step in (0, -0.001, 0.001)]


def words_like(text: str) -> list[str]:
    """Return a text that code tests for, and words in which it is a prefix or a separator."""
    if text.isalnum():
        return [text, f"{text}1"]
    if len(text) == 1:
        return [text, f"1{text}2", f"1{text}2{text}3", f"a{text} b", f"50{text}"]
    return [text]


def sizes_around(schema: ValueSchema, of: str) -> list[int]:
    """Return each limit on the size of a string or an array, and its two neighbours."""
    limits = [size.limit for size in schema.all(v.Size) if size.of == of]
    return _with_neighbours(limit for limit in limits if limit < _LONGEST_WORD)


def combinations(options: Mapping[str, Sequence[Json]]) -> Iterator[dict[str, Json]]:
    """Yield objects in which each key is absent or has one of its values, small ones first.

    It stops after a fixed number, so finding nothing is a proof only if `can_try_all`.
    """
    return itertools.islice(_all_combinations(options), _MOST_COMBINATIONS)


def can_try_all(options: Mapping[str, Sequence[Json]]) -> bool:
    """Return whether `combinations` yields every one."""
    return math.prod(len(values) + 1 for values in options.values()) <= _MOST_COMBINATIONS


def facets(schema: ValueSchema) -> Iterator[ValueSchema]:
    """Yield the schema, and each one inside it that is about the same value and not a part."""
    yield schema
    for constraint in schema.constraints:
        for inner in branches(constraint):
            yield from facets(inner)


def flattened(*schemas: ValueSchema) -> ValueSchema:
    """Return the constraints of all their facets side by side: to look through, not to meet."""
    parts = [part for schema in schemas for part in facets(schema)]
    return ValueSchema(tuple(constraint for part in parts for constraint in part.constraints))


def tests_of(name: str, *rules: ValueSchema) -> list[ValueSchema]:
    """Return what the rules ask, anywhere in them, of the value of one argument."""
    return [member.schema for member in flattened(*rules).all(v.Member) if member.name == name]


def literal_items(expression: Expr) -> list[Json] | None:
    """Return the items of a list, tuple or set, if it is written out as plain constants."""
    match expression.tree:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            constants = [item.value for item in items if isinstance(item, ast.Constant)]
            plain = all(isinstance(value, str | int | float | None) for value in constants)
            return constants if plain and len(constants) == len(items) else None
    return None


def _all_combinations(options: Mapping[str, Sequence[Json]]) -> Iterator[dict[str, Json]]:
    for size in range(len(options) + 1):
        for names in itertools.combinations(options, size):
            for chosen in itertools.product(*(options[name] for name in names)):
                yield dict(zip(names, chosen, strict=True))


def _distinct(values: Iterable[Json]) -> list[Json]:
    return list({json.dumps(value): value for value in values}.values())


def _with_neighbours(sizes: Iterable[int]) -> list[int]:
    found = [size + step for size in sizes for step in (0, -1, 1)]
    return [size for size in found if size >= 0]


def _numbers(schema: ValueSchema, choices: list[Json]) -> list[Json]:
    limits = {bound.limit for bound in schema.all(v.Bound)}
    limits |= {choice for choice in choices if v.type_of(choice) in ("integer", "number")}
    edges = sorted(limits)
    found: list[Json] = [1, 2, 0]
    for edge in edges:
        found += [edge, math.floor(edge) + 1, math.ceil(edge) - 1]
    for multiple in schema.all(v.MultipleOf):
        factor = multiple.factor
        starts = [int(edge // factor) for edge in edges if abs(edge) < 1e15 * min(factor, 1)]
        for start in (0, *starts):
            found += [round((start + step) * factor, 12) for step in (1, 2, 3, 0, -1)]
    small = [edge for edge in edges if abs(edge) < 1e300]  # sums of these do not overflow
    for low, high in itertools.pairwise(small):
        found += [(low + high) / 2, low + (high - low) / 8]
    for edge in small:
        found += [edge + 0.5, edge - 0.5]
    return [*found, 0.5, -1]


def _strings(schema: ValueSchema, choices: list[Json]) -> list[Json]:
    longest = max((len(choice) for choice in choices if isinstance(choice, str)), default=0)
    not_a_choice = "z" * (longest + 1)
    return [*_STRINGS, *("a" * length for length in _lengths(schema, "string")), not_a_choice]


def _lengths(schema: ValueSchema, of: str) -> list[int]:
    lengths = [1, 2, *sizes_around(schema, of)]
    if of == "array":
        lengths += _with_neighbours(items.start for items in schema.all(v.Items))
    return [length for length in dict.fromkeys([*lengths, 3, 0]) if length <= _LONGEST_VALUE]


def _arrays(schemas: Sequence[ValueSchema], lengths: list[int], depth: int) -> list[Json]:
    prefix = max(schema.prefix_length for schema in schemas)
    wanted = [contains.schema for schema in schemas for contains in schema.all(v.Contains)]
    # The samples for each leading item, and then for all the others.
    columns = [
        samples(*(schema.item(index) for schema in schemas), *wanted, depth=depth + 1)
        for index in range(prefix + 1)
    ]
    found: list[Json] = []
    for length in lengths:
        pools = [columns[min(index, prefix)] for index in range(length)]
        if all(pools):
            varied = [pool[index % len(pool)] for index, pool in enumerate(pools)]
            found += [varied, [pool[0] for pool in pools]]
            for index, pool in enumerate(pools[: prefix + 1]):
                found += [[*varied[:index], item, *varied[index + 1 :]] for item in pool]
    return found


def _objects(schema: ValueSchema, depth: int) -> list[Json]:
    other_key = "a"  # stands for the keys that the schema does not name
    members: dict[str, list[ValueSchema]] = {key.name: [] for key in schema.all(v.HasKey)}
    for member in schema.all(v.Member):
        members.setdefault(member.name, []).append(member.schema)
    members.setdefault(other_key, [others.schema for others in schema.all(v.OtherMembers)])
    pools = {
        key: samples(*(each or [v.ANYTHING]), depth=depth + 1) for key, each in members.items()
    }
    full = {key: pool[0] for key, pool in pools.items() if pool and key != other_key}
    found = [full, {}]
    for left_out in full:
        found.append({key: value for key, value in full.items() if key != left_out})
    for key, pool in pools.items():
        found += [full | {key: value} for value in pool]
    return found
