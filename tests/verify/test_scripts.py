"""Scripts as people write them: every kind of entry point, missing imports, and side effects."""

import socket
import sys

import pytest

from argsmith.diagnostics import BadInput
from argsmith.execution.observer.protocol import Case, Subject
from argsmith.scripts import resolve
from argsmith.verify import verify
from argsmith.verify.observing import Observer
from support import needs
from support.project import model_of
from support.tiers import tiered
from verify.scripts import ADD_LR, LR, STOCK, against, function, report, write

RATE = "'--lr', type=float, default=0.1"
NEW = f"parser = argparse.ArgumentParser(); {ADD_LR}"
INIT = "super().__init__()"
TRAIN = "def train(args):\n    while True: pass\n"

# A script, its ENTRY, and the schema's exports.
ENTRIES = {
    "namespace": (
        f"def get():\n    {NEW}\n    return parser.parse_args()",
        "get",
        {"get": "parse"},
    ),
    "tuple": (
        f"def get():\n    {NEW}\n    args = parser.parse_args()\n    return args, []",
        "get",
        {},
    ),
    "parser": (f"def get():\n    {NEW}\n    return parser", "get", {"get": "build"}),
    "passed parser": (f"def add(parser):\n    {ADD_LR}", "add", {"add": "build"}),
    "class": (
        f"class P(argparse.ArgumentParser):\n    def __init__(parser):\n        {INIT}; {ADD_LR}",
        "P",
        {"P": "class"},
    ),
    "method": (
        f"class O:\n    def get(self):\n        {NEW}\n        return parser.parse_args()",
        "O.get",
        {},
    ),
    "main": (
        f"{TRAIN}def main():\n    {NEW}\n    args = parser.parse_args()\n    train(args)",
        "main",
        {},
    ),
    "module": (f"{TRAIN}{NEW}\nargs = parser.parse_args()\ntrain(args)", "", {}),
    "guard": (
        f"{TRAIN}if __name__ == '__main__':\n    {NEW}\n    train(parser.parse_args())",
        "",
        {},
    ),
}


@pytest.mark.parametrize("kind", ENTRIES)
def test_each_kind_of_entry_point(kind, tmp_path):
    text, entry, exports = ENTRIES[kind]
    script, more = f"import argparse\n{text}\n", {"x-exports": exports}
    assert report(tmp_path, script, LR, entry, more).difference is None
    wrong = report(tmp_path, script.replace("0.1", "0.2"), LR, entry, more)
    assert [m.aspect for m in wrong.difference.mismatches] == ["args.lr"]


def test_the_post_processing_of_a_main_counts(tmp_path):
    script = f"import argparse\n{TRAIN}{NEW}\nargs = parser.parse_args()\nargs.lr *= 2\ntrain(args)"
    assert report(tmp_path, script, LR).difference
    steps = {"x-steps": [{"set": "args.lr", "to": "args.lr * 2"}]}
    assert report(tmp_path, script, LR, more=steps).difference is None


HEAVY = """
    import argparse
    import absent_torch as torch
    import absent_torch.nn.functional as F
    from absent_vision import models, transforms
    from .layers import SIZE
    try:
        import absent_fast_json as json
    except ImportError:
        import json

    @torch.no_grad()
    class Net(torch.nn.Module, flavour=1): ...

    def get_args():
        parser = argparse.ArgumentParser()
        parser.add_argument("--size", type=int, default=json.loads(SIZE))
        args = parser.parse_args()
        args.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        return args
"""


@pytest.mark.parametrize("python", tiered(["3.8", "current", "newest"], quick=["3.8"]))
def test_missing_imports_get_stand_ins(python, tmp_path):
    known = {"current": sys.executable, "newest": needs.newest_python()}
    python = known.get(python) or needs.python(python)
    write(tmp_path, "import absent_torch\nA, B = absent_torch.pair()\nSIZE = '3'", "app/layers.py")
    script = resolve(str(write(tmp_path, HEAVY, "app/train.py")), tmp_path)

    def verified(device):
        properties = {"size": {"type": "integer", "default": 3}, "device": {"readOnly": True}}
        steps = [{"set": "args.device", "to": f"torch.device({device})"}]
        schema = {"properties": properties, "x-imports": {"torch": "absent_torch"}}
        return verify(
            model_of(tmp_path, {**STOCK, **schema, "x-steps": steps}), script, python=python
        )

    same = verified("'cuda' if torch.cuda.is_available() else 'cpu'")
    assert same.difference is None
    assert "missing imports: absent_torch, absent_vision\n" in same.as_text()
    assert "layers.py:2 (ValueError" in same.as_text()
    assert verified("'cpu'").difference.case.stand_ins_true


@pytest.mark.parametrize(
    "script",
    [
        function(RATE, after="assert args.lr != 9"),
        f"import argparse\n{NEW}\nargs = parser.parse_args()\nassert args.lr != 9",
    ],
)
def test_stand_ins_do_not_hide_the_errors_of_the_script(script, tmp_path):
    script = f"import absent_torch\n{script}"
    assert report(tmp_path, script, LR).difference.case.argv == ("--lr", "9")
    steps = [{"require": "args.lr != 9", "raise": "AssertionError"}]
    assert report(tmp_path, script, LR, more={"x-steps": steps}).difference is None


def test_stand_ins_do_not_hide_a_bad_variable(tmp_path):
    rank = "int(os.environ.get('RANK', '0'))"
    script = f"import os, absent_torch\nRANK = {rank}\n" + function("'-r', type=int, default=RANK")
    properties = {"r": {"type": "integer", "x-flags": ["-r"], "x-default": rank}}
    found = report(tmp_path, script, properties)
    assert (found.difference, found.tally.skipped) == (None, {})


