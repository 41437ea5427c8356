"""Work out all that adopting a repository would write. Nothing in it is changed."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from argsmith.adopt import pyproject
from argsmith.adopt.callers import targets_of_callers
from argsmith.adopt.outcomes import Adopted, Outcome
from argsmith.adopt.places import Places
from argsmith.adopt.schema_files import schema_files
from argsmith.adopt.sources import Sources
from argsmith.adopt.stage import Stage
from argsmith.adopt.switching import Switch
from argsmith.adopt.typed_scripts import adopt_typed
from argsmith.adopt.workshop import Workshop
from argsmith.analysis.wording import counted
from argsmith.files import real_path
from argsmith.project.changes import Change, plan_folder, refuse_protected
from argsmith.project.settings import Project, VendorTarget, find_project
from argsmith.project.vendor import plan_target
from argsmith.scan.repository import Repository, git
from argsmith.schema.loader import load
from argsmith.verify.side_by_side import Tally


@dataclass(frozen=True)
class FileChange:
    """The new content of one file."""

    path: Path
    old: bytes | None  # None: the file is new
    new: bytes
    is_generated: bool = False


@dataclass(frozen=True)
class Adoption:
    """What becomes of each script, and the files that make it so."""

    outcomes: Sequence[Outcome] = ()
    changes: Sequence[FileChange] = ()
    adopted_before: Sequence[Path] = ()
    ignored: Sequence[Path] = ()  # new files that git would leave out of a commit


def plan_adoption(
    repository: Repository, suffix: str, python: str, show: Callable[[str], None]
) -> Adoption:
    """Import, edit and prove each script. Schemas get the suffix; `show` is told the progress."""
    project = find_project(repository.start)
    sources = Sources(repository)
    known = {real_path(each.script) for each in project.vendor if each.script}
    before = [path for path in sources.selected if real_path(path) in known]
    own = [p for p in sources.selected if p not in before and not sources.is_generated(p)]
    typed = {path: found for path in own if (found := sources.typed_script(path))}
    scripts = [path for path in own if path in typed or sources.builds_parser(path)]
    places = Places(repository, project, scripts, suffix)
    if not scripts:
        return Adoption(adopted_before=before)
    with Stage(repository.root, sources.contents) as stage:
        workshop = Workshop(repository.root, sources, places, stage, python)
        with_argparse = [path for path in scripts if path not in typed]
        outcomes = _switch_all(sources.in_import_order(with_argparse), workshop, show)
        for number, script in enumerate(typed.values(), 1):
            label = f"Comparing {number} of {len(typed)} with its library: {script.path}"
            outcomes.append(adopt_typed(script, workshop, _line_counter(label, show)))
        outcomes.sort(key=lambda outcome: outcome.script)
        show("Sharing arguments")
        adopted = [outcome.adopted for outcome in outcomes if outcome.adopted]
        targets = [each.target for each in adopted]
        others = [path for path in own if path not in scripts]
        targets += list(targets_of_callers(targets, others, sources, repository))
        changes = _changes(adopted, targets, project, workshop) if adopted else []
    return Adoption(
        outcomes, changes, before, _ignored([each.path for each in changes], repository)
    )


def _ignored(paths: Sequence[Path], repository: Repository) -> list[Path]:
    names = b"".join(os.fsencode(os.path.relpath(path, repository.root)) + b"\0" for path in paths)
    ignored = git(repository.root, "check-ignore", "--stdin", "-z", given=names) or b""
    return [repository.root / os.fsdecode(name) for name in ignored.split(b"\0")[:-1]]


def _switch_all(
    scripts: Sequence[Path], workshop: Workshop, show: Callable[[str], None]
) -> list[Outcome]:
    switches = [Switch(path, workshop) for path in scripts]
    with_helpers = []
    for number, switch in enumerate(switches, 1):
        show(f"Importing {number} of {len(switches)}: {switch.path}")
        if switch.needs_helpers():
            with_helpers.append(switch.module_path)
    workshop.runtime = workshop.places.runtime(with_helpers)
    outcomes = []
    for number, switch in enumerate(switches, 1):
        label = f"Verifying {number} of {len(switches)}: {switch.path}"
        outcomes.append(switch.prove(_line_counter(label, show)))
    return outcomes


def _line_counter(label: str, show: Callable[[str], None]) -> Callable[[Tally], None]:
    show(label)
    return lambda tally: show(f"{label}, {counted(tally.lines, 'line')}")


def _changes(
    adopted: Sequence[Adopted],
    targets: Sequence[VendorTarget],
    project: Project,
    workshop: Workshop,
) -> list[FileChange]:
    stage, places = workshop.stage, workshop.places
    changes = []
    for each in adopted:
        script = each.target.script
        if script and each.content is not None:
            changes.append(FileChange(script, workshop.sources.contents[script], each.content))
    for path, text in schema_files(adopted, targets, places, stage).items():
        changes.append(FileChange(path, None, text.encode()))
    settings = pyproject.with_targets(places.pyproject, targets, only_vendors=not project.schemas)
    stage.write(places.pyproject, settings)
    changes.append(FileChange(places.pyproject, _content(places.pyproject), settings))

    # What `generate` would write for these schemas is written now, so that `--check` passes.
    staged = find_project(stage.path_of(places.folder))
    listed = set(map(real_path, staged.schemas))
    generated: list[Change] = []
    for target in targets:
        schema = stage.path_of(target.schema)
        module = load(schema)
        generated += plan_target(module, target)
        if schema in listed:
            generated += plan_folder([module], project.out, staged.kinds, complete=False)
    refuse_protected(generated, "move it away")
    for change in {change.path: change for change in generated}.values():
        if change.new is not None and change.state != "current":
            old = _content(change.path)
            changes.append(FileChange(change.path, old, change.new.encode(), is_generated=True))
    return changes


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None
