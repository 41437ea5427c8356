"""Rules about how an argument's words are read, and which values it takes."""

import json
import math
import re
from collections.abc import Iterator

from argsmith.analysis.samples import literal_items
from argsmith.analysis.validation import accepts
from argsmith.analysis.wording import requirement, type_names
from argsmith.diff import probes
from argsmith.diff.arguments import shown
from argsmith.diff.change import Change, Probe, code, listing
from argsmith.diff.implication import implies, unproved
from argsmith.diff.pairing import ArgumentPair, positionals
from argsmith.model import values as v
from argsmith.model.readers import Nargs, ValueReader
from argsmith.model.values import JSON_TYPES, ValueSchema

_SCALAR = re.compile(r"null|true|false|\s*[-+]?(nan|inf(inity)?|[\d.][\d._e+-]*)\s*", re.IGNORECASE)
_BOUNDS = {">=": "minimum", ">": "exclusiveMinimum", "<=": "maximum", "<": "exclusiveMaximum"}


def action_changed(pair: ArgumentPair) -> Iterator[Change]:
    old, new = pair.old.action, pair.new.action
    if pair.stores and old != new:
        yield pair.change(True, "the action changed", "x-action type", old, new, _uses(pair))


def const_changed(pair: ArgumentPair) -> Iterator[Change]:
    old, new = (code(a.const.value if a.const else None) for a in (pair.old, pair.new))
    bare = pair.old.value_reader is None or pair.old.nargs == "?"
    if _alike(pair) and bare and old != new:
        message = "the value of the bare flag changed"
        yield pair.change(True, message, "x-const x-action", old, new, _uses(pair))


def nargs_changed(pair: ArgumentPair) -> Iterator[Change]:
    old, new = pair.old.nargs, pair.new.nargs
    if _alike(pair) and old != new:
        (least, most), (new_least, new_most) = _counts(old), _counts(new)
        wider = new_least <= least and most <= new_most and "..." not in (old, new)
        wider = wider and pair.old.takes_many == pair.new.takes_many
        greedy = wider and _may_take_from_others(pair)
        message = "it takes another number of words"
        message += ", and may take one that is meant for a positional or subcommand" * greedy
        keywords = "x-nargs maxItems minItems type"
        texts = _words(old), _words(new)
        yield pair.change(not wider or greedy, message, keywords, *texts, _crowded(pair))


def type_changed(pair: ArgumentPair) -> Iterator[Change]:
    old, new = pair.old.value_reader, pair.new.value_reader
    if _alike(pair) and old and new:
        texts = _reading(old), _reading(new)
        if texts[0] != texts[1] or pair.old.gathers != pair.new.gathers:
            safe = _reads_the_same(old, new) and pair.old.gathers == pair.new.gathers
            message = "it takes more types" if safe else "its words are read in another way"
            keywords = "x-converter x-separator x-json items type enum"
            yield pair.change(not safe, message, keywords, *texts, _uses(pair))


def text_reread(pair: ArgumentPair) -> Iterator[Change]:
    """Among several types, the choices decide whether `1` or `null` is text."""
    if _alike(pair) and pair.old.value_reader and pair.new.value_reader:
        for old, new in zip(
            _readers(pair.old.value_reader), _readers(pair.new.value_reader), strict=False
        ):
            before, after = _kept_as_text(old), _kept_as_text(new)
            others = set(new.types) - {"string", "null"}
            differing = {text for text in before ^ after if others or text == "null"}
            if "null" not in old.types and "null" not in before:
                differing -= {"null"}
            if differing and not (new.json or new.converter) and len(new.types) > 1:
                message = f"the word `{min(differing)}` may be read as another type"
                texts = listing(sorted(before)), listing(sorted(after))
                yield pair.change(True, message, "enum type", *texts, _uses(pair))


