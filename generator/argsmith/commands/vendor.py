"""`argsmith vendor`."""

import argparse

from argsmith.project.changes import apply, refuse_protected
from argsmith.project.settings import VendorTarget
from argsmith.project.vendor import plan_target
from argsmith.schema.loader import load


def run(args: argparse.Namespace) -> int:
    changes = plan_target(load(args.schema), VendorTarget(args.schema, args.file, args.script))
    if args.check:
        print("\n".join(f"{change.path}: {change.state}" for change in changes))
        return int(any(change.state != "current" for change in changes))
    if not args.force:
        refuse_protected(changes, "move what you want to keep into the schema, then use --force")
    print("\n".join(apply(changes)) or f"{args.file}: current")
    return 0
