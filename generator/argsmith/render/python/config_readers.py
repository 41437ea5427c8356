"""The callables that read an argument's value in a config file."""

from argsmith.analysis.types import enclosing_lists, stored_type
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.readers import ValueReader
from argsmith.pysource import literal
from argsmith.render.python.converters import Converters


def config_reader(converters: Converters, argument: Argument) -> str:
    """Return the source of a callable that reads what a file holds under the argument's key."""
    reader, data, helper = argument.reader, converters.data, converters.context.helper
    match reader:
        case r.Switch(const) if argument.key_means_given:
            return f"{helper('_if_true')}({const}, {not const})"
        case r.StoreConst(const) if argument.key_means_given:
            return f"{helper('_if_true')}({literal(const.value)})"
        case r.Switch(takes_null=True):
            return data.typed(["null", "boolean"])
    if not isinstance(reader, r.WordsReader):
        return data.typed(filter(None, [stored_type(reader)]))
    is_one_word = not isinstance(reader, r.Gather)
    read = _of_value(converters, reader.value_reader, argument.dest, is_one_word=is_one_word)
    if argument.may_stand_alone:
        stored = reader.const.value if reader.const else None
        if not isinstance(stored, str):  # a string is read as a word, as on the command line
            read = f"{helper('_const_or')}({literal(stored)}, {read})"
    for schema in reversed(enclosing_lists(argument)):
        is_outermost = schema is argument.schema
        read = data.list_of([read], nullable=is_outermost and schema.is_nullable)
    return read


def _of_value(
    converters: Converters, reader: ValueReader, owner: str, *, is_one_word: bool = True
) -> str:
    nullable = reader.schema.is_nullable
    if isinstance(reader, r.ListReader):
        parts = [_of_value(converters, part, owner) for part in reader.parts]
        read = converters.data.list_of(parts, nullable=nullable)
    else:
        read = converters.data.of(reader, owner)
    if not reader.checks_text and (check := converters.checker(reader, owner)):
        unless_null = "None if value is None else " if nullable else ""
        read = f"lambda value: {unless_null}{check}({read}(value))"
    is_converted = isinstance(reader, r.ConverterReader)
    if not is_one_word or not (reader.named_words or is_converted):
        return read
    arguments = [str(converters.of_word(reader, owner)), read]
    if is_converted and (not reader.types or "number" in reader.types):
        arguments.append("infinite=True")
    return f"{converters.context.helper('_word_or')}({', '.join(arguments)})"
