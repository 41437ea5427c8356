"""What a page says of steps, functions and the environment."""

import pytest

from reference.readers import man_of, man_text, markdown_of, parts

NUMBER = {"type": "number"}
TAKES_ARGS = {"parameters": {"args": "argparse.Namespace"}}


def page_of(folder, steps, functions=(), **properties):
    schema = {
        "properties": {"lr": NUMBER, "ids": {"type": "array", "items": NUMBER}, **properties},
        "x-steps": steps,
        "x-functions": dict(functions),
    }
    man_text(man_of(folder, schema))
    page = parts(markdown_of(folder, schema))
    assert {link for part in page.values() for link in part.links} <= page.keys()
    return page


def test_every_kind_of_step_in_order(tmp_path):
    otherwise = [
        {"if": "args.lr < 0", "then": [{"warn": "{args.lr} is low"}], "else": [{"return": None}]}
    ]
    loop = [{"when": "n", "continue": True}, {"break": True}]
    steps = [
        {"description": "Halve it", "when": "args.ids", "set": "args.lr", "to": "args.lr / 2"},
        {"require": "args.lr", "message": "give a rate"},
        {"if": "args.lr > 1", "then": [{"print": "high"}], "else": otherwise},
        {"for": "n", "in": "args.ids", "do": loop},
        {
            "try": [{"call": "int(args.lr)"}],
            "catch": "ValueError",
            "as": "e",
            "then": [{"raise": "KeyError"}],
        },
        {"when": "args.ids", "if": "args.lr", "then": [{"print": "a"}], "else": [{"print": "b"}]},
        {"unset": ["args.ids"]},
        {"defaults": "json.loads('{}')"},
    ]
    assert page_of(tmp_path, steps)["steps"].lines[1:] == [
        "Halve it. If args.ids, set args.lr to args.lr / 2.",
        'Require args.lr, or stop with the error "give a rate" (see --lr).',
        "If args.lr > 1:",
        '3.1 Print "high".',
        "Otherwise, if args.lr < 0:",
        '4.1 Log the warning "{args.lr} is low".',
        "Otherwise:",
        "5.1 Skip the remaining steps.",
        "For each n in args.ids:",
        "6.1 If n, go on to the next round.",
        "6.2 Leave the loop.",
        "Try:",
        "7.1 Call int(args.lr).",
        "If that raises ValueError (as e):",
        "8.1 Raise KeyError.",
        "If args.ids:",
        "9.1 If args.lr:",
        '9.1.1 Print "a".',
        "9.2 Otherwise:",
        '9.2.1 Print "b".',
        "Remove args.ids.",
        'Take what the user did not give from json.loads("{}").',
    ]


@pytest.mark.parametrize(
    ("step", "label"),
    [
        ({"set": "args.ids", "to": "[]"}, "Changed by"),
        ({"set": "args.ids[0]", "to": "1"}, "Changed by"),
        ({"set": "x, args.ids", "to": "1, []"}, "Changed by"),
        ({"call": "args.ids.append(1)"}, "Changed by"),
        ({"call": "setattr(args, 'ids', [])"}, "Changed by"),
        ({"defaults": "{'ids': []}"}, "Changed by"),
        ({"unset": ["args.ids[0]"]}, "Changed by"),
        ({"unset": ["args.ids"]}, "Removed by"),
        ({"if": "args.ids", "then": [{"raise": "ValueError"}]}, "Checked by"),
        ({"require": "args.ids", "message": "no"}, "Checked by"),
    ],
)
def test_an_argument_names_the_steps_that_touch_it(tmp_path, step, label):
    reads = {"print": "{args.ids} {args.lr}"}
    page = page_of(tmp_path, [reads, {"description": "Why.", **step}])
    assert [line for line in page["ids"].lines if " by: " in line] == [f"{label}: step 2. Why."]
    assert not [line for line in page["lr"].lines if " by: " in line]


def test_a_function_with_one_call_is_shown_under_that_call(tmp_path):
    functions = {
        "_scale": {**TAKES_ARGS, "steps": [{"set": "args.lr", "to": "2"}, {"return": None}]},
        "prepare": {**TAKES_ARGS, "description": "Get ready.", "steps": [{"call": "_scale(args)"}]},
    }
    page = page_of(tmp_path, [{"call": "prepare(args)"}], functions)
    assert page["steps"].lines[1:] == [
        "Get ready. Call prepare(args):",
        "1.1 Call _scale(args):",
        "1.1.1 Set args.lr to 2.",
        "1.1.2 Leave _scale.",
    ]
    assert page["lr"].facts("Changed by") == ["step 1.1.1. Set args.lr to 2."]
    assert page["function-prepare"].lines[-1] == "Its steps are listed under step 1."
    assert "function-scale" not in page


def test_shared_and_recursive_functions_are_shown_once(tmp_path):
    functions = {
        "ping": {**TAKES_ARGS, "steps": [{"when": "args.lr", "call": "pong(args)"}]},
        "pong": {**TAKES_ARGS, "steps": [{"set": "args.lr", "to": "0"}, {"call": "ping(args)"}]},
    }
    page = page_of(tmp_path, [{"description": "Why.", "call": "ping(args)"}] * 2, functions)
    assert page["lr"].facts("Changed by") == ["step 1. Why.", "step 2. Why."]
    assert page["function-ping"].lines[1:] == [
        "If args.lr, call pong(args):",
        "1.1 Set args.lr to 0.",
        "1.2 Call ping(args) (see ping).",
    ]


