"""The reference says that an argument is a secret, and shows no value of it."""

import json

import pytest

from reference.readers import man_of, markdown_of, parts

SECRET = {"type": "string", "writeOnly": True}
LOGIN = {"type": "object", "properties": {"user": {"type": "string"}, "password": SECRET}}
FUNCTIONS = {"fallback": {"returns": "str", "steps": [{"return": "'hunter2'"}]}}


@pytest.mark.parametrize(
    "argument",
    [
        {**SECRET, "default": "hunter2"},
        {**SECRET, "examples": ["hunter2"]},
        {**SECRET, "x-default": "os.environ.get('TOKEN', 'hunter2')"},
        {**SECRET, "x-default": "fallback()"},
        {**SECRET, "x-nargs": "?", "x-const": "hunter2"},
        {**SECRET, "x-action": "store_const", "x-const": "hunter2"},
        {**SECRET, "readOnly": True, "default": "hunter2"},
        {"type": "array", "items": SECRET, "default": ["hunter2"], "examples": [["hunter2"]]},
        {**LOGIN, "default": {"password": "hunter2"}, "examples": [{"password": "hunter2"}]},
    ],
    ids=json.dumps,
)
def test_an_entry_shows_no_value(tmp_path, argument):
    schema = {"properties": {"token": argument}}
    if argument.get("x-default") == "fallback()":
        schema["x-functions"] = FUNCTIONS
    text = markdown_of(tmp_path, schema)
    assert "hunter2" not in text + man_of(tmp_path, schema)
    assert len(parts(text)["token"].facts("Secret")) == 1


def test_the_rest_of_a_partly_secret_value_is_shown(tmp_path):
    login = {**LOGIN, "examples": [{"user": "me"}, {"password": "hunter2"}]}
    entry = parts(markdown_of(tmp_path, {"properties": {"login": login}}))["login"]
    assert entry.facts("Secret") == [
        "in part; help, errors and printed configs never show password"
    ]
    assert entry.facts("Example") == ["""--login '{"user": "me"}'"""]


@pytest.mark.parametrize(
    ("argument", "value", "words"),
    [
        (SECRET, "hunter2", "--token TOKEN"),
        ({**SECRET, "x-positional": True}, "hunter2", "TOKEN"),
        ({"type": "integer", "writeOnly": True, "x-metavar": "PIN"}, 1234, "--token PIN"),
        ({"type": "array", "items": SECRET}, ["a", "b"], "--token TOKEN"),
        ({"type": "array", "items": SECRET, "x-action": "append"}, ["a"], "--token TOKEN"),
        (LOGIN, {"password": "hunter2"}, "--token TOKEN"),
        ({**SECRET, "x-action": "store_const", "x-const": "a"}, "a", ""),
    ],
    ids=json.dumps,
)
def test_a_commands_example_has_a_placeholder(tmp_path, argument, value, words):
    fit = {"x-command": {}, "properties": {"token": argument}, "examples": [{"token": value}]}
    schema = {"properties": {"fit": fit}, "examples": [{"fit": {"token": value}}]}
    page = parts(markdown_of(tmp_path, schema))
    expected = [f"python demo.py fit {words}".rstrip() + "\n"]
    assert page["examples"].listings == page["fit-examples"].listings == expected


def test_what_a_secret_default_needs_is_still_listed(tmp_path):
    token = {**SECRET, "x-default": "os.getenv('TOKEN') or vault.token()"}
    page = parts(
        markdown_of(tmp_path, {"properties": {"token": token}, "x-imports": {"vault": "vault"}})
    )
    assert page["environment"].lines == ["TOKEN: It is read by the default of --token."]
    assert page["host-imports"].facts("vault") == ["the module vault"]
