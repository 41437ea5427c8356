"""A field at its place in the tree of options."""

import ast
from dataclasses import dataclass, replace

from argsmith.importers.description.code import NAMESPACE, PythonCode
from argsmith.importers.description.commands import Argument, Prose
from argsmith.importers.description.notes import Origin
from argsmith.importers.description.steps import If, Statement
from argsmith.importers.from_dataclasses.markers import NO_MARKERS, Markers
from argsmith.importers.from_dataclasses.records import Field
from argsmith.importers.from_dataclasses.shapes import Shape


@dataclass(frozen=True)
class Position:
    """Where the fields of one record stand."""

    path: tuple[str, ...] = ()  # of the sections around them
    prefix: tuple[str, ...] = ()  # what their flags start with
    conditions: tuple[str, ...] = ()  # these hold if the sections are on, with these variants
    markers: Markers = NO_MARKERS
    has_object: bool = False  # an object around them gives their defaults
    inside: tuple[Origin, ...] = ()  # the records around them

    @property
    def namespace(self) -> ast.expr:
        """The expression for the namespace that has them."""
        return ast.parse(".".join((NAMESPACE, *self.path)), mode="eval").body

    def where(self, condition: str) -> "Position":
        """Return the same position, with a further condition on the namespace."""
        return replace(self, conditions=(*self.conditions, ast.unparse(self.namespace) + condition))

    def guarded(self, statement: Statement) -> Statement:
        """Return a statement that runs only if the fields are there."""
        if not self.conditions:
            return statement
        condition = PythonCode.parse(" and ".join(self.conditions))
        return Statement(statement.origin, (If(condition, statement.steps, ()),))


@dataclass(frozen=True)
class Option:
    """A field, with the shape and the default that it has at one position."""

    field: Field
    position: Position
    shape: Shape
    default: ast.expr | None

    @property
    def markers(self) -> Markers:
        """Its own markers, and those of what it is inside."""
        return self.position.markers | self.field.shape.markers

    @property
    def value(self) -> ast.expr:
        """The expression for its value."""
        return ast.Attribute(self.position.namespace, self.field.name, ast.Load())

    @property
    def inner(self) -> Position:
        """The position of its own fields, if it is a dataclass."""
        position, name = self.position, self.field.name
        return replace(
            position,
            path=(*position.path, name),
            prefix=(*position.prefix, name),
            markers=Markers(self.markers.names),
        )

    def argument(self, *flags: str) -> Argument:
        """Return an argument for it that takes one word of text, and has no default yet."""
        field = self.field
        return Argument(origin=field.origin, flags=flags, dest=field.name, help=Prose(field.help))
