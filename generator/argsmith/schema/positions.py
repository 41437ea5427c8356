"""Where among the sections of a command an argument is declared."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from argsmith.model.arguments import ArgumentPath, Guard, OldName
from argsmith.model.steps import Expr
from argsmith.schema.nodes import Node
from argsmith.schema.stack import Entry


@dataclass(frozen=True)
class Position:
    """What an argument takes from the sections around it. At the top of a command, nothing."""

    path: ArgumentPath = ()
    dest_prefix: str = ""  # ends in a dot
    guards: tuple[Guard, ...] = ()
    # The `default` of each section around it, narrowed to this one. A later one overrides.
    defaults: tuple[Entry, ...] = ()
    formerly: tuple[OldName, ...] = ()  # of the section
    heading: str | None = None  # the name of a group
    groups: Mapping[str, str] = field(default_factory=dict)  # their full names, as written here
    hidden: bool | Expr = False
    is_secret: bool = False
    nolint: frozenset[str] = frozenset()
    schemas: tuple[Node, ...] = ()  # of the sections on the way here

    def defaults_of(self, key: str) -> tuple[Entry, ...]:
        """Return what the defaults of the sections say of one member, the strongest last."""
        holders = [entry for entry in self.defaults if key in entry.value]
        return tuple(Entry(entry.value[key], entry.place.child(key)) for entry in holders)
