"""The type of an argument's value: in JSON's terms, and in Python's."""

import ast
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


PythonType = BuiltIn | ListOf | Expr  # an Expr is an annotation, or a class, that the schema wrote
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
            found.append(BuiltIn(_CLASSES[kind]))
        else:
            found.append(ListOf((ANY,) if schema.prefix_length else schema_type(schema.item())))
    return tuple(found) or (ANY,)


def attribute_types(module: Module, command: Command) -> dict[str, Union]:
    """Return the type of each attribute that a command's namespace has after the steps."""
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
        union = (BuiltIn(_CLASSES[stored_type(reader) or "null"]),)
    else:
        union = schema_type(argument.schema)
    return (*union, NONE) if argument.schema.is_nullable else union


def _word_type(module: Module, reader: ValueReader) -> Union:
    union: Union
    match reader:
        case r.ListReader(parts=parts):
            union = (ListOf(tuple(each for part in parts for each in _word_type(module, part))),)
        case r.ConverterReader(converter=converter):
            if result := converter_result(module, converter):
                union = (result,)
            else:
                union = (ANY,) if reader.checks_text else schema_type(reader.schema)
        case r.SectionReader() | r.RecordReader():
            union = (ANY,)
        case r.JsonReader():
            union = schema_type(reader.schema)
        case _:
            union = tuple(BuiltIn(_CLASSES[kind]) for kind in reader.types)
    for value in reader.named_words.values():
        union += _literal_type(value, union)
    return union


def _default_type(command: Command, argument: Argument, given: Union) -> Union:
    """Return what the attribute can be besides `given`, where the user gives nothing."""
    if argument.default_expr:
        parts = ast.walk(argument.default_expr.tree)
        may_be_none = any(isinstance(part, ast.Constant) and part.value is None for part in parts)
        return (NONE,) if may_be_none else ()
    if argument.default and argument.default.value is not None:
        return _unconverted_type(argument.default.value, given)
    always_a_list = argument.nargs == "..." or (argument.nargs == "*" and not command.modern)
    if argument.required or (argument.positional and always_a_list):
        return ()
    if argument.read_only and not argument.default:  # it appears when a step sets it
        return ()
    return (NONE,) if command.default_owners[argument.dest] is argument else ()


def _unconverted_type(value: Json, beside: Union) -> Union:
    """Return the type of a default or a const. A string adds none, as it is read as a word."""
    return () if isinstance(value, str) else _literal_type(value, beside)


def _literal_type(value: Json, beside: Union) -> Union:
    if not isinstance(value, list):
        return (BuiltIn(_CLASSES[type_of(value)]),)
    return () if any(json_type(each) == "array" for each in beside) else (ListOf((ANY,)),)
