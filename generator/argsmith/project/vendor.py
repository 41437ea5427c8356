"""A module, and a script's completion table, as files in another repository."""

from argsmith.diagnostics import refusal
from argsmith.model.commands import Module
from argsmith.project.changes import Change, compare
from argsmith.project.settings import VendorTarget
from argsmith.render import completions, python
from argsmith.render.checksum import seal


def plan_target(module: Module, target: VendorTarget) -> list[Change]:
    if target.file.suffix != ".py":
        raise refusal(f"{target.file} is not a Python file", help="name the module, as FILE.py")
    files = {target.file: python.source(module)}
    if target.script:
        if not target.script.is_file():
            raise refusal(f"no script {target.script}")
        if target.script.resolve() == target.file.resolve():
            hint = "give the module a name of its own, for the script to import"
            raise refusal(f"{target.file} is the script itself", help=hint)
        files[completions.table_path(target.script)] = seal(completions.table(module))
    return [compare(path, text, keep_edits=True) for path, text in files.items()]
