"""The rule about what is inside a map or a list of objects."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from argsmith.analysis.samples import least_record, list_with, reader_samples, samples, whole_reader
from argsmith.analysis.spelling import plain_word
from argsmith.analysis.validation import accepts
from argsmith.analysis.wording import requirement
from argsmith.diff import doubts
from argsmith.diff.change import Change, Probe, code, listing, shown
from argsmith.diff.implication import unproved
from argsmith.diff.pairing import ArgumentPair
from argsmith.diff.rules.sections import UNKNOWN_KEY, openness
from argsmith.diff.rules.words import reader_text, reads_the_same
from argsmith.diff.secrecy import SECRET
from argsmith.diff.verdict import Verdict, breaks_if
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.readers import ValueReader
from argsmith.model.values import ANYTHING, Json, ValueSchema

_Lists = r.ItemsReader | r.ListReader


@dataclass(frozen=True)
class _Part:
    """A part of a value in one schema."""

    reader: ValueReader
    schema: ValueSchema  # all that it must meet, of which a variant's reader knows only its own


@dataclass(frozen=True)
class _Place:
    """Where a part is in an argument's value."""

    pair: ArgumentPair
    label: str  # "[].split", ".KEY" or "[] (sgd).lr"
    whole: Callable[[Json], Json]  # makes a value of the old argument that has this part

    def below(self, step: str, around: Callable[[Json], Json]) -> "_Place":
        return _Place(self.pair, self.label + step, lambda part: self.whole(around(part)))

    def change(
        self,
        verdict: Verdict,
        message: str,
        old: str | None,
        new: str | None,
        tries: Iterable[Json] = (),
    ) -> Change:
        pair = self.pair
        uses = (Probe(pair.path, {pair.old.name: self.whole(part)}) for part in tries)
        change = pair.change(verdict, message, "items additionalProperties", old, new, uses)
        return replace(change, element=change.element + self.label)


