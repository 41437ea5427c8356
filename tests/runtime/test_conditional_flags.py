"""Two arguments may have one flag, each under its own `x-when`."""

import json

import pytest

from support.project import module_of

SIZE = {"x-flags": ["--size"]}
SCHEMA = {
    "x-parameters": {"vision": {"type": "boolean"}},
    "properties": {
        "pixels": {**SIZE, "type": "integer", "default": 32, "x-when": "vision"},
        "preset": {**SIZE, "enum": ["base", "large"], "default": "base", "x-when": "not vision"},
        "crop": {"type": "boolean"},
        "shard": {"type": "boolean"},
    },
    "dependentRequired": {"crop": ["pixels"], "shard": ["preset"]},
}
SOURCES = {"config": True, "print_config": True, "env_prefix": "T"}
SIDES = pytest.mark.parametrize(
    ("vision", "key", "value", "other_key"),
    [(True, "pixels", 64, "preset"), (False, "preset", "large", "pixels")],
)


@pytest.fixture(scope="module", params=["stock", "modern"])
def module(request, tmp_path_factory):
    schema = {**SCHEMA, "x-parser": {**SOURCES, "style": request.param}}
    return module_of(tmp_path_factory.mktemp("module"), schema)


@SIDES
def test_a_config_has_the_key_of_the_argument_that_exists(
    module, capsys, vision, key, value, other_key
):
    assert getattr(module.from_config({key: value}, vision=vision), key) == value
    with pytest.raises(SystemExit, match="2"):
        module.from_config({other_key: value}, vision=vision)
    assert f"unknown key '{other_key}'" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="0"):
        module.parse_args(["--size", str(value), "--print-config"], vision=vision)
    config = json.loads(capsys.readouterr().out)
    assert config[key] == value and other_key not in config


@SIDES
def test_only_the_variable_of_the_argument_that_exists_is_read(
    module, monkeypatch, vision, key, value, other_key
):
    monkeypatch.setenv("T_PIXELS", "64")
    monkeypatch.setenv("T_PRESET", "large")
    args = module.parse_args([], vision=vision)
    assert getattr(args, key) == value and not hasattr(args, other_key)


@pytest.mark.parametrize("style", ["stock", "modern"])
@pytest.mark.parametrize("sources", [{}, SOURCES], ids=["flags only", "other sources"])
def test_rules_and_choices_apply_to_the_argument_that_exists(tmp_path, capsys, style, sources):
    module = module_of(tmp_path, {**SCHEMA, "x-parser": {**sources, "style": style}})
    assert module.parse_args(["--size", "8", "--crop"], vision=True).pixels == 8
    assert module.parse_args(["--size", "large", "--shard"], vision=False).preset == "large"
    for vision, line, problem in [
        (False, "--size 7", "invalid choice"),
        (True, "--size 8 --shard", "--shard needs --size"),
        (False, "--size large --crop", "--crop needs --size"),
    ]:
        with pytest.raises(SystemExit, match="2"):
            module.parse_args(line.split(), vision=vision)
        assert problem in capsys.readouterr().err
