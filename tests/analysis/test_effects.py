"""Lint and the reference agree on what steps read and write."""

import json

import pytest

from argsmith.analysis.effects import Effects, Space, expressions_in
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


def may_write(module, name):
    effects = Effects(module)
    expressions = list(expressions_in(module.command.steps))
    for function_name, gets_namespace in effects.reached(expressions).items():
        if gets_namespace:
            expressions += expressions_in(effects.functions[function_name].steps)
    places = [a.place for a in effects.accesses(expressions) if not a.reads]
    return any(place.space is Space.ATTRIBUTE and place.name in (name, None) for place in places)


# What becomes of `args.tags` -> whether lint calls the given value lost, whether the steps may
# write it or hand it on, and whether its entry in the reference names a step.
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
    written = may_write(module, "tags")
    entry = parts(markdown.render(module)["demo.md"])["tags"]
    named = bool(entry.facts("Changed by") + entry.facts("Removed by"))
    assert (lost, written, named) == VERDICTS[verdict]


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (call("os.environ.update({'A': '1'})"), "A: It is set by step 1."),
        (call("os.environ.update(A='1')"), "A: It is set by step 1."),
        (call("os.environ.pop('A', None)"), "A: It is read by step 1. It is set by step 1."),
        (
            call("os.environ.setdefault('A', '1')"),
            'A: It is read by step 1. If it is unset, "1" is used. It is set by step 1.',
        ),
        ({"unset": ["os.environ['A']"]}, "A: It is set by step 1."),
    ],
    ids=json.dumps,
)
def test_what_is_done_to_a_variable(tmp_path, step, said):
    page = parts(markdown.render(module_with(tmp_path, [step]))["demo.md"])
    assert page["environment"].lines == [said]


def test_a_check_by_name_is_a_check(tmp_path):
    page = parts(markdown.render(module_with(tmp_path, [require("getattr(args, 'n')")]))["demo.md"])
    assert len(page["n"].facts("Checked by")) == 1
