"""Which locals of a function need an annotation to pass mypy."""

import ast

from argsmith.model import steps as s

_RESULTS = {"bool": bool, "float": float, "int": int, "len": int, "repr": str, "str": str}


def evident_type(tree: ast.expr) -> type | None:
    """The type of an expression, if its form alone shows it."""
    match tree:
        case ast.Constant(value) | ast.UnaryOp(ast.USub(), ast.Constant(value)):
            return type(value)
        case ast.JoinedStr() | ast.BinOp(ast.Constant(str()), ast.Mult() | ast.Mod()):
            return str
        case ast.Call(func=ast.Name(id=name)):
            return _RESULTS.get(name)
    return None


def untyped_locals(steps: tuple[s.Step, ...]) -> list[str]:
    """Those whose first value does not show a type that all their values have."""
    kinds: dict[str, list[type | None]] = {}
    for step in s.walk(steps):
        if isinstance(step, s.Set) and isinstance(step.target.tree, ast.Name):
            is_empty = step.value.code in ("[]", "{}", "set()", "dict()", "list()")
            found = [None, None] if is_empty else [evident_type(step.value.tree)]
            kinds.setdefault(step.target.code, []).extend(found)
        elif isinstance(step, s.Set | s.For):
            for name in _bound_names(step.target.tree):
                kinds.setdefault(name, []).append(None)
    return [n for n, found in kinds.items() if found[1:] and (None in found or len({*found}) > 1)]


def _bound_names(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for part in target.elts for name in _bound_names(part)]
    return [target.id] if isinstance(target, ast.Name) else []
