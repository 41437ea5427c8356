"""Give a line the files and folders that it looked for in vain."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from argsmith.execution.observer.protocol import SCRATCH
from argsmith.verify.cases import clashes, is_inside
from argsmith.verify.inputs import Draft, Input

_MOST_FILES = 6
_LONGEST_NAME = 200
_LARGEST_COPY = 100_000  # bytes


def with_files(
    draft: Draft, reads: Mapping[str, str], inputs: Sequence[Input], roots: Sequence[str]
) -> Iterator[Draft]:
    """Yield the draft again for each way to satisfy a read. Real files are under `roots`."""
    if len(draft.files) + len(draft.folders) >= _MOST_FILES:
        return
    present = {os.path.normpath(name) for name in (*draft.files, *draft.folders)}
    for asked, use in reads.items():
        name = os.path.normpath(asked.removeprefix(f"{SCRATCH}/"))
        if name in present or len(name) > _LONGEST_NAME or "\0" in name:
            continue
        if is_inside(name):
            for added in (*_copies(name, roots), *_files_for(name, use, inputs)):
                files = {**draft.files, **added}
                if not clashes(files):
                    yield replace(draft, files=files)
        elif use != "open" and name != "." and not (os.path.isabs(name) and os.path.exists(name)):
            yield replace(draft, folders=(*draft.folders, name))


def kinds_of_reads(draft: Draft, reads: Mapping[str, str]) -> set[tuple[object, ...]]:
    """Return the reads in a form that tells whether any is of a new kind."""
    present = {os.path.normpath(name) for name in (*draft.files, *draft.folders)}
    # Files are told apart by their endings, since the rest of a name is often ours.
    return {
        (use, _ending(name), os.path.normpath(name) in present, is_inside(name))
        for name, use in reads.items()
    }


def _copies(name: str, roots: Sequence[str]) -> Iterator[dict[str, str]]:
    """Yield the file that a run from the repository's own folder would have found."""
    for path in (Path(root, name) for root in roots):
        if os.path.isfile(path) and path.stat().st_size <= _LARGEST_COPY:
            yield {name: path.read_text(encoding="utf-8", errors="replace")}


def _files_for(name: str, use: str, inputs: Sequence[Input]) -> list[dict[str, str]]:
    if use == "list":
        return [{f"{name}/": ""}, {f"{name}/{inner}/": "" for inner in ("0", "9", "10", "a")}]
    if use == "open":
        return [{name: text} for text in ("", "{}", *_settings_files(inputs))]
    return [{name: ""}, {f"{name}/": ""}]


def _settings_files(inputs: Sequence[Input]) -> Iterator[str]:
    """Yield a few settings of each type, in a form that is both JSON and YAML."""
    single = [each for each in inputs if each.flags and each.nargs is None]
    for type_name, value in (("int", 5), ("float", "0.5"), ("str", "text")):
        dests = [each.dest for each in single if each.type_name == type_name]
        yield json.dumps(dict.fromkeys(dests[-3:], value))


def _ending(name: str) -> str:
    """Return `.pt`, but nothing for a folder that is named after a run, such as `lr_0.05`."""
    suffix = os.path.splitext(name)[1]
    return suffix if suffix.removeprefix(".").isalpha() else ""
