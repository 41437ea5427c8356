"""A constraint of the model, as a Python condition on a variable."""

from dataclasses import replace
from functools import reduce

from argsmith.analysis.validation import holds
from argsmith.model import values as v
from argsmith.model.commands import Command
from argsmith.model.values import Json, JsonType, ValueSchema, has_one_list_form
from argsmith.pysource import literal, quote
from argsmith.render.python import logic
from argsmith.render.python.context import Context
from argsmith.render.python.logic import FALSE, TRUE, Test, all_of, any_of, compare, implies, negate
from argsmith.render.python.shapes import Shape, Shapes, settles

_INLINE_DEPTH = 3  # anything deeper gets a function of its own
_NUMERIC: tuple[JsonType, ...] = ("integer", "number")
_CLASSES = {"boolean": "bool", "string": "str", "array": "list", "object": "dict"}


def label_of(command: Command, name: str) -> str:
    """The key of an argument or subcommand among the given values."""
    member = command.members[name]
    return member.name if isinstance(member, Command) else member.label


class Conditions:
    """With `trusting`, a value that its converter has checked is not tested again."""

    def __init__(self, context: Context, shapes: Shapes, *, trusting: bool) -> None:
        self.context = context
        self.shapes = shapes
        self.trusting = trusting

    def value(self, value: ValueSchema, x: str, shape: Shape, depth: int = 0) -> Test:
        if depth > _INLINE_DEPTH and value.constraints:
            test = self.value(value, "value", shape)
            if test in (TRUE, FALSE):
                return test
            body = [f"return {logic.code(self.kept(test))}"]
            name = self.context.function("_fits", "value: Any", "Any", body)
            return logic.predicate(f"{name}({x})")
        tests = []
        for constraint in value.constraints:
            tests.append(self.constraint(constraint, x, shape, depth))
            shape = narrowed(shape, constraint)
        return all_of(*tests)

    def kept(self, test: Test) -> Test:
        """For a test that goes into the module. Others are simplified away, and need no import."""
        if "re.search(" in logic.code(test):
            self.context.modules.add("re")
        return test

    def constraint(self, constraint: v.Constraint, x: str, shape: Shape, depth: int = 0) -> Test:
        # A converter knows the items of a list's one possible form, but of no other branch.
        trusted = self.trusting and has_one_list_form(constraint)
        branches = Conditions(self.context, self.shapes, trusting=trusted)

        def inner(value: ValueSchema, known: ValueSchema = v.ANYTHING) -> Test:
            return branches.value(value, x, reduce(narrowed, known.constraints, shape), depth + 1)

        if (self.trusting and shape.checked) or settles(shape, constraint):
            return TRUE
        if shape.values and all(holds(constraint, known) for known in shape.values):
            return TRUE
        match constraint:
            case v.Types(names):
                return self._is(names, x, shape)
            case v.Choices(choices):
                possible = tuple(c for c in choices if _may_be(shape, c))
                return self._among(possible, x, shape) if possible else FALSE
            case v.Not(value):
                return negate(inner(value))
            case v.AnyOf(options):
                return any_of(*map(inner, options))
            case v.OneOf(options):
                tests = [test for test in map(inner, options) if test != FALSE]
                listed = f"[{', '.join(map(logic.code, tests))}].count(True)"
                return compare(listed, "==", "1") if tests[1:] else any_of(*tests)
            case v.Conditional(test, then, otherwise):
                return _choose(inner(test), inner(then, test), inner(otherwise))
        kinds = _applies_to(constraint)
        guard = self._is(kinds, x, shape)
        if guard == FALSE:
            return TRUE
        shape = narrowed(shape, v.Types(kinds))
        if kinds == ("object",):
            return implies(guard, self._of_object(constraint, x, shape, depth + 1))
        return implies(guard, self._of_others(constraint, x, shape, depth + 1))

    def _is(self, names: tuple[JsonType, ...], x: str, shape: Shape) -> Test:
        wanted = {*names, *(["integer"] if "number" in names else [])}
        if shape.types is not None:
            if shape.types <= wanted:
                return TRUE
            if shape.types - wanted == {"null"} and shape.types & wanted:
                return compare(x, "is not", "None")
            possible = shape.types | (set(_NUMERIC) if shape.types & set(_NUMERIC) else set())
            names = tuple(name for name in names if name in possible)
        tests: list[Test] = [compare(x, "is", "None")] if "null" in names else []
        classes = [_CLASSES[name] for name in names if name in _CLASSES]
        classes += ["tuple"] if shape.loose and "array" in names else []
        if classes:
            listed = f"({', '.join(classes)})" if classes[1:] else classes[0]
            tests.append(logic.predicate(f"isinstance({x}, {listed})"))
        if numeric := next((name for name in reversed(_NUMERIC) if name in names), None):
            tests.append(logic.predicate(f"{self.context.helper(f'_is_{numeric}')}({x})"))
        return any_of(*tests)

    def _among(self, choices: tuple[Json, ...], x: str, shape: Shape) -> Test:
        # mypy would narrow a value of many types by other tests, and then object to comparing it.
        varied = shape.types is None or len(shape.types - {"null", "integer"}) > 1
        if not varied and len(choices) == 1 and v.type_of(choices[0]) in ("null", "boolean"):
            return compare(x, "is", literal(choices[0]))
        kinds = set(map(v.type_of, choices))
        # Python's `==` is JSON's, unless a boolean can meet a number or a list holds either.
        meets = kinds | (shape.types if shape.types is not None else set(v.JSON_TYPES))
        mixes = "boolean" in meets and meets & set(_NUMERIC) and kinds - {"string", "null"}
        if varied or mixes or kinds & {"array", "object"}:
            return logic.predicate(
                f"{self.context.helper('_is_among')}({x}, {literal([*choices])})"
            )
        if len(choices) == 1:
            return compare(x, "==", literal(choices[0]))
        return compare(x, "in", literal(choices))

    def _of_others(self, constraint: v.Constraint, x: str, shape: Shape, depth: int) -> Test:
        item = _variable("item", depth)
        test: Test
        match constraint:
            case v.Bound(operator, limit):
                bound = compare(x, operator, literal(limit))
                return logic.predicate(bound.true) if shape.loose else bound  # NaN must fail
            case v.MultipleOf(int(factor)) if shape.types == frozenset(["integer"]):
                return compare(f"{x} % {factor}", "==", "0")
            case v.MultipleOf(factor):
                return logic.predicate(f"{self.context.helper('_is_multiple')}({x}, {factor})")
            case v.Size(_, operator, limit):
                return compare(f"len({x})", operator, str(limit))
            case v.Pattern():
                return self._matches(constraint, x)
            case v.Unique():
                return logic.predicate(f"{self.context.helper('_is_unique')}({x})")
            case v.Item(index, value):
                test = self.value(value, f"{x}[{index}]", shape.item(index), depth)
                return implies(compare(f"len({x})", ">", str(index)), test)
            case v.Items(start, value) if start < (rest := len(shape.items) - 1):
                parts: list[v.Constraint] = [v.Item(i, value) for i in range(start, rest)]
                parts.append(v.Items(rest, value))
                return all_of(*(self._of_others(part, x, shape, depth) for part in parts))
            case v.Items(start, value):
                test = self.value(value, item, shape.item(start), depth)
                if test == FALSE:
                    return compare(f"len({x})", "<=", str(start))
                return _for_all(test, f"{item} in {x}[{start}:]" if start else f"{item} in {x}")
            case v.Contains(value, least, most):
                wary = Conditions(self.context, self.shapes, trusting=False)
                test = wary.value(value, item, shape.item(), depth)
                count = f"sum({logic.code(test)} for {item} in {x})"
                enough = compare(count, ">=", str(least)) if least else TRUE
                if most is None:
                    return enough
                return logic.Atom(
                    f"{least} <= {count} <= {most}", f"not {least} <= {count} <= {most}"
                )
        raise AssertionError(constraint)

    def _of_object(self, constraint: v.Constraint, x: str, shape: Shape, depth: int) -> Test:
        key, member = _variable("key", depth), _variable("member", depth)
        members = f"{key}, {member} in {x}.items()"
        unknown = Shape(loose=shape.loose)

        def has(name: str) -> Test:
            return compare(quote(label_of(shape.command, name) if shape.command else name), "in", x)

        match constraint:
            case v.Size(_, operator, limit):
                return compare(f"len({x})", operator, str(limit))
            case v.HasKey(name):
                return has(name)
            case v.Dependent(name, then):
                return implies(has(name), self.value(then, x, shape, depth))
            case v.Member(name, value):
                label = label_of(shape.command, name) if shape.command else name
                inner = self._member(shape.command, name) if shape.command else unknown
                return implies(has(name), self.value(value, f"{x}[{quote(label)}]", inner, depth))
            case v.Keys(value):
                test = self.value(value, key, Shape(frozenset(["string"])), depth)
                return _for_all(test, f"{key} in {x}")
            case v.MatchingMembers(pattern, value):
                test = self.value(value, member, unknown, depth)
                return _for_all(implies(self._matches(pattern, key), test), members)
            case v.OtherMembers(names, patterns, value):
                known = [compare(key, "in", literal(names))] if names else []
                known += [self._matches(pattern, key) for pattern in patterns]
                return _for_all(any_of(*known, self.value(value, member, unknown, depth)), members)
        raise AssertionError(constraint)

    def _member(self, command: Command, name: str) -> Shape:
        member = command.members[name]
        return (
            command_shape(member)
            if isinstance(member, Command)
            else self.shapes.of_argument(member)
        )

    def _matches(self, pattern: v.Pattern, x: str) -> logic.Atom:
        text = pattern.python
        raw = "\\" in text and text.isascii() and text.isprintable() and '"' not in text
        return compare(
            f"re.search({f'r{chr(34)}{text}{chr(34)}' if raw else quote(text)}, {x})",
            "is not",
            "None",
        )


