"""Rules between arguments: split into single conditions, and worded in flags."""

from collections.abc import Callable, Iterator

from argsmith.analysis.wording import complaint, join, predicate, qualifier, show
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import ArgumentPath
from argsmith.model.commands import Command
from argsmith.model.values import ANYTHING, ValueSchema


def split(constraint: v.Constraint) -> Iterator[v.Constraint]:
    """Constraints that together mean the same, each about one thing, for exact messages."""

    def each(
        value: ValueSchema, wrap: Callable[[ValueSchema], v.Constraint]
    ) -> Iterator[v.Constraint]:
        needed = {c.name for c in value.all(v.HasKey)}
        valued = {c.name for c in value.all(v.Member)} & needed
        for inner in value.constraints:
            if isinstance(inner, v.Member) and inner.name in valued:
                yield wrap(ValueSchema((v.HasKey(inner.name), inner)))
            elif not (isinstance(inner, v.HasKey) and inner.name in valued):
                yield from (wrap(ValueSchema((part,))) for part in split(inner))

    match constraint:
        case v.Types(names) if "object" in names:
            pass
        case v.Not(ValueSchema((v.AnyOf(options),))):
            yield from map(v.Not, options)
        case v.Dependent(name, then):
            yield from each(then, lambda part: v.Dependent(name, part))
        case v.Conditional(test, then, otherwise):
            yield from each(then, lambda part: v.Conditional(test, part, ANYTHING))
            yield from each(otherwise, lambda part: v.Conditional(test, ANYTHING, part))
        case _:
            yield constraint


def branches(constraint: v.Constraint) -> tuple[ValueSchema, ...]:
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


def argument_paths(
    command: Command, schema: ValueSchema, *, values_only: bool = False
) -> list[ArgumentPath]:
    """Return the path of each argument and subcommand in a rule, also below a subcommand.

    With `values_only`, leave out those of which the rule asks only whether they were given.
    """
    found: list[ArgumentPath] = []
    for constraint in schema.constraints:
        if isinstance(constraint, v.HasKey | v.Dependent) and not values_only:
            found.append((constraint.name,))
        if isinstance(constraint, v.Member):
            found.append((constraint.name,))
            member = command.members[constraint.name]
            if isinstance(member, Command):
                below = argument_paths(member, constraint.schema, values_only=values_only)
                found += [(member.name, *path) for path in below]
        for branch in branches(constraint):
            found += argument_paths(command, branch, values_only=values_only)
    return list(dict.fromkeys(found))


