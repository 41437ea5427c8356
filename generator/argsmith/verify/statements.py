"""Small questions about the statements that get probes."""

import ast
from collections.abc import Iterator, Sequence

from argsmith.scripts import STOP, syntax


def heads(statement: ast.stmt) -> list[ast.AST]:
    """Return the parts whose values decide what a statement does."""
    match statement:
        case ast.Try(body=body):
            return [head for inner in body for head in heads(inner)]
        case ast.Match(subject, cases):
            return [subject, *(case.pattern for case in cases)]
        case ast.Assert(test=test):
            return [test]
    if isinstance(statement, syntax.Definition | ast.Raise) or declares(statement):
        return []
    children = ast.iter_child_nodes(statement)
    return [each for each in children if isinstance(each, ast.expr | ast.withitem)]


def declares(statement: ast.stmt) -> bool:
    """Return whether a simple statement adds to a parser, or passes one on."""
    call = getattr(statement, "value", None)
    if not isinstance(call, ast.Call):
        return False
    return syntax.is_declaration(call) or syntax.passes_parser(call)


def is_plain_declaration(statement: ast.stmt) -> bool:
    """Return whether it adds to a parser, and has no code of its own that runs later."""
    is_declaration = syntax.is_declaration(getattr(statement, "value", statement))
    return is_declaration and not has_lambda(statement)


def is_import(statement: ast.stmt) -> bool:
    """Return whether it is an import of either form."""
    return isinstance(statement, ast.Import | ast.ImportFrom)


def has_lambda(statement: ast.stmt) -> bool:
    """Return whether there is a lambda anywhere in it."""
    return any(isinstance(node, ast.Lambda) for node in ast.walk(statement))


def stops_the_program(statement: ast.stmt) -> bool:
    """Return whether it holds the place where the observed program is cut short."""
    match statement:
        case ast.Expr(ast.Call(ast.Name(name))):
            return name == STOP
    is_definition = isinstance(statement, syntax.Definition)
    return not is_definition and any(map(stops_the_program, syntax.statements_inside(statement)))


def attribute_set_by(statement: ast.stmt) -> ast.Attribute | None:
    """Return the target, if the statement sets one attribute of a name."""
    match statement:
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
            is_plain = isinstance(target, ast.Attribute) and not syntax.calls([target])
            return target if is_plain and isinstance(target, ast.Attribute) else None
    return None


def after_future_imports(body: Sequence[ast.stmt]) -> Iterator[int]:
    """Yield the index after each import from `__future__`."""
    for index, statement in enumerate(body):
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            yield index + 1


def module_constants(module: ast.Module) -> dict[str, ast.expr]:
    """Return what the top level assigns to each name."""
    constants = {}
    for statement in module.body:
        if isinstance(statement, ast.Assign):
            for target in statement.targets:
                if isinstance(target, ast.Name):
                    constants[target.id] = statement.value
    return constants
