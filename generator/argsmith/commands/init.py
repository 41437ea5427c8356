"""`argsmith init`: start a project."""

import argparse
import os
from pathlib import Path

from argsmith.diagnostics import refusal
from argsmith.files import write_all
from argsmith.render.templating import environment
from argsmith.schema import metaschema
from argsmith.schema.file_names import SUFFIXES


def run(args: argparse.Namespace) -> int:
    """Write a starter schema, and the meta-schema for editors."""
    suffix = ".yaml" if args.yaml else ".json"
    schema = Path("schemas", f"{args.name}.schema{suffix}")
    meta = Path("schemas", "meta", metaschema.FILE_NAME)
    for namesake in map(schema.with_suffix, SUFFIXES):
        if os.path.lexists(namesake):
            raise refusal(f"{namesake} already exists", help="pick another name")
    starter = environment().get_template(f"starter{suffix}.j2")
    files = {schema: starter.render(name=args.name, meta=metaschema.FILE_NAME)}
    if not os.path.lexists(meta):
        files[meta] = metaschema.text()
    write_all(files)
    print("\n".join(f"wrote {path}" for path in files))
    print("next: edit the schema, then run `argsmith generate`")
    return 0
