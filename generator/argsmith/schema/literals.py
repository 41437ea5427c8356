"""The readers of values that are written as JSON or as Python literals: maps, records and lists."""

from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.readers import ValueReader
from argsmith.model.values import ANYTHING, JsonLiteral, ValueSchema
from argsmith.schema.constraints import Constraints
from argsmith.schema.nodes import Node
from argsmith.schema.objects import Form, form_of
from argsmith.schema.plausibility import check_literal_default
from argsmith.schema.stack import SchemaStack

_NULL_WORDS = ("null", "None")


def null_words(schema: ValueSchema, *, choices_of: ValueSchema | None = None) -> tuple[str, ...]:
    """Return the words for null in a value that may be null: those that are no choice."""
    if not schema.is_nullable:
        return ()
    choices = (choices_of or schema).choices or ()
    return tuple(word for word in _NULL_WORDS if word not in choices)


class LiteralLoader:
    """Builds the readers of a value and of all its parts, none of which has a flag of its own."""

    def __init__(self, constraints: Constraints) -> None:
        self.constraints = constraints
        self.documents = constraints.documents

    def reader(self, schema: ValueSchema, stack: SchemaStack) -> ValueReader:
        """Return the reader of one value."""
        types = schema.types or ()
        others = set(types) - {"null"}
        if self.documents.has_cycle:
            return r.LiteralReader(schema=schema, types=types)
        form = form_of(stack)
        if form.has_properties:
            return self._record(schema, form)
        if form.is_map:
            return r.MapReader(schema=schema, types=types, item=self._map_item(form))
        if others == {"array"}:
            places = (*range(schema.prefix_length), None)
            parts = tuple(self.reader(schema.item(i), form.stack.item(i)) for i in places)
            return r.ItemsReader(schema=schema, types=types, parts=parts)
        if types and others.isdisjoint(("array", "object")):
            return r.ScalarReader(schema=schema, types=types, null_words=null_words(schema))
        return r.LiteralReader(
            schema=schema, types=types, takes_text=not types or "string" in types
        )

    def _map_item(self, form: Form) -> ValueReader:
        """Return the reader of a map's values. Where their type depends on the key, it has none."""
        holders = form.stack.holders("additionalProperties")
        if not holders or "patternProperties" in form.stack:
            return r.LiteralReader(schema=ANYTHING, types=(), takes_text=True)
        nodes = [self.documents.child(node, "additionalProperties") for node in holders]
        return self._of_nodes(nodes)

    def _of_nodes(self, nodes: list[Node]) -> ValueReader:
        stack = SchemaStack(self.documents, nodes)
        return self.reader(self.constraints.of(stack), stack)

    def _record(self, schema: ValueSchema, form: Form) -> r.RecordReader:
        fields = [each for each in self._fields(form.stack) if each.key != form.selector]
        variants = []
        for branch in form.branches:
            own = [each for each in self._fields(branch.stack) if each.key != form.selector]
            variants.append(r.Variant(branch.value, branch.stack.get("description"), tuple(own)))
        if form.selector is not None:
            values = ValueSchema((v.Choices(tuple(branch.value for branch in form.branches)),))
            selector = r.ScalarReader(schema=values, types=values.types or ())
            fields.insert(0, r.Field(form.selector, selector, None, True, None))
        return r.RecordReader(
            schema=schema,
            types=("null", "object") if form.is_nullable else ("object",),
            fields=tuple(fields),
            selector=form.selector,
            variants=tuple(variants),
            is_open=form.is_open,
        )

    def _fields(self, stack: SchemaStack) -> list[r.Field]:
        required = {name for node in stack.holders("required") for name in node.data["required"]}
        fields = []
        for key, member in stack.named("properties"):
            reader = self._of_nodes(member.tops)
            default = JsonLiteral(member.get("default")) if "default" in member else None
            if default:
                check_literal_default(member, key, reader)
            elif _needs_nothing(reader):
                default = JsonLiteral({})
            fields.append(r.Field(key, reader, default, key in required, member.get("description")))
        return fields


def _needs_nothing(reader: ValueReader) -> bool:
    """Return whether it reads a record that, like a section, is there with its defaults alone."""
    if not isinstance(reader, r.RecordReader) or "null" in reader.types:
        return False
    return not any(each.required for each in reader.fields)
