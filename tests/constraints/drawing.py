"""Draw schemas and values from small pools, so that they often meet at a boundary."""

from fractions import Fraction

from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry

INTEGERS = [-2, 0, 1, 2, 3, 6, 9007199254740993]
NUMBERS = [-2, 0, 1, 2, 3, -0.5, 0.1, 0.3, 1.0, 1.5, 2.0]
STRINGS = ["a", "b", "ab", "abc", "ba", "é😀"]
KEYS = ["a", "b", "ab"]
PATTERNS = ["^a", "b", "^[ab]+$", "^..$"]  # on STRINGS, `re` reads these as ECMA-262 does
TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"]
BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]
LOGIC = ["not", "anyOf", "oneOf", "allOf", "if"]
KEYWORDS = {
    "null": ["enum"],
    "boolean": ["const"],
    "integer": [*BOUNDS, "multipleOf", "enum", "const"],
    "number": [*BOUNDS, "multipleOf", "enum", "const"],
    "string": ["minLength", "maxLength", "pattern", "enum", "const"],
    "array": ["minItems", "maxItems", "uniqueItems", "items", "prefixItems", "contains", "enum"],
    "object": [
        *("minProperties", "maxProperties", "required", "properties", "patternProperties"),
        *("additionalProperties", "propertyNames", "dependentRequired", "dependentSchemas"),
    ],
}


def _exact_multiple(validator, factor, data, schema):
    if validator.is_type(data, "number") and Fraction(str(data)) % Fraction(str(factor)):
        yield ValidationError("not a multiple")


_Oracle = validators.extend(Draft202012Validator, {"multipleOf": _exact_multiple})


def is_valid(schema, data):
    """What jsonschema says, but for its inexact `multipleOf`."""
    return _Oracle(schema, registry=Registry()).is_valid(data)


def some(rng, pool, least=1, most=3):
    return rng.sample(pool, rng.randint(least, min(most, len(pool))))


def value(rng, types=TYPES, item_types=TYPES, depth=2):
    kind = rng.choice(types if depth else TYPES[:5])
    if kind == "array":
        return [value(rng, item_types, TYPES, depth - 1) for _ in range(rng.randint(0, 3))]
    if kind == "object":
        return {key: value(rng, TYPES, TYPES, depth - 1) for key in some(rng, KEYS, 0)}
    pools = {"null": [None], "boolean": [True, False], "integer": INTEGERS, "number": NUMBERS}
    return rng.choice(pools.get(kind, STRINGS))


def constraints(rng, types=TYPES, item_types=TYPES, depth=2):
    """A schema about values of these types, which need not state the type."""
    names = KEYWORDS[rng.choice(types)] + LOGIC * bool(depth) + ["type"] * (types == TYPES)
    schema = {}
    for name in some(rng, names, 1, 3 if depth else 2):
        schema |= _keyword(rng, name, types, item_types, depth)
    return schema


def _keyword(rng, name, types, item_types, depth):
    def inner(types=types, item_types=item_types):
        if not depth or rng.random() < 0.08:
            return rng.choice([True, False, {"type": rng.choice(types)}])
        return constraints(rng, types, item_types, depth - 1)

    def count():
        return rng.randint(0, 3)

    match name:
        case "type":
            return {name: some(rng, TYPES)}
        case "enum":
            return {name: [value(rng, types, item_types) for _ in range(rng.randint(1, 4))]}
        case "const":
            return {name: value(rng, types, item_types)}
        case "multipleOf":
            return {name: rng.choice([2, 3, 0.1, 0.5, 1.0])}
        case "pattern":
            return {name: rng.choice(PATTERNS)}
        case "uniqueItems":
            return {name: rng.random() < 0.8}
        case "items":
            return {name: inner(item_types, TYPES)}
        case "prefixItems":
            return {name: [inner(item_types, TYPES) for _ in range(rng.randint(1, 2))]}
        case "contains":
            limits = some(rng, ["minContains", "maxContains"], 0)
            return {name: inner(item_types, TYPES)} | {limit: count() for limit in limits}
        case "required":
            return {name: some(rng, KEYS, 1, 2)}
        case "properties" | "patternProperties" | "dependentSchemas":
            keys = PATTERNS if name == "patternProperties" else KEYS
            return {name: {key: inner(TYPES) for key in some(rng, keys, 1, 2)}}
        case "dependentRequired":
            return {name: {rng.choice(KEYS): some(rng, KEYS, 0, 2)}}
        case "additionalProperties" | "propertyNames":
            return {name: inner(["string"] if name == "propertyNames" else TYPES)}
        case "not":
            return {name: inner()}
        case "anyOf" | "oneOf" | "allOf":
            return {name: [inner() for _ in range(rng.randint(1, 3))]}
        case "if":
            return {part: inner() for part in ["if", *some(rng, ["then", "else"])]}
    return {name: rng.choice(NUMBERS) if name in BOUNDS else count()}


