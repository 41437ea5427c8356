"""Small scripts, one for each kind of thing that real ones do. Each imports with no loss."""

HEAD = "import argparse, os, sys\n"

# Name -> the script; or its files, of which `train.py` is the script.
WHOLE = {
    "module level": """
        parser = argparse.ArgumentParser(description="Train.", epilog="See 100% of the docs.")
        parser.add_argument("data", help="folder")
        parser.add_argument("extra", nargs="*", type=int)
        parser.add_argument("-b", "--batch", type=int, default=2 * 16, metavar="N")
        parser.add_argument("--betas", type=float, nargs=2, default=(0.9, 0.99))
        parser.add_argument("--size", nargs="+", type=int, default=[], choices=range(1, 4))
        parser.add_argument("--keep", type=float, default=float("inf"), help="90%% (%(default)s)")
        parser.add_argument("--mode", choices=[None, "a"], default=argparse.SUPPRESS)
        opt = parser.parse_args()
        opt.batch = opt.batch or 1
        import torch
        torch.train(opt)
    """,
    "actions": """
        def get_args():
            parser = argparse.ArgumentParser("tool", allow_abbrev=False)
            parser.add_argument("-v", action="count", default=0)
            parser.add_argument("--tag", action="append", choices=["a", "b"])
            parser.add_argument("--pair", action="append", nargs=2, type=int)
            parser.add_argument("--more", action="extend", nargs="+")
            parser.add_argument("--fast", action="store_const", const=3, dest="speed")
            parser.add_argument("--slow", action="store_const", const=1, dest="speed")
            parser.add_argument("--amp", action=argparse.BooleanOptionalAction, help="mixed")
            parser.add_argument("--on", action="store_true", default=True)
            parser.add_argument("--no-cuda", action="store_false", dest="cuda")
            parser.add_argument("--version", action="version", version="%(prog)s 1.0")
            parser.add_argument("rest", nargs=argparse.REMAINDER)
            parser.set_defaults(speed=2, origin="cli")
            return parser.parse_args()
    """,
    "helpers, loops and groups": """
        SIZES = {"small": 1, "large": 8}
        def toggle(group, name, default):
            either = group.add_mutually_exclusive_group()
            either.add_argument(f"--{name}", action="store_true", help=f"use {name}")
            either.add_argument(f"--no-{name}", dest=name, action="store_false")
            either.set_defaults(**{name: default})
        def get_parser():
            common = argparse.ArgumentParser(add_help=False)
            common.add_argument("--size", choices=SIZES.keys(), help=" or ".join(SIZES))
            parser = argparse.ArgumentParser(parents=[common])
            group = parser.add_argument_group("switches", "On or off.")
            for name, default in zip(("cuda", "amp"), (True, False)):
                toggle(group, name, default)
            add = parser.add_argument
            add("--lr", **dict(type=float, default="1e-3"))
            return parser
    """,
    "subcommands": """
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--seed", type=int)
            commands = parser.add_subparsers(title="jobs", dest="job")
            fit = commands.add_parser("fit", aliases=["train"], help="fit it", description="Fit.")
            fit.add_argument("--epochs", type=int, required=True)
            fit.set_defaults(training=True)
            commands.add_parser("test").add_argument("model")
            args = parser.parse_args()
            if args.job is None:
                print("name a job")
                sys.exit(1)
            launch(args)
        if __name__ == "__main__":
            main()
    """,
    "converters": {
        "train.py": """
            import enum, json, pathlib
            from util import fraction
            class Mode(enum.Enum):
                A = "a"
                B = "b"
            def at_least(least):
                def bounded(text):
                    if int(text) < least:
                        raise argparse.ArgumentTypeError("%s is below %d" % (text, least))
                    return int(text)
                return bounded
            def parse():
                parser = argparse.ArgumentParser()
                parser.add_argument("--workers", type=at_least(2), default=2)
                parser.add_argument("--share", type=fraction, default="1/2")
                parser.add_argument("--mode", type=Mode, choices=list(Mode), default=Mode.A)
                parser.add_argument("--ids", type=lambda s: [int(i) for i in s.split(",")])
                parser.add_argument("--extra", type=json.loads)
                parser.add_argument("--name", type=str.upper, choices=["X", "Y"])
                here = pathlib.Path(__file__).parent
                parser.add_argument("--out", type=pathlib.Path, default=here)
                return parser.parse_args()
        """,
        "util.py": """
            import torch
            def fraction(text):
                try:
                    top, bottom = map(float, text.split("/"))
                except ValueError as error:
                    raise argparse.ArgumentTypeError(f"{text!r}: {{not}} a fraction") from error
                return top / bottom
        """,
    },
    "post-processing": """
        import logging, math, warnings
        LIMIT = 4
        RANK = int(os.getenv("RANK", "0"))
        WIDTH = int(os.getenv("WIDTH", "1"))
        def check(opt, parser):
            if opt.steps > LIMIT and not opt.name:
                parser.error("--steps over {} needs --name".format(LIMIT))
            return opt
        def parse_option(argv):
            parser = argparse.ArgumentParser()
            parser.add_argument("--steps", type=int, default=WIDTH)
            parser.add_argument("--name")
            parser.add_argument("--marks", default="1,2")
            parser.add_argument("--old", action="store_true")
            parts = ["run"]
            opt = check(parser.parse_args(argv), parser)
            assert opt.steps >= 0
            if opt.steps == 3:
                raise SystemExit(3)
            opt.steps += int(os.environ.get("EXTRA", 0))
            marks, opt.marks = opt.marks.split(","), []
            for mark in marks:
                opt.marks.append(math.ceil(float(mark)))
            if opt.old:
                warnings.warn("--old does nothing")
                logging.warning("so drop it")
            elif opt.name:
                parts.append(opt.name)
            del opt.old
            opt._folder = "-".join(parts)
            os.makedirs(opt._folder.replace("/", ""), exist_ok=True)
            if os.path.isfile("notes"):
                with open("notes") as file:
                    opt.notes = file.read()
            return opt
    """,
    "parameters": """
        def build(training, lr=0.1):
            parser = argparse.ArgumentParser(description="Fit." if training else "Test.")
            if training:
                parser.add_argument("--lr", type=float, default=lr)
            else:
                parser.add_argument("--model", required=True)
            parser.add_argument("--debug", help=argparse.SUPPRESS if training else "more output")
            return parser
    """,
    "classes": {
        "train.py": """
            from base import Base
            class Options(Base):
                RATE = 0.5
                def declare(self, parser):
                    super().declare(parser)
                    parser.add_argument("--rate", type=float, default=self.RATE)
                def parse(self):
                    opt = self.gather()
                    opt.kind = self.kind
                    self.opt = opt
                    return self.opt
                def gather(self):
                    self.parser = argparse.ArgumentParser()
                    self.declare(self.parser)
                    return self.parser.parse_args()
        """,
        "base.py": """
            class Base:
                def __init__(self):
                    self.kind = "base"
                def declare(self, parser):
                    parser.add_argument("--name", default=self.kind)
        """,
    },
    "registry in another module": {
        "train.py": """
            import time
            from models import MODELS, SIZES
            try:
                import no_such_tracker
                tracking = True
            except ImportError:
                tracking = False
            def get_args():
                parser = argparse.ArgumentParser()
                parser.add_argument("--model", choices=sorted(MODELS), help=", ".join(MODELS))
                parser.add_argument("--size", type=int, choices=SIZES)
                parser.add_argument("--run", default=time.strftime("%Y") + os.getenv("USER", ""))
                parser.add_argument("--track", type=int, default=tracking)
                return parser.parse_known_args()[0]
        """,
        "models.py": """
            MODELS = {"plain": None}
            SIZES = [2**n for n in range(3)]
            def register(function):
                MODELS[function.__name__] = function
            @register
            def deep(): pass
        """,
    },
    "defaults from a file": """
        import json
        def get_args():
            parser = argparse.ArgumentParser()
            parser.add_argument("--config")
            parser.add_argument("--lr", type=float, default=0.1)
            args = parser.parse_args()
            if args.config:
                with open(args.config) as file:
                    parser.set_defaults(**json.load(file))
                args = parser.parse_args()
            args.half = args.lr / 2
            return args
    """,
    "a first parser that takes its flags out": """
        PRESETS = {"tiny": {"n": "2"}, "big": {"n": 8, "depth": 3}}
        def get_args(suffix=""):
            first = argparse.ArgumentParser(add_help=False)
            first.add_argument("-p", "--preset", default="tiny")
            early, rest = first.parse_known_args()
            name = early.preset + suffix
            parser = argparse.ArgumentParser(formatter_class=argparse.ArgumentDefaultsHelpFormatter)
            parser.add_argument("--precision")
            parser.add_argument("--n", type=int, help="how many")
            if name in PRESETS:
                parser.set_defaults(**PRESETS[name])
            args = parser.parse_args(rest)
            args.label = name.upper()
            return args
    """,
    "a global parser that another file runs": """
        PARSER = argparse.ArgumentParser()
        PARSER.register("type", "yes", lambda word: word == "yes")
        PARSER.add_argument("--warm", type="yes", default=False)
    """,
    "a parser class that checks": """
        class Parser(argparse.ArgumentParser):
            def __init__(self):
                super().__init__(argument_default="none", conflict_handler="resolve")
                self.add_argument("-h", "--height", type=int, default=1)
                self.add_argument("--model.name", "-m")
            def parse_args(self, args=None, namespace=None):
                parsed = super().parse_args(args, namespace)
                if parsed.height < 0:
                    self.error("too low")
                return parsed
    """,
    "arguments under a test of an early parse": """
        def get_args():
            parser = argparse.ArgumentParser()
            parser.add_argument("--ema", action="store_true")
            if parser.parse_known_args()[0].ema:
                parser.add_argument("--decay", type=float, default=0.9)
            parser.add_argument("--name")
            return parser.parse_args()
    """,
    "a model that chooses its flags": {
        "train.py": """
            import json
            from models import MODELS
            def get_args():
                first = argparse.ArgumentParser(add_help=False)
                first.add_argument("--model", default="small", choices=list(MODELS))
                first.add_argument("--config")
                early, _ = first.parse_known_args()
                parser = argparse.ArgumentParser(parents=[first])
                parser = MODELS[early.model].add_flags(parser)
                if early.config:
                    with open(early.config) as file:
                        parser.set_defaults(**json.load(file))
                return parser.parse_args()
        """,
        "models.py": """
            class Small:
                @staticmethod
                def add_flags(parser):
                    parser.add_argument("--width", type=int, default=2)
                    return parser
            class Large:
                @staticmethod
                def add_flags(parser):
                    parser.add_argument("--width", type=float, default=0.5)
                    parser.set_defaults(width=8.0)
                    return parser
            MODELS = {"small": Small, "large": Large}
        """,
    },
    "a config beside the namespace": """
        def get_args():
            parser = argparse.ArgumentParser()
            parser.add_argument("--file", default="missing.json")
            args = parser.parse_args()
            args.file = args.file.lower()
            with open(args.file) as file:
                config = argparse.Namespace(text=file.read())
            return config, args
    """,
    "a method that adds a subcommand": """
        class Fit:
            def __init__(self, registry):
                self.registry = registry
            def add_to(self, subparsers, parents):
                parser = subparsers.add_parser("fit", parents=parents, description="Fit it.")
                parser.add_argument("--epochs", type=int, default=3)
    """,
    "a function that adds to a parser": """
        def add_model_args(parser):
            group = parser.add_argument_group(title="model")
            group.add_argument("--depth", type=int, default=18, help="layers")
    """,
}
