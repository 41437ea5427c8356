"""`argsmith check`."""

import argparse
import json
import sys

from argsmith.diagnostics import BadInput, Diagnostic
from argsmith.lint import lint
from argsmith.project.settings import schema_paths
from argsmith.schema.loader import load


def run(args: argparse.Namespace) -> int:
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
        counts = {"schema": len(paths), "error": errors, "warning": warnings}
        print("checked {}: {}, {}".format(*(f"{n} {w}{'s' * (n != 1)}" for w, n in counts.items())))
    return 2 if errors else int(args.strict and warnings > 0)
