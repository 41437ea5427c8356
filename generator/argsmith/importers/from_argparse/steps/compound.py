"""Any Python statement as steps. The statements that hold blocks are translated here."""

import ast
from dataclasses import replace

from argsmith.importers.description import steps
from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.steps import Step
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.expressions import evaluate
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.evaluator.repository import imported_module
from argsmith.importers.from_argparse.evaluator.trees import call_of
from argsmith.importers.from_argparse.steps import in_place, simple
from argsmith.importers.from_argparse.steps.simple import Phrasing
from argsmith.pysource import negated
from argsmith.scripts import syntax

_OPPOSITE_ORDERINGS: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Gt: ast.LtE,
    ast.GtE: ast.Lt,
}
_ENDINGS = ast.Raise | ast.Return | ast.Continue | ast.Break


class StepTranslator:
    """Translates statements, and raises `CannotTranslate` for one that steps cannot express."""

    def __init__(
        self, phrasing: Phrasing, *, in_try: bool = False, caught: PythonCode | None = None
    ) -> None:
        self.phrasing = phrasing
        self.state = phrasing.translation.evaluation
        self.in_try = in_try
        self.caught = caught  # the local that holds the exception, in a handler

    def translate(self, node: ast.stmt) -> list[Step]:
        """Return the steps of one statement."""
        phrasing = self.phrasing
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
                return []
            case ast.Expr(value=ast.Call() as call):
                return [simple.translate_call(phrasing, call)]
            case ast.Expr(value=ast.Tuple(elts=[ast.Call() as call])):  # a stray comma
                return [simple.translate_call(phrasing, call)]
            case ast.Assign(targets=[first, *others], value=value):
                found = simple.translate_assignment(phrasing, first, value)
                for other in others:
                    found += simple.translate_assignment(phrasing, other, simple.loaded(first))
                return found
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                return simple.translate_assignment(phrasing, target, value)
            case ast.AugAssign():
                return in_place.translate_augmented(phrasing, node)
            case ast.Delete():
                return simple.translate_delete(phrasing, node)
            case ast.Assert():
                return [simple.translate_assert(phrasing, node)]
            case ast.Raise(exc=None):
                return [self._raise_again()]
            case ast.Raise():
                return [simple.translate_raise(phrasing, node)]
            case ast.Return():
                return simple.translate_return(phrasing, node.value)
            case ast.Continue():
                return [steps.Continue()]
            case ast.Break():
                return [steps.Break()]
            case ast.If():
                return self._if(node)
            case ast.For(target=target, iter=source, body=body, orelse=[]):
                return [
                    steps.For(phrasing.code(source), phrasing.target(target), self._block(body))
                ]
            case ast.Try(finalbody=[]):
                return self._try(node)
            case ast.With(items=[ast.withitem(ast.Call() as call, ast.Name() as name)], body=body):
                return self._with_file(call, name, body)
            case ast.Import() | ast.ImportFrom():
                return self._import(node)
            case ast.FunctionDef():
                phrasing.frame.names[node.name] = sym.Function(node, phrasing.frame)
                return []
        keyword = ast.unparse(node).split()[0].rstrip(":")
        raise CannotTranslate(f"steps have no `{keyword}` of this form")

    def _block(self, body: list[ast.stmt]) -> tuple[Step, ...]:
        found: list[Step] = []
        for statement in body:
            found += self.translate(statement)
        return tuple(found)

    def _raise_again(self) -> Step:
        """Return the step for a bare `raise`, which outside a handler is an error of its own."""
        if self.caught:
            return steps.Require(exception=PythonCode.parse(self.caught.source))
        message = self.phrasing.text(ast.Constant("No active exception to reraise"))
        return steps.Require(exception=PythonCode.parse("RuntimeError"), message=message)

    def _if(self, node: ast.If) -> list[Step]:
        """Return the shortest form: one branch, a check, a step with `when`, or a whole `if`."""
        if not syntax.calls([node.test]):
            known = evaluate(self.state, node.test, self.phrasing.frame)
            if sym.is_settled(known):
                return list(self._block(node.body if known else node.orelse))
        test = self.phrasing.quote(node.test)
        condition = self.phrasing.write(test)
        then, otherwise = self._block(node.body), self._block(node.orelse)
        if otherwise or len(then) != 1 or not _can_take_when(then[0]):
            return [steps.If(condition, then, otherwise)]
        (step,) = then
        if isinstance(step, steps.Require) and _always_fails(step):
            return [replace(step, condition=self.phrasing.write(self._opposite(node.test, test)))]
        return [replace(step, when=condition)]

    def _opposite(self, source: ast.expr, test: ast.expr) -> ast.expr:
        """Return `n >= 1` for `n < 1`, but only among integers: with `nan`, both are false."""
        match source, test:
            case ast.Compare(left, [_], [right]), ast.Compare(quoted_left, [kind], quoted_right):
                opposite = _OPPOSITE_ORDERINGS.get(type(kind))
                if opposite and self._is_integer(left) and self._is_integer(right):
                    return ast.Compare(quoted_left, [opposite()], quoted_right)
        return negated(test)

    def _is_integer(self, node: ast.expr) -> bool:
        parser = self.state.parser
        match node:
            case ast.Attribute(owner, name) if parser and self.phrasing.is_namespace(owner):
                actions = [action for action in parser._actions if action.dest == name]
                return [sym.dotted_name(action.type) for action in actions] == ["int"]
            case ast.Call(func=ast.Name(id="len")) | ast.Constant(value=int()):
                return True
        return False

    def _try(self, node: ast.Try) -> list[Step]:
        # Several handlers nest, which differs only if an earlier one raises what a later catches.
        if any(isinstance(inner, ast.Raise) for inner in syntax.own_nodes(node.handlers[:-1])):
            raise CannotTranslate("a `try` step has one handler")
        if node.orelse and not all(isinstance(each.body[-1], _ENDINGS) for each in node.handlers):
            raise CannotTranslate("a `try` step has no `else`")
        body = StepTranslator(self.phrasing, in_try=True, caught=self.caught)._block(node.body)
        for handler in node.handlers:
            caught = (
                self.phrasing.code(handler.type) if handler.type else PythonCode.parse("Exception")
            )
            target = None
            if handler.name:
                target = self.phrasing.target(ast.Name(handler.name, ast.Store()))
            elif any(map(_is_bare_raise, syntax.own_nodes(handler.body))):
                target = self.phrasing.target(ast.Name("caught_error", ast.Store()))
            handling = StepTranslator(self.phrasing, in_try=self.in_try, caught=target)
            body = (steps.Try(body, caught, target, handling._block(handler.body)),)
        return [*body, *self._block(node.orelse)]

    def _with_file(self, call: ast.Call, name: ast.Name, body: list[ast.stmt]) -> list[Step]:
        if syntax.last_name(call.func) != "open":
            raise CannotTranslate("steps have no `with`, except for a file")
        opening = steps.Set(self.phrasing.code(call), self.phrasing.target(name))
        found = [opening, *self._block(body)]
        if not isinstance(body[-1], _ENDINGS):
            found.append(steps.Call(PythonCode.parse(f"{opening.target.source}.close()")))
        return found

    def _import(self, node: ast.Import | ast.ImportFrom) -> list[Step]:
        frame = self.phrasing.frame
        self.state.repository.bind(node, frame)
        if not self.in_try:
            return []
        # The import itself is what the `try` is about, so it has to happen here.
        name = ast.Constant(imported_module(node, frame.module))
        return [steps.Call(self.phrasing.write(call_of("importlib:import_module", name)))]


def _is_bare_raise(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise) and node.exc is None


def _can_take_when(step: Step) -> bool:
    return step.when is None and not isinstance(step, steps.If | steps.For | steps.Try)


def _always_fails(step: steps.Require) -> bool:
    if step.condition is None:
        return True
    return isinstance(step.condition.tree, ast.Constant) and step.condition.tree.value is False
