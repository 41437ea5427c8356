"""Whatever a script does is carried over exactly, or is in the report."""

import textwrap

import pytest

from argsmith.cli import main
from argsmith.diagnostics import BadInput
from argsmith.verify import verify
from importer.test_reading import after_parsing, function

LIST = "parser.add_argument('--xs', nargs='*', type=int, default=[1])\n"
PARSE = "args = parser.parse_args()\n"


@pytest.mark.parametrize(
    "start",
    [
        "RUN = uuid.uuid4().hex",
        "RUN = str(time.time_ns()) + str(random.random())",
        "RUN = ''.join(random.choice('abcdef') for _ in range(30))",
        "def new_id():\n    return uuid.uuid4().hex\nRUN = new_id()",
    ],
)
def test_a_value_from_chance_is_drawn_once(imported, start):
    body = """
        parser.add_argument("--name", default=RUN)
        parser.add_argument("--out", default="runs/" + RUN)
        args = parser.parse_args()
        args.tags = [RUN for _ in range(2)]
        return args
    """
    result = imported(f"import random, time, uuid\n{start}\n{function(body)}")
    args = result.parse()
    assert args["out"] == "runs/" + args["name"]
    assert args["tags"] == [args["name"]] * 2
    assert result.parse()["name"] != args["name"]  # the module is loaded anew


def test_a_value_that_a_loop_uses_twice_is_drawn_once_and_others_apart(imported):
    helper = (
        "def add(p, value):\n    for name in 'ab': p.add_argument('--' + name, default=value)\n"
    )
    body = """
        add(parser, uuid.uuid4().hex)
        parser.add_argument("--c", default=uuid.uuid4().hex)
        return parser
    """
    result = imported(f"import uuid\n{helper}{function(body)}")
    args = result.parse()
    assert args["a"] == args["b"] != args["c"]
    assert result.properties["c"]["x-default"] == "uuid.uuid4().hex"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"{PARSE}xs = args.xs\nxs += [7]", [1, 7]),
        (f"{PARSE}args.ys = args.xs\nargs.ys += [7]", [1, 7]),
        (f"{PARSE}xs = args.xs or []\nxs *= 2", [1, 1]),
        (f"{PARSE}args.xs += (7,)", [1, 7]),
        (f"a = []\nb = a\n{PARSE}b.append(7)\nargs.xs = a", [7]),
        (f"a = [1]\nb = a\nb += [7]\nparser.set_defaults(xs=a)\n{PARSE}", [1, 7]),
    ],
)
def test_a_change_shows_under_every_name(imported, body, expected):
    result = imported(function(f"{LIST}{body}\nreturn args"))
    assert result.left() == {}
    assert result.parse()["xs"] == expected


def test_what_reads_a_change_that_was_left_behind_goes_with_it(imported):
    body = f"{LIST}{PARSE}xs = args.xs\nwhile len(xs) < 3: xs.append(1)\nargs.n = len(args.xs)\n"
    assert "args.n = len(args.xs)" in imported(function(f"{body}return args")).left()


def test_calls_after_the_parse_are_carried(imported):
    result = imported("import random\n" + after_parsing("random.seed(args.n)"))
    assert result.schema["x-steps"] == [{"call": "random.seed(args.n)"}]


def test_a_bare_raise_is_carried(imported):
    body = (
        "try:\n    args.n = 6 // args.n\nexcept Exception:\n    raise\nif args.n == 3:\n    raise"
    )
    result = imported(after_parsing(body))
    with pytest.raises(ZeroDivisionError):
        result.parse("--n", "0")
    with pytest.raises(RuntimeError, match="No active exception"):
        result.parse("--n", "2")


def test_a_plain_enum_is_defined_by_the_module(imported):
    enums = """
        import enum
        class Mode(enum.Enum):
            "How to train."
            FAST = "fast"
        class Level(enum.Enum):
            LOW = enum.auto()
            HIGH = enum.auto()
    """
    body = """
        parser.add_argument("--mode", type=Mode)
        parser.add_argument("--level", type=lambda word: Level[word])
        return parser
    """
    result = imported(textwrap.dedent(enums) + function(body))
    assert "x-imports" not in result.schema
    args = result.parse("--mode", "fast", "--level", "HIGH")
    assert (args["mode"].name, args["level"].value) == ("FAST", 2)


def test_a_default_that_is_a_dict_makes_an_object(imported):
    result = imported(function("parser.add_argument('--extra', default={})\nreturn parser"))
    assert "object" in result.properties["extra"]["type"]
    assert result.parse("--extra", "word") == {"extra": "word"}


@pytest.mark.parametrize("maker", ["ArgumentParser", "ArgParser"])
def test_a_parser_from_a_missing_package_names_it(imported, maker):
    script = f"""
        import no_such_parsers
        def get_args():
            parser = no_such_parsers.{maker}()
            parser.add_argument("--config", is_config_file=True)
            parser.add("--n", type=int)
            return parser.parse_args()
    """
    result = imported(script)
    assert "the package `no_such_parsers`" in str(result.left())
    assert "argparse has no `is_config_file`" in str(result.left())
    assert result.parse("--n", "2") == {"config": None, "n": 2}
    with pytest.raises(BadInput, match="no_such_parsers"):
        imported(script, run=True)


