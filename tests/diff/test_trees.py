"""Whole reports about trees, renames and the two formats: each finding, and no other."""

import json
import shlex

import pytest

from argsmith.diff import compare
from argsmith.diff.report import FORMATS
from argsmith.schema.loader import load
from diff.cases import INT, SWITCH, TEXT, command, steps
from diff.harness import Version, checked_changes
from diff.tree_cases import (
    EXCLUSIVE,
    NO_CACHE,
    ONE,
    RIVAL,
    TWO,
    XY,
    listed,
    mapped,
    optional,
    preset,
    removed,
    section,
    tree,
    upgrade,
    variants,
    was,
)
from support.needs import ROOT

FINETUNE = ROOT / "schemas" / "finetune.schema.yaml"
FLAGS_ONLY = {"x-parser": {}}
VARIABLES = {"x-parser": {"env_prefix": "JOB"}}
STOCK = {"x-parser": {"style": "stock"}}
NULLABLE_BOOLEAN = {"anyOf": [SWITCH, {"type": "null"}]}
NULLABLE_TEXT = {"type": ["string", "null"]}
NEEDS_B = {"a": {"required": ["b"]}}
FRAGMENT = {"$defs": {"base": steps({"print": "base"})}, "allOf": [{"$ref": "#/$defs/base"}]}


def changes_of(folder, old, new):
    return checked_changes(Version.of(folder / "old", old), Version.of(folder / "new", new))


def findings(changes):
    return [f"{'!' if change.breaking else ''}{change.rule}" for change in changes]


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("schemas/*.schema.*")), ids=lambda path: path.name
)
def test_a_schema_against_itself(path):
    assert compare(load(path), load(path)) == []


@pytest.mark.parametrize(
    ("keywords", "properties", "expected"),
    [
        (FLAGS_ONLY, {"a": ONE, "b": TEXT, "c": SWITCH}, []),
        (FLAGS_ONLY, {"a": section({"required": ["n"]}, n=INT, m=ONE)}, ["!object-changed"]),
        (
            FLAGS_ONLY,
            {"a": {"type": "object", "oneOf": XY["oneOf"]}},
            ["!object-changed", "types-changed"],
        ),
        (FLAGS_ONLY, {"a": mapped(INT)}, ["!object-changed"]),
        (FLAGS_ONLY, {"a": section(n=INT) | {"x-json": True}}, []),
        (FLAGS_ONLY, {"a": section(n=INT) | {"x-converter": "json.loads"}}, []),
        (FLAGS_ONLY, {"a": NULLABLE_BOOLEAN}, ["!action-changed", "flag-added"]),
        (FLAGS_ONLY, {"a": NULLABLE_TEXT}, ["!null-word-changed"]),
        (FLAGS_ONLY, {"a": NULLABLE_TEXT | {"x-converter": "str.upper"}}, []),
        (FLAGS_ONLY, {"a": listed(TEXT)}, ["!list-word-changed"]),
        (FLAGS_ONLY, {"a": listed(TEXT) | {"x-converter": "str.upper"}}, []),
        (STOCK, {"a": section(n=INT), "b": NULLABLE_TEXT, "c": listed(TEXT)}, []),
        (FLAGS_ONLY | EXCLUSIVE, {"a": RIVAL, "b": RIVAL}, []),
        (VARIABLES | EXCLUSIVE, {"a": RIVAL, "b": RIVAL}, ["!clash-changed"]),
        (VARIABLES | {"not": {"required": ["a", "b"]}}, {"a": INT, "b": INT}, ["!clash-changed"]),
        (VARIABLES | {"dependentSchemas": NEEDS_B}, {"a": INT, "b": INT}, ["!clash-changed"]),
        (VARIABLES | {"dependentRequired": {"a": ["b"]}}, {"a": INT, "b": INT}, []),
        (FLAGS_ONLY | FRAGMENT, {"a": INT}, []),
        (FLAGS_ONLY | FRAGMENT | steps({"print": "own"}), {"a": INT}, ["!step-changed"]),
        (VARIABLES, {"no_cache": NO_CACHE}, []),
        ({}, {"no_cache": NO_CACHE}, ["!config-key-changed", "errors-changed"]),
        (FLAGS_ONLY, {"a": {"enum": ["x", "y"]}}, ["types-changed"]),
        (FLAGS_ONLY, {"a": {"enum": [0.5, 1.5]}}, []),
        (FLAGS_ONLY, {"fit": command(a=INT)}, ["types-changed"]),
    ],
    ids=json.dumps,
)
def test_from_format_1_to_format_2(tmp_path, keywords, properties, expected):
    assert findings(changes_of(tmp_path, *upgrade(keywords, **properties))) == expected


