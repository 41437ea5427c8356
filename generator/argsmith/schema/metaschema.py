"""Check keywords against the meta-schema with jsonschema, and word what it finds.

Each keyword is checked alone, without the schemas inside it. So a schema past a limit is
refused before most of it is checked, and a bad keyword costs only itself.
"""

import functools
import importlib.resources
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry

from argsmith.analysis.wording import listing, type_names
from argsmith.diagnostics import Diagnostic, suggest
from argsmith.model.source import Location, Pointer
from argsmith.model.values import Json, identity, type_of
from argsmith.schema import limits
from argsmith.schema.errors import Damage
from argsmith.schema.file_names import is_yaml

FORMAT_VERSION = 2
FILE_NAME = f"argsmith-{FORMAT_VERSION}.json"
FILE_NAMES = tuple(f"argsmith-{version}.json" for version in range(1, FORMAT_VERSION + 1))

_UNSUPPORTED = {
    "$dynamicRef": "use `$ref`",
    "$dynamicAnchor": "use `$anchor`",
    "$recursiveAnchor": "use `$anchor`",
    "$vocabulary": "remove it: argsmith reads JSON Schema 2020-12 alone",
    "dependencies": "use `dependentRequired` or `dependentSchemas`",
    "additionalItems": "use `prefixItems` and `items`",
    "nullable": 'add "null" to `type`',
    "$recursiveRef": "use `$ref`",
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


def _unique(_validator: Any, _wanted: Any, data: Json, _schema: Any) -> Iterator[ValidationError]:
    """Check `uniqueItems`. jsonschema takes quadratic time on items that it cannot sort."""
    if isinstance(data, list) and len(set(map(identity, data))) < len(data):
        yield ValidationError("an item appears twice")


_Validator = validators.extend(Draft202012Validator, {"uniqueItems": _unique})  # type: ignore[no-untyped-call]


@functools.cache
def _validator(keyword: str) -> Any:
    definitions = {"schema": {"type": ["object", "boolean"]}, "step": _definitions()["step"]}
    return _Validator({**keywords()[keyword], "$defs": definitions}, registry=Registry())


@dataclass(frozen=True)
class _Fault:
    pointer: Pointer  # from the schema to what has to be removed
    diagnostic: Diagnostic


def clean(schema: dict[str, Json], place: Location, damage: Damage) -> Iterator[Diagnostic]:
    """Yield an error for each bad key, and remove the key."""
    for keyword in list(schema):
        if keyword not in keywords():
            yield _unknown_keyword(keyword, place.child(keyword, key=True))
            damage.remove(schema, (keyword,))
            continue
        first = True  # a removal may leave another fault behind, which is not the user's
        while keyword in schema:
            faults = _faults(keyword, schema[keyword], place)
            if not faults:
                break
            for fault in faults:
                if first and not _follows_from_another(fault, faults):
                    yield fault.diagnostic
                damage.remove(schema, fault.pointer)
            first = False


def _faults(keyword: str, data: Json, place: Location) -> list[_Fault]:
    """Return what is wrong with the value of one keyword, up to the limit of errors."""
    errors = islice(_validator(keyword).iter_errors(data), limits.DIAGNOSTICS)
    faults = chain.from_iterable(_explain(error, keyword, place) for error in errors)
    return list(islice(faults, limits.DIAGNOSTICS))


def _follows_from_another(fault: _Fault, faults: list[_Fault]) -> bool:
    """Return whether an object's fault may be a key in it that is misspelt, and so missing."""
    return any(
        other.pointer[:-1] == fault.pointer and isinstance(other.pointer[-1], str)
        for other in faults
    )


def _unknown_keyword(keyword: str, place: Location) -> Diagnostic:
    if keyword in _UNSUPPORTED:
        return Diagnostic(f"`{keyword}` is not supported", place, _UNSUPPORTED[keyword])
    meant = _ARGPARSE.get(keyword.removeprefix("x-"), f"x-{keyword}")
    hint = f"did you mean `{meant}`?" if meant in keywords() else suggest(keyword, keywords())
    if " " in keyword and is_yaml(place.source.path):
        hint = "between `{` and `}`, text with a comma needs quotes"
    return Diagnostic(f"unknown keyword `{keyword}`", place, hint)


def _explain(error: ValidationError, keyword: str, place: Location) -> Iterator[_Fault]:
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
                hint = hint or f"the keys are {listing(schema['properties'], 'and')}"
                where = place.child(*pointer, key, key=True)
                message = f"unknown key `{key}` in {subject}"
                yield _Fault((*pointer, key), Diagnostic(message, where, hint))
            return
        case "type":
            names: Any = [rule] if isinstance(rule, str) else rule
            wanted = "a schema" if rule == ["object", "boolean"] else type_names(names)
            message = f"{subject} must be {wanted}, not {type_names([type_of(data)])}"
            hint = _type_hint(
                pointer,
                names,
                data,
                schema.get("description", ""),
                in_yaml=is_yaml(place.source.path),
            )
        case "enum":
            shown = data if isinstance(data, str) else json.dumps(data)
            message = f"{subject} cannot be `{shown[:60]}`"
            hint = f"use {listing(rule, 'or')}"
            if data is None and "null" in rule:
                hint = 'write "null" in quotes'
        case "minItems" | "minLength" | "minProperties":
            message = f"{subject} is empty"
        case "uniqueItems":
            message = f"{subject} lists something twice"
        case "required":
            message = f"{subject} needs `{rule[0]}`"
        case "minimum" | "exclusiveMinimum":
            least = "at least" if error.validator == "minimum" else "greater than"
            message = f"{subject} must be {least} {rule}"
        case "pattern":
            message = f"{subject} is not a valid name"
            hint = f"it must match {rule}"
        case _:
            message = f"{subject} must be {json.dumps(rule)}"  # `const`
    yield _Fault(pointer, Diagnostic(message, place.child(*pointer), hint))


def _type_hint(
    pointer: Pointer, wanted: list[str], data: Json, description: str, *, in_yaml: bool
) -> str | None:
    if pointer == ("required",) and data is True:
        return "list the argument's name in the command's own `required`"
    if pointer == ("x-command",):
        return 'write `{}`, or `{"aliases": [...]}`'
    if "A Python expression" in description:
        return f"write the Python expression in a string: `{json.dumps(repr(data))[:60]}`"
    if "array" in wanted and isinstance(data, str):
        return f"put it in a list: `[{json.dumps(data, ensure_ascii=False)[:60]}]`"
    return "put it in quotes" if wanted == ["string"] and in_yaml else None
