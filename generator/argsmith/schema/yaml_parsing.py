"""From a YAML file to JSON data, with the position of every value.

The data is built from the parser's events, so that deep nesting and aliases that multiply are
refused as soon as they are met, and before anything is copied.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path

from ruamel.yaml import events

from argsmith.diagnostics import BadInput, Diagnostic
from argsmith.files import read_text
from argsmith.model.source import Location, Offsets, Pointer, Source
from argsmith.model.values import Json
from argsmith.schema import limits, yaml_events, yaml_scalars
from argsmith.schema.parsing import TOO_DEEP, ParsedFile

_CORE_TAG = "tag:yaml.org,2002:"  # what `!!` stands for
_MERGE = "<<"
_PUNCTUATION = 4  # about the characters that JSON puts around a value


@dataclass(frozen=True)
class _Value:
    """A value that has been read. Until the file ends, its aliases share its data."""

    data: Json
    offsets: Offsets
    size: int  # about its characters, with each alias replaced by what it names
    depth: int = 0  # of the lists and mappings in it, itself included
    text: str | None = None  # of a scalar, for use as a key
    members: dict[str | int, "_Value"] = field(default_factory=dict)


def read_yaml(path: Path, room: int) -> ParsedFile:
    """Return the data of a file, whose aliases may add `room` characters. Raises BadInput."""
    source = Source(path, read_text(path))
    reader = _Reader(source, room)
    root = reader.document()
    return ParsedFile(Source(path, source.text, root.offsets), _unshared(root.data), reader.added)


def _unshared(data: Json) -> Json:
    """Return a copy in which no list or mapping is used twice, as the loader changes them."""
    if isinstance(data, dict):
        return {name: _unshared(value) for name, value in data.items()}
    if isinstance(data, list):
        return [_unshared(item) for item in data]
    return data


class _Reader:
    """Builds values from events. It goes on after a mistake where it can, to report them all."""

    def __init__(self, source: Source, room: int) -> None:
        self.added = 0  # characters that aliases stand for
        self._room = room
        self._source = source
        self._events = yaml_events.parse(source)
        self._anchors: dict[str, _Value | None] = {}  # None while its value is being read
        self._errors: list[Diagnostic] = []

    def document(self) -> _Value:
        """Return the value of the file's only document; null if it has none."""
        root = _Value(None, Offsets(0, 0), size=0)
        try:
            starts = (each for each in self._events if isinstance(each, events.DocumentStartEvent))
            if next(starts, None):
                root = self._value(next(self._events), ())
            if second := next(starts, None):
                self._report("a second document starts here", second, (), "keep one in each file")
        except BadInput as bad:
            self._errors += bad.diagnostics
        if self._errors:
            raise BadInput(*self._errors)
        return root

    def _error(
        self, message: str, event: events.Event, pointer: Pointer, help: str | None = None
    ) -> Diagnostic:
        return Diagnostic(message, Location(self._source, pointer, at=_start(event)), help)

    def _report(
        self, message: str, event: events.Event, pointer: Pointer, help: str | None = None
    ) -> None:
        if len(self._errors) >= limits.DIAGNOSTICS:
            raise BadInput(Diagnostic(f"stopped at the limit of {limits.DIAGNOSTICS} errors"))
        self._errors.append(self._error(message, event, pointer, help))

    def _value(self, event: events.Event, pointer: Pointer) -> _Value:
        """Return the value that starts with this event."""
        if isinstance(event, events.AliasEvent):
            return self._alias(event, pointer)
        if isinstance(event, events.ScalarEvent):
            is_plain = event.style is None
            type_name = yaml_scalars.plain_type(event.value) if is_plain else "str"
            return self._scalar(event, pointer, type_name)
        assert isinstance(event, events.CollectionStartEvent)
        if len(pointer) >= limits.NESTING:
            raise BadInput(self._error(TOO_DEEP, event, ()))
        if event.anchor:
            self._anchors[event.anchor] = None
        if isinstance(event, events.SequenceStartEvent):
            value = self._list(event, pointer)
        else:
            value = self._mapping(event, pointer)
        if event.anchor and self._anchors[event.anchor] is None:  # else a later one has its name
            self._anchors[event.anchor] = value
        return value

    def _alias(self, event: events.AliasEvent, pointer: Pointer) -> _Value:
        if event.anchor not in self._anchors:
            hint = "set `&name` before `*name`, and quote text that starts with `*`"
            raise BadInput(self._error("this alias names no anchor", event, pointer, hint))
        value = self._anchors[event.anchor]
        if value is None:
            hint = "a value cannot contain itself"
            raise BadInput(self._error("this alias is inside what it names", event, pointer, hint))
        if len(pointer) + value.depth > limits.NESTING:
            raise BadInput(self._error(f"{TOO_DEEP} after aliases are followed", event, ()))
        self.added += value.size
        if self.added > self._room:
            limit = limits.TEXT_BYTES // 2**20
            message = f"schema text is over the limit of {limit} MiB after aliases are followed"
            hint = "look for aliases that multiply at each level"
            raise BadInput(self._error(message, event, pointer, hint))
        return replace(value, offsets=Offsets(_start(event), _start(event), value.offsets.members))

    def _scalar(self, event: events.ScalarEvent, pointer: Pointer, untagged: str) -> _Value:
        """Return a scalar as the type that its tag names, or else as the type `untagged`."""
        type_name = self._tag(event, pointer, yaml_scalars.TYPES) or untagged
        try:
            data = yaml_scalars.value_of(event.value, type_name)
        except yaml_scalars.BadScalar as bad:
            self._report(str(bad), event, pointer)
            data = None
        text = data if isinstance(data, str) else event.value
        offsets = Offsets(_start(event), _start(event))
        value = _Value(data, offsets, len(text) + _PUNCTUATION, text=text)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _tag(
        self,
        event: events.ScalarEvent | events.CollectionStartEvent,
        pointer: Pointer,
        allowed: tuple[str, ...],
    ) -> str | None:
        """Return the type that a value's tag names. A tag that is not allowed is reported."""
        if event.ctag is None:
            return None
        for name in allowed:
            if event.tag == _CORE_TAG + name:
                return name
        hint = "quote text that starts with `!`, and use `$ref` to bring in a file"
        self._report("this tag is not supported here", event, pointer, hint)
        return None

    def _list(self, start: events.CollectionStartEvent, pointer: Pointer) -> _Value:
        self._tag(start, pointer, ("seq",))
        items: dict[str | int, _Value] = {}
        while not isinstance(event := next(self._events), events.SequenceEndEvent):
            items[len(items)] = self._value(event, (*pointer, len(items)))
        return _collection([item.data for item in items.values()], items, start)

    def _mapping(self, start: events.CollectionStartEvent, pointer: Pointer) -> _Value:
        self._tag(start, pointer, ("map",))
        members: dict[str | int, _Value] = {}
        written: set[str | None] = set()  # None stands for the merge key
        while not isinstance(key := next(self._events), events.MappingEndEvent):
            name = self._key(key, pointer)
            inner = (*pointer, name)
            identity = None if _is_merge(key) else name
            if identity in written:
                hint = "to merge several, write `<<: [*a, *b]`" if identity is None else None
                self._report(f"duplicate key `{name}`", key, inner, hint)
            written.add(identity)
            event = next(self._events)
            value = self._value(event, inner)
            if identity is None:
                self._merge(value, members, key, inner)
            else:
                at = _start(key) if _is_shown_by_its_key(event) else _start(event)
                offsets = Offsets(_start(key), at, value.offsets.members)
                members[name] = replace(value, offsets=offsets, size=value.size + len(name))
        return _collection({name: each.data for name, each in members.items()}, members, start)

    def _key(self, event: events.Event, pointer: Pointer) -> str:
        """Return a key as it is written: `1` and `true` are text here."""
        text = None
        if isinstance(event, events.ScalarEvent):
            text = self._scalar(event, pointer, "str").text
        elif isinstance(event, events.AliasEvent):
            text = self._alias(event, pointer).text
        if text is None:
            hint = "quote text that starts with `{` or `[`"
            raise BadInput(self._error("a key cannot be a list or an object", event, pointer, hint))
        return text

    def _merge(
        self, value: _Value, members: dict[str | int, _Value], key: events.Event, pointer: Pointer
    ) -> None:
        """Add the members of the value of `<<`. Those that are there already win."""
        mappings = value.members.values() if isinstance(value.data, list) else [value]
        for mapping in mappings:
            if not isinstance(mapping.data, dict):
                message = "`<<` merges an object, or a list of objects"
                self._report(message, key, pointer, "write `<<: *name`, or quote the key")
                return
            for name, member in mapping.members.items():
                members.setdefault(name, member)


def _collection(data: Json, members: dict[str | int, _Value], start: events.Event) -> _Value:
    inside = {step: member.offsets for step, member in members.items()}
    return _Value(
        data,
        Offsets(_start(start), _start(start), inside),
        size=_PUNCTUATION + sum(member.size for member in members.values()),
        depth=1 + max((member.depth for member in members.values()), default=0),
        members=members,
    )


def _start(event: events.Event) -> int:
    return int(event.start_mark.index)


def _is_merge(key: events.Event) -> bool:
    if not isinstance(key, events.ScalarEvent):
        return False
    return key.value == _MERGE and key.style is None and key.ctag is None


def _is_shown_by_its_key(event: events.Event) -> bool:
    """Return whether a value has no mark of its own to point at: it is a block, or is empty."""
    if isinstance(event, events.CollectionStartEvent):
        return not event.flow_style
    return bool(event.start_mark.index == event.end_mark.index)