def test_all_that_names_a_renamed_argument_may_follow_it(tmp_path):
    def schema(name, values, needs, **properties):
        double = steps({"set": f"args.{name}", "to": f"args.{name} * 2", "when": "args.b"})
        return tree(double | preset(values) | needs | {"examples": [values]}, **properties)

    def rule(test):
        return {"dependentSchemas": {"b": {"properties": test}}}

    test = {"a": {"multipleOf": 2}}
    old = schema("a", {"a": 4}, rule(test), a=ONE, b=SWITCH)
    inside = rule({"s": {"properties": test}})
    new = schema("s.a", {"s": {"a": 4}}, inside, s=section(a=was(ONE, "a")), b=SWITCH)
    changes = changes_of(tmp_path, old, new)
    assert findings(changes) == ["argument-renamed", "section-added"]
    assert "the script must read `args.s.a`, not `args.a`" in changes[0].message


def test_a_renamed_section_is_one_finding(tmp_path):
    inner = optional(v=XY, on={**SWITCH, "default": True}, mix=mapped(INT))
    assert findings(changes_of(tmp_path, tree(s=inner), tree(t=was(inner, "s")))) == [
        "argument-renamed"
    ]


def test_a_rename_hides_no_other_change(tmp_path):
    change, _ = changes_of(tmp_path, tree(a=ONE), tree(b=was(TWO, "a")))
    assert (change.example.old, change.example.new) == ("args.a is 1", "args.b is 2")


def test_a_removal_that_is_declared_keeps_config_files_at_work(tmp_path):
    (change,) = changes_of(tmp_path, tree(a=INT, b=INT), tree(removed("gone"), a=INT))
    assert "config files that have its key still load" in change.message
    assert change.example.new == "error: --b was removed: gone"
    files = {"run.json": '{"a": 1, "b": 1}'}
    new = Version(tmp_path / "new" / "demo.schema.json")
    assert new.run(["--config", "run.json"], files=files) == {"a": "1"}


def test_a_replaced_variant_takes_no_variable_from_its_own_options(tmp_path):
    old = variants(x={}, y={"a": ONE})
    new = variants(x={}, z={"a": ONE})
    assert findings(changes_of(tmp_path, tree(s=old), tree(s=new))) == [
        "!variant-removed",
        "variant-added",
    ]


def test_namesakes_are_paired_by_variant(tmp_path):
    old, new = variants(x={"a": ONE}, y={"a": TWO}), variants(y={"a": TWO}, x={"a": TWO})
    (change,) = changes_of(tmp_path, tree(s=old), tree(s=new))
    assert (change.element, change.rule) == ("--s.a (x)", "default-changed")


def test_a_line_on_which_a_step_would_crash_is_not_printed(tmp_path):
    reads_a = steps({"call": "repr(args.s.a)"})
    new = variants(x={"a": ONE}, y={"b": TWO})
    (change,) = changes_of(tmp_path, tree(reads_a, s=XY), tree(reads_a, s=new))
    assert change.example is None


@pytest.mark.parametrize("name", FORMATS)
def test_no_secret_is_shown(tmp_path, name):
    def schema(n):
        token = {**TEXT, "writeOnly": True, "default": f"hush{n}", "examples": [f"hush{n}"]}
        values = {"s": {"token": f"hush{n}{n}"}}
        inner = section(token=token, a={**INT, "default": n})
        records = listed(section(token=token))
        return tree(preset(values) | {"examples": [values]}, s=inner, users=records)

    changes = changes_of(tmp_path, schema(1), schema(2))
    assert {"!preset-changed", "!default-changed", "!contents-changed"} <= set(findings(changes))
    assert "hush" not in FORMATS[name](changes)


@pytest.mark.parametrize(
    ("before", "after", "element", "words"),
    [
        ("default: [0.9, 0.99]", "default: [0.9, 0.95]", "--optimizer.betas (lion)", "name lion"),
        ("default: 0.05", "default: 0.1", "--lora.dropout", "--lora.r 16"),
        ("{name: cosine}", "{name: wsd}", "--schedule.name", "--model.name"),
        ("lr: 2e-4", "lr: 1e-4", "preset qlora", "--preset qlora"),
        ("default: train,", "default: all,", "--data.sources[].split", "--data.sources"),
    ],
)
def test_edits_of_the_example(tmp_path, before, after, element, words):
    text = FINETUNE.read_text(encoding="utf-8")
    assert text.count(before) == 1
    old, new = tmp_path / "old.schema.yaml", tmp_path / "new.schema.yaml"
    old.write_text(text, encoding="utf-8")
    new.write_text(text.replace(before, after), encoding="utf-8")
    (change,) = checked_changes(Version(old), Version(new))
    assert (change.breaking, change.element) == (True, element)
    assert words in shlex.join(change.example.line.argv)
