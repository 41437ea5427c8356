"""The place where a program parses, and what it does to the namespace afterwards."""

import ast

from argsmith.scripts import post_processing, syntax
from argsmith.scripts.entries import Cut


def cut_at(
    call: ast.Call, owner: ast.Module | ast.FunctionDef | ast.ClassDef, tree: ast.Module
) -> Cut:
    """Return the cut at a call that gives the namespace, in a definition or at the top level."""
    block = owner.body
    before: list[ast.stmt] = []
    while True:
        statement = next(each for each in block if call in syntax.calls([each]))
        before += block[: block.index(statement)]
        inner = [each for each in syntax.blocks(statement) if call in syntax.calls(each)]
        if not inner or _parses_either_way(statement):
            break
        block = inner[0]
    namespace = _receiver(statement, call)
    users = _functions_using_parser(call, owner, tree)
    if namespace is None:
        return Cut(block, statement, call, None, moved=(), staying=tuple(users))
    rest = block[block.index(statement) + 1 :]
    local = _computed_names(before) | (syntax.names_bound([statement]) - {namespace})
    if isinstance(owner, ast.FunctionDef):
        local |= syntax.parameters(owner).keys() - {namespace, "self", _parser_name(call)}
    around = post_processing.Surroundings.of(tree, local)
    moved = post_processing.movable(rest, namespace, around)
    staying = [each for each in users if each not in rest]
    for other in rest:
        if other in moved:
            continue
        if post_processing.concerns(other, namespace, around) or _needs_parser(other, call):
            staying.append(other)
    return Cut(block, statement, call, namespace, tuple(moved), tuple(staying))


def _computed_names(statements: list[ast.stmt]) -> set[str]:
    """Return what the program computed before parsing, which is not there for the steps."""
    assignments = [each for each in statements if isinstance(each, ast.Assign)]
    names = syntax.names_bound(each for each in assignments if syntax.calls([each]))
    return {name for name in names if "parser" not in name.lower()}


def _parser_name(call: ast.Call) -> str:
    """Return `p` of `p.parse_args()`; empty if the call is of another form."""
    match call.func:
        case ast.Attribute(value=ast.Name(id=name), attr=method) if method in syntax.PARSE_METHODS:
            return name
    return ""


def _functions_using_parser(call: ast.Call, owner: ast.AST, tree: ast.Module) -> list[ast.stmt]:
    """Return the other functions that need the global parser, as for `parser.error(...)`."""
    name = _parser_name(call)
    if name in syntax.inner_names(owner):
        return []
    found: list[ast.stmt] = []
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node is not owner:
            declares = any(map(syntax.is_declaration, syntax.calls(node.body)))
            if name in syntax.names_read(node) and not declares:
                found.append(node)
    return found


def _needs_parser(statement: ast.stmt, parse_call: ast.Call) -> bool:
    """Return whether a statement uses the parser that parsed, adds to one, or passes one on."""
    if _parser_name(parse_call) in syntax.names_read(statement):
        return True
    calls = syntax.calls([statement])
    return any(syntax.is_declaration(call) or syntax.passes_parser(call) for call in calls)


def _parses_either_way(statement: ast.stmt) -> bool:
    """Return whether it is an `if` whose two ways both end by parsing into the same name."""
    if not isinstance(statement, ast.If) or not statement.orelse:
        return False
    names: set[str | None] = set()
    for last in (statement.body[-1], statement.orelse[-1]):
        calls = list(filter(syntax.is_parse_call, syntax.calls([last])))
        names.add(_receiver(last, calls[-1]) if calls else None)
    return len(names) == 1 and None not in names


def _receiver(statement: ast.stmt, call: ast.Call) -> str | None:
    """Return the name that a statement gives to the namespace, if it gives one."""
    if isinstance(statement, ast.If) and _parses_either_way(statement):
        return _receiver(statement.orelse[-1], call)
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return None
    target, value = syntax.targets_of(statement)[0], statement.value
    if isinstance(value, ast.Subscript):  # `args = parser.parse_known_args()[0]`
        value = value.value
    elif isinstance(target, ast.Tuple):  # `args, rest = parser.parse_known_args()`
        target = target.elts[0]
    elif "known" in syntax.last_name(call.func):
        return None
    return target.id if value is call and isinstance(target, ast.Name) else None