def test_a_parser_that_runs_first_has_its_own_usage_block(tmp_path):
    first = "first = argparse.ArgumentParser(add_help=False); first.add_argument('-c')"
    script = function("'-c'", RATE).replace("():", f"():\n    {first}; first.parse_known_args()", 1)
    found = report(tmp_path, script, {"c": {"type": "string", "x-flags": ["-c"]}, **LR})
    assert (found.difference, found.tally.early_usage) == (None, True)


def test_a_copy_of_a_parser_is_not_a_second_parser(tmp_path):
    script = f"""
        import argparse, copy
        class Copying(argparse.ArgumentParser):
            def parse_known_args(self, *given):
                return argparse.ArgumentParser.parse_known_args(copy.copy(self), *given)
        def get_args():
            parser = Copying(); {ADD_LR}
            return parser.parse_args()
    """
    subject = Subject.of_file(write(tmp_path, script), tmp_path)
    with Observer(subject) as observer:
        seen = observer.observe(Case(entry="get_args"), describe=True)
    assert (seen.accepted, seen.stage, len(seen.parsers)) == (True, 1, 1)


def test_a_variable_that_an_import_reads_is_no_false_alarm(tmp_path):
    write(tmp_path, "import os\nRANK = os.environ.get('RANK', '0')", "settings.py")
    script = "import settings\n" + function("'--rank', default=settings.RANK")
    properties = {"rank": {"type": "string", "x-default": "os.environ.get('RANK', '0')"}}
    assert report(tmp_path, script, properties).difference is None


@pytest.mark.parametrize(
    "action",
    [
        "shutil.rmtree(KEEP)",
        "os.remove(KEEP + '/model.pt')",
        "open(KEEP + '/model.pt', 'w')",
        "os.rename(KEEP, 'here')",
        "os.makedirs(KEEP + '/new/deep')",
    ],
)
def test_files_outside_the_scratch_folder_are_safe(action, tmp_path):
    kept = write(tmp_path, "weights", "keep/model.pt")
    found = report(tmp_path, f"KEEP = {str(kept.parent)!r}\n" + function(RATE, after=action), LR)
    assert found.difference
    assert (list(kept.parent.iterdir()), kept.read_text()) == ([kept], "weights")
    assert not list(tmp_path.rglob("__pycache__"))


def test_the_script_connects_to_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        after = f"import socket; socket.socket().connect({server.getsockname()})"
        found = report(tmp_path, function(RATE, after=after), LR)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert "off the network" in found.as_text()


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (function(RATE, after="while True: pass"), "timed out after 0.5 s"),
        (function(RATE, after="os._exit(3)"), "crashed"),
        (
            "\n1 / 0\n" + function(RATE),
            r"raises ZeroDivisionError: division by zero at .*train.py:2",
        ),
    ],
)
def test_a_script_that_cannot_be_observed_is_bad_input(script, message, tmp_path):
    with pytest.raises(BadInput, match=message):
        report(tmp_path, script, LR, time_limit=0.5 if "while" in script else 20)


def test_a_script_that_reads_or_floods_the_standard_streams(tmp_path):
    script = "import os, sys\nos.write(1, b'x' * 200000)\nsys.stdin.read()\n" + function(RATE)
    assert report(tmp_path, script, LR).difference is None


def test_a_lazy_import(tmp_path):
    python = needs.python("3.15")
    write(tmp_path, "lazy import json\nlazy from absent_torch import nn\nLR = 0.1", "settings.py")
    script = "import settings\n" + function("'--lr', type=float, default=settings.LR")
    assert report(tmp_path, script, LR, python=python).difference is None


@pytest.mark.parametrize(
    "read",
    ["sys.argv[1:]", "list(sys.argv)[1:]", "([] + sys.argv)[1:]", "[*sys.argv][1:]"],
)
def test_words_that_are_read_before_the_parser_is_built(read, tmp_path):
    script = function(RATE, after="assert args.lr != 9").replace(
        "parse_args()", "parse_args(WORDS)"
    )
    found = report(tmp_path, script.replace("def get", f"WORDS = {read}\ndef get"), LR)
    assert found.difference.case.argv == ("--lr", "9")


def test_a_function_that_is_exported_is_compared_whole(tmp_path):
    script = function(
        RATE, after="names = sorted(vars(args))\nprint(names)\nargs.lr *= len(names) + 1"
    )
    script = script.replace("return args", "return args, names")
    assert report(tmp_path, script, LR, more={"x-exports": {"get_args": "parse"}}).difference


def test_f_strings_reach_an_older_python_in_a_form_that_it_reads(tmp_path):
    after = """
        args.name = f"{'-'.join([str(args.lr), 'a'])!r:>{9}} {f'{args.lr:.1f}'}\\n{{}}"
        if f"{args.lr}" == "3.0": parser.error(f"{ {'a': 1}['a'] }")
    """
    script = function("'--lr', type=float, default=0.1", after=after)
    found = against(tmp_path, script, script, python=needs.python("3.8"))
    assert found.difference is None and found.tally.accepted > 3
    wrong = against(tmp_path, script, script.replace("{9}", "{10}"), python=needs.python("3.8"))
    assert wrong.difference.mismatches[0].aspect == "args.name"


def test_a_python_that_cannot_read_the_script_says_why(tmp_path):
    script = function("'--lr'", after="match args.lr:\n    case _: pass")
    with pytest.raises(BadInput, match=r"could not load .*train\.py: SyntaxError"):
        report(tmp_path, script, {"lr": {"type": "string"}}, python=needs.python("3.8"))
