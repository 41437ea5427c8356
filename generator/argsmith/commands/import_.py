"""`argsmith import`: write a schema for an existing script."""

import argparse
import json
import os
from pathlib import Path

from argsmith.diagnostics import refusal
from argsmith.execution.environment import find_python
from argsmith.files import real_path, write_all
from argsmith.importers import from_dataclasses
from argsmith.importers.from_argparse.running.runner import Runner
from argsmith.importers.from_argparse.whole_script import describe
from argsmith.importers.report import report, typed_report
from argsmith.importers.writer import write_schema
from argsmith.lint import lint
from argsmith.model.commands import Module
from argsmith.schema.file_names import SUFFIXES, is_yaml
from argsmith.schema.loader import load
from argsmith.scripts import resolve, resolve_typed, split


def run(args: argparse.Namespace) -> int:
    """Write the schema and print the report. Return the exit status."""
    path, name = split(args.script, args.root)
    python = find_python(args.python)
    if typed := resolve_typed(path, args.root, name):
        _check_out(args, path)
        if args.run:
            raise refusal(f"--run is for argparse scripts, and {path} uses {typed.library}")
        schema = write_schema(from_dataclasses.describe(typed, python))
        module = _write(schema.text, args.out)
        options = _options_for_verify(args)
        print(typed_report(typed, args.out, module, schema.notes, lint(module), options), end="")
        return 0
    script = resolve(args.script, args.root)
    _check_out(args, path)
    if args.python:
        raise refusal(f"--python is for dataclass scripts, and {path} uses argparse")
    runner = Runner(script)
    schema = write_schema(describe(script, runner if args.run else None))
    module = _write(schema.text, args.out)
    print(report(script, args.out, module, schema.notes, lint(module), runner.missing), end="")
    return 0


def _check_out(args: argparse.Namespace, script: Path) -> None:
    if args.out.suffix not in SUFFIXES or args.out.name.startswith(".") or args.out.is_dir():
        hint = f"such as {script.stem}.schema.json or {script.stem}.schema.yaml"
        raise refusal(f"--out `{args.out}` is not the name of a JSON or YAML file", help=hint)
    if os.path.lexists(args.out) and not args.force:
        raise refusal(f"{args.out} exists", help="pass --force to overwrite it")
    if real_path(args.out) == real_path(script):
        raise refusal(f"--out `{args.out}` is the script itself")


def _write(text: str, out: Path) -> Module:
    write_all({out: _as_yaml(text) if is_yaml(out) else text})
    return load(out)


def _options_for_verify(args: argparse.Namespace) -> list[str]:
    options = []
    if args.root:
        options += ["--root", str(args.root)]
    if args.python:
        options += ["--python", args.python]
    return options


def _as_yaml(json_text: str) -> str:
    from argsmith.importers.writer import yaml_text  # here, as it is slow to import

    return yaml_text.dumps(json.loads(json_text))
