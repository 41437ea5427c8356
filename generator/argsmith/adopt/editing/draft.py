"""The edit of a script while it is being worked out, and what goes of one entry point."""

import ast
from dataclasses import dataclass, field

from argsmith.adopt.editing.building import Building
from argsmith.adopt.editing.leftovers import Leftovers
from argsmith.adopt.editing.remains import Remains
from argsmith.adopt.editing.sites import Site
from argsmith.importers.description.commands import Description
from argsmith.scripts import Entry, Script


@dataclass
class Draft:
    """What the entry points of a script have asked for so far."""

    script: Script
    description: Description
    leftovers: Leftovers
    remains: Remains
    moves_steps: bool
    substitutes: dict[ast.stmt | ast.expr, str] = field(default_factory=dict)
    imported: dict[str, str] = field(default_factory=dict)  # the script's name for each
    still_set: set[str] = field(default_factory=set)  # variables for a parser or a namespace
    staying: dict[ast.stmt, str] = field(default_factory=dict)  # why, unless a note says so

    def replace_by_import(self, definition: ast.FunctionDef | ast.ClassDef) -> None:
        """Let the module's function or class of the same name take the place of a definition."""
        self.remains.remove([definition])
        self.imported[definition.name] = definition.name

    def substitute(self, node: ast.stmt | ast.expr, text: str) -> None:
        """Put other code in the place of a node."""
        self.remains.remove([node])
        self.substitutes[node] = text


@dataclass(frozen=True)
class Division:
    """Which statements of one entry point go into the schema."""

    entry: Entry
    site: Site
    building: Building
    early: list[ast.stmt]  # earlier parses, such as for `--config`, and what uses their results
    steps: list[ast.stmt]
    owns_parser: bool  # the parser is made for its one parse call, which may so run steps

    @property
    def going(self) -> list[ast.stmt]:
        """All the statements that go."""
        return [*self.building.going, *self.early, *self.steps]
