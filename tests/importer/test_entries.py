"""Which entry points a script has, and where a program's post-processing ends."""

import ast
import textwrap

import pytest

from argsmith.scripts import resolve

BUILD = "def build():\n    p = argparse.ArgumentParser()\n    p.add_argument('--a')\n    return p\n"
PARSE = "def parse():\n    return build().parse_args()\n"
GUARD = "if __name__ == '__main__':\n    "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (BUILD, [("build", "build")]),
        (BUILD + PARSE, [("parse", "parse")]),
        (BUILD + GUARD + "print(build().parse_args())", [("build", "build")]),
        (BUILD + GUARD + "args = build().parse_args(); args.a = 1", [("module", "program")]),
        (BUILD + PARSE + "def go():\n    a = parse(); main(a); return a", [("parse", "parse")]),
        (BUILD + "def more(parser):\n    parser.add_argument('--b')", [("build", "build")]),
        (BUILD + BUILD.replace("build", "other"), [("build", "build"), ("other", "build")]),
        (
            "import common\nparser = argparse.ArgumentParser()\nargs = common.finish(parser)",
            [("module", "program")],
        ),
        (BUILD + "def go():\n    a = build().parse_args(); return a, a.a", [("go", "program")]),
        (BUILD + "def go():\n    return vars(build().parse_args())", [("go", "program")]),
        ("def add(commands):\n    commands.add_parser('a')", [("add", "subcommand")]),
        (
            (
                "class A:\n    def __init__(self): self.p = argparse.ArgumentParser()\n"
                "    def parse(self): return self.p.parse_args()"
            ),
            [("A.parse", "parse")],
        ),
        (
            (
                "p = argparse.ArgumentParser()\ndef group(n): return p.add_argument_group(n)\n"
                "group('a')\ndef parse(): return p.parse_args()"
            ),
            [("parse", "parse")],
        ),
        (
            GUARD + "def get(): return argparse.ArgumentParser().parse_args()\n    a = get()",
            [("module", "program")],
        ),
    ],
)
def test_entry_points(save, text, expected):
    assert [(e.name, e.kind) for e in resolve(str(save(text))).entries] == expected


@pytest.mark.parametrize(
    ("rest", "moved", "staying"),
    [
        ("args.a = 1\ntrain(args)\nargs.b = 2", [0], [2]),
        ("parts = args.a.split()\nargs.b = parts[0]\nprint(args)", [0, 1], []),
        ("torch.manual_seed(args.seed)\nassert args.a\nargs.b = 2", [1, 2], []),
        # It would change what an earlier statement sees.
        ("torch.manual_seed(args.seed)\nargs.seed = 2", [], [1]),
        # It would run before the call that it depends on.
        ("torch.start()\nargs.rank = torch.rank()", [], [1]),
        ("model = torch.load(args.a)\nargs.b = model.size", [], [1]),
        ("random.seed(1)\nargs.b = random.random()", [], [1]),
        ("torch.download()\nassert os.path.exists(args.a)", [], [1]),
        ("os.environ['A'] = '1'\nargs.b = os.environ['A']", [], [1]),
        ("torch.manual_seed(1)\nargs.b = os.path.join(os.environ['A'], 'b')", [1], []),
        ("xs = args.a\nxs += [1]\nargs.b = len(args.a)\ntorch.fit(xs)", [], [2]),
        # From here on, the name is not the namespace's.
        ("args = vars(args)\nargs['b'] = 1", [], [1]),
        # The program goes on to use `folder`.
        ("if args.a:\n    folder = args.b = 1\ntorch.save(folder)", [], [0]),
        ("if args.a:\n    return\nargs.b = 2", [], [1]),
        ("plugin.add_arguments(parser)", [], [0]),
        ("check(args)\nlaunch(args)", [0], []),
    ],
)
def test_where_post_processing_ends(save, rest, moved, staying):
    helpers = "def check(a):\n    assert a.x\ndef launch(a):\n    a.y = 1\n    torch.fit(a)\n"
    body = textwrap.indent(f"args = build().parse_args()\n{rest}", "    ")
    path = save(f"import random, torch\n{BUILD}{helpers}def main():\n{body}\n")
    cut = resolve(f"{path}:main").entries[0].cut
    statements = [ast.unparse(statement) for statement in cut.block[1:]]
    assert [statements.index(ast.unparse(statement)) for statement in cut.moved] == moved
    assert [statements.index(ast.unparse(statement)) for statement in cut.staying] == staying


def test_a_program_may_parse_in_both_ways_of_a_test(imported):
    result = imported("""
        def main(argv=None):
            parser = argparse.ArgumentParser()
            if argv is None:
                args = parser.parse_args()
            else:
                args = parser.parse_args(argv)
            args.n = 1
            work(args)
    """)
    assert result.left() == {}
    assert result.parse() == {"n": 1}


def test_an_inherited_method_can_be_named(imported):
    script = """
        class Base:
            def add(self, parser): pass
            def parse(self):
                parser = argparse.ArgumentParser()
                self.add(parser)
                return parser.parse_args()
        class Train(Base):
            def add(self, parser): parser.add_argument("--lr")
    """
    assert imported(script, ":Train.parse").parse() == {"lr": None}


def test_a_method_that_init_calls_is_read_without_the_parse(imported):
    result = imported("""
        class Config:
            def build(self):
                parser = argparse.ArgumentParser()
                parser.add_argument("--n")
                return parser
            def __init__(self):
                args = self.build().parse_args()
                vars(self).update(vars(args))
    """)
    assert result.left() == {}
    assert "x-steps" not in result.schema


@pytest.mark.parametrize(
    ("names", "words"), [("['fit']", ["--n", "1"]), ("['fit', 'test']", ["test", "--n", "1"])]
)
def test_one_subcommand_becomes_the_command_and_several_stay_below_it(imported, names, words):
    result = imported(f"""
        def register(subparsers):
            for name in {names}:
                subparsers.add_parser(name).add_argument("--n", type=int)
    """)
    assert result.left() == {}
    assert result.parse(*words) == {"n": 1}


def test_a_parser_made_from_the_given_one_is_the_result(imported):
    result = imported("""
        def add_model_args(parent_parser):
            parser = argparse.ArgumentParser(parents=[parent_parser], add_help=False)
            parser.add_argument("--n")
            return parser
    """)
    assert result.parse() == {"n": None}
