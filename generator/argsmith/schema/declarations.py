"""What a schema declares by name: functions, enums, imports, parameters and exports."""

import re
from dataclasses import replace
from typing import Any

from argsmith.analysis.validation import problem
from argsmith.model import names
from argsmith.model.commands import Enum, ExportKind, HostImport, Parameter
from argsmith.model.source import Location
from argsmith.model.steps import Function, FunctionParameter
from argsmith.model.values import JsonLiteral
from argsmith.pysource import is_identifier
from argsmith.schema import vocabulary
from argsmith.schema.arguments import text_of
from argsmith.schema.constraints import KEYWORDS, Constraints
from argsmith.schema.documents import Documents
from argsmith.schema.expressions import ExpressionScope
from argsmith.schema.stack import Entry, SchemaStack
from argsmith.schema.steps import StepReader

# A generated module uses these itself.
_RESERVED = frozenset(
    ("argparse", "args", "argv", "mapping", "parser", "self", "annotations", "TYPE_CHECKING")
).union(vocabulary.TYPE_NAMES, names.STANDARD, ["enum"])
_STANDARD = vocabulary.BUILT_INS | vocabulary.EXCEPTIONS | vocabulary.MODULES
_OF_PARAMETERS = ("type", "enum", "const", "items", "anyOf")  # these give it a type


class Declarations:
    """The names at the top of one module, each of which must be free."""

    def __init__(self, documents: Documents, commands: list[SchemaStack]) -> None:
        self.documents = documents
        self.errors = documents.errors
        self.commands = commands  # every command of the module may declare
        self.names: set[str] = set()

    def claim(self, name: str, place: Location, *, local: bool = False) -> None:
        """Take a name. A `local` one is bound in functions alone, and may hide a standard name."""
        place = replace(place, key=True)
        hides = name in vocabulary.RELIED_ON or (not local and name in _STANDARD)
        if not is_identifier(name) or name.startswith("__"):
            self.errors.add(f"`{name}` is not a Python name", place)
        elif name in self.names or name in _RESERVED or hides:
            self.errors.add(f"the name `{name}` is already taken", place, "pick another")
        self.names.add(name)

    def entries(self, keyword: str) -> dict[str, Entry]:
        """Return what all the commands declare under a keyword, and claim each name.

        The nearest declaration wins within a command; between commands they must agree.
        """
        merged: dict[str, Entry] = {}
        for stack in self.commands:
            for name, entry in stack.entries(keyword).items():
                if name not in merged:
                    self.claim(name, entry.place, local=keyword == "x-imports")
                    merged[name] = entry
                elif merged[name].value != entry.value:
                    message = f"`{name}` is declared differently at {merged[name].place}"
                    self.errors.add(message, entry.place)
        return merged

    def imports(self) -> tuple[HostImport, ...]:
        entries = self.entries("x-imports").items()
        return tuple(self._host_import(name, entry.value, entry.place) for name, entry in entries)

    def _host_import(self, name: str, text: str, place: Location) -> HostImport:
        module, colon, attribute = text.partition(":")
        parts = module.split(".")
        if colon:
            parts.append(attribute)
        if not all(map(is_identifier, parts)):
            self.errors.add(f"`{text}` is not `module` or `module:attribute`", place)
        return HostImport(name, module, attribute or None)

    def enums(self) -> tuple[Enum, ...]:
        entries = self.entries("x-enums").items()
        return tuple(self._enum(name, entry.value, entry.place) for name, entry in entries)

    def _enum(self, name: str, data: dict[str, Any], place: Location) -> Enum:
        members = data["members"]
        if isinstance(members, list):
            pairs = [(re.sub(r"\W", "_", text).upper(), text) for text in members]
        else:
            pairs = list(members.items())
        taken = {"mro"}
        for member, _ in pairs:
            if not is_identifier(member) or member.startswith("_") or member in taken:
                hint = "write `members` as an object of names and values"
                self.errors.add(f"`{member}` cannot name a member", place.child("members"), hint)
            taken.add(member)
        origin = None
        if "from" in data:
            origin = self._host_import(name, data["from"], place.child("from"))
            origin = replace(origin, attribute=origin.attribute or name)
        return Enum(name, tuple(pairs), origin, data.get("description"))

    def exports(self, stack: SchemaStack, parser: str | None) -> tuple[tuple[str, ExportKind], ...]:
        """Return the exports of an entry of `x-parsers`; with no `parser`, of the main command."""
        entries = stack.entries("x-exports")
        if parser is not None:
            if not entries:
                for name, kind in names.default_exports(parser):
                    entries[name] = Entry(kind, stack.location)
            for name_for in names.args_type, names.finish_function, names.config_function:
                self.claim(name_for(parser), stack.location)
        for name, entry in entries.items():
            # Only the main command may replace these standard entry points.
            replaces = name == "parse_args" or (name == "build_parser" and entry.value == "build")
            if parser is not None or not replaces:
                self.claim(name, entry.place)
        return tuple((name, entry.value) for name, entry in entries.items())

    def parameters(self, stack: SchemaStack, constraints: Constraints) -> tuple[Parameter, ...]:
        named = stack.named("x-parameters")
        return tuple(self._parameter(name, schema, constraints) for name, schema in named)

    def _parameter(self, name: str, stack: SchemaStack, constraints: Constraints) -> Parameter:
        taken = name in _RESERVED or name in self.names
        relied_on = name in vocabulary.RELIED_ON or name == "logging"
        if not is_identifier(name) or name.startswith("_") or taken or relied_on:
            place = replace(stack.location, key=True)
            self.errors.add(f"`{name}` cannot name a parameter", place, "pick another")
        value = constraints.of(stack)
        stack.nodes[0].acts = True
        for keyword in KEYWORDS:
            if keyword in stack and keyword not in _OF_PARAMETERS:
                hint = "a parameter is only annotated; check it with a `require` step"
                self.errors.add(f"`{keyword}` has no effect here", stack.at(keyword), hint)
        default = JsonLiteral(stack.get("default")) if "default" in stack else None
        if default and default.value is not None and (found := problem(value, default.value)):
            self.errors.add(f"the default {found}", stack.at("default"))
        return Parameter(name, value, default, text_of(stack))


