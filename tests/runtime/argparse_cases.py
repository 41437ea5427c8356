"""The modern style, case by case: a schema, and what each command line must give.

A dict is the namespace. A string is part of the usage error. `Prints` is part of the output.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Prints:
    text: str
    absent: tuple = ()


def schema(parser=None, required=(), groups=None, **properties):
    return {
        "x-parser": {"prog": "train.py", **(parser or {})},
        "x-groups": groups or {},
        "properties": properties,
        "required": list(required),
    }


def of(kind, **keywords):
    return {"type": kind, **{key.replace("x_", "x-"): value for key, value in keywords.items()}}


def command(parser=None, aliases=(), **properties):
    return {
        "x-command": {"aliases": list(aliases)},
        "x-parser": parser or {},
        "properties": properties,
    }


INTEGER, NUMBER, STRING, BOOLEAN = map(of, ("integer", "number", "string", "boolean"))
WORD = of("string", x_positional=True)

CASES = {
    "a switch has a negative form unless it is off by default": (
        schema(amp=of("boolean", default=True), tri=of("boolean", default=None), off=BOOLEAN),
        {
            "": {"amp": True, "tri": None, "off": False},
            "--no-amp --tri --off": {"amp": False, "tri": True, "off": True},
            "--no-amp --amp --no_tri": {"amp": True, "tri": False, "off": False},
            "--no-off": "unrecognized arguments: --no-off",
        },
    ),
    "a name that starts with no": (
        schema(no_cuda=BOOLEAN, no_sync=of("boolean", default=True)),
        {
            "--no-cuda --no-sync": {"no_cuda": True, "no_sync": True},
            "--no-sync=false": {"no_cuda": False, "no_sync": False},
            "--no-no-sync": "unrecognized arguments",
        },
    ),
    "a switch takes a word only after an equals sign": (
        schema(amp=BOOLEAN, data=WORD),
        {
            "--amp=False": {"amp": False, "data": None},
            "--amp=True x": {"amp": True, "data": "x"},
            "--amp data/": {"amp": True, "data": "data/"},
            "--amp False": "write --amp=False",
            "--amp 0": "write --amp=0",
            "'--apm=a b'": "did you mean --amp?",
            "--amp=maybe": "argument --amp: expected true or false, not 'maybe'",
            "--amp=": "expected true or false",
        },
    ),
    "missing and unknown flags": (
        schema(required=["epochs"], epochs=INTEGER, batch_size=INTEGER),
        {
            "": "the following arguments are required: --epochs",
            "--epoch 3": "unrecognized arguments: --epoch\ndid you mean --epochs?",
            "--epochs x --bach-size 1": "did you mean --batch-size?",
            "--epochs 1 stray": "unrecognized arguments: stray",
            "--epochs": "argument --epochs: expected one argument",
            "--help": Prints("[-h] --epochs EPOCHS [--batch-size"),
            "--bogus --help": Prints("usage: train.py"),
        },
    ),
    "percent signs": (
        {
            **schema(
                {"version": "100%", "epilog": "50% of %(prog)s", "prog": "t%s"},
                split=of("string", description="10% split or train[:5%]", x_metavar="P%"),
                mode={"enum": ["1%", "%s"]},
            ),
            "description": "All 100% of it, as %(prog)s.",
        },
        {
            "--help": Prints("10% split or train[:5%]", absent=("%%",)),
            "-h": Prints("All 100% of it, as %(prog)s."),
            "-h -h": Prints("50% of t%s"),
            "--version": Prints("100%\n", absent=("%%",)),
            "--mode 2%": "(choose from 1%, %s)",
        },
    ),
    "blank help, an empty group and awkward choices": (
        schema(
            groups={"none": {"exclusive": True}, "a": {}, "b": {"exclusive": True, "parent": "a"}},
            quiet=of("boolean", description="  ", x_group="b"),
            **{f"flag_{n}": {"enum": ["a  b", "c\nd", ""]} for n in range(9)},
        ),
        {"--help": Prints("--flag-8 FLAG_8")},
    ),
    "negative numbers": (
        schema(bias=NUMBER, range=of("array", items=NUMBER), one=of("boolean", x_flags=["-1"])),
        {
            "--bias -1e-3": {"bias": -0.001, "range": None, "one": False},
            "--range -1. -2e3 -.5 -1": {"bias": None, "range": [-1.0, -2000.0, -0.5], "one": True},
            "--bias -inf": "argument --bias: expected a number that is finite, not '-inf'",
            "--bias nan": "finite",
            "--bias 1e999": "finite",
        },
    ),
    "the float converter lets in what is not finite": (
        schema(limit=of("number", x_converter="float")),
        {"--limit -inf": {"limit": float("-inf")}},
    ),
    "a list replaces its default": (
        schema(
            gpu=of("array", items=INTEGER, default=[1], x_action="append"),
            tag=of("array", items=STRING, default=["a"], x_action="extend"),
        ),
        {
            "--gpu 2 --gpu 3": {"gpu": [2, 3], "tag": ["a"]},
            "--tag b c --tag d": {"gpu": [1], "tag": ["b", "c", "d"]},
        },
    ),
    "a string default is no word": (
        schema(
            size=of(["integer", "string"], default="5"), note=of("string", x_json=True, default="1")
        ),
        {"": {"size": "5", "note": "1"}, "--size 5 --note '\"x\"'": {"size": 5, "note": "x"}},
    ),
    "a positional that is left out": (
        schema(
            count=of("integer", x_positional=True, default=3),
            modes=of("array", items={"enum": ["a", "b"]}, x_positional=True, default=["a"]),
        ),
        {
            "": {"count": 3, "modes": ["a"]},
            "1 b b": {"count": 1, "modes": ["b", "b"]},
            "1 c": "argument modes: invalid choice: 'c' (choose from a, b)",
        },
    ),
    "an exclusive group sees a value that equals the default": (
        schema(
            groups={"g": {"exclusive": True, "required": True}},
            a=of("integer", default=1, x_group="g"),
            b=of("string", x_group="g"),
            rest=of("array", x_positional=True, x_group="g", default=[]),
        ),
        {
            "--a 1 --b x": "--a cannot be used with --b",
            "--a 1": {"a": 1, "b": None, "rest": []},
            "x": {"a": 1, "b": None, "rest": ["x"]},
            "": "give one of --a, --b, rest",
            "-h": Prints("(--a A | --b B"),
        },
    ),
    "subcommands": (
        schema(
            {"commands": {"required": True}},
            seed=of("integer", default=0),
            verbose=BOOLEAN,
            fit=command(aliases=["f"], seed=of("integer", default=1), epochs=INTEGER),
            data=command(seed=INTEGER, pack=command(level=of("integer", minimum=1))),
            secret={**command(), "x-hidden": True},
        ),
        {
            "--seed 7 fit": {"seed": 7, "verbose": False, "command": "fit", "epochs": None},
            "--seed 7 f --seed 8": {"seed": 8, "verbose": False, "command": "fit", "epochs": None},
            "data": {"seed": 0, "verbose": False, "command": "data", "data_command": None},
            "secret": {"seed": 0, "verbose": False, "command": "secret"},
            "": "a command is required: fit, data",
            "fitt": "invalid choice: 'fitt' (choose from fit, data)\ndid you mean fit?",
            "fit --ep 3": "fit: error: unrecognized arguments: --ep\ndid you mean --epochs?",
            "--epochs 3 fit": "--epochs goes after fit",
            "fit --verbose": "--verbose goes before fit",
            "data pack --level 0": "train.py data pack: error: argument --level: must be at",
            "--help": Prints("{fit,f,data}", absent=("secret", "SUPPRESS")),
        },
    ),
    "no abbreviations, and both spellings": (
        schema(
            local_rank=INTEGER, rate=of("number", x_flags=["-lr"]), n=of("integer", x_flags=["-n"])
        ),
        {
            "--local-rank=0": {"local_rank": 0, "rate": None, "n": None},
            "--local_rank=1 -lr 2 -n5": {"local_rank": 1, "rate": 2.0, "n": 5},
            "--local 1": "unrecognized arguments: --local",
            "-l 1": "unrecognized arguments: -l",
            "--f=k.json": "unrecognized arguments: --f=k.json",
        },
    ),
    "a flag is never taken for a missing word": (
        schema(size=of("array", items=STRING, minItems=3, maxItems=3), amp=BOOLEAN),
        {
            "--size a b --amp": "argument --size: expected 3 arguments",
            "--size a --amp b": "argument --size: expected 3 arguments",
            "--size a -1 c --amp": {"size": ["a", "-1", "c"], "amp": True},
        },
    ),
    "double dashes": (
        schema(name=STRING, words=of("array", items=STRING, x_positional=True)),
        {
            "--name=--": {"name": "--", "words": None},
            "-- a -- c": {"name": None, "words": ["a", "--", "c"]},
            "--name x -- --name": {"name": "x", "words": ["--name"]},
            "--": {"name": None, "words": None},
        },
    ),
    "a flag between positionals": (
        schema(required=["a"], a=WORD, b=WORD, opt=INTEGER),
        {
            "a --opt 1 b": {"a": "a", "b": "b", "opt": 1},
            "a -- --": {"a": "a", "b": "--", "opt": None},
        },
    ),
    "a list before a positional": (
        schema(required=["data"], data=WORD, sizes=of("array", items=INTEGER), tags=of("array")),
        {
            "--sizes 1 2 data/": "not 'data/'\n--sizes takes what follows it: put -- before data",
            "--tags a data/": "required: data\n--tags takes what follows it",
            "--sizes 1 2 -- data/": {"data": "data/", "sizes": [1, 2], "tags": None},
        },
    ),
    "words are read by their declared type": (
        schema(
            epochs=INTEGER, clip=of(["number", "null"], default=1.0), name=of(["string", "null"])
        ),
        {
            "--epochs x": "argument --epochs: expected an integer, not 'x'",
            "--epochs inf": "expected an integer",
            "--epochs 1.5": "expected an integer",
            "--epochs 1e999999999": "expected an integer",
            "--epochs 1e3 --clip=1e-5": {"epochs": 1000, "clip": 1e-5, "name": None},
            "--clip null --name null": {"epochs": None, "clip": None, "name": "null"},
            "--clip x": "expected null or a number",
        },
    ),
    "every action": (
        schema(
            v=of("integer", x_action="count", x_flags=["-v"], default=0, maximum=3),
            cpu=of("boolean", x_action="store_false", x_dest="cuda"),
            fast=of("string", x_action="store_const", x_const="fast", x_dest="mode"),
            slow=of("string", x_action="store_const", x_const="slow", x_dest="mode"),
            plus=of("array", x_action="append_const", x_const=1),
            level=of("integer", x_nargs="?", x_const=2),
        ),
        {
            "": {"v": 0, "cuda": True, "mode": None, "plus": None, "level": None},
            "-vv --cpu --slow --fast --plus --plus --level": {
                "v": 2,
                "cuda": False,
                "mode": "fast",
                "plus": [1, 1],
                "level": 2,
            },
            "-vvvv": "argument -v: must be at most 3",
        },
    ),
    "the remainder": (
        schema(
            required=["script"],
            n=INTEGER,
            script=WORD,
            rest=of("array", x_positional=True, x_nargs="..."),
        ),
        {
            "--n 1 a.py --x_y 1 -- b": {
                "n": 1,
                "script": "a.py",
                "rest": ["--x_y", "1", "--", "b"],
            },
            "a.py": {"n": None, "script": "a.py", "rest": []},
        },
    ),
    "one word that holds more": (
        schema(
            shape=of("array", items=INTEGER, x_separator=",", maxItems=3),
            extra=of("object", properties={"a": INTEGER}),
            pair=of("array", prefixItems=[STRING, INTEGER], minItems=2, maxItems=2),
            workers=of("integer", minimum=1, x_words={"All": -1}),
        ),
        {
            "--shape ' -3, 4' --extra '{\"a\": 1}' --pair 1 2 --workers aLL": {
                "shape": [-3, 4],
                "extra": {"a": 1},
                "pair": ["1", 2],
                "workers": -1,
            },
            "--shape=": {"shape": [], "extra": None, "pair": None, "workers": None},
            "--shape 1,2,3,4": "at most 3 items",
            "--extra '{\"a\": NaN}'": "expected JSON",
            "--extra []": "argument --extra: must be an object",
            "--pair a b": "argument --pair: expected an integer, not 'b'",
            "--workers -1": "argument --workers: must be at least 1",
            "--workers any": "expected all or an integer",
        },
    ),
    "an exclusive group that a variant leaves empty": (
        schema(
            groups={"g": {"exclusive": True}}, a=INTEGER, b=of("number", x_group="g", x_when=False)
        ),
        {"-h": Prints("usage: train.py [-h] [--a A]\n")},
    ),
    "the formatter that prints types": (
        schema({"formatter": "metavar_type", "config": True}, a=STRING),
        {"-h": Prints("[--a str]")},
    ),
    "a shared attribute gets the default that is stated": (
        schema(old=of("number", x_dest="lr"), lr=of("number", default=0.1), sbatch=STRING),
        {"--sbatch '--time=1 --mem=2'": {"lr": 0.1, "sbatch": "--time=1 --mem=2"}},
    ),
    "a positional before a subcommand": (
        schema(data=WORD, fit=command(name=WORD)),
        {
            "fit x": {"data": None, "command": "fit", "name": "x"},
            "x fit": {"data": "x", "command": "fit", "name": None},
            "fit fit": {"data": "fit", "command": "fit", "name": None},
        },
    ),
    "help names the words that stand for values": (
        schema(
            n=of("integer", x_words={"all": -1}),
            tag=of("array", x_action="append", default=["a", "b"]),
        ),
        {"-h": Prints("(or: all)"), "--help": Prints("(default: a b)")},
    ),
    "unknown words can be ignored": (
        schema({"unknown": "ignore"}, lr=NUMBER),
        {"--other 1 --lr 2 --l 3": {"lr": 2.0}},
    ),
    "a read-only default keeps its place": (
        schema(a=INTEGER, b=of("integer", readOnly=True, default=2), c=INTEGER),
        {"": {"a": None, "b": 2, "c": None}, "--b 1": "unrecognized"},
    ),
}
