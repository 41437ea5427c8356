"""`unguarded-attribute` warns exactly where the real module can raise `AttributeError`."""

import itertools
import json

import pytest

from argsmith.lint import lint
from argsmith.render import python
from support.project import import_file, model_of

ONE = {"type": "integer", "default": 1}
EXTRA = {"type": ["object", "null"], "properties": {"n": ONE}}
PROPERTIES = {
    "on": {"type": "boolean"},
    "lora": {"type": ["object", "null"], "properties": {"r": ONE, "extra": EXTRA}},
    "opt": {
        "default": {"name": "adam"},
        "properties": {"lr": ONE},
        "oneOf": [
            {"properties": {"name": {"const": "adam"}, "decay": ONE, "beta": ONE}},
            {"properties": {"name": {"const": "adamw"}, "decay": ONE, "beta": ONE}},
            {"properties": {"name": {"const": "sgd"}, "decay": ONE, "momentum": ONE}},
        ],
    },
}
LINES = [
    [*on, *lora, "--opt", name]
    for on, lora, name in itertools.product(
        [[], ["--on"]], [[], ["--lora.r=2"], ["--lora.extra.n=2"]], ["adam", "adamw", "sgd"]
    )
]


def show(code, when=None):
    return {"call": f"repr({code})"} | ({"when": when} if when else {})


def function(*steps):
    return {"parameters": {"args": "Any"}, "steps": list(steps)}


RANK, MOMENTUM, BETA = show("args.lora.r"), show("args.opt.momentum"), show("args.opt.beta")
FUNCTIONS = {
    "rank": function({"return": "args.lora.r"}),
    "twice": function({"return": "2 * rank(args)"}),
    "careful": function({"when": "not args.lora", "return": "0"}, {"return": "args.lora.r"}),
    "has_lora": function({"return": "args.lora is not None"}),
    "need_lora": function({"require": "args.lora", "message": "no"}),
}
GUARDED = [
    [show("args.opt.lr + args.opt.decay"), show("args.lora")],
    *(
        [RANK | {"when": test}]
        for test in (
            "args.lora",
            "args.lora is not None",
            "None != args.lora",
            "not args.lora is None",
            "args.on and args.lora",
            "not (args.on or args.lora is None)",
            "hasattr(args.lora, 'r')",
            "getattr(args.lora, 'r', None)",
            "has_lora(args)",
        )
    ),
    *(
        [MOMENTUM | {"when": test}]
        for test in (
            "args.opt.name == 'sgd'",
            "'sgd' == args.opt.name",
            "args.opt.name not in ('adam', 'adamw')",
            "args.opt.name != 'adam' and args.opt.name != 'adamw'",
            "hasattr(args.opt, 'momentum')",
            "not hasattr(args.opt, 'beta')",
            "'momentum' in vars(args.opt)",
            "getattr(args.opt, 'momentum', None) is not None",
        )
    ),
    [BETA | {"when": "args.opt.name == 'adam' or args.opt.name == 'adamw'"}],
    [BETA | {"when": "args.opt.name.startswith('adam')"}],
    [{"if": "args.opt.name != 'sgd'", "then": [BETA], "else": [MOMENTUM]}],
    [show("args.lora and args.lora.r"), show("args.lora is None or args.lora.r")],
    [show("args.lora.r if args.lora else 0"), show("[args.lora.r for _ in 'a' if args.lora]")],
    [show("args.lora.extra.n", "args.lora and args.lora.extra")],
    [show("getattr(args.opt, 'momentum', 0)")],
    [{"require": "args.lora is not None", "message": "no"}, RANK],
    [{"require": "args.lora is None", "message": "not {args.lora.r}"}],
    [{"when": "args.opt.name != 'sgd'", "require": "False", "message": "no"}, MOMENTUM],
    [{"when": "args.lora is None", "call": "sys.exit(0)"}, RANK],
    [{"for": "_", "in": "'a'", "do": [{"when": "not args.lora", "continue": True}, RANK]}],
    [{"set": "adapts", "to": "args.lora is not None"}, RANK | {"when": "adapts"}],
    [{"set": "opt", "to": "args.opt"}, show("opt.momentum", "opt.name == 'sgd'")],
    [{"set": "args.opt.momentum", "to": "0", "when": "args.opt.name != 'sgd'"}, MOMENTUM],
    [{"try": [RANK], "catch": "AttributeError", "then": [show("0")]}],
    [show("twice(args)", "args.lora"), show("careful(args)")],
    [{"call": "need_lora(args)"}, RANK],
]
UNGUARDED = [
    [RANK],
    [RANK, RANK],
    [MOMENTUM],
    [{"set": "args.lora.r", "to": "2"}],
    [RANK | {"when": "args.on"}],
    [RANK | {"when": "args.lora is None"}],
    [RANK | {"when": "args.on or args.lora"}],
    [MOMENTUM | {"when": "args.opt.name != 'adam'"}],
    [MOMENTUM | {"when": "args.opt.name in ('sgd', 'adam')"}],
    [MOMENTUM | {"when": "hasattr(args.opt, 'decay')"}],
    [{"if": "args.opt.name == 'adam'", "then": [BETA], "else": [MOMENTUM]}],
    [RANK | {"when": "args.lora"}, RANK],
    [show("args.lora.r and args.lora")],
    [show("args.lora.extra.n", "args.lora")],
    [show("getattr(args.opt, 'momentum')")],
    [{"when": "args.on", "require": "args.lora", "message": "no"}, RANK],
    [{"require": "args.lora", "message": "no"}, {"set": "args.lora", "to": "None"}, RANK],
    [{"set": "lora", "to": "args.lora"}, show("lora.r")],
    [show("twice(args)", "args.lora"), show("rank(args)")],
]


