"""`argsmith scan`: find the command lines and config files that no longer work."""

import argparse
import sys

from argsmith.commands.progress import ProgressLine
from argsmith.scan.fixes import apply_fixes, fixable
from argsmith.scan.report import FORMATS, Report
from argsmith.scan.repository import Repository
from argsmith.scan.scanner import scan_repository


def run(args: argparse.Namespace) -> int:
    """Print the findings, and return 1 if any remains."""
    repository = Repository(args.paths)
    with ProgressLine() as progress:
        scan = scan_repository(repository, progress.show)
    easy = fixable(scan)
    fixed = easy if args.fix else []
    apply_fixes(fixed)
    done_with = set(fixed)
    remaining = [finding for finding in scan.findings if finding not in done_with]
    report = Report(scan, remaining, fixed, len(easy) - len(fixed), repository.root)
    sys.stdout.write(FORMATS[args.format](report))
    return 1 if remaining else 0
