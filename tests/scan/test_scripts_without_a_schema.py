"""Scripts that are imported on the fly."""

import textwrap

import pytest

from support.scanning import found, scan

HEAD = "import argparse, sys\nparser = argparse.ArgumentParser()\n"
LR = 'parser.add_argument("--lr", type=float)\n'
PARSE = "args = parser.parse_args()\n"
FUNCTION = "def get_args():\n" + textwrap.indent(HEAD + LR + PARSE + "return args\n", "    ")
CLASS = """\
import argparse
class Options:
    def __init__(self):
        self.parser = argparse.ArgumentParser()
        self.parser.add_argument("--lr", type=float)
    def parse(self):
        return self.parser.parse_args()
"""
BOTH = ["bad-value x", "unknown-flag --bad"]


def scan_script(folder, script, words="--lr x --bad", **others):
    files = {f"{name}.py": text for name, text in others.items()}
    report = scan(folder, {"train.py": script, "job.sh": f"python train.py {words}\n", **files})
    return found(folder, report), report


@pytest.mark.parametrize(
    ("script", "module"),
    [
        (FUNCTION + "if __name__ == '__main__':\n    args = get_args()\n", ""),
        ("from opts import get_args\nargs = get_args()\n", FUNCTION),
        ("import opts as o\nargs = o.get_args()\n", FUNCTION),
        ("from opts import *\nargs = get_args()\n", FUNCTION),
        ("from opts import Options\nargs = Options().parse()\n", CLASS),
        ("from opts import args\n", HEAD + LR + PARSE),
        ("from opts import parser\n" + PARSE, HEAD + LR),
        (HEAD + LR + "import deepspeed\ndeepspeed.add_config_arguments(parser)\n" + PARSE, ""),
    ],
)
def test_the_parser_is_found_wherever_it_is_made(tmp_path, script, module):
    assert scan_script(tmp_path, script, opts=module)[0] == BOTH


def test_what_an_import_adds_to_another_module_counts(tmp_path):
    common = HEAD + "MODELS = {'a': 1}\n"
    zoo = "from common import MODELS, parser\nMODELS['b'] = 2\nparser.add_argument('--depth')\n"
    script = "from common import MODELS, parser\nimport zoo\n"
    script += "parser.add_argument('--model', choices=list(MODELS))\n" + PARSE
    words = "--depth 3 --model b --bad"
    assert scan_script(tmp_path, script, words, common=common, zoo=zoo)[0] == ["unknown-flag --bad"]


def test_choices_from_a_registry_are_not_known(tmp_path):
    registry = "MODELS = {'a': 1}\ndef register(model):\n    MODELS[model.__name__] = model\n"
    zoo = "from registry import register\n@register\ndef b(): ...\n"
    script = HEAD + "from registry import MODELS\nimport zoo\n"
    script += "parser.add_argument('--model', choices=list(MODELS))\n" + PARSE
    words, _ = scan_script(tmp_path, script, "--model b --bad", registry=registry, zoo=zoo)
    assert words == ["unknown-flag --bad"]


EXITING = """\
class Show(argparse.Action):
    def __call__(self, parser, args, values, flag):
        parser.exit()
parser.add_argument("--show", action=Show, nargs=0)
"""


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (EXITING, "--show"),
        ("if '--list' in sys.argv:\n    sys.exit()\n", "--list"),
        ("if len(sys.argv) == 1:\n    sys.exit(parser.print_help())\n", ""),
    ],
)
def test_a_script_may_act_before_it_asks_for_anything(tmp_path, code, words):
    script = HEAD + LR + 'parser.add_argument("--data", required=True)\n' + code + PARSE
    assert scan_script(tmp_path, script, words)[0] == []
    assert scan_script(tmp_path, script, "--lr 1")[0] == ["missing train.py"]


def test_the_flags_that_deepspeed_adds_are_known(tmp_path):
    adding = "import deepspeed\nparser = deepspeed.add_config_arguments(parser)\n"
    own = 'parser.add_argument("--deepspeed_a")\nparser.add_argument("--deepspeed_b")\n'
    words = "--deepspeed --deepspeed_config a.json"
    assert scan_script(tmp_path, HEAD + own + adding + PARSE, words)[0] == []


@pytest.mark.parametrize(
    "ending",
    [
        "import other\nother.add_arguments(parser)\n" + PARSE,
        "import other\nfor name in other.names():\n    parser.add_argument(name)\n" + PARSE,
        "args, rest = parser.parse_known_args()\nlaunch(rest)\n",
        "args, _ = parser.parse_known_args()\nimport other\nother.read(sys.argv)\n",
    ],
)
def test_an_unknown_flag_is_no_finding_if_the_script_may_take_it(tmp_path, ending):
    words, report = scan_script(tmp_path, HEAD + LR + ending)
    assert words == ["bad-value x"]
    assert [each["all_flags"] for each in report["checked"]] == [False]


