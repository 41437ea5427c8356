"""One repository whose scripts use each other, from the first look to the second run."""

import json
import tomllib

import pytest

from support import adopting, scanning

SHARED = """\
    parser.add_argument("--seed", type=int, default=0, help="Seed of the run.")
    parser.add_argument("--epochs", type=int, default={epochs})
    parser.add_argument("--device", type=device, default="cuda", help="(default: %(default)s)")
"""
DEVICE = """
def device(word):
    return word.lower()
"""
FILES = {
    "pretrain.py": f"""\
import argparse

{DEVICE}

def get_args_parser():
    parser = argparse.ArgumentParser("pretrain", add_help=False)
    parser.add_argument("--mask", type=float, default=0.75)
{SHARED.format(epochs=400)}\
    group = parser.add_argument_group("data")
    group.add_argument("--data", required=True)
    return parser


if __name__ == "__main__":
    print(get_args_parser().parse_args())
""",
    "finetune.py": f"""\
import argparse

{DEVICE}

def get_args():
    parser = argparse.ArgumentParser()
{SHARED.format(epochs=50)}\
    parser.add_argument("--head", default="linear")
    args = parser.parse_args()
    args.name = f"{{args.head}}-{{args.seed}}"
    return args


if __name__ == "__main__":
    print(get_args())
""",
    "submit.py": """\
        import argparse

        import pretrain


        def parse_args():
            parent = pretrain.get_args_parser()
            parser = argparse.ArgumentParser("submit", parents=[parent])
            parser.add_argument("--nodes", type=int, default=2)
            args = parser.parse_args()
            args.gpus = 8 * args.nodes
            return args


        if __name__ == "__main__":
            print(parse_args())
        """,
    "notebook.py": """\
        from pretrain import get_args_parser
        from tools.export import get_args

        print(get_args_parser().parse_args(["--data", "x"]), get_args())
        """,
    "tools/export.py": adopting.TRAIN,
    "lib/__init__.py": "",
    "lib/names.py": "NAMES = ['a', 'b']\n",
    "lib/options.py": """\
        import argparse

        from .names import NAMES


        def get_options():
            parser = argparse.ArgumentParser()
            parser.add_argument("--name", choices=NAMES)
            return parser.parse_args()
        """,
    "run.py": "from lib.options import get_options\n\nprint(get_options())\n",
    "other/main.py": "import run  # a namesake\nrun.main()\n",
    "base_options.py": """\
        import argparse
        import importlib


        class BaseOptions:
            def initialize(self, parser):
                parser.add_argument("--model", default="lib.names")
                return parser

            def parse(self):
                parser = self.initialize(argparse.ArgumentParser())
                known, _ = parser.parse_known_args()
                getattr(importlib.import_module(known.model), "add_options", id)(parser)
                return parser.parse_args()
        """,
    "test_options.py": """\
        from base_options import BaseOptions


        class TestOptions(BaseOptions):
            def initialize(self, parser):
                parser = BaseOptions.initialize(self, parser)
                parser.add_argument("--results", default="results")
                return parser


        if __name__ == "__main__":
            print(TestOptions().parse())
        """,
    "README.md": """\
        ```sh
        python pretrain.py --data d --mask 0.5
        python submit.py --data d --node-count 4
        python finetune.py --head mlp
        python run.py --nmae a
        ```
        """,
    "pyproject.toml": '# Ours.\n[project]\nname  =  "vision"  # wide\n\n[tool.ruff]\nfix = true\n',
}


@pytest.fixture(scope="module")
def adopted(tmp_path_factory):
    return adopting.adopt(tmp_path_factory.mktemp("repository"), FILES)


def schema(adopted, name):
    return json.loads(adopted.text(f"schemas/{name}.json"))


@pytest.mark.parametrize(
    "line",
    [
        "pretrain.py --data d --seed 3",
        "pretrain.py --help",
        "submit.py --help",
        "submit.py --data d --nodes 4",
        "finetune.py --help",
        "finetune.py --head mlp",
        "notebook.py --lr 3",
        "tools/export.py --lr 3",
        "-m tools.export --lr 3",
        "run.py --name c",
        "test_options.py --results out --model lib",
    ],
)
def test_every_way_of_running_and_importing_the_scripts_still_works(adopted, line):
    assert adopted.same_run(*line.split())


