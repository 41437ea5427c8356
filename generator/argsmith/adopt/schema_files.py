"""The text of each schema and fragment, with a check that sharing changes no module."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from argsmith.adopt.outcomes import Adopted
from argsmith.adopt.places import Places
from argsmith.adopt.sharing import share
from argsmith.adopt.stage import Stage
from argsmith.diagnostics import BadInput
from argsmith.importers.writer import yaml_text
from argsmith.importers.writer.json_tree import Keywords, Traced, dumps
from argsmith.project.settings import VendorTarget
from argsmith.render import python as renderer
from argsmith.schema.file_names import is_yaml
from argsmith.schema.loader import load


def schema_files(
    adopted: Sequence[Adopted], targets: Sequence[VendorTarget], places: Places, stage: Stage
) -> dict[Path, str]:
    """Return the files, and stage them. A schema that sharing would change stays whole."""
    documents = {each.target.schema: _naming_script(each, targets, places) for each in adopted}
    whole = _staged(documents, stage)
    proved = {path: _module_source(path, stage) for path in documents}
    while True:
        texts = _staged(share(documents, places.fragment), stage)
        changed = [path for path in documents if _module_source(path, stage) != proved[path]]
        if not changed:
            break
        places.release(texts.keys() - documents.keys())
        for path in changed:
            del documents[path]
            stage.write(path, whole[path])
    return whole | texts


def _naming_script(adopted: Adopted, targets: Sequence[VendorTarget], places: Places) -> Traced:
    """Return the schema with what to run: its script, or the first program that uses a library."""
    own, document = adopted.target, adopted.document
    callers = [each for each in targets if each.schema == own.schema and each != own]
    script = (callers[0] if callers and not adopted.is_program else own).script
    assert script is not None
    name = Path(os.path.relpath(script, places.folder)).as_posix()
    settings = document.get("x-parser", {}) | {"script": name}
    return Traced(document.origin, document | {"x-parser": settings})


def _staged(documents: Mapping[Path, Keywords], stage: Stage) -> dict[Path, str]:
    texts = {path: _text(document, path) for path, document in documents.items()}
    for path, text in texts.items():
        stage.write(path, text)
    return texts


def _text(document: Keywords, path: Path) -> str:
    text = dumps(document)
    return yaml_text.dumps(json.loads(text)) if is_yaml(path) else text


def _module_source(schema: Path, stage: Stage) -> str | None:
    """Return the module of a schema on the stage, with its functions sorted; None if none loads."""
    try:
        module = load(stage.path_of(schema))
    except BadInput:
        return None
    functions = sorted(module.functions, key=lambda function: function.name)
    return renderer.draft(replace(module, functions=tuple(functions)))
