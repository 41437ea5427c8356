"""A module, its shared run time and a script's completion table, as files in another repository."""

import os
from collections.abc import Iterable
from pathlib import Path

from argsmith.diagnostics import Diagnostic, refusal
from argsmith.files import real_path
from argsmith.model.commands import Module
from argsmith.project.changes import Change, compare
from argsmith.project.settings import VendorTarget
from argsmith.pysource import is_identifier
from argsmith.render import completions, python
from argsmith.render.checksum import seal


def plan_target(module: Module, target: VendorTarget) -> list[Change]:
    """Return how each file of the target differs from what the schema gives."""
    files = target_files(module, target)
    return [compare(path, text, keep_edits=True) for path, text in files.items()]


def target_files(module: Module, target: VendorTarget) -> dict[Path, str]:
    """Return the text of each file of the target."""
    _check_paths(target)
    files = {}
    if target.file:
        shared = _shared_runtime(target.file, target.runtime) if target.runtime else None
        files[target.file] = python.source(module, shared)
    if target.runtime:
        files[target.runtime] = python.runtime_source()
    if target.script:
        files[completions.table_path(target.script)] = seal(completions.table(module))
    return files


def missing_folders(targets: Iterable[VendorTarget]) -> list[Diagnostic]:
    """Return a warning for each folder that writing the targets would make."""
    folders = []
    for target in targets:
        for path in target.modules:
            missing = [folder for folder in path.parents if not os.path.lexists(folder)]
            folders += missing[-1:]
    hint = "if it is a repository that is not checked out, delete it and check that out"
    return [
        Diagnostic(f"made the folder {folder}, which was missing", help=hint, severity="warning")
        for folder in dict.fromkeys(folders)
    ]


def _check_paths(target: VendorTarget) -> None:
    if target.script and not target.script.is_file():
        raise refusal(f"no script {target.script}")
    for path in target.modules:
        if path.suffix != ".py":
            raise refusal(f"{path} is not a Python file", help="name the module, as FILE.py")
        if target.script and real_path(target.script) == real_path(path):
            hint = "give the module a name of its own, for the script to import"
            raise refusal(f"{path} is the script itself", help=hint)
    if target.file and target.runtime and real_path(target.runtime) == real_path(target.file):
        hint = "give the run time a name of its own, such as _cli_runtime.py"
        raise refusal(f"{target.runtime} is the module itself", help=hint)


def _shared_runtime(module: Path, runtime: Path) -> python.SharedRuntime:
    """Return where the module at one path finds the run time at the other."""
    module, runtime = real_path(module), real_path(runtime)
    if not is_identifier(runtime.stem) or runtime.stem.startswith("__"):
        hint = "use a name such as _cli_runtime.py"
        raise refusal(f"`{runtime.name}` is not the name of a module", help=hint)
    names = [runtime.stem]
    for folder in runtime.parents:
        if not (is_identifier(folder.name) and (folder / "__init__.py").is_file()):
            break
        names.insert(0, folder.name)
    path = Path(os.path.relpath(runtime, module.parent))
    return python.SharedRuntime(path.as_posix(), ".".join(names))
