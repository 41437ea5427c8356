"""`--values`: only what a working job can see."""

import pytest

from argsmith.verify.cases import Case
from support.project import write_schema
from verify.scripts import LR, function, gaps, report

ADDS = (
    "'--lr', type=float, default=0.1",
    "'--batch_size', type=int, default=8",
    "'--amp', action='store_true'",
    "'--sizes', type=int, nargs='+', default=[1]",
    "'--mode', choices=['a', 'b']",
)
PROPERTIES = {
    **LR,
    "batch_size": {"type": "integer", "default": 8, "x-flags": ["--batch_size"]},
    "amp": {"type": "boolean"},
    "sizes": {"type": "array", "items": {"type": "integer"}, "minItems": 1, "default": [1]},
    "mode": {"enum": ["a", "b"]},
}
SCRIPT = function(*ADDS, after="if args.lr > 1: args.batch_size *= 2\nprint('ready')")
STEPS = {
    "x-steps": [{"when": "args.lr > 1", "set": "args.batch_size", "to": "args.batch_size * 2"}]
}


@pytest.mark.thorough
@pytest.mark.parametrize("version", [1, 2])
def test_the_modern_style_passes(version, tmp_path):
    more = {**STEPS, "x-parser": {"config": True, "env_prefix": "T"}, "x-argsmith": version}
    assert "try --values" in report(tmp_path, SCRIPT, PROPERTIES, more=more).as_text()
    found = report(tmp_path, SCRIPT, PROPERTIES, more=more, values=True)
    assert gaps(found) == []
    assert found.as_text().startswith("No difference in values on ")
    assert "no line had `nan` or an abbreviated flag" in found.as_text()
    # A job that does abbreviate would stop working.
    cases = [Case(("--batch", "2"))]
    assert report(tmp_path, SCRIPT, PROPERTIES, more=more, values=True, cases=cases).difference


def test_a_flag_in_a_fragment_passes(tmp_path):
    write_schema(tmp_path, {"properties": LR}, "rate")
    own = {name: each for name, each in PROPERTIES.items() if name != "lr"}
    more = {**STEPS, "allOf": [{"$ref": "rate.schema.json"}]}
    script = SCRIPT.replace("print('ready')", "pass")
    adds = [line for line in script.split("\n") if "add_argument" in line]
    script = script.replace("\n".join(adds), "\n".join([adds[1], adds[0], *adds[2:]]))
    assert report(tmp_path, script, own, more=more).difference
    assert gaps(report(tmp_path, script, own, more=more, values=True)) == []


@pytest.mark.parametrize(
    ("changed", "aspect"),
    [
        ({"lr": {"type": "number", "default": 0.2}}, "args.lr"),
        ({"lr": {"type": "number", "default": 0.1, "minimum": 0}}, "outcome"),
        ({"mode": {"enum": ["a"]}}, "outcome"),
        ({"extra": {"type": "string"}}, "args.extra"),
    ],
)
def test_what_a_job_would_see_is_a_difference(changed, aspect, tmp_path):
    more = {**STEPS, "x-parser": {}}
    found = report(tmp_path, SCRIPT, PROPERTIES | changed, more=more, values=True)
    assert [each.aspect for each in found.difference.mismatches] == [aspect]


def test_a_schema_may_accept_more(tmp_path):
    properties = PROPERTIES | {"mode": {"enum": ["a", "b", "c"]}}
    assert gaps(report(tmp_path, SCRIPT, properties, more=STEPS, values=True)) == []
