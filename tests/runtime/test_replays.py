"""`--print-config` and `--explain` tell what the run itself has."""

import json
import sys

import pytest
from jsonschema import Draft202012Validator

from argsmith.render import config_schema
from support.project import model_of, module_of

STYLES = ("stock", "modern")
PARSER = {"config": True, "print_config": True, "explain": True, "env_prefix": "T"}


def printed(module, capsys, words):
    with pytest.raises(SystemExit, match="0"):
        module.parse_args(words)
    output = capsys.readouterr()
    assert not output.err
    return output.out


def replayed(module, folder, config):
    file = folder / "replay.json"
    file.write_text(config)
    return module.parse_args(["--config", str(file)])


def two_seeds(style):
    fit = {"x-command": {}, "properties": {"seed": {"type": "integer", "default": 0}}}
    properties = {"seed": {"type": "integer", "default": 1}, "fit": fit}
    return {"x-parser": {**PARSER, "style": style}, "properties": properties}


@pytest.mark.parametrize(
    ("style", "line", "variables", "seed", "source"),
    [
        ("stock", "--seed 7 fit", {}, 0, "default"),
        ("stock", "--seed 7 fit --seed 8", {}, 8, "flag --seed"),
        ("stock", "--seed 7", {}, 7, "flag --seed"),
        ("stock", "fit", {}, 0, "default"),
        ("stock", "fit", {"T_SEED": "7"}, 7, "variable T_SEED"),
        ("modern", "--seed 7 fit", {}, 7, "flag --seed"),
        ("modern", "--seed 7 fit --seed 8", {}, 8, "flag --seed"),
    ],
)
def test_reports_agree_with_the_run_where_two_commands_have_one_attribute(
    tmp_path, capsys, monkeypatch, style, line, variables, seed, source
):
    module, words = module_of(tmp_path, two_seeds(style)), line.split()
    with monkeypatch.context() as patch:
        for name, text in variables.items():
            patch.setenv(name, text)
        args = module.parse_args(words)
        explained = printed(module, capsys, ["--explain", *words])
        config = printed(module, capsys, ["--print-config", *words])
    assert args.seed == seed
    assert replayed(module, tmp_path, config) == args
    assert " ".join(explained.splitlines()[0].split()) == f"seed = {seed} # {source}"


@pytest.mark.parametrize(
    ("style", "argument", "const", "word"),
    [
        ("stock", {"type": "string"}, True, "last.pt"),
        ("stock", {"type": "string", "pattern": "pt$"}, -1, "last.pt"),
        ("stock", {"type": "string", "x-converter": "pathlib.Path"}, True, "last.pt"),
        ("stock", {"enum": ["best", "last"]}, True, "best"),
        ("stock", {"type": "integer", "minimum": 2}, True, "3"),
        ("stock", {"type": "integer", "default": 5}, None, "3"),
        ("modern", {"type": "integer", "default": 5}, None, "3"),  # it refuses the other schemas
    ],
    ids=["string", "pattern", "converter", "choices", "bound", "null", "modern null"],
)
def test_a_constant_of_another_type_replays(tmp_path, capsys, style, argument, const, word):
    resume = {**argument, "x-nargs": "?", "x-const": const}
    schema = {"x-parser": {**PARSER, "style": style}, "properties": {"resume": resume}}
    module = module_of(tmp_path, schema)
    (for_editors,) = config_schema.render(model_of(tmp_path, schema)).values()
    editor = Draft202012Validator(json.loads(for_editors))
    assert module.parse_args(["--resume"]).resume is const
    for words in (["--resume"], ["--resume", word], []):
        config = printed(module, capsys, [*words, "--print-config"])
        assert repr(replayed(module, tmp_path, config)) == repr(module.parse_args(words))
        editor.validate(json.loads(config))
    assert not editor.is_valid({"resume": False})
    with pytest.raises(SystemExit, match="2"):
        module.from_config({"resume": False})


def calls_to_print_config(module, capsys):
    """Count the calls of the module's own functions, and of any function from them."""
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        calls += event in ("call", "c_call") and frame.f_globals is vars(module)

    earlier = sys.getprofile()
    sys.setprofile(count)
    try:
        printed(module, capsys, ["--print-config"])
    finally:
        sys.setprofile(earlier)
    return calls


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("are_refused", [False, True], ids=["kept", "refused"])
def test_the_work_of_printing_a_config_is_linear(tmp_path, capsys, style, are_refused):
    def calls(size):
        bounded = {f"a{i}": {"type": "integer", "minimum": 0, "default": 1} for i in range(size)}
        schema = {
            "x-parser": {**PARSER, "style": style},
            "properties": {**bounded, "name": {"type": "string"}},
            "dependentRequired": {name: ["name"] for name in bounded if are_refused},
        }
        return calls_to_print_config(module_of(tmp_path, schema), capsys)

    small, medium, large = map(calls, (10, 20, 30))
    assert 0 < large - medium <= medium - small
