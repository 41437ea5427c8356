"""What a real mypy makes of format 2's types.

A line with `type: ignore` must have that error, since `--strict` reports an unused one.
"""

import json
import re
import sys
import textwrap
from dataclasses import dataclass

import black
import pytest

from argsmith.render import python
from argsmith.schema.loader import load
from support import needs
from support.interpreters import run_code
from support.project import import_file, write_module
from support.repositories import run

AB = {"enum": ["a", "b"], "default": "a"}
NUMBER = {"type": "number", "default": 1.0}


def section(**properties):
    return {"type": "object", "properties": properties}


def command(**properties):
    return {**section(**properties), "x-command": {}}


def variant(name, **options):
    return {"properties": {"name": {"const": name}, **options}}


def variants(first, *others, **shared):
    default = {"name": first["properties"]["name"]["const"]}
    return {**section(**shared), "default": default, "oneOf": [first, *others]}


def array(items, **keywords):
    return {"type": "array", "items": items, "default": [], **keywords}


@dataclass
class Case:
    """A schema, and a script in which `m` is its module and `args` the result of a parse."""

    schema: dict
    script: str


CASES = {
    "choices": Case(
        {
            "properties": {
                "plain": AB,
                "unset": {"enum": [1, 2]},
                "floats": {"enum": [0.5, 1], "default": 1},
                "mixed": {"anyOf": [{"type": "integer"}, {"const": "auto"}], "default": "auto"},
                "nullable": {"anyOf": [{"enum": ["a"]}, {"type": "null"}], "default": "a"},
                "listed": array({"enum": ["a", "b"]}),
                "pair": {
                    "type": "array",
                    "prefixItems": [{"const": "a"}, {"type": "integer"}],
                    "minItems": 2,
                    "maxItems": 2,
                },
                "odd": {"enum": ['"', "it's", "a\\b\n", "né" * 50], "default": '"'},
                "converted": {**AB, "x-converter": "str.upper"},
                "worded": {**AB, "x-words": {"other": "c"}},
                "aliased": {**AB, "x-words": {"first": "a", "none": None}},
                "computed": {"enum": ["a", "b"], "x-default": "os.getenv('X', 'a')"},
                "constant": {"enum": ["a"], "x-action": "store_const", "x-const": "a"},
                "shared": AB,
                "free": {"type": "string", "x-dest": "shared"},
            }
        },
        """
        assert_type(args.plain, Literal["a", "b"])
        assert_type(args.unset, Literal[1, 2] | None)
        assert_type(args.floats, float)
        assert_type(args.mixed, Literal["auto"] | int)
        assert_type(args.nullable, Literal["a"] | None)
        assert_type(args.listed, list[Literal["a", "b"]])
        assert_type(args.pair, list[Literal["a"] | int] | None)
        assert args.odd in ('"', "it's")
        assert_type(args.converted, str)
        assert_type(args.worded, str)
        assert_type(args.aliased, Literal["a", "b"] | None)
        assert_type(args.computed, str)
        assert_type(args.constant, Literal["a"] | None)
        assert_type(args.shared, str)
        print(args.plain == "c")  # type: ignore[comparison-overlap]
        """,
    ),
    "steps": Case(
        {
            "properties": {
                **dict.fromkeys(("kept", "other", "computed", "by_function", "by_default"), AB),
                "listed": array({"enum": ["a", "b"]}),
                "model": section(kept=AB, changed=AB, gone=AB),
                "aliased": section(kept=AB, changed=AB),
                "jobs": array(section(kept=AB, changed=AB)),
                "renamed": variants(variant("x", eps=NUMBER), variant("y", beta=NUMBER)),
            },
            "x-functions": {
                "fix": {
                    "parameters": {"args": "Any"},
                    "steps": [{"set": "args.by_function", "to": "'c'"}],
                }
            },
            "x-steps": [
                {"set": "args.kept", "to": "'a' if args.other == 'a' else 'b'"},
                {"set": "args.other", "to": "'c'"},
                {"set": "args.computed", "to": "args.computed * 2"},
                {"call": "fix(args)"},
                {"defaults": "{'by_default': 'c'}"},
                {"call": "args.listed.append('c')"},
                {"set": "args.model.changed", "to": "'c'"},
                {"unset": ["args.model.gone"]},
                {"set": "alias", "to": "args.aliased"},
                {"set": "alias.changed", "to": "'c'"},
                {"for": "job", "in": "args.jobs", "do": [{"set": "job.changed", "to": "'c'"}]},
                {"set": "args.renamed.name", "to": "args.renamed.name.upper()"},
            ],
        },
        """
        for kept in args.kept, args.model.kept, args.aliased.kept, args.jobs[0].kept:
            assert_type(kept, Literal["a", "b"])
        assert_type(args.other, str)
        assert_type(args.computed, str)
        assert_type(args.by_function, str)
        assert_type(args.by_default, str)
        assert_type(args.listed, list[str])
        assert_type(args.model.changed, str)
        assert_type(args.aliased.changed, str)
        assert_type(args.jobs[0].changed, str)
        assert_type(args.renamed.name, str)
        assert_type(args.renamed.beta, float)
        print(args.model.gone)  # type: ignore[attr-defined]
        """,
    ),
    "computed_names": Case(
        {
            "properties": {"plain": AB, "kind": variants(variant("x"), variant("y", eps=NUMBER))},
            "x-steps": [{"defaults": "json.loads(os.environ.get('LATE', '{}'))"}],
        },
        """
        assert_type(args.plain, str)
        if args.kind.name == "y":
            assert_type(args.kind.eps, float)
        """,
    ),
    "containers": Case(
        {
            "properties": {
                "weights": {"type": "object", "additionalProperties": {"type": "integer"}},
                "anything": {"type": "object", "default": {"a": 1}},
                "hosts": {
                    "type": "object",
                    "additionalProperties": section(port={"type": "integer"}),
                    "default": {"a": {"port": 1}},
                },
                "layers": array(
                    {
                        **section(size=NUMBER),
                        "oneOf": [
                            variant("conv", size={"type": "integer", "default": 3}),
                            variant("drop", inner=section(mode=AB)),
                        ],
                    }
                ),
                "extra": {**section(known=NUMBER), "additionalProperties": True},
            }
        },
        """
        assert_type(args.weights, dict[str, int] | None)
        assert_type(args.anything, dict[str, Any])
        assert_type(args.hosts, dict[str, m.HostsArgs])
        assert_type(args.hosts["a"].port, int | None)
        for layer in args.layers:
            if layer.name == "conv":
                assert_type(layer.size, int)
                print(layer.inner)  # type: ignore[attr-defined]
            else:
                assert_type(layer.size, float)
                assert_type(layer.inner, m.LayersDropInnerArgs)
        assert_type(args.extra.known, float)
        assert_type(args.extra.unknown, Any)
        """,
    ),
    "nested_variants": Case(
        {
            "properties": {
                "solver": {
                    **variants(
                        variant("x", tolerance={"type": "integer"}, depth={"maximum": 2}),
                        {
                            **variant(
                                "y",
                                tolerance={"type": "string"},
                                needed={"type": "integer"},
                                search=variants(variant(1), variant(2, width=NUMBER)),
                            ),
                            "required": ["needed"],
                        },
                        depth=NUMBER,
                    ),
                    "type": ["object", "null"],
                }
            }
        },
        """
        print(args.solver.depth)  # type: ignore[union-attr]
        assert args.solver is not None
        assert_type(args.solver.depth, float)
        if args.solver.name == "x":
            assert_type(args.solver.tolerance, int | None)
        else:
            assert_type(args.solver.tolerance, str | None)
            assert_type(args.solver.needed, int)
            if args.solver.search.name == 2:
                assert_type(args.solver.search, m.SolverYSearch2Args)
        """,
    ),
    "subcommands": Case(
        {
            "x-parser": {"config": True},
            "properties": {
                "seed": {"type": "integer", "default": 0},
                "level": AB,
                "model": section(size=NUMBER),
                "fit": command(lr=NUMBER, level={"const": "c"}, model=section(dropout=NUMBER)),
                "export": {
                    **command(out=AB, onnx=command(opset=NUMBER), engine=command()),
                    "x-parser": {"commands": {"dest": "target", "required": True}},
                },
            },
        },
        """
        def size_of(model: m.ModelArgs) -> float:
            return model.size

        print(args.seed + size_of(args.model))
        print(args.lr)  # type: ignore[union-attr]
        if args.command == "fit":
            assert_type(args, m.FitArgs)
            assert_type(args.level, Literal["a", "b", "c"] | None)
            print(args.lr + args.model.dropout + args.model.size)
            print(args.out)  # type: ignore[attr-defined]
        elif args.command == "export":
            assert_type(args, m.ExportArgs)
            assert_type(args.level, Literal["a", "b"])
            print(args.model.dropout)  # type: ignore[attr-defined]
            if args.target == "onnx":
                assert_type(args.opset, float)
        else:
            assert_type(args, m.NoCommandArgs)
        assert_type(m.resolve().args, m.Args)
        assert_type(m.from_config({}), m.Args)
        """,
    ),
    "no_selector": Case(
        {
            "x-parser": {"commands": {"dest": None}},
            "properties": {"fit": command(lr=NUMBER), "test": command(split=AB)},
        },
        """
        assert_type(args.lr, float)
        assert_type(args.split, Literal["a", "b"])
        """,
    ),
    "stock": Case(
        {
            "x-parser": {"style": "stock"},
            "properties": {
                "wrong": {"enum": ["a", "b"], "default": "c"},
                "fit": {**command(lr=NUMBER), "x-command": {"aliases": ["train"]}},
            },
        },
        """
        assert_type(args.wrong, str)
        assert_type(args.command, Literal["fit", "train"] | None)
        """,
    ),
    "taken_names": Case(
        {
            "x-enums": {"ModelArgs": {"members": {"ONE": 1}}},
            "x-parsers": {"tool": section(model=section(depth=NUMBER))},
            "properties": {
                "Literal": AB,
                "Any": {"type": "object"},
                "dict": AB,
                "DataArgs": AB,
                "model": section(size=NUMBER),
                "tool": section(path=AB),
                "data": section(test=section(inner=NUMBER)),
                "data_test": section(outer=NUMBER),
                "3d": section(x=NUMBER),
                "a_very_long_name" * 3: variants(variant("x"), variant("y"), shared=NUMBER),
                "last": AB,
            },
        },
        """
        assert_type(args.model, m.ModelArgs_2)
        assert_type(args.tool, m.ToolArgs_2)
        assert_type(args.data, m.DataArgs_2)
        assert_type(args.data_test, m.DataTestArgs)
        assert_type(args.data.test, m.DataTestArgs_2)
        assert_type(args.last, Literal["a", "b"])
        assert_type(m.parse_tool_args().model, m.ToolModelArgs)
        """,
    ),
    "format_1": Case(
        {"x-argsmith": 1, "properties": {"plain": AB, "fit": command(lr=NUMBER)}},
        """
        assert_type(args.plain, str)
        assert_type(args.command, str | None)
        assert_type(args.lr, float)
        """,
    ),
}

