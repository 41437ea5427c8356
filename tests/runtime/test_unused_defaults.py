"""A converter may open a file, so it runs only on the value that is used."""

import pytest

from support.project import module_of

STYLES = ("stock", "modern")


def schema(style, mode="w", **log):
    converter = f"argparse.FileType('{mode}')"
    return {
        "x-parser": {"style": style, "config": True, "print_config": True, "env_prefix": "T"},
        "properties": {
            "log": {"type": "string", "default": "train.log", "x-converter": converter, **log},
            "lr": {"type": "number", "minimum": 0},
        },
    }


def from_variable(module, monkeypatch):
    monkeypatch.setenv("T_LOG", "other.log")
    return module.parse_args([])


def from_file(module, monkeypatch):
    return module.parse_args(["--config", "run.json"])


def from_mapping(module, monkeypatch):
    return module.from_config({"log": "other.log"})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.log").write_text("precious")
    (tmp_path / "other.log").write_text("")
    (tmp_path / "run.json").write_text('{"log": "other.log"}')
    return tmp_path


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("parse", [from_variable, from_file, from_mapping])
@pytest.mark.parametrize("form", [{}, {"x-positional": True}], ids=["option", "positional"])
def test_a_default_that_another_source_replaces_is_not_opened(
    folder, monkeypatch, style, parse, form
):
    args = parse(module_of(folder, schema(style, **form)), monkeypatch)
    args.log.close()
    assert args.log.name == "other.log"
    assert (folder / "train.log").read_text() == "precious"


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("parse", [from_variable, from_file, from_mapping])
def test_a_missing_default_does_not_matter_where_it_is_replaced(folder, monkeypatch, style, parse):
    (folder / "train.log").unlink()
    args = parse(module_of(folder, schema(style, "r")), monkeypatch)
    args.log.close()
    assert args.log.name == "other.log"


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("form", [{}, {"x-positional": True}], ids=["option", "positional"])
def test_a_default_that_is_used_is_converted(folder, capsys, style, form):
    module = module_of(folder, schema(style, "r", **form))
    with module.parse_args([]).log as log:
        assert log.read() == "precious"
    (folder / "train.log").unlink()
    with pytest.raises(SystemExit):
        module.parse_args([])
    assert "can't open 'train.log'" in capsys.readouterr().err
