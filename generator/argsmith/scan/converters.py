"""What a converter makes of a word, where its source alone shows that. None is ever called."""

import ast
from collections.abc import Callable

from argsmith.importers.from_dataclasses.draccus_layout import TRUNCATING_INT
from argsmith.scan.listening import ANYTHING

_TYPES: dict[str, Callable[[str], object]] = {"int": int, "float": float, "str": str}
_TYPES[TRUNCATING_INT] = lambda word: int(float(word) if "." in word else word)
_TEXT_METHODS = ("lower", "upper", "strip", "lstrip", "rstrip", "replace", "removeprefix")


def stand_in_for(code: str) -> Callable[[object], object]:
    """Return what stands in for a converter. For most, it gives a value that fits anything."""
    tree = ast.parse(code, mode="eval").body
    code = ast.unparse(tree)
    if code in _TYPES:
        return _TYPES[code]  # type: ignore[return-value]
    match tree:
        case ast.Lambda(args=ast.arguments(args=[ast.arg(arg=name)]), body=body):
            return lambda word: _text_after(body, name, word)
    return lambda word: ANYTHING


def _text_after(node: ast.expr, name: str, word: object) -> object:
    """Return the value of a chain such as `name.strip().replace("-", "_")`."""
    match node:
        case ast.Name(id=found) if found == name and isinstance(word, str):
            return word
        case ast.Call(func=ast.Attribute(value=inner, attr=method), args=args, keywords=[]):
            text = _text_after(inner, name, word)
            given = [getattr(each, "value", None) for each in args]
            is_plain = method in _TEXT_METHODS and all(isinstance(each, str) for each in given)
            if is_plain and text is not ANYTHING:
                return getattr(text, method)(*given)
    return ANYTHING