def words_changed(pair: ArgumentPair) -> Iterator[Change]:
    if not (_alike(pair) and pair.old.value_reader and pair.new.value_reader):
        return
    readers = zip(_readers(pair.old.value_reader), _readers(pair.new.value_reader), strict=False)
    for before, after in readers:
        old, new = (
            {text: code(x) for text, x in word.named_words.items()} for word in (before, after)
        )
        if new and not old and "boolean" in before.types and not (before.json or before.converter):
            message = "only its `x-words` now give true or false"
            yield pair.change(True, message, "x-words", None, listing(new), _uses(pair))
            continue
        lost = [text for text in old if old[text] != new.get(text)]
        added = [text for text in new if text not in old]
        taken = [text for text in added if _had_a_meaning(before, text)]
        if texts := lost + taken or added:
            sides = [listing(f"{t}: {side[t]}" for t in texts if t in side) for side in (old, new)]
            breaking = bool(lost or taken)
            message = "a word lost or changed its meaning" if breaking else "it takes more words"
            yield pair.change(breaking, message, "x-words", sides[0], sides[1], _uses(pair))


def constraint_changed(pair: ArgumentPair) -> Iterator[Change]:
    if not _alike(pair):
        return
    old, new = pair.old.schema, pair.new.schema
    tighter, looser = unproved(old, new), unproved(new, old)
    # A change of type has its own rule, where words are read by it.
    if (
        pair.old.value_reader
        and pair.new.value_reader
        and _reading(pair.old.value_reader) != _reading(pair.new.value_reader)
    ):
        safe = _reads_the_same(pair.old.value_reader, pair.new.value_reader)
        tighter = [c for c in tighter if safe or not _only_types(c)]
        looser = [c for c in looser if not _only_types(c)]
    if tighter or looser:
        kinds = {type(constraint) for constraint in (*tighter, *looser)}
        texts = [
            "; ".join(requirement(c) for c in value.constraints if type(c) in kinds) or None
            for value in (old, new)
        ]
        message = "it may refuse values that it took" if tighter else "it takes more values"
        keywords = " ".join(map(_keyword, (*tighter, *looser)))
        yield pair.change(bool(tighter), message, keywords, texts[0], texts[1], _refused(pair))


def choices_changed(pair: ArgumentPair) -> Iterator[Change]:
    old, new = pair.old.choices_expr, pair.new.choices_expr
    if pair.stores and old != new:
        before, after = (literal_items(choices) if choices else None for choices in (old, new))
        known = pair.old.value_reader.schema if pair.old.value_reader else v.ANYTHING
        known += v.ANYTHING if before is None else ValueSchema((v.Choices(tuple(before)),))
        converts = pair.old.value_reader and (
            pair.old.value_reader.converter or pair.old.value_reader.named_words
        )
        safe = new is None or (
            after is not None
            and (before is not None or not converts)
            and implies(known, ValueSchema((v.Choices(tuple(after)),)))
        )
        message = "it takes more values" if safe else "it may refuse values that it took"
        yield pair.change(not safe, message, "x-choices", shown(old), shown(new), _uses(pair))


def _alike(pair: ArgumentPair) -> bool:
    """Whether details are worth comparing. If not, another rule reports the greater change."""
    old, new = pair.old, pair.new
    return pair.stores and (old.action, old.positional) == (new.action, new.positional)


def _uses(pair: ArgumentPair) -> Iterator[Probe]:
    return probes.every_use(pair.path, pair.old, pair.new)


def _refused(pair: ArgumentPair) -> Iterator[Probe]:
    if not (probes.opaque(pair.old) or probes.opaque(pair.new)):
        for value, _ in probes.spellings(pair.path, pair.old, pair.new.schema):
            if not accepts(pair.new.schema, value):
                yield Probe(pair.path, {pair.old.name: value}, refused=True)


def _crowded(pair: ArgumentPair) -> Iterator[Probe]:
    """The usual uses, and then the argument in front of each word that it might swallow."""
    yield from _uses(pair)
    old = pair.old
    for value, words in list(probes.spellings(pair.path, old))[:1]:
        for other in positionals(pair.commands.old):
            for second, more in list(probes.spellings(pair.path, other))[:1]:
                given = {old.name: value, other.name: second}
                yield Probe(pair.path, given, words=(*words, *more))
        for command in pair.commands.old.subcommands[:1]:
            yield Probe(pair.path, {old.name: value, command.name: {}})


