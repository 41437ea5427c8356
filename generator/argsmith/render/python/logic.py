"""Boolean expressions that simplify and negate themselves, so that checks read naturally."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Atom:
    true: str
    false: str  # the source of its negation


@dataclass(frozen=True)
class Junction:
    word: str  # "and" or "or"
    parts: tuple["Test", ...]


Test = Atom | Junction

TRUE = Junction("and", ())
FALSE = Junction("or", ())


def predicate(call: str) -> Atom:
    return Atom(call, f"not {call}")


def compare(left: str, operator: str, right: str) -> Atom:
    pairs = {"==": "!=", "in": "not in", "is": "is not", ">=": "<", "<=": ">"}
    opposite = {**pairs, **{b: a for a, b in pairs.items()}}[operator]
    return Atom(f"{left} {operator} {right}", f"{left} {opposite} {right}")


def negate(test: Test) -> Test:
    if isinstance(test, Atom):
        return Atom(test.false, test.true)
    return Junction("or" if test.word == "and" else "and", tuple(map(negate, test.parts)))


def all_of(*tests: Test) -> Test:
    return _join("and", tests)


def any_of(*tests: Test) -> Test:
    return _join("or", tests)


def implies(cause: Test, effect: Test) -> Test:
    return any_of(negate(cause), effect)


def _join(word: str, tests: Iterable[Test]) -> Test:
    """Beside `a`, `not a or b` is just `b`. Order is kept, as earlier parts guard later ones."""
    parts: dict[Test, None] = {}
    for test in tests:
        if isinstance(test, Junction) and test.word != word:
            kept = tuple(part for part in test.parts if negate(part) not in parts)
            test = kept[0] if len(kept) == 1 else Junction(test.word, kept)
        if isinstance(test, Junction) and test.word == word:
            parts.update(dict.fromkeys(test.parts))
        elif negate(test) in parts or (isinstance(test, Junction) and not test.parts):
            return FALSE if word == "and" else TRUE
        else:
            parts[test] = None
    return next(iter(parts)) if len(parts) == 1 else Junction(word, tuple(parts))


def code(test: Test) -> str:
    if isinstance(test, Atom):
        return test.true
    if not test.parts:
        return str(test == TRUE)
    parts = [f"({code(p)})" if isinstance(p, Junction) else code(p) for p in test.parts]
    return f" {test.word} ".join(parts)
