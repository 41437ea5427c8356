"""Lint, diff and the reference agree on what steps read and write."""

import json

import pytest

from argsmith.diff.hazards import Hazards
from argsmith.lint import lint
from argsmith.render import markdown
from reference.readers import parts
from support.project import model_of

LIST = {"type": "array", "default": []}
PROPERTIES = {"tags": LIST, "other": LIST, "n": {"type": "integer"}, "on": {"type": "boolean"}}
CLEAR = {"call": "args.tags.clear()"}
REPLACE = {"set": "args.tags", "to": "[]"}


def function(parameter, *steps, annotation="Any"):
    return {"parameters": {parameter: annotation}, "steps": list(steps)}


FUNCTIONS = {
    "replace": function("args", REPLACE),
    "empty": function("items", {"call": "items.clear()"}),
    "forward": function("items", {"call": "empty(items)"}),
    "show": function("items", {"print": "{items}"}),
    "renamed": function("options", {"set": "options.tags", "to": "[]"}),
    "pick": function("args", {"return": "args.tags"}),
    "again": function("args", {"when": "args.on", "call": "again(args)"}, REPLACE),
    "positive": function("number", {"require": "number > 0", "message": "no"}),
    "mark": function("args", {"set": "args.other", "to": "[1]"}),
    "words": function("args", {"call": "args.clear()"}, annotation="list"),
}


def module_with(folder, steps):
    schema = {"properties": PROPERTIES, "x-functions": FUNCTIONS, "x-imports": {"host": "host"}}
    return model_of(folder, schema | {"x-steps": steps})


def call(code):
    return {"call": code}


def assign(target, value):
    return {"set": target, "to": value}


def loop(over, *steps):
    return {"for": "item", "in": over, "do": list(steps)}


def require(condition):
    return {"require": condition, "message": "no"}


# What becomes of `args.tags` -> whether lint calls the given value lost, whether diff expects that
# the steps may hide it, and whether its entry in the reference names a step.
VERDICTS = {
    "surely replaced": (True, True, True),
    "may be written": (False, True, True),
    "any may be written": (False, True, False),
    "left alone": (False, False, False),
}
CASES = {
    "surely replaced": [
        [REPLACE],
        [call("setattr(args, 'tags', [])")],
        [call("delattr(args, 'tags')")],
        [{"unset": ["args.tags"]}],
        [{"when": "hasattr(args, 'tags')", "print": "there"}, REPLACE],
        [{"print": "{[args.tags for args in host.all()]}"}, REPLACE],
        [call("replace(args)")],
        [call("replace(args=args)")],
        [{"for": "args.tags", "in": "([], [1])", "do": []}],
        [{"try": [call("int('x')"), REPLACE], "catch": "ValueError", "then": [REPLACE]}],
    ],
    "may be written": [
        [CLEAR],
        [call("getattr(args, 'tags').clear()")],
        [call("args.tags[0].update(a=1)")],
        [assign("args.tags[0]", "1")],
        [{"unset": ["args.tags[0]"]}],
        [call("setattr(args.tags[0], 'a', 1)")],
        [assign("items", "args.tags"), call("items.append(1)")],
        [assign("items", "args.tags or []"), assign("items[0]", "1")],
        [assign("a, b", "args.other, args.tags"), call("b.sort()")],
        [assign("both", "[args.other, args.tags]"), call("both[1].clear()")],
        [assign("args.other", "args.tags"), call("args.other.clear()")],
        [loop("args.tags", call("item.clear()"))],
        [
            assign("items", "[]"),
            loop("range(2)", call("items.clear()"), assign("items", "args.tags")),
        ],
        [assign("done", "[item.pop() for item in args.tags]")],
        [call("empty(args.tags)")],
        [call("forward(items=args.tags)")],
        [call("words(args.tags)")],
        [call("again(args)")],
        [assign("alias", "args"), call("replace(alias)")],
        [assign("done", "args.on and replace(args)")],
        [{"defaults": "{'tags': [1]}"}],
        [loop("host.all()", REPLACE)],
        [{"try": [call("int('x')"), REPLACE], "catch": "ValueError", "then": []}],
        [{"print": "{getattr(args, 'tags', 0)}"}, REPLACE],
        [{"print": "{vars(args)}"}, REPLACE],
    ],
    "any may be written": [
        [call("host.tune(args)")],
        [call("host.tune(args.tags)")],
        [call("host.tune(options=vars(args))")],
        [call("vars(args).update(tags=[])")],
        [assign("values", "vars(args)"), assign("values['tags']", "[]")],
        [assign("alias", "args"), assign("alias.tags", "[]")],
        [call("renamed(args)")],
        [call("pick(args).clear()")],
        [loop("host.all()", call("setattr(args, item, [])"))],
        [{"defaults": "host.load()"}],
    ],
    "left alone": [
        [call("print(args, vars(args), sorted(args.tags))")],
        [call("logging.info('%s', args)")],
        [call("setattr(args, 'other', [])")],
        [{"defaults": "{'other': [1]}"}],
        [call("host.tune(args.n)")],
        [call("show(args.tags)")],
        [call("replace(argparse.Namespace())")],
        [assign("items", "list(args.tags)"), call("items.clear()")],
        [assign("items", "args.tags[:]"), call("items.clear()")],
        [assign("a, b", "args.other, args.tags"), call("a.sort()")],
        [assign("both", "[args.other, args.tags]"), call("both.clear()")],
    ],
}


