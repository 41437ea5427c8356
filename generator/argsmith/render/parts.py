"""What the reference and the schema of config files both ask about the parts of a value."""

from argsmith.model import values as v
from argsmith.model.secrets import WHOLE, Part
from argsmith.model.values import ValueSchema


def secrets_inside(secrets: tuple[Part, ...], key: str | None = None) -> tuple[Part, ...]:
    """Return the secret parts of what a value has under a key; with none, under any key or item."""
    if WHOLE in secrets:
        return (WHOLE,)
    return tuple(part[1:] for part in secrets if key is None or part[0] in (None, key))


def apart_from_null(schema: ValueSchema) -> ValueSchema:
    """Return the schema with each "this or null" replaced by the constraints of "this"."""
    constraints: list[v.Constraint] = []
    for constraint in schema.constraints:
        options = constraint.options if isinstance(constraint, v.AnyOf | v.OneOf) else ()
        others = [option for option in options if option.types != ("null",)]
        if len(others) == 1:
            constraints += apart_from_null(others[0]).constraints
        else:
            constraints.append(constraint)
    return ValueSchema(tuple(constraints))
