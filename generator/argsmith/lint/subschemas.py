"""The schemas inside a schema."""

from collections.abc import Iterator
from dataclasses import dataclass

from argsmith.analysis.rules import branches
from argsmith.model import values as v
from argsmith.model.values import ValueSchema


@dataclass(frozen=True)
class Subschema:
    """A schema, and how many members or items lie between it and the whole value."""

    schema: ValueSchema
    depth: int


def subschemas(schema: ValueSchema, depth: int = 0) -> Iterator[Subschema]:
    """Yield the schema itself, and then every one inside it."""
    yield Subschema(schema, depth)
    for constraint in schema.constraints:
        for branch in branches(constraint):
            yield from subschemas(branch, depth)
        match constraint:
            case (
                v.Member(schema=part)
                | v.MatchingMembers(schema=part)
                | v.OtherMembers(schema=part)
                | v.Keys(schema=part)
                | v.Item(schema=part)
                | v.Items(schema=part)
                | v.Contains(schema=part)
            ):
                yield from subschemas(part, depth + 1)
