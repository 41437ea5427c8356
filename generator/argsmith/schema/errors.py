"""The errors found in a schema so far, and what was dropped because of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from argsmith.diagnostics import Diagnostic, refusal
from argsmith.model.source import Location, Pointer
from argsmith.model.values import Json
from argsmith.schema import limits


@dataclass
class Damage:
    """What was dropped as faulty. An error that may only follow from it is not reported."""

    objects: set[int] = field(default_factory=set)  # the ids of those that lost a key
    names: set[str] = field(default_factory=set)  # that what was dropped may have declared
    fragment: bool = False  # a command lacks a whole schema, which may have declared anything

    def hides(self, name: str) -> bool:
        """Return whether something that was dropped may have declared the name."""
        return self.fragment or name in self.names

    def lost_a_key(self, data: dict[str, Json]) -> bool:
        return id(data) in self.objects

    def remove(self, schema: dict[str, Json], pointer: Pointer) -> None:
        """Delete the innermost key on the way to `pointer`, if it is still there."""
        last = max(i for i, step in enumerate(pointer) if isinstance(step, str))
        owner: Any = schema
        for step in pointer[:last]:
            if isinstance(step, str) and step not in owner:
                return
            owner = owner[step]
        key = pointer[last]
        lost = owner.pop(key, None)
        contents = lost if isinstance(lost, dict | list) else [lost]
        self.names.update(name for name in (key, *contents) if isinstance(name, str))
        self.objects.add(id(owner))


class ErrorLog:
    """Collects errors, each once, so that reading can go on after a mistake."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}
        self.damage = Damage()

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return list(self._found)

    def add(self, message: str, place: Location | None, help: str | None = None) -> None:
        self.extend([Diagnostic(message, place, help)])

    def add_unknown(self, name: str, message: str, place: Location, help: str | None) -> None:
        """Add an error about a name that is not declared, unless its declaration was dropped."""
        if not self.damage.hides(name):
            self.add(message, place, help)

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        """Add each in turn. Raises BadInput at the limit of errors."""
        for diagnostic in diagnostics:
            self._found[diagnostic] = None
            if len(self._found) >= limits.DIAGNOSTICS:
                raise refusal(f"stopped at the limit of {limits.DIAGNOSTICS} errors")

    def extend_unlimited(self, diagnostics: Iterable[Diagnostic]) -> None:
        self._found.update(dict.fromkeys(diagnostics))
