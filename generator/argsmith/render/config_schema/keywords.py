"""The model's constraints, written as JSON Schema again."""

import re
from collections.abc import Iterable

from argsmith.model import values as v
from argsmith.model.values import Json, ValueSchema

Keywords = dict[str, Json]

_SIZES = {"string": "Length", "array": "Items", "object": "Properties"}
_SYNTAX = re.compile(r"[\^$\\.*+?()[\]{}|/]")  # all that ECMA-262 lets a backslash quote
_MAY_REFUSE_ANY_TYPE = ("allOf", "anyOf", "oneOf", "not", "if")


def escaped(text: str) -> str:
    """Return a pattern that matches the text itself."""
    return _SYNTAX.sub(r"\\\g<0>", text)


def any_of(options: list[Json]) -> Json:
    """Return a schema for what fits one of these, of which there is at least one."""
    return options[0] if len(options) == 1 else {"anyOf": options}


def or_value(schema: Keywords, value: Json) -> Keywords:
    """Return a schema that takes this value too."""
    if value is not None or any(keyword in schema for keyword in _MAY_REFUSE_ANY_TYPE):
        return {"anyOf": [schema, {"enum": [value]}]}
    widened = dict(schema)
    if "type" in schema:
        types = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
        if "null" not in types:
            widened["type"] = [*types, "null"]
    if "enum" in schema and None not in schema["enum"]:
        widened["enum"] = [*schema["enum"], None]
    return widened


def present(**notes: Json) -> Keywords:
    """Return the keywords whose values are neither empty nor false."""
    return {name: note for name, note in notes.items() if note}


def keywords(value: ValueSchema) -> Keywords:
    """Return the constraints as JSON Schema. Those that cannot share an object go into `allOf`."""
    schema: Keywords = {}
    extra = []
    for piece in _pieces(value):
        if schema.keys() & piece.keys():
            extra.append(piece)
        else:
            schema |= piece
    return schema | present(allOf=extra)


def subschema(value: ValueSchema) -> Json:
    return False if value == v.NOTHING else keywords(value)


def _pieces(value: ValueSchema) -> list[Keywords]:
    """Return sets of keywords, each right on its own. Those that affect each other are in one."""
    required = dict.fromkeys(key.name for key in value.all(v.HasKey))
    pieces = [_piece(constraint) for constraint in value.constraints]
    pieces.append(_items(value))
    pieces += _members(value)
    pieces.append(present(required=list(required)))
    return [piece for piece in pieces if piece]


def _items(value: ValueSchema) -> Keywords:
    """Return `prefixItems` and `items`."""
    starts = [items.start for items in value.all(v.Items)]
    length = max([value.prefix_length, *starts])
    own = ValueSchema(tuple(c for c in value.constraints if isinstance(c, v.Item | v.Items)))
    piece = present(prefixItems=[subschema(own.item(index)) for index in range(length)])
    if starts:
        piece["items"] = subschema(own.item(length))
    return piece


def _members(value: ValueSchema) -> list[Keywords]:
    """Return the pieces that hold `properties`, `patternProperties` and `additionalProperties`."""
    named = _merged((member.name, member.schema) for member in value.all(v.Member))
    matching = _merged((each.pattern.source, each.schema) for each in value.all(v.MatchingMembers))
    listed = _object(named, matching)
    others = []
    for other in value.all(v.OtherMembers):
        known_names = dict.fromkeys(other.names, v.ANYTHING)
        known_patterns = {pattern.source: v.ANYTHING for pattern in other.patterns}
        rest = {"additionalProperties": subschema(other.schema)}
        if known_names.keys() == named.keys() and known_patterns.keys() == matching.keys():
            others.append(_object(named, matching) | rest)
            listed = {}
        else:
            # Beside other `properties`, it would take those for its own.
            others.append({"anyOf": [_object(known_names, known_patterns) | rest]})
    return [listed, *others]


def _merged(schemas: Iterable[tuple[str, ValueSchema]]) -> dict[str, ValueSchema]:
    """Return the schemas by key, with those of the same key made one."""
    by_key: dict[str, ValueSchema] = {}
    for key, schema in schemas:
        by_key[key] = by_key.get(key, v.ANYTHING) + schema
    return by_key


def _object(named: dict[str, ValueSchema], matching: dict[str, ValueSchema]) -> Keywords:
    return present(
        properties={name: subschema(value) for name, value in named.items()},
        patternProperties={source: subschema(value) for source, value in matching.items()},
    )


def _piece(constraint: v.Constraint) -> Keywords:
    """Return the keywords of a constraint that stands alone; none for one on items or keys."""
    match constraint:
        case v.Types(()) | v.Choices(()):
            return {"not": {}}
        case v.Types(names):
            return {"type": names[0] if len(names) == 1 else list(names)}
        case v.Choices(choices):
            return {"enum": list(choices)}
        case v.Bound():
            return {constraint.keyword: constraint.limit}
        case v.MultipleOf(factor):
            return {"multipleOf": factor}
        case v.Size(of, comparison, limit):
            end = "min" if comparison == ">=" else "max"
            return {end + _SIZES[of]: limit}
        case v.Pattern(source):
            return {"pattern": source}
        case v.Unique():
            return {"uniqueItems": True}
        case v.Contains(value, least, most):
            piece = {"contains": subschema(value), "minContains": least}
            if most is not None:
                piece["maxContains"] = most
            return piece
        case v.Keys(value):
            return {"propertyNames": subschema(value)}
        case v.Not(value):
            return {"not": subschema(value)}
        case v.AnyOf(options):
            return {"anyOf": [subschema(option) for option in options]}
        case v.OneOf(options):
            return {"oneOf": [subschema(option) for option in options]}
        case v.Conditional(test, then, otherwise):
            return {"if": subschema(test), "then": subschema(then), "else": subschema(otherwise)}
        case v.Dependent(name, then):
            return {"dependentSchemas": {name: subschema(then)}}
    return {}
