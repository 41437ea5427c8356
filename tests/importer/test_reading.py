"""What the schema looks like, and what is reported when something cannot be carried over."""

import textwrap

import pytest

from argsmith.diagnostics import BadInput


def function(body, parameters=""):
    lines = f"parser = argparse.ArgumentParser()\n{textwrap.dedent(body).strip()}"
    return f"def get_args({parameters}):\n{textwrap.indent(lines, '    ')}\n"


def after_parsing(body):
    start = "parser.add_argument('--n', type=int, default=1)\nargs = parser.parse_args()\n"
    return function(f"{start}{textwrap.dedent(body).strip()}\nreturn args")


def test_only_keywords_that_say_something_are_written(imported):
    result = imported(
        function("""
        parser.add_argument("--batch_size", type=int, default=None, dest="batch_size")
        parser.add_argument("--use_amp", action="store_true", default=False, required=False)
        parser.add_argument("--mode", type=str, choices=("a", "b"), help="50%% of it")
        args = parser.parse_args()
        # Half precision needs a mode.
        if args.use_amp and args.mode is None:
            parser.error(f"{args.batch_size} needs " + "--mode")
        return args
        """)
    )
    assert result.schema == {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "x-argsmith": 2,
        "type": "object",
        "x-parser": {"style": "stock", "spelling": "underscore"},
        "properties": {
            "batch_size": {"type": "integer"},
            "use_amp": {"type": "boolean"},
            "mode": {"enum": ["a", "b"], "description": "50% of it"},
        },
        "x-steps": [
            {
                "description": "Half precision needs a mode.",
                "require": "not (args.use_amp and args.mode is None)",
                "message": "{args.batch_size} needs --mode",
            }
        ],
        "x-exports": {"get_args": "parse"},
    }


def test_reading_runs_nothing(imported, tmp_path):
    touch = f"open({str(tmp_path / 'ran')!r}, 'w')"
    script = f"import other\n{touch}\n" + function(
        f"parser.add_argument('--a', default={touch}, help=other.text())\nreturn parser"
    )
    result = imported({"train.py": script, "other.py": f"{touch}\ndef text(): return {touch}"})
    assert result.properties["a"]["x-default"].startswith("open(")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("while args.n > 9: args.n -= 1", "no `while`"),
        ("args.n = str(args.n).removeprefix('0')", "does not exist on Python 3.8"),
        ("args.n = args.n.__class__", "starts with `_`"),
        ("args.n = args.undeclared", "`args.undeclared` is not an argument"),
        ("args.n = (m := args.n)", "no `:=`"),
        ("args.n = nowhere", "`nowhere` is not defined"),
    ],
)
def test_a_statement_is_left_behind_with_those_that_depend_on_it(imported, statement, reason):
    later = "twice = args.n * 2\nargs.twice = twice\nargs.other = 5"
    result = imported(after_parsing(f"{statement}\n{later}"))
    left = result.left()
    assert list(left) == [statement, "twice = args.n * 2", "args.twice = twice"]
    assert reason in left[statement]
    assert result.parse("--n", "20") == {"n": 20, "other": 5}


def test_a_function_whose_only_call_is_left_behind_is_not_counted(imported):
    helper = "def scale(opt, factor):\n    opt.n *= factor\n"
    result = imported(helper + after_parsing("scale(args, args.n.__class__)"))
    assert "starts with `_`" in str(result.left())
    assert result.notes.carried == set()


def test_a_converter_that_the_loader_would_refuse_is_imported(imported):
    helper = "def bare(text):\n    return text.removeprefix('v')\n"
    result = imported(helper + function("parser.add_argument('--a', type=bare)\nreturn parser"))
    assert result.schema["x-imports"] == {"bare": "train:bare"}
    assert result.left() == {}


def test_a_global_is_neither_set_by_a_step_nor_taken_for_a_constant(imported):
    other = "SIZE = 1\ndef grow():\n    global SIZE\n    SIZE = 2\ngrow()\n"
    body = """
        global LAST
        parser.add_argument("--n", default=SIZE)
        args = parser.parse_args()
        LAST = args.n
        return args
    """
    assert list(imported(other + function(body)).left()) == [
        'parser.add_argument("--n", default=SIZE)',
        "LAST = args.n",
    ]


def test_a_function_of_the_namespace_is_carried_in_part(imported):
    helper = "def check(opt):\n    opt.a = 1\n    while opt.n: pass\n    opt.b = 2\n"
    result = imported(helper + after_parsing("check(args)"))
    assert list(result.left()) == ["while opt.n: pass"]
    assert result.parse() == {"n": 1, "a": 1, "b": 2}