def test_no_script_declares_an_argument_any_more(adopted):
    for name in "pretrain.py", "finetune.py", "submit.py", "tools/export.py", "lib/options.py":
        assert "argparse" not in adopted.text(name)
    for name in "base_options.py", "test_options.py":
        assert "add_argument(" not in adopted.text(name), adopted.printed


def test_a_parent_is_a_fragment_without_its_settings(adopted):
    reference = {"$ref": "common/pretrain.json"}
    assert schema(adopted, "pretrain.schema")["allOf"][0] == reference
    assert schema(adopted, "submit.schema")["allOf"][0] == reference
    assert "x-parser" not in schema(adopted, "common/pretrain")
    assert schema(adopted, "common/pretrain")["required"] == ["data"]


def test_an_argument_that_is_declared_alike_is_said_once(adopted):
    texts = [path.read_text() for path in (adopted.after / "schemas").rglob("*.json")]
    assert sum(text.count("Seed of the run.") for text in texts) == 1
    assert list(schema(adopted, "common/arguments")["$defs"]) == ["seed", "device"]
    assert sum(text.count("word.lower()") for text in texts) == 1
    assert sum(text.count("cuda") for text in texts) == 1


def test_an_import_that_is_only_for_other_files_says_so(adopted):
    assert adopted.text("lib/options.py").endswith("import get_options as get_options\n")


def test_only_the_modules_with_helpers_share_a_run_time(adopted):
    tables = tomllib.loads(adopted.text("pyproject.toml"))["tool"]["argsmith"]["vendor"]
    runtimes = {table["script"]: table["runtime"] for table in tables if "runtime" in table}
    assert runtimes == {"finetune.py": "_cli_runtime.py", "submit.py": "_cli_runtime.py"}


def test_the_rest_of_pyproject_is_kept(adopted):
    assert adopted.text("pyproject.toml").startswith(FILES["pyproject.toml"])


def test_generate_finds_everything_current(adopted):
    assert scanning.run(adopted.after, "generate", "--check")[0] == 0
    assert (adopted.after / ".pretrain.py.completions").is_file()


def test_scan_finds_the_same_stale_lines(adopted):
    for folder in adopted.before, adopted.after:
        report = scanning.scan(folder, {})
        assert [finding["line"] for finding in report["findings"]] == [3, 5]


def test_a_script_that_leaves_parsing_to_another_gets_its_table(adopted):
    assert "--name" in adopted.text(".run.py.completions")


def test_each_schema_names_the_script_to_run(adopted):
    assert schema(adopted, "export.schema")["x-parser"]["script"] == "tools/export.py"
    assert schema(adopted, "options.schema")["x-parser"]["script"] == "run.py"


def test_a_second_run_changes_nothing(adopted):
    before = adopting.snapshot(adopted.after)
    status, printed = scanning.run(adopted.after, "adopt", "--write")
    assert (status, adopting.snapshot(adopted.after)) == (0, before)
    assert "had a schema already" in printed


def test_the_report_warns_first_and_ends_with_what_to_do_next(adopted):
    first, *_ = adopted.printed.splitlines()
    assert "executes" in first
    assert "-def get_args_parser():" in adopted.printed
    arguments, left, verdict, untested = adopted.row("submit.py")
    assert (arguments, left, verdict.split()[0], untested) == ("6", "0", "same", "0")
    ending = adopted.printed.partition("Next:")[2]
    assert all(word in ending for word in ("argsmith scan", "pre-commit", "Tab"))


@pytest.mark.thorough
def test_subcommands_with_a_parent_share_it_within_and_between_scripts(tmp_path):
    commands = """\
        import argparse


        def make_parser():
            common = argparse.ArgumentParser(add_help=False)
            common.add_argument("--seed", type=int, help="Seed of the run.")
            parser = argparse.ArgumentParser()
            commands = parser.add_subparsers(dest="command")
            commands.add_parser("fit", parents=[common]).add_argument("--lr", type=float)
            commands.add_parser("test", parents=[common])
            return parser
        """
    tool = """\
        from commands import make_parser

        parser = make_parser()
        parser.add_argument("--quiet", action="store_true")
        print(parser.parse_args())
        """
    adopted = adopting.adopt(tmp_path, {"commands.py": commands, "tool.py": tool})
    texts = [path.read_text() for path in (adopted.after / "schemas").rglob("*.json")]
    assert sum(text.count("Seed of the run.") for text in texts) == 1
    assert adopted.same_run("tool.py", "fit", "--help")