FINETUNE = """
    def momentum_of(optimizer: m.OptimizerSgdArgs) -> float:
        return optimizer.momentum

    assert_type(args.model, m.ModelArgs)
    assert_type(args.model.dtype, Literal["bf16", "fp16", "fp32"])
    assert_type(args.lora, m.LoraArgs | None)
    assert_type(args.data.mix, dict[str, float])
    assert_type(args.data.sources[0].path, str)
    assert_type(args.optimizer, m.OptimizerArgs)
    assert_type(args.optimizer.lr, float)
    print(args.model.dtpye)  # type: ignore[attr-defined]
    print(args.lora.r)  # type: ignore[union-attr]
    print(args.optimizer.momentum)  # type: ignore[union-attr]
    print(args.optimizer.name == "sdg")  # type: ignore[comparison-overlap]
    if args.optimizer.name == "sgd":
        momentum_of(args.optimizer)
        print(args.optimizer.eps)  # type: ignore[attr-defined]
    if args.lora and args.wandb:
        assert_type(args.lora.quantize, Literal["int8", "nf4"] | None)
        assert_type(args.wandb.project, str)
"""
SCRIPTS = {"finetune": FINETUNE} | {name: case.script for name, case in CASES.items()}
# mypy checks no line that it takes for dead, so none may be.
HEADER = """# mypy: warn-unreachable
from typing import Any, Literal, assert_type
import {} as m
args = m.parse_args()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("types")
    for name, case in CASES.items():
        write_module(folder, {"x-argsmith": 2, **case.schema}, name)
    finetune = python.source(load(needs.ROOT / "schemas/finetune.schema.yaml"))
    (folder / "finetune.py").write_text(finetune, encoding="utf-8")
    for name, script in SCRIPTS.items():
        text = HEADER.format(name) + textwrap.dedent(script)
        (folder / f"use_{name}.py").write_text(text, encoding="utf-8")
    return folder


def test_mypy_finds_the_marked_errors_and_no_others(folder):
    needs.package("mypy")
    report = run(sys.executable, "-m", "mypy", "--strict", ".", cwd=folder)
    assert f"no issues found in {2 * len(SCRIPTS)} source files" in report


@pytest.mark.thorough
def test_black_and_ruff_find_nothing(folder):
    needs.package("ruff")
    paths = [folder / f"{name}.py" for name in SCRIPTS]
    assert "All checks passed" in run(sys.executable, "-m", "ruff", "check", "--isolated", *paths)
    for path in paths:
        text = path.read_text(encoding="utf-8")
        assert black.format_str(text, mode=black.Mode()) == text, path


NAMESPACE_NAMES = """
import argparse, importlib, json, sys

def names(module):
    words = ["--model.name=x"] if module.__name__ == "finetune" else []
    assert type(module.parse_args(words)) is argparse.Namespace
    return sorted(name for name in module.__all__ if getattr(module, name) is argparse.Namespace)

print(json.dumps({name: names(importlib.import_module(name)) for name in sys.argv[1:]}))
"""


def test_each_public_type_is_a_namespace_on_python_3_8(folder):
    done = run_code("3.8", folder, NAMESPACE_NAMES, *SCRIPTS)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    for name, script in SCRIPTS.items():
        assert {"Args", *re.findall(r"\bm\.([A-Z]\w*)", script)} <= set(found[name])
    assert found["format_1"] == found["no_selector"] == ["Args"]


def test_a_parent_attribute_is_declared_once_for_all_subcommands(tmp_path):
    subcommands = {f"run{number}": command() for number in range(5)}
    path = write_module(tmp_path, {"x-argsmith": 2, "properties": {"rate": NUMBER, **subcommands}})
    assert path.read_text(encoding="utf-8").count("rate: float") == 1
    assert vars(import_file(path).parse_args(["run3"])) == {"rate": 1.0, "command": "run3"}
