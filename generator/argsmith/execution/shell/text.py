"""Characters that remember their place in a file, and marks for what is not known."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

# Each mark stands in a word for a part that only running would show. They are for private use in
# Unicode, so no text has another meaning for them.
UNKNOWN = "\U0010fff0"
MORE_WORDS = "\U0010fff1"  # such as "$@"
OWN_FOLDER = "\U0010fff2"  # some folder of the script's repository, such as $(dirname $0)
MARK = re.compile(f"[{UNKNOWN}{MORE_WORDS}{OWN_FOLDER}]")

_LOGICAL_LINE = re.compile(r"(?:\\.|[^\\\n]|\\\Z)+", re.DOTALL)


@dataclass(frozen=True)
class Text:
    """A string, with the offset in the file that each of its characters comes from."""

    chars: str
    offsets: Sequence[int]

    @classmethod
    def at(cls, chars: str, start: int = 0) -> "Text":
        """Return text that stands in the file as it is, from this offset on."""
        return cls(chars, range(start, start + len(chars)))

    @classmethod
    def made_at(cls, chars: str, offset: int) -> "Text":
        """Return text that is not in the file, but follows from what stands at this offset."""
        return cls(chars, (offset,) * len(chars))

    @classmethod
    def join(cls, parts: Iterable["Text"]) -> "Text":
        """Return the parts as one text."""
        parts = list(parts)
        if len(parts) == 1:
            return parts[0]
        offsets = itertools.chain.from_iterable(part.offsets for part in parts)
        return cls("".join(part.chars for part in parts), tuple(offsets))

    def __getitem__(self, span: slice) -> "Text":
        return Text(self.chars[span], self.offsets[span])

    @property
    def is_known(self) -> bool:
        """Return whether it holds no mark."""
        return not MARK.search(self.chars)

    def find_all(self, pattern: re.Pattern[str]) -> Iterator["Text"]:
        """Yield each part that matches."""
        return (self[found.start() : found.end()] for found in pattern.finditer(self.chars))

    def without(self, pattern: re.Pattern[str]) -> "Text":
        """Return the text without what the first group of each match holds."""
        parts, start = [], 0
        for found in pattern.finditer(self.chars):
            if found[1]:
                parts.append(self[start : found.start(1)])
                start = found.end(1)
        return Text.join([*parts, self[start:]])

    def logical_lines(self) -> Iterator["Text"]:
        """Yield each line that is not empty, with those that backslashes join to it."""
        return self.find_all(_LOGICAL_LINE)


def join_with(separator: str, parts: Iterable[Text]) -> Text:
    """Return the parts that are not empty, with a separator between them."""
    pieces: list[Text] = []
    for part in parts:
        if part.chars:
            pieces += [part, Text.made_at(separator, part.offsets[-1])]
    return Text.join(pieces[:-1])