def test_an_action_whose_init_only_passes_on_becomes_a_converter(imported):
    action = """
        class Pairs(argparse.Action):
            def __init__(self, option_strings, dest, nargs=None, **kwargs):
                super().__init__(option_strings, dest, nargs=nargs, **kwargs)
            def __call__(self, parser, namespace, values, option_string=None):
                setattr(namespace, self.dest, dict(value.split("=") for value in values))
    """
    script = textwrap.dedent(action) + function(
        "parser.add_argument('--kw', nargs='+', action=Pairs)\nreturn parser"
    )
    assert imported(script).parse("--kw", "a=1") == {"kw": {"a": "1"}}
    assert "does more than" in str(imported(script.replace("nargs=nargs", "nargs=2")).left())


def test_a_partial_in_place_of_add_argument_is_followed(imported):
    body = """
        parser.add_argument = functools.partial(parser.add_argument, type=int)
        parser.add_argument("--n")
        return parser
    """
    assert imported("import functools\n" + function(body)).parse("--n", "2") == {"n": 2}


ENDING = "\nreturn parser.parse_args()"
ENUM = "import enum\nclass K(enum.Enum):\n    A = 'a'\n    def __str__(self): return 'a'\n"
TRYING = "try: parser.add_argument('--a', default=os.environ['A'])\nexcept KeyError: pass"
OTHER_PARSER = "first = argparse.ArgumentParser()\nfirst.add_argument('--a')\n"


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (function("return parser.parse_args(args=[])"), "parses these words"),
        (function("return parser.parse_args(sys.argv[2:])"), "not these words"),
        (function("return parser.parse_args(argv)", "argv=[]"), "without `argv`"),
        (function("return parser, 3"), "and nothing else"),
        (function("return parser.parse_args(), n", "n"), "only the namespace"),
        (function(f"{PARSE}if n: return None\nreturn args", "n"), "only the namespace"),
        (function("global SEEN\nSEEN = 1" + ENDING), "no global `SEEN`"),
        (function("del sys.argv[1]" + ENDING), "runs before"),
        (function("with open('a', 'w'): pass" + ENDING), "runs before"),
        (function(TRYING + ENDING), "to succeed"),
        (function("parser.add_mutually_exclusive_group()" + ENDING), "empty exclusive group"),
        (function(f"{OTHER_PARSER}first.parse_known_args(){ENDING}"), "has only the parser"),
        (
            function("_, rest = parser.parse_known_args()\nreturn parser.parse_args(rest)"),
            "not only these words",
        ),
        (ENUM + function("parser.add_argument('--k', type=K)" + ENDING), "only a plain `Enum`"),
        (
            "@wrap\ndef more(p): p.add_argument('--a')\n" + function("more(parser)" + ENDING),
            "without its decorator",
        ),
        (
            function(f"parser.add_argument('--n', default=n)\n{PARSE}work(args)", "n=1"),
            "the parameter `n`",
        ),
        (
            f"def work(): parser.error('no')\nparser = argparse.ArgumentParser()\n{PARSE}work()",
            "it uses the parser",
        ),
    ],
)
def test_what_the_module_does_not_do_is_reported(imported, script, reason):
    assert reason in str(imported(script).left())


def test_the_namespace_is_found_in_a_tuple_that_has_to_be_replaced(imported):
    body = f"parser.add_argument('--n', default=n)\n{PARSE}return argparse.Namespace(), args"
    result = imported(function(body, "n=1"))
    assert verify(result.model, result.script).difference is None


def report_on(save, capsys, script):
    path = save(script)
    assert main(["import", str(path), "--out", str(path.with_name("train.schema.json"))]) == 0
    return capsys.readouterr().out


def test_a_change_keeps_the_report_from_saying_that_all_is_well(save, capsys):
    text = report_on(save, capsys, function("parser.add_argument('--a', help='5% x')" + ENDING))
    assert "Carried over with a change" in text
    assert "Nothing was left behind" not in text


def test_missing_arguments_are_counted_at_the_top(save, capsys):
    body = "for a in os.listdir():\n    parser.add_argument(a)\n    parser.add_argument('-' + a)"
    text = report_on(save, capsys, function(body + ENDING))
    assert text.split("\n")[1] == "It lacks at least 2 arguments."


def test_a_function_that_returns_more_stays_and_does_not_call_itself(save, capsys):
    script = function("args = parser.parse_args(argv)\nreturn args, vars(args)", "argv=None")
    text = report_on(save, capsys, script.replace("get_args", "parse_args"))
    assert "import parse_args as parse_args_from_schema`" in text
    assert "`parse_args_from_schema(argv)`" in text
    assert "remove `parse_args`" not in text