def test_no_step_is_lost_however_deep(tmp_path):
    steps = [{"call": "f0(args)"}]
    for _ in range(20):
        steps = [{"if": "args.lr", "then": steps}]
    functions = {f"f{i}": {**TAKES_ARGS, "steps": [{"call": f"f{i + 1}(args)"}]} for i in range(40)}
    functions["f40"] = {**TAKES_ARGS, "steps": [{"set": "args.lr", "to": "40"}]}
    page = page_of(tmp_path, steps, functions)
    lines = [line for part in page.values() for line in part.lines]
    assert all(any(f"Call f{i}(args)" in line for line in lines) for i in range(41))
    assert page["lr"].facts("Changed by")[0].startswith("step " + ".".join("1" * 21))


def test_the_environment_lists_every_variable_that_is_read_or_set(tmp_path):
    functions = {
        "home": {"returns": "str", "steps": [{"return": "os.environ['HOME_DIR']"}]},
    }
    steps = [
        {"when": "'SLURM_JOB' in os.environ", "set": "args.lr", "to": "os.getenv('RATE')"},
        {"set": "os.environ['SEEN']", "to": "os.environ.get('RATE', '')"},
        {"for": "key", "in": "'AB'", "do": [{"print": "{os.getenv(key)}"}]},
    ]
    out = {"type": "string", "x-env": "OUT", "x-default": "os.getenv('SCRATCH') or home()"}
    page = page_of(tmp_path, steps, functions, out=out)
    assert page["environment"].lines[1:] == [
        (
            "HOME_DIR: It is read by the default of --out. It is read by step 1 of home."
            " There is no value to use if it is unset."
        ),
        "OUT: It gives --out.",
        (
            "RATE: It can change --lr, through step 1. If it is unset, None is used."
            ' It is read by step 2. If it is unset, "" is used.'
        ),
        "SCRATCH: It is read by the default of --out. If it is unset or empty, home() is used.",
        "SEEN: It is set by step 2.",
        "SLURM_JOB: It can change --lr, through step 1.",
        "Named by: key. It is read by step 3.1. If it is unset, None is used.",
    ]
    assert page["out"].facts("See") == ["home"]


def test_a_variable_is_followed_through_locals_and_attributes(tmp_path):
    steps = [
        {"set": "args.early", "to": "args.lr"},
        {"description": "Count.", "set": "n", "to": "int(os.environ.get('NODES', '1'))"},
        {"set": "args.ids", "to": "[0] * n"},
        {"when": "args.ids", "set": "args.lr", "to": "2"},
    ]
    assert page_of(tmp_path, steps, early=NUMBER)["environment"].lines == [
        'NODES: It can change --ids and --lr, through step 2. Count. If it is unset, "1" is used.'
    ]


SET = {"set": "args.lr", "to": "0"}


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ([{"description": "Why.", "when": "args.ids", **SET}], "step 1, if args.ids. Why."),
        (
            [{"description": "Why.", "if": "args.ids is None", "then": [], "else": [SET]}],
            "step 2.1, if args.ids is not None. Why. Set args.lr to 0.",
        ),
        (
            [{"if": "args.ids or 1", "then": [], "else": [{"if": "args.lr > 1", "then": [SET]}]}],
            "step 2.1, if not (args.ids or 1) and args.lr > 1. Set args.lr to 0.",
        ),
        (
            [{"when": "not args.ids", "return": None}, SET],
            "step 2, if args.ids. Set args.lr to 0.",
        ),
        (
            [{"try": [{"call": "int('x')"}], "catch": "ValueError", "then": [SET]}],
            "step 2.1, if a step before it raises ValueError. Set args.lr to 0.",
        ),
    ],
)
def test_a_change_says_when_and_why(tmp_path, steps, said):
    assert page_of(tmp_path, steps)["lr"].facts("Changed by") == [said]


def test_a_subcommand_that_changes_its_parents_argument(tmp_path):
    fit = {
        "type": "object",
        "x-command": {},
        "properties": {"total": {**NUMBER, "readOnly": True}},
        "x-steps": [{"description": "Why.", "set": "args.lr, args.total", "to": "1, 2"}],
    }
    page = page_of(tmp_path, [], fit=fit)
    assert page["lr"].facts("Changed by") == ["step 1 of fit. Why."]
    assert page["fit-total"].facts("Set by") == ["step 1. Why."]
    assert "fit-derived-values" in page


def test_a_word_that_is_also_a_hidden_arguments_name_hides_no_step(tmp_path):
    steps = [
        {"print": "debug"},
        {"call": "getattr(args, 'debug')"},
        {"defaults": "{'debug': True}"},
    ]
    page = page_of(tmp_path, steps, debug={"type": "boolean", "x-hidden": True})
    assert page["steps"].lines[1:] == ['Print "debug".', "An internal step.", "An internal step."]
