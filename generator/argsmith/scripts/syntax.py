"""Small questions about syntax trees."""

import ast
import functools
import tokenize
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from argsmith.diagnostics import refusal

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

_NESTING = 200

# What scripts call their namespace.
NAMESPACES = frozenset({"args", "arguments", "FLAGS", "flags", "hparams", "opt", "options", "opts"})
PARSE_METHODS = frozenset(
    {"parse_args", "parse_known_args", "parse_intermixed_args", "parse_known_intermixed_args"}
)
DECLARING_METHODS = frozenset(
    {
        "add_argument",
        "add_argument_group",
        "add_mutually_exclusive_group",
        "add_subparsers",
        "add_parser",
        "set_defaults",
    }
)
MUTATING_METHODS = frozenset(
    {"add", "append", "clear", "discard", "extend", "insert", "pop", "popitem", "remove"}
    | {"reverse", "setdefault", "sort", "update"}
)


def read_tree(path: Path) -> ast.Module:
    """The tree of a Python file, decoded as Python would."""
    try:
        with tokenize.open(path) as file, warnings.catch_warnings(action="ignore"):
            tree = ast.parse(file.read(), str(path))
    except SyntaxError as error:
        place = f"{path}:{error.lineno}" if error.lineno else path
        raise refusal(f"{place} is not valid Python: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise refusal(f"{path} cannot be read as Python: {error}") from None
    level: list[ast.AST] = [tree]
    for _ in range(_NESTING):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise refusal(f"{path} is nested too deeply: the limit is {_NESTING} levels")
    return tree


def read_lines(path: Path) -> list[str]:
    with tokenize.open(path) as file:
        return file.read().split("\n")


def own_nodes(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Every node in the order written, but not those inside a definition."""
    stack = list(statements)[::-1]
    while stack:
        node = stack.pop()
        yield node
        if not isinstance(node, Definition):
            stack.extend(list(ast.iter_child_nodes(node))[::-1])


def calls(statements: Iterable[ast.AST]) -> list[ast.Call]:
    return [node for node in own_nodes(statements) if isinstance(node, ast.Call)]


def last_name(node: ast.AST) -> str:
    """`c` of `a.b.c` or of `c`; empty for anything else."""
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def base_name(node: ast.AST) -> str:
    """`a` of `a.b[0].c`; empty if it does not start with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def is_parse_call(node: ast.AST) -> bool:
    """Whether it parses the command line, and not words written out in the script."""
    match node:
        case ast.Call(func=ast.Attribute(attr=method)) if method in PARSE_METHODS:
            words = [*node.args[:1], *(k.value for k in node.keywords if k.arg == "args")]
            return not any(
                isinstance(w, ast.List | ast.Tuple) and not any(map(names_read, w.elts))
                for w in words
            ) and not any(isinstance(w, ast.Constant) and w.value is not None for w in words)
    return False


def is_declaration(node: ast.AST) -> bool:
    """Whether it is a call that makes a parser or adds to one."""
    name = last_name(node.func) if isinstance(node, ast.Call) else ""
    return name in DECLARING_METHODS or name.endswith("ArgumentParser")


def is_printing_helper(function: ast.FunctionDef | ast.Lambda) -> bool:
    """Whether it is a function such as `print_args(args)`."""
    words, names = getattr(function, "name", "").split("_"), list(parameters(function))
    prints = {"print", "log", "show", "display", "dump"} & set(words)
    return bool(prints) and len(names) == 1 and names[0] in NAMESPACES


def parameters(function: ast.FunctionDef | ast.Lambda) -> dict[str, ast.expr | None]:
    """Each named parameter and its default."""
    spec = function.args
    positional = [*spec.posonlyargs, *spec.args]
    defaults = [*[None] * (len(positional) - len(spec.defaults)), *spec.defaults, *spec.kw_defaults]
    return {a.arg: d for a, d in zip([*positional, *spec.kwonlyargs], defaults, strict=True)}


def names_read(node: ast.AST) -> set[str]:
    """The names that it takes from the scope around it."""
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Store) else {node.id}
    found = {name for child in ast.iter_child_nodes(node) for name in names_read(child)}
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        found.add(node.target.id)
    return found - inner_names(node)


def inner_names(node: ast.AST) -> set[str]:
    """The names that a comprehension or function keeps to itself."""
    if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        return names_bound(generator.target for generator in node.generators)
    if isinstance(node, ast.Lambda | ast.FunctionDef):
        own = {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
        return own | (names_bound(node.body) if isinstance(node, ast.FunctionDef) else set())
    return set()


def names_bound(statements: Iterable[ast.AST]) -> set[str]:
    """The names that these statements assign, import or define."""
    found: set[str] = set()
    for node in statements:
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                found.add(name)
            case ast.alias(name=module, asname=alias):
                found.add(alias or module.partition(".")[0])
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                found.add(name)
            case ast.ClassDef(name=name):
                found.add(name)
            case ast.comprehension():
                pass
            case _:
                if isinstance(node, ast.ExceptHandler) and node.name:
                    found.add(node.name)
                found |= names_bound(ast.iter_child_nodes(node))
    return found


@functools.lru_cache(maxsize=4096)
def global_names(function: ast.AST) -> frozenset[str]:
    statements = (node for node in ast.walk(function) if isinstance(node, ast.Global))
    return frozenset(name for statement in statements for name in statement.names)


def changed_parts(nodes: Iterable[ast.AST]) -> Iterator[ast.expr]:
    """What these nodes change in place: `a.b` of `a.b = 1`, `a` of `a.append(1)`."""
    for node in nodes:
        match node:
            case ast.Attribute(ctx=context) | ast.Subscript(ctx=context):
                if not isinstance(context, ast.Load):
                    yield node
            case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in MUTATING_METHODS:
                yield owner
            case ast.Call(func=ast.Name(id="setattr" | "delattr"), args=[owner, *_]):
                yield owner


def names_changed(nodes: Iterable[ast.AST]) -> set[str]:
    return {base_name(part) for part in changed_parts(nodes)} - {""}


def blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """The lists of statements directly inside a statement."""
    for field in ("body", "orelse", "finalbody"):
        if isinstance(block := getattr(node, field, None), list) and block:
            yield block
    for part in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        yield part.body


def is_compound(node: ast.AST) -> bool:
    """Return whether a statement holds other statements."""
    return any(blocks(node))


def covers(node: ast.stmt | ast.expr, line: int) -> bool:
    """Return whether a node has some of its source on a line."""
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def spreads_arguments(call: ast.Call) -> bool:
    """Return whether a call has a `*` or `**` argument."""
    has_star = any(isinstance(node, ast.Starred) for node in call.args)
    return has_star or any(keyword.arg is None for keyword in call.keywords)


def is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and "__name__" in names_read(node.test)
