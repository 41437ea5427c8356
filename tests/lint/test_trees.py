"""The rules inside sections, variants, maps and lists of objects."""

import json
from pathlib import Path

import pytest

from argsmith.lint import lint
from argsmith.schema.loader import load
from support.needs import ROOT
from support.project import model_of

INT = {"type": "integer"}
ONE = {**INT, "default": 1}
SWITCH = {"type": "boolean"}
KIND = {"enum": ["a", "b"], "default": "a"}
IF_B = {"if": {"properties": {"kind": {"const": "b"}}}, "then": {"required": ["n"]}}
NO_CACHE = {**SWITCH, "x-action": "store_false", "x-dest": "cache"}


def section(keywords=(), /, **properties):
    return {"type": "object", "properties": properties, **dict(keywords)}


def optional(keywords=(), /, **properties):
    return section(keywords, **properties) | {"type": ["object", "null"]}


def variant(name, keywords=(), /, **properties):
    return {"properties": {"name": {"const": name}, **properties}, **dict(keywords)}


def variants(*branches):
    return {"type": "object", "default": {"name": "x"}, "oneOf": list(branches)}


def listed(item):
    return {"type": "array", "items": item}


def warnings_of(folder, tree, **keywords):
    schema = {"x-argsmith": 2, "x-parser": {"config": True}, "properties": {"s": tree}}
    return lint(model_of(folder, schema | keywords))


def test_the_example_is_clean():
    assert lint(load(ROOT / "schemas" / "finetune.schema.yaml")) == []


@pytest.mark.parametrize("library", ["pydantic", "msgspec"])
def test_what_a_library_writes_is_clean(tmp_path, library):
    """The files are the output of `model_json_schema()` and of `msgspec.json.schema()`."""
    text = (Path(__file__).parent / "data" / f"{library}.json").read_text(encoding="utf-8")
    schema = {"x-argsmith": 2, "x-parser": {"config": True}, **json.loads(text)}
    assert lint(model_of(tmp_path, schema)) == []


@pytest.mark.parametrize(
    "tree",
    [
        section(n=ONE, inner=optional(n=ONE)),
        listed(section(n=ONE, inner=section(n=ONE))),
        listed({"oneOf": [variant("x", n=ONE), variant("y", n=ONE)]}),
        {"type": "object", "additionalProperties": section(n=ONE)},
        section(no_cache=NO_CACHE),
        section(cache={**SWITCH, "x-action": "store_true", "x-flags": ["--cache"]}),
        optional({"required": ["on"]}, on=SWITCH),
        section({"required": ["n"], "default": {"n": 2}}, n=ONE),
        variants(variant("x", n=INT), variant("y", {"required": ["n"]}, n=INT)),
        variants(variant("x"), variant("y", {"required": ["n"]}, n={}))
        | {"properties": {"n": ONE}},
        # The default of `kind` in `x` says nothing about the rule in `y`.
        variants(
            variant("x", kind=KIND),
            variant("y", IF_B, kind=KIND | {"default": "b"}, n=INT),
        ),
    ],
    ids=json.dumps,
)
def test_no_false_warning(tmp_path, tree):
    assert warnings_of(tmp_path, tree) == []


@pytest.mark.parametrize(
    ("tree", "rule", "text"),
    [
        (section(**{"a.b": INT}), "dotted-name", "`getattr(args.s, 'a.b')`"),
        (section(n={**SWITCH, "x-converter": "bool"}), "bool-converter", "`--s.n False`"),
        (section(n={**SWITCH, "x-action": "store_false"}), "bare-flag-false", "`--s.n`"),
        (section(n=ONE | {"description": "(default: 2)"}), "wrong-default-in-help", "`--s.n`"),
        (optional({"required": ["n"]}, n=ONE), "required-with-default", "`--s.n`"),
        (section(n=section(m=ONE) | {"x-json": True}), "nested-default", "`--s.n`"),
        (listed(section(n=listed(ONE))), "nested-default", "`--s`"),
        (section({"x-nolint": ["nope"]}, a=INT, b=INT), "unknown-nolint", "`nope`"),
        (section(IF_B, kind=KIND, n=INT), "if-on-default", '"required": ["kind"]'),
        (
            variants(
                variant("x", kind=KIND | {"default": "b"}), variant("y", IF_B, kind=KIND, n=INT)
            ),
            "if-on-default",
            "`--s.kind`",
        ),
        (
            variants(
                variant("x", {"dependentRequired": {"n": ["on"]}}, on=SWITCH, n=INT), variant("y")
            ),
            "presence-of-boolean",
            '{"on": {"const": true}}',
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_rule_reaches_inside(tmp_path, tree, rule, text):
    (warning,) = warnings_of(tmp_path, tree)
    assert warning.rule == rule
    assert text in f"{warning.message} {warning.help}"


RESET = {"set": "args.s.a", "to": "0"}


@pytest.mark.parametrize(
    ("steps", "messages"),
    [
        ([RESET], ["`--s.a` has no effect"]),
        ([{"print": "{args.s.b}"}, RESET], ["`--s.a` has no effect"]),
        ([{"print": "{args.s}"}, RESET], []),
        ([{"set": "own", "to": "args.s"}, {"print": "{own.a}"}, RESET], []),
        ([{"print": "{args.s.a}"}, {"set": "args.s", "to": "None"}], []),
        ([{"print": "{args.s.c}"}], ["`args.s.c` is read before any step sets it"]),
        ([{"set": "args.s.c", "to": "1"}, {"print": "{args.s.c}"}], []),
        ([{"defaults": "{'s': {'c': 1}}"}, {"print": "{args.s.c}"}], []),
        (
            [{"print": "{args.s}"}, {"unset": ["args.s"]}, {"print": "{args.s.a}"}],
            ["`args.s` is read after a step has removed it"],
        ),
    ],
)
def test_steps_are_followed_member_by_member(tmp_path, steps, messages):
    tree = section(a=INT, b=INT, c={"readOnly": True})
    warnings = warnings_of(tmp_path, tree, **{"x-steps": steps})
    assert [warning.message.partition(":")[0] for warning in warnings] == messages
