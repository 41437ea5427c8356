"""Steps and `x-functions`, as Python statements."""

import ast
from dataclasses import dataclass, replace

from argsmith import pysource
from argsmith.model import steps as s
from argsmith.model.steps import Expr, Step
from argsmith.render.python import code
from argsmith.render.python.context import ModuleContext
from argsmith.render.python.imports import Import
from argsmith.render.python.local_types import evident_type, untyped_locals
from argsmith.render.python.wrapping import Field, Text

_SELF_TYPED = ast.Constant | ast.JoinedStr | ast.List | ast.ListComp | ast.Dict | ast.DictComp


def function(context: ModuleContext, source: s.Function) -> code.Function:
    """Return an entry of `x-functions`."""

    def annotation(expression: Expr) -> str:
        return "Any" if _is_namespace(expression) else context.annotation(expression)

    parameters = []
    for parameter in source.parameters:
        declared = f"{parameter.name}: {annotation(parameter.annotation)}"
        if parameter.default:
            context.use_modules(parameter.default.modules)
            declared += f" = {parameter.default.code}"
        parameters.append(declared)
    if source.returns:
        returns = annotation(source.returns)
    else:
        returns = "Any" if _results(source.steps) else "None"
    body = StatementWriter(context, source.steps, source).body()
    return code.Function(source.name, tuple(parameters), returns, body, source.description)


def returns_untyped_value(source: s.Function) -> bool:
    """Return whether it declares a type for a result that mypy may see as `Any`."""
    if source.returns is None or source.returns.code == "Any" or _is_namespace(source.returns):
        return False
    return not all(isinstance(result.tree, _SELF_TYPED) for result in _results(source.steps))


def raises_usage_error(source: s.Function) -> bool:
    """Return whether it has a `require` whose failure is a usage error."""
    return any(isinstance(step, s.Require) and not step.exception for step in s.walk(source.steps))


def _is_namespace(annotation: Expr) -> bool:
    """Callers pass an `Args` and steps a Namespace, so such an annotation becomes `Any`."""
    return annotation.code.endswith("Args") or annotation.code == "argparse.Namespace"


def _results(steps: tuple[Step, ...]) -> list[Expr]:
    return [step.value for step in s.walk(steps) if isinstance(step, s.Return) and step.value]


@dataclass(frozen=True)
class _Code:
    """The code of one step, apart from the imports that come before it and its comment."""

    imports: code.Block
    statement: code.Statement

    def block(self) -> code.Block:
        return (*self.imports, self.statement)


