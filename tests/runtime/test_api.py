"""What a generated module promises to the code that calls it."""

import argparse
import copy
import pickle
import subprocess
import sys

import pytest

from support import needs
from support.interpreters import run_code
from support.project import module_of, write_module

SCHEMA = {
    "properties": {
        "data": {"type": "string", "x-positional": True, "default": "here"},
        "lr": {"type": "number", "default": 0.5, "exclusiveMinimum": 0},
        "amp": {"type": "boolean"},
        "loss_scale": {"type": "number", "default": 1.0},
        "gpus": {"type": "array", "items": {"type": "integer"}, "default": [0]},
    },
    "dependentRequired": {"loss_scale": ["amp"]},
    "x-steps": [{"set": "args.lr", "to": "args.lr * 2"}, {"print": "steps ran"}],
}
styles = pytest.mark.parametrize("style", ["modern", "stock"])


def styled(style, **more):
    return {**SCHEMA, "x-parser": {"style": style}, **more}


def refusal(capsys, call, *arguments):
    with pytest.raises(SystemExit) as stop:
        call(*arguments)
    assert stop.value.code == 2
    return capsys.readouterr().err


@styles
@pytest.mark.parametrize("version", needs.VERSIONS)
def test_each_parse_method_runs_rules_and_steps_once(version, style, tmp_path):
    write_module(tmp_path, styled(style))
    code = """
import demo
parser = demo.build_parser()
for name in "args", "known_args", "intermixed_args", "known_intermixed_args":
    parse = getattr(parser, "parse_" + name)
    result = parse(["--lr", "2", "x", "--amp"])
    args = result[0] if "known" in name else result
    print(args.lr, args.data)
    try:
        parse(["x", "--loss-scale", "2"])
    except SystemExit as stop:
        print(stop.code)
"""
    done = run_code(version, tmp_path, code)
    assert done.stdout == "steps ran\n4.0 x\n2\n" * 4, done.stderr
    assert done.stderr.count("--loss-scale needs --amp") == 4


@styles
def test_unknown_words_fail_before_rules_and_steps(style, tmp_path, capsys):
    module = module_of(tmp_path, styled(style))
    assert "unrecognized" in refusal(capsys, module.parse_args, ["--loss-scale", "2", "--zzz"])


@styles
def test_the_result_is_a_plain_namespace(style, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["kernel.py", "-f", "k.json"])
    args = module_of(tmp_path, styled(style)).parse_args([])
    assert type(args) is argparse.Namespace
    assert vars(args) == {"data": "here", "lr": 1.0, "amp": False, "loss_scale": 1.0, "gpus": [0]}
    assert args == copy.deepcopy(args) == pickle.loads(pickle.dumps(args))
    assert b"demo" not in pickle.dumps(args)


def test_each_parse_gets_its_own_default_list(tmp_path):
    parser = module_of(tmp_path, SCHEMA).build_parser()
    parser.parse_args([]).gpus.append(1)
    assert parser.parse_args([]).gpus == [0]


@styles
def test_set_defaults_and_a_namespace_do_not_count_as_given(style, tmp_path):
    parser = module_of(tmp_path, styled(style)).build_parser()
    parser.set_defaults(loss_scale=8.0)
    assert parser.parse_args([]).loss_scale == 8.0
    assert parser.parse_args([], argparse.Namespace(loss_scale=4.0)).loss_scale == 4.0


@styles
def test_a_caller_can_extend_the_parser(style, tmp_path, capsys):
    parser = module_of(tmp_path, {**styled(style), "required": ["data"]}).build_parser()
    parser.add_argument("--extra", type=int, default="3")
    parser.add_argument("--need", required=True)
    parser.add_subparsers(dest="action").add_parser("go").add_argument("--far", action="store_true")
    args = parser.parse_args(["--need", "1", "x", "go", "--far"])
    assert (args.extra, args.action, args.far, args.lr) == (3, "go", True, 1.0)
    assert "required: --need" in refusal(capsys, parser.parse_args, ["x"])


@styles
def test_finish_completes_a_parse_through_parents(style, tmp_path, capsys):
    source = styled(style)
    source["x-parser"]["add_help"] = False
    module = module_of(tmp_path, source)
    parser = argparse.ArgumentParser(parents=[module.build_parser()])
    args = parser.parse_args(["--lr", "2", "--amp", "--loss-scale", "2"])
    assert args.lr == 2.0
    assert module.finish(args) is args and args.lr == 4.0
    assert module.finish(parser.parse_args([])).lr == 1.0
    assert "needs --amp" in refusal(capsys, module.finish, parser.parse_args(["--loss-scale", "2"]))
    assert "greater than 0" in refusal(capsys, module.finish, parser.parse_args(["--lr", "0"]))


