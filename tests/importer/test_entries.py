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
    path = save(f"import torch\n{BUILD}{helpers}def main():\n{body}\n")
    cut = resolve(f"{path}:main").entries[0].cut
    statements = [ast.unparse(statement) for statement in cut.block[1:]]
    assert [statements.index(ast.unparse(statement)) for statement in cut.moved] == moved
    assert [statements.index(ast.unparse(statement)) for statement in cut.staying] == staying
