"""One edit at a time: what diff calls it, and a line that is tried on both real modules."""

import json
import re
import shlex

import pytest

from argsmith.diff import rules
from argsmith.diff.verdict import Verdict
from diff import cases, code_cases, tree_cases
from diff.cases import (
    ANY_LINE,
    DOUBLE,
    FIRST,
    INT,
    INTS,
    SWITCH,
    TEXT,
    function,
    keywords,
    one,
    schema,
    steps,
)
from diff.harness import Version, checked_changes, moves, survives
from support.needs import ROOT

BREAKING = cases.BREAKING + tree_cases.BREAKING + code_cases.BREAKING
MAY_BREAK = code_cases.MAY_BREAK
SAFE = cases.SAFE + tree_cases.SAFE + code_cases.SAFE


def changes_of(folder, old, new):
    return checked_changes(Version.of(folder / "old", old), Version.of(folder / "new", new))


@pytest.mark.parametrize(("rule", "schemas", "line"), BREAKING, ids=[case[0] for case in BREAKING])
def test_breaking(tmp_path, rule, schemas, line):
    found = [c for c in changes_of(tmp_path, *schemas) if c.rule == rule and c.breaking]
    assert found[0].verdict is Verdict.BREAKING
    if line is not None:
        assert found[0].example
        assert line is ANY_LINE or shlex.join(found[0].example.line.argv) == line


@pytest.mark.parametrize(
    ("rule", "schemas", "line"), MAY_BREAK, ids=[case[0] for case in MAY_BREAK]
)
def test_may_break(tmp_path, rule, schemas, line):
    old, new = Version.of(tmp_path / "old", schemas[0]), Version.of(tmp_path / "new", schemas[1])
    verdicts = {change.verdict for change in checked_changes(old, new) if change.rule == rule}
    assert verdicts == {Verdict.MAY_BREAK}
    if line is not None:
        before, after = old.run(shlex.split(line)), new.run(shlex.split(line))
        assert before != "fails"
        assert not survives(before, after, moves(old, new))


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
    assert sorted({case[0] for case in BREAKING + MAY_BREAK + SAFE}) == names
    page = (ROOT / "docs" / "diff.md").read_text(encoding="utf-8")
    tables = page.partition("## Rules")[2]
    assert sorted(re.findall(r"^\| `([a-z-]+)` \|", tables, re.MULTILINE)) == names


def test_a_clash_that_a_third_source_undoes(tmp_path):
    schemas = tree_cases.upgrade(tree_cases.EXCLUSIVE, a=tree_cases.RIVAL, b=tree_cases.RIVAL)
    old, new = Version.of(tmp_path / "old", schemas[0]), Version.of(tmp_path / "new", schemas[1])
    files = {"1.json": '{"a": 1}', "2.json": '{"b": 2}', "3.json": '{"b": null}'}
    words = [word for name in files for word in ("--config", name)]
    assert (old.run(words, files=files)["a"], new.run(words, files=files)["a"]) == ("1", "None")
    verdicts = {change.rule: change.verdict for change in checked_changes(old, new)}
    assert verdicts["clash-changed"] is Verdict.MAY_BREAK


