"""A constraint of the model, as a Python condition.

Throughout, `subject` is the source of the value that is tested, `shape` is what is already known
of it, and `depth` counts the schemas around the one at hand.
"""

from dataclasses import replace

from argsmith.analysis.validation import holds
from argsmith.model import values as v
from argsmith.model.commands import Command
from argsmith.model.values import Json, JsonType, ValueSchema
from argsmith.pysource import literal, quote
from argsmith.render.python import code, logic
from argsmith.render.python.context import ModuleContext
from argsmith.render.python.logic import FALSE, TRUE, Test, all_of, any_of, compare, implies, negate
from argsmith.render.python.shapes import NUMERIC, Shape, Shapes, command_shape, narrowed

_INLINE_DEPTH = 3  # anything deeper gets a function of its own
_CLASSES = {"boolean": "bool", "string": "str", "array": "list", "object": "dict"}


class Conditions:
    """Writes tests. With `trusting`, a value that its converter has checked is not tested again."""

    def __init__(self, context: ModuleContext, shapes: Shapes, *, trusting: bool) -> None:
        self.context = context
        self.shapes = shapes
        self.trusting = trusting

    def schema(self, schema: ValueSchema, subject: str, shape: Shape, depth: int = 0) -> Test:
        """Return the test that a value meets all the constraints of a schema."""
        if depth > _INLINE_DEPTH and schema.constraints:
            return self._through_a_function(schema, subject, shape)
        tests = []
        for constraint in schema.constraints:
            tests.append(self.constraint(constraint, subject, shape, depth))
            shape = narrowed(shape, constraint)
        return all_of(*tests)

    def constraint(
        self, constraint: v.Constraint, subject: str, shape: Shape, depth: int = 0
    ) -> Test:
        """Return the test that a value meets one constraint."""
        if self._is_certain(constraint, shape):
            return TRUE
        match constraint:
            case v.Types(names):
                return self._has_type(names, subject, shape)
            case v.Choices(choices):
                possible = tuple(choice for choice in choices if _may_be(shape, choice))
                return self._is_among(possible, subject, shape) if possible else FALSE
            case v.Not() | v.AnyOf() | v.OneOf() | v.Conditional():
                return self._combination(constraint, subject, shape, depth + 1)
        kind = _applies_to(constraint)
        guard = self._has_type((kind,), subject, shape)
        if guard == FALSE:
            return TRUE
        shape = narrowed(shape, v.Types((kind,)))
        if isinstance(constraint, v.Size):
            test: Test = compare(f"len({subject})", constraint.operator, str(constraint.limit))
        elif kind == "object":
            test = self._of_object(constraint, subject, shape, depth + 1)
        elif kind == "array":
            test = self._of_array(constraint, subject, shape, depth + 1)
        else:
            test = self._of_scalar(constraint, subject, shape)
        return implies(guard, test)

    def _through_a_function(self, schema: ValueSchema, subject: str, shape: Shape) -> Test:
        test = self.schema(schema, "value", shape)
        if test in (TRUE, FALSE):
            return test
        self.context.use_modules(logic.modules(test))
        body = (code.Line(f"return {logic.source(test)}"),)
        name = self.context.function("_fits", "value: Any", "Any", body)
        return logic.predicate(f"{name}({subject})")

    def _is_certain(self, constraint: v.Constraint, shape: Shape) -> bool:
        if self.trusting and shape.checked:
            return True
        if isinstance(constraint, v.Size) and shape.has_size(constraint):
            return True
        return bool(shape.values) and all(holds(constraint, each) for each in shape.values or ())

    def _combination(
        self,
        constraint: v.Not | v.AnyOf | v.OneOf | v.Conditional,
        subject: str,
        shape: Shape,
        depth: int,
    ) -> Test:
        # A converter knows the items of a list's one possible form, but of no other branch.
        trusting = self.trusting and v.has_one_list_form(constraint)
        branches = Conditions(self.context, self.shapes, trusting=trusting)

        def branch(schema: ValueSchema, known: ValueSchema = v.ANYTHING) -> Test:
            inner = shape
            for each in known.constraints:
                inner = narrowed(inner, each)
            return branches.schema(schema, subject, inner, depth)

        match constraint:
            case v.Not(schema):
                return negate(branch(schema))
            case v.AnyOf(options):
                return any_of(*map(branch, options))
            case v.Conditional(test, then, otherwise):
                return logic.choose(branch(test), branch(then, known=test), branch(otherwise))
        tests = [test for test in map(branch, constraint.options) if test != FALSE]
        if len(tests) < 2:
            return any_of(*tests)
        count = f"[{', '.join(map(logic.source, tests))}].count(True)"
        return compare(count, "==", "1", *tests)

    def _has_type(self, names: tuple[JsonType, ...], subject: str, shape: Shape) -> Test:
        wanted = {*names, "integer"} if "number" in names else set(names)
        if shape.types is not None:
            if shape.types <= wanted:
                return TRUE
            if shape.types - wanted == {"null"} and shape.types & wanted:
                return compare(subject, "is not", "None")
            possible = shape.types | NUMERIC if shape.types & NUMERIC else shape.types
            names = tuple(name for name in names if name in possible)
        tests = []
        if "null" in names:
            tests.append(compare(subject, "is", "None"))
        classes = [_CLASSES[name] for name in names if name in _CLASSES]
        if shape.loose and "array" in names:
            classes.append("tuple")
        if classes:
            listed = f"({', '.join(classes)})" if len(classes) > 1 else classes[0]
            tests.append(logic.predicate(f"isinstance({subject}, {listed})"))
        if "number" in names:
            tests.append(self._helper("_is_number", subject))
        elif "integer" in names:
            tests.append(self._helper("_is_integer", subject))
        return any_of(*tests)

    def _is_among(self, choices: tuple[Json, ...], subject: str, shape: Shape) -> Test:
        # mypy would narrow a value of many types by other tests, and then object to comparing it.
        if shape.types is None or len(shape.types - {"null", "integer"}) > 1:
            return self._helper("_is_among", subject, literal(list(choices)))
        kinds = set(map(v.type_of, choices))
        if len(choices) == 1 and kinds <= {"null", "boolean"}:
            return compare(subject, "is", literal(choices[0]))
        # Python's `==` is JSON's, unless a boolean can meet a number or a list holds either.
        meeting = kinds | shape.types
        may_confuse = "boolean" in meeting and meeting & NUMERIC and kinds - {"string", "null"}
        if may_confuse or kinds & {"array", "object"}:
            return self._helper("_is_among", subject, literal(list(choices)))
        if len(choices) == 1:
            return compare(subject, "==", literal(choices[0]))
        return compare(subject, "in", literal(choices))

    def _of_scalar(self, constraint: v.Constraint, subject: str, shape: Shape) -> Test:
        match constraint:
            case v.Bound(operator, limit):
                bound = compare(subject, operator, literal(limit))
                return logic.predicate(bound.true) if shape.loose else bound  # NaN must fail
            case v.MultipleOf(int(factor)) if shape.types == frozenset(["integer"]):
                return compare(f"{subject} % {factor}", "==", "0")
            case v.MultipleOf(factor):
                return self._helper("_is_multiple", subject, literal(factor))
            case v.Pattern():
                return _matches(constraint, subject)
        raise AssertionError(constraint)

    def _of_array(self, constraint: v.Constraint, subject: str, shape: Shape, depth: int) -> Test:
        item = _variable("item", depth)
        rest = len(shape.items) - 1  # from here on, all items have one shape
        match constraint:
            case v.Unique():
                return self._helper("_is_unique", subject)
            case v.Item(index, schema):
                test = self.schema(schema, f"{subject}[{index}]", shape.item(index), depth)
                return implies(compare(f"len({subject})", ">", str(index)), test)
            case v.Items(start, schema) if start < rest:
                parts: list[v.Constraint] = [v.Item(i, schema) for i in range(start, rest)]
                parts.append(v.Items(rest, schema))
                return all_of(*(self._of_array(part, subject, shape, depth) for part in parts))
            case v.Items(start, schema):
                test = self.schema(schema, item, shape.item(start), depth)
                if test == FALSE:
                    return compare(f"len({subject})", "<=", str(start))
                items = f"{subject}[{start}:]" if start else subject
                return logic.for_all(test, f"{item} in {items}")
            case v.Contains(schema, least, most):
                wary = Conditions(self.context, self.shapes, trusting=False)
                test = wary.schema(schema, item, shape.item(), depth)
                count = f"sum({logic.source(test)} for {item} in {subject})"
                if most is not None:
                    return logic.predicate(f"{least} <= {count} <= {most}", test)
                return compare(count, ">=", str(least), test) if least else TRUE
        raise AssertionError(constraint)

    def _of_object(self, constraint: v.Constraint, subject: str, shape: Shape, depth: int) -> Test:
        key, member = _variable("key", depth), _variable("member", depth)
        members = f"{key}, {member} in {subject}.items()"
        unknown = Shape(loose=shape.loose)
        match constraint:
            case v.HasKey(name):
                return compare(quote(name), "in", subject)
            case v.Dependent(name, then):
                test = self.schema(then, subject, shape, depth)
                return implies(compare(quote(name), "in", subject), test)
            case v.Member(name, schema):
                inner = self._member_shape(shape.command, name) if shape.command else unknown
                test = self.schema(schema, f"{subject}[{quote(name)}]", inner, depth)
                return implies(compare(quote(name), "in", subject), test)
            case v.Keys(schema):
                test = self.schema(schema, key, Shape(frozenset(["string"])), depth)
                return logic.for_all(test, f"{key} in {subject}")
            case v.MatchingMembers(pattern, schema):
                test = self.schema(schema, member, unknown, depth)
                return logic.for_all(implies(_matches(pattern, key), test), members)
            case v.OtherMembers(names, patterns, schema):
                is_known = [compare(key, "in", literal(names))] if names else []
                is_known += [_matches(pattern, key) for pattern in patterns]
                test = self.schema(schema, member, unknown, depth)
                return logic.for_all(any_of(*is_known, test), members)
        raise AssertionError(constraint)

    def _member_shape(self, command: Command, name: str) -> Shape:
        member = command.members[name]
        if isinstance(member, Command):
            return command_shape(member)
        if len(command.namesakes[name]) > 1:  # each variant has its own
            return Shape(loose=True)
        return self.shapes.of_argument(member)

    def _helper(self, name: str, *arguments: str) -> logic.Atom:
        return logic.predicate(f"{self.context.helper(name)}({', '.join(arguments)})")


def _matches(pattern: v.Pattern, subject: str) -> logic.Atom:
    text = pattern.python
    may_be_raw = text.isascii() and text.isprintable() and '"' not in text
    written = f'r"{text}"' if may_be_raw and "\\" in text else quote(text)
    test = compare(f"re.search({written}, {subject})", "is not", "None")
    return replace(test, modules=frozenset(["re"]))


def _may_be(shape: Shape, value: Json) -> bool:
    return narrowed(shape, v.Choices((value,))).types != frozenset()


def _applies_to(constraint: v.Constraint) -> JsonType:
    match constraint:
        case v.Bound() | v.MultipleOf():
            return "number"
        case v.Size(of):
            return of
        case v.Pattern():
            return "string"
        case v.Unique() | v.Item() | v.Items() | v.Contains():
            return "array"
    return "object"


def _variable(name: str, depth: int) -> str:
    return name if depth < 2 else f"{name}{depth}"
