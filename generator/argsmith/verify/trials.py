"""What the search keeps of a line that both sides have agreed on."""

from collections.abc import Mapping
from dataclasses import dataclass

from argsmith.model.values import Json
from argsmith.verify.inputs import Draft
from argsmith.verify.side_by_side import Observations

_MOST_TEXTS = 12  # a line with more uses than this is a pack, whose values nobody asks for


@dataclass(frozen=True, order=True)
class Progress:
    """How far the script got on a line. Greater is further."""

    accepted: bool
    lines: tuple[int, ...]  # of the traceback
    read_all_words: bool
    blamed_word: int  # counted from the end, so never above 0


@dataclass(frozen=True, eq=False)
class Trial:
    """A draft, and what came of it."""

    draft: Draft
    progress: Progress
    outcome: str
    summary: str
    traceback: tuple[tuple[str, int], ...]
    refused_by_argparse: bool
    hits: frozenset[int]
    operands: Mapping[int, Json]  # the pairs of each comparison
    texts: Mapping[str, str]  # of the attributes that it gives
    file_reads: Mapping[str, str]

    @property
    def accepted(self) -> bool:
        """Return whether the script gave a namespace."""
        return self.progress.accepted


def trial_of(draft: Draft, argv: tuple[str, ...], seen: Observations) -> Trial:
    """Return what is worth keeping of the observations of a draft."""
    script, module = seen.script, seen.module
    traceback = tuple((path, line) for path, line in script.traceback)
    flags = script.blamed_flags
    blamed = (index for index, word in enumerate(argv) if word.partition("=")[0] in flags)
    progress = Progress(
        script.accepted,
        tuple(line for _, line in traceback),
        not script.word_was_refused,
        next(blamed, len(argv)) - len(argv),
    )
    given = {use.dest for use in draft.uses} if len(draft.uses) <= _MOST_TEXTS else set()
    return Trial(
        draft,
        progress,
        script.outcome,
        script.summary[:500],
        traceback,
        script.refused_by_argparse,
        frozenset([*script.hits, *module.hits]),
        dict([*script.operands, *module.operands]),
        {name: text for name, _, text in script.namespace or () if name in given},
        seen.file_reads,
    )
