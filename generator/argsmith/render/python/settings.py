"""The table by which a module reads config files and environment variables."""

from collections.abc import Iterable

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.readers import ValueReader
from argsmith.pysource import literal, quote
from argsmith.render.python import layout
from argsmith.render.python.converters import Converters
from argsmith.render.python.layout import Lines

_WORDLESS = {"switch": ["boolean"], "count": ["integer"], "append_const": ["array"]}


class Settings:
    def __init__(self, converters: Converters) -> None:
        self.converters = converters
        self.context = converters.context
        self.variables = any(a.env for *_, c in self.context.module.walk() for a in c.arguments)

    def table(self, command: Command) -> Lines:
        """The body of a function that returns it; nothing if no argument is in it."""
        rows: Lines = []
        for argument in command.arguments:
            if argument.stores and (argument.env or command.options.config):
                cells = [quote(argument.label), self._reader(argument)]
                cells += [literal(argument.env)] if self.variables else []
                rows += layout.row(f"{quote(argument.name)}: ", cells, 2)
        return ["return {", *layout.indent(rows), "}"] if rows else []

    def _reader(self, argument: Argument) -> str:
        """The source of a callable that checks the type of a config file's value."""
        if argument.value_reader is None:
            return self._typed(_WORDLESS.get(argument.action, []))
        nullable = "null" in (argument.schema.types or ())
        reader = self._of_word(argument.value_reader, argument.dest, gathered=argument.gathers)
        for remaining in range(argument.list_depth, 0, -1):
            reader = self._list([reader], nullable=nullable and remaining == 1)
        return reader

    def _of_word(self, word: ValueReader, owner: str, *, gathered: bool = False) -> str:
        nullable = "null" in (word.schema.types or ())
        if word.parts:
            parts = [self._of_word(part, owner) for part in word.parts]
            reader = self._list(parts, nullable=nullable)
        else:
            reader = self._typed(word.types)
        if not word.checks_text and (check := self.converters.checker(word, owner)):
            unless = "None if value is None else " if nullable else ""
            reader = f"lambda value: {unless}{check}({reader}(value))"
        if (word.named_words or word.converter) and not gathered:
            return f"{self.context.helper('_word_or')}({self.converters.of(word, owner)}, {reader})"
        return reader

    def _typed(self, types: Iterable[str]) -> str:
        return f"{self.context.helper('_typed')}({', '.join(map(quote, types))})"

    def _list(self, readers: list[str], *, nullable: bool) -> str:
        arguments = [*readers, "null=True"] if nullable else readers
        return f"{self.context.helper('_list_of')}({', '.join(arguments)})"
