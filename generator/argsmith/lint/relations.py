"""Rules about a schema's own rules, which see what was given and never a default."""

import json
from collections.abc import Iterator

from argsmith.analysis.rules import branches, participants
from argsmith.analysis.samples import combinations, facets, samples, tests_of
from argsmith.analysis.tree import candidates
from argsmith.analysis.validation import accepts
from argsmith.analysis.wording import show
from argsmith.lint.rule import Finding, Subject, is_selector, rule
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Rule
from argsmith.model.readers import Switch
from argsmith.model.values import Json, ValueSchema


@rule("""
      "properties": {"amp": {"type": "boolean"}, "scale": {"type": "number"}},
    - "dependentRequired": {"scale": ["amp"]}
    + "dependentSchemas": {"scale": {"required": ["amp"], "properties": {"amp": {"const": true}}}}
""")
def presence_of_boolean(subject: Subject) -> Iterator[Finding]:
    """`false` counts as supplied. A rule that only asks whether a boolean is there treats
    `--amp=false`, `--no-amp` and `amp: false` in a config file like `--amp`.
    """
    for relation, argument in _arguments_in_rules(subject.command):
        name, key = argument.name, json.dumps(argument.key)
        asked = any(
            isinstance(constraint, v.HasKey | v.Dependent) and constraint.name == name
            for part in facets(relation.schema)
            for constraint in part.constraints
        )
        if asked and _takes_both(subject, argument) and not tests_of(name, relation.schema):
            yield Finding(
                f"this rule asks whether `{argument.label}` is given, and false counts as given",
                relation.location,
                f'test its value too: `"properties": {{{key}: {{"const": true}}}}` '
                "beside `required`",
                relation.nolint | argument.nolint,
            )


@rule("""
      "properties": {
        "optimizer": {"enum": ["sgd", "adam"], "default": "sgd"},
        "beta": {"type": "number"}
      },
    - "if": {"properties": {"optimizer": {"const": "adam"}}},
    + "if": {"properties": {"optimizer": {"const": "adam"}}, "required": ["optimizer"]},
      "then": {"required": ["beta"]}
""")
def if_on_default(subject: Subject) -> Iterator[Finding]:
    """An `if` does not see defaults. This warns where that matters: leaving the flag out takes
    one branch, and typing its default takes the other.
    """
    use_a_step = "use a `require` step, which sees defaults"
    for relation, argument, test in _tests_of_optional_values(subject.command):
        label = argument.label
        default = argument.default.value if argument.default else None
        passes = None if default is None else _differs(subject.command, test, argument, default)
        if argument.default_expr:
            message, fix = f"this `if` does not see the computed default of `{label}`", use_a_step
        elif passes is None:
            continue
        elif argument.has_secret_default:
            message, fix = f"this `if` does not see the secret default of `{label}`", use_a_step
        elif passes:
            message = (
                f"this `if` holds without `{label}`, but fails for its default, `{show(default)}`"
            )
            fix = f'add `"required": [{json.dumps(argument.key)}]` to the `if`, or {use_a_step}'
        else:
            message = (
                f"this `if` fails without `{label}`, but holds for its default, `{show(default)}`"
            )
            fix = f"take `{argument.key}` out of the `required` of the `if`, or {use_a_step}"
        yield Finding(message, relation.location, fix, relation.nolint | argument.nolint)


@rule("""
      "properties": {"schedule": {"enum": ["step", "cosine"]}, "period": {"type": "integer"}},
    - "if": {"properties": {"schedule": {"const": "step"}}},
    + "if": {"properties": {"schedule": {"const": "step"}}, "required": ["schedule"]},
      "then": {"required": ["period"]}
""")
def if_on_absent(subject: Subject) -> Iterator[Finding]:
    """An absent argument satisfies `properties`, so `then` applies to a command line that never
    names it.
    """
    for relation, argument, test in _tests_of_optional_values(subject.command):
        has_default = argument.default_expr or (
            argument.default and argument.default.value is not None
        )
        if not has_default and _differs(subject.command, test, argument, None):
            yield Finding(
                f"this `if` also holds when `{argument.label}` is left out",
                relation.location,
                f'add `"required": [{json.dumps(argument.key)}]` to the `if`',
                relation.nolint | argument.nolint,
            )


def _arguments_in_rules(command: Command) -> Iterator[tuple[Rule, Argument]]:
    """Yield each rule's arguments, but for those that count as given wherever they exist."""
    for relation in command.rules:
        picked = _variants_asked_for(relation.schema)
        for name in relation.names:
            for argument in candidates(command, name, picked):
                is_implied = argument.section or is_selector(command, argument)
                if not (is_implied or argument.required_if_present):
                    yield relation, argument


def _variants_asked_for(schema: ValueSchema) -> dict[str, Json]:
    """Return the values without which a rule says nothing, such as the variant that it is in."""
    found: dict[str, Json] = {}
    for condition in schema.all(v.Conditional):
        if not condition.otherwise.constraints:
            for member in condition.test.all(v.Member):
                if member.schema.choices and len(member.schema.choices) == 1:
                    found[member.name] = member.schema.choices[0]
    return found


def _takes_both(subject: Subject, argument: Argument) -> bool:
    """Return whether a user can give it as true and as false."""
    if set(argument.schema.types or ()) - {"null"} != {"boolean"}:
        return False
    if not (accepts(argument.schema, True) and accepts(argument.schema, False)):
        return False
    by_flag = argument.value_reader or argument.negative_flags
    by_suffix = subject.command.modern and isinstance(argument.reader, Switch)
    return bool(by_flag or by_suffix or argument.env or subject.reads_config)


def _tests_of_optional_values(command: Command) -> Iterator[tuple[Rule, Argument, ValueSchema]]:
    """Yield each `if` that looks at the value of an argument that may be absent there."""
    for relation, argument in _arguments_in_rules(command):
        if not argument.required:
            for test in _tests(relation.schema, argument.name):
                if tests_of(argument.name, test):
                    yield relation, argument, test


def _tests(schema: ValueSchema, name: str) -> Iterator[ValueSchema]:
    """Yield each `if`, except in places that are reached only when `name` is given."""
    if v.HasKey(name) in schema.constraints:
        return
    for constraint in schema.constraints:
        match constraint:
            case v.Dependent(trigger) if trigger == name:
                pass
            case v.Conditional(test, then, otherwise):
                yield test
                if v.HasKey(name) not in test.constraints:
                    yield from _tests(then, name)
                yield from _tests(otherwise, name)
            case _:
                for inner in branches(constraint):
                    yield from _tests(inner, name)


def _differs(command: Command, test: ValueSchema, argument: Argument, value: Json) -> bool | None:
    """Return the test's result without the argument if `value` can change it, or else None."""
    others: dict[str, list[Json]] = {}
    for constraint in test.constraints:
        for name in participants(constraint):
            if isinstance(command.members.get(name), Command):
                others[name] = [{}]
            for other in command.namesakes.get(name, ()):
                if name != argument.name and not other.excludes(argument):
                    values = samples(other.schema, *tests_of(name, test))
                    others[name] = [*others.get(name, ()), *values]
    for given in combinations(others):
        without = accepts(test, given)
        if without != accepts(test, given | {argument.name: value}):
            return without
    return None


RULES = (presence_of_boolean, if_on_default, if_on_absent)
