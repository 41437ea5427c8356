"""An error names the sources of the arguments at fault, and of no others."""

import re

import pytest

from support.project import module_of

COUNT = {"type": "integer", "minimum": 1}
PROPERTIES = {
    "name": {"type": "string", "pattern": "^[a-z]+$"},
    "workers": COUNT,
    "workers_max": COUNT,
    "mode": {"enum": ["a", "b"]},
    "amp": {"type": "boolean"},
    "scale": COUNT,
    "epochs": {**COUNT, "x-group": "length"},
    "steps": {**COUNT, "x-group": "length"},
    "fit": {"x-command": {}, "properties": {"workers": {**COUNT, "x-dest": "loaders"}}},
}


@pytest.fixture(scope="module", params=["modern", "stock"])
def module(request, tmp_path_factory):
    schema = {
        "x-parser": {"style": request.param, "config": True, "env_prefix": "T"},
        "x-groups": {"length": {"exclusive": True}},
        "properties": PROPERTIES,
        "dependentRequired": {"scale": ["amp"]},
    }
    return module_of(tmp_path_factory.mktemp("module"), schema)


@pytest.mark.parametrize(
    ("line", "variables", "blamed"),
    [
        (["--name", "a --workers b"], {"T_WORKERS": "2"}, []),
        (["--mode", "a --workers b"], {"T_WORKERS": "2"}, []),
        (["--workers-max", "0"], {"T_WORKERS": "2"}, []),
        (["fit", "--workers", "0"], {"T_WORKERS": "2"}, []),
        ([], {"T_NAME": "a --workers b", "T_WORKERS": "2"}, ["T_NAME"]),
        (["fit"], {"T_FIT_WORKERS": "0", "T_WORKERS": "2"}, ["T_FIT_WORKERS"]),
        ([], {"T_SCALE": "2", "T_WORKERS": "2"}, ["T_SCALE"]),
        ([], {"T_EPOCHS": "1", "T_STEPS": "1", "T_WORKERS": "2"}, ["T_EPOCHS", "T_STEPS"]),
    ],
)
def test_only_a_variable_at_fault_is_named(module, monkeypatch, capsys, line, variables, blamed):
    for name, text in variables.items():
        monkeypatch.setenv(name, text)
    with pytest.raises(SystemExit, match="2"):
        module.parse_args(line)
    assert sorted(re.findall(r"variable (\w+)", capsys.readouterr().err)) == blamed


def test_only_a_key_at_fault_is_named(module, tmp_path, capsys):
    file = tmp_path / "run.json"
    file.write_text('{"name": "a --workers b", "workers": 2}')
    with pytest.raises(SystemExit, match="2"):
        module.parse_args(["--config", str(file)])
    assert re.findall(r", key (\w+)", capsys.readouterr().err) == ["name"]