def json_argument(rng):
    """An argument, and a function that draws a value for it."""
    schema = constraints(rng, depth=rng.choice([1, 2, 2, 5]))
    if "type" in schema:  # at the top, a type that rules a keyword out is refused
        schema = {"anyOf": [schema]}
    if rng.random() < 0.1:
        schema[rng.choice(["unevaluatedItems", "unevaluatedProperties"])] = False
    return schema | {"x-json": True}, lambda: value(rng)


def typed_argument(rng):
    scalars = rng.choice(
        [
            *[["integer"], ["number"], ["string"]] * 2,
            *(["integer", "null"], ["number", "null"], ["integer", "string"]),
            *(["boolean", "number"], ["null", "boolean", "integer"]),
        ]
    )
    item = constraints(rng, scalars, depth=rng.randint(0, 2)) | {"type": scalars}
    if scalars == ["string"] and rng.random() < 0.4:
        item["x-converter"] = "pathlib.Path"
    if rng.random() < 0.5:
        return item, lambda: value(rng, scalars)
    schema = constraints(rng, ["array"], scalars, rng.randint(0, 2))
    schema |= {"type": "array", "items": item}
    if "prefixItems" in schema:
        schema["prefixItems"] = [{"type": scalars, "allOf": [p]} for p in schema["prefixItems"]]
    else:
        schema |= rng.choice([{}, {}, {"x-action": "append"}, {"x-action": "extend"}])
    if "x-action" not in schema and rng.random() < 0.4:
        schema["x-separator"] = ","
    return schema, lambda: value(rng, ["array"], scalars)


ARGUMENTS = {
    "amp": {"type": "boolean"},
    "cache": {"type": "boolean", "default": True},
    "epochs": {"type": "integer", "default": 1},
    "mode": {"type": "string", "enum": STRINGS[:4], "default": "a"},
    "clip": {"type": ["number", "null"]},
    "out": {"type": "string", "x-converter": "pathlib.Path"},
    "sizes": {"type": "array", "items": {"type": "integer"}, "x-separator": ","},
}
SUBCOMMANDS = {
    "fit": {"x-command": {}, "type": "object", "properties": {"lr": {"type": "number"}}},
    "test": {"x-command": {}, "type": "object", "properties": {"fast": {"type": "boolean"}}},
}


def _types(argument):
    return argument["type"] if isinstance(argument["type"], list) else [argument["type"]]


def rule(rng, members, depth=2, top=True):
    def inner():
        return rule(rng, members, depth - 1, top=False) if rng.random() < 0.95 else False

    def about(name):
        if "x-command" in members[name]:
            return rule(rng, members[name]["properties"], 0, top=False)
        return constraints(rng, _types(members[name]), ["integer"], 0)

    names = list(members)
    kinds = ["required", "dependentRequired"] + ["properties", "setting"] * (not top)
    kinds += ["dependentSchemas", "not", "anyOf", "oneOf", "if"] * bool(depth)
    schema = {}
    for kind in some(rng, kinds, 1, 2):
        name = rng.choice(names)
        match kind:
            case "required":
                schema[kind] = some(rng, names, 1, 2)
            case "dependentRequired":
                schema[kind] = {name: some(rng, names, 1, 2)}
            case "properties":
                schema[kind] = {name: about(name) if rng.random() < 0.9 else False}
            case "setting":
                schema |= {"required": [name], "properties": {name: about(name)}}
            case "dependentSchemas":
                schema[kind] = {name: inner()}
            case "not":
                schema[kind] = inner()
            case "if":
                schema |= {part: inner() for part in ["if", *some(rng, ["then", "else"])]}
            case _:
                schema[kind] = [inner() for _ in range(rng.randint(1, 3))]
    if not top and depth and rng.random() < 0.1:
        schema["allOf"] = [inner()]
    return schema


def given(rng, members):
    values = {}
    for name, member in members.items():
        if rng.random() < 0.55 or ("x-command" in member and values.keys() & SUBCOMMANDS):
            continue
        if "x-command" in member:
            values[name] = given(rng, member["properties"])
        elif "enum" in member:
            values[name] = rng.choice(member["enum"])
        else:
            values[name] = value(rng, _types(member), ["integer"])
    return values


def ruled_command(rng):
    members = {name: ARGUMENTS[name] for name in some(rng, list(ARGUMENTS), 2, 4)}
    members |= SUBCOMMANDS if rng.random() < 0.3 else {}
    schema = {"properties": members, **rule(rng, members, rng.randint(1, 3))}
    return schema, lambda: given(rng, members)
