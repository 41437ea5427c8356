"""Where each new file goes. No file that exists is ever chosen."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from argsmith.project.settings import Project
from argsmith.scan.repository import Repository, relative
from argsmith.schema.file_names import SUFFIXES

_RUNTIME = "_cli_runtime"


class Places:
    """Gives out the paths of one adoption."""

    def __init__(
        self, repository: Repository, project: Project, scripts: Sequence[Path], suffix: str
    ) -> None:
        above = list(repository.folders_above(repository.start / "pyproject.toml"))
        with_settings = [each for each in above if (each / "pyproject.toml").is_file()]
        self.folder = with_settings[0] if with_settings else repository.root
        self.pyproject = self.folder / "pyproject.toml"
        self.suffix = suffix
        self._project = project
        self._stems = Counter(script.stem for script in scripts)
        self._given: set[str] = set()

    def schema(self, script: Path) -> Path:
        """Return a path for a script's schema, with the script's folders if it has namesakes."""
        parts = Path(os.path.relpath(script, self.folder)).with_suffix("").parts
        is_clear = self._stems[script.stem] == 1 and not script.stem.startswith("__")
        name = _identifier(script.stem if is_clear else "_".join(parts))
        return self._free(self.folder / "schemas", name, f".schema{self.suffix}")

    def fragment(self, name: str) -> Path:
        """Return a path for a file that schemas refer to."""
        return self._free(self.folder / "schemas" / "common", _identifier(name), self.suffix)

    def module(self, script: Path) -> Path:
        """Return a path for a script's module."""
        return self._free(script.parent, f"{_identifier(script.stem)}_cli", ".py")

    def runtime(self, modules: Sequence[Path]) -> Path | None:
        """Return where modules that need helpers share them; None if there is nothing to share."""
        for target in self._project.vendor:
            if target.runtime:
                return target.runtime
        packages = dict.fromkeys(filter(None, map(_top_package, modules)))
        folders = [_shared_folder(modules), *packages] if modules else []
        sharing = {f: [m for m in modules if can_share(m, f / _RUNTIME)] for f in folders}
        best = max(sharing, key=lambda folder: len(sharing[folder]), default=None)
        if best is None or len(sharing[best]) < 2:
            return None
        return self._free(relative(best), _RUNTIME, ".py")

    def release(self, paths: Iterable[Path]) -> None:
        """Take back paths that are not needed after all."""
        self._given -= {str(path).casefold() for path in paths}

    def _free(self, folder: Path, name: str, ending: str) -> Path:
        path, number = folder / f"{name}{ending}", 1
        while self._is_taken(path):
            number += 1
            path = folder / f"{name}_{number}{ending}"
        self._given.add(str(path).casefold())
        return path

    def _is_taken(self, path: Path) -> bool:
        twins = [path.with_suffix(each) for each in ([""] if path.suffix == ".py" else SUFFIXES)]
        return str(path).casefold() in self._given or any(map(os.path.lexists, [path, *twins]))


def can_share(module: Path, runtime: Path) -> bool:
    """Return whether a module still finds the run time once its package is installed."""
    package = _top_package(module)
    return package is None or runtime.resolve().is_relative_to(package)


def _shared_folder(files: Sequence[Path]) -> Path:
    return Path(os.path.commonpath([file.resolve().parent for file in files]))


def _top_package(module: Path) -> Path | None:
    package = None
    for folder in module.resolve().parents:
        if not (folder / "__init__.py").is_file():
            break
        package = folder
    return package


def _identifier(name: str) -> str:
    plain = re.sub(r"[\W_]+", "_", name).strip("_")
    return plain if plain.isidentifier() else f"script_{plain}".rstrip("_")
