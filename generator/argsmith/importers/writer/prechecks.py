"""Ask the loader's own readers about one statement or function, before it is in any schema.

A front end that learns of a refusal this early can still do better than leave the code out: it
can import a function that cannot be carried over, for example.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from argsmith.diagnostics import BadInput, Diagnostic
from argsmith.importers.description.code import codes_in, declarations_used
from argsmith.importers.description.declarations import Declaration, FunctionDeclaration
from argsmith.importers.description.notes import Reason
from argsmith.importers.description.steps import Statement
from argsmith.importers.writer.json_tree import Keywords, dumps
from argsmith.importers.writer.steps import write_function, write_statements
from argsmith.model import names
from argsmith.model.source import Location, Source
from argsmith.schema.declarations import read_signature
from argsmith.schema.documents import Documents
from argsmith.schema.expressions import ExpressionScope
from argsmith.schema.steps import StepReader

_NOWHERE = Location(Source(Path(), ""), ("steps",))


def refused_by_loader(error: Diagnostic) -> Reason:
    """Return the reason for leaving behind code that the loader does not take."""
    return Reason(f"in a schema, {error.message}")


def statement_problem(
    statement: Statement, declarations: Mapping[str, Declaration], *, in_function: bool
) -> Reason | None:
    """Return what is wrong with a statement whatever comes before it, or None."""
    scope = _scope(statement, declarations)
    for code in codes_in(statement):
        scope.variables.update(code.names_read() - code.uses)
    steps = _as_json({"steps": write_statements([statement])})["steps"]
    return _first_problem(StepReader(scope, in_function, set()), steps)


def function_problem(
    function: FunctionDeclaration, declarations: Mapping[str, Declaration]
) -> Reason | None:
    """Return what is wrong with a function as a whole, or None.

    Of one that may be partial, only the signature counts: a bad statement is dropped alone.
    """
    scope = _scope(function, declarations)
    entry = _as_json(write_function(function))
    read_signature(scope, "function", entry, _NOWHERE)
    scope.variables.update(parameter.name for parameter in function.parameters)
    steps = [] if function.may_be_partial else entry["steps"]
    return _first_problem(StepReader(scope, True, set()), steps)


def _scope(code: object, declarations: Mapping[str, Declaration]) -> ExpressionScope:
    """Return a scope that has the declarations which the code uses, and takes any attribute."""
    used = declarations_used(code)
    scope = ExpressionScope(Documents(), frozenset([*used, *names.STANDARD]))
    for name in used:
        declaration = declarations[name]
        if isinstance(declaration, FunctionDeclaration):
            entry = _as_json(write_function(declaration))
            scope.signatures[name] = read_signature(scope, name, entry, _NOWHERE)
    return scope


def _as_json(keywords: Keywords) -> Any:
    return json.loads(dumps(keywords))


def _first_problem(reader: StepReader, steps: list[Keywords]) -> Reason | None:
    with suppress(BadInput):  # it stops at its limit of errors, and has noted those
        reader.steps(steps, _NOWHERE)
    errors = reader.scope.documents.diagnostics
    return refused_by_loader(errors[0]) if errors else None
