"""Each way of writing a parser: the edit is the expected one, and the script runs as it did."""

import textwrap

import pytest

from support import adopting, scanning

pytestmark = pytest.mark.thorough

# For each script: how it is, how it should be, and command lines to run both on.
KINDS = {
    "whole_function": (
        '''\
        # Licence: all yours.
        import argparse
        import os

        DEFAULT_LR = 0.1


        def positive(word):
            if int(word) < 1:
                raise argparse.ArgumentTypeError("too small")
            return int(word)


        def get_args():
            """Parse the command line."""
            parser = argparse.ArgumentParser()
            # The optimizer.
            parser.add_argument("--lr", type=float, default=DEFAULT_LR)
            parser.add_argument("--epochs", type=positive, default=3)
            args = parser.parse_args()
            args.lr *= args.epochs
            return args


        if __name__ == "__main__":
            print(get_args(), os.sep)
        ''',
        """\
        # Licence: all yours.
        import os
        from whole_function_cli import get_args


        if __name__ == "__main__":
            print(get_args(), os.sep)
        """,
        ["--epochs 4", "--epochs 0"],
    ),
    "top_level": (
        """\
        import argparse
        import sys

        parser = argparse.ArgumentParser()
        for name in ["width", "height"]:
            parser.add_argument(f"--{name}", type=int, default=2)
        opt = parser.parse_args()  # the options
        opt.area = opt.width * opt.height

        print(opt, file=sys.stdout)
        """,
        """\
        import sys
        from top_level_cli import parse_args

        opt = parse_args()  # the options

        print(opt, file=sys.stdout)
        """,
        ["--width 5"],
    ),
    "global_parser": (
        """\
        import argparse

        parser = argparse.ArgumentParser()
        group = parser.add_argument_group("data")
        group.add_argument("--data")


        def check(args):
            if args.data == "nothing":
                parser.error("no data")


        def main():
            args = parser.parse_args()
            [check][0](args)


        if __name__ == "__main__":
            main()
        """,
        """\
        from global_parser_cli import build_parser

        parser = build_parser()


        def check(args):
            if args.data == "nothing":
                parser.error("no data")


        def main():
            args = parser.parse_args()
            [check][0](args)


        if __name__ == "__main__":
            main()
        """,
        ["--data nothing", "--help"],
    ),
    "step_left_behind": (
        """\
        import argparse


        def parse_args():
            parser = argparse.ArgumentParser()
            parser.add_argument("--size", type=int, default=5)
            parser.add_argument("--seed", type=int, default=1)
            args = parser.parse_args()
            args.double = 2 * args.seed
            while args.size % 4:
                args.size += 1
            args.double += 1
            return args


        print(parse_args())
        """,
        """\
        from step_left_behind_cli import parse_args as parse_args_from_schema


        def parse_args():
            args = parse_args_from_schema()
            while args.size % 4:
                args.size += 1
            args.double += 1
            return args


        print(parse_args())
        """,
        ["--size 6"],
    ),
    "action_left_behind": (
        """\
        import argparse


        class Shout(argparse.Action):
            def __call__(self, parser, namespace, values, option_string=None):
                print(option_string, values)
                namespace.shouted = True


        parser = argparse.ArgumentParser()
        parser.add_argument("--lr", type=float)
        parser.add_argument("--seed", type=int)
        parser.add_argument("--data")
        loud = parser.add_argument_group("loud")
        loud.add_argument("--shout", action=Shout)
        print(parser.parse_args())
        """,
        """\
        import argparse
        from action_left_behind_cli import build_parser


        class Shout(argparse.Action):
            def __call__(self, parser, namespace, values, option_string=None):
                print(option_string, values)
                namespace.shouted = True


        parser = build_parser()
        loud = parser.add_argument_group("loud")
        loud.add_argument("--shout", action=Shout)
        print(parser.parse_args())
        """,
        ["--shout hey --seed 1", "--help"],
    ),
    "caller_decides_help": (
        """\
        import argparse


        def get_args_parser(add_help=True):
            parser = argparse.ArgumentParser(add_help=add_help)
            parser.add_argument("--lr", type=float, default=0.1)
            return parser


        if __name__ == "__main__":
            print(get_args_parser().parse_args(), get_args_parser(add_help=False).format_usage())
        """,
        """\
        import argparse
        from caller_decides_help_cli import add_arguments


        def get_args_parser(add_help=True):
            parser = argparse.ArgumentParser(add_help=add_help)
            add_arguments(parser)
            return parser


        if __name__ == "__main__":
            print(get_args_parser().parse_args(), get_args_parser(add_help=False).format_usage())
        """,
        ["--lr 1", "--help"],
    ),
    "words_by_keyword": (
        """\
        import argparse


        def read(input_args=None):
            parser = argparse.ArgumentParser()
            parser.add_argument("--lr", type=float, default=0.1)
            return parser.parse_args(input_args)


        print(read(), read(input_args=["--lr", "3"]))
        """,
        """\
        from words_by_keyword_cli import parse_args


        def read(input_args=None):
            return parse_args(input_args)


        print(read(), read(input_args=["--lr", "3"]))
        """,
        ["--lr 1"],
    ),
    "options_class": (
        """\
        import argparse
        import os

        HERE = os.path.dirname(__file__)


        class Options:
            def __init__(self):
                self.parser = argparse.ArgumentParser()
                self.parser.add_argument("--data", default=os.path.join(HERE, "data"))

            def parse(self):
                self.options = self.parser.parse_args()
                return self.options


        print(Options().parse())
        """,
        """\
        import os
        from options_class_cli import build_parser


        class Options:
            def __init__(self):
                self.parser = build_parser()

            def parse(self):
                self.options = self.parser.parse_args()
                return self.options


        print(Options().parse())
        """,
        [""],
    ),
    "handlers": (
        """\
        import argparse


        def fit(args):
            while args.epochs:
                args.epochs -= 1
                print("fit", GREETING)


        def show(args):
            print("show")


        def main():
            parser = argparse.ArgumentParser()
            commands = parser.add_subparsers(required=True)
            fitting = commands.add_parser("fit")
            fitting.add_argument("--epochs", type=int, default=1)
            fitting.set_defaults(run=fit)
            commands.add_parser("show").set_defaults(run=show)
            args = parser.parse_args()
            args.run(args)


        if __name__ == "__main__":
            GREETING = "hello"
            main()
        """,
        """\
        from handlers_cli import parse_args


        def fit(args):
            while args.epochs:
                args.epochs -= 1
                print("fit", GREETING)


        def show(args):
            print("show")


        def main():
            args = parse_args(fit=fit, show=show)
            args.run(args)


        if __name__ == "__main__":
            GREETING = "hello"
            main()
        """,
        ["fit --epochs 2", "show", ""],
    ),
    "own_enum": (
        """\
        import argparse
        import enum


        class Mode(enum.Enum):
            FAST = "fast"
            SLOW = "slow"


        parser = argparse.ArgumentParser()
        parser.add_argument("--mode", type=Mode, default=Mode.FAST)
        args = parser.parse_args()
        print(args.mode is Mode.SLOW)
        """,
        """\
        import enum
        from own_enum_cli import Mode, parse_args


        args = parse_args()
        print(args.mode is Mode.SLOW)
        """,
        ["--mode slow"],
    ),
    "enum_with_methods": (
        """\
        import argparse
        import enum


        class Mode(enum.Enum):
            FAST = "fast"
            SLOW = "slow"

            def __str__(self):
                return self.value


        if __name__ == "__main__":
            parser = argparse.ArgumentParser()
            parser.add_argument("--mode", type=Mode, default="fast")
            args = parser.parse_args()
            print(args.mode is Mode.SLOW)
        """,
        """\
        import enum
        from enum_with_methods_cli import parse_args


        class Mode(enum.Enum):
            FAST = "fast"
            SLOW = "slow"

            def __str__(self):
                return self.value


        if __name__ == "__main__":
            args = parse_args(Mode=Mode)
            print(args.mode is Mode.SLOW)
        """,
        ["--mode slow"],
    ),
    "config_first": (
        """\
        import argparse
        import json

        early = parser = argparse.ArgumentParser(add_help=False)
        parser.add_argument("--config")

        parser = argparse.ArgumentParser()
        parser.add_argument("--lr", type=float, default=0.1)


        def parse():
            known, rest = early.parse_known_args()
            if known.config:
                with open(known.config) as file:
                    parser.set_defaults(**json.load(file))
            args = parser.parse_args(rest)
            return args, json.dumps(vars(args))


        print(parse())
        """,
        """\
        import json
        from config_first_cli import build_parser

        parser = build_parser()


        def parse():
            args = parser.parse_args()
            return args, json.dumps(vars(args))


        print(parse())
        """,
        ["--config config.json", "--config config.json --lr 2"],
    ),
    "effect_after_parsing": (
        """\
        import argparse
        import logging

        # This one is optional,
        # before the edit and after it.

        try:
            import accelerator
        except ImportError:
            accelerator = None


        def get_args():
            parser = argparse.ArgumentParser()
            parser.add_argument("--seed", type=int, default=1)
            args = parser.parse_args()
            args.seed += 1
            logging.basicConfig(format="%(funcName)s %(message)s")
            logging.getLogger().error(accelerator)
            return args


        if __name__ == "__main__":
            print(get_args())
        """,
        """\
        import logging
        from effect_after_parsing_cli import parse_args

        # This one is optional,
        # before the edit and after it.

        try:
            import accelerator
        except ImportError:
            accelerator = None


        def get_args():
            args = parse_args()
            logging.basicConfig(format="%(funcName)s %(message)s")
            logging.getLogger().error(accelerator)
            return args


        if __name__ == "__main__":
            print(get_args())
        """,
        ["--seed 2"],
    ),
    "work_with_checks": (
        """\
        import argparse


        def score(name):
            print(len(name))


        parser = argparse.ArgumentParser()
        parser.add_argument("--names", nargs="+", default=["a"])
        args = parser.parse_args()
        assert len(args.names) < 3
        for name in args.names:
            assert name.islower()
            score(name)
        """,
        """\
        from work_with_checks_cli import parse_args


        def score(name):
            print(len(name))


        args = parse_args()
        for name in args.names:
            assert name.islower()
            score(name)
        """,
        ["--names ab c"],
    ),
    "only_checks": (
        """\
        import argparse

        parser = argparse.ArgumentParser()
        parser.add_argument("--size", type=int, default=1)
        args = parser.parse_args()
        assert args.size > 0, "too small"
        print("fine")
        """,
        """\
        from only_checks_cli import parse_args

        args = parse_args()
        print("fine")
        """,
        ["--size 0", ""],
    ),
    "one_line": (
        """\
        import argparse; import sys
        p = argparse.ArgumentParser(); p.add_argument("--é"); a = p.parse_args(); print(a)
        """,
        """\
        import sys
        from one_line_cli import parse_args
        a = parse_args(); print(a)
        """,
        ["--é 1"],
    ),
}


