"""Verify a small script against a small schema."""

import textwrap

from argsmith.scripts import resolve
from argsmith.verify import verify
from support.project import model_of

STOCK = {"x-parser": {"style": "stock"}}
LR = {"lr": {"type": "number", "default": 0.1}}
ADD_LR = 'parser.add_argument("--lr", type=float, default=0.1)'


def write(folder, text, name="train.py"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path


def function(*adds, after=""):
    """A script whose `get_args` adds these arguments and then runs `after`."""
    lines = ["parser = argparse.ArgumentParser()", *(f"parser.add_argument({a})" for a in adds)]
    lines += ["args = parser.parse_args()", *textwrap.dedent(after).strip().split("\n")]
    body = textwrap.indent("\n".join([*lines, "return args"]), "    ")
    return f"import argparse, logging, os, shutil, time\n\ndef get_args():\n{body}\n"


def report(folder, script, properties, entry="", more=None, **options):
    module = model_of(folder, {**STOCK, "properties": properties, **(more or {})})
    return verify(module, resolve(f"{write(folder, script)}{entry and ':'}{entry}"), **options)
