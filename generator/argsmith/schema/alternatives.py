"""An `anyOf` or a `oneOf` that only lists values is an `enum`, as pydantic writes one."""

import re

from argsmith.analysis.validation import holds
from argsmith.model import values as v
from argsmith.model.values import Json, ValueSchema

_VALUES_OF_TYPE: dict[v.JsonType, list[Json]] = {"null": [None], "boolean": [True, False]}


def simplified(alternatives: v.AnyOf | v.OneOf) -> list[v.Constraint]:
    """Return constraints that mean the same: types and choices, or else the alternatives."""
    options = alternatives.options
    candidates: list[Json] = []
    for option in options:
        listed = _listed_values(option)
        if listed is None:
            return [alternatives]
        candidates += listed
    distinct = {v.identity(value): value for value in candidates}.values()
    choices = tuple(value for value in distinct if holds(alternatives, value))
    has_choices = bool(choices) and any(option.choices for option in options)
    if not has_choices or any(map(breaks_a_line, choices)):
        return [alternatives]
    types = ValueSchema((alternatives,)).types or ()
    return [v.Types(types), v.Choices(choices, from_alternatives=True)]


def _listed_values(option: ValueSchema) -> list[Json] | None:
    """Return every value that an option may allow; None if it says more than that."""
    only_lists = all(isinstance(each, v.Types | v.Choices) for each in option.constraints)
    if not only_lists or option.secret or option.types is None:
        return None
    if option.choices is not None:
        return list(option.choices)
    if not set(option.types) <= _VALUES_OF_TYPE.keys():
        return None
    return [value for name in option.types for value in _VALUES_OF_TYPE[name]]


def breaks_a_line(value: Json) -> bool:
    """Return whether argparse could not show it among the choices of a usage line."""
    return isinstance(value, str) and re.search(r"[^\S ]", value) is not None
