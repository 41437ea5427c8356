"""Names, defaults and patterns that load, and then do something that nobody meant."""

import json

import pytest

from argsmith.lint import lint
from support.project import argsmith, model_of, module_of, write_schema

INTEGER = {"type": "integer"}
STOCK = {"style": "stock"}
CONFIG = {"config": True}


def found(folder, schema):
    return [(w.rule, w.location.json_pointer) for w in lint(model_of(folder, schema))]


def subcommand(**properties):
    return {"x-command": {}, "properties": properties}


@pytest.mark.parametrize("style", ["stock", "modern"])
@pytest.mark.parametrize("words", [["fit"], ["fit", "fast"]], ids=" ".join)
@pytest.mark.parametrize(
    "inner",
    [
        {"seed": {**INTEGER, "default": 0}},
        {"seed": INTEGER},
        {"other": {**INTEGER, "x-dest": "seed"}},
        {"seed": {**INTEGER, "x-default": "argparse.SUPPRESS"}},
        {"seed": {**INTEGER, "readOnly": True, "default": 3}},
        {"seed": {**INTEGER, "readOnly": True}},
        {"other": INTEGER},
    ],
    ids=json.dumps,
)
def test_a_parents_value_is_called_lost_just_when_it_is(tmp_path, style, words, inner):
    for name in reversed(words):
        inner = {name: subcommand(**inner)}
    schema = {"x-parser": {"style": style}, "properties": {"seed": INTEGER, **inner}}
    is_lost = module_of(tmp_path, schema).parse_args(["--seed", "7", *words]).seed != 7
    assert [rule for rule, _ in found(tmp_path, schema)] == (
        ["shadowed-argument"] if is_lost else []
    )


def members(**properties):
    return {"type": "object", "properties": properties}


ONE = {**INTEGER, "default": 1}


@pytest.mark.parametrize(
    ("argument", "place"),
    [
        (members(a=ONE), "/properties/a"),
        (members(a=members(b=members(c=ONE))), "/properties/a/properties/b/properties/c"),
        (members(a={"type": "array", "items": ONE}), "/properties/a/items"),
        ({"type": "array", "items": members(a=ONE)}, "/items/properties/a"),
        ({"type": "array", "x-json": True, "prefixItems": [ONE]}, "/prefixItems/0"),
        ({"type": "object", "additionalProperties": ONE}, "/additionalProperties"),
        ({"type": "object", "patternProperties": {"a": ONE}}, "/patternProperties/a"),
        ({"anyOf": [members(a=ONE), {"type": "null"}]}, "/anyOf/0/properties/a"),
        (members(a={"allOf": [ONE]}), "/properties/a/allOf/0"),
        ({"anyOf": [ONE, {"type": "null"}]}, "/anyOf/0"),
        ({"anyOf": [ONE, {"type": "null"}], "default": 1}, None),
        ({"allOf": [ONE]}, None),
        ({**members(a=INTEGER), "default": {"a": 1}}, None),
        (members(default=INTEGER), None),
    ],
    ids=json.dumps,
)
def test_a_default_inside_a_value(tmp_path, argument, place):
    expected = [("nested-default", f"/properties/x{place}/default")] if place else []
    assert found(tmp_path, {"properties": {"x": argument}}) == expected


def test_a_default_behind_a_reference(tmp_path):
    schema = {"$defs": {"one": ONE}, "properties": {"x": members(a={"$ref": "#/$defs/one"})}}
    assert found(tmp_path, schema) == [("nested-default", "/$defs/one/default")]


OFF = {"type": "boolean", "x-action": "store_false"}
FAST = {"type": "string", "x-action": "store_const", "x-const": "fast"}


@pytest.mark.parametrize(
    ("parser", "properties", "rule"),
    [
        ({}, {"optimizer.lr": INTEGER}, "dotted-name"),
        (STOCK, {"lr": {**INTEGER, "x-dest": "optimizer.lr"}}, "dotted-name"),
        ({}, {"fit": subcommand(**{"a.b.c": INTEGER})}, "dotted-name"),
        (CONFIG, {"optimizer.lr": {**INTEGER, "x-dest": "lr"}}, "dotted-name"),
        ({}, {"optimizer.lr": {**INTEGER, "x-dest": "lr"}}, None),
        (CONFIG, {"no_x": {**OFF, "x-dest": "x"}}, "misleading-config-key"),
        (CONFIG, {"fit": subcommand(cpu={**OFF, "x-dest": "gpu"})}, "misleading-config-key"),
        (CONFIG, {"fast": {**FAST, "x-dest": "mode"}}, "misleading-config-key"),
        (CONFIG, {"mode": {**FAST, "x-flags": ["--fast"]}}, None),
        (CONFIG, {"gpu": {"type": "boolean", "x-dest": "use_gpu"}}, None),
        ({}, {"no_x": {**OFF, "x-dest": "x"}}, None),
    ],
    ids=json.dumps,
)
def test_names(tmp_path, parser, properties, rule):
    warnings = lint(model_of(tmp_path, {"x-parser": parser, "properties": properties}))
    assert [warning.rule for warning in warnings] == ([rule] if rule else [])
    assert all("in format 2" in warning.help for warning in warnings)


