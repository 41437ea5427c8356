"""A JSON Schema of a command's config files, for editors to complete and check them."""

import json
import re

from argsmith.analysis.types import enclosing_lists, stored_type
from argsmith.analysis.validation import accepts
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.readers import ValueReader
from argsmith.model.values import Json, ValueSchema
from argsmith.render.stamp import stamp

Keywords = dict[str, Json]

_BOUNDS = {">=": "minimum", ">": "exclusiveMinimum", "<=": "maximum", "<": "exclusiveMaximum"}
_SIZES = {"string": "Length", "array": "Items", "object": "Properties"}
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
    """Return what a file may hold for the argument: its value, or a word where one is read."""
    reader = argument.reader
    if not isinstance(reader, r.WordsReader):
        kind = stored_type(reader)
        if kind and argument.schema.types is None:
            return argument.schema + ValueSchema((v.Types((kind,)),))
        return argument.schema
    setting = _of_value(reader.value_reader, is_one_word=not isinstance(reader, r.Gather))
    const = reader.const.value if reader.const else None
    if argument.may_stand_alone and not isinstance(const, str) and not accepts(setting, const):
        setting = ValueSchema((v.AnyOf((setting, ValueSchema((v.Choices((const,)),)))),))
    for outer in reversed(enclosing_lists(argument)):
        setting = _with_items(outer, [setting])
    return setting + argument.word_count_schema


def _of_value(reader: ValueReader, *, is_one_word: bool = True) -> ValueSchema:
    """Return what may stand for one value of a reader. Unless it is one word, no string may."""
    schema = reader.schema
    if isinstance(reader, r.ListReader):
        schema = _with_items(schema, [_of_value(part) for part in reader.parts])
    elif schema.types is None and reader.types:
        schema += ValueSchema((v.Types(reader.types),))
    words = _word_forms(reader) if is_one_word else []
    return ValueSchema((v.AnyOf((schema, *words)),)) if words else schema


def _word_forms(reader: ValueReader) -> list[ValueSchema]:
    """Return the strings that are read as words of the command line."""
    forms = []
    if reader.named_words:
        pattern = f"^(?:{'|'.join(map(_any_case, reader.named_words))})$"
        # The choices are for completion: the pattern covers them.
        forms += [ValueSchema((v.Choices(tuple(reader.named_words)),)), _matching(pattern)]
        if "integer" in reader.types or "number" in reader.types:
            forms.append(_matching(_NUMERAL))
    if isinstance(reader, r.ConverterReader) and not reader.checks_text:
        forms.append(_STRING)
    return forms


def _matching(pattern: str) -> ValueSchema:
    return _STRING + ValueSchema((v.Pattern(pattern, pattern),))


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
