"""Give each argument its words. Those of one kind share the work, so large parsers stay cheap."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from argsmith.analysis.spelling import other_spelling
from argsmith.verify.explorer import Explorer
from argsmith.verify.inputs import STRAY_WORDS, Draft, Input, Position, Use
from argsmith.verify.routes import Route

_SMALLEST_PACK = 8  # arguments on one line
_MOST_PACKS = 12  # for one round over all arguments
_STRAYS = (("stray",), ("--no-such-flag",), ("-Z",), ("--",), ("--", "-x"), ("-h",), ("-5",))


class Sweep:
    """Tries inputs on top of one line."""

    def __init__(self, explorer: Explorer, base: Draft) -> None:
        self._explorer, self._base = explorer, base

    def every_flag(self, inputs: Sequence[Input]) -> None:
        """Run a few lines that between them use every flag."""
        uses = [each.uses()[0] for each in inputs if each.flags and not each.exits]
        self._explorer.run_all(self._base.plus(*pack) for pack in _packs(uses))

    def every_word(self, inputs: Sequence[Input], read_later: Collection[str]) -> None:
        """Give one input of each kind all its words, and the others those that are accepted.

        An input that is `read_later`, or bound up with another, gets lines of its own.
        """
        sharing = Counter(each.dest for each in self._explorer.inputs)
        kinds: dict[tuple[str, ...], list[Input]] = {}
        for each in sorted(inputs, key=lambda each: (not each.is_suspect, each.dest in read_later)):
            kinds.setdefault(each.kind, []).append(each)
        for first, *others in kinds.values():
            self._try_alone(first)
            for other in others:
                other.readable = first.readable
        packed = []
        for each in (each for each in inputs if not each.exits):
            if each.dest in read_later or each.rivals or sharing[each.dest] > 1 or not each.flags:
                self._explorer.run_all(map(self._base.plus, _all_uses(each)))
            else:
                packed.append(_all_uses(each))
        for index in range(max(map(len, packed), default=0)):
            self._run_packs([uses[index] for uses in packed if index < len(uses)])
        if not self._explorer.campaign.keeps_to_plain_lines:
            self._abbreviations(inputs)

    def _try_alone(self, target: Input) -> None:
        distinct: dict[str | tuple[str, ...], tuple[str, ...]] = {}
        if target.has_plain_type and target.nargs is None and not target.is_suspect:
            # Both sides have these choices, so they can wait for a line that has many arguments.
            distinct = {(word,): (word,) for word in target.words if word in target.choices}
        uses = [use for use in target.uses() if use.values not in distinct]
        if distinct and not self._explorer.campaign.claim(
            "no choice", target.form, target.type_name
        ):
            uses = []
        trials = self._explorer.run_all(map(self._base.plus, uses))
        results = sorted(zip(uses, trials, strict=True), key=lambda each: not each[1].accepted)
        for use, trial in results:
            # A converter that raises has not read its word, but a later check may well be met.
            if trial.accepted or (trial.progress.read_all_words and target.has_plain_type):
                distinct.setdefault(trial.texts.get(target.dest, use.values), use.values)
        target.readable = list(distinct.values())
        # How argparse takes a flag's words does not depend on what they mean.
        if self._explorer.campaign.claim("misuse", target.form):
            self._explorer.run_all(self._misuses(target))

    def _run_packs(self, uses: Sequence[Use]) -> None:
        """Run the uses, many on a line. A refused line shows no values, so it is halved."""
        packs = list(_packs(uses))
        while packs:
            trials = self._explorer.run_all(self._base.plus(*pack) for pack in packs)
            results = zip(packs, trials, strict=True)
            refused = [pack for pack, trial in results if len(pack) > 1 and not trial.accepted]
            packs = [half for p in refused for half in (p[: len(p) // 2], p[len(p) // 2 :])]

    def _misuses(self, target: Input) -> Iterator[Draft]:
        """Yield too few and too many words, a repeated use, and other spellings."""
        base, first = self._base, _first_use(target)
        yield base.plus(target.use(["true"] if target.nargs == 0 else []))
        if not target.flags:
            return
        yield base.plus(first, _last_use(target))
        if self._explorer.campaign.keeps_to_plain_lines:
            return
        flag = target.label
        for wrong in flag[:3], other_spelling(flag), f"--no-{flag[2:]}":
            yield base.plus(target.use(first.values, wrong))
        if len(first.values) == 1 and not target.choices:
            yield base.plus(replace(first, words=(f"{flag}={first.values[0]}",)))
            yield base.plus(replace(first, words=(flag, "-1e-3")))

    def _abbreviations(self, inputs: Sequence[Input]) -> None:
        """Give each flag by the shortest start that no other has."""
        flags = sorted({flag for each in self._explorer.inputs for flag in each.flags})
        shortest = {}
        for before, flag, after in zip(["", *flags], flags, [*flags[1:], ""], strict=False):
            shared = max(_shared_length(flag, other) for other in (before, after))
            shortest[flag] = flag[: max(shared, 2) + 1]
        named = [each for each in inputs if each.flags and not each.exits]
        uses = [each.use(_first_use(each).values, shortest[each.label]) for each in named]
        self._explorer.run_all(self._base.plus(*pack) for pack in _packs(uses))


def missing_and_surplus_words(base: Draft, route: Route) -> Iterator[Draft]:
    """Yield the base without each of its uses, and with words that belong to nothing."""
    for use in base.uses:
        if use.dest:
            yield base.without(use.dest)
    position = Position(route.depth, STRAY_WORDS)
    for words in _STRAYS:
        yield base.plus(Use("", words, position))
    for prefix in route.file_prefixes:
        with_a_file = replace(base, files={**base.files, "words.txt": ""})
        yield with_a_file.plus(Use("", (f"{prefix}words.txt",), position))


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


def _packs(uses: Sequence[Use]) -> Iterator[Sequence[Use]]:
    size = max(_SMALLEST_PACK, len(uses) // _MOST_PACKS + 1)
    return (uses[start : start + size] for start in range(0, len(uses), size))


def _shared_length(flag: str, other: str) -> int:
    """Return the length of the start that two flags have in common."""
    return max(length for length in range(len(flag) + 1) if other.startswith(flag[:length]))


def _all_uses(target: Input) -> list[Use]:
    """Return its likely uses, and one for each of its other flags."""
    aliases = [target.use(_first_use(target).values, flag) for flag in target.flags[1:]]
    return list(dict.fromkeys([*target.likely_uses(), *aliases]))


def _first_use(target: Input) -> Use:
    return target.likely_uses()[0]


def _last_use(target: Input) -> Use:
    return target.use(target.readable[-1]) if target.readable else _first_use(target)
