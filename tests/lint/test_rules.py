"""Where each rule speaks, and where it must keep quiet."""

import json

import pytest

from argsmith.lint import lint
from support.project import model_of

STOCK = {"x-parser": {"style": "stock"}}
BOOLEAN = {"type": "boolean"}
NUMBER = {"type": "number"}
YES_NO = {"type": "boolean", "x-words": {"yes": True, "no": False}}
BAD = {"type": "boolean", "x-converter": "bool"}


def rules_of(folder, schema):
    return [warning.rule for warning in lint(model_of(folder, schema))]


def described(default, text, **more):
    kind = {bool: "boolean", int: "integer", float: "number"}.get(type(default), "string")
    return {"type": kind, "default": default, "description": text, **more}


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ({"x-converter": "lambda word: bool(word)"}, "bool-converter"),
        ({"x-converter": "lambda word: bool(int(word))"}, None),
        ({"type": "array", "items": BOOLEAN, "x-converter": "bool"}, "bool-converter"),
        ({"type": "array", "x-separator": ",", "items": BAD}, "bool-converter"),
        (
            {
                "type": "array",
                "x-separator": ";",
                "items": {"type": "array", "x-separator": ",", "items": BAD},
            },
            "bool-converter",
        ),
        ({"x-converter": "dict"}, "container-converter"),
        ({"x-converter": "tuple"}, "container-converter"),
        ({"x-converter": "lambda word: tuple(word.split())"}, None),
        ({"type": "object", "x-nargs": "+", "x-converter": "dict"}, None),
        ({**BOOLEAN, "x-action": "store_false"}, "bare-flag-false"),
        ({**BOOLEAN, "x-action": "store_false", "x-flags": ["--use-cache"]}, "bare-flag-false"),
        ({**BOOLEAN, "x-action": "store_false", "x-flags": ["--no-cache"]}, None),
        ({**BOOLEAN, "x-action": "store_false", "x-flags": ["--fresh"]}, None),
        ({**YES_NO, "x-nargs": "?", "x-const": True}, None),
        ({"type": "integer", "x-nargs": "?", "x-const": 0}, None),
        ({**BOOLEAN, "default": True, "x-flags": ["--cache"]}, "stuck-switch"),
        ({**BOOLEAN, "default": True}, None),
        ({"type": "string", "x-choices": "('Momentum',)"}, None),
        ({"type": "integer", "minimum": 1, "default": 0}, "invalid-default"),
        ({"type": "integer", "default": 1.5}, "invalid-default"),
        ({"type": "array", "items": NUMBER, "default": 1}, "invalid-default"),
        ({**NUMBER, "default": "0.94"}, None),
        ({"type": "integer", "default": "0"}, None),
        ({**NUMBER, "default": "fast"}, "invalid-default"),
        ({**NUMBER, "minimum": 1, "default": "0.5"}, "invalid-default"),
        ({**YES_NO, "default": "yes"}, None),
        ({**NUMBER, "default": 30}, None),
        ({"enum": ["a", "b"], "default": None}, None),
        ({"type": "string", "x-choices": "['a', 'b']", "default": "c"}, "invalid-default"),
        ({"type": "integer", "x-choices": "[1, 2]", "default": "1"}, None),
        ({"type": "array", "x-action": "extend", "default": ["a"]}, "append-to-default"),
        (described(0.001, "Decay (default: 1e-4)"), "wrong-default-in-help"),
        (described(0.0001, "Decay (default: 1e-4)"), None),
        (described(5, "Rounds. Defaults to 3."), "wrong-default-in-help"),
        (described(5, "Rounds, default=3, more is slower"), "wrong-default-in-help"),
        (described(8, "Workers (default: 2 per GPU)"), None),
        (described(1000, "Steps (default: 1,000)"), None),
        (described(0.1, "Share (default: 10%)"), None),
        (described(0.5, "Share. The default is 0.5."), None),
        (described(2, "Use a non-default 3."), None),
        (described(False, "Shuffle (default: True)"), "wrong-default-in-help"),
        (described("sgd", "Default: adam.", enum=["sgd", "adam"]), "wrong-default-in-help"),
        (described("sgd", "The default is fastest.", enum=["sgd", "adam"]), None),
        (described("out", "Folder (default: runs)"), "wrong-default-in-help"),
        (described("./runs/", "Folder (default: runs)"), None),
        (described("runs", "Replaces the default folder."), None),
        (described(None, "Folder (default: runs)"), None),
        (described(1, "Keep 10% of %(default)s"), "placeholder-in-description"),
        (described(1, "Keep 10% (or less)"), None),
        ({"x-description": "'Now %(default).2f, at most 5%%'"}, None),
        ({"x-description": "'Of %d' % 3"}, None),
        ({"x-description": "f'{3}% of all'"}, "percent-in-help"),
    ],
    ids=json.dumps,
)
def test_one_stock_argument(tmp_path, argument, expected):
    schema = {**STOCK, "properties": {"cache": argument}}
    assert rules_of(tmp_path, schema) == ([expected] if expected else [])


@pytest.mark.parametrize(
    "argument",
    [
        {**BOOLEAN, "default": True, "x-flags": ["--cache"]},
        {"type": "array", "x-action": "append", "default": ["a"]},
    ],
)
def test_modern_has_neither_quirk(tmp_path, argument):
    assert rules_of(tmp_path, {"properties": {"cache": argument}}) == []


def test_a_second_flag_can_turn_a_switch_off(tmp_path):
    on = {**BOOLEAN, "default": True, "x-action": "store_true"}
    off = {**BOOLEAN, "x-action": "store_false", "x-dest": "cache"}
    assert rules_of(tmp_path, {**STOCK, "properties": {"cache": on, "no_cache": off}}) == []


