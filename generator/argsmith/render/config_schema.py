"""A JSON Schema of a command's config files, for editors to complete and check them."""

import json
import re

from argsmith.analysis.validation import accepts
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.readers import ValueReader
from argsmith.model.values import Json, ValueSchema
from argsmith.render.stamp import stamp

Keywords = dict[str, Json]

_BOUNDS = {">=": "minimum", ">": "exclusiveMinimum", "<=": "maximum", "<": "exclusiveMaximum"}
_SIZES = {"string": "Length", "array": "Items", "object": "Properties"}
_RESULTS: dict[str, tuple[v.JsonType]] = {
    "switch": ("boolean",),
    "count": ("integer",),
    "append_const": ("array",),
}
_NUMERAL = r"^[-+]?[0-9_]*\.?[0-9_]*[0-9]\.?(?:[eE][-+]?[0-9]+)?$"
_STRING = ValueSchema((v.Types(("string",)),))
_SYNTAX = re.compile(r"[\^$\\.*+?()[\]{}|/]")  # all that ECMA-262 lets a backslash quote


def render(module: Module) -> dict[str, str]:
    names = [module.name, *(f"{module.name}.{parser.name}" for parser in module.parsers)]
    return {
        f"{name}.config.json": _document(module, command)
        for name, command in zip(names, module.commands, strict=True)
        if command.options.config
    }


def _document(module: Module, command: Command) -> str:
    parser = None if command is module.command else command.name
    schema = {"$schema": v.DIALECT, "$comment": stamp(module, parser), **_command(command)}
    pointer = {"type": "string", "description": "This file's schema. The program ignores it."}
    schema["properties"] = {"$schema": pointer, **schema["properties"]}
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


def _command(command: Command) -> Keywords:
    """`required` and the rules are left out: a flag or another file may yet meet them."""
    properties = {a.name: _argument(a) for a in command.arguments if a.stores}
    for subcommand in command.subcommands:  # null is how YAML writes an empty section
        properties[subcommand.name] = _command(subcommand) | {"type": ["object", "null"]}
    notes = _present(title=command.title, description=command.description)
    notes |= _present(deprecated=command.deprecated)
    return {**notes, "type": "object", "properties": properties, "additionalProperties": False}


def _argument(argument: Argument) -> Keywords:
    notes = _present(description=argument.description, deprecated=argument.deprecated)
    default = argument.default
    is_shown = not (argument.default_expr or argument.has_secret_default)
    if default and is_shown and accepts(argument.schema, default.value):
        notes["default"] = default.value
    notes |= _present(examples=list(argument.examples))
    return notes | keywords(_setting(argument))


def _setting(argument: Argument) -> ValueSchema:
    """What a file may hold for the argument: its value, with words wherever words are named."""
    word, value = argument.value_reader, argument.schema
    if word is None:
        kinds = _RESULTS.get(argument.action)
        return value + ValueSchema((v.Types(kinds),)) if kinds and value.types is None else value
    lists = [value] * (argument.action == "append")
    if argument.takes_many and not argument.gathers:
        lists.append(value.item() if lists else value)
    setting = _of_word(word, whole=argument.gathers)
    for outer in reversed(lists):
        setting = _with_items(outer, [setting])
    if argument.action == "store" and argument.takes_many:
        (least, most), (fewest, greatest) = setting.size("array"), argument.word_count
        setting += ValueSchema((v.Size("array", ">=", fewest),) if least < fewest else ())
        setting += ValueSchema(
            (v.Size("array", "<=", greatest),) if greatest and greatest != most else ()
        )
    return setting


def _of_word(word: ValueReader, *, whole: bool = False) -> ValueSchema:
    """`whole`: it stands for several words, so a string is not read as one."""
    value = word.schema
    if word.parts:
        value = _with_items(value, [_of_word(part) for part in word.parts])
    elif value.types is None and word.types:
        value += ValueSchema((v.Types(word.types),))
    forms = []
    if word.named_words and not whole:
        texts = tuple(word.named_words)
        pattern = f"^(?:{'|'.join(map(_any_case, texts))})$"
        # The choices are for completion: the pattern covers them.
        forms += [
            ValueSchema((v.Choices(texts),)),
            _STRING + ValueSchema((v.Pattern(pattern, pattern),)),
        ]
        if {"integer", "number"} & set(word.types):
            forms.append(_STRING + ValueSchema((v.Pattern(_NUMERAL, _NUMERAL),)))
    if word.converter and not word.checks_text and not whole:
        forms.append(_STRING)
    return ValueSchema((v.AnyOf((value, *forms)),)) if forms else value


