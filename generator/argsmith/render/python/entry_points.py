"""The public functions and classes of one independent command."""

from dataclasses import dataclass, field

from argsmith.model import names
from argsmith.pysource import literal
from argsmith.render.python import code
from argsmith.render.python.annotations import declaration
from argsmith.render.python.context import ModuleContext
from argsmith.render.python.imports import Import
from argsmith.render.python.parser_class import ParserClass
from argsmith.render.python.parsers import Parser

_PARSER = "argparse.ArgumentParser"


@dataclass
class EntryPoints:
    """The entry points of one command, and the public names among them."""

    args_type: str
    names: list[str] = field(default_factory=list)
    definitions: list[code.Statement] = field(default_factory=list)
    subclasses: list[code.Class] = field(default_factory=list)  # of a helper
    result_types: list[code.Class] = field(default_factory=list)  # namespaces at run time


class EntryWriter:
    """Describes the entry points of one command, whose parser has the class `base`."""

    def __init__(
        self, context: ModuleContext, parser: Parser, base: ParserClass, usage_error: str
    ) -> None:
        self.context = context
        self.usage_error = usage_error  # the name of the class
        self.parser = parser
        self.base = base
        self.command = command = parser.command
        self.is_main = command is context.module.command
        self.entries = EntryPoints("Args" if self.is_main else names.args_type(command.name))
        self.builder = "build_parser" if self.is_main else context.builders[command.name]

        # The build-time parameters: as a signature has them, and as a call passes them on.
        self.required = [declaration(context, p) for p in command.parameters if not p.default]
        self.optional = [
            f"{declaration(context, p)} = {literal(p.default.value)}"
            for p in command.parameters
            if p.default
        ]
        self.keywords = ["*", *self.required, *self.optional] if command.parameters else []
        self.passed = tuple(f"{p.name}={p.name}" for p in command.parameters)
        self.build = f"{self.builder}({', '.join(self.passed)})"

    def write(self) -> EntryPoints:
        """Return the standard entry points, and those of `x-exports`."""
        command = self.command
        exports = dict(command.exports)
        has_standard_parse = self.is_main and "parse_args" not in exports
        if has_standard_parse:
            self._parse_function("parse_args", [self._argv(), *self.keywords])
        for name, kind in exports.items():
            if kind == "parse" and has_standard_parse and not command.parameters:
                self._export(name, code.Line(f"{name} = parse_args"))
            elif kind == "parse":
                self._parse_function(name, [*self.required, *self.optional, self._argv()])
            elif kind == "build":
                self._extending_function(name)
            else:
                self._subclass(name)
        if exports.get(self.builder) != "build":
            self._builder_function()
        if self.is_main or "build" in exports.values():
            self._finish_function("finish" if self.is_main else names.finish_function(command.name))
        if command.options.config:
            name = "from_config" if self.is_main else names.config_function(command.name)
            self._config_function(name)
            self._resolve_function(
                "resolve" if self.is_main else names.resolve_function(command.name)
            )
        self.entries.names.append(self.entries.args_type)
        return self.entries

    def _argv(self) -> str:
        return f"argv: {self.context.imports.add_type('Sequence')}[str] | None = None"

    def _export(self, name: str, definition: code.Statement) -> None:
        self.entries.definitions.append(definition)
        self.entries.names.append(name)

    def _parse_function(self, name: str, parameters: list[str]) -> None:
        args_type = self.entries.args_type
        body: code.Block = (code.Line(f"return {self.build}.parse_args(argv, {args_type}())"),)
        if self.command.options.exact_types and self.command.subcommands:  # a union is no class
            body = (
                code.Line(f"parser: Any = {self.build}"),
                code.Line(f"result: {args_type} = parser.parse_args(argv)"),
                code.Line("return result"),
            )
        doc = "Parse `argv`, or else the command line."
        self._export(name, code.Function(name, tuple(parameters), args_type, body, doc))

    def _builder_function(self) -> None:
        doc = "Return a parser that a caller may extend." if self.is_main else None
        body = self._new_parser()
        function = code.Function(self.builder, tuple(self.keywords), _PARSER, body, doc)
        self.entries.definitions.append(function)
        if self.is_main:
            self.entries.names.append(self.builder)

    def _extending_function(self, name: str) -> None:
        parameters = (*self.required, f"parser: {_PARSER} | None = None", *self.optional)
        new = self._new_parser() if name == self.builder else (code.Line(f"return {self.build}"),)
        body = (
            code.when("parser is None", *new),
            self._add_arguments("parser"),
            code.Line("return parser"),
        )
        doc = "Return a new parser, or add the flags to one."
        self._export(name, code.Function(name, parameters, _PARSER, body, doc))

    def _subclass(self, name: str) -> None:
        parameters = ("self", *self.required, *self.optional)
        body = (*self._construction("super().__init__"), self._add_arguments("self"))
        constructor = code.Function("__init__", parameters, "None", body)
        doc = "A parser that a caller may extend."
        subclass = code.Class(name, self.base.source, (constructor,), doc)
        if self.base.kind == "argparse":
            self.entries.definitions.append(subclass)
        else:
            self.entries.subclasses.append(subclass)
        self.entries.names.append(name)

    def _new_parser(self) -> code.Block:
        """Return the statements that make the parser and return it."""
        for name, kind in self.command.exports:
            if kind == "class":
                return (code.Call(f"return {name}", self.passed),)
        return (
            *self._construction(f"parser = {self.base.source}"),
            self._add_arguments("parser"),
            code.Line("return parser"),
        )

    def _construction(self, head: str) -> code.Block:
        own = self.parser.parts.keywords(self.context, self.base)
        imports = self.context.local_imports([self.command.description_expr])
        return (*imports, code.Call(head, (*self.parser.settings, *own)))

    def _add_arguments(self, parser: str) -> code.Call:
        return code.Call(self.parser.add, (parser, *self.parser.parameters))

    def _finish_function(self, name: str) -> None:
        doc = "Run the checks and steps on a namespace that another parser made."
        if self.base.kind == "argparse":
            doc = "Return a namespace that another parser made: there are no checks or steps."
            self._returning(name, "args: Any", doc, "args")
        elif self.base.kind == "stock":
            setup = code.Line(f"parser: Any = {self.build}")
            self._returning(name, "args: Any", doc, "parser.finish(args)", setup)
        else:
            finish = self.context.helper("_finish")
            self._returning(name, "args: Any", doc, f"{finish}({self.build}, args)")

    def _config_function(self, name: str) -> None:
        parameter = f"mapping: {self.context.imports.add_type('Mapping')}[str, Any]"
        doc = "Like a parse, with the values of a config file in place of a command line."
        if self.command.options.raises_usage_error:
            raising = self.context.helper("_raising")
            call = f"{raising}({self.usage_error}, {self.build}, [], mapping=mapping)"
        else:
            call = f"{self.context.helper('_from_config')}({self.build}, mapping)"
        self._returning(name, parameter, doc, call)

    def _resolve_function(self, name: str) -> None:
        taken = {parameter.name for parameter in self.command.parameters}
        if name not in self.context.free or not taken.isdisjoint(("files", "values")):
            return
        imports = self.context.imports
        sequence, mapping = imports.add_type("Sequence"), imports.add_type("Mapping")
        imports.types.add(Import("os"))
        result = self.context.name(f"_Resolved{self.entries.args_type.removesuffix('Args')}")
        fields = (
            f"args: {self.entries.args_type}",
            "config: dict[str, Any]",
            "sources: dict[str, str]",
        )
        self.entries.result_types.append(code.Class(result, None, tuple(map(code.Line, fields))))
        parameters = (
            f"argv: {sequence}[str] = ()",
            "*",
            f"files: {sequence}[str | os.PathLike[str]] = ()",
            f"values: {mapping}[Any, Any] | None = None",
            *self.keywords[1:],
        )
        passed = f"{result}(), {self.usage_error}, {self.build}, argv, files, values"
        body = (
            code.Line(f"result: {result} = {self.context.helper('_resolve')}({passed})"),
            code.Line("return result"),
        )
        doc = (
            "Return the `args` of a run, the `config` that replays it, and the `sources` of its "
            "values. `values` is a layer just under the flags. A mistake raises UsageError."
        )
        self._export(name, code.Function(name, parameters, result, body, doc))

    def _returning(
        self, name: str, parameter: str, doc: str, result: str, *setup: code.Statement
    ) -> None:
        """Export a function that returns an untyped namespace as the command's `Args`."""
        args_type = self.entries.args_type
        body = (*setup, code.Line(f"result: {args_type} = {result}"), code.Line("return result"))
        self._export(name, code.Function(name, (parameter, *self.keywords), args_type, body, doc))
