"""Config files, environment variables, --print-config, --explain and from_config."""

import argparse
import json
import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import needs
from support.interpreters import parse_each, run_code
from support.project import module_of, write_module

PARSER = {"prog": "t", "config": True, "print_config": True, "explain": True, "env_prefix": "T"}
SCHEMA = {
    "x-parser": PARSER,
    "x-groups": {"length": {"exclusive": True}},
    "properties": {
        "data": {"type": "string", "x-positional": True, "x-converter": "pathlib.Path"},
        "lr": {"type": "number", "default": 0.01, "exclusiveMinimum": 0},
        "decay": {"type": "number", "default": 30},
        "epochs": {"type": "integer", "default": 9, "x-group": "length"},
        "steps": {"type": "integer", "x-group": "length"},
        "amp": {"type": "boolean"},
        "loss_scale": {"type": "number", "default": 1.0},
        "optimizer": {"enum": ["sgd", "adam"], "default": "sgd", "x-env": "OPTIMIZER"},
        "gpus": {"type": "array", "items": {"type": "integer", "minimum": 0}, "x-nargs": "+"},
        "shape": {
            "type": "array",
            "items": {"type": "integer"},
            "x-separator": "x",
            "default": [1],
        },
        "clip": {"type": ["number", "null"], "default": 1.0},
        "workers": {"type": "integer", "minimum": 1, "x-words": {"all": -1}},
        "suffix": {"type": "string", "x-converter": "lambda word: word + '!'"},
        "tag": {"type": "array", "items": {"type": "string"}, "x-action": "append"},
        "verbose": {"type": "integer", "x-action": "count", "x-flags": ["-v"]},
        "gpu": {"type": "boolean", "x-dest": "cuda"},
        "cpu": {"type": "boolean", "x-action": "store_false", "x-dest": "cuda"},
        "name": {"type": "string", "x-default": "str(time.time_ns())"},
        "label": {"type": "string", "readOnly": True},
    },
    "required": ["data"],
    "dependentSchemas": {
        "loss_scale": {"required": ["amp"], "properties": {"amp": {"const": True}}}
    },
    "x-steps": [
        {"set": "args.label", "text": "{args.decay}"},
        {"set": "args.lr", "to": "args.lr * 2"},
    ],
}


@pytest.fixture(scope="module", params=["modern", "stock"])
def module(request, tmp_path_factory):
    source = {**SCHEMA, "x-parser": {**PARSER, "style": request.param}}
    return module_of(tmp_path_factory.mktemp("module"), source)


@pytest.fixture
def run(module, tmp_path, monkeypatch, capsys):
    """Parse a line beside some files; the result is the namespace, or all that was printed."""
    monkeypatch.chdir(tmp_path)

    def parse(line, files=None, status=None, **variables):
        for name, content in (files or {}).items():
            content = content if isinstance(content, str | bytes) else json.dumps(content)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        if status is None:
            return module.parse_args(shlex.split(line))
        with pytest.raises(SystemExit) as stop:
            module.parse_args(shlex.split(line))
        assert stop.value.code == status
        return "".join(capsys.readouterr())

    return parse


def test_flags_beat_variables_which_beat_files_which_beat_defaults(run):
    files = {"a.json": {"data": "file", "lr": 0.1, "epochs": 2, "optimizer": "adam", "decay": 1}}
    args = run("--config a.json --lr 0.01", files, T_LR="0.5", T_EPOCHS="3", T_CLIP="")
    assert (args.data, args.lr, args.epochs, args.optimizer) == (Path("file"), 0.02, 3, "adam")
    assert repr((args.decay, args.clip)) == "(1.0, 1.0)"
    assert not {"config", "print_config", "explain"} & vars(args).keys()


def test_a_later_file_replaces_false_and_lists_too(run):
    files = {
        "a.json": {"amp": True, "gpus": [0, 1], "clip": 2},
        "b.json": {"amp": False, "gpus": [2], "clip": None},
    }
    args = run("x --config a.json --config b.json", files)
    assert (args.amp, args.gpus, args.clip) == (False, [2], None)


def test_a_flag_beats_a_key_that_shares_its_attribute(run):
    assert run("x --config a.json --cpu", {"a.json": {"gpu": True}}).cuda is False


