"""Rules between arguments: split into single conditions, and worded in flags."""

from collections.abc import Iterator

from argsmith.analysis.wording import complaint, join, predicate, qualifier, show
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument, ArgumentPath
from argsmith.model.commands import Command
from argsmith.model.values import ANYTHING, Json, ValueSchema


def split(constraint: v.Constraint) -> Iterator[v.Constraint]:
    """Yield constraints that together mean the same, each about one thing, for exact messages."""
    match constraint:
        case v.Types(names) if "object" in names:
            pass
        case v.Not(ValueSchema((v.AnyOf(options),))):
            yield from map(v.Not, options)
        case v.Dependent(name, then):
            for part in _split_consequence(then):
                yield v.Dependent(name, part)
        case v.Conditional(test, then, otherwise):
            for part in _split_consequence(then):
                yield v.Conditional(test, part, ANYTHING)
            for part in _split_consequence(otherwise):
                yield v.Conditional(test, ANYTHING, part)
        case _:
            yield constraint


def _split_consequence(value: ValueSchema) -> Iterator[ValueSchema]:
    """Yield the parts of a `then` or an `else`. A required key stays with its value's schema."""
    required = {key.name for key in value.all(v.HasKey)}
    with_schema = {member.name for member in value.all(v.Member)}
    for constraint in value.constraints:
        match constraint:
            case v.Member(name) if name in required:
                yield ValueSchema((v.HasKey(name), constraint))
            case v.HasKey(name) if name in with_schema:
                pass
            case _:
                for part in split(constraint):
                    yield ValueSchema((part,))


def branches(constraint: v.Constraint) -> tuple[ValueSchema, ...]:
    """Return the values inside a constraint that speak of the same object as it does."""
    match constraint:
        case v.Not(value) | v.Dependent(_, value):
            return (value,)
        case v.AnyOf(options) | v.OneOf(options):
            return options
        case v.Conditional(test, then, otherwise):
            return test, then, otherwise
    return ()


def participants(constraint: v.Constraint) -> Iterator[str]:
    """Yield the name of each argument and subcommand that a constraint speaks of."""
    if isinstance(constraint, v.HasKey | v.Member | v.Dependent):
        yield constraint.name
    for value in branches(constraint):
        for inner in value.constraints:
            yield from participants(inner)


def argument_paths(
    command: Command, schema: ValueSchema, *, values_only: bool = False
) -> list[ArgumentPath]:
    """Return the name of each argument and subcommand in a rule, after those of its commands.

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
        """Return a rule as its error prints it: `--loss-scale needs --amp`."""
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
                if others:
                    return f"{first} cannot be used with {join(others, 'and')}"
                return f"{first} cannot be used"
            case (v.Member(name, inner),):
                return self._member(name, inner)
        if value.types == ():
            return "this cannot be used"
        return f"give {self._facts(value)}"

    def _member(self, name: str, value: ValueSchema) -> str:
        member = self.command.members[name]
        label = self._label(name)
        if value.types == ():
            return f"{label} cannot be used"
        if isinstance(member, Command):
            return f"for {label}, {Sentences(member).rule(value)}"
        if member.section:
            return f"{label} must be {'off' if value.types == ('null',) else 'on'}"
        if len(value.constraints) == 1:
            return complaint(value.constraints[0], label)
        return f"{label} must {predicate(value)}"

    def _when(self, test: ValueSchema, then: ValueSchema) -> str:
        match test.constraints:
            case (v.Not(inner),):
                return self._unless(inner, then)
        first, *others = self._each_fact(test) or ["this command"]
        cause = f"{first} with {join(others, 'and')}" if others else first
        return self._follows(cause, then)

    def _unless(self, test: ValueSchema, then: ValueSchema) -> str:
        return f"unless you give {self._facts(test)}, {self.rule(then)}"

    def _follows(self, cause: str, then: ValueSchema) -> str:
        match then.constraints:
            case (v.Types(()),):
                return f"{cause} cannot be used"
            case (v.Not(inner),):
                return f"{cause} cannot be used with {self._facts_together(inner)}"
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
        options = [self._bracketed_facts(option) for option in possible] or ["nothing"]
        if isinstance(constraint, v.AnyOf) or len(options) == 1:
            return join(options, "or")
        if len(options) == 2:
            return f"either {join(options, 'or')}, but not both"
        return f"exactly one of {join(options, 'and')}"

    def _facts(self, value: ValueSchema) -> str:
        return _and(self._each_fact(value))

    def _bracketed_facts(self, value: ValueSchema) -> str:
        """Return the facts, in brackets if there are several."""
        facts = self._each_fact(value)
        return f"({_and(facts)})" if len(facts) > 1 else _and(facts)

    def _facts_together(self, value: ValueSchema) -> str:
        """Return the facts, after "both" or "all of" if there are several."""
        facts = self._each_fact(value)
        if len(facts) > 2:
            return f"all of {_and(facts)}"
        if len(facts) == 2:
            return f"both {_and(facts)}"
        return _and(facts)

    def _each_fact(self, value: ValueSchema) -> list[str]:
        """Return a phrase for each thing that is true of the command line where `value` holds."""
        required = {key.name for key in value.all(v.HasKey)}
        constrained = {member.name for member in value.all(v.Member) if member.schema.constraints}
        facts = []
        for constraint in value.constraints:
            match constraint:
                case v.HasKey(name) if name not in constrained:
                    facts.append(self._label(name))
                case v.Member(name, inner) if inner.types == ():
                    facts.append(_no(self._label(name)))
                case v.Member(name, inner) if inner.constraints:
                    setting = self._setting(name, inner)
                    if name not in required:
                        setting += f" (or {_no(self._label(name))})"
                    facts.append(setting)
                case v.Not(inner):
                    facts.append(_no(self._facts_together(inner)))
                case v.AnyOf() | v.OneOf():
                    options = self._options(constraint)
                    facts.append(f"({options})" if len(value.constraints) > 1 else options)
                case v.Dependent() | v.Conditional():
                    rule = self.rule(ValueSchema((constraint,)))
                    facts.append(f"flags such that ({rule})")
        return facts

    def _setting(self, name: str, value: ValueSchema) -> str:
        """Return a member with what its value must be: `--optimizer adam`, `--lr at most 1`."""
        member = self.command.members[name]
        label = self._label(name)
        if isinstance(member, Command):
            return f"{label} with {Sentences(member)._bracketed_facts(value)}"
        if member.section:
            return f"{label} null" if value.types == ("null",) else label
        only_lists_values = all(isinstance(c, v.Choices | v.Types) for c in value.constraints)
        if value.choices and only_lists_values:
            return _with_choices(member, value.choices)
        return f"{label} {qualifier(value)}"


def _with_choices(argument: Argument, choices: tuple[Json, ...]) -> str:
    """Return how to give the argument one of these values: `--amp`, `--no-amp`, `-O 1 or 2`."""
    if argument.const and argument.value_reader is None and len(choices) == 1:
        [choice] = choices
        if v.same(choice, argument.const.value):
            return argument.label
        if argument.negative_flags:
            return argument.negative_flags[0]
        if isinstance(argument.reader, r.Switch):
            return f"{argument.label}={show(choice)}"
    return f"{argument.label} {join(map(show, choices), 'or')}"


def _and(facts: list[str]) -> str:
    return join(facts, "and") if facts else "anything"


def _no(fact: str) -> str:
    """Return the opposite of a fact: `no --amp`, `not both --amp and --cpu`."""
    if fact.startswith(("both ", "all of ", "either ", "exactly ")):
        return f"not {fact}"
    return f"no {fact.removeprefix('the ')}"
