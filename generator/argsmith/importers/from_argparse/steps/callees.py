"""Calls that pass the namespace, the parser or an object, none of which a step holds as data."""

import ast
from dataclasses import dataclass

from argsmith.importers.description.code import NAMESPACE
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.attributes import named
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.evaluator.residuals import quote_expression
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.importers.from_argparse.evaluator.trees import call_of, reference
from argsmith.importers.from_argparse.steps.naming import import_of
from argsmith.importers.from_argparse.steps.translation import Fixed, Translation
from argsmith.scripts import syntax

# A step can call these on a parser of its own, as they do not change it.
_READING_METHODS = frozenset(
    {"print_help", "print_usage", "format_help", "format_usage", "exit", "get_default"}
)


@dataclass(frozen=True)
class SpecialCall:
    """A call of a readable function, in which some parameters get something other than data."""

    function: sym.Function
    fixed: Fixed
    passed: dict[str, ast.expr]  # the expression for each parameter that the call names


def rewrite_call(
    translation: Translation, call: ast.Call, frame: Frame, inner: frozenset[str]
) -> ast.expr | None:
    """Return the quoted form of a call that cannot be copied as it stands, or else None."""
    state = translation.evaluation

    def quote(part: ast.expr) -> ast.expr:
        return quote_expression(state, part, frame, inner)

    def calling(callee: ast.expr) -> ast.Call:
        arguments = [quote(part) for part in call.args]
        keywords = [ast.keyword(keyword.arg, quote(keyword.value)) for keyword in call.keywords]
        return ast.Call(callee, arguments, keywords)

    callee = named(state, call.func, frame)
    if isinstance(callee, sym.Method) and sym.parser_of(callee.owner):
        is_own = callee.owner is (state.parser or next(reversed(state.parsers), None))
        if callee.name in _READING_METHODS and is_own and translation.is_main:
            parser = ast.Call(reference(sym.Local("build_parser")), [], [])
            return calling(ast.Attribute(parser, callee.name, ast.Load()))
        return None
    if sym.dotted_name(callee) == "logging.warn":
        return call_of("logging:warning", *map(quote, call.args))
    special = special_call(state, call, frame, inner)
    if special is None:
        return None
    only_namespace = all(isinstance(value, sym.Namespace) for value in special.fixed.values())
    if only_namespace and not special.function.frame.module.is_script:
        return None
    try:
        name = translation.declare_function(translation, special.function, special.fixed)
    except CannotTranslate:
        if not only_namespace:
            raise
        return calling(reference(import_of(translation, special.function)))

    # The declaration has no parameter for a parser or an object.
    rewritten = ast.Call(reference(sym.Local(name)), [], [])
    by_keyword = {keyword.arg for keyword in call.keywords}
    for parameter, part in special.passed.items():
        is_namespace = isinstance(special.fixed.get(parameter), sym.Namespace)
        if parameter in special.fixed and not is_namespace:
            continue
        if parameter in by_keyword:
            keyword = NAMESPACE if is_namespace else parameter
            rewritten.keywords.append(ast.keyword(keyword, quote(part)))
        else:
            rewritten.args.append(quote(part))
    return rewritten


def special_call(
    state: Evaluation, call: ast.Call, frame: Frame, inner: frozenset[str] = frozenset()
) -> SpecialCall | None:
    """Return how a call binds its parameters, or None if all of them get data."""
    callee = named(state, call.func, frame)
    bound: tuple[Value, ...] = ()
    if isinstance(callee, sym.Partial) and callee.made_by is None:  # a bound method
        callee, bound = callee.callee, callee.arguments
    if not isinstance(callee, sym.Function) or syntax.spreads_arguments(call):
        return None
    parameters = list(syntax.parameters(callee.node))
    fixed = dict(zip(parameters, bound, strict=False))
    passed = dict(zip(parameters[len(bound) :], call.args, strict=False))
    passed |= {keyword.arg or "": keyword.value for keyword in call.keywords}
    for parameter, part in passed.items():
        if not syntax.names_read(part) & inner:
            value = named(state, part, frame)
            if isinstance(value, sym.Namespace) or sym.parser_of(value):
                fixed[parameter] = value
    return SpecialCall(callee, fixed, passed) if fixed else None


def returns_only_namespace(function: sym.Function, fixed: Fixed) -> bool:
    """Return whether a function returns nothing, or only the namespace that it was given."""
    allowed = {name for name, value in fixed.items() if isinstance(value, sym.Namespace)}
    allowed.add("None")
    returns = [node for node in syntax.own_nodes(function.body) if isinstance(node, ast.Return)]
    return all(node.value is None or ast.unparse(node.value) in allowed for node in returns)
