"""`argsmith generate`."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from argsmith.diagnostics import refusal
from argsmith.project.changes import Change, apply, plan_folder, refuse_protected
from argsmith.project.settings import find_project
from argsmith.project.vendor import plan_target
from argsmith.schema.loader import load, load_all


def run(args: argparse.Namespace) -> int:
    changes = _plan(args.schemas, args.out, args.only)
    differing = [change for change in changes if change.state != "current"]
    if not differing:
        print(f"all {len(changes)} files are current" if changes[1:] else "all is current")
    elif args.check:
        print(
            "".join(c.diff() for c in differing if c.old is not None and c.new is not None), end=""
        )
        print("\n".join(f"{change.path}: {change.state}" for change in differing))
        return 1
    else:
        refuse_protected(
            changes,
            "move it away; or, if it is vendored, run `argsmith vendor SCHEMA FILE --force`",
        )
        print("\n".join(apply(changes)))
    return 0


def _plan(given: list[Path], out: Path | None, only: list[str] | None) -> list[Change]:
    project = find_project()
    bare = not given and out is None and "parsers" in (only or ["parsers"])
    targets = project.vendor if bare else ()
    wanted = given or project.all_schemas
    own = load_all(given or project.schemas)
    loaded = {module.command.location.source.path.resolve(): module for module in own}
    loaded |= {path.resolve(): load(path) for path in wanted if path.resolve() not in loaded}
    changes = [change for t in targets for change in plan_target(loaded[t.schema.resolve()], t)]
    vendored = {t.file.resolve() for t in project.vendor}
    changes += [
        change
        for change in plan_folder(
            own, out or project.out, only or project.kinds, complete=not given
        )
        if change.new is not None or change.path.resolve() not in vendored
    ]
    return _without_repeats(changes)


def _without_repeats(changes: Iterable[Change]) -> list[Change]:
    """Two scripts may share a vendored module; two schemas may not."""
    by_path: dict[Path, Change] = {}
    for change in changes:
        if by_path.setdefault(change.path.resolve(), change).new != change.new:
            raise refusal(f"{change.path} would be written from two schemas")
    return list(by_path.values())
