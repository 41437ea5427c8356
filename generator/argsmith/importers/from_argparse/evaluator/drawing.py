"""Values from the clock or from chance, which the module must work out as often as the script."""

import ast
from typing import Any

from argsmith.importers.description.notes import Origin
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.evaluator.trees import rebuilt, reference, referenced
from argsmith.scripts import syntax

_MODULES = frozenset({"random", "secrets", "shortuuid", "uuid"})
_FUNCTIONS = frozenset(
    {"asctime", "ctime", "gmtime", "localtime", "monotonic", "now", "perf_counter", "strftime"}
    | {"time", "time_ns", "today", "utcnow", "mkdtemp", "mkstemp", "mktemp", "urandom"}
    | {"generate_id", "rand", "randint", "randn", "randperm", "uuid1", "uuid4"}
)
# What these hold runs any number of times.
REPEATING = ast.Lambda | ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
_NO_VALUES = ast.Lambda | ast.GeneratorExp | ast.Starred | ast.FormattedValue | ast.Slice


def marked(tree: Any, origin: Origin) -> Any:
    """Return a quoted tree with a `Drawn` for each largest part that reads the clock or chance."""
    if not any(map(_draws, ast.walk(tree))):
        return tree
    if isinstance(tree, ast.expr) and not isinstance(tree, _NO_VALUES) and _stands_alone(tree):
        return reference(sym.Drawn(tree, origin))
    if isinstance(tree, REPEATING):
        return tree
    return rebuilt(tree, lambda child: marked(child, origin))


def drawn_in(value: Value) -> list[sym.Drawn]:
    """Return the readings of the clock or of chance that a value is made from."""
    found = []
    for leaf in sym.leaves(value):
        if isinstance(leaf, sym.Residual):
            found += [part for part in referenced(leaf.tree) if isinstance(part, sym.Drawn)]
    return found


def _stands_alone(tree: ast.expr) -> bool:
    """Return whether an expression needs neither the arguments nor a parameter."""
    needs_parameter = any(isinstance(part, sym.OpenParameter) for part in referenced(tree))
    return not needs_parameter and not syntax.names_read(tree)


def _draws(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Constant):
        return False
    return _is_changeable(node.func.value, set())


def _is_changeable(callee: Value, seen: set[sym.Function]) -> bool:
    """Return whether a function reads the clock or chance, going by the names in it."""
    if not isinstance(callee, sym.Function):
        return _is_changeable_name(sym.dotted_name(callee))
    if callee in seen:
        return False
    seen.add(callee)
    for call in syntax.calls(callee.body):
        name = ast.unparse(call.func)
        owner = callee.frame.owner(name)
        if _is_changeable_name(name) or (owner and _is_changeable(owner.names[name], seen)):
            return True
    return False


def _is_changeable_name(dotted: str) -> bool:
    parts = dotted.split(".")
    return parts[-1] in _FUNCTIONS or not _MODULES.isdisjoint(parts)
