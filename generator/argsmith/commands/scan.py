"""`argsmith scan`: find the command lines and config files that no longer work."""

import argparse
import functools
import sys

from argsmith.commands.progress import ProgressLine
from argsmith.project.settings import find_project
from argsmith.scan.fixes import apply_fixes, fixable
from argsmith.scan.programs import Programs
from argsmith.scan.report import FORMATS, Report
from argsmith.scan.repository import Repository
from argsmith.scan.scanner import Scan, Scanner
from argsmith.schema.loader import load


def run(args: argparse.Namespace) -> int:
    """Print the findings, and return 1 if any remains."""
    repository = Repository(args.paths)
    vendor = find_project(repository.start).vendor
    scanner = Scanner(repository, Programs(repository, vendor, functools.cache(load)))
    scan = Scan()
    paths = repository.selected()
    with ProgressLine() as progress:
        for done, path in enumerate(paths):
            progress.show(f"Scanned {done:,} of {len(paths):,} files")
            scanner.scan_file(path, scan)
        scanner.scan_configs(vendor, set(paths), scan)
    easy = fixable(scan)
    fixed = easy if args.fix else []
    apply_fixes(fixed)
    done_with = set(fixed)
    remaining = [finding for finding in scan.findings if finding not in done_with]
    report = Report(scan, remaining, fixed, len(easy) - len(fixed), repository.root)
    sys.stdout.write(FORMATS[args.format](report))
    return 1 if remaining else 0
