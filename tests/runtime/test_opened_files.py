"""`argparse.FileType('w')` empties a file, so only the run that uses the file may open it."""

import argparse
import json

import pytest

from support.project import module_of

LOG = {"type": "string", "default": "train.log", "x-converter": "argparse.FileType('w')"}
PARSER = {"config": True, "print_config": True, "env_prefix": "T"}


@pytest.fixture(params=["stock", "modern"])
def module(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("train", "first", "second", "flag"):
        (tmp_path / f"{name}.log").write_text("precious")
        (tmp_path / f"{name}.json").write_text(json.dumps({"log": f"{name}.log"}))
    schema = {
        "x-parser": {**PARSER, "style": request.param},
        "properties": {"log": LOG, "lr": {"type": "number", "minimum": 0}},
    }
    return module_of(tmp_path, schema)


def emptied(folder):
    return [path.name for path in folder.glob("*.log") if not path.read_text()]


@pytest.mark.parametrize(
    ("line", "variable", "used"),
    [
        ("--config first.json --log flag.log", "", "flag.log"),
        ("--log flag.log", "first.log", "flag.log"),
        ("--config first.json --config second.json", "", "second.log"),
        ("--config first.json", "second.log", "second.log"),
    ],
)
def test_a_value_that_loses_is_not_opened(module, tmp_path, monkeypatch, line, variable, used):
    monkeypatch.setenv("T_LOG", variable)
    with module.parse_args(line.split()).log as log:
        assert [log.name] == emptied(tmp_path) == [used]


def test_finish_does_not_open_a_default_that_a_flag_replaced(module, tmp_path):
    parser = argparse.ArgumentParser(parents=[module.build_parser()], add_help=False)
    with module.finish(parser.parse_args(["--log", "flag.log"])).log:
        assert emptied(tmp_path) == ["flag.log"]


def test_finish_does_not_open_the_default_a_second_time(module, tmp_path):
    args = argparse.ArgumentParser(parents=[module.build_parser()], add_help=False).parse_args([])
    with args.log as log:
        print("begun", file=log, flush=True)
        assert module.finish(args).log is log
    assert (tmp_path / "train.log").read_text() == "begun\n"


def test_print_config_names_the_default_and_does_not_open_it(module, tmp_path, capsys):
    with pytest.raises(SystemExit, match="0"):
        module.parse_args(["--print-config"])
    assert json.loads(capsys.readouterr().out) == {"log": "train.log"}
    assert emptied(tmp_path) == []


@pytest.mark.parametrize(("line", "variable"), [("--config first.json", ""), ("", "first.log")])
def test_print_config_does_not_open_what_a_file_or_a_variable_names(
    module, tmp_path, capsys, monkeypatch, line, variable
):
    monkeypatch.setenv("T_LOG", variable)
    with pytest.raises(SystemExit, match="0"):
        module.parse_args([*line.split(), "--print-config"])
    output = capsys.readouterr()
    assert (json.loads(output.out), output.err) == ({"log": "first.log"}, "")
    assert emptied(tmp_path) == []


def test_print_config_splits_a_variable_that_lists_files(tmp_path, capsys, monkeypatch):
    logs = {"type": "array", "items": {"type": "string", "x-converter": LOG["x-converter"]}}
    module = module_of(tmp_path, {"x-parser": PARSER, "properties": {"logs": logs}})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("T_LOGS", "a.log b.log")
    with pytest.raises(SystemExit, match="0"):
        module.parse_args(["--print-config"])
    assert json.loads(capsys.readouterr().out) == {"logs": ["a.log", "b.log"]}
    assert list(tmp_path.glob("*.log")) == []


def test_a_refused_line_does_not_open_the_default(module, tmp_path):
    with pytest.raises(SystemExit, match="2"):
        module.parse_args(["--lr=-1"])
    assert emptied(tmp_path) == []
