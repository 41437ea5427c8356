"""What an argument's entry says of the steps: which of them change, remove or check it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from argsmith.analysis.effects import Access, Effects, Place, Space, Verb, expressions_in
from argsmith.model import steps as s
from argsmith.model.arguments import Argument
from argsmith.model.readers import converters_of
from argsmith.model.steps import Expr, Step
from argsmith.render.reference.hidden import Hidden


class ImpactKind(Enum):
    """What a step does to an attribute. The value is the label of the entry's line."""

    CHANGES = "Changed by"
    REMOVES = "Removed by"
    CHECKS = "Checked by"


@dataclass(frozen=True)
class Impact:
    """What a step does to one attribute."""

    kind: ImpactKind
    attribute: str


class Impacts:
    """Finds the impacts of one module's steps. Hidden steps give away only what they write."""

    def __init__(self, effects: Effects, hidden: Hidden) -> None:
        self._effects = effects
        self._shown: dict[int, list[Step]] = {}  # by the id of a function's steps
        self._of_function: dict[str, list[Impact]] = {}
        for name, function in effects.functions.items():
            shown = self._shown[id(function.steps)] = list(_shown_steps(function.steps, hidden))
            checks = [impact for step in shown for impact in self._checks(step)]
            self._of_function[name] = self._writes(expressions_in(function.steps)) + checks

    def of_step(self, step: Step) -> list[Impact]:
        """Return those of the step itself, without the steps inside it and what it calls."""
        return self._writes(step.expressions) + self._checks(step)

    def of_calls(self, expressions: Iterable[Expr]) -> list[Impact]:
        """Return those of the functions to which these expressions hand the namespace."""
        found: list[Impact] = []
        for name, gets_namespace in self._effects.reached(expressions).items():
            if gets_namespace:
                found += self._of_function[name]
        return found

    def of_hidden_step(self, step: Step) -> list[Impact]:
        """Return all that a step writes, with the steps inside it and what they call."""
        expressions = list(expressions_in([step]))
        found = self._writes(expressions) + self.of_calls(expressions)
        return [impact for impact in found if impact.kind is not ImpactKind.CHECKS]

    def following_from(self, step: Step, later: Iterable[Step]) -> list[str]:
        """Return the attributes that a step writes, and those that later steps make from them."""
        written = dict.fromkeys(self._written_by(step))
        for other in later:
            accesses = self._effects.accesses(expressions_in([other]))
            if any(access.reads and access.place in written for access in accesses):
                written |= dict.fromkeys(self._written_by(other))
        return [place.name for place in written if place.space is Space.ATTRIBUTE and place.name]

    def _written_by(self, step: Step) -> Iterator[Place]:
        for access in self._effects.accesses(expressions_in([step])):
            if access.writes:
                yield access.place
        for impact in self.of_hidden_step(step):
            yield Place(Space.ATTRIBUTE, impact.attribute)

    def accesses_through_calls(self, expressions: Sequence[Expr]) -> Iterator[Access]:
        """Yield the accesses of these expressions, and of the shown steps that they lead to."""
        yield from self._effects.accesses(expressions)
        for name in self._effects.reached(expressions, lambda steps: self._shown[id(steps)]):
            for step in self._shown[id(self._effects.functions[name].steps)]:
                yield from self._effects.accesses(step.expressions)

    def _writes(self, expressions: Iterable[Expr]) -> list[Impact]:
        found = []
        for access in self._effects.accesses(expressions):
            if access.writes and access.place.space is Space.ATTRIBUTE and access.place.name:
                kind = ImpactKind.REMOVES if access.verb is Verb.REMOVE else ImpactKind.CHANGES
                found.append(Impact(kind, access.place.name))
        return found

    def _checks(self, step: Step) -> list[Impact]:
        found = []
        for access in self._effects.accesses(_tests(step)):
            if access.reads and access.place.space is Space.ATTRIBUTE and access.place.name:
                found.append(Impact(ImpactKind.CHECKS, access.place.name))
        # A section is read on the way to each of its members.
        passed = {impact.attribute.rpartition(".")[0] for impact in found}
        return [impact for impact in found if impact.attribute not in passed]


def expressions_of(argument: Argument) -> dict[str, list[Expr]]:
    """Return the expressions of an argument, by what they are for."""
    found = {}
    if argument.default_expr:
        found["default"] = [argument.default_expr]
    if argument.choices_expr:
        found["choices"] = [argument.choices_expr]
    if converters := converters_of(argument.value_reader):
        found["converter"] = converters
    return found


def _tests(step: Step) -> list[Expr]:
    """Return the expressions of a step that decide whether it refuses the values."""
    match step:
        case s.Require():
            return [test for test in (step.when, step.condition or step.message) if test]
        case s.If() if any(isinstance(inner, s.Require) for inner in step.then + step.otherwise):
            return [step.condition]
    return []


def _shown_steps(steps: Iterable[Step], hidden: Hidden) -> Iterator[Step]:
    """Yield every step, except those that name something hidden and those inside them."""
    for step in steps:
        if not hidden.in_code(step.expressions):
            yield step
            for block in step.blocks:
                yield from _shown_steps(block, hidden)
