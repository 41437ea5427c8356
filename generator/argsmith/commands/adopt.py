"""`argsmith adopt`: move the scripts of a repository over to schemas."""

import argparse
import sys

from argsmith.adopt.adoption import plan_adoption
from argsmith.adopt.report import conclusion, review
from argsmith.adopt.saving import save
from argsmith.commands.progress import ProgressLine
from argsmith.execution.environment import find_python
from argsmith.scan.repository import Repository

_NOTICE = (
    "This executes each script and its imports up to the parse call, to compare it with its edit."
)


def run(args: argparse.Namespace) -> int:
    """Print what changes. With `--write`, make it so."""
    repository = Repository(args.paths, with_untracked=True)
    python = find_python(args.python)
    print(_NOTICE, end="\n\n", flush=True)
    with ProgressLine() as progress:
        adoption = plan_adoption(
            repository, ".yaml" if args.yaml else ".json", python, progress.show
        )
    print(review(adoption), end="", flush=True)
    if args.write:
        save(adoption.changes, force=args.force)
    sys.stdout.write(conclusion(adoption, is_written=args.write))
    return 0
