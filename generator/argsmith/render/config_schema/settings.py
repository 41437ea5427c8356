"""What a config file may hold under the key of one argument that is no section."""

from dataclasses import replace

from argsmith.analysis.types import enclosing_lists, stored_type
from argsmith.analysis.validation import accepts
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.readers import ValueReader
from argsmith.model.secrets import Part, holds_a_secret
from argsmith.model.values import Json, ValueSchema
from argsmith.render.config_schema.keywords import Keywords, escaped, keywords, or_value, present
from argsmith.render.parts import apart_from_null, secrets_inside

_NUMERAL = r"^[-+]?[0-9_]*\.?[0-9_]*[0-9]\.?(?:[eE][-+]?[0-9]+)?$"


def of_argument(command: Command, argument: Argument) -> Keywords:
    """Return the schema of an argument's key, with what an editor shows of it."""
    setting = _setting(argument)
    if argument.map:
        schema = _layered_map(argument.map, argument.secrets)
    elif argument.value_reader and r.holds_records(argument.value_reader):
        schema = _with_records(argument, argument.value_reader)
    else:
        schema = keywords(setting)
    default = _own_default(command, argument)
    if not accepts(setting, default) and not holds_a_secret(default, argument.secrets):
        schema = or_value(schema, default)
    return _notes(argument) | schema


def of_derived_value(argument: Argument) -> Keywords:
    """Return the schema of a read-only key, which a dump of the defaults may repeat."""
    notes = present(description=argument.description, readOnly=True)
    if argument.default and not (argument.default_expr or argument.has_secret_default):
        return notes | {"enum": [argument.default.value]}
    return notes | or_value(keywords(argument.schema), None)


def _notes(argument: Argument) -> Keywords:
    notes = present(description=argument.description, deprecated=argument.deprecated)
    if argument.key_means_given:  # its default and its examples are values of the attribute
        return notes | {"default": False}
    default = argument.default
    is_shown = not (argument.default_expr or argument.has_secret_default)
    if default and is_shown and accepts(argument.schema, default.value):
        notes["default"] = default.value
    examples = [each for each in argument.examples if not holds_a_secret(each, argument.secrets)]
    return notes | present(examples=examples)


def _own_default(command: Command, argument: Argument) -> Json:
    """Return the value that undoes lower layers. A computed one fits the type, or is null."""
    owner = command.default_owners[argument.dest]
    if not command.modern or argument.states_default or owner.excludes(argument):
        owner = argument
    if owner.default_expr or owner.has_secret_default or owner.default is None:
        return None
    return owner.default.value


def _layered_map(reader: r.MapReader, secrets: tuple[Part, ...]) -> Keywords:
    """Return one layer of a map: null removes a key, and another layer may add what is missing."""
    form = apart_from_null(reader.schema)
    schema = keywords(_typed(*reader.types) + ValueSchema(tuple(form.all(v.Keys))))
    item = _of_data(reader.item, secrets_inside(secrets))
    if matching := form.all(v.MatchingMembers):
        schema["patternProperties"] = {
            each.pattern.source: or_value(keywords(each.schema), None) for each in matching
        }
        others = [each.schema for each in form.all(v.OtherMembers) if each.patterns]
        item = keywords(sum(others, v.ANYTHING))
    return schema | {"additionalProperties": or_value(item, None)}


def _with_records(argument: Argument, reader: ValueReader) -> Keywords:
    lists = enclosing_lists(argument)
    secrets = argument.secrets
    for _ in lists:
        secrets = secrets_inside(secrets)
    schema = _of_data(reader, secrets)
    for outer in reversed(lists):
        schema = _list_of(outer, [schema])
    return schema | keywords(argument.word_count_schema)


def _of_data(reader: ValueReader, secrets: tuple[Part, ...]) -> Keywords:
    """Return the schema of a value or a part of one, with the fields of each record in it."""
    inner = secrets_inside(secrets)
    match reader:
        case r.RecordReader():
            return _record(reader, secrets)
        case r.ListReader() | r.ItemsReader() if r.holds_records(reader):
            return _list_of(reader.schema, [_of_data(part, inner) for part in reader.parts])
        case r.MapReader() if r.holds_records(reader):
            item = _of_data(reader.item, inner)
            return keywords(_typed(*reader.types)) | {"additionalProperties": item}
    return keywords(_of_value(reader))


def _list_of(schema: ValueSchema, items: list[Keywords]) -> Keywords:
    """Return a list like `schema` with these first items. The last stands for all the rest."""
    *first, rest = items
    return keywords(_bare_list(schema)) | present(prefixItems=first) | {"items": rest}


def _record(reader: r.RecordReader, secrets: tuple[Part, ...]) -> Keywords:
    """Return a record's keys. Its rules are left out, as they would take a null for a value."""
    schema = keywords(_typed(*reader.types))
    if reader.selector is None:
        return schema | _fields(reader.fields, secrets, is_open=reader.is_open)
    branches = [
        {
            "if": {
                "properties": {reader.selector: {"const": variant.value}},
                "required": [reader.selector],
            },
            "then": _fields(reader.fields_of(variant.value), secrets, is_open=reader.is_open),
        }
        for variant in reader.variants
    ]
    return schema | _fields(reader.fields, secrets, is_open=True) | {"allOf": branches}


def _fields(fields: tuple[r.Field, ...], secrets: tuple[Part, ...], *, is_open: bool) -> Keywords:
    properties = {each.key: _field(each, secrets_inside(secrets, each.key)) for each in fields}
    required = present(required=[each.key for each in fields if each.required])
    return {"properties": properties, **required, "additionalProperties": is_open}


def _field(field: r.Field, secrets: tuple[Part, ...]) -> Keywords:
    notes = present(description=field.description)
    schema = _of_data(field.reader, secrets)
    default = field.default.value if field.default else None
    if default is None and not field.required:  # null then counts as left out
        schema = or_value(schema, None)
    if field.default and not holds_a_secret(default, secrets):
        notes["default"] = default
    return notes | schema


def _setting(argument: Argument) -> ValueSchema:
    """Return what a file may hold for the argument: its value, or a word where one is read."""
    reader = argument.reader
    if argument.key_means_given:
        return _typed("boolean")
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
    *first, rest = items
    prefix = (v.Item(index, item) for index, item in enumerate(first))
    return _bare_list(value) + ValueSchema((*prefix, v.Items(len(first), rest)))


def _bare_list(value: ValueSchema) -> ValueSchema:
    """Return what a list must meet, apart from each of its items."""
    kept = _without_items(value)
    return kept + _typed("array") if kept.types is None else kept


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
            pattern += escaped(character)
    return pattern
