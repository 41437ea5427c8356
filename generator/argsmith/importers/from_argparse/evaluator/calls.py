"""Calls: which functions are entered, and what the others stand for."""

import argparse
import ast
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

from argsmith.importers.description.notes import Cause, Origin, Reason, only_running_shows
from argsmith.importers.from_argparse.evaluator import declaring, folding, functions
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.alternatives import alternatives
from argsmith.importers.from_argparse.evaluator.attributes import attribute
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate, NotFolded
from argsmith.importers.from_argparse.evaluator.recording import call_parser_method
from argsmith.importers.from_argparse.evaluator.relevance import (
    PARSER_CLASS,
    declares_or_parses,
    is_relevant,
)
from argsmith.importers.from_argparse.evaluator.residuals import quote_value, residual
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.importers.from_argparse.evaluator.trees import call_of
from argsmith.scripts import syntax

_ONLY_LOOK = ("getattr", "hasattr", "str", "repr")  # these leave a namespace as it is
_HARMLESS_DECORATORS = frozenset({"staticmethod", "classmethod"})
_FOLLOWED_OVERRIDES = frozenset({"__init__", "parse_args", *syntax.DECLARING_METHODS})


@dataclass(frozen=True)
class EvaluatedCall:
    """A call in the source, with its arguments evaluated."""

    node: ast.Call
    frame: Frame
    arguments: list[Value]
    keywords: dict[str, Value]

    @property
    def origin(self) -> Origin:
        """Where the call stands."""
        return self.frame.origin(self.node)

    @property
    def given(self) -> list[Value]:
        """All the values that it passes."""
        return [*self.arguments, *self.keywords.values()]

    @property
    def parsers(self) -> list[Value]:
        """The parsers and groups among those."""
        return [value for value in self.given if sym.parser_of(value)]

    @property
    def namespaces(self) -> list[sym.Namespace]:
        """The results of parse calls among those."""
        return [value for value in self.given if isinstance(value, sym.Namespace)]


def apply(state: Evaluation, callee: Value, call: EvaluatedCall) -> Value:
    """Return the result of a call. Raises `NotFolded` if it has to stay an expression."""
    match callee:
        case sym.Partial(inner, arguments, keywords):
            filled = replace(
                call, arguments=[*arguments, *call.arguments], keywords=keywords | call.keywords
            )
            return apply(state, inner, filled)
        case sym.Method(sym.Instance() as instance):
            _initialise_base(state, instance, call)
            return None
        case sym.Method(owner) if sym.parser_of(owner):
            return call_parser_method(state, callee, call.arguments, call.keywords, call.origin)
        case sym.Method(owner) if not call.parsers or isinstance(owner, list | dict):
            return folding.call(callee, call.arguments, call.keywords)
        case sym.Imported():
            return _call_imported(state, callee, call)
        case sym.Function():
            return _call_function(state, callee, call)
        case sym.Class():
            return _call_class(state, callee, call)
        case sym.OpenParameter() | sym.Residual() if call.parsers:
            state.pin(callee)
            if isinstance(callee, sym.Residual):
                with suppress(NotFolded):
                    return _call_each(state, callee, call)
    return _call_unread(state, call)


def _call_each(state: Evaluation, callee: sym.Residual, call: EvaluatedCall) -> Value:
    """Call each function that a table or a test may choose, under the test that chooses it."""
    results = []
    for alternative in alternatives(state, callee.tree, call.frame):
        with ExitStack() as tests:
            for condition in alternative.conditions:
                tests.enter_context(state.assuming(condition))
            results.append(apply(state, alternative.value, call))
    if isinstance(callee.tree, ast.Subscript | ast.Attribute):
        remark = "for a key that is not in the table, the module adds nothing and does not fail"
        state.notes.change(call.origin, remark)
    if all(result is results[0] for result in results):
        return results[0]
    return sym.unknown("what it returns varies")


def _call_imported(state: Evaluation, callee: sym.Imported, call: EvaluatedCall) -> Value:
    match callee.dotted, call.arguments:
        case "argparse.ArgumentParser", _:
            return declaring.new_parser(state, call.arguments, call.keywords, call.origin)
        case "argparse.ArgumentParser.__init__", [instance, *rest]:
            _initialise_base(state, instance, replace(call, arguments=rest))
            return None
        case "super", _:
            return _super(state, call.frame)
        case "functools.partial", [inner, *rest]:
            made_by = residual(state, call.node, call.frame)
            return sym.Partial(inner, tuple(rest), call.keywords, made_by)
        case "vars", [sym.Namespace() as namespace]:
            return sym.Residual(call_of("vars", quote_value(state, namespace)))
        case "vars", [argparse.Namespace() as defaults]:
            return vars(defaults)
        case "isinstance", [subject, _] if sym.parser_of(subject):
            return PARSER_CLASS in ast.unparse(call.node.args[-1])
        case "getattr", [owner, str() as name]:
            return attribute(state, owner, name, call.frame)
    if not callee.is_standard and callee.dotted.endswith(syntax.PARSER_MAKERS):
        package = callee.module.partition(".")[0]
        return _foreign_parser(state, call, f"the package `{package}`")
    if call.namespaces and callee.dotted.partition(".")[0] not in _ONLY_LOOK:
        return state.post_processing.take_call(call.node, call.frame)
    if call.parsers:
        return _call_unread(state, call)
    return folding.call(callee, call.arguments, call.keywords)


