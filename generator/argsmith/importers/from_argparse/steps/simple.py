"""The statements that hold no block, as steps. Each function may raise `CannotTranslate`."""

import ast
from dataclasses import dataclass

from argsmith.importers.description import steps
from argsmith.importers.description.code import NAMESPACE, PythonCode
from argsmith.importers.description.steps import Step
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.assignments import assign, is_global
from argsmith.importers.from_argparse.evaluator.attributes import named
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.evaluator.residuals import (
    is_private_attribute,
    quote_expression,
)
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.importers.from_argparse.evaluator.trees import call_of
from argsmith.importers.from_argparse.steps import callees, naming, texts
from argsmith.importers.from_argparse.steps.translation import Carry, Translation
from argsmith.scripts import syntax
from argsmith.scripts.results import is_no_namespace


@dataclass(frozen=True)
class Phrasing:
    """Turns the expressions of one frame into code."""

    translation: Translation
    frame: Frame
    carry: Carry

    def named(self, node: ast.expr) -> Value:
        """Return what a dotted name stands for, or None for any other expression."""
        return named(self.translation.evaluation, node, self.frame)

    def is_namespace(self, node: ast.expr) -> bool:
        """Return whether an expression is a name for the parsed arguments."""
        return isinstance(self.named(node), sym.Namespace)

    def quote(self, node: ast.expr) -> ast.expr:
        """Return an expression of the script as a tree that needs no frame."""
        return quote_expression(self.translation.evaluation, node, self.frame)

    def write(self, tree: ast.expr) -> PythonCode:
        """Return the code of such a tree."""
        return naming.code_of(self.translation, tree, self.carry)

    def code(self, node: ast.expr) -> PythonCode:
        """Return the code of an expression of the script."""
        return self.write(self.quote(node))

    def text(self, node: ast.expr) -> PythonCode:
        """Return an expression of the script as a text with fields."""
        return naming.text_of(self.translation, self.quote(node), self.carry)

    def target(self, node: ast.expr) -> PythonCode:
        """Return the code of what is assigned to. Its names are locals of the steps from now on."""
        for name in syntax.names_bound([node]):
            if is_global(name, self.frame):
                raise CannotTranslate(f"it sets the global `{name}`, which stays in the script")
            if not isinstance(self.frame.names.get(name), sym.Local):
                self.frame.names[name] = sym.Local(self.translation.library.local(name))
        code = self.write(_stored(self.quote(node)))
        if isinstance(node, ast.Subscript | ast.Attribute) and not _is_in_environment(code.tree):
            name = syntax.base_name(node)
            is_own = isinstance(self.named(ast.Name(name)), sym.Local)
            if not is_own and syntax.base_name(code.tree) != NAMESPACE:
                raise CannotTranslate(f"it changes `{name}`, which stays in the script")
        return code


def translate_call(phrasing: Phrasing, call: ast.Call) -> Step:
    """Return the step for a call that is made for its effect."""
    callee = phrasing.named(call.func)
    keyword_values = [keyword.value for keyword in call.keywords]
    if isinstance(callee, sym.Method) and sym.parser_of(callee.owner):
        if callee.name == "error" and (given := [*call.args, *keyword_values]):
            return steps.Require(message=phrasing.text(given[0]))
        if callee.name == "set_defaults":
            keys = [ast.Constant(each.arg) if each.arg else None for each in call.keywords]
            return steps.SetDefaults(phrasing.code(ast.Dict(list(keys), keyword_values)))
    if not call.keywords and not syntax.spreads_arguments(call):
        name = sym.dotted_name(callee)
        if name == "print":
            return steps.Print(phrasing.text(_joined_by_spaces(call.args)))
        if name in ("logging.warning", "logging.warn") and len(call.args) == 1:
            return steps.Warn(phrasing.text(call.args[0]))
    return steps.Call(phrasing.code(call))


def translate_raise(phrasing: Phrasing, node: ast.Raise) -> Step:
    """Return the step for a `raise`."""
    match node.exc:
        case ast.Call(func=ast.Name(id="SystemExit"), args=[status]):  # a number is no message
            return steps.Call(phrasing.write(call_of("sys:exit", phrasing.quote(status))))
        case ast.Call(func=kind, args=[message], keywords=[]):
            return steps.Require(exception=phrasing.code(kind), message=phrasing.text(message))
        case ast.Call(func=kind, args=[], keywords=[]):
            return steps.Require(exception=phrasing.code(kind))
        case ast.Name() | ast.Attribute():
            return steps.Require(exception=phrasing.code(node.exc))
    raise CannotTranslate("a step raises an exception class with at most one message")


def translate_assert(phrasing: Phrasing, node: ast.Assert) -> Step:
    """Return the step for an `assert`."""
    condition = phrasing.code(node.test)
    message = phrasing.text(node.msg) if node.msg else None
    return steps.Require(condition, PythonCode.parse("AssertionError"), message)


def translate_delete(phrasing: Phrasing, node: ast.Delete) -> list[Step]:
    """Return the steps for a `del`. A local needs none."""
    found: list[Step] = []
    for target in node.targets:
        if isinstance(target, ast.Subscript):
            pop = ast.Attribute(target.value, "pop", ast.Load())
            found.append(steps.Call(phrasing.code(ast.Call(pop, [target.slice], []))))
        elif isinstance(target, ast.Attribute):
            found.append(steps.Unset((phrasing.code(target),)))
    return found


