"""The calls that `verify.probing` puts into a subject. They report numbers and change nothing."""

from __future__ import annotations

import argparse
import contextlib
import enum
import numbers
import operator
import os
from collections.abc import Callable
from typing import Any

from .. import standins

_OPERATORS: tuple[Callable[[Any, Any], Any], ...] = (  # as in `protocol.COMPARISONS`
    operator.eq,
    operator.ne,
    operator.lt,
    operator.le,
    operator.gt,
    operator.ge,
    lambda left, right: left in right,
    lambda left, right: left not in right,
)
_ORDERINGS = {2: -1, 3: 1, 4: 1, 5: -1}  # the difference just past the point where they are equal
_MOST_OPERANDS = 12

# The callees whose whole effect an observation shows: by the module of their class, or by name.
_SEEN_CLASSES = ("builtins", "collections", "argparse", "_io", "pathlib", "pathlib._local")
_SEEN_FUNCTIONS = {
    "builtins": "print setattr delattr int float str open",
    "_io": "open",
    "io": "open",
    "json": "dump",
    "logging": "debug info warn warning error critical exception log basicConfig",
    "os": "makedirs",
    "posix": "mkdir remove rename unlink",
    "pprint": "pprint",
    "random": "seed",
    "shutil": "copy copyfile move rmtree",
    "sys": "exit",
    "_warnings": "warn",
    "yaml": "dump safe_dump",
}
_SEEN_TYPES = (argparse.ArgumentParser, type(os.environ))


class Probes:
    """Collects the numbers that one run reports."""

    def __init__(self, is_own: Callable[[str], bool]) -> None:
        self.hits: set[int] = set()
        self.operands: dict[int, list[list[Any]]] = {}  # of each comparison
        self.entered: set[str] = set()  # files that have no probes, of which a function has run
        self._is_own = is_own
        self._before: dict[int, str] = {}

    def take_hits(self) -> set[int]:
        """Return the numbers so far, and start anew."""
        hits, self.hits, self.operands, self.entered = self.hits, set(), {}, set()
        return hits

    def enter(self, path: str) -> None:
        """Note a file that needs probes."""
        if not standins.importing:
            self.entered.add(path)

    def hit(self, number: int) -> None:
        """Report the number. What a module does as it is imported does not count."""
        if not standins.importing:
            self.hits.add(number)

    def test(self, number: int, value: Any) -> Any:
        """Report the number if the value is true, and else the next."""
        self.hit(number if value else number + 1)
        return value

    def compare(self, number: int, kind: int, left: Any, right: Any) -> Any:
        """Return the result of a comparison, and report how near its operands were.

        An ordering reports its number for any numbers, the next for equal ones, the third for
        integers, and the fourth if they are one past equal.
        """
        pairs = self.operands.setdefault(number, [])
        pair = [_plain(left), _plain(right)]
        if len(pairs) < _MOST_OPERANDS and pair not in pairs:
            pairs.append(pair)
        kinds = {type(left), type(right)}
        if kind in _ORDERINGS and all(issubclass(each, numbers.Real) for each in kinds):
            is_past = left == right + _ORDERINGS[kind]
            for offset, holds in enumerate([True, left == right, kinds == {int}, is_past]):
                if holds:
                    self.hit(number + offset)
        return _OPERATORS[kind](left, right)

    def among(self, number: int, kind: int, left: Any, items: Any) -> Any:
        """Return the result of `in` on a display. Each item that matches reports its own number."""
        result = self.compare(number, kind, left, items)
        with contextlib.suppress(ValueError):
            ordered = sorted(items, key=repr) if isinstance(items, set) else list(items)
            self.hit(number + ordered.index(left))
        return result

    def tidying(self, number: int, callee: Any) -> Any:
        """Return the callee of a call such as `text.strip()`, which may leave a value as it is.

        The call reports the number if it gave another value, and else the next.
        """

        def call(*args: Any, **kwargs: Any) -> Any:
            result = callee(*args, **kwargs)
            owner = getattr(callee, "__self__", None)
            given = [owner] if isinstance(owner, (str, os.PathLike)) else args[:1]
            is_same = repr([result]) == repr(list(given))
            if callee is set and args and isinstance(args[0], (list, tuple)):
                is_same = len(result) == len(args[0])
            self.hit(number + 1 if is_same else number)
            return result

        return call

    def before(self, number: int, owner: Any, name: str) -> None:
        """Note the value of an attribute that is about to be set."""
        self._before[number] = _state(owner, name)

    def after(self, number: int, owner: Any, name: str) -> None:
        """Report the number if the attribute has changed, or is not of a namespace."""
        is_other = not isinstance(owner, argparse.Namespace)
        if is_other or self._before[number] != _state(owner, name):
            self.hit(number)

    def changing(self, number: int, owner: Any) -> None:
        """Report the number if what is about to change is not a part of any observation."""
        if not isinstance(owner, (argparse.Namespace, *_SEEN_TYPES)):
            self.hit(number)

    def calling(self, number: int, callee: Any) -> Any:
        """Return a callee whose result is unused, and report the number if its effect is unseen."""
        if not self._is_seen(callee):
            self.hit(number)
        return callee

    def _is_seen(self, callee: Any) -> bool:
        code = getattr(callee, "__code__", None)
        if code is not None and self._is_own(code.co_filename):
            return True  # it has probes of its own
        owner = getattr(callee, "__self__", os)
        if isinstance(owner, _SEEN_TYPES):
            return True
        if not isinstance(owner, type(os)) and type(owner).__module__ in _SEEN_CLASSES:
            return True
        module = getattr(callee, "__module__", None) or type(owner).__module__
        names = _SEEN_FUNCTIONS.get(str(module), "").split()
        return getattr(callee, "__name__", None) in names


def _state(owner: Any, name: str) -> str:
    is_set = isinstance(owner, argparse.Namespace) and name in vars(owner)
    return repr(vars(owner)[name]) if is_set else ""


def _plain(value: Any, *, is_item: bool = False) -> Any:
    """Return a number, a short text or a list of those, as JSON holds it; None for the rest."""
    if isinstance(value, enum.Enum):
        value = value.value
    if type(value) in (int, float):
        return value if abs(value) < 1e18 else None
    if type(value) is str:
        return value if len(value) <= 100 else None
    if type(value) in (list, tuple, set, frozenset, dict) and not is_item and len(value) <= 50:
        return [_plain(item, is_item=True) for item in value]
    return None
