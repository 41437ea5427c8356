"""What counts as tested, how the search gets there, and what the report admits."""

import pytest

from argsmith.scripts import resolve
from argsmith.verify import verify
from argsmith.verify.cases import Case
from support.project import model_of
from verify.scripts import LR, STOCK, against, function, gaps, imported, report, write

RATE = "'--lr', type=float, default=0.1"
GPUS, NODES = (f"'--{name}', type=int, default=1" for name in ("gpus", "nodes"))
OUT = "'--out', default='runs'"
SECRET = "str(args.gpus)[::-1] == '90417'"  # which no search finds
NOT_COMPARED = "its effect is not compared"


def same(folder, *adds, after, **options):
    script = function(*adds, after=after)
    return against(folder, script, script, **options)


@pytest.mark.parametrize(
    "after",
    [
        "if args.gpus * 3 + 1 == 6175: args.lr = 0",
        "if args.gpus * args.nodes > 4000: args.lr = 0",
        "if args.gpus == args.nodes + 71 and args.lr < -3: args.out = None",
        "assert args.gpus % args.nodes == 0 and args.nodes > 2",
        "if 100 < args.gpus <= 103: raise ValueError",
        "if args.out.startswith('s3://') and args.out.endswith('.tar'): args.gpus = 0",
        "if args.out.lower() in ('a', 'bc', 'def'): args.gpus = 0",
        "args.lr = args.lr if args.gpus > 7 else min(args.lr, 0.01)",
        "for part in args.out.split(':'):\n    if part == 'gpu': args.gpus += 1",
        "try: args.gpus = int(args.out)\nexcept ValueError: args.gpus = -1",
        "if os.environ.get('SITE') == 'lab' and args.gpus > 8: args.nodes = 2",
        "args.gpus = int(os.environ['SIZE']) if 'SIZE' in os.environ else 1",
        "if not os.path.isdir(args.out): parser.error('no folder')\nif args.gpus > 3: args.lr = 0",
        "if args.gpus > 8: args.lr = 0\nif args.gpus > 4 and args.nodes != 12: parser.error('no')",
    ],
)
@pytest.mark.thorough
def test_the_search_reaches_every_branch(after, tmp_path):
    assert gaps(same(tmp_path, RATE, GPUS, NODES, OUT, after=after)) == []


def test_a_block_that_never_ran_is_named_once_with_its_lines(tmp_path):
    after = f"if {SECRET}:\n    args.lr = 0\n    if args.lr: args.lr = 1\nargs.gpus += 1"
    found = same(tmp_path, RATE, GPUS, after=after)
    assert gaps(found) == [(9, "never ran", "args.lr = 0")]
    first, second, third, *_ = found.as_text().split("\n")
    assert first == "Not tested (1):"
    assert second.endswith("train.py:9-10: never ran: args.lr = 0")
    assert third.startswith("No difference on ")


def test_a_line_of_the_user_closes_a_gap(tmp_path):
    after = f"if {SECRET}: args.lr = 0"
    assert gaps(same(tmp_path, RATE, GPUS, after=after, cases=[Case(("--gpus", "71409"))])) == []


@pytest.mark.parametrize(
    ("after", "gap"),
    [
        (f"assert not {SECRET}", ("never true", SECRET)),
        (f"if {SECRET}: parser.error('no')", ("never refused a line", "parser.error('no')")),
        (f"if args.lr > 1 or {SECRET}: args.lr = 1", ("never true", SECRET)),
        (f"args.lr = 0 if {SECRET} else 1", ("never true", SECRET)),
        ("args.lr = args.lr * 1", ("never changed a value", "args.lr = args.lr * 1")),
        ("args.n = str(args.gpus).strip()", ("never changed a value", "str(args.gpus).strip()")),
        ("if args.gpus * 2 > 5: args.lr = 0", ("never tried at its limit", "args.gpus * 2 > 5")),
        (
            "if str(args.gpus) in ('3', 'x'): args.lr = 0",
            ("never tried with 'x'", "str(args.gpus) in ('3', 'x')"),
        ),
        (
            "if args.gpus == 0: args.lr = 1\nassert args.gpus",
            ("never ran on a line that was accepted", "args.lr = 1"),
        ),
    ],
)
def test_what_no_line_showed_is_named(after, gap, tmp_path):
    assert gaps(same(tmp_path, RATE, GPUS, after=after)) == [(8, *gap)]