def test_variables_hold_words(run):
    variables = {
        "T_GPUS": "1 2",
        "T_SHAPE": "3x4",
        "T_AMP": "1",
        "T_TAG": "a 'b c'",
        "T_VERBOSE": "2",
    }
    args = run("", T_DATA="x", OPTIMIZER="adam", T_WORKERS="ALL", **variables)
    assert (args.gpus, args.shape, args.amp, args.tag) == ([1, 2], [3, 4], True, ["a", "b c"])
    assert (args.verbose, args.optimizer, args.workers, args.data) == (2, "adam", -1, Path("x"))


@pytest.mark.parametrize(
    ("key", "value", "word", "problem"),
    [
        ("lr", 0, "0", "must be greater than 0"),
        ("lr", "fast", "fast", "'fast'"),
        ("epochs", True, "true", "int"),
        ("epochs", 1.5, "1.5", "int"),
        ("gpus", [-1], "-1", "at least 0"),
        ("gpus", [], " ", "at least 1 item"),
        ("workers", 0, "0", "at least 1"),
        ("amp", "maybe", "maybe", "'maybe'"),
        ("loss_scale", 2, "2", "--loss-scale needs --amp"),
    ],
)
def test_every_source_passes_the_same_checks_and_is_named(run, key, value, word, problem):
    error = run("x --config a.json", {"a.json": {key: value}}, status=2)
    assert problem in error and f"file a.json, key {key}" in error
    error = run("x", status=2, **{f"T_{key.upper()}": word})
    assert problem in error and f"variable T_{key.upper()}" in error


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.json", {"learning": 1, "lrr": 1}, "file a.json: unknown key 'learning'"),
        ("a.json", {"epoch": 1}, "did you mean epochs?"),
        ("a.json", {"label": "x"}, "unknown key 'label'"),
        ("a.json", {"optimizer": "adm"}, "is from file a.json, key optimizer"),
        ("a.json", {"epochs": 1, "steps": 1}, "--epochs cannot be used with --steps"),
        ("a.json", {"lr": None}, "key lr: expected"),
        ("a.json", {"lr": 10**400}, "too large"),
        ("a.json", [1], "expected keys and values"),
        ("a.json", '{"lr": 1,\n lr}', "line 2"),
        ("a.json", '{"lr": NaN}', "not a finite number"),
        ("a.json", '{"lr": 1, "lr": 2}', "'lr' appears twice"),
        ("a.json", "[" * 100_000, "file a.json"),
        ("a.json", " " * (8 * 1024 * 1024 + 1), "limit of 8 MiB"),
        ("a.json", "{}".encode("utf-16"), "save it as UTF-8"),
        ("a.toml", "lr = ", "file a.toml"),
        ("a.toml", "lr = nan", "key lr"),
        ("a.yaml", "lr: 1\n  x: 2", "line 2"),
        ("a.yaml", "lr: 1\nlr: 2", "'lr' appears twice"),
        ("a.yaml", "lr: !!python/name:os.system", "file a.yaml"),
        ("a.yaml", "tag: &a [*a]", "limit of a million values"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_gets_a_clear_error(run, name, content, problem):
    needs.package("yaml")
    assert problem in run(f"x --config {name}", {name: content}, status=2)


def test_a_missing_file_is_named(run):
    assert "file no.json: No such file" in run("x --config no.json", status=2)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{\n"$schema": "x",\n"lr": 1e-4,\n"name": "café"\n}\n'),
        ("a.toml", 'lr = 1e-4\nname = "café"\n'),
        ("a.yaml", "lr: 1e-4\nname: café\n"),
        ("a.YML", "lr: 1.0e-4\nname: café\n"),
    ],
)
def test_files_as_users_save_them(run, name, text):
    needs.package("yaml")
    for saved in (text, "\ufeff" + text, text.replace("\n", "\r\n")):
        args = run(f"x --config {name}", {name: saved})
        assert (args.lr, args.name) == (2e-4, "café")
    for empty in ("", "\ufeff", " \r\n", *["# nothing\n"] * (name != "a.json")):
        assert run(f"x --config {name}", {name: empty}).lr == 0.02


