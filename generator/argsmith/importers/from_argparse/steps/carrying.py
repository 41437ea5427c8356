"""A Python function as a declaration of the description."""

import ast

from argsmith.importers.description.code import NAMESPACE
from argsmith.importers.description.declarations import FunctionDeclaration, FunctionParameter
from argsmith.importers.description.notes import Reason
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.evaluator.residuals import quote_expression
from argsmith.importers.from_argparse.evaluator.symbols import Frame
from argsmith.importers.from_argparse.steps import bodies
from argsmith.importers.from_argparse.steps.callees import returns_only_namespace
from argsmith.importers.from_argparse.steps.naming import code_of
from argsmith.importers.from_argparse.steps.translation import Carry, Fixed, Translation
from argsmith.importers.writer.prechecks import function_problem
from argsmith.scripts import syntax


def declare_function(translation: Translation, function: sym.Function, fixed: Fixed) -> str:
    """Return a function's name in the description. It is translated the first time only."""
    key = (function.node, function.frame, *fixed)
    if key not in translation.functions:
        translation.functions[key] = Reason(f"`{function.name}` calls itself")
        try:
            declaration = _translate(translation, function, fixed)
        except CannotTranslate as error:
            translation.functions[key] = error.reason.within(f"in `{function.name}`")
        else:
            wanted = function.name.strip("<>")
            translation.functions[key] = translation.library.declare(wanted, declaration)
    outcome = translation.functions[key]
    if isinstance(outcome, Reason):
        raise CannotTranslate(outcome)
    return outcome


def action_as_function(kind: sym.Class) -> sym.Function:
    """Return an `Action` that stores what it makes of its words as a function of those words."""
    call = kind.find("__call__")
    parameters = list(syntax.parameters(call.node)) if isinstance(call, sym.Function) else []
    if len(parameters) < 4:
        raise CannotTranslate("has no plain `__call__`")
    initialiser = kind.find("__init__")
    if isinstance(initialiser, sym.Function) and not _only_passes_on(initialiser):
        raise CannotTranslate("has an `__init__` that does more than pass its parameters on")
    itself, parser, namespace, words, *others = parameters
    *body, last = call.body
    match last:
        case ast.Expr(ast.Call(ast.Name("setattr"), [ast.Name(owner), dest, result])) if (
            owner == namespace and ast.unparse(dest) == f"{itself}.dest"
        ):
            body.append(ast.copy_location(ast.Return(result), last))
        case _:
            raise CannotTranslate("does not end by storing a value")
    if any(syntax.names_read(each) & {itself, parser, namespace, *others} for each in body):
        raise CannotTranslate("needs more than its words")
    (node,) = ast.parse(f"def {kind.name}({words}): pass").body
    assert isinstance(node, ast.FunctionDef)
    node.body = body
    return sym.Function(ast.copy_location(node, call.node), Frame(call.frame.module, call.frame))


def _only_passes_on(initialiser: sym.Function) -> bool:
    """Return whether an action's `__init__` leaves it as argparse's own would."""
    parameters = syntax.parameters(initialiser.node)
    defaults = {ast.unparse(default) for default in parameters.values() if default}
    passed: set[str] = set()
    for statement in initialiser.body:
        match statement:
            case ast.Expr(value=ast.Constant()):
                pass
            case ast.Assign([ast.Attribute(attr=name)], ast.Name()) if name.startswith("_"):
                pass
            case ast.Expr(ast.Call(ast.Attribute(attr="__init__"), given, keywords)):
                values = [*given, *(keyword.value for keyword in keywords)]
                if not all(isinstance(value, ast.Name | ast.Starred) for value in values):
                    return False
                passed = syntax.names_read_by(values)
            case _:
                return False
    return defaults <= {"None"} and set(list(parameters)[1:]) <= passed


def _translate(
    translation: Translation, function: sym.Function, fixed: Fixed
) -> FunctionDeclaration:
    node = function.node
    if function.decorators - {"staticmethod", "classmethod"}:
        raise CannotTranslate("it has a decorator")
    if node.args.vararg or node.args.kwarg:
        raise CannotTranslate("it takes `*` or `**` parameters")
    frame = Frame(function.frame.module, function.frame, function, is_carried=True)
    parameters = _bind_parameters(translation, function, fixed, frame)
    # A function that only works on the namespace is worth having even in part.
    gets_namespace = any(parameter.is_namespace for parameter in parameters)
    may_be_partial = gets_namespace and returns_only_namespace(function, fixed)
    carry = Carry.OWN if frame.module.is_script else Carry.ALL
    body = []
    for statement in function.body:
        if may_be_partial:
            body.append(bodies.carry_or_leave(translation, statement, frame))
        else:
            body.append(bodies.translate_statement(translation, statement, frame, carry))
    declaration = FunctionDeclaration(
        function.frame.origin(node),
        parameters,
        tuple(filter(None, body)),
        description=ast.get_docstring(node) if isinstance(node, ast.FunctionDef) else None,
        may_be_partial=may_be_partial,
    )
    if problem := function_problem(declaration, translation.library.declarations):
        raise CannotTranslate(problem)
    return declaration


def _bind_parameters(
    translation: Translation, function: sym.Function, fixed: Fixed, frame: Frame
) -> tuple[FunctionParameter, ...]:
    """Put a function's parameters into the frame of its body. Return those that it keeps."""
    kept = []
    for name, default_node in syntax.parameters(function.node).items():
        if name in fixed:
            frame.names[name] = fixed[name]
            if isinstance(fixed[name], sym.Namespace):
                kept.append(FunctionParameter(NAMESPACE, is_namespace=True))
            continue
        frame.names[name] = local = sym.Local(translation.library.local(name))
        default = None
        if default_node:
            tree = quote_expression(translation.evaluation, default_node, function.frame)
            default = code_of(translation, tree)
        kept.append(FunctionParameter(local.name, default))
    return tuple(kept)
