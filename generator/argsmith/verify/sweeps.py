"""Drafts that try the inputs in turn, on top of a base. None depends on what another showed."""

import random
from collections.abc import Iterator, Sequence

from argsmith.analysis.spelling import other_spelling
from argsmith.verify.inputs import STRAY_WORDS, Draft, Input, Position, Use
from argsmith.verify.routes import Route

_FLAGS_AT_ONCE = 8
_OWN_USES = 3  # of an input whose converter another has had all the words for
_STRAYS = (("stray",), ("--no-such-flag",), ("-Z",), ("--",), ("--", "-x"), ("-h",), ("-5",))


def every_flag(base: Draft, inputs: Sequence[Input]) -> Iterator[Draft]:
    """Yield a few drafts that between them use every flag."""
    uses = [each.uses()[0] for each in inputs if each.flags and not each.exits]
    for start in range(0, len(uses), _FLAGS_AT_ONCE):
        yield base.plus(*uses[start : start + _FLAGS_AT_ONCE])


def missing_and_surplus_words(base: Draft, route: Route) -> Iterator[Draft]:
    """Yield the base without each of its uses, and with words that belong to nothing."""
    for use in base.uses:
        if use.dest:
            yield base.without(use.dest)
    for words in _STRAYS:
        yield base.plus(Use("", words, Position(route.depth, STRAY_WORDS)))


def related_flags(base: Draft, inputs: Sequence[Input]) -> Iterator[Draft]:
    """Yield each pair of flags that share an attribute or exclude each other."""
    flags = [each for each in inputs if each.flags]
    by_dest: dict[str, list[Input]] = {}
    for flag in flags:
        by_dest.setdefault(flag.dest, []).append(flag)
    for flag in flags:
        for dest in dict.fromkeys((flag.dest, *flag.rivals)):
            others = [other for other in by_dest.get(dest, ()) if other is not flag]
            yield from (base.plus(flag.uses()[0], other.uses()[0]) for other in others)


def every_value(base: Draft, inputs: Sequence[Input]) -> Iterator[Draft]:
    """Yield each use of each input. A converter that several share gets all its words only once."""
    tried: set[tuple[object, ...]] = set()
    for each in inputs:
        converted_on_both_sides = len(each.converters) > 1
        for index, use in enumerate(each.uses()):
            value = use.words[1:] or use.words[0].partition("=")[2]
            key = (each.converters, each.nargs, value)
            if not converted_on_both_sides or index < _OWN_USES or key not in tried:
                tried.add(key)
                yield base.plus(use)


def misuses(
    base: Draft, target: Input, inputs: Sequence[Input], chance: random.Random
) -> Iterator[Draft]:
    """Yield too few and too many words, a repeated use, and other flags and spellings."""
    if target.variable:
        return
    yield base.plus(target.use(["true"] if target.nargs == 0 else []))
    if not target.flags:
        return
    words = target.filled(next(iter(target.words), ""))
    for alias in target.flags[1:]:
        yield base.plus(target.use(words, alias))
    if not target.has_plain_type or target.nargs is not None:
        yield base.plus(target.uses()[0], target.uses()[-1])
    flag = max(target.flags, key=len)
    shared = _shared_length(flag, [each for each in inputs if each is not target])
    shortest = flag[: shared + 1]
    wrong = chance.choice([flag[: max(shared, 3)], other_spelling(flag), f"--no-{flag[2:]}"])
    yield base.plus(target.use(words, shortest))
    yield base.plus(target.use(words, wrong))
    if len(words) == 1 and chance.random() < 0.2:
        yield base.plus(Use(target.dest, (f"{flag}={words[0]}",), target.position))
        yield base.plus(Use(target.dest, (flag, "-1e-3"), target.position))


def _shared_length(flag: str, others: Sequence[Input]) -> int:
    """Return the length of the longest start that the flag has in common with another."""
    other_flags = [text for other in others for text in other.flags]
    for length in range(len(flag), 2, -1):
        if any(text.startswith(flag[:length]) for text in other_flags):
            return length
    return 2
