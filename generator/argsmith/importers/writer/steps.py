"""Steps and functions as JSON."""

from collections.abc import Iterable

from argsmith.importers.description import steps
from argsmith.importers.description.declarations import FunctionDeclaration, FunctionParameter
from argsmith.importers.writer.json_tree import Keywords, Traced, without_none


def write_statements(statements: Iterable[steps.Statement]) -> list[Traced]:
    """Return a list of steps, each of which knows the statement that it was made from."""
    written = []
    for statement in statements:
        written += [Traced(statement.origin, step) for step in _block(statement.steps)]
    return written


def write_function(function: FunctionDeclaration) -> Traced:
    """Return an entry of `x-functions`."""
    entry: Keywords = {}
    if function.description:
        entry["description"] = function.description
    if function.parameters:
        entry["parameters"] = {each.name: _parameter(each) for each in function.parameters}
    entry["steps"] = write_statements(function.body)
    return Traced(function.origin, entry)


def _parameter(parameter: FunctionParameter) -> Keywords | str:
    if parameter.default:
        return {"default": parameter.default}
    return "argparse.Namespace" if parameter.is_namespace else "Any"


def _block(block: Iterable[steps.Step]) -> list[Keywords]:
    return [_step(step) for step in block]


def _step(step: steps.Step) -> Keywords:
    keywords: Keywords = {}
    if step.comment:
        keywords["description"] = step.comment
    keywords |= _own_keywords(step)
    if step.when:
        keywords["when"] = step.when
    return keywords


def _own_keywords(step: steps.Step) -> Keywords:
    match step:
        case steps.Set(value, target):
            return {"set": target, "text" if value.is_text else "to": value}
        case steps.Unset(targets):
            return {"unset": list(targets)}
        case steps.SetDefaults(values):
            return {"defaults": values}
        case steps.Require(condition=None, exception=None, message=message):
            return {"require": "False", "message": message}
        case steps.Require(condition, exception, message):
            return without_none({"require": condition, "raise": exception, "message": message})
        case steps.Print(text):
            return {"print": text}
        case steps.Warn(text):
            return {"warn": text}
        case steps.Call(call):
            return {"call": call}
        case steps.If(condition, then, otherwise):
            return without_none(
                {"if": condition, "then": _block(then), "else": _block(otherwise) or None}
            )
        case steps.For(items, target, body):
            return {"for": target, "in": items, "do": _block(body)}
        case steps.Try(body, exception, target, handler):
            return without_none(
                {"try": _block(body), "catch": exception, "as": target, "then": _block(handler)}
            )
        case steps.Return(value):
            return {"return": value}
        case steps.Continue():
            return {"continue": True}
        case steps.Break():
            return {"break": True}
    raise TypeError(f"not a kind of step: {step!r}")
