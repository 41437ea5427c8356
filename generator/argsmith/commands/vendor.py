"""`argsmith vendor`: put a module into another repository."""

import argparse

from argsmith.project.changes import apply, refuse_protected
from argsmith.project.settings import VendorTarget
from argsmith.project.vendor import plan_target
from argsmith.schema.loader import load


def run(args: argparse.Namespace) -> int:
    """Write the files. With `--check`, print their states and return 1 unless all are current."""
    target = VendorTarget(args.schema, args.file, args.script, args.runtime)
    changes = plan_target(load(args.schema), target)
    if args.check:
        for change in changes:
            print(f"{change.path}: {change.state}")
        return 0 if all(change.state == "current" for change in changes) else 1
    if not args.force:
        refuse_protected(changes, "move what you want to keep into the schema, then use --force")
    print("\n".join(apply(changes)) or f"{args.file}: current")
    return 0