def _counts(nargs: Nargs) -> tuple[int, float]:
    if isinstance(nargs, int):
        return nargs, nargs
    return {None: (1, 1), "?": (0, 1), "+": (1, math.inf)}.get(nargs, (0, math.inf))


def _words(nargs: Nargs) -> str:
    if isinstance(nargs, int):
        return f"a list of {nargs}"
    names = {None: "one", "?": "none or one", "*": "any number", "+": "one or more"}
    return names.get(nargs, "all the rest")


def _may_take_from_others(pair: ArgumentPair) -> bool:
    command = pair.commands.old
    others = [a for a in positionals(command) if a is not pair.old]
    if not pair.old.positional:
        fixed = len(set(_counts(pair.old.nargs))) == 1
        grows = _counts(pair.new.nargs)[1] > _counts(pair.old.nargs)[1]
        return bool(others or command.subcommands) and (grows or not fixed)
    return bool(others or command.subcommands)


def _readers(word: ValueReader) -> list[ValueReader]:
    return [word, *(reader for part in word.parts for reader in _readers(part))]


def _reading(word: ValueReader) -> str:
    """How a word is read, in full but for its named words and its constraints."""
    text = type_names(word.types) if word.types else "any value"
    text += f" by {word.converter.code}" if word.converter else ""
    text += " as JSON" if word.json else ""
    text += f" split at {code(word.separator)}" if word.separator is not None else ""
    return text + (f" ({', then '.join(map(_reading, word.parts))})" if word.parts else "")


def _reads_the_same(old: ValueReader, new: ValueReader) -> bool:
    """Whether the new types are only tried on words that the old ones refused."""
    if (old.converter, old.json, old.separator) != (new.converter, new.json, new.separator):
        return False
    if len(old.parts) != len(new.parts) or not set(old.types) <= set(new.types):
        return False
    added = set(new.types) - set(old.types)
    last = max(map(JSON_TYPES.index, old.types), default=len(JSON_TYPES))
    plain = not (old.converter or old.parts or {"array", "object"} & added)
    if not old.json and not all(
        plain and (t == "null" or JSON_TYPES.index(t) > last) for t in added
    ):
        return False
    if "string" in added and "null" in old.types:  # the word `null` would become text
        return False
    return all(map(_reads_the_same, old.parts, new.parts))


def _kept_as_text(word: ValueReader) -> set[str]:
    """The words that are strings here, though they look like values of another type."""
    if "string" not in word.types:
        return set()
    if word.schema.choices is None:
        return {"null"}
    texts = [choice for choice in word.schema.choices if isinstance(choice, str)]
    return {text for text in texts if _SCALAR.fullmatch(text)}


def _had_a_meaning(word: ValueReader, text: str) -> bool:
    """Whether the word, in some mixture of cases, may have been accepted without `x-words`."""
    if word.converter or word.separator is not None:
        return True
    if "string" in word.types and not word.json:
        choices = word.schema.choices
        if choices is None or text in [x.lower() for x in choices if isinstance(x, str)]:
            return True
    try:
        value = json.loads(text) if word.json or text in ("null", "true", "false") else float(text)
    except ValueError:
        return False
    return not (isinstance(value, bool) and word.named_words) and accepts(word.schema, value)


def _only_types(constraint: v.Constraint) -> bool:
    if isinstance(constraint, v.Item | v.Items):
        return all(map(_only_types, constraint.schema.constraints))
    return isinstance(constraint, v.Types)


def _keyword(constraint: v.Constraint) -> str:
    """The keywords that may have made the constraint."""
    match constraint:
        case v.Bound(comparison):
            return _BOUNDS[comparison]
        case v.Size(_, comparison):
            end = "min" if comparison == ">=" else "max"
            return f"{end}Items {end}Length {end}Properties"
    names: dict[type, str] = {
        v.Types: "type",
        v.Choices: "enum const",
        v.MultipleOf: "multipleOf",
        v.Pattern: "pattern",
        v.Unique: "uniqueItems",
        v.Item: "prefixItems",
        v.Items: "items",
    }
    return names.get(type(constraint), "")


RULES = (
    action_changed,
    const_changed,
    nargs_changed,
    type_changed,
    text_reread,
    words_changed,
    constraint_changed,
    choices_changed,
)
