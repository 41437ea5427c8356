"""The type of an argument's value: in JSON's terms, and in Python's."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass

from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module, Parameter
from argsmith.model.readers import Reader, ValueReader
from argsmith.model.steps import Expr, Unset, attribute_name
from argsmith.model.values import Json, JsonType, ValueSchema, type_of


@dataclass(frozen=True)
class BuiltIn:
    """A type that Python has a name for. `dict` has text keys and any values."""

    name: str


@dataclass(frozen=True)
class ListOf:
    """A list."""

    item: "Union"


@dataclass(frozen=True)
class DictOf:
    """A dict with text keys."""

    item: "Union"


@dataclass(frozen=True)
class Exactly:
    """One value of a `Literal`."""

    value: str | int | bool
    of: BuiltIn  # this tells `True` from `1`


@dataclass(frozen=True, eq=False)
class Namespace:
    """The namespace of a command, a section, a variant or a record.

    If it has `forms` it is always one of them, whose attributes add to its own or replace them.
    """

    words: tuple[str, ...]  # the subcommands, keys and variants that lead to it
    attributes: Mapping[str, "Union"]
    is_open: bool = False  # it may have any other attribute
    forms: tuple["Namespace", ...] = ()
    extends: "Namespace | None" = None  # a parent command's section, to which it only adds


# An Expr is an annotation, or a class, that the schema wrote.
PythonType = BuiltIn | ListOf | DictOf | Exactly | Namespace | Expr
Union = tuple[PythonType, ...]

ANY = BuiltIn("Any")
NONE = BuiltIn("None")

_CLASSES: dict[JsonType, str] = {
    "null": "None",
    "boolean": "bool",
    "integer": "int",
    "number": "float",
    "string": "str",
    "array": "list",
    "object": "dict",
}


def class_of(kind: JsonType) -> BuiltIn:
    """Return the class of the values of a JSON type."""
    return BuiltIn(_CLASSES[kind])


def stored_type(reader: Reader) -> JsonType | None:
    """Return the type that this kind of reader always stores; None if that depends on more."""
    match reader:
        case r.Switch():
            return "boolean"
        case r.Count():
            return "integer"
        case r.Append() | r.AppendConst() | r.Extend():
            return "array"
    return None


def enclosing_lists(argument: Argument) -> list[ValueSchema]:
    """Return the schema of each list around what the value reader reads, outermost first."""
    lists = []
    if isinstance(argument.reader, r.Append):
        lists.append(argument.schema)
    if argument.takes_many and not isinstance(argument.reader, r.Gather):
        lists.append(argument.schema.item() if lists else argument.schema)
    return lists


def converter_result(module: Module, converter: Expr) -> PythonType | None:
    """Return what a converter returns; None if the schema does not show it."""
    name = converter.code
    for function in module.functions:
        if function.name == name:
            return function.returns
    if name in ("bool", "int", "float", "str"):
        return BuiltIn(name)
    if name == "pathlib.Path" or any(enum.name == name for enum in module.enums):
        return converter
    return BuiltIn("str") if name.startswith(("str.", "os.path.")) else None


def converted_type(module: Module, reader: r.ConverterReader) -> Union:
    """Return the type of a value that a converter reads."""
    if result := converter_result(module, reader.converter):
        return (result,)
    return (ANY,) if reader.checks_text else schema_type(reader.schema)


def json_type(python_type: PythonType | None) -> JsonType | None:
    """Return the JSON type of every value of a Python type; None if there is not one."""
    match python_type:
        case ListOf():
            return "array"
        case BuiltIn(name) | Expr(tree=ast.Name(name) | ast.Subscript(ast.Name(name))):
            return next((kind for kind, known in _CLASSES.items() if known == name), None)
    return None


def parameter_type(parameter: Parameter) -> Union:
    """Return the type of a build-time parameter."""
    if parameter.default is not None and parameter.default.value is None:
        return (*schema_type(parameter.schema), NONE)
    return schema_type(parameter.schema)


def schema_type(schema: ValueSchema) -> Union:
    """Return the type of the JSON values that a schema allows."""
    found: list[PythonType] = []
    for kind in schema.types or ():
        if kind != "array":
            found.append(class_of(kind))
        else:
            found.append(ListOf((ANY,) if schema.prefix_length else schema_type(schema.item())))
    return tuple(found) or (ANY,)


def attribute_types(module: Module, command: Command) -> dict[str, Union]:
    """Return the type of each attribute that a command's namespace has after the steps.

    These types have no literals and no classes. For those that do, see `namespaces.py`.
    """
    inferred: dict[str, Union] = {}
    stated: dict[str, Union] = {}
    for *_, level in command.walk():
        if level.subparsers and level.subparsers.dest:
            name = BuiltIn("str")
            inferred[level.subparsers.dest] = (name,) if level.subparsers.required else (name, NONE)
        for argument in level.arguments:
            dest = argument.dest
            if argument.annotation:
                stated[dest] = (*stated.get(dest, ()), argument.annotation)
            if argument.stores or argument.read_only:
                given = _given_type(module, argument)
                default = _default_type(level, argument, given)
                inferred[dest] = (*inferred.get(dest, ()), *given, *default)
    for step in command.steps:
        if isinstance(step, Unset) and not step.when:
            for target in step.targets:
                inferred.pop(attribute_name(target.tree) or "", None)
    return {name: stated.get(name, union) for name, union in inferred.items()}


def _given_type(module: Module, argument: Argument) -> Union:
    """Return the type of a value that a user gives."""
    reader = argument.reader
    if isinstance(reader, r.WordsReader):
        union = _word_type(module, reader.value_reader)
        for _ in enclosing_lists(argument):
            union = (ListOf(union),)
        if argument.may_stand_alone and isinstance(reader, r.Store):
            union += _unconverted_type(reader.const.value if reader.const else None, union)
    elif isinstance(reader, r.Switch | r.Count):
        union = (class_of(stored_type(reader) or "null"),)
    else:
        union = schema_type(argument.schema)
    return (*union, NONE) if argument.schema.is_nullable else union


def _word_type(module: Module, reader: ValueReader) -> Union:
    union: Union
    match reader:
        case r.ListReader(parts=parts):
            union = (ListOf(tuple(each for part in parts for each in _word_type(module, part))),)
        case r.ConverterReader():
            union = converted_type(module, reader)
        case r.SectionReader() | r.RecordReader():
            union = (ANY,)
        case r.JsonReader():
            union = schema_type(reader.schema)
        case _:
            union = tuple(map(class_of, reader.types))
    for value in reader.named_words.values():
        union += _literal_type(value, union)
    return union


def _default_type(command: Command, argument: Argument, given: Union) -> Union:
    """Return what the attribute can be besides `given`, where the user gives nothing."""
    if argument.default and argument.default.value is not None and not argument.default_expr:
        return _unconverted_type(argument.default.value, given)
    is_owner = command.default_owners[argument.dest] is argument
    return (NONE,) if defaults_to_none(argument, modern=command.modern, is_owner=is_owner) else ()


def defaults_to_none(argument: Argument, *, modern: bool, is_owner: bool) -> bool:
    """Return whether the attribute may be None where the user gives nothing.

    `is_owner` says whether it gets this argument's default, and not that of another.
    """
    if argument.default_expr:
        parts = ast.walk(argument.default_expr.tree)
        return any(isinstance(part, ast.Constant) and part.value is None for part in parts)
    if argument.default and argument.default.value is not None:
        return False
    always_a_list = argument.nargs == "..." or (argument.nargs == "*" and not modern)
    if argument.required or argument.required_if_present or (argument.positional and always_a_list):
        return False
    if argument.read_only and not argument.default:  # it appears when a step sets it
        return False
    return is_owner


def _unconverted_type(value: Json, beside: Union) -> Union:
    """Return the type of a default or a const. A string adds none, as it is read as a word."""
    return () if isinstance(value, str) else _literal_type(value, beside)


def _literal_type(value: Json, beside: Union) -> Union:
    if not isinstance(value, list):
        return (class_of(type_of(value)),)
    return () if any(json_type(each) == "array" for each in beside) else (ListOf((ANY,)),)
