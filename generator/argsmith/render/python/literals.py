"""The readers of a value that has types of its own: in a config file, or in a JSON word."""

from collections.abc import Iterable

from argsmith.model import readers as r
from argsmith.model.readers import ValueReader
from argsmith.pysource import literal, quote
from argsmith.render.python import code
from argsmith.render.python.context import ModuleContext


class DataReaders:
    """Writes the source of callables that read data. `owner` goes into the names of functions."""

    def __init__(self, context: ModuleContext) -> None:
        self.context = context

    def of(self, reader: ValueReader, owner: str) -> str:
        """Return the reader of a value, of which no part has a converter."""
        nullable = "null" in reader.types
        match reader:
            case r.ItemsReader(parts=parts):
                return self.list_of([self.of(part, owner) for part in parts], nullable=nullable)
            case r.MapReader(item=item):
                return self._call("_map_of", [self.of(item, owner)], nullable=nullable)
            case r.RecordReader():
                body = (code.Line(f"return {self._records(reader, owner)}(value)"),)
                return self.context.function(f"_read_{owner}_object", "value: Any", "Any", body)
        return self.typed(reader.types)

    def typed(self, types: Iterable[str]) -> str:
        return self._call("_typed", list(map(quote, types)), nullable=False)

    def list_of(self, readers: list[str], *, nullable: bool) -> str:
        return self._call("_list_of", readers, nullable=nullable)

    def _records(self, reader: r.RecordReader, owner: str) -> str:
        nullable = "null" in reader.types
        if reader.selector is None:
            return self._record(reader, reader.fields, owner, nullable=nullable)
        variants = {
            literal(each.value): self._record(reader, reader.fields_of(each.value), owner)
            for each in reader.variants
        }
        return self._call("_one_of", [quote(reader.selector), _dict(variants)], nullable=nullable)

    def _record(
        self,
        reader: r.RecordReader,
        fields: tuple[r.Field, ...],
        owner: str,
        *,
        nullable: bool = False,
    ) -> str:
        readers = {quote(each.key): self.of(each.reader, f"{owner}_{each.key}") for each in fields}
        defaults = {each.key: each.default.value for each in fields if each.default}
        arguments = [_dict(readers), f"defaults={literal(defaults)}"]
        if reader.is_open:
            arguments.append("is_open=True")
        return self._call("_record", arguments, nullable=nullable)

    def _call(self, helper: str, arguments: list[str], *, nullable: bool) -> str:
        listed = [*arguments, "null=True"] if nullable else arguments
        return f"{self.context.helper(helper)}({', '.join(listed)})"


def _dict(sources: dict[str, str]) -> str:
    return "{" + ", ".join(f"{key}: {value}" for key, value in sources.items()) + "}"
