"""Every small change that general operators can make to the command-line code of a script."""

import ast
import contextlib
import copy
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from argsmith.scripts import Script, syntax

OPERATORS = (
    *("constant", "comparison", "and/or"),
    *("dropped statement", "dropped call", "swapped arguments"),
)

# An ordering moves its limit by one, and any other comparison becomes its opposite.
_OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.LtE,
    ast.Gt: ast.GtE,
    ast.Eq: ast.NotEq,
    ast.In: ast.NotIn,
    ast.Is: ast.IsNot,
}
_OTHER_OPERATOR = _OPPOSITES | {second: first for first, second in _OPPOSITES.items()}

# Wording is compared only with `--exact`, so nothing inside these is changed.
_PROSE_KEYWORDS = ("help", "description", "epilog", "version")
_PROSE_CALLS = ("print", "error", "exit", "warn", "warning", "info", "debug", "log", "logger")


@dataclass(frozen=True)
class Mutant:
    """One node of a tree, and what takes its place."""

    operator: str
    statement: ast.stmt  # that it is in
    holder: ast.AST
    old: ast.stmt | ast.expr
    new: ast.stmt | ast.expr

    @property
    def key(self) -> str:
        """Return what tells it from the other mutants of its script."""
        start = f"{self.old.lineno}:{self.old.col_offset}"
        return f"{start}-{self.old.end_lineno}:{self.old.end_col_offset} {self.operator}"

    @contextlib.contextmanager
    def planted(self) -> Iterator[None]:
        """Change the tree for a while."""
        _swap(self.holder, self.old, self.new)
        try:
            yield
        finally:
            _swap(self.holder, self.new, self.old)


def mutants(script: Script, helpers: Collection[str]) -> list[Mutant]:
    """Return the mutants of the entry points, of these other functions, and of all they name."""
    imports = [each for each in script.tree.body if isinstance(each, ast.Import | ast.ImportFrom)]
    modules = syntax.names_bound(imports)
    holders = {kid: node for node in ast.walk(script.tree) for kid in ast.iter_child_nodes(node)}
    found = {}
    for top in sorted(_command_line_code(script, helpers), key=lambda each: each.lineno):
        for statement, node in _changeable(top, top):
            for operator, new in _changes(node, holders[node], modules):
                mutant = Mutant(operator, statement, holders[node], node, new)
                ast.fix_missing_locations(new)
                found[mutant.key] = mutant
    return list(found.values())


def _command_line_code(script: Script, helpers: Collection[str]) -> set[ast.stmt]:
    """Return the statements that the schema stands for. A program's own work is not among them."""
    chosen: set[ast.stmt] = set()
    candidates = list(script.tree.body)
    for node in script.tree.body:
        candidates += node.body if isinstance(node, ast.ClassDef) else ()
    chosen.update(filter(_declares, script.tree.body))
    for entry in script.entries:
        if cut := entry.cut:
            owner = _owner(script.tree, cut.statement)
            earlier = _before(owner.body, cut.statement)
            candidates = [each for each in candidates if each is not owner] + earlier
            chosen.update([cut.statement] if cut.namespace else [], cut.moved)
            chosen.update(filter(_declares, earlier))
        elif entry.definition:
            chosen.add(entry.definition)
    while True:
        read = {*helpers, *syntax.names_read_by(chosen)}
        nodes = [node for each in chosen for node in ast.walk(each)]
        read.update(syntax.last_name(node) for node in nodes if syntax.base_name(node) == "self")
        more = {each for each in candidates if _defines(each, read)} - chosen
        if not more:
            return chosen
        chosen |= more


def _owner(tree: ast.Module, statement: ast.stmt) -> ast.FunctionDef | ast.Module:
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    return next((each for each in functions if syntax.covers(each, statement.lineno)), tree)


