"""The plain `if` statements that enforce a command's constraints and rules."""

from collections.abc import Iterator
from dataclasses import dataclass

from argsmith.analysis.rules import argument_paths
from argsmith.analysis.samples import whole_reader
from argsmith.analysis.tree import guard_test
from argsmith.analysis.validation import accepts
from argsmith.analysis.wording import requirements
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Rule
from argsmith.model.values import ValueSchema
from argsmith.pysource import literal, quote
from argsmith.render.python import code, logic
from argsmith.render.python.conditions import Conditions
from argsmith.render.python.context import ModuleContext
from argsmith.render.python.logic import FALSE, TRUE, Test, all_of, compare, negate
from argsmith.render.python.shapes import Shape, Shapes, command_shape, narrowed
from argsmith.render.python.wrapping import Text


@dataclass(frozen=True)
class Failure:
    """One way in which a value can be wrong."""

    test: Test  # holds if it is
    requirement: str  # such as "must be at least 1"


@dataclass(frozen=True)
class Checks:
    """The body of a generator that takes `given` and yields a command's problems."""

    body: code.Block
    names: frozenset[str]  # the arguments whose own values it checks


def failures(
    context: ModuleContext, shapes: Shapes, schema: ValueSchema, subject: str, shape: Shape
) -> Iterator[Failure]:
    """Yield each way in which `subject` can fail. A test may rely on those before it."""
    conditions = Conditions(context, shapes, trusting=True)
    seen = {TRUE}
    for asked, requirement in requirements(schema):
        test = conditions.schema(asked, subject, shape)
        if test not in seen:
            seen.add(test)
            yield Failure(negate(test), requirement)
        shape = narrowed(shape, asked.constraints[0])


def guarded(context: ModuleContext, test: Test, statement: code.Statement) -> code.Statement:
    """Return the statement under an `if`, unless the test always holds."""
    if test == TRUE:
        return statement
    context.use_modules(logic.modules(test))
    return code.when(logic.source(test), statement)


def command_checks(context: ModuleContext, shapes: Shapes, command: Command) -> Checks:
    """Return the checks of a command: of the values first, and then of the rules."""
    body: list[code.Statement] = []
    names = set()
    conditions = Conditions(context, shapes, trusting=False)
    for argument in command.arguments:
        if not argument.stores or argument.section:
            continue
        in_variant = TRUE
        if len(command.namesakes[argument.name]) > 1:
            wanted = guard_test(argument.variants)
            in_variant = conditions.schema(wanted, "given", command_shape(command))
        if branches := _value_branches(context, shapes, argument, in_variant):
            body.append(code.If(branches, plain=True))
            names.add(argument.name)
    for rule in command.rules:
        test = conditions.schema(rule.schema, "given", command_shape(command))
        if test != TRUE:
            at_fault = [quote(path) for path in _at_fault(command, rule)]
            if rule.giving_way:
                at_fault.append(f"giving_way={literal(list(rule.giving_way))}")
            head = f"yield {context.helper('_Problem')}"
            report = code.Call(head, (Text.of(rule.text), *at_fault))
            body.append(guarded(context, negate(test), report))
    return Checks(tuple(body), frozenset(names))


def _at_fault(command: Command, rule: Rule) -> list[str]:
    """Return the dotted paths in a rule, with the one that sets it off first."""
    paths = [".".join(path) for path in argument_paths(command, rule.schema)]
    has_trigger = isinstance(rule.schema.constraints[0], v.Dependent | v.Conditional)
    return paths if has_trigger else paths[::-1]  # of equals, the last comes too late


def _value_branches(
    context: ModuleContext, shapes: Shapes, argument: Argument, in_variant: Test
) -> tuple[code.Branch, ...]:
    key = quote(argument.name)
    subject = f"given[{key}]"
    applies = all_of(compare(key, "in", "given"), in_variant, _is_not_the_const(argument, subject))
    schema = argument.schema
    if shapes.has_other_sources:  # there `nargs` has no say
        schema += argument.word_count_schema
    of_records = v.ANYTHING
    if _is_list_of_records(argument):  # each of which gets an error of its own
        leaves = [leaf for whole in schema.constraints for leaf in v.leaves(whole)]
        of_items = [leaf for leaf in leaves if isinstance(leaf, v.Items) and leaf.start == 0]
        schema = ValueSchema(tuple(leaf for leaf in leaves if leaf not in of_items))
        of_records = sum((leaf.schema for leaf in of_items), v.ANYTHING)
    found = failures(context, shapes, schema, subject, shapes.of_argument(argument))
    branches = _reports(context, found, applies, key)
    found = failures(context, shapes, of_records, "record", Shape())
    if inner := _reports(context, found, TRUE, key, "index"):
        loop = code.For("index, record", f"enumerate({subject} or ())", (code.If(inner),))
        branches += (code.Branch(logic.source(applies), (loop,)),)
    return branches


def _reports(
    context: ModuleContext, found: Iterator[Failure], applies: Test, key: str, *details: str
) -> tuple[code.Branch, ...]:
    """Return a branch that yields a problem for each of the failures."""
    branches = []
    for failure in found:
        test = all_of(applies, failure.test)
        if test != FALSE:
            context.use_modules(logic.modules(test))
            head = f"yield {context.helper('_bad_value')}"
            report = code.Call(head, (key, Text.of(failure.requirement), *details), plain=True)
            branches.append(code.Branch(logic.source(test), (report,)))
    return tuple(branches)


def _is_list_of_records(argument: Argument) -> bool:
    reader = whole_reader(argument)
    return isinstance(reader, r.ItemsReader) and isinstance(reader.parts[-1], r.RecordReader)


def _is_not_the_const(argument: Argument, subject: str) -> Test:
    """Return a test that exempts what a flag stores when it stands alone, as a word would be."""
    const = argument.const.value if argument.const else None
    is_bare = argument.may_stand_alone and isinstance(argument.reader, r.Store)
    if not is_bare or accepts(argument.schema, const):
        return TRUE
    is_singleton = v.type_of(const) in ("null", "boolean")
    return compare(subject, "is not" if is_singleton else "!=", literal(const))
