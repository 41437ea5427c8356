"""Which locals of a function need an annotation to pass mypy."""

import ast

from argsmith.model import steps as s

_RESULTS = {"bool": bool, "float": float, "int": int, "len": int, "repr": str, "str": str}
_EMPTY_CONTAINERS = ("[]", "{}", "set()", "dict()", "list()")


def evident_type(tree: ast.expr) -> type | None:
    """Return the type of an expression, if its form alone shows it."""
    match tree:
        case ast.Constant(value) | ast.UnaryOp(ast.USub(), ast.Constant(value)):
            return type(value)
        case ast.JoinedStr() | ast.BinOp(ast.Constant(str()), ast.Mult() | ast.Mod()):
            return str
        case ast.Call(func=ast.Name(id=name)):
            return _RESULTS.get(name)
    return None


def untyped_locals(steps: tuple[s.Step, ...]) -> list[str]:
    """Return the locals whose first value does not show a type that all their values have."""
    assigned: dict[str, list[type | None]] = {}
    empty = set()
    for step in s.walk(steps):
        if isinstance(step, s.Set) and isinstance(step.target.tree, ast.Name):
            assigned.setdefault(step.target.code, []).append(evident_type(step.value.tree))
            if step.value.code in _EMPTY_CONTAINERS:
                empty.add(step.target.code)
        elif isinstance(step, s.Set | s.For):
            for name in _bound_names(step.target.tree):
                assigned.setdefault(name, []).append(None)
    return [name for name, types in assigned.items() if name in empty or _may_differ(types)]


def _may_differ(types: list[type | None]) -> bool:
    return len(types) > 1 and (None in types or len(set(types)) > 1)


def _bound_names(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for part in target.elts for name in _bound_names(part)]
    return [target.id] if isinstance(target, ast.Name) else []
