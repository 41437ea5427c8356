"""One edit at a time: what diff calls it, and a line that is tried on both real modules."""

import re
import shlex

import pytest

from argsmith.diff.verdict import Verdict
from argsmith.diff import rules
from diff import cases, tree_cases
from diff.cases import (
    ANY_LINE,
    DOUBLE,
    FIRST,
    INT,
    SWITCH,
    keywords,
    one,
    schema,
    steps,
)
from diff.harness import Version, checked_changes
from support.needs import ROOT

BREAKING = cases.BREAKING + tree_cases.BREAKING
SAFE = cases.SAFE + tree_cases.SAFE


def changes_of(folder, old, new):
    return checked_changes(Version.of(folder / "old", old), Version.of(folder / "new", new))


@pytest.mark.parametrize(("rule", "schemas", "line"), BREAKING, ids=[case[0] for case in BREAKING])
def test_breaking(tmp_path, rule, schemas, line):
    found = [c for c in changes_of(tmp_path, *schemas) if c.rule == rule and c.breaking]
    assert found[0].verdict is Verdict.BREAKING
    if line is not None:
        assert found[0].example
        assert line is ANY_LINE or shlex.join(found[0].example.line.argv) == line


@pytest.mark.parametrize(("rule", "schemas"), SAFE, ids=[case[0] for case in SAFE])
def test_safe(tmp_path, rule, schemas):
    changes = changes_of(tmp_path, *schemas)
    assert [change for change in changes if change.breaking] == []
    assert rule in [change.rule for change in changes]


@pytest.mark.parametrize(
    "schemas",
    [
        one({**INT, "exclusiveMinimum": 0}, {**INT, "minimum": 1}),
        one(INT, {**INT, "default": None, "$comment": "None either way."}),
        keywords(
            steps(DOUBLE), steps({**DOUBLE, "to": "(args.a or 0)*2", "description": "Twice."})
        ),
        (schema(a=INT), schema(None, {"$defs": {"n": INT}}, a={"$ref": "#/$defs/n"})),
    ],
)
def test_another_way_to_write_the_same_is_no_change(tmp_path, schemas):
    assert changes_of(tmp_path, *schemas) == []


def test_every_rule_is_tested_and_on_the_page():
    every = (*rules.ARGUMENT_RULES, *rules.COMMAND_RULES, *rules.MODULE_RULES)
    names = sorted(map(rules.rule_name, every))
    assert sorted({case[0] for case in BREAKING + SAFE}) == names
    page = (ROOT / "docs" / "diff.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"^\| `([a-z-]+)` \|", page, re.MULTILINE)) == names


class TestLinesAndSteps:
    """A line is printed only if the steps cannot refuse it or hide what it shows."""

    def line(self, folder, keywords, old, new, **others):
        schemas = (schema(None, keywords, **others, **side) for side in (old, new))
        (change,) = (c for c in changes_of(folder, *schemas) if c.breaking)
        return change.example and shlex.join(change.example.line.argv)

    def new_default(self, folder, keywords, **others):
        old, new = ({"a": {**INT, "default": n}} for n in (1, 2))
        return self.line(folder, keywords, old, new, **others)

    def test_scaling_keeps_a_difference(self, tmp_path):
        assert self.new_default(tmp_path, steps({"set": "args.a", "to": "3 * args.a / 2"})) == ""

    def test_clamping_may_hide_it(self, tmp_path):
        assert self.new_default(tmp_path, steps({"set": "args.a", "to": "max(args.a, 5)"})) is None

    def test_a_line_that_a_step_refuses_is_not_printed(self, tmp_path):
        needs_b = steps({"require": "args.b or args.c", "message": "no"})
        assert self.new_default(tmp_path, needs_b, b=SWITCH, c=SWITCH) is None

    def test_the_schemas_example_gets_through_the_steps(self, tmp_path):
        needs_b = steps({"require": "args.b", "message": "no"}) | {"examples": [{"b": True}]}
        assert self.new_default(tmp_path, needs_b, b=SWITCH) == "--b"

    def test_a_value_that_a_step_checks_is_not_guessed(self, tmp_path):
        check = steps({"set": "n", "to": "args.a"}, {"require": "n > 4", "message": "no"})
        old, new = ({"a": {**INT, "default": 9, "minimum": n}} for n in (0, 1))
        assert self.line(tmp_path, check, old, new) is None

    def test_nor_is_a_required_one(self, tmp_path):
        check = steps({"require": "args.b > 4", "message": "no"}) | {"required": ["b"]}
        assert self.new_default(tmp_path, check, b=INT) is None
        assert self.new_default(tmp_path, check, b={**INT, "examples": [5]}) == "--b 5"

    def test_a_check_that_is_switched_off_does_not_matter(self, tmp_path):
        check = steps({"when": "args.b", "require": "args.a > 4", "message": "no"})
        old, new = ({"a": {**INT, "minimum": n}} for n in (0, 1))
        assert self.line(tmp_path, check, old, new, b=SWITCH) == "--a 0"

    def test_required_values_and_rules_are_met(self, tmp_path):
        rules = {"required": ["data"], "dependentRequired": {"a": ["b"]}}
        old, new = ({"a": {**INT, "maximum": n}} for n in (9, 8))
        assert self.line(tmp_path, rules, old, new, data=FIRST, b=INT) == "a --b 1 --a 9"
