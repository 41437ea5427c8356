"""`verify` finds a fault that is planted in the schema of a dataclass script."""

import copy
import dataclasses

import pytest

from typed.importing import import_script
from typed.kinds import KINDS

SCRIPT = """
    import {package}

    @dataclass
    class Args:
        batch_size: int = 64
        lr: float = 0.1
        mode: Literal["a", "b"] = "a"

        def __post_init__(self):
            if self.batch_size > 256:
                self.lr *= 2
            if self.lr < 0:
                raise ValueError("negative")

    {call}
"""
CALLS = {
    "tyro": "tyro.cli(Args)",
    "draccus": "draccus.parse(Args)",
    "transformers": "transformers.HfArgumentParser(Args).parse_args_into_dataclasses()",
}


def setting(name, **keywords):
    return lambda schema: schema["properties"][name].update(keywords)


def retyped(schema):
    schema["properties"]["lr"] = {"type": "string", "x-default": "0.1"}
    del schema["x-steps"]


# Each fault, and what the report must show.
FAULTS = {
    "default": (setting("lr", default=0.2), "module: 0.2 (float)"),
    "type": (retyped, "(str)"),
    "wider type": (setting("batch_size", type="number"), "batch"),
    "flag": (setting("lr", **{"x-flags": ["--rate"]}), "--lr"),
    "further flag": (setting("lr", **{"x-flags": ["--lr", "--rate"]}), "--rate"),
    "lost choice": (setting("mode", enum=["a"]), "--mode b"),
    "further choice": (setting("mode", enum=["a", "b", "c"]), "--mode c"),
    "limit of a step": (
        lambda s: s["x-steps"][0].update(when="args.batch_size >= 256"),
        "size 256",
    ),
    "lost check": (lambda schema: schema["x-steps"].pop(), "raises ValueError: negative"),
}
# What is found by comparing values alone does not depend on the library.
PLANTED = [("draccus", fault) for fault in FAULTS]
PLANTED += [("tyro", fault) for fault in ("flag", "wider type", "further choice", "lost check")]
PLANTED += [("transformers", fault) for fault in ("default", "further choice")]


@pytest.mark.thorough
@pytest.mark.parametrize(("package", "fault"), PLANTED)
def test_a_planted_fault_is_found(tmp_path, package, fault):
    right = import_script(tmp_path, SCRIPT.format(package=package, call=CALLS[package]))
    plant, shown = FAULTS[fault]
    wrong = dataclasses.replace(right, schema=copy.deepcopy(right.schema))
    plant(wrong.schema)
    report = wrong.verify()
    assert report.difference
    assert shown in report.as_text()


def test_a_variant_that_only_the_schema_has_is_found(imported):
    result = imported(KINDS["tyro: an optional section"])
    result.properties["lora"]["oneOf"].append({"properties": {"subcommand": {"const": "lora:new"}}})
    assert "train.py lora:new" in result.verify().as_text()
