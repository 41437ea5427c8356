"""Programs that build no parser, and leave the parsing to a script that is adopted."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from argsmith.adopt.sources import Sources
from argsmith.diagnostics import BadInput
from argsmith.files import real_path
from argsmith.project.settings import VendorTarget
from argsmith.scan.findings import Skipped
from argsmith.scan.importing import parsing_script
from argsmith.scan.repository import Repository
from argsmith.scripts import syntax


def targets_of_callers(
    targets: Sequence[VendorTarget],
    others: Sequence[Path],
    sources: Sources,
    repository: Repository,
) -> Iterator[VendorTarget]:
    """Yield a target for each such program among the other files, so that Tab and scan know it."""
    for target in targets:
        if target.script is None or target.file is None:
            continue
        for path in sources.importers_of(target.script):
            if path in others and _is_program(path, target.script, sources):
                parsing = _file_that_parses(path, sources, repository)
                if parsing == real_path(target.script):
                    yield VendorTarget(target.schema, file=None, script=path)


def _is_program(path: Path, script: Path, sources: Sources) -> bool:
    """Return whether a file has a main guard, or calls the script from its top level."""
    body = sources.tree(path).body
    called = {syntax.last_name(call.func) for call in syntax.calls(body)}
    return any(map(syntax.is_main_guard, body)) or bool(called & sources.names_used_from(script))


def _file_that_parses(path: Path, sources: Sources, repository: Repository) -> Path | None:
    """Return the one file that reads the program's command line, if it is passed nothing."""
    folders = list(repository.folders_above(path))
    try:
        script, is_plain_call = parsing_script(path, sources.tree(path), folders)
    except (BadInput, Skipped):
        return None
    return real_path(script.path) if is_plain_call else None