def test_yaml_means_what_it_looks_like(run):
    needs.package("yaml")
    args = run("x --config a.yaml", {"a.yaml": "tag: [2026-01-31, 1:30, '07']\ngpus: [030, 08]"})
    assert (args.tag, args.gpus) == (["2026-01-31", "1:30", "07"], [30, 8])
    assert run("x --config a.yaml", {"a.yaml": "name: no"}).name == "no"
    assert "string (in quotes)" in run("x --config a.yaml", {"a.yaml": "name: !!bool no"}, status=2)


@pytest.mark.parametrize("version", needs.VERSIONS)
def test_a_format_that_the_host_cannot_read_gets_one_line(version, tmp_path):
    path = write_module(tmp_path, SCHEMA)
    for name, text in {
        "a.json": '{"epochs": 2}',
        "a.toml": "epochs = 2",
        "a.yaml": "epochs: 2",
    }.items():
        (tmp_path / name).write_text(text)
    lines = [["x", "--config", f"a.{suffix}"] for suffix in ("json", "toml", "yaml")]
    plain, toml, yaml = parse_each(version, path, lines)
    assert "'epochs': 2" in plain["values"]
    assert "file a.yaml: reading it needs PyYAML" in yaml["err"]
    if version in ("3.8", "3.9", "3.10"):
        assert "file a.toml: reading it needs Python 3.11" in toml["err"]
    else:
        assert "'epochs': 2" in toml["values"]


FLAGS = [
    *("--lr 0.25", "--decay 2", "--steps 5", "--amp", "--amp --loss-scale 8", "--gpus 1 2 -v"),
    *(
        "--shape 2x3",
        "--clip null",
        "--workers all",
        "--workers 2",
        "--suffix a",
        "--tag a --tag b",
    ),
    *("-vv", "--gpu", "--cpu", "--name 5", "--optimizer adam"),
]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(FLAGS), max_size=6))
def test_printed_config_replays_the_run(run, flags):
    line = " ".join(["data/", *flags])
    printed = run(f"{line} --print-config", status=0)
    first, replayed = run(line), run("--config saved.json", {"saved.json": printed})
    first.name = json.loads(printed)["name"]  # the clock has moved on
    assert repr(replayed) == repr(first)


def test_printed_config_has_values_from_before_the_steps_and_harmless_defaults(run):
    printed = json.loads(run("x --lr 0.5 --print-config", status=0))
    assert (printed["lr"], printed["amp"], printed["optimizer"]) == (0.5, False, "sgd")
    assert not {"loss_scale", "label"} & printed.keys()
    assert json.loads(run("x --amp --print-config", status=0))["loss_scale"] == 1.0


def test_explain_names_each_source(run):
    text = run("x --config a.json --amp --explain", {"a.json": {"epochs": 2}}, 0, T_DECAY="4")
    rows = {line.split(" = ")[0]: " ".join(line.split()[2:]) for line in text.splitlines()}
    assert rows["epochs"] == "2 # file a.json, key epochs"
    assert rows["decay"] == "4.0 # variable T_DECAY"
    assert rows["amp"] == "True # flag --amp"
    assert rows["lr"] == "0.02 # step"
    assert rows["optimizer"] == "'sgd' # default"


def test_from_config_stands_in_for_the_command_line(module, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["kernel.py", "-f", "k.json"])
    monkeypatch.setenv("T_LR", "5")
    monkeypatch.setenv("T_EPOCHS", "4")
    args = module.from_config({"data": Path("x"), "lr": 1, "gpus": (0, 1)})
    assert (args.data, args.lr, args.gpus, args.epochs) == (Path("x"), 2.0, [0, 1], 4)
    with pytest.raises(SystemExit):
        module.from_config({"data": "x", "lr": -1})
    assert "mapping, key lr" in capsys.readouterr().err


NESTED = {
    "x-parser": {**PARSER, "commands": {"required": True}},
    "properties": {
        "seed": {"type": "integer", "default": 0},
        "fit": {"x-command": {}, "properties": {"lr": {"type": "number", "minimum": 0}}},
        "test": {"x-command": {}, "properties": {"seed": {"type": "integer", "default": 1}}},
    },
}


