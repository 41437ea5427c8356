"""Every keyword in every place: it has an effect, or is an annotation, or is refused there."""

import pytest

from argsmith.diagnostics import BadInput
from argsmith.schema import metaschema
from support.project import model_of

ANNOTATIONS = {
    *("$schema", "$id", "$anchor", "$comment", "$defs", "definitions", "title", "description"),
    *("examples", "format", "contentEncoding", "contentMediaType", "contentSchema"),
    *("x-nolint", "discriminator"),
}
# Inside a value, JSON Schema's own meaning stands: they are annotations.
ANNOTATIONS_IN_VALUES = {"default", "deprecated", "readOnly", "writeOnly"}
SAMPLES = {
    "$ref": "#/$defs/never",
    "default": 1,
    "const": 1,
    "enum": [1],
    "type": "null",
    "pattern": "a",
    "required": ["a"],
    "properties": {"a": False},
    "patternProperties": {"a": False},
    "dependentRequired": {"a": ["b"]},
    "dependentSchemas": {"a": False},
    "not": {},
    **dict.fromkeys(("allOf", "anyOf", "oneOf", "prefixItems"), (False,)),
    **dict.fromkeys(("items", "contains", "propertyNames", "unevaluatedItems"), False),
    **dict.fromkeys(("additionalProperties", "unevaluatedProperties"), {"const": 1}),  # noqa: RUF024
    **dict.fromkeys(("if", "then", "else"), False),
    **dict.fromkeys(("uniqueItems", "deprecated", "readOnly", "writeOnly"), True),
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), 2),
    **dict.fromkeys(("multipleOf", "minLength", "maxLength", "minItems", "maxItems"), 2),
    **dict.fromkeys(("minContains", "maxContains", "minProperties", "maxProperties"), 2),
    "x-argsmith": 1,
    "x-flags": ["-z"],
    "x-group": "section",
    "x-action": "count",
    "x-nargs": 2,
    "x-const": 1,
    "x-words": {"one": 1},
    "x-converter": "int",
    "x-command": {},
    "x-parser": {"epilog": "Bye."},
    "x-groups": {"more": {}},
    "x-steps": [{"print": "a"}],
    "x-functions": {"f": {"steps": []}},
    "x-enums": {"E": {"members": ["a"]}},
    "x-imports": {"m": "m"},
    "x-parameters": {"p": {}},
    "x-exports": {"get": "parse"},
    "x-parsers": {"other": {}},
    **dict.fromkeys(("x-positional", "x-json", "x-hidden"), True),
    **dict.fromkeys(("x-metavar", "x-dest", "x-separator", "x-env", "x-complete"), "Z"),
    **dict.fromkeys(("x-default", "x-choices", "x-description", "x-when"), "'z'"),
    "x-annotation": "bytes",
    "x-formerly": ["old"],
    "x-removed": {"gone": "It did nothing."},
    "x-presets": {"small": {"values": {}}},
}
MEMBERS = {"a": {"type": "integer"}, "b": {}}


def member(schema):
    return {"properties": MEMBERS | {"c": schema}}


COMMANDS_AND_ARGUMENTS = {
    "command": lambda extra: extra,
    "fragment": lambda extra: {"allOf": [extra]},
    "subcommand": lambda extra: member({"x-command": {}, "properties": MEMBERS, **extra}),
    "further parser": lambda extra: {"x-parsers": {"second": {"properties": MEMBERS, **extra}}},
    "rule": lambda extra: {"dependentSchemas": {"b": extra}},
    "value in a rule": lambda extra: {"dependentSchemas": {"b": {"properties": {"a": extra}}}},
    "word": lambda extra: member({"type": "integer", **extra}),
    "switch": lambda extra: member({"type": "boolean", **extra}),
    "list": lambda extra: member({"type": "array", **extra}),
    "positional": lambda extra: member({"x-positional": True, **extra}),
    "read-only": lambda extra: member({"type": "integer", "readOnly": True, **extra}),
    "parameter": lambda extra: {"x-parameters": {"q": extra}},
}
VALUES = {
    "item": lambda extra: member({"type": "array", "items": {"type": "integer", **extra}}),
    "key": lambda extra: member({"type": "object", "properties": {"k": extra}}),
    "branch": lambda extra: member({"type": "integer", "anyOf": [extra, {"const": 5}]}),
}
VARIANTS = [{"properties": {"kind": {"const": name}}} for name in ("one", "two")]
# These are read as format 2, in which the values above are records and maps.
TREE = {
    "section": lambda extra: member({"type": "object", "properties": MEMBERS, **extra}),
    "member": lambda extra: member({"properties": {"k": {"type": "integer", **extra}}}),
    "variant": lambda extra: member({"oneOf": [{**extra, **VARIANTS[0]}, VARIANTS[1]]}),
    "map": lambda extra: member({"type": "object", **extra}),
}
PLACES = COMMANDS_AND_ARGUMENTS | VALUES | TREE
ALREADY_THERE = {
    ("command", "x-argsmith"),
    ("subcommand", "x-command"),
    ("positional", "x-positional"),
    ("read-only", "readOnly"),
    ("variant", "properties"),
}


def model(folder, place, extra):
    base = {"$defs": {"never": False}, "x-groups": {"section": {}}, "properties": MEMBERS}
    if place in TREE:
        base["x-argsmith"] = 2
    try:
        return model_of(folder, base | PLACES[place](extra))
    except BadInput:
        return None


def test_each_keyword_has_a_sample_or_is_an_annotation():
    assert SAMPLES.keys() | ANNOTATIONS == metaschema.keywords().keys()


@pytest.mark.parametrize("place", PLACES)
def test_no_keyword_is_dropped(tmp_path, place):
    plain = model(tmp_path, place, {})
    assert plain
    dropped = {
        keyword
        for keyword, sample in SAMPLES.items()
        if (place, keyword) not in ALREADY_THERE
        if model(tmp_path, place, {keyword: sample}) == plain
    }
    assert dropped - (ANNOTATIONS_IN_VALUES if place in VALUES else set()) == set()
