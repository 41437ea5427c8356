"""Rules about how many words an argument takes, and how it reads them."""

import json
import math
import re
from collections.abc import Iterator

from argsmith.analysis.validation import accepts
from argsmith.analysis.wording import type_names
from argsmith.diff import probes
from argsmith.diff.change import Change, Probe, code, listing
from argsmith.diff.pairing import ArgumentPair, positionals
from argsmith.diff.verdict import Verdict, breaks_if, may_break_if
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.readers import Nargs, ValueReader, nested_readers
from argsmith.model.values import JSON_TYPES, JsonType

_SCALAR = re.compile(r"null|true|false|\s*[-+]?(nan|inf(inity)?|[\d.][\d._e+-]*)\s*", re.IGNORECASE)


def action_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a use that does something else, such as append in place of store."""
    old, new = pair.old.reader.action, pair.new.reader.action
    if pair.stores and old != new:
        uses = probes.every_use(pair)
        message = "the action changed"
        if isinstance(pair.new.reader, r.Switch) and pair.new.reader.takes_null:
            message += ": a nullable boolean is now a switch, and takes no word"
        yield pair.change(Verdict.BREAKING, message, "x-action type", old, new, uses)


def const_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a flag that, with no word after it, stands for another value."""
    old, new = _const(pair.old), _const(pair.new)
    can_be_bare = pair.old.value_reader is None or pair.old.nargs == "?"
    if pair.alike and can_be_bare and old != new:
        message = "the value of the bare flag changed"
        yield pair.change(
            Verdict.BREAKING, message, "x-const x-action", old, new, probes.every_use(pair)
        )


def nargs_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report another number of words, which is safe if it is wider and swallows nothing."""
    if not pair.alike or pair.old.nargs == pair.new.nargs:
        return
    message = "it takes another number of words"
    verdict = breaks_if(not _takes_old_counts(pair))
    if verdict is Verdict.SAFE and _may_take_from_others(pair):
        verdict = Verdict.MAY_BREAK
        message += ", and may take one that is meant for a positional or subcommand"
    keywords = "x-nargs maxItems minItems type"
    old, new = _count_text(pair.old.nargs), _count_text(pair.new.nargs)
    yield pair.change(verdict, message, keywords, old, new, _crowded_uses(pair))


def type_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report words that are read as other types, or by other means."""
    old, new = pair.old.value_reader, pair.new.value_reader
    if not (pair.alike and old and new):
        return
    same_grouping = isinstance(pair.old.reader, r.Gather) == isinstance(pair.new.reader, r.Gather)
    before, after = reader_text(old), reader_text(new)
    if before != after or not same_grouping:
        safe = same_grouping and reads_the_same(old, new)
        message = "it takes more types" if safe else "its words are read in another way"
        keywords = "x-converter x-separator x-json items type enum"
        is_unknown = r.converters_of(old) or r.converters_of(new)
        verdict = may_break_if(not safe) if is_unknown else breaks_if(not safe)
        yield pair.change(verdict, message, keywords, before, after, probes.every_use(pair))


def text_reread(pair: ArgumentPair) -> Iterator[Change]:
    """Report a word such as `1` or `null` whose type changes because the choices did."""
    for old, new in _reader_pairs(pair):
        if isinstance(new, r.JsonReader | r.ConverterReader) or len(new.types) < 2:
            continue
        old_texts, new_texts = _kept_as_text(old), _kept_as_text(new)
        differing = (old_texts ^ new_texts) - {*old.null_words, *new.null_words}
        if set(new.types) <= {"string", "null"}:
            differing &= {"null"}
        if "null" not in old.types and "null" not in old_texts:
            differing -= {"null"}
        if differing:
            message = f"the word `{min(differing)}` may be read as another type"
            before, after = listing(sorted(old_texts)), listing(sorted(new_texts))
            yield pair.change(
                Verdict.MAY_BREAK, message, "enum type", before, after, probes.every_use(pair)
            )


