"""Steps, as Python statements."""

import ast
from dataclasses import replace

from argsmith import pysource
from argsmith.model import steps as s
from argsmith.model.steps import Expr, Function, Step
from argsmith.render.python import layout
from argsmith.render.python.context import Context
from argsmith.render.python.layout import Lines, Text, indent
from argsmith.render.python.local_types import evident_type, untyped_locals

_OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Eq: ast.NotEq,
    ast.In: ast.NotIn,
    ast.Is: ast.IsNot,
}
_OPPOSITES |= {opposite: operator for operator, opposite in _OPPOSITES.items()}


def function(context: Context, source: Function) -> Lines:
    def annotation(expression: Expr) -> str:
        # Callers pass an `Args` and steps a Namespace; only Any takes both.
        is_namespace = expression.code.endswith("Args") or expression.code == "argparse.Namespace"
        return "Any" if is_namespace else context.annotation(expression)

    parameters = []
    for parameter in source.parameters:
        default = f" = {parameter.default.code}" if parameter.default else ""
        context.modules.update(parameter.default.modules if parameter.default else ())
        parameters.append(f"{parameter.name}: {annotation(parameter.annotation)}{default}")
    results = [
        step.value for step in s.walk(source.steps) if isinstance(step, s.Return) and step.value
    ]
    returns = annotation(source.returns) if source.returns else "Any" if results else "None"
    typed = ast.Constant | ast.JoinedStr | ast.List | ast.ListComp | ast.Dict | ast.DictComp
    if returns != "Any" and not all(isinstance(result.tree, typed) for result in results):
        context.features.add("untyped_results")
    body = Statements(context, source.steps, [p.name for p in source.parameters]).body()
    return layout.function(source.name, parameters, returns, body, source.description)


class Statements:
    """The body of one function; with no `parameters`, of a command's, which has `parser`."""

    def __init__(
        self, context: Context, steps: tuple[Step, ...], parameters: list[str] | None = None
    ) -> None:
        self.context = context
        self.steps = steps
        self.in_function = parameters is not None
        self.untyped = [name for name in untyped_locals(steps) if name not in (parameters or ())]
        self.assigned: set[str] = set()
        self.returns_values = any(isinstance(o, s.Return) and o.value for o in s.walk(steps))
        self.cause = ""  # what ends a `raise`; in a handler, its `from`

    def body(self) -> Lines:
        lines = self._block(self.steps, 1, set())
        return [f"{name}: Any" for name in self.untyped] + lines

    def _block(self, steps: tuple[Step, ...], depth: int, imported: set[str]) -> Lines:
        lines: Lines = []
        for step in steps:
            note = layout.comment(step.description, depth)
            lines += [""] * bool(note and lines and lines[-1] and depth == 1)
            code = self._step(step, depth, imported)
            start = _after_imports(code)
            lines += [*code[:start], *note, *code[start:]]
        return lines

    def _step(self, step: Step, depth: int, imported: set[str]) -> Lines:
        tests, expressions, last = self._tests(step)
        if not tests:
            return self._action(step, depth, imported)
        test = (
            tests[0]
            if len(tests) == 1
            else ast.BoolOp(ast.And(), [t for test in tests for t in _conjuncts(test)])
        )
        lines = [*self.context.imports(expressions, imported), f"if {pysource.unparse(test)}:"]
        if not isinstance(last, s.If):
            return lines + indent(self._action(last, depth + 1, set(imported)))
        if last.condition is not expressions[-1]:
            return lines + indent(self._step(_unconditional(last), depth + 1, set(imported)))
        lines += indent(self._block(last.then, depth + 1, set(imported)) or ["pass"])
        return lines + self._otherwise(last.otherwise, depth, imported)

    def _tests(self, step: Step) -> tuple[list[ast.expr], list[Expr], Step]:
        """The conditions that one `if` can test, their expressions, and what they guard."""
        tests, expressions = ([step.when.tree], [step.when]) if step.when else ([], [])
        if isinstance(step, s.Require) and step.condition:
            if tests and self._is_lazy(step.condition):
                return tests, expressions, step
            return (
                [*tests, _negate(step.condition.tree)],
                [*expressions, step.condition],
                _failure(step),
            )
        if not isinstance(step, s.If) or (
            tests and (step.otherwise or self._is_lazy(step.condition))
        ):
            return tests, expressions, step
        return [*tests, step.condition.tree], [*expressions, step.condition], step

    def _is_lazy(self, expression: Expr) -> bool:
        return any(name in self.context.host for name in expression.names)

    def _otherwise(self, steps: tuple[Step, ...], depth: int, imported: set[str]) -> Lines:
        if not steps:
            return []
        if len(steps) == 1 and not steps[0].description:
            tests, expressions, _ = self._tests(steps[0])
            if tests and not self.context.imports(expressions, set(imported)):
                first, *rest = self._step(steps[0], depth, set(imported))
                return [f"el{first}", *rest]
        return ["else:", *indent(self._block(steps, depth + 1, set(imported)))]

    def _action(self, step: Step, depth: int, imported: set[str]) -> Lines:
        """The step itself, without its `when`."""

        def block(steps: tuple[Step, ...]) -> Lines:
            return indent(self._block(steps, depth + 1, set(imported)) or ["pass"])

        if isinstance(step, s.Require) and step.condition:
            return self._step(_unconditional(step), depth, imported)
        own = [expression for expression in step.expressions if expression is not step.when]
        lines = self.context.imports(own, imported, self._logging(step))
        if isinstance(step, s.For):
            self.assigned.update(step.target.names)
        match step:
            case s.Set():
                return lines + self._assignment(step, depth)
            case s.Unset():
                return [*lines, f"del {', '.join(target.code for target in step.targets)}"]
            case s.Defaults():
                self.context.features.add("late_defaults")
                return [*lines, f"parser.apply_defaults(args, {step.values.code})"]
            case s.Require():
                return lines + self._raise(step, depth)
            case s.Warn():
                head = f"{self._logging(step)[0].split()[-1]}.warning"
                first, *rest = layout.call(head, [_text(step.text)], depth, " " * 16)
                rest = [*rest[:-1], rest[-1].rstrip()] if rest else []
                return [*lines, f"{first.rstrip()}  # noqa: LOG015", *rest]
            case s.Print():
                return lines + layout.call(
                    "print", [_text(step.text)] * bool(step.text.written), depth
                )
            case s.For():
                return [
                    *lines,
                    f"for {_target(step.target)} in {step.iterable.code}:",
                    *block(step.body),
                ]
            case s.Try():
                caught = step.exception.code + (f" as {step.name}" if step.name else "")
                lines += ["try:", *block(step.body), f"except {caught}:"]
                outer, self.cause = self.cause, f" from {step.name or 'None'}"
                lines += block(step.handler)
                self.cause = outer
                return lines
            case s.Call():
                return [*lines, step.call.code]
            case s.Return(value=None):
                return ["return None" if self.returns_values else "return"]
            case s.Return(value=Expr() as value):
                return [*lines, f"return {_target(value)}"]
        return ["continue" if isinstance(step, s.Continue) else "break"]

    def _logging(self, step: Step) -> list[str]:
        """What a warning imports. The schema may have its own `logging`, such as absl's."""
        own = self.context.host.get("logging")
        taken = own and (own.module, own.attribute) != ("logging", None)
        module = f"logging as {self.context.local('std_logging')}" if taken else "logging"
        return [module] if isinstance(step, s.Warn) else []

    def _assignment(self, step: s.Set, depth: int) -> Lines:
        target = _target(step.target)
        if depth == 1 and target in self.untyped and target not in self.assigned:
            self.untyped.remove(target)
            target += ": Any"
        self.assigned.update(step.target.names)
        value = _text(step.value)
        line = f"{target} = {value}"
        if isinstance(value, Text) and len(line) > layout.WIDTH - 4 * depth:
            return [f"{target} = (", *indent(value.lines(layout.WIDTH - 4 * depth - 4)), ")"]
        return [line]

    def _raise(self, step: s.Require, depth: int) -> Lines:
        message = [_text(step.message)] if step.message else []
        if step.exception and not message:
            caught = self.cause == f" from {step.exception.code}"
            return ["raise" if caught else f"raise {step.exception.code}{self.cause}"]
        if step.exception:
            return layout.call(f"raise {step.exception.code}", message, depth, self.cause)
        if self.in_function:
            self.context.features.add("failing_functions")
            error = self.context.helper("_UsageError")
            return layout.call(f"raise {error}", message, depth, self.cause)
        return layout.call("parser.error", message, depth)