def test_finish_follows_the_subcommand(tmp_path, capsys):
    fit = {"x-command": {"aliases": ["f"]}, **SCHEMA}
    module = module_of(tmp_path, {"properties": {"fit": fit}, "x-exports": {"add": "build"}})
    parser = module.add(argparse.ArgumentParser())
    assert module.finish(parser.parse_args(["f", "--lr", "3"])).lr == 6.0
    assert "greater than 0" in refusal(capsys, module.finish, parser.parse_args(["f", "--lr", "0"]))


@styles
def test_exports_take_parameters_by_position(style, tmp_path):
    source = styled(style)
    source["x-parameters"] = {
        "big": {"type": "boolean"},
        "factor": {"type": "integer", "default": 2},
    }
    source["x-exports"] = {"get_args": "parse", "get_parser": "build", "Parser": "class"}
    source["x-steps"] = [{"set": "args.lr", "to": "args.lr * factor"}]
    source["properties"] = {**SCHEMA["properties"], "size": {"default": "xl", "x-when": "big"}}
    module = module_of(tmp_path, source)
    assert module.get_args(True, 4, argv=[]).lr == 2.0
    assert module.Parser(True).parse_args([]).size == "xl"
    assert not hasattr(module.get_parser(False).parse_args([]), "size")
    assert module.parse_args([], big=False, factor=6).lr == 3.0
    own = argparse.ArgumentParser()
    assert module.get_parser(True, own) is own and own.parse_args([]).lr == 0.5
    assert module.__all__ == [
        *("Args", "Parser", "build_parser", "finish", "get_args", "get_parser", "parse_args")
    ]


def test_a_first_parser_sets_the_defaults_and_keeps_its_words(tmp_path):
    early = {
        "x-parser": {"add_help": False},
        "properties": {"large": {"type": "boolean"}, "lr": {"type": "number", "readOnly": True}},
        "x-steps": [{"set": "args.lr", "to": "4.0", "when": "args.large"}],
    }
    source = {
        **SCHEMA,
        "x-parser": {"style": "stock", "first": "early"},
        "x-parsers": {"early": early},
    }
    module = module_of(tmp_path, source)
    lines = [[], ["--large"], ["--lr", "1", "--large"]]
    assert [module.parse_args(line).lr for line in lines] == [1.0, 8.0, 2.0]


def test_a_schema_may_use_the_names_of_our_helpers(tmp_path):
    names = ("_Parser", "_number", "_check", "_add_arguments", "_label", "_UsageError")
    functions = {name: {"steps": [{"return": repr(name)}]} for name in names}
    module = module_of(tmp_path, {**SCHEMA, "x-functions": functions})
    assert [getattr(module, name)() for name in names] == list(names)
    assert module.parse_args(["--lr", "1"]).lr == 2.0


def test_parsing_imports_nothing_costly(tmp_path):
    source = {**SCHEMA, "x-parser": {"config": True, "print_config": True, "env_prefix": "T"}}
    write_module(tmp_path, source)
    code = """
import argparse, gettext, locale, sys
before = set(sys.modules)
import demo
demo.parse_args(["--lr", "1"])
print(sorted(set(sys.modules) - before - {"errno"}))
"""
    assert run_code("3.11", tmp_path, code).stdout == "steps ran\n['__future__', 'demo']\n"


def test_a_type_checker_knows_the_attributes(tmp_path):
    needs.package("mypy")
    properties = {**SCHEMA["properties"], "list": {"type": "array"}, "lambda": {"type": "number"}}
    write_module(tmp_path, {**SCHEMA, "properties": properties})
    (tmp_path / "train.py").write_text(
        "import demo\n"
        "args = demo.parse_args()\n"
        "rate: float = args.lr\n"
        "gpus: list[int] = args.gpus\n"
        "print(args.lrr)\n"
        "name: str = args.amp\n"
    )
    command = [sys.executable, "-m", "mypy", "--strict", "train.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    errors = [line for line in done.stdout.splitlines() if ": error:" in line]
    assert [line.split(":")[:2] for line in errors] == [["train.py", "5"], ["train.py", "6"]], (
        errors
    )
    assert '"Args" has no attribute "lrr"' in errors[0]
