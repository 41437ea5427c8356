"""What is inside a section is reported under its dotted attribute."""

import pytest

from argsmith.analysis.effects import Effects, Space, expressions_in
from support.project import model_of

SECTION = {"properties": {"lr": {"type": "number"}, "tags": {"type": "array", "default": []}}}
PROPERTIES = {"opt": SECTION, "path": {"type": "string"}}


@pytest.mark.parametrize(
    ("step", "accesses"),
    [
        ({"print": "{args.opt.lr.real}"}, ["READ opt.lr"]),
        ({"print": "{args.path.upper()}"}, ["READ path"]),
        ({"set": "args.opt.lr", "to": "1"}, ["SET opt.lr"]),
        ({"unset": ["args.opt.lr"]}, ["REMOVE opt.lr"]),
        ({"call": "args.opt.tags.clear()"}, ["READ opt.tags", "CHANGE opt.tags"]),
        ({"call": "setattr(args.opt, 'lr', 1)"}, ["SET opt.lr"]),
        ({"print": "{getattr(args.opt, 'lr', 1)}"}, ["PEEK opt.lr"]),
        ({"print": "{hasattr(args.opt, 'lr')}"}, ["TEST opt.lr"]),
        ({"defaults": "{'opt': {'lr': 1}}"}, ["SET opt.lr"]),
        ({"defaults": "{'opt.lr': 1}"}, ["SET opt.lr"]),
        ({"print": "{args.opt is None}"}, ["READ opt"]),
        ({"print": "on", "when": "args.opt"}, ["READ opt"]),
        ({"print": "{args.opt}"}, ["READ opt", "PEEK opt.lr", "PEEK opt.tags"]),
        ({"set": "args.opt", "to": "None"}, ["SET opt", "SET opt.lr", "SET opt.tags"]),
    ],
    ids=str,
)
def test_the_accesses_of_a_step(tmp_path, step, accesses):
    module = model_of(tmp_path, {"x-argsmith": 2, "properties": PROPERTIES, "x-steps": [step]})
    found = Effects(module).accesses(expressions_in(module.command.steps))
    attributes = [each for each in found if each.place.space is Space.ATTRIBUTE]
    assert [f"{each.verb.name} {each.place.name}" for each in attributes] == accesses