def test_a_step_that_only_the_schema_has_is_named_with_its_place(tmp_path):
    steps = [{"when": "str(args.lr)[::-1] == '90417'", "set": "args.lr", "to": "0"}]
    found = report(tmp_path, function(RATE), LR, more={"x-steps": steps})
    assert gaps(found) == [(None, "never ran", "args.lr = 0")]
    assert found.gaps[0].place.path.endswith("demo.schema.json")


def test_converters_and_helpers_in_other_files_are_measured(tmp_path):
    helper = """
        import functools
        @functools.lru_cache
        def scaled(gpus):
            if gpus > 512:
                return 512
            if str(gpus)[::-1] == "914":
                return 0
            return gpus
        def size(word):
            if word == "auto":
                return None
            if word[::-1] == "secret":
                return 0
            return int(word)
    """
    write(tmp_path, helper, "tools.py")
    script = function(GPUS, "'--size', type=tools.size", after="args.n = tools.scaled(args.gpus)")
    found = against(tmp_path, "import tools\n" + script, "import tools\n" + script)
    of_tools = [gap.place.line for gap in found.gaps if gap.place.path.endswith("tools.py")]
    assert (found.difference, of_tools) == (None, [8, 14])


def test_what_runs_before_parsing_counts_only_if_it_would_add_arguments(tmp_path):
    before = """
    if os.cpu_count() < 0: print('odd')
    if os.cpu_count() < 0:
        parser.add_argument('--odd')
    args ="""
    script = function(RATE).replace("\n    args =", before)
    assert gaps(report(tmp_path, script, LR)) == [(8, "never ran", "parser.add_argument('--odd')")]


def test_a_program_names_the_checks_that_stay_in_it(tmp_path):
    script = f"""
        import argparse, absent_torch
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument({RATE})
            args = parser.parse_args()
            world = absent_torch.init()
            args.lr *= world
            if args.lr:
                print("training")
        if __name__ == "__main__":
            main()
            print("done")
    """
    lack = "not run, as it is part of the program's work"
    assert gaps(report(tmp_path, script, LR)) == [(8, lack, "args.lr *= world")]


@pytest.mark.parametrize(
    "statement",
    [
        "os.umask(2)",
        "sys.path.append('x')",
        "sys.dont_write_bytecode = True",
        "logging.getLogger('a').setLevel(10)",
        "absent_torch.manual_seed(args.lr)",
    ],
)
def test_an_effect_that_is_not_compared_is_named(statement, tmp_path):
    script = function(RATE, after=statement).replace("import ", "import absent_torch, ", 1)
    assert gaps(report(tmp_path, script, LR)) == [(7, NOT_COMPARED, statement)]


def test_a_global_is_such_an_effect(tmp_path):
    found = report(tmp_path, function(RATE, after="global RATE\nRATE = args.lr"), LR)
    assert gaps(found) == [(8, NOT_COMPARED, "RATE = args.lr")]


def test_an_argument_that_was_never_accepted_is_named(tmp_path):
    found = same(tmp_path, RATE, GPUS, "'--old'", after="assert args.old is None")
    assert gaps(found) == [(7, "never given on a line that was accepted", "--old")]
    assert not found.lacks_evidence


def test_a_value_that_neither_side_repeats_is_named(tmp_path):
    script = function("'--name', default=os.getpid()", RATE)
    name = {"type": "string", "x-default": "os.getpid()"}
    lack = "differs from run to run, so its value is not compared"
    assert gaps(report(tmp_path, script, {"name": name, **LR})) == [(5, lack, "name")]
    assert report(tmp_path, script, {"name": {**name, "x-default": "7"}, **LR}).difference


@pytest.mark.parametrize(
    ("change", "word"),
    [("os.path.expanduser(args.out)", "~/x"), ("args.out.rstrip('/')", "a/")],
)
def test_a_call_on_a_path_gets_a_word_that_it_changes(change, word, tmp_path):
    found = against(tmp_path, function(OUT), function(OUT, after=f"args.out = {change}"))
    assert found.difference.case.argv == ("--out", word)


