"""The checksum beside a file's stamp, by which a hand edit shows.

Where the stamp is in a `#` comment, the checksum is on the next line. In any other language it
follows the stamp inside the same comment. Either way it covers all the rest of the file.
"""

import hashlib
import re

_STAMP_END = ". Do not edit."
_CHECKSUM = re.compile(r"^# checksum: (\w+)\n|(?<=\. Do not edit\.) Checksum: (\w+)", re.MULTILINE)


def digest(text: str) -> str:
    """Return the checksum of a text."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def seal(text: str) -> str:
    """Return a stamped text with its checksum added."""
    end = text.index(_STAMP_END) + len(_STAMP_END)
    line_start = text.rfind("\n", 0, end) + 1
    if text.startswith("#", line_start):
        return f"{text[:end]}\n# checksum: {digest(text)}{text[end:]}"
    return f"{text[:end]} Checksum: {digest(text)}{text[end:]}"


def has_checksum(text: str) -> bool:
    """Return whether the text has a checksum, right or wrong."""
    return _CHECKSUM.search(text) is not None


def is_intact(text: str) -> bool:
    """Return whether the text is exactly as `seal` left it."""
    found = _CHECKSUM.search(text)
    if found is None:
        return False
    rest = text[: found.start()] + text[found.end() :]
    return (found[1] or found[2]) == digest(rest)
