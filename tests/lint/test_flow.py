"""The data-flow analysis behind `overwritten-value`."""

import json

import pytest

from argsmith.lint import lint
from support.project import model_of

PROPERTIES = {"x": {"type": "integer", "default": 0}, "on": {"type": "boolean"}}
KILL = {"set": "args.x", "to": "-1"}
READ = {"print": "{args.x}"}
RISK = {"call": "int(os.environ['N'])"}
LEAVE = {"when": "args.on", "return": None}


def function(*steps, name="args"):
    return {"parameters": {name: "argparse.Namespace"}, "steps": list(steps)}


FUNCTIONS = {
    "kill": function(KILL, {"return": "True"}),
    "read": function(READ),
    "both_ways": function({"if": "args.on", "then": [KILL, {"return": None}]}, KILL),
    "one_way": function(LEAVE, KILL),
    "deep": function({"call": "both_ways(args=args)"}),
    "alias": function({"print": "{options.x}"}, name="options"),
    "again": function({"when": "args.on", "call": "again(args)"}, READ),
}


def loop(over, *steps):
    return {"for": "i", "in": over, "do": list(steps)}


def attempt(body, handler):
    return {"try": body, "catch": "ValueError", "then": handler}


def warnings(folder, **schema):
    whole = {"properties": PROPERTIES, "x-functions": FUNCTIONS, "x-imports": {"host": "host"}}
    return lint(model_of(folder, whole | schema))


@pytest.mark.parametrize(
    "steps",
    [
        [KILL],
        [KILL, READ],
        [{"unset": ["args.x"]}],
        [{"set": "args.x, other", "to": "1, 2"}],
        [{"if": "args.on", "then": [KILL], "else": [KILL]}],
        [{"if": "args.on", "then": [KILL], "else": [{"raise": "ValueError"}]}],
        [{"if": "args.on", "then": [KILL], "else": [{"call": "sys.exit(1)"}]}],
        [{"call": "kill(args)"}, {"call": "read(args)"}],
        [{"set": "done", "to": "kill(args)"}],
        [{"call": "deep(args)"}],
        [{"call": "one_way(args)"}, KILL],
        [{"when": "hasattr(args, 'x')", "print": "there"}, KILL],
        [loop("(1, 2)", KILL)],
        [loop("range(3)", KILL, READ), KILL],
        [attempt([KILL, RISK], [READ])],
        [attempt([RISK, KILL], [KILL])],
    ],
    ids=json.dumps,
)
def test_lost_on_every_path(tmp_path, steps):
    (warning,) = warnings(tmp_path, **{"x-steps": steps})
    assert (warning.rule, warning.location.json_pointer) == ("overwritten-value", "/properties/x")


@pytest.mark.parametrize(
    "steps",
    [
        [READ, KILL],
        [{**KILL, "when": "args.on"}],
        [{"set": "args.x", "to": "args.x * 2"}],
        [{"require": "args.x > 0", "message": "no"}, KILL],
        [{"require": "args.on", "message": "{args.x}"}, KILL],
        [{"set": "args.x[0]", "to": "1"}],
        [LEAVE, KILL],
        [{"if": "args.on", "then": [KILL], "else": [{"print": "no"}]}],
        [{"call": "one_way(args)"}],
        [{"call": "read(args)"}, KILL],
        [{"call": "alias(args)"}, KILL],
        [{"call": "again(args)"}, KILL],
        [{"call": "host.log(args)"}, KILL],
        [{"print": "{vars(args)}"}, KILL],
        [{"print": "{getattr(args, 'x')}"}, KILL],
        [{"set": "copied", "to": "args"}, KILL],
        [{"set": "done", "to": "args.on and kill(args)"}],
        [{"call": "kill(argparse.Namespace())"}],
        [loop("os.listdir('.')", KILL)],
        [loop("(1, 2)", {"when": "args.on", "break": True}, KILL)],
        [loop("(1, 2)", {"when": "args.on", "continue": True}, KILL)],
        [loop("range(3)", READ, KILL), KILL],
        [attempt([RISK, KILL], [{"print": "no"}])],
        [attempt([RISK, KILL], [READ]), KILL],
        [{"raise": "NotImplementedError"}],
    ],
    ids=json.dumps,
)
def test_used_on_some_path(tmp_path, steps):
    assert warnings(tmp_path, **{"x-steps": steps}) == []


@pytest.mark.parametrize(
    ("required", "second", "lost"), [(True, KILL, True), (False, KILL, False), (True, READ, False)]
)
def test_every_subcommand_must_lose_it(tmp_path, required, second, lost):
    commands = {n: {"x-command": {}, "x-steps": [s]} for n, s in (("a", KILL), ("b", second))}
    parser = {"commands": {"required": required}}
    found = warnings(tmp_path, properties=PROPERTIES | commands, **{"x-parser": parser})
    assert bool(found) == lost


def test_a_deprecated_flag_may_be_ignored(tmp_path):
    properties = PROPERTIES | {"x": {"type": "integer", "deprecated": True}}
    assert warnings(tmp_path, properties=properties, **{"x-steps": [KILL]}) == []


def test_help_names_the_first_overwrite_of_each_path(tmp_path):
    (warning,) = warnings(tmp_path, **{"x-steps": [{"call": "both_ways(args)"}, KILL]})
    lines = warning.location.source.text.splitlines()
    named = [int(word.strip(",")) for word in warning.help.split() if word[0].isdigit()]
    assert [lines[number - 1].strip() for number in named] == ['"set": "args.x",'] * 2


def test_a_long_chain_of_doubled_calls(tmp_path):
    chain = {f"f{i}": function(*[{"call": f"f{i + 1}(args)"}] * 2) for i in range(1100)}
    schema = {"x-functions": chain | {"f1100": function(KILL)}, "x-steps": [{"call": "f0(args)"}]}
    assert [warning.rule for warning in warnings(tmp_path, **schema)] == ["overwritten-value"]
