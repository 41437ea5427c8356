"""The environment variables that code reads or sets: what they change, and what if unset."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from argsmith import pysource
from argsmith.analysis.effects import Access, Place, Space
from argsmith.analysis.effects.aliases import is_environ, named_by
from argsmith.model.steps import Expr
from argsmith.render.reference.document import Code, Span, Text, listed


@dataclass(frozen=True, eq=False)
class VariableUser:
    """A step, or an argument's own code, that names a variable."""

    who: Text
    expressions: Sequence[Expr]  # those that may be shown
    changes: Sequence[Span] = ()  # the attributes whose values may follow from it
    reason: Text = ()  # its description


class Variables:
    """The readers and writers of each variable, as the page comes upon them."""

    def __init__(self) -> None:
        self.readers: dict[Place, list[VariableUser]] = {}
        self.writers: dict[Place, list[VariableUser]] = {}

    def note(self, accesses: Iterable[Access], user: VariableUser) -> None:
        """Note the user of each variable that these accesses name."""
        for access in filter(names_a_variable, accesses):
            by_place = self.readers if access.reads else self.writers
            users = by_place.setdefault(access.place, [])
            if not users or users[-1] is not user:
                users.append(user)

    def sentences(self, place: Place) -> Iterator[Text]:
        """Yield what is known of one variable."""
        for user in self.readers.get(place, ()):
            if user.changes:
                yield ["It can change ", *listed(user.changes), ", through ", *user.who, "."]
            else:
                yield ["It is read by ", *user.who, "."]
            yield user.reason
            yield _if_unset(place, user.expressions)
        for user in self.writers.get(place, ()):
            yield ["It is set by ", *user.who, "."]


def names_a_variable(access: Access) -> bool:
    """Return whether the access is to one variable, and not to the whole environment."""
    place = access.place
    return place.space is Space.VARIABLE and bool(place.name or place.computed_by)


def _if_unset(place: Place, expressions: Iterable[Expr]) -> Text:
    """Return what the first read of the variable gives if it is unset."""
    nodes = [node for expression in expressions for node in ast.walk(expression.tree)]
    for node in nodes:
        match node:
            case ast.BoolOp(ast.Or(), [ast.Call(_, [_], []) as call, other, *_]):
                if _is_lookup(call, place):
                    return ["If it is unset or empty, ", _code(other), " is used."]
            case ast.Call() if _is_lookup(node, place):
                others = [*node.args[1:], *(keyword.value for keyword in node.keywords)]
                fallback = _code(others[0]) if others else Code("None")
                return ["If it is unset, ", fallback, " is used."]
            case ast.Subscript(owner, key, ast.Load()) if is_environ(owner):
                if named_by(key, Space.VARIABLE) == place:
                    return ["There is no value to use if it is unset."]
    return []


def _is_lookup(call: ast.Call, place: Place) -> bool:
    """Return whether the call gets the variable in a way that cannot fail."""
    match call:
        case ast.Call(ast.Attribute(ast.Name("os"), "getenv"), [key, *_]):
            return named_by(key, Space.VARIABLE) == place
        case ast.Call(ast.Attribute(owner, "get" | "setdefault"), [key, *_]) if is_environ(owner):
            return named_by(key, Space.VARIABLE) == place
    return False


def _code(node: ast.expr) -> Code:
    return Code(pysource.unparse(node))
