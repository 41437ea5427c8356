"""`argsmith: ignore` in a comment."""

import bisect
import re
from functools import cached_property

from argsmith.model.source import Source

_COMMENT = re.compile(r"(#|<!--|^[ \t]*\.\. ).*?argsmith:[ \t]*ignore\b.*", re.MULTILINE)
_BLOCK_AFTER = re.compile(
    r"\s*(?P<fence>```+|~~~+)(?s:.*?)(?:(?P=fence)|\Z)|\s*(.*::.*\n)?([ \t]*\n|[ \t]+\S.*\n?)+"
)
_NEXT_LINE = re.compile(r"\n?.*")


class Ignored:
    """The parts of one file that comments silence."""

    def __init__(self, source: Source) -> None:
        self._text = source.text

    def touches(self, start: int, end: int) -> bool:
        """Return whether any of these offsets is silenced."""
        index = bisect.bisect_right(self._spans, (end, len(self._text) + 1))
        return index > 0 and self._spans[index - 1][1] >= start

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        """Return each comment's line. One on a line of its own also covers what follows it."""
        text = self._text
        spans: list[tuple[int, int]] = []
        for comment in _COMMENT.finditer(text) if "argsmith:" in text else ():
            start, end = text.rfind("\n", 0, comment.start()) + 1, comment.end()
            if not text[start : comment.start()].strip(" \t@"):
                following = (_NEXT_LINE if comment[1] == "#" else _BLOCK_AFTER).match(text, end)
                end = following.end() - following[0].endswith("\n") if following else end
            spans.append((start, max(end, spans[-1][1]) if spans else end))
        return spans
