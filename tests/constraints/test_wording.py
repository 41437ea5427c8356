"""What a user reads when a value or a rule is broken."""

import pytest

from constraints.running import drafted, run

SIZES = {"type": "array", "items": {"type": "integer"}}
NUMBER = {"type": "integer"}
ARGUMENTS = {
    "amp": {"type": "boolean"},
    "cpu": {"type": "boolean"},
    "cache": {"type": "boolean", "default": True},
    "loss_scale": {"type": "number"},
    "optimizer": {"enum": ["sgd", "adam", "lamb"]},
    "sizes": SIZES,
    "fit": {"x-command": {}, "properties": {"lr": {"type": "number"}}},
}


@pytest.mark.parametrize(
    ("schema", "words", "text"),
    [
        (NUMBER | {"exclusiveMinimum": 0}, "0", "must be greater than 0"),
        (NUMBER | {"multipleOf": 8}, "4", "must be a multiple of 8"),
        (NUMBER | {"not": {"enum": [1, 2]}}, "1", "must not be 1 or 2"),
        (
            NUMBER | {"not": {"minimum": 1, "maximum": 5}},
            "1",
            "must not be at least 1 or not be at most 5",
        ),
        (NUMBER | {"anyOf": [{"const": -1}, {"minimum": 1}]}, "0", "must be -1 or at least 1"),
        (
            NUMBER | {"oneOf": [{"multipleOf": 2}, {"multipleOf": 3}]},
            "6",
            "must be a multiple of 2 or a multiple of 3, but not both",
        ),
        (
            NUMBER | {"if": {"minimum": 8}, "then": {"multipleOf": 8}},
            "9",
            "must be a multiple of 8 if it is at least 8",
        ),
        (
            SIZES | {"minItems": 2, "maxItems": 2, "x-separator": ","},
            "1",
            "must have exactly 2 items",
        ),
        ({"minLength": 2}, "a", "must have at least 2 characters"),
        ({"not": {"pattern": "^/"}}, "/", "must not match the pattern ^/"),
        (SIZES | {"items": NUMBER | {"minimum": 1}}, "1 0", "each item must be at least 1"),
        (
            SIZES | {"prefixItems": [NUMBER | {"maximum": 3}]},
            "4",
            "the first item must be at most 3",
        ),
        (SIZES | {"uniqueItems": True}, "1 1", "must have no item twice"),
        (SIZES | {"contains": {"const": 0}}, "1", "must have at least 1 item that is 0"),
        ({"type": "object", "required": ["lr"]}, "{}", "must have the key lr"),
        (
            {"type": "object", "properties": {"sizes": SIZES}},
            '{"sizes":["a"]}',
            'each item of the entry "sizes" must be an integer',
        ),
        (
            {"type": "object", "properties": {"lr": {}}, "additionalProperties": False},
            '{"a":1}',
            "must have no keys other than lr",
        ),
        (
            {"type": "object", "additionalProperties": NUMBER},
            '{"a":"b"}',
            "must have only values that are integers",
        ),
    ],
)
def test_value(tmp_path, schema, words, text):
    error = run(drafted(tmp_path, {"properties": {"v": schema}}), ["--v", *words.split()]).error
    assert error.partition(" (got ")[0] == f"argument --v: {text}"


def given(*names, **values):
    return {"required": [*names, *values], "properties": values}


ADAM = given(optimizer={"const": "adam"})


@pytest.mark.parametrize(
    ("rule", "words", "text"),
    [
        (
            {"dependentSchemas": {"loss_scale": given(amp={"const": True})}},
            "--loss-scale 2 --amp=false",
            "--loss-scale needs --amp",
        ),
        ({"dependentRequired": {"cpu": ["amp", "sizes"]}}, "--cpu --amp", "--cpu needs --sizes"),
        (
            {"dependentSchemas": {"cpu": given(cache={"const": False})}},
            "--cpu",
            "--cpu needs --no-cache",
        ),
        ({"not": given("amp", "cpu")}, "--cpu --amp", "--amp cannot be used with --cpu"),
        ({"not": {"anyOf": [given("amp"), ADAM]}}, "--amp", "--amp cannot be used"),
        ({"anyOf": [given("amp"), given("cpu")]}, "", "give --amp or --cpu"),
        (
            {"oneOf": [given("amp"), given("cpu")]},
            "--amp --cpu",
            "give either --amp or --cpu, but not both",
        ),
        (
            {"oneOf": [given("amp", "loss_scale"), given("cpu"), ADAM]},
            "",
            "give exactly one of (--amp and --loss-scale), --cpu and --optimizer adam",
        ),
        ({"if": ADAM, "then": given("amp")}, "--optimizer adam", "--optimizer adam needs --amp"),
        (
            {"if": ADAM, "then": {"not": given("cpu")}},
            "--optimizer adam --cpu",
            "--optimizer adam cannot be used with --cpu",
        ),
        (
            {"if": given("amp"), "else": {"not": given("loss_scale")}},
            "--loss-scale 2",
            "unless you give --amp, --loss-scale cannot be used",
        ),
        (
            {"if": given("amp"), "then": {"properties": {"sizes": {"items": {"multipleOf": 8}}}}},
            "--amp --sizes 4",
            "with --amp, each item of --sizes must be a multiple of 8",
        ),
        (
            {"if": given(loss_scale={"exclusiveMinimum": 1}), "then": given(sizes={"minItems": 2})},
            "--loss-scale 2",
            "--loss-scale greater than 1 needs --sizes with at least 2 items",
        ),
        ({"dependentRequired": {"amp": ["fit"]}}, "--amp", "--amp needs the fit command"),
        (
            {"dependentSchemas": {"amp": {"properties": {"fit": given("lr")}}}},
            "--amp fit",
            "with --amp, for the fit command, give --lr",
        ),
    ],
)
def test_rule(tmp_path, rule, words, text):
    assert run(drafted(tmp_path, {"properties": ARGUMENTS, **rule}), words.split()).error == text
