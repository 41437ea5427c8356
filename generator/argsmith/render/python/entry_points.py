"""The public functions and classes of one independent command."""

from dataclasses import dataclass, field

from argsmith.model import names
from argsmith.model.commands import Command
from argsmith.pysource import literal
from argsmith.render.python import layout
from argsmith.render.python.annotations import declaration
from argsmith.render.python.context import Context
from argsmith.render.python.layout import Lines, indent
from argsmith.render.python.parsers import Parser

_ARGV = "argv: Sequence[str] | None = None"
_PARSER = "argparse.ArgumentParser"


@dataclass
class EntryPoints:
    args_type: str
    names: list[str] = field(default_factory=list)
    functions: list[Lines] = field(default_factory=list)
    classes: list[Lines] = field(default_factory=list)  # these must follow their base class


class EntryWriter:
    """`base` is the class of the parser: argparse's own if nothing needs ours."""

    def __init__(self, context: Context, command: Command, parser: Parser, base: str) -> None:
        self.context, self.command, self.parser, self.base = context, command, parser, base
        self.main = command is context.module.command
        self.entries = EntryPoints("Args" if self.main else names.args_type(command.name))
        self.builder = "build_parser" if self.main else context.builders[command.name]
        self.required = [declaration(p) for p in command.parameters if not p.default]
        self.optional = [
            f"{declaration(p)} = {literal(p.default.value)}"
            for p in command.parameters
            if p.default
        ]
        self.keywords = ["*", *self.required, *self.optional] * bool(command.parameters)
        self.passed = [f"{p.name}={p.name}" for p in command.parameters]
        self.build = f"{self.builder}({', '.join(self.passed)})"

    def write(self) -> EntryPoints:
        command, exports = self.command, dict(self.command.exports)
        standard = self.main and "parse_args" not in exports
        if standard:
            self._parse("parse_args", [_ARGV, *self.keywords])
        for name, kind in exports.items():
            if kind == "parse" and standard and not command.parameters:
                self.entries.functions.append([f"{name} = parse_args"])
                self.entries.names.append(name)
            elif kind == "parse":
                self._parse(name, [*self.required, *self.optional, _ARGV])
            elif kind == "build":
                self._extend(name)
            else:
                self._class(name)
        if exports.get(self.builder) != "build":
            doc = "Return a parser that a caller may extend." if self.main else None
            self._add(self.builder, self.keywords, _PARSER, self._construction(1), doc)
        if self.main or "build" in exports.values():
            self._finish("finish" if self.main else names.finish_function(command.name))
        if command.options.config:
            name = "from_config" if self.main else names.config_function(command.name)
            doc = "Like a parse, with the values of a config file in place of a command line."
            self._delegate(name, "from_config", "mapping: Mapping[str, Any]", doc)
        self.entries.names.append(self.entries.args_type)
        return self.entries

    def _add(
        self, name: str, parameters: list[str], returns: str, body: Lines, doc: str | None
    ) -> None:
        self.entries.functions.append(layout.function(name, parameters, returns, body, doc))
        self.entries.names += [name] * (name != self.builder or self.main)

    def _construction(self, depth: int, head: str | None = None) -> Lines:
        """Statements that make the parser; with `head`, that set up `self`."""
        parser = self.parser
        subclass = next((name for name, kind in self.command.exports if kind == "class"), None)
        if subclass and not head:
            return layout.call(f"return {subclass}", self.passed, depth)
        lines = self.context.imports([self.command.description_expr], set())
        lines += layout.call(
            head or f"parser = {self.base}", [*parser.settings, *parser.hooks], depth
        )
        lines += layout.call(parser.add, ["self" if head else "parser", *parser.parameters], depth)
        return lines + ["return parser"] * (not head)

    def _parse(self, name: str, parameters: list[str]) -> None:
        kind = self.entries.args_type
        body = [f"return {self.build}.parse_args(argv, {kind}())"]
        self._add(name, parameters, kind, body, "Parse `argv`, or else the command line.")

    def _extend(self, name: str) -> None:
        parser = self.parser
        parameters = [*self.required, f"parser: {_PARSER} | None = None", *self.optional]
        fresh = self._construction(2) if name == self.builder else [f"return {self.build}"]
        added = layout.call(parser.add, ["parser", *parser.parameters], 1)
        body = ["if parser is None:", *indent(fresh), *added, "return parser"]
        self._add(name, parameters, _PARSER, body, "Return a new parser, or add the flags to one.")

    def _class(self, name: str) -> None:
        head = layout.call("def __init__", ["self", *self.required, *self.optional], 1, " -> None:")
        body = [
            '"""A parser that a caller may extend."""',
            "",
            *head,
            *indent(self._construction(2, "super().__init__")),
        ]
        ours = self.base != _PARSER
        (self.entries.classes if ours else self.entries.functions).append(
            [f"class {name}({self.base}):", *indent(body)]
        )
        self.entries.names.append(name)

    def _finish(self, name: str) -> None:
        doc = "Run the checks and steps on a namespace that another parser made."
        if self.base != _PARSER:
            self._delegate(name, "finish", "args: Any", doc)
        else:
            kind = self.entries.args_type
            doc = "Return a namespace that another parser made: there are no checks or steps."
            self._add(
                name,
                ["args: Any", *self.keywords],
                kind,
                [f"result: {kind} = args", "return result"],
                doc,
            )

    def _delegate(self, name: str, method: str, parameter: str, doc: str) -> None:
        kind = self.entries.args_type
        call = f"result: {kind} = parser.{method}({parameter.partition(':')[0]})"
        body = [f"parser: Any = {self.build}", call, "return result"]
        self._add(name, [parameter, *self.keywords], kind, body, doc)
