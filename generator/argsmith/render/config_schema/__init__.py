"""A JSON Schema of a command's config files, for editors to complete and check them.

`required` and the rules are left out: a flag or another file may yet meet them.
"""

import json

from argsmith.model.commands import Command, Module
from argsmith.model.values import DIALECT
from argsmith.render.config_schema.keys import keys_of
from argsmith.render.config_schema.objects import schema_of
from argsmith.render.stamp import stamp

_POINTER = {"type": "string", "description": "This file's schema. The program ignores it."}
_EXTENDS = {
    "description": "A file, or a list of files, to read before this one. Paths start from here.",
    "type": ["string", "array", "null"],
    "items": {"type": "string"},
}


def render(module: Module) -> dict[str, str]:
    """Return the schema of each command that reads config files, by file name."""
    files = {}
    for command in module.commands:
        if command.options.config:
            stem = module.name if command is module.command else f"{module.name}.{command.name}"
            files[f"{stem}.config.json"] = _document(module, command)
    return files


def _document(module: Module, command: Command) -> str:
    parser = None if command is module.command else command.name
    root = keys_of(command)
    schema = {"$schema": DIALECT, "$comment": stamp(module, parser), **schema_of(root)}
    schema["properties"] = {"$schema": _POINTER, **schema["properties"]}
    if "extends" not in command.members:
        schema["properties"]["extends"] = _EXTENDS
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"
