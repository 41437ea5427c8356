"""`argsmith diff`: list the changes between two schemas, or since a git revision."""

import argparse
import sys

from argsmith.diff import compare
from argsmith.diff.report import FORMATS, PROJECT_FORMATS
from argsmith.schema.loader import load


def run(args: argparse.Namespace) -> int:
    """Print the changes, and return 1 if any of them breaks something, or may."""
    if args.against is not None:
        return _run_against(args.against, args.format)
    changes = compare(load(args.old), load(args.new))
    sys.stdout.write(FORMATS[args.format](changes))
    return 1 if any(change.breaking for change in changes) else 0


def _run_against(revision: str, format: str) -> int:
    # These are slow to import, and two files need none of them.
    from argsmith.project.settings import find_project
    from argsmith.scan.against import compare_project
    from argsmith.scan.revision import Revision

    by_schema = compare_project(find_project(), Revision(revision))
    sys.stdout.write(PROJECT_FORMATS[format](by_schema))
    return 1 if any(change.breaking for each in by_schema.values() for change in each) else 0
