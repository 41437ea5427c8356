"""The fields of the objects inside a list or a map."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from argsmith.analysis.spelling import plain_word
from argsmith.analysis.types import enclosing_lists
from argsmith.analysis.wording import type_names
from argsmith.model import readers as r
from argsmith.model.secrets import WHOLE, Part, holds_a_secret
from argsmith.render.parts import secrets_inside
from argsmith.render.reference.chapters import Chapter, Entry
from argsmith.render.reference.document import (
    Block,
    Code,
    Fact,
    Facts,
    Paragraph,
    Text,
    listed,
    separated,
)
from argsmith.render.reference.facts import literal
from argsmith.render.reference.limits import limits_of


@dataclass(frozen=True)
class _Place:
    """A part of an argument's value."""

    path: str  # such as `sources[].name`
    secrets: tuple[Part, ...]
    conditions: tuple[Text, ...] = ()  # the variants that it is in

    def inside(self, step: str, key: str | None = None) -> "_Place":
        return replace(self, path=self.path + step, secrets=secrets_inside(self.secrets, key))


def fields(chapter: Chapter, entry: Entry) -> list[Block]:
    """Return the list of an argument's fields at any depth; nothing if it has none."""
    argument = entry.argument
    if argument.value_reader is None:
        return []
    place = _Place(argument.key, argument.secrets)
    for _ in enclosing_lists(argument):
        place = place.inside("[]")
    items = list(_fields(chapter, argument.value_reader, place))
    return [Paragraph(["Its objects have these fields:"]), Facts(items)] if items else []


def _fields(chapter: Chapter, reader: r.ValueReader, place: _Place) -> Iterator[Fact]:
    match reader:
        case r.ListReader(parts=(*first, rest)) | r.ItemsReader(parts=(*first, rest)):
            for index, part in enumerate(first):
                yield from _fields(chapter, part, place.inside(f"[{index}]"))
            yield from _fields(chapter, rest, place.inside("[]"))
        case r.MapReader():
            yield from _fields(chapter, reader.item, place.inside(".KEY"))
        case r.RecordReader():
            for field in reader.fields:
                yield from _field(chapter, field, place)
            for variant in reader.variants:
                name = Code(plain_word(variant.value))
                chosen: Text = [Code(str(reader.selector)), " is ", name]
                inner = replace(place, conditions=(*place.conditions, chosen))
                for field in variant.fields:
                    yield from _field(chapter, field, inner)
            if reader.is_open:
                yield Fact(Code(f"{place.path}.*"), ["any other key is kept"])


def _field(chapter: Chapter, field: r.Field, holder: _Place) -> Iterator[Fact]:
    place = holder.inside(f".{field.key}", field.key)
    reader = field.reader
    said: list[Text] = []
    if reader.schema.choices:
        said.append(listed(map(literal, reader.schema.choices), "or"))
    elif reader.types:
        said.append([type_names(reader.types)])
    said += limits_of(reader.schema, reader)
    if WHOLE in place.secrets:
        said.append(["secret"])
    said.append(_default(field, place))
    if place.conditions:
        said.append(["only if ", *separated(place.conditions, " and ")])
    text = separated([separated(said, "; "), chapter.sentence(field.description)], ". ")
    yield Fact(Code(place.path), text)
    yield from _fields(chapter, reader, place)


def _default(field: r.Field, place: _Place) -> Text:
    if field.required:
        return ["required"]
    if field.default is None or field.default.value is None:
        return ["by default none"]
    if holds_a_secret(field.default.value, place.secrets):
        return ["with a default"]
    return ["by default ", literal(field.default.value)]
