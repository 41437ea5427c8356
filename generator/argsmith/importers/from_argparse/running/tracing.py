"""Trace what a run saw back to the source, so that it can stay an expression."""

import ast
import functools
from dataclasses import dataclass
from pathlib import Path

from argsmith.importers.description.notes import Origin
from argsmith.importers.from_argparse.entry_reading import Reading
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.attributes import named
from argsmith.importers.from_argparse.evaluator.expressions import evaluate
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.evaluator.residuals import quote_value
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.importers.from_argparse.evaluator.trees import call_of
from argsmith.importers.from_argparse.running.messages import (
    EnumMember,
    OwnDefinition,
    PathValue,
    SeenCall,
)
from argsmith.scripts import syntax


@dataclass(frozen=True)
class _CallInSource:
    """A call of `add_argument`, and the body of the function or module that it stands in."""

    node: ast.Call
    body: list[ast.stmt]


def trace_value(reading: Reading, seen: Value) -> Value:
    """Return a captured value in the evaluator's terms."""
    state = reading.state
    try:
        match seen:
            case list() | tuple():
                return type(seen)(trace_value(reading, item) for item in seen)
            case dict():
                return {key: trace_value(reading, item) for key, item in seen.items()}
            case EnumMember(owner, name):
                kind = quote_value(state, trace_value(reading, owner))
                return sym.Residual(ast.Attribute(kind, name, ast.Load()))
            case PathValue(text):
                return sym.Residual(call_of("pathlib:Path", quote_value(state, text)))
            case OwnDefinition():
                return _trace_definition(reading, seen)
    except CannotTranslate as error:
        return sym.Unknown(error.reason)
    return seen


def trace_keyword(
    reading: Reading, origin: Origin, call: SeenCall, steady: set[str], keyword: str
) -> Value:
    """Return what the source makes of one keyword of a call of `add_argument`.

    `steady` are those of the caller's variables that were the same in every run.
    """
    module = _module(reading, call.module, origin.path)
    source = _call_at(module.tree, origin.line) if module else None
    if not module or not source or keyword in call.overridden:
        return sym.unknown("it was set later")
    frame = Frame(module, module.frame)
    is_top_level = source.body is module.tree.body
    for name in syntax.names_bound(source.body) | call.names.keys():
        if is_top_level and not isinstance(module.frame.names.get(name), sym.Unknown):
            continue  # reading knows this global
        if name in steady:
            frame.names[name] = trace_value(reading, call.names[name])
        elif node := _only_assignment(name, source.body):
            frame.names[name] = sym.Lazy(functools.partial(evaluate, reading.state, node, frame))
        else:
            frame.names[name] = sym.unknown(f"`{name}` varies")
    for given in source.node.keywords:
        if given.arg == keyword:
            return evaluate(reading.state, given.value, frame)
    return sym.unknown("not given")


def trace_environment_reading(reading: Reading, source: str) -> Value:
    """Return the expression that reads the environment, from its source."""
    frame = Frame(reading.module, names={"os": sym.Imported("os")})
    return evaluate(reading.state, ast.parse(source, mode="eval").body, frame)


def _module(reading: Reading, name: str, path: Path) -> sym.SourceModule | None:
    if path == reading.module.path.resolve():
        return reading.module
    return reading.state.repository.module(name)


def _trace_definition(reading: Reading, seen: OwnDefinition) -> Value:
    not_found = sym.unknown(f"the source of `{seen.name}` cannot be found")
    module = _module(reading, seen.module, seen.path)
    if module is None:
        return not_found
    if "<" not in seen.name:  # neither a lambda nor inside a function
        name = ast.parse(seen.name, mode="eval").body
        return named(reading.state, name, module.frame) or sym.unknown(f"`{seen.name}`")
    nodes = [
        node for node in ast.walk(module.tree) if isinstance(node, ast.FunctionDef | ast.Lambda)
    ]
    on_line = [node for node in nodes if node.lineno == seen.line]
    if len(on_line) != 1:
        return not_found
    closure = trace_value(reading, seen.closure)
    return sym.Function(on_line[0], Frame(module, module.frame, names=closure))


def _only_assignment(name: str, body: list[ast.stmt]) -> ast.expr | None:
    """Return what a name is assigned, if that happens in exactly one place."""
    assignments = [node for node in syntax.own_nodes(body) if isinstance(node, ast.Assign)]
    values = [node.value for node in assignments if name in syntax.names_bound(node.targets)]
    return values[0] if len(values) == 1 else None


@functools.lru_cache(maxsize=1024)
def _call_at(tree: ast.Module, line: int) -> _CallInSource | None:
    return _find_call(tree.body, line)


def _find_call(body: list[ast.stmt], line: int) -> _CallInSource | None:
    around = [statement for statement in body if syntax.covers(statement, line)]
    for node in syntax.own_nodes(around):
        if isinstance(node, syntax.Definition) and syntax.covers(node, line):
            return _find_call(node.body, line)
    for call in syntax.calls(around):
        if syntax.covers(call, line) and syntax.last_name(call.func) == "add_argument":
            return _CallInSource(call, body)
    return None
