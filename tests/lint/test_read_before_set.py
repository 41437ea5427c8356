"""`read-before-set` speaks just where the generated module raises AttributeError."""

import json

import pytest

from argsmith.lint import lint
from support.project import model_of, module_of

DERIVED = {"type": "integer", "readOnly": True}
PROPERTIES = {"world": DERIVED, "on": {"type": "boolean"}}
SET = {"set": "args.world", "to": "2"}
READ = {"print": "{args.world}"}
ADD = {"set": "args.world", "to": "args.world + 1"}
UNSET = {"unset": ["args.world"]}
FUNCTIONS = {
    name: {"parameters": {"args": "argparse.Namespace"}, "steps": steps}
    for name, steps in {
        "store": [SET],
        "show": [READ],
        "drop": [UNSET],
        "deep": [{"call": "show(args)"}],
        "again": [{"when": "False", "call": "again(args)"}, SET],
    }.items()
}


def loop(*steps):
    return {"for": "i", "in": "range(2)", "do": list(steps)}


def schema_with(steps, **more):
    return {"properties": PROPERTIES, "x-functions": FUNCTIONS, "x-steps": steps, **more}


def the_warning(folder, schema, words=()):
    with pytest.raises(AttributeError, match="world"):
        module_of(folder, schema).parse_args(list(words))
    (warning,) = lint(model_of(folder, schema))
    assert (warning.rule, warning.severity) == ("read-before-set", "warning")
    return warning


def assert_is_fine(folder, schema, words=()):
    module_of(folder, schema).parse_args(list(words))
    assert lint(model_of(folder, schema)) == []


@pytest.mark.parametrize(
    ("steps", "place"),
    [
        ([READ, SET], "/x-steps/0/print"),
        ([READ, READ], "/x-steps/0/print"),
        ([ADD], "/x-steps/0/to"),
        ([{**SET, "when": "args.world"}], "/x-steps/0/when"),
        ([{"require": "getattr(args, 'world')", "message": "no"}, SET], "/x-steps/0/require"),
        ([{"set": "args.world[0]", "to": "1"}], "/x-steps/0/set"),
        ([{"if": "args.on", "then": [SET], "else": [READ]}], "/x-steps/0/else/0/print"),
        ([{"call": "deep(args)"}, {"call": "store(args)"}], "/x-functions/show/steps/0/print"),
        ([{"call": "store(argparse.Namespace())"}, READ], "/x-steps/1/print"),
        ([{"call": "print(vars(args))"}, READ], "/x-steps/1/print"),
        ([loop(ADD)], "/x-steps/0/do/0/to"),
        ([loop(READ, SET)], "/x-steps/0/do/0/print"),
        ([{"try": [READ], "catch": "ValueError", "then": []}], "/x-steps/0/try/0/print"),
        ([UNSET], "/x-steps/0/unset/0"),
        ([SET, UNSET, READ], "/x-steps/2/print"),
        ([SET, {"call": "delattr(args, 'world')"}, READ], "/x-steps/2/print"),
        ([SET, {"call": "drop(args)"}, {"call": "deep(args)"}], "/x-functions/show/steps/0/print"),
    ],
    ids=json.dumps,
)
def test_a_read_that_fails(tmp_path, steps, place):
    assert the_warning(tmp_path, schema_with(steps)).location.json_pointer == place


@pytest.mark.parametrize(
    "steps",
    [
        [SET, READ],
        [{"call": "store(args)"}, {"call": "deep(args)"}],
        [{"call": "again(args)"}, READ],
        [{"call": "setattr(args, 'wor' + 'ld', 1)"}, READ],
        [{"call": "vars(args).update(world=1)"}, READ],
        [{"defaults": "{'world': 1}"}, READ],
        [{**SET, "when": "args.on"}, {**READ, "when": "args.on"}],
        [{**READ, "when": "hasattr(args, 'world')"}],
        [{"print": "{getattr(args, 'world', 1)}"}, SET],
        [{"try": [READ], "catch": "AttributeError", "then": [SET]}],
        [
            {
                "try": [{"call": "store(args)"}, {"call": "int('')"}],
                "catch": "ValueError",
                "then": [READ],
            }
        ],
        [{"set": "later", "to": "lambda: args.world"}, SET, {"call": "later()"}],
        [loop({**READ, "when": "i"}, SET)],
        [SET, UNSET, SET, READ],
        [SET, {**UNSET, "when": "args.on"}, READ],
    ],
    ids=json.dumps,
)
def test_a_read_that_works(tmp_path, steps):
    assert_is_fine(tmp_path, schema_with(steps))


@pytest.mark.parametrize("default", [{"default": None}, {"x-default": "1"}], ids=json.dumps)
def test_a_default_supplies_it(tmp_path, default):
    assert_is_fine(tmp_path, schema_with([READ], properties={"world": DERIVED | default}))


def test_an_ordinary_argument_after_unset(tmp_path):
    schema = {"properties": {"world": {"type": "integer"}}, "x-steps": [READ, UNSET, READ]}
    assert "has removed it" in the_warning(tmp_path, schema).message


def test_a_fragments_steps_run_after_the_commands_own(tmp_path):
    (tmp_path / "shared.json").write_text(json.dumps({"properties": PROPERTIES, "x-steps": [SET]}))
    warning = the_warning(tmp_path, {"allOf": [{"$ref": "shared.json"}], "x-steps": [READ]})
    assert "shared.json:1:" in warning.help
    assert "in a fragment" in warning.help


def test_a_parents_steps_run_before_its_subcommands(tmp_path):
    fit = {"x-command": {}, "properties": {"world": DERIVED}, "x-steps": [SET]}
    warning = the_warning(tmp_path, {"properties": {"fit": fit}, "x-steps": [READ]}, ["fit"])
    assert "in `fit`" in warning.help


def test_a_subcommand_sees_what_its_parent_set_but_not_its_sibling(tmp_path):
    commands = {n: {"x-command": {}, "x-steps": [s]} for n, s in (("fit", SET), ("test", READ))}
    schema = {"properties": PROPERTIES | commands}
    warning = the_warning(tmp_path, schema, ["test"])
    assert warning.location.json_pointer == "/properties/test/x-steps/0/print"
    assert_is_fine(tmp_path, schema | {"x-steps": [SET]}, ["test"])


def test_the_first_parser_supplies_it(tmp_path):
    early = {"properties": {"world": DERIVED}, "x-steps": [SET]}
    more = {"x-parser": {"style": "stock", "first": "early"}, "x-parsers": {"early": early}}
    assert_is_fine(tmp_path, schema_with([READ], **more))
