"""What a test proves about optional sections and variants, as a type checker narrows a union."""

import ast
import functools
import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.values import Json, same

_COMPARISONS: Mapping[type[ast.cmpop], Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: same,
    ast.IsNot: lambda left, right: not same(left, right),
    ast.In: lambda left, right: left in right,
    ast.NotIn: lambda left, right: left not in right,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@dataclass(frozen=True)
class On:
    """The section is not None."""

    section: str


@dataclass(frozen=True)
class NotVariant:
    """The section does not have this variant."""

    section: str
    variant: Json


@dataclass(frozen=True)
class Assigned:
    """If the section has this variant, which lacks the attribute, then a step has set it."""

    section: str
    variant: Json
    attribute: str


Fact = On | NotVariant | Assigned
Facts = frozenset[Fact]


@dataclass(frozen=True)
class Meaning:
    """What is known of an expression: which attribute it gives, and what its truth proves."""

    attribute: str | None = None
    if_true: Facts = frozenset()
    if_false: Facts = frozenset()

    def negated(self) -> "Meaning":
        """Return the meaning of `not` in front of it."""
        return Meaning(None, self.if_false, self.if_true)


class Tree:
    """The sections of some commands, and the variants that have each attribute."""

    def __init__(self, commands: Iterable[Command]) -> None:
        self._sections: dict[str, list[Argument]] = {}
        self._selected: dict[str, str] = {}  # the section, by its selector
        self._section_named: dict[str, str] = {}  # its attribute, by its path
        self.arguments: dict[str, list[Argument]] = {}
        for command in commands:
            for argument in command.arguments:
                self.arguments.setdefault(argument.dest, []).append(argument)
                if argument.section:
                    self._add_section(command, argument)

    def _add_section(self, command: Command, section: Argument) -> None:
        self._sections.setdefault(section.dest, []).append(section)
        self._section_named[section.name] = section.dest
        for member in command.inside(section):
            if section.section and member.name == section.section.selector:
                self._selected[member.dest] = section.dest

    @property
    def can_vary(self) -> bool:
        """Return whether any section is optional or has variants."""
        sections = [each for sharing in self._sections.values() for each in sharing]
        return bool(self._selected) or any(each.schema.is_nullable for each in sections)

    def is_section(self, attribute: str | None) -> bool:
        """Return whether the attribute is a section, in some variant."""
        return attribute in self._sections

    def selector_of(self, section: str) -> str | None:
        """Return the attribute that tells the section's variants apart."""
        return next((key for key, owner in self._selected.items() if owner == section), None)

    def may_be_off(self, section: str, facts: Facts) -> bool:
        """Return whether the section may be None."""
        is_optional = any(each.schema.is_nullable for each in self._possible(section, facts))
        return is_optional and On(section) not in facts

    def variants(self, section: str, facts: Facts = frozenset()) -> list[Json]:
        """Return the variants that the section may have."""
        readers = [each.section for each in self._possible(section, facts) if each.section]
        values = dict.fromkeys(each.value for reader in readers for each in reader.variants)
        return [value for value in values if NotVariant(section, value) not in facts]

    def lacking(self, section: str, attribute: str, facts: Facts = frozenset()) -> list[Json]:
        """Return the variants that the section may have, and that are without this attribute."""
        owners = []
        for member in self.arguments.get(attribute, ()):
            own = [g for g in member.variants if self._section_named[g.section] == section]
            if not own:
                return []
            owners.append(own[0].variant)
        others = [value for value in self.variants(section, facts) if value not in owners]
        unset = [value for value in others if Assigned(section, value, attribute) not in facts]
        return unset if owners else []

    def assigning(self, section: str, attribute: str) -> Facts:
        """Return what is known once the section has this attribute, by any means."""
        assigned = [Assigned(section, each, attribute) for each in self.lacking(section, attribute)]
        return frozenset([On(section), *assigned])

    def having(self, section: str, attribute: str) -> Meaning:
        """Return the meaning of asking whether the section has this attribute."""
        lacking = self.lacking(section, attribute)
        others = [value for value in self.variants(section) if value not in lacking]
        if_true = self.assigning(section, attribute) | _ruling_out(section, lacking)
        return Meaning(None, if_true, _ruling_out(section, others))

    def asking(self, attribute: str | None, question: Callable[[Any], object]) -> Meaning:
        """Return the meaning of a question about an attribute, if that is a selector."""
        section = self._selected.get(attribute or "")
        if section is None:
            return Meaning()
        variants = self.variants(section)
        try:
            passing = [value for value in variants if question(value)]
        except (TypeError, AttributeError):
            return Meaning()
        failing = [value for value in variants if value not in passing]
        return Meaning(None, _ruling_out(section, failing), _ruling_out(section, passing))

    def _possible(self, section: str, facts: Facts) -> list[Argument]:
        """Return the sections of one attribute, but for those in a variant that is ruled out."""
        return [
            each
            for each in self._sections.get(section, ())
            if facts.isdisjoint(
                NotVariant(self._section_named[guard.section], guard.variant)
                for guard in each.variants
            )
        ]


@dataclass(frozen=True)
class Narrower:
    """Finds the meaning of the expressions in one list of steps."""

    tree: Tree
    locals: Mapping[str, Meaning]
    results: Mapping[str, Meaning]  # of the functions that take the namespace

    def meaning(self, node: ast.AST) -> Meaning:
        """Return what is known of an expression."""
        match node:
            case ast.Name("args"):
                return Meaning("")
            case ast.Name(name):
                return self.locals.get(name, Meaning())
            case ast.Attribute(owner, name):
                return self._member(owner, name)
            case ast.UnaryOp(ast.Not(), inner):
                return self.meaning(inner).negated()
            case ast.BoolOp(ast.And(), parts):
                return _all_of(map(self.meaning, parts))
            case ast.BoolOp(ast.Or(), parts):
                return _all_of(self.meaning(part).negated() for part in parts).negated()
            case ast.Compare(left, [comparison], [right]):
                return self._comparison(left, comparison, right)
            case ast.Call():
                return self._call(node)
        return Meaning()

    def _member(self, owner: ast.expr, name: str) -> Meaning:
        holder = self.meaning(owner).attribute
        if holder != "" and not self.tree.is_section(holder):
            return Meaning()
        attribute = f"{holder}.{name}" if holder else name
        if self.tree.is_section(attribute):
            return Meaning(attribute, frozenset([On(attribute)]))
        truth = self.tree.asking(attribute, bool)
        return Meaning(attribute, truth.if_true, truth.if_false)

    def _has(self, owner: ast.expr, name: str) -> Meaning:
        section = self.meaning(owner).attribute
        if section and self.tree.is_section(section):
            return self.tree.having(section, f"{section}.{name}")
        return Meaning()

    def _call(self, call: ast.Call) -> Meaning:
        match call.func, call.args:
            case ast.Name(name), _ if name in self.results and passes_namespace(call):
                return self.results[name]
            case ast.Name("bool"), [inner]:
                return self.meaning(inner).negated().negated()
            case ast.Name("isinstance"), [inner, ast.Attribute(_, "Namespace")]:
                return Meaning(None, self.meaning(inner).if_true)
            case ast.Name("hasattr"), [owner, ast.Constant(str(name))]:
                return self._has(owner, name)
            case ast.Name("getattr"), [owner, ast.Constant(str(name))]:
                return self._member(owner, name)
            case ast.Name("getattr"), [owner, ast.Constant(str(name)), ast.Constant(default)]:
                if not default:
                    member = self._member(owner, name)
                    return Meaning(
                        member.attribute, member.if_true | self._has(owner, name).if_true
                    )
            case ast.Attribute(owner, "startswith" | "endswith" as method), [affix]:
                for text in _literal(affix):
                    asked = operator.methodcaller(method, text)
                    return self.tree.asking(self.meaning(owner).attribute, asked)
        return Meaning()

    def _comparison(self, left: ast.expr, comparison: ast.cmpop, right: ast.expr) -> Meaning:
        is_negative = isinstance(comparison, ast.NotEq | ast.IsNot | ast.NotIn)
        compare = _COMPARISONS[type(comparison)]
        match left, right:
            case ast.Constant(str(name)), ast.Call(ast.Name("vars"), [owner]):
                has = self._has(owner, name)
                return has.negated() if is_negative else has
            case (other, ast.Constant(None)) | (ast.Constant(None), other):
                return self._is_none(other).negated() if is_negative else self._is_none(other)
        if constants := _literal(right):
            return self._compared(left, lambda value: compare(value, constants[0]))
        if constants := _literal(left):
            return self._compared(right, lambda value: compare(constants[0], value))
        return Meaning()

    def _compared(self, node: ast.expr, question: Callable[[Any], object]) -> Meaning:
        """Return the meaning of a question about a value, which `getattr` may give a default."""
        asked = self.tree.asking(self.meaning(node).attribute, question)
        match node:
            case ast.Call(
                ast.Name("getattr"), [owner, ast.Constant(str(name)), ast.Constant(value)]
            ):
                present = self._has(owner, name).if_true
                try:
                    if question(value):
                        return Meaning(None, asked.if_true, asked.if_false | present)
                except TypeError:
                    return asked
                return Meaning(None, asked.if_true | present, asked.if_false)
        return asked

    def _is_none(self, node: ast.expr) -> Meaning:
        meaning = self.meaning(node)
        if self.tree.is_section(meaning.attribute):
            return Meaning(None, if_false=meaning.if_true)
        return self._compared(node, lambda value: value is None)


def passes_namespace(call: ast.Call) -> bool:
    """Return whether `args` itself is one of the call's arguments."""
    given = [*call.args, *(keyword.value for keyword in call.keywords)]
    return any(isinstance(each, ast.Name) and each.id == "args" for each in given)


def either(first: Facts, second: Facts) -> Facts:
    """Return what is known if one of the two holds."""
    common = first & second
    for own, other in (first, second), (second, first):
        assigned = [fact for fact in own if isinstance(fact, Assigned)]
        common |= {fact for fact in assigned if NotVariant(fact.section, fact.variant) in other}
    return common


def _all_of(parts: Iterable[Meaning]) -> Meaning:
    """Return the meaning of `and` between these."""
    if_true: Facts = frozenset()
    ways_to_fail = []
    for part in parts:
        ways_to_fail.append(if_true | part.if_false)
        if_true |= part.if_true
    return Meaning(None, if_true, functools.reduce(either, ways_to_fail))


def _ruling_out(section: str, variants: Iterable[Json]) -> Facts:
    return frozenset(NotVariant(section, variant) for variant in variants)


def _literal(node: ast.expr) -> list[Any]:
    """Return the value of a literal as the only item, or no item if the node is none."""
    try:
        return [ast.literal_eval(node)]
    except (ValueError, TypeError):
        return []