def _with_items(value: ValueSchema, items: list[ValueSchema]) -> ValueSchema:
    """A list like `value` with these first items, the last of which stands for all the rest."""
    kept = _without_items(value)
    if kept.types is None:
        kept += ValueSchema((v.Types(("array",)),))
    *first, rest = items
    prefix = (v.Item(index, item) for index, item in enumerate(first))
    return kept + ValueSchema((*prefix, v.Items(len(first), rest)))


def _without_items(value: ValueSchema) -> ValueSchema:
    kept: list[v.Constraint] = []
    for constraint in value.constraints:
        if isinstance(constraint, v.AnyOf | v.OneOf):
            arrays = [o for o in constraint.options if o.types is None or "array" in o.types]
            if len(arrays) == 1:  # as in `Value.item`, which has taken these items over
                constraint = type(constraint)(tuple(map(_without_items, constraint.options)))
        if not isinstance(constraint, v.Item | v.Items):
            kept.append(constraint)
    return ValueSchema(tuple(kept))


def _any_case(text: str) -> str:
    return "".join(
        f"[{c}{c.upper()}]"
        if c != c.upper() and len(c.upper()) == 1
        else _SYNTAX.sub(r"\\\g<0>", c)
        for c in text
    )


def _present(**notes: Json) -> Keywords:
    return {name: note for name, note in notes.items() if note}


def keywords(value: ValueSchema) -> Keywords:
    """The constraints as JSON Schema. Those that cannot share one object go into `allOf`."""
    schema: Keywords = {}
    extra = []
    for piece in _pieces(value):
        if schema.keys() & piece.keys():
            extra.append(piece)
        else:
            schema |= piece
    return schema | _present(allOf=extra)


def _subschema(value: ValueSchema) -> Json:
    return False if value == v.NOTHING else keywords(value)


def _pieces(value: ValueSchema) -> list[Keywords]:
    """Sets of keywords, each right on its own. Keywords that affect each other are in one."""
    keys = list(dict.fromkeys(c.name for c in value.all(v.HasKey)))
    pieces = [*map(_piece, value.constraints), _items(value), *_members(value)]
    return [piece for piece in (*pieces, _present(required=keys)) if piece]


def _items(value: ValueSchema) -> Keywords:
    starts = [c.start for c in value.all(v.Items)]
    length = max([value.prefix_length, *starts])
    own = ValueSchema(tuple(c for c in value.constraints if isinstance(c, v.Item | v.Items)))
    prefix = _present(prefixItems=[_subschema(own.item(index)) for index in range(length)])
    return prefix | ({"items": _subschema(own.item(length))} if starts else {})


def _members(value: ValueSchema) -> list[Keywords]:
    named: dict[str, ValueSchema] = {}
    for member in value.all(v.Member):
        named[member.name] = named.get(member.name, v.ANYTHING) + member.schema
    matching: dict[str, ValueSchema] = {}
    for match in value.all(v.MatchingMembers):
        source = match.pattern.source
        matching[source] = matching.get(source, v.ANYTHING) + match.schema
    listed = _object(named, matching)
    others = []
    for other in value.all(v.OtherMembers):
        sources = [pattern.source for pattern in other.patterns]
        rest = {"additionalProperties": _subschema(other.schema)}
        if set(other.names) == set(named) and set(sources) == set(matching):
            others.append(_object(named, matching) | rest)
            listed = {}
        else:
            known = dict.fromkeys(other.names, v.ANYTHING), dict.fromkeys(sources, v.ANYTHING)
            # Beside other `properties`, it would take those for its own.
            others.append({"anyOf": [_object(*known) | rest]})
    return [listed, *others]


def _object(named: dict[str, ValueSchema], matching: dict[str, ValueSchema]) -> Keywords:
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
