"""Rules between arguments: split into single conditions, and worded in flags."""

from collections.abc import Callable, Iterator

from argsmith.model import values as v
from argsmith.model.commands import Command
from argsmith.model.values import ANYTHING, Value
from argsmith.model.wording import join, predicate, show


def split(constraint: v.Constraint) -> Iterator[v.Constraint]:
    """Constraints that together mean the same, each about one thing, for exact messages."""

    def each(value: Value, wrap: Callable[[Value], v.Constraint]) -> Iterator[v.Constraint]:
        needed = {c.name for c in value.all(v.HasKey)}
        valued = {c.name for c in value.all(v.Member)} & needed
        for inner in value.constraints:
            if isinstance(inner, v.Member) and inner.name in valued:
                yield wrap(Value((v.HasKey(inner.name), inner)))
            elif not (isinstance(inner, v.HasKey) and inner.name in valued):
                yield from (wrap(Value((part,))) for part in split(inner))

    match constraint:
        case v.Types(names) if "object" in names:
            pass
        case v.Dependent(name, then):
            yield from each(then, lambda part: v.Dependent(name, part))
        case v.Conditional(test, then, otherwise):
            yield from each(then, lambda part: v.Conditional(test, part, ANYTHING))
            yield from each(otherwise, lambda part: v.Conditional(test, ANYTHING, part))
        case _:
            yield constraint


def branches(constraint: v.Constraint) -> tuple[Value, ...]:
    """The values inside a constraint that speak of the same object as it does."""
    match constraint:
        case v.Not(value) | v.Dependent(_, value):
            return (value,)
        case v.AnyOf(options) | v.OneOf(options):
            return options
        case v.Conditional(test, then, otherwise):
            return test, then, otherwise
    return ()


def participants(constraint: v.Constraint) -> Iterator[str]:
    if isinstance(constraint, v.HasKey | v.Member | v.Dependent):
        yield constraint.name
    for value in branches(constraint):
        for inner in value.constraints:
            yield from participants(inner)


class Sentences:
    """Words the rules of one command."""

    def __init__(self, command: Command) -> None:
        self.command = command

    def rule(self, value: Value) -> str:
        match value.constraints:
            case (v.Dependent(name, then),):
                return self._follows(self._label(name), then)
            case (v.Conditional(test, then, otherwise),) if not otherwise.constraints:
                return self._when(test, then)
            case (v.Conditional(test, then, otherwise),) if not then.constraints:
                return f"without {self._facts(test, nested=True)}, {self.rule(otherwise)}"
            case (v.Not(inner),):
                first, *others = self._each_fact(inner) or ["this command"]
                suffix = f" with {join(others, 'and')}" if others else ""
                return f"{first} cannot be used{suffix}"
            case (v.AnyOf(options),):
                return f"give {self._options(options)}"
            case (v.OneOf(options),):
                return f"give exactly one of {self._options(options)}"
            case (v.Member(name, inner),) if inner.types == ():
                return f"{self._label(name)} cannot be used"
            case (v.Member(name, inner),) if isinstance(sub := self.command.members[name], Command):
                return f"for {name}, {Sentences(sub).rule(inner)}"
            case (v.Member(name, inner),):
                return f"{self._label(name)} must {predicate(inner)}"
        return "this cannot be used" if value.types == () else f"give {self._facts(value)}"

    def _when(self, test: Value, then: Value) -> str:
        if [type(c) for c in test.constraints] == [v.Not]:
            return (
                f"without {self._facts(test.all(v.Not)[0].value, nested=True)}, {self.rule(then)}"
            )
        return self._follows(" with ".join(self._each_fact(test)) or "this command", then)

    def _follows(self, cause: str, then: Value) -> str:
        match then.constraints:
            case (v.Types(()),):
                return f"{cause} cannot be used"
            case (v.Not(inner),):
                return f"{cause} cannot be used with {self._facts(inner)}"
            case (v.Member(name, inner),) if inner.types == ():
                return f"{cause} cannot be used with {self._label(name)}"
            case (v.Member() | v.Dependent() | v.Conditional(),):
                return f"with {cause}, {self.rule(then)}"
        return f"{cause} needs {self._facts(then)}"

    def _label(self, name: str) -> str:
        member = self.command.members[name]
        return name if isinstance(member, Command) else member.label

    def _options(self, options: tuple[Value, ...]) -> str:
        return join([self._facts(option, nested=True) for option in options], "or")

    def _facts(self, value: Value, *, nested: bool = False) -> str:
        facts = self._each_fact(value) or ["anything"]
        return f"({join(facts, 'and')})" if nested and facts[1:] else join(facts, "and")

    def _each_fact(self, value: Value) -> list[str]:
        """A phrase for each thing that is true of the command line where `value` holds."""
        needed = {c.name for c in value.all(v.HasKey)}
        valued = {c.name for c in value.all(v.Member) if c.value.constraints}
        facts = []
        for constraint in value.constraints:
            match constraint:
                case v.HasKey(name) if name not in valued:
                    facts.append(self._label(name))
                case v.Member(name, inner) if inner.types == ():
                    facts.append(f"no {self._label(name)}")
                case v.Member(name, inner) if inner.constraints:
                    absent = "" if name in needed else f" (or no {self._label(name)})"
                    facts.append(self._setting(name, inner) + absent)
                case v.Not(inner):
                    facts.append(f"no {self._facts(inner, nested=True)}")
                case v.AnyOf(options):
                    facts.append(self._options(options))
                case v.OneOf(options):
                    facts.append(f"exactly one of {self._options(options)}")
                case v.Dependent() | v.Conditional():
                    facts += [f"({self.rule(Value((part,)))})" for part in split(constraint)]
        return facts

    def _setting(self, name: str, value: Value) -> str:
        """`--amp`, `--optimizer adam`, `--lr at most 1`."""
        member, label = self.command.members[name], self._label(name)
        if isinstance(member, Command):
            return f"{name} with {Sentences(member)._facts(value, nested=True)}"
        if value.choices and all(isinstance(c, v.Choices | v.Types) for c in value.constraints):
            if member.const and member.word is None and len(value.choices) == 1:
                if v.same(value.choices[0], member.const.value):
                    return label
                return (*member.negative_flags, f"{label}=false")[0]
            return f"{label} {join(map(show, value.choices), 'or')}"
        phrase = predicate(value)
        return f"{label} {phrase[3:]}" if phrase.startswith("be ") else f"{label} set to {phrase}"