def model_with(folder, steps, **keywords):
    schema = {"x-argsmith": 2, "properties": PROPERTIES, "x-functions": FUNCTIONS}
    return model_of(folder, schema | {"x-steps": steps} | keywords)


def warnings_of(model):
    return [each for each in lint(model) if each.rule == "unguarded-attribute"]


def can_crash(folder, model):
    path = folder / "real.py"
    path.write_text(python.draft(model), encoding="utf-8")
    module = import_file(path)
    for line in LINES:
        try:
            module.parse_args(line)
        except SystemExit:
            continue
        except AttributeError:
            return True
    return False


@pytest.mark.parametrize("steps", GUARDED, ids=json.dumps)
def test_a_guard_is_seen(tmp_path, steps):
    model = model_with(tmp_path, steps)
    assert not can_crash(tmp_path, model)
    assert warnings_of(model) == []


@pytest.mark.parametrize("steps", UNGUARDED, ids=json.dumps)
def test_a_missing_guard_draws_one_warning(tmp_path, steps):
    model = model_with(tmp_path, steps)
    assert can_crash(tmp_path, model)
    assert len(warnings_of(model)) == 1


def test_the_warning_names_the_variants_and_a_guard(tmp_path):
    (warning,) = warnings_of(model_with(tmp_path, [BETA]))
    assert warning.message == "there is no `args.opt.beta` if `args.opt.name` is `sgd`"
    assert "`args.opt.name in ('adam', 'adamw')`" in warning.help


def test_a_parents_steps_guard_a_subcommands(tmp_path):
    fit = {"x-command": {}, "properties": {}, "x-steps": [RANK, MOMENTUM]}
    steps = [{"require": "args.lora", "message": "no"}]
    (warning,) = warnings_of(model_with(tmp_path, steps, properties=PROPERTIES | {"fit": fit}))
    assert warning.location.json_pointer == "/properties/fit/x-steps/1/call"


def test_a_section_can_silence_it(tmp_path):
    lora = PROPERTIES["lora"] | {"x-nolint": ["unguarded-attribute"]}
    assert lint(model_with(tmp_path, [RANK], properties=PROPERTIES | {"lora": lora})) == []
