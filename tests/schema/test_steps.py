"""What the code of each kind of step does, and what an expression may hold."""

import ast
import enum
import os
import subprocess
import sys
import types

import pytest

from argsmith import pysource
from argsmith.diagnostics import BadInput
from constraints.running import drafted, run
from support import needs
from support.project import model_of, write_module

ARGUMENTS = {
    "n": {"type": "integer", "default": 3},
    "out": {"readOnly": True, "default": None},
}


def with_steps(*steps, **keywords):
    return {"properties": ARGUMENTS, "x-steps": list(steps), **keywords}


def out(expression, **more):
    return {"set": "args.out", "to": expression, **more}


CHAIN = {
    "if": "args.n == 1",
    "then": [out("'one'")],
    "else": [{"if": "args.n == 2", "then": [out("'two'")], "else": [out("'many'")]}],
}
LOOP = [
    out("[]"),
    {
        "for": ["i", "letter"],
        "in": "enumerate('abcde')",
        "do": [
            {"continue": True, "when": "i == 1"},
            {"break": True, "when": "i == args.n"},
            {"call": "args.out.append(letter)"},
        ],
    },
]
ATTEMPT = {
    "try": [out("6 // args.n")],
    "catch": "(KeyError, ZeroDivisionError)",
    "as": "error",
    "then": [out("isinstance(error, ArithmeticError)")],
}

# Name -> the steps, and what `args.out` becomes for each `--n`.
RESULTS = {
    "set": ([out("args.n * 2")], {3: 6}),
    "set a text": (
        [{"set": "args.out", "text": "{{{args.n:03d}}} {args.n=}"}],
        {3: "{003} args.n=3"},
    ),
    "set locals": ([{"set": "a, b", "to": "divmod(7, args.n)"}, out("[a, b]")], {3: [2, 1]}),
    "set an item": ([out("{}"), {"set": "args.out['k']", "to": "args.n"}], {3: {"k": 3}}),
    "unset an item": ([out("[1, 2]"), {"unset": ["args.out[0]"]}], {3: [2]}),
    "unset": ([{"unset": ["args.n"]}, out("hasattr(args, 'n')")], {3: False}),
    "when": ([out("'big'", when="args.n > 2")], {2: None, 3: "big"}),
    "if": ([CHAIN], {1: "one", 2: "two", 3: "many"}),
    "if with when": ([CHAIN | {"when": "args.n < 3"}], {1: "one", 2: "two", 3: None}),
    "if with the same when": ([CHAIN | {"when": CHAIN["if"]}], {1: "one", 2: None}),
    "empty blocks": ([{"if": "args.n", "then": [], "else": [out("0")]}], {0: 0, 1: None}),
    "for": (LOOP, {0: [], 3: ["a", "c"]}),
    "try": ([ATTEMPT], {3: 2, 0: True}),
    "return": ([{"return": None, "when": "args.n"}, out("'on'")], {0: "on", 1: None}),
    "a local called like an argument": ([{"set": "n", "to": "1"}, out("n + args.n")], {3: 4}),
    "a local called like a module": ([{"set": "json", "to": "1"}, out("json + 1")], {3: 2}),
}


@pytest.mark.parametrize("name", RESULTS)
def test_result(tmp_path, name):
    steps, expected = RESULTS[name]
    module = drafted(tmp_path, with_steps(*steps))
    assert {n: module.parse_args([f"--n={n}"]).out for n in expected} == expected


def test_set_and_unset_reach_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("KEPT", "old")
    monkeypatch.setenv("GONE", "old")
    steps = {"set": "os.environ['KEPT']", "text": "{args.n}"}, {"unset": ["os.environ['GONE']"]}
    drafted(tmp_path, with_steps(*steps)).parse_args([])
    assert (os.environ["KEPT"], "GONE" in os.environ) == ("3", False)


def test_defaults_yield_to_what_was_given_and_are_read_as_words(tmp_path):
    module = drafted(tmp_path, with_steps({"defaults": "{'n': '5', 'out': 1}"}))
    assert run(module, []).values == {"n": 5, "out": 1}
    assert run(module, ["--n", "3"]).values == {"n": 3, "out": 1}