def _super(state: Evaluation, frame: Frame) -> sym.Super:
    method = frame.function
    if method and method.owner:
        first_parameter = next(iter(syntax.parameters(method.node)), "")
        instance = state.repository.lookup(first_parameter, frame)
        if isinstance(instance, sym.Instance):
            return sym.Super(instance, method.owner)
    raise NotFolded


def _call_function(state: Evaluation, function: sym.Function, call: EvaluatedCall) -> Value:
    if is_relevant(state, function) or (call.parsers and not call.namespaces):
        result = functions.enter(state, function, call.arguments, call.keywords)
        if function.decorators - _HARMLESS_DECORATORS and not state.mode.is_loading:
            reason = Reason(f"`{function.name}` is read without its decorator")
            state.leave(function.frame.origin(function.node), reason)
        return result
    if call.namespaces:
        return state.post_processing.take_call(call.node, call.frame)
    if all(map(sym.is_settled, call.given)) and function.decorators <= {"staticmethod"}:
        made_by = residual(state, call.node, call.frame)
        return functions.attempt(state, function, call.arguments, call.keywords, or_else=made_by)
    return _call_unread(state, call)


def _call_class(state: Evaluation, kind: sym.Class, call: EvaluatedCall) -> Value:
    must_enter = is_relevant(state, kind) or call.parsers
    if not must_enter and (call.given or kind.bases):
        return _call_unread(state, call)
    made_by = residual(state, call.node, call.frame)
    instance = sym.Instance(kind, made_by)
    initialiser = kind.find("__init__")
    if not isinstance(initialiser, sym.Function):
        _initialise_base(state, instance, call)
    elif must_enter:
        functions.enter(state, initialiser, [instance, *call.arguments], call.keywords)
    elif functions.attempt(state, initialiser, [instance], {}, or_else=made_by) is made_by:
        return made_by
    return instance


def _initialise_base(state: Evaluation, instance: Value, call: EvaluatedCall) -> None:
    """Carry out the `__init__` of a base class that cannot be read, if that is argparse's."""
    if not isinstance(instance, sym.Instance) or not instance.of.derives_from(PARSER_CLASS):
        return
    instance.parser = declaring.new_parser(state, call.arguments, call.keywords, call.origin)
    for kind in instance.of.readable_lineage():
        for member in kind.members.values():
            if not isinstance(member, sym.Function) or member.name in _FOLLOWED_OVERRIDES:
                continue
            if hasattr(argparse.ArgumentParser, member.name):
                reason = Reason(f"a schema cannot override argparse's `{member.name}`")
                state.leave(member.frame.origin(member.node), reason)


def _foreign_parser(state: Evaluation, call: EvaluatedCall, maker: str) -> Value:
    """Return a plain parser in place of one that builds on argparse, and report the rest."""
    reason = Reason(f"what {maker} adds to argparse's own parser is not known")
    state.leave(call.origin, reason)
    known = declaring.PARSER_OPTIONS
    options = {key: value for key, value in call.keywords.items() if key in known}
    return declaring.new_parser(state, [], options, call.origin)


def _call_unread(state: Evaluation, call: EvaluatedCall) -> Value:
    """Guess from its name and arguments what code that is not entered does with a parser."""
    label = ast.unparse(call.node.func)
    if label.endswith(PARSER_CLASS):
        return _foreign_parser(state, call, f"`{label}`")
    if call.parsers and label.endswith(".append"):
        return None  # whatever takes the parser from that list again is reported
    if call.parsers:
        reason = Reason(f"`{label}` gets the parser, and cannot be read", Cause.UNREAD_CODE)
        state.leave(call.origin, reason)
        parser = call.parsers[0]
        if syntax.last_name(call.node.func).startswith("parse") and not state.last_parse:
            return call_parser_method(state, sym.Method(parser, "parse_args"), [], {}, call.origin)
        return parser
    if declares_or_parses(call.node):
        raise CannotTranslate(only_running_shows(f"which parser `{label.rpartition('.')[0]}` is"))
    raise NotFolded