@pytest.mark.parametrize(
    ("after", "aspect"),
    [
        ("random.seed(args.gpus)", "the state of `random`"),
        ("logging.basicConfig(level=logging.INFO)", "the root logger"),
    ],
)
def test_the_seed_and_the_log_are_compared(after, aspect, tmp_path):
    found = against(tmp_path, function(GPUS), function(GPUS, after=after))
    assert [each.aspect for each in found.difference.mismatches] == [aspect]


def test_the_contents_of_a_file_are_compared(tmp_path):
    script = function(GPUS, after="with open('run.txt', 'w') as f: f.write(f'gpus {args.gpus}')")
    assert gaps(against(tmp_path, script, script)) == []
    (mismatch,) = against(tmp_path, script, script.replace("'gpus ", "'n ")).difference.mismatches
    assert (mismatch.aspect, mismatch.script) == ("the file run.txt", ["n 1"])


def test_a_file_of_words(tmp_path):
    script = function(RATE).replace("ArgumentParser()", "ArgumentParser(fromfile_prefix_chars='@')")
    assert report(tmp_path, script, LR).difference.case.argv == ("@words.txt",)


@pytest.mark.parametrize("draw", ["uuid.uuid4().hex", "str(time.time())"])
def test_one_draw_is_told_from_two(draw, tmp_path):
    twice = function(f"'--a', default={draw}", f"'--b', default={draw}")
    once = twice.replace(draw, "RUN").replace("def get", f"RUN = {draw}\ndef get")
    assert gaps(against(tmp_path, once, once)) == []
    (mismatch,) = against(tmp_path, twice, once).difference.mismatches
    assert (mismatch.script, mismatch.module) == (["a, b"], ["a", "b"])


def test_a_first_parser_whose_file_is_missing_hides_nothing(tmp_path):
    script = """
        import argparse, json
        def get_args():
            first = argparse.ArgumentParser(add_help=False)
            first.add_argument("--config", default="/no/such/config.json")
            early, rest = first.parse_known_args()
            with open(early.config) as file:
                defaults = json.load(file)
            parser = argparse.ArgumentParser()
            parser.add_argument("--clip", type=int, default=1)
            parser.set_defaults(**defaults)
            return parser.parse_args(rest)
    """
    assert against(tmp_path, script, script).difference is None
    found = against(tmp_path, script, script.replace("type=int", "type=float"))
    assert "--clip" in found.difference.case.argv


@pytest.mark.parametrize("folder", ["data", "/no/such/folder"])
def test_a_script_that_exits_unless_a_folder_exists(folder, tmp_path):
    check = f"if not os.path.isdir({folder!r}): sys.exit('no data')"
    late = function(RATE, after=f"{check}\nargs.lr *= 2")
    assert gaps(against(tmp_path, late, late)) == []
    assert against(tmp_path, late, late.replace("*= 2", "*= 3")).difference
    early = function(RATE).replace("def get", f"{check}\ndef get")
    found = report(tmp_path, early, LR)
    assert gaps(found) == []
    assert f"stops before it parses without the folder {folder}" in found.as_text()
    wrong = report(tmp_path, early.replace("0.1", "0.2"), LR)
    assert [each.aspect for each in wrong.difference.mismatches] == ["args.lr"]


@pytest.mark.parametrize(
    "before",
    [
        "RANK = int(os.environ['RANK']); assert RANK",
        "import absent_torch; assert absent_torch.cuda.is_available()",
        "import absent, types; assert issubclass(types.new_class('N', (absent.M,)), absent.M)",
        "import absent_torch, re; assert re.match('[0-9]', absent_torch.__version__)",
    ],
)
def test_what_else_a_script_may_need_before_it_parses(before, tmp_path):
    script = function(RATE).replace("    parser = ", f"    {before}\n    parser = ")
    found = report(tmp_path, script.replace("0.1", "0.2"), LR)
    assert [each.aspect for each in found.difference.mismatches] == ["args.lr"]


