"""`argsmith check`: report a schema's errors and lint warnings."""

import argparse
import json
import sys

from argsmith.analysis.wording import counted
from argsmith.diagnostics import BadInput, Diagnostic
from argsmith.lint import lint
from argsmith.project.settings import schema_paths
from argsmith.schema.loader import load


def run(args: argparse.Namespace) -> int:
    """Print the findings. Return 2 for an error, and 1 for a warning under `--strict`."""
    paths = schema_paths(args.schemas)
    by_text: dict[str, Diagnostic] = {}  # a fragment that several schemas share is reported once
    for path in paths:
        try:
            found = lint(load(path))
        except BadInput as bad:
            found = list(bad.diagnostics)
        by_text |= {diagnostic.as_text(): diagnostic for diagnostic in found}
    errors = sum(diagnostic.severity == "error" for diagnostic in by_text.values())
    warnings = len(by_text) - errors
    if args.format == "json":
        print(json.dumps([diagnostic.as_json() for diagnostic in by_text.values()], indent=2))
    else:
        sys.stderr.write("".join(f"{text}\n\n" for text in by_text))
        findings = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}"
        print(f"checked {counted(len(paths), 'schema')}: {findings}")
    if errors:
        return 2
    return 1 if args.strict and warnings else 0
