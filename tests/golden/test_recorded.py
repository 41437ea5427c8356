"""The generated modules against recordings of the originals. A fresh clone can run these."""

import json
import shutil

import pytest

from argsmith.render import python as render
from argsmith.schema.loader import load
from argsmith.verify.cases import Case
from golden import five
from support import needs
from support.tiers import tiered


@pytest.fixture(params=tiered(["3.8", "newest"], quick=["3.8"]))
def python(request):
    return needs.newest_python() if request.param == "newest" else needs.python(request.param)


def test_every_case_has_a_recording():
    names = {name: [case.name for case in five.cases(name)] for name in five.SCRIPTS}
    assert names == {name: list(five.recorded(name)) for name in five.SCRIPTS}
    assert sum(map(len, names.values())) == 290


@pytest.mark.parametrize("name", five.SCRIPTS)
def test_module_does_what_was_recorded(name):
    expected = five.recorded(name)
    for case, result in five.unlike_recording(name, five.source(name)).items():
        assert result == expected[case][0], case


@pytest.mark.parametrize("name", five.SCRIPTS)
def test_module_parses_with_only_the_standard_library(name, python, tmp_path):
    expected = five.recorded(name)
    plain = [case for case in five.cases(name) if not case.then and case.namespace is None]
    with five.generated(five.source(name), tmp_path, python) as module:
        for case in plain:
            result = json.dumps(five.stable_facts(module, case))
            # With no host repository, the module defines the enum itself.
            result = result.replace("run_scope: RunScope", "run_scope: utils.mode.RunScope")
            assert json.loads(result) in expected[case.name], case.name
    assert any(expected[case.name][0]["outcome"] == "accepts it" for case in plain)


def change_default(schema):
    schema["properties"]["normalize_std"]["default"][2] = 0.226


def processing(schema):
    return schema["x-functions"]["check_and_process_args"]["steps"]


def drop_step(schema):
    steps = processing(schema)
    steps.remove(next(step for step in steps if step.get("set") == "args.eval_interval"))


def swap_steps(schema):
    steps = processing(schema)
    first = steps.index(next(step for step in steps if step.get("set") == "args.image_channel"))
    steps[first], steps[first + 1] = steps[first + 1], steps[first]


@pytest.mark.parametrize(
    ("change", "case", "wrong"),
    [
        (change_default, "defaults", "normalize_std: list = [0.229, 0.224, 0.226]"),
        (drop_step, "eval-only-overrides-epochs-and-interval", "eval_interval: int = 5"),
        (swap_steps, "upstream-amp-eight-gpus", "image_channel: int = 224"),
    ],
)
def test_a_wrong_schema_is_caught(change, case, wrong, tmp_path):
    path = shutil.copytree(five.SCHEMAS, tmp_path / "schemas") / "nvidia_rn50.schema.json"
    schema = json.loads(path.read_text(encoding="utf-8"))
    change(schema)
    path.write_text(json.dumps(schema), encoding="utf-8")
    caught = five.unlike_recording("nvidia_rn50", render.source(load(path)))
    assert wrong in caught[case]["namespace"]


@pytest.mark.parametrize(
    ("flag", "choice"), [("--optimizer", "Momentum"), ("--lr-scheduler", "Cosine")]
)
def test_string_choices_became_one_choice(flag, choice):
    with five.generated(five.source("nvidia_rn50")) as module:
        seen = {
            word: module.observe(Case((f"{flag}={word}",), entry="parse_args"))
            for word in (choice, choice[:3], choice[0], "")
        }
    assert seen.pop(choice).accepted
    assert all(s.error.startswith(f"argument {flag}: invalid choice") for s in seen.values())