def test_help_for_an_empty_line(tmp_path):
    empty = (
        "    if len(sys.argv) == 1:\n        parser.print_help()\n        sys.exit(1)\n    args ="
    )
    script = function(RATE).replace("    args =", empty)
    assert against(tmp_path, script, script).difference is None
    assert report(tmp_path, script, LR).difference.case.argv == ()


def test_an_empty_exclusive_group_is_noted(tmp_path):
    group = "    parser.add_mutually_exclusive_group()\n    args ="
    found = report(tmp_path, function(RATE).replace("    args =", group), LR)
    assert (found.difference, found.tally.had_empty_group) == (None, True)


@pytest.mark.parametrize("nargs", ["'+'", "'*'", "2"])
def test_a_positional_list(nargs, tmp_path):
    script = function(f"'sizes', type=int, nargs={nargs}", after="args.sizes = args.sizes[::-1]")
    assert gaps(against(tmp_path, script, script)) == []
    assert against(tmp_path, script, script.replace("::-1", "::1")).difference


def test_an_argument_that_only_some_lines_have(tmp_path):
    early = """    if parser.parse_known_args()[0].gpus > 8:
        parser.add_argument('--shards', type=int, default=2)
    args ="""
    script = function(GPUS).replace("    args =", early)
    assert gaps(against(tmp_path, script, script)) == []
    found = against(
        tmp_path, script, script.replace("'--shards', type=int", "'--shards', type=abs")
    )
    assert "--shards" in found.difference.case.argv


@pytest.mark.thorough
def test_more_arguments_take_hardly_more_lines(tmp_path):
    def verified(count, changed=""):
        adds = [f"'--n{number}', type=int, default={number}" for number in range(count)]
        properties = {f"n{n}": {"type": "integer", "default": n} for n in range(count)}
        script = function(*adds).replace("-n70', type=int", f"-n70', type={changed or 'int'}")
        return verify(
            model_of(tmp_path, {**STOCK, "properties": properties}),
            resolve(str(write(tmp_path, script))),
        )

    few, many = verified(100), verified(400)
    assert (gaps(few), gaps(many), many.untested.arguments) == ([], [], 400)
    assert many.tally.lines < 1.2 * few.tally.lines
    assert verified(100, "float").difference.case.argv[0] == "--n70"


def test_the_lines_do_not_depend_on_the_cores(tmp_path, monkeypatch):
    script = function(RATE, GPUS, OUT, after="if args.gpus * 3 > 11: args.out = args.out.upper()")
    module, texts = imported(tmp_path, script), []
    for cores in 1, 6:
        monkeypatch.setattr("argsmith.verify.pool.cores", lambda cores=cores: cores)
        texts.append(verify(module, resolve(str(tmp_path / "train.py"))).as_text())
    assert texts[0] == texts[1]


def test_a_function_that_no_longer_returns_its_namespace_is_named(tmp_path):
    found = against(tmp_path, function(RATE), function(RATE).replace("return args", "pass"))
    assert gaps(found) == [(3, "its result is not compared with the module's", "get_args")]


def test_words_of_the_code_go_into_a_json_object(tmp_path):
    add = "'--norm', type=json.loads, default={'name': 'batch'}"
    after = "if args.norm['name'] == 'group' or 'eps' in args.norm: args.lr = 0"
    script = function(RATE, add, after=after).replace("import ", "import json, ", 1)
    assert gaps(against(tmp_path, script, script)) == []


def test_an_argument_that_depends_on_a_version(tmp_path):
    old = """    if int(absent_torch.__version__.split('.')[0]) == 1:
        parser.add_argument('--local_rank', required=True)
    args ="""
    script = (
        function(RATE).replace("    args =", old).replace("import ", "import absent_torch, ", 1)
    )
    assert [line for line, _, _ in gaps(against(tmp_path, script, script))] == [7]


@pytest.mark.parametrize(
    ("test", "changed"),
    [("args.gpus > 64", "args.gpus >= 64"), ("args.gpus in (3, 5)", "args.gpus in (3, 5, 70)")],
)
@pytest.mark.thorough
def test_a_limit_is_tried_where_the_statement_makes_a_difference(test, changed, tmp_path):
    script = function(RATE, GPUS, NODES, after=f"if {test}: args.lr *= args.nodes")
    assert against(tmp_path, script, script.replace(test, changed)).difference
    assert against(tmp_path, script.replace(test, changed), script).difference


