"""What a scalar means in the core schema of YAML 1.2.

ruamel.yaml's own rules go further: they also read dates, `1_000` and `0b1`.
"""

import math
import re

from argsmith.model.values import Json
from argsmith.schema import limits
from argsmith.schema.parsing import HALF_A_PAIR, LONG_INTEGER

# Section 10.3.2 of the specification. A scalar without quotes has the first type that fits.
_FORMS = {
    "null": re.compile("null|Null|NULL|~|"),
    "bool": re.compile("true|True|TRUE|false|False|FALSE"),
    "int": re.compile("[-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+"),
    "float": re.compile(
        r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?"
        r"|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)"
    ),
    "str": re.compile(".*", re.DOTALL),
}
_BASES = {"0o": 8, "0x": 16}
_TOO_LARGE = 10**limits.DIGITS

TYPES = tuple(_FORMS)


class BadScalar(Exception):
    """A scalar that JSON has no value for. Its text is the message."""


def plain_type(text: str) -> str:
    """Return the type of a scalar that has neither quotes nor a tag."""
    return next(name for name, form in _FORMS.items() if form.fullmatch(text))


def value_of(text: str, type_name: str) -> Json:
    """Return a scalar's value as one of `TYPES`. Raises BadScalar."""
    if not _FORMS[type_name].fullmatch(text):
        raise BadScalar(f"the value does not fit its tag `!!{type_name}`")
    match type_name:
        case "null":
            return None
        case "bool":
            return text.lower() == "true"
        case "int":
            return _integer(text)
        case "float":
            return _decimal(text)
    return _string(text)


def _integer(text: str) -> int:
    if len(text) > limits.DIGITS:
        raise BadScalar(LONG_INTEGER)
    value = int(text, _BASES.get(text[:2], 10))
    if value >= _TOO_LARGE:  # it was written in hexadecimal
        raise BadScalar(LONG_INTEGER)
    return value


def _decimal(text: str) -> float:
    if text.lower().endswith(("inf", "nan")):
        raise BadScalar(f"`{text}` is not a JSON number")
    value = float(text)
    if not math.isfinite(value):
        raise BadScalar(f"`{text[:40]}` is out of range")
    return value


def _string(text: str) -> str:
    """Return the text with each pair of escaped surrogates joined, as JSON joins them."""
    try:
        return text.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeDecodeError:
        raise BadScalar(HALF_A_PAIR) from None
