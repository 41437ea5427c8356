"""Values that tell schemas apart: each limit, its neighbours, and a few ordinary ones."""

import ast
import itertools
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from argsmith.analysis.rules import branches
from argsmith.analysis.validation import accepts
from argsmith.model import values as v
from argsmith.model.steps import Expr
from argsmith.model.values import Json, ValueSchema

_LONGEST = 200  # characters or items in a sample
_DEEPEST = 3
_WORDS = ("a", "b", "x1", "A", "1", "a-b", "a_b", "a.b", "a/b", "a b", "")


def samples(value: ValueSchema, *others: ValueSchema, depth: int = 0) -> list[Json]:
    """Values that `value` accepts, plain ones first, on both sides of the limits of all."""
    return [x for x in landmarks((value, *others), value.types, depth) if accepts(value, x)]


def landmarks(
    values: Sequence[ValueSchema], types: Sequence[v.JsonType] | None, depth: int = 0
) -> list[Json]:
    """Values of these types around every choice and limit, whether accepted or not."""
    constraints = [c for value in values for part in facets(value) for c in part.constraints]
    found = [x for c in constraints if isinstance(c, v.Choices) for x in c.values]
    kinds = v.JSON_TYPES if types is None else types
    if "integer" in kinds or "number" in kinds:
        found += _numbers(constraints, found)
    if "string" in kinds:
        longest = max((len(x) for x in found if isinstance(x, str)), default=0)
        found += [*_WORDS, *("a" * n for n in _lengths(constraints, "string")), "z" * (longest + 1)]
    if "boolean" in kinds:
        found += [True, False]
    if "array" in kinds and depth < _DEEPEST:
        found += _arrays(values, _lengths(constraints, "array"), depth)
    if "object" in kinds and depth < _DEEPEST:
        found += _objects(constraints, depth)
    return distinct([*found, None])


def facets(value: ValueSchema) -> Iterator[ValueSchema]:
    """The schema, and each one inside it that is about the same value and not about a part."""
    yield value
    for constraint in value.constraints:
        for inner in branches(constraint):
            yield from facets(inner)


def tests_of(name: str, *rules: ValueSchema) -> list[ValueSchema]:
    """What the rules ask, anywhere in them, of the value of one argument."""
    members = (m for rule in rules for part in facets(rule) for m in part.all(v.Member))
    return [member.schema for member in members if member.name == name]


def combinations(options: Mapping[str, Sequence[Json]]) -> Iterator[dict[str, Json]]:
    """Every object in which each key is absent or has one of its values; small ones first."""
    for size in range(len(options) + 1):
        for names in itertools.combinations(options, size):
            for chosen in itertools.product(*(options[name] for name in names)):
                yield dict(zip(names, chosen, strict=True))


def distinct(values: Iterable[Json]) -> list[Json]:
    return list({json.dumps(value): value for value in values}.values())


def literal_items(expression: Expr) -> list[Json] | None:
    """The items of a list, tuple or set that is written out as plain constants."""
    match expression.tree:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            constants = [item.value for item in items if isinstance(item, ast.Constant)]
            plain = all(x is None or isinstance(x, str | int | float) for x in constants)
            return constants if plain and len(constants) == len(items) else None
    return None


def _numbers(constraints: list[v.Constraint], choices: list[Json]) -> list[Json]:
    limits = {c.limit for c in constraints if isinstance(c, v.Bound)}
    limits |= {x for x in choices if v.type_of(x) in ("integer", "number")}
    edges = sorted(limits)
    found: list[Json] = [1, 2, 0]
    for edge in edges:
        found += [edge, math.floor(edge) + 1, math.ceil(edge) - 1]
    for factor in (c.factor for c in constraints if isinstance(c, v.MultipleOf)):
        starts = [0, *(int(edge // factor) for edge in edges if abs(edge) < 1e15 * min(factor, 1))]
        found += [round((start + n) * factor, 12) for start in starts for n in (1, 2, 3, 0, -1)]
    small = [edge for edge in edges if abs(edge) < 1e300]
    found += [x for a, b in itertools.pairwise(small) for x in ((a + b) / 2, a + (b - a) / 8)]
    return [*found, *(x + half for x in small for half in (0.5, -0.5)), 0.5, -1]


def _lengths(constraints: list[v.Constraint], of: str) -> list[int]:
    limits = [c.limit for c in constraints if isinstance(c, v.Size) and c.of == of]
    if of == "array":
        limits += [c.start for c in constraints if isinstance(c, v.Items)]
    lengths = [1, 2, *(limit + step for limit in limits for step in (0, -1, 1)), 3, 0]
    return [n for n in dict.fromkeys(lengths) if 0 <= n <= _LONGEST]


def _arrays(values: Sequence[ValueSchema], lengths: list[int], depth: int) -> list[Json]:
    prefix = max(value.prefix_length for value in values)
    wanted = [c.schema for value in values for c in value.all(v.Contains)]
    columns = [
        samples(*(value.item(index) for value in values), *wanted, depth=depth + 1)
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


def _objects(constraints: list[v.Constraint], depth: int) -> list[Json]:
    parts: dict[str, list[ValueSchema]] = {
        c.name: [] for c in constraints if isinstance(c, v.HasKey)
    }
    for constraint in constraints:
        if isinstance(constraint, v.Member):
            parts.setdefault(constraint.name, []).append(constraint.schema)
    rest = [c.schema for c in constraints if isinstance(c, v.OtherMembers)]
    parts.setdefault("a", rest)
    pools = {k: samples(*(part or [v.ANYTHING]), depth=depth + 1) for k, part in parts.items()}
    full = {key: pool[0] for key, pool in pools.items() if pool and key != "a"}
    found = [full, {}, *({k: x for k, x in full.items() if k != key} for key in full)]
    return found + [full | {key: x} for key, pool in pools.items() for x in pool]
