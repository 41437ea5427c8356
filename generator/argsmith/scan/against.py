"""`diff --against`: each schema of the project beside its self at a git revision."""

import functools
from collections.abc import Iterator
from pathlib import Path

from argsmith.diff import compare
from argsmith.diff.change import Change, Side
from argsmith.diff.verdict import Verdict
from argsmith.model.commands import Module
from argsmith.project.settings import Project
from argsmith.scan.effects import Effect, effects, with_effects
from argsmith.scan.programs import Programs
from argsmith.scan.repository import Repository, relative
from argsmith.scan.revision import Revision
from argsmith.scan.scanner import Scan, Scanner
from argsmith.schema.loader import load


def compare_project(project: Project, revision: Revision) -> dict[Path, list[Change]]:
    """Return the changes of each schema, with the lines and config files that they affect."""
    load_old, load_new = functools.cache(revision.load), functools.cache(load)
    repository = Repository([])
    before = Scanner(repository, Programs(repository, project.vendor, load_old, imports=False))
    after = Scanner(repository, Programs(repository, project.vendor, load_new, imports=False))
    deleted = revision.deleted_schemas()
    schemas = project.all_schemas if project.schemas or project.vendor or not deleted else []
    changes = {schema: _changes(load_old(schema), load_new(schema)) for schema in schemas}
    found: dict[Path, list[Effect]] = {}
    if project.vendor and any(changes.values()):
        for schema, effect in _effects(project, repository, before, after):
            found.setdefault(schema, []).append(effect)
    for schema, each in found.items():
        if old := load_old(schema):
            changes[schema] = with_effects(changes[schema], each, old)
    changes |= {schema: _changes(old, None) for schema, old in deleted.items()}
    return {relative(schema): each for schema, each in changes.items()}


def _changes(old: Module | None, new: Module | None) -> list[Change]:
    if old and new:
        return compare(old, new)
    sides = [Side(None, module.command.location) for module in (old, new) if module]
    verdict, message = (Verdict.BREAKING, "it was removed") if old else (Verdict.SAFE, "it is new")
    return [Change(verdict, "the schema", message, sides[0], sides[0], rule="schema")]


def _effects(
    project: Project, repository: Repository, before: Scanner, after: Scanner
) -> Iterator[tuple[Path, Effect]]:
    """Yield each effect on a file of the repository, with the schema that has it."""
    scan = Scan()
    for path in repository.files:
        after.scan_file(path, scan)
    for checked in scan.checked:
        schemas = [each.program.schema for each in checked.verdicts if each]
        if schemas and schemas[0] and not (old := before.check(checked.line)).skip:
            yield from ((schemas[0], effect) for effect in effects(old, checked))
    for target in project.vendor:
        for path in map(relative, target.configs):
            old, new = (each.check_config(path, target.schema) for each in (before, after))
            if not old.skip:
                yield from ((target.schema, effect) for effect in effects(old, new))
