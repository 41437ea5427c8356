"""Start the observer from its path, on an interpreter that need not have argsmith."""

import importlib
import os
import sys
import types

# The `execution` folder becomes a package of its own, under a name that no subject uses.
# That is why the observer's imports are relative.
_PACKAGE = "_argsmith_execution"

if __name__ == "__main__":
    package = sys.modules[_PACKAGE] = types.ModuleType(_PACKAGE)
    package.__path__ = [os.path.dirname(os.path.dirname(os.path.abspath(__file__)))]
    importlib.import_module(f"{_PACKAGE}.observer.server").serve()