def test_a_converter_is_never_carried_in_part(imported):
    helper = "def odd(text):\n    while text[0] == '0': text = text[1:]\n    return text\n"
    result = imported(helper + function("parser.add_argument('--a', type=odd)\nreturn parser"))
    assert result.schema["x-imports"] == {"odd": "train:odd"}
    assert "x-functions" not in result.schema
    assert "must stay there" in str(result.notes.changed)


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("for name in os.listdir(): parser.add_argument(name)", "what it loops over"),
        ("parser.add_argument(os.environ['FLAG'])", "its flags"),
        ("parser.add_argument('--b', **os.environ)", "`*` or `**`"),
        ("lightning.Trainer.add_argparse_args(parser)", "gets the parser"),
        ("parser.add_argument('--a')", "argparse refuses it"),
        ("parser.add_argument('--b', action='store_const', const=sum)", "only JSON"),
        ("parser.add_argument('--b c')", "`b_c` is left out"),
        ("parser.add_argument('--b', metavar='')", "`x-metavar` is left out"),
        ("parser.add_argument('--b', action=lightning.Action)", "own actions"),
        ("parser.fromfile_prefix_chars = '@'", "fromfile_prefix_chars"),
        ("os.chdir('/')", "before the command line is parsed"),
        ("handle = lightning.start()", "before the command line is parsed"),
    ],
)
def test_what_the_parser_loses_is_reported(imported, statement, reason):
    body = f"parser.add_argument('--a')\n{statement}\nparser.add_argument('--z')\nreturn parser"
    result = imported("import lightning\n" + function(body))
    assert reason in result.left()[statement]
    assert result.parse("--a=1", "--z=2").items() >= {"a": "1", "z": "2"}.items()


def test_a_parameter_that_no_schema_can_vary_is_held_and_reported(imported):
    body = """
        parser.add_argument("--n", type=int, default=n)
        return parser.parse_known_args()[0] if known else parser.parse_args()
    """
    result = imported(function(body, "known=False, n=3"))
    assert result.schema["x-parameters"] == {"n": {"type": "integer", "default": 3}}
    assert "`known` is held at `False`" in str(result.left())


def test_help_that_crashes_the_original_is_repaired(imported, capsys):
    body = "parser.add_argument('--a', help='5% more')\nparser.add_argument('--b', help=('x', 'y'))"
    result = imported(function(f"{body}\nreturn parser"))
    with pytest.raises(SystemExit):
        result.parse("--help")
    text = capsys.readouterr().out
    assert "5% more" in text
    assert "x y" in text
    assert len(result.notes.changed) == 2


def test_a_first_parser_gives_defaults_to_the_second(imported):
    result = imported("""
        PRESETS = {"big": {"n": 8, "depth": 3}}
        def get_args():
            first = argparse.ArgumentParser(add_help=False)
            first.add_argument("--preset")
            early, rest = first.parse_known_args()
            parser = argparse.ArgumentParser()
            parser.add_argument("--n", type=int, default=1)
            if early.preset:
                parser.set_defaults(**PRESETS[early.preset])
            return parser.parse_args(rest)
    """)
    assert result.left() == {}
    assert result.parse() == {"n": 1}
    assert result.parse("--preset", "big") == {"n": 8, "depth": 3}
    assert result.parse("--n", "1", "--preset", "big") == {"n": 1, "depth": 3}


def test_a_first_parser_keeps_its_own_default_for_a_shared_flag(imported):
    result = imported("""
        def get_args():
            first = argparse.ArgumentParser(add_help=False)
            first.add_argument("--preset", default="tiny")
            early, _ = first.parse_known_args()
            parser = argparse.ArgumentParser()
            parser.add_argument("--preset")
            parser.set_defaults(n=len(early.preset))
            return parser.parse_args()
    """)
    assert result.parse() == {"preset": None, "n": 4}
    assert result.parse("--preset", "big") == {"preset": "big", "n": 3}


def test_an_action_that_reads_pairs_becomes_a_converter(imported):
    action = """
        class Pairs(argparse.Action):
            def __call__(self, parser, namespace, values, option_string=None):
                pairs = dict(value.split("=") for value in values)
                setattr(namespace, self.dest, pairs)
    """
    body = "parser.add_argument('--kw', nargs='*', default={}, action=Pairs)\nreturn parser"
    result = imported(textwrap.dedent(action) + function(body))
    assert result.parse() == {"kw": {}}
    assert result.parse("--kw", "a=1", "b=2") == {"kw": {"a": "1", "b": "2"}}


def test_a_function_that_no_entry_point_calls_is_reported(imported):
    result = imported(
        function("return parser") + "def more(parser):\n    parser.add_argument('--b')"
    )
    assert "SCRIPT:more" in result.left()["def more(parser):"]


def test_further_parsers_do_not_inherit_settings(imported):
    first = function("return parser.parse_known_args()[0]").replace("()\n", "(add_help=False)\n", 1)
    result = imported(first + function("return parser.parse_args()").replace("get_", "get_eval_"))
    options = result.model.parsers[0].options
    assert list(result.schema["x-parsers"]) == ["eval"]
    assert (options.add_help, options.ignore_unknown) == (True, False)


@pytest.mark.parametrize("value", ["9**9**9", "'a' * 10**12", "list(range(10**12))", "deeper(1)"])
def test_a_huge_constant_stays_an_expression(imported, value):
    helper = "def deeper(n):\n    return deeper(n + 1)\n"
    result = imported(
        helper + function(f"parser.add_argument('--a', default={value})\nreturn parser")
    )
    assert "x-default" in result.properties["a"]


@pytest.mark.thorough
def test_endless_work_is_refused(imported):
    loops = "for a in range(9999):\n    for b in range(9999): c = a + b + a + b + a + b + a + b"
    with pytest.raises(BadInput, match="limit of"):
        imported(function(f"{loops}\nreturn parser"))
