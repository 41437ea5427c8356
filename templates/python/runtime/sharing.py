"""How a module gets its helpers from a file that it shares with others."""

from __future__ import annotations

import os
from typing import Any


def _import_runtime(path: str, version: str) -> Any:
    """Import the shared helpers by their path from here, whatever `sys.path` holds."""
    import importlib.machinery
    import types

    here = os.path.realpath(__file__)
    file = os.path.normpath(os.path.join(os.path.dirname(here), path))
    folder, name = os.path.split(os.path.splitext(file)[0])
    spec = importlib.machinery.PathFinder.find_spec(name, [folder])
    runtime = types.ModuleType(name)
    if spec and spec.loader:
        spec.loader.exec_module(runtime)
    found = getattr(runtime, "VERSION", "missing")
    if found != version:
        raise ImportError(
            f"{here} needs argsmith's run time {version}, but that in {file} is "
            f"{found}; run `argsmith generate` or `argsmith vendor` to refresh both"
        )
    return runtime
