"""Headings whose anchors are the same on GitHub and in Sphinx, because none is used twice."""

import re
from collections import Counter

from argsmith.render.reference.document import Heading, one_line, visible

_DROPPED = re.compile(r"[^\w\- ]")
_GAPS = re.compile(r"[-_]+")


class Headings:
    """Those of one page. The first to ask for an anchor gets it."""

    def __init__(self) -> None:
        self._taken = {""}
        self._repeats: Counter[str] = Counter()

    def claim(self, title: str, *wordings: str) -> Heading:
        """A heading with the first wording that is free, or else with a number."""
        texts = [visible(one_line(text)) for text in wordings or (title,)]
        unique = next((text for text in texts if _key(text) not in self._taken), None)
        while unique is None or _key(unique) in self._taken:
            self._repeats[texts[0]] += 1
            unique = f"{texts[0]} ({self._repeats[texts[0]] + 1})".lstrip()
        self._taken.add(_key(unique))
        return Heading(one_line(title) or unique, unique, _slug(unique))


def _slug(heading: str) -> str:
    """GitHub's anchor, which MyST copies."""
    return _DROPPED.sub("", heading.lower()).replace(" ", "-")


def _key(heading: str) -> str:
    """Sphinx also makes an anchor of its own, in which `a_b` and `a-b` are alike."""
    return _GAPS.sub("-", _slug(heading)).strip("-")
