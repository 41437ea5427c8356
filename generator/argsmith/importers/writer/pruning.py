"""Write a schema, and leave out what the loader refuses once it sees the whole.

Most refusals never get here, as front ends ask `prechecks` about each statement. What remains
depends on the rest of the schema (a flag that clashes, an attribute that nothing declares), and
only the loader knows all of those rules. It takes more than one round because the loader stops at
a limit of errors, and because leaving out an argument makes an error of each step that reads it.
No round reads the script again, and nearly every script needs only the first.
"""

import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from argsmith.diagnostics import BadInput, Diagnostic, refusal
from argsmith.importers.description.commands import Description
from argsmith.importers.description.notes import Notes, Origin, Reason
from argsmith.importers.writer.dependents import without_statements
from argsmith.importers.writer.json_tree import Traced, dumps
from argsmith.importers.writer.prechecks import refused_by_loader
from argsmith.importers.writer.whole_schema import write_document
from argsmith.model.source import Pointer
from argsmith.schema.loader import load

_ROUNDS = 20
# Without one of these an argument would mean something else, so it goes as a whole.
_ESSENTIAL = ("x-flags", "x-dest", "x-action", "x-positional", "x-nargs", "type")


@dataclass(frozen=True)
class WrittenSchema:
    """The text of a schema that loads, and the notes on all that it lacks."""

    text: str
    notes: Notes
    document: Traced  # what the text was laid out from


def write_schema(description: Description) -> WrittenSchema:
    """Return the schema of a description, pruned until it is valid."""
    statements: dict[Origin, Reason] = {}
    keywords: dict[Pointer, str] = {}
    for _ in range(_ROUNDS):
        pruned = without_statements(description, statements)
        notes = pruned.notes.copy()
        document = write_document(pruned, notes)
        for pointer, message in keywords.items():
            _remove_keyword(document, pointer, message, notes)
        text = dumps(document)
        errors = _loader_errors(text)
        if not errors:
            return WrittenSchema(text, notes, document)
        known = len(statements) + len(keywords)
        for error in errors:
            pointer = error.location.pointer if error.location else ()
            if _is_in_code(pointer):
                statements.setdefault(_origin_at(document, pointer), refused_by_loader(error))
            elif pointer:
                keywords.setdefault(_removable(pointer), error.message)
        if len(statements) + len(keywords) == known:
            break
    raise refusal(f"no schema can describe {description.script}: {errors[0].message}")


def _loader_errors(text: str) -> tuple[Diagnostic, ...]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "imported.schema.json")
        path.write_text(text, encoding="utf-8")
        try:
            load(path)
        except BadInput as bad:
            return bad.diagnostics
    return ()


def _is_in_code(pointer: Pointer) -> bool:
    """Return whether a place is in a step or a function."""
    in_step = any(key == "x-steps" and isinstance(item, int) for key, item in pairwise(pointer))
    return in_step or pointer[:1] == ("x-functions",)


def _removable(pointer: Pointer) -> Pointer:
    """Return the keyword that a place is in; for an essential keyword, the whole argument."""
    while isinstance(pointer[-1], int):
        pointer = pointer[:-1]
    if pointer[-2:-1] == ("items",):
        pointer = pointer[:-1]
    if pointer[-1] in _ESSENTIAL and "properties" in pointer:
        return pointer[:-1]
    return pointer


def _remove_keyword(document: Traced, pointer: Pointer, message: str, notes: Notes) -> None:
    trail = _trail(document, pointer)
    if len(trail) <= len(pointer):
        return  # it went with something around it
    key = pointer[-1]
    notes.leave(_origin_at(document, pointer), Reason(f"`{key}` is left out: {message}"))
    if pointer[-2:-1] == ("properties",) and not trail[-1].get("readOnly"):
        notes.missing.add(_origin_at(document, pointer))
    del trail[-2][key]
    if pointer[-2:-1] == ("properties",):
        required = trail[-3].get("required", [])
        if key in required:
            required.remove(key)


def _origin_at(document: Traced, pointer: Pointer) -> Origin:
    """Return the origin of the innermost traced object on the way to a place."""
    traced = [value for value in _trail(document, pointer) if isinstance(value, Traced)]
    return traced[-1].origin


def _trail(document: Traced, pointer: Pointer) -> list[Any]:
    """Return the values on the way to a place, as far as they exist."""
    trail: list[Any] = [document]
    for key in pointer:
        try:
            trail.append(trail[-1][key])
        except (LookupError, TypeError):
            break
    return trail