def _unconditional(step: Step) -> Step:
    return replace(step, when=None)


def _failure(step: s.Require) -> s.Require:
    return replace(step, condition=None)


def _after_imports(lines: Lines) -> int:
    return next(
        i for i, line in enumerate(lines) if line and not line.startswith(("import ", "from "))
    )


def _conjuncts(test: ast.expr) -> list[ast.expr]:
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]


def _negate(test: ast.expr) -> ast.expr:
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return operand
        case ast.Compare(left, [operator], [right]) if type(operator) in _OPPOSITES:
            return ast.Compare(left, [_OPPOSITES[type(operator)]()], [right])
    return ast.UnaryOp(ast.Not(), test)


def _target(expression: Expr) -> str:
    """Its source, with no brackets around a tuple."""
    bare = isinstance(expression.tree, ast.Tuple) and len(expression.tree.elts) > 1
    return expression.code[1:-1] if bare else expression.code


def _text(expression: Expr) -> str | Text:
    """An expression that can be split over lines if it is a string."""
    tree = expression.tree
    match tree:
        case ast.JoinedStr([ast.FormattedValue(only, -1, None)]) if evident_type(only) is str:
            return pysource.unparse(only)
    if not isinstance(tree, ast.JoinedStr):
        plain = isinstance(tree, ast.Constant) and isinstance(tree.value, str)
        return Text.of(ast.literal_eval(tree)) if plain else expression.code
    if not expression.code.startswith('f"'):
        return (
            expression.code
            if pysource.f_string_pieces(tree) is None
            else Text.of(ast.literal_eval(expression.code))
        )
    pieces = pysource.f_string_pieces(tree) or []
    fields = [
        p
        for p, part in zip(pieces, tree.values, strict=True)
        if isinstance(part, ast.FormattedValue)
    ]
    cut = [
        word for piece in pieces for word in ([piece] if piece in fields else layout.words(piece))
    ]
    return Text(tuple(cut), fields=frozenset(fields))
