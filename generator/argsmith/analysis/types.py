"""The type of an argument's value, as far as its reader settles it."""

from argsmith.model import readers as r
from argsmith.model.readers import Reader
from argsmith.model.values import JsonType


def stored_type(reader: Reader) -> JsonType | None:
    """Return the type that this kind of reader always stores; None if that depends on more."""
    match reader:
        case r.Switch():
            return "boolean"
        case r.Count():
            return "integer"
        case r.Append() | r.AppendConst() | r.Extend():
            return "array"
    return None