def contents_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report each change to the values of a map, or to the objects in a list or a map."""
    old, new = whole_reader(pair.old), whole_reader(pair.new)
    if old and new and pair.alike and are_compound(pair):
        place = _Place(pair, "", lambda value: value)
        yield from _compare(place, _Part(old, pair.old.schema), _Part(new, pair.new.schema))


def are_compound(pair: ArgumentPair) -> bool:
    """Return whether both read the parts of a JSON word one by one, and in the same way."""
    old, new = pair.old.value_reader, pair.new.value_reader
    same_kind = r.holds_records(old) == r.holds_records(new)
    return same_kind and bool(typed_parts(old)) and bool(typed_parts(new))


def typed_parts(reader: ValueReader | None) -> list[ValueReader]:
    """Return the readers of the maps, records and lists that are written as one word."""
    readers = r.nested_readers(reader) if reader else []
    return [
        each for each in readers if isinstance(each, r.MapReader | r.RecordReader | r.ItemsReader)
    ]


def _compare(place: _Place, old: _Part, new: _Part) -> Iterator[Change]:
    match old.reader, new.reader:
        case r.RecordReader() as before, r.RecordReader() as after:
            yield from _nulls(place, before, after)
            yield from _records(place, old, new, before, after)
        case r.MapReader() as before, r.MapReader() as after:
            yield from _nulls(place, before, after)
            yield from _maps(place, old, new, before, after)
        case before, after if (
            isinstance(before, _Lists)
            and isinstance(after, _Lists)
            and len(before.parts) == len(after.parts)
        ):
            yield from _nulls(place, before, after)
            yield from _lists(place, old, new, before, after)
        case before, after if (
            type(before) is type(after)
            and not isinstance(before, _Lists)
            and reads_the_same(before, after)
        ):
            yield from _limits(place, old.reader, old.schema, new.schema)
        case before, after:
            old_text, new_text = reader_text(before), reader_text(after)
            yield place.change(
                Verdict.BREAKING,
                "it is read in another way",
                old_text,
                new_text,
                reader_samples(before),
            )


def _nulls(place: _Place, old: ValueReader, new: ValueReader) -> Iterator[Change]:
    was_nullable, is_nullable = "null" in old.types, "null" in new.types
    # The type of an argument's own word has another rule.
    if was_nullable != is_nullable and old is not place.pair.old.value_reader:
        message = f"it may {'now' if is_nullable else 'no longer'} be null"
        yield place.change(
            breaks_if(was_nullable), message, listing(old.types), listing(new.types), [None]
        )


def _lists(
    place: _Place, old: _Part, new: _Part, before: _Lists, after: _Lists
) -> Iterator[Change]:
    olds, news = _opened(old.schema), _opened(new.schema)
    own = [
        _without(schema, lambda each: isinstance(each, v.Item | v.Items)) for schema in (olds, news)
    ]
    sizes = [len(value) for value in samples(ValueSchema((v.Types(("array",)),)) + own[0], own[1])]
    items = reader_samples(before.parts[-1])[:1]
    yield from _limits(
        place, before, own[0], own[1], [items * size for size in dict.fromkeys(sizes)]
    )
    for index, (old_item, new_item) in enumerate(zip(before.parts, after.parts, strict=True)):

        def around(item: Json, index: int = index) -> Json:
            return list_with(before, index, item)

        inner = place.below("[]" if index == len(before.parts) - 1 else f"[{index}]", around)
        yield from _compare(
            inner, _Part(old_item, olds.item(index)), _Part(new_item, news.item(index))
        )


def _maps(
    place: _Place, old: _Part, new: _Part, before: r.MapReader, after: r.MapReader
) -> Iterator[Change]:
    olds, news = _opened(old.schema), _opened(new.schema)
    yield from _limits(
        place, before, _without(olds, _is_of_all_values), _without(news, _is_of_all_values)
    )
    inner = place.below(".KEY", lambda item: {"a": item})
    yield from _compare(
        inner, _Part(before.item, _all_values(olds)), _Part(after.item, _all_values(news))
    )


def _records(
    place: _Place, old: _Part, new: _Part, before: r.RecordReader, after: r.RecordReader
) -> Iterator[Change]:
    if before.selector != after.selector:
        message = "another key picks its variant"
        yield place.change(
            Verdict.BREAKING, message, before.selector, after.selector, reader_samples(before)
        )
        return
    if before.is_open != after.is_open:
        tries = [record | {UNKNOWN_KEY: 1} for record in reader_samples(before)]
        yield place.change(breaks_if(before.is_open), *openness(before.is_open), tries)
    olds, news = [each.value for each in before.variants], [each.value for each in after.variants]
    old_names, new_names = listing(map(plain_word, olds)), listing(map(plain_word, news))
    for variant in news:
        if variant not in olds:
            yield place.change(
                Verdict.SAFE, f"the variant `{plain_word(variant)}` is new", old_names, new_names
            )
    for variant in olds or [None]:
        if olds and variant not in news:
            message = f"the variant `{plain_word(variant)}` was removed"
            yield place.change(
                Verdict.BREAKING, message, old_names, new_names, [least_record(before, variant)]
            )
            continue
        inner = place.below(f" ({plain_word(variant)})" if olds else "", lambda record: record)
        yield from _fields(
            inner, _Form(before, old.schema, variant), _Form(after, new.schema, variant)
        )


class _Form:
    """One variant of a record, or a record that has none."""

    def __init__(self, reader: r.RecordReader, schema: ValueSchema, variant: Json) -> None:
        self.reader = reader
        self.least = least_record(reader, variant)
        self.fields = {each.key: each for each in reader.fields_of(variant)}
        self._schema = _opened(schema, reader.selector, variant)
        self.required = {key.name for key in self._schema.all(v.HasKey)} & self.fields.keys()
        self.rules = _without(self._schema, self._is_about_one_field)
        self.fields.pop(reader.selector or "", None)

    def part(self, key: str) -> _Part:
        schemas = [member.schema for member in self._schema.all(v.Member) if member.name == key]
        return _Part(self.fields[key].reader, sum(schemas, ANYTHING))

    def _is_about_one_field(self, constraint: v.Constraint) -> bool:
        if isinstance(constraint, v.OtherMembers):  # `is_open` tells these two apart
            return not constraint.patterns and constraint.schema in (ANYTHING, v.NOTHING)
        return isinstance(constraint, v.Member | v.HasKey) and constraint.name in self.fields


def _fields(place: _Place, old: _Form, new: _Form) -> Iterator[Change]:
    full = {
        key: value for key in old.fields for value in reader_samples(old.fields[key].reader)[:1]
    }
    singles = [old.least | {key: value} for key, value in full.items()]
    yield from _limits(
        place, old.reader, old.rules, new.rules, [old.least, *singles, old.least | full]
    )
    for key in old.fields | new.fields:

        def around(value: Json, key: str = key) -> Json:
            return old.least | {key: value}

        inner = place.below(f".{key}", around)
        left_out = place.below(f".{key}", lambda _: old.least)
        if key not in new.fields:
            tries = reader_samples(old.fields[key].reader)
            yield inner.change(Verdict.BREAKING, "it was removed", key, None, tries)
        elif key not in old.fields:
            is_required = key in new.required
            message = "it is new and required" if is_required else "it is new"
            change = left_out.change(breaks_if(is_required), message, None, key, [None])
            yield change.unless(_doubt_about_key(place, old, new.fields[key]))
        else:
            yield from _field(left_out, old, new, key)
            yield from _compare(inner, old.part(key), new.part(key))


def _doubt_about_key(place: _Place, old: _Form, field: r.Field) -> str | None:
    """Return why a new key of a record may matter to a run that worked."""
    if old.reader.is_open:
        return "it was kept as an unknown key, and may now be refused"
    is_an_item = place.label.partition(" ")[0] == "[]" and "." not in place.label
    key = field.attribute if is_an_item else None
    return doubts.about_record_key(place.pair.commands, place.pair.new, key)


def _field(left_out: _Place, old: _Form, new: _Form, key: str) -> Iterator[Change]:
    """Report what happens to a key that is left out, and its description."""
    was_required, is_required = key in old.required, key in new.required
    if was_required != is_required:
        before, after = ("optional", "required") if is_required else ("required", "optional")
        yield left_out.change(breaks_if(is_required), f"it is now {after}", before, after, [None])
    fields = old.fields[key], new.fields[key]
    before, after = (code(each.default.value if each.default else None) for each in fields)
    if before != after:
        if left_out.pair.old.secrets or left_out.pair.new.secrets:
            before = after = SECRET
        message = "the default changed" + (", but a value was required" if was_required else "")
        yield left_out.change(breaks_if(not was_required), message, before, after, [None])
    old_text, new_text = (shown(each.description) for each in fields)
    if old_text != new_text:
        yield left_out.change(Verdict.SAFE, "`description` changed", old_text, new_text)


def _limits(
    place: _Place,
    reader: ValueReader,
    old: ValueSchema,
    new: ValueSchema,
    tries: Iterable[Json] = (),
) -> Iterator[Change]:
    tighter, looser = unproved(old, new), unproved(new, old)
    if not (tighter or looser):
        return
    kinds = {type(constraint) for constraint in tighter + looser}
    before, after = (
        "; ".join(requirement(each) for each in schema.constraints if type(each) in kinds) or None
        for schema in (old, new)
    )
    candidates = [*tries, *samples(reader.schema, new)]
    refused = [value for value in candidates if not accepts(new, value)]
    if not tighter:
        yield place.change(Verdict.SAFE, "it takes more values", before, after)
    elif any(accepts(old, value) for value in refused):
        yield place.change(
            Verdict.BREAKING, "it refuses values that it took", before, after, refused
        )
    else:
        message = "it may refuse values that it took"
        yield place.change(Verdict.MAY_BREAK, message, before, after, refused)


def _opened(schema: ValueSchema, selector: str | None = None, variant: Json = None) -> ValueSchema:
    """Return what a list or an object must meet, where it is not null and is of this variant."""
    found: list[v.Constraint] = []
    for constraint in schema.constraints:
        options = constraint.options if isinstance(constraint, v.AnyOf | v.OneOf) else ()
        possible = [each for each in options if _may_hold(each, selector, variant)]
        if len(possible) == 1:
            found += _opened(possible[0], selector, variant).constraints
        elif not isinstance(constraint, v.Types):  # the reader has these
            found.append(constraint)
    return ValueSchema(tuple(found))


def _may_hold(option: ValueSchema, selector: str | None, variant: Json) -> bool:
    tests = [member.schema for member in option.all(v.Member) if member.name == selector]
    return option.types != ("null",) and all(accepts(test, variant) for test in tests)


def _without(schema: ValueSchema, is_covered: Callable[[v.Constraint], bool]) -> ValueSchema:
    return ValueSchema(tuple(each for each in schema.constraints if not is_covered(each)))


def _is_of_all_values(constraint: v.Constraint) -> bool:
    return isinstance(constraint, v.OtherMembers) and not (constraint.names or constraint.patterns)


def _all_values(schema: ValueSchema) -> ValueSchema:
    return sum(
        (each.schema for each in schema.all(v.OtherMembers) if _is_of_all_values(each)), ANYTHING
    )


RULES = (contents_changed,)
