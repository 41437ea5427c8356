"""A secret stays out of errors and reports, however it comes in and wherever it is copied."""

import json

import pytest

from support import needs
from support.project import module_of

SECRET = "hunter2"
TOKEN = {"type": "string", "writeOnly": True}
PARSER = {"prog": "t", "config": True, "print_config": True, "explain": True, "env_prefix": "T"}


@pytest.fixture(params=["stock", "modern"])
def build(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def module(properties, steps=()):
        parser = {**PARSER, "style": request.param}
        return module_of(tmp_path, {"x-parser": parser, "properties": properties, "x-steps": steps})

    return module


@pytest.fixture
def output(capsys):
    """Return all that a call prints as it exits, which must not hold the secret."""

    def run(status, call, *arguments):
        with pytest.raises(SystemExit) as stop:
            call(*arguments)
        text = "".join(capsys.readouterr())
        assert stop.value.code == status, text
        assert SECRET not in text
        return text

    return run


@pytest.mark.parametrize(
    "token",
    [
        {**TOKEN, "x-converter": "int"},
        {**TOKEN, "x-converter": "argparse.FileType('r')"},
        {**TOKEN, "type": "integer"},
        {**TOKEN, "type": "object"},
        {**TOKEN, "enum": ["a", "b"]},
        {**TOKEN, "x-choices": "['a', 'b']"},
        {**TOKEN, "type": "boolean", "x-words": {"yes": True}},
        {"type": "array", "items": {**TOKEN, "type": "integer"}},
        {"type": "array", "items": {**TOKEN, "type": "integer"}, "x-separator": ","},
    ],
    ids=["converter", "file", "type", "json", "enum", "choices", "words", "items", "separated"],
)
def test_a_value_that_cannot_be_read_is_not_shown(build, output, tmp_path, monkeypatch, token):
    module = build({"token": token})
    assert "--token" in output(2, module.parse_args, ["--token", SECRET])
    for value in (SECRET, [SECRET]):
        (tmp_path / "run.json").write_text(json.dumps({"token": value}))
        assert "key token" in output(2, module.parse_args, ["--config", "run.json"])
        assert "key token" in output(2, module.from_config, {"token": value})
    monkeypatch.setenv("T_TOKEN", SECRET)
    assert "T_TOKEN" in output(2, module.parse_args, [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("run.json", f'{{"token": {SECRET}}}'),
        ("run.toml", f"token = {SECRET}"),
        ("run.yaml", f"token: *{SECRET}"),
        ("run.yaml", f"token: !{SECRET}"),
        ("run.yaml", f"token: !{SECRET}!x"),
        ("run.yaml", f"token: !!int {SECRET}"),
        ("run.yaml", f'token: "{SECRET}'),
        ("run.yaml", f"token:{SECRET}"),
    ],
)
def test_a_file_with_bad_syntax_is_not_quoted(build, output, tmp_path, name, text):
    needs.package("yaml")
    (tmp_path / name).write_text(text)
    assert f"file {name}" in output(2, build({"token": TOKEN}).parse_args, ["--config", name])


def test_a_default_that_cannot_be_read_is_not_shown(build, output):
    module = build({"token": {**TOKEN, "x-default": repr(SECRET), "x-converter": "int"}})
    assert "--token" in output(2, module.parse_args, [])


@pytest.mark.parametrize(
    ("default", "steps"),
    [({"x-default": repr(SECRET)}, []), ({}, [{"set": "args.token", "to": repr(SECRET)}])],
    ids=["default", "step"],
)
def test_a_secret_that_has_no_flag_is_hidden(build, output, default, steps):
    module = build({"token": {**TOKEN, "readOnly": True, **default}}, steps)
    assert module.parse_args([]).token == SECRET
    assert "token = ***" in output(0, module.parse_args, ["--explain"])
    assert json.loads(output(0, module.parse_args, ["--print-config"])) == {}


@pytest.mark.parametrize(
    "steps",
    [
        [{"set": "args.copy", "to": "args.token"}],
        [{"set": "args.copy", "text": "Bearer {args.token}"}],
        [{"set": "args.copy", "to": "{'auth': [args.token]}"}],
        [{"set": "args.copy", "to": "args.token"}, {"unset": ["args.token"]}],
    ],
    ids=["whole", "in a text", "nested", "moved"],
)
def test_a_copy_that_a_step_makes_is_hidden(build, output, steps):
    module = build({"token": TOKEN, "copy": {"readOnly": True}, "lr": {"default": "a"}}, steps)
    explained = output(0, module.parse_args, ["--token", f"{SECRET}'s\\", "--explain"])
    assert "copy = ***" in explained and "lr = 'a'" in explained


@pytest.mark.parametrize("flag", ["--token", "--key"])
def test_an_attribute_is_secret_whichever_of_its_arguments_gives_it(build, output, flag):
    key = {"type": "string", "x-dest": "token", "maxLength": 7}
    module = build({"token": {**TOKEN, "maxLength": 7}, "key": key})
    assert "token = ***" in output(0, module.parse_args, [flag, SECRET, "--explain"])
    assert json.loads(output(0, module.parse_args, [flag, SECRET, "--print-config"])) == {}
    assert "at most 7" in output(2, module.parse_args, [flag, SECRET * 2])


def test_an_argument_that_shares_a_secrets_attribute_shows_no_bad_word(build, output):
    module = build({"token": TOKEN, "pin": {"type": "integer", "x-dest": "token"}})
    assert "--pin" in output(2, module.parse_args, ["--pin", SECRET])
    assert "key pin" in output(2, module.from_config, {"pin": SECRET})


@pytest.mark.parametrize("secret_level", ["top", "fit"])
def test_an_attribute_is_secret_if_either_of_two_commands_says_so(build, output, secret_level):
    plain = {"type": "string"}
    top, below = (TOKEN, plain) if secret_level == "top" else (plain, TOKEN)
    module = build({"token": top, "fit": {"x-command": {}, "properties": {"token": below}}})
    for report in ("--explain", "--print-config"):
        output(0, module.parse_args, [report, "--token", SECRET, "fit"])
        output(0, module.parse_args, [report, "fit", "--token", SECRET])
