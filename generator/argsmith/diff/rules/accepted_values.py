"""Rules about which values an argument takes."""

from collections.abc import Iterator

from argsmith.analysis.samples import argument_samples, is_opaque, literal_items
from argsmith.analysis.validation import accepts
from argsmith.analysis.wording import requirement
from argsmith.diff import doubts, probes
from argsmith.diff.change import Change, Probe, shown
from argsmith.diff.implication import implies, unproved
from argsmith.diff.pairing import ArgumentPair
from argsmith.diff.rules.contents import are_compound
from argsmith.diff.rules.words import reader_text, reads_the_same
from argsmith.diff.verdict import Verdict, may_break_if
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.values import ValueSchema

_TIGHTER = "it may refuse values that it took"
_REFUSES = "it refuses values that it took"
_LOOSER = "it takes more values"
_KEYWORDS: dict[type, str] = {
    v.Types: "type",
    v.Choices: "enum const",
    v.MultipleOf: "multipleOf",
    v.Pattern: "pattern",
    v.Unique: "uniqueItems",
    v.Item: "prefixItems",
    v.Items: "items",
}


def constraint_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a value schema that is looser, or that cannot be proved to be."""
    if not pair.alike or pair.are_selectors or are_compound(pair):
        return
    tighter = unproved(pair.old.schema, pair.new.schema)
    looser = unproved(pair.new.schema, pair.old.schema)
    # A change of type has its own rule, where words are read by it.
    old, new = pair.old.value_reader, pair.new.value_reader
    if old and new and reader_text(old) != reader_text(new):
        looser = [constraint for constraint in looser if not _only_types(constraint)]
        if not reads_the_same(old, new):
            tighter = [constraint for constraint in tighter if not _only_types(constraint)]
    if changed := tighter + looser:
        kinds = {type(constraint) for constraint in changed}
        before, after = _requirements(pair.old.schema, kinds), _requirements(pair.new.schema, kinds)
        message = _TIGHTER if tighter else _LOOSER
        keywords = " ".join(map(_keywords, changed))
        verdict = Verdict.SAFE
        if tighter:
            is_shown = not doubts.runs_own_code(pair.old, pair.new) and _has_refused_value(pair)
            verdict = Verdict.BREAKING if is_shown else Verdict.MAY_BREAK
            message = _REFUSES if is_shown else _TIGHTER
        yield pair.change(verdict, message, keywords, before, after, _refused_values(pair))


def choices_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report another `x-choices`."""
    old, new = pair.old.choices_expr, pair.new.choices_expr
    if pair.stores and old != new:
        is_unproved = not _keeps_choices(pair)
        message = _TIGHTER if is_unproved else _LOOSER
        verdict = Verdict.BREAKING if _loses_a_choice(pair) else may_break_if(is_unproved)
        uses = probes.every_use(pair)
        yield pair.change(verdict, message, "x-choices", shown(old), shown(new), uses)


def _has_refused_value(pair: ArgumentPair) -> bool:
    """Return whether a value is known that the old argument took, and the new one refuses."""
    values = argument_samples(pair.old, pair.new.schema)
    return not all(accepts(pair.new.schema, value) for value in values)


def _loses_a_choice(pair: ArgumentPair) -> bool:
    """Return whether both `x-choices` are written out, and the new one lacks a value."""
    old, new = pair.old.choices_expr, pair.new.choices_expr
    if not (old and new) or doubts.runs_own_code(pair.old, pair.new):
        return False
    return not set(literal_items(old) or ()) <= set(literal_items(new) or ())


def _keeps_choices(pair: ArgumentPair) -> bool:
    """Return whether the new `x-choices` is sure to have each value that the old argument took."""
    if pair.new.choices_expr is None:
        return True
    after = literal_items(pair.new.choices_expr)
    if after is None:
        return False
    reader = pair.old.value_reader
    known = reader.schema if reader else v.ANYTHING
    before = literal_items(pair.old.choices_expr) if pair.old.choices_expr else None
    if before is not None:
        known += ValueSchema((v.Choices(tuple(before)),))
    elif isinstance(reader, r.ConverterReader) or (reader and reader.named_words):
        return False  # these give values that the schema does not describe
    return implies(known, ValueSchema((v.Choices(tuple(after)),)))


def _refused_values(pair: ArgumentPair) -> Iterator[Probe]:
    if is_opaque(pair.old) or is_opaque(pair.new):
        return
    for typed in probes.typed_values(pair.commands.old, pair.old, pair.new.schema):
        if not accepts(pair.new.schema, typed.value):
            yield Probe(pair.path, {pair.old.name: typed.value}, refused=True)


def _requirements(schema: ValueSchema, kinds: set[type[v.Constraint]]) -> str | None:
    texts = [requirement(each) for each in schema.constraints if type(each) in kinds]
    return "; ".join(texts) or None


def _only_types(constraint: v.Constraint) -> bool:
    if isinstance(constraint, v.Item | v.Items):
        return all(map(_only_types, constraint.schema.constraints))
    return isinstance(constraint, v.Types)


def _keywords(constraint: v.Constraint) -> str:
    """Return the keywords that may have made the constraint."""
    match constraint:
        case v.Bound():
            return constraint.keyword
        case v.Size(_, comparison):
            end = "min" if comparison == ">=" else "max"
            return f"{end}Items {end}Length {end}Properties"
    return _KEYWORDS.get(type(constraint), "")


RULES = (constraint_changed, choices_changed)
