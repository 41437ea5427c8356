"""`argsmith generate`: render a project's outputs, or check that they are current."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from argsmith.diagnostics import refusal
from argsmith.files import real_path
from argsmith.project.changes import UNREADABLE, Change, apply, plan_folder, refuse_protected
from argsmith.project.settings import Project, VendorTarget, find_project
from argsmith.project.vendor import missing_folders, plan_target
from argsmith.schema.loader import load, load_all

_PROTECTED = "move it away; or, if it is vendored, run `argsmith vendor SCHEMA FILE --force`"
_KEEP_LINE_ENDS = (
    "help: run `argsmith generate`; to keep git from adding CRLF, "
    "put the lines `*.bash eol=lf` and `*.zsh eol=lf` into .gitattributes"
)


def run(args: argparse.Namespace) -> int:
    """Write what differs. With `--check`, print it and return 1."""
    project = find_project()
    is_bare = not args.schemas and args.out is None and "parsers" in (args.only or ["parsers"])
    targets = project.vendor if is_bare else ()
    changes = _plan(args, project, targets)
    differing = [change for change in changes if change.state != "current"]
    if args.check and differing:
        _print_differences(differing)
        return 1
    if not args.check:
        refuse_protected(changes, _PROTECTED)
        warnings = missing_folders(targets)
        for line in apply(changes):
            print(line)
        for warning in warnings:
            print(warning.as_text(), file=sys.stderr)
    if not differing:
        print(f"all {len(changes)} files are current" if len(changes) > 1 else "all is current")
    return 0


def _print_differences(changes: list[Change]) -> None:
    for change in changes:
        if change.old is not None and change.new is not None:
            print(change.diff(), end="")
    for change in changes:
        print(f"{change.path}: {change.state}")
    if any(change.state == UNREADABLE for change in changes):
        print(_KEEP_LINE_ENDS)


def _plan(
    args: argparse.Namespace, project: Project, targets: Iterable[VendorTarget]
) -> list[Change]:
    wanted = args.schemas or project.all_schemas
    own = load_all(args.schemas or project.schemas)
    loaded = {real_path(module.command.location.source.path): module for module in own}
    for path in wanted:
        if real_path(path) not in loaded:
            loaded[real_path(path)] = load(path)

    changes = []
    for target in targets:
        changes += plan_target(loaded[real_path(target.schema)], target)
    vendored = {real_path(path) for target in project.vendor for path in target.modules}
    out, kinds = args.out or project.out, args.only or project.kinds
    for change in plan_folder(own, out, kinds, complete=not args.schemas):
        is_left_over = change.new is None
        if not (is_left_over and real_path(change.path) in vendored):
            changes.append(change)
    return _without_repeats(changes)


def _without_repeats(changes: Iterable[Change]) -> list[Change]:
    """Return one change for each file. Targets may share a file, if they give it the same text."""
    by_path: dict[Path, Change] = {}
    for change in changes:
        first = by_path.setdefault(real_path(change.path), change)
        if first.new != change.new:
            raise refusal(f"{change.path} would be written from two schemas, or in two ways")
    return list(by_path.values())