def test_require_gives_a_usage_error_or_its_exception(tmp_path):
    steps = [
        {"require": "args.n != 1", "message": "--n cannot be {args.n}"},
        {"require": "args.n != 2", "message": "not {args.n}", "raise": "ValueError"},
        {"raise": "KeyError", "when": "args.n == 4"},
    ]
    module = drafted(tmp_path, with_steps(*steps))
    assert run(module, []).values["n"] == 3
    assert run(module, ["--n=1"]).error == "--n cannot be 1"
    with pytest.raises(ValueError, match=r"^not 2$"):
        module.parse_args(["--n=2"])
    with pytest.raises(KeyError) as caught:
        module.parse_args(["--n=4"])
    assert caught.value.args == ()


def test_require_fails_on_nan(tmp_path):
    module = drafted(tmp_path, with_steps({"require": "math.nan > 0", "message": "no"}))
    assert run(module, []).error == "no"


@pytest.mark.parametrize("imports", [{}, {"logging": "math"}], ids=["plain", "own logging"])
def test_print_and_warn(tmp_path, capsys, caplog, imports):
    steps = [{"print": "n is {args.n}"}, {"print": ""}, {"warn": "{args.n}% is low"}]
    steps += [out("logging.pi"), {"warn": "again"}, out("logging.pi")] if imports else []
    drafted(tmp_path, with_steps(*steps, **{"x-imports": imports})).parse_args([])
    assert capsys.readouterr().out == "n is 3\n\n"
    assert (caplog.records[0].levelname, caplog.messages[0]) == ("WARNING", "3% is low")


def handled(*steps, **more):
    return {"try": [out("1 // 0")], "catch": "ZeroDivisionError", "then": list(steps), **more}


def test_a_raise_in_a_handler_names_its_cause(tmp_path):
    named = handled({"raise": "ValueError", "message": "a"}, **{"as": "error"}, when="args.n == 1")
    again = handled({"raise": "error"}, **{"as": "error"}, when="args.n == 2")
    module = drafted(tmp_path, with_steps(named, again, handled({"raise": "KeyError"})))
    with pytest.raises(ValueError) as caught:
        module.parse_args(["--n=1"])
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    with pytest.raises(ZeroDivisionError):
        module.parse_args(["--n=2"])
    with pytest.raises(KeyError) as caught:
        module.parse_args([])
    assert caught.value.__suppress_context__


FUNCTIONS = {
    "scale": {
        "parameters": {"x": "int", "by": {"annotation": "int", "default": "2"}},
        "returns": "int",
        "steps": [{"require": "x", "message": "nothing to scale"}, {"return": "x * by"}],
    },
    "even": {
        "parameters": {"word": "str"},
        "returns": "int",
        "steps": [
            {
                "try": [{"return": "scale(int(word))"}],
                "catch": "ValueError",
                "then": [{"require": "not word", "message": "{word} is no number"}],
            },
            {"return": "0"},
        ],
    },
    "settle": {"parameters": {"args": "Args"}, "steps": [out("scale(args.n, by=10)")]},
}


def test_functions_serve_as_steps_converters_and_exports(tmp_path):
    schema = with_steps({"call": "settle(args)"}, **{"x-functions": FUNCTIONS})
    schema["properties"] = ARGUMENTS | {"twice": {"type": "integer", "x-converter": "even"}}
    module = drafted(tmp_path, schema)
    assert run(module, ["--twice=4"]).values == {"n": 3, "out": 30, "twice": 8}
    assert run(module, ["--n=0"]).error == "nothing to scale"
    assert run(module, ["--twice=x"]).error == "argument --twice: x is no number"
    assert module.scale(2) == 4


def test_a_host_module_is_imported_only_when_reached(tmp_path, monkeypatch):
    steps = [out("count()", when="args.n == 1"), out("count() + 1", when="args.n == 2")]
    module = drafted(tmp_path, with_steps(*steps, **{"x-imports": {"count": "a_host:gpus"}}))
    assert module.parse_args([]).out is None
    with pytest.raises(ModuleNotFoundError):
        module.parse_args(["--n=1"])
    monkeypatch.setitem(sys.modules, "a_host", types.SimpleNamespace(gpus=lambda: 8))
    assert [module.parse_args([f"--n={n}"]).out for n in (1, 2)] == [8, 9]


def test_an_enum_is_the_hosts_where_that_imports(tmp_path, monkeypatch):
    enums = {"Scope": {"members": ["train-eval"], "from": "a_host"}}
    schema = with_steps(out("Scope('train-eval')"), **{"x-enums": enums})
    assert drafted(tmp_path, schema).parse_args([]).out.name == "TRAIN_EVAL"
    own = enum.Enum("Scope", {"BOTH": "train-eval"})
    monkeypatch.setitem(sys.modules, "a_host", types.SimpleNamespace(Scope=own))
    assert drafted(tmp_path, schema).parse_args([]).out is own.BOTH


