"""The parser module: one file that needs only the standard library.

`module.py` turns the model into a description of the code (`code.py`), `bundling.py` picks the
run time that it reaches, and `printing.py` prints both through the templates.
"""

from argsmith.model.commands import Module
from argsmith.render.checksum import seal
from argsmith.render.python.context import SharedRuntime
from argsmith.render.python.module import describe_module
from argsmith.render.python.printing import print_module, print_runtime

__all__ = [
    "SharedRuntime",
    "draft",
    "draft_in_parts",
    "has_helpers",
    "render",
    "runtime_source",
    "source",
]


def render(module: Module) -> dict[str, str]:
    """Return the module's file by name, without its checksum."""
    return {f"{module.name}.py": print_module(describe_module(module), formatted=True)}


def source(module: Module, shared: SharedRuntime | None = None) -> str:
    """Return the module with its checksum. With `shared`, it imports its helpers from there."""
    return seal(print_module(describe_module(module, shared), formatted=True))


def draft(module: Module) -> str:
    """Return the module before black has seen it. It behaves the same."""
    return print_module(describe_module(module), formatted=False)


def draft_in_parts(module: Module) -> list[str]:
    """Return the draft as runs of whole statements, of which each helper is one."""
    described = describe_module(module)
    text = print_module(described, formatted=False)
    helpers = [helper.source for helper in described.helpers]
    if not helpers:
        return [text]
    before, after = text.split("\n\n".join(helpers))
    return [before, *helpers, after]


def has_helpers(module: Module) -> bool:
    """Return whether the module uses any of the run time."""
    return bool(describe_module(module).helpers)


def runtime_source() -> str:
    """Return the file of all helpers, which modules can share, with its checksum."""
    return seal(print_runtime())