def test_sections_belong_to_subcommands(tmp_path):
    path = write_module(tmp_path, NESTED)
    files = {"one": {"seed": 3, "fit": {"lr": 1}}, "both": {"fit": {"lr": 1}, "test": {"seed": 2}}}
    files |= {"flat": {"lr": 1}, "bad": {"fit": {"lr": -1}}}
    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content))
    expected = {
        "--config one": "{'seed': 3, 'command': 'fit', 'lr': 1.0}",
        "test --config one": "{'seed': 3, 'command': 'test'}",
        "--config both test": "{'seed': 2, 'command': 'test'}",
        "--seed 5 --config both test": "{'seed': 5, 'command': 'test'}",
        "--config both": "a command is required",
        "fit --config flat": "put it under fit",
        "--config bad": "file bad, key fit.lr",
        "--seed 2 fit --print-config": '{\n  "seed": 2,\n  "fit": {}\n}',
    }
    results = parse_each("3.8", path, [line.split() for line in expected])
    for text, result in zip(expected.values(), results, strict=True):
        assert text in (result["values"] or result["err"] or result["out"])
    (result,) = parse_each("3.8", path, [["fit"]], env={"T_FIT_LR": "2", "T_SEED": "4"})
    assert result["values"] == "{'seed': 4, 'command': 'fit', 'lr': 2.0}"


def test_a_variable_beats_a_subcommands_section_and_may_give_a_positional(tmp_path):
    data = {"data": {"type": "string", "x-positional": True}}
    path = write_module(
        tmp_path, {**NESTED, "properties": data | NESTED["properties"], "required": ["data"]}
    )
    (tmp_path / "a.json").write_text('{"test": {"seed": 8}, "seed": 7}')
    lines = [["test", "--config", "a.json"]]
    for seed, variables in (8, {}), (4, {"T_SEED": "4"}):
        (result,) = parse_each("3.8", path, lines, env={"T_DATA": "x", **variables})
        assert result["values"] == f"{{'data': 'x', 'seed': {seed}, 'command': 'test'}}"


def test_another_parser_refuses_our_flags_after_a_subcommand_too(tmp_path, capsys):
    parser = argparse.ArgumentParser(
        parents=[module_of(tmp_path, NESTED).build_parser()], add_help=False
    )
    with pytest.raises(SystemExit):
        parser.parse_args(["fit", "--print-config"])
    assert "works only in the parser that build_parser() returns" in capsys.readouterr().err


def test_presets_enums_constants_and_secrets(tmp_path):
    source = {
        "x-parser": PARSER,
        "x-enums": {"Kind": {"members": ["a", "b"]}},
        "properties": {
            "lr": {"type": "number", "default": 0.1},
            "big": {"type": "string", "x-action": "store_const", "x-const": "é"},
            "kind": {"type": "string", "x-converter": "Kind", "default": "a"},
            "token": {"type": "string", "writeOnly": True},
            "level": {"type": "integer", "x-nargs": "?"},
        },
        "x-steps": [{"defaults": "{'lr': 1.0}", "when": "args.big"}],
    }
    path = write_module(tmp_path, source)
    variables = {"T_BIG": "1", "T_TOKEN": "hunter2"}
    lines = [["--print-config"], ["--explain"], ["--level", "--print-config"]]
    printed, explained, bare = parse_each("3.8", path, lines, env=variables)
    assert json.loads(printed["out"]) == {"big": "é", "kind": "a"}
    assert "token = ***" in explained["out"] and "lr = 1.0" in explained["out"]
    assert json.loads(bare["out"])["level"] is None and bare["err"] == ""
    assert "'big': None" in parse_each("3.8", path, [[]], env={"T_BIG": "no"})[0]["values"]
    code = "import demo; print(demo.from_config({'kind': demo.Kind.B}).kind); demo.parse_args()"
    done = run_code("3.8", tmp_path, code, "--big", "--explain", env={"PYTHONIOENCODING": "ascii"})
    assert done.stdout.startswith("Kind.B\n") and r"big = '\xe9'" in done.stdout


def test_a_module_without_run_configuration_has_no_code_for_it(tmp_path):
    text = write_module(
        tmp_path,
        {
            **SCHEMA,
            "x-parser": {},
            "properties": {
                key: {k: v for k, v in value.items() if k != "x-env"}
                for key, value in SCHEMA["properties"].items()
            },
        },
    ).read_text()
    assert not any(word in text for word in ("config", "environ", "explain", "yaml"))