@pytest.mark.parametrize(
    ("verdict", "steps"),
    [(verdict, steps) for verdict, cases in CASES.items() for steps in cases],
    ids=json.dumps,
)
def test_what_becomes_of_an_attribute(tmp_path, verdict, steps):
    module = module_with(tmp_path, steps)
    lost = any(warning.location.json_pointer == "/properties/tags" for warning in lint(module))
    hidden = Hazards(module, [module.command]).may_hide("tags")
    entry = parts(markdown.render(module)["demo.md"])["tags"]
    named = bool(entry.facts("Changed by") + entry.facts("Removed by"))
    assert (lost, hidden, named) == VERDICTS[verdict]


def test_a_number_cannot_be_changed_by_code_that_is_handed_it(tmp_path):
    module = module_with(tmp_path, [call("host.tune(args.n)")])
    assert not Hazards(module, [module.command]).may_hide("n")


@pytest.mark.parametrize(
    ("steps", "depends"),
    [
        ([require("getattr(args, 'n', 0)")], True),
        ([require("getattr(args, 'on', 0)")], False),
        ([require("all(vars(args).values())")], True),
        ([call("positive(args.n)")], True),
        ([call("positive(len(args.tags))")], False),
        ([assign("done", "list(map(positive, [args.n]))")], True),
        ([call("args.other.append(args.n)"), require("all(args.other)")], True),
        ([{"when": "args.n", "call": "mark(args)"}, require("args.other")], True),
        ([assign("done", "args.n or sys.exit(1)")], True),
        ([assign("os.environ['A']", "str(args.n)"), require("os.getenv('A')")], True),
        ([assign("os.environ['A']", "str(args.n)"), require("os.getenv('B')")], False),
        ([assign("os.environ['A']", "str(args.n)"), require("all(os.environ.values())")], True),
    ],
    ids=json.dumps,
)
def test_whether_a_refusal_depends_on_an_attribute(tmp_path, steps, depends):
    module = module_with(tmp_path, steps)
    working = {"tags": [], "other": [], "n": 1, "on": True}
    assert Hazards(module, [module.command]).accept(working | {"n": 0}, working) != depends


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (call("os.environ.update({'A': '1'})"), "A: set by step 1"),
        (call("os.environ.update(A='1')"), "A: set by step 1"),
        (call("os.environ.pop('A', None)"), "A: read by step 1; set by step 1"),
        (call("os.environ.setdefault('A', '1')"), "A: read by step 1; set by step 1"),
        ({"unset": ["os.environ['A']"]}, "A: set by step 1"),
    ],
    ids=json.dumps,
)
def test_what_is_done_to_a_variable(tmp_path, step, said):
    page = parts(markdown.render(module_with(tmp_path, [step]))["demo.md"])
    assert page["environment"].lines == [said]


def test_a_check_by_name_is_a_check(tmp_path):
    page = parts(markdown.render(module_with(tmp_path, [require("getattr(args, 'n')")]))["demo.md"])
    assert len(page["n"].facts("Checked by")) == 1
