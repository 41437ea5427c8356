"""Verify a small script against a small schema."""

import textwrap

from argsmith.importers.from_argparse.whole_script import describe
from argsmith.importers.writer import write_schema
from argsmith.schema.loader import load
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
    imports = "import argparse, logging, os, random, shutil, sys, time, uuid"
    return f"{imports}\n\ndef get_args():\n{body}\n"


def report(folder, script, properties, entry="", more=None, **options):
    module = model_of(folder, {**STOCK, "properties": properties, **(more or {})})
    return verify(module, resolve(f"{write(folder, script)}{entry and ':'}{entry}"), **options)


def imported(folder, script, entry=""):
    """Return the model of the schema that `import` writes for a script, which is then replaced."""
    target = f"{write(folder, script)}{entry and ':'}{entry}"
    schema = write(folder, write_schema(describe(resolve(target))).text, "demo.schema.json")
    return load(schema)


def against(folder, script, changed, entry="", **options):
    """Verify the changed script against the schema of the first."""
    module = imported(folder, script, entry)
    return verify(module, resolve(f"{write(folder, changed)}{entry and ':'}{entry}"), **options)


def gaps(found):
    """Return each gap of the script, and then each of the schema, which has no line here."""
    assert found.difference is None, found.as_text()
    return [(None if g.place.in_schema else g.place.line, g.lack, g.code) for g in found.gaps]
