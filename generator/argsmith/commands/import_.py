"""`argsmith import`: write a schema for an existing argparse script."""

import argparse
import json
import os

from argsmith.diagnostics import refusal
from argsmith.files import real_path, write_all
from argsmith.importers.from_argparse.running.runner import Runner
from argsmith.importers.from_argparse.whole_script import describe
from argsmith.importers.report import report
from argsmith.importers.writer import write_schema
from argsmith.lint import lint
from argsmith.schema.file_names import SUFFIXES, is_yaml
from argsmith.schema.loader import load
from argsmith.scripts import resolve


def run(args: argparse.Namespace) -> int:
    """Write the schema and print the report. Return the exit status."""
    script = resolve(args.script, args.root)
    if args.out.suffix not in SUFFIXES or args.out.name.startswith(".") or args.out.is_dir():
        hint = f"such as {script.path.stem}.schema.json or {script.path.stem}.schema.yaml"
        raise refusal(f"--out `{args.out}` is not the name of a JSON or YAML file", help=hint)
    if os.path.lexists(args.out) and not args.force:
        raise refusal(f"{args.out} exists", help="pass --force to overwrite it")
    if real_path(args.out) == real_path(script.path):
        raise refusal(f"--out `{args.out}` is the script itself")
    runner = Runner(script)
    schema = write_schema(describe(script, runner if args.run else None))
    write_all({args.out: _as_yaml(schema.text) if is_yaml(args.out) else schema.text})
    module = load(args.out)
    print(report(script, args.out, module, schema.notes, lint(module), runner.missing), end="")
    return 0


def _as_yaml(json_text: str) -> str:
    from argsmith.importers.writer import yaml_text  # here, as it is slow to import

    return yaml_text.dumps(json.loads(json_text))
