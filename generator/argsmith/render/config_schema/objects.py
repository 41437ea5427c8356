"""A tree of keys as JSON Schema.

Each key is written once, in the object that holds it. Every object further out has a dotted name
for it, which only refers to that place.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from urllib.parse import quote

from argsmith.model.values import Json, identity
from argsmith.render.config_schema.keys import Key
from argsmith.render.config_schema.keywords import Keywords, any_of, escaped, present


@dataclass(frozen=True)
class _Route:
    """The way from an object to a key at any depth inside it."""

    name: str  # dotted
    key: Key
    pointer: str  # to the key's schema


def schema_of(key: Key, pointer: str = "#") -> Keywords:
    """Return the schema of a key, which stands at `pointer` in the document."""
    if key.members is None:
        return key.schema
    own = _Route("", key, pointer)
    members = list(_members(own))
    routes = _by_name(_with_inner(members))
    properties = _references(routes)
    for name, namesakes in _by_name(members).items():
        properties[name] = any_of([schema_of(each.key, each.pointer) for each in namesakes])
    conditions = list(_variant_conditions(own))
    for first, *others in routes.values():
        if not others:  # else it is not known whose variants are meant
            conditions += _variant_conditions(first)
    return {
        **key.schema,
        "properties": properties,
        **present(patternProperties=_patterns(routes, otherwise=key.is_open)),
        "additionalProperties": key.is_open,
        **present(allOf=conditions),
    }


def _members(holder: _Route) -> Iterator[_Route]:
    for name, keys in (holder.key.members or {}).items():
        step = quote(name.replace("~", "~0").replace("/", "~1"), safe="", errors="replace")
        for index, key in enumerate(keys):
            pointer = f"{holder.pointer}/properties/{step}"
            if len(keys) > 1:
                pointer += f"/anyOf/{index}"
            yield _Route(_dotted(holder.name, name), key, pointer)


def _dotted(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _with_inner(routes: Iterable[_Route]) -> Iterator[_Route]:
    for route in routes:
        yield route
        yield from _with_inner(_members(route))


def _by_name(routes: Iterable[_Route]) -> dict[str, list[_Route]]:
    found: dict[str, list[_Route]] = {}
    for route in routes:
        found.setdefault(route.name, []).append(route)
    return found


def _references(routes: dict[str, list[_Route]]) -> Keywords:
    return {name: any_of([{"$ref": each.pointer} for each in routes[name]]) for name in routes}


def _patterns(routes: dict[str, list[_Route]], *, otherwise: bool) -> Keywords:
    """Return what the dotted keys that name nothing may hold, where it is not `otherwise`."""
    known: dict[str, list[str]] = {  # the patterns of what follows each holder's name
        name: [] for name in routes if any(each.key.has_keys for each in routes[name])
    }
    for name in routes:
        holder = name.rpartition(".")[0]
        while holder and holder not in known:
            holder = holder.rpartition(".")[0]
        if holder:
            end = r"(?:\.|$)" if name in known else "$"
            known[holder].append(escaped(name.removeprefix(f"{holder}.")) + end)
    patterns = {}
    for name, taken in known.items():
        options = [_unknown_key(each) for each in routes[name] if each.key.is_open]
        schema = any_of(options) if options else False
        if schema is not otherwise:
            unless = f"(?!{'|'.join(taken)})" if taken else ""
            patterns[f"^{escaped(name)}\\.{unless}"] = schema
    return patterns


def _unknown_key(route: _Route) -> Json:
    """Return the schema of a key in a map or in an open section."""
    schema = route.key.schema
    is_typed = route.key.is_map and "patternProperties" not in schema
    if is_typed and "additionalProperties" in schema:
        return {"$ref": f"{route.pointer}/additionalProperties"}
    return True


def _variant_conditions(section: _Route) -> Iterator[Keywords]:
    """Yield what follows for a section's options if the file picks a variant."""
    if section.key.selector is None:
        return
    options = [each for each in _members(replace(section, name="")) if each.key.variant]
    by_homes: dict[tuple[Hashable, ...], list[list[_Route]]] = {}
    by_variant: dict[Hashable, list[_Route]] = {}  # those whose name another variant has too
    for namesakes in _by_name(options).values():
        by_homes.setdefault(tuple(identity(_variant(n)) for n in namesakes), []).append(namesakes)
        if len(namesakes) > 1:
            for option in namesakes:
                by_variant.setdefault(identity(_variant(option)), []).append(option)

    for alike in by_homes.values():
        another = {"not": {"enum": [*map(_variant, alike[0]), None]}}
        refused = [option for namesakes in alike for option in namesakes]
        yield _condition(section, another, refused, are_allowed=False)
    for own in by_variant.values():
        yield _condition(section, {"const": _variant(own[0])}, own, are_allowed=True)


def _variant(option: _Route) -> Json:
    return option.key.variant.value if option.key.variant else None


def _condition(
    section: _Route, variant: Keywords, options: list[_Route], *, are_allowed: bool
) -> Keywords:
    """Return an `if` on the selector. It and the options may each be nested or dotted."""
    consequence = _allowed if are_allowed else _refused
    selector = str(section.key.selector)
    test, then = _has(selector, variant), consequence(options)
    if section.name:
        whole = {"anyOf": [{"type": "string", **variant}, {"type": "object", **test}]}
        test = {
            "anyOf": [_has(_dotted(section.name, selector), variant), _has(section.name, whole)]
        }
        nested = then
        then = consequence([replace(o, name=_dotted(section.name, o.name)) for o in options])
        then["properties"][section.name] = nested
    return {"if": test, "then": then}


def _has(name: str, schema: Keywords) -> Keywords:
    return {"properties": {name: schema}, "required": [name]}


def _allowed(options: list[_Route]) -> Keywords:
    routes = _by_name(_with_inner(options))
    patterns = _patterns(routes, otherwise=True)
    return {"properties": _references(routes), **present(patternProperties=patterns)}


def _refused(options: list[_Route]) -> Keywords:
    patterns = {f"^{escaped(each.name)}\\.": False for each in options if each.key.has_keys}
    properties = {each.name: False for each in options}
    return {"properties": properties, **present(patternProperties=patterns)}
