"""Schemas of a chosen size, one for each way in which a schema can grow."""

from argsmith.schema import limits


def ref(level):
    return {"$ref": f"#/$defs/d{level}"}


def chain(length, link, last):
    return {f"d{i}": link(ref(i + 1)) for i in range(length)} | {f"d{length}": last}


def nest(depth, wrap, innermost):
    for _ in range(depth):
        innermost = wrap(innermost)
    return innermost


def arguments(count):
    return {"properties": {f"a{i}": {"type": "integer", "minimum": 0} for i in range(count)}}


def nesting(depth):
    inner = nest(depth - 3, lambda schema: {"items": schema, "minItems": 1}, {"minimum": 1})
    return {"properties": {"a": {"x-json": True, **inner}}}


def references(depth):
    definitions = chain(depth - 2, lambda inner: {**inner, "minimum": 1}, {"type": "integer"})
    return {"$defs": definitions, "properties": {"a": ref(0)}}


def expression_length(size):
    return {"x-steps": [{"set": "x", "to": f"'{'a' * (size - 2)}'"}]}


def fields(size):
    return {"x-steps": [{"print": "{12345}" * (size // 5) + "{1}" * (size % 5)}]}


def expression_depth(depth):
    return {"x-steps": [{"set": "x", "to": "[" * (depth - 1) + "1" + "]" * (depth - 1)}]}


def loops(depth):
    def attempt(step):
        return {"try": [{"raise": "KeyError"}], "catch": "KeyError", "as": "error", "then": [step]}

    return {"x-steps": [nest(depth, attempt, {"set": "x", "to": "1"})]}


def digits(count):
    return {"properties": {"a": {"type": "integer", "maximum": int("9" * count)}}}


def subschemas(count):
    options = [{"minimum": i, "maximum": i} for i in range(count - 1)]
    return {"properties": {"a": {"type": "integer", "anyOf": options}}}


# Name -> how to grow, the limit, and how the refusal names it.
LIMITS = {
    "arguments": (arguments, limits.ARGUMENTS, "limit of 10,000 arguments"),
    "nesting": (nesting, limits.NESTING, "nesting is deeper than the limit of 64"),
    "references": (references, limits.NESTING, "limit of 64 after `$ref`s"),
    "expression length": (expression_length, limits.EXPRESSION_LENGTH, "limit of 2,000 characters"),
    "fields": (fields, limits.EXPRESSION_LENGTH, "limit of 2,000 characters"),
    "expression depth": (expression_depth, limits.EXPRESSION_DEPTH, "limit of 80"),
    "loops": (loops, limits.LOOP_NESTING, "limit of 8"),
    "digits": (digits, limits.DIGITS, "limit of 1,000 digits"),
    "subschemas": (subschemas, limits.SUBSCHEMAS_EACH, "limit of 5,000 subschemas"),
}


def _in_a_value(link):
    return {
        "$defs": chain(25, link, {"minimum": 1}),
        "properties": {"a": ref(0) | {"x-json": True}},
    }


def _as_a_command(link, last):
    return {"$defs": chain(25, link, last), **ref(0)}


def _many_uses(definitions):
    return {"$defs": definitions, "properties": {f"a{i}": ref(0) for i in range(9000)}}


def _subcommands(inner):
    return {"properties": {name: {"x-command": {}, **inner} for name in "ab"}}


def bombs():
    """Small files that would be huge with their `$ref`s followed, or their errors listed."""
    twice = {key: (lambda inner, key=key: {key: [inner, inner]}) for key in ("allOf", "anyOf")}
    rule = {"properties": {"a": {}}}
    steps = {"x-steps": [{"print": "x" * 1_000_000}]}
    many = [f"a{i}" for i in range(4000)]
    return {
        "allOf": _in_a_value(twice["allOf"]),
        "anyOf": _in_a_value(twice["anyOf"]),
        "properties": _in_a_value(lambda inner: {"properties": {"a": inner, "b": inner}}),
        "items": _in_a_value(lambda inner: {"items": inner, "prefixItems": [inner]}),
        "fragments": _as_a_command(twice["allOf"], rule),
        "rules": _as_a_command(twice["anyOf"], {"required": ["a"]}) | rule,
        "subcommands": _as_a_command(_subcommands, {}),
        "many uses of a wide schema": _many_uses(chain(10, twice["allOf"], {})),
        "many uses of a long enum": _many_uses({"d0": {"enum": list(range(100_000))}}),
        "many uses of long steps": _many_uses({"d0": {"x-command": {}, **steps}}),
        "a long test for many names": arguments(4000)
        | {"if": {"required": many}, "then": {"required": many}},
        "many errors": {"required": [1] * 500_000},
        "many unknown names": arguments(2000) | {"required": [f"b{i}" for i in range(2000)]},
    }