def _before(block: list[ast.stmt], last: ast.stmt) -> list[ast.stmt]:
    """Return the statements that run before one which is somewhere in the block."""
    earlier = [each for each in block if (each.end_lineno or 0) < last.lineno]
    around = block[len(earlier)]
    inner = [each for each in syntax.blocks(around) if each[0].lineno <= last.lineno]
    return earlier if around is last or not inner else earlier + _before(inner[-1], last)


def _declares(statement: ast.stmt) -> bool:
    calls = [] if syntax.is_main_guard(statement) else syntax.calls([statement])
    return any(syntax.is_declaration(call) or syntax.passes_parser(call) for call in calls)


def _defines(statement: ast.stmt, names: set[str]) -> bool:
    is_definition = isinstance(statement, syntax.Definition | ast.Assign)
    return is_definition and not names.isdisjoint(syntax.names_bound([statement]))


def _changeable(
    node: ast.AST, statement: ast.stmt
) -> Iterator[tuple[ast.stmt, ast.stmt | ast.expr]]:
    """Yield each statement and expression with its statement, but for prose and annotations."""
    statement = node if isinstance(node, ast.stmt) else statement
    parts = list(ast.iter_child_nodes(node))
    match node:
        case ast.Expr(value=ast.Constant()) | ast.arg() | ast.Import() | ast.ImportFrom():
            return
        case ast.keyword(arg=name) if name in _PROSE_KEYWORDS:
            return
        case ast.Raise():
            parts = []
        case ast.Assert(test=test):
            parts = [test]
        case ast.Call(func=callee) if syntax.last_name(callee) in _PROSE_CALLS:
            parts = []
        case ast.FunctionDef(args=arguments, body=body):
            parts = [arguments, *body]
    if isinstance(node, ast.stmt | ast.expr):
        yield statement, node
    for part in parts:
        yield from _changeable(part, statement)


def _changes(
    node: ast.stmt | ast.expr, holder: ast.AST, modules: set[str]
) -> Iterator[tuple[str, ast.stmt | ast.expr]]:
    """Yield each operator that applies to a node, with the node that it makes of it."""
    new = copy.copy(node)
    match new:
        case ast.Constant(value=bool(value)):
            new.value = not value
        case ast.Constant(value=int() | float() | None as value):
            new.value = (value or 0) + 1
        case ast.Constant(value=str(value)):
            new.value = f"{value}x"
        case ast.Compare(ops=[first, *others]):
            new.ops = [_OTHER_OPERATOR[type(first)](), *others]
            yield "comparison", new
        case ast.BoolOp(op=op):
            new.op = ast.Or() if isinstance(op, ast.And) else ast.And()
            yield "and/or", new
        case ast.Call():
            yield from _call_changes(new, holder, modules)
        case ast.stmt() if not isinstance(new, syntax.Definition | ast.Pass | ast.Global):
            yield "dropped statement", ast.copy_location(ast.Pass(), node)
    if isinstance(new, ast.Constant) and isinstance(new.value, int | float | str):
        yield "constant", new


def _call_changes(
    call: ast.Call, holder: ast.AST, modules: set[str]
) -> Iterator[tuple[str, ast.expr]]:
    callee, plain = call.func, [each for each in call.args if not isinstance(each, ast.Starred)]
    if not isinstance(holder, ast.Expr):  # where dropping the statement does the same
        if isinstance(callee, ast.Attribute) and syntax.base_name(callee) not in modules:
            yield "dropped call", callee.value
        elif plain:
            yield "dropped call", plain[0]
    is_prose = syntax.last_name(callee) in _PROSE_CALLS
    if len(call.args) > 1 and ast.dump(call.args[0]) != ast.dump(call.args[1]) and not is_prose:
        call.args = [call.args[1], call.args[0], *call.args[2:]]
        yield "swapped arguments", call


def _swap(holder: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for name, value in ast.iter_fields(holder):
        if value is old:
            setattr(holder, name, new)
        elif isinstance(value, list):
            value[:] = [new if each is old else each for each in value]