def translate_assignment(phrasing: Phrasing, target: ast.expr, value: ast.expr) -> list[Step]:
    """Return the steps for `target = value`."""
    if any(map(syntax.is_parse_call, syntax.calls([value]))):
        if not _parses_the_same_again(phrasing, target, value):
            raise CannotTranslate("steps cannot parse again")
        return []
    source = phrasing.named(value)
    if isinstance(source, sym.Namespace) or sym.parser_of(source):  # another name for it
        assign(phrasing.translation.evaluation, target, source, phrasing.frame)
        return []
    if isinstance(target, ast.Name) and phrasing.is_namespace(target):
        return replace_namespace(phrasing, value)
    if isinstance(target, ast.Attribute) and _needs_setattr(phrasing, target):
        owner, name = phrasing.quote(target.value), ast.Constant(target.attr)
        return [steps.Call(phrasing.write(call_of("setattr", owner, name, phrasing.quote(value))))]
    tree = phrasing.quote(value)
    if texts.is_text(tree) and not isinstance(tree, ast.Constant):
        code = naming.text_of(phrasing.translation, tree, phrasing.carry)
    else:
        code = phrasing.write(tree)
    return [steps.Set(code, phrasing.target(target))]


def translate_return(phrasing: Phrasing, value: ast.expr | None) -> list[Step]:
    """Return the steps for a `return`."""
    if phrasing.frame.is_carried:
        return [steps.Return(phrasing.code(value) if value else None)]
    if not phrasing.translation.is_outermost(phrasing.frame):
        raise CannotTranslate("it returns early to a caller that goes on with the namespace")
    if value is None:
        raise CannotTranslate("the module always returns the namespace")
    if phrasing.is_namespace(value):
        return [steps.Return()]
    return [*replace_namespace(phrasing, value), steps.Return()]


def replace_namespace(phrasing: Phrasing, value: ast.expr) -> list[Step]:
    """Return the steps for `args = value`. A module returns the namespace that it parsed."""
    results: list[ast.expr | None] = [value]
    if isinstance(value, ast.Call):
        call = callees.special_call(phrasing.translation.evaluation, value, phrasing.frame)
        if call and callees.returns_only_namespace(call.function, call.fixed):
            return [steps.Call(phrasing.code(value))]
        if isinstance(function := phrasing.named(value.func), sym.Function):
            nodes = syntax.own_nodes(function.body)
            results = [node.value for node in nodes if isinstance(node, ast.Return)]
    if any(map(is_no_namespace, results)):
        raise CannotTranslate("the module returns only the namespace")
    if isinstance(value, ast.Call) and not _gives_a_namespace(phrasing, value):
        remark = f"the module returns a namespace of what `{ast.unparse(value.func)}` gives"
        phrasing.translation.notes.change(phrasing.frame.origin(value), remark)
    copied = call_of("dict", call_of("vars", phrasing.quote(value)))
    name = phrasing.translation.library.local("replacement")
    return [
        steps.Set(phrasing.write(copied), PythonCode.target(name)),
        steps.Call(PythonCode.parse("vars(args).clear()")),
        steps.Call(PythonCode.parse(f"vars(args).update({name})")),
    ]


def loaded(target: ast.expr) -> ast.expr:
    """Return the expression that reads what a target assigns."""
    return ast.parse(ast.unparse(target), mode="eval").body


def _gives_a_namespace(phrasing: Phrasing, call: ast.Call) -> bool:
    """Return whether a call plainly makes a namespace, or copies the one that it is given."""
    name = sym.dotted_name(phrasing.named(call.func))
    if name in ("copy.copy", "copy.deepcopy"):
        return any(map(phrasing.is_namespace, call.args))
    return name == "argparse.Namespace"


def _parses_the_same_again(phrasing: Phrasing, target: ast.expr, value: ast.expr) -> bool:
    """Return whether it is a second parse whose only point is to apply new defaults."""
    callee = phrasing.named(value.func) if isinstance(value, ast.Call) else None
    before = phrasing.named(target.elts[0] if isinstance(target, ast.Tuple) else target)
    return isinstance(before, sym.Namespace) and getattr(callee, "owner", None) is before.parser


def _needs_setattr(phrasing: Phrasing, target: ast.Attribute) -> bool:
    """Return whether an attribute is one that a step cannot assign to by name."""
    if isinstance(phrasing.named(target.value), sym.Imported | sym.SourceModule):
        return True
    return is_private_attribute(phrasing.translation.evaluation, target, phrasing.frame)


def _joined_by_spaces(nodes: list[ast.expr]) -> ast.JoinedStr:
    parts: list[ast.expr] = []
    for node in nodes:
        if parts:
            parts.append(ast.Constant(" "))
        parts.append(ast.FormattedValue(node, texts.NO_CONVERSION, None))
    return ast.JoinedStr(parts)


def _stored(tree: ast.expr) -> ast.expr:
    """Return a quoted target with its names marked as assigned, which quoting does not keep."""
    match tree:
        case ast.Name(id=name):
            return ast.Name(name, ast.Store())
        case ast.Tuple(elts=parts) | ast.List(elts=parts):
            return type(tree)([_stored(part) for part in parts], ast.Store())
    return tree


def _is_in_environment(tree: ast.expr) -> bool:
    return isinstance(tree, ast.Subscript) and ast.unparse(tree.value) == "os.environ"
