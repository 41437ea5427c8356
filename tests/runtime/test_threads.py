"""Threads that share one parser get what each would get alone."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.project import module_of

PROPERTIES = {
    "name": {"type": "string"},
    "lr": {"type": "number", "default": 1.0},
    "amp": {"type": "boolean"},
}
STEPS = {"properties": PROPERTIES, "x-steps": [{"set": "args.lr", "to": "args.lr * 2"}]}
CHECKS = {**STEPS, "dependentRequired": {"amp": ["lr"]}}
STOCK = {"style": "stock"}
FIRST = {
    "x-parser": {**STOCK, "first": "early"},
    "x-parsers": {
        "early": {
            "x-parser": {"add_help": False},
            "properties": {"preset": {"type": "number", "x-dest": "lr", "default": 1.0}},
        }
    },
}


def parse_together(parser, lines, method="parse_args"):
    """Return each line's namespace, or None if refused. All the parses overlap at `--meet`."""
    barrier = threading.Barrier(len(lines), timeout=30)
    parser.add_argument("--meet", type=lambda word: barrier.wait())

    def parse(line):
        try:
            return getattr(parser, method)(line.replace("|", "--meet here").split())
        except SystemExit:
            return None

    with ThreadPoolExecutor(len(lines)) as pool:
        return list(pool.map(parse, lines))


@pytest.mark.parametrize(
    "schema",
    [
        pytest.param(STEPS, id="modern"),
        pytest.param({**STEPS, "x-parser": STOCK}, id="stock"),
        pytest.param({**CHECKS, "x-parser": STOCK}, id="stock with checks"),
        pytest.param({**STEPS, **FIRST}, id="stock with a first parser"),
    ],
)
def test_each_parse_runs_its_steps_once(tmp_path, schema):
    parser = module_of(tmp_path, schema).build_parser()
    results = parse_together(parser, ["--lr 2 |", "| --lr 3", "--name a |", "| --lr 5"])
    assert [args.lr for args in results] == [4, 6, 2, 10]


@pytest.mark.parametrize("style", ["modern", "stock"])
def test_a_rule_sees_only_what_its_own_line_gave(tmp_path, style):
    parser = module_of(tmp_path, {**CHECKS, "x-parser": {"style": style}}).build_parser()
    results = parse_together(parser, ["--amp |", "--lr 3 |", "| --amp", "--amp | --lr 4"])
    assert [args and args.lr for args in results] == [None, 6, None, 8]


@pytest.mark.parametrize("schema", [STEPS, CHECKS], ids=["steps", "checks"])
def test_a_first_parser_gives_defaults_to_its_own_line_only(tmp_path, schema):
    parser = module_of(tmp_path, {**schema, **FIRST}).build_parser()
    results = parse_together(parser, ["--preset 2 |", "--preset 3 |", "|"])
    assert [args.lr for args in results] == [4, 6, 2]


@pytest.mark.parametrize("style", ["modern", "stock"])
def test_each_parse_reads_its_own_files_and_has_its_own_requirements(tmp_path, monkeypatch, style):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        (tmp_path / f"{name}.json").write_text(f'{{"name": "{name}"}}')
    schema = {**STEPS, "x-parser": {"style": style, "config": True}, "required": ["name"]}
    parser = module_of(tmp_path, schema).build_parser()
    results = parse_together(parser, ["--config a.json |", "--config b.json |", "|", "--name c |"])
    assert [args and args.name for args in results] == ["a", "b", None, "c"]


def test_each_parse_follows_its_own_subcommand(tmp_path):
    commands = {"fit": {"x-command": {}, **CHECKS}, "test": {"x-command": {}}}
    parser = module_of(tmp_path, {"properties": commands}).build_parser()
    fit, refused, test = parse_together(parser, ["| fit --lr 2", "| fit --amp", "| test"])
    assert (fit.lr, refused, test.command) == (4, None, "test")
    assert not hasattr(test, "lr")


def test_modern_intermixed_parses_keep_their_positionals(tmp_path):
    files = {"type": "array", "items": {"type": "string"}, "x-positional": True}
    parser = module_of(tmp_path, {"properties": {"files": files}}).build_parser()
    results = parse_together(parser, ["a | b", "c | d", "|"], "parse_intermixed_args")
    assert [args.files for args in results] == [["a", "b"], ["c", "d"], None]
    assert parser.parse_args(["e"]).files == ["e"]
