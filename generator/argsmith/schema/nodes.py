"""One schema of a file, and the keywords under which it holds others."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from argsmith.model.source import Location, Pointer
from argsmith.model.values import Json

_HOLD_ONE = {
    *("items", "contains", "unevaluatedItems", "propertyNames", "contentSchema"),
    *("additionalProperties", "unevaluatedProperties", "not", "if", "then", "else"),
}
_HOLD_A_LIST = {"allOf", "anyOf", "oneOf", "prefixItems"}
_HOLD_A_MAP = {
    *("$defs", "definitions", "properties", "patternProperties", "dependentSchemas"),
    *("x-parameters", "x-parsers"),
}
_WEIGHTLESS = _HOLD_ONE | _HOLD_A_LIST | {"$defs", "definitions"}


@dataclass(eq=False)
class Node:
    """One schema. By the time anyone has it, `data` holds only well-formed keywords."""

    data: dict[str, Json]
    location: Location
    base: str = ""  # what `$id`s make of relative references
    folder: str = ""  # where `$id`s put the files that it refers to, from its own file's folder
    never: bool = False  # the schema `false`
    checked: bool = False
    used: set[str] = field(default_factory=set)  # the keywords that had an effect
    acts: bool = False  # it is a command, rule, argument or parameter, and not part of a value
    parent: "Node | None" = None

    @cached_property
    def weight(self) -> int:
        """Return about how many characters it has, without the schemas inside it."""
        own = {}
        for keyword, value in self.data.items():
            if keyword not in _WEIGHTLESS:
                own[keyword] = list(value) if keyword in _HOLD_A_MAP else value
        return len(json.dumps(own, ensure_ascii=False))

    def at(self, *steps: str | int, key: bool = False) -> Location:
        return self.location.child(*steps, key=key)


def subschemas(data: Json) -> Iterator[tuple[Pointer, dict[str, Json]]]:
    """Yield the schema objects directly inside `data`, which may not be valid."""
    if not isinstance(data, dict):
        return
    for keyword, value in data.items():
        if keyword in _HOLD_ONE and isinstance(value, dict):
            yield (keyword,), value
        elif keyword in _HOLD_A_LIST and isinstance(value, list):
            for index, item in enumerate(value):
                if isinstance(item, dict):
                    yield (keyword, index), item
        elif keyword in _HOLD_A_MAP and isinstance(value, dict):
            for name, item in value.items():
                if isinstance(item, dict):
                    yield (keyword, name), item


def string_at(data: Json, keyword: str) -> str | None:
    """Return a keyword's value in a schema that may not be valid; None if it is not a string."""
    value = data.get(keyword) if isinstance(data, dict) else None
    return value if isinstance(value, str) else None
