"""The schemas and the repository that the shells are tried on."""

from argsmith.render import completions
from completions.terminal import write
from support.project import model_of

SHELLS = ("bash", "zsh", "fish")

# Each starts with a letter of its own. Any that is run leaves the file `ran`.
ODD_WORDS = (
    "a b",
    "it's",
    "b$(touch ran)",
    "c`touch ran`",
    "d(touch ran)",
    'e"quoted"',
    "f\\n:x",
    "g*",
    "h[1]{a,b}",
    "j;k&l|m>n",
    "k!!#~%s",
    "l'",
    "né日本",
)
ODD_HELP = r"It's [x] `touch ran` $(touch ran) a:b \n 5%d {{ c }}"


def text(**keywords):
    return {"type": "string", **keywords}


def array(items, **keywords):
    return {"type": "array", "items": items, **keywords}


def command(properties, aliases=(), **keywords):
    marker = {"aliases": list(aliases)}
    return {"type": "object", "x-command": marker, "properties": properties, **keywords}


DEMO = {
    "x-parser": {"version": "1", "config": True},
    "properties": {
        "batch_size": {"type": "integer", "description": "Samples in a step. More is faster."},
        "optimizer": {"enum": ["sgd", "adam", "adamw"], "x-flags": ["-o", "--optimizer"]},
        "verbose": {"type": "boolean", "x-flags": ["-v"]},
        "quiet": {"type": "integer", "x-action": "count", "x-flags": ["-q"]},
        "device": {"enum": ["cpu", "cuda:0", "xla:0", "xla:1", "k=v"]},
        "gpu": {"enum": [-1, 0, 1]},
        "odd": {"enum": list(ODD_WORDS), "description": ODD_HELP},
        "amp": {"type": "boolean", "default": True},
        "shuffle": {"type": "boolean", "x-words": {"Yes": True, "no": False}},
        "pin": {"type": "boolean", "x-nargs": "?", "x-const": True},
        "clip": {"type": "number", "x-words": {"none": None}},
        "size": {"anyOf": [{"type": "integer"}, {"const": "auto"}]},
        "name": text(),
        "out": text(**{"x-complete": "directory"}),
        "weights": text(**{"x-complete": "file"}),
        "recipe": text(**{"x-complete": "*.{yaml,yml}"}),
        "metrics": array({"enum": ["loss", "top1"]}, minItems=1),
        "pair": array({"enum": ["left", "right"]}, minItems=2, maxItems=2),
        "split": array(
            False, prefixItems=[{"enum": ["train"]}, {"enum": ["test"]}], minItems=2, maxItems=2
        ),
        "tags": array({"enum": ["red", "green"]}, **{"x-separator": ","}),
        "step": array(
            False, prefixItems=[{"type": "integer"}, {"enum": ["epochs"]}], **{"x-separator": ":"}
        ),
        "inputs": array(text(), **{"x-separator": ",", "x-complete": "*.yaml"}),
        "launch": array(text(), **{"x-nargs": "..."}),
        "legacy": {"type": "boolean", "deprecated": True, "description": "The old way: 2×2."},
        "secret": text(**{"x-hidden": True}),
        "workers": {"type": "integer", "readOnly": True, "default": 1},
        "eval": command(
            {"checkpoint": text(**{"x-positional": True, "x-complete": "*.pt"}), "fast": text()},
            aliases=["score"],
            title="Score a model.",
        ),
        "export": command(
            {
                "onnx": command({"opset": {"enum": [17]}}),
                "engine": command({"precision": {"enum": ["half"]}}),
            },
            **{"x-parser": {"commands": {"dest": "target"}}},
        ),
        "move": command(
            {
                "sources": array({"enum": ["alpha", "beta"]}, minItems=1, **{"x-positional": True}),
                "goal": {"enum": ["omega"], "x-positional": True},
                "mode": {"enum": ["copy"]},
            },
            required=["sources", "goal"],
        ),
        "internal": command({"inner": text()}, **{"x-hidden": True}),
    },
}

FILES = (
    "my runs/first.pt",
    "my runs/first.txt",
    "conf/base.yaml",
    "conf/base.txt",
    "conf/more.yml",
    "conf/.dotted",
    "logs.txt",
    "logs2/keep",
    "w$(touch ran) 'x'.pt",
    "zone:a=b.pt",
)


def one_flag(name):
    return {"properties": {name: {"type": "boolean"}}}


def add_script(path, table):
    write(path, "#!/usr/bin/env python\n").chmod(0o755)
    return write(completions.table_path(path), table)


def table_of(folder, schema):
    return completions.table(model_of(folder, schema))


def install(folder, schema, shell, name="demo"):
    """Save the file that completes an installed command, and return its path."""
    files = completions.render(model_of(folder, schema, name))
    return write(folder / f"{name}.{shell}", files[f"{name}.{shell}"])


def save_hook(folder, shell):
    return write(folder / f"hook.{shell}", completions.hook(shell))
