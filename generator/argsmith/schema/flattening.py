"""A rule that reaches into sections, turned into one about the flat object of given values."""

from argsmith.analysis.tree import guard_test
from argsmith.analysis.validation import accepts
from argsmith.model import values as v
from argsmith.model.arguments import Argument, Guard
from argsmith.model.commands import Command
from argsmith.model.values import ANYTHING, NOTHING, ValueSchema


class Flattener:
    """Rewrites what a rule says of a command or, with a `prefix`, of a section that is on."""

    def __init__(self, command: Command, prefix: str = "") -> None:
        self.command = command
        self.prefix = prefix  # ends in a dot

    def schema(self, schema: ValueSchema) -> ValueSchema:
        return ValueSchema(tuple(new for old in schema.constraints for new in self.constraint(old)))

    def constraint(self, constraint: v.Constraint) -> tuple[v.Constraint, ...]:
        """Return the constraints that together say the same."""
        match constraint:
            case v.HasKey(key):
                name = self.prefix + key
                return () if self._is_always_given(name) else (v.HasKey(name),)
            case v.Dependent(key, then):
                name, inner = self.prefix + key, self.schema(then)
                if self._is_always_given(name):
                    return inner.constraints
                return (v.Dependent(name, inner),)
            case v.Member(key, schema):
                return self._member(self.prefix + key, schema)
            case v.Not(inner):
                return (v.Not(self.schema(inner)),)
            case v.AnyOf(options) | v.OneOf(options):
                return (type(constraint)(tuple(map(self.schema, options))),)
            case v.Conditional(test, then, otherwise):
                return (v.Conditional(*map(self.schema, (test, then, otherwise))),)
            case v.Types() | v.Choices() if self.prefix:
                return () if accepts(ValueSchema((constraint,)), {}) else NOTHING.constraints
        return (constraint,)

    def _is_always_given(self, name: str) -> bool:
        """Return whether it is a section that is on wherever the object around it is."""
        member = self.command.members[name]
        if not isinstance(member, Argument) or not member.section or member.schema.is_nullable:
            return False
        return not any(f"{guard.section}." == self.prefix for guard in member.variants)

    def _member(self, name: str, schema: ValueSchema) -> tuple[v.Constraint, ...]:
        member = self.command.members[name]
        if isinstance(member, Command):
            return (v.Member(name, Flattener(member).schema(schema)),)
        if not member.section:
            return (v.Member(name, schema),)
        inner = Flattener(self.command, f"{name}.").schema(schema)
        if self._is_always_given(name):
            return inner.constraints
        may_be_on = inner.types != ()
        may_be_off = accepts(schema, None) or not member.schema.is_nullable
        found: list[v.Constraint] = []
        if not may_be_on:
            states: tuple[v.JsonType, ...] = ("null",) if may_be_off else ()
            return (v.Member(name, ValueSchema((v.Types(states),))),)
        if not may_be_off:
            found.append(v.Member(name, ValueSchema((v.Types(("object",)),))))
        if accepts(inner, {}):  # and so wherever it is off
            return (*found, *inner.constraints)
        return (*found, v.Conditional(guard_test((Guard(name),)), inner, ANYTHING))