class StatementWriter:
    """Describes the body of a function, or else that of a command's steps, which has `parser`."""

    def __init__(
        self, context: ModuleContext, steps: tuple[Step, ...], function: s.Function | None = None
    ) -> None:
        self.context = context
        self.steps = steps
        self.in_function = function is not None
        parameters = {parameter.name for parameter in function.parameters} if function else set()
        self._undeclared = [name for name in untyped_locals(steps) if name not in parameters]
        self._assigned: set[str] = set()
        self._cause: str | None = None  # in a handler: what a new exception is raised from

    def body(self) -> code.Block:
        """Return the statements."""
        block = self._block(self.steps, set(), is_top=True)
        return (*(code.Line(f"{name}: Any") for name in self._undeclared), *block)

    def _block(
        self, steps: tuple[Step, ...], imported: set[Import], *, is_top: bool = False
    ) -> code.Block:
        """`imported` holds what the blocks around this one have imported so far."""
        imported = set(imported)
        block: list[code.Statement] = []
        for step in steps:
            has_comment = bool(step.description and step.description.strip())
            if has_comment and is_top and block:
                block.append(code.BLANK)
            written = self._step(step, imported, is_top=is_top)
            block += written.imports
            if has_comment:
                block.append(code.Comment(str(step.description)))
            block.append(written.statement)
        return tuple(block)

    def _step(self, step: Step, imported: set[Import], *, is_top: bool = False) -> _Code:
        if step.when is None:
            return self._unconditional(step, imported, is_top=is_top)
        bare = replace(step, when=None)
        imports = self.context.local_imports([step.when], imported)
        if self._shares_its_if(bare):
            assert isinstance(bare, s.Require | s.If)
            merged = self._conditional(bare, imported, step.when)
            return _Code((*imports, *merged.imports), merged.statement)
        inner = self._unconditional(bare, set(imported))
        return _Code(imports, code.when(step.when.code, *inner.block()))

    def _shares_its_if(self, step: Step) -> bool:
        """Return whether one `if` can test both the step's condition and its `when`."""
        if not isinstance(step, s.Require | s.If) or step.condition is None:
            return False
        if isinstance(step, s.If) and step.otherwise:
            return False
        # An import from the host must wait until `when` has held.
        return self.context.host.keys().isdisjoint(step.condition.names)

    def _conditional(
        self, step: s.Require | s.If, imported: set[Import], when: Expr | None = None
    ) -> _Code:
        assert step.condition
        imports = self.context.local_imports([step.condition], imported)
        test = step.condition.tree
        if not isinstance(step, s.If):
            test = pysource.negated(test)
        if when:
            test = ast.BoolOp(ast.And(), [*_conjuncts(when.tree), *_conjuncts(test)])
        if isinstance(step, s.Require):
            failure = self._unconditional(replace(step, condition=None), set(imported))
            return _Code(imports, code.when(pysource.unparse(test), *failure.block()))
        branch = code.Branch(pysource.unparse(test), self._block(step.then, imported))
        match self._block(step.otherwise, imported):
            case (code.If() as chained,):
                return _Code(imports, code.If((branch, *chained.branches), chained.otherwise))
            case otherwise:
                return _Code(imports, code.If((branch,), otherwise))

    def _unconditional(self, step: Step, imported: set[Import], *, is_top: bool = False) -> _Code:
        if isinstance(step, s.Require | s.If) and step.condition:
            return self._conditional(step, imported)
        also = [self._logging()] if isinstance(step, s.Warn) else []
        imports = self.context.local_imports(step.expressions, imported, also)
        match step:
            case s.Set():
                return _Code(imports, self._assignment(step, is_top=is_top))
            case s.For():
                self._assigned.update(step.target.names)
                body = self._block(step.body, imported)
                return _Code(imports, code.For(_bare(step.target), step.iterable.code, body))
            case s.Try():
                return _Code(imports, self._try(step, imported))
            case s.Require():
                return _Code(imports, self._raise(step))
        return _Code(imports, self._simple(step))

    def _simple(self, step: Step) -> code.Statement:
        match step:
            case s.Unset():
                return code.Line(f"del {', '.join(target.code for target in step.targets)}")
            case s.Defaults():
                has_tree = any(command.has_tree for command in self.context.module.commands)
                name = "_apply_nested_defaults" if has_tree else "_apply_defaults"
                apply = self.context.helper(name)
                return code.Line(f"{apply}(parser, args, {step.values.code})")
            case s.Warn():
                logging = self._logging()
                head = f"{logging.alias or logging.module}.warning"
                return code.Call(head, (_text(step.text),), pragma="noqa: LOG015")
            case s.Print():
                return code.Call("print", (_text(step.text),) if step.text.written else ())
            case s.Call():
                return code.Line(step.call.code)
            case s.Return(value=Expr() as value):
                return code.Line(f"return {_bare(value)}")
            case s.Return():
                return code.Line("return None" if _results(self.steps) else "return")
            case s.Continue():
                return code.Line("continue")
            case s.Break():
                return code.Line("break")
        raise AssertionError(step)

    def _logging(self) -> Import:
        """Return what a warning imports. The schema may have its own `logging`, such as absl's."""
        own = self.context.host.get("logging")
        if own and Import.of(own) != Import("logging"):
            return Import("logging", alias=self.context.local("std_logging"))
        return Import("logging")

    def _assignment(self, step: s.Set, *, is_top: bool) -> code.Statement:
        target = _bare(step.target)
        if is_top and target in self._undeclared and target not in self._assigned:
            self._undeclared.remove(target)
            target += ": Any"
        self._assigned.update(step.target.names)
        value = _text(step.value)
        if isinstance(value, Text):
            return code.Assignment(target, value)
        return code.Line(f"{target} = {value}")

    def _try(self, step: s.Try, imported: set[Import]) -> code.Try:
        body = self._block(step.body, imported)
        outer_cause = self._cause
        self._cause = step.name or "None"
        handler = self._block(step.handler, imported)
        self._cause = outer_cause
        caught = f"{step.exception.code} as {step.name}" if step.name else step.exception.code
        return code.Try(body, caught, handler)

    def _raise(self, step: s.Require) -> code.Statement:
        cause = f" from {self._cause}" if self._cause else ""
        message = (_text(step.message),) if step.message else ()
        if step.exception is None and not self.in_function:
            return code.Call("parser.error", message)
        if step.exception is None:
            return code.Call(f"raise {self.context.helper('_UsageError')}", message, cause)
        if message:
            return code.Call(f"raise {step.exception.code}", message, cause)
        if step.exception.code == self._cause:
            return code.Line("raise")
        return code.Line(f"raise {step.exception.code}{cause}")


def _conjuncts(test: ast.expr) -> list[ast.expr]:
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]


def _bare(expression: Expr) -> str:
    """Return its source, with no brackets around a tuple."""
    if isinstance(expression.tree, ast.Tuple) and len(expression.tree.elts) > 1:
        return expression.code.removeprefix("(").removesuffix(")")
    return expression.code


def _text(expression: Expr) -> code.Expression:
    """Return an expression, as one that can be split over lines if it is a string."""
    match expression.tree:
        case ast.Constant(str(text)):
            return Text.of(text)
        case ast.JoinedStr([ast.FormattedValue(only, -1, None)]) if evident_type(only) is str:
            return pysource.unparse(only)
        case ast.JoinedStr() as tree:
            return _f_string(tree) or expression.code
    return expression.code


def _f_string(tree: ast.JoinedStr) -> Text | None:
    """Return an f-string that can be split; None if Python 3.8 cannot write it as one."""
    sources = pysource.f_string_pieces(tree)
    if sources is None:
        return None
    parts = [
        str(part.value) if isinstance(part, ast.Constant) else Field(source)
        for part, source in zip(tree.values, sources, strict=True)
    ]
    return Text(tuple(parts))
