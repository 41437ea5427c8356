"""A JSON Schema of a command's config files, for editors to complete and check them."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace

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

_SIZES = {"string": "Length", "array": "Items", "object": "Properties"}
_NUMERAL = r"^[-+]?[0-9_]*\.?[0-9_]*[0-9]\.?(?:[eE][-+]?[0-9]+)?$"
_SYNTAX = re.compile(r"[\^$\\.*+?()[\]{}|/]")  # all that ECMA-262 lets a backslash quote


def render(module: Module) -> dict[str, str]:
    """Return the schema of each command that reads config files, by file name."""
    files = {}
    for command in module.commands:
        if command.options.config:
            stem = module.name if command is module.command else f"{module.name}.{command.name}"
            files[f"{stem}.config.json"] = _document(module, command)
    return files


def _document(module: Module, command: Command) -> str:
    parser = None if command is module.command else command.name
    schema = {"$schema": v.DIALECT, "$comment": stamp(module, parser), **_command(command)}
    pointer = {"type": "string", "description": "This file's schema. The program ignores it."}
    schema["properties"] = {"$schema": pointer, **schema["properties"]}
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


def _command(command: Command) -> Keywords:
    """Return the schema of a command's section of a config file.

    `required` and the rules are left out: a flag or another file may yet meet them.
    """
    settable = [argument for argument in command.arguments if argument.stores]
    properties = {argument.name: _argument(argument) for argument in settable}
    for subcommand in command.subcommands:  # null is how YAML writes an empty section
        properties[subcommand.name] = _command(subcommand) | {"type": ["object", "null"]}
    notes = _present(
        title=command.title, description=command.description, deprecated=command.deprecated
    )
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
            return argument.schema + _typed(kind)
        return argument.schema
    setting = _of_value(reader.value_reader, is_one_word=not isinstance(reader, r.Gather))
    const = reader.const.value if reader.const else None
    if argument.may_stand_alone and not isinstance(const, str) and not accepts(setting, const):
        setting = _any_of(setting, _enum(const))
    for outer in reversed(enclosing_lists(argument)):
        setting = _with_items(outer, [setting])
    return setting + argument.word_count_schema


def _of_value(reader: ValueReader, *, is_one_word: bool = True) -> ValueSchema:
    """Return what may stand for one value of a reader. Unless it is one word, no string may."""
    schema = reader.schema
    if isinstance(reader, r.ListReader):
        schema = _with_items(schema, [_of_value(part) for part in reader.parts])
    elif schema.types is None and reader.types:
        schema += _typed(*reader.types)
    words = _word_forms(reader) if is_one_word else []
    return _any_of(schema, *words) if words else schema


def _word_forms(reader: ValueReader) -> list[ValueSchema]:
    """Return the strings that are read as words of the command line."""
    forms = []
    if reader.named_words:
        alternatives = "|".join(map(_any_case, reader.named_words))
        # The choices are for completion: the pattern covers them.
        forms += [_enum(*reader.named_words), _matching(f"^(?:{alternatives})$")]
        if "integer" in reader.types or "number" in reader.types:
            forms.append(_matching(_NUMERAL))
    if isinstance(reader, r.ConverterReader) and not reader.checks_text:
        forms.append(_typed("string"))
    return forms


def _typed(*names: v.JsonType) -> ValueSchema:
    return ValueSchema((v.Types(names),))


def _enum(*values: Json) -> ValueSchema:
    return ValueSchema((v.Choices(values),))


def _any_of(*options: ValueSchema) -> ValueSchema:
    return ValueSchema((v.AnyOf(options),))


def _matching(pattern: str) -> ValueSchema:
    return _typed("string") + ValueSchema((v.Pattern(pattern, pattern),))


def _with_items(value: ValueSchema, items: list[ValueSchema]) -> ValueSchema:
    """Return a list like `value` with these first items. The last stands for all the rest."""
    kept = _without_items(value)
    if kept.types is None:
        kept += _typed("array")
    *first, rest = items
    prefix = (v.Item(index, item) for index, item in enumerate(first))
    return kept + ValueSchema((*prefix, v.Items(len(first), rest)))


def _without_items(value: ValueSchema) -> ValueSchema:
    kept: list[v.Constraint] = []
    for constraint in value.constraints:
        if isinstance(constraint, v.AnyOf | v.OneOf) and v.has_one_list_form(constraint):
            # `ValueSchema.item` has taken over the items of that alternative too.
            options = tuple(map(_without_items, constraint.options))
            constraint = replace(constraint, options=options)
        if not isinstance(constraint, v.Item | v.Items):
            kept.append(constraint)
    return ValueSchema(tuple(kept))


def _any_case(text: str) -> str:
    """Return a pattern that matches a lower-case text in any case: `[aA][lL][lL]`."""
    pattern = ""
    for character in text:
        upper = character.upper()
        if upper != character and len(upper) == 1:
            pattern += f"[{character}{upper}]"
        else:
            pattern += _SYNTAX.sub(r"\\\g<0>", character)
    return pattern


def _present(**notes: Json) -> Keywords:
    """Return the keywords whose values are neither empty nor false."""
    return {name: note for name, note in notes.items() if note}


def keywords(value: ValueSchema) -> Keywords:
    """Return the constraints as JSON Schema. Those that cannot share an object go into `allOf`."""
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
    """Return sets of keywords, each right on its own. Those that affect each other are in one."""
    required = dict.fromkeys(key.name for key in value.all(v.HasKey))
    pieces = [_piece(constraint) for constraint in value.constraints]
    pieces.append(_items(value))
    pieces += _members(value)
    pieces.append(_present(required=list(required)))
    return [piece for piece in pieces if piece]


def _items(value: ValueSchema) -> Keywords:
    """Return `prefixItems` and `items`."""
    starts = [items.start for items in value.all(v.Items)]
    length = max([value.prefix_length, *starts])
    own = ValueSchema(tuple(c for c in value.constraints if isinstance(c, v.Item | v.Items)))
    piece = _present(prefixItems=[_subschema(own.item(index)) for index in range(length)])
    if starts:
        piece["items"] = _subschema(own.item(length))
    return piece


def _members(value: ValueSchema) -> list[Keywords]:
    """Return the pieces that hold `properties`, `patternProperties` and `additionalProperties`."""
    named = _merged((member.name, member.schema) for member in value.all(v.Member))
    matching = _merged((each.pattern.source, each.schema) for each in value.all(v.MatchingMembers))
    listed = _object(named, matching)
    others = []
    for other in value.all(v.OtherMembers):
        known_names = dict.fromkeys(other.names, v.ANYTHING)
        known_patterns = {pattern.source: v.ANYTHING for pattern in other.patterns}
        rest = {"additionalProperties": _subschema(other.schema)}
        if known_names.keys() == named.keys() and known_patterns.keys() == matching.keys():
            others.append(_object(named, matching) | rest)
            listed = {}
        else:
            # Beside other `properties`, it would take those for its own.
            others.append({"anyOf": [_object(known_names, known_patterns) | rest]})
    return [listed, *others]


def _merged(schemas: Iterable[tuple[str, ValueSchema]]) -> dict[str, ValueSchema]:
    """Return the schemas by key, with those of the same key made one."""
    by_key: dict[str, ValueSchema] = {}
    for key, schema in schemas:
        by_key[key] = by_key.get(key, v.ANYTHING) + schema
    return by_key


def _object(named: dict[str, ValueSchema], matching: dict[str, ValueSchema]) -> Keywords:
    return _present(
        properties={name: _subschema(value) for name, value in named.items()},
        patternProperties={source: _subschema(value) for source, value in matching.items()},
    )


def _piece(constraint: v.Constraint) -> Keywords:
    """Return the keywords of a constraint that stands alone; none for one on items or keys."""
    match constraint:
        case v.Types(()) | v.Choices(()):
            return {"not": {}}
        case v.Types(names):
            return {"type": names[0] if len(names) == 1 else list(names)}
        case v.Choices(choices):
            return {"enum": list(choices)}
        case v.Bound():
            return {constraint.keyword: constraint.limit}
        case v.MultipleOf(factor):
            return {"multipleOf": factor}
        case v.Size(of, comparison, limit):
            end = "min" if comparison == ">=" else "max"
            return {end + _SIZES[of]: limit}
        case v.Pattern(source):
            return {"pattern": source}
        case v.Unique():
            return {"uniqueItems": True}
        case v.Contains(value, least, most):
            piece = {"contains": _subschema(value), "minContains": least}
            if most is not None:
                piece["maxContains"] = most
            return piece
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
