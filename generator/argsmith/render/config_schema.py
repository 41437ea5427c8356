"""A JSON Schema of a command's config files, for editors to complete and check them."""

import json
import re

from argsmith.model import values as v
from argsmith.model.arguments import Argument, Word
from argsmith.model.commands import Command, Module
from argsmith.model.evaluate import accepts
from argsmith.model.values import Json, Value
from argsmith.render.stamp import stamp

Keywords = dict[str, Json]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_BOUNDS = {">=": "minimum", ">": "exclusiveMinimum", "<=": "maximum", "<": "exclusiveMaximum"}
_SIZES = {"string": "Length", "array": "Items", "object": "Properties"}
_SYNTAX = re.compile(r"[\^$\\.*+?()[\]{}|/]")  # all that ECMA-262 lets a backslash quote


def render(module: Module) -> dict[str, str]:
    names = [module.name, *(f"{module.name}.{parser.name}" for parser in module.parsers)]
    return {
        f"{name}.config.json": _document(module, command)
        for name, command in zip(names, module.commands, strict=True)
        if command.options.config
    }


def _document(module: Module, command: Command) -> str:
    schema = {"$schema": _DIALECT, "$comment": stamp(module), **_command(command)}
    pointer = {"type": "string", "description": "This file's schema. The program ignores it."}
    schema["properties"] = {"$schema": pointer, **schema["properties"]}
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


def _command(command: Command) -> Keywords:
    """`required` and the rules are left out: a flag or another file may yet meet them."""
    properties = {a.name: _argument(a) for a in command.arguments if a.stores}
    properties |= {c.name: _command(c) for c in command.subcommands}
    notes = _present(title=command.title, description=command.description)
    notes |= _present(deprecated=command.deprecated)
    return {**notes, "type": "object", "properties": properties, "additionalProperties": False}


def _argument(argument: Argument) -> Keywords:
    notes = _present(description=argument.description, deprecated=argument.deprecated)
    default = argument.default
    if default and not argument.default_expr and accepts(argument.value, default.value):
        notes["default"] = default.value
    notes |= _present(examples=list(argument.examples))
    options = [keywords(argument.value), *_as_words(argument)]
    return notes | (options[0] if len(options) == 1 else {"anyOf": options})


def _as_words(argument: Argument) -> list[Keywords]:
    """What a file may hold besides a value of the argument's own type."""
    word = argument.word
    return _word_forms(word) if word else []


def _word_forms(word: Word) -> list[Keywords]:
    forms: list[Keywords] = []
    if word.words:
        texts = [text for text, _ in word.words]
        unchecked = [value for _, value in word.words if not accepts(word.value, value)]
        distinct = {json.dumps(value): value for value in [*texts, *unchecked]}
        forms.append({"enum": list(distinct.values())})
        forms.append({"type": "string", "pattern": f"^(?:{'|'.join(map(_any_case, texts))})$"})
    if word.converter and not word.checks_text:
        forms.append({"type": "string"})
    return forms


def _any_case(text: str) -> str:
    return "".join(
        f"[{c}{c.upper()}]"
        if c != c.upper() and len(c.upper()) == 1
        else _SYNTAX.sub(r"\\\g<0>", c)
        for c in text
    )


def _present(**notes: Json) -> Keywords:
    return {name: note for name, note in notes.items() if note}


def keywords(value: Value) -> Keywords:
    """The constraints as JSON Schema. Those that cannot share one object go into `allOf`."""
    schema: Keywords = {}
    extra = []
    for piece in _pieces(value):
        if schema.keys() & piece.keys():
            extra.append(piece)
        else:
            schema |= piece
    return schema | _present(allOf=extra)


def _subschema(value: Value) -> Json:
    return False if value == v.NOTHING else keywords(value)


def _pieces(value: Value) -> list[Keywords]:
    """Sets of keywords, each right on its own. Keywords that affect each other are in one."""
    keys = list(dict.fromkeys(c.name for c in value.all(v.HasKey)))
    pieces = [*map(_piece, value.constraints), _items(value), *_members(value)]
    return [piece for piece in (*pieces, _present(required=keys)) if piece]


def _items(value: Value) -> Keywords:
    starts = [c.start for c in value.all(v.Items)]
    length = max([value.prefix_length, *starts])
    own = Value(tuple(c for c in value.constraints if isinstance(c, v.Item | v.Items)))
    prefix = _present(prefixItems=[_subschema(own.item(index)) for index in range(length)])
    return prefix | ({"items": _subschema(own.item(length))} if starts else {})


def _members(value: Value) -> list[Keywords]:
    named: dict[str, Value] = {}
    for member in value.all(v.Member):
        named[member.name] = named.get(member.name, v.ANYTHING) + member.value
    matching: dict[str, Value] = {}
    for match in value.all(v.MatchingMembers):
        source = match.pattern.source
        matching[source] = matching.get(source, v.ANYTHING) + match.value
    listed = _object(named, matching)
    others = []
    for other in value.all(v.OtherMembers):
        sources = [pattern.source for pattern in other.patterns]
        rest = {"additionalProperties": _subschema(other.value)}
        if set(other.names) == set(named) and set(sources) == set(matching):
            others.append(_object(named, matching) | rest)
            listed = {}
        else:
            known = dict.fromkeys(other.names, v.ANYTHING), dict.fromkeys(sources, v.ANYTHING)
            # Beside other `properties`, it would take those for its own.
            others.append({"anyOf": [_object(*known) | rest]})
    return [listed, *others]


def _object(named: dict[str, Value], matching: dict[str, Value]) -> Keywords:
    return _present(
        properties={name: _subschema(value) for name, value in named.items()},
        patternProperties={source: _subschema(value) for source, value in matching.items()},
    )


def _piece(constraint: v.Constraint) -> Keywords:
    """The keywords of a constraint that stands alone; none for those about items and keys."""
    match constraint:
        case v.Types(()) | v.Choices(()):
            return {"not": {}}
        case v.Types(names):
            return {"type": names[0] if len(names) == 1 else list(names)}
        case v.Choices(choices):
            return {"enum": list(choices)}
        case v.Bound(comparison, limit):
            return {_BOUNDS[comparison]: limit}
        case v.MultipleOf(factor):
            return {"multipleOf": factor}
        case v.Size(of, comparison, limit):
            return {("min" if comparison == ">=" else "max") + _SIZES[of]: limit}
        case v.Pattern(source):
            return {"pattern": source}
        case v.Unique():
            return {"uniqueItems": True}
        case v.Contains(value, least, most):
            counts = {"minContains": least} | ({} if most is None else {"maxContains": most})
            return {"contains": _subschema(value), **counts}
        case v.Keys(value):
            return {"propertyNames": _subschema(value)}
        case v.Not(value):
            return {"not": _subschema(value)}
        case v.AnyOf(options):
            return {"anyOf": [_subschema(option) for option in options]}
        case v.OneOf(options):
            return {"oneOf": [_subschema(option) for option in options]}
        case v.Conditional(test, then, otherwise):
            return {"if": _subschema(test), "then": _subschema(then), "else": _subschema(otherwise)}
        case v.Dependent(name, then):
            return {"dependentSchemas": {name: _subschema(then)}}
    return {}