def test_a_parent_runs_its_steps_before_its_subcommand(tmp_path):
    fit = {"x-command": {}, "x-steps": [out("args.out + ['fit']")]}
    module = drafted(
        tmp_path, with_steps(out("['top']")) | {"properties": ARGUMENTS | {"fit": fit}}
    )
    assert [module.parse_args(words).out for words in ([], ["fit"])] == [["top"], ["top", "fit"]]


def test_every_kind_of_step_passes_ruff_and_mypy(tmp_path):
    twice = [{"set": "x", "to": "1", "when": "args.n"}, {"set": "x", "to": "'a'"}, out("x")]
    steps = [CHAIN, *LOOP, ATTEMPT, *twice, {"warn": "{args.n}"}, {"defaults": "{}"}]
    steps += [{"call": "settle(args)"}, handled({"raise": "KeyError"})]
    path = write_module(tmp_path, with_steps(*steps, **{"x-functions": FUNCTIONS}))
    for tool, *options in (
        ("ruff", "check", "--isolated", "--target-version=py38", "--extend-select=B904"),
        ("mypy", "--strict", "--config-file="),
    ):
        needs.package(tool)
        command = [sys.executable, "-m", tool, *options, path.name]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("[i * j for i in range(args.n) for j in range(i) if j]", [2]),
        ("sorted('ab', key=lambda c, n=args.n: -ord(c) * n)", ["b", "a"]),
        ("{**{'a': 1}, 'b': [*'c']}", {"a": 1, "b": ["c"]}),
        ("os.path.basename('a/b') + json.dumps(math.floor(1.5))", "b1"),
        ("f'{args.n!r:>{args.n}}'", "  3"),
        ("""f"{'#'.join('ab')}" """, "a#b"),
        ("(0 or 1) and (2 if args.n else 0) and not 0", True),
        ("1, 2", (1, 2)),
    ],
)
def test_allowed_expression(tmp_path, expression, value):
    assert drafted(tmp_path, with_steps(out(expression))).parse_args([]).out == value


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (out("eval('1')"), "unknown name `eval`"),
        (out("__import__('os')"), "unknown name `__import__`"),
        (out("os.system('ls')"), "`os.system` is not one of"),
        (out("os"), "`os` is not one of"),
        (out("args._private"), "starts with `_`"),
        (out("(x := 1)"), "cannot use `:=`"),
        (out("(yield)"), "cannot use `yield`"),
        (out("[x async for x in []]"), "cannot use `async`"),
        (out("[][*[1]]"), "Python 3.8"),
        (out("zip([], strict=True)"), "Python 3.8"),
        (out("dict(a=1, a=2)"), "keyword argument repeated"),
        (out("[x for x in x]"), "unknown name `x`"),
        (out("lambda x=x: x"), "unknown name `x`"),
        (out("1; 2"), "not a Python 3.8 expression"),
        (out("null"), "did you mean `None`?"),
        ({"set": "args.new", "to": "1"}, "`args.new` is not an argument"),
        ({"set": "args", "to": "1"}, "cannot be the name of a local"),
        ({"set": "print", "to": "1"}, "cannot be the name of a local"),
        ({"set": "len", "to": "len('a')"}, "already means something else"),
        ({"print": "a } b"}, "write `{{` and `}}`"),
        ({"if": "1", "then": [handled(**{"as": "e"}), out("e")]}, "unknown name `e`"),
    ],
)
def test_refused_expression(tmp_path, step, words):
    with pytest.raises(BadInput) as caught:
        model_of(tmp_path, with_steps(step))
    assert [words in d.as_text() for d in caught.value.diagnostics] == [True]


def test_generating_evaluates_nothing(tmp_path):
    trace = tmp_path / "made"
    write_module(tmp_path, {"properties": {"a": {"x-default": f"os.mkdir({str(trace)!r})"}}})
    assert not trace.exists()


@pytest.mark.parametrize(
    "code",
    [
        "a and not b and c == d and e < f",
        "(a and b) or (c and not d)",
        "not (a or b)",
        "(a or b).c",
        "(a if b else c) and (lambda: d)",
        "all(a for a in b)",
    ],
)
def test_source_has_the_brackets_that_a_person_would_write(code):
    tree = ast.parse(code, mode="eval").body
    before = ast.dump(tree)
    assert pysource.unparse(tree) == code
    assert ast.dump(tree) == before