def command_shape(command: Command) -> Shape:
    return Shape(frozenset(["object"]), command=command)


def narrowed(shape: Shape, constraint: v.Constraint) -> Shape:
    """The shape once a constraint has held."""
    types = ValueSchema((constraint,)).types
    if types is None:
        return shape
    names = set(types)
    names |= set(_NUMERIC) if names & set(_NUMERIC) else set()  # `1.0` passes for an integer
    return replace(shape, types=frozenset(names) if shape.types is None else shape.types & names)


def _may_be(shape: Shape, value: Json) -> bool:
    return narrowed(shape, v.Choices((value,))).types != frozenset()


def _applies_to(constraint: v.Constraint) -> tuple[JsonType, ...]:
    match constraint:
        case v.Bound() | v.MultipleOf():
            return ("number",)
        case v.Size(of):
            return (of,)
        case v.Pattern():
            return ("string",)
        case v.Unique() | v.Item() | v.Items() | v.Contains():
            return ("array",)
    return ("object",)


def _variable(name: str, depth: int) -> str:
    return name if depth < 2 else f"{name}{depth}"


def _for_all(test: Test, loop: str) -> Test:
    if test == TRUE:
        return TRUE
    every, some = logic.code(test), logic.code(negate(test))
    return logic.Atom(f"all({every} for {loop})", f"any({some} for {loop})")


def _choose(test: Test, then: Test, otherwise: Test) -> Test:
    if test in (TRUE, FALSE) or then == otherwise:
        return then if test == TRUE else otherwise
    if then in (TRUE, FALSE):
        return any_of(test, otherwise) if then == TRUE else all_of(negate(test), otherwise)
    if otherwise in (TRUE, FALSE):
        return implies(test, then) if otherwise == TRUE else all_of(test, then)
    return logic.predicate(
        f"({logic.code(then)} if {logic.code(test)} else {logic.code(otherwise)})"
    )