@pytest.mark.parametrize(
    "ending",
    [
        "args, _ = parser.parse_known_args()\n",
        "args = parser.parse_known_args(sys.argv[1:])[0]\n",
        "args, unknown = parser.parse_known_args()\nprint(unknown)\n",
    ],
)
def test_a_flag_that_is_dropped_is_a_finding(tmp_path, ending):
    assert scan_script(tmp_path, HEAD + LR + ending)[0] == ["bad-value x", "dropped --bad"]


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (HEAD + LR + "args = parser.parse_args(sys.argv[2:])\n", "changes its command line"),
        (HEAD + LR + "sys.argv.remove('--bad')\n" + PARSE, "changes its command line"),
        (HEAD + LR + "args = parser.parse_args([])\n", "no argparse parser"),
        (FUNCTION + "import fire\nfire.Fire()\n", "no argparse parser"),
        ("print 'Python 2'\n", "no argparse parser"),
    ],
)
def test_a_script_that_cannot_be_judged_is_skipped(tmp_path, script, reason):
    words, report = scan_script(tmp_path, script)
    assert words == [] and reason in report["skipped"][0]["reason"]


def test_nothing_is_run(tmp_path):
    trap = "open('ran', 'w').close()"
    script = f"""{HEAD}{trap}
import helper
def convert(word):
    {trap}
parser.add_argument("--a", type=convert)
parser.add_argument("--b", type=helper.convert, default=helper.convert(1))
parser.add_argument("--c", type=argparse.FileType("w"))
parser.add_argument("--d", type=lambda word: {trap})
{PARSE}args.a = {trap}
"""
    words = "--a 1 --b $(touch ran) --c ran --d 1 --bad; touch ran"
    assert scan_script(tmp_path, script, words, helper=trap)[0] == ["unknown-flag --bad"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("converter", "word", "expected"),
    [
        ("lambda s: s.lower().replace('org/', '')", "ORG/small", []),
        ("lambda s: s.lower().replace('org/', '')", "org/tiny", ["bad-value org/tiny"]),
        ("str.lower", "SMALL", []),
        ("lambda s: NAMES[s]", "tiny", []),
    ],
)
def test_choices_after_a_converter(tmp_path, converter, word, expected):
    model = f'NAMES = {{}}\nparser.add_argument("--model", type={converter}, choices=["small"])\n'
    assert scan_script(tmp_path, HEAD + model + PARSE, f"--model {word}")[0] == expected


def test_a_path_is_any_word(tmp_path):
    script = HEAD + 'import pathlib\nparser.add_argument("--out", type=pathlib.Path)\n' + PARSE
    assert scan_script(tmp_path, script, "--out runs --bad")[0] == ["unknown-flag --bad"]


COMMANDS = """\
commands = parser.add_subparsers(dest="command", required=True)
fit = commands.add_parser("fit")
fit.add_argument("data")
fit.add_argument("--epochs", type=int)
"""


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("--lr 1 fit d --epochs 2", []),
        ("fit $DATA", []),
        ("$COMMAND --anything", []),
        ("$FLAGS fit d", []),
        ("fit", ["missing train.py"]),
        ("", ["missing train.py"]),
        ("fitt d", ["unknown-command fitt"]),
        ("fit d --epochs x --lr 1", ["bad-value x", "unknown-flag --lr"]),
        ("--bad 1 fit d", ["unknown-flag --bad"]),
    ],
)
def test_subcommands(tmp_path, words, expected):
    assert scan_script(tmp_path, HEAD + LR + COMMANDS + PARSE, words)[0] == expected


def test_a_first_parser_takes_its_own_flags(tmp_path):
    first = """\
first = argparse.ArgumentParser(add_help=False)
first.add_argument("-c", "--config")
early, rest = first.parse_known_args()
args = parser.parse_args(rest)
"""
    assert scan_script(tmp_path, HEAD + LR + first, "-c a.yaml --lr x --bad")[0] == BOTH


def test_a_launcher_gives_the_local_rank(tmp_path):
    script = HEAD + 'parser.add_argument("--local_rank", required=True)\n' + PARSE
    assert scan_script(tmp_path, script, "")[0] == []


def test_exclusive_flags_and_ambiguous_abbreviations(tmp_path):
    group = "group = parser.add_mutually_exclusive_group()\n"
    flags = 'group.add_argument("--gpu")\ngroup.add_argument("--gpus")\n'
    script = HEAD + group + flags + PARSE
    assert scan_script(tmp_path, script, "--gpu $A --gpus $B")[0] == ["rule --gpus"]
    assert scan_script(tmp_path, script, "--gp 1")[0] == ["ambiguous-flag --gp"]


def test_a_script_with_no_arguments(tmp_path):
    assert scan_script(tmp_path, HEAD + PARSE, "--bad")[0] == ["unknown-flag --bad"]
