"""The conditions under which a step runs, for the entries of the arguments that it touches."""

from collections.abc import Sequence

from argsmith import pysource
from argsmith.model import steps as s
from argsmith.model.steps import Expr, Step
from argsmith.render.reference.document import Code, Span, Text, separated

_JUMPS = (s.Return, s.Break, s.Continue)
_MOST = 3  # of a step with more conditions, only the innermost are spelled out


def holding(*tests: Expr | None) -> tuple[Text, ...]:
    """Return a clause for each of the tests that is there."""
    return tuple([Code(test.code)] for test in tests if test)


def failing(test: Expr) -> Text:
    """Return the clause that a test does not hold."""
    return [Code(pysource.unparse(pysource.negated(test.tree)))]


def going_on_after(step: Step) -> tuple[Text, ...]:
    """Return what must hold for the next step to run, where this one may skip the rest."""
    if step.when and isinstance(step, _JUMPS):
        return (failing(step.when),)
    if isinstance(step, s.If) and not step.when:
        if _skips_the_rest(step.then):
            return (failing(step.condition),)
        if _skips_the_rest(step.otherwise):
            return holding(step.condition)
    return ()


def clause(conditions: Sequence[Text]) -> list[Span]:
    """Return what follows the number of a step: `, if a and b`."""
    if not conditions:
        return []
    others = ", among other conditions" if len(conditions) > _MOST else ""
    return [", if ", *separated(conditions[-_MOST:], " and "), others]


def _skips_the_rest(steps: Sequence[Step]) -> bool:
    return any(isinstance(step, _JUMPS) and step.when is None for step in steps)
