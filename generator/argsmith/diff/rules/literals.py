"""Rules about the words for null, for a whole list and for an object."""

import json
from collections.abc import Iterator

from argsmith.analysis.samples import argument_samples, is_opaque
from argsmith.analysis.spelling import spell_use
from argsmith.analysis.validation import accepts
from argsmith.diff import probes
from argsmith.diff.change import Change, Probe, listing
from argsmith.diff.pairing import ArgumentPair
from argsmith.diff.rules.contents import are_compound, typed_parts
from argsmith.diff.verdict import Verdict, breaks_if
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.readers import ValueReader


def object_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a change between one JSON word, a section, a map and objects that are namespaces."""
    old, new = _object_kind(pair.old), _object_kind(pair.new)
    if (
        pair.stores
        and old != new
        and (pair.has_section or _is_json(pair.old) == _is_json(pair.new))
    ):
        message = f"{old} became {new}"
        yield pair.change(Verdict.BREAKING, message, "x-json type", old, new, _object_uses(pair))
    elif pair.alike and not are_compound(pair) and _is_json(pair.old) and _is_json(pair.new):
        ways = {True: "floats", False: "kept as written"}
        before, after = ways[_makes_floats(pair.old)], ways[_makes_floats(pair.new)]
        if before != after:
            message = f"the numbers inside its words are now {after}"
            yield pair.change(
                Verdict.BREAKING, message, "x-json type", before, after, _object_uses(pair)
            )


def null_word_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a word that now stands for null, or no longer does."""
    if not pair.alike:
        return
    old, new = _null_words(pair.old), _null_words(pair.new)
    gained, lost = sorted(new - old), sorted(old - new)
    was_text = [word for word in gained if _takes_as_text(pair.old, word)]
    before, after = listing(sorted(old)), listing(sorted(new))
    if words := was_text or lost:
        fate = "now null, and not text" if was_text else "no longer null"
        message = f"the word `{words[-1]}` is {fate}"
        yield pair.change(
            Verdict.BREAKING, message, "type", before, after, _words(pair, words[::-1])
        )
    elif gained and old | ({"null"} if pair.old.schema.is_nullable else set()):
        yield pair.change(Verdict.SAFE, "more words stand for null", "type", before, after)


def list_word_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a list that can now, or can no longer, be written as one word."""
    old, new = _takes_whole_list(pair.old), _takes_whole_list(pair.new)
    both_are_lists = "array" in (pair.old.schema.types or ()) and "array" in (
        pair.new.schema.types or ()
    )
    if not (pair.alike and both_are_lists) or old == new:
        return
    values = [value for value in argument_samples(pair.old) if isinstance(value, list)]
    words = ["[a]", *(json.dumps(value) for value in values)]
    meanings = {True: "the whole list", False: "one item"}
    breaking = old or _may_look_like_a_list(pair.old)
    message = f"a lone word in brackets is {'now' if new else 'no longer'} the whole list"
    yield pair.change(
        breaks_if(breaking), message, "type", meanings[old], meanings[new], _words(pair, words)
    )


def literal_lost(pair: ArgumentPair) -> Iterator[Change]:
    """Report a JSON word that may no longer be written as a Python literal."""
    old, new = pair.old.value_reader, pair.new.value_reader
    same_kind = pair.alike and _object_kind(pair.old) == _object_kind(pair.new)
    if same_kind and isinstance(old, r.LiteralReader) and type(new) is r.JsonReader:
        words = [repr(value) for value in argument_samples(pair.old)]
        message = "it no longer takes a Python literal"
        before = "JSON or a Python literal"
        yield pair.change(
            Verdict.BREAKING, message, "x-json type", before, "JSON", _words(pair, words)
        )


def _object_kind(argument: Argument) -> str:
    reader = argument.value_reader
    if argument.section:
        return "a section"
    if argument.map:
        return "a map of namespaces" if r.holds_records(reader) else "a map"
    if r.holds_records(reader):
        return "a value whose objects are namespaces"
    return "one JSON value" if _is_json(argument) else "one value"


def _is_json(argument: Argument) -> bool:
    readers = r.nested_readers(argument.value_reader) if argument.value_reader else []
    return any(isinstance(reader, r.JsonReader) for reader in readers)


def _makes_floats(argument: Argument) -> bool:
    """Return whether a `1` inside a JSON word can become `1.0`."""
    parts = [part for each in typed_parts(argument.value_reader) for part in r.nested_readers(each)]
    return any(isinstance(part, r.ScalarReader) and "number" in part.types for part in parts)


def _object_uses(pair: ArgumentPair) -> Iterator[Probe]:
    """Yield a value followed by an empty one, which replaces it unless keys merge; then others."""
    old = pair.old
    if old.map or pair.new.map:
        for typed in probes.typed_values(pair.commands.old, old):
            yield Probe(pair.path, {old.name: typed.value}, words=(*typed.words, old.label, "{}"))
    if not is_opaque(old):
        yield from probes.giving(pair.path, old, refused=False)


def _word_readers(argument: Argument) -> list[ValueReader]:
    """Return the readers that get a word, or a piece of one, as it was typed."""
    pending = [argument.value_reader] if argument.value_reader else []
    found = []
    while pending:
        found.append(pending.pop())
        if isinstance(found[-1], r.ListReader):
            pending += found[-1].parts
    return found


def _null_words(argument: Argument) -> set[str]:
    """Return the words that give null, for the whole value or for an item."""
    words: set[str] = set()
    match argument.reader:
        case r.Switch(takes_null=True):
            words = {"null", "None"}
        case r.WordsReader(null_words=own):
            words = set(own)
    for reader in _word_readers(argument):
        words.update(reader.null_words)
        if isinstance(reader, r.ScalarReader) and "null" in reader.types:
            is_text = "string" in reader.types and accepts(reader.schema, "null")
            words |= set() if is_text else {"null"}
    return words


def _takes_as_text(argument: Argument, word: str) -> bool:
    for reader in _word_readers(argument):
        if isinstance(reader, r.ConverterReader) or word.lower() in reader.named_words:
            return True
        is_plain = isinstance(reader, r.ScalarReader) and "string" in reader.types
        if is_plain and accepts(reader.schema, word):
            return True
    return False


def _takes_whole_list(argument: Argument) -> bool:
    reader = argument.reader
    if not isinstance(reader, r.WordsReader):
        return False
    inner = reader.value_reader
    return reader.takes_literal or (isinstance(inner, r.ListReader) and inner.takes_literal)


def _may_look_like_a_list(argument: Argument) -> bool:
    """Return whether a word that starts with a bracket may have been taken as one item."""
    for reader in _word_readers(argument):
        if isinstance(reader, r.ListReader):
            continue
        if not reader.types or "array" in reader.types:
            return True
        choices = reader.schema.choices
        texts = [each for each in (*(choices or ()), *reader.named_words) if isinstance(each, str)]
        is_free_text = (
            "string" in reader.types and choices is None and type(reader) is not r.JsonReader
        )
        if is_free_text or any(text.lstrip().startswith(("[", "(")) for text in texts):
            return True
    return False


def _words(pair: ArgumentPair, words: list[str]) -> Iterator[Probe]:
    """Yield a use of the argument with each word."""
    old = pair.old
    values = argument_samples(old)
    given = {old.name: values[0]} if values else {}
    for word in words:
        use = spell_use(None if old.positional else old.label, [word])
        if isinstance(old.reader, r.Switch):
            use = [f"{old.label}={word}"]
        yield Probe(pair.path, given, words=tuple(use))


RULES = (object_changed, null_word_changed, list_word_changed, literal_lost)
