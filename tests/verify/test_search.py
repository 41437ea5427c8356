"""What the search finds, and how small it makes it."""

import pytest

from argsmith.diagnostics import BadInput
from argsmith.verify.cases import Case
from argsmith.verify.side_by_side import SideBySide
from verify.scripts import LR, function, report

RATE = "'--lr', type=float, default=0.1"
COUNTS = {name: {"type": "integer", "default": 1} for name in ("gpus", "nodes")}
ADD_COUNTS = [f"'--{name}', type=int, default=1" for name in COUNTS]


def aspects(found):
    return [mismatch.aspect for mismatch in found.difference.mismatches]


@pytest.mark.parametrize(
    ("add", "schema", "argv", "aspect"),
    [
        ("'--n', type=int, default=1", {"type": "integer", "default": 2}, (), "args.n"),
        ("'--n', type=float, default=1.0", {"type": "number", "default": 1}, (), "args.n"),
        ("'--n', type=float", {"type": "integer"}, ("--n", "0.375"), "outcome"),
        ("'--n', type=int", {"type": "integer", "maximum": 64}, ("--n", "65"), "outcome"),
        ("'--n'", {"type": "string", "maxLength": 9}, ("--n", "w" * 10), "outcome"),
        (
            "'--n', metavar='N', choices='a b c'.split()",
            {"enum": ["a", "b"], "x-metavar": "N"},
            ("--n", "c"),
            "outcome",
        ),
        ("'--n', type=str.lower", {"type": "string"}, ("--n", "Word"), "args.n"),
        ("'--n', help=argparse.SUPPRESS", {"type": "string"}, ("--help",), "usage"),
    ],
)
def test_a_difference_in_one_argument(add, schema, argv, aspect, tmp_path):
    found = report(tmp_path, function(RATE, add), {**LR, "n": schema})
    assert (found.difference.case.argv, aspects(found)[0]) == (argv, aspect)


def test_a_hidden_flag_that_only_the_script_has(tmp_path):
    hidden = "'--secret', dest='lr', type=float, help=argparse.SUPPRESS"
    found = report(tmp_path, function(RATE, hidden), LR)
    assert "--secret" in found.difference.case.argv


def test_a_set_of_choices_has_no_order(tmp_path):
    script = function("'--n', choices={'d', 'b', 'e', 'a', 'c'}")
    assert report(tmp_path, script, {"n": {"enum": list("abcde")}}, exact=True).difference is None


def test_folders_named_after_values_do_not_multiply_the_lines(tmp_path):
    name = "f'run_{args.lr}_{args.gpus}_{args.nodes}'"
    script = function(RATE, *ADD_COUNTS, after=f"assert not os.path.isdir({name})")
    steps = [{"require": f"not os.path.isdir({name})", "raise": "AssertionError"}]
    found = report(tmp_path, script, {**LR, **COUNTS}, more={"x-steps": steps})
    assert (found.difference, found.gaps) == (None, [])
    assert found.tally.lines < 400


def test_abbreviations(tmp_path):
    options = {"x-parser": {"style": "stock", "allow_abbrev": False}}
    found = report(tmp_path, function(*ADD_COUNTS), COUNTS, more=options)
    assert found.difference.case.argv == ("--h",)


def test_the_modern_style_is_named_as_a_cause(tmp_path):
    found = report(tmp_path, function(RATE), LR, more={"x-parser": {}})
    assert found.difference
    assert "note: the modern style departs" in found.as_text()


def test_a_step_that_needs_two_particular_values(tmp_path):
    after = "LIMIT = 37\ntotal = args.gpus\nif total == LIMIT and args.nodes > 512: args.lr = 0"
    found = report(tmp_path, function(RATE, *ADD_COUNTS, after=after), {**LR, **COUNTS})
    argv = found.difference.case.argv
    given = dict(zip(argv[::2], map(int, argv[1::2]), strict=True))
    assert (given.pop("--gpus"), given.pop("--nodes") > 512, given) == (37, True, {})


def test_a_step_whose_effect_a_later_check_hides_on_the_first_line_that_works(tmp_path):
    checks = ["args.fit or args.score", "not args.fit or args.gpus == 1"]
    after = f"assert {checks[0]}\nif args.gpus == 0: args.nodes = 0\nassert {checks[1]}"
    modes = {"fit": {"type": "boolean"}, "score": {"type": "boolean"}}
    script = function(*(f"'--{m}', action='store_true'" for m in modes), *ADD_COUNTS, after=after)
    steps = [{"require": check, "raise": "AssertionError"} for check in checks]
    found = report(tmp_path, script, {**modes, **COUNTS}, more={"x-steps": steps})
    assert found.difference.case.argv == ("--score", "--gpus", "0")


def test_the_order_of_two_checks(tmp_path):
    after = "assert args.gpus != 5\nif args.nodes == 5: raise ValueError"
    steps = [
        {"require": "args.nodes != 5", "raise": "ValueError"},
        {"require": "args.gpus != 5", "raise": "AssertionError"},
    ]
    found = report(tmp_path, function(*ADD_COUNTS, after=after), COUNTS, more={"x-steps": steps})
    assert sorted(found.difference.case.argv) == ["--gpus", "--nodes", "5", "5"]


def test_a_step_that_only_the_schema_has(tmp_path):
    steps = {"x-steps": [{"when": "args.gpus == 11", "set": "args.nodes", "to": "2"}]}
    found = report(tmp_path, function(*ADD_COUNTS), COUNTS, more=steps)
    assert found.difference.case.argv == ("--gpus", "11")