def read_signature(
    scope: ExpressionScope, name: str, data: dict[str, Any], place: Location
) -> Function:
    """Return the function without its steps."""
    parameters: list[FunctionParameter] = []
    for parameter, entry in data.get("parameters", {}).items():
        where = place.child("parameters", parameter)
        details = {"annotation": entry} if isinstance(entry, str) else entry
        annotation = scope.annotation(details.get("annotation", "Any"), where)
        default = None
        if "default" in details:
            constants = replace(scope, declared=frozenset())  # it is evaluated on import
            default = constants.expression(details["default"], where.child("default"))
        elif parameters and parameters[-1].default:
            scope.errors.add(f"`{parameter}` follows a parameter with a default", where)
        if not is_identifier(parameter) or parameter in ("argparse", "logging", "print"):
            scope.errors.add(f"`{parameter}` cannot name a parameter", replace(where, key=True))
        parameters.append(FunctionParameter(parameter, annotation, default))
    returns = None
    if "returns" in data:
        returns = scope.annotation(data["returns"], place.child("returns"))
    return Function(name, tuple(parameters), returns, (), data.get("description"), place)


def read_body(
    scope: ExpressionScope, function: Function, data: dict[str, Any], attributes: set[str]
) -> Function:
    """Return the function with its steps. `attributes` are those that a namespace may have."""
    annotations = {parameter.name: parameter.annotation.code for parameter in function.parameters}
    is_namespace = annotations.get("args", "Any").endswith(("Any", "Args", "Namespace"))
    variables = [parameter.name for parameter in function.parameters]
    inner = scope.having(*variables, attributes=attributes if is_namespace else None)
    reader = StepReader(inner, in_function=True, read=set())
    return replace(function, steps=reader.steps(data["steps"], function.location.child("steps")))
