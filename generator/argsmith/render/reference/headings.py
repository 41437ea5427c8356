"""Headings whose anchors are the same on GitHub and in Sphinx, because none is used twice."""

import re
from collections import Counter

from argsmith.render.reference.document import Heading, one_line, visible

_DROPPED = re.compile(r"[^\w\- ]")
_GAPS = re.compile(r"[-_]+")


class Headings:
    """The headings of one page. The first to ask for an anchor gets it."""

    def __init__(self) -> None:
        self._taken = {""}
        self._repeats: Counter[str] = Counter()

    def claim(self, title: str, *wordings: str, command: str = "") -> Heading:
        """Return a heading with the first wording that is free, or else with a number."""
        command = visible(one_line(command))
        texts = [visible(one_line(text)) for text in wordings or (title,)]
        local = next((text for text in texts if self._is_free(command, text)), None)
        while local is None or not self._is_free(command, local):
            repeated = _qualified(command, texts[0])
            self._repeats[repeated] += 1
            local = f"{texts[0]} ({self._repeats[repeated] + 1})".lstrip()
        unique = _qualified(command, local)
        self._taken.add(_key(unique))
        return Heading(one_line(title) or unique, local, command, unique, _slug(unique))

    def _is_free(self, command: str, local: str) -> bool:
        return _key(_qualified(command, local)) not in self._taken


def _qualified(command: str, local: str) -> str:
    return f"{command}: {local}".rstrip() if command else local


def _slug(heading: str) -> str:
    """Return GitHub's anchor, which MyST copies."""
    return _DROPPED.sub("", heading.lower()).replace(" ", "-")


def _key(heading: str) -> str:
    """Return what must differ. In the anchor that Sphinx adds, `a_b` and `a-b` are alike."""
    return _GAPS.sub("-", _slug(heading)).strip("-")
