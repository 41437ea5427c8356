"""Which files are schemas, and in which syntax."""

import codecs
import glob
import os
from pathlib import Path

YAML_SUFFIXES = (".yaml", ".yml")
SUFFIXES = (".json", *YAML_SUFFIXES)


def is_yaml(path: Path) -> bool:
    """Return whether a file is read as YAML. Any other is read as JSON."""
    return path.suffix.lower() in YAML_SUFFIXES


def usual_schemas(root: Path) -> list[Path]:
    """Return the schemas in a project's `schemas/`, without the YAML files that are not ours."""
    found = []
    for suffix in SUFFIXES:
        found += [root / name for name in glob.glob(f"schemas/*.schema{suffix}", root_dir=root)]
    return sorted(path for path in found if not _is_skipped(path))


def _is_skipped(path: Path) -> bool:
    if not is_yaml(path):
        return False
    has_twin = os.path.lexists(path.with_suffix(".json"))
    return has_twin or (path.is_file() and not _says_x_argsmith(path))


def _says_x_argsmith(path: Path) -> bool:
    """Look at the bytes alone, so that a schema that is broken or in UTF-16 is found as well."""
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\0", b"")
    lines = [line for line in content.splitlines() if not line.lstrip().startswith(b"#")]
    return any(b"x-argsmith" in line for line in lines)