def test_an_environment_variable(tmp_path):
    after = "if os.environ.get('CLUSTER') == 'slurm': args.lr = 1"
    found = report(tmp_path, function(RATE, after=after), LR)
    assert found.difference.case == Case(env={"CLUSTER": "slurm"})
    assert "  CLUSTER=slurm train.py\n" in found.as_text()


def test_files_that_are_looked_for_one_after_another(tmp_path):
    after = "if os.path.isdir('run') and os.path.exists('run/last.pt'): args.lr = 1"
    found = report(tmp_path, function(RATE, after=after), LR)
    assert found.difference.case == Case(files={"run/last.pt": ""})


@pytest.mark.parametrize(
    ("after", "aspect"),
    [
        ("logging.warning('high')", "log levels"),
        ("print('starting')", "lines printed"),
        ("os.makedirs('out')", "effects"),
        ("os.environ['SEEN'] = '1'", "effects"),
        ("args.gpus = vars(args).pop('gpus')", "order of the attributes"),
        ("assert args.gpus != 3", "outcome"),
    ],
)
def test_what_else_is_compared(after, aspect, tmp_path):
    assert aspects(report(tmp_path, function(*ADD_COUNTS, after=after), COUNTS)) == [aspect]


@pytest.mark.parametrize(
    ("script", "more"),
    [
        (function(RATE + ", help='Old words.'"), {}),
        (
            function(RATE, after="if args.lr < 0: parser.error('negative')"),
            {"x-steps": [{"require": "not args.lr < 0", "message": "below zero"}]},
        ),
    ],
)
def test_prose_counts_only_when_asked(script, more, tmp_path):
    assert report(tmp_path, script, LR, more=more).difference is None
    assert report(tmp_path, script, LR, more=more, exact=True).difference


def test_a_subcommand_and_its_required_arguments(tmp_path):
    script = """
        import argparse
        def get_args():
            parser = argparse.ArgumentParser()
            fit = parser.add_subparsers(dest="command").add_parser("fit")
            fit.add_argument("data")
            fit.add_argument("--size", type=int, required=True)
            args = parser.parse_args()
            if args.command and args.size > 99:
                args.size = 99
            return args
    """
    arguments = {"data": {"type": "string", "x-positional": True}, "size": {"type": "integer"}}
    fit = {"type": "object", "x-command": {}, "title": "", "properties": arguments}
    found = report(tmp_path, script, {"fit": {**fit, "required": ["data", "size"]}})
    *words, size = found.difference.case.argv
    assert (words, int(size) > 99) == (["fit", "Word", "--size"], True)


def test_a_rule_that_only_the_schema_has(tmp_path):
    rule = {"not": {"required": ["gpus", "nodes"], "properties": {"gpus": {"const": 417}}}}
    found = report(tmp_path, function(*ADD_COUNTS), COUNTS, more=rule)
    argv = found.difference.case.argv
    assert (argv[argv.index("--gpus") + 1], "--nodes" in argv) == ("417", True)


def test_a_word_that_only_the_schemas_converter_knows(tmp_path):
    steps = [{"when": "word == 'rare'", "return": "''"}, {"return": "word"}]
    more = {"x-functions": {"tidy": {"parameters": {"word": "str"}, "steps": steps}}}
    found = report(tmp_path, function("'--n'"), {"n": {"x-converter": "tidy"}}, more=more)
    assert found.difference.case.argv == ("--n", "rare")


def test_the_clock_and_the_seed_are_fixed(tmp_path):
    script = function(
        "'--name', default=str(time.time())", after="import random; args.n = random.random()"
    )
    properties = {
        "name": {"type": "string", "x-default": "str(time.time())"},
        "n": {"type": "number", "readOnly": True},
    }
    more = {"x-imports": {"draw": "random:random"}, "x-steps": [{"set": "args.n", "to": "draw()"}]}
    first, second = (report(tmp_path, script, properties, more=more) for _ in range(2))
    assert (first.difference, first.tally.unsteady) == (None, set())
    assert first.as_text() == second.as_text()


def test_help_that_crashes_is_noted(tmp_path):
    script = function(RATE).replace(
        "    args =", "    parser._actions[1].help = '5% off'\n    args ="
    )
    found = report(tmp_path, script, LR)
    assert found.difference is None
    assert "note: for --help, the script raises " in found.as_text()


def test_a_script_that_accepts_nothing_is_no_evidence(tmp_path):
    key = "args.key[::-1] == 'emases'"
    script = function("'--key', default=''", RATE, after=f"assert {key}")
    properties = {"key": {"type": "string", "default": ""}, **LR}
    more = {"x-steps": [{"require": key, "raise": "AssertionError"}]}
    with pytest.raises(BadInput, match="accepted none"):
        report(tmp_path, script, properties, more=more)
    # A line that works is built on.
    script = script.replace("    return", "    args.lr = min(args.lr, 8)\n    return")
    found = report(tmp_path, script, properties, more=more, cases=[Case(("--key", "sesame"))])
    assert found.difference.case.argv == ("--key", "sesame", "--lr", "9")


def test_only_the_variables_that_a_side_reads_are_tried(tmp_path, monkeypatch):
    tried = set()
    check = SideBySide.check

    def noting(sides, case):
        tried.update(case.env)
        return check(sides, case)

    monkeypatch.setattr(SideBySide, "check", noting)
    found = report(tmp_path, function(RATE, after="os.environ.get('RANK')"), LR)
    assert (found.difference, tried) == (None, {"RANK"})
