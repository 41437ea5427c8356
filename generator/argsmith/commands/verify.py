"""`argsmith verify`: search for a command line on which a script and a schema disagree."""

import argparse
import os
import shutil
import sys

from argsmith.commands.progress import ProgressLine
from argsmith.diagnostics import refusal
from argsmith.schema.loader import load
from argsmith.scripts import resolve
from argsmith.verify import verify
from argsmith.verify.cases import read_cases


def run(args: argparse.Namespace) -> int:
    """Print the report, and return the exit status of its verdict."""
    module = load(args.schema)
    script = resolve(args.script, args.root)
    cases = read_cases(args.cases, script.path.name) if args.cases else []
    python = shutil.which(args.python) if args.python else sys.executable
    if python is None:
        raise refusal(f"--python `{args.python}` is not a program")
    with ProgressLine() as progress:
        report = verify(
            module,
            script,
            exact=args.exact,
            values=args.values,
            cases=cases,
            python=os.path.abspath(python),
            on_line=lambda tally: progress.show(
                f"Command lines: {tally.lines:,}, accepted: {tally.accepted:,}"
            ),
        )
    print(report.as_text(), end="")
    if report.lacks_evidence:
        return 2
    return 1 if report.difference or (args.strict and report.gaps) else 0
