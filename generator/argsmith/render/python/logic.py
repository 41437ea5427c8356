"""Boolean expressions that simplify and negate themselves, so that checks read naturally."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

_OPPOSITES = {"==": "!=", "in": "not in", "is": "is not", ">=": "<", "<=": ">"}
_OPPOSITES |= {opposite: operator for operator, opposite in _OPPOSITES.items()}


@dataclass(frozen=True)
class Atom:
    """A test that is not taken apart."""

    true: str  # its source
    false: str  # the source of its negation
    modules: frozenset[str] = frozenset()  # that the source needs


@dataclass(frozen=True)
class Junction:
    """Tests joined by one operator."""

    operator: Literal["and", "or"]
    parts: tuple["Test", ...]


Test = Atom | Junction

TRUE: Test = Junction("and", ())
FALSE: Test = Junction("or", ())


def predicate(call: str, *inside: Test) -> Atom:
    """Return the test that an expression is true. `inside` are the tests that it holds."""
    return Atom(call, f"not {call}", modules(*inside))


def compare(left: str, operator: str, right: str, *inside: Test) -> Atom:
    """Return a comparison. `inside` are the tests that its operands hold."""
    opposite = _OPPOSITES[operator]
    return Atom(f"{left} {operator} {right}", f"{left} {opposite} {right}", modules(*inside))


def negate(test: Test) -> Test:
    """Return the test that holds where this one does not."""
    if isinstance(test, Atom):
        return replace(test, true=test.false, false=test.true)
    return Junction("or" if test.operator == "and" else "and", tuple(map(negate, test.parts)))


def all_of(*tests: Test) -> Test:
    """Return the test that all of these hold."""
    return _join("and", tests)


def any_of(*tests: Test) -> Test:
    """Return the test that one of these holds."""
    return _join("or", tests)


def implies(cause: Test, effect: Test) -> Test:
    """Return the test that `effect` holds wherever `cause` does."""
    return any_of(negate(cause), effect)


def for_all(test: Test, loop: str) -> Test:
    """Return the test that `test` holds on every turn of a loop such as `item in items`."""
    if test == TRUE:
        return TRUE
    every, some = source(test), source(negate(test))
    return Atom(f"all({every} for {loop})", f"any({some} for {loop})", modules(test))


def choose(test: Test, then: Test, otherwise: Test) -> Test:
    """Return the test `then if test else otherwise`."""
    if test == TRUE or then == otherwise:
        return then
    if test == FALSE:
        return otherwise
    if then in (TRUE, FALSE):
        return any_of(test, otherwise) if then == TRUE else all_of(negate(test), otherwise)
    if otherwise in (TRUE, FALSE):
        return implies(test, then) if otherwise == TRUE else all_of(test, then)
    choice = f"({source(then)} if {source(test)} else {source(otherwise)})"
    return predicate(choice, test, then, otherwise)


def _join(operator: Literal["and", "or"], tests: Iterable[Test]) -> Test:
    """Beside `a`, `not a or b` is just `b`. Order is kept, as earlier parts guard later ones."""
    decisive = FALSE if operator == "and" else TRUE
    parts: dict[Test, None] = {}
    for test in tests:
        if isinstance(test, Junction) and test.operator != operator:
            kept = tuple(part for part in test.parts if negate(part) not in parts)
            test = kept[0] if len(kept) == 1 else Junction(test.operator, kept)
        if isinstance(test, Junction) and test.operator == operator:
            parts.update(dict.fromkeys(test.parts))
        elif test == decisive or negate(test) in parts:
            return decisive
        else:
            parts[test] = None
    return next(iter(parts)) if len(parts) == 1 else Junction(operator, tuple(parts))


def source(test: Test) -> str:
    """Return the test as Python."""
    if isinstance(test, Atom):
        return test.true
    if not test.parts:
        return str(test == TRUE)
    parts = [f"({source(p)})" if isinstance(p, Junction) else source(p) for p in test.parts]
    return f" {test.operator} ".join(parts)


def modules(*tests: Test) -> frozenset[str]:
    """Return the modules that the source of these tests needs."""
    found: frozenset[str] = frozenset()
    for test in tests:
        found |= test.modules if isinstance(test, Atom) else modules(*test.parts)
    return found
