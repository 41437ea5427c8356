"""Check keywords against the meta-schema with jsonschema, and word what it finds.

Each keyword is checked alone, without the schemas inside it. So a schema past a limit is
refused before most of it is checked, and a bad keyword costs only itself.
"""

import functools
import importlib.resources
import json
from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from referencing import Registry

from argsmith.diagnostics import Diagnostic, suggest
from argsmith.model.source import Location, Pointer
from argsmith.model.values import Json, type_of
from argsmith.model.wording import join, type_names

FORMAT_VERSION = 1
FILE_NAME = f"argsmith-{FORMAT_VERSION}.json"

_UNSUPPORTED = {
    "$dynamicRef": "use `$ref`",
    "$dynamicAnchor": "use `$anchor`",
    "$recursiveRef": "use `$ref`",
    "$recursiveAnchor": "use `$anchor`",
    "$vocabulary": "remove it: argsmith reads JSON Schema 2020-12 alone",
    "dependencies": "use `dependentRequired` or `dependentSchemas`",
    "additionalItems": "use `prefixItems` and `items`",
    "nullable": 'add "null" to `type`',
}
# What people who know argparse write first.
_ARGPARSE = {"help": "description", "choices": "enum", "min": "minimum", "max": "maximum"}


def text() -> str:
    return importlib.resources.files("argsmith.meta").joinpath(FILE_NAME).read_text("utf-8")


@functools.cache
def _definitions() -> Any:
    return json.loads(text())["$defs"]


def keywords() -> dict[str, Any]:
    known: dict[str, Any] = _definitions()["schema"]["properties"]
    return known


@functools.cache
def _validator(keyword: str) -> Draft202012Validator:
    definitions = {"schema": {"type": ["object", "boolean"]}, "step": _definitions()["step"]}
    return Draft202012Validator({**keywords()[keyword], "$defs": definitions}, registry=Registry())


def clean(schema: dict[str, Json], place: Location, damaged: set[int]) -> Iterator[Diagnostic]:
    """Report each bad key and remove it. Objects that lose one are noted in `damaged`, by id."""
    for keyword in list(schema):
        if keyword not in keywords():
            yield _unknown_keyword(keyword, place.child(keyword, key=True))
            _remove(schema, (keyword,), damaged)
            continue
        first = True  # a removal may leave another fault behind, which is not the user's
        while keyword in schema and (errors := [*_validator(keyword).iter_errors(schema[keyword])]):
            found = [item for error in errors for item in _explain(error, keyword, place)]
            for pointer, diagnostic in found:
                if first:
                    yield diagnostic
                _remove(schema, pointer, damaged)
            first = False


def _unknown_keyword(keyword: str, place: Location) -> Diagnostic:
    if keyword in _UNSUPPORTED:
        return Diagnostic(f"`{keyword}` is not supported", place, _UNSUPPORTED[keyword])
    meant = _ARGPARSE.get(keyword.removeprefix("x-"), f"x-{keyword}")
    hint = f"did you mean `{meant}`?" if meant in keywords() else suggest(keyword, keywords())
    return Diagnostic(f"unknown keyword `{keyword}`", place, hint)


def _explain(
    error: ValidationError, keyword: str, place: Location
) -> Iterator[tuple[Pointer, Diagnostic]]:
    pointer: Pointer = (keyword, *error.absolute_path)
    name = next(step for step in reversed(pointer) if isinstance(step, str))
    subject = f"`{name}`" if pointer[-1] == name else f"an item of `{name}`"
    data: Any = error.instance
    rule: Any = error.validator_value
    schema: Any = error.schema
    hint = None
    match error.validator:
        case "additionalProperties":
            for key in [key for key in data if key not in schema["properties"]]:
                hint = suggest(key, schema["properties"])
                hint = hint or f"the keys are {_listing(schema['properties'], 'and')}"
                where = place.child(*pointer, key, key=True)
                yield (*pointer, key), Diagnostic(f"unknown key `{key}` in {subject}", where, hint)
            return
        case "type":
            names: Any = [rule] if isinstance(rule, str) else rule
            wanted = type_names(names)
            wanted = "a schema" if rule == ["object", "boolean"] else wanted
            message = f"{subject} must be {wanted}, not {type_names([type_of(data)])}"
            if name == "required" and data is True:
                hint = "list the argument's name in the command's own `required`"
        case "enum":
            shown = data if isinstance(data, str) else json.dumps(data)
            message, hint = f"{subject} cannot be `{shown[:60]}`", f"use {_listing(rule, 'or')}"
        case "minItems" | "minLength" | "minProperties":
            message = f"{subject} is empty"
        case "uniqueItems":
            message = f"{subject} lists something twice"
        case "pattern":
            message, hint = f"{subject} is not a valid name", f"it must match {rule}"
        case _:
            message = f"{subject} is not valid: {error.message[:200]}"
    yield pointer, Diagnostic(message, place.child(*pointer), hint)


def _listing(names: Any, conjunction: str) -> str:
    return join([f"`{name}`" for name in names], conjunction)


def _remove(schema: dict[str, Json], pointer: Pointer, damaged: set[int]) -> None:
    """Delete the innermost key on the way to `pointer`, if it is still there."""
    last = max(i for i, step in enumerate(pointer) if isinstance(step, str))
    owner: Any = schema
    for step in pointer[:last]:
        if isinstance(step, str) and step not in owner:
            return
        owner = owner[step]
    owner.pop(pointer[last], None)
    damaged.add(id(owner))
