"""The operations on plain data that the evaluator carries out itself, within limits of size.

Each raises `NotFolded` if an operand is not known, or if the result would be too large.
"""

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

from argsmith.importers.from_argparse.evaluator.failures import NotFolded
from argsmith.importers.from_argparse.evaluator.symbols import (
    SCALARS,
    SEQUENCES,
    Imported,
    Method,
    Residual,
    Value,
    is_plain,
    is_settled,
    leaves,
)

_LIMIT = 100_000  # items or characters
_BIT_WEIGHT = 50  # what one bit of an integer counts towards that limit
_LARGEST_EXPONENT = 1024
_WIDEST_PADDING = 999
_DATA = (*SCALARS, *SEQUENCES, dict)


def _is_same(left: Value, right: Value) -> bool:
    return left is right or (isinstance(left, Imported) and left == right)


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
    ast.Is: _is_same,
    ast.IsNot: lambda left, right: not _is_same(left, right),
    ast.In: lambda left, right: left in right,
    ast.NotIn: lambda left, right: left not in right,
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
_STORING_METHODS = frozenset({"append", "get", "insert", "pop", "setdefault"})
_ARRANGING_METHODS = frozenset({"copy", "extend", "items", "keys", "update", "values"})
_PADDING_METHODS = frozenset({"center", "expandtabs", "ljust", "rjust", "zfill"})
_WIDE_FIELD = re.compile(r"[%:][^%{}a-zA-Z]*\d{6}")  # would pad beyond the limit
_CONVERSIONS = {ord("r"): repr, ord("s"): str, ord("a"): ascii}


def operate(kind: ast.AST, *operands: Value) -> Value:
    """Return the result of a unary or binary operator, or of one comparison."""
    _require(type(kind) in _OPERATORS and all(map(is_settled, operands)))
    first, last = operands[0], operands[-1]
    if isinstance(kind, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
        compared = [first, list(last) if isinstance(last, dict) else last]
        _require(all(map(is_settled, leaves(compared))))
    elif not isinstance(kind, ast.Is | ast.IsNot):
        joins = isinstance(kind, ast.Add | ast.BitOr) and isinstance(first, list | tuple | dict)
        _require(joins or is_plain(operands))
    if isinstance(kind, ast.Pow | ast.LShift):
        _require(isinstance(last, int | float) and abs(last) <= _LARGEST_EXPONENT)
    if isinstance(kind, ast.Mult) and any(isinstance(each, Sized) for each in operands):
        sizes = [len(each) if isinstance(each, Sized) else each for each in operands]
        _require(_attempt(operator.mul, *sizes) <= _LIMIT)
    if isinstance(kind, ast.Mod) and isinstance(first, str):
        _require(not _WIDE_FIELD.search(first))
    return _attempt(_OPERATORS[type(kind)], *operands)


def formatted(value: Value, conversion: int, spec: str) -> str:
    """Return the text of one field of an f-string."""
    _require(is_plain(value) and not _WIDE_FIELD.search(f":{spec}"))
    if conversion in _CONVERSIONS:
        value = _CONVERSIONS[conversion](value)
    return str(_attempt(format, value, spec))


def item(owner: Value, key: Value) -> Value:
    """Return `owner[key]`."""
    _require(isinstance(owner, str | list | tuple | dict | range))
    _require(isinstance(key, slice) or all(map(is_settled, leaves(key))))
    return _attempt(operator.getitem, owner, key)


def items(value: Value) -> list[Value]:
    """Return what a loop over the value gives. A set has no order of its own, so it is sorted."""
    _require(isinstance(value, (*SEQUENCES, dict, str, range)))
    found = _attempt(iter, value)
    return sorted(found, key=repr) if isinstance(value, set | frozenset) else list(found)


def unpacked(value: Value, count: int) -> list[Value]:
    """Return what each of so many targets gets from `a, b = value`."""
    if isinstance(value, Residual):
        places = map(ast.Constant, range(count))
        return [Residual(ast.Subscript(value.tree, place, ast.Load())) for place in places]
    found = items(value)
    _require(len(found) == count)
    return found


def call(callee: Imported | Method, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    """Return the result of a built-in, or of a method of plain data."""
    if isinstance(callee, Method):
        return _call_method(callee, arguments, keywords)
    name = callee.dotted
    match name, arguments:
        case "type", [value] if value is not None and isinstance(value, _DATA):
            return Imported("builtins", type(value).__name__)
        case "isinstance", [value, kinds] if isinstance(value, _DATA):
            _require(all(isinstance(kind, Imported) and is_settled(kind) for kind in leaves(kinds)))
            real = tuple(getattr(builtins, kind.dotted, None) for kind in leaves(kinds))
            return _attempt(isinstance, value, real)
        case "map", [Imported() as function, values]:
            return [call(function, [value], {}) for value in items(values)]
    if name in _ARRANGING:
        given = [each if isinstance(each, dict | int) else items(each) for each in arguments]
        return _attempt(_ARRANGING[name], *given, **keywords)
    _require(name in _COMPUTING)
    if name in ("sorted", "set"):
        arguments = [items(argument) for argument in arguments]
    _require(is_plain([arguments, keywords]))
    # The `len` of a huge range overflows, so ask whether anything lies past the limit.
    _require(not any(isinstance(each, range) and each[_LIMIT:] for each in arguments))
    return _attempt(_COMPUTING[name], *arguments, **keywords)


def _call_method(method: Method, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    owner, name = method.owner, method.name
    if isinstance(owner, list | dict) and name in _STORING_METHODS:
        _require(name == "append" or is_plain(arguments[:1]))
    elif isinstance(owner, list | dict) and name in _ARRANGING_METHODS:
        arguments = [each if isinstance(each, dict) else items(each) for each in arguments]
    else:
        if name == "join":
            arguments = [items(argument) for argument in arguments]
        _require(is_plain([owner, arguments, keywords]))
        if name in _PADDING_METHODS:
            _require(all(each <= _WIDEST_PADDING for each in arguments if isinstance(each, int)))
        if name == "format":
            _require(not _WIDE_FIELD.search(owner))
    return _attempt(getattr(owner, name), *arguments, **keywords)


def _require(condition: object) -> None:
    if not condition:
        raise NotFolded


def _attempt(function: Callable[..., Any], /, *arguments: Value, **keywords: Value) -> Value:
    try:
        result = function(*arguments, **keywords)
        if isinstance(result, Iterable) and not isinstance(result, _DATA):
            result = list(islice(result, _LIMIT + 1))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise NotFolded from None  # the script will raise it again, or never gets here
    _require(_size(result) <= _LIMIT and not isinstance(result, complex))
    return result


def _size(value: Value) -> int:
    if isinstance(value, int):
        return value.bit_length() * _BIT_WEIGHT
    return len(value) if isinstance(value, (str, *SEQUENCES, dict)) else 0
