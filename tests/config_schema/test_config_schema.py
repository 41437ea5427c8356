"""The JSON Schema of config files, held against what the generated module accepts."""

import json

import pytest

from argsmith.analysis.spelling import spell_command
from argsmith.render import config_schema
from argsmith.render.stamp import stamped_name
from argsmith.schema.loader import load
from config_schema.programs import Program, program
from support.needs import ROOT
from support.project import model_of

INT = {"type": "integer"}
INTS = {"type": "array", "items": INT}
NONE = {"x-words": {"none": None, "n/a (x)": None}}

# Each kind of argument, with words that give it on a command line.
ARGUMENTS = {
    "plain": ({}, "a"),
    "count": ({**INT, "minimum": 1, "exclusiveMaximum": 4, "default": 2}, "3"),
    "even": ({"allOf": [{**INT, "minimum": 0}, {"multipleOf": 2, "minimum": 1}]}, "2"),
    "rate": ({"type": ["number", "null"], "exclusiveMinimum": 0, "not": {"const": 2}}, "null"),
    "name": ({"type": "string", "pattern": "^[a-z]+$", "maxLength": 3}, "ab"),
    "mode": ({"enum": ["a", 1, None], "default": "a"}, "1"),
    "either": ({"oneOf": [{**INT, "maximum": 1}, {"const": "a"}]}, "a"),
    "branch": ({**INT, "if": {"minimum": 2}, "then": {"const": 4}, "else": {"const": 0}}, "4"),
    "amp": ({"type": "boolean"}, ""),
    "verbose": ({"x-action": "count"}, ""),
    "yes": ({"type": "boolean", "x-words": {"yes": True, "no": False}}, "YES"),
    "limit": ({**INT, "minimum": 1, **NONE}, "None"),
    "limits": ({"type": "array", "items": {**INT, **NONE}}, "1 none"),
    "folder": (
        {"type": "string", "x-converter": "pathlib.Path", "default": "a", "maxLength": 2},
        "b",
    ),
    "sizes": ({**INTS, "minItems": 1, "uniqueItems": True, "default": [1]}, "1 2"),
    "two": ({**INTS, "x-nargs": 2}, "1 2"),
    "maybe": ({"anyOf": [{**INTS, "contains": {"const": 1}}, {"type": "null"}]}, "1 2"),
    "shape": ({**INTS, "x-separator": ",", "maxItems": 2}, "1,2"),
    "pair": ({"type": "array", "prefixItems": [{"type": "string"}, INT], "items": False}, "a 1"),
    "pairs": ({"type": "array", "items": {**INTS, "x-nargs": 2}, "x-action": "append"}, "1 2"),
    "table": (
        {
            "type": "object",
            "properties": {"a": INT},
            "required": ["a"],
            "additionalProperties": False,
        },
        '{"a":1}',
    ),
    "layers": (
        {
            "type": "object",
            "properties": {"b": INT},
            "patternProperties": {"^a": {"maximum": 1}},
            "allOf": [{"properties": {"a": INT}, "additionalProperties": {"type": "string"}}],
        },
        "{}",
    ),
    "keys": (
        {"type": "object", "propertyNames": {"maxLength": 1}, "dependentRequired": {"a": ["b"]}},
        "{}",
    ),
}
VALUES = [None, True, False, 0, 1, 2, 4, 1.0, 0.5, "", "a", "abcd", "A", "yes", "No", "NONE"]
VALUES += ["N/A (X)", [], [1], [1, 1], [1, 2], [2, 3, 4], [1, "none"], ["a", 1], ["a", 1, 1]]
VALUES += [[[1, 2]], {}, {"a": 1}, {"a": 2}, {"a": "x"}, {"a": 1, "b": 2}, {"cc": "x"}]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", ARGUMENTS)
def test_schema_and_module_agree(tmp_path, capsys, name, version):
    argument, words = ARGUMENTS[name]
    if version == 2 and argument.get("type") == "object":
        argument = {**argument, "x-json": True}
    demo = program(tmp_path, properties={name: argument}, **{"x-argsmith": version})
    for line in ([], [f"--{name}", *words.split()]):
        demo.validator.validate(demo.printed(capsys, line))
    valid = [value for value in VALUES if demo.validator.is_valid({name: value})]
    assert valid == [value for value in VALUES if demo.accepts({name: value})]
    assert 0 < len(valid) < len(VALUES)


def test_a_converter_takes_its_word_or_a_value(tmp_path):
    demo = program(tmp_path, properties={"mask": {**INT, "x-converter": "lambda w: int(w, 16)"}})
    for value, valid in (("ff", True), (255, True), (0.5, False)):
        assert demo.validator.is_valid({"mask": value}) == demo.accepts({"mask": value}) == valid


@pytest.mark.parametrize(
    ("config", "valid"),
    [
        ({}, True),
        ({"$schema": "demo.config.json"}, True),
        ({"scale": 2}, True),
        ({"fit": {"epochs": 2}, "test": {}}, True),
        ({"fit": None}, True),
        ({"fit.epochs": 2}, True),
        ({"world": 1}, True),
        ({"fit.epoch": 2}, False),
        ({"scal": 2}, False),
        ({"world": 2}, False),
        ({"epochs": 2}, False),
        ({"fit": {"epoch": 2}}, False),
        ({"fit": {"epochs": "many"}}, False),
        ({"fit": 1}, False),
        ([], False),
    ],
    ids=json.dumps,
)
def test_partial_files_are_valid_and_unknown_keys_are_not(tmp_path, config, valid):
    properties = {
        "data": {"type": "string"},
        "scale": INT,
        "base": INT,
        "world": {**INT, "readOnly": True, "default": 1},
        "fit": {"x-command": {}, "properties": {"epochs": INT}},
        "test": {"x-command": {}},
    }
    demo = program(
        tmp_path, properties=properties, required=["data"], dependentRequired={"scale": ["base"]}
    )
    assert demo.validator.is_valid(config) == valid
    assert demo.accepts(config, "--data", "d", "--base", "1", "fit") == valid


def test_what_the_example_trainer_prints_is_valid(tmp_path, capsys):
    trainer = Program(tmp_path, load(ROOT / "schemas" / "trainer.schema.json"))
    command = trainer.model.command
    assert command.examples
    for example in command.examples:
        trainer.validator.validate(trainer.printed(capsys, spell_command(command, example)))


def test_editors_get_descriptions_and_defaults(tmp_path):
    lr = {"type": "number", "default": 1.0, "description": "Step size.", "examples": [0.1]}
    old = {**INT, "deprecated": True, "default": 1, "x-default": "os.cpu_count()"}
    properties = program(tmp_path, properties={"lr": lr, "old": old}).schema["properties"]
    assert properties["lr"] == lr
    assert properties["old"] == {"type": ["integer", "null"], "deprecated": True}


def test_one_stamped_file_for_each_command_that_reads_config_files(tmp_path):
    parsers = {"cnn": {}, "lstm": {"x-parser": {"config": False}}}
    model = model_of(tmp_path, {"x-parser": {"config": True}, "x-parsers": parsers})
    files = config_schema.render(model)
    assert list(files) == ["demo.config.json", "demo.cnn.config.json"]
    assert [stamped_name(text) for text in files.values()] == ["demo", "demo.cnn"]
    assert config_schema.render(model_of(tmp_path, {"properties": {"a": INT}})) == {}