@pytest.fixture(scope="module")
def adopted(tmp_path_factory):
    files = {f"{name}.py": before for name, (before, _, _) in KINDS.items()}
    return adopting.adopt(tmp_path_factory.mktemp("kinds"), {**files, "config.json": '{"lr": 7}'})


@pytest.mark.parametrize("name", KINDS)
def test_the_script_loses_its_parser_code_and_runs_as_before(adopted, name):
    _, after, lines = KINDS[name]
    assert adopted.text(f"{name}.py") == textwrap.dedent(after), adopted.printed.split("shown:")[1]
    for line in lines:
        assert adopted.same_run(f"{name}.py", *line.split())


def test_what_stays_is_counted_and_named(adopted):
    assert adopted.row("step_left_behind.py")[:2] == ["2", "2"]
    assert "step_left_behind.py:10: " in adopted.printed
    assert adopted.row("action_left_behind.py")[:2] == ["3", "2"]
    assert adopted.row("handlers.py")[:2] == ["1", "0"]
    assert adopted.row("enum_with_methods.py")[:2] == ["1", "0"]


def test_scan_judges_the_edited_scripts_by_what_they_take(adopted):
    lines = [
        "python handlers.py fit --epochs 2",
        "python handlers.py fit --epoch-count 2",
        "python action_left_behind.py --shout hey",
        "python action_left_behind.py --seed many",
        "python caller_decides_help.py --lr 1",
        "python config_first.py --config config.json",
        "python config_first.py --rate 1",
    ]
    report = scanning.scan(adopted.after, {"jobs.sh": "\n".join(lines)}, "jobs.sh")
    assert [finding["line"] for finding in report["findings"]] == [2, 4, 7]
