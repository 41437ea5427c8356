"""A `writeOnly` value is never printed, at any depth."""

import json

import pytest

from argsmith.render import outputs
from support.interpreters import parse_each
from support.project import model_of, write_module

SECRET = "hunter2"
TOKEN = {"type": "string", "writeOnly": True, "description": "For the hub."}
LOGIN = {"type": "object", "properties": {"user": {"type": "string"}, "password": TOKEN}}
PARSER = {"prog": "t", "config": True, "print_config": True, "explain": True, "env_prefix": "T"}
STYLES = ("stock", "modern")


def run(folder, style, token, lines, env=None, **parser):
    schema = {"x-parser": {**PARSER, "style": style, **parser}, "properties": {"token": token}}
    results = parse_each("3.11", write_module(folder, schema), lines, env=env)
    for result in results:
        assert SECRET not in result["out"] + result["err"]
    return results


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("formatter", ["default", "defaults"])
@pytest.mark.parametrize(
    "token",
    [
        {**TOKEN, "x-default": "os.environ.get('HUB')"},
        {**TOKEN, "x-default": "os.environ.get('HUB')", "x-description": "'Now %(default)r.'"},
        {**TOKEN, "default": SECRET},
        {**LOGIN, "default": {"password": SECRET}, "description": "For the hub."},
    ],
)
def test_help_and_reports_leave_out_a_default(tmp_path, style, formatter, token):
    lines = [["--help"], ["--explain"], ["--print-config"], []]
    results = run(tmp_path, style, token, lines, {"HUB": SECRET}, formatter=formatter)
    assert [result["status"] for result in results] == [0, 0, 0, 0]
    assert SECRET in results[-1]["values"]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("token", "word", "problem"),
    [
        ({**TOKEN, "pattern": "^hf_"}, SECRET, "must match the pattern ^hf_"),
        ({**LOGIN, "required": ["user"]}, json.dumps({"password": SECRET}), "the key user"),
        ({"anyOf": [{**TOKEN, "maxLength": 3}, {"type": "null"}]}, SECRET, "at most 3"),
        ({"type": "array", "items": {**TOKEN, "maxLength": 3}}, SECRET, "at most 3"),
    ],
)
def test_a_failed_check_gives_the_cause_and_not_the_value(tmp_path, style, token, word, problem):
    (flagged,) = run(tmp_path, style, token, [["--token", word]])
    (variable,) = run(tmp_path, style, token, [[]], {"T_TOKEN": word})
    for result in (flagged, variable):
        assert result["status"] == 2 and problem in result["err"]


@pytest.mark.parametrize(
    ("token", "given", "kept"),
    [
        (LOGIN, {"user": "ann", "password": SECRET}, {"user": "ann"}),
        ({"type": "object", "additionalProperties": TOKEN}, {"hub": SECRET}, {}),
        (
            {"type": "object", "properties": {"all": {"type": "array", "items": LOGIN}}},
            {"all": [{"user": "ann", "password": SECRET}]},
            {"all": [{"user": "ann"}]},
        ),
    ],
)
def test_reports_keep_the_members_that_are_no_secret(tmp_path, token, given, kept):
    line = ["--token", json.dumps(given)]
    lines = [[*line, "--print-config"], [*line, "--explain"]]
    printed, explained = run(tmp_path, "modern", token, lines)
    assert json.loads(printed["out"]) == {"token": kept}
    assert "***" in explained["out"]


@pytest.mark.parametrize(
    "token", [{**TOKEN, "default": SECRET}, {**LOGIN, "default": {"password": SECRET}}]
)
def test_only_the_module_holds_a_secret_default(tmp_path, token):
    model = model_of(tmp_path, {"x-parser": PARSER, "properties": {"token": token}})
    holders = [path.name for path, text in outputs.render(model).items() if SECRET in text]
    assert holders == ["demo.py"]