class Sentences:
    """Words the rules of one command."""

    def __init__(self, command: Command) -> None:
        self.command = command

    def rule(self, value: ValueSchema) -> str:
        match value.constraints:
            case (v.Dependent(name, then),):
                return self._follows(self._label(name), then)
            case (v.Conditional(test, then, otherwise),) if not otherwise.constraints:
                return self._when(test, then)
            case (v.Conditional(test, then, otherwise),) if not then.constraints:
                return self._unless(test, otherwise)
            case (v.Conditional(test, then, otherwise),):
                return f"{self._when(test, then)}; otherwise {self.rule(otherwise)}"
            case (v.Not(inner),):
                first, *others = self._each_fact(inner) or ["this command"]
                suffix = f" with {join(others, 'and')}" if others else ""
                return f"{first} cannot be used{suffix}"
            case (v.Member(name, inner),):
                return self._member(name, inner)
        return "this cannot be used" if value.types == () else f"give {self._facts(value)}"

    def _member(self, name: str, value: ValueSchema) -> str:
        member, label = self.command.members[name], self._label(name)
        if value.types == ():
            return f"{label} cannot be used"
        if isinstance(member, Command):
            return f"for {label}, {Sentences(member).rule(value)}"
        if len(value.constraints) == 1:
            return complaint(value.constraints[0], label)
        return f"{label} must {predicate(value)}"

    def _when(self, test: ValueSchema, then: ValueSchema) -> str:
        match test.constraints:
            case (v.Not(inner),):
                return self._unless(inner, then)
        first, *others = self._each_fact(test) or ["this command"]
        return self._follows(f"{first} with {join(others, 'and')}" if others else first, then)

    def _unless(self, test: ValueSchema, then: ValueSchema) -> str:
        return f"unless you give {self._facts(test)}, {self.rule(then)}"

    def _follows(self, cause: str, then: ValueSchema) -> str:
        match then.constraints:
            case (v.Types(()),):
                return f"{cause} cannot be used"
            case (v.Not(inner),):
                return f"{cause} cannot be used with {self._facts(inner, both=True)}"
            case (v.Member(name, inner),) if inner.types == ():
                return f"{cause} cannot be used with {self._label(name)}"
            case (v.Member() | v.Dependent() | v.Conditional(),):
                return f"with {cause}, {self.rule(then)}"
        return f"{cause} needs {self._facts(then)}"

    def _label(self, name: str) -> str:
        member = self.command.members[name]
        return f"the {name} command" if isinstance(member, Command) else member.label

    def _options(self, constraint: v.AnyOf | v.OneOf) -> str:
        possible = [option for option in constraint.options if option.types != ()]
        options = [self._facts(option, nested=True) for option in possible] or ["nothing"]
        if isinstance(constraint, v.AnyOf) or len(options) == 1:
            return join(options, "or")
        if len(options) == 2:
            return f"either {join(options, 'or')}, but not both"
        return f"exactly one of {join(options, 'and')}"

    def _facts(self, value: ValueSchema, *, nested: bool = False, both: bool = False) -> str:
        facts = self._each_fact(value) or ["anything"]
        text = join(facts, "and")
        if both and facts[1:]:
            return f"{'all of' if facts[2:] else 'both'} {text}"
        return f"({text})" if nested and facts[1:] else text

    def _each_fact(self, value: ValueSchema) -> list[str]:
        """A phrase for each thing that is true of the command line where `value` holds."""
        needed = {c.name for c in value.all(v.HasKey)}
        valued = {c.name for c in value.all(v.Member) if c.schema.constraints}
        facts = []
        for constraint in value.constraints:
            match constraint:
                case v.HasKey(name) if name not in valued:
                    facts.append(self._label(name))
                case v.Member(name, inner) if inner.types == ():
                    facts.append(_no(self._label(name)))
                case v.Member(name, inner) if inner.constraints:
                    absent = "" if name in needed else f" (or {_no(self._label(name))})"
                    facts.append(self._setting(name, inner) + absent)
                case v.Not(inner):
                    facts.append(_no(self._facts(inner, both=True)))
                case v.AnyOf() | v.OneOf():
                    options = self._options(constraint)
                    facts.append(f"({options})" if value.constraints[1:] else options)
                case v.Dependent() | v.Conditional():
                    facts.append(f"flags such that ({self.rule(ValueSchema((constraint,)))})")
        return facts

    def _setting(self, name: str, value: ValueSchema) -> str:
        """`--amp`, `--optimizer adam`, `--lr at most 1`."""
        member, label = self.command.members[name], self._label(name)
        if isinstance(member, Command):
            return f"{label} with {Sentences(member)._facts(value, nested=True)}"
        if value.choices and all(isinstance(c, v.Choices | v.Types) for c in value.constraints):
            if member.const and member.value_reader is None and len(value.choices) == 1:
                if v.same(value.choices[0], member.const.value):
                    return label
                if isinstance(member.reader, r.Switch):
                    return (*member.negative_flags, f"{label}={show(value.choices[0])}")[0]
            return f"{label} {join(map(show, value.choices), 'or')}"
        return f"{label} {qualifier(value)}"


def _no(fact: str) -> str:
    if fact.startswith(("both ", "all of ", "either ", "exactly ")):
        return f"not {fact}"
    return f"no {fact.removeprefix('the ')}"