def words_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report changes to `x-words`."""
    for old, new in _reader_pairs(pair):
        olds = {word: code(value) for word, value in old.named_words.items()}
        news = {word: code(value) for word, value in new.named_words.items()}
        uses = probes.every_use(pair)
        plain = not isinstance(old, r.JsonReader | r.ConverterReader)
        if news and not olds and plain and "boolean" in old.types:
            message = "only its `x-words` now give true or false"
            yield pair.change(Verdict.BREAKING, message, "x-words", None, listing(news), uses)
            continue
        added = [word for word in news if word not in olds]
        broken = [word for word in olds if olds[word] != news.get(word)]
        broken += [word for word in added if _had_a_meaning(old, word)]
        if words := broken or added:
            before = listing(f"{word}: {olds[word]}" for word in words if word in olds)
            after = listing(f"{word}: {news[word]}" for word in words if word in news)
            message = "a word lost or changed its meaning" if broken else "it takes more words"
            is_unknown = isinstance(old, r.ConverterReader) and olds.items() <= news.items()
            verdict = Verdict.MAY_BREAK if is_unknown else breaks_if(bool(broken))
            yield pair.change(verdict, message, "x-words", before, after, uses)


def reader_text(reader: ValueReader) -> str:
    """Return how a word is read, in full but for its named words and its constraints."""
    text = type_names(reader.types) if reader.types else "any value"
    match reader:
        case r.ConverterReader():
            text += f" by {reader.converter.code}"
        case r.JsonReader():
            text += " as JSON"
        case r.ListReader():
            if reader.separator is not None:
                text += f" split at {code(reader.separator)}"
            text += f" ({', then '.join(map(reader_text, reader.parts))})"
    return text


def reads_the_same(old: ValueReader, new: ValueReader) -> bool:
    """Return whether the new reader gives the same value for each word that the old one took."""
    added = set(new.types) - set(old.types)
    if not set(old.types) <= set(new.types):
        return False
    if "string" in added and "null" in old.types and not new.null_words:
        return False  # the word `null` would become text
    if added and isinstance(old, r.LiteralReader) and old.takes_text:
        return False  # a word that was text may now have one of the added types
    match old, new:
        case r.JsonReader(), r.JsonReader():
            return True
        case r.ScalarReader(), r.ScalarReader():
            return all(_is_tried_later(kind, old.types) for kind in added)
        case r.ConverterReader(converter=before), r.ConverterReader(converter=after):
            return not added and before == after
        case r.ListReader() as old_list, r.ListReader() as new_list:
            return not added and _splits_the_same(old_list, new_list)
    return False


def _splits_the_same(old: r.ListReader, new: r.ListReader) -> bool:
    if old.separator != new.separator or len(old.parts) != len(new.parts):
        return False
    return all(map(reads_the_same, old.parts, new.parts))


def _is_tried_later(kind: JsonType, others: tuple[JsonType, ...]) -> bool:
    """Return whether this type only gets the words that the others refuse."""
    if kind == "null":
        return True
    if kind in ("array", "object") or not others:
        return False
    return JSON_TYPES.index(kind) > max(map(JSON_TYPES.index, others))


def _reader_pairs(pair: ArgumentPair) -> Iterator[tuple[ValueReader, ValueReader]]:
    """Yield the old and the new reader of the word, and then of each of its parts."""
    old, new = pair.old.value_reader, pair.new.value_reader
    # The fields of records are paired by key, and have no named words.
    if pair.alike and old and new and not (r.holds_records(old) or r.holds_records(new)):
        yield from zip(nested_readers(old), nested_readers(new), strict=False)


def _const(argument: Argument) -> str:
    return code(argument.const.value if argument.const else None)


def _crowded_uses(pair: ArgumentPair) -> Iterator[Probe]:
    """Yield the usual uses, and then the argument in front of each word that it might swallow."""
    yield from probes.every_use(pair)
    command, name = pair.commands.old, pair.old.name
    uses = probes.typed_values(command, pair.old)
    if not uses:
        return
    for other in positionals(command):
        if following := probes.typed_values(command, other):
            given = {name: uses[0].value, other.name: following[0].value}
            yield Probe(pair.path, given, words=(*uses[0].words, *following[0].words))
    if command.subcommands:
        yield Probe(pair.path, {name: uses[0].value, command.subcommands[0].name: {}})


def _counts(nargs: Nargs) -> tuple[int, float]:
    """Return the least and the most words in one use."""
    if isinstance(nargs, int):
        return nargs, nargs
    return {None: (1, 1), "?": (0, 1), "+": (1, math.inf)}.get(nargs, (0, math.inf))


def _count_text(nargs: Nargs) -> str:
    if isinstance(nargs, int):
        return f"a list of {nargs}"
    names = {None: "one", "?": "none or one", "*": "any number", "+": "one or more"}
    return names.get(nargs, "all the rest")


def _takes_old_counts(pair: ArgumentPair) -> bool:
    old, new = pair.old, pair.new
    if "..." in (old.nargs, new.nargs) or old.takes_many != new.takes_many:
        return False
    old_least, old_most = _counts(old.nargs)
    new_least, new_most = _counts(new.nargs)
    return new_least <= old_least and old_most <= new_most


def _may_take_from_others(pair: ArgumentPair) -> bool:
    command = pair.commands.old
    others = [argument for argument in positionals(command) if argument is not pair.old]
    if not (others or command.subcommands):
        return False
    old_least, old_most = _counts(pair.old.nargs)
    _, new_most = _counts(pair.new.nargs)
    return pair.old.positional or new_most > old_most or old_least != old_most


def _kept_as_text(reader: ValueReader) -> set[str]:
    """Return the words that are strings here, though they look like values of another type."""
    if "string" not in reader.types:
        return set()
    if reader.schema.choices is None:
        return {"null"}
    texts = [choice for choice in reader.schema.choices if isinstance(choice, str)]
    return {text for text in texts if _SCALAR.fullmatch(text)}


def _had_a_meaning(reader: ValueReader, word: str) -> bool:
    """Return whether the word, in some mixture of cases, may have been taken without `x-words`."""
    if isinstance(reader, r.ConverterReader):
        return True
    if isinstance(reader, r.ListReader) and reader.separator is not None:
        return True
    as_json = isinstance(reader, r.JsonReader)
    if "string" in reader.types and not as_json:
        choices = reader.schema.choices
        if choices is None or word in [each.lower() for each in choices if isinstance(each, str)]:
            return True
    try:
        value = json.loads(word) if as_json or word in ("null", "true", "false") else float(word)
    except ValueError:
        return False
    if isinstance(value, bool) and reader.named_words:
        return False
    return accepts(reader.schema, value)


RULES = (action_changed, const_changed, nargs_changed, type_changed, text_reread, words_changed)
