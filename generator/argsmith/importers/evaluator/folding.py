"""The operations on plain data that the evaluator carries out itself, within limits of size."""

import ast
import builtins
import inspect
import operator
import posixpath
import re
import textwrap
from collections.abc import Callable, Iterable, Sized
from itertools import islice
from typing import Any

from argsmith.importers.values import (
    SCALARS,
    SEQUENCES,
    Imported,
    Method,
    Value,
    is_plain,
    is_settled,
    leaves,
)

LIMIT = 100_000  # items or characters


class NotFolded(Exception):
    """The operation stays an expression."""


_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: lambda a, b: a is b or (isinstance(a, Imported) and a == b),
    ast.IsNot: lambda a, b: not _OPERATORS[ast.Is](a, b),
    ast.In: lambda a, b: a in b,
    ast.NotIn: lambda a, b: a not in b,
}
# These only rearrange, so what the containers hold need not be known.
_ARRANGING: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (dict, enumerate, len, list, reversed, tuple, zip)},
    "collections.OrderedDict": dict,
}
_COMPUTING: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (abs, all, any, bool, float, frozenset, int, max, min)},
    **{f.__name__: f for f in (range, repr, round, set, sorted, str, sum)},
    **{f"os.path.{n}": getattr(posixpath, n) for n in ("basename", "dirname", "join", "splitext")},
    "inspect.cleandoc": inspect.cleandoc,
    "textwrap.dedent": textwrap.dedent,
}
_STORING = frozenset({"append", "get", "insert", "pop", "setdefault"})
_ARRANGING_METHODS = frozenset({"copy", "extend", "items", "keys", "update", "values"})
_PADDING = frozenset({"center", "expandtabs", "ljust", "rjust", "zfill"})
_WIDE_FIELD = re.compile(r"[%:][^%{}a-zA-Z]*\d{6}")  # would pad beyond the limit


def operate(kind: ast.AST, *operands: Value) -> Value:
    _require(type(kind) in _OPERATORS and all(map(is_settled, operands)))
    first, last = operands[0], operands[-1]
    if isinstance(kind, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
        compared = [first, list(last) if isinstance(last, dict) else last]
        _require(all(map(is_settled, leaves(compared))))
    elif not isinstance(kind, ast.Is | ast.IsNot):
        joins = isinstance(kind, ast.Add | ast.BitOr) and isinstance(first, list | tuple | dict)
        _require(joins or is_plain(operands))
    if isinstance(kind, ast.Pow | ast.LShift):
        _require(isinstance(last, int | float) and abs(last) <= 1024)
    if isinstance(kind, ast.Mult) and any(isinstance(o, Sized) for o in operands):
        sizes = [len(o) if isinstance(o, Sized) else o for o in operands]
        _require(_attempt(operator.mul, *sizes) <= LIMIT)
    if isinstance(kind, ast.Mod) and isinstance(first, str):
        _require(not _WIDE_FIELD.search(first))
    return _attempt(_OPERATORS[type(kind)], *operands)


def formatted(value: Value, conversion: int, spec: str) -> str:
    _require(is_plain(value) and not _WIDE_FIELD.search(f":{spec}"))
    convert = {ord("r"): repr, ord("s"): str, ord("a"): ascii}.get(conversion)
    return str(_attempt(format, convert(value) if convert else value, spec))


def item(owner: Value, key: Value) -> Value:
    _require(isinstance(owner, str | list | tuple | dict | range))
    _require(isinstance(key, slice) or all(map(is_settled, leaves(key))))
    return _attempt(operator.getitem, owner, key)


def items(value: Value) -> list[Value]:
    """What a loop over the value gives. A set has no order of its own, so it is sorted."""
    _require(isinstance(value, (*SEQUENCES, dict, str, range)))
    found = _attempt(iter, value)
    return sorted(found, key=repr) if isinstance(value, set | frozenset) else list(found)


def call(callee: Imported | Method, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    if isinstance(callee, Method):
        return _call_method(callee, arguments, keywords)
    name = callee.dotted
    match name, arguments:
        case "type", [value] if isinstance(value, (*SCALARS[1:], *SEQUENCES, dict)):
            return Imported("builtins", type(value).__name__)
        case "isinstance", [value, kinds] if isinstance(value, (*SCALARS, *SEQUENCES, dict)):
            _require(all(isinstance(k, Imported) and is_settled(k) for k in leaves(kinds)))
            real = tuple(getattr(builtins, kind.dotted, None) for kind in leaves(kinds))
            return _attempt(isinstance, value, real)
        case "map", [Imported() as function, values]:
            return [call(function, [value], {}) for value in items(values)]
    if name in _ARRANGING:
        given = [a if isinstance(a, dict | int) else items(a) for a in arguments]
        return _attempt(_ARRANGING[name], *given, **keywords)
    _require(name in _COMPUTING)
    if name in ("sorted", "set"):
        arguments = [items(argument) for argument in arguments]
    _require(is_plain([arguments, keywords]))
    _require(not any(isinstance(a, range) and a[LIMIT:] for a in arguments))
    return _attempt(_COMPUTING[name], *arguments, **keywords)


def _call_method(method: Method, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    owner, name = method.owner, method.name
    if isinstance(owner, list | dict) and name in _STORING:
        _require(name == "append" or is_plain(arguments[:1]))
    elif isinstance(owner, list | dict) and name in _ARRANGING_METHODS:
        arguments = [a if isinstance(a, dict) else items(a) for a in arguments]
    else:
        if name == "join":
            arguments = [items(argument) for argument in arguments]
        _require(is_plain([owner, arguments, keywords]))
        _require(name not in _PADDING or not any(isinstance(a, int) and a > 999 for a in arguments))
        _require(name != "format" or not _WIDE_FIELD.search(owner))
    return _attempt(getattr(owner, name), *arguments, **keywords)


def _require(condition: object) -> None:
    if not condition:
        raise NotFolded


def _attempt(function: Callable[..., Any], /, *arguments: Value, **keywords: Value) -> Value:
    try:
        result = function(*arguments, **keywords)
        if isinstance(result, Iterable) and not isinstance(result, (*SCALARS, *SEQUENCES, dict)):
            result = list(islice(result, LIMIT + 1))
        size = result.bit_length() * 50 if isinstance(result, int) else 0
        size = len(result) if isinstance(result, (str, *SEQUENCES, dict)) else size
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise NotFolded from None  # the script will raise it again, or never gets here
    _require(size <= LIMIT and not isinstance(result, complex))
    return result