def pattern_warnings(folder, pattern):
    return lint(model_of(folder, {"properties": {"x": {"type": "string", "pattern": pattern}}}))


@pytest.mark.parametrize(
    ("pattern", "named"),
    [
        ("^a{,2}$", "`{,2}`"),
        ("^a{1, 2}$", "`{1, 2}`"),
        (r"\d{ 2 }", "`{ 2 }`"),
        ("(ab){1-2}", "`{1-2}`"),
        ("a{,}", "`{,}`"),
        ("[[:alpha:]]", "`[:alpha:]`"),
        ("^[^_[:digit:]]+$", "`[:digit:]`"),
        ("[:space:]", "`[:space:]`"),
        ("[[=a=]]", "`[=a=]`"),
        ("[]a]", "`[]`"),
        ("[^]a]", "`[^]`"),
        ("a[]", "`[]`"),
        ("[a-z&&[^b]]", "`[a-z&&[^b]`"),
        ("[a-z-[aeiou]]", "`[a-z-[aeiou]`"),
        ("^[1-12]$", "`[1-12]`"),
        ("^[sgd|adam]$", "`|`"),
        ("^[A-z]+$", "`A-z` also matches `[`"),
        ("^[a-z.-_]+$", "`.-_` also matches `0`"),
        ("\bword", "backspace"),
        (r"\<word\>", r"`\<`"),
        ("/^a+$/i", "slashes"),
        ("^sgd|adam$", "binds only"),
    ],
)
def test_a_pattern_from_another_dialect(tmp_path, pattern, named):
    (warning,) = pattern_warnings(tmp_path, pattern)
    assert (warning.rule, warning.severity) == ("misread-pattern", "warning")
    assert named in warning.message


@pytest.mark.parametrize(
    "pattern",
    [
        *("^a{0,2}$", "a{2,}?", r"a\{,2\}", "[{,2}]", "^run-{}$", "^{name}$", r"^\$\{\w+\}$"),
        *("^[A-Za-z0-9_.-]+$", "[ -~]", "[!-/:-@]", r"[\x30-\x7a]", r"[\w.-]", "[0-9]", "[01-9]"),
        *("[^]", r"[\[\]]", r"\[[a-z]+]", "[:,]", "[[]", "[|,]", r"[\b]", r"\bword\b", "[а-я]"),
        *("^(sgd|adam)$", "^sgd$|^adam$", r"^\s|\s$", "^/data/", "/$", "a|b"),
    ],
)
def test_a_pattern_that_means_what_it_says(tmp_path, pattern):
    assert pattern_warnings(tmp_path, pattern) == []


BAD = {"pattern": "a{,2}"}


@pytest.mark.parametrize(
    ("argument", "place"),
    [
        ({"type": "array", "items": BAD}, "/items/pattern"),
        ({"type": "array", "contains": BAD}, "/contains/pattern"),
        ({"type": "string", "not": BAD}, "/not/pattern"),
        ({"type": "string", "if": BAD, "then": {"minLength": 1}}, "/if/pattern"),
        ({"type": "object", "propertyNames": BAD}, "/propertyNames/pattern"),
        (members(a={"oneOf": [BAD]}), "/properties/a/oneOf/0/pattern"),
        (
            {"type": "object", "patternProperties": {"a{,2}": {}}, "additionalProperties": False},
            "/patternProperties/a{,2}",
        ),
    ],
    ids=json.dumps,
)
def test_wherever_a_pattern_stands_in_a_value(tmp_path, argument, place):
    expected = [("misread-pattern", f"/properties/x{place}")]
    assert found(tmp_path, {"properties": {"x": argument}}) == expected


def test_a_pattern_in_a_rule(tmp_path):
    schema = {
        "properties": {"x": {"type": "string"}, "n": INTEGER},
        "dependentSchemas": {"n": {"properties": {"x": BAD}}},
    }
    expected = [("misread-pattern", "/dependentSchemas/n/properties/x/pattern")]
    assert found(tmp_path, schema) == expected


SECRET = {"type": "string", "writeOnly": True, "default": "hunter2"}


@pytest.mark.parametrize("output", ["text", "json"])
def test_no_warning_shows_a_secret(tmp_path, output):
    password = {"type": "string", "writeOnly": True, "minLength": 9}
    schema = {
        "x-parser": STOCK,
        "properties": {
            "short": {**SECRET, "minLength": 9},
            "db": {**members(password=password), "default": {"password": "hunter2"}},
            "login": members(password=SECRET),
            "stale": {**SECRET, "description": "The token (default: 'hunter1')."},
            "needed": SECRET,
            "tested": SECRET,
        },
        "required": ["needed"],
        "if": {"properties": {"tested": {"minLength": 9}}},
        "then": {"required": ["short"]},
    }
    done = argsmith("check", write_schema(tmp_path, schema), "--format", output)
    said = done.stdout + done.stderr
    for rule in "invalid", "nested", "wrong", "required-with", "if-on":
        assert f"{rule}-default" in said
    assert "hunter" not in said