class TestLinesAndSteps:
    """A line is printed only if no code can refuse it, or alter what it shows."""

    def line(self, folder, keywords, old, new, **others):
        schemas = (schema(None, keywords, **others, **side) for side in (old, new))
        (change,) = (c for c in changes_of(folder, *schemas) if c.breaking)
        return change.example and shlex.join(change.example.line.argv)

    def new_default(self, folder, keywords, **others):
        old, new = ({"a": {**INT, "default": n}} for n in (1, 2))
        return self.line(folder, keywords, old, new, **others)

    @pytest.mark.parametrize(
        "step",
        [
            {"set": "args.a", "to": "3 * args.a / 2"},
            {"set": "args.a", "to": "max(args.a, 5)"},
            {"unset": ["args.a"]},
            {"call": "setattr(args, 'a', 0)"},
            {"defaults": "{'a': 0}"},
            {"require": "args.a > 1", "message": "The old default is refused."},
            {"require": "args.a < 2", "message": "The new default is refused."},
            {"print": "{1 / (args.a - 1)}"},
            {"print": "{args.b + 1}"},
            {"print": "{os.environ['NO_SUCH_RANK']}"},
            {"require": "os.path.exists('no such file')", "message": "no"},
            {"for": "n", "in": "[1, 0]", "do": [{"require": "n", "message": "no"}]},
        ],
        ids=json.dumps,
    )
    def test_a_step_that_sets_the_value_or_ends_the_run(self, tmp_path, step):
        assert self.new_default(tmp_path, steps(step), b=INT) is None

    @pytest.mark.parametrize(
        "step",
        [
            {"set": "args.b", "to": "args.a * 2"},
            {"set": "args.a", "to": "0", "when": "args.b is not None"},
            {"require": "0 < args.a <= 2 and not hasattr(args, 'c')", "message": "no"},
            {"require": "all(n % 2 == 0 for n in [2, 4])", "message": "no"},
            {
                "if": "args.b",
                "then": [{"call": "sys.exit(1)"}],
                "else": [{"print": "{args.a:.2f}"}],
            },
            {"set": "args.b", "to": "int(os.environ.get('NO_SUCH_RANK', '0'))"},
        ],
        ids=json.dumps,
    )
    def test_a_step_that_leaves_the_value_alone(self, tmp_path, step):
        assert self.new_default(tmp_path, steps(step), b=INT) == ""

    @pytest.mark.parametrize("call", ["args.tags.clear()", "args.tags.sort()", "f(args.tags)"])
    def test_a_list_that_is_changed_in_place(self, tmp_path, call):
        code = steps({"call": call}) | function("f", {"call": "items.clear()"}, items="list")
        old, new = ({"tags": {**INTS, "default": each}} for each in ([1, 2], [2, 1]))
        assert self.line(tmp_path, code, old, new) is None

    @pytest.mark.parametrize(
        "other",
        [
            code_cases.RANK,
            {**INT, "x-default": "'x'"},
            {**TEXT, "x-converter": "json.loads", "default": "x"},
            {**INT, "x-description": code_cases.UNSET},
        ],
        ids=json.dumps,
    )
    def test_another_argument_that_fails_on_every_line(self, tmp_path, other):
        assert self.new_default(tmp_path, {}, b=other) is None

    @pytest.mark.parametrize("code", [{"x-converter": "json.loads"}, {"x-choices": "range(3)"}])
    def test_no_word_is_given_to_the_schemas_own_code(self, tmp_path, code):
        other = {**TEXT, **code, "examples": ["a"]}
        assert self.new_default(tmp_path, {}, b=other) == ""
        assert self.new_default(tmp_path, {"required": ["b"]}, b=other) is None

    def test_a_step_may_read_a_computed_default(self, tmp_path):
        check = steps({"require": "args.b is None", "message": "no"})
        assert self.new_default(tmp_path, check, b={**INT, "x-default": "os.getpid()"}) is None

    def test_a_step_may_read_a_variable_that_the_user_has_set(self, tmp_path, monkeypatch):
        monkeypatch.setenv("SOME_RANK", "x")
        assert (
            self.new_default(tmp_path, steps({"print": "{int(os.environ.get('SOME_RANK', 0))}"}))
            is None
        )

    def test_the_steps_of_a_first_parser_set_defaults(self, tmp_path):
        old, new = (
            code_cases.two_stage({"a": {"readOnly": True}}, a={**INT, "default": n}) for n in (1, 2)
        )
        for each in old, new:
            each["x-parsers"]["early"] |= steps({"set": "args.a", "to": "5"})
        (change,) = changes_of(tmp_path, old, new)
        assert change.example is None

    def test_endless_steps_end_the_proof(self, tmp_path):
        step = {"set": "text", "to": "text + text"}
        for _ in range(7):
            step = {"for": "n", "in": repr("n" * 100), "do": [step]}
        for start in "''", "'x'":
            assert self.new_default(tmp_path, steps({"set": "text", "to": start}, step)) is None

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
