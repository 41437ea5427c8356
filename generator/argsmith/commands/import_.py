"""`argsmith import`: write a schema for an existing argparse script."""

import argparse
import os

from argsmith.diagnostics import refusal
from argsmith.files import write_all
from argsmith.importers.report import report
from argsmith.importers.runner.merging import Runner
from argsmith.importers.settling import settle
from argsmith.lint import lint
from argsmith.schema.loader import load
from argsmith.scripts import resolve


def run(args: argparse.Namespace) -> int:
    script = resolve(args.script, args.root)
    if args.out.suffix != ".json" or args.out.name.startswith(".") or args.out.is_dir():
        hint = f"such as {script.path.stem}.schema.json"
        raise refusal(f"--out `{args.out}` is not the name of a JSON file", help=hint)
    if os.path.lexists(args.out) and not args.force:
        raise refusal(f"{args.out} exists", help="pass --force to overwrite it")
    if args.out.resolve() == script.path.resolve():
        raise refusal(f"--out `{args.out}` is the script itself")
    runner = Runner(script)
    result = settle(script, runner.complete if args.run else None)
    write_all({args.out: result.text})
    module = load(args.out)
    print(report(script, args.out, module, result.notes, lint(module), runner.missing), end="")
    return 0