def asks(name, value, *required):
    return {"properties": {name: {"const": value}}, "required": list(required)}


NEEDS_BETA = {"then": {"required": ["beta"]}}
PROPERTIES = {
    "amp": BOOLEAN,
    "beta": NUMBER,
    "mode": {"enum": ["a", "b"], "default": "a"},
    "kind": {"enum": ["a", "b"]},
    "clock": {"type": "string", "x-default": "str(time.time())"},
}


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"dependentRequired": {"amp": ["beta"]}}, "presence-of-boolean"),
        ({"not": {"required": ["amp", "beta"]}}, "presence-of-boolean"),
        ({"anyOf": [{"required": ["amp"]}, {"required": ["beta"]}]}, "presence-of-boolean"),
        ({"if": {"required": ["amp"]}, **NEEDS_BETA}, "presence-of-boolean"),
        ({"dependentRequired": {"amp": ["beta"]}, **STOCK}, None),
        ({"dependentSchemas": {"beta": asks("amp", True, "amp")}}, None),
        ({"required": ["amp"]}, None),
        ({"if": asks("amp", True, "amp"), **NEEDS_BETA}, None),
        ({"if": asks("amp", True), **NEEDS_BETA}, "if-on-default"),
        ({"if": asks("mode", "a", "mode"), **NEEDS_BETA}, "if-on-default"),
        ({"if": asks("mode", "b"), **NEEDS_BETA}, "if-on-default"),
        ({"if": {"not": asks("mode", "b")}, **NEEDS_BETA}, "if-on-default"),
        ({"if": asks("mode", "b", "kind"), **NEEDS_BETA}, "if-on-default"),
        ({"if": asks("mode", "a"), **NEEDS_BETA}, None),
        ({"if": asks("mode", "b", "mode"), **NEEDS_BETA}, None),
        ({"if": {"required": ["mode"]}, **NEEDS_BETA}, None),
        ({"dependentSchemas": {"mode": {"if": asks("mode", "b"), **NEEDS_BETA}}}, None),
        ({"if": asks("clock", "x", "clock"), **NEEDS_BETA}, "if-on-default"),
        ({"if": asks("kind", "a"), **NEEDS_BETA}, "if-on-absent"),
        ({"if": asks("kind", "a"), **NEEDS_BETA, "required": ["kind"]}, None),
        ({"if": asks("kind", "a", "kind"), **NEEDS_BETA}, None),
        ({"if": asks("mode", "b"), "then": {"required": ["beta", "kind"]}}, "if-on-default"),
        ({"if": {**asks("mode", "b"), "x-nolint": ["if-on-default"]}, **NEEDS_BETA}, None),
    ],
    ids=json.dumps,
)
def test_one_rule(tmp_path, rule, expected):
    assert rules_of(tmp_path, {"properties": PROPERTIES, **rule}) == (
        [expected] if expected else []
    )


def test_a_schema_with_a_checked_boolean_and_scaling_steps_is_clean(tmp_path):
    schema = {
        "properties": {
            "data": {"type": "string", "x-positional": True},
            "lr": {**NUMBER, "default": 0.1, "exclusiveMinimum": 0},
            "amp": {**BOOLEAN, "default": False},
            "loss_scale": {**NUMBER, "default": 1.0},
            "workers": {"type": "integer", "readOnly": True},
        },
        "required": ["data"],
        "dependentSchemas": {"loss_scale": asks("amp", True, "amp")},
        "x-steps": [
            {"set": "args.workers", "to": "int(os.environ.get('WORLD_SIZE', '1'))"},
            {"set": "args.lr", "to": "args.lr * args.workers"},
        ],
    }
    assert rules_of(tmp_path, schema) == []


def test_silence_on_an_argument_leaves_the_others(tmp_path):
    schema = {"properties": {"a": {**BAD, "x-nolint": ["bool-converter"]}, "b": BAD}}
    (warning,) = lint(model_of(tmp_path, schema))
    assert warning.location.json_pointer == "/properties/b/x-converter"


def test_silence_on_a_subcommand_leaves_its_parent(tmp_path):
    fit = {"x-command": {}, "x-nolint": ["bool-converter"], "properties": {"a": BAD}}
    (warning,) = lint(model_of(tmp_path, {"properties": {"b": BAD, "fit": fit}}))
    assert warning.location.json_pointer == "/properties/b/x-converter"


def test_a_misspelt_name_is_reported_once_and_silences_nothing(tmp_path):
    schema = {
        "x-nolint": ["bool-convertor"],
        "properties": {"a": BAD, "b": NUMBER, "c": NUMBER},
        "dependentRequired": {"b": ["c"]},
    }
    unknown, kept = lint(model_of(tmp_path, schema))
    assert (unknown.rule, unknown.help) == ("unknown-nolint", "did you mean `bool-converter`?")
    assert kept.rule == "bool-converter"


def test_a_fault_in_a_fragment_is_reported_once_and_there(tmp_path):
    (tmp_path / "shared.json").write_text(json.dumps({"properties": {"a": BAD}}))
    command = {"x-command": {}, "allOf": [{"$ref": "shared.json"}]}
    (warning,) = lint(model_of(tmp_path, {"properties": {"fit": command, "test": command}}))
    assert warning.location.source.path.name == "shared.json"


def test_a_command_may_require_what_a_fragment_has_a_default_for(tmp_path):
    (tmp_path / "shared.json").write_text(json.dumps({**NUMBER, "default": 1}))
    schema = {"properties": {"a": {"$ref": "shared.json"}}, "required": ["a"]}
    assert rules_of(tmp_path, schema) == []
