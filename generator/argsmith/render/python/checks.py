"""The plain `if` statements that enforce a command's constraints and rules."""

from collections.abc import Iterator

from argsmith.analysis.rules import branches
from argsmith.analysis.validation import accepts
from argsmith.analysis.wording import complaint, exact_size
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.values import ValueSchema
from argsmith.pysource import literal, quote
from argsmith.render.python import layout, logic
from argsmith.render.python.conditions import Conditions, command_shape, narrowed
from argsmith.render.python.context import Context
from argsmith.render.python.layout import Lines, Text
from argsmith.render.python.logic import TRUE, Test, all_of, compare, negate
from argsmith.render.python.shapes import Shape, Shapes


def refuse(failure: Test, exception: str, arguments: list[str | Text]) -> Lines:
    if failure == TRUE:
        return layout.call(f"raise {exception}", arguments, 1)
    return [
        f"if {logic.code(failure)}:",
        *layout.indent(layout.call(f"raise {exception}", arguments, 2)),
    ]


def failures(
    context: Context, shapes: Shapes, value: ValueSchema, x: str, shape: Shape
) -> Iterator[tuple[Test, str]]:
    """Each way in which `x` can fail, with what it must be. Each may rely on those before."""
    conditions = Conditions(context, shapes, trusting=True)
    seen = set()
    for constraint in (leaf for whole in value.constraints for leaf in v.leaves(whole)):
        test = conditions.constraint(constraint, x, shape)
        text = complaint(constraint)
        if isinstance(constraint, v.Size) and len({*value.size(constraint.of)}) == 1:
            sizes = ValueSchema(tuple(c for c in value.all(v.Size) if c.of == constraint.of))
            test, text = conditions.value(sizes, x, shape), exact_size(constraint.of, value)
        if test != TRUE and test not in seen:
            seen.add(test)
            yield negate(conditions.kept(test)), text
        shape = narrowed(shape, constraint)


def command_checks(context: Context, shapes: Shapes, command: Command) -> Lines:
    """The body of a function of `given`: values first, then rules."""
    lines: Lines = []
    for argument in command.arguments:
        if argument.stores:
            lines += _value_checks(context, shapes, argument)
    conditions = Conditions(context, shapes, trusting=False)
    for rule in command.rules:
        test = conditions.value(rule.schema, "given", command_shape(command))
        if test != TRUE:
            failure = negate(conditions.kept(test))
            lines += refuse(failure, context.helper("_UsageError"), [Text.of(rule.text)])
    return lines


def _value_checks(context: Context, shapes: Shapes, argument: Argument) -> Lines:
    label, value = quote(argument.label), argument.schema
    x = f"given[{label}]"
    applies: list[Test] = [compare(label, "in", "given")]
    const = argument.const.value if argument.const else None
    bare = argument.nargs == "?" and argument.action == "store" and not argument.positional
    if bare and not accepts(value, const):  # the flag alone stands for this, as a word would
        applies.append(
            compare(
                x, "is not" if v.type_of(const) in ("null", "boolean") else "!=", literal(const)
            )
        )
    if shapes.settings and argument.takes_many and argument.action == "store":
        least, most = argument.word_count
        value += ValueSchema(
            (v.Size("array", ">=", least),) if least > value.size("array")[0] else ()
        )
        value += ValueSchema((v.Size("array", "<=", most),) if most else ())
    lines: Lines = []
    for failure, text in failures(context, shapes, value, x, shapes.of_argument(argument)):
        if (test := all_of(*applies, failure)) != logic.FALSE:
            if argument.secrets:
                message = Text.of(f"argument {argument.label}: {text}")
                lines += refuse(test, context.helper("_UsageError"), [message])
            else:
                lines += refuse(test, context.helper("_bad_value"), ["given", label, Text.of(text)])
    return lines


def text_labels(command: Command, ancestors: tuple[Command, ...]) -> tuple[str, ...]:
    """The arguments whose checks need the words, as a converter has replaced the values."""
    rules = [
        c for owner in (*ancestors, command) for r in owner.rules for c in r.schema.constraints
    ]
    inspected = {name for constraint in rules for name in _inspected(constraint)}
    return tuple(
        argument.label
        for argument in command.arguments
        if argument.value_reader and argument.value_reader.checks_text
        if argument.name in inspected
        or (
            (argument.takes_many or argument.action == "append")
            and any(v.looks_at_items(c, jointly=True) for c in argument.schema.constraints)
        )
    )


def _inspected(constraint: v.Constraint) -> Iterator[str]:
    inner = branches(constraint)
    if isinstance(constraint, v.Member):
        yield constraint.name
        inner = (constraint.schema,)
    yield from (name for value in inner for c in value.constraints for name in _inspected(c))
