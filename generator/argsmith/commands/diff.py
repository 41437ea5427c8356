"""`argsmith diff`: list the changes between two schemas."""

import argparse
import sys

from argsmith.diff import compare
from argsmith.diff.report import FORMATS
from argsmith.schema.loader import load


def run(args: argparse.Namespace) -> int:
    """Print the changes, and return 1 if any of them breaks something, or may."""
    changes = compare(load(args.old), load(args.new))
    sys.stdout.write(FORMATS[args.format](changes))
    return 1 if any(change.breaking for change in changes) else 0
