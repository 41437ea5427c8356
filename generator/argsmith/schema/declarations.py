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
from argsmith.schema.stack import SchemaStack
from argsmith.schema.steps import StepReader

Entries = dict[str, tuple[Any, Location]]

# A generated module uses these itself.
_RESERVED = frozenset(
    ("argparse", "args", "argv", "mapping", "parser", "self", "annotations", "TYPE_CHECKING")
).union(vocabulary.TYPE_NAMES, names.STANDARD, ["enum"])
_OF_PARAMETERS = ("type", "enum", "const", "items", "anyOf")  # these give it a type


class Declarations:
    """The names at the top of one module, each of which must be free."""

    def __init__(self, documents: Documents, commands: list[SchemaStack]) -> None:
        self.documents = documents
        self.commands = commands  # every command of the module may declare
        self.names: set[str] = set()

    def claim(self, name: str, place: Location, *, local: bool = False) -> None:
        """A `local` name is bound inside functions alone, so it may hide a standard module."""
        place = replace(place, key=True)
        hides = name in vocabulary.BUILT_INS or name in vocabulary.EXCEPTIONS
        hides = name in vocabulary.RELIED_ON or (
            not local and (hides or name in vocabulary.MODULES)
        )
        if not is_identifier(name) or name.startswith("__"):
            self.documents.error(f"`{name}` is not a Python name", place)
        elif name in self.names or name in _RESERVED or hides:
            self.documents.error(f"the name `{name}` is already taken", place, "pick another")
        self.names.add(name)

    def entries(self, keyword: str) -> Entries:
        """The nearest declaration wins within a command; between commands they must agree."""
        merged: Entries = {}
        for stack in self.commands:
            for name, (data, place) in stack.entries(keyword).items():
                if name not in merged:
                    self.claim(name, place, local=keyword == "x-imports")
                if merged.setdefault(name, (data, place))[0] != data:
                    self.documents.error(
                        f"`{name}` is declared differently at {merged[name][1]}", place
                    )
        return merged

    def host_import(self, name: str, text: str, place: Location) -> HostImport:
        module, colon, attribute = text.partition(":")
        if not all(map(is_identifier, [*module.split("."), *[attribute] * bool(colon)])):
            self.documents.error(f"`{text}` is not `module` or `module:attribute`", place)
        return HostImport(name, module, attribute or None)

    def imports(self) -> tuple[HostImport, ...]:
        return tuple(self.host_import(n, *entry) for n, entry in self.entries("x-imports").items())

    def enums(self) -> tuple[Enum, ...]:
        return tuple(self._enum(name, *entry) for name, entry in self.entries("x-enums").items())

    def _enum(self, name: str, data: dict[str, Any], place: Location) -> Enum:
        members = data["members"]
        if isinstance(members, list):
            pairs = [(re.sub(r"\W", "_", text).upper(), text) for text in members]
        else:
            pairs = list(members.items())
        seen = {"mro"}
        for member, _ in pairs:
            if not is_identifier(member) or member.startswith("_") or member in seen:
                hint = "write `members` as an object of names and values"
                self.documents.error(
                    f"`{member}` cannot name a member", place.child("members"), hint
                )
            seen.add(member)
        origin = None
        if "from" in data:
            origin = self.host_import(name, data["from"], place.child("from"))
            origin = replace(origin, attribute=origin.attribute or name)
        return Enum(name, tuple(pairs), origin, data.get("description"))

    def exports(self, stack: SchemaStack, parser: str | None) -> tuple[tuple[str, ExportKind], ...]:
        """`parser` names an entry of `x-parsers`. The module's own command may replace a name."""
        entries = stack.entries("x-exports")
        place = stack.nodes[0].location
        if parser is not None:
            entries = entries or {name: (k, place) for name, k in names.default_exports(parser)}
            for name_for in names.args_type, names.finish_function, names.config_function:
                self.claim(name_for(parser), place)
        for name, (kind, where) in entries.items():
            replaces = (name, kind) == ("build_parser", "build") or name == "parse_args"
            if parser is not None or not replaces:
                self.claim(name, where)
        return tuple((name, kind) for name, (kind, _) in entries.items())

    def parameters(self, stack: SchemaStack, constraints: Constraints) -> tuple[Parameter, ...]:
        parameters = []
        for name, schema in stack.named("x-parameters"):
            place = replace(schema.nodes[0].location, key=True)
            hides = name in _RESERVED or name in self.names or name.startswith("_")
            if not is_identifier(name) or hides or name in (*vocabulary.RELIED_ON, "logging"):
                self.documents.error(f"`{name}` cannot name a parameter", place, "pick another")
            value = constraints.of(schema)
            schema.nodes[0].acts = True
            for keyword in (k for k in KEYWORDS if k in schema and k not in _OF_PARAMETERS):
                hint = "a parameter is only annotated; check it with a `require` step"
                self.documents.error(f"`{keyword}` has no effect here", schema.at(keyword), hint)
            default = JsonLiteral(schema.get("default")) if "default" in schema else None
            if default and default.value is not None and (found := problem(value, default.value)):
                self.documents.error(f"the default {found}", schema.at("default"))
            parameters.append(Parameter(name, value, default, text_of(schema)))
        return tuple(parameters)


def read_signature(
    scope: ExpressionScope, name: str, data: dict[str, Any], place: Location
) -> Function:
    """The function without its steps."""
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
            scope.documents.error(f"`{parameter}` follows a parameter with a default", where)
        if not is_identifier(parameter) or parameter in ("argparse", "logging", "print"):
            scope.documents.error(
                f"`{parameter}` cannot name a parameter", replace(where, key=True)
            )
        parameters.append(FunctionParameter(parameter, annotation, default))
    returns = (
        scope.annotation(data["returns"], place.child("returns")) if "returns" in data else None
    )
    return Function(name, tuple(parameters), returns, (), data.get("description"), place)


def read_body(
    scope: ExpressionScope, function: Function, data: dict[str, Any], attributes: set[str]
) -> Function:
    annotation = next((p.annotation.code for p in function.parameters if p.name == "args"), "Any")
    is_namespace = annotation.endswith(("Any", "Args", "Namespace"))
    variables = [parameter.name for parameter in function.parameters]
    inner = scope.having(*variables, attributes=attributes if is_namespace else None)
    reader = StepReader(inner, True, set())
    return replace(function, steps=reader.steps(data["steps"], function.location.child("steps")))
