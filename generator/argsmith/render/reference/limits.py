"""The constraints on a value that its type, its choices and its fields do not show."""

from collections.abc import Iterator

from argsmith.analysis.wording import exact_size, requirement
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.values import ValueSchema
from argsmith.render.parts import apart_from_null
from argsmith.render.reference.document import Code, Text

EACH_ITEM = "each item "
EACH_VALUE = "each value "


def limits_of(schema: ValueSchema, reader: r.ValueReader | None) -> list[Text]:
    """Return the limits of a value, of which `reader` reads the whole or each item."""
    if r.holds_records(reader):
        schema = _without_fields(schema)
    if isinstance(reader, r.MapReader) and "array" not in (schema.types or ()):
        return list(_of_map(apart_from_null(schema)))
    return list(_limits(schema))


def _of_map(schema: ValueSchema) -> Iterator[Text]:
    for constraint in schema.constraints:
        match constraint:
            case v.OtherMembers((), (), inner) if inner.types != ():
                yield from _limits(inner, EACH_VALUE)
            case _:
                yield from _limits(ValueSchema((constraint,)))


def _without_fields(schema: ValueSchema) -> ValueSchema:
    """Return the schema without what it says of the keys of objects that have fields."""
    kept: list[v.Constraint] = []
    for constraint in apart_from_null(schema).constraints:
        match constraint:
            case v.Item(index, inner):
                kept.append(v.Item(index, _without_fields(inner)))
            case v.Items(start, inner):
                kept.append(v.Items(start, _without_fields(inner)))
            case v.OtherMembers((), (), inner) if inner.types != ():
                kept.append(v.OtherMembers((), (), _without_fields(inner)))
            case v.Member() | v.HasKey() | v.OtherMembers():
                pass
            case v.AnyOf(options) | v.OneOf(options) if _are_variants(options):
                pass
            case _:
                kept.append(constraint)
    return ValueSchema(tuple(kept))


def _are_variants(options: tuple[ValueSchema, ...]) -> bool:
    objects = [option for option in options if option.types != ("null",)]
    return all(any(member.schema.choices for member in each.all(v.Member)) for each in objects)


def _limits(schema: ValueSchema, subject: str = "") -> Iterator[Text]:
    """Yield every constraint that the type and the choices do not show already."""
    least, most = schema.size("array")
    if least == most:
        yield [subject + exact_size("array", schema)]
    for constraint in schema.constraints:
        match constraint:
            case v.Types() | v.Choices() if subject in ("", EACH_ITEM, EACH_VALUE):
                pass
            case v.Size("array") if least == most:
                pass
            case v.Pattern(source):
                yield [f"{subject}must match ", Code(source)]
            case v.Items(0, inner) if not subject and inner.types != ():
                yield from _limits(inner, EACH_ITEM)
            case v.Item(index, inner) if not subject:
                yield from _limits(inner, f"item {index + 1} ")
            case _:
                yield [subject + requirement(constraint)]
