"""Where post-processing ends in code that parses and then goes on with the program's work.

After the parse call, a statement is post-processing if it writes or checks the namespace and can
run straight after parsing with the same result. The search ends where the namespace is handed to
other code, and at a write that has to stay where it is.
"""

import ast
import builtins
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from argsmith.scripts import syntax

_ONLY_LOOK = frozenset({"print", "vars", "getattr", "hasattr", "setattr", "delattr", "str", "repr"})
_REPORTS = frozenset({"print", "pprint", "debug", "info", "warn", "warning", "format"})
_STOPS = frozenset({"exit", "quit", "error"})
_WHOLE = "*"  # stands for every attribute


@dataclass(frozen=True)
class Surroundings:
    functions: Mapping[str, ast.FunctionDef]  # the script's own
    standard: frozenset[str]  # the names of built-ins and of standard imports
    local: frozenset[str]  # names that only the running program has
    shared: frozenset[str] = frozenset()  # the globals that functions read

    @classmethod
    def of(cls, tree: ast.Module, local: set[str]) -> "Surroundings":
        standard = set(vars(builtins))
        for node in syntax.own_nodes(tree.body):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    module = getattr(node, "module", None) or alias.name
                    if module.partition(".")[0] in sys.stdlib_module_names:
                        standard |= syntax.names_bound([alias])
        functions = {s.name: s for s in tree.body if isinstance(s, ast.FunctionDef)}
        definitions = [s for s in tree.body if isinstance(s, syntax.Definition)]
        shared = frozenset(name for node in definitions for name in syntax.names_read(node))
        return cls(functions, frozenset(standard), frozenset(local), shared)


def post_processing(
    rest: Sequence[ast.stmt], namespace: str, around: Surroundings
) -> list[ast.stmt]:
    """Those of the statements after the parse call that move into the schema."""
    staying: set[ast.stmt] = set()
    while True:
        moved = _choose(rest, namespace, around, staying)
        # A statement stays if the rest of the program needs a name that it sets.
        needed = {name for s in rest if s not in moved for name in syntax.names_read(s)}
        needed |= around.shared
        stuck = {s for s in moved if (syntax.names_bound([s]) - {namespace}) & needed}
        if not stuck:
            return moved
        staying |= stuck


def concerns(statement: ast.stmt, namespace: str, around: Surroundings) -> bool:
    """Whether it writes or checks the namespace."""
    if _written(statement, namespace) or _is_helper_call(statement, namespace, around):
        return True
    if isinstance(statement, ast.Assert):
        return namespace in syntax.names_read(statement.test)
    if not isinstance(statement, ast.If | ast.For | ast.Try):
        return False
    inside = [s for block in syntax.blocks(statement) for s in block]
    head = getattr(statement, "test", None) or getattr(statement, "iter", statement)
    if namespace in syntax.names_read(head) and any(map(_stops, inside)):
        return True
    return any(concerns(s, namespace, around) for s in inside)


def _choose(
    rest: Sequence[ast.stmt], namespace: str, around: Surroundings, staying: set[ast.stmt]
) -> list[ast.stmt]:
    moved: list[ast.stmt] = []
    waiting: list[ast.stmt] = []  # these move only if a later statement does
    unavailable = set(around.local)
    seen: set[str] = set()  # the attributes that statements which stay have read
    overtakes = False
    for statement in rest:
        if _leaves(statement) or _hands_over(statement, namespace, around):
            break
        reads = syntax.names_read(statement) - syntax.names_bound([statement]) - {namespace}
        own = syntax.names_bound([*moved, *waiting])
        plain = all(n in around.standard or n in own or "parser" in n.lower() for n in reads)
        written = _written(statement, namespace)
        free = (
            statement not in staying
            and not syntax.names_read(statement) & (unavailable - own - {namespace})
            and not (written and seen & {*written, _WHOLE})
            and (plain or not overtakes)
        )
        if free and concerns(statement, namespace, around):
            moved += [*waiting, statement]
            waiting = []
        elif free and plain and _is_filler(statement):
            waiting.append(statement)
        elif written:
            break
        else:
            unavailable |= syntax.names_bound([statement])
            seen |= _read(statement, namespace)
            overtakes = overtakes or bool(syntax.calls([statement]))
    return moved


def _is_filler(statement: ast.stmt) -> bool:
    """Whether it only sets names, reports or makes folders."""
    match statement:
        case ast.Assign(targets=targets):
            return all(isinstance(target, ast.Name | ast.Tuple) for target in targets)
        case ast.Expr(value=ast.Call(func=function)):
            return syntax.last_name(function) in _REPORTS | {"makedirs", "mkdir", "append"}
        case ast.If() | ast.For():
            return all(_is_filler(s) for block in syntax.blocks(statement) for s in block)
    return isinstance(statement, ast.Pass | ast.AugAssign)


def _stops(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(value=ast.Call(func=function)):
            return syntax.last_name(function) in _STOPS and "log" not in syntax.base_name(function)
    return isinstance(statement, ast.Raise | ast.Assert)


def _leaves(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.Return) for node in syntax.own_nodes([statement]))


def _is_helper_call(statement: ast.stmt, namespace: str, around: Surroundings) -> bool:
    """Whether it calls a function of the script that does nothing but post-process."""
    match statement:
        case ast.Expr(value=ast.Call() as call):
            pass
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as call) if name == namespace:
            pass
        case _:
            return False
    function = around.functions.get(getattr(call.func, "id", ""))
    given = [getattr(argument, "id", None) for argument in call.args]
    if function is None or namespace not in given:
        return False
    inner = dict(zip(given, syntax.parameters(function), strict=False)).get(namespace, "")
    others = {name: f for name, f in around.functions.items() if f is not function}
    inside = Surroundings(others, around.standard, frozenset())
    body = function.body[1:] if ast.get_docstring(function) else function.body
    body = [s for s in body if not isinstance(s, ast.Return)]
    moved = post_processing(body, inner, inside)
    return bool(moved) and all(s in moved or _is_filler(s) for s in body)


def _hands_over(statement: ast.stmt, namespace: str, around: Surroundings) -> bool:
    if _is_helper_call(statement, namespace, around):
        return False
    inside = [s for block in syntax.blocks(statement) for s in block]
    if isinstance(statement, syntax.Definition):
        return False
    if any(_hands_over(s, namespace, around) for s in inside):
        return True
    heads = [c for c in ast.iter_child_nodes(statement) if isinstance(c, ast.expr | ast.withitem)]
    harmless = {
        argument
        for call in syntax.calls(heads)
        if syntax.last_name(call.func) in _ONLY_LOOK | _REPORTS
        for argument in call.args
    }
    nodes = list(syntax.own_nodes(heads))
    harmless |= {n.value for n in nodes if isinstance(n, ast.Attribute | ast.FormattedValue)}
    return any(isinstance(n, ast.Name) and n.id == namespace and n not in harmless for n in nodes)


def _written(statement: ast.stmt, namespace: str) -> set[str]:
    parts = syntax.changed_parts(syntax.own_nodes([statement]))
    ours = [part for part in parts if syntax.base_name(part) == namespace]
    return {name for part in ours for name in _read(part, namespace)}


def _read(node: ast.AST, namespace: str) -> set[str]:
    match node:
        case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner == namespace:
            return {_WHOLE if name == "__dict__" else name}
        case ast.Name(id=owner) if owner == namespace:
            return {_WHOLE}
        case ast.FunctionDef() | ast.ClassDef():
            return set()
    return {name for child in ast.iter_child_nodes(node) for name in _read(child, namespace)}
