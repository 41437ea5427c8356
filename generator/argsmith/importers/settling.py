"""Make a schema that loads, by leaving behind whatever the loader refuses."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from argsmith.diagnostics import BadInput, Diagnostic, refusal
from argsmith.importers import layout
from argsmith.importers.document import Document, compose
from argsmith.importers.notes import Notes
from argsmith.importers.reading import Reading
from argsmith.importers.steps.code import Sourced
from argsmith.importers.values import Site
from argsmith.model.source import Pointer
from argsmith.schema.loader import load
from argsmith.scripts import Script

_ROUNDS = 50
# Without one of these an argument would mean something else, so it goes as a whole.
_ESSENTIAL = ("x-flags", "x-dest", "x-action", "x-positional", "x-nargs", "type")


@dataclass(frozen=True)
class Result:
    text: str  # the schema
    notes: Notes


def settle(script: Script, complete: Callable[[Reading], None] | None = None) -> Result:
    refused: dict[Site, str] = {}  # statements: the next round does without them
    removed: dict[Pointer, str] = {}  # anything else is taken out of the finished schema
    for _ in range(_ROUNDS):
        try:
            document = compose(script, refused, complete)
        except RecursionError:
            raise refusal(f"{script.path} and its imports are nested too deeply") from None
        for pointer, reason in removed.items():
            _remove(document, pointer, reason)
        text = layout.dumps(document.data)
        errors = _errors(text)
        if not errors:
            return Result(text, document.notes)
        before = len(refused) + len(removed)
        for error in errors:
            pointer = error.location.pointer if error.location else ()
            if site := _statement_at(document.data, pointer):
                refused.setdefault(site, f"in a schema, {error.message}")
            elif pointer:
                removed.setdefault(_removable(pointer), error.message)
        if len(refused) + len(removed) == before:
            break
    raise refusal(f"no schema can describe {script.path}: {errors[0].message}")


def _errors(text: str) -> tuple[Diagnostic, ...]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "imported.schema.json")
        path.write_text(text, encoding="utf-8")
        try:
            load(path)
        except BadInput as bad:
            return bad.diagnostics
    return ()


def _trail(data: Any, pointer: Pointer) -> list[Any]:
    """The values on the way to a place, as far as they exist."""
    found = [data]
    for step in pointer:
        try:
            found.append(found[-1][step])
        except (LookupError, TypeError):
            break
    return found


def _statement_at(data: Sourced, pointer: Pointer) -> Site | None:
    """The statement or function that a place in the steps or functions was made from."""
    in_steps = any(a == "x-steps" and isinstance(b, int) for a, b in pairwise(pointer))
    if in_steps or pointer[:1] == ("x-functions",):
        return [part.site for part in _trail(data, pointer) if isinstance(part, Sourced)][-1]
    return None


def _removable(pointer: Pointer) -> Pointer:
    """The keyword that a place is in; for an essential one, the argument."""
    while isinstance(pointer[-1], int):
        pointer = pointer[:-1]
    if pointer[-2:-1] == ("items",):
        pointer = pointer[:-1]
    return pointer[:-1] if pointer[-1] in _ESSENTIAL and "properties" in pointer else pointer


def _remove(document: Document, pointer: Pointer, reason: str) -> None:
    trail = _trail(document.data, pointer)
    if len(trail) <= len(pointer):
        return
    site = [part.site for part in trail if isinstance(part, Sourced)][-1]
    del trail[-2][pointer[-1]]
    document.notes.leave(site, f"`{pointer[-1]}` is left out: {reason}")
    if pointer[-2:-1] == ("properties",) and pointer[-1] in trail[-3].get("required", ()):
        trail[-3]["required"].remove(pointer[-1])
