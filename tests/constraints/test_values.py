"""Values at which JSON Schema and Python disagree, and names that Python cannot spell."""

from pathlib import Path

import pytest

from argsmith.diagnostics import BadInput
from constraints.running import drafted, run
from support.project import model_of

REFUSED = object()
PATHS = {"type": "array", "items": {"type": "string", "x-converter": "pathlib.Path"}}
INTEGERS_OR_NULL = {"anyOf": [{"type": "array", "items": {"type": "integer"}}, {"type": "null"}]}

# A schema, and what each list of words gives.
CASES = {
    "beside a reference": ({"$ref": "#/$defs/five", "minimum": 0}, {"1": REFUSED, "5": 5}),
    "true": ({"allOf": [True]}, {"a": "a"}),
    "false": (False, {"a": REFUSED}),
    "integer": (
        {"type": "integer"},
        {"1.0": 1, "true": REFUSED, "1.5": REFUSED, "9007199254740993": 9007199254740993},
    ),
    "true is not 1 in an enum": ({"enum": [1, False]}, {"true": REFUSED, "0": REFUSED, "1": 1}),
    "true is not 1 in a list": (
        {"type": "array", "x-json": True, "uniqueItems": True},
        {"[1,true]": [1, True], "[1,1.0]": REFUSED},
    ),
    "not finite": ({"type": "number"}, {"nan": REFUSED, "1e999": REFUSED, "-inf": REFUSED}),
    "not finite in JSON": ({"x-json": True}, {"NaN": REFUSED, "[1e999]": REFUSED}),
    "nan from a converter meets no bound": (
        {"type": "number", "x-converter": "float", "minimum": 0},
        {"nan": REFUSED, "inf": float("inf")},
    ),
    "exact multiples": (
        {"type": "number", "multipleOf": 0.1, "default": 0.3},
        {"0.3": 0.3, "0.35": REFUSED, "1e308": 1e308},
    ),
    "a format is not checked": ({"type": "string", "format": "date"}, {"soon": "soon"}),
    "length counts characters": ({"maxLength": 1}, {"😀": "😀", "ab": REFUSED}),
    "a word's result is not checked": (
        {"type": "integer", "minimum": 1, "x-words": {"off": 0}},
        {"OFF": 0, "0": REFUSED},
    ),
    "a list or null": (INTEGERS_OR_NULL, {"1 2": [1, 2], "a": REFUSED}),
    "items by position": (
        {"type": "array", "prefixItems": [{"type": "string"}, {"type": "integer"}], "items": False},
        {"1 2": ["1", 2], "a b": REFUSED, "a 1 c": REFUSED},
    ),
    "the texts of converted items": (
        PATHS | {"x-action": "extend", "not": {"items": {"pattern": "/$"}}},
        {"a/ b/": REFUSED, "a/ b": [Path("a"), Path("b")]},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_value(tmp_path, name):
    schema, expected = CASES[name]
    definitions = {"five": {"type": "integer", "minimum": 5}}
    module = drafted(tmp_path, {"$defs": definitions, "properties": {"v": schema}})
    for words, value in expected.items():
        found = run(module, ["--v", *words.split()]).values
        if value is REFUSED:
            assert found is None, words
        else:
            assert repr(found["v"]) == repr(value)


def test_rules_see_no_defaults_and_an_if_passes_when_its_property_is_absent(tmp_path):
    schema = {
        "properties": {"mode": {"default": "eval"}, "lr": {"type": "number", "default": 1}},
        "if": {"properties": {"mode": {"const": "train"}}},
        "then": {"required": ["lr"]},
    }
    module = drafted(tmp_path, schema)
    assert run(module, []).error == "--mode train (or no --mode) needs --lr"
    assert run(module, ["--mode", "eval"]).values == {"mode": "eval", "lr": 1}


def test_false_and_null_count_as_given(tmp_path):
    arguments = {"amp": {"type": "boolean"}, "clip": {"type": ["number", "null"]}}
    module = drafted(tmp_path, {"properties": arguments, "required": ["amp", "clip"]})
    assert run(module, ["--amp=false", "--clip", "null"]).values == {"amp": False, "clip": None}


def test_keys_that_python_reserves(tmp_path):
    names = ["lambda", "self", "help", "a-b", "list"]
    schema = {
        "x-parser": {"add_help": False, "config": True},
        "properties": {name: {"type": "integer", "minimum": 1} for name in names},
    }
    module = drafted(tmp_path, schema)
    expected = {name.replace("-", "_"): 1 for name in names}
    assert run(module, [f"--{name}=1" for name in names]).values == expected
    assert vars(module.from_config(dict.fromkeys(names, 1))) == expected


def test_a_bad_default_is_refused_except_under_stock(tmp_path):
    schema = {"properties": {"n": {"type": "integer", "minimum": 1, "default": 0}}}
    with pytest.raises(BadInput, match="the default `0` does not fit"):
        model_of(tmp_path, schema)
    stock = model_of(tmp_path, schema | {"x-parser": {"style": "stock"}})
    assert stock.command.arguments[0].default_problem == "must be at least 1"


@pytest.mark.parametrize("style", ["modern", "stock"])
def test_the_items_of_a_split_word_are_converted(tmp_path, style):
    schema = {"x-parser": {"style": style}, "properties": {"v": PATHS | {"x-separator": ","}}}
    assert drafted(tmp_path, schema).parse_args(["--v", "a,b"]).v == [Path("a"), Path("b")]


def test_a_null_item_in_a_config_must_be_a_choice(tmp_path):
    sixes = {"type": ["array", "null"], "items": {"type": ["integer", "null"], "enum": [6]}}
    module = drafted(tmp_path, {"x-parser": {"config": True}, "properties": {"v": sixes}})
    assert [module.from_config({"v": value}).v for value in ([6], None)] == [[6], None]
    with pytest.raises((SystemExit, ValueError)):
        module.from_config({"v": [None]})
