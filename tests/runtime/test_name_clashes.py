"""A schema may use any name that the run time has, or takes from Python."""

import ast
import collections
import json

import pytest

from argsmith.render.python import bundling
from support import needs
from support.project import module_of

RUNTIME = needs.ROOT / "templates" / "python" / "runtime"
PUBLIC = ("id", "threading")
SPARED = ("isinstance", "hasattr", "copy")  # a schema may hide these only inside a function
FUNCTIONS = ("_label", "_typed", "_check", "_merging")
CLASSES = ("_Parse", "_BaseParser", "_StockParser", "_Parser", "_TRUTHS")
PROPERTIES = {
    "lr": {"type": "number", "default": 1.0},
    "seen": {"readOnly": True},
}
DOUBLE = {"set": "args.lr", "to": "args.lr * 2"}
FULL = {
    "x-parser": {"config": True, "print_config": True, "explain": True, "env_prefix": "T"},
    "properties": {**PROPERTIES, "lr": {**PROPERTIES["lr"], "minimum": 0}},
}
FIRST = {
    "x-parser": {"style": "stock", "first": "early"},
    "x-parsers": {"early": {"x-parser": {"add_help": False}, "properties": {"preset": {}}}},
    "properties": PROPERTIES,
}


def noting(expressions):
    return {"set": "args.seen", "to": f"[{', '.join(expressions)}]"}


def functions(names):
    defined = {name: {"steps": [{"return": "7"}]} for name in names}
    return {"x-functions": defined, "x-steps": [noting(f"{name}()" for name in names)]}


def enums(names):
    defined = {name: {"members": {"A": 7}} for name in names}
    return {"x-enums": defined, "x-steps": [noting(f"{name}.A.value" for name in names)]}


def imports(names):
    defined = dict.fromkeys(names, "math:floor")
    return {"x-imports": defined, "x-steps": [noting(f"{name}(7.5)" for name in names)]}


def parameters(names):
    defined = {name: {"type": "integer", "default": 7} for name in names}
    return {"x-parameters": defined, "x-steps": [noting(names)]}


def local_names(names):
    return {"x-steps": [*({"set": name, "to": "7"} for name in names), noting(names)]}


KINDS = pytest.mark.parametrize(
    ("kind", "names"),
    [
        (functions, PUBLIC + FUNCTIONS + CLASSES),
        (enums, PUBLIC + FUNCTIONS + CLASSES),
        (imports, PUBLIC + SPARED + FUNCTIONS + CLASSES),
        (parameters, PUBLIC + SPARED),
        (local_names, PUBLIC + SPARED + FUNCTIONS),
    ],
)


def module_with(folder, schema, clashing):
    return module_of(folder, {**schema, **clashing, "x-steps": [*clashing["x-steps"], DOUBLE]})


@KINDS
def test_a_modern_module_works_beside_such_names(tmp_path, monkeypatch, capsys, kind, names):
    module = module_with(tmp_path, FULL, kind(names))
    expected = {"lr": 6, "seen": [7] * len(names)}
    assert vars(module.parse_args(["--lr", "3"])) == expected
    assert vars(module.from_config({"lr": 3})) == expected
    with pytest.raises(SystemExit, match="2"):
        module.parse_args(["--lr", "-1"])
    monkeypatch.setenv("T_LR", "3")
    with pytest.raises(SystemExit, match="0"):
        module.parse_args(["--print-config"])
    assert json.loads(capsys.readouterr().out) == {"lr": 3}


@KINDS
def test_a_stock_module_works_beside_such_names(tmp_path, kind, names):
    args = module_with(tmp_path, FIRST, kind(names)).parse_args(["--lr", "3", "--preset", "a"])
    assert vars(args) == {"lr": 6, "preset": "a", "seen": [7] * len(names)}


def top_level_names(path):
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            names = (part for part in ast.walk(node) if isinstance(part, ast.Name))
            yield from (name.id for name in names if isinstance(name.ctx, ast.Store))


def test_the_bundler_reads_every_file_of_the_run_time():
    files = [path.stem for path in RUNTIME.glob("*.py") if path.stem != "__init__"]
    assert sorted(bundling.FILES) == sorted(files)


def test_the_run_time_defines_each_name_once_and_the_bundler_finds_it():
    names = [name for path in RUNTIME.glob("*.py") for name in top_level_names(path)]
    assert collections.Counter(names) == dict.fromkeys(bundling.definitions(), 1)


def test_the_run_time_is_ascii_so_that_a_column_counts_characters():
    assert [path.name for path in RUNTIME.glob("*.py") if not path.read_bytes().isascii()] == []
