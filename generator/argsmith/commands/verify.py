"""`argsmith verify`: search for a command line on which a script and a schema disagree."""

import argparse

from argsmith.commands.progress import ProgressLine
from argsmith.diagnostics import refusal
from argsmith.execution.environment import find_python
from argsmith.schema.loader import load
from argsmith.scripts import TypedScript, resolve, resolve_typed, split
from argsmith.verify import verify, verify_typed
from argsmith.verify.cases import read_cases
from argsmith.verify.side_by_side import Tally


def run(args: argparse.Namespace) -> int:
    """Print the report, and return the exit status of its verdict."""
    module = load(args.schema)
    path, name = split(args.script, args.root)
    script = resolve_typed(path, args.root, name) or resolve(args.script, args.root)
    cases = read_cases(args.cases, path.name) if args.cases else []
    python = find_python(args.python)
    with ProgressLine() as progress:

        def on_line(tally: Tally) -> None:
            progress.show(f"Command lines: {tally.lines:,}, accepted: {tally.accepted:,}")

        if not isinstance(script, TypedScript):
            report = verify(
                module,
                script,
                exact=args.exact,
                values=args.values,
                cases=cases,
                python=python,
                on_line=on_line,
            )
        elif args.exact:
            message = f"--exact is for argparse scripts, and {path} uses {script.library}"
            raise refusal(message, help="pass --values")
        else:
            report = verify_typed(module, script, python, cases=cases, on_line=on_line)
    print(report.as_text(), end="")
    if report.lacks_evidence:
        return 2
    return 1 if report.difference or (args.strict and report.gaps) else 0