TRUTH = """\
import argparse

def truth(word):
    if word.lower() in ("no", "off"):
        return False
    if word.lower() in ("yes", "on"):
        return True
    raise ValueError(word)

def get_args():
    parser = argparse.ArgumentParser()
    parser.add_argument("--amp", type=truth)
    return parser.parse_args()
"""


def test_each_constant_of_a_converter_is_tried_in_the_other_case(tmp_path):
    found = against(tmp_path, TRUTH, TRUTH.replace('word.lower() in ("no"', 'word in ("no"'))
    assert found.difference.case.argv in (("--amp", "NO"), ("--amp", "OFF"))


ALWAYS_A_FILE = """\
import argparse, json, os

def get_args():
    first = argparse.ArgumentParser(add_help=False)
    first.add_argument("--preset", default="small")
    early, rest = first.parse_known_args()
    parser = argparse.ArgumentParser()
    parser.add_argument("--lr", type=float, default=0.1)
    with open(os.path.join(os.path.dirname(__file__), "presets.json")) as file:
        settings = json.load(file)[early.preset]
    parser.set_defaults(**settings)
    return parser.parse_args(rest)
"""


def test_a_default_that_differs_but_is_always_replaced_is_named(tmp_path):
    write(tmp_path, '{"small": {"lr": 0.5}, "very-large": {}}', "presets.json")
    hidden = (8, "the schema has another default, which no line used", "--lr")
    assert hidden not in gaps(against(tmp_path, ALWAYS_A_FILE, ALWAYS_A_FILE))
    assert hidden in gaps(against(tmp_path, ALWAYS_A_FILE, ALWAYS_A_FILE.replace("0.1", "0.2")))


def test_an_exported_function_that_only_the_top_level_calls_is_named(tmp_path):
    script = function(RATE) + "\nif __name__ == '__main__':\n    args = get_args()\n"
    found = against(tmp_path, script, script.replace("return args", "pass"))
    assert (3, "its result is not compared with the module's", "get_args") in gaps(found)


def test_a_switch_with_which_only_the_script_fails_is_a_difference(tmp_path):
    script = function(RATE).replace("get_args()", "get_args(more=False)")
    script = script.replace("    args =", f"    if more: parser.add_argument({GPUS})\n    args =")
    found = against(tmp_path, script, script.replace("if more: parser.", "if more: group."))
    assert found.difference.case.kwargs == {"more": True}


@pytest.mark.parametrize(
    ("after", "old", "new"),
    [
        ("if args.out not in {'runs', 'a', 'bc'}: raise ValueError", "'bc'", "'bcx'"),
        ("logging.info('parsed')\nargs.gpus += 1", "logging.info('parsed')", "pass"),
        (
            (
                "if args.gpus > 1 and args.out == 'x': raise ValueError\n"
                "if args.gpus > 1 and args.nodes != 77: raise ValueError"
            ),
            "args.gpus > 1 and args.out",
            "args.gpus > 2 and args.out",
        ),
    ],
)
def test_a_small_change_is_found(after, old, new, tmp_path):
    script = function(GPUS, NODES, OUT, after=after)
    assert against(tmp_path, script, script.replace(old, new)).difference


def test_a_list_with_repeats_is_tried_where_a_set_is_made_of_it(tmp_path):
    after = "if len(set(args.ids)) == 5: args.ids = None"
    script = function("'--ids', type=int, nargs='+', default=[0]", after=after)
    assert against(tmp_path, script, script.replace("set(args.ids)", "args.ids")).difference


def test_a_parameter_that_the_schema_lacks_is_named(tmp_path):
    script = function(RATE).replace("get_args()", "get_args(known=False)")
    choice = "parser.parse_known_args()[1] if known else parser.parse_args()"
    found = report(tmp_path, script.replace("parser.parse_args()", choice), LR)
    assert gaps(found) == [(6, "tried with one value only, as the schema lacks it", "known")]
