"""`[tool.argsmith]` in pyproject.toml: the schemas, outputs and vendor targets of a project."""

import glob
import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from argsmith.diagnostics import BadInput, refusal, suggest
from argsmith.files import read_text
from argsmith.render.outputs import KINDS
from argsmith.schema.file_names import usual_schemas


@dataclass(frozen=True)
class VendorTarget:
    """One entry of `vendor`: where a schema's module goes."""

    schema: Path
    file: Path | None  # None: the script keeps its own parser
    script: Path | None = None  # gets a completion table
    runtime: Path | None = None  # holds the helpers, for several modules
    configs: tuple[Path, ...] = ()  # the config files that `scan` checks against the schema

    @property
    def modules(self) -> list[Path]:
        """Return the Python files that the target writes."""
        return [path for path in (self.file, self.runtime) if path]


@dataclass(frozen=True)
class Project:
    """The settings, with their defaults filled in."""

    schemas: tuple[Path, ...]
    out: Path
    kinds: tuple[str, ...]
    vendor: tuple[VendorTarget, ...]

    @property
    def all_schemas(self) -> list[Path]:
        """Return the project's own schemas and those that it vendors. There must be one."""
        found = [*self.schemas, *(target.schema for target in self.vendor)]
        if not found:
            hint = "name one, list them in [tool.argsmith], or start with `argsmith init NAME`"
            message = "no schema matches schemas/*.schema.json"
            raise refusal(f"{message}, and no .yaml or .yml there has `x-argsmith`", help=hint)
        return list(dict.fromkeys(found))


def schema_paths(given: list[Path]) -> list[Path]:
    """Return the schemas that a command was given, or else the project's."""
    return given or find_project().all_schemas


def find_project(start: Path = Path()) -> Project:
    """Return the settings of the nearest pyproject.toml, here or above, or else the defaults."""
    here = Path(os.path.abspath(start))
    for folder in (here, *here.parents):
        path = Path(os.path.relpath(folder / "pyproject.toml"))
        if path.is_file():
            try:
                tools = tomllib.loads(read_text(path)).get("tool", {})
            except tomllib.TOMLDecodeError as error:
                raise refusal(f"{path}: {error}") from None
            if isinstance(tools, dict) and "argsmith" in tools:
                return _Reader(path).project(tools["argsmith"])
        if path.is_file() or (folder / ".git").exists():
            break
    return _Reader(Path("pyproject.toml")).project({})


class _Reader:
    """Checks and reads the table. Its paths are relative to the file's folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.root = path.parent

    def error(self, key: str, message: str, help: str | None = None) -> BadInput:
        return refusal(f"{self.path}: `tool.argsmith{key}` {message}", help=help)

    def table(self, data: Any, key: str, known: dict[str, type]) -> dict[str, Any]:
        if not isinstance(data, dict):
            raise self.error(key, "must be a table")
        for name, value in data.items():
            if name not in known:
                hint = suggest(name, known) or f"the keys are {', '.join(known)}"
                raise self.error(key, f"has the unknown key `{name}`", hint)
            if name == "configs" and isinstance(value, str):
                value = data[name] = [value]
            if not isinstance(value, known[name]):
                kind = "a list" if known[name] is list else "a string"
                raise self.error(f"{key}.{name}", f"must be {kind}")
        return data

    def project(self, data: Any) -> Project:
        table = self.table(data, "", {"schemas": list, "out": str, "only": list, "vendor": list})
        schemas = [] if "schemas" in table else usual_schemas(self.root)
        for pattern in table.get("schemas", ()):
            if not isinstance(pattern, str):
                raise self.error(".schemas", "must list strings")
            found = self.matches(pattern)
            if not found:
                raise self.error(".schemas", f"lists `{pattern}`, which matches no file")
            schemas += [self.root / name for name in found]
        for kind in table.get("only", ()):
            if not isinstance(kind, str) or kind not in KINDS:
                raise self.error(".only", f"cannot list `{kind}`", f"use {', '.join(KINDS)}")
        return Project(
            schemas=tuple(schemas),
            out=self.root / table.get("out", "generated"),
            kinds=tuple(table.get("only", KINDS)),
            vendor=tuple(self.target(t, i) for i, t in enumerate(table.get("vendor", ()))),
        )

    def matches(self, pattern: str) -> list[str]:
        if (self.root / pattern).is_file():  # its name may look like a glob
            return [pattern]
        return sorted(glob.glob(pattern, root_dir=self.root, recursive=True))

    def target(self, data: Any, index: int) -> VendorTarget:
        key = f".vendor[{index}]"
        paths = {"schema": str, "file": str, "script": str, "runtime": str}
        table = self.table(data, key, {**paths, "configs": list})
        if "schema" not in table:
            raise self.error(key, "needs `schema`")
        if "file" not in table and ("script" not in table or "runtime" in table):
            raise self.error(key, "needs `file`")
        if not all(isinstance(pattern, str) for pattern in table.get("configs", ())):
            raise self.error(f"{key}.configs", "must list strings")
        configs = [name for pattern in table.get("configs", ()) for name in self.matches(pattern)]
        given = {name: self.root / table[name] for name in paths if name in table}
        return VendorTarget(
            schema=given["schema"],
            file=given.get("file"),
            script=given.get("script"),
            runtime=given.get("runtime"),
            configs=tuple(self.root / name for name in configs),
        )
